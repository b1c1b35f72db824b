"""Makes one value out of several alternatives, of which each play takes one."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import TypeAlias, TypeVar, cast

from deckodds.errors import brief
from deckodds.ir.build import FALSE, TRUE, ZERO, integer, make
from deckodds.ir.expr import Expr
from deckodds.ir.types import list_of
from deckodds.language.shapes import NOTHING, Mismatch, Packer, join, or_none, widen
from deckodds.language.values import (
    Cell,
    Compound,
    Conflict,
    Dict,
    Function,
    Lazy,
    Maybe,
    Outdated,
    Partial,
    Player,
    Poker,
    Range,
    Ref,
    Seq,
    Stack,
    Subsets,
    Value,
    children,
    describe,
    is_a,
    is_plain,
)

T = TypeVar("T")

ABSENT = object()
"""An alternative in which there is no such value, so any will do."""

Leaf: TypeAlias = Callable[[Sequence[Expr | None]], Expr]
"""Combines the alternatives of one expression, all of one type. None is an absent one."""


def by_position(position: Expr) -> Leaf:
    """Takes the alternative at this position. A boolean position takes the first of two if true."""

    def leaf(alternatives: Sequence[Expr | None]) -> Expr:
        some = next(e for e in alternatives if e is not None)
        options = [e or some for e in alternatives]
        if all(option is some for option in options):
            return some
        if len(options) == 2:
            return make("select", position if is_a(position, "bool") else make("eq", position, ZERO), *options)
        return make("index", make("list", *options, type=list_of(some.type)), position)

    return leaf


class Shared:
    """What the heaps of all paths have in common."""

    def __init__(self) -> None:
        self.numbers = itertools.count(1)
        """Numbers cells and frames in the order in which they are made."""
        self.repeats = False
        """Whether some list of uncertain length may hold one pile or list twice."""


class Heap(Packer):
    """The cells of one path through the model."""

    def __init__(self, cells: dict[int, Cell], shared: Shared) -> None:
        self.cells = cells
        self.shared = shared

    def read(self, value: Value) -> Value:
        if not isinstance(value, Ref):
            return value.current(self.read) if isinstance(value, Compound) else value
        contents = [self.cells[cell].content for cell in value.cells]
        for content in contents:
            if isinstance(content, Conflict):
                raise Mismatch(content.why, content.hint)
        return contents[0] if len(contents) == 1 else self.pick(value.which, contents)

    def is_list(self, cell: int) -> bool:
        content = self.cells[cell].content
        return content.is_list if isinstance(content, Outdated) else isinstance(content, Seq | Conflict)

    def sort(self, cell: int) -> object:
        """The same for cells whose contents can be merged."""
        content = self.cells[cell].content
        if isinstance(content, Dict | Compound):
            return type(content)
        return "set" if isinstance(content, Seq) and content.flavor == "set" else self.is_list(cell)

    def new(self, cell: Cell) -> Ref:
        number = next(self.shared.numbers)
        self.cells[number] = cell
        return Ref((number,))

    def freeze(self, ref: Ref) -> None:
        for number in ref.cells:
            self.shared.repeats |= self.cells[number].frozen
            self.cells[number] = replace(self.cells[number], frozen=True)

    def pick(self, position: Expr, values: Sequence[Value]) -> Value:
        """The value at a position that chance decides."""
        return Blender([self] * len(values), by_position(position)).blend(values)


class Blender:
    """Each alternative comes with the heap in which its cells are found."""

    def __init__(self, heaps: Sequence[Heap], leaf: Leaf) -> None:
        self.heaps = heaps
        self.leaf = leaf

    def renamed(self, side: int, cell: int) -> int:
        """The number that a cell of one alternative has in the blend."""
        return cell

    def variable(self, values: Sequence[Value]) -> Value:
        """As `blend`, for what a name holds: it may be unset, and a clash of types waits until it is read."""
        flags = [FALSE if v is ABSENT else v.defined if isinstance(v, Partial) else TRUE for v in values]
        held = [v.value if isinstance(v, Partial) else v for v in values]
        for value in held:
            if isinstance(value, Conflict):
                return value
        try:
            value = self.blend(held)
        except Mismatch as mismatch:
            return Conflict(mismatch.why, mismatch.hint)
        defined = self.leaf(flags)
        return value if defined is TRUE else Partial(defined, value)

    def blend(self, values: Sequence[Value]) -> Value:
        live = [value for value in values if value is not ABSENT]
        first = live[0]
        if all(value is first for value in values) and is_plain(first):
            return first
        if any(value is None or isinstance(value, Maybe) for value in live):
            return self._maybes(values)
        if any(isinstance(value, Stack) for value in live):
            values = [Stack(Seq("tuple", (value,))) if is_a(value, "pile") else value for value in values]
            return Stack(cast(Seq, self._field(values, Stack, "layers")))
        match first:
            case Expr():
                return self._expressions(self._all(values, Expr))
            case Ref():
                return self._refs(self._all(values, Ref))
            case Seq():
                return self._sequences(self._all(values, Seq))
            case Poker():
                return Poker(cast(Expr, self._field(values, Poker, "strength")))
            case Player():
                return Player(cast(Expr, self._field(values, Player, "number")))
            case Subsets():
                return Subsets(*(cast(Expr, self._field(values, Subsets, part)) for part in ("cards", "sizes")))
            case Function() | Lazy() if len(live) < len(values) and not all(map(_is_constant, children(first))):
                raise Mismatch(f"{describe(first)} and nothing")
            case Range() if all(isinstance(value, Range) and value.step == first.step for value in live):
                start, stop = (cast(Expr, self._field(values, Range, end)) for end in ("start", "stop"))
                return Range(start, stop, first.step)
            case Dict() if all(isinstance(value, Dict) and value.keys == first.keys for value in live):
                held = [None if table is None else table.values for table in self._all(values, Dict)]
                return Dict(first.keys, self._columns(held, len(first.keys)))
            case Compound() if all(map(first.is_like, live)):
                held = [None if each is None else each.parts for each in self._all(values, Compound)]
                return first.with_parts(self._columns(held, len(first.parts)))
        if all(value == first for value in live):
            return first
        raise self._mismatch(values)

    def _all(self, values: Sequence[Value], kind: type[T]) -> list[T | None]:
        if not all(value is ABSENT or isinstance(value, kind) for value in values):
            raise self._mismatch(values)
        return [value if isinstance(value, kind) else None for value in values]

    def _mismatch(self, values: Sequence[Value]) -> Mismatch:
        sides = [(heap, value) for heap, value in zip(self.heaps, values, strict=True) if value not in (None, ABSENT)]
        contents = [heap.cells[value.cells[0]].content if isinstance(value, Ref) else value for heap, value in sides]
        first, *others = dict.fromkeys(map(describe, contents))
        names = dict.fromkeys(
            f"`{getattr(each.node, 'name', 'lambda')}`" for each in contents if isinstance(each, Function)
        )
        if not others and len(names) > 1:
            return Mismatch("the functions " + " and ".join(names))
        return Mismatch(f"{first} and {others[0] if others else 'another'}")

    def _field(self, values: Sequence[Value], kind: type[Value], name: str) -> Value:
        return self.blend([ABSENT if value is None else getattr(value, name) for value in self._all(values, kind)])

    def _columns(self, rows: Sequence[tuple[Value, ...] | None], width: int) -> tuple[Value, ...]:
        return tuple(self.blend([ABSENT if row is None else row[n] for row in rows]) for n in range(width))

    def _expressions(self, alternatives: Sequence[Expr | None]) -> Expr:
        present = [e for e in alternatives if e is not None]
        try:
            type = reduce(join, [e.type for e in present])
        except Mismatch as mismatch:
            examples = {describe(e): e for e in reversed(present)}
            if mismatch.hint or len(examples) < 2:
                raise
            raise Mismatch(" and ".join(map(_named, reversed(examples.values())))) from None
        return self.leaf([e and widen(e, type) for e in alternatives])

    def _maybes(self, values: Sequence[Value]) -> Value:
        held = [ABSENT if v is None else v.value if isinstance(v, Maybe) else v for v in values]
        if all(value is ABSENT for value in held):
            return None
        flags = [FALSE if v is None else v.present if isinstance(v, Maybe) else TRUE for v in values]
        present = self.leaf([None if value is ABSENT else flag for value, flag in zip(values, flags, strict=True)])
        why = next((value.why for value in values if isinstance(value, Maybe) and value.why), "")
        return or_none(present, self.blend(held), why)

    def _refs(self, refs: Sequence[Ref | None]) -> Ref:
        if len({h.is_list(r.cells[0]) for h, r in zip(self.heaps, refs, strict=True) if r}) > 1:
            raise Mismatch("a pile and a list")
        targets = [[self.renamed(side, cell) for cell in ref.cells] if ref else [] for side, ref in enumerate(refs)]
        cells = {cell: position for position, cell in enumerate(dict.fromkeys(itertools.chain(*targets)))}
        if len(cells) == 1:
            return Ref(tuple(cells))
        positions = [
            _moved(ref.which, [cells[cell] for cell in its]) if ref else None
            for ref, its in zip(refs, targets, strict=True)
        ]
        return Ref(tuple(cells), self.leaf(positions))

    def _sequences(self, seqs: Sequence[Seq | None]) -> Seq:
        live = [seq for seq in seqs if seq]
        flavor = live[0].flavor
        if any(seq.flavor != flavor for seq in live):
            raise self._mismatch(seqs)
        lengths = {len(seq.items) if isinstance(seq.items, tuple) else -1 for seq in live}
        if len(lengths) == 1 and -1 not in lengths:
            return Seq(flavor, self._columns([cast(tuple[Value, ...], seq and seq.items) for seq in seqs], *lengths))
        sides = list(zip(self.heaps, seqs, strict=True))
        shape = reduce(join, [heap.item_shape(seq) for heap, seq in sides if seq], NOTHING)
        return Seq(
            flavor,
            self.leaf([heap.pack_items(seq, shape, lasting=True) if seq else None for heap, seq in sides]),
            shape,
        )


def _is_constant(value: Value) -> bool:
    return value is None or (isinstance(value, Expr) and value.known)


def _moved(which: Expr, positions: list[int]) -> Expr:
    """`positions[which]`"""
    if positions == list(range(len(positions))) and len(positions) > 1:
        return which
    return by_position(which)([integer(position) for position in positions])


def _named(e: Expr) -> str:
    if not e.known or e.type.sort not in ("int", "ratio", "text"):
        return describe(e)
    return f'{describe(e)} ("{e.data}")' if e.type.sort == "text" else f"{describe(e)} ({brief(e.data)})"
