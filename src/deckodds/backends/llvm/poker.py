"""The strength of a poker hand, from a mask with 13 bits for each suit. The numbers are those of `ir.poker`.

Nine hands in ten have no flush and no three of a rank. Those take four look-ups and no branch.
"""

from collections.abc import Sequence
from functools import cache

from deckodds.backends.llvm.code import Cell, Code
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.layout import Layout
from deckodds.backends.llvm.tables import look_up, packed
from deckodds.backends.llvm.values import Pile
from deckodds.ir.poker import CATEGORY_STEP

_RANKS = 0x1FFF
_STRONGEST = 9 * CATEGORY_STEP - 1


@cache
def _tables() -> dict[str, bytes]:
    """By mask of ranks: its top five as digits, its best straight's strength, and its top two ranks as a mask."""
    digits, straights, top_two = [0], [0], [0]
    for rank in range(13):
        bit, run = 1 << rank, 0b11111 << rank >> 4
        digits += [(rank + 2) << 16 | lower >> 4 for lower in digits]
        top_two += [bit | (1 << lower.bit_length() >> 1) for lower in range(bit)]
        straight = 4 * CATEGORY_STEP + ((rank + 2) << 16) if rank >= 4 else 0
        straights += [straight if (lower | bit) & run == run else best for lower, best in enumerate(straights)]
    for mask in range(0x100F, 0x2000, 16):
        straights[mask] = straights[mask] or 4 * CATEGORY_STEP + (5 << 16)
    return {"digits": packed(digits, 32), "straight": packed(straights, 32), "top two": packed(top_two, 32)}


def strength(piles: Layout, pile: Pile, table: Sequence[int | None]) -> Int:
    code = piles.code
    bits = [0 if card is None else 1 << (card % 4 * 16 + card // 4) for card in table]
    held = Cell(code, 0, 0)
    piles.visit(pile, lambda card, _: held.set(held.get() | look_up(code, bits, card)))
    mask = held.get()
    valid = mask.ones().equals(pile.size) & (pile.size >= 5) & (pile.size <= 7)
    return valid.choose(_best_five(code, mask), 0).within(0, _STRONGEST)


def _best_five(code: Code, mask: Int) -> Int:
    def read(name: str, ranks: Int) -> Int:
        return code.load(code.offset(code.constant(_tables()[name]), ranks, 4), 0, _STRONGEST, 32)

    def top(ranks: Int, count: int, after: int = 0) -> Int:
        """The highest ranks as digits, following some others."""
        return (read("digits", ranks) >> 4 * after) & ((1 << 4 * count) - 1) << 4 * (5 - after - count)

    def best(ranks: Int) -> Int:
        return (code.int(1) << top(ranks, 1) // 16**4) >> 2

    suits = c, d, h, s = [(mask >> 16 * suit) & _RANKS for suit in range(4)]
    ones, twos = c | d | h | s, (c & d) | (h & s) | ((c | d) & (h | s))
    threes = (c & d & (h | s)) | (h & s & (c | d))
    flush = sum((suit.ones() + 3 & 8 for suit in suits), code.int(0))

    paired = read("top two", twos) & _RANKS
    pairs = paired.ones().within(0, 2)
    kickers = read("digits", ones ^ paired) >> pairs * 4 & (code.int(-1) << pairs * 4)
    result = Cell(code, (pairs * CATEGORY_STEP | read("digits", paired) | kickers).max(read("straight", ones)), 0)
    with code.when(threes | flush):
        fours, trip = c & d & h & s, best(threes)
        suited = sum(((suit.ones() >= 5).choose(suit, 0) for suit in suits), code.int(0)) & _RANKS
        straight_flush = read("straight", suited)
        for held, worth in [
            (threes, top(threes, 1) + top((ones ^ trip) & _RANKS, 2, after=1) + 3 * CATEGORY_STEP),
            (suited, top(suited, 5) + 5 * CATEGORY_STEP),
            (
                threes.choose(twos ^ trip, 0),
                top(threes, 1) + top((twos ^ trip) & _RANKS, 1, after=1) + 6 * CATEGORY_STEP,
            ),
            (fours, top(fours, 1) + top(ones ^ fours, 1, after=1) + 7 * CATEGORY_STEP),
            (straight_flush, straight_flush + 4 * CATEGORY_STEP),
        ]:
            result.set(result.get().max(held.choose(worth, 0)))
    return result.get()
