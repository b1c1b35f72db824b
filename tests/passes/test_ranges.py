import pytest

from deckodds.control import Control
from deckodds.errors import InputError
from deckodds.ir.program import Check, Roll
from deckodds.passes.tidy import drop_sure_checks
from deckodds.solve import planner
from tests.passes.models import after, compiled, having, tidied

START = "deck = Pile([1, 2, 2, 3, 5])\nx = roll(3)\n"


@pytest.mark.parametrize(
    ("sure", "unsure"),
    [
        ("y = [4, 5, 6][x - 1]", "y = [4, 5, 6][x]"),
        ("y = [4, 5][x % 2]", "y = [4, 5][x % 3]"),
        ("y = [4, 5][x // 2]", "y = [4, 5][(x + 1) // 2]"),
        ("y = [4, 5][min(x, 1)]", "y = [4, 5][max(x, 1)]"),
        ("y = 6 // (x * x)", "y = 6 // (x * x - 4)"),
        ("y = [4, 5, 6][x] if x < 3 else 0", "y = [4, 5, 6][x] if x <= 3 else 0"),
        ("y = [4, 5, 6][deck.draw(2).count(2)]", "y = [4, 5][deck.draw(2).count(2)]"),
        ("deck.draw(x)\ny = deck.draw(2)", "deck.draw(x)\ny = deck.draw(3)"),
        ("if x > 1:\n    deck.draw(2)\ny = deck.draw(3)", "if x > 1:\n    deck.draw(2)\ny = deck.draw(4)"),
        ("y = roll(deck.draw().value)", "y = roll(deck.draw().value - 1)"),
        ("y = deck.draw(3)\nif 5 in y:\n    y.take(5)", "y = deck.draw(3)\nif 3 in y:\n    y.take(5)"),
    ],
)
def test_only_checks_that_cannot_fail_go(sure, unsure):
    assert not having(after(drop_sure_checks, tidied(f'{START}{sure}\nask("y", y)')), Check)
    with pytest.raises(InputError):
        planner.count(compiled(f'{START}{unsure}\nask("y", y)'), Control())


def test_what_was_kept_only_for_a_check_goes_with_it():
    program = tidied('unused = [4, 5, 6][roll(3) - 1]\nask("y", roll(2))')
    assert len(having(after(drop_sure_checks, program), Roll)) == 1


def test_a_loop_can_take_a_value_out_of_its_first_range():
    text = 'n = 0\nwhile n < 5 and roll(2) == 1:\n    n += 1\nask("y", [1, 2, 3, 4, 5][n])'
    with pytest.raises(InputError):
        planner.count(compiled(text), Control())
