"""A model's parameters as the page shows them, and their values as it reads them."""

import math
import re
from collections.abc import Mapping
from fractions import Fraction
from itertools import product

from deckodds import questions
from deckodds.cards import Deck
from deckodds.decks.naming import is_file_name
from deckodds.errors import DeckoddsError, LimitError, amended
from deckodds.render.values import shown
from deckodds.runs.literals import read_values
from deckodds.web.updates import Parameter

MOST_POINTS = 2_500
MOST_PARAMETERS = 200
"""That get a control."""


def parameters(defaults: Mapping[str, object]) -> list[Parameter]:
    return [_parameter(name, default) for name, default in list(defaults.items())[:MOST_PARAMETERS]]


def _parameter(name: str, default: object) -> Parameter:
    if isinstance(default, bool):
        return Parameter(name, "boolean", "yes" if default else "no")
    if isinstance(default, int | Fraction):
        return Parameter(name, "whole" if isinstance(default, int) else "number", shown(default))
    return Parameter(name, "deck" if isinstance(default, Deck) else "other", shown(default)[:2_000])


def values(typed: Mapping[str, str], defaults: Mapping[str, object]) -> dict[str, list[object]]:
    """What was typed for a parameter that the model no longer has is kept, but has no effect."""
    found = {}
    for name, default in defaults.items():
        if text := typed.get(name, "").strip():
            try:
                found[name] = _read(text, default)
            except DeckoddsError as error:
                raise amended(error, before=f"{name}: ") from None
    if math.prod(map(len, found.values())) > MOST_POINTS:
        hint = "use fewer values, or deckodds run"
        raise LimitError(f"on the page a sweep may have at most {MOST_POINTS:,} points", hint=hint)
    return found


def points(values: Mapping[str, list[object]]) -> list[dict[str, object]]:
    return [dict(zip(values, point, strict=True)) for point in product(*values.values())]


def _read(text: str, default: object) -> list[object]:
    """A deck can also be typed as it is shown: "24 Land, 36 Spell"."""
    if isinstance(default, Deck) and re.match(r"[0-9]+ ", text) and not is_file_name(text):
        return [{card.name: copies for card, copies in questions.from_text(text).deck.items()}]
    return read_values(text, default)
