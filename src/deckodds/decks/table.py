"""Rows of cells, wherever they came from, and the search for their header."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from deckodds.cards import fold
from deckodds.decks.numerals import copies
from deckodds.decks.options import Options

NAME_HEADERS = ("name", "card name", "cardname", "card", "title")
"""The best first."""
QUANTITY_HEADERS = ("qty", "quantity", "count", "#count", "copies", "amount")

_PREAMBLE = 5
"""How far below a row such as "Title, My game" the real header is looked for."""
_CARD_LINE = re.compile(r"\d+[xX]? \S")


class Stored(str):
    """A number that a workbook holds as a number. Its decimal mark is always a point."""


class Row(NamedTuple):
    line: int
    cells: list[str]
    continues: frozenset[int] = frozenset()
    """The cells that are merged with the one above."""

    def at(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True, slots=True)
class Table:
    header: Row
    rows: list[Row]
    separator: str | None = None
    """None for a workbook."""


def heading(text: str) -> str:
    """The form in which headers match.

    >>> heading("Card_Name:")
    'card name'
    """
    return fold(text).replace("_", " ").rstrip(".:* ")


def find_table(rows: list[Row], options: Options, separator: str | None = None) -> Table | None:
    """The rows from the first that has a name column, unless a fuller header follows at once."""
    names = (heading(options.name_column),) if options.name_column else NAME_HEADERS

    def is_header(row: Row) -> bool:
        return any(heading(cell) in names for cell in row.cells) and not _CARD_LINE.match(row.cells[0])

    def fullness(index: int) -> tuple[int, bool]:
        cells = rows[index].cells
        return sum(map(bool, cells)), any(heading(cell) in QUANTITY_HEADERS for cell in cells)

    first = next((index for index, row in enumerate(rows) if is_header(row)), None)
    if first is None:
        return None
    near = range(first + 1, min(len(rows), first + 1 + _PREAMBLE))
    rivals = [i for i in near if is_header(rows[i]) and all(copies(cell) is None for cell in rows[i].cells)]
    best = max([first, *rivals], key=fullness)
    return Table(rows[best], rows[best + 1 :], separator)


def headerless_table(rows: list[Row], separator: str | None = None) -> Table | None:
    """Two columns without a header, of which exactly one is all counts."""
    used = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell})
    counts = [column for column in used[:3] if all(copies(row.at(column)) is not None for row in rows)]
    if len(used) != 2 or len(counts) != 1:
        return None
    header = ["count" if column in counts else "name" if column in used else "" for column in range(used[-1] + 1)]
    return Table(Row(0, header), rows, separator)
