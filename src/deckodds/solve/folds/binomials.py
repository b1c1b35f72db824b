"""The counting numbers that a pass through the deck needs."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache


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
