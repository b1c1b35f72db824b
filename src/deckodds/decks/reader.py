"""Tells a file's format from its content, and reads it."""

import re
from dataclasses import replace

from deckodds.decks import games, limits
from deckodds.decks.carddata.printed import Lookup
from deckodds.decks.delimited import SEPARATORS, delimited_table
from deckodds.decks.formats import format_of
from deckodds.decks.join import join, join_card_data
from deckodds.decks.lines import check_length
from deckodds.decks.listing import Listing, Reading, add_up, choose_section, some
from deckodds.decks.lists import read_list
from deckodds.decks.options import Options
from deckodds.decks.several import one_deck, picked
from deckodds.decks.sheets import read_sheets
from deckodds.decks.table import Table, heading
from deckodds.decks.text import decode, tidy
from deckodds.decks.trees import is_json, is_yaml, parse_json, parse_yaml

_WORKBOOKS = (b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")
_WEB_ERROR = re.compile(r"[45]\d\d:? (not found|forbidden|unauthorized|bad gateway|[a-z ]*error)", re.IGNORECASE)
_POINTER = re.compile(r"\s*version https://git-lfs\.github\.com/spec/")
_MARKUP = re.compile(r"\s*<[?!a-zA-Z]")
_MOST_WARNINGS = 40


def read_deck(data: bytes, file: str, options: Options, joined: bytes | Lookup = b"") -> Reading:
    """Read a file of any format. `joined` holds the sheet that `options.attributes` names, or finds its card data.

    The options for sheets go to the deck file if it is a sheet, and otherwise to the joined one.
    """
    listing = Listing(file, unclear=options.unclear)
    _read(data, listing, options, counted=True)
    sheet = Listing(options.attributes or "", unclear=options.unclear)
    if options.attributes and isinstance(joined, bytes):
        own = replace(options, sheet=(), name_column=None) if listing.is_sheet else options
        _read(joined, sheet, replace(own, pick=None), counted=False)
        if not sheet.is_sheet:
            raise sheet.error("attributes come from a sheet with a name column, and this is a list")
    _check_used(options, listing, sheet)
    entries, left_out = choose_section(listing, options.section)
    if not isinstance(joined, bytes):
        join_card_data(entries, listing, sheet, joined)
    elif options.attributes:
        join(entries, listing, sheet)
    deck = add_up(entries, listing)
    warnings = listing.warnings[:_MOST_WARNINGS]
    if more := len(listing.warnings) - len(warnings):
        warnings.append(f"{file}: and {more} more warnings")
    return Reading(file, listing.format, deck, left_out, tuple(warnings))


def _read(data: bytes, listing: Listing, options: Options, *, counted: bool) -> None:
    if len(data) > limits.FILE_BYTES:
        raise listing.too_large("bytes", limits.FILE_BYTES)
    if not data.startswith(_WORKBOOKS):
        return _read_text(decode(data, options.encoding, listing), listing, options, counted=counted)
    from deckodds.decks.workbook import workbook_tables

    content = workbook_tables(data, options, listing)
    if tables := [table for table in content if isinstance(table, Table)]:
        return read_sheets(tables, options, listing, counted=counted)
    workbook = listing.format
    _read_lines([*map(str, content)], options, listing)
    listing.format = f"{workbook}, as a {listing.format}" if options.sheet else listing.format


def _read_text(text: str, listing: Listing, options: Options, *, counted: bool) -> None:
    if not text.strip():
        raise listing.error("the file is empty")
    if _WEB_ERROR.fullmatch(text[:100].strip()):
        raise listing.error(f"this is a web server's error ({text[:100].strip()}), not a deck")
    if _POINTER.match(text):
        cause = "this is a Git LFS pointer: the real file was not downloaded"
        raise listing.error(cause, hint="run `git lfs pull`, or download the file itself")
    if _MARKUP.match(text):
        from deckodds.decks.markup import read_markup

        return read_markup(text, listing)
    if text.count("\n") > 10 * limits.ROWS:
        raise listing.too_large("lines", limits.ROWS)
    if language := "JSON" if is_json(text) else "YAML" if is_yaml(text) else None:
        from deckodds.decks.records import read_records

        tree = (parse_json if language == "JSON" else parse_yaml)(text, listing)
        return read_records(tree, language, options, listing, counted=counted)
    lines = text.rstrip("\n").split("\n")
    if format_of(map(_tidied, lines)) or not (table := delimited_table(lines, options, listing)):
        return _read_lines(lines, options, listing)
    listing.format = f"sheet, separated by {SEPARATORS[table.separator]}" if table.separator else "sheet"
    read_sheets([table], options, listing, counted=counted)


def _read_lines(untrimmed: list[str], options: Options, listing: Listing) -> None:
    if len(untrimmed) > limits.ROWS:
        raise listing.too_large("lines", limits.ROWS)
    lines = [*map(_tidied, untrimmed)]
    deck = one_deck(lines, options, listing)
    lines, untrimmed = ([""] * deck.start + each[deck.start : deck.stop] for each in (lines, untrimmed))
    if format := format_of(lines):
        listing.format = format.name
        return format.read(untrimmed if format.indented else lines, listing)
    for number, line in enumerate(lines, 1):
        check_length(line, number, listing)
    if options.game == "pokemon" or (options.game is None and games.is_pokemon(lines, listing)):
        listing.format = "Pokémon list"
        return games.read_pokemon(lines, listing)
    read_list(lines, options, listing)


def _tidied(line: str) -> str:
    """A line of a list as it was before a spreadsheet saved it as CSV, with quotes and empty cells."""
    line = tidy(line).rstrip(",;")
    if found := re.fullmatch(r'"((?:[^"]|"")*,(?:[^"]|"")*)"', line) if line[:1] == '"' == line[-1:] else None:
        return found[1].replace('""', '"')
    return line


def _check_used(options: Options, listing: Listing, sheet: Listing) -> None:
    """An option that has nothing to act on is a mistake."""
    if not listing.picked:
        picked([1], options, listing)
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
