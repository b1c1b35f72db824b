"""Models that once got a wrong answer or a refusal, with their right values."""

from fractions import Fraction

import pytest

from tests import generate
from tests.generate import engines
from tests.generate.compare import check, compiled, counted
from tests.generate.engines import ways

GUESS_THE_SECRET = """
you = Player("you")
deck = Pile([1, 2])
secret = deck.draw(face_down=True)
{}
right = you.choose([1, 2]) == secret.value
you.maximize(right)
ask("q", right)
"""
EVEN = {True: "1/2", False: "1/2"}

MODELS = {
    "reversed reads the list as it goes": (
        'x = [1, roll(2)]\nbackwards = reversed(x)\nx[0] = 9\nask("q", list(backwards))',
        {(1, 9): "1/2", (2, 9): "1/2"},
    ),
    "a loop over reversed sees changes": (
        'x = [1, roll(2)]\nfor item in reversed(x):\n    x[0] += item\nask("q", x[0])',
        {4: "1/2", 6: "1/2"},
    ),
    "sorted keeps the same inner lists": (
        'row = [roll(2)]\nrows = sorted([[6], row])\nrows[0][0] += 10\nask("q", row[0])',
        {11: "1/2", 12: "1/2"},
    ),
    "covers may want a drawn value": (
        'deck = grid(color=["red", "blue"], number=[1, 2])\ntop = deck.draw()\n'
        'ask("q", covers(deck.draw(2).color, ["red", top.color]))',
        {True: "1/3", False: "2/3"},
    ),
    "a draw does not show where a layer ends": (GUESS_THE_SECRET.format("deck.put_on_top(secret)\ndeck.draw(2)"), EVEN),
    "a draw does not show where a refill begins": (
        GUESS_THE_SECRET.format("(Pile() + secret).draw(2, refill=deck)"),
        EVEN,
    ),
}


@pytest.mark.parametrize("name", MODELS)
def test_the_right_answer(name):
    text, known = MODELS[name]
    assert counted(compiled(text)).chances == {"q": {value: Fraction(chance) for value, chance in known.items()}}
    assert check(text, engines.ways(), simulate=True) is None


def test_a_count_in_which_lumping_leaves_no_question():
    assert check(generate.model(13263, "hands"), ways()) is None
