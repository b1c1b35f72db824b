"""Values in memory and in constants, and the two kinds of list that can be kept in a variable."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from deckodds.backends.llvm.code import Cell, Code
from deckodds.backends.llvm.integers import HIGHEST, LOWEST, Int
from deckodds.backends.llvm.kernel import WORD
from deckodds.backends.llvm.layout import Layout, Outgrown
from deckodds.backends.llvm.tables import look_up, packed
from deckodds.backends.llvm.values import Indexed, Items, Native, Order, Shape, Visit, assembled, fields, hull, shape_of
from deckodds.ir.meaning import LONGEST_LIST
from deckodds.ir.types import Type, Value, zero

FEW_ITEMS = 8
"""Constant lists up to this long are written out in the code."""
_SMALL = 1 << 16
"""A list whose bound fits in this many bytes gets all the room it could need."""


class Written(Indexed):
    """A list whose items are each at hand."""

    def __init__(self, memory: "Memory", items: Sequence[Native], item: Shape, twin: "Stored | None" = None) -> None:
        self.memory, self.items, self.item, self.twin = memory, items, item, twin
        self.length = memory.code.int(len(items))
        self.most = len(items)

    def visit(self, visit: Visit, order: Order) -> None:
        for item in self.items:
            visit(item, self.memory.code.int(1))

    def at(self, index: Int) -> Native:
        if index.known and 0 <= index.lo < self.most:
            return self.items[index.lo]
        return self.memory.stored(self).at(index)


class Stored(Indexed):
    def __init__(self, memory: "Memory", address: str, length: Int, item: Shape) -> None:
        self.memory, self.address, self.length, self.item = memory, address, length, item
        self.most = length.hi

    def place(self, index: Int | int) -> str:
        return self.memory.code.offset(self.address, index, self.memory.size(self.item))

    def at(self, index: Int) -> Native:
        return self.memory.load(self.place(index), self.item)

    def visit(self, visit: Visit, order: Order) -> None:
        self.memory.code.repeat(self.length, lambda index: visit(self.at(index), self.memory.code.int(1)), 2)


@dataclass(frozen=True)
class Memory:
    code: Code
    piles: Layout
    texts: Sequence[str]
    """Sorted, so that texts compare as their positions do."""
    room: Mapping[int, int]
    """The longest that lists of each depth have been seen to get."""

    @cached_property
    def _text_numbers(self) -> dict[str, int]:
        return {text: number for number, text in enumerate(self.texts)}

    # Layout

    def capacity(self, shape: Shape) -> int:
        """How many items a list has room for. It is a guess where the bound is large."""
        if shape.hi * self.size(shape.item) <= _SMALL:
            return min(shape.hi, LONGEST_LIST)
        guess = 1024 if depth(shape) == 1 else 32
        return min(shape.hi, max(shape.lo, guess, self.room.get(depth(shape), 0)), LONGEST_LIST)

    def size(self, shape: Shape) -> int:
        match shape.sort:
            case "int":
                return WORD
            case "pile":
                return WORD + self.piles.bytes_for(shape)
            case "list":
                return WORD + self.capacity(shape) * self.size(shape.item)
        return sum(map(self.size, shape.parts))

    def _alike(self, a: Shape, b: Shape) -> bool:
        """Whether values of two shapes lie in memory in the same way."""
        return self.size(a) == self.size(b) and all(map(self._alike, a.parts, b.parts))

    def _places(self, address: str, shape: Shape) -> list[str]:
        starts = itertools.accumulate(map(self.size, shape.parts[:-1]), initial=0)
        return [self.code.offset(address, start, 1) for start, _ in zip(starts, shape.parts, strict=False)]

    def widest(self, type: Type) -> Shape:
        """The shape that holds any value of the type."""
        whole = Shape("int", LOWEST, HIGHEST)
        match type.sort:
            case "int":
                return whole
            case "ratio":
                return Shape("ratio", parts=(whole, Shape("int", 1, HIGHEST)))
            case "pile":
                return Shape("pile", 0, self.piles.largest)
            case "list":
                return Shape("list", 0, LONGEST_LIST, (self.widest(type.item),))
            case "tuple":
                return Shape("tuple", parts=tuple(map(self.widest, type.items)))
        return Shape("int", 0, {"bool": 2, "text": len(self.texts), "card": self.piles.kinds}[type.sort] - 1)

    # Reading and writing

    def load(self, address: str, shape: Shape) -> Native:
        if shape.sort in ("ratio", "tuple"):
            return assembled(shape.sort, map(self.load, self._places(address, shape), shape.parts))
        number = self.code.load(address, shape.lo, shape.hi)
        if shape.sort == "int":
            return number
        contents = self.code.offset(address, 1)
        return self.piles.read(contents, number) if shape.sort == "pile" else Stored(self, contents, number, shape.item)

    def store(self, address: str, value: Native, shape: Shape) -> None:
        match shape.sort:
            case "int":
                self.code.store(address, value)
            case "pile":
                self.code.store(address, value.size)
                self.piles.write(self.code.offset(address, 1), value)
            case "list":
                self.code.store(address, self.fill(self.code.offset(address, 1), value, shape))
            case _:
                for place, field, part in zip(self._places(address, shape), fields(value), shape.parts, strict=True):
                    self.store(place, field, part)

    def make_room(self, length: Int, shape: Shape) -> None:
        self.code.leave_if(length > self.capacity(shape), Outgrown(depth(shape), self.code.place), length)

    def fill(self, address: str, items: Items, shape: Shape, start: Int | int = 0) -> Int:
        """Writes a list's items from a position on, and gives the position after them."""
        code, stride = self.code, self.size(shape.item)
        end = Cell(code, start, 0, min(code.int(start).hi + items.most, LONGEST_LIST + 1))
        checked = isinstance(items, Indexed) or end.hi <= self.capacity(shape)
        if isinstance(items, Indexed):
            self.make_room(items.length + start, shape)

        def append(item: Native, times: Int) -> None:
            with code.when(times):
                if not checked:
                    self.make_room(end.get() + 1, shape)
                self.store(code.offset(address, end.get(), stride), item, shape.item)
                end.add(1)

        items.visit(append, Order.KEPT)
        return (items.length + start if isinstance(items, Indexed) else end.get()).within(0, LONGEST_LIST)

    def array(self, shape: Shape) -> str:
        return self.code.buffer(self.capacity(shape) * self.size(shape.item))

    def copied(self, *lists: Items, item: Shape | None = None) -> Stored:
        """The lists, end to end, in memory of their own."""
        least = sum(items.length.lo for items in lists if isinstance(items, Indexed))
        shape = Shape("list", least, sum(items.most for items in lists), (item or hull(each.item for each in lists),))
        address, length = self.array(shape), self.code.int(0)
        for items in lists:
            length = self.fill(address, items, shape, length)
        return Stored(self, address, length, shape.item)

    def stored(self, items: Items, item: Shape | None = None) -> Stored:
        """The list in memory, laid out for the given shape of item."""
        found = items.twin if isinstance(items, Written) else items
        if isinstance(found, Stored) and (item is None or self._alike(found.item, item)):
            return found
        return self.copied(items, item=item)

    def settled(self, value: Native) -> Native:
        """The value, with its code run now if it is a stream."""
        return self.copied(value) if isinstance(value, Items) and not isinstance(value, Written | Stored) else value

    def written(self, items: Sequence[Native], type: Type) -> Written:
        """`type` is that of an item."""
        return Written(self, items, hull(map(shape_of, items)) if items else self.bounds([zero(type)], type))

    def select(self, condition: Int, a: Native, b: Native) -> Native:
        if condition.known or a is b:
            return a if condition.lo else b
        shape = hull(map(shape_of, (a, b)))
        match shape.sort:
            case "int":
                return condition.choose(a, b)
            case "pile":
                return self.piles.select(condition, a, b)
            case "list" if isinstance(a, Written) and isinstance(b, Written) and a.most == b.most <= FEW_ITEMS:
                return Written(
                    self, [self.select(condition, *pair) for pair in zip(a.items, b.items, strict=True)], shape.item
                )
            case "list":
                address = condition.pick("ptr", self.stored(a, shape.item).address, self.stored(b, shape.item).address)
                return Stored(self, address, condition.choose(a.length, b.length), shape.item)
        return assembled(shape.sort, [self.select(condition, *pair) for pair in zip(fields(a), fields(b), strict=True)])

    # Constants

    def number(self, value: Value, type: Type) -> int:
        return self._text_numbers[value] if type.sort == "text" else int(value)

    def constant(self, value: Value, type: Type) -> Native:
        match type.sort:
            case "ratio":
                return assembled("ratio", [self.code.int(value.numerator), self.code.int(value.denominator).max(1)])
            case "pile":
                return self.piles.constant(value)
            case "tuple":
                return tuple(map(self.constant, value, type.items))
            case "list":
                if not fits(value, type):
                    self.code.spoil(self.code.int(1))
                    value = ()
                stored = self._table(value, type.item)
                if len(value) > FEW_ITEMS:
                    return stored
                return Written(self, [self.constant(item, type.item) for item in value], stored.item, stored)
        return self.code.int(self.number(value, type))

    def look_up(self, table: Sequence[Value], type: Type, index: Int) -> Native:
        match type.sort:
            case "ratio":
                columns = [entry.numerator for entry in table], [entry.denominator for entry in table]
                return assembled(
                    "ratio", [look_up(self.code, columns[0], index), look_up(self.code, columns[1], index).max(1)]
                )
            case "tuple":
                return tuple(self.look_up([row[n] for row in table], part, index) for n, part in enumerate(type.items))
            case "list":
                self.code.spoil(look_up(self.code, [not fits(entry, type) for entry in table], index))
                return self._table([entry if fits(entry, type) else () for entry in table], type).at(index)
        return look_up(self.code, [self.number(entry, type) for entry in table], index)

    def _table(self, values: Sequence[Value], type: Type) -> Stored:
        shape = self.bounds(values or [zero(type)], type)
        data = b"".join(self.encode(value, type, shape) for value in values)
        return Stored(self, self.code.constant(data), self.code.int(len(values)), shape)

    def bounds(self, values: Sequence[Value], type: Type) -> Shape:
        """The shape of some constants."""
        match type.sort:
            case "ratio":
                tops, bottoms = [value.numerator for value in values], [value.denominator for value in values]
                return Shape("ratio", parts=(Shape("int", min(tops), max(tops)), Shape("int", 1, max(bottoms))))
            case "tuple":
                return Shape("tuple", parts=tuple(map(self.bounds, zip(*values, strict=True), type.items)))
            case "list":
                items = [item for value in values for item in value] or [zero(type.item)]
                return Shape("list", min(map(len, values)), max(map(len, values)), (self.bounds(items, type.item),))
            case "pile":
                sizes = [sum(n for _, n in value) for value in values]
                return Shape("pile", min(sizes), max(sizes))
        numbers = [self.number(value, type) for value in values]
        return Shape("int", min(numbers), max(numbers))

    def encode(self, value: Value, type: Type, shape: Shape) -> bytes:
        match type.sort:
            case "ratio":
                return packed([value.numerator, value.denominator])
            case "tuple":
                return b"".join(map(self.encode, value, type.items, shape.parts))
            case "list":
                if len(value) > self.capacity(shape):
                    raise NoRoom(depth(shape), len(value))
                items = b"".join(self.encode(item, type.item, shape.item) for item in value)
                return (packed([len(value)]) + items).ljust(self.size(shape), b"\0")
            case "pile":
                return packed([sum(n for _, n in value)]) + self.piles.encode(value, shape)
        return packed([self.number(value, type)])


class NoRoom(Exception):
    """A constant list, of the depth and length given, is longer than was guessed."""


def depth(shape: Shape) -> int:
    """How deeply lists nest in it."""
    return (shape.sort == "list") + max(map(depth, shape.parts), default=0)


def fits(value: Value, type: Type) -> bool:
    """Whether every number in a constant has at most 64 bits."""
    match type.sort:
        case "int" | "ratio":
            return bool(LOWEST <= value.numerator <= HIGHEST and value.denominator <= HIGHEST)
        case "tuple":
            return all(map(fits, value, type.items))
        case "list":
            return all(fits(item, type.item) for item in value)
    return True
