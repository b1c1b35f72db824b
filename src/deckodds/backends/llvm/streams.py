"""Lists that are never held: their items are made inside the loop of whatever reads them."""

import itertools
import math
from collections.abc import Callable, Sequence

from deckodds.backends.llvm import ordering
from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.layout import FEW_CARDS
from deckodds.backends.llvm.memory import Memory, Stored, Written, fits
from deckodds.backends.llvm.tables import look_up
from deckodds.backends.llvm.values import Indexed, Items, Native, Order, Pile, Shape, Visit, shape_of
from deckodds.ir.meaning import LONGEST_LIST
from deckodds.ir.types import CARD, Type, Value, zero

_UNROLLED = 600
"""A comprehension is written out item by item while that takes at most this many lines."""
_NESTED = 8
"""Combinations of up to this many items get a loop for each."""


class Computed(Indexed):
    """A list whose items follow from their positions."""

    def __init__(self, memory: Memory, length: Int, item: Shape, at: Callable[[Int], Native]) -> None:
        self.code, self.length, self.item, self.most, self._at = memory.code, length, item, length.hi, at

    def at(self, index: Int) -> Native:
        return self._at(index)

    def visit(self, visit: Visit, order: Order) -> None:
        self.code.repeat(self.length, lambda index: visit(self.at(index), self.code.int(1)), 2)


def numbers(memory: Memory, start: Int, stop: Int) -> Computed:
    length = (stop.max(start) - start).max(0)
    memory.code.spoil(length > LONGEST_LIST)
    length = (length > LONGEST_LIST).choose(0, length).within(0, LONGEST_LIST)
    item = Shape("int", start.lo, max(start.lo, stop.hi - 1))
    return Computed(memory, length, item, lambda index: start.raw("add", index, item.lo, item.hi))


class Members(Indexed):
    def __init__(self, memory: Memory, pile: Pile) -> None:
        self.piles, self.pile, self.length, self.most = memory.piles, pile, pile.size, pile.size.hi
        self.item = memory.widest(CARD)

    def at(self, index: Int) -> Native:
        return self.piles.card_at(self.piles.held(self.pile), index)

    def visit(self, visit: Visit, order: Order) -> None:
        self.piles.visit(self.pile, visit, order)


def members(memory: Memory, pile: Pile) -> Indexed:
    if pile.size.known and pile.size.lo <= FEW_CARDS and all(part.cards is not None for part in pile.parts):
        return memory.written(memory.piles.cards(pile), CARD)
    return Members(memory, pile)


class Column(Items):
    """The entries of a table for the cards that have one, sorted."""

    def __init__(self, memory: Memory, pile: Pile, table: Sequence[Value], type: Type) -> None:
        self.memory, self.pile, self.table, self.type, self.most = memory, pile, table, type, pile.size.hi
        self.values = sorted({entry for entry in table if entry is not None}) or [zero(type)]
        self.present = [entry is not None for entry in table]
        self.item = memory.bounds([value if fits(value, type) else zero(type) for value in self.values], type)

    def measure(self) -> Int:
        return self.memory.piles.tally(self.pile, self.present)

    def entry(self, card: Int) -> Native:
        filler = next((value for value in self.values if fits(value, self.type)), zero(self.type))
        return self.memory.look_up([filler if entry is None else entry for entry in self.table], self.type, card)

    def unsorted(self) -> Items:
        cards = members(self.memory, self.pile)
        test = None if all(self.present) else lambda card: look_up(self.memory.code, self.present, card)
        return mapped(self.memory, cards, self.entry, test)

    def visit(self, visit: Visit, order: Order) -> None:
        items = self.unsorted()
        (ordering.sort(self.memory, items) if order is Order.KEPT else items).visit(visit, order)


class Mapped(Items):
    """`[value(item) for item in source if test(item)]`."""

    def __init__(
        self, memory: Memory, source: Items, value: Callable[[Native], Native], test: Callable[[Native], Int] | None
    ) -> None:
        self.memory, self.source, self.value, self.test, self.most = memory, source, value, test, source.most
        self.chained: int = source.chained + 1 if isinstance(source, Mapped) else 1
        code = memory.code
        with code.rehearsing():
            start = len(code.lines)
            sample = memory.load("null", source.item)
            if test:
                test(sample)
            self.item = shape_of(value(sample))
            self.lines = len(code.lines) - start

    def measure(self) -> Int:
        if self.test is None:
            return self.source.measure()
        length = Cell(self.memory.code, 0, 0, self.most)
        self.visit(lambda _, times: length.add(times), Order.MERGED)
        return length.get()

    def visit(self, visit: Visit, order: Order) -> None:
        code = self.memory.code

        def each(item: Native, times: Int) -> None:
            if self.test:
                with code.watching() as watch:
                    passes = self.test(item)
                code.spoil(watch.spoilt & (times > 0))
                times = passes & times if times.hi <= 1 else passes.choose(times, 0)
            with code.watching() as watch:
                value = self.value(item)
            code.spoil(watch.spoilt & (times > 0))
            visit(value, times)

        source = self.source
        if self.lines * self.most > _UNROLLED and self.most > 2:
            source = _rolled(self.memory, source)
        source.visit(each, order)


def _rolled(memory: Memory, items: Items) -> Items:
    """The list in a form that is gone through by one loop."""
    if isinstance(items, Members) and len(items.pile.parts) > 1:
        return Members(memory, memory.piles.holding(memory.piles.held(items.pile), items.length))
    if isinstance(items, Combinations):
        return Combinations(memory, items.pool, items.size, unrolled=False)
    return memory.stored(items) if isinstance(items, Written) else items


def mapped(
    memory: Memory, source: Items, value: Callable[[Native], Native], test: Callable[[Native], Int] | None
) -> Items:
    if isinstance(source, Mapped) and source.chained > 8:
        source = memory.copied(source)
    result = Mapped(memory, source, value, test)
    if test is None and isinstance(source, Written) and result.lines * source.most <= _UNROLLED:
        return Written(memory, [value(item) for item in source.items], result.item)
    return result


class Combinations(Items):
    def __init__(self, memory: Memory, pool: Written | Stored, size: Int, unrolled: bool = True) -> None:
        code = memory.code
        self.memory, self.pool, self.size = memory, pool, size
        lo, hi = max(size.lo, 0), max(min(size.hi, pool.most), 0)
        self.item = Shape("list", min(lo, hi), hi, (pool.item,))
        widest = min(max(pool.most // 2, lo), hi)
        self.most = _choose(pool.most, widest) if size.hi >= 0 and size.lo <= pool.most else 0
        if pool.length.known and size.known:
            count = code.int(_choose(pool.most, size.lo))
        else:
            count = Int(code, code.call("i64", "choose", ("i64", pool.length), ("i64", size)), 0, self.most)
        code.spoil(count > LONGEST_LIST)
        self.count = (count > LONGEST_LIST).choose(0, count).within(0, LONGEST_LIST)
        self.most = self.count.hi
        self.unrolled = unrolled and isinstance(pool, Written) and size.known and self.most <= 40

    def measure(self) -> Int:
        return self.count

    def visit(self, visit: Visit, order: Order) -> None:
        memory, code = self.memory, self.memory.code
        if self.most == 0:
            return
        if self.unrolled:
            assert isinstance(self.pool, Written)
            for chosen in itertools.combinations(self.pool.items, self.size.lo):
                visit(Written(memory, chosen, self.pool.item), code.int(1))
            return
        pool = memory.stored(self.pool)
        with code.when(self.count):
            if self.size.known and self.size.lo <= _NESTED:
                self._nest(pool, [], code.int(0), visit)
            else:
                self._count_through(pool, visit)

    def _nest(self, pool: Stored, chosen: list[Native], start: Int, visit: Visit) -> None:
        code, left = self.memory.code, self.size.lo - len(chosen)
        if not left:
            visit(Written(self.memory, chosen, pool.item), code.int(1))
            return
        with code.loop((pool.length - (left - 1)).max(0), start) as index:
            self._nest(pool, [*chosen, pool.at(index)], index + 1, visit)

    def _count_through(self, pool: Stored, visit: Visit) -> None:
        """Keeps the positions chosen, and moves on the last one that can."""
        memory, code = self.memory, self.memory.code
        size = self.size.within(self.item.lo, self.item.hi)
        positions = memory.copied(Computed(memory, size, Shape("int", 0, pool.most), lambda index: index))
        with code.loop(self.count):
            visit(memory.copied(Computed(memory, size, pool.item, lambda n: pool.at(positions.at(n)))), code.int(1))
            moving = Cell(code, size, 0, size.hi)
            with code.forever() as until:
                until(moving.get().equals(0))
                moving.add(-1)
                until(positions.at(moving.get()) < pool.length - size + moving.get())
            with code.when(size > 0):
                shift = positions.at(moving.get()) + 1 - moving.get()
                with code.loop(size, moving.get()) as index:
                    code.store(positions.place(index), index + shift)


def _choose(n: int, k: int) -> int:
    """The binomial coefficient, or just more than the longest list."""
    if not 0 <= k <= n:
        return 0
    return LONGEST_LIST + 1 if min(k, n - k) > 20 else min(math.comb(n, k), LONGEST_LIST + 1)
