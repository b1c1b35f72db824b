"""Carries sums as the exponents of a polynomial, held in one integer with a fixed width for each coefficient."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from deckodds.solve.folds.cells import Cell
from deckodds.solve.folds.formula import Range

_MOST_BITS = 1 << 27
_FEW_VALUES = 8
"""A sum with no more values than this is cheaper to carry in the state."""
_SPARSEST = 16
"""The most coefficients that a polynomial may have for each value that its sums could take."""


class _Dimension(NamedTuple):
    floors: list[int]
    """By seat, the least that a card adds. Exponents count only what it adds beyond that."""
    offset: int
    span: int
    values: int
    """At most how many different values the sum takes."""


class Packing:
    """Chooses the sums that are worth packing. With none, a polynomial is just its one coefficient."""

    def __init__(self, sums: Mapping[int, Range], cells: Sequence[Cell], sizes: Sequence[int], deals: int) -> None:
        self.width = (deals.bit_length() + 7) // 8
        """Bytes for each coefficient, none of which exceeds the number of deals."""
        self.dimensions: dict[int, _Dimension] = {}
        """By fold."""
        self.terms = 1
        spread = [fold for fold in sums if sum([bool(cell.effects[fold]) for cell in cells]) > 1]
        wide = {fold: _dimension(fold, cells, sizes) for fold in spread}
        values = 1
        for fold, dimension in sorted(wide.items(), key=lambda item: -item[1].span):
            terms = self.terms * dimension.span
            if (
                _values_in_state(dimension, sums[fold]) > _FEW_VALUES
                and terms <= _SPARSEST * min(values * dimension.values, deals)
                and terms * self.width * 8 <= _MOST_BITS
            ):
                self.dimensions[fold] = dimension
                self.terms = terms
                values *= dimension.values

    def shifts(self, cell: Cell, seats: int) -> list[int]:
        """By seat, the bits by which one of the cell's cards moves a polynomial."""
        shifts = [0] * seats
        stride = self.width * 8
        for fold, dimension in self.dimensions.items():
            effect = cell.effects[fold]
            for seat, floor in enumerate(dimension.floors):
                shifts[seat] += stride * ((effect[1][seat] if effect else 0) - floor)
            stride *= dimension.span
        return shifts

    def coefficients(self, polynomial: int) -> dict[int, int]:
        """The coefficients that are not 0, by position."""
        if not self.dimensions:
            return {0: polynomial}
        width = self.width
        held = polynomial.to_bytes((polynomial.bit_length() + 7) // 8, "little")
        every = [int.from_bytes(held[start : start + width], "little") for start in range(0, len(held), width)]
        return {position: coefficient for position, coefficient in enumerate(every) if coefficient}

    def sums(self, positions: Sequence[int]) -> dict[int, list[int]]:
        """By fold, its value at each of the positions."""
        columns = {}
        stride = 1
        for fold, (_, offset, span, _) in self.dimensions.items():
            columns[fold] = [position // stride % span + offset for position in positions]
            stride *= span
        return columns


def _dimension(fold: int, cells: Sequence[Cell], sizes: Sequence[int]) -> _Dimension:
    floors, offset, span, values = [], 0, 1, 1
    for seat, size in enumerate(sizes):
        weights = [effect[1][seat] if (effect := cell.effects[fold]) else 0 for cell in cells]
        floor = min(weights)
        floors.append(floor)
        offset += floor * size
        values *= math.comb(len(set(weights)) + size - 1, size)
        for weight, copies in sorted(zip(weights, [cell.copies for cell in cells], strict=True), reverse=True):
            span += (weight - floor) * min(copies, size)
            size -= min(copies, size)
    return _Dimension(floors, offset, span, min(values, span))


def _values_in_state(dimension: _Dimension, wanted: Range) -> int:
    """About how many values the sum would have if it were capped instead."""
    capped = min(dimension.floors) >= 0 and wanted[1] < dimension.values
    return int(wanted[1]) + 1 if capped else dimension.values
