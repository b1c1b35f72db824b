"""What stands for each type of value while code is being written.

An `Int` stands for an integer, boolean, card or text, a `Ratio` for a fraction, a Python tuple for a tuple, a `Pile`
for a pile and some kind of `Items` for a list. Nothing is allocated while a play runs: each place in the code that
needs memory owns some, which holds its value until that place runs again.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from functools import reduce
from typing import Any, Literal, NamedTuple, TypeAlias

from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.ratios import Ratio

Native: TypeAlias = Any


class Shape(NamedTuple):
    """What is known of a value before any play. It settles how the value is laid out in memory."""

    sort: Literal["int", "ratio", "tuple", "list", "pile"]
    lo: int = 0
    hi: int = 0
    """The bounds of an integer, of a list's length, or of a pile's size."""
    parts: "tuple[Shape, ...]" = ()

    @property
    def item(self) -> "Shape":
        return self.parts[0]


def shape_of(value: Native) -> Shape:
    match value:
        case Int():
            return Shape("int", value.lo, value.hi)
        case Ratio():
            return Shape("ratio", parts=(shape_of(value.top), shape_of(value.bottom)))
        case Pile():
            return Shape("pile", value.size.lo, value.size.hi)
        case Indexed():
            return Shape("list", value.length.lo, value.length.hi, (value.item,))
    return Shape("tuple", parts=tuple(map(shape_of, value)))


def hull(shapes: Iterable[Shape]) -> Shape:
    """The shape that holds whatever any of these does."""

    def both(a: Shape, b: Shape) -> Shape:
        return a if a == b else Shape(a.sort, min(a.lo, b.lo), max(a.hi, b.hi), tuple(map(both, a.parts, b.parts)))

    return reduce(both, shapes)


def fields(value: Ratio | tuple[Native, ...]) -> tuple[Native, ...]:
    return (value.top, value.bottom) if isinstance(value, Ratio) else value


def assembled(sort: str, parts: Iterable[Native]) -> Native:
    """The ratio or tuple that has these `fields`."""
    return Ratio(*parts) if sort == "ratio" else tuple(parts)


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    """Some of a pile's cards, in at least one of three forms. LLVM drops the code for those that go unused."""

    size: Int
    fixed: tuple[tuple[int, int], ...] | None = None
    """As a constant."""
    cards: tuple[Int, ...] | None = None
    held: str | None = None
    """In the program's layout: a vector, or the address of a bag."""


@dataclass(frozen=True, slots=True, eq=False)
class Pile:
    """The union of its parts, which are not put together until something needs that."""

    size: Int
    parts: tuple[Part, ...]

    @staticmethod
    def of(part: Part) -> "Pile":
        return Pile(part.size, (part,))


class Order(Enum):
    """What the reader of a list needs."""

    KEPT = 1
    ANY = 2
    MERGED = 3
    """Any order, and equal items may come once, with how many there are."""


Visit: TypeAlias = Callable[[Native, Int], None]
"""Writes the code for an item and how many times it counts: 0 or 1 unless merged. An item that counts 0 times is
still a value of its shape."""


class Items(ABC):
    """A list, which need not be in memory."""

    item: Shape
    most: int
    """A bound on its length."""

    @abstractmethod
    def visit(self, visit: Visit, order: Order) -> None: ...

    @abstractmethod
    def measure(self) -> Int:
        """Its length."""


class Indexed(Items):
    """A list whose length is at hand. Only these are put in tuples, lists and variables."""

    length: Int

    def measure(self) -> Int:
        return self.length

    @abstractmethod
    def at(self, index: Int) -> Native:
        """The item at a position that exists."""
