"""The error of the difference between two simulations that shared their random numbers.

Their trials come in batches that end at the same places. A batch moves each figure by some amount, and how far those
two amounts differ from batch to batch gives the error, however alike or unlike the plays were.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import TypeAlias

from deckodds.answers.intervals import Z, student
from deckodds.answers.tally import Tally
from deckodds.ir.types import Value

Part: TypeAlias = Callable[[Value], tuple[int | Fraction, int]]
"""What a play with this answer adds to the top and to the bottom of a figure."""

_FEWEST_BATCHES = 10


class Batched:
    """One figure of one simulation."""

    def __init__(self, answer: Tally, part: Part, half_width: float) -> None:
        self.ends = [end for end, _ in answer._batches]
        sums = [_sums(counts, part) for _, counts in answer._batches]
        top, bottom = (sum(pair[half] for pair in sums) for half in (0, 1))

        def move(its_top: int | Fraction, its_bottom: int) -> float:
            return float((its_top - Fraction(top, bottom) * its_bottom) / bottom)

        self.moves, self.shares = [move(*pair) for pair in sums], [float(pair[1] / bottom) for pair in sums]
        of_plays = [move(*part(value)) for value in {value for _, counts in answer._batches for value in counts}]
        self.one_play = max(of_plays) - min(of_plays) or half_width / Z**2
        """The most that one play may move the figure."""

    def may_cut(self, end: int) -> bool:
        return end >= self.ends[-1] or end in self.ends

    def merged(self, values: list[float], cuts: list[int]) -> list[float]:
        sums = [0.0] * len(cuts)
        for end, value in zip(self.ends, values, strict=True):
            sums[bisect_left(cuts, end)] += value
        return sums


def paired_error(first: Batched, second: Batched) -> float | None:
    """Half the width of a 95% interval, or None where there are too few batches to tell.

    As in `mean_interval`, it is widened for plays that differ and may be commoner than they looked.
    """
    cuts = sorted(end for end in {*first.ends, *second.ends} if first.may_cut(end) and second.may_cut(end))
    batches = min(1 / math.fsum(share**2 for share in side.merged(side.shares, cuts)) for side in (first, second))
    if batches < _FEWEST_BATCHES:
        return None
    spread = math.dist(first.merged(first.moves, cuts), second.merged(second.moves, cuts))
    error = student(int(batches) - 1) * spread * math.sqrt(batches / (batches - 1))
    pull = Z**2 * max(first.one_play, second.one_play) / 2
    return pull + math.hypot(error, pull)


def _sums(counts: Mapping[Value, int], part: Part) -> tuple[int | Fraction, int]:
    parts = [(part(value), times) for value, times in counts.items()]
    return sum(top * times for (top, _), times in parts), sum(bottom * times for (_, bottom), times in parts)
