"""Keeps account of the work and memory of one count.

Both are reckoned from what is held and done, never read from the system, so a model meets a limit on every machine
or on none.
"""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from deckodds.advice import SIMULATE, Phrase
from deckodds.control import Control
from deckodds.errors import LimitError

MEMORY_LIMIT = 2_000_000_000
"""In bytes."""

BEAT = 4_000
"""The work between two looks at the clock."""

ENTRY_BYTES = 70
"""What a dictionary or set takes for an entry, apart from the key and value."""

_HOPELESS = 10**11
"""Work that would take more than a day."""
_ADVICE = Phrase(
    "use fewer different cards or remember less of the play, and put a bound on any count that can grow without end; "
    "a model without choices can also be run with ",
    SIMULATE,
)
_BYTES_PER_WORK = 8_192
"""More than a unit of work can fill, which sets how often memory is surveyed."""
_MEMO_SHARE = 16
"""Remembered results are dropped when they fill one part in this many of the limit."""


class Meter:
    def __init__(self, control: Control) -> None:
        self.control = control
        self.doing = "counting"
        self.share: float | None = None
        self._unspent = self._unsurveyed = 0.0
        self._holders: list[Callable[[], int]] = []
        self._memos: dict[Hashable, Memo] = {}
        self._remembered = 0

    def charge(self, work: float) -> None:
        self._unspent += work
        if self._unspent > BEAT:
            self.settle()

    def settle(self) -> None:
        """Pass on the work done so far, and stop if any limit is reached."""
        work, self._unspent = self._unspent, 0
        self.control.spend(math.ceil(work))
        self._unsurveyed += work
        if self._unsurveyed * _BYTES_PER_WORK > MEMORY_LIMIT:
            self._unsurveyed = 0
            self._survey(0)
        if work > BEAT:
            self.control.report(self.doing, self.share)

    def expect(self, work: int, memory: int = 0) -> None:
        """Give up now if a job of this size cannot be done."""
        self.control.expect(min(work, 10**300))
        if work > _HOPELESS:
            raise LimitError(f"one step of an exact count would take more than {_HOPELESS:,} operations", hint=_ADVICE)
        self.make_room(memory)

    def begin_step(self, at: int, steps: int, work: float) -> None:
        """Give up early if a step of this much work, and a modest share of it for each later one, cannot fit."""
        if work > BEAT:
            self.share = at / steps
            self.control.expect(work * max(1, (steps - at) / 4))

    def make_room(self, memory: float) -> None:
        """Stop if these bytes cannot be held too. A few are left for the next survey to find."""
        if memory * 100 > MEMORY_LIMIT:
            self._survey(memory)

    def _survey(self, memory: float) -> None:
        if memory + self._remembered + sum(held() for held in self._holders) > MEMORY_LIMIT:
            raise LimitError(f"an exact count needs more than {MEMORY_LIMIT / 1e6:,.0f} MB of memory", hint=_ADVICE)

    def watch(self, held: Callable[[], int]) -> None:
        """Count these bytes from now on."""
        self._holders.append(held)

    @contextmanager
    def holding(self, held: Callable[[], int]) -> Iterator[None]:
        """Count these bytes while the body runs."""
        self._holders.append(held)
        try:
            yield
        finally:
            self._holders.remove(held)

    def memo(self, name: Hashable, function: Callable[[Any], Any], size: Callable[[Any], int]) -> "Memo":
        """The one memo of this name. `size` gives the bytes of an entry from its result."""
        if name not in self._memos:
            self._memos[name] = Memo(function, size, self)
        return self._memos[name]

    def remember(self, memory: int) -> None:
        if self._remembered * _MEMO_SHARE > MEMORY_LIMIT:
            for memo in self._memos.values():
                memo.clear()
            self._remembered = 0
        self._remembered += memory


class Memo(dict[Any, Any]):
    """A function's results, by subscript."""

    __slots__ = ("function", "meter", "size")

    def __init__(self, function: Callable[[Any], Any], size: Callable[[Any], int], meter: Meter) -> None:
        self.function = function
        self.size = size
        self.meter = meter

    def __missing__(self, key: Any) -> Any:
        result = self.function(key)
        self.meter.remember(self.size(result))
        self[key] = result
        return result


def product_work(bits: int) -> int:
    """What it takes, beyond the usual, to multiply two numbers into one of so many bits."""
    return int((bits / 2_000) ** 1.6) if bits > 2_000 else 0


def footprint(value: Any) -> int:
    """About how many bytes a value takes. A long collection is judged by one item."""
    if isinstance(value, int):
        return 0 if -6 < value < 257 else 32 + value.bit_length() * 2 // 15
    if isinstance(value, Fraction):
        return 48 + footprint(value.numerator) + footprint(value.denominator)
    if isinstance(value, tuple | list):
        items = sum(map(footprint, value)) if len(value) < 32 else len(value) * footprint(value[-1])
        return 48 + 8 * len(value) + items
    return 0


def table_bytes(table: Mapping[Any, Any]) -> int:
    """About how many bytes a dictionary takes, judged by its newest entry."""
    for key, value in reversed(table.items()):  # type: ignore[call-overload]
        return 200 + len(table) * (ENTRY_BYTES + footprint(key) + footprint(value))
    return 0
