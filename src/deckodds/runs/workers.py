"""An executor of worker processes that is safe to start from any program.

`multiprocessing` either forks, which can hang a program that has threads, or imports the main script again, which runs
a script without a main guard twice. These workers are fresh interpreters that import only what their tasks name.
"""

from __future__ import annotations

import gc
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, ParamSpec, TypeVar

_P = ParamSpec("_P")
_T = TypeVar("_T")

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Workers(ThreadPoolExecutor):
    """Each thread hands its task to an idle process. Shutting down ends the processes at once."""

    def __init__(self, count: int) -> None:
        """Raises OSError where no process can be started."""
        super().__init__(count)
        self._processes: list[subprocess.Popen[bytes]] = []
        self._idle: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()
        try:
            for _ in range(count):
                self._processes.append(_start())
                self._idle.put(self._processes[-1])
        except BaseException:
            self.shutdown()
            raise

    def submit(self, fn: Callable[_P, _T], /, *args: _P.args, **kwargs: _P.kwargs) -> Future[_T]:
        return super().submit(self._call, (fn, args, kwargs))

    def _call(self, task: object) -> Any:
        process = self._idle.get()
        assert process.stdin and process.stdout
        try:
            _send(task, process.stdin)
            failed, outcome = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise BrokenExecutor("one of them stopped, perhaps for lack of memory: try fewer --jobs") from error
        finally:
            self._idle.put(process)
        if failed:
            raise outcome
        return outcome

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        for process in self._processes:
            process.kill()
        super().shutdown(wait, cancel_futures=cancel_futures)
        for process in self._processes:
            with suppress(OSError), process:  # Closes its pipes and waits for it.
                pass


def _start() -> subprocess.Popen[bytes]:
    if not sys.executable or getattr(sys, "frozen", False):
        raise OSError("there is no Python interpreter to start")
    command = [sys.executable, "-P", "-c", _START, *map(str, sys.path)]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, start_new_session=True)


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def serve() -> None:
    """A worker's life: answer tasks until the parent goes away."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends its workers.
    gc.set_threshold(100_000)  # As in the command line's own process.
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    tasks: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(tasks,), daemon=True).start()
    while True:
        function, args, kwargs = tasks.get()
        try:
            reply = False, function(*args, **kwargs)
        except Exception as error:
            reply = True, error
        _send(reply, replies)


def _listen(tasks: queue.SimpleQueue[Any]) -> None:
    """Reads in a thread of its own, so that the worker ends with its parent even in the middle of a task."""
    try:
        while True:
            tasks.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)
