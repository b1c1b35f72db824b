"""Probabilities as integers over shared denominators."""

import math
from collections.abc import Hashable
from typing import Generic, TypeVar

from deckodds.meter import Meter

Key = TypeVar("Key", bound=Hashable)

_CROWDED = 100_000


class Weights(Generic[Key]):
    """A table of numerators for each denominator. They are brought to one denominator only when they are read."""

    __slots__ = ("tables",)

    def __init__(self) -> None:
        self.tables: dict[int, dict[Key, int]] = {}

    def over(self, denominator: int) -> dict[Key, int]:
        return self.tables.setdefault(denominator, {})

    def add(self, key: Key, numerator: int, denominator: int) -> None:
        table = self.over(denominator)
        table[key] = table.get(key, 0) + numerator

    def merged(self, meter: Meter) -> tuple[dict[Key, int], int]:
        """All in one table, and its denominator."""
        if len(self.tables) == 1:
            ((denominator, table),) = self.tables.items()
            return table, denominator
        tables = {denominator: table for denominator, table in self.tables.items() if table}
        common = 1
        for denominator in tables:
            common = math.lcm(common, denominator)
        whole = tables.pop(common, {})
        self.tables = {common: whole}
        while tables:
            denominator, table = tables.popitem()
            scale = common // denominator
            if whole.keys().isdisjoint(table):  # as when the denominators differ because the sizes of a pile do
                whole.update(zip(table, map(scale.__mul__, table.values()), strict=True))
            else:
                for key, weight in table.items():
                    whole[key] = whole.get(key, 0) + weight * scale
            meter.charge(2 + len(table) * (1 + common.bit_length() // 500) // 3)
        return whole, common

    def tidy(self, meter: Meter) -> None:
        """Merge if many tables may be holding the same keys."""
        if 2 < len(self.tables) < 1_000:
            sizes = list(map(len, self.tables.values()))
            if sum(sizes) > 2 * max(sizes) + _CROWDED:
                self.merged(meter)
