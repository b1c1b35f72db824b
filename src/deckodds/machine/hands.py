"""The hands that can be drawn from a pile, and the ways to draw each."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from deckodds.meter import BEAT, Meter

Stock: TypeAlias = Sequence[tuple[int, int]]
"""A pile, as the packed unit and the copies of each kind that it holds."""
Hands: TypeAlias = list[tuple[int, int]]
"""Packed piles, each with its number of ways."""

_FEW = 2_000
"""So few hands that counting them first is not worth it."""


def count_hands(copies: Sequence[int], size: int) -> int:
    """How many different hands of this size there are.

    >>> count_hands([4] * 13, 2)  # 13 pairs, and 78 of two ranks
    91
    """
    by_size = [1] + [0] * size
    for n in copies:
        sums = list(itertools.accumulate(by_size))
        by_size = sums[: n + 1] + [high - low for high, low in zip(sums[n + 1 :], sums, strict=False)]
    return by_size[size]


def foresee(stock: Stock, size: int, meter: Meter, work: int, memory: int) -> None:
    """Give up now unless every hand of this size can be listed, at this much work and memory each."""
    copies = [n for _, n in stock]
    cards = sum(copies)
    size = min(size, cards - size)
    ways_bytes = min(size * cards.bit_length(), cards) // 8
    if ways_bytes < _FEW and (size < 2 or math.comb(len(copies) + size - 1, size) < _FEW):
        return
    fewest = min(size, cards - max(copies)) + 1
    meter.expect(fewest * (work + ways_bytes // 100) + size * len(copies) // 8, (fewest + 1) * ways_bytes + 50 * size)
    meter.charge(size * len(copies) // 8)
    different = count_hands(copies, size)
    meter.expect(different * work, different * (memory + ways_bytes) if memory else 0)


def hands(stock: Stock, size: int, meter: Meter) -> Iterator[Hands]:
    """Every hand of this size, a few at a time. Their ways add up to the binomial coefficient."""
    cards = sum([n for _, n in stock])
    if 2 * size > cards:
        whole = sum([unit * n for unit, n in stock])
        for some in hands(stock, cards - size, meter):
            yield [(whole - left, ways) for left, ways in some]
        return
    if size == 1:
        yield list(stock)
        return
    # Each half of the kinds has far fewer hands than the whole, and only those are ever all held.
    first, second = stock[: len(stock) // 2], stock[len(stock) // 2 :]
    in_first = sum([n for _, n in first])
    firsts = _by_size(first, size - (cards - in_first), size, meter)
    seconds = _by_size(second, size - in_first, size, meter)
    some = []
    for taken, parts in firsts.items():
        few, many = sorted([parts, seconds.get(size - taken, [])], key=len)
        for part, its_ways in few:
            some += [(part + other, its_ways * ways) for other, ways in many]
            if len(some) > BEAT or its_ways.bit_length() > BEAT:
                yield some
                some = []
    yield some


def _by_size(stock: Stock, fewest: int, most: int, meter: Meter) -> dict[int, Hands]:
    """The hands of each size in a range, and some smaller ones."""
    found: dict[int, Hands] = {0: [(0, 1)]}
    to_come = sum([n for _, n in stock])
    held = 0
    for unit, copies in stock:
        to_come -= copies
        binomials = _binomials(copies, min(copies, most), meter)
        for size in sorted(found, reverse=True):
            smaller = found[size]
            for n in range(max(1, fewest - to_come - size), min(copies, most - size) + 1):
                part, its_ways = n * unit, binomials[n]
                held += len(smaller)
                meter.charge(1 + len(smaller) // 4)
                if held > BEAT:
                    meter.expect(0, held * (130 + (unit.bit_length() + its_ways.bit_length()) // 8))
                found.setdefault(size + n, []).extend([(hand + part, ways * its_ways) for hand, ways in smaller])
    return found


def _binomials(n: int, most: int, meter: Meter) -> list[int]:
    row = [1]
    for k in range(most):
        row.append(row[-1] * (n - k) // (k + 1))
        if k > 64:
            meter.charge(1 + row[-1].bit_length() // 2_000)
    return row
