"""What a play starts with: the model's classes, imports and functions, and the values that its opening lines left."""

import ast
import math
from collections.abc import Mapping
from typing import Any

from deckodds.plain.facts import Opening
from deckodds.plain.library import Category
from deckodds.typed import builtins, expressions, functions, objects, piles
from deckodds.typed.calls import defaults_of
from deckodds.typed.classes import Class, read_class
from deckodds.typed.core import Core
from deckodds.typed.flow import Value
from deckodds.typed.kinds import DICTS, Declined, Kind

_UNKNOWN = Value(Kind("unknown"), (), None)


def first_values(c: Core, opening: Opening) -> tuple[dict[str, Value], set[str]]:
    """By name. Also the names that hold the same from the start, wherever they are defined."""
    declared = _declared(c, opening)
    opener = Opener(c, c.given.tree, opening, declared)
    return {name: opener.value(each) for name, each in opening.names.items() if name not in declared} | declared, set(
        declared
    )


def _declared(c: Core, opening: Opening) -> dict[str, Value]:
    """One that the compiler does not take is declined only if a play uses it."""
    found: dict[str, Value] = {}
    classes: dict[str, Class] = {}
    for line in c.given.tree.body:
        c.line, names = line, {}
        if isinstance(line, ast.Import):
            names = {alias.asname or alias.name: Value(expressions.MODULE, (), alias.name) for alias in line.names}
        elif isinstance(line, ast.ImportFrom):
            if line.names[0].name == "*":
                raise Declined("`import *`")
            names = {
                alias.asname or alias.name: _unless_declined(builtins.outside, c, f"{line.module}.{alias.name}", False)
                for alias in line.names
            }
        elif isinstance(line, ast.ClassDef):
            names = {line.name: _unless_declined(_class, c, line, classes, opening)}
        elif isinstance(line, ast.FunctionDef) and line.name not in c.module.changed:
            names = {line.name: _unless_declined(_function, c, line)}
        if names.keys() & c.module.changed:
            raise Declined("a class or import whose name is set again")
        found |= names
    for name, described in opening.names.items():
        if isinstance(described, tuple) and described[0] == "namedtuple" and name not in {*found, *c.module.changed}:
            made = Class(described[1], c.number(described), "tuple", fields=dict.fromkeys(described[2]))
            found[name] = c.callable(c.learnt.facts.setdefault(described, made))
        elif (
            isinstance(described, tuple) and described[:2] == ("enum", name) and name not in {*found, *c.module.changed}
        ):
            made = Class(name, c.number(described), "member", members=opening.enums[name], acts_as=described[2])
            found[name] = c.callable(c.learnt.facts.setdefault(described, made))
    return found


def _unless_declined(make: Any, *arguments: object) -> Value:
    try:
        return make(*arguments)  # type: ignore[no-any-return]
    except Declined as why:
        return Value(_UNKNOWN.kind, (), why)


def _function(c: Core, node: ast.FunctionDef) -> Value:
    functions.cache_size(node)
    return c.function(node, c.module)


def _class(c: Core, node: ast.ClassDef, classes: dict[str, Class], opening: Opening) -> Value:
    made: Class = c.once(node, lambda: read_class(node, c.number(node), classes))
    if made.sort == "member":
        if not (members := opening.enums.get(node.name)):
            raise Declined("an enum that comes after the first chance")
        made.members = members
    classes[node.name] = made
    return c.callable(made)


class Opener:
    """Builds the values that `plain.opening` describes."""

    def __init__(self, c: Core, tree: ast.Module, opening: Opening, declared: Mapping[str, Value]) -> None:
        self.c, self.things = c, opening.things
        self.classes = {value.known.name: value.known for value in declared.values() if isinstance(value.known, Class)}
        self.functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.Lambda)]
        self.made: dict[int, Value] = {}
        self._open: list[int] = []

    def value(self, described: Any) -> Value:
        """One that cannot be built is declined only if a play uses it."""
        try:
            return self._built(described)
        except Declined:
            self.made = self.made | dict.fromkeys(self._open, _UNKNOWN)
            self._open.clear()
            return _UNKNOWN

    def _class(self, name: str) -> Class:
        if name not in self.classes:
            raise Declined
        return self.classes[name]

    def _built(self, described: Any) -> Value:
        c = self.c
        match described:
            case ("card", card):
                return piles.card(c, card)
            case ("category", name):
                return c.constant(Category(name))
            case ("member", of, name):
                return objects.attribute(c, c.callable(self._class(of)), name)
            case ("tuple", of, items):
                return c.tuple_of(list(map(self._built, items)), None if of == "tuple" else self._class(of))
            case ("class" | "enum" | "namedtuple", name, *_):
                return c.callable(self._class(name))
            case ("builtin", name):
                return c.held(builtins.outside(c, name, False))
            case ("function", name, line):
                nodes = [f for f in self.functions if (getattr(f, "name", "<lambda>"), f.lineno) == (name, line)]
                if len(nodes) == 1 and (nodes[0] in c.given.tree.body or not defaults_of(nodes[0].args)):
                    return c.function(nodes[0], c.module)
            case ("thing", number):
                if number not in self.made:
                    self.made[number] = _UNKNOWN  # Only an object may hold itself.
                    self._open.append(number)
                    self.made[number] = self._thing(number, self.things[number])
                    self._open.pop()
                return c.held(self.made[number])
            case ("infinite", sign):
                return c.constant(sign * math.inf)
            case tuple():
                pass
            case _:
                return c.constant(described)
        raise Declined

    def _thing(self, number: int, described: Any) -> Value:
        c, key = self.c, ("thing", number)
        match described:
            case ("pile", cards, cuts):
                pile = piles.pile_of(c, cards)
                if cuts:
                    c.set_part(pile, "spare", c.list_of("cuts", list(map(c.constant, cuts))).word)
                return pile
            case ("object", of, fields) if self._class(of).sort == "object":
                self.made[number] = c.new_object(self._class(of))
                for name, value in fields.items():
                    c.set_field(self.made[number], name, self._built(value))
                return self.made[number]
            case (sort, pairs) if sort in DICTS:
                return expressions.dict_of(c, key, sort, [(self._built(k), self._built(v)) for k, v in pairs])
            case ("deque", items, longest):
                made = c.list_of(key, list(map(self._built, items)), "deque")
                c.set_part(made, "spare", c.constant(longest).word)
                return made
            case (sort, items):
                return c.list_of(key, list(map(self._built, items)), sort)
        raise Declined
