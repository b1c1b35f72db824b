"""Rows of cells, wherever they came from, and the search for their header."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from deckodds.cards import fold
from deckodds.decks.numerals import copies
from deckodds.decks.options import Options

NAME_HEADERS = ("name", "cardname", "card", "title", "cardtitle")
"""As `heading` gives them, the best first."""
LAST_NAME_HEADER = "label"
QUANTITY_HEADERS = ("qty", "quantity", "count", "#count", "copies", "amount", "duplication", "@count", "itemcount")
TOTAL = re.compile(r"(grand|sub|deck)?totals?(cards|count)?|sum|summe|gesamt|合計")
COMMENT_MARKS = ("#", "//", "--", "==")
UNCALCULATED = "#UNCALCULATED!"
"""Stands in the cell of a formula that was saved without its value."""

_PREAMBLE = 5
"""How far below a row such as "Title, My game" the real header is looked for."""
_CARD_LINE = re.compile(r"\d+[xX]? \S")


class Stored(str):
    """A number that a workbook holds as a number. Its decimal mark is always a point."""


class Dated(str):
    """A cell that a workbook holds as a date or a time."""


class Listed(str):
    """A list of texts in one cell."""

    items: tuple[str, ...]

    def __new__(cls, items: Iterable[str]) -> Self:
        held = tuple(items)
        cell = super().__new__(cls, ", ".join(held))
        cell.items = held
        return cell


class Row(NamedTuple):
    line: int
    cells: list[str]
    continues: frozenset[int] = frozenset()
    """The cells that are merged with the one above."""
    hidden: bool = False
    section: str | None = None
    """Where the file's own structure puts the row."""

    def at(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True, slots=True)
class Table:
    header: Row
    rows: list[Row]
    separator: str | None = None
    """None for a workbook."""
    title: str = ""
    """The name of a workbook's sheet."""
    all_cards: bool = False
    """Whether a program wrote it, so that no row is a note or a total."""


def heading(text: str) -> str:
    """The form in which headers match.

    >>> heading("Card_Name:")
    'cardname'
    """
    return fold(text).replace("_", "").replace("-", "").replace(" ", "").rstrip(".:*")


def name_headers(options: Options) -> tuple[str, ...]:
    return (heading(options.name_column),) if options.name_column else (*NAME_HEADERS, LAST_NAME_HEADER)


def find_table(rows: list[Row], options: Options, separator: str | None = None) -> Table | None:
    """The rows from the first that has a name column, unless a fuller header follows at once."""
    names = name_headers(options)

    def is_header(row: Row) -> bool:
        return any(heading(cell) in names for cell in row.cells) and not _CARD_LINE.match(row.cells[0])

    def fullness(index: int) -> tuple[int, bool]:
        cells = rows[index].cells
        return sum(map(bool, cells)), any(heading(cell) in QUANTITY_HEADERS for cell in cells)

    def is_wordy(index: int) -> bool:
        return all(copies(cell) is None for cell in rows[index].cells)

    def is_sure(index: int) -> bool:
        """A card may be called Label."""
        return is_wordy(index) or any(heading(cell) in (names[:-1] or names) for cell in rows[index].cells)

    first = next((index for index, row in enumerate(rows) if is_header(row) and is_sure(index)), None)
    if first is None:
        return None
    near = range(first + 1, min(len(rows), first + 1 + _PREAMBLE))
    best = max([first, *(index for index in near if is_header(rows[index]) and is_wordy(index))], key=fullness)
    return Table(rows[best], rows[best + 1 :], separator)
