"""Tells whether a scan can be cheaper than listing the hands. Both estimates are rough, and need only be."""

from __future__ import annotations

import math
from collections.abc import Sequence

from deckodds.ir.expr import Expr
from deckodds.solve.folds.plan import Plan

_USUAL_HAND = 5
_FEWEST_HANDS = 10
_FEWEST_HANDS_WITH_INPUTS = 60
"""A scan with inputs is set up again for each value of them."""


def listing_cost(source: Expr, counts: Sequence[Expr], kinds: int) -> int:
    """The transitions that listing makes, if after each draw it keeps only what is left of the deck."""
    drawn, cost = 0, 0
    copies = [n for _, n in source.data] if source.known else None
    most = math.prod([n + 1 for n in copies]) if copies else None

    def hands(size: int) -> int:
        size = min(size, 64 * kinds)
        if not copies or not most:
            return math.comb(kinds + size - 1, size) if kinds else 1
        size = max(0, min(size, sum(copies) - size))
        return min(math.comb(len(copies) + size - 1, size), math.comb(sum(copies), size), most)

    for size in _sizes(counts):
        cost += hands(drawn) * hands(size)
        drawn += size
    return cost


def is_worthwhile(plan: Plan, listing: int) -> bool:
    counts = _sizes(plan.counts)
    if plan.source.known:
        steps, cards = len(plan.source.data), sum([copies for _, copies in plan.source.data])
    else:
        steps, cards = plan.kinds, sum(counts) + _USUAL_HAND
    fewest = _FEWEST_HANDS_WITH_INPUTS if plan.inputs else _FEWEST_HANDS
    return listing >= fewest and plan.fewest_states(plan.seat_sizes(cards, counts)) * (steps - 1) <= 2 * listing


def is_trifling(counts: Sequence[Expr]) -> bool:
    """Whether at most one card is drawn."""
    return sum(_sizes(counts)) <= 1


def _sizes(counts: Sequence[Expr]) -> list[int]:
    return [max(count.data, 0) if count.known else _USUAL_HAND for count in counts]
