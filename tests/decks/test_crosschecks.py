"""Lists that look well formed, and whose sizes or names show that something else is meant."""

import pytest

from tests.decks.helpers import read, refusal, said

SIXTY = "4 Bolt\n4 Imp\n20 Flat\n32 Tax\n"


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("4 Bolt\n20 Flat\nTotal: 60", "says 'Total: 60', but the deck has 24"),
        ("Creatures (8)\n4 Imp\nLands (20)\n20 Flat", "'Creatures (8)' has 4 under it"),
        ("8 Rack by Bob\n" + SIXTY, "if it is a title"),
        ("4 Bolt $1.20\n20 Flat $0.10", "part of the name"),
        ("4 Bolt // best card\n2 Bolt", "part of the name"),
        ("4 [card]Bolt[/card]\n20 Flat", "part of the name"),
        ("Main:\n40 Imp\n\nEvolve:\n10 Big Imp", "under 'Evolve:' are read as more of the deck"),
        ("// Main Deck\n50 Imp\n// Resources\n10 Ore", "under '// Resources' are read as more"),
        ("Units:\n30 Imp\nTricks:\n10 Tax\nStarting:\n1 Keep", "under 'Starting:' are read as more"),
        ("Leader\n1 Orla\n\nMain\n4 Imp\n46 Owl\n\n10 Ore", "the last 10 cards are in the deck"),
        ("1 SET_A_01_C\n3 SET_A_04_C\n36 SET_A_09_R1", "'SET_A_01_C' may be a hero or leader"),
        ("4 Bolt\n20 Flat\n\nToken (2)\n2 Imp", "under 'Token' are in the deck"),
    ],
)
def test_a_doubt_is_told(text, doubt):
    assert doubt in said(read(text))


@pytest.mark.parametrize(
    "text",
    [
        SIXTY + "Total: 60",
        SIXTY + "Sideboard (15)\n15 Opt\nTotal: 75",
        "Creatures (2)\n4 Imp\n4 Owl\nLands (20)\n20 Flat",
        "12 Rares\n40 Commons",
        "24 Lands\n20 Creatures\n40 Spells",
        "4 Fire // Ice\n4 +2 Mace\n2 Card $ Shark",
    ],
)
def test_a_sound_list_gets_no_warning(text):
    assert said(read(text)) == ""


@pytest.mark.parametrize(
    "text",
    [
        SIXTY + "\n24 Lands\n12 Creatures",
        SIXTY + "\n125 views\n2 days ago",
        "8 players\n" + SIXTY,
        SIXTY + "2 Opt [SB]",
        "Ride Deck\n4 Egg\n\nUnits\n" + SIXTY,
    ],
)
def test_what_is_beside_a_deck_is_refused_until_the_user_says(text):
    assert "--unclear" in refusal(text)
    assert sum(read(text, unclear="skip").counts.values()) == 60 < sum(read(text, unclear="keep").counts.values())


@pytest.mark.parametrize(
    "text",
    [
        "4 Bolt\n3 Opt (Sideboard)",
        "4 Bolt\n/* cut for now\n3 Opt\n*/",
        "Card Name,Quantity,Sideboarded\nBolt,4,No\nOpt,3,Yes",
        "Name,Count\nBolt,4\nSideboard,\nOpt,3",
    ],
)
def test_marks_that_put_cards_outside_the_deck_are_followed(text):
    assert read(text).counts == {"Bolt": 4}
