"""What a workbook holds besides its values."""

import struct
import zipfile

import pytest

from tests.decks.helpers import FILES, Raw, column, read, refusal, said, sheet, workbook, zipped

HEADER = ["Name", "Qty"]
STALE = '<calcPr fullCalcOnLoad="1"/>'


def test_a_zero_is_a_formulas_value_only_where_the_workbook_was_calculated():
    rows = [HEADER, ["Owl", Raw("><f>2+2</f><v>4</v>")], ["Elk", Raw("><f>4-B2</f><v>0</v>")]]
    assert read(workbook(Cards=rows)).counts == {"Owl": 4}
    assert "never calculated on line 3" in refusal(workbook(after=STALE, Cards=rows))
    rows[2][0] = "Total"
    assert read(workbook(after=STALE, Cards=rows)).counts == {"Owl": 4}


def test_errors_formulas_and_hidden_rows_in_xls():
    data = (FILES / "error-formula-hidden-row.xls").read_bytes()
    assert "'#REF!' is not a number but a spreadsheet error on line 4" in refusal(data)
    assert "never calculated on line 4" in refusal(data, quantity_column="Formula")
    assert "hidden rows are read like the others: 'Spell' (line 4)" in said(read(data, quantity_column="Sound"))


def test_errors_and_hidden_rows_in_xlsb():
    def record(kind, body=b""):
        return (bytes([kind]) if kind < 128 else bytes([kind & 127 | 128, kind >> 7])) + bytes([len(body)]) + body

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    def book(count):
        rows = [[(6, wide("Name")), (6, wide("Qty"))], [(6, wide("Owl")), count]]
        cells = b"".join(
            record(0, struct.pack("<IIHBB5x", n, 0, 0, 0, 0x10 * n))
            + b"".join(record(kind, struct.pack("<II", at, 0) + body) for at, (kind, body) in enumerate(row))
            for n, row in enumerate(rows)
        )
        link = '<Relationships><Relationship Id="r1" Type="{}" Target="{}"/></Relationships>'.format
        kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        listed = record(156, bytes(8) + wide("r1") + wide("Cards"))
        return zipped(
            {
                "_rels/.rels": link(f"{kinds}/officeDocument", "xl/workbook.bin"),
                "xl/workbook.bin": record(131)
                + record(143)
                + listed
                + record(144)
                + record(157, bytes(26))
                + record(132),
                "xl/_rels/workbook.bin.rels": link(f"{kinds}/worksheet", "worksheets/sheet1.bin"),
                "xl/worksheets/sheet1.bin": record(129)
                + record(148, struct.pack("<4I", 0, 1, 0, 1))
                + record(145)
                + cells
                + record(146),
            }
        )

    reading = read(book((5, struct.pack("<d", 4))))
    assert reading.counts == {"Owl": 4} and "hidden rows" in said(reading)
    assert "'#REF!' is not a number" in refusal(book((3, b"\x17")))


def test_hidden_rows_and_merged_cells_in_ods():
    with zipfile.ZipFile(FILES / "sheet-merged.ods") as source:
        parts = {name: source.read(name) for name in source.namelist()}
    before, _, after = parts["content.xml"].rpartition(b"<table:table-row>")
    reading = read(zipped(parts | {"content.xml": before + b'<table:table-row table:visibility="collapse">' + after}))
    assert column(reading, "type") == ["Creature", "Creature", "Creature", "Land"]
    assert "'D' (line 5)" in said(reading)


def test_hidden_rows_and_dates_are_named():
    rows = [[*HEADER, "Power", "Added"], ["Owl", 4, *[Raw(' t="d"><v>2026-02-03</v>')] * 2], ["Elk", 2, "1/1"]]
    data = workbook(Cards=sheet(rows).replace('<row r="3">', '<row r="3" hidden="1">'))
    hidden, dates = read(data).warnings
    assert "'Elk' (line 3)" in hidden and "'power' has dates" in dates
    assert "the count is the date" in refusal(data, quantity_column="Power")
    assert "2/3: '3-Feb' (line 2)" in said(read("Name,Qty,Power\nOwl,4,3-Feb"))


def test_a_deck_on_a_hidden_sheet_is_pointed_to():
    data = workbook(hidden=["Cards"], Cover=[["Read me"]], Cards=[HEADER, ["Owl", 4]])
    assert "'Cards' is hidden" in refusal(data) and '--sheet "Cards"' in refusal(data)


def test_several_sheets_are_joined_with_one_type_for_a_column(cli, tmp_path):
    birds = [[*HEADER, "Cost"], ["Owl", 4, 1], ["Total", 4]]
    data = workbook(
        Birds=birds, Old=[HEADER, ["Yak", "x"]], Beasts=[["Cost", "Count", "Card"], ["J", 2, "Elk"], ["Q", 1, "Fox"]]
    )
    reading = read(data, sheet=["Birds", "beasts"])
    assert (reading.counts, column(reading, "cost")) == ({"Owl": 4, "Elk": 2, "Fox": 1}, ["1", "J", "Q"])
    assert "deck[Old]:2:" in refusal(data, sheet=["Birds", "Old"])
    assert "chosen twice" in refusal(data, sheet=["Birds", "birds"])
    (tmp_path / "book.xlsx").write_bytes(data)
    assert (
        "6/7" in cli("draw", 1, "--deck", "book.xlsx", "--sheet", "Birds", "--sheet", "Beasts", "--want", "Owl|Elk").out
    )


@pytest.mark.parametrize(
    ("text", "counts", "warning"),
    [
        ("Label,@count\nOwl,4", {"Owl": 4}, ""),
        ("label,Card-Name,item_count\nx,Owl,4", {"Owl": 4}, ""),
        ("card_title\nOwl\nOwl", {"Owl": 2}, "each row is one card"),
        ("4,Label,Gear\n2,Owl,Bird", {"Label": 4, "Owl": 2}, "no header"),
        ("Name,Qty\n#1 Guide,2\n== Birds ==,\n,-- later\nOwl,4", {"#1 Guide": 2, "Owl": 4}, ""),
        (",Name\n0,Owl\n1,Elk\n2,Yak", {"Owl": 1, "Elk": 1, "Yak": 1}, "each row is one card"),
        (",Name\n0,A\n2,B\n3,C\n7,D\n9,E", dict.fromkeys("ABCDE", 1), "each row is one card"),
        ("Suit,Value\nLeaf,1\nLeaf,2", {"Leaf 1": 1, "Leaf 2": 1}, "no name column"),
        ("Suit,Value,Qty\nLeaf,1.0,3\nLeaf,2,2\nTotal,3,5", {"Leaf 1": 3, "Leaf 2": 2}, "no name column"),
        ("Name,Number\nRed 2,2\nBlue 2,2", {"Red 2": 1, "Blue 2": 1}, "each row is one card"),
        ("Qty,Name,Category\n4,Owl,Ramp\n2,Elk,Maybeboard", {"Owl": 4}, "outside the deck"),
        ("Qty,Name,Deck\n4,Owl,Red\n2,Elk,Blue", {"Owl": 4, "Elk": 2}, "are read as one"),
        (f'Name,Qty,Art\nOwl,4,"{"a" * 200_000}"\nElk,2,', {"Owl": 4, "Elk": 2}, ""),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_more_shapes_of_sheet(text, counts, warning):
    reading = read(text)
    assert reading.counts == counts
    assert warning in said(reading) if warning else not reading.warnings


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Number in deck\nOwl,4\nElk,2", '--quantity-column "Number in deck"'),
        ("Name,#\nOwl,4\nElk,4", '--quantity-column "#"'),
        (",Name\n4,Owl\n4,Elk\nn/a,Yak", "'n/a' is not a number on line 4"),
        ("Name,,Type\nOwl,4,Bird\nElk,4,Beast", "the column 2 may hold the counts"),
        ("Owl,Bird,3\nElk,Beast,4", "no name column"),
        ("4,Owl\n2,Orla, Warden\n4,Elk", "more cells"),
        ("Qty,Name,Section\n1,Ann,Hero\n4,Owl,Deck", "'hero', which may be outside the deck, on line 2"),
    ],
)
def test_a_sheet_that_could_be_misread_is_refused(text, cause):
    assert cause in refusal(text)


def test_columns_without_a_header_can_be_chosen_by_place():
    text = "Owl,Bird,3\nElk,Beast,4"
    assert '--name-column "column 1"' in refusal(text)
    assert read(text, name_column="column 1", quantity_column="column 3").counts == {"Owl": 3, "Elk": 4}
    assert "no header says 'Karte'" in refusal("Owl,3\nElk,4", name_column="Karte")
