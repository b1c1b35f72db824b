"""Gives the cards of a list the attributes of a sheet's rows, or of card data, with the same names."""

import re
from collections.abc import Iterator

from deckodds.cards import Attribute, fold
from deckodds.decks.carddata.printed import Lookup, key_of
from deckodds.decks.listing import Entry, Listing, differing, some, tags_of, type_name


def join(entries: list[Entry], listing: Listing, sheet: Listing) -> None:
    """The sheet's value wins where both files have one, except that tags are pooled."""
    rows: dict[str, list[dict[str, Attribute]]] = {}
    for row in sheet.entries:
        rows.setdefault(_key(row.name), []).append(row.attributes)
    for key in list(rows):
        rows.setdefault(key.split(" // ")[0], rows[key])
    found = {
        name: next((rows[key] for key in _keys(name) if key in rows), [])
        for name in dict.fromkeys(entry.name for entry in entries)
    }
    if not any(found.values()):
        hint = (
            f"the deck has {some(map(repr, found), 3)}, and the sheet {some((repr(e.name) for e in sheet.entries), 3)}"
        )
        raise sheet.error(f"no row names a card of {listing.file}", hint=hint)
    listing.warnings += sheet.warnings
    if missing := [name for name, same in found.items() if not same]:
        listing.warn(f"no row of {sheet.file} names {some(map(repr, missing), 100)}")
    _drop_clashes(entries, listing, sheet)
    _lend(entries, {name: _agreed(name, same, listing, sheet) for name, same in found.items() if same})


def join_card_data(entries: list[Entry], listing: Listing, source: Listing, lookup: Lookup) -> None:
    keys = {entry.name: key_of(entry.name) for entry in entries}
    known = lookup({*keys.values()})
    found = {name: known[key] for name, key in keys.items() if key in known}
    if not found:
        hint = f"the deck has {some(map(repr, keys), 3)}; card data knows Magic's cards by their English names"
        raise source.error(f"no card of {listing.file} is in it", hint=hint)
    if missing := [name for name in keys if name not in found]:
        listing.warn(f"not found in {source.file}, and so without types: {some(map(repr, missing), 100)}")
    if lands := [name for name, card in found.items() if card.is_land_on_back]:
        listing.warn(f"a card whose other face can be played as a land counts as a Land: {some(map(repr, lands), 20)}")
    lent = {name: card.attributes for name, card in found.items()}
    if any(entry.attributes for entry in entries):
        source.entries = [Entry(0, 1, name, attributes=attributes) for name, attributes in lent.items()]
        _drop_clashes(entries, listing, source)
    _lend(entries, lent)


def _lend(entries: list[Entry], lent: dict[str, dict[str, Attribute]]) -> None:
    for entry in entries:
        for key, value in lent.get(entry.name, {}).items():
            own = entry.attributes.get(key)
            pooled = tags_of(own + value) if isinstance(own, tuple) and isinstance(value, tuple) else value
            entry.attributes[key] = pooled


def _key(name: str) -> str:
    """A passcode matches without its leading zeros, and a split card however its slashes are written."""
    return name.lstrip("0") if name.isdecimal() and len(name) > 4 else re.sub(" ?/+ ?", " // ", fold(name))


def _keys(name: str) -> Iterator[str]:
    yield _key(name)
    yield _key(name).split(" // ")[0]


def _agreed(name: str, rows: list[dict[str, Attribute]], listing: Listing, sheet: Listing) -> dict[str, Attribute]:
    unclear = differing(rows)
    if unclear:
        listing.warn(f"the rows of {sheet.file} for {name!r} disagree, so it gets no {some(sorted(unclear))}")
    return {key: value for key, value in rows[0].items() if key not in unclear}


def _drop_clashes(entries: list[Entry], listing: Listing, sheet: Listing) -> None:
    """An attribute has one type, so the deck gives up any that the sheet has with another."""
    types = {key: type_name(value) for row in sheet.entries for key, value in row.attributes.items()}
    clashes = {
        key for e in entries for key, value in e.attributes.items() if types.get(key, "") not in ("", type_name(value))
    }
    for key in sorted(clashes):
        listing.warn(f"{key!r} has another type in {sheet.file} ({types[key]}), so only that file's values are kept")
        for entry in entries:
            entry.attributes.pop(key, None)
