"""A table with a header becomes entries: which column is which, and which rows are cards."""

import re
from dataclasses import dataclass, field

from deckodds.advice import Phrase
from deckodds.cards import fold
from deckodds.decks import limits, numerals
from deckodds.decks.columns import SHEET_ERROR, Column
from deckodds.decks.listing import MAIN, SECTIONS, Entry, Listing, some
from deckodds.decks.options import Options, setting
from deckodds.decks.table import NAME_HEADERS, QUANTITY_HEADERS, Row, Stored, Table, heading

_TOTAL = re.compile(r"(grand |sub-? ?|deck )?totals?( cards| count)?|sum|summe|gesamt|合計")
_SECTION_HEADERS = ("board", "section", "zone")


def read_sheet(table: Table, options: Options, listing: Listing, *, counted: bool = True) -> None:
    """Add the table's cards to the listing. A sheet that only lends attributes is not `counted`."""
    listing.is_sheet = True
    if len(table.rows) > limits.ROWS:
        raise listing.too_large("rows", limits.ROWS)
    if max(len(row.cells) for row in (table.header, *table.rows)) > limits.COLUMNS:
        raise listing.too_large("columns", limits.COLUMNS)
    if len(table.rows) * sum(map(bool, table.header.cells)) > limits.CELLS:
        raise listing.too_large("cells", limits.CELLS)
    if not table.header.line:
        listing.warn("there is no header, so the two columns are read as a name and a count")
    _Sheet(table, options, listing, counted).read()


@dataclass
class _Sheet:
    table: Table
    options: Options
    listing: Listing
    counted: bool
    headers: list[str] = field(init=False)
    name: int = field(init=False)
    quantity: int | None = field(init=False)
    decimal: str = field(init=False)

    def read(self) -> None:
        self.headers = [heading(cell) for cell in self.table.header.cells]
        self.name = self._name_column()
        self.quantity = self._quantity_column() if self.counted else None
        self.decimal = self.options.decimal or self._decimal_mark()
        rows = self._card_rows(self._uncommented())
        self._check_margins(rows)
        entries = [Entry(row.line, self._count(row), row.at(self.name)) for row in rows]
        for column, key in self._attribute_columns().items():
            self._fill(column, key, rows, entries)
        if self.counted:
            self._doubt_counts(rows)
            self._place(rows, entries)
        self.listing.entries += entries

    def _name_column(self) -> int:
        if self.options.name_column:
            return self.headers.index(heading(self.options.name_column))
        found = [column for name in NAME_HEADERS for column, header in enumerate(self.headers) if header == name]
        if len(found) > 1:
            first, second = (self.table.header.cells[column] for column in found[:2])
            self.listing.warn(f"names are read from {first!r}; for the other, use ", setting("name_column", second))
        return found[0]

    def _quantity_column(self) -> int | None:
        asked, header = self.options.quantity_column, self.table.header
        wanted = (heading(asked),) if asked else QUANTITY_HEADERS
        found = [column for column, name in enumerate(self.headers) if name in wanted and column != self.name]
        if len(found) > 1:
            first, second = (header.cells[column] for column in found[:2])
            hint = "rename one" if asked else Phrase("choose one with ", setting("quantity_column", first))
            raise self.listing.error(f"two quantity columns, {first!r} and {second!r},", header.line, hint)
        if asked and not found and wanted != ("none",):
            hint = f"the columns are {some(map(repr, filter(None, header.cells)), 12)}"
            raise self.listing.error(f"there is no quantity column {asked!r}", header.line, hint)
        return found[0] if found else None

    def _decimal_mark(self) -> str:
        """The mark that the sheet's clear numbers use, or else the one that goes with its separator."""
        texts = {cell for row in self.table.rows for cell in row.cells if type(cell) is str and len(cell) < 20}
        numbers = [text for text in texts if ("," in text or "." in text) and numerals.number(text) is not None]
        clear = [re.search(r"([.,])(\d{1,2}|\d{4,})\D*$", text) for text in numbers]
        marks = {found[1] for found in clear if found}
        decimal = marks.pop() if len(marks) == 1 else "," if self.table.separator == ";" else "."
        doubtful = {text for text in numbers if numerals.doubtful_mark(text) not in (None, decimal)}
        if decimal == "," and not any(clear):
            doubtful = {text for text in numbers if numerals.doubtful_mark(text)}
        for row in self.table.rows if doubtful else ():
            if text := next((cell for cell in row.cells if cell in doubtful and type(cell) is str), None):
                value, fix = numerals.number(text, decimal) or 0, setting("decimal", "," if decimal == "." else ".")
                self.listing.warn(
                    f"{text} is read as {float(value):g}; for the other reading, use ", fix, line=row.line
                )
                break
        return decimal

    def _mark(self, cell: str) -> str:
        return "." if isinstance(cell, Stored) else self.decimal

    def _uncommented(self) -> list[Row]:
        def is_comment(row: Row) -> bool:
            return row.cells[0].startswith(("#", "//")) and not SHEET_ERROR.fullmatch(row.cells[0])

        kept = [row for row in self.table.rows if not is_comment(row)]
        if not any(row.at(self.name) for row in kept) and self.name != 0:  # The first column holds #1, #2...
            return self.table.rows
        full = [row for row in self.table.rows if is_comment(row) and row.at(self.name) and row.at(self.quantity)]
        self._skipped(full, "starting with # or //")
        return kept

    def _card_rows(self, rows: list[Row]) -> list[Row]:
        """The rows that are left without totals, notes and repeats of the header."""
        cards: list[Row] = []
        notes: list[Row] = []
        total = run = 0
        last = max((row.line for row in rows if self._is_named(row) and not self._is_note(row)), default=0)
        closed = False
        for row in rows:
            name, copies = row.at(self.name), numerals.copies(row.at(self.quantity), self.decimal)
            if self._repeats(row):
                continue
            is_card = self._is_named(row) and not (closed and row.line > last)
            if name and not is_card and row.line < last and copies not in (total, run, None):
                self.listing.warn(f"{name!r} is read as a card, because it is no total of those above", line=row.line)
                is_card = True
            if is_card:
                self._check_name(row)
                cards.append(row)
                gained = copies if isinstance(copies, int) else 1
                total, run = total + gained, run + gained
            elif copies is None:
                closed = closed or (row.line > last and self._says_total(row))
                notes += [] if self._says_total(row) and row.line > last else [row]
            elif row.line > last:
                closed = True
                if copies not in (total, run):
                    self.listing.warn(
                        f"skipped as a total: it says {copies}, but the cards come to {total}", line=row.line
                    )
            elif copies in (total, run) and (name or self._is_subtotal(row)):
                self.listing.warn(f"skipped as a total of the {copies} cards above it", line=row.line)
                run = 0
            elif copies:
                raise self.listing.error("there is a count but no name", row.line, "name it, or start the row with #")
        self._skipped(notes, "without a card")
        return cards

    def _is_named(self, row: Row) -> bool:
        """Whether the row names a card. "Sum" does, if there are more words in its row."""
        name = heading(row.at(self.name))
        if not _TOTAL.fullmatch(name):
            return bool(row.at(self.name))
        return "total" not in name and sum(1 for cell in row.cells if cell and numerals.copies(cell) is None) > 1

    def _is_note(self, row: Row) -> bool:
        return self.quantity is not None and sum(map(bool, row.cells)) == 1

    def _says_total(self, row: Row) -> bool:
        return any(_TOTAL.fullmatch(heading(cell)) for cell in row.cells)

    def _is_subtotal(self, row: Row) -> bool:
        return self._says_total(row) or all(numerals.copies(cell) is not None for cell in row.cells if cell)

    def _repeats(self, row: Row) -> bool:
        """Whether the row is the header again, or the lower part of a card whose cells are merged."""
        if self.name in row.continues and (self.quantity is None or self.quantity in row.continues):
            return True
        if not self.table.header.line or heading(row.at(self.name)) != self.headers[self.name]:
            return False
        return all(heading(row.at(column)) == header for column, header in enumerate(self.headers))

    def _check_name(self, row: Row) -> None:
        name = row.at(self.name)
        if len(name) > limits.LINE_LENGTH:
            raise self.listing.too_large(f"characters in the name on line {row.line}", limits.LINE_LENGTH)
        if SHEET_ERROR.fullmatch(name):
            raise self.listing.error(f"the name is the spreadsheet error {name}", row.line, "mend the formula")

    def _check_margins(self, rows: list[Row]) -> None:
        """Cells outside the table are notes, unless a separator in a cell has pushed them there."""
        width = len(self.headers)
        unheaded = [column for column, header in enumerate(self.table.header.cells) if not header]
        stray = [row for row in rows if any(row.cells[width:]) or any(map(row.at, unheaded))]
        for row in stray if self.table.separator else ():
            if any(row.cells[width:]):
                hint = f"put quotes round a cell that holds {self.table.separator!r}, or give the column a header"
                raise self.listing.error(f"there are more cells than the {width} headers", row.line, hint)
        if stray:
            self.listing.warn(f"cells under no header are ignored (line {some(row.line for row in stray)})")

    def _skipped(self, rows: list[Row], why: str) -> None:
        if rows:
            shown = some((f"{next(filter(None, row.cells))[:30]!r} (line {row.line})" for row in rows), 3)
            self.listing.warn(f"skipped rows {why}: {shown}", line=rows[0].line)

    def _count(self, row: Row) -> int:
        cell = row.at(self.quantity)
        return numerals.count(cell, row.line, self.listing, self._mark(cell)) if cell else 1

    def _doubt_counts(self, rows: list[Row]) -> None:
        if self.quantity is not None:
            if blank := [row for row in rows if not row.at(self.quantity)]:
                names = some(f"{row.at(self.name)!r} (line {row.line})" for row in blank)
                self.listing.warn(f"a blank quantity is read as 1 copy: {names}", line=blank[0].line)
        elif rows and not self.options.quantity_column:
            fix = "settle it with ", setting("quantity_column", "none"), " or the column's name"
            self.listing.warn("there is no quantity column, so each row is one card; ", *fix)

    def _attribute_columns(self) -> dict[int, str]:
        keys: dict[int, str] = {}
        taken = {"name"}
        for column, header in enumerate(self.table.header.cells):
            is_quantity = column == self.quantity or (not self.counted and heading(header) in QUANTITY_HEADERS)
            if not header or column == self.name or is_quantity:
                continue
            key, repeat = header.lower(), 1
            while key in taken:
                repeat += 1
                key = f"{header.lower()} {repeat}"
            if repeat > 1:
                self.listing.warn(f"{header!r} is taken, so column {column + 1} is the attribute {key!r}")
            taken.add(key)
            keys[column] = key
        self.listing.columns += keys.values()
        return keys

    def _fill(self, column: int, key: str, rows: list[Row], entries: list[Entry]) -> None:
        kind = next((kind for name, kind in self.options.types if heading(name) == heading(key)), None)
        texts = [row.at(column) for row in rows]
        if self.decimal == "," and kind != "tags":
            texts = [text.replace(".", ",") if isinstance(text, Stored) else text for text in texts]
        cells = [(row.line, text) for row, text in zip(rows, texts, strict=True) if text]
        values = Column(key, cells, self.decimal, self.listing).values(kind)
        for entry, text in zip(entries, texts, strict=True):
            if text in values:
                entry.attributes[key] = values[text]

    def _place(self, rows: list[Row], entries: list[Entry]) -> None:
        """Follow a column that puts each row in the deck or beside it, as deck sites export."""
        for column, header in enumerate(self.headers if self.options.sideboard is not False else ()):
            words = [fold(row.at(column)) for row in rows] if header.endswith(("board", *_SECTION_HEADERS)) else []
            if header in _SECTION_HEADERS:
                sections = [SECTIONS.get(word or MAIN) for word in words]
            elif header in ("sideboard", "is sideboard"):
                flags = dict.fromkeys(("", "0", "no", "false"), MAIN) | dict.fromkeys(("1", "yes", "true"), "sideboard")
                sections = [flags.get(word) for word in words]
            else:
                continue
            if None not in sections and MAIN in sections and len(set(sections)) > 1:
                for entry, section in zip(entries, sections, strict=True):
                    entry.section = section or MAIN
                if not self.options.sideboard:
                    fix = setting("sideboard", False)
                    self.listing.warn(f"the column {header!r} puts some rows outside the deck; to keep them, use ", fix)
                return
