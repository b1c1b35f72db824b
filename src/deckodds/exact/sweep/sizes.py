"""One sweep for several sizes of a hand, as when one question is asked on every turn.

The deck is padded with blanks and the largest hand is dealt. Those that hold k blanks are the hands of k cards fewer.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from deckodds.exact.sweep.cells import Cell
from deckodds.exact.sweep.folds import Fold
from deckodds.exact.sweep.formula import bundle, slot
from deckodds.exact.sweep.meter import Meter, choose
from deckodds.exact.sweep.named import count_named
from deckodds.program.expr import Expr
from deckodds.program.types import INT, Value


def count_each_size(
    formula: Expr, folds: Mapping[Fold, Expr], cells: Sequence[Cell], sizes: Collection[int], meter: Meter
) -> dict[int, dict[Value, int]]:
    """For each size of the one seat, the deals that give each value of the formula."""
    largest, blanks = max(sizes), max(sizes) - min(sizes)
    held = slot("blanks", INT)
    padded = [Cell(copies, (*effects, None), (*extras, 0)) for copies, effects, extras in cells]
    padded.append(Cell(blanks, (*[None] * len(folds), (0, (1,))), (0,) * (len(folds) + 1)))
    others = sum([cell.copies for cell in padded]) - largest
    deals = count_named(
        bundle([formula, held]), {**folds, Fold("sum", INT, ()): held}, padded, [largest, others], meter
    )
    counts: dict[int, dict[Value, int]] = {}
    for (value, missing), ways in deals.items():
        counts.setdefault(largest - missing, {})[value] = ways // choose(blanks, missing)
    return counts
