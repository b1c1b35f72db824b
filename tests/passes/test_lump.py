from fractions import Fraction

import pytest

from deckodds.control import Control
from deckodds.errors import InputError
from deckodds.passes.lump import lump
from deckodds.solve.states.listing import count_states
from tests.passes.models import after, names, tidied

CHOICE = """
you = Player("you")
right = you.choose([False, True]) == secret
you.maximize(right)
ask("right", right)
"""


def lumped(text):
    return after(lump, tidied(text))


def test_one_count_makes_any_deck_two_kinds():
    assert len(lumped('ask("aces", standard().draw(2).count(rank=14))').kinds) == 2


def test_cards_that_no_constant_holds_go():
    assert names(lumped('ask("ranks", sum(standard().where(suit="clubs", rank=[2, 3]).draw(1).rank))')) == [
        ["2C"],
        ["3C"],
    ]


@pytest.mark.parametrize("question", ["a == b", "a in Pile() + b", "distinct([a, b])", "(a, 1) == (b, 1)"])
def test_comparing_cards_reads_their_identity(question):
    program = lumped(f'deck = Pile([1, 1, 2, 3])\na, b = deck.draw(), deck.draw()\nask("q", {question})')
    assert len(program.kinds) == 3


def test_comparing_with_a_constant_reads_only_its_cards():
    program = lumped('ask("q", Pile([1, 2, 3, 4, 5]).draw(2) == Pile([1, 2]))')
    assert names(program) == [["1"], ["2"], ["3", "4", "5"]]


def test_cards_that_only_one_side_can_hold_are_not_joined_with_the_other_sides():
    program = lumped('ask("q", Pile([1, 2, 3]).draw() == Pile([3, 4, 5]).draw())')
    assert names(program) == [["1", "2"], ["3"], ["4", "5"]]


def test_an_error_still_names_its_card():
    program = lump(tidied('ask("q", (Pile([1, 2]) + cards(1, "Joker")).draw().value > 0)'))
    with pytest.raises(InputError, match="Joker"):
        count_states(program, Control())


def test_one_chain_of_draws_is_lumped_with_cards_face_down():
    program = lumped("deck = Pile(range(6))\nsecret = deck.draw(face_down=True).value < 2\ndeck.draw(2)" + CHOICE)
    assert len(program.kinds) == 2


@pytest.mark.parametrize(
    ("shown", "chance"),
    [
        ("pile = Pile([1]) if secret else Pile([2])\npile.draw()", 1),
        ("deck = Pile([1, 2])\nfirst = deck.draw()\nif secret:\n    deck += first\ndeck.draw()", Fraction(3, 4)),
        ("deck = Pile([1, 2])\ndeck.draw()\nif secret:\n    deck = Pile([1, 2])\ndeck.draw()", Fraction(3, 4)),
    ],
)
def test_which_card_comes_up_can_give_away_a_secret(shown, chance):
    program = lumped(f'secret = Pile(["yes", "no"]).draw(face_down=True).name == "yes"\n{shown}{CHOICE}')
    assert count_states(program, Control()).chances[0][True] == chance
