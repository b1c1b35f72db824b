"""Columns that put a sheet's rows in the deck or beside it, as deck sites export."""

from deckodds.advice import Phrase
from deckodds.cards import fold
from deckodds.decks.doubts import is_apart
from deckodds.decks.listing import MAIN, SECTIONS, Entry, Listing, some
from deckodds.decks.options import Options, setting
from deckodds.decks.table import Row

_SECTION_HEADERS = ("board", "section", "zone")
_BOARDS = ("sideboard", "maybeboard")
_FLAG_HEADERS = {f"{start}{board}": board for board in _BOARDS for start in ("", "is", "in")} | {
    **dict.fromkeys(("sideboarded", "sb", "isside", "sidedeck"), "sideboard"),
    "iscommander": "commander",
    "iscompanion": "companion",
}
_FLAGS = dict.fromkeys(("", "0", "no", "false"), False) | dict.fromkeys(("1", "yes", "true", "x"), True)
_CATEGORY_HEADERS = ("category", "categories", "location", "deck", "list", "part", "pile", "group")


def place(headers: dict[int, str], rows: list[Row], entries: list[Entry], options: Options, listing: Listing) -> None:
    keep = setting("sideboard", False)
    if options.sideboard is not False:
        _follow_headings(rows, entries, listing)
    for column, header in headers.items() if options.sideboard is not False else ():
        if not (header in (*_SECTION_HEADERS, *_FLAG_HEADERS, *_CATEGORY_HEADERS) or header.startswith("column")):
            continue
        words = [fold(row.at(column)) for row in rows]
        sections = _sections(header, words)
        if None in sections and MAIN in map(SECTIONS.get, words):
            odd = sections.index(None)
            doubt = f"the column {header!r} has {words[odd][:40]!r}, which may be outside the deck,"
            if header == "board" or is_apart(words[odd], words.count(words[odd])) or {*_BOARDS} & {*sections}:
                raise listing.error(doubt, rows[odd].line, Phrase("to keep every row in the deck, use ", keep))
            listing.warn(f"{doubt} and is kept; settle it with ", keep, line=rows[odd].line)
        elif None not in sections and MAIN in sections and len(set(sections)) > 1:
            for entry, section in zip(entries, sections, strict=True):
                entry.section = section if section and section != MAIN else entry.section
            if not options.sideboard:
                listing.warn(f"the column {header!r} puts some rows outside the deck; to keep them, use ", keep)
        elif header == "deck" and len(decks := {*words} - {""}) > 1 and not decks <= _FLAGS.keys():
            listing.warn(f"rows of every 'deck' ({some(sorted(decks))}) are read as one; settle it with ", keep)


def _follow_headings(rows: list[Row], entries: list[Entry], listing: Listing) -> None:
    """A row that holds only a word such as Sideboard is a heading, as in a list."""
    section, keep = None, setting("sideboard", False)
    for row, entry in zip(rows, entries, strict=True):
        named = SECTIONS.get(fold(entry.name).rstrip(":"))
        if named in (*_BOARDS, MAIN) and sum(map(bool, row.cells)) == 1:
            section, entry.count = named, 0
            listing.warn(f"{entry.name!r} is read as a heading; if it is a card, use ", keep, line=row.line)
        entry.section = section or entry.section


def _sections(header: str, words: list[str]) -> list[str | None]:
    """None stands for a word that is not understood."""
    if header in _FLAG_HEADERS:
        return [(_FLAG_HEADERS[header] if _FLAGS[word] else MAIN) if word in _FLAGS else None for word in words]
    sections = [SECTIONS.get(word or MAIN) for word in words]
    if header in _SECTION_HEADERS or (None not in sections and MAIN in map(SECTIONS.get, words)):
        return sections
    if set(_BOARDS).isdisjoint(words):
        return [MAIN] * len(words)
    return [word if word in (*_BOARDS, "commander") else MAIN for word in words]
