"""A table with a header becomes entries: which column is which, and which rows are cards."""

import re
from dataclasses import dataclass, field, replace

from deckodds.advice import Phrase
from deckodds.cards import fold
from deckodds.decks import limits, numerals
from deckodds.decks.columns import SHEET_ERROR, Column, is_date
from deckodds.decks.listing import MAIN, Entry, Listing, some
from deckodds.decks.options import Options, setting
from deckodds.decks.placing import place
from deckodds.decks.table import (
    LAST_NAME_HEADER,
    QUANTITY_HEADERS,
    TOTAL,
    UNCALCULATED,
    Row,
    Stored,
    Table,
    heading,
    name_headers,
)
from deckodds.decks.unheaded import check_headerless, is_lone_comment

_LIKE_QUANTITY = re.compile(
    r"(#|n|no\.?|nr\.?|num|number|total|card|deck|print|main)?(of|in|per)?(qty|quantity|copies|count|cards|deck)"
    r"|(qty|quantity|copies|count|amount|num|number|#)(in|per|of)(the)?(deck|cards?|set|box|game)|(card|deck)amount"
    r"|qnt|qnty|qt|qte|qté|qtd|qtde|quant|amt|cnt|copy|dupes?|duplicates?|repeats?|freq|frequency|multiplicity|howmany"
    r"|main|mainboard|maindeck|anzahl|menge|stück|cantidad|copias|quantité|quantite|exemplaires|quantidade|quantità"
    r"|aantal|antal|antall|ilość|liczba|počet|количество|колво|枚数|数量|张数|수량"
)
"""Headers that may well mean the count, though no tool that we know writes them."""


def read_sheets(tables: list[Table], options: Options, listing: Listing, *, counted: bool = True) -> None:
    """Add the tables' cards to the listing. A sheet that only lends attributes is not `counted`."""
    listing.is_sheet = True
    if sum(len(table.rows) for table in tables) > limits.ROWS:
        raise listing.too_large("rows", limits.ROWS)
    columns: dict[str, list[tuple[Entry, str]]] = {}
    decimal = options.decimal
    for table in tables:
        if max(len(row.cells) for row in (table.header, *table.rows)) > limits.COLUMNS:
            raise listing.too_large("columns", limits.COLUMNS)
        if len(table.rows) * sum(map(bool, table.header.cells)) > limits.CELLS:
            raise listing.too_large("cells", limits.CELLS)
        own = replace(listing, file=f"{listing.file}[{table.title}]") if len(tables) > 1 else listing
        if not table.header.line and "count" in table.header.cells:
            check_headerless(table, own)
        sheet = _Sheet(table, options, own, counted)
        sheet.read(columns)
        decimal = decimal or sheet.decimal
    listing.columns += columns
    for key, cells in columns.items():
        _fill(key, cells, decimal or ".", options, listing)


def _fill(key: str, cells: list[tuple[Entry, str]], decimal: str, options: Options, listing: Listing) -> None:
    kind = next((kind for name, kind in options.types if heading(name) == heading(key)), None)
    if decimal == "," and kind != "tags":
        cells = [(entry, text.replace(".", ",") if isinstance(text, Stored) else text) for entry, text in cells]
    values = Column(key, [(entry.line, text) for entry, text in cells], decimal, listing).values(kind)
    for entry, text in cells:
        if text in values:
            entry.attributes[key] = values[text]


def _are_row_numbers(numbers: list[int]) -> bool:
    """They run 0, 1, 2... or 1, 2, 3..., or did so before the rows were sorted or sifted."""
    least = 5 if numbers == sorted(numbers) else 8
    return numerals.runs_on(numbers, (0, 1)) or len(set(numbers)) == len(numbers) >= least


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

    def read(self, columns: dict[str, list[tuple[Entry, str]]]) -> None:
        """Adds the entries to the listing, and their filled cells to the columns of all the sheets."""
        self.headers = [heading(cell) for cell in self.table.header.cells]
        self.name = self._name_column()
        self.quantity = self._quantity_column() if self.counted else None
        self.decimal = self.options.decimal or self._decimal_mark()
        rows = self.table.rows if self.table.all_cards else self._card_rows(self._uncommented())
        self._check_margins(rows)
        entries = [Entry(row.line, self._count(row), self._name(row), row.section or MAIN) for row in rows]
        attributes = self._attribute_columns()
        for column, key in attributes.items():
            cells = ((entry, row.at(column)) for entry, row in zip(entries, rows, strict=True))
            columns.setdefault(key, []).extend(cell for cell in cells if cell[1])
        if hidden := [row for row in rows if row.hidden]:
            self.listing.warn(f"hidden rows are read like the others: {self._shown(hidden)}", line=hidden[0].line)
        if self.counted:
            self._doubt_counts(rows)
            place({column: self.headers[column] for column in attributes}, rows, entries, self.options, self.listing)
        self.listing.entries += entries

    def _name_column(self) -> int:
        names = name_headers(self.options)
        found = [column for name in names for column, header in enumerate(self.headers) if header == name]
        if len(found) > 1 and not self.options.name_column and self.headers[found[1]] != LAST_NAME_HEADER:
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
        return found[0] if found else None if asked else self._unheaded_counts()

    def _unheaded_counts(self) -> int | None:
        """A first column of whole numbers under a blank header, unless they number the rows."""
        first = next(
            (n for n in range(self.name) if self.headers[n] or any(row.at(n) for row in self.table.rows)), None
        )
        if first is None or self.table.header.cells[first]:
            return None
        cells = [row.at(first) for row in self._uncommented(quietly=True) if self._is_named(row)]
        values = [numerals.copies(cell) for cell in cells if cell]
        numbers = [value for value in values if isinstance(value, int)]
        if 2 * len(numbers) <= len(values) or _are_row_numbers(numbers):
            return None
        fix = setting("quantity_column", "none")
        self.listing.warn("the first column has no header, and is read as the count; if it is not, use ", fix)
        return first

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

    def _uncommented(self, quietly: bool = False) -> list[Row]:
        def is_comment(row: Row) -> bool:
            first = row.cells[0]
            if is_lone_comment(row):
                return not any(map(SHEET_ERROR.fullmatch, row.cells))
            is_card = self.name == 0 and re.match(r"#\d", first)  # #1 Guide
            return first.startswith(("#", "//")) and not SHEET_ERROR.fullmatch(first) and not is_card

        kept = [row for row in self.table.rows if not is_comment(row)]
        if not any(row.at(self.name) for row in kept) and self.name != 0:  # The first column holds #1, #2...
            return [row for row in self.table.rows if not is_lone_comment(row)]
        if not quietly:
            named = [row for row in self.table.rows if is_comment(row) and row.at(self.name)]
            self._skipped([row for row in named if row.at(self.quantity)], "starting with # or //")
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
        if not TOTAL.fullmatch(name):
            return bool(row.at(self.name))
        return "total" not in name and sum(1 for cell in row.cells if cell and numerals.copies(cell) is None) > 1

    def _is_note(self, row: Row) -> bool:
        return self.quantity is not None and sum(map(bool, row.cells)) == 1

    def _says_total(self, row: Row) -> bool:
        return any(TOTAL.fullmatch(heading(cell)) for cell in row.cells)

    def _is_subtotal(self, row: Row) -> bool:
        return self._says_total(row) or all(numerals.copies(cell) is not None for cell in row.cells if cell)

    def _repeats(self, row: Row) -> bool:
        """Whether the row is the header again, or the lower part of a card whose cells are merged."""
        if self.name in row.continues and (self.quantity is None or self.quantity in row.continues):
            return True
        if not self.table.header.line or heading(row.at(self.name)) != self.headers[self.name]:
            return False
        return all(heading(row.at(column)) == header for column, header in enumerate(self.headers))

    def _name(self, row: Row) -> str:
        name = row.at(self.name)
        if not name:
            raise self.listing.error(f"there is no {self.table.header.cells[self.name]!r} in the entry", row.line)
        if len(name) > limits.LINE_LENGTH:
            raise self.listing.too_large(f"characters in the name on line {row.line}", limits.LINE_LENGTH)
        self._check_formula("name", name, row)
        if is_date(name):
            self.listing.warn(f"the name {name!r} is a date, which the spreadsheet may have made of 2/3", line=row.line)
        return name

    def _check_formula(self, what: str, cell: str, row: Row) -> None:
        if cell == UNCALCULATED:
            hint = "open the file in a spreadsheet and save it, or write the value itself"
            raise self.listing.error(f"the {what} is a formula that was never calculated", row.line, hint)
        if SHEET_ERROR.fullmatch(cell):
            cause = f"the {what} {cell!r} is {'not a number but ' * (what == 'count')}a spreadsheet error"
            raise self.listing.error(cause, row.line, "mend the formula")

    def _check_margins(self, rows: list[Row]) -> None:
        """Cells outside the table are notes, unless a separator in a cell has pushed them there."""
        width = len(self.headers)
        unheaded = [
            column for column, header in enumerate(self.table.header.cells) if not header and column != self.quantity
        ]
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

    def _shown(self, rows: list[Row]) -> str:
        return some(f"{row.at(self.name)!r} (line {row.line})" for row in rows)

    def _count(self, row: Row) -> int:
        cell = row.at(self.quantity)
        self._check_formula("count", cell, row)
        if is_date(cell):
            raise self.listing.error(f"the count is the date {cell}", row.line, "format the cell as a number")
        return numerals.count(cell, row.line, self.listing, self._mark(cell)) if cell else 1

    def _doubt_counts(self, rows: list[Row]) -> None:
        if self.quantity is not None:
            if blank := [row for row in rows if not row.at(self.quantity) and not row.section]:
                self.listing.warn(f"a blank quantity is read as 1 copy: {self._shown(blank)}", line=blank[0].line)
        elif rows and not self.options.quantity_column:
            none = setting("quantity_column", "none")
            for column, header in enumerate(self.table.header.cells):
                if column != self.name and self._may_be_counts(column, rows):
                    use = Phrase("use ", setting("quantity_column", header)) if header else "head it Qty"
                    cause = f"the column {header or column + 1!r} may hold the counts"
                    raise self.listing.error(
                        cause, self.table.header.line, Phrase("if so, ", use, "; if not, use ", none)
                    )
            fix = "settle it with ", none, " or the column's name"
            self.listing.warn("there is no quantity column, so each row is one card; ", *fix)

    def _may_be_counts(self, column: int, rows: list[Row]) -> bool:
        """A header such as # or Number is as often a rank or an id, so its numbers must repeat where no name does."""
        header = self.headers[column]
        is_vague = header in ("", "#", "n", "cards", "no", "nr", "num", "number", "nombre")
        if not (is_vague or _LIKE_QUANTITY.fullmatch(header)) or header == "deck":
            return False
        numbers = [numerals.copies(row.at(column)) for row in rows if row.at(column)]
        names = {fold(row.at(self.name)) for row in rows}
        is_rank = all(row.at(column) in row.at(self.name) for row in rows)
        if is_vague and (is_rank or 0 in numbers or len(names) < len(rows) or len(set(numbers)) == len(numbers)):
            return False
        if not header and len(numbers) < len(rows):
            return False
        return all(isinstance(each, int) for each in numbers) and any(each != 1 for each in numbers)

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
        return keys
