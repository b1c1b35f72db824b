"""Where the built-in functions and methods are listed. Each takes the compiler, then a model's arguments."""

from collections.abc import Callable
from typing import TypeVar

from deckodds.language.values import Builtin, Value

F = TypeVar("F", bound=Callable[..., Value])

FUNCTIONS: dict[str, Builtin] = {}
PILE_METHODS: dict[str, Builtin] = {}
LIST_METHODS: dict[str, Builtin] = {}
DICT_METHODS: dict[str, Builtin] = {}
PLAYER_METHODS: dict[str, Builtin] = {}

OMITTED = object()
"""The default of an argument for which None would be a value."""


def builtin(usage: str, among: dict[str, Builtin] = FUNCTIONS) -> Callable[[F], F]:
    """`usage` starts with the name, and is shown when the arguments do not fit."""

    def register(run: F) -> F:
        entry = Builtin(usage, run)
        among[entry.name] = entry
        return run

    return register
