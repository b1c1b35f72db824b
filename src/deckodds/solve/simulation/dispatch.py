"""Hands blocks of trials to an executor and adds up what comes back.

Tasks are sized by the clock, but what a block counts depends only on the seed and its number, and results are taken in
order. So the counts, and the first error, are the same however the work was shared out.
"""

import math
import time
from collections import deque
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import suppress

from deckodds.backends.llvm.kernel import MOST_OUTCOMES, too_many_outcomes
from deckodds.control import Control
from deckodds.errors import DeckoddsError
from deckodds.executors import edition, executor_failed
from deckodds.solve.simulation.blocks import Blocks, Engine, Played, Totals

_GLANCE = 0.05
"""Seconds between looks at the clock, and the least time that a task gets."""
_LOCAL_TASK, _REMOTE_TASK = 0.2, 0.5
"""Seconds that a task should take."""
_BATCH_BITS = 5
"""A batch ends where the number of trials has at most so many significant bits, whatever the length of the run."""


class OutOfTime(Exception):
    pass


class Dispatch:
    def __init__(
        self, engine: Engine, stream: int, control: Control, executor: Executor, workers: int, local: bool
    ) -> None:
        self.engine, self.stream, self.control = engine, stream, control
        self.executor, self.workers, self.local = executor, workers, local
        self.latest = Totals()
        """The most trials that have been added up."""
        self.goal: int | None = None
        """How many trials the run expects to need, for showing progress."""
        self._blocks = Totals()
        """Whole blocks only, from which a longer run can go on."""
        self._pending: deque[tuple[Future[Played], int]] = deque()
        self._blocks_per_task = 1
        self._started = time.monotonic()
        self._batched: Totals | None = None
        self._batches: list[Totals] = []

    def keep_batches(self) -> None:
        self._batched = Totals()

    def batches(self) -> list[Totals]:
        """Those that make up `latest`, if they were kept."""
        return [*self._batches, self.latest.since(self._batched)] if self._batched else []

    def _batch_end(self, trials: int) -> int:
        """The first after so many trials."""
        size = math.lcm(1 << max(trials.bit_length() - _BATCH_BITS, 0), self.engine.block)
        return trials - trials % size + size

    def advance(self, trials: int) -> Totals:
        """The totals of the first `trials` trials, which are no fewer than were asked for before."""
        sent = self._blocks.trials
        while sent < trials or self._pending:
            while sent < trials and len(self._pending) < (2 * self.workers if self.latest.trials else 2):
                size = self._task_size(trials - sent)
                if self._batched:
                    size = min(size, self._batch_end(sent) - sent)
                self._submit(sent // self.engine.block, size)
                sent += size
            played = self._next()
            if played.ending is not None:
                raise self.engine.fault(played) or OutOfTime
            self._take(played)
        return self.latest

    def _task_size(self, left: int) -> int:
        """Tasks shrink towards the end, so that workers finish together, but stay worth sending."""
        whole, most = left // self.engine.block, self._blocks_per_task
        return min(whole, most, max(whole // (2 * self.workers), most // 16, 1)) * self.engine.block or left

    def _submit(self, first_block: int, trials: int) -> None:
        left = self.control.deadline - time.monotonic()
        seconds = None if self.local or math.isinf(left) else max(left, _GLANCE)
        same_code = None if self.local else edition()
        task = self.engine.task(Blocks(self.stream, first_block, trials, seconds, same_code))
        try:
            self._pending.append((self.executor.submit(task), trials))
        except RuntimeError as error:
            raise executor_failed(error) from error

    def _next(self) -> Played:
        """Waits for the oldest task. Even a run that is already out of time gets a moment for its first trials."""
        future = self._pending[0][0]
        while True:
            self.control.report("simulating", min(self.latest.trials / self.goal, 1) if self.goal else None)
            if self.control.expired and (self.latest.trials or self._waited_enough()):
                raise OutOfTime
            try:
                return future.result(_GLANCE)
            except TimeoutError:
                if future.done() and future.exception():
                    raise
            except (DeckoddsError, MemoryError):
                raise
            except (Exception, CancelledError) as error:
                if self.local and not isinstance(error, BrokenExecutor):
                    raise
                raise executor_failed(error) from error

    def _waited_enough(self) -> bool:
        return time.monotonic() > max(self.control.deadline, self._started + 1)

    def _take(self, played: Played) -> None:
        _, trials = self._pending.popleft()
        totals = self._blocks.plus(played)
        if len(totals.counts) > MOST_OUTCOMES:
            raise too_many_outcomes()
        self.latest = totals
        if trials % self.engine.block == 0:
            self._blocks = totals
            if self._batched and totals.trials == self._batch_end(totals.trials - 1):
                self._batches.append(totals.since(self._batched))
                self._batched = totals
        seconds = max(_LOCAL_TASK if self.local else _REMOTE_TASK, 20 * played.reading)
        self._blocks_per_task = max(1, int(seconds / max(played.playing, 1e-6) * trials / self.engine.block))

    def halt(self) -> Totals:
        """Stops every task, and gives all the trials that were finished."""
        self.engine.stop()
        totals, patience = self._blocks, time.monotonic() + 4 * _GLANCE
        running = [future for future, _ in self._pending if future.done() or not future.cancel()]
        self._pending.clear()
        for future in running:
            with suppress(Exception, CancelledError):
                played = future.result(max(patience - time.monotonic(), 0))
                if played.ending is None or not self.engine.fault(played):
                    totals = totals.plus(played)
        return max(totals, self.latest, key=lambda each: each.trials)
