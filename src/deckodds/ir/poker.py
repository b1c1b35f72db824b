"""What a poker hand is worth. This is the definition; the engines have faster ways to the same numbers."""

from collections import Counter
from collections.abc import Iterable

CATEGORIES = (
    "high card", "pair", "two pair", "three of a kind", "straight",
    "flush", "full house", "four of a kind", "straight flush",
)  # fmt: skip
SUITS = ("clubs", "diamonds", "hearts", "spades")
CATEGORY_STEP = 16**5
"""A strength divided by this is the position of its category."""

_KICKERS = {(4,): (7, 1), (3, 2): (6, 0), (3,): (3, 2), (2, 2): (2, 1), (2,): (1, 3), (): (0, 5)}
"""For each shape of groups, strongest first: its category and how many other cards count."""


def code(rank: int, suit: str) -> int:
    """A standard card as a number from 0 to 51."""
    return (rank - 2) * 4 + SUITS.index(suit)


def strength(codes: Iterable[int]) -> int:
    """The best five of 5 to 7 different cards, in hexadecimal digits: the category, then the deciding ranks.

    >>> hex(strength([code(14, "clubs"), code(14, "hearts"), code(9, "clubs"), code(4, "clubs"), code(2, "clubs")]))
    '0x1e9420'
    """
    cards = [(number // 4 + 2, number % 4) for number in codes]
    copies = Counter(rank for rank, _ in cards)
    ranks = sorted(copies, reverse=True)
    best = _digits(4, _straight(ranks)) if _straight(ranks) else 0
    for suit in range(4):
        suited = sorted((rank for rank, its_suit in cards if its_suit == suit), reverse=True)
        if len(suited) >= 5:
            best = _digits(8, _straight(suited)) if _straight(suited) else _digits(5, suited[:5])
    commonest = sorted(ranks, key=copies.__getitem__, reverse=True)
    for shape, (category, kickers) in _KICKERS.items():
        grouped = commonest[: len(shape)]
        if len(grouped) == len(shape) and all(copies[rank] >= size for rank, size in zip(grouped, shape, strict=True)):
            others = [rank for rank in ranks if rank not in grouped]
            best = max(best, _digits(category, grouped + others[:kickers]))
    return best


def _straight(ranks: list[int]) -> list[int]:
    """The top card of the highest straight, if there is one."""
    held = {*ranks, 1} if 14 in ranks else set(ranks)
    return [top for top in range(14, 4, -1) if held.issuperset(range(top - 4, top + 1))][:1]


def _digits(category: int, ranks: list[int]) -> int:
    return category * CATEGORY_STEP + sum(rank << 4 * (4 - position) for position, rank in enumerate(ranks))
