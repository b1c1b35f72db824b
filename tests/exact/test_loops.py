"""Loops that return to a state."""

from fractions import Fraction

import pytest

from deckodds.control import Control
from deckodds.errors import LimitError
from deckodds.meter import Meter
from deckodds.solve.states.linear import solve_linear
from tests.exact.known import answers, assert_known


@pytest.mark.parametrize("name", ["pokemon_mulligan_and_prizes", "magic_bazaar_serum_powder"])
def test_known_case(name):
    assert_known(name)


def test_gamblers_ruin():
    found = answers("""
        purse = 30
        while 0 < purse < 100:
            purse += 1 if chance(2 / 5) else -1
        ask("rich", purse == 100)
    """)
    odds = Fraction(3, 2)
    assert found["rich"][True] == (odds**30 - 1) / (odds**100 - 1)


def test_a_cycle_inside_a_cycle():
    found = answers("""
        face = 6
        while face >= 4:
            face = roll(6)
            while face == 1:
                face = roll(4)
        ask("face", face)
    """)
    assert found["face"] == {2: Fraction(1, 2), 3: Fraction(1, 2)}


def test_a_question_and_a_given_inside_a_cycle():
    found = answers("""
        asked = False
        while True:
            face = roll(4)
            given(face != 4)
            if face == 1:
                break
            if not asked:
                ask("first miss", face)
                asked = True
    """)
    assert found["first miss"] == {2: Fraction(1, 4), 3: Fraction(1, 4)}


def test_a_dense_system():
    size = 40
    rows = [{j: Fraction(1 + (i * j) % 5, 6 * size) for j in range(size)} for i in range(size)]
    constants = [[Fraction(i), Fraction(1, i + 1)] for i in range(size)]
    solved = solve_linear([dict(row) for row in rows], [list(c) for c in constants], Meter(Control()))
    for row, constant, x in zip(rows, constants, solved, strict=True):
        assert x == [constant[n] + sum(factor * solved[j][n] for j, factor in row.items()) for n in (0, 1)]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('x = roll(1000)\nwhile x == 7:\n    pass\nask("x", x)', 2),
        ('x = roll(6)\nask("x", x)\nwhile roll(x) < 2:\n    pass', 3),
        ('x = roll(3)\nwhile x > 1:\n    x = 1 + roll(2)\n    while roll(2) == 1:\n        pass\nask("x", x)', 2),
        ('x = roll(3)\nwhile x > 1:\n    x -= 1\n    while roll(x) == 1:\n        pass\nask("x", x)', 4),
    ],
)
def test_a_play_that_never_ends_is_reported_at_its_loop(text, line):
    with pytest.raises(LimitError, match="never leave") as raised:
        answers(text)
    assert raised.value.place.line == line


def test_a_long_loop_needs_no_stack():
    found = answers('n = roll(2)\nwhile n < 5000:\n    n += 2\nask("n", n)')
    assert found["n"] == {5000: Fraction(1, 2), 5001: Fraction(1, 2)}
