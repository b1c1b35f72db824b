"""Textbook problems of different kinds: the answer that a book gives, and the working that it would print."""

from fractions import Fraction
from math import comb

import pytest

from deckodds import Model
from tests.working.checks import check

PROBLEMS = {
    "at least one ace": (
        'ask("an ace", standard().draw(5).count(rank=14) >= 1)',
        1 - Fraction(comb(48, 5), comb(52, 5)),
        ["aces (4 cards", "count the opposite", "all 2,598,960 minus no aces C(48,5) -1,712,304"],
    ),
    "a full house": (
        'ask("full house", groups(standard().draw(5).rank) == [3, 2])',
        Fraction(3744, 2598960),
        ["3 of one rank, 2 of a second rank 13 × 12 × C(4,3) × C(4,2) 3,744"],
    ),
    "lands": (
        'deck = sum([cards(12, name, type="land", cost=0) for name in ["Island", "Mountain"]], Pile())\n'
        'deck += cards(20, "Bolt", type="instant", cost=1) + cards(16, "Ogre", type="creature", cost=3)\n'
        'ask("three lands", deck.draw(7).count(type="land") == 3)',
        Fraction(comb(24, 3) * comb(36, 4), comb(60, 7)),
        ["3 lands, 4 other cards C(24,3) × C(36,4)"],
    ),
    "two urns": (
        'first = chance(1 / 2)\nurn = Pile({"red": 3, "blue": 1}) if first else Pile({"red": 1, "blue": 3})\n'
        'given(urn.draw().name == "red")\nask("the first urn", first)',
        Fraction(3, 4),
        ["first 1/2 3/4 3/8 yes", "not first 1/2 1/4 1/8 no", "total 1 1/2", "(1/2 × 3/4) / (1/2) = 3/4"],
    ),
    "a medical test": (
        'ill = chance(0.01)\npositive = chance(0.9 if ill else 0.05)\nif positive:\n    ask("ill", ill)',
        Fraction(2, 13),
        ["ill 1/100 9/10 9/1000 yes", "not ill 99/100 1/20 99/2000 no", "117/2000, is the chance that the condition"],
    ),
    "the host opens a door": (
        "car = roll(3)\nopened = 5 - car if car > 1 else 1 + roll(2)\ngiven(opened == 3)\nask('switch', car == 2)",
        Fraction(2, 3),
        ["car = 1 1/3 1/2 1/6 no", "car = 2 1/3 1 1/3 yes", "car = 3 1/3 0 0"],
    ),
    "waiting for an ace": (
        'deck = standard()\nturned = 1\nwhile deck.draw().rank != 14:\n    turned += 1\nask("cards turned", turned)',
        Fraction(53, 5),
        ["1 1 4/52", "4/51", "4/4", "the mean is 53/5 = 10.6", "the number of cards that are left"],
    ),
    "a six in four rolls": (
        'ask("a six", any(roll(6) == 6 for _ in range(4)))',
        Fraction(671, 1296),
        ["(5/6)^4 = 625/1296", "1 − 625/1296 = 671/1296"],
    ),
    "a double six in 24 throws": (
        'ask("a double six", sum([roll(6) + roll(6) == 12 for _ in range(24)]) >= 1)',
        1 - Fraction(35, 36) ** 24,
        ["(35/36)^24 = 0.508596", "49.1404%"],
    ),
    "two dice, given a six": (
        'a, b = roll(6), roll(6)\ngiven(a == 6 or b == 6)\nask("eight", a + b == 8)',
        Fraction(2, 11),
        ["6 × 6 = 36 equally likely outcomes", "holds in 11 of them. Only those count, so that is the denominator"],
    ),
    "an ace and a heart": (
        'hand = standard().draw(2)\nask("both", hand.count(rank=14) >= 1 and hand.count(suit="hearts") >= 1)',
        Fraction(51 + 3 * 12, 1326),
        ["1 other heart, 1 other ace", "at least 1 ace in hand", "at least 1 heart in hand"],
    ),
    "the mean number of face cards": (
        'ask("face cards", standard().draw(3).count(rank=[11, 12, 13]))',
        Fraction(9, 13),
        ["2 face cards, 1 other card C(40,1) × C(12,2)"],
    ),
}


@pytest.mark.parametrize("name", PROBLEMS)
def test_a_problem_is_worked_as_a_teacher_would(name):
    model, expected, lines = PROBLEMS[name]
    working = Model(model).explain()
    (answer,) = working.result.answers
    said = " ".join(str(working).split())

    assert (answer.mean if answer.kind == "number" else answer.probability) == expected
    assert check(working) == [answer.label]
    assert [line for line in lines if line not in said] == []
    assert [word for word in ("rank 14", "like ", " more", "2D/", "cost 0", "independent") if word in said] == []
