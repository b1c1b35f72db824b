import random
from contextlib import suppress

import pytest

from deckodds.decks import limits
from deckodds.errors import DeckoddsError, InputError, LimitError
from tests.decks.helpers import FILES, read, sheet, workbook, zipped

TABLE = [["Name", "Qty"], ["Owl", 4]]


def with_cell_at(column, row):
    return sheet(TABLE).replace("</sheetData>", f'<row r="{row}"><c r="{column}{row}"><v>1</v></c></row></sheetData>')


TOO_LARGE = {
    "bytes": lambda: b"1 Owl\n" * (limits.FILE_BYTES // 5),
    "lines": lambda: "1 Owl\n" * (limits.ROWS + 1),
    "rows": lambda: "name,qty\n" + "Owl,1\n" * (limits.ROWS + 1),
    "columns": lambda: "name,qty" + ",a" * limits.COLUMNS + "\nOwl,1",
    "cards: the count": lambda: "9" * 900 + " Owl",
    "cards": lambda: f"{limits.CARDS} Owl\n1 Elk",
    "cells$": lambda: "- name: &a0 x\n" + "".join(f"- name: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
    "characters in the name": lambda: f"name,qty\n{'a' * 2000},1",
    "bytes when unpacked": lambda: zipped({"xl/sharedStrings.xml": b" " * (limits.UNPACKED_BYTES + 1)}),
    "cells in the sheet 'Corner'": lambda: workbook(Corner=with_cell_at("XFD", 1048576)),
    "cells in the sheet 'Far'": lambda: workbook(Far=with_cell_at("C", 1000000)),
}


@pytest.mark.parametrize("what", TOO_LARGE)
def test_past_a_limit(what, capfd):
    with pytest.raises(LimitError, match=f"over the limit of [0-9,]+ {what}"):
        read(TOO_LARGE[what]())
    assert capfd.readouterr().err == ""


def test_a_huge_sheet_after_the_deck_does_no_harm():
    assert read(workbook(Cards=TABLE, Corner=with_cell_at("XFD", 1048576))).counts == {"Owl": 4}


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
BROKEN = {
    "DOCTYPE": f'<!DOCTYPE Deck [<!ENTITY e0 "x">{ENTITIES}]><Deck><Cards Quantity="1" Name="&e12;"/></Deck>',
    "binary data": random.Random(1).randbytes(5000),
    "PDF": b"%PDF-1.7\n4 0 obj",
    "cut short": workbook(Cards=TABLE)[:300],
    "not a workbook": zipped({"word/document.xml": "<a/>"}),
    "damaged": workbook(Cards=sheet(TABLE).replace('t="n"><v>4', 't="s"><v>99')),
    "or it is damaged": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600),
    "not valid utf-16": "4 Owl".encode("utf-16")[:-1],
    "over 1,000 characters": "4 " + "a " * 5000,
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_file_is_refused_with_nothing_else_said(cause, capfd):
    with pytest.raises(InputError, match=cause):
        read(BROKEN[cause])
    assert capfd.readouterr().err == ""


def test_damaged_samples_give_a_sound_deck_or_our_own_error():
    chance = random.Random(4)
    samples = [
        path.read_bytes() for path in sorted(FILES.glob("[a-z]*")) if path.suffix not in (".xlsx", ".xls", ".ods")
    ]
    pieces = [*(bytes([byte]) for byte in b'\0\n\t",;|#/:[](){}<>x-.09 \xff'), "²٣".encode(), b"Name", b"SB:"]
    for _ in range(1500):
        data = bytearray(chance.choice(samples))
        for _ in range(chance.randint(1, 8)):
            at = chance.randint(0, len(data))
            data[at : at + chance.choice([0, 1, 30])] = chance.choice(pieces)
        with suppress(DeckoddsError):
            reading = read(bytes(data))
            assert all(card.name and copies > 0 for card, copies in reading.deck.items())
