"""Decks packed into one line of base64: Yu-Gi-Oh's ydke:// links, and Hearthstone's codes."""

import base64
import re
import struct
from collections.abc import Iterator

from deckodds.decks.dialect import Dialect, Reader, skip
from deckodds.decks.listing import MAIN

LINK = r"ydke://(\S*)"
CODE = r"(?-i:AAE)[A-Za-z0-9+/]{8,}=*"
_AGAIN = "copy the whole of it again"


def is_link(lines: list[str]) -> bool:
    return any(line[:7].lower() == "ydke://" for line in lines)


def is_code(lines: list[str]) -> bool:
    return any(map(re.compile(CODE).fullmatch, lines))


def _bytes(text: str) -> bytes:
    text = text.rstrip("=")
    return base64.b64decode(text + "=" * (-len(text) % 4), validate=True)


def _link(reader: Reader, found: re.Match[str]) -> None:
    try:
        main, extra, side, nothing = found[1].split("!")
        parts = {MAIN: main, "extra": extra, "sideboard": side}
        cards = [(code, name) for name, part in parts.items() for (code,) in struct.iter_unpack("<I", _bytes(part))]
        if nothing:
            raise ValueError
    except (ValueError, struct.error):
        raise reader.listing.error("the ydke link is damaged or cut short", reader.number, _AGAIN) from None
    for code, section in cards:
        reader.add("1", str(code), section)


def _numbers(data: bytes) -> Iterator[int]:
    """Unsigned LEB128.

    >>> list(_numbers(bytes([5, 0x80, 1])))
    [5, 128]
    """
    value = shift = 0
    for byte in data:
        value, shift = value | (byte & 0x7F) << shift, shift + 7
        if byte < 0x80:
            yield value
            value = shift = 0
    if shift:
        raise ValueError


def _code(reader: Reader, found: re.Match[str]) -> None:
    def cards(section: str) -> None:
        for copies in (1, 2, None):
            for _ in range(next(numbers)):
                name = next(numbers)
                reader.add(str(copies or next(numbers)), str(name), section)
                if section != MAIN:
                    next(numbers)  # the card that owns it

    try:
        numbers = _numbers(_bytes(found[0]))
        _zero, _version, _format, heroes = (next(numbers), next(numbers), next(numbers), next(numbers))
        for _ in range(heroes):
            next(numbers)
        cards(MAIN)
        if (more := next(numbers, 0)) == 1:
            cards("sideboard")
        if more > 1 or any(numbers):
            raise ValueError
    except (ValueError, StopIteration):
        raise reader.listing.error("the Hearthstone code is damaged or cut short", reader.number, _AGAIN) from None
    reader.listing.warn("a deck code holds no names, so each card is named by its id", line=reader.number)


read_link = Dialect("a ydke link", {r"(#|//).*": skip, LINK: _link})
read_code = Dialect("a Hearthstone code", {r"#.*": skip, CODE: _code})
