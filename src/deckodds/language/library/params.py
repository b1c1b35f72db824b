"""`param`: constants that the caller can change."""

from __future__ import annotations

import ast
import math
from collections.abc import Mapping
from fractions import Fraction

from deckodds.cards import Deck
from deckodds.language import expect, sequences
from deckodds.language.context import Compiler
from deckodds.language.library.making import pile_holding
from deckodds.language.library.registry import builtin
from deckodds.language.shapes import flat
from deckodds.language.syntax import param_statements
from deckodds.language.values import Dict, Seq, Value, number

_KINDS = {
    bool: "True or False",
    int: "a number",
    Fraction: "a number",
    float: "a number",
    str: "a text",
    Deck: "a deck",
}


@builtin("param(default)")
def _param(c: Compiler, default: Value, /) -> Value:
    target = next((s.targets[0] for s in param_statements(c.tree) if s.value is c.node), None)
    if not isinstance(target, ast.Name):
        raise c.error("`param` must stand by itself at the top level", "write `name = param(default)`")
    if target.id in c.params:
        raise c.error(f"`{target.id}` is already a parameter")
    plain = _plain(c, default)
    c.params[target.id] = plain
    if target.id not in c.settings:
        return default
    setting = _fitted(c, target.id, c.settings[target.id], plain)
    c.params[target.id] = setting
    return _value(c, setting)


def _plain(c: Compiler, default: Value) -> object:
    found = c.read(default)
    if not expect.is_pile(found):
        plain = expect.constant(c, default, "a parameter's default")
        if isinstance(plain, range):
            sequences.limit_length(c, (plain.stop - plain.start) // plain.step)
            return list(plain)
        return plain
    if not flat(found).known:
        raise expect.not_constant(c, "a parameter's default")
    cards = list(c.universe.kinds)
    return Deck({cards[kind]: copies for kind, copies in flat(found).data})


def _kind(value: object) -> str:
    if isinstance(value, list | tuple | range):
        return "a list"
    return _KINDS.get(type(value)) or ("a dict" if isinstance(value, Mapping) else f"a {type(value).__name__}")


def _fitted(c: Compiler, name: str, value: object, default: object) -> object:
    """The caller's value, with exact numbers, if it is of the default's type. None fits every type."""
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        value = value.tolist()
    if value is None:
        return None
    if default is not None and _kind(value) != _kind(default):
        raise c.error(f"`{name}` needs {_kind(default)} here, but was given {_kind(value)}")
    if isinstance(value, float):
        if not math.isfinite(value):
            raise c.error(f"`{name}` cannot be {value}")
        value = Fraction(repr(value))
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else value
    if isinstance(value, int | str | Deck):
        return value
    if isinstance(value, Mapping):
        return {_fitted(c, name, key, None): _fitted(c, name, item, None) for key, item in value.items()}
    if not isinstance(value, list | tuple | range):
        raise c.error(f"`{name}` cannot be {_kind(value)}")
    sequences.limit_length(c, len(value[: sequences.LONGEST_WRITTEN_LIST + 1]))
    examples = default if isinstance(default, list | tuple) else ()
    example = examples[0] if len(set(map(_kind, examples))) == 1 else None
    items = [_fitted(c, name, item, example) for item in value]
    return tuple(items) if isinstance(value if default is None else default, tuple) else items


def _value(c: Compiler, plain: object) -> Value:
    match plain:
        case str():
            return c.text(plain)
        case int() | Fraction():
            return number(plain)
        case Deck():
            return c.new(pile_holding(c, plain))
        case dict():
            return Dict(tuple(_value(c, key) for key in plain), tuple(_value(c, item) for item in plain.values()))
        case list() | tuple():
            items = tuple(_value(c, item) for item in plain)
            return sequences.value_of(c, Seq("list" if isinstance(plain, list) else "tuple", items))
    return None
