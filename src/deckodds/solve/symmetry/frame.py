"""How the values that a state holds depend on the order of one set of peers."""

from collections.abc import Sequence
from operator import itemgetter, mul, sub
from typing import TypeAlias

from deckodds.ir.expr import Expr, walk
from deckodds.ir.operations import OPERATIONS
from deckodds.ir.types import Value
from deckodds.machine.packing import Packing
from deckodds.solve.symmetry.search import Peers, Search
from deckodds.solve.symmetry.shapes import Shape
from deckodds.solve.symmetry.swap import Image

Column: TypeAlias = Sequence[Value]
"""One fact about each of the peers."""
Values: TypeAlias = dict[int, Value]
"""Some of what a state holds, by its place in the state."""


class Rows:
    """Things that follow the peers, such as their kinds or labels. A row has one for each peer."""

    def __init__(self, rows: Sequence[Sequence[Value]]) -> None:
        self.rows = rows
        self.place = {thing: (row, peer) for row, things in enumerate(rows) for peer, thing in enumerate(things)}

    def columns(self, things: Sequence[Value]) -> list[Column]:
        """How often each is among these."""
        found = [[0] * len(row) for row in self.rows]
        for thing in things:
            if place := self.place.get(thing):
                found[place[0]][place[1]] += 1
        return list(found)

    def moved(self, thing: Value, order: Sequence[int]) -> Value:
        place = self.place.get(thing)
        return self.rows[place[0]][order.index(place[1])] if place else thing


class Action:
    """What putting the peers in a new order does to values. In an `order`, peer n takes over from peer `order[n]`."""

    def __init__(self, search: Search, peers: Peers) -> None:
        self.search = search
        self.peers = peers
        self.kinds = Rows(list(zip(*peers, strict=True)))
        self.labels: dict[Shape, Rows] = {}
        for shape in search.labels:
            rows = {tuple([table[kind] for kind in row]) for table in shape.tables for row in self.kinds.rows}
            self.labels[shape] = Rows(sorted(row for row in rows if row[0] != row[1]))
        self._getters = [itemgetter(*row) for row in self.kinds.rows]

    def columns(self, value: Value, shape: Shape, packing: Packing) -> list[Column]:
        """Facts in which two peers agree only if trading them leaves the value as it is."""
        if shape.sort == "pile":
            copies = packing.counts(value)
            return [get(copies) for get in self._getters]
        if rows := self._rows(shape):
            return rows.columns((value,))
        if shape.sort == "list" and not shape.order.pinned and (rows := self._rows(shape.item)):
            return rows.columns(value)
        pairs = zip(value, _part_shapes(shape, value), strict=True) if shape.parts else ()
        return [column for part, its_shape in pairs for column in self.columns(part, its_shape, packing)]

    def moved(self, value: Value, shape: Shape, order: Sequence[int], packing: Packing) -> Value:
        if shape.sort == "pile":
            copies = packing.counts(value)
            for get in self._getters:
                before = get(copies)
                value += sum(map(mul, map(sub, itemgetter(*order)(before), before), get(packing.units)))
            return value
        if rows := self._rows(shape):
            return rows.moved(value, order)
        if not shape.parts:
            return value
        pairs = zip(value, _part_shapes(shape, value), strict=True)
        parts = [self.moved(part, its_shape, order, packing) for part, its_shape in pairs]
        return tuple(sorted(parts) if shape.sort == "list" and not shape.order.pinned else parts)

    def _rows(self, shape: Shape) -> Rows | None:
        return self.kinds if shape.sort == "card" else self.labels.get(shape.root)


def _part_shapes(shape: Shape, value: Value) -> Sequence[Shape]:
    return shape.parts if shape.sort == "tuple" else [shape.item] * len(value)


class Frame:
    """The places in a state that a new order of the peers changes."""

    def __init__(self, action: Action, moving: dict[int, Shape], families: list[list[int]]) -> None:
        self.action = action
        self.moving = moving
        """Those that hold cards or labels."""
        self.families = families
        """Those that trade values, such as the count of each suit: a place for each peer."""
        self.places = [*moving, *(place for family in families for place in family)]

    def signatures(self, values: Values, packing: Packing) -> list[tuple[Value, ...]]:
        """For each peer, all that the state says of it."""
        columns: list[Column] = [[values[place] for place in family] for family in self.families]
        for place, shape in self.moving.items():
            columns += self.action.columns(values[place], shape, packing)
        return list(zip(*columns, strict=True)) or [()] * len(self.action.peers)

    def sort(self, values: Values, packing: Packing) -> None:
        """Change the state to the one in which the peers' signatures are in order."""
        signatures = self.signatures(values, packing)
        order = sorted(range(len(signatures)), key=signatures.__getitem__)
        for place, shape in self.moving.items():
            values[place] = self.action.moved(values[place], shape, order, packing)
        for family in self.families:
            for place, value in zip(family, [values[family[peer]] for peer in order], strict=True):
                values[place] = value


def frame_of(action: Action, exprs: Sequence[Expr]) -> Frame | None:
    """For a state that holds `exprs` after its stop. None if they do not settle the state with peers traded."""
    search, (first, *others) = action.search, action.peers
    if not _learn(search, exprs):
        return None
    tables = [e.data for e in walk(exprs, search.own) if OPERATIONS[e.op].has_table]
    images = [search.image(first, other, tables) for other in others]
    numbers = _numbers(search.unchanged, exprs)
    place_of = {number: place for place, number in enumerate(numbers)}
    traded = [_numbers(image, exprs) if image else numbers for image in images]
    moving = {1 + n: search.shapes[e] for n, e in enumerate(exprs) if search.shapes[e].moves}
    unsettled = {n for n, number in enumerate(numbers) if any(after[n] != number for after in traded)}
    families = []
    for n in sorted(unsettled):
        if n in unsettled and all(after[n] != numbers[n] for after in traded):  # it belongs to the first peer
            family = [n, *(place_of.get(after[n], -1) for after in traded)]
            if not _is_family(family, numbers, traded) or 1 + n in moving:
                return None
            families.append([1 + place for place in family])
            unsettled.difference_update(family)
    return None if unsettled else Frame(action, moving, families)


def _is_family(family: list[int], numbers: list[int], traded: list[list[int]]) -> bool:
    """Whether each trade swaps the two places of its peers and leaves the others."""
    if -1 in family or len(set(family)) < len(family):
        return False
    for peer, after in enumerate(traded, 1):
        wanted = [numbers[place] for place in family]
        wanted[0], wanted[peer] = wanted[peer], wanted[0]
        if [after[place] for place in family] != wanted:
            return False
    return True


def _learn(search: Search, exprs: Sequence[Expr]) -> bool:
    """Give shapes to the expressions that the engine has made up, if they are of the sorts that we understand."""
    shapes = search.shapes
    for e in walk(exprs, shapes):
        if not e.known:
            plain = all(arg.known or arg.type.sort in ("card", "pile") or not shapes[arg].moves for arg in e.args)
            regrouped = OPERATIONS[e.op].commutes or OPERATIONS[e.op].reads == "sum"
            if not (regrouped and plain) or any(arg.known and arg.type.holds_cards for arg in e.args):
                return False
            shapes[e] = Shape(e.type)
            shapes[e].pin()
    return True


def _numbers(image: Image, exprs: Sequence[Expr]) -> list[int]:
    image.add(walk(exprs, image.of))
    return [image.of[e] for e in exprs]
