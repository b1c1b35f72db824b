"""Worker processes that are safe to start from any program, and can be ended in the middle of anything.

`multiprocessing` either forks, which can hang a program that has threads, or imports the main script again, which runs
a script without a main guard twice. These workers are fresh interpreters that import only what their tasks name.
"""

import gc
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Container
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import IO, Any, NamedTuple, ParamSpec, TypeVar, cast

from deckodds.control import keep_time, running_control
from deckodds.errors import LimitError

_P = ParamSpec("_P")
_T = TypeVar("_T")

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_NEEDED_TO_START = ("SYSTEMROOT", "PYTHONHOME", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONPYCACHEPREFIX")


class Lost(BrokenExecutor):
    """A worker's process has ended."""


class Ended(NamedTuple):
    """A task's last word."""

    result: Any = None
    error: Exception | None = None


class _Listener(pickle.Unpickler):
    def __init__(self, stream: IO[bytes], only: Container[str] | None) -> None:
        super().__init__(stream)
        self.only = only

    def find_class(self, module: str, name: str, /) -> Any:
        if self.only is not None and f"{module}.{name}" not in self.only:
            raise pickle.UnpicklingError
        return super().find_class(module, name)


class Worker:
    """Runs one task at a time. What it says goes to `hear`, on another thread, or else waits for `call`."""

    def __init__(self, hear: Callable[[object], object] | None = None, only: Container[str] | None = None) -> None:
        """Raises OSError where no process can be started.

        A worker that is not trusted can send `only` the classes of these dotted names. It hashes texts as every other
        such worker does, and is handed next to nothing of the environment.
        """
        if not sys.executable or getattr(sys, "frozen", False):
            raise OSError("there is no Python interpreter to start")
        command, pipe = [sys.executable, "-P", "-c", _START, *map(str, sys.path)], subprocess.PIPE
        kept = {name: value for name, value in os.environ.items() if name.upper() in _NEEDED_TO_START}
        self.process = subprocess.Popen(
            command,
            stdin=pipe,
            stdout=pipe,
            stderr=None if hear else subprocess.DEVNULL,
            start_new_session=True,
            env=None if only is None else kept | {"PYTHONHASHSEED": "0"},
        )
        self._only = only
        self._inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._listener = threading.Thread(target=self._listen, args=(hear or self._inbox.put,), daemon=True)
        self._listener.start()

    def send(self, task: Callable[[], object] | None) -> None:
        """Starts a task. None sets `stop_wanted` for the one that runs."""
        assert self.process.stdin
        data = pickle.dumps(task, pickle.HIGHEST_PROTOCOL)
        with suppress(OSError, ValueError):  # The listener reports the loss.
            self.process.stdin.write(data)
            self.process.stdin.flush()

    def call(self, task: Callable[[], _T], meanwhile: Callable[[], object] | None = None) -> _T:
        """Waits for a task, under the time limit of the run. `meanwhile` is called now and then, and may raise."""
        self.send(task)
        while True:
            with suppress(queue.Empty):
                ended: Ended = self._inbox.get(timeout=0.05)
                break
            keep_time()
            (meanwhile or partial(running_control().report, "working"))()
        if isinstance(ended.error, Lost):
            self._inbox.put(ended)  # for the next call too
        if ended.error:
            raise ended.error
        return cast(_T, ended.result)

    def kill(self) -> None:
        self.process.kill()
        self._listener.join()

    def _listen(self, hear: Callable[[object], object]) -> None:
        assert self.process.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError), self.process:
            while True:
                hear(_Listener(self.process.stdout, self._only).load())
        hear(Ended(error=Lost("one of them stopped, perhaps for lack of memory: try fewer --jobs")))


def killably(task: Callable[[], _T]) -> _T:
    """Runs a long call into a library that heeds neither the time limit nor Ctrl-C, in a process that can be ended."""
    try:
        worker = Worker()
    except OSError:
        return task()
    try:
        return worker.call(task)
    except Lost:
        raise LimitError(
            "a helper process stopped, perhaps for lack of memory", hint="make the model smaller"
        ) from None
    finally:
        worker.kill()


class Workers(ThreadPoolExecutor):
    """Each thread hands its task to an idle worker. Shutting down ends the processes at once."""

    def __init__(self, count: int) -> None:
        """Raises OSError where no process can be started."""
        super().__init__(count)
        self._all: list[Worker] = []
        self._idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        try:
            for _ in range(count):
                self._all.append(Worker())
                self._idle.put(self._all[-1])
        except BaseException:
            self.shutdown()
            raise

    def submit(self, fn: Callable[_P, _T], /, *args: _P.args, **kwargs: _P.kwargs) -> Future[_T]:
        return super().submit(self._call, partial(fn, *args, **kwargs))

    def _call(self, task: Callable[[], _T]) -> _T:
        worker = self._idle.get()
        try:
            return worker.call(task)
        finally:
            self._idle.put(worker)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        for worker in self._all:
            worker.kill()
        super().shutdown(wait, cancel_futures=cancel_futures)


# The rest runs in the worker.

stop_wanted = threading.Event()
_replies: list[IO[bytes]] = []
_telling = threading.Lock()


def tell(message: object) -> None:
    """Says something to the parent, from any thread."""
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    with _telling:
        _replies[0].write(data)
        _replies[0].flush()


def limit_memory(most: int) -> None:
    """Makes a huge allocation fail at once, where the system can."""
    if sys.platform != "win32":
        import resource

        for limit, value in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, most)):
            with suppress(ValueError, OSError):
                resource.setrlimit(limit, (value, value))


def by_name(function: str, *arguments: object) -> object:
    """Calls "module:name", which the parent then need not import."""
    module, _, name = function.partition(":")
    return getattr(import_module(module), name)(*arguments)


def serve() -> None:
    """A worker's life: run tasks until the parent goes away."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends its workers.
    gc.set_threshold(100_000)  # As in the command line's own process.
    # Libraries must not find the pipes. On Windows, one that looks at standard input would wait for its reader.
    orders, _replies[:] = os.fdopen(os.dup(0), "rb"), [os.fdopen(os.dup(1), "wb")]
    for standard in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    tasks: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
    threading.Thread(target=_take_orders, args=(orders, tasks), daemon=True).start()
    while True:
        try:
            ended = Ended(tasks.get()())
        except Exception as error:
            ended = Ended(error=error)
        tell(ended)


def _take_orders(orders: IO[bytes], tasks: queue.SimpleQueue[Callable[[], object]]) -> None:
    """Reads in a thread of its own, to hear a stop, or the parent's end, in the middle of a task."""
    try:
        while True:
            if task := pickle.load(orders):
                stop_wanted.clear()
                tasks.put(task)
            else:
                stop_wanted.set()
    finally:
        os._exit(0)
