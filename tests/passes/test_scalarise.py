from deckodds.passes.scalarise import scalarise
from tests.passes.models import after, parameters, tidied

HITTING = """
deck = Pile([1, 1, 2, 2, 3, 4, 5])
hand = Pile()
while sum(hand.value) < 7:
    card = deck.draw()
    if card.value != 2 or not hand:
        hand += card
ask("q", {question})
"""


def test_a_pile_that_is_only_summed_becomes_its_sums():
    program = tidied(HITTING.format(question="(len(hand), hand.count(value=1), sum(hand.where(value=[3, 4]).value))"))
    assert parameters(after(scalarise, program)).count("pile") == 1  # the deck


def test_a_pile_that_is_grouped_stays():
    program = tidied(HITTING.format(question="largest_group(hand.value)"))
    assert parameters(after(scalarise, program)).count("pile") == parameters(program).count("pile") > 1


def test_a_card_becomes_what_is_read_of_it():
    program = tidied("""
        deck = Pile([1, 2, 3, 4])
        best = deck.draw()
        while deck and roll(2) == 1:
            card = deck.draw()
            if card.value > best.value:
                best = card
        ask("best", best.name)
    """)
    assert "card" in parameters(program)
    assert "card" not in parameters(after(scalarise, program))
