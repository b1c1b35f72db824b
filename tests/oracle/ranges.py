"""Poker ranges, by asking of each starting hand whether some part of the text covers it."""

import itertools

from tests.oracle.piles import pile_of

RANKS = "23456789TJQKA"


def _shape(written):
    high, low = sorted((RANKS.index(letter) + 2 for letter in written[:2]), reverse=True)
    return high, low, written[2:]


def _covers(part, lower, higher):
    if part in (lower.name + higher.name, higher.name + lower.name):
        return True
    if part[1] not in RANKS:
        return False
    ends = sorted(map(_shape, part.rstrip("+").split("-")))
    (high, low, suits), (top_high, top_low, _) = ends[0], ends[-1]
    if part.endswith("+"):
        top_high, top_low = (14, 14) if high == low else (high, high - 1)
    in_step = high == top_high or higher.rank - lower.rank == high - low
    suited = "S" if lower.suit == higher.suit else "O"
    return high <= higher.rank <= top_high and low <= lower.rank <= top_low and in_step and suits in ("", suited)


def hands_of(text, deck):
    parts = text.upper().replace(",", " ").split()
    return [pile_of(two) for two in itertools.combinations(deck, 2) if any(_covers(part, *two) for part in parts)]
