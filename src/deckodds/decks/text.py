"""From bytes to clean text."""

import re
import unicodedata

from deckodds.decks.listing import Listing
from deckodds.decks.options import setting
from deckodds.files import as_text

_NOT_TEXT = {
    b"%PDF-": "a PDF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF8": "a picture",
    b"\x1f\x8b": "a compressed archive",
    b"{\\rtf": "a word processor's document",
}
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,30}m")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*\sencoding\s*=\s*["'](?!utf|ucs|unicode)([\w.:-]{1,40})["']""", re.IGNORECASE)
"""The encoding that XML states. A file in one of Unicode's shows that by itself."""
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)


def decode(data: bytes, encoding: str | None, listing: Listing) -> str:
    """The text, with LF line ends and nothing invisible in it."""
    for start, what in _NOT_TEXT.items():
        if data.startswith(start):
            raise listing.error(f"this is {what}, not a deck", hint="save the list as plain text, CSV or xlsx")
    declared = _DECLARED.match(data)
    text = _COLOUR_CODE.sub("", _decoded(data, encoding or (declared[1].decode() if declared else None), listing))
    sample = text[:20_000].rstrip("\0\x1a")
    if len(_CONTROL.findall(sample)) > 1 + len(sample) // 30:
        raise listing.error("this is binary data, not a deck", hint="save the list as plain text, CSV or xlsx")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    for line_end in "\r\x0b\x0c\x85\u2028\u2029":
        text = text.replace(line_end, "\n")
    return _FENCE.sub("", visible(text))


def _decoded(data: bytes, encoding: str | None, listing: Listing) -> str:
    try:
        text, guessed = as_text(data, encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise listing.error(f"the text is not valid {error.encoding}", line, "save the file again as UTF-8") from None
    except (LookupError, ValueError):
        raise listing.error(f"there is no text encoding {encoding!r}", hint="try utf-8, cp1252 or shift-jis") from None
    if guessed:
        line = next((n for n, each in enumerate(text.split("\n"), 1) if not each.isascii()), 1)
        fix = setting("encoding", "cp1251")
        listing.warn("not UTF-8, so read as Windows-1252; if names look wrong, give another, such as ", fix, line=line)
    return text


def visible(text: str) -> str:
    """The text with composed accents, and without control characters or invisible marks."""
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _CONTROL.sub("", _COLOUR_CODE.sub("", text))))


def tidy(text: str) -> str:
    """Trimmed, with one plain space for each run of spaces, tabs, no-break spaces or line breaks."""
    return " ".join(text.split())
