from fractions import Fraction

import pytest

from deckodds.errors import InputError
from tests.decks.helpers import Raw, column, read, said, sheet, workbook, zipped

CLEAN = 'Name,Qty,Cost,Type\n"Orla, Warden",4,1.5,Ally\nCrème,2,3,Ally\nSkiff,10,0,Boat\n'
BODY = CLEAN.split("\n", 1)[1]

SAVED = {
    "semicolons": "Name;Qty;Cost;Type\nOrla, Warden;4,0;1,5;Ally\nCrème;2;3;Ally\nSkiff;10;0;Boat",
    "stated separator": "sep=;\nName;Qty;Cost;Type\nOrla, Warden;4;1.5;Ally\nCrème;2;3;Ally\nSkiff;10;0;Boat",
    "markdown": "| Name | Qty | Cost | Type |\n|---|--:|---|---|\n|Orla, Warden|4|1.5|Ally|\n|Crème|2|3|Ally|\n"
    "|Skiff|10|0|Boat|",
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "cp1252": CLEAN.encode("cp1252"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
    "decomposed accent": CLEAN.replace("è", "e\u0300"),
    "no-break and zero-width spaces": CLEAN.replace(" W", "\u00a0W").replace("Skiff", "\u200bSkiff "),
    "spaces round quotes": CLEAN.replace('",4', '" , 4').replace("\n", "\n "),
    "a keyword in capitals": CLEAN.replace("3,Ally", "3,ALLY"),
    "exponents and full-width digits": CLEAN.replace("1.5", "1.5E+00").replace("10", "\uff11\uff10"),
    "a code fence": f"```csv\n{CLEAN}```\n",
    "details above": f"Title,Harbour\nExported,2026-01-01\n\n{CLEAN}",
    "groups above": f"Card,,Stats,\n{CLEAN}",
    "headers with marks": f"Card_Name,QTY.,COST,type\n{BODY}",
    "the header again": CLEAN.replace("Skiff", "Name,Qty,Cost,Type\nSkiff"),
    "subtotals": CLEAN.replace("Skiff", "Subtotal,6,,\nSkiff") + ",10,,\nGrand total,16,4.5,\nLast changed in May\n",
    "a total in another column": f"{CLEAN},16,,Total\n",
    "a workbook": workbook(
        Notes=[["Ideas"]],
        Cards=[
            [],
            ["", "Name", "Qty", "Cost", "Type"],
            ["", "Orla, Warden", 4, 1.5000000000000002, "Ally"],
            ["", "Crème", Raw("><f>1+1</f><v>2</v>"), "3", "Ally"],
            ["", "Skiff", "10", 0, "Boat"],
        ],
    ),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_sheet_as_people_save_it_gives_the_clean_deck(how):
    assert read(SAVED[how]).deck == read(CLEAN).deck


def test_the_clean_deck():
    reading = read(CLEAN)
    assert reading.counts == {"Orla, Warden": 4, "Crème": 2, "Skiff": 10}
    assert (column(reading, "cost"), reading.warnings) == ([Fraction(3, 2), 3, 0], ())


def cells(*texts, header="a", **options):
    reading = read(f"name\tqty\t{header}\n" + "".join(f"c{i}\t1\t{text}\n" for i, text in enumerate(texts)), **options)
    return column(reading, header), said(reading)


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["yes", "No", "TRUE", "x", ""], [True, False, True, True, None]),
        (["x", "", "-"], [True, None, False]),
        (["1", "0"], [1, 0]),
        (["x", "y"], ["x", "y"]),
        (["+1", "−2", "25%", "$3", "-", ".5"], [1, -2, Fraction(1, 4), 3, None, Fraction(1, 2)]),
        (["2/3", "1/1"], ["2/3", "1/1"]),
        (["1,5", "1,250"], [Fraction(3, 2), Fraction(5, 4)]),
    ],
)
def test_a_column_has_one_type(texts, values):
    got, warnings = cells(*texts)
    assert [(type(value), value) for value in got] == [(type(value), value) for value in values]
    assert not warnings


def test_one_text_among_numbers_is_named_and_can_be_settled():
    values, warnings = cells("1", "X", "3")
    assert values == [1, None, 3] and "'X' (line 3)" in warnings
    assert cells("1", "X", "3", types={"A": "text"}) == (["1", "X", "3"], "")
    assert cells("1", "X", "3 kg", types={"a": "number"}) == ([1, None, 3], "")


def test_ranks_with_court_cards_stay_text_and_say_so():
    values, warnings = cells(*"23456789JQKA")
    assert values == [*"23456789JQKA"] and "read as text" in warnings


def test_a_stray_word_among_yes_and_no_is_named():
    assert "'maybe' (line 4)" in cells("yes", "no", "maybe")[1]
    with pytest.raises(InputError, match=r"'maybe'.* line 4"):
        cells("yes", "no", "maybe", types={"a": "boolean"})


def test_any_column_can_hold_tags_and_their_order_does_not_make_a_new_value():
    assert cells("W|U", "u, w", "B", types={"a": "tags"})[0] == [("W", "U"), ("W", "U"), ("B",)]


def test_a_number_that_reads_either_way_is_named_and_can_be_settled():
    values, warnings = cells("1,500", "2")
    assert values == [1500, 2] and "deck:2: 1,500 is read as 1500" in warnings
    assert cells("1,500", "2", decimal=",") == ([Fraction(3, 2), 2], "")


@pytest.mark.parametrize(
    ("text", "counts", "warning"),
    [
        ("Name\nOwl\nOrla, Warden\nOwl", {"Owl": 2, "Orla, Warden": 1}, "each row is one card"),
        ("Owl,4\nElk,2", {"Owl": 4, "Elk": 2}, "no header"),
        ("4;Owl\n2;Elk", {"Owl": 4, "Elk": 2}, "no header"),
        ("Owl: 4\nElk: 2", {"Owl": 4, "Elk": 2}, "no header"),
        ("Name,Title,Qty\nOwl,the Wise,4", {"Owl": 4}, "--name-column"),
        ("Name,Qty\nOwl,4\nTotal,5", {"Owl": 4}, "it says 5"),
        ("Name,Qty\nOwl,4\nTotal,3\nElk,1", {"Owl": 4, "Total": 3, "Elk": 1}, "read as a card"),
        ("Name,Qty,Type\nOwl,4,Bird\nSum,4,Spell", {"Owl": 4, "Sum": 4}, ""),
        ("Name,Qty\nOwl,4\n#Elk,2", {"Owl": 4}, "'#Elk' (line 3)"),
        ("No,Name,Qty\n#1,Owl,4\n#2,Elk,2", {"Owl": 4, "Elk": 2}, ""),
        ("Name,Qty,Board\nOwl,4,main\nOwl,2,side", {"Owl": 4}, "--no-sideboard"),
        ("Name,Qty,,\nOwl,4,,check this", {"Owl": 4}, "under no header"),
        ("Name,Qty\nMiller's Owl,4\nmiller’s owl,1", {"Miller's Owl": 5}, ""),
    ],
)
def test_a_guess_is_told(text, counts, warning):
    reading = read(text)
    assert reading.counts == counts
    assert warning in said(reading) if warning else not reading.warnings


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Qty,Name,Type\n4,Orla, Warden,Ally", "more cells than the 3 headers on line 2"),
        ('Name,Qty\n"Owl,4\nElk,2\nYak,1', "quote is never closed on line 2"),
        ("Name,Qty\nOwl,4\n,3\nElk,2", "a count but no name on line 3"),
        ("Name,Qty\nOwl,four", "'four' is not a number on line 2"),
        ("Qty,Name\n#REF!,Owl", "'#REF!' is not a number"),
        ("Name,Qty\n#N/A,3", "spreadsheet error"),
        ("Karte;Anzahl;Kosten\nEule;4;1\nElch;2;3", '--name-column "Karte"'),
        ("Name,Qty\n", "no cards"),
    ],
)
def test_what_cannot_be_guessed_is_refused(text, cause):
    with pytest.raises(InputError) as error:
        read(text)
    assert cause in str(error.value)


def test_columns_can_be_chosen():
    reading = read("Karte;Anzahl;Name\nEule;4;x", name_column="karte", quantity_column="Anzahl")
    assert (reading.counts, column(reading, "name 2")) == ({"Eule": 4}, [True])
    assert read("Name,Amount\nOwl,4", quantity_column="none").counts == {"Owl": 1}


def test_the_first_visible_sheet_with_a_header_is_read_and_another_can_be_chosen():
    tables = {name: [["Name", "Qty"], [name, 1]] for name in ("Old", "First", "Second")}
    data = workbook(hidden=["Old"], **tables)
    assert read(data).counts == {"First": 1} and '--sheet "Second"' in said(read(data))
    assert read(data, sheet="old").counts == {"Old": 1}
    with pytest.raises(InputError, match="no sheet 'Third'"):
        read(data, sheet="Third")


def test_merged_cells_errors_and_unsaved_formulas_in_a_workbook():
    rows = [
        ["Name", "Qty", "Type", "Foil", "Cost"],
        ["Owl", 4, "Bird", True, Raw(' t="e"><v>#DIV/0!</v>')],
        ["Wren", 2, "", False, Raw("><f>1+1</f><v/>")],
    ]
    reading = read(workbook(Cards=sheet(rows, '<mergeCells><mergeCell ref="C2:C3"/></mergeCells>')))
    assert (column(reading, "type"), column(reading, "foil")) == (["Bird", "Bird"], [True, False])
    assert "'#DIV/0!' (line 2), '#UNCALCULATED!' (line 3)" in said(reading)


def test_an_open_document_sheet_with_its_million_empty_rows():
    space = "urn:oasis:names:tc:opendocument:xmlns"
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    four = '<table:table-cell office:value-type="float" office:value="4"/>'
    content = (
        f'<office:document-content xmlns:office="{space}:office:1.0" xmlns:table="{space}:table:1.0" '
        f'xmlns:text="{space}:text:1.0"><office:body><office:spreadsheet><table:table table:name="Cards">'
        f"<table:table-row>{text('Name')}{text('Qty')}</table:table-row>"
        f"<table:table-row>{text('Owl')}{four}</table:table-row>"
        '<table:table-row table:number-rows-repeated="1048574">'
        '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
        "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    parts = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<manifest/>"}
    assert read(zipped(parts | {"content.xml": content})).counts == {"Owl": 4}


def test_a_list_pasted_into_a_workbook():
    assert read(workbook(Cards=[["4 Owl"], [], ["Sideboard"], ["2 Elk"]])).left_out == {"sideboard": 2}


def test_a_sheet_lends_attributes_by_name():
    cards = "Name,Qty,Count,Cost,Tags\nMILLER’S OWL,0,,2,flier\nDusk,,,1,\nUnused,1,1,9,"
    reading = read("4 Miller's Owl #Bird\n2 Dusk // Dawn\n1 Elk", joined=cards)
    assert reading.counts == {"Miller's Owl": 4, "Dusk // Dawn": 2, "Elk": 1}
    assert (column(reading, "cost"), column(reading, "tags")[0]) == ([2, 1, None], ("Bird", "flier"))
    assert reading.warnings == ("deck: no row of cards names 'Elk'",)


def test_a_join_keeps_one_type_and_does_not_pick_between_rows():
    reading = read("# 2x (3) Owl\n# 1x (1) Elk", joined="name,cost,set\nOwl,high,A\nOwl,high,B")
    assert (column(reading, "cost"), column(reading, "set")) == (["high", None], [None, None])
    assert "disagree" in said(reading) and "another type" in said(reading)
    with pytest.raises(InputError, match="no row names a card"):
        read("4 Owl", joined="name,cost\nElk,1")
