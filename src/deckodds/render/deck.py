"""Shows how a deck file was read."""

from collections import Counter
from collections.abc import Iterator

from deckodds.advice import Phrase
from deckodds.cards import Attribute, Card
from deckodds.decks.listing import Reading
from deckodds.render.as_json import plain
from deckodds.render.document import Block, Column, Heading, Table, Text
from deckodds.render.numbers import plural
from deckodds.render.values import shown

_LONGEST_CELL = 40


def deck_blocks(reading: Reading) -> Iterator[Block]:
    yield Heading(f"{reading.file}: {deck_size(reading)}")
    yield from deck_contents(reading)
    yield from (Text(Phrase("Warning: ", warning)) for warning in reading.warnings)


def deck_size(reading: Reading) -> str:
    return f"{plural(sum(reading.deck.values()), 'card')}, {plural(len(reading.counts), 'name')}"


def deck_contents(reading: Reading) -> Iterator[Block]:
    size, types = sum(reading.deck.values()), reading.types
    columns = [Column("copies", "right"), Column("card", strong=True)]
    for place, (key, kind) in enumerate(types.items(), 1):
        columns.append(Column(key, "point" if kind == "number" else "left", spare=place))
    rows = [(str(n), card.name, *(_brief(card.get(key)) for key in types)) for card, n in reading.deck.items()]
    yield Table(columns, rows)
    yield Text(f"Read as: {reading.format}.")
    if types:
        held: Counter[str] = Counter()
        for card, copies in reading.deck.items():
            held.update(dict.fromkeys(dict(card.attributes), copies))
        notes = (
            f"{key} ({kind}{f', on {held[key]:,} of {size:,}' * (held[key] < size)})" for key, kind in types.items()
        )
        yield Text(f"Attributes: {', '.join(notes)}.")
    left_out = ", ".join(f"{section} {copies:,}" for section, copies in reading.left_out.items())
    yield Text(f"Left out: {left_out or 'nothing'}.")


def deck_fields(reading: Reading) -> dict[str, object]:
    """Where several cards bear one name, `attributes` has what they share and `variants` has each in full."""
    by_name: dict[str, list[Card]] = {}
    for card in reading.deck:
        by_name.setdefault(card.name, []).append(card)
    shared = {name: frozenset.intersection(*(frozenset(c.attributes) for c in same)) for name, same in by_name.items()}
    return {
        "cards": sum(reading.deck.values()),
        "counts": reading.counts,
        "left_out": reading.left_out,
        "attributes": {name: plain(dict(sorted(pairs))) for name, pairs in shared.items()},
        "warnings": list(reading.warnings),
        "types": reading.types,
        "variants": {
            name: [{"count": reading.deck[card], "attributes": plain(dict(card.attributes))} for card in same]
            for name, same in by_name.items()
            if len(same) > 1
        },
    }


def _brief(value: Attribute | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = "" if value is None else ", ".join(value) if isinstance(value, tuple) else shown(value)
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…"
