"""`param`: constants that the caller can change."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from deckodds.cards import Deck, fold
from deckodds.errors import InputError, suggestion
from deckodds.ir.build import ONE, integer, make, subtract
from deckodds.ir.expr import const, var
from deckodds.ir.program import Roll
from deckodds.ir.types import INT, list_of
from deckodds.language import expect, sequences
from deckodds.language.context import Compiler
from deckodds.language.filters import lacking
from deckodds.language.library.making import pile_holding
from deckodds.language.library.registry import builtin
from deckodds.language.shapes import flat
from deckodds.language.universe import texts_in
from deckodds.language.values import Dict, Seq, Value, number

_KINDS = {bool: "True or False", str: "a text", Deck: "a deck"} | dict.fromkeys((int, Fraction, float), "a number")


@dataclass(frozen=True, slots=True)
class OneOf:
    """Leaves a parameter open. It is compiled as a roll among these values, so that nothing is assumed about it."""

    values: Sequence[int]


@builtin("param(default)")
def _param(c: Compiler, default: Value, /) -> Value:
    name = next((name for statement, name in c.source.params.items() if statement.value is c.site.node), None)
    if name is None:
        raise c.error("`param` must stand by itself at the top level", "write `name = param(default)`")
    if name in c.outline.params:
        raise c.error(f"`{name}` is already a parameter")
    plain = c.outline.params[name] = _plain(c, default)
    if name not in c.outline.settings:
        return default
    if isinstance(setting := c.outline.settings[name], OneOf):
        roll = c.outline.rolled[name] = var(INT, name)
        c.emit(Roll(roll, integer(len(setting.values)), c.place, made_up=True))
        return make("index", const(tuple(setting.values), list_of(INT)), subtract(roll, ONE))
    setting = c.outline.params[name] = _fitted(c, name, setting, plain)
    if isinstance(setting, Deck):
        c.universe.given[name] = plain if isinstance(plain, Deck) else Deck(), setting
    return _value(c, setting)


def check_given_decks(c: Compiler) -> None:
    """A deck that replaces a default is checked as a written one is, without the default's cards to hide a mistake.

    One that only leaves out some of the default's cards cannot be misspelt, and gets a warning instead.
    """
    universe, read = c.universe, {attribute for attribute, _ in c.universe.sought} - {"name"}
    new = {name: [card for card in deck if card not in default] for name, (default, deck) in universe.given.items()}
    for (attribute, text), place in universe.sought.items():
        held = [value for card in universe.in_play if (value := card.get(attribute)) is not None]
        texts = {each for value in held for each in texts_in(value)}
        if not held or (text and fold(text) not in map(fold, texts)):
            problem = f"with the deck given for `{'` and `'.join(new)}`, {lacking(attribute, text)}"
            if any(new.values()):
                absent = "if the deck is meant to lack that, list such a card with a count of 0"
                raise InputError(problem, place, "; ".join(filter(None, [text and suggestion(text, texts), absent])))
            c.outline.warnings[f"{place}: {problem}"] = None
    for name, (default, _) in universe.given.items():
        usual = {attribute for card in default for attribute, _ in card.attributes}
        bare = [card.name for card in new[name] if usual.isdisjoint(dict(card.attributes))]
        if bare and (missed := sorted(usual & read)):
            guess = suggestion(bare[0], [card.name for card in default])
            c.outline.warnings[
                f'"{bare[0]}"{f" and {len(bare) - 1} more" * (len(bare) > 1)} in the deck given for `{name}` is not '
                f"a card of its default, so it has no `{'` or `'.join(missed)}`; {guess}"
            ] = None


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
            c.universe.in_play.update(plain)
            return c.new(pile_holding(c, plain))
        case dict():
            return Dict(tuple(_value(c, key) for key in plain), tuple(_value(c, item) for item in plain.values()))
        case list() | tuple():
            items = tuple(_value(c, item) for item in plain)
            return sequences.value_of(c, Seq("list" if isinstance(plain, list) else "tuple", items))
    return None
