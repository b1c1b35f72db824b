"""Values as they are written in a model."""

import keyword
from collections.abc import Mapping
from fractions import Fraction

_NOT_KEYWORDS = ("refill", "where", "face_down", "seen_by", "from_bottom", "key", "default")


def literal(value: object) -> str:
    r"""Model text for the value. Whatever a text holds, it stays one text on one line.

    >>> print(literal({'The 12" Ruler\n': [1, Fraction(3, 2)]}))
    {"The 12\" Ruler\n": [1, 3 / 2]}
    """
    if isinstance(value, str):
        return '"' + "".join('\\"' if char == '"' else repr(char)[1:-1] for char in value) + '"'
    if isinstance(value, Fraction):
        return f"{value.numerator} / {value.denominator}"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{literal(key)}: {literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(literal, value)) + "]"
    return repr(value)


def is_word(name: str) -> bool:
    """Whether an attribute can be written as a keyword, or after a dot."""
    is_plain = name.isascii() and name.isidentifier() and not name.startswith("_")
    return is_plain and not keyword.iskeyword(name) and name not in _NOT_KEYWORDS
