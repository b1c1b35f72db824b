"""A shuffled list as a pile, from which cards are drawn only as its order comes to matter.

Such a list is a row of lots, with written-out items before, between and after them. A lot is a pile with a card for
each item, in an order that nobody has seen. A slice or copy shares its lots with the original, and only one holder of a
lot may draw from it. If another needs its order, that is an error, and the model is compiled again with every shuffle
drawn in full.

A list that gains or loses an item is first tried as one lot from which nobody may draw, so that its order is no part of
a state. That holds for a hand which is only counted.
"""

from collections import Counter
from collections.abc import Sequence
from functools import partial, reduce
from typing import NamedTuple, cast

from deckodds.cards import Card
from deckodds.ir.build import EMPTY, ONE, ZERO, at_most, integer, make, subtract
from deckodds.ir.expr import Expr, const
from deckodds.ir.types import CARD, Type, Value as Constant, list_of
from deckodds.language import access, expect, library, sequences
from deckodds.language.context import Compiler, NeedsConstant
from deckodds.language.drawing import split, united
from deckodds.language.filters import pile_of
from deckodds.language.library.making import pile_holding
from deckodds.language.library.registry import builtin
from deckodds.language.ordinary import lists
from deckodds.language.ordinary.iterators import written
from deckodds.language.ordinary.registry import FUNCTIONS, METHODS
from deckodds.language.reductions import packed
from deckodds.language.shapes import Mismatch, can_change, ir
from deckodds.language.values import NO_ITEMS, Compound, Lazy, Ref, Seq, Value

_MOST_SETTLED_FOR_A_LOOP = 13
_MOST_DRAWN = 1_000
_SHARED = "two lists need the order of one shuffle"


class Faces(NamedTuple):
    """The item that each kind of card stands for. There is no table where the items are themselves cards."""

    shape: Type
    table: tuple[Constant, ...] | None = None
    cards: tuple[tuple[Constant, int], ...] = ()
    """Each item with its kind."""

    def of(self, c: Compiler, card: Expr) -> Value:
        if self.table is None:
            return card
        return c.heap.unpack(make("lookup", card, data=self.table, type=ir(self.shape)), self.shape)

    def pile(self, c: Compiler, seq: Seq) -> Expr | None:
        """The cards for these items, if each can be told."""
        items = sequences.spelled_out(c, seq).items
        try:
            if isinstance(items, Expr) or any(c.heap.shape(item) != self.shape for item in items):
                return None
        except Mismatch:
            return None
        cards, kinds = [], dict(self.cards)
        for item in (c.heap.pack(item, self.shape) for item in items):
            if self.table is None:
                cards.append(item)
            elif item.known and item.data in kinds:
                cards.append(const(kinds[item.data], CARD))
            elif item.op == "lookup" and item.data == self.table:
                cards.append(item.args[0])
            else:
                return None
        return make("union", EMPTY, *[make("single", card) for card in cards])


def as_pile(c: Compiler, seq: Seq) -> tuple[Expr, Faces] | None:
    """A card for each item, if they are all constants or all cards."""
    try:
        items, shape = packed(c, seq)
    except Mismatch:
        return None
    if shape == CARD:
        return pile_of(c, seq), Faces(CARD)
    if not items.known or not items.data or can_change(shape) or shape.holds_cards:
        return None
    copies = Counter(items.data)
    cards = {item: Card(item if isinstance(item, str) else repr(item)) for item in copies}
    pile = pile_holding(c, {cards[item]: n for item, n in copies.items()})
    by_card = {card: item for item, card in cards.items()}
    table = c.universe.table(lambda card: by_card.get(card, items.data[0]))
    return pile, Faces(shape, table, tuple((item, c.universe.kinds[card]) for item, card in cards.items()))


class Lot(Compound):
    """Its one part is a pile, and its `detail` whether this holder may draw from it."""

    @property
    def cards(self) -> Expr:
        return cast(Expr, self.parts[0])

    def own(self, c: Compiler) -> Expr:
        if not self.detail:
            raise c.declined(_SHARED)
        return self.cards


class Shuffled(Compound):
    """Its parts are a `Seq`, then a `Lot` and a `Seq` in turn. Its `detail` is the `Faces`."""

    what = "a shuffled list"
    detail: Faces

    def settled(self, c: Compiler, ref: Value) -> Value:
        assert isinstance(ref, Ref)
        rows = [drawn(c, part.own(c), self.detail) if isinstance(part, Lot) else part for part in self.parts]
        c.write(ref, seq := reduce(partial(sequences.concat, c), cast(list[Seq], rows)))
        return seq

    def length(self) -> Expr:
        return make("add", *map(_size, self.parts))

    def truth(self, c: Compiler) -> Expr:
        return make("lt", ZERO, self.length())

    def pile(self, c: Compiler) -> tuple[Expr, Seq]:
        """The cards of all its items, apart from those that have none."""
        cards, others = EMPTY, NO_ITEMS
        for part in self.parts:
            if more := part.cards if isinstance(part, Lot) else self.detail.pile(c, cast(Seq, part)):
                cards = united(c, cards, more)
            else:
                others = sequences.concat(c, others, cast(Seq, part))
        return cards, others

    def column(self, c: Compiler) -> Seq:
        """Its items in no order, for which nothing need be drawn."""
        (cards, others), (shape, table, _) = self.pile(c), self.detail
        items = make("members", cards) if table is None else make("column", cards, data=table, type=list_of(ir(shape)))
        column = Seq("column", items, shape)
        return column if others.items == () else sequences.concat(c, column, others)


def drawn(c: Compiler, cards: Expr, faces: Faces, count: Expr | None = None) -> Seq:
    """The items of so many of the cards, or of all, in the order in which they are drawn."""
    count = count or make("size", cards)
    if not count.known or count.data > _MOST_DRAWN:
        raise NeedsConstant("the compiler does not take a shuffled list of this length", c.place)
    items = []
    for _ in range(count.data):
        card, cards = split(c, cards, None)
        items.append(faces.of(c, card))
    return Seq("list", tuple(items))


def _size(part: Value) -> Expr:
    return make("size", part.cards) if isinstance(part, Lot) else sequences.length(cast(Seq, part))


def row(c: Compiler, parts: Sequence[Value], faces: Faces) -> Value:
    """The content of a list with these lots and items."""
    found: list[Value] = [NO_ITEMS]
    for part in parts:
        if isinstance(part, Lot):
            found += [part, NO_ITEMS]
        elif isinstance(part, Seq) and part.items != ():
            found[-1] = sequences.concat(c, cast(Seq, found[-1]), part)
    return Shuffled(tuple(found), faces) if len(found) > 1 else found[0]


def put_off(c: Compiler, cards: Expr, faces: Faces) -> Value:
    """The content of a list of these cards' items, in random order."""
    return row(c, [Lot((cards,), True)], faces) if may_put_off(c) else drawn(c, cards, faces)


def may_put_off(c: Compiler) -> bool:
    """Not where somebody chooses, since a shuffle is face up."""
    return "choose" not in c.source.attributes and c.outline.takes("put off a shuffle")


def _forgotten(c: Compiler, content: Value) -> Expr | None:
    """The cards of a shuffled list, if its order may be forgotten."""
    if not isinstance(content, Shuffled):
        return None
    cards, others = content.pile(c)
    return cards if others.items == () and c.outline.takes("forget an order") else None


def peek(c: Compiler, value: Value) -> Shuffled | None:
    found = c.heap.read(value)
    return found if isinstance(found, Shuffled) else None


def _lent(parts: Sequence[Value]) -> list[Value]:
    return [Lot(part.parts, False) if isinstance(part, Lot) else part for part in parts]


def _cut(c: Compiler, parts: Sequence[Value], at: Expr) -> tuple[list[Value], list[Value]] | None:
    """The parts before a position within the list and those from it on, if it is known in which part that is."""
    for n, part in enumerate(parts):
        size, rest = _size(part), list(parts[n + 1 :])
        is_last = all(_size(later) is ZERO for later in rest)
        if at is ZERO or at is size:
            return (list(parts[:n]), [part, *rest]) if at is ZERO else ([*parts[:n], part], rest)
        if size is ZERO:
            continue
        if not is_last and isinstance(part, Lot) and not part.detail and not size.known:
            c.check(at_most(size, at), _SHARED, code="declined")
            at = subtract(at, size)
            continue
        if not is_last and not (at.known and size.known):
            return None
        if is_last or at.data < size.data:
            if isinstance(part, Lot):
                halves: list[Value] = [Lot((cards,), True) for cards in _split(c, part.own(c), at)]
            else:
                halves = [sequences.sliced(c, cast(Seq, part), a, b, 1) for a, b in ((None, at), (at, None))]
            return [*parts[:n], halves[0]], [halves[1], *rest]
        at = subtract(at, size)
    return None


def _split(c: Compiler, cards: Expr, count: Expr) -> tuple[Expr, Expr]:
    """The smaller side is the one that is drawn."""
    rest = subtract(make("size", cards), count)
    if rest.known and (not count.known or rest.data < count.data):
        return split(c, cards, rest)[::-1]
    return split(c, cards, count)


def _thirds(c: Compiler, held: Shuffled, start: Expr | None, stop: Expr | None) -> tuple[list[Value], ...]:
    """The parts before a slice, in it, and after it."""
    size = held.length()
    low = sequences.clamped(start or ZERO, size)
    high = make("max", low, sequences.clamped(stop, size)) if stop else size
    first = _cut(c, held.parts, low)
    second = first and ((first[1], []) if high is size else _cut(c, first[1], subtract(high, low)))
    if not first or not second:
        raise c.declined("the compiler does not take this slice of a shuffled list")
    return first[0], *second


def sliced(c: Compiler, owner: Ref, held: Shuffled, start: Expr | None, stop: Expr | None) -> Value:
    before, inside, after = _thirds(c, held, start, stop)
    c.write(owner, row(c, [*before, *_lent(inside), *after], held.detail))
    return c.new(row(c, inside, held.detail))


def delete(c: Compiler, owner: Ref, held: Shuffled, start: Expr | None, stop: Expr | None) -> None:
    before, _, after = _thirds(c, held, start, stop)
    c.write(owner, row(c, [*before, *after], held.detail))


def _one(c: Compiler, held: Shuffled, index: Value) -> tuple[list[Value], Value, list[Value]] | None:
    """An item with the parts before and after it, if its place among the parts is known."""
    at, size = expect.whole(c, index, "an index"), held.length()
    if not at.known:
        return None
    backwards, steps = at.data < 0, max(at.data, -1 - at.data)
    c.check(at_most(integer(steps + 1), size), "there is no item ", at, " in a list of length ", size)
    parts = list(held.parts[::-1] if backwards else held.parts)
    for n, part in enumerate(parts):
        its_size = _size(part)
        if not its_size.known and (isinstance(part, Seq) or any(_size(later) is not ZERO for later in parts[n + 1 :])):
            return None
        if its_size.known and steps >= its_size.data:
            steps -= its_size.data
            continue
        near: list[Value]
        if isinstance(part, Lot):
            passed, rest = split(c, part.own(c), integer(steps))
            card, rest = split(c, rest, None)
            near, item, far = (
                [Lot((passed,), True)] if steps else [],
                held.detail.of(c, card),
                cast(Value, Lot((rest,), True)),
            )
        else:
            seq, at = cast(Seq, part), integer(its_size.data - 1 - steps if backwards else steps)
            left, right = (sequences.sliced(c, seq, a, b, 1) for a, b in ((None, at), (make("add", at, ONE), None)))
            near, item, far = (
                [right if backwards else left],
                sequences.item_at(c, seq, at),
                left if backwards else right,
            )
        first, last = [*parts[:n], *near], [far, *parts[n + 1 :]]
        return (last[::-1], item, first[::-1]) if backwards else (first, item, last)
    return None


def item_of(c: Compiler, owner: Ref, held: Shuffled, index: Value) -> Value:
    if not (found := _one(c, held, index)):
        return access.subscript(c, owner, index)
    before, item, after = found
    c.write(owner, row(c, [*before, Seq("list", (item,)), *after], held.detail))
    return item


def joined(c: Compiler, first: Value, second: Value) -> Value | None:
    """The content of `first + second`, if they are lists of which one is shuffled. It takes over their lots."""
    sides = [c.heap.read(side) for side in (first, second)]
    faces = {side.detail for side in sides if isinstance(side, Shuffled)}
    are_lists = all(isinstance(side, Shuffled) or (isinstance(side, Seq) and side.flavor == "list") for side in sides)
    if len(faces) != 1 or not are_lists:
        return None
    parts: list[Value] = []
    for side in (first, second):
        if (held := peek(c, side)) and isinstance(side, Ref):
            c.write(side, held.with_parts(tuple(_lent(held.parts))))
        parts += held.parts if held else [c.read(side)]
    return row(c, parts, *faces)


def dealt(c: Compiler, value: Value) -> Value:
    """For a loop. It goes through a long list by drawing, and so the list must not change from then on."""
    held = peek(c, value)
    if not held or not isinstance(value, Ref) or len(held.parts) != 3 or held.parts[::2] != (NO_ITEMS, NO_ITEMS):
        return value
    if (size := held.length()).known and size.data <= _MOST_SETTLED_FOR_A_LOOP:
        return value
    cards = cast(Lot, held.parts[1]).own(c)
    c.write(value, held.with_parts(tuple(_lent(held.parts))))
    c.heap.freeze(value)
    return Lazy("dealt", cards, partial(held.detail.of, c), c.site.repeated)


_METHODS = METHODS[Shuffled.what]


@builtin("pop(index)", _METHODS)
def pop(c: Compiler, owner: Ref, index: Value = lists.LAST, /) -> Value:
    held = peek(c, owner)
    if not held or not (found := _one(c, held, index)):
        return lists.pop(c, owner, index)
    before, item, after = found
    c.write(owner, row(c, [*before, *after], held.detail))
    return item


@builtin("append(item)", _METHODS)
def _append(c: Compiler, owner: Ref, item: Value, /) -> None:
    extend(c, owner, c.new(Seq("list", (item,))))


@builtin("extend(items)", METHODS["a list"])
def extend(c: Compiler, owner: Ref, items: Value, /) -> None:
    if both := joined(c, owner, items):
        c.effort.oldest_grown = min(c.effort.oldest_grown, *owner.cells)
        cards = _forgotten(c, both)
        c.write(owner, row(c, [Lot((cards,), False)], cast(Shuffled, both).detail) if cards else both)
    else:
        lists.extend(c, owner, items)


@builtin("remove(item)", _METHODS)
def _remove(c: Compiler, owner: Ref, item: Value, /) -> None:
    held = peek(c, owner)
    one = held and held.detail.table and held.detail.pile(c, Seq("list", (item,)))
    if held and one and one.known and (cards := _forgotten(c, held)):
        c.check(make("lt", ZERO, _count(c, owner, item)), "the list has no such item", hint="test for it with `in`")
        c.write(owner, row(c, [Lot((make("remove", cards, one),), False)], held.detail))
    else:
        c.call(METHODS["a list"]["remove"], owner, item)


@builtin("index(item)", _METHODS)
def _index(c: Compiler, owner: Ref, item: Value, /) -> Value:
    numbered = c.call(library.FUNCTIONS["enumerate"], dealt(c, owner))
    return written(
        c, "find(n for n, other in numbered if other == item)", find=FUNCTIONS["next"], numbered=numbered, item=item
    )


@builtin("copy()", _METHODS)
def copy(c: Compiler, owner: Ref, /) -> Value:
    held = peek(c, owner)
    return sliced(c, owner, held, None, None) if held else c.call(METHODS["a list"]["copy"], owner)


@builtin("count(item)", _METHODS)
def _count(c: Compiler, owner: Ref, item: Value, /) -> Expr:
    held = peek(c, owner)
    return lists.count(c, held.column(c) if held else owner, item)
