"""What a scan can work out while it goes through the deck."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from deckodds.ir.expr import Expr
from deckodds.ir.types import Type, Value

Weights: TypeAlias = tuple[int, ...]
"""What one card of each kind adds."""

ENDLESS = 1 << 60
"""The end of a window that takes in the rest of the column."""


class Fold(NamedTuple):
    """One number or list that can be worked out while going through the deck."""

    op: str
    """One of "sum", "groups", "largest", "distinct", "run", "best", "poker" and "twins"."""
    type: Type
    hands: tuple[tuple[int, Weights], ...]
    """The hands that it reads, by number."""
    keys: tuple[Value, ...] | None = None
    """The column's entry for each kind."""
    known: tuple[tuple[Expr, Weights], ...] = ()
    """The piles that it reads besides the hands."""
    detail: Value = None
    """A `Window` for "best", and for "twins" the reduction."""
    table: Expr | None = None
    """Where the column depends on inputs: for each kind, (whether it has an entry, the entry)."""

    def given(self, values: Mapping[Expr, Value]) -> "Fold":
        """The fold once the inputs are known."""
        if self.table is None:
            return self
        entries = tuple([entry if present else None for present, entry in values[self.table]])
        if self.op != "sum":
            return self._replace(keys=entries)
        scaled = [[n * (entry or 0) for n, entry in zip(weights, entries, strict=True)] for _, weights in self.hands]
        return self._replace(hands=tuple([(hand, tuple(scaled[at])) for at, (hand, _) in enumerate(self.hands)]))


class Window(NamedTuple):
    """Positions `start` to `stop` of a sorted column, counted from its high or low end."""

    high: bool
    start: int
    stop: int
    summed: bool
    length: int | None
    """That of the column, where every play agrees."""

    def mirrored(self) -> "Window | None":
        """The same positions, counted from the other end."""
        if self.length is None:
            return None
        start, stop = max(self.length - self.stop, 0), max(self.length - self.start, 0)
        return Window(not self.high, start, stop, self.summed, self.length)


def added(first: Weights | None, second: Weights) -> Weights:
    return second if first is None else tuple([a + b for a, b in zip(first, second, strict=True)])
