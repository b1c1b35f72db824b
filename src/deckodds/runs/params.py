"""Turns the Python values that users pass as parameters into those that the compiler takes."""

import math
import numbers
import os
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import islice, product
from typing import Any, NamedTuple

from deckodds.cards import Attribute, Card, Deck, Loader, fold
from deckodds.decks import memory_loader
from deckodds.errors import InputError, LimitError

MAX_POINTS = 100_000
MAX_ITEMS = 1_000_000
MAX_DEPTH = 20


class Point(NamedTuple):
    """One combination of parameters."""

    values: dict[str, object]
    files: dict[str, str]
    """For each deck that was given as a file, its name, which results show in its place."""
    warnings: tuple[str, ...]

    @property
    def shown(self) -> dict[str, object]:
        return {**self.values, **self.files}


def combinations(values: object, fixed: Mapping[str, object]) -> list[dict[str, object]]:
    """Every combination of each name's values, the last name changing fastest; or the combinations as listed."""
    if not isinstance(values, Mapping):
        return [{**fixed, **by_name(listed)} for listed in _listed(values, "a sweep")]
    columns = columns_of(values, fixed)
    check_points(math.prod(map(len, columns.values())))
    return [{**fixed, **dict(zip(columns, row, strict=True))} for row in product(*columns.values())]


def columns_of(values: Mapping[str, object], fixed: Mapping[str, object]) -> dict[str, list[object]]:
    columns = {name: _listed(column, f"`{name}`") for name, column in values.items()}
    for name in columns.keys() & fixed.keys():
        raise InputError(f"`{name}` is both swept and fixed")
    return columns


def check_points(count: int) -> None:
    if count > MAX_POINTS:
        raise LimitError(f"a sweep may have at most {MAX_POINTS:,} points", hint="use fewer values, or larger steps")


def by_name(params: object) -> Mapping[str, object]:
    if params is None:
        return {}
    if not isinstance(params, Mapping) or not all(isinstance(name, str) for name in params):
        raise InputError("parameters must be a dict from names to values", hint='for example {"lands": 24}')
    return params


def _listed(values: object, what: str) -> list[object]:
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"{what} needs a list of values", hint='for example sweep({"lands": range(20, 28)})')
    listed = list(islice(values, MAX_POINTS + 1))
    check_points(len(listed))
    if not listed:
        raise InputError(f"{what} has no values")
    return listed


def point(given: Mapping[str, object], defaults: Mapping[str, object], load: Loader) -> Point:
    """The compiler checks names and types. Here decks are read, and floats become the decimals that they print as."""
    values: dict[str, object] = {}
    files: dict[str, str] = {}
    warnings: list[str] = []
    for name, value in given.items():
        default = defaults.get(name)
        if isinstance(value, Deck):
            values[name] = value
        elif not isinstance(default, Deck):
            values[name] = _constant(value, name)
        else:
            values[name], notes = _deck(value, name, default, load)
            warnings += notes
            if isinstance(value, str | os.PathLike):
                files[name] = os.fspath(value)
    return Point(values, files, tuple(warnings))


def _constant(value: Any, name: str, depth: int = 0) -> Any:
    if depth > MAX_DEPTH:
        raise InputError(f"`{name}` is nested more than {MAX_DEPTH} deep")
    if value is None or type(value) in (bool, int, str) or isinstance(value, Deck):
        return value
    if isinstance(value, numbers.Real | Decimal):
        return _number(value, name)
    if isinstance(value, Mapping):
        return {_constant(key, name, depth + 1): _constant(item, name, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        if value[MAX_ITEMS:]:
            raise LimitError(f"`{name}` has more than {MAX_ITEMS:,} items")
        items = [_constant(item, name, depth + 1) for item in value]
        return tuple(items) if isinstance(value, tuple) else items
    if hasattr(value, "tolist"):  # NumPy's and pandas' arrays and scalars
        return _constant(value.tolist(), name, depth + 1)
    if isinstance(value, str):
        return str.__str__(value)
    raise InputError(
        f"`{name}` cannot be a {type(value).__name__}", hint="use a number, boolean, text, list, tuple or dict"
    )


def _number(value: Any, name: str) -> int | Fraction:
    if isinstance(value, numbers.Rational):
        exact = Fraction(int(value.numerator), int(value.denominator))
    elif math.isfinite(value):
        exact = Fraction(str(value)) if float(value) else Fraction(0)
    else:
        raise InputError(f"`{name}` cannot be {value}")
    return exact.numerator if exact.denominator == 1 else exact


def _deck(value: Any, name: str, default: Deck, load: Loader) -> tuple[Deck, Iterable[str]]:
    """A text names a file as `load` does, and a path from the current folder. A DataFrame is read as a sheet."""
    if isinstance(value, str):
        return load(value, {})
    if isinstance(value, os.PathLike):
        return load(os.path.abspath(value), {})
    if hasattr(value, "columns") and hasattr(value, "to_csv"):
        return memory_loader({f"{name}.csv": _sheet(value)})(f"{name}.csv", {})
    if isinstance(value, Mapping) or hasattr(value, "to_dict"):
        return _deck_of(_constant(dict(value.items()), name), name, default), ()
    raise InputError(f"`{name}` is a deck", hint='give a file, a DataFrame, or a dict such as {"Land": 24}')


def _sheet(frame: Any) -> bytes:
    """The frame as CSV, with lists as tags. An index of names becomes a column."""
    frame = frame.map(lambda cell: ", ".join(map(str, cell)) if isinstance(cell, list | tuple | set) else cell)
    named = frame.index.name is not None or frame.index.inferred_type == "string"
    text: str = frame.convert_dtypes().to_csv(index=named, index_label=frame.index.name or "name")
    return text.encode("utf-8", "replace")


def _deck_of(entries: Mapping[object, object], name: str, default: Deck) -> Deck:
    """Each key has a count, or a dict of attributes with a "count". A bare count keeps the default's card."""
    namesakes: dict[str, list[Card]] = {}
    for card in default:
        namesakes.setdefault(fold(card.name), []).append(card)
    deck = Deck()
    for key, entry in entries.items():
        details = dict(entry) if isinstance(entry, dict) else {"count": entry}
        copies = details.pop("count", 1)
        if type(copies) is not int or copies < 0:
            raise InputError(f"in `{name}`, the count of {key!r} must be a whole number that is not negative")
        known = [] if details else namesakes.get(fold(str(key)), [])
        if len(known) > 1:
            raise InputError(f"in `{name}`, several different cards are named {key!r}", hint="give its attributes")
        card = known[0] if known else _card(key, details, name)
        deck[card] = deck.get(card, 0) + copies
    return deck


def _card(key: object, details: Mapping[Any, object], name: str) -> Card:
    if isinstance(key, bool) or not isinstance(key, str | int | Fraction):
        raise InputError(f"in `{name}`, a card is named by a text or a number, not {key!r}")
    attributes: dict[str, Attribute] = {} if isinstance(key, str) else {"value": key}
    for attribute, value in details.items():
        if not isinstance(attribute, str) or attribute == "name":
            raise InputError(f"in `{name}`, {key!r} cannot have an attribute called {attribute!r}")
        if isinstance(value, list | tuple) and all(isinstance(tag, str) for tag in value):
            attributes[attribute] = tuple(value)
        elif isinstance(value, int | Fraction | str):
            attributes[attribute] = value
        elif value is not None:
            raise InputError(f"in `{name}`, `{attribute}` of {key!r} must be a number, text, boolean or list of texts")
    return Card.of(str(key), attributes)
