"""Runs a search from start to end, each round of its race as one sweep."""

import os
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace

from deckodds.control import Control
from deckodds.errors import InputError, LimitError
from deckodds.results import Interrupted, Result, Sweep
from deckodds.runs.params import Point
from deckodds.runs.points import answer_points
from deckodds.runs.search.goals import Goal, Request
from deckodds.runs.search.race import LAST_ROUND, Race
from deckodds.runs.search.ranking import Ranking
from deckodds.runs.search.reweight import answer_together
from deckodds.runs.source import Source
from deckodds.solve.options import Options

_MOST_CONFIRMED = 5
TRIALS = 1_000_000
_GROWTH = 9
_FEWEST_TRIALS = 2_000


def search(
    source: Source,
    points: Sequence[Point],
    request: Request,
    top: int,
    options: Options,
    control: Control,
    executor: Executor | None,
) -> Ranking:
    rounds = _Rounds(source, options, control, executor)
    race = Race(points, request, rounds.answer, min(top, _MOST_CONFIRMED))
    goal = race.survey()
    try:
        race.narrow(goal)
        race.confirm(goal)
    except KeyboardInterrupt:
        raise Interrupted(_ranking(race, goal, top, "an interrupt")) from None
    except LimitError:
        if not rounds.control.expired:
            raise
        return _ranking(race, goal, top, "the time limit")
    return _ranking(race, goal, top)


def _ranking(race: Race, goal: Goal, top: int, cut_short: str | None = None) -> Ranking:
    race.check_any()
    results = [result for _, result in sorted(race.results.items())]
    skipped = [(race.points[index].shown, error) for index, error in sorted(race.skipped.items())]
    return Ranking(goal, results, skipped, top, cut_short)


@dataclass
class _Rounds:
    """Answers each batch of points as one sweep, under one clock."""

    source: Source
    options: Options
    control: Control
    executor: Executor | None
    batches: int = 0
    counted: Result | None = None
    first_seed: int = field(init=False)

    def __post_init__(self) -> None:
        self.first_seed = int.from_bytes(os.urandom(4)) if self.options.seed is None else self.options.seed

    def answer(self, points: Sequence[Point], round: int, simulate: bool) -> list[Result | InputError]:
        """Where a point has been counted, many others may follow from one more count."""
        known: dict[int, Result] = {}
        if self.counted is not None and self.counted.engine == "compiled" and not (simulate or self.options.verify):
            with self.control.running():
                known = answer_together(self.source, points, self.counted, self.control, self.options.jobs)
        rest = [point for index, point in enumerate(points) if index not in known]
        outcomes = self._sweep(rest, round, simulate) if rest else []
        exact = (outcome for outcome in outcomes if isinstance(outcome, Result) and outcome.method == "exact")
        self.counted = self.counted or next(exact, None)
        others = iter(outcomes)
        return [known[index] if index in known else next(others) for index in range(len(points))]

    def _sweep(self, points: Sequence[Point], round: int, simulate: bool) -> list[Result | InputError]:
        self.control.spend(0)
        options = self._options(round, simulate)
        self.batches += 1
        try:
            sweep = answer_points(self.source, points, options, self.control, self.executor, skip_invalid=True)
        except Interrupted:  # Its results are a part of one round, which would pass for a ranking.
            raise KeyboardInterrupt from None
        return _in_order(points, sweep)

    def _options(self, round: int, simulate: bool) -> Options:
        """A round before the last has fewer trials. Each batch has its own seed."""
        options, fewer = self.options, _GROWTH ** (LAST_ROUND - round)
        if options.precision is None:
            most = options.trials or TRIALS
            options = replace(options, trials=max(most // fewer, min(most, _FEWEST_TRIALS)))
        elif not options.must_count:
            options = replace(options, precision=options.precision * fewer**0.5)
        seed = (self.first_seed + self.batches) % 2**64
        return replace(options, method="simulate" if simulate else options.method, seed=seed)


def _in_order(points: Sequence[Point], sweep: Sweep) -> list[Result | InputError]:
    """A sweep keeps its results and its skipped points apart, each in the order given."""
    results, skipped = iter(sweep), deque(sweep.skipped)
    return [skipped.popleft()[1] if skipped and skipped[0][0] == point.shown else next(results) for point in points]
