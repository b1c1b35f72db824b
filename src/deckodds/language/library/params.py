"""`param`: constants that the caller can change."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from deckodds.cards import Card, Deck
from deckodds.ir.build import EMPTY, ONE, integer, make, subtract
from deckodds.ir.expr import Expr, const, var
from deckodds.ir.program import Roll
from deckodds.ir.types import INT, list_of
from deckodds.language import expect, sequences
from deckodds.language.context import Compiler
from deckodds.language.library.making import pile_holding
from deckodds.language.library.registry import builtin
from deckodds.language.shapes import flat
from deckodds.language.values import Dict, Seq, Value, number
from deckodds.parameters import fitted


@dataclass(frozen=True, slots=True)
class OneOf:
    """Leaves a parameter open. It is compiled as a roll among these values, so that nothing is assumed about it."""

    values: Sequence[int]


@dataclass(frozen=True, slots=True)
class OpenDeck:
    """Leaves open how many copies of each card a deck holds."""

    copies: Mapping[Card, OneOf]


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
        return _rolled(c, name, setting)
    if isinstance(setting, OpenDeck):
        most = Deck({card: max(copies.values) for card, copies in setting.copies.items()})
        c.universe.given[name] = plain if isinstance(plain, Deck) else Deck(), most
        c.universe.in_play.update(most)
        pile_holding(c, most)
        piles = (
            make("times", pile_holding(c, {card: 1}), _rolled(c, (name, card), copies))
            for card, copies in setting.copies.items()
        )
        return c.new(make("union", EMPTY, *piles))
    setting = c.outline.params[name] = fitted(name, setting, plain)
    if isinstance(setting, Deck):
        c.universe.given[name] = plain if isinstance(plain, Deck) else Deck(), setting
    return _value(c, setting)


def _rolled(c: Compiler, key: Hashable, among: OneOf) -> Expr:
    if len(among.values) == 1:
        return integer(among.values[0])
    roll = c.outline.rolled[key] = var(INT, "face")
    c.emit(Roll(roll, integer(len(among.values)), c.place, made_up=True, preset=len(c.outline.rolled) - 1))
    return make("index", const(tuple(among.values), list_of(INT)), subtract(roll, ONE))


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
            sequences.limit_length(c, len(plain))
            items = tuple(_value(c, item) for item in plain)
            return sequences.value_of(c, Seq("list" if isinstance(plain, list) else "tuple", items))
    return None
