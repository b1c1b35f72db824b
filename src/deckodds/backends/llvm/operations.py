"""The code for each operation of `ir.operations`, given its operands."""

import operator
from collections.abc import Callable
from functools import partial, reduce

from deckodds.backends.llvm import ordering, poker, ratios, reductions, streams
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.memory import FEW_ITEMS, Memory, Stored, Written
from deckodds.backends.llvm.ratios import Ratio
from deckodds.backends.llvm.streams import Column, Computed
from deckodds.backends.llvm.values import Indexed, Items, Native, Order, Pile, hull, shape_of
from deckodds.ir.expr import Expr
from deckodds.ir.types import zero

_LONGEST_WRITTEN = 64


def _power(memory: Memory, _: Expr, base: Native, exponent: Int) -> Native:
    if isinstance(base, Ratio):
        return Ratio(
            ratios.power(memory.code, base.top, exponent), ratios.power(memory.code, base.bottom, exponent).max(1)
        )
    return ratios.power(memory.code, base, exponent)


def _extreme(greatest: bool, memory: Memory, _: Expr, *values: Native) -> Native:
    def better(a: Native, b: Native) -> Native:
        if isinstance(a, Int):
            return a.max(b) if greatest else a.min(b)
        return memory.select(ordering.less(memory, a, b), *((b, a) if greatest else (a, b)))

    return reduce(better, values)


def _index(memory: Memory, e: Expr, items: Items, at: Int) -> Native:
    items = items if isinstance(items, Computed) else memory.settled(items)
    assert isinstance(items, Indexed)
    inside = (at >= 0) & (at < items.length)
    if inside.ref == 1 and (at.known or not isinstance(items, Written)):
        return items.at(at)
    nothing = memory.constant(zero(e.type), e.type)
    if inside.ref == 0:
        return nothing
    if isinstance(items, Written) and items.most <= FEW_ITEMS and items.item.sort == "int" and not items.twin:
        for position, item in enumerate(items.items):
            nothing = at.equals(position).choose(item, nothing)
        return nothing
    shape = items.item if inside.ref == 1 else hull([items.item, shape_of(nothing)])
    array = memory.stored(items, shape)
    place = memory.code.offset(array.address, at, memory.size(shape))
    if inside.ref != 1:
        place = inside.pick("ptr", place, memory.code.constant(memory.encode(zero(e.type), e.type, shape)))
    return memory.load(place, shape)


def _store(memory: Memory, _: Expr, items: Written | Stored, at: Int, new: Native) -> Indexed:
    shape = hull([items.item, shape_of(new)])
    if isinstance(items, Written) and (at.known or (items.most <= FEW_ITEMS and shape.sort != "list")):
        return Written(memory, [memory.select(at.equals(n), new, old) for n, old in enumerate(items.items)], shape)
    array = memory.copied(items, item=shape)
    with memory.code.when((at >= 0) & (at < array.length)):
        memory.store(array.place(at), new, shape)
    return array


class Joined(Indexed):
    """Two lists end to end. Appending to a loop's own list writes only the second."""

    def __init__(self, memory: Memory, first: Written | Stored, second: Written | Stored) -> None:
        self.memory, self.first, self.second = memory, first, second
        self.item, self.length = hull([first.item, second.item]), first.length + second.length
        self.most = self.length.hi

    def at(self, index: Int) -> Native:
        return self.memory.copied(self).at(index)

    def visit(self, visit: Callable[[Native, Int], None], order: Order) -> None:
        self.first.visit(visit, order)
        self.second.visit(visit, order)


def _concat(memory: Memory, e: Expr, first: Written | Stored, second: Written | Stored) -> Indexed:
    if isinstance(first, Written) and isinstance(second, Written) and first.most + second.most <= _LONGEST_WRITTEN:
        return memory.written([*first.items, *second.items], e.type.item)
    return Joined(memory, first, second)


def _slice(memory: Memory, e: Expr, items: Written | Stored, start: Int, stop: Int) -> Indexed:
    stop = stop.max(0).min(items.length)
    start = start.max(0).min(stop)
    if isinstance(items, Written) and start.known and stop.known:
        return memory.written(items.items[start.lo : stop.lo], e.type.item)
    array = memory.stored(items)
    return Stored(memory, array.place(start), (stop - start).within(0, items.most), array.item)


def _reverse(memory: Memory, _: Expr, items: Written | Stored) -> Indexed:
    if isinstance(items, Written):
        return Written(memory, items.items[::-1], items.item)
    return Computed(memory, items.length, items.item, lambda index: items.at(items.length - 1 - index))


def _gather(memory: Memory, _: Expr, piles: Items) -> Pile:
    if isinstance(piles, Written):
        return memory.piles.union(piles.items)
    return memory.piles.gather(lambda visit: piles.visit(visit, Order.ANY))


def _column(memory: Memory, e: Expr, pile: Pile) -> Items:
    return Column(memory, pile, e.data, e.type.item)


WRITERS: dict[str, Callable[..., Native]] = {
    "const": lambda memory, e: memory.constant(e.data, e.type),
    "add": lambda _, e, *terms: reduce(operator.add, terms),
    "mul": lambda _, e, a, b: a * b,
    "div": lambda _, e, a, b: a / b,
    "floordiv": lambda _, e, a, b: a // b,
    "mod": lambda _, e, a, b: a % b,
    "pow": _power,
    "int": lambda _, e, truth: truth,
    "ratio": lambda _, e, whole: Ratio.whole(whole),
    "trunc": lambda _, e, ratio: ratio.truncated(),
    "eq": lambda memory, _, a, b: ordering.equal(memory, a, b),
    "lt": lambda memory, _, a, b: ordering.less(memory, a, b),
    "min": partial(_extreme, False),
    "max": partial(_extreme, True),
    "not": lambda _, e, truth: ~truth,
    "and": lambda _, e, *truths: reduce(operator.and_, truths),
    "or": lambda _, e, *truths: reduce(operator.or_, truths),
    "select": lambda memory, _, condition, a, b: memory.select(condition, a, b),
    "tuple": lambda _, e, *fields: fields,
    "field": lambda _, e, fields: fields[e.data],
    "list": lambda memory, e, *items: memory.written(items, e.type.item),
    "length": lambda _, e, items: items.measure(),
    "index": _index,
    "store": _store,
    "concat": _concat,
    "slice": _slice,
    "reverse": _reverse,
    "range": lambda memory, _, start, stop: streams.numbers(memory, start, stop),
    "sort": lambda memory, _, items: ordering.sort(memory, reductions.unordered(items)),
    "combinations": lambda memory, _, items, size: streams.Combinations(memory, items, size),
    "total": lambda memory, _, items: reductions.total(memory, items),
    "least": lambda memory, e, items: reductions.extreme(memory, items, e.type, greatest=False),
    "greatest": lambda memory, e, items: reductions.extreme(memory, items, e.type, greatest=True),
    "groups": lambda memory, _, items: reductions.groups(memory, items),
    "largest": lambda memory, _, items: reductions.largest(memory, items),
    "distinct": lambda memory, _, items: reductions.distinct(memory, items),
    "run": lambda memory, _, items: reductions.run(memory, items),
    "covers": lambda memory, e, masks: reductions.covers(memory, masks, e.data),
    "gather": _gather,
    "lookup": lambda memory, e, card: memory.look_up(e.data, e.type, card),
    "single": lambda memory, _, card: memory.piles.loose([card]),
    "union": lambda memory, _, *piles: memory.piles.union(piles),
    "remove": lambda memory, _, pile, part: memory.piles.remove(pile, part),
    "times": lambda memory, _, pile, factor: memory.piles.times(pile, factor),
    "contains": lambda memory, _, pile, part: memory.piles.contains(pile, part),
    "members": lambda memory, _, pile: streams.members(memory, pile),
    "size": lambda _, e, pile: pile.size,
    "keep": lambda memory, e, pile: memory.piles.keep(pile, e.data),
    "tally": lambda memory, e, pile: memory.piles.tally(pile, e.data),
    "column": _column,
    "poker": lambda memory, e, pile: poker.strength(memory.piles, pile, e.data),
}
"""Each takes the memory, the expression and its operands."""
