from fractions import Fraction

import pytest

from deckodds.control import Control
from deckodds.errors import InputError, LimitError
from deckodds.ir.program import EVERYBODY, NOBODY, Draw, Flip, Reveal, Roll
from deckodds.passes import prepare
from deckodds.passes.tidy import tidy
from deckodds.solve.states.listing import count_states
from tests.passes.models import after, compiled, having, parameters, tidied

GUESS = """
deck = Pile([1, 2, 3])
secret = deck.draw(face_down=True)
{clue}
you = Player("you")
right = you.choose([1, 2, 3]) == secret.value
you.maximize(right)
ask("right", right)
"""


def test_dead_chance_and_the_branches_around_it_go():
    program = after(tidy, compiled("""
        deck = Pile([1, 2, 3, 4])
        card = deck.draw()
        if roll(6) > 2:
            spare = deck.draw()
        elif chance(1 / 3):
            spare = deck.draw()
        ask("value", card.value)
    """))  # fmt: skip
    assert len(program.blocks) == 1
    assert len(having(program, Draw)) == 1
    assert not having(program, Roll | Flip)


def test_a_counter_that_feeds_only_itself_goes():
    program = tidied("""
        tries = 0
        while roll(2) == 1:
            tries += 1
        ask("die", roll(2))
    """)
    assert parameters(program) == []
    assert count_states(program, Control()).chances == ({1: Fraction(1, 2), 2: Fraction(1, 2)},)


def test_a_loop_that_nothing_reads_is_still_found_endless():
    program = tidied("""
        ask("die", roll(2))
        stuck = roll(3)
        while stuck == 1 or roll(2) == 1:
            pass
    """)
    with pytest.raises(LimitError, match="never"):
        count_states(program, Control())


def test_a_dead_draw_keeps_its_check():
    program = tidied("""
        Pile([1, 2]).draw(roll(3))
        ask("die", roll(2))
    """)
    assert not having(program, Draw)
    with pytest.raises(InputError, match="cannot draw 3"):
        count_states(program, Control())


@pytest.mark.parametrize(
    ("clue", "chance"),
    [
        ("", Fraction(1, 3)),
        ("deck.draw()", Fraction(1, 2)),
        ("deck.draw(face_down=True)", Fraction(1, 3)),
        ("reveal(secret.value == 1)", Fraction(2, 3)),
        ("roll(secret.value)", Fraction(11, 18)),
        ("min(deck, key=lambda card: 0)", Fraction(1, 3)),
    ],
)
def test_what_is_shown_and_never_read_still_informs_a_choice(clue, chance):
    assert count_states(prepare(compiled(GUESS.format(clue=clue))), Control()).chances[0][True] == chance


def test_sight_means_nothing_without_a_choice():
    program = tidied("""
        card = Pile([1, 2, 3]).draw(face_down=True)
        reveal(card.value)
        ask("value", card.value)
    """)
    assert [draw.seen_by for draw in having(program, Draw)] == [EVERYBODY]
    assert not having(program, Reveal)


def test_a_pick_is_hidden_only_if_its_pile_is():
    program = tidied("""
        deck = grid(value=[1, 2], color=["red", "blue"])
        down, up = deck.draw(2, face_down=True), deck.draw(2)
        first, second = max(down, key=lambda card: card.value), max(up, key=lambda card: card.value)
        you = Player("you")
        right = you.choose([False, True]) == (first.color == second.color)
        you.maximize(right)
        ask("right", right)
    """)
    assert [draw.seen_by for draw in having(program, Draw)] == [NOBODY, EVERYBODY, NOBODY, EVERYBODY]
