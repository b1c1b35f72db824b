"""Hands blocks of trials to an executor and adds up what comes back.

Tasks are sized by the clock, but what a block counts depends only on the seed and its number, and results are taken in
order. So the counts, and the first error, are the same however the work was shared out.
"""

import math
import time
from collections import Counter, deque
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import suppress
from dataclasses import dataclass, field

from deckodds.backends.llvm.code import Overworked
from deckodds.backends.llvm.kernel import MOST_OUTCOMES
from deckodds.backends.llvm.lowering import Lowered, too_many_outcomes
from deckodds.backends.llvm.running import Stop
from deckodds.backends.llvm.sampler import BLOCK, Sampler
from deckodds.control import Control
from deckodds.errors import DeckoddsError
from deckodds.executors import edition, executor_failed
from deckodds.solve.simulation.blocks import Played, Task, play_blocks

_GLANCE = 0.05
"""Seconds between looks at the clock, and the least time that a task gets."""
_LOCAL_TASK, _REMOTE_TASK = 0.2, 0.5
"""Seconds that a task should take."""


class OutOfTime(Exception):
    pass


class NeedsRoom(Exception):
    """A pile or list outgrew its guess. The argument is the room to try next."""


@dataclass(slots=True)
class Totals:
    trials: int = 0
    work: int = 0
    counts: Counter[int | bytes] = field(default_factory=Counter)

    def plus(self, played: Played) -> "Totals":
        """New totals, so that an interrupt never finds them half added."""
        counts = self.counts.copy()
        counts.update(played.counts)
        return Totals(self.trials + played.trials, self.work + played.work, counts)


class Dispatch:
    def __init__(
        self, lowered: Lowered[Sampler], stream: int, control: Control, executor: Executor, workers: int, local: bool
    ) -> None:
        self.lowered, self.stream, self.control = lowered, stream, control
        self.executor, self.workers, self.local = executor, workers, local
        self.latest = Totals()
        """The most trials that have been added up."""
        self.goal: int | None = None
        """How many trials the run expects to need, for showing progress."""
        self._blocks = Totals()
        """Whole blocks only, from which a longer run can go on."""
        self._stop = Stop()
        self._pending: deque[tuple[Future[Played], int]] = deque()
        self._blocks_per_task = 1
        self._started = time.monotonic()

    def advance(self, trials: int) -> Totals:
        """The totals of the first `trials` trials, which are no fewer than were asked for before."""
        sent = self._blocks.trials
        while sent < trials or self._pending:
            while sent < trials and len(self._pending) < (2 * self.workers if self.latest.trials else 2):
                size = self._task_size(trials - sent)
                self._submit(sent // BLOCK, size)
                sent += size
            played = self._next()
            self._check(played)
            self._take(played)
        return self.latest

    def _task_size(self, left: int) -> int:
        """Tasks shrink towards the end, so that workers finish together, but stay worth sending."""
        whole, most = left // BLOCK, self._blocks_per_task
        return min(whole, most, max(whole // (2 * self.workers), most // 16, 1)) * BLOCK or left

    def _submit(self, first_block: int, trials: int) -> None:
        left = self.control.deadline - time.monotonic()
        seconds = None if self.local or math.isinf(left) else max(left, _GLANCE)
        same_code = None if self.local else edition()
        task = Task(self.lowered.kernel, self.stream, first_block, trials, self._stop, seconds, same_code)
        try:
            self._pending.append((self.executor.submit(play_blocks, task), trials))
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

    def _was_stopped(self, played: Played) -> bool:
        ending = played.stopped and played.ending
        return bool(ending and isinstance(self.lowered.exits[ending.exit - 1], Overworked))

    def _check(self, played: Played) -> None:
        if (ending := played.ending) is None:
            return
        if self._was_stopped(played):
            raise OutOfTime
        if room := self.lowered.grown(ending.exit, ending.needed):
            raise NeedsRoom(room)
        raise self.lowered.error(ending.exit, ending.report)

    def _take(self, played: Played) -> None:
        _, trials = self._pending.popleft()
        totals = self._blocks.plus(played)
        if len(totals.counts) > MOST_OUTCOMES:
            raise too_many_outcomes()
        self.latest = totals
        if trials % BLOCK == 0:
            self._blocks = totals
        seconds = max(_LOCAL_TASK if self.local else _REMOTE_TASK, 20 * played.reading)
        self._blocks_per_task = max(1, int(seconds / max(played.playing, 1e-6) * trials / BLOCK))

    def halt(self) -> Totals:
        """Stops every task, and gives all the trials that were finished."""
        self._stop.set()
        totals, patience = self._blocks, time.monotonic() + 4 * _GLANCE
        running = [future for future, _ in self._pending if future.done() or not future.cancel()]
        self._pending.clear()
        for future in running:
            with suppress(Exception, CancelledError):
                played = future.result(max(patience - time.monotonic(), 0))
                if played.ending is None or self._was_stopped(played):
                    totals = totals.plus(played)
        return max(totals, self.latest, key=lambda each: each.trials)
