"""What there is to read, apart from how it is written. All text here is plain: each writer escapes it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias


class Heading(NamedTuple):
    text: str


class Text(NamedTuple):
    text: str
    quiet: bool = False
    """A remark, shown less prominently."""


class Bar(NamedTuple):
    share: float
    """How much of the column it fills, from 0 to 1."""


Cell: TypeAlias = str | Bar


class Column(NamedTuple):
    title: str
    align: Literal["left", "right", "point"] = "left"
    """With "point", decimal points stand under each other."""
    spare: int = 0
    """Above 0, a terminal that is too narrow leaves the column out, highest first."""
    strong: bool = False


class Table(NamedTuple):
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    keys: int = 0
    """How many of the first columns name a row. With any, a terminal may continue the table below, repeating them."""


Block: TypeAlias = Heading | Text | Table


def table_of(columns: Sequence[tuple[Column, Sequence[Cell]]]) -> Table:
    """A table from its columns, without those in which every cell is empty."""
    filled = [(column, cells) for column, cells in columns if any(cells)]
    return Table([column for column, _ in filled], list(zip(*(cells for _, cells in filled), strict=True)))
