"""Other ways to sample `same_hand`, and to sample or count `holdem_all_in`."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb

MINE, THEIRS = ("As", "Ks"), ("Qh", "Qd")


def same_hand_in_python(trials: int) -> float:
    deck, hits = [1, 1, 2, 2, 3, 3, 4, 4, 5, 5], 0
    for _ in range(trials):
        random.shuffle(deck)
        hands = Counter(tuple(sorted(deck[n : n + 2])) for n in range(0, 10, 2))
        hits += max(hands.values()) >= 2
    return hits / trials


def holdem_with_eval7(trials: int) -> float:
    """The chance of a win, and half that of a tie."""
    import eval7

    return eval7.py_hand_vs_range_monte_carlo(list(map(eval7.Card, MINE)), eval7.HandRange("".join(THEIRS)), [], trials)


def holdem_with_phevaluator() -> tuple[Fraction, Fraction]:
    """The chances of a win and of a tie."""
    from phevaluator import Card
    from phevaluator._pheval import evaluate_7cards

    held = a, b, c, d = [int(Card(card)) for card in MINE + THEIRS]
    wins = ties = 0
    for v, w, x, y, z in combinations([card for card in range(52) if card not in held], 5):
        lead = evaluate_7cards(c, d, v, w, x, y, z) - evaluate_7cards(a, b, v, w, x, y, z)
        wins += lead > 0
        ties += lead == 0
    return Fraction(wins, comb(48, 5)), Fraction(ties, comb(48, 5))
