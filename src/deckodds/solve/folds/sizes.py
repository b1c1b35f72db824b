"""One scan for several sizes of a hand, as when one question is asked on every turn.

The deck is padded with blanks and the largest hand is dealt. Those that hold k blanks are the hands of k cards fewer.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from deckodds.ir.build import bundle
from deckodds.ir.expr import Expr
from deckodds.ir.types import INT, Value
from deckodds.meter import Meter
from deckodds.solve.folds.binomials import choose
from deckodds.solve.folds.cells import Cell
from deckodds.solve.folds.fold import Fold
from deckodds.solve.folds.formula import slot
from deckodds.solve.folds.named_seats import count_named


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
        bundle(*[formula, held]), {**folds, Fold("sum", INT, ()): held}, padded, [largest, others], meter
    )
    counts: dict[int, dict[Value, int]] = {}
    for (value, missing), ways in deals.items():
        counts.setdefault(largest - missing, {})[value] = ways // choose(blanks, missing)
    return counts
