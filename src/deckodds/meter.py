"""Keeps account of the work of one count, and holds it to the limits of its run."""

import math
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any

from deckodds.advice import SMALLER_COUNT
from deckodds.control import MB, Control
from deckodds.errors import LimitError

BEAT = 4_000
"""The work between two looks at the clock and the memory."""

ENTRY_BYTES = 70
"""What a dictionary or set takes for an entry, apart from the key and value."""

_HOPELESS = 10**11
"""Work that would take more than a day."""
_MEMO_BYTES = 125_000_000
"""Remembered results are dropped when they fill about this much, or a quarter of the limit."""
_WORTH_A_LOOK = 1_000_000


class Meter:
    def __init__(self, control: Control) -> None:
        self.control = control
        self.doing = "counting"
        self.share: float | None = None
        self._unspent = 0.0
        self._memos: dict[Hashable, Memo] = {}
        self._remembered = 0
        self._most_remembered = min(_MEMO_BYTES, control.memory_limit * MB / 4)

    def charge(self, work: float) -> None:
        self._unspent += work
        if self._unspent > BEAT:
            self.settle()

    def settle(self) -> None:
        """Pass on the work done so far, and stop if any limit is reached."""
        work, self._unspent = self._unspent, 0
        self.control.spend(math.ceil(work))
        self.control.make_room()
        if work > BEAT:
            self.control.report(self.doing, self.share)

    def expect(self, work: int, memory: int = 0) -> None:
        """Give up now if a job of this size cannot be done."""
        self.control.expect(min(work, 10**300))
        if work > _HOPELESS:
            raise LimitError(
                f"one step of an exact count would take more than {_HOPELESS:,} operations", hint=SMALLER_COUNT
            )
        self.make_room(memory)

    def begin_step(self, at: int, steps: int, work: float) -> None:
        """Give up early if a step of this much work, and a modest share of it for each later one, cannot fit."""
        if work > BEAT:
            self.share = at / steps
            self.control.expect(work * max(1, (steps - at) / 4))

    def make_room(self, memory: float) -> None:
        """Stop unless so many more bytes fit. A few are left for the next look to find."""
        if memory > _WORTH_A_LOOK:
            self.control.make_room(memory)

    def memo(self, name: Hashable, function: Callable[[Any], Any], size: Callable[[Any], int]) -> "Memo":
        """The one memo of this name. `size` gives the bytes of an entry from its result."""
        if name not in self._memos:
            self._memos[name] = Memo(function, size, self)
        return self._memos[name]

    def remember(self, memory: int) -> None:
        if self._remembered > self._most_remembered:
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
