"""One task of a simulation: some blocks of trials, which any thread, process or machine can play."""

import threading
import time
from dataclasses import dataclass

from deckodds.backends.llvm import jit
from deckodds.backends.llvm.kernel import Header, Kernel
from deckodds.backends.llvm.running import Ending, Run, Stop
from deckodds.executors import require_edition


@dataclass(frozen=True, slots=True)
class Task:
    kernel: Kernel
    stream: int
    first_block: int
    trials: int
    stop: Stop
    seconds: float | None
    """How long it may take, for a worker that `stop` does not reach."""
    edition: str | None


@dataclass(frozen=True, slots=True)
class Played:
    trials: int
    work: int
    counts: dict[int | bytes, int]
    ending: Ending | None
    stopped: bool
    playing: float
    reading: float
    """Seconds, which settle only how many blocks later tasks get."""


def play_blocks(task: Task) -> Played:
    require_edition(task.edition)
    jit.compiled(task.kernel)
    run = Run(task.kernel, {Header.SEED: task.stream, Header.FIRST: task.first_block, Header.WANTED: task.trials})
    timer = threading.Timer(min(task.seconds or 0, threading.TIMEOUT_MAX), task.stop.set)
    timer.daemon = True
    if task.seconds is not None:
        timer.start()
    start = time.perf_counter()
    try:
        ending = run.play(task.stop)
    finally:
        timer.cancel()
    played, counts = time.perf_counter(), run.counts()
    done, work = run.words[Header.DONE], run.words[Header.WORK]
    stopped = ending is not None and task.stop.is_set
    return Played(done, work, counts, ending, stopped, played - start, time.perf_counter() - played)
