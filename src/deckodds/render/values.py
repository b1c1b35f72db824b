"""Outcomes, parameters and users' own text, made fit to show."""

import unicodedata
from collections.abc import Mapping
from fractions import Fraction

from deckodds.cards import Deck
from deckodds.ir.types import Type
from deckodds.render.numbers import exact_decimal, fraction, plural

_LONGEST_SETTING = 60
_REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def shown(value: object, type: Type | None = None) -> str:
    """A value as a model would write it, but with no quotes round a text.

    >>> shown([Fraction(3, 2), Fraction(1, 3), ("AS", None)])
    '[1.5, 1/3, (AS, None)]'
    """
    if type and type.role == "maybe":
        type = type.items[1]
    if isinstance(value, bool) or value is None:
        return str(value)
    if isinstance(value, int | Fraction):
        return exact_decimal(value) or fraction(value)
    if isinstance(value, Deck):
        return ", ".join(f"{copies} {card.name}" for card, copies in value.items()) or "no cards"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{shown(key)}: {shown(item)}" for key, item in value.items()) + "}"
    if not isinstance(value, list | tuple):
        return str(value) or '""'
    if type and type.sort == "tuple":
        return ("[{}]" if type.role == "list" else "({})").format(", ".join(map(shown, value, type.items)))
    items = ", ".join(shown(item, type.item if type else None) for item in value)
    return f"[{items}]" if type or isinstance(value, list) else f"({items})"


def settings(params: Mapping[str, object]) -> str:
    """Parameters in a sentence, with long values cut."""
    return ", ".join(f"{name} = {_brief(value)}" for name, value in params.items())


def _brief(value: object) -> str:
    text = shown(value)
    if isinstance(value, Deck):
        return f"({text})" if len(text) <= _LONGEST_SETTING else plural(sum(value.values()), "card")
    return text if len(text) <= _LONGEST_SETTING else text[: _LONGEST_SETTING - 1] + "…"


def visible(text: str, keep: str = "") -> str:
    r"""The text with whatever could steer a terminal, break a line or reorder what follows spelt out.

    >>> print(visible("red\x1b[31m\n"))
    red\x1b[31m\n
    """
    if text.isprintable():
        return text
    return "".join(ascii(char)[1:-1] if char not in keep and _steers(char) else char for char in text)


def _steers(char: str) -> bool:
    return unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or char in _REORDERING or char in "\ufffe\uffff"


def pair_text(pair: tuple[int | Fraction, int], of_booleans: bool) -> str:
    """What one play gave an average.

    >>> pair_text((7, 1), False), pair_text((12, 3), False), pair_text((2, 5), True), pair_text((0, 0), True)
    ('7', '12 in all, from 3 values', 'yes 2 times of 5', 'not reached')
    """
    total, times = pair
    if times < 2:
        return "not reached" if not times else ("yes" if total else "no") if of_booleans else shown(total)
    return (
        f"yes {plural(int(total), 'time')} of {times:,}"
        if of_booleans
        else f"{shown(total)} in all, from {times:,} values"
    )
