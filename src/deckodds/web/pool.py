"""Warm worker processes, each running one job at a time under limits of time and memory."""

import asyncio
import sys
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from functools import partial

import psutil

from deckodds.errors import DeckoddsError, LimitError
from deckodds.web.limits import Limits
from deckodds.workers import Ended, Lost, Worker, by_name

WARM = 3
"""Workers that are always kept. More are started once several jobs have turned out slow, so that nobody waits."""
MOST_WORKERS = 10
SLOW_SECONDS = 1.0
GRACE_SECONDS = 1.5
"""How long a job may take to stop by itself, which keeps its worker warm."""
FAIR_SECONDS = 10.0
"""When every worker is taken and a job waits, the oldest that has run this long gives way."""

_TICK = 0.1
_IDLE_MEGABYTES = 400
_WORK = "deckodds.web.work.worker"
"""Named, because the server itself never loads the engines."""


class _Worker(Worker):
    def __init__(self) -> None:
        self.seconds = 0.0
        """What its job may take, if that is more than the time limit."""
        self.inbox: asyncio.Queue[object] = asyncio.Queue()
        self.began: float | None = None
        self.fate: DeckoddsError | None = None
        """Why it is gone."""
        loop = asyncio.get_running_loop()
        super().__init__(lambda message: loop.call_soon_threadsafe(self._hear, message))

    @property
    def busy_for(self) -> float:
        return 0.0 if self.began is None else time.monotonic() - self.began

    def _hear(self, message: object) -> None:
        if isinstance(message, Ended) and isinstance(message.error, Lost):
            self.fate = self.fate or LimitError("the run stopped, perhaps for lack of memory", hint="make it smaller")
            message = Ended(error=self.fate)
        self.inbox.put_nowait(message)

    async def until_ended(self, tell: Callable[[object], None] = lambda _: None) -> Ended:
        while not isinstance(update := await self.inbox.get(), Ended):
            tell(update)
        return update

    def megabytes(self) -> float:
        """With the processes that it started."""
        with suppress(psutil.Error):
            return float(sum(part.memory_info().rss for part in self._family()) / 2**20)
        return 0.0

    def kill(self, why: DeckoddsError | None = None) -> None:
        self.fate = self.fate or why or LimitError("the run was stopped")
        with suppress(psutil.Error):
            for helper in self._family()[1:]:
                helper.kill()
        super().kill()

    def _family(self) -> list[psutil.Process]:
        if self.process.poll() is not None:  # Its number may be another's by now.
            return []
        own = psutil.Process(self.process.pid)
        return [own, *own.children(recursive=True)]


class Pool:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._workers: list[_Worker] = []
        self._idle: asyncio.LifoQueue[_Worker] = asyncio.LifoQueue()
        self._waiting = 0
        self._tasks: set[asyncio.Task[None]] = set()
        self._keeper: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._keeper = asyncio.create_task(self._keep())

    async def close(self) -> None:
        if self._keeper:
            self._keeper.cancel()
            await asyncio.wait([self._keeper])
        for worker in self._workers:
            worker.kill()
        await asyncio.gather(*self._tasks)

    async def run(self, job: str, *arguments: object, tell: Callable[[object], None], seconds: float = 0) -> None:
        """Run the function of `work.jobs` with this name, and `tell` each update. Cancelling this stops it.

        It may take `seconds`, if that is more than the time limit.
        """
        worker = await self._take()
        worker.began, worker.seconds = time.monotonic(), seconds
        worker.send(partial(by_name, f"{_WORK}:run", self._limits_of(worker), job, arguments))
        try:
            ended = await worker.until_ended(tell)
        except BaseException:
            self._beside(self._recall(worker))
            raise
        self._release(worker)
        if ended.error:
            raise ended.error

    def _limits_of(self, worker: _Worker) -> Limits:
        return replace(self.limits, seconds=max(worker.seconds, self.limits.seconds))

    async def _take(self) -> _Worker:
        self._waiting += 1
        try:
            async with asyncio.timeout(self.limits.seconds + 3 * FAIR_SECONDS):
                while (worker := await self._idle.get()).fate:
                    pass
                return worker
        except TimeoutError:
            raise LimitError("no worker became free", hint="close other tabs, or restart deckodds serve") from None
        finally:
            self._waiting -= 1

    def _release(self, worker: _Worker) -> None:
        """A worker goes if it has grown large, or if it was slow and another has taken its place."""
        replaced = worker.busy_for > SLOW_SECONDS and sum(not other.fate for other in self._workers) > WARM
        if replaced or worker.megabytes() > min(_IDLE_MEGABYTES, self.limits.megabytes / 2):
            worker.kill()
        else:
            worker.began = None
            self._idle.put_nowait(worker)

    async def _recall(self, worker: _Worker) -> None:
        worker.send(None)
        try:
            await asyncio.wait_for(worker.until_ended(), GRACE_SECONDS)
            self._release(worker)
        except TimeoutError:
            worker.kill()

    def _beside(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _keep(self) -> None:
        while True:
            self._workers = [worker for worker in self._workers if not worker.fate]
            for worker in self._workers:
                self._enforce(worker)
            quick = sum(worker.busy_for <= SLOW_SECONDS for worker in self._workers)
            if len(self._workers) < (MOST_WORKERS if quick < min(WARM, 2) else WARM):
                await self._hire()
            elif self._waiting and not quick:
                oldest = max(self._workers, key=lambda worker: worker.busy_for)
                if oldest.busy_for > FAIR_SECONDS:
                    oldest.kill(LimitError("the run was stopped to make room for others", hint="close some tabs"))
            await asyncio.sleep(_TICK)

    def _enforce(self, worker: _Worker) -> None:
        """A worker keeps to the limits by itself where it can. This holds on any system and in any code."""
        if worker.busy_for > (limits := self._limits_of(worker)).seconds + GRACE_SECONDS:
            worker.kill(limits.out_of_time())
        elif worker.busy_for > 2 * _TICK and worker.megabytes() > self.limits.megabytes:
            worker.kill(self.limits.out_of_memory())

    async def _hire(self) -> None:
        try:
            self._workers.append(worker := _Worker())
        except OSError as error:
            print(f"cannot start a worker: {error}", file=sys.stderr)
            return await asyncio.sleep(SLOW_SECONDS)
        worker.send(partial(by_name, f"{_WORK}:warm_up", self.limits.megabytes))
        self._beside(self._welcome(worker))

    async def _welcome(self, worker: _Worker) -> None:
        await worker.until_ended()
        self._idle.put_nowait(worker)
