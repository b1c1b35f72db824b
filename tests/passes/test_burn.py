import pytest

from deckodds.control import Control
from deckodds.errors import InputError
from deckodds.ir.program import Draw
from deckodds.passes.burn import skip_burns
from deckodds.solve.states.listing import count_states
from tests.passes.models import after, having, tidied

DECK = "deck = Pile([1, 1, 2, 3, 4, 5, 6])\n"


def draws_saved(text):
    program = tidied(DECK + text)
    return len(having(program, Draw)) - len(having(after(skip_burns, program), Draw))


def test_other_hands_cost_nothing():
    assert draws_saved('ask("q", (sum(deck.deal(hands=3, size=2)[2].value), len(deck)))') == 2


def test_a_burn_in_a_loop_keeps_the_size_of_the_deck():
    loop = "total = 0\nwhile len(deck) > 2:\n    deck.draw(roll(2))\n    total += deck.draw().value\n"
    assert draws_saved(loop + 'ask("q", (total, len(deck)))') >= 1


@pytest.mark.parametrize(
    "text",
    [
        'ask("q", deck.count(1))',
        'ask("q", deck.copy().draw().value == deck.draw().value)',
        'deck += Pile([9])\nask("q", deck.draw().value)',
        'ask("q", deck.draw(where=lambda card: card.value != 6).value)',
        'n = 0\nwhile n < 2 and deck.copy().draw().value < 3:\n    n += 1\nask("q", n)',
        'you = Player("you")\nhit = you.choose([1, 2]) == deck.draw().value\nyou.maximize(hit)\nask("q", hit)',
    ],
)
def test_a_burn_that_makes_a_difference_stays(text):
    assert draws_saved("deck.draw(4)\n" + text) == 0


def test_a_burn_can_still_exhaust_the_deck():
    program = skip_burns(tidied(DECK + 'deck.draw(roll(6))\nask("q", sum(deck.draw(2).value))'))
    assert len(having(program, Draw)) == 1
    with pytest.raises(InputError, match="cannot draw 2 from a pile with 1"):
        count_states(program, Control())
