"""The formats of other games and tools, files of several decks, and files in formats that have no reader."""

import base64

import pytest

from tests.decks.helpers import FILES, column, read, refusal, said

FAB_DB = (
    "Deck build - via a site :\n\n5 Hammers\n\nClass: Smith\nHero: Orla, Bold\nWeapons: Axe\nEquipment: Hat, Boot\n\n"
)
RUNNER = "2 Fast\n\nAda: Owl (Core)\n\nEvent (3)\n3x Run (Core) ☆ ••\n\n2 influence spent (max 15)\n3 cards (min 45)"
OCTGN = '<deck><section name="Main"><card qty="2">Owl &amp; Elk</card></section><section name="{}">{}</section></deck>'
YAK = '<card qty="1">Yak</card>'
SIDE_CODE = base64.b64encode(bytes([0, 1, 2, 1, 7, 1, 5, 0, 1, 0x80, 1, 3, 1, 1, 9, 5, 0, 1, 8, 4, 5])).decode()


@pytest.mark.parametrize(
    ("text", "counts", "left_out"),
    [
        (f"99 [A:1] Owl\nSB: 1 [A:2*] Elk\nLAYOUT MAIN:{'(1,2)' * 999}", {"Owl": 99}, {"commander": 1}),
        (
            "[METADATA]\nName=4 Owls\n[main]\n4 Owl+\n[Commander]\n1 Elk|A1\n[Planes]\n2 Sky",
            {"Owl": 4},
            {"commander": 1, "extra": 2},
        ),
        ("4 Owl|QRV|2\n2 Owl+|ZT2", {"Owl": 6}, {}),
        (OCTGN.format("Sideboard", YAK), {"Owl & Elk": 2}, {"sideboard": 1}),
        (OCTGN.format("Heroes", ""), {"Owl & Elk": 2}, {}),
        ("// Digimon DeckList\n\nBT1-010 Owlmon 2 4", {"BT1-010 Owlmon 2": 4}, {}),
        ("Leaders\n1 | A | B\n1 | C\nBase\n1 | D\nDeck\n3 | E|F", {"E | F": 3}, {"leader": 2, "base": 1}),
        (RUNNER, {"Run": 3}, {"identity": 1}),
        (f"{FAB_DB}(3) Cut (red)\n(1) Tea\n\nMade with love", {"Cut (red)": 3, "Tea": 1}, {"hero": 1, "equipment": 3}),
        ("2 Cut (red)\n2 Cut (blue)\n1 Jab (red)", {"Cut (red)": 2, "Cut (blue)": 2, "Jab (red)": 1}, {}),
        ("ydke://AQAAAAEAAAA=!!!", {"1": 2}, {}),
        (f"### Mine\n{SIDE_CODE}", {"5": 1, "128": 3}, {"sideboard": 5}),
        ("FORMAT:Throne\n4 Owl (Set1 #193)\n-----MARKET-----\n1 Elk (Set0 #2)", {"Owl": 4}, {"sideboard": 1}),
        ("1 JMP 471 Owl\n2 M21 12 Elk", {"Owl": 1, "Elk": 2}, {}),
        ("1 JMP 471 Owl\n2 Elk", {"JMP 471 Owl": 1, "Elk": 2}, {}),
        ("2 Owl ex A1 33\n2 Elk A3b 4\n1 Ball P-A 5", {"Owl ex": 2, "Elk": 2, "Ball": 1}, {}),
        ("Birds\nOwl 4\nElk 2\n\nSideboard\nYak 3", {"Owl": 4, "Elk": 2}, {"sideboard": 3}),
        ("Owl 1\nElk 2\nYak 3", {"Owl 1": 1, "Elk 2": 1, "Yak 3": 1}, {}),
        ("Leaf 2\nLeaf 3\nBell 2\nBell 3", {"Leaf 2": 1, "Leaf 3": 1, "Bell 2": 1, "Bell 3": 1}, {}),
        ("Hero: Ann\nHero: Bo\nOwl", {"Hero: Ann": 1, "Hero: Bo": 1, "Owl": 1}, {}),
        ("5 Influence\n3 Victory Points", {"Influence": 5, "Victory Points": 3}, {}),
        ("(1) Owl\n(2) Elk", {"Owl": 1, "Elk": 2}, {}),
        ("Birds:\n1. Owl\n2. Wren\nBeasts:\n1. Elk\n2. Yak", {"Owl": 1, "Wren": 1, "Elk": 1, "Yak": 1}, {}),
        ("# Commander\n1 Elk\n# Ramp\n9 Owl", {"Owl": 9}, {"commander": 1}),
        ("9 Owl\n// Sideboard\n1 Elk\n// Lands\n2 Fen\n\nBeasts:\n1 Yak", {"Owl": 9}, {"sideboard": 4}),
        ("Name: Owls\nAuthor: Sam\n8 INSTANTS and SORC.\n4 Zap\n4 Cards of Fate", {"Zap": 4, "Cards of Fate": 4}, {}),
        ("1 Owl\nElk\n58 Fen", {"Owl": 1, "Elk": 1, "Fen": 58}, {}),
        ("1x Ann (OP01-001)\n50x Bo (OP01-016)", {"Bo (OP01-016)": 50}, {"leader": 1}),
        (
            '<?xml version="1.0" encoding="koi8-r"?><Deck><Cards Quantity="2" Name="Сова"/></Deck>'.encode("koi8-r"),
            {"Сова": 2},
            {},
        ),
    ],
    ids=lambda value: repr(value[:25]) if isinstance(value, str | bytes) else "",
)
def test_a_format_is_read(text, counts, left_out):
    reading = read(text)
    assert (reading.counts, reading.left_out) == (counts, left_out)


@pytest.mark.parametrize(
    ("text", "line", "skipped", "kept"),
    [
        ("3 Owl\n2 Elk\n49 cards (min 45)", 3, 5, 54),
        ("1 Owl\nRemoval\n4 Elk", 2, 5, 6),
        ("4 Owl\nChampion\n4 Elk", 2, 8, 9),
        ("4 Owl\n2 Elk\nTotal: $5.80", 3, 6, 7),
        ("Solo\n\nRoland\nPacks: Core\n\nAssets\n2 Axe\n2 Gun\n2 Map\n2 Hat", 3, 8, 10),
        ("Legend:\n1 Ann\n\nUnits:\n40 Owl", 1, 40, 41),
        ("# Material Deck\n12 Ann\n\n# Main Deck\n60 Owl", 1, 60, 72),
        ("Gear\n4 Axe\n\nMain Deck\n46 Owl", 1, 46, 50),
        ("Crypt (12 cards, min=4)\n// old\n12 Ann\n\nLibrary\n70 Owl", 1, 70, 82),
        ("30 Owl\n\nPlot Deck\nCreatures\n7 Elk", 3, 30, 37),
        ("60 Owl\n\nBanco\n12 Elk", 3, 60, 72),
        ("Burn\n60 Owl\n\nBanco\n15 Elk", 4, 60, 75),
        ("4 [A:1] Owl\nstray", 2, 4, 5),
        (OCTGN.format("Heroes", YAK), 1, 2, 3),
        ('<deck><card name="Owl" qty="2"/>\n<pool><card name="Elk" qty="1"/></pool></deck>', 2, 2, 3),
    ],
)
def test_what_is_not_understood_is_refused_until_the_user_settles_it(text, line, skipped, kept):
    message = refusal(text)
    assert f"on line {line}" in message and '--unclear "skip"' in message
    for choice, cards in (("skip", skipped), ("keep", kept)):
        reading = read(text, unclear=choice)
        assert sum(reading.deck.values()) == cards and f"deck:{line}:" in said(reading)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[deck]\nowl = 4\nelk = 2", "count in an unknown form"),
        ("4*Owl\n2*Elk", "count in an unknown form"),
        ("Owl 4\nElk 4\nYak 4\nFen 4\nWren", "see 'Wren' on line 5"),
        ("4 - Owl\n2 - Elk", "more than a card's name"),
        ("4 Owl, 2 Elk\n3 Yak, 5 Fen", "several cards"),
        ("01001 Owl\n01002 Elk", "an id"),
        ("2024 Regional Winner\n4 Owl", "a year"),
        ("Pika @ Ball\nAbility: Static\nEVs: 252 Atk\n- Tackle", "a link or a code"),
        ("// Digimon Deck List\n54 Owlmon BT1-010", "eggs"),
        ("50 Owlmon BT1-010\n4 Eggmon BT1-001", "eggs"),
        ("1,Owl,Bird\n2,Elk,Beast\n3,Yak,Beast", "row numbers"),
        ('{"name": "tool", "authors": [{"name": "Sam"}], "needs": {"a": "1"}}', "nothing shows that 'authors'"),
        ('{"slots": {"01": 2}, "heroes": [{"name": "Ann", "count": 1}]}', "nothing shows that 'heroes'"),
        ("jobs:\n  test:\n    steps:\n      - name: Build\n        run: make", "nothing shows that 'steps'"),
    ],
)
def test_a_doubt_about_a_whole_file_is_a_refusal_that_an_option_lifts(text, cause):
    assert cause in refusal(text) and '--unclear "keep"' in refusal(text)
    assert read(text, unclear="keep").deck


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ydke://AQAAAAE=!!!", "link is damaged"),
        ("ydke://AQAAAA==", "link is damaged"),
        (SIDE_CODE[:-4], "code is damaged"),
        ("[metadata]\n[Main]\n1.5 Owl|QRV", "fractional count 1.5 on line 3"),
        ('<deck><meta/><zone name="Deck"><card><name>Owl</name></card></zone></deck>', "no known kind"),
        (FILES.joinpath("refuse-lfs-pointer.csv").read_text(), "was not downloaded"),
    ],
)
def test_a_damaged_file_is_refused(text, cause):
    assert cause in refusal(text)


@pytest.mark.parametrize(
    ("text", "line", "second"),
    [
        ("NAME:A\n4 [A:1] Owl\nNAME:B\n2 [A:2] Elk", 3, {"Elk": 2}),
        ("[metadata]\n[Main]\n4 Owl\n[metadata]\n[Main]\n2 Elk", 4, {"Elk": 2}),
        ("#main\n1\n!side\n3\n#main\n2", 5, {"2": 1}),
        ("ydke://AQAAAA==!!!\nydke://AgAAAA==!!!", 2, {"2": 1}),
        (f"### A\n# 2x (1) Owl\n{SIDE_CODE}\n\n### B\n# 2x (1) Elk\n{SIDE_CODE}", 5, {"Elk": 2}),
        ("# Red\n10 Owl\n10 Fen\n# Sideboard\n2 Yak\n# Blue\n10 Elk\n10 Fen", 6, {"Elk": 10, "Fen": 10}),
        ("10 Owl\n10 Fen\n-----\n10 Elk\n10 Fen", 3, {"Elk": 10, "Fen": 10}),
        ("Deck\n30 Owl\n10 Fen\n\nDeck\n30 Elk\n10 Fen", 5, {"Elk": 30, "Fen": 10}),
        ("Deck\n60 Owl\nSideboard\n2 Yak\nDeck\n61 Elk", 5, {"Elk": 61}),
        ('{"red": [{"name": "Owl"}],\n"blue": [{"name": "Elk"}]}', 2, {"Elk": 1}),
        ("- name: Red\n  cards:\n  - name: Owl\n- name: Blue\n  cards:\n  - name: Elk", 6, {"Elk": 1}),
        (
            '{"ObjectStates": [{"Name": "Deck", "ContainedObjects": [{"Nickname": "Owl"}]},\n{"Name": "Bag",'
            ' "ContainedObjects": [{"Name": "DeckCustom", "ContainedObjects": [{"Nickname": "", "CardID": 204}]}]}]}',
            2,
            {"204": 1},
        ),
    ],
)
def test_several_decks_are_never_added_up(text, line, second):
    assert f"the second starts on line {line}" in refusal(text) and "--pick 1" in refusal(text)
    assert read(text, pick=2).counts == second
    assert "no deck 3" in refusal(text, pick=3)


def test_like_blocks_without_a_common_name_are_one_deck_and_a_sheet_is_one():
    assert read("# Red\n20 Owl\n# Blue\n20 Elk").counts == {"Owl": 20, "Elk": 20}
    assert "no deck 2" in refusal("Name,Qty\nOwl,4", pick=2)


@pytest.mark.parametrize(
    "text",
    [
        '{"title": "Mine", "cards": [{"Name": "007", "qty": 2, "cost": 1.5, "art": {"x": 1}}, {"name": "No"}]}',
        '{"0": {"name": "007", "qty": 2, "cost": 1.5},'
        ' "1": {"name": "007", "qty": 2, "cost": 1.5}, "2": {"name": "No"}}',
        '{"Name": ["007", "No"], "Qty": ["2", "1"], "Cost": [1.5, null]}',
        "---\n- :title: 007\n  :qty: 2\n  :cost: 1.5\n- :title: No\n  :cost: ~",
        "base: &b\n  cost: 1.5\ncards:\n  - <<: *b\n    name: 007\n    count: 2\n  - {name: No}",
    ],
)
def test_json_and_yaml_give_one_deck(text):
    assert read(text).deck == read("name,qty,cost\n007,2,1.5\nNo,1,").deck


def test_a_deck_shaped_like_swudbs_keeps_its_own_counts():
    assert read('{"leader": "Ann", "deck": [{"id": "A1", "quantity": 3}]}').counts == {"A1": 3}


def test_a_list_of_texts_is_tags_and_no_entry_is_a_total_or_a_comment():
    reading = read('[{"name": "Total", "kinds": ["a, b", "c"]}, {"name": "# one", "kinds": []}]')
    assert (reading.counts, column(reading, "kinds")) == ({"Total": 1, "# one": 1}, [("a, b", "c"), None])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[\n{"name": "Owl"},\n{"name": "{", "qty": -1}]', "negative count -1 on line 3"),
        ('[{"name": "Owl"},\n{"qty": 2}]', "no 'name' in the entry on line 2"),
        ('[{"name": "Owl", "qty": [2]}]', "not a number"),
        ('[{"name": "Owl", "qty": 2, "qty": 3}]', "given twice"),
        ('[{"name": "Owl"}, "Elk"]', "'Elk' stands in place"),
        ('[{"name": "Owl"},\n', "damaged"),
        ('[{"quantity": 2, "id": 7, "card": {"name": "Owl"}}]', "no name column"),
        ('{"sideboard": [{"name": "Owl"}]}', "not the deck"),
        ('{"Owl": 4}', "no list of cards"),
        ('{"Name": ["Owl", "Elk"], "Qty": [1]}', "differ in length"),
        ('{"Name": ["Owl", "Owl", "Elk"], "Qty": [2, 2, 3]}', "but not Elk"),
        ("- name: Owl\n  qty: [", "YAML is damaged"),
        ("- name: *gone", "no anchor"),
        ("- name: " + "[" * 150, "too deeply"),
        ("[" * 50_000, "too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_json_and_yaml_that_are_no_deck(text, cause):
    assert cause in refusal(text)
