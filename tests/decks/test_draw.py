import json
import random
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from math import comb

import pytest
from click.testing import CliRunner

from deckodds import InputError, Model, questions
from deckodds.cli import deckodds
from deckodds.decks import memory_loader
from tests.decks.helpers import FILES

SHEET = """name,qty,tags,type,coin cost,foil,where,cost
"Orla, ""Tide"" Warden",2,"fire, ice",Ally,1,x,sea,0.5
A|B,1,fire,Ally,2,,sea,1
A,2,,Trap,,no,sky,2
B,1,ice,Trap,3,yes,,3
Circle: Red,2,,Ward,1,,,
E=2,1,Ice,Ward,,,,
"x""); ask(""y",1,,,,,,
{seen}\\,1,,,,,,
"""
ORLA, INJECTED = 'Orla, "Tide" Warden', 'x"); ask("y'
CARDS = [ORLA, ORLA, "A|B", "A", "A", "B", "Circle: Red", "Circle: Red", "E=2", INJECTED, "{seen}\\"]
UPLOADS = {"cards.csv": SHEET.encode()}
SOURCE = questions.from_file("cards.csv", {}, memory_loader(UPLOADS))


def answer(*wants, groups=None):
    text = questions.write_model(SOURCE, [questions.parse_want(want, SOURCE.deck, groups) for want in wants], [4])
    return Model(text, files=UPLOADS).run(method="exact")


def listed(*wants):
    """The share of all hands in which each set of names comes up an allowed number of times."""
    hands = list(combinations(CARDS, 4))
    good = (all(sum(card in names for card in hand) in allowed for names, allowed in wants) for hand in hands)
    return Fraction(sum(good), len(hands))


SOME = range(1, 5)


@pytest.mark.parametrize(
    ("want", "names", "allowed"),
    [
        (ORLA.upper(), [ORLA], SOME),
        ("A|B", ["A|B"], SOME),
        ('"A"|B >= 2', ["A", "B"], [2, 3]),
        ("A|B|A=0", ["A|B", "A"], [0]),
        ("Circle: Red=1..2", ["Circle: Red"], [1, 2]),
        ("E=2", ["E=2"], SOME),
        ("E=2<=0", ["E=2"], [0]),
        (INJECTED + "|{seen}\\>1", [INJECTED, "{seen}\\"], [2]),
        ("ice<2", [ORLA, "B", "E=2"], [0, 1]),
        ("fire|type:trap|Circle: Red=3", [ORLA, "A|B", "A", "B", "Circle: Red"], [3]),
        ("Coin Cost:1=2", [ORLA, "Circle: Red"], [2]),
        ("coin cost:2..", ["A|B", "B"], SOME),
        ("cost:..1|cost:3", [ORLA, "A|B", "B"], SOME),
        ("foil:yes", [ORLA, "B"], SOME),
        ("foil:no=4", set(CARDS) - {ORLA, "B"}, [4]),
        ("where:sea", [ORLA, "A|B"], SOME),
    ],
)
def test_a_want_has_the_chance_that_listing_every_hand_gives(want, names, allowed):
    (only,) = answer(want).values()
    assert only.probability == listed((names, allowed))


def test_overlapping_wants_come_together_and_then_alone():
    fire, ice = ([ORLA, "A|B"], [2, 3]), ([ORLA, "B", "E=2"], [1])
    result = answer("fire>=2", "ice=1", "ice = 1")
    assert list(result) == ["all wants", "fire>=2", "ice=1"]
    assert [each.probability for each in result.values()] == [listed(fire, ice), listed(fire), listed(ice)]


def test_a_named_group():
    result = answer("my wards|A>=2", groups={"My Wards": ["circle: red", "E=2"]})
    assert result["my wards|A>=2"].probability == listed((["Circle: Red", "E=2", "A"], [2, 3, 4]))


@pytest.mark.parametrize(
    ("want", "cause"),
    [
        ("Circle: Rod>=1", "did you mean 'Circle: Red'"),
        ("A|trap", "did you mean 'type:Trap'"),
        ("type:Trip", "type:Trap"),
        ("cost:9", "values are"),
        ("cost>=9", "cost:"),
        ("A=>2", "end a want with"),
        ("A>=-1", "end a want with"),
        ("A=3..1", "lower end first"),
        (">=2", "lacks a name"),
        ("A|", "lacks a name"),
    ],
)
def test_a_wrong_want(want, cause):
    with pytest.raises(InputError) as error:
        questions.parse_want(want, SOURCE.deck)
    assert cause in str(error.value)


def test_any_want_is_refused_or_makes_a_model_that_runs():
    chance = random.Random(2)
    pieces = [*CARDS, *"|||:=<>\"' -\n\\{", "..", ">=", "1", "2", "cost:", "foil:", "no", "ice", "\udcff", "²"]
    wants = []
    for _ in range(3000):
        with suppress(InputError):
            wants.append(questions.parse_want("".join(chance.choices(pieces, k=chance.randint(0, 4))), SOURCE.deck))
    assert len(wants) > 100
    for want in wants[:40]:
        (only,) = Model(questions.write_model(SOURCE, [want], [1]), files=UPLOADS).run().values()
        counts = [(any(test.holds(card) for test in want.tests), copies) for card, copies in SOURCE.deck.items()]
        allowed = range(want.least, 2 if want.most is None else want.most + 1)
        assert only.probability == Fraction(sum(copies for count, copies in counts if count in allowed), len(CARDS))


def test_a_word_that_is_a_name_and_a_wider_tag_must_be_qualified():
    deck, _ = memory_loader({"d": b"1 Fire #Fire\n2 Ember #Fire"})("d", {})
    with pytest.raises(InputError, match="name:fire or tags:fire"):
        questions.parse_want("fire", deck)


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("24 Land,36 Spell,", {"Land": 24, "Spell": 36}),
        ("4x Orla, Warden; 2 Mk2,1,000 Rat\n0 Owl", {"Orla, Warden": 4, "Mk2": 2, "Rat": 1000, "Owl": 0}),
        ("Land x24, Spell x36", {"Land": 24, "Spell": 36}),
    ],
)
def test_a_deck_on_one_line(text, counts):
    assert {card.name: copies for card, copies in questions.from_text(text).deck.items()} == counts


def draw(*words, **options):
    return CliRunner().invoke(deckodds, ["draw", *map(str, words)], **options)


def runs(*words, **options):
    return json.loads(draw(*words, "--format", "json", **options).stdout)["runs"]


def test_the_curve_by_cards_seen():
    curve = runs("7..9", "--deck", "24 Land, 36 Spell", "--want", "Land=3..4")
    assert {run["params"]["seen"]: Fraction(run["answers"][0]["exact"]) for run in curve} == {
        n: Fraction(sum(comb(24, k) * comb(36, n - k) for k in (3, 4)), comb(60, n)) for n in (7, 8, 9)
    }


def test_the_standard_deck_is_the_one_that_models_have():
    (run,) = runs(2, "--deck", "standard", "--want", "rank:14", "--want", "color:red=2", "--want", "td=0")
    assert Fraction(run["answers"][0]["exact"]) == Fraction(comb(25, 2) - comb(23, 2), comb(52, 2))


def test_without_a_want_each_card_has_three_chances():
    words = 7, "--deck", FILES / "mtgo-blank-before-sideboard.txt"
    (run,) = runs(*words)
    answers = {each["label"]: Fraction(each["exact"]) for each in run["answers"]}
    assert len(answers) == 15 and sum("as a sideboard" in warning for warning in run["warnings"]) == 1
    assert answers["Grave Etiquette>=3"] == Fraction(comb(57, 4), comb(60, 7))
    assert "Hush/Holler 4 39.95% 6.32% 0.388%" in " ".join(draw(*words).stdout.split())


@pytest.mark.parametrize("wants", [(), ("--want", "fire>=2", "--want", "cost:0")])
@pytest.mark.parametrize("piped", [False, True])
def test_the_shown_model_gives_the_same_answers_from_another_folder(wants, piped, tmp_path, monkeypatch):
    monkeypatch.chdir(FILES)
    file = "sheet-dextrous-copies-tags.csv"
    words, given = (5, "--deck", "-" if piped else file, *wants), {"input": (FILES / file).read_bytes()}
    (tmp_path / "m.odds").write_text(draw(*words, "--show-model", **given).stdout, encoding="utf-8")
    expected = {each["label"]: Fraction(each["exact"]) for each in runs(*words, **given)[0]["answers"]}
    assert {label: each.probability for label, each in Model.from_file(tmp_path / "m.odds").run().items()} == expected


@pytest.mark.parametrize(
    ("cards", "deck", "cause"),
    [
        ("61", "24 Land, 36 Spell", "cannot draw 61 cards from a deck of 60"),
        ("seven", "standard", "not a number of cards"),
        ("7", "24 Land, -3 Spell", "'Spell' is -3"),
        ("7", "60 cards.txt", "no deck file"),
        ("7", "Land, Spell", "with counts"),
    ],
)
def test_a_wrong_draw(cards, deck, cause):
    done = draw(cards, "--deck", deck)
    assert done.exit_code == 2 and cause in done.stderr


def test_a_card_that_a_workbook_names_with_a_number():
    done = CliRunner().invoke(deckodds, ["draw", "1", "--deck", str(FILES / "sheet-workbook.xlsx"), "--want", "1848"])
    assert "2/23" in done.stdout


@pytest.mark.parametrize("ending", ["dck", "o8d", "json", "yml", "xlsb"])
def test_a_missing_file_whose_name_starts_with_a_number_is_not_a_deck_of_one_card(cli, ending):
    assert "there is no deck file" in cli("draw", 7, "--deck", f"60 Goblins.{ending}").err


def test_a_link_can_be_given_in_place_of_a_file(cli):
    assert "50" in cli("draw", 1, "--deck", "ydke://AQAAAAIAAAA=!!!", "--want", "name:2").out
