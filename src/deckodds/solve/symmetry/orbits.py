"""Lists a draw's hands only up to the trades that leave the state as it is."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TypeAlias

from deckodds.machine.hands import count_hands
from deckodds.meter import Meter

Cell: TypeAlias = Sequence[Sequence[int]]
"""Blocks that the state cannot tell apart, each as the packed units of its kinds."""
Stock: TypeAlias = Sequence[tuple[Cell, Sequence[int]]]
"""A pile, as cells with the copies that each of their blocks has of each kind."""
Hands: TypeAlias = list[tuple[int, int]]
"""Packed piles, each with the ways to draw it or any hand that it stands for."""
BySize: TypeAlias = dict[int, Hands]

_FEW = 1_000


def orbits(stock: Stock, size: int, meter: Meter) -> Hands:
    """One hand of each orbit. Their ways add up to the binomial coefficient.

    >>> from deckodds.control import Control
    >>> orbits([([[1], [10], [100]], [4])], 2, Meter(Control()))  # three ranks of four cards: two ranks, or a pair
    [(11, 48), (2, 18)]
    """
    cards = sum([len(cell) * sum(copies) for cell, copies in stock])
    if 2 * size > cards:
        whole = sum(
            [unit * n for cell, copies in stock for block in cell for unit, n in zip(block, copies, strict=True)]
        )
        return [(whole - left, ways) for left, ways in orbits(stock, cards - size, meter)]
    lister = _Lister(size, meter, max([cell[0][0] for cell, _ in stock], default=0))
    lister.foresee(stock)
    found: BySize = {0: [(0, 1)]}
    for cell, copies in stock:
        cards -= len(cell) * sum(copies)
        found = lister.product(found, lister.from_cell(cell, copies), size - cards)
    return found[size]


class _Lister:
    """Builds hands of at most `most` cards."""

    def __init__(self, most: int, meter: Meter, unit: int) -> None:
        self.most = most
        self.meter = meter
        self.hand_bytes = 200 + unit.bit_length() // 7
        self.made = 0

    def foresee(self, stock: Stock) -> None:
        """Give up now if there are too many orbits even with every one as large as can be."""
        copies = [n for cell, its_copies in stock for n in list(its_copies) * len(cell)]
        if self.most > 2 and math.comb(len(copies) + self.most - 1, self.most) > _FEW:
            self.meter.expect(self.most * len(copies) // 8)
            self.meter.charge(self.most * len(copies) // 8)
            fewest = count_hands(copies, self.most) // math.prod([math.factorial(len(cell)) for cell, _ in stock])
            self.meter.expect(2 * fewest, fewest * self.hand_bytes)

    def product(self, first: BySize, second: BySize, least: int = 0) -> BySize:
        found: BySize = {}
        for size, hands in first.items():
            for more, parts in second.items():
                if least <= size + more <= self.most:
                    self._make(len(hands) * len(parts))
                    found.setdefault(size + more, []).extend([(a + b, v * w) for a, v in hands for b, w in parts])
        return found

    def from_block(self, units: Sequence[int], copies: Sequence[int]) -> BySize:
        found: BySize = {}
        for unit, n in zip(units, copies, strict=True):
            parts = {k: [(k * unit, math.comb(n, k))] for k in range(min(n, self.most) + 1)}
            self._make(len(parts) * (1 + n // 100))
            found = self.product(found, parts) if found else parts
        return found

    def from_cell(self, cell: Cell, copies: Sequence[int]) -> BySize:
        """Each hand that one block can give is given by the next few blocks, which stand for any so many."""
        gives = [self.from_block(block, copies) for block in cell[: max(self.most, 1)]]
        if len(cell) == 1:
            return gives[0]
        begun: dict[tuple[int, int], Hands] = {(0, 0): [(0, 1)]}  # by the blocks used and the cards given
        for more, parts in gives[0].items():
            for position, (_, part_ways) in enumerate(parts if more else ()):
                self._make(len(begun) // 4)
                for used, size in sorted(begun, reverse=True):
                    added = 0
                    for n in range(1, min(len(cell) - used, (self.most - size) // more) + 1):
                        added += gives[used + n - 1][more][position][0]
                        ways = math.comb(len(cell) - used, n) * part_ways**n
                        self._make(len(begun[used, size]))
                        longer = [(hand + added, w * ways) for hand, w in begun[used, size]]
                        begun.setdefault((used + n, size + n * more), []).extend(longer)
        found: BySize = {}
        for (_, size), hands in begun.items():
            found.setdefault(size, []).extend(hands)
        return found

    def _make(self, hands: int) -> None:
        self.made += hands
        if self.made > _FEW:
            self.meter.expect(hands, self.made * self.hand_bytes)
        self.meter.charge(1 + hands // 2)
