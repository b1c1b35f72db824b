"""The options that settle how a file is read. `load(...)` and the command line share them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from deckodds.advice import FETCH_ONCE_AND, Phrase, Setting
from deckodds.errors import InputError, brief, nearest

TYPES = ("number", "text", "boolean", "tags")
GAMES = ("pokemon", "one-piece", "other")
DECIMALS = (".", ",")
UNCLEAR = ("skip", "keep")
INDEXES = ("magic",)
"""The names by which `attributes` means a card index in the user's data folder."""


@dataclass(frozen=True, slots=True)
class Options:
    section: str | None = None
    attributes: str | None = None
    sideboard: bool | None = None
    game: str | None = None
    sheet: tuple[str, ...] = ()
    name_column: str | None = None
    quantity_column: str | None = None
    types: tuple[tuple[str, str], ...] = ()
    decimal: str | None = None
    encoding: str | None = None
    unclear: str | None = None
    pick: int | None = None

    @staticmethod
    def of(given: Mapping[str, object]) -> "Options":
        """Check the names and values. `None` leaves an option unset."""
        known = [field.name for field in fields(Options)]
        for name in given:
            if name not in known:
                hint = f"{nearest(name, known, '`') or ''} Options: {', '.join(known)}".lstrip()
                raise InputError(f"a deck file has no option `{name}`", hint=hint)
        return Options(**{name: _checked(name, value) for name, value in given.items() if value is not None})


def _checked(name: str, value: object) -> Any:
    if name == "sideboard":
        if not isinstance(value, bool):
            raise InputError("`sideboard` must be True or False", hint='for its cards, use section="sideboard"')
        return value
    if name == "types":
        if not isinstance(value, Mapping):
            raise InputError('`types` must map columns to types, such as {"cost": "number"}')
        return tuple((str(column), _one_of(f"the type of {column!r}", kind, TYPES)) for column, kind in value.items())
    if allowed := {"game": GAMES, "decimal": DECIMALS, "unclear": UNCLEAR}.get(name):
        return _one_of(f"`{name}`", value, allowed)
    if name == "pick":
        if not isinstance(value, int | str) or not re.fullmatch("[1-9][0-9]{0,5}", brief(value).strip()):
            raise InputError("`pick` must be the number of a deck in the file, from 1")
        return int(value)
    if name == "sheet":
        return tuple(_text(name, each) for each in (value if isinstance(value, list | tuple) and value else [value]))
    return _text(name, value)


def _text(name: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"`{name}` must be a text that is not empty")
    return value


def _one_of(what: str, value: object, allowed: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value.lower() not in allowed:
        raise InputError(f"{what} must be one of {', '.join(map(repr, allowed))}")
    return value.lower()


def setting(name: str, value: str | int) -> Setting:
    """How to give an option, on the command line and in a model.

    >>> setting("sideboard", False).words
    '--no-sideboard (in load: sideboard=False)'
    """
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return _both(Setting(f"--{'' if value else 'no-'}{flag}", name, value))
    return _both(Setting(f"--{flag} {value}" if isinstance(value, int) else f'--{flag} "{value}"', name, value))


def how_to_get_types() -> Phrase:
    """For a want that matches nothing in a list of bare names."""
    magic = Phrase(FETCH_ONCE_AND, "use ", setting("attributes", "magic"))
    return Phrase("a list has no card types. For Magic's, ", magic, ", or take attributes from a sheet of your own")


def type_setting(column: str, kind: str) -> Setting:
    return _both(Setting(f'--type "{column}={kind}"', "types", kind, column))


def _both(flag: Setting) -> Setting:
    return flag._replace(words=f"{flag.words} (in load: {flag.in_load})")
