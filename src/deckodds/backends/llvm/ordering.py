"""Comparing and sorting values of any type."""

import math
from collections.abc import Callable

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.integers import HIGHEST, Int
from deckodds.backends.llvm.layout import in_order
from deckodds.backends.llvm.memory import FEW_ITEMS, Memory, Stored, Written
from deckodds.backends.llvm.ratios import Ratio
from deckodds.backends.llvm.values import Indexed, Items, Native, Pile, Shape, fields

_LONGEST_KEYED = 13
_GAPS = (1, 4, 10, 23, 57, 132, 301, 701, 1577, 3548, 7983, 17961, 40412, 90927, 204585, 460316)


def equal(memory: Memory, a: Native, b: Native) -> Int:
    code = memory.code
    match a:
        case Int():
            return a.equals(b)
        case Pile():
            return memory.piles.equal(a, b)
        case Indexed():
            same_length = a.length.equals(b.length)
            if same_length.ref == 0:
                return same_length
            same = Cell(code, same_length, 0, 1)
            with code.when(same_length):
                length = a.length.within(b.length.lo, b.length.hi)
                _in_step(memory, a, b, length, lambda x, y: same.set(same.get() & equal(memory, x, y)))
            return same.get()
    result = code.int(1)
    for x, y in zip(fields(a), fields(b), strict=True):
        result &= equal(memory, x, y)
    return result


def less(memory: Memory, a: Native, b: Native) -> Int:
    code = memory.code
    match a:
        case Int() | Ratio():
            smaller: Int = a < b
            return smaller
        case Pile():
            return memory.piles.before(a, b)
        case Indexed():
            verdict, tied = Cell(code, a.length < b.length, 0, 1), Cell(code, 1, 0, 1)

            def compare(x: Native, y: Native) -> None:
                same = equal(memory, x, y)
                verdict.set((tied.get() & ~same).choose(less(memory, x, y), verdict.get()))
                tied.set(tied.get() & same)

            _in_step(memory, a, b, a.length.min(b.length), compare)
            return verdict.get()
    result = code.int(0)
    for x, y in reversed(list(zip(a, b, strict=True))):
        result = less(memory, x, y) | (result if result.ref == 0 else equal(memory, x, y) & result)
    return result


def _in_step(memory: Memory, a: Indexed, b: Indexed, length: Int, visit: Callable[[Native, Native], None]) -> None:
    if not (length.known and length.lo <= FEW_ITEMS):
        a, b = memory.stored(a), memory.stored(b)
    memory.code.repeat(length, lambda index: visit(a.at(index), b.at(index)), FEW_ITEMS)


def key(memory: Memory, value: Native, shape: Shape) -> Int | None:
    """An integer that tells apart the values of this shape, if there is a cheap one."""
    match shape.sort:
        case "int":
            return Int(memory.code, value.ref, shape.lo, shape.hi)
        case "pile":
            return memory.piles.key(value, shape)
        case "list":
            return _list_key(memory, value, shape)
    digits, keys = memory.code.int(0), 1
    for field, part in zip(fields(value), shape.parts, strict=True):
        digit = key(memory, field, part) if part.sort != "pile" else None
        if digit is None or (keys := keys * (digit.hi - digit.lo + 1)) > HIGHEST:
            return None
        digits = digits * (digit.hi - digit.lo + 1) + (digit - digit.lo)
    return Int(memory.code, digits.ref, 0, keys - 1)


def _list_key(memory: Memory, items: Written | Stored, shape: Shape) -> Int | None:
    """A digit for each place that the list could fill, which is 0 beyond its end."""
    code, item = memory.code, shape.item
    base = item.hi - item.lo + 2
    if item.sort != "int" or shape.hi > _LONGEST_KEYED or base**shape.hi > HIGHEST:
        return None
    digits, last = code.int(0), (items.length - 1).max(0)
    for position in range(shape.hi):
        digit = code.int(0)
        if position < items.most:
            digit = (items.length > position).choose(items.at(last.min(position)).raw("sub", item.lo).raw("add", 1), 0)
        digits = digits.raw("mul", base).raw("add", digit)
    return Int(code, digits.ref, 0, base**shape.hi - 1)


def span(shape: Shape) -> int:
    """How many keys there are for a shape that holds no pile."""
    if shape.sort == "list":
        return int((span(shape.item) + 1) ** shape.hi)
    return shape.hi - shape.lo + 1 if shape.sort == "int" else math.prod(map(span, shape.parts))


def unkeyed(number: int, shape: Shape) -> list[int]:
    """The integers of the value whose key is this far above the lowest, with each list's length before it."""
    if shape.sort == "int":
        return [shape.lo + number]
    words: list[int] = []
    if shape.sort == "list":
        for _ in range(shape.hi):
            number, digit = divmod(number, span(shape.item) + 1)
            words[:0] = [shape.item.lo + digit - 1] if digit else []
        return [len(words), *words]
    for part in reversed(shape.parts):
        number, digit = divmod(number, span(part))
        words[:0] = unkeyed(digit, part)
    return words


def sort(memory: Memory, items: Items) -> Written | Stored:
    code = memory.code
    if isinstance(items, Indexed) and items.length.known and items.most <= FEW_ITEMS and items.item.sort == "int":
        if not isinstance(items, Written):
            items = memory.stored(items)
        return Written(memory, in_order([items.at(code.int(n)) for n in range(items.most)]), items.item)
    array = memory.copied(items)
    if array.most <= 32:
        _insert_each(memory, array, code.int(1))
    else:  # Shell's sort
        gaps, step = code.constant(b"".join(gap.to_bytes(8, "little") for gap in _GAPS)), Cell(code, 0, 0, len(_GAPS))
        step.set(sum((array.length > 2 * gap for gap in _GAPS[1:] if 2 * gap < array.most), code.int(1)))
        with code.forever() as until:
            step.add(-1)
            _insert_each(memory, array, code.load(code.offset(gaps, step.get()), 1, _GAPS[-1]))
            until(step.get().equals(0))
    return array


def _insert_each(memory: Memory, array: Stored, gap: Int) -> None:
    code, shape = memory.code, array.item
    spare = code.buffer(memory.size(shape))
    with code.loop(array.length, gap) as index:
        memory.store(spare, array.at(index), shape)
        item, hole = memory.load(spare, shape), Cell(code, index, 0, max(array.most, 1))
        with code.forever() as until:
            until(hole.get() < gap)
            earlier = array.at(hole.get() - gap)
            until(~less(memory, item, earlier))
            memory.store(array.place(hole.get()), earlier, shape)
            hole.set(hole.get() - gap)
        memory.store(array.place(hole.get()), item, shape)
