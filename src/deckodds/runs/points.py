"""Answers the points of a sweep: here while that is quickest, then in batches on workers."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, TypeAlias

from deckodds.control import Control, Progress, cores, running_control
from deckodds.errors import DeckoddsError, InputError, amended
from deckodds.executors import edition, executor_failed, require_edition
from deckodds.render.values import settings
from deckodds.results import Interrupted, Result, Sweep
from deckodds.runs.params import Point
from deckodds.runs.route import answer
from deckodds.runs.source import Source
from deckodds.solve.options import Options

if TYPE_CHECKING:
    from concurrent.futures import Executor

Outcome: TypeAlias = Result | DeckoddsError
Heard: TypeAlias = Callable[[int, Result | InputError], None]
"""Told of each point as it is answered or skipped, by its position."""

WORTH_WORKERS = 0.6
"""Seconds of work left, above which starting processes pays."""

BATCH_SECONDS = 0.05
FEW_POINTS = 8
"""Up to this many simulated points, an executor gets their blocks of trials, which keeps more of it busy."""


def answer_points(
    source: Source,
    points: Sequence[Point],
    options: Options,
    control: Control,
    executor: Executor | None = None,
    skip_invalid: bool = False,
    heard: Heard | None = None,
) -> Sweep:
    """Every point uses the same seed, so its counts are those of a run by itself, wherever it is answered."""
    if options.seed is None:
        options = replace(options, seed=int.from_bytes(os.urandom(4)))
    sweep = _Sweeper(source, points, options, control, skip_invalid, heard)
    try:
        sweep.run(executor)
    except KeyboardInterrupt:
        raise Interrupted(sweep.so_far()) from None
    return sweep.so_far()


@dataclass
class _Sweeper:
    source: Source
    points: Sequence[Point]
    options: Options
    control: Control
    skip_invalid: bool
    heard: Heard | None
    outcomes: dict[int, Outcome] = field(default_factory=dict)

    def so_far(self) -> Sweep:
        outcomes = [(self.points[index], outcome) for index, outcome in sorted(self.outcomes.items())]
        return Sweep(
            (outcome for _, outcome in outcomes if isinstance(outcome, Result)),
            ((point.shown, outcome) for point, outcome in outcomes if isinstance(outcome, InputError)),
        )

    def run(self, executor: Executor | None) -> None:
        total = len(self.points)
        by_blocks = self.options.method == "simulate" and total <= FEW_POINTS
        may_start_workers = executor is None
        paces: list[float] = []
        for index in range(total):
            start = time.perf_counter()
            self._answer_here(index, executor)
            left = total - index - 1
            paces = [*paces[-2:], time.perf_counter() - start]
            pace = min(paces)  # One slow point, such as the first with its imports, says little about the rest.
            if executor and left and not by_blocks:
                return self._answer_on(executor, index + 1, pace, jobs=1, lanes=cores())
            if may_start_workers and left > 1 and pace * left > WORTH_WORKERS and (index > 0 or pace > WORTH_WORKERS):
                may_start_workers = False
                if self._answer_on_workers(index + 1, pace):
                    return None
        return None

    def _answer_here(self, index: int, executor: Executor | None) -> None:
        control = control_until(self.options, self.control.deadline, self._report if self.control.progress else None)
        self._report("starting", None)
        share = 1 / (len(self.points) - index)
        self._record(index, _try(self.source, self.points[index], self.options, control, executor, share))

    def _answer_on_workers(self, first: int, pace: float) -> bool:
        """False if this machine has no workers to offer."""
        from deckodds.workers import Workers

        jobs = self.options.jobs or cores()
        count = min(jobs, cores(), len(self.points) - first)
        if count < 2:
            return False
        try:
            workers = Workers(count)
        except OSError:
            return False
        with workers:
            self._answer_on(workers, first, pace, jobs=max(1, jobs // count), lanes=count)
        return True

    def _answer_on(self, executor: Executor, first: int, pace: float, jobs: int, lanes: int) -> None:
        """Batches are collected in order, so the error that is raised is that of the first bad point."""
        from concurrent.futures import wait

        total = len(self.points)
        size = max(1, min(int(BATCH_SECONDS / max(pace, 1e-6)), (total - first) // (4 * lanes)))
        seconds = self.control.deadline - time.monotonic()
        task = _Task(self.source, replace(self.options, jobs=jobs), seconds, total, lanes, os.urandom(8), edition())
        futures = {}
        try:
            with _executor_faults():
                for start in range(first, total, size):
                    futures[start] = executor.submit(task.answer, start, self.points[start : start + size])
            for start, future in futures.items():
                while not (future.done() or wait([future], timeout=0.05).done):
                    self._report("", None)
                    if time.monotonic() > self.control.deadline + 2:  # The executor is stuck, or began late.
                        self.control.spend(0)
                with _executor_faults():
                    outcomes = future.result()
                for index, outcome in enumerate(outcomes, start):
                    self._record(index, outcome)
                self._report("", None)
        finally:
            for future in futures.values():
                future.cancel()

    def _record(self, index: int, outcome: Outcome) -> None:
        if isinstance(outcome, DeckoddsError) and not (self.skip_invalid and isinstance(outcome, InputError)):
            raise self._located(outcome, self.points[index])
        self.outcomes[index] = outcome
        if isinstance(outcome, Result) and outcome.cut_short == "interrupt":
            raise KeyboardInterrupt
        if self.heard and isinstance(outcome, Result | InputError):
            self.heard(index, outcome)

    def _located(self, error: DeckoddsError, point: Point) -> DeckoddsError:
        """The error, saying at which point of a sweep it arose."""
        varied = {n: v for n, v in point.shown.items() if any(other.shown.get(n) != v for other in self.points)}
        return amended(error, after=f" (with {settings(varied)})") if varied else error

    def _report(self, doing: str, share: float | None) -> None:
        done, total = len(self.outcomes), len(self.points)
        if total > 1:
            self.control.report(f"point {min(done + 1, total):,} of {total:,}", (done + (share or 0)) / total)
        else:
            self.control.report(doing, share)


@dataclass(frozen=True)
class _Task:
    """What a worker needs to answer any batch of one sweep."""

    source: Source
    options: Options
    seconds: float
    """What is left of the time limit. Each process counts it from its first batch, since their clocks may differ."""
    total: int
    lanes: int
    token: bytes
    edition: str

    def answer(self, first: int, points: Sequence[Point]) -> list[Outcome]:
        require_edition(self.edition)
        outcomes = []
        for index, point in enumerate(points, first):
            control = control_until(self.options, _began(self.token) + self.seconds, running_control().progress)
            share = 1 / max(math.ceil((self.total - index) / self.lanes), first + len(points) - index)
            outcomes.append(_try(self.source, point, self.options, control, None, share))
        return outcomes


@contextmanager
def _executor_faults() -> Iterator[None]:
    """A task returns the errors of its models, so whatever is raised comes from the executor."""
    try:
        yield
    except Exception as error:
        raise executor_failed(error) from error


@lru_cache
def _began(sweep: bytes) -> float:
    return time.monotonic()


def control_until(options: Options, deadline: float, progress: Progress | None) -> Control:
    """For one point, with work and memory of its own, under the clock of the whole."""
    control = options.control(progress)
    control.deadline = deadline
    return control


def _try(
    source: Source, point: Point, options: Options, control: Control, executor: Executor | None, time_share: float
) -> Outcome:
    try:
        control.spend(0)
        return answer(source, point, options, control, executor, time_share)
    except DeckoddsError as error:
        return error
