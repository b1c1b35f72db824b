"""Text whose cells are separated by commas, tabs, semicolons or bars."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from deckodds.decks import limits
from deckodds.decks.listing import Listing
from deckodds.decks.options import Options
from deckodds.decks.table import NAME_HEADERS, QUANTITY_HEADERS, Row, Table, find_table, heading
from deckodds.decks.text import tidy
from deckodds.decks.unheaded import headerless_table, nameless_table

SEPARATORS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars", ":": "colons"}

_SAMPLE = 200
"""The header is among this many rows."""
_STATED = re.compile(r'"?sep=([,\t;|])"?\s*')
_RULE = re.compile(r":?-{2,}:?")
_COUNTED = re.compile(r"\s*(SB:\s*)?(-?\d+[xX×]?|[xX×]\d+)\s+[^\s,;|]|\d+x\w|\s*(#|//)")


def delimited_table(lines: list[str], options: Options, listing: Listing) -> Table | None:
    """The table in the text, or None if the text is a list."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_BYTES))
    stated = _STATED.fullmatch(lines[0])
    if stated:
        lines = ["", *lines[1:]]
    head = [line[: 50 * limits.COLUMNS] for line in lines[: 10 * _SAMPLE]]
    samples = {mark: _sample(head, mark) for mark in (stated[1] if stated else ",\t;|")}
    headed = [table for mark, rows in samples.items() if (table := find_table(rows, options, mark))]
    headed = [table for table in headed if len(table.header.cells) > 1 or _is_one_column(table, samples)]
    if headed:
        mark = max(headed, key=lambda table: len(table.header.cells)).separator or ","
        if any(len(table.header.cells) > 1 for table in headed):
            return find_table(_rows(lines, mark, listing), options, mark)
        return find_table([Row(row.line, [", ".join(row.cells)]) for row in _rows(lines, "\t", listing)], options)
    filled = [line for line in head[:_SAMPLE] if line.strip()]
    if 2 * sum(1 for line in filled if _COUNTED.match(line)) > len(filled) and not _is_wide(samples.get("\t", [])):
        return None
    for mark, rows in (samples | {":": _sample(head, ":")}).items():
        if headerless_table(rows, options) and (table := headerless_table(_rows(lines, mark, listing), options, mark)):
            return table
        if mark != ":" and _is_table(rows, filled, mark):
            return nameless_table(_rows(lines, mark, listing), options, listing, mark)
    return None


def _is_one_column(table: Table, samples: dict[str, list[Row]]) -> bool:
    """Whether the file opens with a lone header, and not with a title above a list that has counts."""
    first = min(rows[0].line for rows in samples.values() if rows)
    is_plain = heading(table.header.cells[0]) in NAME_HEADERS[:3]
    counted = sum(1 for row in table.rows if _COUNTED.match(row.cells[0]))
    return (table.header.line == first or is_plain) and 2 * counted <= len(table.rows)


def _is_wide(rows: list[Row]) -> bool:
    return bool(rows) and all(sum(map(bool, row.cells)) > 2 for row in rows)


def _is_table(rows: list[Row], lines: list[str], mark: str) -> bool:
    """Whether this is a table. In a list of names, a comma has a space after it."""
    if any(len(row.cells) > 1 and heading(cell) in QUANTITY_HEADERS for row in rows[:10] for cell in row.cells):
        return True
    if not rows or (mark == "," and 2 * sum(1 for line in lines if re.search(r",(\S|$| \d)", line)) <= len(lines)):
        return False
    width, times = Counter(len(row.cells) for row in rows).most_common(1)[0]
    return width > 1 and 2 * times > len(rows) and any(sum(map(bool, row.cells)) > 1 for row in rows)


def _sample(lines: list[str], mark: str) -> list[Row]:
    try:
        return list(islice(_split(lines, mark, None), _SAMPLE))
    except csv.Error:
        return []


def _rows(lines: list[str], mark: str, listing: Listing) -> list[Row]:
    if sum(line.count(mark) for line in lines) > 4 * limits.CELLS:
        raise listing.too_large("cells", limits.CELLS)
    rows: list[Row] = []
    try:
        rows.extend(islice(_split(lines, mark, listing), limits.ROWS + 2))
    except csv.Error:
        line = rows[-1].line + 1 if rows else 1
        raise listing.error("a quote is never closed", line) from None
    return rows


def _split(lines: list[str], mark: str, listing: Listing | None) -> Iterator[Row]:
    """The rows that hold anything. With a listing, a quote that swallows the following rows is refused."""
    reader = csv.reader((line + "\n" for line in lines), delimiter=mark, skipinitialspace=True)
    start = 0
    for cells in reader:
        source = lines[start : reader.line_num]
        if listing and '"' in source[0] and not _is_well_quoted(source, mark):
            if mark == "\t" and source[0].count('"') % 2 == 0:
                cells = source[0].split(mark) if len(source) == 1 else cells
            elif len(source) > 1 or source[0].count('"') % 2:
                raise listing.error("a quote is never closed", start + 1, 'inside a quoted cell, write a quote as ""')
        cells = [tidy(cell) for cell in cells]
        if any(cells) and not (mark == "|" and all(_RULE.fullmatch(cell) for cell in cells if cell)):
            yield Row(start + 1, cells)
        start = reader.line_num


def _is_well_quoted(source: list[str], mark: str) -> bool:
    unpadded = (re.sub(f'" +(?={re.escape(mark)}|$)', '"', line) + "\n" for line in source)
    try:
        list(csv.reader(unpadded, delimiter=mark, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True
