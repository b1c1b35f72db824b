"""Workbooks (xlsx, xlsb, xls, ods): which sheet holds the deck, and its rows."""

import io
import zipfile
from functools import partial
from typing import Any

from deckodds.cards import fold
from deckodds.control import Control, keep_time, running_control
from deckodds.decks import limits
from deckodds.decks.delimited import no_name_column
from deckodds.decks.listing import Listing, some
from deckodds.decks.options import Options, setting
from deckodds.decks.table import Row, Stored, Table, find_table, headerless_table
from deckodds.decks.text import tidy, visible
from deckodds.decks.unpack import open_book, open_sheet
from deckodds.errors import DeckoddsError, LimitError
from deckodds.workers import Lost, Worker

_PARTS = 10_000
_RESAVE = "save it again as xlsx or CSV"


def workbook_table(data: bytes, options: Options, listing: Listing) -> Table | list[str]:
    """The first visible sheet that has a header. A lone column without one is handed back as the lines of a list."""
    if data.startswith(b"PK"):
        _check_archive(data, listing)
    sheets, failure = _unpack(data, options.sheet, listing)
    tables = {name: table for name, rows in sheets.items() if (table := find_table(rows, options))}
    if not tables and failure:
        raise failure
    if tables:
        name, *others = sorted(tables, key=lambda name: len([*filter(None, tables[name].header.cells)]) == 1)
        if others:
            fix = setting("sheet", others[0])
            listing.warn(f"read the sheet {name!r}, not {some(map(repr, others))}; for another, use ", fix)
        listing.format = f"workbook, sheet {name!r}"
        return tables[name]
    filled = {name: rows for name, rows in sheets.items() if rows}
    if not filled:
        raise listing.error("the workbook is empty")
    name, rows = max(filled.items(), key=lambda item: len(item[1]))
    listing.format = f"workbook, sheet {name!r}"
    if len(filled) == 1 and not options.name_column:
        if all(sum(map(bool, row.cells)) == 1 for row in rows):
            lines = {row.line: "".join(row.cells) for row in rows}
            return [lines.get(line, "") for line in range(1, min(rows[-1].line, limits.ROWS + 1) + 1)]
        if table := headerless_table(rows):
            return table
    raise no_name_column(rows, options, listing)


def _check_archive(data: bytes, listing: Listing) -> None:
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, ValueError, OSError, NotImplementedError):
        raise listing.error("the workbook is damaged or cut short", hint=_RESAVE) from None
    if sum(part.file_size for part in parts) > limits.UNPACKED_BYTES or len(parts) > _PARTS:
        raise listing.too_large("bytes when unpacked", limits.UNPACKED_BYTES, "save the deck's sheet alone, as CSV")
    if not any(part.filename.lower().startswith(("xl/", "xl\\", "content.xml")) for part in parts):
        raise listing.error("this is a zip archive or a document, not a workbook", hint="export it as xlsx or CSV")


def _unpack(data: bytes, wanted: str | None, listing: Listing) -> tuple[dict[str, list[Row]], DeckoddsError | None]:
    """The sheets that could be read, and what stopped the rest."""
    try:
        worker = Worker()
    except OSError as error:
        raise listing.error(f"cannot start the workbook reader: {error}", hint="save the sheet as CSV") from None
    sheets: dict[str, list[Row]] = {}
    where, cells = "", limits.CELLS
    run = running_control()
    damaged = listing.error("this is not a workbook, or it is damaged", hint=_RESAVE)
    try:
        with Control(limits.WORKBOOK_SECONDS, lambda *_: run.keep_time()).running():
            names = worker.call(partial(open_book, data))
            if isinstance(names, str):
                locked = listing.error("the workbook is locked with a password", hint="save a copy without one")
                raise locked if names == "locked" else damaged
            chosen = [name for name in names if (fold(name.strip()) == fold(wanted.strip()) if wanted else names[name])]
            if wanted and not chosen:
                hint = f"the sheets are {some(map(repr, names), 12)}"
                raise listing.error(f"there is no sheet {wanted!r}", hint=hint)
            for name in chosen:
                where = f" in the sheet {name!r}"
                if isinstance(sheet := worker.call(partial(open_sheet, name, cells)), str):
                    return sheets, damaged
                sheets[tidy(visible(name))] = _rows(sheet)
                cells -= sum(map(len, sheet["rows"]))
    except (Lost, MemoryError, LimitError):
        keep_time()
        hint = "delete any stray cell far from the table, or save the table alone as CSV"
        return sheets, listing.too_large(f"cells{where}, counting the blank ones between", limits.CELLS, hint)
    finally:
        worker.kill()
    return sheets, None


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
    rows = (Row(top + index + 1, cells, frozenset(continues.get(index, ()))) for index, cells in enumerate(grid))
    return [row for row in rows if any(row.cells)]


def _text(cell: str | float) -> str:
    """A number has the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3."""
    return tidy(visible(cell)) if isinstance(cell, str) else Stored(f"{cell:.15g}")
