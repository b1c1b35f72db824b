"""Choices made without seeing every card."""

from fractions import Fraction

import pytest

from deckodds.control import Control
from deckodds.ir.program import Choose, Draw
from deckodds.solve.states.listing import study
from deckodds.solve.states.watcher import Watcher
from tests.exact.known import answers, assert_known, case, mean, prepared

GUESS = """
you = Player("you")
deck = Pile([1, 2, 3])
secret = deck.draw(face_down=True).value
{}
right = you.choose([1, 2, 3]) == secret
you.maximize(right)
ask("right", right)
"""


@pytest.mark.parametrize(
    ("name", "row"), [*(("monty_hall", row) for row in range(3)), *(("secretary_face_down", row) for row in range(2))]
)
def test_known_case(name, row):
    assert_known(name, row)


@pytest.mark.parametrize(
    ("clue", "chance"),
    [
        ("", Fraction(1, 3)),
        ("reveal(secret)", 1),
        ("reveal(secret == 1)", Fraction(2, 3)),
        ("deck.draw()", Fraction(1, 2)),
        ("deck.draw(face_down=True)", Fraction(1, 3)),
        ("deck.draw(2)", 1),
        ("roll(secret)", Fraction(1 + Fraction(1, 2) + Fraction(1, 3), 3)),
        ("if secret == 1:\n    reveal(0)", Fraction(2, 3)),
        ("if secret == 1:\n    reveal(0)\nelse:\n    reveal(0)", Fraction(1, 3)),
        ("if secret == 1:\n    roll(2)\nelse:\n    deck.draw(face_down=True)\n    roll(2)", Fraction(1, 3)),
        ("you.choose([0, secret // 3])", Fraction(2, 3)),
        ("if secret == 1:\n    you.choose([7, 8])\nelse:\n    you.choose([7, 8])", Fraction(1, 3)),
        ("while secret == 1:\n    secret = Pile([1, 2, 3, 3]).draw(face_down=True).value", Fraction(5, 9)),
        ("while roll(2) == 1:\n    reveal(secret == 1)", Fraction(1, 2)),
        ("given(secret != 1)", Fraction(1, 2)),
    ],
)
def test_a_player_knows_what_was_shown_and_no_more(clue, chance):
    assert answers(GUESS.format(clue))["right"][True] == chance


def test_a_question_about_a_card_that_is_still_face_down():
    found = answers(GUESS.format('ask("secret", secret)\ngiven(roll(secret) == 1)'))
    assert found["secret"] == {1: Fraction(6, 11), 2: Fraction(3, 11), 3: Fraction(2, 11)}
    assert found["right"][True] == Fraction(6, 11)


def test_being_offered_a_choice_is_a_clue():
    found = answers("""
        you = Player("you")
        secret = Pile([1, 1, 1, 2, 3, 3]).draw(face_down=True).value
        guess = you.choose([1, 2, 3]) if secret > 1 else 0
        you.maximize(guess == secret)
        ask("guess", guess)
    """)
    assert found["guess"] == {0: Fraction(1, 2), 3: Fraction(1, 2)}


def test_a_decision_lists_the_situations_behind_it():
    (decision,) = study(prepared(case("monty_hall")), Control()).counted.opening
    assert (decision.frequency, decision.payoffs, decision.chances) == (1, (Fraction(1, 3), Fraction(2, 3)), (0, 1))
    assert sorted(situation.chance for situation in decision.situations) == [Fraction(1, 3), Fraction(2, 3)]


def test_blackjack_is_worth_the_same_with_a_hole_card_and_a_peek():
    text = case("blackjack_without_splits")
    text = text.replace("dealer += shoe.draw()\nif total", "if total")
    text = text.replace("bet = 1\n", "dealer += shoe.draw(face_down=True)\nreveal(total(dealer) == 21)\nbet = 1\n")
    text = text.replace("while bet == 1", "while total(dealer) != 21 and bet == 1")
    assert text.count("dealer += shoe.draw") == 2
    assert mean(answers(text, counts=[1, 0, 0, 0, 1, 1, 0, 0, 1, 4])["result"]) == Fraction(109, 840)


def test_a_watcher_knows_only_what_the_players_saw():
    program = prepared(GUESS.format("reveal(secret == 1)"))
    game, worths = study(program, Control()), []
    for kind in range(3):
        watcher, values = Watcher(game), {}
        for statement in program.statements():
            if isinstance(statement, Draw):
                values[statement.taken] = kind
            elif isinstance(statement, Choose):
                worths.append(watcher.decision(statement, values).payoffs)
                values[statement.result] = 0
            watcher.passed(statement, values)
    assert worths == [(1, 0, 0), (0, 0.5, 0.5), (0, 0.5, 0.5)]
