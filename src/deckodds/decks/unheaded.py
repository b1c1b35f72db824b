"""Sheets with no header, or with no column of names."""

import re
from collections import Counter

from deckodds.advice import Phrase
from deckodds.decks.columns import SHEET_ERROR
from deckodds.decks.listing import Listing, some
from deckodds.decks.numerals import copies, number, runs_on
from deckodds.decks.options import Options, setting
from deckodds.decks.table import COMMENT_MARKS, QUANTITY_HEADERS, TOTAL, Row, Table, heading, name_headers


def headerless_table(rows: list[Row], options: Options, separator: str | None = None) -> Table | None:
    """Counts and then names, whatever follows; or names and then counts, with nothing more."""
    if "name" not in name_headers(options):
        return None
    rows = _uncommented(rows)
    used = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell})
    counts = [column for column in used[:2] if all(copies(row.at(column)) is not None for row in rows)]
    if len(used) < 2 or len(counts) != 1 or (len(used) > 2 and (counts[0] != used[0] or separator == ":")):
        return None
    if separator == "," and Counter(len(row.cells) for row in rows).most_common(1)[0][0] == 2 == used[1] + 1:
        used = used[:2]  # A third cell is then a name's unquoted comma, and is refused as one.
    names = {column: f"column {column + 1}" for column in used} | dict.fromkeys(used[:2], "name") | {counts[0]: "count"}
    return Table(Row(0, [names.get(column, "") for column in range(used[-1] + 1)]), rows, separator)


def check_headerless(table: Table, listing: Listing) -> None:
    header, rows = table.header.cells, table.rows
    count, name = header.index("count"), header.index("name")
    numbers = [int(copies(row.at(count)) or 0) for row in rows]
    is_run = len(numbers) > 2 and runs_on(numbers, (0, 1))
    is_rising = len(numbers) > 2 and numbers[0] > 100 and numbers == sorted(set(numbers))
    if is_rising or (count < name and is_run):
        cause = f"there is no header, and the numbers ({some(numbers, 3)}) may be row numbers, not counts,"
        listing.insist(cause, rows[0].line, "add a header such as Qty, Name")
    listing.warn(f"there is no header, so column {count + 1} is read as the count and column {name + 1} as the name")


def nameless_table(rows: list[Row], options: Options, listing: Listing, separator: str | None = None) -> Table:
    """A sheet such as Suit, Value, Qty, with a column added that names each card by its cells."""
    rows = _uncommented(rows)
    by_place = [f"column {column + 1}" for column in range(max(len(row.cells) for row in rows))]
    if heading(options.name_column or "") in map(heading, by_place):
        return Table(Row(0, by_place), rows, separator)
    start = next((index for index, row in enumerate(rows) if sum(map(bool, row.cells)) > 1), 0)
    header, body = rows[start], [row for row in rows[start + 1 :] if row.cells != rows[start].cells]
    counts = (heading(options.quantity_column),) if options.quantity_column else QUANTITY_HEADERS
    headed = [column for column, cell in enumerate(header.cells) if cell]
    parts = [column for column in headed if heading(header.cells[column]) not in counts]
    filled = {column: [row.at(column) for row in body if row.at(column)] for column in headed}
    numeric = [column for column, cells in filled.items() if cells and all(copies(c) is not None for c in cells)]
    words = [column for column in parts if column not in numeric and filled[column]]
    is_header = numeric and parts and all(number(cell) is None for cell in header.cells)
    # With no known count either, a column that tells all the rows apart is a name column under another word.
    is_foreign = parts == headed and not options.quantity_column
    is_foreign = is_foreign and any(len(set(filled[column])) == len(body) for column in words)
    if options.name_column or not is_header or is_foreign or parts == numeric == headed:
        raise no_name_column(rows, options, listing)
    shown, width = some(repr(header.cells[column]) for column in parts), len(header.cells)
    fix = setting("name_column", header.cells[parts[0]][:40])
    listing.warn(f"there is no name column, so a card is named by its {shown}; to name it by one, use ", fix)

    def named(row: Row) -> Row:
        cells = [_plain(cell) for cell in map(row.at, parts) if cell]
        whole = next((cell for cell in cells if TOTAL.fullmatch(heading(cell)) or SHEET_ERROR.fullmatch(cell)), None)
        is_sum = row is body[-1] and words and not any(map(row.at, words)) and _sums(body, {*headed} - {*parts})
        name = whole or ("" if is_sum else " ".join(cells))
        return row._replace(cells=[*map(row.at, range(width)), name, *row.cells[width:]])

    return Table(header._replace(cells=[*header.cells, "name"]), [*map(named, body)], separator)


def _sums(rows: list[Row], columns: set[int]) -> bool:
    """Whether the last row has the sum of the others in these columns."""
    return all(2 * (copies(rows[-1].at(n)) or 0) == sum(copies(row.at(n)) or 0 for row in rows) for n in columns)


def _plain(cell: str) -> str:
    """1.0 is 1 in a name."""
    return str(int(cell[:-2])) if re.fullmatch(r"\d{1,9}[.,]0", cell) else cell


def no_name_column(rows: list[Row], options: Options, listing: Listing) -> Exception:
    header = max(rows[:10], key=lambda row: sum(map(bool, row.cells)))
    cells = [cell for cell in header.cells if cell] or [""]
    if any(number(cell) is not None for cell in cells) and not options.name_column:
        name = next((column for column, cell in enumerate(header.cells) if cell and number(cell) is None), 0)
        by_place = setting("name_column", f"column {name + 1}"), " and ", setting("quantity_column", "column N")
        cause = "the sheet has no name column and no header, and its rows are not all a count and then a name"
        odd = next((row for row in rows if copies(row.at(0)) is None or not row.at(1)), header)
        return listing.error(f"{cause}, as", odd.line, Phrase("add a header, or choose by place, with ", *by_place))
    wanted = repr(options.name_column) if options.name_column else "Name, Card, Card Name or Title"
    guess = next((cell for cell in cells if heading(cell) not in QUANTITY_HEADERS), cells[0])
    found = f"line {header.line} has {some(map(repr, cells), 8)}"
    return listing.error(
        f"the sheet has no name column: no header says {wanted}",
        hint=Phrase(f"{found}. Add a header, or choose the column, as in ", setting("name_column", guess[:40])),
    )


def is_lone_comment(row: Row) -> bool:
    filled = [cell for cell in row.cells if cell]
    return len(filled) == 1 and filled[0].startswith(COMMENT_MARKS)


def _uncommented(rows: list[Row]) -> list[Row]:
    return [row for row in rows if not is_lone_comment(row)] or rows
