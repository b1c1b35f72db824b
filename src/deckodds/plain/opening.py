"""Runs the first lines of a model, up to the one that first meets chance, and describes the values that they leave."""

import ast
import dataclasses
import math
from collections import Counter, defaultdict, deque
from enum import Enum, Flag
from fractions import Fraction
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from deckodds.errors import DeckoddsError
from deckodds.plain.cards import Card, Tags
from deckodds.plain.dice import Dice
from deckodds.plain.facts import Job, NeedsDeck, Opening
from deckodds.plain.library import Category
from deckodds.plain.now import FILE, MODULE, Halt, mistake, now
from deckodds.plain.piles import Pile
from deckodds.plain.play import Plays
from deckodds.plain.python import NAMES
from deckodds.plain.unordered import FrozenSet, Set

_CONSTANTS = (bool, int, str, Fraction)
_FACTORIES: dict[Any, str] = {int: "int", list: "list", Set: "set", Counter: "Counter"}
_MOST_VALUES = 30_000
_FLAVOURS: dict[type, str] = {
    list: "list",
    Tags: "list",
    Set: "set",
    FrozenSet: "frozenset",
    range: "seq",
}


class _NoDice(Dice):
    def __init__(self) -> None:
        pass

    def __getattr__(self, _: str) -> Any:
        raise Halt(None)


def opening(job: Job, lines: int) -> Opening:
    """At most so many statements are run."""
    while True:
        plays = Plays(job, lines)
        plays.builtins.update(dict.fromkeys(("ask", "average", "given"), lambda *_: _NoDice().random))
        try:
            plays.play(_NoDice())
        except Halt as halt:
            if isinstance(halt.why, NeedsDeck | DeckoddsError):
                raise
            lines = plays.names["$line"]
        else:
            return _described(
                lines, {name: value for name, value in plays.names.items() if name[0] != "$" and name[:2] != "__"}
            )


def _described(lines: int, values: dict[str, Any]) -> Opening:
    """A class's constants are named as in `Card.SUITS`."""
    if now.classes_changed:
        raise mistake("the compiler does not take a model that changes a class or function", code="declined")
    describer, enums = _Describer(), {}
    for name, kind in list(values.items()):
        if isinstance(kind, type) and (kind.__module__ == MODULE or issubclass(kind, Enum)) and kind.__name__ == name:
            if issubclass(kind, Enum):
                enums[name] = {member._name_: _attributes(member) for member in kind}
            else:
                values |= {f"{name}.{key}": held for key, held in vars(kind).items() if key[:2] != "__"}
    names = {name: describer.of(value) for name, value in values.items()}
    return Opening(lines, names, describer.things, dict(now.stock.facts), enums)


def _attributes(member: Enum) -> dict[str, Any]:
    """Those that are constants."""

    def is_constant(value: Any) -> bool:
        return all(map(is_constant, value)) if type(value) is tuple else value is None or type(value) in _CONSTANTS

    held = {"name": member._name_, "value": member._value_, **vars(member)}
    return {key: value for key, value in held.items() if key[0] != "_" and is_constant(value)}


class _Describer:
    """A value is a constant, or a tuple that starts with what it is. What can be changed is one of `things`."""

    def __init__(self) -> None:
        self.things: list[Any] = []
        self._numbers: dict[int, int] = {}
        self._room = _MOST_VALUES
        stores = (
            node
            for node in ast.walk(now.text.tree)
            if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)
        )
        self.settable = {node.attr for node in stores}
        """An object is given its own copy of each of these that it has from its class."""

    def of(self, value: Any, depth: int = 0) -> Any:
        kind, self._room = type(value), self._room - 1
        if self._room < 0 or depth > 20:
            return ("unknown",)
        if value is None or kind in _CONSTANTS:
            return value
        if kind is float and math.isinf(value):
            return "infinite", 1 if value > 0 else -1
        if isinstance(value, type) and value.__bases__ == (tuple,) and vars(value).get("_field_defaults") == {}:
            return "namedtuple", value.__name__, vars(value)["_fields"]
        if isinstance(value, type) and issubclass(value, Enum) and not issubclass(value, Flag):
            return "enum", value.__name__, "int" if issubclass(value, int) else "text" if issubclass(value, str) else ""
        if isinstance(value, type) and value.__module__ == MODULE:
            return "class", value.__name__
        if callable(value) and (builtin := next((name for name, held in NAMES.items() if held is value), None)):
            return "builtin", builtin
        if isinstance(value, Card):
            return "card", value._data
        if kind is Category or isinstance(value, Enum):
            return ("category", str.__str__(value)) if kind is Category else ("member", kind.__name__, value._name_)
        if kind is FunctionType and value.__code__.co_filename == FILE and not value.__closure__ and not vars(value):
            return "function", value.__code__.co_name, value.__code__.co_firstlineno
        if isinstance(value, tuple):
            return "tuple", kind.__name__, [self.of(item, depth + 1) for item in tuple.__iter__(value)]
        if isinstance(value, type | ModuleType | FunctionType | BuiltinFunctionType):
            return ("unknown",)
        if id(value) not in self._numbers:
            self._numbers[id(value)] = number = len(self.things)
            self.things.append(None)
            self.things[number] = self._thing(value, depth + 1)
        return "thing", self._numbers[id(value)]

    def _thing(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if kind is Pile:
            return "pile", [card._data for card in value._cards], value._cuts
        if kind is deque:
            return "deque", [self.of(item, depth) for item in value], value.maxlen
        if kind in _FLAVOURS and len(value) < self._room:
            return _FLAVOURS[kind], [self.of(item, depth) for item in value]
        if kind in (dict, Counter) or (kind is defaultdict and value.default_factory in _FACTORIES):
            flavour = f"defaultdict_{_FACTORIES[value.default_factory]}" if kind is defaultdict else kind.__name__
            return flavour, [(self.of(key, depth), self.of(item, depth)) for key, item in value.items()]
        if kind.__module__ == MODULE and not isinstance(value, list | dict | str | int | deque):
            names = (
                [field.name for field in dataclasses.fields(value)]
                if not hasattr(value, "__dict__") and dataclasses.is_dataclass(value)
                else getattr(value, "__dict__", ())
            )
            defaults = [
                name
                for base in kind.__mro__[:-1]
                for name, held in vars(base).items()
                if name in self.settable
                and not callable(held)
                and not isinstance(held, property | staticmethod | classmethod)
                and hasattr(value, name)
            ]
            return "object", kind.__name__, {name: self.of(getattr(value, name), depth) for name in (*names, *defaults)}
        return ("unknown",)
