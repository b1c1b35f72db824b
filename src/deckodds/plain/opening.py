"""Runs the first lines of a model, up to the one that first meets chance, and describes the values that they leave."""

import dataclasses
from collections import Counter, defaultdict, deque
from enum import Enum
from fractions import Fraction
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from deckodds.errors import DeckoddsError
from deckodds.plain.cards import Card, Tags
from deckodds.plain.dice import Dice
from deckodds.plain.facts import Job, NeedsDeck, Opening
from deckodds.plain.library import Category
from deckodds.plain.now import FILE, MODULE, Halt, now
from deckodds.plain.piles import Pile
from deckodds.plain.play import Plays
from deckodds.plain.unordered import FrozenSet, Set

_MOST_VALUES = 30_000
_FLAVOURS: dict[type, str] = {
    list: "list",
    Tags: "list",
    deque: "deque",
    Set: "set",
    FrozenSet: "frozenset",
    range: "seq",
}


class _NoDice(Dice):
    def __init__(self) -> None:
        pass

    def __getattr__(self, _: str) -> Any:
        raise Halt(None)


def opening(job: Job) -> Opening:
    lines = len(Plays(job).model.text.tree.body)
    while True:
        plays = Plays(job, lines)
        plays.builtins["ask"] = plays.builtins["given"] = lambda *_: _NoDice().random
        try:
            plays.play(_NoDice())
        except Halt as halt:
            if isinstance(halt.why, NeedsDeck | DeckoddsError):
                raise
            lines = plays.names["$line"]
        else:
            describer = _Describer()
            names = {
                name: describer.of(value) for name, value in plays.names.items() if name[0] != "$" and name[:2] != "__"
            }
            return Opening(lines, names, describer.things, dict(now.stock.facts), now.classes_changed)


class _Describer:
    """A value is a constant, or a tuple that starts with what it is. What can be changed is one of `things`."""

    def __init__(self) -> None:
        self.things: list[Any] = []
        self._numbers: dict[int, int] = {}
        self._room = _MOST_VALUES

    def of(self, value: Any, depth: int = 0) -> Any:
        kind, self._room = type(value), self._room - 1
        if self._room < 0 or depth > 20:
            return ("unknown",)
        if value is None or kind in (bool, int, str, Fraction):
            return value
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
        if kind in _FLAVOURS and len(value) < self._room and getattr(value, "maxlen", None) is None:
            return _FLAVOURS[kind], [self.of(item, depth) for item in value]
        if kind in (dict, Counter) or (kind is defaultdict and value.default_factory in (int, list)):
            flavour = f"defaultdict_{value.default_factory.__name__}" if kind is defaultdict else kind.__name__
            return flavour, [(self.of(key, depth), self.of(item, depth)) for key, item in value.items()]
        if kind.__module__ == MODULE and not isinstance(value, list | dict | str | int | deque):
            names = (
                [field.name for field in dataclasses.fields(value)]
                if not hasattr(value, "__dict__") and dataclasses.is_dataclass(value)
                else getattr(value, "__dict__", ())
            )
            return "object", kind.__name__, {name: self.of(getattr(value, name), depth) for name in names}
        return ("unknown",)
