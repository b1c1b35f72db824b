"""What the longer operations mean, on constants. `operations.py` gives each its name."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence

from deckodds.errors import LimitError
from deckodds.ir import poker
from deckodds.ir.types import Value

LONGEST_LIST = 1_000_000
LARGEST_NUMBER_BITS = 100_000


def pile(copies: Iterable[tuple[int, int]]) -> Value:
    """The pile that holds these (kind, copies), added up."""
    counts: dict[int, int] = {}
    for kind, n in copies:
        counts[kind] = counts.get(kind, 0) + n
    return tuple(sorted(item for item in counts.items() if item[1] > 0))


def groups(items: Iterable[Value]) -> tuple[int, ...]:
    """The sizes of the groups of equal items, largest first."""
    return tuple(sorted(Counter(items).values(), reverse=True))


def longest_run(numbers: Iterable[int]) -> int:
    """The most consecutive numbers present."""
    ending_at: dict[int, int] = {}
    for number in sorted(set(numbers)):
        ending_at[number] = ending_at.get(number - 1, 0) + 1
    return max(ending_at.values(), default=0)


def covers(masks: Sequence[int], wanted: Sequence[int]) -> bool:
    """Whether `wanted[i]` different items with bit i set can be found for every i at once (Hall's condition)."""
    return all(
        sum(bool(mask & some) for mask in masks) >= sum(n for bit, n in enumerate(wanted) if some >> bit & 1)
        for some in range(1, 1 << len(wanted))
    )


def power(base: Value, exponent: int) -> Value:
    bits = max(abs(base.numerator), base.denominator).bit_length() - 1
    if bits * exponent > LARGEST_NUMBER_BITS:
        raise LimitError(f"a power has more than {LARGEST_NUMBER_BITS:,} binary digits")
    return base ** max(exponent, 0)


def bounded(items: Iterable[Value]) -> tuple[Value, ...]:
    """The items as a list, unless they are too many to hold."""
    held = tuple(itertools.islice(items, LONGEST_LIST + 1))
    if len(held) > LONGEST_LIST:
        raise LimitError(f"a list has more than {LONGEST_LIST:,} items")
    return held


def members(cards: Value) -> tuple[int, ...]:
    return bounded(itertools.chain.from_iterable(itertools.repeat(kind, n) for kind, n in cards))


def column(table: Value, cards: Value) -> tuple[Value, ...]:
    return tuple(sorted(table[kind] for kind in members(cards) if table[kind] is not None))


def combinations(items: Sequence[Value], size: int) -> tuple[Value, ...]:
    return bounded(itertools.combinations(items, size)) if 0 <= size <= len(items) else ()


def contains(cards: Value, part: Value) -> bool:
    held = dict(cards)
    return all(held.get(kind, 0) >= n for kind, n in part)


def poker_strength(table: Value, cards: Value) -> int:
    codes = {table[kind] for kind, _ in cards} - {None}
    return poker.strength(codes) if 5 <= len(codes) == sum(n for _, n in cards) <= 7 else 0
