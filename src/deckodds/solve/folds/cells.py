"""Puts a deck in the order in which a scan goes through it, joining the kinds that have the same effect."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from deckodds.ir.expr import Expr
from deckodds.ir.types import Value
from deckodds.solve.folds.fold import Fold

Effect: TypeAlias = tuple[Value, tuple[int, ...]] | None
"""What a card does to a fold: its key in the column, and what it adds at each seat. None if nothing."""


class Cell(NamedTuple):
    """Cards that no fold tells apart."""

    copies: int
    effects: tuple[Effect, ...]
    """By fold."""
    extras: tuple[int, ...]
    """By fold, what the known cards of these kinds add."""


class Layout:
    """The order is that of the keys of the fold that needs one most, then that in which folds finish soonest."""

    def __init__(self, folds: Sequence[Fold], seats: int, kinds: int) -> None:
        self.folds = folds
        columns = [_effects(fold, seats, kinds) for fold in folds]
        rows = list(zip(*columns, strict=True)) if folds else [()] * kinds
        priority = sorted(range(len(folds)), key=lambda number: _need_for_order(folds[number]), reverse=True)
        places = [(number, _places(folds[number], columns[number])) for number in priority]
        self.effects = sorted(
            dict.fromkeys(rows),
            key=lambda row: ([place[row[number]] for number, place in places], [effect or () for effect in row]),
        )
        position = {row: at for at, row in enumerate(self.effects)}
        self.cell_of = [position[row] for row in rows]

    def cells(self, source: Value, piles: Mapping[Expr, Value]) -> list[Cell]:
        """The cells that hold cards of the source, or of the folds' known piles, whose values are in `piles`."""
        copies: dict[int, int] = {}
        for kind, n in source:
            copies[self.cell_of[kind]] = copies.get(self.cell_of[kind], 0) + n
        nothing = (0,) * len(self.folds)
        extras: dict[int, list[int]] = {}
        for number, fold in enumerate(self.folds):
            for pile, weights in fold.known:
                for kind, n in piles[pile]:
                    extras.setdefault(self.cell_of[kind], list(nothing))[number] += n * weights[kind]
        return [
            Cell(copies.get(at, 0), self.effects[at], tuple(extras.get(at, nothing)))
            for at in sorted(copies.keys() | extras.keys())
        ]


@lru_cache(maxsize=32)
def layout(folds: tuple[Fold, ...], seats: int, kinds: int) -> Layout:
    return Layout(folds, seats, kinds)


def _effects(fold: Fold, seats: int, kinds: int) -> list[Effect]:
    tables = dict(fold.hands)
    by_seat = zip(*[tables.get(seat) or (0,) * kinds for seat in range(seats)], strict=True)
    if fold.keys is None:
        return [(0, weights) if any(weights) else None for weights in by_seat]
    return [
        (key, weights) if key is not None and (fold.known or any(weights)) else None
        for key, weights in zip(fold.keys, by_seat, strict=True)
    ]


def _need_for_order(fold: Fold) -> tuple[int, int]:
    if fold.keys is None:
        return 0, 0
    if fold.op == "poker":
        return 4, 0
    if fold.op == "best" and (fold.detail.stop == 1 or not fold.detail.summed):
        return 1, 0
    return 2, 2 * len(set(fold.keys)) + (fold.op in ("run", "best"))


def _places(fold: Fold, effects: Sequence[Effect]) -> dict[Effect, int]:
    """Where the fold would like each effect to come. Cards that do nothing come last."""
    descending = fold.op == "poker" or (fold.op == "best" and fold.detail.high)
    keys = sorted({effect[0] for effect in effects if effect}, reverse=descending)
    place = {key: at for at, key in enumerate(keys)}
    return {effect: place[effect[0]] if effect else len(keys) for effect in effects}
