"""Holds the value that a caller gives a parameter against its default. Both engines use this."""

import math
from collections.abc import Mapping
from fractions import Fraction

from deckodds.cards import Deck
from deckodds.errors import InputError, LimitError

_LONGEST_LIST = 1_000_000
_KINDS = {bool: "True or False", str: "a text", Deck: "a deck"} | dict.fromkeys((int, Fraction, float), "a number")


def _kind(value: object) -> str:
    if isinstance(value, list | tuple | range):
        return "a list"
    return _KINDS.get(type(value)) or ("a dict" if isinstance(value, Mapping) else f"a {type(value).__name__}")


def fitted(name: str, value: object, default: object) -> object:
    """The caller's value, with exact numbers, if it is of the default's type. None fits every type."""
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        value = value.tolist()
    if value is None:
        return None
    if default is not None and _kind(value) != _kind(default):
        raise _misfit(f"`{name}` needs {_kind(default)} here, but was given {_kind(value)}")
    if isinstance(value, float):
        if not math.isfinite(value):
            raise _misfit(f"`{name}` cannot be {value}")
        value = Fraction(repr(value))
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else value
    if isinstance(value, int | str | Deck):
        return value
    if isinstance(value, Mapping):
        return {fitted(name, key, None): fitted(name, item, None) for key, item in value.items()}
    if not isinstance(value, list | tuple | range):
        raise _misfit(f"`{name}` cannot be {_kind(value)}")
    if value[_LONGEST_LIST:]:
        raise LimitError(f"`{name}` has more than {_LONGEST_LIST:,} items")
    examples = default if isinstance(default, list | tuple) else ()
    example = examples[0] if len(set(map(_kind, examples))) == 1 else None
    items = [fitted(name, item, example) for item in value]
    return tuple(items) if isinstance(value if default is None else default, tuple) else items


def _misfit(message: str) -> InputError:
    return InputError(message, code="mistake")
