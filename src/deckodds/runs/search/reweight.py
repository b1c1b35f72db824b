"""Answers many decks exactly from one count.

A given order of t cards, k of them of a kind with n copies, has the chance n!/(n-k)! over N!/(N-t)!, with one such
factor above for each kind. So the model is counted once, on a deck that holds each of the others, keeping every answer
apart by the cards drawn. Dividing out that deck's factors leaves a polynomial in the numbers of copies.
"""

import math
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, TypeAlias

from deckodds.control import Control, OverBudget
from deckodds.errors import DeckoddsError
from deckodds.ir.program import Question
from deckodds.results import Answer, Result
from deckodds.runs.params import Point
from deckodds.runs.search.opened import Opened, Unfit
from deckodds.runs.search.template import Template
from deckodds.runs.tallies import exact, with_keys_met

Terms: TypeAlias = dict[tuple[Any, ...], int]
"""A coefficient for each (cards drawn of each varying kind..., question, value, cards drawn in all)."""

FEWEST = 16
"""With fewer decks than this, each is counted by itself."""

_WORK_PER_DECK = 8_000
"""Less than it costs to compile and count a small model, so that giving up wastes little."""


class Reweighted:
    """Serves one family of points. Any doubt leaves a point to be run by itself."""

    def __init__(self, opened: Opened) -> None:
        self.opened, self.template = opened, Template(opened)
        self._copies: dict[int, set[int]] = {kind: set() for kind in range(len(self.template.program.kinds))}
        """Those of the decks so far, which `_terms` answers for."""
        self._varying: list[int] = []
        self._terms: tuple[Terms, int] | None = None
        self._gave_up_on = 0

    def answer(self, points: Sequence[Point], expected: int, control: Control, jobs: int | None) -> dict[int, Result]:
        """By position. `expected` is about how many decks there will be, these included."""
        start = time.perf_counter()
        decks = {place: deck for place, deck in enumerate(self.template.decks(points)) if deck is not None}
        if not decks or (worth := max(len(decks), expected)) <= self._gave_up_on:
            return {}
        try:
            self._check_questions(points[min(decks)])
            with control.allowing(_WORK_PER_DECK * worth):
                terms, scale = self._covering(list(decks.values()), control, jobs)
                wanted = [(place, tuple(deck.get(k, 0) for k in self._varying)) for place, deck in decks.items()]
                sums = dict(_evaluated(terms, wanted, control))
        except (OverBudget, DeckoddsError, Unfit):
            control.spend(0)
            self._gave_up_on = worth
            return {}
        shared = Result((), {}, "exact", (time.perf_counter() - start) / len(decks))
        return {
            place: replace(
                shared,
                answers=_answers(self.template.program.questions, sums[place], scale, sum(deck.values())),
                **self.opened.described(points[place]),
            )
            for place, deck in decks.items()
        }

    def _check_questions(self, point: Point) -> None:
        if self._terms is None:
            source = self.opened.source
            programs = self.template.program, source.script.compile(point.values, source.load).program
            if len({tuple((asked.label, asked.type) for asked in program.questions) for program in programs}) > 1:
                raise Unfit

    def _covering(self, decks: Sequence[Mapping[int, int]], control: Control, jobs: int | None) -> tuple[Terms, int]:
        """The polynomial. It holds for any more copies of a kind that already had as many as a play draws."""
        from deckodds.solve.planner import count

        for kind, known in self._copies.items():
            new = {deck.get(kind, 0) for deck in decks} - known
            if new and (len(known) < 2 or min(max(new), self.template.most_drawn) > max(known)):
                self._terms = None
            known |= new
        if self._terms is None:
            copies, largest = self._copies, {kind: max(known) for kind, known in self._copies.items()}
            self._varying = sorted((k for k in copies if len(copies[k]) > 1), key=lambda kind: len(copies[kind]))
            counted = count(self.template.tracing(largest, self._varying), control, jobs=jobs)
            self._terms = _polynomial(counted.chances, [largest[k] for k in self._varying], sum(largest.values()))
        return self._terms


def _polynomial(chances: Sequence[Mapping[Any, Fraction]], copies: Sequence[int], size: int) -> tuple[Terms, int]:
    """The terms, made whole by a common factor, and that factor."""
    terms = {
        (*kinds, question, value, drawn): chance * Fraction(math.perm(size, drawn), _orders(copies, kinds))
        for question, tally in enumerate(chances)
        for (value, drawn, *kinds), chance in tally.items()
        if chance
    }
    scale = math.lcm(*{term.denominator for term in terms.values()})
    return {key: term.numerator * (scale // term.denominator) for key, term in terms.items()}, scale


def _orders(copies: Sequence[int], drawn: Sequence[int]) -> int:
    return math.prod(map(math.perm, copies, drawn))


def _evaluated(
    terms: Terms, decks: Sequence[tuple[int, tuple[int, ...]]], control: Control
) -> Iterator[tuple[int, Terms]]:
    """Puts in the copies of one kind after another, so that decks which begin alike share the work."""
    if not decks[0][1]:
        yield from ((place, terms) for place, _ in decks)
        return
    by_first: dict[int, list[tuple[int, tuple[int, ...]]]] = defaultdict(list)
    for place, (copies, *others) in decks:
        by_first[copies].append((place, tuple(others)))
    rows: dict[tuple[Any, ...], list[tuple[int, int]]] = defaultdict(list)
    for key, coefficient in terms.items():
        rows[key[1:]].append((key[0], coefficient))
    most = max((key[0] for key in terms), default=0)
    for copies, same in by_first.items():
        control.spend(1 + len(terms) // 4)
        control.report("counting all the decks together")
        orders = [math.perm(copies, drawn) for drawn in range(most + 1)]
        summed = {key: sum([orders[drawn] * coefficient for drawn, coefficient in row]) for key, row in rows.items()}
        yield from _evaluated(summed, same, control)


def _answers(questions: Sequence[Question], sums: Terms, scale: int, size: int) -> tuple[Answer, ...]:
    tallies: list[dict[Any, Fraction]] = [{} for _ in questions]
    for (question, value, drawn), weight in sums.items():
        if weight:
            chance, tally = Fraction(weight, scale * math.perm(size, drawn)), tallies[question]
            tally[value] = tally[value] + chance if value in tally else chance
    return with_keys_met(map(exact, questions, tallies))
