"""Real games, written from the manual alone. Each is checked by counting, brute force or a plain simulation."""

import math
import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import comb
from pathlib import Path

import pytest

from deckodds import Model

DECK = list(product(range(2, 15), "CDHS"))


def model(name):
    return Model.from_file(Path(__file__).parent / "models" / f"{name}.odds")


def counted(name, **params):
    result = model(name).run(params, jobs=1)
    assert result.method == "exact"
    return result


def simulated(name):
    return model(name).run(method="simulate", trials=100_000, seed=1, jobs=1)


def shares(values):
    counts = Counter(values)
    return {value: Fraction(n, counts.total()) for value, n in counts.items()}


def played(play, trials=10_000):
    dice = random.Random(1)
    return [play(dice) for _ in range(trials)]


def assert_close(found, expected, trials=100_000):
    assert abs(found - expected) < 4.5 * math.sqrt(expected * (1 - expected) / trials)


def assert_as_played(answer, values):
    for value, share in shares(values).items():
        if share > 0.005:
            assert_close(answer[value], share, len(values))


def test_baccarat():
    ways = {"banker": 2_292_252_566_437_888, "player": 2_230_518_282_592_256, "tie": 475_627_426_473_216}
    assert counted("baccarat")["winner"].outcomes == {side: Fraction(n, math.perm(416, 6)) for side, n in ways.items()}


def test_uno_opening():
    # A stuck hand holds j of the numbers that miss the top card, and otherwise action cards of the other colours.
    stuck = sum(
        Fraction(comb(missing, j) * comb(18, 7 - j), comb(108, 7)) * Fraction(tops, 76 - j)
        for tops, missing in [(72, 51), (4, 54)]
        for j in range(8)
    )
    assert_close(simulated("uno_opening")["can play"].probability, 1 - stuck)


def test_gin_rummy_meld():
    def has_meld(dice):
        hand = set(dice.sample(DECK, 10))
        run = any({(rank + 1, suit), (rank + 2, suit)} <= hand for rank, suit in hand)  # 2 to 14 stand for A to K
        return run or max(Counter(rank for rank, _ in hand).values()) >= 3

    result = simulated("gin_rummy_meld")
    no_set = sum(comb(13, n) * 6**n * comb(13 - n, 10 - 2 * n) * 4 ** (10 - 2 * n) for n in range(6))
    assert_close(result["a set"].probability, 1 - no_set / comb(52, 10))
    assert_as_played(result["a meld"], played(has_meld))


CATEGORIES = ["high card", "pair", "two pair", "three of a kind", "straight", "flush", "full house", "four of a kind"]
BY_GROUPS = {(1, 1, 1, 2): 1, (1, 2, 2): 2, (1, 1, 3): 3, (2, 3): 6, (1, 4): 7}


def category(cards):
    ranks = sorted(rank for rank, _ in cards)
    if len(set(ranks)) < 5:
        return BY_GROUPS[tuple(sorted(map(ranks.count, set(ranks))))]
    straight, flush = ranks[4] - ranks[0] == 4 or ranks == [2, 3, 4, 5, 14], len({suit for _, suit in cards}) == 1
    return 8 if straight and flush else 5 if flush else 4 if straight else 0


def test_omaha_flop():
    hand, flop = [(14, "S"), (13, "S"), (12, "H"), (11, "H")], [(10, "S"), (9, "S"), (2, "D")]
    best = [
        max(category(two + three) for two in combinations(hand, 2) for three in combinations([*flop, *more], 3))
        for more in combinations(set(DECK) - {*hand, *flop}, 2)
    ]
    assert counted("omaha_flop")["hand"].outcomes == shares([*CATEGORIES, "straight flush"][n] for n in best)


def test_three_card_poker():
    def won(dealer):
        ranks = sorted((rank for rank, _ in dealer), reverse=True)
        straight = ranks[0] - ranks[2] == 2 or ranks == [14, 3, 2]
        if straight or len(set(ranks)) < 3 or len({suit for _, suit in dealer}) == 1 or ranks > [12, 6, 4]:
            return -2
        return 1 if ranks[0] < 12 else 0 if ranks == [12, 6, 4] else 2

    dealers = combinations(set(DECK) - {(12, "S"), (6, "H"), (4, "D")}, 3)
    assert counted("three_card_poker")["won"].outcomes == shares(map(won, dealers))
    assert counted("three_card_poker", names=["QS", "6H", "3D"])["won"].outcomes == {
        -1: 1
    }  # Q-6-4 is the least to play


def test_euchre_trumps():
    result = counted("euchre_trumps")  # whatever is turned, six of the other 23 cards are trumps
    trumps = {n + 1: Fraction(comb(6, n) * comb(17, 5 - n), comb(23, 5)) for n in range(6)}
    assert result["dealer's trumps"].outcomes == trumps
    assert result["dealer has both bowers"].probability == Fraction(1 * 5 * 22 + 5 * 5 * 4, 6 * 23 * 22)
    void = sum((-1) ** (n + 1) * comb(3, n) * Fraction(comb(17, 5 * n), comb(23, 5 * n)) for n in (1, 2, 3))
    assert result["somebody has no trump"].probability == void


def test_klondike_opening():
    def no_move(dice):
        tops = {(rank, suit in "DH") for rank, suit in dice.sample(DECK, 7)}
        return not any(rank == 14 or (rank + 1, not red) in tops for rank, red in tops)

    result = simulated("klondike_opening")
    assert_close(result["an ace shows"].probability, 1 - comb(48, 7) / comb(52, 7))
    assert_as_played(result["no move"], played(no_move))


def test_slay_the_spire():
    def turns(dice):
        deck, discard, left, vulnerable, turn = dice.sample("SSSSSDDDDBA", 11), [], 42, 0, 0
        while left > 0:
            if len(deck) < 5:
                deck, discard = deck + dice.sample(discard, len(discard)), []
            hand, deck, turn = deck[:5], deck[5:], turn + 1
            for card in ["B", "S"][: 1 + ("S" in hand)] if "B" in hand else ["S"] * min(3, hand.count("S")):
                left -= {"B": 8, "S": 6}[card] * (1.5 if vulnerable > 0 else 1)
                vulnerable += 2 * (card == "B")
            vulnerable = max(vulnerable - 1, 0)
            discard += [card for card in hand if card != "A"]
        return turn

    assert_as_played(counted("slay_the_spire")["turns"], played(turns))


def test_love_letter_guard():
    deck = [1] * 5 + [2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8]
    hits = ways = 0
    for seen in combinations(deck, 5):  # the best guess is the card of which most are among the eleven unseen
        holding_a_guard = sum(1 in mine for mine in combinations(seen, 2))
        hits += holding_a_guard * max(deck.count(card) - seen.count(card) for card in range(2, 9))
        ways += holding_a_guard * 11
    assert counted("love_letter_guard")["the guess is right"].probability == Fraction(hits, ways)


def test_yahtzee():
    @cache
    def chance(kept, rolls):
        """Keeping the largest set of equal dice is best."""
        if not rolls:
            return kept == 5
        largest = shares(max(Counter((0,) * kept + new).values()) for new in product(range(6), repeat=5 - kept))
        return sum(share * chance(size, rolls - 1) for size, share in largest.items())

    assert counted("yahtzee")["yahtzee"].probability == chance(0, 3)


def test_catan_development():
    def bought(dice):
        deck = dice.sample("K" * 14 + "V" * 5 + "-" * 6, 24)
        for n in range(1, 12):
            mine, theirs = deck[: 2 * n : 2], deck[1 : 2 * n : 2]
            if mine.count("V") + 2 * (mine.count("K") > max(2, theirs.count("K"))) >= 3:
                return n
        return 12

    result = counted("catan_development")
    assert_as_played(result["cards bought"], played(bought))
    assert result["cards bought"][3] == Fraction(comb(5, 3), comb(25, 3))


def test_booster_box():
    result = counted("booster_box")
    chase = 1 - Fraction(139, 140) ** 36
    assert result["the chase mythic"].probability == chase
    assert result["different mythics"].mean == 20 * chase


def test_hearts_first_trick():
    def winner_has_queen(dice):
        deck = dice.sample(DECK, 52)
        seat = {card: n // 13 for n, card in enumerate(deck)}
        others = [(rank, "C") for rank in range(3, 15) if seat[rank, "C"] != seat[2, "C"]]
        return seat[max(others, default=(2, "C"))] == seat[12, "S"]

    result = simulated("hearts_first_trick")
    void = sum((-1) ** (n + 1) * comb(4, n) * comb(52 - 13 * n, 13) for n in (1, 2, 3)) / comb(52, 13)
    assert_close(result["somebody cannot follow"].probability, void)
    assert_close(result["the winning club"][14], 39 / 51)
    assert_as_played(result["the winner holds the queen of spades"], played(winner_has_queen, 4_000))


@pytest.mark.slow
def test_incan_gold():
    @cache
    def worth(treasures, hazards):
        drawn = sum(worth(treasures[:n] + treasures[n + 1 :], hazards) for n in range(len(treasures)))
        if hazards < 5:
            drawn += 3 * (5 - hazards) * worth(treasures, hazards + 1)
        return max(Fraction(124 - sum(treasures)), Fraction(drawn, len(treasures) + 15 - hazards))

    assert counted("incan_gold")["gems"].mean == worth((1, 2, 3, 4, 5, 5, 7, 7, 9, 11, 11, 13, 14, 15, 17), 0)


def test_casino_war():
    second_tie = Fraction(22 * 21 + 12 * 24 * 23, 310 * 309)
    war = (1 + second_tie) / 2 - (1 - second_tie)
    assert counted("casino_war")["won"].mean == Fraction(23, 311) * war
