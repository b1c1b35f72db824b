"""Streams the cards of a bulk file: Scryfall's JSON array or JSON Lines, or MTGJSON's AtomicCards, gzipped or not."""

import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, BinaryIO, NamedTuple, Protocol

from deckodds.control import keep_time
from deckodds.decks import limits
from deckodds.decks.carddata.printed import Printed, key_of
from deckodds.errors import InputError, LimitError
from deckodds.files import reason

_GZIP = b"\x1f\x8b"
_HEAD = 100_000
_CHUNK = 8_192
_DEEPEST = 2_000
"""Far above any card, since brackets in texts are counted too."""
_ATOMIC = re.compile(rb'"data"\s*:\s*\{\s*"(?!commander"|mainBoard"|cards")(?:[^"\\]|\\.)*"\s*:\s*\[\s*\{')
_SCRYFALL = re.compile(rb'"type_line"\s*:')
_MAGIC = re.compile(rb'"(cmc|mana_cost|card_faces|oracle_id|produced_mana)"\s*:|"object"\s*:\s*"card"')
_FRONT_ONLY = ("transform", "flip", "meld", "reversible_card", "double_faced_token")
_NOT_CARDS = ("token", "double_faced_token", "emblem", "art_series", "vanguard", "planar", "scheme")
_SOURCES = "give Scryfall's Oracle Cards file, or MTGJSON's AtomicCards"


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Named(NamedTuple):
    key: str
    rank: int
    """Of two cards with one key the lower wins: a card before a face, and either before a token or a joke."""
    card: Printed


def is_bulk(start: bytes) -> bool:
    """Whether a file that starts so is card data."""
    if start.startswith(_GZIP):
        with suppress(zlib.error):
            start = zlib.decompressobj(31).decompress(start, _HEAD)
    return _prefix(start) is not None


def _prefix(start: bytes) -> str | None:
    """Where ijson finds the cards."""
    first = start.removeprefix(b"\xef\xbb\xbf").lstrip()[:1]
    if first in (b"[", b"{") and _SCRYFALL.search(start) and _MAGIC.search(start):
        return "item" if first == b"[" else "data.item" if re.search(rb'"object"\s*:\s*"list"', start[:200]) else ""
    is_atomic = first == b"{" and _ATOMIC.search(start) and re.search(rb'"(types|manaValue|manaCost)"', start)
    return "data" if is_atomic and b'"mainBoard"' not in start else None


def look_up(opened: Callable[[], BinaryIO], file: str, keys: set[str]) -> dict[str, Printed]:
    best: dict[str, Named] = {}
    try:
        with opened() as stream:
            for named in cards(stream, file):
                if named.key in keys and (named.key not in best or named.rank < best[named.key].rank):
                    best[named.key] = named
    except OSError as error:
        raise InputError(f"cannot read {file!r}: {reason(error)}") from None
    return {key: named.card for key, named in best.items()}


class _Rewound:
    """A stream whose start has been looked at."""

    def __init__(self, stream: Readable) -> None:
        self.stream, self.start = stream, b""
        while len(self.start) < _HEAD and (more := stream.read(_HEAD)):
            self.start += more

    def read(self, size: int = -1, /) -> bytes:
        if not self.start:
            return self.stream.read(size)
        data, self.start = self.start[:size], self.start[size:]
        return data


class _Measured:
    """Stops a file that is too large, or one card of it that is too large or too deep to hold."""

    def __init__(self, stream: Readable, file: str) -> None:
        self.stream, self.file = stream, file
        self.total = self.pending = self.depth = 0

    def read(self, size: int, /) -> bytes:
        keep_time()
        data = self.stream.read(size)
        self.total, self.pending = self.total + len(data), self.pending + len(data)
        self.depth += data.count(b"[") + data.count(b"{") - data.count(b"]") - data.count(b"}")
        if self.total > limits.BULK_BYTES:
            raise LimitError(f"{self.file}: over the limit of {limits.BULK_BYTES:,} bytes of card data", hint=_SOURCES)
        if self.pending > limits.BULK_CARD_BYTES or self.depth > _DEEPEST:
            raise InputError(f"{self.file}: an entry is too large for a card, near byte {self.total:,}", hint=_SOURCES)
        return data


def cards(stream: Readable, file: str) -> Iterator[Named]:
    """Each card under each of its names. One card is in memory at a time."""
    import gzip

    import ijson  # type: ignore[import-untyped]

    done = 0
    try:
        text = _Rewound(stream)
        if text.start.startswith(_GZIP):
            text = _Rewound(gzip.GzipFile(fileobj=text, mode="rb"))  # type: ignore[call-overload]
        text.start = text.start.removeprefix(b"\xef\xbb\xbf")
        if (prefix := _prefix(text.start)) is None:
            raise InputError(f"{file}: this is not card data", hint=_SOURCES)
        measured = _Measured(text, file)
        parse = ijson.kvitems if prefix == "data" else ijson.items
        for item in parse(measured, prefix, buf_size=_CHUNK, multiple_values=True, use_float=True):
            measured.pending = measured.depth = 0
            try:
                yield from _named(_as_scryfall(*item) if prefix == "data" else item)
            except (TypeError, KeyError, IndexError, AttributeError, ValueError):
                raise InputError(
                    f"{file}: entry {done + 1:,} is not a card with a name and types", hint=_SOURCES
                ) from None
            done += 1
    except (ijson.JSONError, EOFError, zlib.error, gzip.BadGzipFile, UnicodeError):
        hint = "download the file again"
        raise InputError(f"{file}: the card data is damaged or cut short, after {done:,} cards", hint=hint) from None
    if not done:
        raise InputError(f"{file}: this is not card data", hint=_SOURCES)


def _as_scryfall(name: str, sides: list[dict[str, Any]]) -> dict[str, Any]:
    """MTGJSON lists a card's faces, or else several cards of one name."""
    front = min(sides, key=lambda side: (side.get("side", "a"), bool(side.get("isFunny"))))
    faces = sorted(sides, key=lambda side: side.get("side", "a")) if "side" in front else [front]
    return {
        "name": name,
        "layout": front.get("layout"),
        "set_type": "funny" if front.get("isFunny") else None,
        "cmc": front.get("manaValue", front.get("convertedManaCost")),
        "produced_mana": [mana for face in faces for mana in face.get("producedMana") or ()],
        "card_faces": [
            {
                "name": face.get("faceName", name),
                "type_line": face.get("type")
                or " ".join([*face.get("supertypes", ()), *face["types"], *face.get("subtypes", ())]),
                "mana_cost": face.get("manaCost"),
                "colors": face.get("colors"),
            }
            for face in faces
        ],
    }


def _named(card: dict[str, Any]) -> Iterator[Named]:
    layout, faces = card.get("layout"), card.get("card_faces") or [card]
    played = faces[:1] if layout in _FRONT_ONLY else faces
    lines = [face["type_line"] for face in played if "type_line" in face]
    type_line = " // ".join(lines) or card.get("type_line") or ""
    cost = " // ".join(filter(None, (face.get("mana_cost") for face in played))) or card.get("mana_cost") or ""
    value = card.get("cmc", faces[0].get("cmc"))
    value = "" if value is None else f"{float(value):.3f}".rstrip("0").rstrip(".")
    if not re.fullmatch(r"[0-9.]{0,12}", value) or not isinstance(type_line + cost, str):
        raise ValueError
    colors = card.get("colors") or [color for face in played for color in face.get("colors") or ()]
    makes = card.get("produced_mana") or [mana for face in faces for mana in face.get("produced_mana") or ()]
    printed = Printed(type_line, cost, value, _letters(colors), _letters(makes))
    is_stand_in = layout in _NOT_CARDS or not type_line or type_line.startswith(("Token", "Card", "Emblem"))
    rank = 4 if is_stand_in else 2 if card.get("set_type") in ("funny", "memorabilia") else 0
    yield Named(key_of(card["name"]), rank, printed)
    others = (face.get(key) for face in faces for key in ("name", "printed_name", "flavor_name"))
    for name in dict.fromkeys(filter(None, others)):
        if name != card["name"]:
            yield Named(key_of(name), rank + 1, printed)


def _letters(mana: list[str] | str) -> str:
    return "".join(letter for letter in "WUBRGC" if letter in mana) if mana else ""
