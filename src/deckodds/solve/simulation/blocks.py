"""What a simulation needs of an engine: tasks that play blocks of trials, in any thread, process or machine."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from deckodds.errors import Place
from deckodds.ir.program import Question
from deckodds.solve.solved import Sample


class Blocks(NamedTuple):
    stream: int
    first: int
    trials: int
    seconds: float | None
    """How long they may take, for a worker that `Engine.stop` does not reach."""
    edition: str | None


@dataclass(frozen=True, slots=True)
class Played:
    trials: int
    work: int
    counts: Mapping[Any, int]
    ending: Any
    """Why they ended early, or None."""
    stopped: bool
    playing: float
    reading: float
    """Seconds, which settle only how many blocks later tasks get."""


@dataclass(slots=True)
class Totals:
    trials: int = 0
    work: int = 0
    counts: Counter[Any] = field(default_factory=Counter)

    def plus(self, played: Played) -> "Totals":
        """New totals, so that an interrupt never finds them half added."""
        counts = self.counts.copy()
        counts.update(played.counts)
        return Totals(self.trials + played.trials, self.work + played.work, counts)

    def since(self, earlier: "Totals") -> "Totals":
        return Totals(self.trials - earlier.trials, self.work - earlier.work, self.counts - earlier.counts)


class Engine(Protocol):
    block: int
    """The trials in a block. What they count depends only on the stream and the block's number."""
    slowness: float
    """How much longer than its counted work says a trial takes."""

    def task(self, blocks: Blocks) -> Callable[[], Played]: ...

    def stop(self) -> None: ...

    def fault(self, played: Played) -> Exception | None:
        """For a task that ended early. None if it was only stopped."""

    def questions(self, totals: Totals) -> Sequence[Question]: ...

    def sample(self, totals: Totals, questions: Sequence[Question]) -> Sample: ...

    def last_given(self, totals: Totals) -> Place:
        """The furthest `given` that threw a trial out."""


@contextmanager
def on_duty(blocks: Blocks, stop: Callable[[], None]) -> Iterator[None]:
    """For the worker that plays these blocks. Stops it when their time is up."""
    timer = threading.Timer(min(blocks.seconds or 0, threading.TIMEOUT_MAX), stop)
    timer.daemon = True
    if blocks.seconds is not None:
        timer.start()
    try:
        yield
    finally:
        timer.cancel()
