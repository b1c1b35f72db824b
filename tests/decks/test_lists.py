import pytest

from deckodds.errors import InputError
from tests.decks.helpers import FILES, column, read, said


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("4 x Owl", "Owl"),
        ("4× Owl", "Owl"),
        ("4xOwl", "Owl"),
        ("Owl (x4)", "Owl"),
        ("- 4 Owl", "Owl"),
        ("4\u00a0Owl", "Owl"),
        ("4.0 Owl", "Owl"),
        ("4 X Marks the Spot", "X Marks the Spot"),
        ("4 Robot X2", "Robot X2"),
        ("4 Agent #7", "Agent #7"),
        ("4 Hazmat Suit (Used)", "Hazmat Suit (Used)"),
        ("4 Hazmat Suit (Used) (UST) 57", "Hazmat Suit (Used)"),
        ("4 Owl [M10]", "Owl"),
        ("4x Owl (m10) [Draw]", "Owl"),
        ("4 Commander", "Commander"),
        ("4 007", "007"),
        ("4 Wren, Title", "Wren, Title"),
        ('"4 Orla, Warden",,', "Orla, Warden"),
    ],
)
def test_a_card_line(line, name):
    assert read(f"1 Elk\n{line}\n1 Yak").counts == {"Elk": 1, name: 4, "Yak": 1}


SIDEBOARD = {"sideboard": 3}


@pytest.mark.parametrize(
    ("text", "cards", "left_out", "warning"),
    [
        ("60 Owl\n\n3 Elk", 60, SIDEBOARD, "read as a sideboard"),
        ("// by Sam, for Friday\n60 Owl\n \n\n3 Elk", 60, SIDEBOARD, "read as a sideboard"),
        ("My Deck\n\n60 Owl\n\n3 Elk", 60, SIDEBOARD, "as a title"),
        ("My Deck\n60 Owl\n\n3 Elk", 63, {}, "read as spacing"),
        ("39 Owl\n\n3 Elk", 42, {}, "read as spacing"),
        ("60 Owl\n\n16 Elk", 76, {}, "read as spacing"),
        ("98 Owl\n\n1 Elk\n1 Yak", 98, {"commander": 2}, "as the commander"),
        ("Birds\n60 Owl\n\nBeasts\n3 Elk", 63, {}, "read as more of the deck"),
        ("Birds\n\n60 Owl\n\nBeasts\n\n3 Elk", 63, {}, "read as more of the deck"),
        ("60 Owl\nSIDEBOARD (3):\n3 Elk", 60, SIDEBOARD, ""),
        ("// 60 Maindeck\n60 Owl\n// 3 Sideboard\n3 Elk", 60, SIDEBOARD, ""),
        ("60 Owl\n== Sideboard ==\n\n3 Elk", 60, SIDEBOARD, ""),
        ("60 Owl\nSB:\n3 Elk", 60, SIDEBOARD, ""),
        ("SB: 3 Elk\n60 Owl", 60, SIDEBOARD, ""),
        ("Sideboard\n3 Elk\n\nDeck\n60 Owl", 60, SIDEBOARD, ""),
        ("60 Owl\n\nSideboard\nBeasts:\n2 Elk\n\nBirds:\n1 Wren", 60, SIDEBOARD, ""),
        ("60 Owl\n\nSideboard\n2 Elk\n\n1 Yak", 60, SIDEBOARD, "more of the sideboard"),
        ("Sideboard\n3 Elk\n\nSorcery\n60x Owl (abc) 1 [Sorcery]", 60, SIDEBOARD, ""),
        ("Commander\n1 Elk\n\n99 Owl", 99, {"commander": 1}, ""),
        ("Commander\nElk\n\nDeck\n99 Owl", 99, {"commander": 1}, "1 copy"),
        ("1 Elk *CMDR*\n99 Owl", 99, {"commander": 1}, ""),
        ("//Birds\n//4 Wren\n60 Owl\n// 4 Elk", 60, {}, ""),
        ("6 Creatures\n4 Owl\n2 Elk\n\n3 Lands\n3 Fen\n9 Cards", 9, {}, ""),
        ("24 Lands\n24 Spells", 48, {}, ""),
        ("4 Owl\nSol Ring\n2 Elk", 7, {}, "'Sol Ring' (line 2)"),
        ("Sol Ring\n4 Owl\n2 Elk", 6, {}, "'Sol Ring'"),
        ("4 Owl\n\nSol Ring", 4, {}, "'Sol Ring'"),
        ("Owl\nOrla, Warden\n007\nOwl", 4, {}, "each line is one card"),
        ("Owl\nElk\nYak\n30 Fen", 33, {}, "'30 Fen' (line 4)"),
        ("Ace of Spades\n2 of Spades\n3 of Spades", 3, {}, "each line is one card"),
        ("4 Orla, Warden, 2 Elk", 6, {}, "one line"),
        ("Owl (4)\nElk - 2", 6, {}, "ends each line"),
        ("Birds: 4\n4 Owl\nBeasts: 2\n2 Elk", 6, {}, ""),
        ("Commander\n1 Elk\n9 Owl\n\n5 Fen", 5, {"commander": 10}, "10 cards are left out"),
        ("1. Owl\n2. Elk\n3. Yak", 3, {}, "each line is one card"),
        ("1000 Paper Herons x2\nOwl x4", 6, {}, ""),
        ("1xOP01-001\n49xOP01-002", 50, {}, "no Leader"),
    ],
)
def test_sections_and_guesses(text, cards, left_out, warning):
    reading = read(text)
    assert (sum(reading.deck.values()), reading.left_out) == (cards, left_out)
    assert warning in said(reading) if warning else not reading.warnings


@pytest.mark.parametrize(
    ("file", "options", "cards"),
    [
        ("mtgo-blank-before-sideboard.txt", {"sideboard": False, "encoding": "cp1252"}, 75),
        ("plain-one-blank-before-lands.txt", {"sideboard": True}, 36),
        ("arena-companion-sideboard.txt", {"section": "Sideboard"}, 5),
        ("one-piece.txt", {"game": "one-piece"}, 50),
        ("one-piece.txt", {"game": "other"}, 51),
        ("pokemon-no-headings.txt", {"game": "pokemon"}, 60),
    ],
)
def test_an_option_settles_a_guess(file, options, cards):
    reading = read((FILES / file).read_bytes(), **options)
    assert (sum(reading.deck.values()), reading.warnings) == (cards, ())


def test_a_name_is_one_card_with_the_tags_of_all_its_lines():
    reading = read("Birds:\n2 Owl (AAA) 1 #Draw\n\nNight:\n1 owl (BBB) 2 #draw")
    assert (reading.counts, column(reading, "tags")) == ({"Owl": 3}, [("Birds", "Draw", "Night")])


def test_a_list_can_be_read_without_counts():
    reading = read("7 League Boots\nOwl", quantity_column="none")
    assert (reading.counts, reading.warnings) == ({"7 League Boots": 1, "Owl": 1}, ())


def test_an_older_pokemon_export():
    reading = read(
        "** List **\n##Pokémon - 4\n* 3 Puddlit QRV 41\n* 1 Puddlit 151 7\n##Energy - 9\n* 9 Water Energy Energy 3"
    )
    assert (reading.counts, column(reading, "type")) == ({"Puddlit": 4, "Water Energy": 9}, ["Pokémon", "Energy"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("4 Owl\n2.5 Elk", "fractional count 2.5 on line 2"),
        ("4 Owl\nElk x-1", "negative count -1 on line 2"),
        ("4 Owl\n3\n2 Elk", "no card name on line 2"),
        ("0 Owl", "every count is 0"),
        ("Sideboard\n3 Elk", '--section "sideboard"'),
        ("Dear Sam, thank you for the lovely game last night.\nWe should play again very soon.", "prose"),
        ("https://example.com/decks/123", "a link or a code"),
        ("AAECAaD3NgKh9zai9zYOhPg2hfg2hvg2h/g2iPg2ifg2ivg2i/g2jPg2", "code is damaged or cut short"),
        ("CEBAIAIFB4WDANQIAEAQGDAUDAQSIJZUAIAQCBIFAEAQCBAA", "a link or a code"),
        ("404: Not Found", "web server"),
        ('{"cards": []}', "JSON"),
        ("#main\n123\nOwl", "not a passcode on line 3"),
        ('<Deck>\n<Cards Quantity="-1" Name="Owl"/></Deck>', "negative count -1 on line 2"),
        ('<Deck>\n<Cards Quantity="1" Name="Owl">', "damaged"),
        ("<svg/>", "not an MTGO or Cockatrice deck"),
    ],
)
def test_what_is_no_deck_is_refused(text, cause):
    with pytest.raises(InputError) as error:
        read(text)
    assert cause in str(error.value)
