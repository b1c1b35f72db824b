"""Lists, tuples, columns and ranges: their length, items, slices and joins."""

from functools import reduce

from deckodds.errors import LimitError
from deckodds.ir.build import ONE, TRUE, ZERO, all_of, at_most, integer, items_of, make, subtract
from deckodds.ir.expr import Expr, var
from deckodds.ir.types import INT, list_of
from deckodds.language import expect
from deckodds.language.context import Compiler
from deckodds.language.shapes import NOTHING, can_change, ir, join
from deckodds.language.values import Cell, Flavor, Home, Range, Ref, Seq, Value

LONGEST_WRITTEN_LIST = 100_000
_LONGEST_SPELLED_OUT = 64
_LONGEST_SCATTERED = 24
"""A longer list that is changed at a random position becomes one value, instead of one for each item."""
_NO_ORDER = "write `sorted(...)` around it"


_LONGEST_PLAIN_LIST = 10_000_000


def limit_length(c: Compiler, length: int) -> None:
    if length > LONGEST_WRITTEN_LIST:
        message = f"a list can have at most {LONGEST_WRITTEN_LIST:,} items"
        raise LimitError(message, c.place, code="declined" if length <= _LONGEST_PLAIN_LIST else None)
    c.step(length // 1000)


def value_of(c: Compiler, seq: Seq, flavor: Flavor | None = None) -> Value:
    """The sequence as a model's value: a list gets a cell of its own."""
    seq = Seq(flavor or seq.flavor, seq.items, seq.shape)
    return c.new(seq) if seq.flavor == "list" else seq


def ordered(c: Compiler, seq: Seq, doing: str) -> Seq:
    if seq.flavor == "column" and not seq.attribute:
        message = f"the compiler keeps no order for a comprehension over a pile, so it cannot be {doing}"
        raise c.error(message, "for shuffled order, go through `list(pile)` in place of the pile")
    if seq.flavor == "column":
        raise c.error(f"a column has no order, so it cannot be {doing}", _NO_ORDER)
    return seq


def length(seq: Seq | Range) -> Expr:
    if isinstance(seq, Range):
        low, high = (seq.start, seq.stop) if seq.step > 0 else (seq.stop, seq.start)
        span = make("add", subtract(high, low), integer(abs(seq.step) - 1))
        return make("max", span if abs(seq.step) == 1 else make("floordiv", span, integer(abs(seq.step))), ZERO)
    if not isinstance(seq.items, Expr):
        return integer(len(seq.items))
    if seq.made_of and isinstance(seq.made_of.items, Expr):
        return make("distinct", seq.made_of.items)
    if not seq.items.known and (guarded := guarded_items(seq.items)) is not None:
        return make("add", ZERO, *[make("int", guard) for guard, _ in guarded])
    return make("length", seq.items)


def guarded_items(items: Expr) -> list[tuple[Expr, Expr]] | None:
    """A list that is written out but for which items are in it, as (is it in, the item)."""
    found: list[tuple[Expr, Expr]] = []
    stack = [(TRUE, items)]
    while stack:
        guard, part = stack.pop()
        if (written := items_of(part)) is not None:
            found += [(guard, item) for item in written]
        elif part.op == "concat":
            stack += [(guard, part.args[1]), (guard, part.args[0])]
        elif part.op == "select" and any(arm.known for arm in part.args[1:]):
            condition, then, otherwise = part.args
            stack += [(all_of([guard, make("not", condition)]), otherwise), (all_of([guard, condition]), then)]
        else:
            return None
    return found


def from_range(c: Compiler, numbers: Range) -> Seq:
    count = length(numbers)
    if count.known:
        limit_length(c, count.data)
        return Seq("list", tuple(item_at(c, numbers, integer(n)) for n in range(count.data)))
    position = var(INT)
    return Seq("list", make("each", make("range", ZERO, count), position, _nth(numbers, position), TRUE))


def _nth(numbers: Range, position: Expr) -> Expr:
    return make("add", numbers.start, make("mul", position, integer(numbers.step)))


def spelled_out(c: Compiler, seq: Seq, most: int = _LONGEST_SPELLED_OUT) -> Seq:
    """The same items one by one, if every play has the same few."""
    count = length(seq)
    if isinstance(seq.items, Expr) and count.known and (count.data <= most or seq.items.known):
        limit_length(c, count.data)
        return Seq(seq.flavor, tuple(item_at(c, seq, integer(n)) for n in range(count.data)))
    return seq


def item_at(c: Compiler, seq: Seq | Range, position: Expr) -> Value:
    """The position must be in range in every play that gets here. Where it cannot be, none does."""
    if isinstance(seq, Range):
        return _nth(seq, position)
    if isinstance(seq.items, Expr):
        if seq.shape == NOTHING:
            c.fail("there is no such item")
        item = c.heap.unpack(make("index", seq.items, position), seq.shape)
    else:
        if not seq.items or (position.known and not 0 <= position.data < len(seq.items)):
            c.fail("there is no such item")
        item = seq.items[position.data] if position.known else c.heap.pick(position, seq.items)
    if not isinstance(item, Expr):
        c.held.append(item)
    return item


def item_in(c: Compiler, source: Value, position: Expr) -> Value:
    """As `item_at`, of a list through which the item may then be changed."""
    seq = c.read(source)
    assert isinstance(seq, Seq | Range)
    item = item_at(c, seq, position)
    if isinstance(item, Ref) and isinstance(source, Ref) and isinstance(seq, Seq) and isinstance(seq.items, Expr):
        home = Home(source.cells[0], position, seq.items) if len(source.cells) == 1 else None
        c.heap.cells[item.cells[0]] = Cell(c.read(item), frozen=True, home=home)
    return item


def position_in(c: Compiler, seq: Seq | Range, index: Value) -> Expr:
    """An index as a position from the start, checked."""
    at, count = expect.whole(c, index, "an index"), length(seq)
    position = make("select", make("lt", at, ZERO), make("add", at, count), at)
    if isinstance(seq, Seq) and isinstance(seq.items, Expr) and seq.items.op == "groups" and at is ZERO:
        count = make("min", make("length", *seq.items.args), ONE)  # spares the engines a count of the groups
    inside = all_of([at_most(make("mul", count, integer(-1)), at) if at is not ZERO else TRUE, make("lt", at, count)])
    c.check(inside, "there is no item ", at, " in a list of length ", count, hint="the first item is number 0")
    return position


def store(c: Compiler, ref: Ref, seq: Seq, position: Expr, value: Value) -> None:
    if isinstance(seq.items, Expr) or (not position.known and len(seq.items) > _LONGEST_SCATTERED and seq.plain):
        shape = join(c.heap.item_shape(seq), c.heap.shape(value))
        stored = make("store", c.heap.pack_items(seq, shape), position, c.heap.pack(value, shape, lasting=True))
        c.write(ref, Seq("list", stored, shape))
    elif position.known:
        limit_length(c, len(seq.items))
        c.write(ref, Seq("list", (*seq.items[: position.data], value, *seq.items[position.data + 1 :])))
    else:
        items = [c.heap.pick(make("eq", position, integer(n)), [value, old]) for n, old in enumerate(seq.items)]
        c.write(ref, Seq("list", tuple(items)))


def concat(c: Compiler, first: Seq, second: Seq) -> Seq:
    if isinstance(first.items, tuple) and isinstance(second.items, tuple):
        limit_length(c, len(first.items) + len(second.items))
        return Seq(first.flavor, first.items + second.items)
    if first.items == ():
        return Seq(first.flavor, second.items, second.shape)
    shape = reduce(join, map(c.heap.item_shape, (first, second)))
    c.heap.shared.repeats |= isinstance(second.items, Expr) and can_change(second.shape)
    parts = [c.heap.pack_items(seq, shape, lasting=True) for seq in (first, second)]
    return Seq(first.flavor, make("concat", *parts), shape)


def extend(c: Compiler, ref: Ref, more: Seq) -> None:
    held = c.read(ref)
    assert isinstance(held, Seq)
    c.effort.oldest_grown = min(c.effort.oldest_grown, *ref.cells)
    c.write(ref, concat(c, held, more))


def repeated(c: Compiler, seq: Seq, times: Expr) -> Seq:
    if isinstance(seq.items, tuple) and times.known:
        limit_length(c, len(seq.items) * max(times.data, 0))
        return Seq(seq.flavor, seq.items * max(times.data, 0) if seq.items else ())
    position, count = var(INT), length(seq)
    c.heap.shared.repeats |= can_change(c.heap.item_shape(seq))
    return _at_positions(c, seq, make("mul", count, times), position, make("mod", position, count))


def reverse(seq: Seq) -> Seq:
    items = seq.items
    return Seq(seq.flavor, make("reverse", items) if isinstance(items, Expr) else items[::-1], seq.shape)


def sliced(c: Compiler, seq: Seq, start: Expr | None, stop: Expr | None, step: int) -> Seq:
    if all(end is None or end.known for end in (start, stop)):
        seq = spelled_out(c, seq)
        if isinstance(seq.items, tuple):
            return Seq(seq.flavor, seq.items[start.data if start else None : stop.data if stop else None : step])
    count = length(seq)
    if step < 0:
        start, stop = (end and subtract(integer(-1), end) for end in (start, stop))
        seq, step = reverse(seq), -step
    low, high = clamped(start or ZERO, count), clamped(stop, count) if stop else count
    if step > 1:
        position, numbers = var(INT), Range(low, high, step)
        return _at_positions(c, seq, length(numbers), position, _nth(numbers, position))
    shape = c.heap.item_shape(seq)
    items = c.heap.pack_items(seq, shape, lasting=True)
    return Seq(seq.flavor, items if low is ZERO and high is count else make("slice", items, low, high), shape)


def clamped(end: Expr, count: Expr) -> Expr:
    if end is ZERO:
        return end
    return make("select", make("lt", end, ZERO), make("max", make("add", end, count), ZERO), make("min", end, count))


def _at_positions(c: Compiler, seq: Seq, count: Expr, n: Expr, position: Expr) -> Seq:
    """`[seq[position] for n in range(count)]`"""
    shape = c.heap.item_shape(seq)
    item = make("index", c.heap.pack_items(seq, shape, lasting=True), position)
    return Seq(seq.flavor, make("each", make("range", ZERO, count), n, item, TRUE, type=list_of(ir(shape))), shape)
