"""The work and memory that a sweep uses, and the counting numbers that it needs."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from deckodds.control import Control, OverBudget
from deckodds.errors import LimitError
from deckodds.meter import MEMORY_LIMIT

_MOST_BITS = 500_000
BATCH = 5_000
"""The work that is done between two looks at the clock."""


class Meter:
    def __init__(self, control: Control) -> None:
        self.control = control
        self._unpaid = 0.0

    def spend(self, work: float) -> None:
        self._unpaid += work
        if self._unpaid > BATCH:
            self.settle()

    def settle(self) -> None:
        work, self._unpaid = self._unpaid, 0.0
        self.control.spend(math.ceil(work))

    def begin_step(self, at: int, steps: int, work: float) -> None:
        """Give up early if a step of this much work, and a modest share of it for each later one, cannot fit."""
        if work > BATCH:
            self.control.expect(work * max(1, (steps - at) / 4))
            self.control.report("going through the deck", at / steps)

    def admit(self, sizes: Sequence[int]) -> None:
        """Stop if the deals into hands of these sizes are too many even to write down in reasonable time."""
        cards = sum(sizes)
        bits = sum([size * (math.log2(cards) - math.log2(size) + 2) for size in sorted(sizes)[:-1] if size])
        self.hold(math.inf if bits > _MOST_BITS else 0)

    def hold(self, size: float) -> None:
        """Stop if this many bytes are too many."""
        if size <= MEMORY_LIMIT:
            return
        if self.control.budget < math.inf:
            raise OverBudget
        raise LimitError(
            f"counting these hands needs more than {MEMORY_LIMIT / 1e6:,.0f} MB of memory",
            hint="use --method simulate, or ask about fewer things at once",
        )


def choose(n: int, k: int) -> int:
    """The binomial coefficient. Large ones are asked for in runs, so they come from a whole row."""
    return _row(n)[min(k, n - k)] if 200 < k < n - 200 and n <= 30_000 else math.comb(n, k)


def binomials(n: int, fewest: int, most: int) -> Iterator[tuple[int, int]]:
    """Each (k, n choose k) in the range.

    >>> list(binomials(5, 1, 3))
    [(1, 5), (2, 10), (3, 10)]
    """
    ways = math.comb(n, fewest)
    for k in range(fewest, most + 1):
        yield k, ways
        ways = ways * (n - k) // (k + 1)


@lru_cache(maxsize=2)
def _row(n: int) -> list[int]:
    return [ways for _, ways in binomials(n, 0, n // 2)]


def multinomial(sizes: Iterable[int]) -> int:
    """The ways to deal different cards into hands of these sizes.

    >>> multinomial([2, 1, 1])
    12
    """
    ways, cards = 1, 0
    for size in sizes:
        cards += size
        ways *= choose(cards, size)
    return ways
