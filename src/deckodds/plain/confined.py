"""Starts the confined processes in which plain models run, and keeps idle ones for the next task."""

import atexit
import os
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from deckodds.cards import Loader
from deckodds.control import cores
from deckodds.errors import DeckoddsError, LimitError, amended
from deckodds.plain import facts
from deckodds.plain.facts import Job, NeedsDeck
from deckodds.workers import Lost, Worker, by_name

_TASKS = "deckodds.plain.tasks"
_MAY_SEND = {
    *(
        "fractions.Fraction",
        "collections.Counter",
        "deckodds.workers.Ended",
        "deckodds.cards.Card",
        "deckodds.cards.Deck",
        "deckodds.ir.program.By",
    ),
    *(f"deckodds.errors.{name}" for name in ("Place", "InputError", "LimitError")),
    *("deckodds.advice.Phrase", "deckodds.advice.Setting", "builtins.PermissionError"),
    *(
        f"{facts.__name__}.{name}"
        for name, held in vars(facts).items()
        if getattr(held, "__module__", "") == facts.__name__
    ),
}
_MOST_DECKS = 1_000
_GRACE = 0.1
_idle: dict[int, queue.SimpleQueue[Worker]] = {}
"""By process, since a forked one must not share them."""


class Stopped(Exception):
    """The task was told to stop, and was still in the middle of a play."""


def call(task: str, job: Job, load: Loader, *arguments: object, stop: threading.Event | None = None) -> Any:
    """Runs the function of `tasks` with this name. The decks that it turns out to need are added to the job."""
    while isinstance(found := _call(partial(by_name, f"{_TASKS}:run", task, job, *arguments), stop), NeedsDeck):
        try:
            job.decks[found.key] = load(found.file, found.options)
        except DeckoddsError as error:
            raise amended(error, place=found.place) from None
        if len(job.decks) > _MOST_DECKS:
            raise LimitError(f"a model can load at most {_MOST_DECKS:,} decks", found.place)
    return found


def _call(task: Callable[[], Any], stop: threading.Event | None) -> Any:
    told: list[float] = []

    def meanwhile() -> None:
        if stop and stop.is_set():
            worker.send(None)
            told.append(time.monotonic())
            if told[-1] > told[0] + _GRACE:
                raise Stopped

    idle = _idle.setdefault(os.getpid(), queue.SimpleQueue())
    worker = _take(idle)
    try:
        found = worker.call(task, meanwhile if stop else None)
    except Lost:
        worker.kill()
        raise LimitError(
            "one play took over a minute, or more memory than there is", hint="give its loops a bound"
        ) from None
    except BaseException:
        worker.kill()
        raise
    if idle.qsize() < cores():
        idle.put(worker)
    else:
        worker.kill()
    return found


def _take(idle: queue.SimpleQueue[Worker]) -> Worker:
    with suppress(queue.Empty):
        while (worker := idle.get_nowait()).process.poll() is not None:
            pass
        return worker
    try:
        worker = Worker(only=_MAY_SEND)
    except OSError as error:
        raise LimitError(f"a plain model needs a process of its own, and none can be started: {error}") from None
    try:
        worker.call(partial(by_name, f"{_TASKS}:confine"))
    except Lost:
        worker.kill()
        raise LimitError("a plain model needs a process of its own, and that ended as it started") from None
    except BaseException:
        worker.kill()
        raise
    return worker


@atexit.register
def _end_idle() -> None:
    idle = _idle.get(os.getpid())
    while idle and not idle.empty():
        idle.get().kill()
