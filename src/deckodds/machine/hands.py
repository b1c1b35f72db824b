"""Lists the hands that can be drawn from a pile, and the ways to draw each."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from deckodds.meter import BEAT, Meter, product_work

Hands: TypeAlias = list[tuple[int, int]]
"""Packed piles, each with the ways to draw it or any hand that it stands for."""
_BySize: TypeAlias = dict[int, Hands]

_FEW = 2_000
"""So few hands that counting them first is not worth it."""


class Lot(NamedTuple):
    """Some blocks of kinds that can trade places. One hand is listed for all that differ only by such a trade."""

    blocks: Sequence[Sequence[int]]
    """Each as the packed units of its kinds."""
    copies: Sequence[int]
    """What every block has of each of its kinds."""

    @property
    def size(self) -> int:
        return len(self.blocks) * sum(self.copies)

    def kinds(self) -> Iterator[tuple[int, int]]:
        return (kind for block in self.blocks for kind in zip(block, self.copies, strict=True))


def apart(units: Iterable[int], counts: Iterable[int]) -> list[Lot]:
    """A pile in which no kind can stand for another."""
    return [Lot(((unit,),), (n,)) for unit, n in zip(units, counts, strict=True) if n]


def count_hands(copies: Iterable[int], size: int) -> int:
    """How many different hands of this size there are.

    >>> count_hands([4] * 13, 2)  # 13 pairs, and 78 of two ranks
    91
    """
    by_size = [1] + [0] * size
    for n in copies:
        sums = list(itertools.accumulate(by_size))
        by_size = sums[: n + 1] + [high - low for high, low in zip(sums[n + 1 :], sums, strict=False)]
    return by_size[size]


def foresee(stock: Sequence[Lot], size: int, meter: Meter, work: int, memory: int) -> None:
    """Give up now unless every hand of this size can be listed, at this much work and memory each."""
    copies = [n for blocks, its_copies in stock for n in list(its_copies) * len(blocks)]
    cards = sum(copies)
    size = min(size, cards - size)
    bits = min(size * cards.bit_length(), cards)
    if bits < _FEW and (size < 2 or math.comb(len(copies) + size - 1, size) < _FEW):
        return
    work, counting = work + product_work(bits), size * len(copies) // 8
    fewest = min(size, cards - max(lot.size for lot in stock)) + 1
    meter.expect(fewest * work + counting, (fewest + 1) * bits // 8 + 50 * size)
    meter.charge(counting)
    different = count_hands(copies, size) // math.prod([math.factorial(len(lot.blocks)) for lot in stock])
    meter.expect(different * work, different * (memory + bits // 8) if memory else 0)


def hands(stock: Sequence[Lot], size: int, meter: Meter) -> Iterator[Hands]:
    """The hands of this size, a few at a time. Their ways add up to the binomial coefficient.

    >>> from deckodds.control import Control
    >>> list(hands([Lot([[1], [10], [100]], [4])], 2, Meter(Control())))  # three ranks: two of them, or a pair
    [[(11, 48), (2, 18)]]
    """
    sizes = [lot.size for lot in stock]
    if 2 * size > sum(sizes):
        whole = sum([unit * n for lot in stock for unit, n in lot.kinds()])
        for some in hands(stock, sum(sizes) - size, meter):
            yield [(whole - left, ways) for left, ways in some]
        return
    if size == 1:
        yield [
            (unit, n * len(blocks)) for blocks, copies in stock for unit, n in zip(blocks[0], copies, strict=True) if n
        ]
        return
    # Each half of the lots has far fewer hands than the whole, and only those are ever all held.
    half = len(stock) // 2
    firsts, seconds = (
        _combined(((lot.size, _from_lot(lot, size, meter)) for lot in lots), own, size - others, size, meter)
        for lots, own, others in (
            (stock[:half], sum(sizes[:half]), sum(sizes[half:])),
            (stock[half:], sum(sizes[half:]), sum(sizes[:half])),
        )
    )
    some = []
    for taken, parts in firsts.items():
        few, many = sorted([parts, seconds.get(size - taken, [])], key=len)
        for part, its_ways in few:
            some += [(part + other, its_ways * ways) for other, ways in many]
            if len(some) > BEAT or its_ways.bit_length() > BEAT:
                meter.charge(len(some) * product_work(its_ways.bit_length()))
                yield some
                some = []
    yield some


def _combined(sources: Iterable[tuple[int, _BySize]], to_come: int, fewest: int, most: int, meter: Meter) -> _BySize:
    """The hands of each size in a range, and some smaller ones. Each source has its cards, and the hands it gives."""
    found: _BySize = {0: [(0, 1)]}
    held = 0
    for cards, gives in sources:
        to_come -= cards
        for size in sorted(found, reverse=True):
            smaller = found[size]
            for more in range(max(1, fewest - to_come - size), min(cards, most - size) + 1):
                for part, its_ways in gives[more]:
                    held += len(smaller)
                    bits = its_ways.bit_length() + smaller[0][1].bit_length()
                    meter.charge(1 + len(smaller) // 4 + len(smaller) * product_work(bits))
                    if held > BEAT:
                        meter.expect(0, held * (130 + (part.bit_length() + bits) // 8))
                    found.setdefault(size + more, []).extend([(hand + part, ways * its_ways) for hand, ways in smaller])
    return found


def _from_kind(unit: int, copies: int, most: int, meter: Meter) -> _BySize:
    found, ways = {}, 1
    for n in range(min(copies, most) + 1):
        found[n], ways = [(n * unit, ways)], ways * (copies - n) // (n + 1)
        if n > 64:
            meter.charge(1 + ways.bit_length() // 2_000)
    return found


def _from_block(units: Sequence[int], copies: Sequence[int], most: int, meter: Meter) -> _BySize:
    if len(units) == 1:
        return _from_kind(units[0], copies[0], most, meter)
    kinds = ((n, _from_kind(unit, n, most, meter)) for unit, n in zip(units, copies, strict=True))
    return _combined(kinds, sum(copies), 0, most, meter)


def _from_lot(lot: Lot, most: int, meter: Meter) -> _BySize:
    """Each hand that one block can give is given by the next few blocks, which stand for any so many."""
    gives = [_from_block(block, lot.copies, most, meter) for block in lot.blocks[: max(most, 1)]]
    if len(lot.blocks) == 1:
        return gives[0]
    begun: dict[tuple[int, int], Hands] = {(0, 0): [(0, 1)]}  # by the blocks used and the cards given
    held = 0
    for more, parts in gives[0].items():
        for position, (_, part_ways) in enumerate(parts if more else ()):
            meter.charge(1 + len(begun) // 8)
            for used, size in sorted(begun, reverse=True):
                added, free, shorter = 0, len(lot.blocks) - used, begun[used, size]
                for n in range(1, min(free, (most - size) // more) + 1):
                    added += gives[used + n - 1][more][position][0]
                    ways, held = math.comb(free, n) * part_ways**n, held + len(shorter)
                    meter.charge(1 + len(shorter) // 2)
                    if held > BEAT:
                        meter.expect(0, held * (200 + added.bit_length() // 7))
                    longer = [(hand + added, its_ways * ways) for hand, its_ways in shorter]
                    begun.setdefault((used + n, size + n * more), []).extend(longer)
    found: _BySize = {}
    for (_, size), some in begun.items():
        found.setdefault(size, []).extend(some)
    return found
