"""`dice` and `poker_range`."""

from fractions import Fraction

import pytest

from deckodds import InputError, language
from deckodds.control import Control
from deckodds.poker_ranges import hands_in
from deckodds.solve.planner import count
from tests.generate import engines
from tests.generate.compare import check, compiled

GUESS = """
you = Player("you")
first = dice(2, sides=3, face_down=True)
second = dice(1 + (sum(first.value) > 4), sides=2)
right = you.choose([2, 3, 4, 5, 6]) == sum(first.value)
you.maximize(right)
ask("right", right)
"""


def chances(text):
    return count(compiled(text), Control()).chances[0]


@pytest.mark.parametrize(
    ("asked", "chance"),
    [
        ("largest_group(dice(5).value) == 5", Fraction(1, 6**4)),
        ("sum(dice(2, sides=10).value) == 20", Fraction(1, 100)),
        ("6 in dice(roll(2))", (Fraction(1, 6) + Fraction(11, 36)) / 2),
        ("dice(0) == Pile()", 1),
        ("dice(2) == Pile([1, 2])", Fraction(1, 18)),
        ("dice(400, 2).count(1) == 0", Fraction(1, 2**400)),
        ("standard().draw(2) in poker_range('QQ+, AK')", Fraction(34, 1326)),
    ],
)
def test_known_chances(asked, chance):
    assert chances(f'ask("q", {asked})')[True] == chance


def test_dice_that_lie_face_down_are_not_seen():
    assert chances(GUESS)[True] == Fraction(3 + 2, 9)
    assert check(GUESS, engines.ALL_ON | engines.ALL_OFF) is None


@pytest.mark.parametrize(
    ("text", "hands"),
    [
        *[("TT+", 30), ("AQs+", 8), ("KQ", 16), ("QKo", 12), ("99-77", 18), ("A5s-A2s", 16), ("T9s-65s", 20)],
        *[("AhKh", 1), ("AK+", 16), ("K9o+", 48), ("aa kk, AsAh", 12), ("22+ A2+ K2+ 32", 78 + 24 * 16)],
    ],
)
def test_a_range_holds_the_hands_that_the_oracle_finds(text, hands):
    assert len(hands_in(text)) == hands
    assert check(f'ask("hands", poker_range("{text}"))', engines.ALL_ON) is None


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("poker_range('')", "holds no hands"),
        ("poker_range('AA, 1010')", '"1010" in this poker range is not a hand'),
        ("poker_range('AA-')", "is not a hand"),
        ("poker_range('AhAh')", "one card twice"),
        ("poker_range('AAs')", "marks a pair"),
        ("poker_range('76s+')", "different hands to different players"),
        ("poker_range('A5s-A2o')", "do not belong together"),
        ("poker_range('AA-AK')", "do not belong together"),
        ("poker_range(5)", "must be a text"),
        ("dice(-1)", "cannot be -1"),
        ("dice(1.5)", "whole number"),
        ("dice(2, sides=0)", "at least one side"),
        ("dice(2, sides=roll(6))", "must be known before play"),
        ("dice(2, face_down=1)", "True or False"),
    ],
)
def test_a_mistake_has_a_place_and_a_cause(call, words):
    with pytest.raises(InputError, match=words) as caught:
        language.parse(f'\nask("q", len({call}))').compile()
    assert caught.value.place.line == 2
