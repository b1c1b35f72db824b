"""The reductions of a list, each by the cheapest method that its bounds allow."""

import itertools
from collections.abc import Callable, Sequence

from deckodds.backends.llvm import ordering
from deckodds.backends.llvm.code import Cell, Code
from deckodds.backends.llvm.integers import HIGHEST, LOWEST, Int
from deckodds.backends.llvm.layout import in_order
from deckodds.backends.llvm.memory import FEW_ITEMS, Memory, Stored, Written
from deckodds.backends.llvm.ratios import Ratio
from deckodds.backends.llvm.streams import Column, Computed, mapped
from deckodds.backends.llvm.tables import look_up
from deckodds.backends.llvm.values import Indexed, Items, Native, Order, Shape, hull, shape_of
from deckodds.backends.llvm.vectors import ZEROS, Lanes, Vectors
from deckodds.ir.types import RATIO, Type, zero

_MOST_COUNTERS = 1 << 20


def total(memory: Memory, items: Items) -> Native:
    code = memory.code
    if items.item.sort == "ratio":
        shape = memory.widest(RATIO)
        place = code.buffer(memory.size(shape))
        memory.store(place, Ratio.whole(code.int(0)), shape)

        def add_ratio(item: Ratio, times: Int) -> None:
            with code.when(times):
                memory.store(place, memory.load(place, shape) + item * Ratio.whole(times), shape)

        items.visit(add_ratio, Order.MERGED)
        return memory.load(place, shape)
    lo, hi = min(items.item.lo, 0) * items.most, max(items.item.hi, 0) * items.most
    safe, running = lo >= LOWEST and hi <= HIGHEST, Cell(code, 0)

    def add(item: Int, times: Int) -> None:
        running.set(running.get().raw("add", item.raw("mul", times)) if safe else running.get() + item * times)

    items.visit(add, Order.MERGED)
    return running.get().within(lo, hi) if safe else running.get()


def extreme(memory: Memory, items: Items, type: Type, greatest: bool) -> Native:
    code = memory.code
    nothing = memory.constant(zero(type), type)
    shape = hull([items.item, shape_of(nothing)])
    found = Cell(code, 0, 0, 1)
    if shape.sort == "int":
        worst = items.item.lo if greatest else items.item.hi
        best = Cell(code, worst, items.item.lo, items.item.hi)

        def offer_number(item: Int, times: Int) -> None:
            offered = (times > 0).choose(item, worst)
            best.set(best.get().max(offered) if greatest else best.get().min(offered))
            found.set(found.get() | (times > 0))

        items.visit(offer_number, Order.MERGED)
        return (items.length > 0 if isinstance(items, Indexed) else found.get()).choose(best.get(), 0)
    place = code.buffer(memory.size(shape))
    memory.store(place, nothing, shape)

    def offer(item: Native, times: Int) -> None:
        held = memory.load(place, shape)
        better = ordering.less(memory, held, item) if greatest else ordering.less(memory, item, held)
        with code.when((times > 0) & (better | ~found.get())):
            memory.store(place, item, shape)
            found.set(1)

    items.visit(offer, Order.MERGED)
    return memory.load(place, shape)


def covers(memory: Memory, masks: Items, wanted: Sequence[int]) -> Int:
    """Hall's condition: every set of wanted values needs as many items that can make one of them."""
    code = memory.code
    needs = [0]
    for copies in wanted:
        needs += [need + copies for need in needs]
    if isinstance(masks, Column) and len(wanted) <= 3:
        enough = code.int(1)
        for some in range(1, len(needs)):
            useful = [int(bool((mask or 0) & some)) for mask in masks.table]
            enough &= memory.piles.tally(masks.pile, useful) >= needs[some]
        return enough
    held, verdict = memory.stored(unordered(masks)), Cell(code, 1, 0, 1)
    with code.loop(len(needs), 1) as values:
        able = Cell(code, 0)
        held.visit(lambda mask, _: able.add(~(mask & values).equals(0)), Order.ANY)
        verdict.set(verdict.get() & (able.get() >= look_up(code, needs, values)))
    return verdict.get()


# Groups of equal items


def distinct(memory: Memory, items: Items) -> Int:
    code = memory.code
    if found := _classes(memory, items):
        lanes, sizes, classes = found
        return lanes.how_many(lanes.where("ne", sizes, ZEROS), min(classes, items.most))
    items = _keyed(memory, items)
    if isinstance(items, Written) and items.most <= 3:
        return sum((~repeated for repeated in _repeats(memory, items)), code.int(0))
    if (mask := _mask(code, items)) is not None:
        return mask.ones().within(0, items.most)
    count = Cell(code, 0, 0, items.most)
    _group(memory, items, lambda size: count.add(size > 0))
    return count.get()


def largest(memory: Memory, items: Items) -> Int:
    if found := _classes(memory, items):
        return found[0].reduce("umax", found[1], 0, items.most)
    most = Cell(memory.code, 0, 0, items.most)
    _group(memory, _keyed(memory, items), lambda size: most.set(most.get().max(size)))
    return most.get()


def any_equal(memory: Memory, items: Items) -> Int:
    """Whether the largest group has at least two items."""
    if _by_class(memory, items):
        return largest(memory, items) >= 2
    items = _keyed(memory, items)
    if not (isinstance(items, Written) and items.most <= FEW_ITEMS):
        return largest(memory, items) >= 2
    found = memory.code.int(0)
    for repeated in _repeats(memory, items):
        found |= repeated
    return found


def groups(memory: Memory, items: Items) -> Stored:
    code = memory.code
    sizes: list[Int] | None = None
    if found := _classes(memory, items):
        lanes, vector, classes = found
        if classes <= FEW_ITEMS:
            sizes = [lanes.lane(vector, n, items.most) for n in range(classes)]
        shape = Shape("int", 0, items.most)
        every = Computed(memory, code.int(classes), shape, lambda n: lanes.lane(vector, n, items.most))
        return _descending(memory, every if sizes is None else Written(memory, sizes, shape))
    items = _keyed(memory, items)
    shape = Shape("list", 0, items.most, (Shape("int", 0, items.most),))
    array, length = memory.array(shape), Cell(code, 0, 0, items.most)

    def append(size: Int) -> None:
        with code.when(size):
            memory.make_room(length.get() + 1, shape)
            code.store(code.offset(array, length.get()), size)
            length.add(1)

    _group(memory, items, append)
    return _descending(memory, Stored(memory, array, length.get(), shape.item))


def _descending(memory: Memory, sizes: Indexed) -> Stored:
    """The sizes other than 0, largest first."""
    if isinstance(sizes, Written):
        array = memory.copied(Written(memory, in_order(sizes.items)[::-1], sizes.item))
        return Stored(memory, array.address, sum((size > 0 for size in sizes.items), memory.code.int(0)), sizes.item)
    negated = ordering.sort(memory, mapped(memory, sizes, lambda size: -size, lambda size: size > 0))
    return memory.copied(mapped(memory, negated, lambda size: -size, None))


def run(memory: Memory, numbers: Items) -> Int:
    code, mask = memory.code, None
    if _by_class(memory, numbers) and 0 <= numbers.item.hi - numbers.item.lo < 64:
        assert isinstance(numbers, Column) and isinstance(memory.piles, Vectors)
        values = range(numbers.item.lo, numbers.item.hi + 1)
        if set(numbers.values) <= set(values):
            kinds = [[kind for kind, entry in enumerate(numbers.table) if entry == value] for value in values]
            lanes, sizes = memory.piles.classes(numbers.pile, kinds)
            mask = lanes.mask(lanes.where("ne", sizes, ZEROS))
    if mask is None:
        mask = _mask(code, numbers)
    if mask is not None:
        return _longest_ones(code, mask, min(numbers.most, numbers.item.hi - numbers.item.lo + 1))
    longest, current, last = Cell(code, 0, 0, numbers.most), Cell(code, 0, 0, numbers.most), Cell(code, 0)

    def extend(number: Int, _: Int) -> None:
        step = number.raw("sub", last.get())
        length = step.equals(0).choose(current.get().max(1), step.equals(1).choose(current.get() + 1, 1))
        current.set(length)
        longest.set(longest.get().max(length))
        last.set(number)

    ordering.sort(memory, unordered(numbers)).visit(extend, Order.KEPT)
    return longest.get()


def _longest_ones(code: Code, mask: Int, most: int) -> Int:
    if most <= 13:
        length = code.int(0)
        for _ in range(most):
            length += ~mask.equals(0)
            mask &= mask >> 1
        return length
    left, rounds = Cell(code, mask), Cell(code, 0, 0, most)
    with code.forever() as until:
        until(left.get().equals(0))
        left.set(left.get() & (left.get() >> 1))
        rounds.add(1)
    return rounds.get()


def unordered(items: Items) -> Items:
    return items.unsorted() if isinstance(items, Column) else items


def _by_class(memory: Memory, items: Items) -> bool:
    """Whether the list is a column that is best counted from its pile's vector."""
    if not (isinstance(items, Column) and isinstance(memory.piles, Vectors)):
        return False
    loose = all(part.cards is not None for part in items.pile.parts)
    return not loose or items.most > min(4, memory.piles.kinds // 4)


def _classes(memory: Memory, items: Items) -> tuple[Lanes, str, int] | None:
    if not _by_class(memory, items):
        return None
    assert isinstance(items, Column) and isinstance(memory.piles, Vectors)
    kinds: dict[object, list[int]] = {}
    for kind, entry in enumerate(items.table):
        if entry is not None:
            kinds.setdefault(entry, []).append(kind)
    return *memory.piles.classes(items.pile, list(kinds.values()) or [[]]), max(len(kinds), 1)


def _keyed(memory: Memory, items: Items) -> Items:
    """A list with the same groups, of integers where possible."""
    code = memory.code
    if isinstance(items, Column):
        numbering = {value: number for number, value in enumerate(items.values)}
        return Column(memory, items.pile, [numbering.get(entry) for entry in items.table], Type("int")).unsorted()
    shape = items.item
    if shape.sort == "int":
        return items
    with code.rehearsing():
        sample = ordering.key(memory, memory.load("null", shape), shape)
    if sample is None:
        return items
    if isinstance(items, Written):
        return Written(memory, [ordering.key(memory, item, shape) for item in items.items], shape_of(sample))
    return mapped(memory, items, lambda item: ordering.key(memory, item, shape), None)


def _mask(code: Code, numbers: Items) -> Int | None:
    """A bit for each number present, where they span at most 64."""
    shape = numbers.item
    if shape.sort != "int" or shape.hi - shape.lo >= 64:
        return None
    mask = Cell(code, 0)
    numbers.visit(lambda n, times: mask.set(mask.get() | (times > 0) << n.raw("sub", shape.lo, 0, 63)), Order.MERGED)
    return mask.get()


def _repeats(memory: Memory, items: Written) -> list[Int]:
    """For each item, whether an earlier one equals it."""
    repeated = [memory.code.int(0)] * items.most
    for i, j in itertools.combinations(range(items.most), 2):
        repeated[j] |= ordering.equal(memory, items.items[i], items.items[j])
    return repeated


def _group(memory: Memory, items: Items, report: Callable[[Int], None]) -> None:
    """Reports the size of each group, and any number of zeros."""
    code, shape = memory.code, items.item
    if isinstance(items, Written) and items.most <= 5:
        for first, repeated in enumerate(_repeats(memory, items)):
            later = (ordering.equal(memory, items.items[first], other) for other in items.items[first + 1 :])
            report(repeated.choose(0, sum(later, code.int(1))))
    elif shape.sort == "int" and shape.hi - shape.lo < _MOST_COUNTERS:
        held, counters = memory.settled(items), code.zeros(shape.hi - shape.lo + 1)

        def counter(number: Int) -> str:
            return code.offset(counters, number.raw("sub", shape.lo))

        def collect(number: Int, _: Int) -> None:
            size = code.load(counter(number), 0, items.most)
            code.store(counter(number), 0)
            report(size)

        held.visit(lambda number, _: code.increase(counter(number), 1), Order.ANY)
        held.visit(collect, Order.ANY)
    else:
        ordered, size = memory.stored(ordering.sort(memory, items)), Cell(code, 0, 0, items.most)
        with code.loop(ordered.length) as index:
            size.add(1)
            following = (index + 1).min(ordered.length - 1)
            ends = following.equals(index) | ~ordering.equal(memory, ordered.at(index), ordered.at(following))
            report(ends.choose(size.get(), 0))
            size.set(ends.choose(0, size.get()))
