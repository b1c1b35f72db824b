"""A deck that is passed in gets the checks that a written one gets."""

from fractions import Fraction

import pytest

from deckodds import InputError, Model

CARDS = b"name,count,type\nForest,14,Land\nIsland,10,Land\nBolt,36,Spell\n"
MODEL = Model('deck = param(load("cards.csv"))\nask("a", deck.draw().type == "Land")', files={"cards.csv": CARDS})
COUNTING = Model(
    MODEL.text.replace('draw().type == "Land"', 'draw(1).count(type="Land") == 1'), files={"cards.csv": CARDS}
)


def test_names_of_the_default_keep_their_attributes():
    result = COUNTING.run({"deck": {"Forest": 1, "Bolt": 3}})
    assert (result["a"].probability, result.warnings) == (Fraction(1, 4), ())


@pytest.mark.parametrize("model", [MODEL, COUNTING])
def test_a_deck_in_which_no_card_has_the_attribute_is_refused(model):
    with pytest.raises(InputError, match="`type`"):
        model.run({"deck": {"Land": 24, "Spell": 36}})


def test_a_misspelt_name_is_warned_of():
    (warning,) = COUNTING.run({"deck": {"Forrest": 14, "Island": 10, "Bolt": 36}}).warnings
    assert '"Forrest"' in warning and 'did you mean "Forest"' in warning


def test_leaving_out_every_card_that_is_sought_is_allowed_with_a_warning():
    result = COUNTING.run({"deck": {"Bolt": 3}})
    assert result["a"].probability == 0 and "Land" in result.warnings[0]
