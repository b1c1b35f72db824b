"""Counting once for each card that is turned up."""

from fractions import Fraction
from math import comb

import pytest

from deckodds.control import Control, OverBudget
from deckodds.errors import InputError, LimitError
from deckodds.ir.verify import verify
from deckodds.solve.by_cases import ByCases
from deckodds.solve.planner import count
from deckodds.solve.states.listing import count_states
from tests.passes.models import compiled, tidied

DECK = 'deck = grid(suit=["a", "b"], rank=[1, 2, 3]) + cards(2, "wild", suit="c", rank=2)\n'
DEAL = DECK + "hand = deck.draw(2)\nother = deck.draw(2)\nup = deck.draw()\n"


def by_cases(text):
    def each(program, control):
        verify(program)
        return dict(enumerate(count(program, control).chances))

    return ByCases(tidied(text), each)


@pytest.mark.parametrize(
    "text",
    [
        DEAL + 'ask("q", hand.count(suit=up.suit) - other.count(lambda c: c.rank > up.rank))',
        DEAL + 'ask("q", hand.where(suit=up.suit))\nask("left", deck.count(rank=up.rank))',
        DEAL + 'ask("q", max([c.rank + up.rank for c in hand if c.suit != up.suit], default=None))',
        DEAL + 'ask("q", sorted(c.rank * up.rank for c in hand))\nask("r", distinct([c for c in hand if c != up]))',
        DEAL + 'if hand.count(suit=up.suit):\n    ask("q", deck.draw().rank)',
        DEAL + 'ask("q", other.count(suit=up.suit))\ngiven(hand.count(rank=up.rank))\ngiven(up.rank > 1)',
        DEAL + 'n = hand.count(suit=up.suit)\ngiven(n)\nask("q", 1 / n)',
        DECK + 'n = roll(3)\nask("q", deck.draw(n).count(lambda c: c.rank >= n))',
        DECK + "hand = deck.draw(2)\nrest = deck.copy()\nup = deck.draw()\n"
        'ask("q", (hand.count(suit=up.suit), rest.draw(2).count(rank=up.rank), len(rest), len(deck)))',
    ],
)
def test_the_cases_add_up_to_the_whole(text):
    assert by_cases(text).run(Control()).chances == count_states(tidied(text), Control()).chances


def test_it_goes_on_where_the_budget_stopped_it():
    text = DEAL + 'ask("q", hand.count(suit=up.suit))'
    whole, control = Control(), Control()
    expected, way = by_cases(text).run(whole).chances, by_cases(text)
    with pytest.raises(OverBudget), control.allowing(whole.work * 0.8):
        way.run(control)
    assert way.finished
    assert way.run(control).chances == expected


def test_a_mistake_in_one_case_is_reported():
    with pytest.raises(InputError):
        by_cases(DEAL + 'ask("q", 1 / (hand.count(suit=up.suit) - 2))').run(Control())


def test_chance_after_a_given_is_left_to_other_ways():
    with pytest.raises(LimitError):
        by_cases(DEAL + 'n = hand.count(suit=up.suit)\ngiven(n)\nask("q", roll(n))').run(Control())


def test_a_crazy_eights_opening_is_counted_within_the_budget():
    text = """
        deck = standard()
        hand = deck.draw(7)
        top = deck.draw()
        given(top.rank != 8)
        ask("stuck", hand.count(lambda c: c.rank == 8 or c.rank == top.rank or c.suit == top.suit) == 0)
    """
    control = Control()
    with control.allowing(5_000_000):
        assert count(compiled(text), control).chances[0][True] == Fraction(comb(33, 7), comb(51, 7))
