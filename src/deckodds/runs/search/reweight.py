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
from deckodds.runs.source import Source
from deckodds.runs.tallies import exact, with_keys_met

Terms: TypeAlias = dict[tuple[Any, ...], int]
"""A coefficient for each (cards drawn of each varying kind..., question, value, cards drawn in all)."""

FEWEST = 16
"""With fewer decks than this, each is counted by itself."""

_WORK_PER_DECK = 8_000
"""Less than it costs to compile and count a small model, so that giving up wastes little."""


def answer_together(
    source: Source, points: Sequence[Point], like: Result, control: Control, jobs: int | None
) -> dict[int, Result]:
    """The results of those points that this method suits, by position. `like` is that of any point of the model."""
    if len(points) < FEWEST or any(point.files or point.values.keys() != points[0].values.keys() for point in points):
        return {}
    from deckodds.runs.search.template import Template

    first = points[0].values
    whole = [name for name in first if all(type(point.values[name]) is int for point in points)]
    ranges = {name: _range_of(name, points) for name in whole if type(like.params[name]) is int}
    example = {name: like.params[name] for name in first}
    free = {
        name: values
        for name, values in ranges.items()
        if len(values) > 1 and Template.of(source, {name: values}, _without(example, [name]))
    }
    groups: dict[str, list[int]] = defaultdict(list)
    for index, point in enumerate(points if free else ()):
        groups[repr(_without(point.values, list(free)))].append(index)
    results: dict[int, Result] = {}
    for group in groups.values():
        if len(group) >= FEWEST:
            answered = _answer_group(source, [points[index] for index in group], free, control, jobs)
            results.update((group[place], result) for place, result in answered.items())
    return results


def _range_of(name: str, points: Sequence[Point]) -> list[Any]:
    return list(dict.fromkeys(point.values[name] for point in points))


def _without(values: Mapping[str, object], names: Sequence[str]) -> dict[str, object]:
    return {name: value for name, value in values.items() if name not in names}


def _answer_group(
    source: Source, points: Sequence[Point], free: Mapping[str, Sequence[int]], control: Control, jobs: int | None
) -> dict[int, Result]:
    """Points that differ only in the `free` parameters. Any doubt leaves a point to be run by itself."""
    from deckodds.runs.search.template import Template
    from deckodds.solve.planner import count

    start = time.perf_counter()
    template = Template.of(source, free, _without(points[0].values, list(free)))
    found = template.decks([point.values for point in points]) if template else []
    decks = {place: deck for place, deck in enumerate(found) if deck is not None}
    if not template or len(decks) < FEWEST:
        return {}
    copies = {kind: {deck.get(kind, 0) for deck in decks.values()} for kind in range(len(template.program.kinds))}
    varying = sorted((kind for kind in copies if len(copies[kind]) > 1), key=lambda kind: len(copies[kind]))
    largest = {kind: max(copies[kind]) for kind in copies}
    try:
        compiled = source.script.compile(points[min(decks)].values, source.load)
        questions = template.program.questions
        if [(q.label, q.type) for q in questions] != [(q.label, q.type) for q in compiled.program.questions]:
            return {}
        with control.allowing(_WORK_PER_DECK * len(decks)):
            counted = count(template.tracing(largest, varying), control, jobs=jobs)
            terms, scale = _polynomial(counted.chances, [largest[kind] for kind in varying], sum(largest.values()))
            wanted = [(place, tuple(deck.get(kind, 0) for kind in varying)) for place, deck in decks.items()]
            sums = dict(_evaluated(terms, wanted, control))
    except (OverBudget, DeckoddsError):
        control.spend(0)
        return {}
    shared = Result((), {}, "exact", (time.perf_counter() - start) / len(decks))
    return {
        place: replace(
            shared,
            answers=_answers(questions, sums[place], scale, sum(deck.values())),
            params={**compiled.params, **{name: points[place].values[name] for name in free}},
            warnings=(*source.warnings, *points[place].warnings, *compiled.warnings),
        )
        for place, deck in decks.items()
    }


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
