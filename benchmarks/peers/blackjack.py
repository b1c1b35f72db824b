"""The value of single-deck blackjack by a memoised solver written for it alone, in fractions.

The player only hits or stands. The dealer stands on all 17s and does not peek, and a natural is an ordinary 21.
"""

from fractions import Fraction
from functools import cache

DECK = (4,) * 9 + (16,)


def score(hard, ace):
    return hard + 10 if ace and hard <= 11 else hard


def solve():
    @cache
    def draws(deck):
        size = sum(deck)
        return [(i + 1, Fraction(n, size), (*deck[:i], n - 1, *deck[i + 1 :])) for i, n in enumerate(deck) if n]

    @cache
    def stand(deck, hard, ace, player):
        value = 0
        for card, chance, rest in draws(deck):
            total, soft = hard + card, ace or card == 1
            dealer = total + 10 if soft and total <= 11 else total
            if dealer < 17:
                value += chance * stand(rest, total, soft, player)
            elif dealer > 21 or dealer < player:
                value += chance
            elif dealer > player:
                value -= chance
        return value

    @cache
    def play(deck, hard, ace, up):
        hit = sum(
            chance * (play(rest, hard + card, ace or card == 1, up) if hard + card <= 21 else -1)
            for card, chance, rest in draws(deck)
        )
        return max(hit, stand(deck, up, up == 1, max(score(hard, ace), 16)))

    return sum(
        p * q * r * play(rest, first + second, 1 in (first, second), up)
        for up, p, after_up in draws(DECK)
        for first, q, after_first in draws(after_up)
        for second, r, rest in draws(after_first)
    )
