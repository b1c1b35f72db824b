"""Finds the combination of parameters that best meets a goal."""

from __future__ import annotations

import os
import time
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from deckodds.control import Control, Progress
from deckodds.errors import InputError, LimitError
from deckodds.method import Method, Options
from deckodds.results import Interrupted, Result, Sweep
from deckodds.runs.params import Point, by_name, combinations
from deckodds.runs.points import answer_points
from deckodds.runs.source import Source
from deckodds.search.goals import Goal, Request
from deckodds.search.race import LAST_ROUND, Race
from deckodds.search.ranking import Ranking
from deckodds.search.reweight import answer_together

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from deckodds.api import Model

__all__ = ["Ranking", "optimize"]

TOP = 5
TRIALS = 1_000_000
_GROWTH = 9
_FEWEST_TRIALS = 2_000


def optimize(
    model: Model,
    values: Mapping[str, Iterable[object]] | Iterable[Mapping[str, object]],
    params: Mapping[str, object] | None = None,
    method: Method = "auto",
    *,
    maximize: str | None = None,
    minimize: str | None = None,
    closest: str | None = None,
    require: str | Iterable[str] = (),
    top: int = TOP,
    trials: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> Ranking:
    """Rank the combinations of `values`, which are given as to `Model.sweep`.

    `maximize` or `minimize` names a question (its probability or mean) or a parameter. `closest` is "LABEL=0.25", and
    each requirement "LABEL>=0.9". Where points are simulated, `trials` or `precision` is what the leaders get.
    """
    request = Request.of(maximize, minimize, closest, require)
    if isinstance(top, bool) or not isinstance(top, int) or top < 1:
        raise InputError("`top` must be a whole number from 1")
    options = Options(method, trials, precision, seed, jobs, time_limit)
    rounds = _Rounds(model._source, options, Control(time_limit, progress), executor)
    race = Race(model._points(combinations(values, by_name(params))), request, rounds.answer, min(top, TOP))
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
        if self.counted is not None and not simulate:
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
            sweep = answer_points(self.source, points, options, self.control.progress, self.executor, skip_invalid=True)
        except Interrupted:  # Its results are a part of one round, which would pass for a ranking.
            raise KeyboardInterrupt from None
        except LimitError:
            self.control.spend(0)  # Names the whole search's time limit, if that was the cause.
            raise
        return _in_order(points, sweep)

    def _options(self, round: int, simulate: bool) -> Options:
        """A round before the last has fewer trials. Each batch has its own seed."""
        options, fewer = self.options, _GROWTH ** (LAST_ROUND - round)
        if options.precision is None:
            most = options.trials or TRIALS
            options = replace(options, trials=max(most // fewer, min(most, _FEWEST_TRIALS)))
        else:
            options = replace(options, precision=options.precision * fewer**0.5)
        if options.time_limit is not None:
            options = replace(options, time_limit=max(1e-6, self.control.deadline - time.monotonic()))
        seed = (self.first_seed + self.batches) % 2**64
        return replace(options, method="simulate" if simulate else options.method, seed=seed)


def _in_order(points: Sequence[Point], sweep: Sweep) -> list[Result | InputError]:
    """A sweep keeps its results and its skipped points apart, each in the order given."""
    results, skipped = iter(sweep), deque(sweep.skipped)
    return [skipped.popleft()[1] if skipped and skipped[0][0] == point.shown else next(results) for point in points]
