"""Decks in JSON and YAML: lists of cards, Squib's columns, Tabletop Simulator, MTGJSON and swudb."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from deckodds.cards import Attribute
from deckodds.decks import limits, numerals
from deckodds.decks.dialect import Reader
from deckodds.decks.listing import MAIN, SECTIONS, Listing, differing, some
from deckodds.decks.options import Options
from deckodds.decks.several import picked
from deckodds.decks.sheets import read_sheets
from deckodds.decks.table import QUANTITY_HEADERS, Listed, Row, Stored, Table, heading, name_headers
from deckodds.decks.text import tidy, visible
from deckodds.decks.trees import Null, Record, Tree
from deckodds.decks.unheaded import nameless_table, no_name_column

_MTGJSON = {
    "mainBoard": MAIN,
    "sideBoard": "sideboard",
    "commander": "commander",
    "tokens": "tokens",
    "planes": "extra",
    "schemes": "extra",
}
_SWUDB = {"leader": "leader", "secondleader": "leader", "base": "base", "deck": MAIN, "sideboard": "sideboard"}
_CARDS_KEY = re.compile(r"cards?(list)?|deck(list|cards)?|main(board|deck)?|library")
_ABOUT_KEY = re.compile(r"meta(data)?|info|settings|config|defaults|authors?|tags", re.IGNORECASE)
_SEARCHED = 4
"""How many keys deep a list of cards is looked for."""


def read_records(tree: Tree, language: str, options: Options, listing: Listing, *, counted: bool) -> None:
    top = tree if isinstance(tree, Record) else Record()
    data = top.get("data", top)
    if "ObjectStates" in top or "ContainedObjects" in top:
        listing.format = "Tabletop Simulator object"
        _read_tabletop(_records(top.get("ObjectStates", top)), options, listing)
    elif isinstance(data, Record) and any("count" in card for card in _records(data.get("mainBoard"))):
        listing.format = "MTGJSON deck"
        _read_mtgjson(data, options, listing)
    elif {"leader", "deck"} <= top.keys() and all(
        {"id", "count"} <= card.keys() for card in _records(top["deck"]) or [Record()]
    ):
        listing.format = "swudb deck"
        for key, section in _SWUDB.items():
            for card in _entries(top.get(key), top.line, listing):
                Reader(listing, card.line).add(_text(card.get("count", "1")), _text(card.get("id")), section)
    else:
        listing.format = f"{language} card list"
        read_sheets([_card_table(tree, language, options, listing)], options, listing, counted=counted)


def _records(tree: Tree | None) -> list[Record]:
    return [item for item in (tree if isinstance(tree, list) else [tree]) if isinstance(item, Record)]


def _entries(tree: Tree | None, line: int, listing: Listing) -> list[Record]:
    """The cards of a list, which must hold nothing else."""
    for item in tree if isinstance(tree, list) else [tree]:
        if item and not isinstance(item, Record) and not isinstance(item, Null):
            shown = repr(item[:40]) if isinstance(item, str) else "a list"
            raise listing.error(f"{shown} stands in place of a card's keys and values, in the list", line)
    return _records(tree)


def _text(tree: Tree | None) -> str:
    return tree if isinstance(tree, Stored) else tidy(visible(tree)) if isinstance(tree, str) else ""


def _read_tabletop(objects: list[Record], options: Options, listing: Listing) -> None:
    decks, loose = [], []
    for _ in range(_SEARCHED * 2):
        decks += [each for each in objects if each.get("Name") in ("Deck", "DeckCustom")]
        loose += [each for each in objects if each.get("Name") in ("Card", "CardCustom")]
        bags = [each for each in objects if each.get("Name") not in ("Deck", "DeckCustom")]
        objects = [*{id(each): each for bag in bags for each in _records(bag.get("ContainedObjects"))}.values()]
    if not decks:
        raise listing.error("this Tabletop Simulator file holds no deck", hint="save the deck itself as an object")
    decks.sort(key=lambda deck: deck.line)
    sizes = some(
        f"{_text(each.get('Nickname'))} of {len(_records(each.get('ContainedObjects')))}".removeprefix(" of ")
        for each in decks
    )
    deck = decks[picked([deck.line for deck in decks], options, listing, f" ({sizes} cards)")]
    cards = _entries(deck.get("ContainedObjects"), deck.line, listing)
    for card in cards:
        Reader(listing, card.line).add("1", _text(card.get("Nickname")) or _text(card.get("CardID")))
    if isinstance(ids := deck.get("DeckIDs"), list) and len(ids) != len(cards):
        listing.warn(f"the deck has {len(ids)} DeckIDs, but holds the {len(cards)} cards that are read", line=deck.line)
    if nameless := [card for card in cards if not _text(card.get("Nickname"))]:
        listing.warn(f"{len(nameless)} cards have no nickname, and are named by their CardID", line=nameless[0].line)
    if loose:
        listing.warn(f"cards that lie outside the deck are left out: {len(loose)}", line=loose[0].line)


def _read_mtgjson(data: Record, options: Options, listing: Listing) -> None:
    """The printings of a name are one card, with what they share."""
    cards = [
        (card, section) for key, section in _MTGJSON.items() for card in _entries(data.get(key), data.line, listing)
    ]
    table = _table([card for card, _ in cards], options, listing)
    rows = [row._replace(section=section) for row, (_, section) in zip(table.rows, cards, strict=True)]
    read_sheets([replace(table, rows=rows)], options, listing)
    printings: dict[str, list[dict[str, Attribute]]] = {}
    for entry in listing.entries:
        printings.setdefault(entry.name, []).append(entry.attributes)
    unclear = {name: differing(same) for name, same in printings.items()}
    for entry in listing.entries:
        entry.attributes = {key: value for key, value in entry.attributes.items() if key not in unclear[entry.name]}


def _card_table(tree: Tree, language: str, options: Options, listing: Listing) -> Table:
    known = {*name_headers(options), *QUANTITY_HEADERS, heading(options.quantity_column or "count")}
    lists = [found for found in _lists(tree, (), known, listing, set()) if _keys(found[1]) & known or not found[0]]
    if not lists:
        hint = 'give a list such as [{"name": "Owl", "count": 4}], or export the deck as text or CSV'
        raise listing.error(f"this {language} holds no list of cards", hint=hint)
    which = f" ({some(repr(path[-1]) for path, _, _ in lists if path)})" if all(found[0] for found in lists) else ""
    path, cards, is_squib = lists[picked([cards[0].line for _, cards, _ in lists], options, listing, which)]
    key = path[-1] if path else "cards"
    if len(lists) == 1 and SECTIONS.get(key.lower(), MAIN) != MAIN:
        listing.insist(f"the only list of cards is {key[:40]!r}, not the deck,", cards[0].line, "export it again")
    beside = [name for name in _beside(tree, path) if all(name not in other for other, _, _ in lists)]
    is_alone = all(map(_ABOUT_KEY.fullmatch, beside)) and (len(path) < 2 or _keys(cards) & set(QUANTITY_HEADERS))
    if not (is_alone or _CARDS_KEY.fullmatch(heading(key))):
        listing.insist(f"nothing shows that {key[:40]!r} lists cards", cards[0].line, "call the key `cards`")
    if beside:
        listing.warn(f"the cards are read from {key!r}, and nothing from {some(map(repr, beside))}")
    table = _table(cards, options, listing)
    return _unrepeated(table, listing) if is_squib else table


def _keys(cards: list[Record]) -> set[str]:
    return set(map(heading, {key for card in cards for key in card}))


def _lists(
    tree: Tree, path: tuple[str, ...], known: set[str], listing: Listing, seen: set[int]
) -> Iterator[tuple[tuple[str, ...], list[Record], bool]]:
    """Each list of mappings, the keys that lead to it, and whether it has one of Squib's shapes."""
    if isinstance(tree, str) or not tree or len(path) > _SEARCHED or id(tree) in seen:
        return
    seen.add(id(tree))
    if isinstance(tree, list):
        if any(_holds_cards(card) for card in _records(tree)) or all(isinstance(item, list) for item in tree):
            for item in tree:
                yield from _lists(item, (*path, "") if isinstance(item, list) else path, known, listing, seen)
        elif cards := _records(tree):
            yield path, _entries(tree, cards[0].line, listing) if _keys(cards) & known else cards, False
    elif _is_numbered(tree):
        yield path, _records([*tree.values()]), True
    elif _keys([tree]) & known and all(isinstance(column, list) and not _records(column) for column in tree.values()):
        yield path, _from_columns(tree, listing), True
    else:
        for key, value in tree.items():
            yield from _lists(value, (*path, key), known, listing, seen)


def _holds_cards(record: Record) -> bool:
    """Whether this entry is a deck or a part of one, and no card."""
    if any(heading(key) in QUANTITY_HEADERS for key in record) and "cards" not in record:
        return False
    inner = ((key, value) for key, value in record.items() if value and not isinstance(value, str))
    return any(
        (
            heading(key) != "card"
            and _CARDS_KEY.fullmatch(heading(key))
            and (key == "cards" or len(value) > 3 or _records(value))
        )
        or (isinstance(value, list) and {"name"} < _keys(_records(value)[:1]) & {"name", *QUANTITY_HEADERS})
        for key, value in inner
    )


def _is_numbered(record: Record) -> bool:
    numbers = [int(key) for key, row in record.items() if re.fullmatch("[0-9]{1,6}", key) and isinstance(row, Record)]
    return len(numbers) == len(record) and numerals.runs_on(sorted(numbers), (0, 1))


def _from_columns(columns: Record, listing: Listing) -> list[Record]:
    if len({len(column) for column in columns.values()}) > 1 or not all(columns.values()):
        lengths = some(f"{key!r} has {len(column)}" for key, column in columns.items())
        raise listing.error(f"the columns are empty or differ in length ({lengths})", columns.line)
    rows = [Record(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
    for row in rows:
        row.line = columns.line
    return rows


def _beside(tree: Tree, path: tuple[str, ...]) -> Iterator[str]:
    """The other lists and mappings on the way to the cards."""
    for step in path:
        if isinstance(tree, Record) and step in tree:
            yield from (key for key, value in tree.items() if key != step and value and not isinstance(value, str))
            tree = tree[step]


def _table(cards: list[Record], options: Options, listing: Listing) -> Table:
    """Keys act as headers. A list of texts is tags, and anything deeper is dropped."""
    spellings: dict[str, str] = {}
    columns = {key: spellings.setdefault(heading(_text(key)), _text(key)) for key in {k: 0 for c in cards for k in c}}
    if len(cards) * len(spellings) > limits.CELLS:
        raise listing.too_large("cells", limits.CELLS)
    names, rows = name_headers(options), []
    counts = {key for key in columns if heading(key) in (*QUANTITY_HEADERS, heading(options.quantity_column or "qty"))}
    named = {key for key in columns if heading(key) in names}
    is_flat = True
    for card in cards:
        cells: dict[str, str] = {}
        for key, value in card.items():
            if columns[key] in cells:
                raise listing.error(f"the key {key[:40]!r} is given twice in the entry", card.line, "remove one")
            if isinstance(value, str):
                cells[columns[key]] = "" if isinstance(value, Null) and key not in named else _text(value)
            elif key in counts:
                raise listing.error(f"the count {key!r} is a list or a mapping, not a number, in the entry", card.line)
            elif isinstance(value, list) and key not in named and all(isinstance(item, str) for item in value):
                cells[columns[key]] = Listed(filter(None, map(_text, value)))
            else:
                is_flat = False
        rows.append(cells)
    headers = [header for header in spellings.values() if any(header in cells for cells in rows)]
    header = Row(cards[0].line, headers)
    body = [Row(card.line, [cells.get(key, "") for key in headers]) for card, cells in zip(cards, rows, strict=True)]
    if any(heading(key) in names for key in headers):
        return Table(header, body, all_cards=True)
    if not is_flat or len(headers) < 2:
        raise no_name_column([header], options, listing)
    return replace(nameless_table([header, *body], options, listing), all_cards=True)


def _unrepeated(table: Table, listing: Listing) -> Table:
    """Squib writes a row once for each copy, and leaves its count standing."""
    column = next((n for n, cell in enumerate(table.header.cells) if heading(cell) in QUANTITY_HEADERS), None)
    runs = [[*same] for _, same in groupby(table.rows, lambda row: row.cells)]
    counts = [numerals.copies(run[0].at(column) or "1") for run in runs]
    whole = [
        bool(count and count > 0 and count == int(count) and len(run) % count == 0)
        for run, count in zip(runs, counts, strict=True)
    ]
    if column is not None and all(whole):
        rows = [row._replace(cells=[*row.cells[:column], "1", *row.cells[column + 1 :]]) for row in table.rows]
        return replace(table, rows=rows)
    if any(len(run) == count != 1 for run, count in zip(runs, counts, strict=True)) and None not in counts:
        odd = runs[whole.index(False)][0]
        cause = f"some rows are repeated as often as their count says, but not {some(filter(None, odd.cells), 3)},"
        listing.insist(cause, odd.line, "give each card one row")
    return table
