"""A worker's life: warm up, then run jobs until the server goes away."""

from __future__ import annotations

import faulthandler
import os
import pickle
import queue
import sys
import threading
import time
import traceback
from contextlib import suppress
from typing import IO, Any

from deckodds.errors import DeckoddsError
from deckodds.web.updates import Ended, Progressed
from deckodds.web.wire import HEADER, Limits, frame
from deckodds.web.work import jobs

_REPORT_SECONDS = 0.2
_ORPHAN_SECONDS = 10
"""So long after its time limit a job ends its own process, in case the server is no longer there to do it."""


class _Stopped(Exception):
    """The page no longer wants the answer."""


class _Worker:
    def __init__(self, limits: Limits, replies: IO[bytes]) -> None:
        self.limits = limits
        self.replies = replies
        self.jobs: queue.SimpleQueue[tuple[str, tuple[Any, ...]]] = queue.SimpleQueue()
        self.stopped = False
        self.reported = 0.0
        self.sending = threading.Lock()

    def listen(self) -> None:
        """Reads in a thread of its own, to hear a stop, or the server's end, in the middle of a job."""
        try:
            while size := int.from_bytes(sys.stdin.buffer.read(HEADER)):
                job = pickle.loads(sys.stdin.buffer.read(size))
                self.stopped = job is None
                if job:
                    self.jobs.put(job)
        finally:
            os._exit(0)

    def send(self, message: object) -> None:
        try:
            with self.sending:
                self.replies.write(frame(message))
                self.replies.flush()
        except OSError:
            os._exit(0)

    def progress(self, doing: str, share: float | None) -> None:
        if self.stopped:
            raise _Stopped
        if time.monotonic() - self.reported > _REPORT_SECONDS:
            self.reported = time.monotonic()
            self.send(Progressed(doing, share))

    def run(self, name: str, arguments: tuple[Any, ...]) -> Exception | None:
        self.reported = time.monotonic()
        try:
            for update in getattr(jobs, name)(jobs.Setting(self.limits, self.progress), *arguments):
                self.send(update)
        except _Stopped:
            pass
        except DeckoddsError as error:
            return error
        except MemoryError:
            return self.limits.out_of_memory()
        except Exception as error:
            traceback.print_exc()
            return DeckoddsError(f"deckodds failed: {error!r:.300}", hint="the fault is in deckodds, not in your model")
        return None


def _limit_memory(megabytes: int) -> None:
    """Makes one huge allocation fail at once. The server also watches the memory in use, which works everywhere."""
    if sys.platform != "win32":
        with suppress(ImportError, ValueError, OSError):
            import resource

            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            stacks = 32 * (os.cpu_count() or 1)  # Threads reserve this without using it.
            resource.setrlimit(resource.RLIMIT_DATA, ((megabytes + stacks) << 20,) * 2)


def main(seconds: str, megabytes: str) -> None:
    worker = _Worker(Limits(float(seconds), int(megabytes)), sys.stdout.buffer)
    sys.stdout = sys.stderr
    threading.Thread(target=worker.listen, daemon=True).start()
    jobs.warm_up(jobs.Setting(Limits(60, int(megabytes)), lambda *_: None))
    _limit_memory(worker.limits.megabytes)
    worker.send(Ended())
    with open(os.devnull, "w") as nowhere:
        while True:
            job = worker.jobs.get()
            faulthandler.dump_traceback_later(worker.limits.seconds + _ORPHAN_SECONDS, file=nowhere, exit=True)
            error = worker.run(*job)
            faulthandler.cancel_dump_traceback_later()
            worker.send(Ended(error))
