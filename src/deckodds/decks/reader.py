"""Tells a file's format from its content, and reads it."""

import re
from dataclasses import replace

from deckodds.decks import games, limits
from deckodds.decks.delimited import SEPARATORS, delimited_table
from deckodds.decks.join import join
from deckodds.decks.listing import Listing, Reading, add_up, choose_section, some
from deckodds.decks.lists import read_list
from deckodds.decks.options import Options
from deckodds.decks.sheets import read_sheet
from deckodds.decks.table import Table, heading
from deckodds.decks.text import decode, tidy

_WORKBOOKS = (b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*["{\[\]])')
_WEB_ERROR = re.compile(r"[45]\d\d:? (not found|forbidden|unauthorized|bad gateway|[a-z ]*error)", re.IGNORECASE)
_MARKUP = re.compile(r"\s*<[?!a-zA-Z]")
_MOST_WARNINGS = 40


def read_deck(data: bytes, file: str, options: Options, joined: bytes = b"") -> Reading:
    """Read a file of any format. `joined` holds the sheet that `options.attributes` names.

    The options for sheets go to the deck file if it is a sheet, and otherwise to the joined one.
    """
    listing = _read(data, Listing(file), options, counted=True)
    sheet = Listing(options.attributes or "")
    if options.attributes:
        own = replace(options, sheet=None, name_column=None) if listing.is_sheet else options
        _read(joined, sheet, own, counted=False)
        if not sheet.is_sheet:
            raise sheet.error("attributes come from a sheet with a name column, and this is a list")
    _check_used(options, listing, sheet)
    entries, left_out = choose_section(listing, options.section)
    if options.attributes:
        join(entries, listing, sheet)
    deck = add_up(entries, listing)
    warnings = listing.warnings[:_MOST_WARNINGS]
    if more := len(listing.warnings) - len(warnings):
        warnings.append(f"{file}: and {more} more warnings")
    return Reading(file, listing.format, deck, left_out, tuple(warnings))


def _read(data: bytes, listing: Listing, options: Options, *, counted: bool) -> Listing:
    if len(data) > limits.FILE_BYTES:
        raise listing.too_large("bytes", limits.FILE_BYTES)
    content: Table | list[str]
    if data.startswith(_WORKBOOKS):
        from deckodds.decks.workbook import workbook_table

        content = workbook_table(data, options, listing)
    else:
        text = decode(data, options.encoding, listing)
        if _MARKUP.match(text):
            from deckodds.decks.markup import read_markup

            read_markup(text, listing)
            return listing
        content = _text_content(text, options, listing)
    if isinstance(content, Table):
        read_sheet(content, options, listing, counted=counted)
    else:
        _read_lines(content, options, listing)
    return listing


def _text_content(text: str, options: Options, listing: Listing) -> Table | list[str]:
    if not text.strip():
        raise listing.error("the file is empty")
    if _WEB_ERROR.fullmatch(text[:100].strip()):
        raise listing.error(f"this is a web server's error ({text[:100].strip()}), not a deck")
    if _JSON.match(text):
        raise listing.error("this is JSON, not a deck list", hint="export the deck as text or CSV")
    if text.count("\n") > 10 * limits.ROWS:
        raise listing.too_large("lines", limits.ROWS)
    lines = text.rstrip("\n").split("\n")
    table = delimited_table(lines, options, listing)
    if table:
        listing.format = f"sheet, separated by {SEPARATORS[table.separator]}" if table.separator else "sheet"
    return table or lines


def _read_lines(untrimmed: list[str], options: Options, listing: Listing) -> None:
    if len(untrimmed) > limits.ROWS:
        raise listing.too_large("lines", limits.ROWS)
    lines = [_unquoted(tidy(line)) for line in untrimmed]
    for number, line in enumerate(lines, 1):
        if len(line) > limits.LINE_LENGTH:
            raise listing.error(f"not a deck: there are over {limits.LINE_LENGTH:,} characters", number)
    if games.is_ydk(lines):
        games.read_ydk(lines, listing)
    elif games.is_hearthstone(lines):
        games.read_hearthstone(untrimmed, listing)
    elif options.game == "pokemon" or (options.game is None and games.is_pokemon(lines, listing)):
        games.read_pokemon(lines, listing)
    else:
        read_list(lines, options, listing)


def _unquoted(line: str) -> str:
    """A line of a list as it was before a spreadsheet saved it as CSV, with quotes and empty cells."""
    line = line.rstrip(",;")
    if found := re.fullmatch(r'"((?:[^"]|"")*,(?:[^"]|"")*)"', line) if line[:1] == '"' == line[-1:] else None:
        return found[1].replace('""', '"')
    return line


def _check_used(options: Options, listing: Listing, sheet: Listing) -> None:
    """An option that has nothing to act on is a mistake."""
    if options.sheet and not any(read.format.startswith("workbook") for read in (listing, sheet)):
        raise listing.error("a sheet was chosen, but this is not a workbook")
    if heading(options.quantity_column or "none") != "none" and not listing.is_sheet:
        raise listing.error(f"a quantity column was chosen, but this is a {listing.format}, which has no columns")
    if options.name_column and not (listing.is_sheet or sheet.is_sheet):
        raise listing.error(f"there is no column {options.name_column!r}: this is read as a {listing.format}")
    columns = listing.columns + sheet.columns
    for column, _ in options.types:
        if heading(column) not in map(heading, columns):
            hint = f"the attribute columns are {some(map(repr, columns), 12)}" if columns else None
            raise listing.error(f"there is no column {column!r} to give a type", hint=hint)
