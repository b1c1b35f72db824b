"""Keeps down the cells among which chance decides, of which a loop would otherwise gather ever more.

Some references reach no more different cells in one play than there are references. So each can have a cell of its own,
and point to an earlier one's in the plays where the two are the same.
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from deckodds.ir.build import integer, make
from deckodds.language.blend import ABSENT, Heap, by_position
from deckodds.language.shapes import Mismatch
from deckodds.language.values import Cell, Compound, Dict, Maybe, Partial, Ref, Seq, Value, is_plain


def compacted(heap: Heap, refs: Iterable[Ref], movable: Container[int]) -> dict[Ref, Ref]:
    """New references for those that reach more `movable` cells between them than they number."""
    groups: list[tuple[list[Ref], set[int]]] = []
    for ref in refs:
        members, cells = [ref], {cell for cell in ref.cells if cell in movable}
        for group in [group for group in groups if not cells.isdisjoint(group[1])]:
            groups.remove(group)
            members, cells = group[0] + members, group[1] | cells
        groups.append((members, cells))
    new: dict[Ref, Ref] = {}
    for members, cells in groups:
        if len(cells) > len(members):
            with suppress(Mismatch):
                new |= _one_cell_each(heap, members, cells)
    return new


def _one_cell_each(heap: Heap, refs: Sequence[Ref], cells: set[int]) -> dict[Ref, Ref]:
    frozen = any(heap.cells[cell].frozen for cell in cells)
    contents = [heap.pick(r.which, [heap.cells[n].content if n in cells else ABSENT for n in r.cells]) for r in refs]
    own = [heap.new(Cell(content, frozen)).cells[0] for content in contents]
    meant = [by_position(ref.which)([integer(cell) for cell in ref.cells]) for ref in refs]
    new = {}
    for n, ref in enumerate(refs):
        others = [(cell, integer(cell)) for cell in ref.cells if cell not in cells]
        others += [(own[m], meant[m]) for m in range(n) if cells.intersection(ref.cells, refs[m].cells)]
        which = integer(len(others))
        for position, (_, other) in reversed(list(enumerate(others))):
            which = make("select", make("eq", meant[n], other), integer(position), which)
        new[ref] = Ref((*(cell for cell, _ in others), own[n]), which)
    return new


def with_refs(value: Value, new: Mapping[Ref, Ref]) -> Value:
    """The value with these references replaced."""
    if is_plain(value):
        return value
    match value:
        case Ref():
            return new.get(value, value)
        case Seq(items=tuple(items)):
            return Seq(value.flavor, tuple(with_refs(item, new) for item in items))
        case Maybe() | Partial():
            return replace(value, value=with_refs(value.value, new))
        case Dict():
            return Dict(value.keys, tuple(with_refs(item, new) for item in value.values))
        case Compound():
            return value.with_parts(tuple(with_refs(part, new) for part in value.parts))
    return value
