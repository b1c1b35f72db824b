"""Merges the variables and cells of two paths where they meet.

Cells that play the same part on both paths become one cell, so that `hand = deck.draw(7)` in one branch costs nothing.
Where names share a cell on one path and not on the other, both cells stay, and the `Ref` says which is meant.
"""

from collections.abc import Callable, Container, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from deckodds.language import values
from deckodds.language.blend import ABSENT, Blender, Heap, Leaf
from deckodds.language.shapes import Mismatch
from deckodds.language.sharing import compacted, with_refs
from deckodds.language.values import Cell, Conflict, Function, Lazy, Maybe, Partial, Ref, Value

Key: TypeAlias = tuple[int, Hashable]
"""A frame, and a name in it."""


@dataclass(slots=True)
class Memory:
    names: dict[Key, Value]
    heap: Heap

    def copy(self) -> "Memory":
        return Memory(dict(self.names), Heap(dict(self.heap.cells), self.heap.shared))

    def same_as(self, other: "Memory") -> bool:
        return self.names == other.names and self.heap.cells == other.heap.cells


def merge(a: Memory, b: Memory, leaf: Leaf, frames: Container[int], held: Sequence[Value]) -> Memory:
    """Only the names of `frames` are kept. Cells of `held` values keep their numbers, as mostly do those of `a`."""
    keys = [key for key in a.names | b.names if key[0] in frames]
    pairs = {key: (a.names.get(key, ABSENT), b.names.get(key, ABSENT)) for key in keys}
    ours, theirs = a.heap.cells, b.heap.cells
    changed = [n for n, cell in ours.items() if theirs.get(n, cell) is not cell]
    differing = [value for pair in pairs.values() if pair[0] is not pair[1] for value in pair]
    if all(map(values.is_plain, differing + [side[n].content for n in changed for side in (ours, theirs)])):
        blender = Blender([a.heap, b.heap], leaf)
        names = {key: x if x is y else blender.variable((x, y)) for key, (x, y) in pairs.items()}
        cells = {n: cell for n, cell in ours.items() if n in theirs}
        for n in changed:
            cells[n] = _merged(_content(blender, (ours[n].content, theirs[n].content)), (ours[n], theirs[n]))
    else:
        merger = _Merger([_surveyed(side, keys, held) for side in (a, b)], leaf)
        names = {key: merger.variable([side.names.get(key, ABSENT) for side in (a, b)]) for key in keys}
        cells = merger.cells()
    return Memory(names, Heap(cells, a.heap.shared))


def _merged(content: Value, cells: Sequence[Cell | None]) -> Cell:
    first, second = cells
    home = first.home if first and second and first.home == second.home else None
    return Cell(content, any(cell.frozen for cell in cells if cell), home)


def _content(blender: Blender, contents: Sequence[Value]) -> Value:
    for content in contents:
        if isinstance(content, Conflict):
            return content
    try:
        return blender.blend(contents)
    except Mismatch as mismatch:
        return Conflict(mismatch.why, mismatch.hint)


class _Survey:
    """Finds the cells that one path can still reach, and through which names."""

    def __init__(self, memory: Memory, keys: Sequence[Key], held: Sequence[Value]) -> None:
        self.heap = memory.heap
        self.routes: dict[int, list[Hashable]] = {}
        self.fixed: set[int] = set()
        self.refs: dict[Ref, None] = {}
        for key in keys:
            self._visit(memory.names.get(key), key)
        for value in held:
            self._fix(value)

    def _fix(self, value: Value) -> None:
        for ref in values.refs_in(value):
            for cell in ref.cells:
                if cell in self.heap.cells and cell not in self.fixed:
                    self.fixed.add(cell)
                    self._visit(Ref((cell,)), cell)

    def _visit(self, value: Value, route: Hashable) -> None:
        if isinstance(value, Function | Lazy):
            self._fix(value)
        elif isinstance(value, Maybe | Partial):
            self._visit(value.value, route)
        elif isinstance(value, Ref):
            self.refs[value] = None
            for cell in value.cells:
                routes = self.routes.setdefault(cell, [])
                routes.append(route)
                if len(routes) == 1:
                    self._visit(self.heap.cells[cell].content, route)
        elif not values.is_plain(value):
            for position, child in enumerate(values.children(value)):
                self._visit(child, (route, position))


def _surveyed(memory: Memory, keys: Sequence[Key], held: Sequence[Value]) -> _Survey:
    survey, cells = _Survey(memory, keys, held), memory.heap.cells
    if all(len(ref.cells) == 1 for ref in survey.refs):
        return survey
    movable = {n for n in survey.routes if n not in survey.fixed and values.is_plain(cells[n].content)}
    if not (new := compacted(memory.heap, survey.refs, movable)):
        return survey
    memory.names.update({key: with_refs(value, new) for key, value in memory.names.items()})
    cells.update({n: replace(cells[n], content=with_refs(cells[n].content, new)) for n in survey.routes})
    return _Survey(memory, keys, held)


class _Merger(Blender):
    def __init__(self, surveys: Sequence[_Survey], leaf: Leaf) -> None:
        super().__init__([survey.heap for survey in surveys], leaf)
        self.surveys = surveys
        self.partners = _partners(*surveys)
        ours, theirs = surveys
        self.numbers = {b: a for a, b in self.partners.items()}
        for cell in theirs.routes.keys() - self.numbers.keys():
            self.numbers[cell] = cell if cell in theirs.fixed else next(ours.heap.shared.numbers)

    def renamed(self, side: int, cell: int) -> int:
        return self.numbers[cell] if side else cell

    def cells(self) -> dict[int, Cell]:
        sources: dict[int, list[int | None]] = {a: [a, self.partners.get(a)] for a in self.surveys[0].routes}
        for b, number in self.numbers.items():
            sources.setdefault(number, [None, b])
        contents = {
            n: _content(self, [cell.content if cell else ABSENT for cell in self._at(at)]) for n, at in sources.items()
        }
        # Blending lists can freeze their items, so the flags are read afterwards.
        return {n: _merged(contents[n], self._at(at)) for n, at in sources.items()}

    def _at(self, numbers: Sequence[int | None]) -> list[Cell | None]:
        return [None if n is None else heap.cells[n] for heap, n in zip(self.heaps, numbers, strict=True)]


def _partners(ours: _Survey, theirs: _Survey) -> dict[int, int]:
    """Pairs the cells of two paths. Any pairing is right; a good one leaves fewer names with a choice of cells."""
    fixed = ours.fixed | theirs.fixed
    partners = {cell: cell for cell in ours.routes if cell in fixed and cell in theirs.routes}
    likenesses: list[Callable[[_Survey, int], Hashable]] = [
        lambda survey, cell: (cell, *survey.routes[cell]),
        lambda survey, cell: tuple(survey.routes[cell]),
        lambda survey, cell: cell,
        lambda survey, cell: survey.routes[cell][0],
    ]
    for likeness in likenesses:
        taken = fixed | set(partners.values())
        waiting: dict[Hashable, list[int]] = {}
        for cell in theirs.routes:
            if cell not in taken:
                waiting.setdefault((theirs.heap.sort(cell), likeness(theirs, cell)), []).append(cell)
        for cell in ours.routes if waiting else ():
            alike = waiting.get((ours.heap.sort(cell), likeness(ours, cell)))
            if alike and cell not in partners and cell not in fixed:
                partners[cell] = alike.pop(0)
    return partners
