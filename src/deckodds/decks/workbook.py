"""Workbooks (xlsx, xlsb, xls, ods): which sheet holds the deck, and its rows."""

import datetime
import io
import zipfile
from dataclasses import replace
from functools import partial
from typing import Any

from deckodds.advice import Phrase
from deckodds.cards import fold
from deckodds.control import Control, keep_time, running_control
from deckodds.decks import limits
from deckodds.decks.columns import SHEET_ERROR
from deckodds.decks.listing import Listing, some
from deckodds.decks.options import Options, setting
from deckodds.decks.table import Dated, Row, Stored, Table, find_table
from deckodds.decks.text import tidy, visible
from deckodds.decks.unheaded import headerless_table, nameless_table
from deckodds.decks.unpack import open_book, open_sheet
from deckodds.errors import DeckoddsError, LimitError
from deckodds.workers import Lost, Worker

_PARTS = 10_000
_RESAVE = "save it again as xlsx or CSV"


def workbook_tables(data: bytes, options: Options, listing: Listing) -> list[Table] | list[str]:
    """The sheets that were asked for, or else the first visible one that has a header.

    A lone column without one is handed back as the lines of a list.
    """
    if data.startswith(b"PK"):
        _check_archive(data, listing)
    sheets, hidden, failure = _unpack(data, options.sheet, listing)
    tables = {name: table for name, rows in sheets.items() if (table := find_table(rows, options))}
    if failure and (options.sheet or not tables):
        raise failure
    if len(options.sheet) > 1:
        listing.format = f"workbook, sheets {some(map(repr, sheets))}"
        return [_joinable(name, rows, tables.get(name), options, listing) for name, rows in sheets.items()]
    if tables:
        name, *others = sorted(tables, key=lambda name: len([*filter(None, tables[name].header.cells)]) == 1)
        if others:
            fix = Phrase("for another, use ", setting("sheet", others[0]), "; to join several, give each")
            listing.warn(f"read the sheet {name!r}, not {some(map(repr, others))}; ", fix)
        listing.format = f"workbook, sheet {name!r}"
        return [tables[name]]
    filled = {name: rows for name, rows in sheets.items() if rows}
    has_counts = any(cell[:1].isdigit() for rows in filled.values() for row in rows for cell in row.cells)
    if hidden:
        doubt = f"no visible sheet has a header, and {some(map(repr, hidden))} is hidden"
        fix = Phrase("to read a hidden sheet, use ", setting("sheet", hidden[0]))
        if not has_counts:
            raise listing.error(doubt, hint=fix)
        listing.warn(doubt, "; ", fix)
    if not filled:
        raise listing.error(f"the sheet {options.sheet[0]!r} is empty" if options.sheet else "the workbook is empty")
    name, rows = max(filled.items(), key=lambda item: len(item[1]))
    listing.format = f"workbook, sheet {name!r}"
    if len(filled) > 1:
        fix = Phrase("choose the deck's sheet, as in ", setting("sheet", name), ", or add a header such as Name, Qty")
        raise listing.error(f"none of the sheets {some(map(repr, filled))} has a name column", hint=fix)
    if not options.name_column and all(sum(map(bool, row.cells)) == 1 for row in rows):
        lines = {row.line: "".join(row.cells) for row in rows}
        for row in rows:
            if SHEET_ERROR.fullmatch(lines[row.line]):
                raise listing.error(f"a card is the spreadsheet error {lines[row.line]}", row.line, "mend the formula")
        if unseen := [row.line for row in rows if row.hidden]:
            listing.warn(f"hidden rows are read like the others (line {some(unseen)})")
        return [lines.get(line, "") for line in range(1, min(rows[-1].line, limits.ROWS + 1) + 1)]
    return [_joinable(name, rows, None, options, listing)]


def _joinable(name: str, rows: list[Row], table: Table | None, options: Options, listing: Listing) -> Table:
    if not rows:
        raise listing.error(f"the sheet {name!r} is empty")
    own = replace(listing, file=f"{listing.file}[{name}]") if len(options.sheet) > 1 else listing
    table = table or headerless_table(rows, options) or nameless_table(rows, options, own)
    return replace(table, title=name)


def _check_archive(data: bytes, listing: Listing) -> None:
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, ValueError, OSError, NotImplementedError):
        raise listing.error("the workbook is damaged or cut short", hint=_RESAVE) from None
    if sum(part.file_size for part in parts) > limits.UNPACKED_BYTES or len(parts) > _PARTS:
        raise listing.too_large("bytes when unpacked", limits.UNPACKED_BYTES, "save the deck's sheet alone, as CSV")
    if not any(part.filename.lower().startswith(("xl/", "xl\\", "content.xml")) for part in parts):
        raise listing.error("this is a zip archive or a document, not a workbook", hint="export it as xlsx or CSV")


def _unpack(
    data: bytes, wanted: tuple[str, ...], listing: Listing
) -> tuple[dict[str, list[Row]], list[str], DeckoddsError | None]:
    """The sheets that could be read, the hidden ones that were passed over, and what stopped the rest."""
    try:
        worker = Worker()
    except OSError as error:
        raise listing.error(f"cannot start the workbook reader: {error}", hint="save the sheet as CSV") from None
    sheets: dict[str, list[Row]] = {}
    hidden: list[str] = []
    where, cells = "", limits.CELLS
    run = running_control()
    damaged = listing.error("this is not a workbook, or it is damaged", hint=_RESAVE)
    try:
        with Control(limits.WORKBOOK_SECONDS, lambda *_: run.keep_time()).running():
            names = worker.call(partial(open_book, data))
            if isinstance(names, str):
                locked = listing.error("the workbook is locked with a password", hint="save a copy without one")
                raise locked if names == "locked" else damaged
            hidden = [] if wanted else [name for name, is_visible in names.items() if not is_visible]
            for name in _chosen(names, wanted, listing):
                where = f" in the sheet {name!r}"
                if isinstance(sheet := worker.call(partial(open_sheet, name, cells)), str):
                    return sheets, hidden, damaged
                sheets[tidy(visible(name))] = _rows(sheet)
                cells -= sum(map(len, sheet["rows"]))
    except (Lost, MemoryError, LimitError):
        keep_time()
        hint = "delete any stray cell far from the table, or save the table alone as CSV"
        return sheets, hidden, listing.too_large(f"cells{where}, counting the blank ones between", limits.CELLS, hint)
    finally:
        worker.kill()
    return sheets, hidden, None


def _chosen(names: dict[str, bool], wanted: tuple[str, ...], listing: Listing) -> list[str]:
    known = {fold(name.strip()): name for name in reversed(names)}
    chosen: list[str] = []
    for name in wanted:
        if fold(name.strip()) not in known:
            raise listing.error(f"there is no sheet {name!r}", hint=f"the sheets are {some(map(repr, names), 12)}")
        if known[fold(name.strip())] in chosen:
            raise listing.error(f"the sheet {name!r} is chosen twice")
        chosen.append(known[fold(name.strip())])
    return chosen or [name for name, is_visible in names.items() if is_visible]


def _rows(sheet: dict[str, Any]) -> list[Row]:
    """The rows that hold anything. A cell that is merged down several rows stands in each of them."""
    top, left = sheet["start"]
    grid = [[_text(cell) for cell in row] for row in sheet["rows"]]
    continues: dict[int, set[int]] = {}
    budget = limits.CELLS
    for (first, column), (last, _) in sheet["merged"] or ():
        if 0 <= first - top < len(grid) and 0 <= column - left < len(grid[0]) and budget > 0:
            for index in range(first - top + 1, min(last - top + 1, len(grid))):
                grid[index][column - left] = grid[first - top][column - left]
                continues.setdefault(index, set()).add(column - left)
                budget -= 1
    rows = (
        Row(top + n + 1, cells, frozenset(continues.get(n, ())), top + n in sheet["hidden"])
        for n, cells in enumerate(grid)
    )
    return [row for row in rows if any(row.cells)]


def _text(cell: object) -> str:
    """A number has the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3."""
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        return Dated(cell)
    return tidy(visible(cell)) if isinstance(cell, str) else Stored(f"{cell:.15g}")
