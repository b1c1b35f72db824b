"""Numbers and counts as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction

from deckodds.decks import limits
from deckodds.decks.listing import Listing

_LONGEST = 40
_PARTS = re.compile(r"([+-]?)[$€£¥]? ?([0-9.,' ]*[0-9])(?:[eE]([+-][0-9]{1,2}))? ?([%$€£¥]?)")
_EITHER_WAY = re.compile(r"[^0-9]{0,3}[1-9][0-9]{0,2}([.,])[0-9]{3} ?[%$€£¥]?")
_SHAPES = {
    ".": re.compile(r"([0-9]*|[1-9][0-9]{0,2}(?:[,' ][0-9]{3})+)(?:\.([0-9]+))?"),
    ",": re.compile(r"([0-9]+|[1-9][0-9]{0,2}(?:[.' ][0-9]{3})+)(?:,([0-9]+))?"),
}


def number(text: str, decimal: str = ".") -> int | Fraction | None:
    """The number, or None. `decimal` only settles a text that can be read either way.

    >>> number("1,5"), number("1,500"), number("1,500", decimal=","), number("2/3")
    (Fraction(3, 2), 1500, Fraction(3, 2), None)
    """
    if len(text) > _LONGEST:
        return None
    if text.isdecimal():
        return int(text)
    if not text.isascii():
        if any(c.isdigit() and not c.isdecimal() for c in text):  # A superscript is not a further digit.
            return None
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    parts = _PARTS.fullmatch(text)
    shape = parts and (_SHAPES[decimal].fullmatch(parts[2]) or _SHAPES[_other(decimal)].fullmatch(parts[2]))
    if not parts or not shape:
        return None
    whole = re.sub("[^0-9]", "", shape[1])
    value = Fraction(f"{parts[1]}0{whole}.{shape[2] or 0}e{parts[3] or 0}") / (100 if parts[4] == "%" else 1)
    return value.numerator if value.denominator == 1 else value


def _other(decimal: str) -> str:
    return "," if decimal == "." else "."


def doubtful_mark(text: str) -> str | None:
    """The mark in a number such as 1,500, which may be a decimal mark or may group thousands."""
    found = _EITHER_WAY.fullmatch(text)
    return found[1] if found else None


def copies(text: str, decimal: str = ".") -> int | Fraction | None:
    """The number in a count written 4, 4x, x4 or 4.0."""
    return None if "%" in text else number(text.strip("xX× "), decimal)


def runs_on(numbers: Sequence[int], starts: Sequence[int] = (1,)) -> bool:
    """Whether the numbers are 1, 2, 3..., as those of rows are."""
    return any(list(numbers) == list(range(start, start + len(numbers))) for start in starts)


def count(text: str, line: int, listing: Listing, decimal: str = ".") -> int:
    """A number of copies. Anything but a whole number from 0 is refused."""
    value = copies(text, decimal)
    shown = text[:_LONGEST]
    if value is None and not text.isdecimal():
        raise listing.error(f"the count {shown!r} is not a number", line, "write a whole number, such as 4")
    if value is None or value > limits.CARDS:
        raise listing.too_large(f"cards: the count on line {line} is {shown}", limits.CARDS)
    if value < 0:
        raise listing.error(f"negative count {shown}", line, "a count is a whole number from 0")
    if not isinstance(value, int):
        raise listing.error(f"fractional count {shown}", line, "a count is a whole number from 0")
    return value
