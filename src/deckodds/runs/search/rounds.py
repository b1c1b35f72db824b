"""Answers each round of a race in the cheapest way that suits it, under one clock."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import cached_property

from deckodds.control import Control, Progress
from deckodds.errors import InputError
from deckodds.results import Interrupted, Result
from deckodds.runs.params import Point
from deckodds.runs.points import Heard, answer_points, control_until
from deckodds.runs.search.opened import Families, Ranges
from deckodds.runs.search.race import CONFIRMING, LAST_ROUND
from deckodds.runs.search.resimulate import Resimulated
from deckodds.runs.search.reweight import FEWEST, Reweighted
from deckodds.runs.source import Source
from deckodds.solve.options import Options

TRIALS = 1_000_000
_GROWTH = 9
_FEWEST_TRIALS = 2_000
_CHUNK = 10_000
"""Decks that are answered from one count before any is reported."""


class Rounds:
    def __init__(
        self, source: Source, ranges: Ranges, options: Options, control: Control, executor: Executor | None
    ) -> None:
        self.source, self.ranges, self.options, self.control, self.executor = source, ranges, options, control, executor
        self.seed = int.from_bytes(os.urandom(4)) if options.seed is None else options.seed
        self.expected = 0
        """About how many points there will be, where they come a few at a time."""
        self._confirmations = 0
        self._most_trials = options.trials or (None if source.has_players else TRIALS)
        """Players may search, which is slow, so there the first simulation shows what can be afforded."""
        self._examples: dict[str, tuple[Point, Result]] = {}
        """Of the compiled engine, by method."""

    def answer(self, points: Sequence[Point], round: int, simulate: bool, heard: Heard) -> None:
        """Once one point has been compiled, many others may follow from one more compiling."""
        options, left = self._options(round, simulate), dict(enumerate(points))
        if round != CONFIRMING and not options.verify and ("simulate" if simulate else "exact") in self._examples:
            with self.control.running():
                together = self._simulated(points, round, options) if simulate else self._counted(points)
                for position, result in together:
                    del left[position]
                    heard(position, result)
        positions = list(left)

        def hear(number: int, outcome: Result | InputError) -> None:
            if isinstance(outcome, Result) and outcome.engine == "compiled":
                self._examples.setdefault(outcome.method, (points[positions[number]], outcome))
            if isinstance(outcome, Result) and outcome.trials and not self._most_trials:
                self._most_trials = min(TRIALS, 5 * outcome.trials)
            heard(positions[number], outcome)

        try:
            if left:
                self.control.spend(0)
                answer_points(self.source, list(left.values()), options, self.control, self.executor, True, hear)
        except Interrupted:  # Its results are a part of one round, which would pass for a ranking.
            raise KeyboardInterrupt from None

    @cached_property
    def _reweighted(self) -> Families[Reweighted]:
        return Families(self.source, self.ranges, *self._examples["exact"], Reweighted)

    @cached_property
    def _resimulated(self) -> Families[Resimulated]:
        return Families(self.source, self.ranges, *self._examples["simulate"], Resimulated.of)

    def _counted(self, points: Sequence[Point]) -> Iterator[tuple[int, Result]]:
        for family in self._reweighted.sorted(points) if max(len(points), self.expected) >= FEWEST else ():
            expected = max(len(family), self.expected * len(family) // len(points))
            if expected >= FEWEST and (way := self._reweighted.serving(points[family[0]])):
                for chunk in (family[start : start + _CHUNK] for start in range(0, len(family), _CHUNK)):
                    found = way.answer([points[at] for at in chunk], expected, self.control, self.options.jobs)
                    yield from ((chunk[place], result) for place, result in found.items())

    def _simulated(self, points: Sequence[Point], round: int, options: Options) -> Iterator[tuple[int, Result]]:
        for family in self._resimulated.sorted(points):
            is_worth_it = len(family) > 1 or self._resimulated.is_made(points[family[0]])
            way = self._resimulated.serving(points[family[0]]) if is_worth_it else None
            if way and not (round == LAST_ROUND and way.is_slow):
                for position in family:
                    control = control_until(options, self.control.deadline, self._reporter(position, len(points)))
                    if result := way.answer(points[position], options, control, self.executor):
                        yield position, result

    def _reporter(self, done: int, total: int) -> Progress:
        return lambda _, share: self.control.report(f"point {done + 1:,} of {total:,}", (done + (share or 0)) / total)

    def _options(self, round: int, simulate: bool) -> Options:
        """A round before the last has fewer trials. The points of a round share their random numbers."""
        options, fewer = self.options, _GROWTH ** max(LAST_ROUND - round, 0)
        if options.precision is None and (most := self._most_trials):
            options = replace(options, trials=max(most // fewer, min(most, _FEWEST_TRIALS)))
        elif options.precision and not options.must_count:
            options = replace(options, precision=options.precision * fewer**0.5)
        self._confirmations += round == CONFIRMING
        seed = (self.seed + (LAST_ROUND + self._confirmations if round == CONFIRMING else round)) % 2**64
        return replace(
            options, method="simulate" if simulate else options.method, seed=seed, paired=round != CONFIRMING
        )
