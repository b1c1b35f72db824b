"""Makes piles."""

import itertools
import math
from collections.abc import Mapping
from fractions import Fraction

from deckodds.cards import STANDARD, Attribute, Card
from deckodds.errors import DeckoddsError, LimitError, amended, brief
from deckodds.ir import meaning
from deckodds.ir.build import EMPTY, ONE, make
from deckodds.ir.expr import Expr, const
from deckodds.ir.types import CARD, PILE
from deckodds.language import expect, sequences
from deckodds.language.arithmetic import copies_of, limited
from deckodds.language.context import Compiler
from deckodds.language.filters import pile_of
from deckodds.language.iteration import as_given, as_seq
from deckodds.language.library.registry import OMITTED, builtin
from deckodds.language.values import Dict, Value, is_a

MOST_KINDS = 20_000


def pile_holding(c: Compiler, copies: Mapping[Card, int]) -> Expr:
    """A constant pile. A card with no copies still counts as one of the model's."""
    c.step(len(copies) // 10)
    kinds = c.universe.add(copies)
    if c.source.params.get(c.site.standing[0]) not in c.outline.settings:  # type: ignore[call-overload]
        c.universe.in_play.update(copies)
    _limit_kinds(c, len(c.universe.kinds))
    return limited(c, const(meaning.pile(zip(kinds, copies.values(), strict=True)), PILE))


def _limit_kinds(c: Compiler, kinds: int) -> None:
    if kinds > MOST_KINDS:
        raise LimitError(f"a model can have at most {MOST_KINDS:,} different cards", c.place)


def _card(c: Compiler, name: Value, attributes: Mapping[str, Attribute]) -> Card:
    if not is_a(name := expect.present(c, name), "text", "int", "ratio"):
        raise expect.wrong(c, "a card's name", "a text or a number", name)
    written = expect.constant(c, name, "a card's name")
    if isinstance(written, str):
        return Card.of(written, attributes)
    if max(abs(written.numerator), written.denominator) >= 10**100:
        raise LimitError("this number is too long to name a card", c.place)
    return Card.of(str(written), {"value": written, **attributes})


def _attribute(c: Compiler, name: str, value: object) -> Attribute:
    if name == "name":
        raise c.error("`name` is not an attribute to set", 'write `cards(4, "Name", ...)`')
    if isinstance(value, list | tuple) and all(isinstance(tag, str) for tag in value):
        return tuple(value)
    if not isinstance(value, int | Fraction | str):
        raise c.error(f"`{name}` must be a number, a text, a boolean or a list of texts")
    return value


@builtin('Pile({"Land": 24, "Spell": 36})')
def _pile(c: Compiler, contents: Value = OMITTED, /) -> Value:
    if contents is OMITTED:
        return c.new(EMPTY)
    found = expect.content(c, contents)
    if expect.is_pile(found) or is_a(found, "card"):
        return c.new(expect.cards(c, found, "this"))
    if is_a(found, "text"):
        raise expect.wrong(c, "what a pile is made of", "a list or a dict", found, "put it in square brackets")
    if isinstance(found, Dict):
        entries = list(zip(found.keys, found.values, strict=True))
    else:
        seq = as_given(c, found, "what a pile is made of")
        if isinstance(seq.items, Expr) and seq.shape == CARD:
            return c.new(pile_of(c, seq))
        items = sequences.spelled_out(c, seq).items
        if isinstance(items, Expr):
            raise expect.not_constant(c, "the names of new cards")
        entries = [(item, ONE) for item in items]
    return c.new(limited(c, _listed(c, entries)))


def _listed(c: Compiler, entries: list[tuple[Value, Value]]) -> Expr:
    new = {n: _card(c, item, {}) for n, (item, _) in enumerate(entries) if not _is_cards(c, item)}
    pile_holding(c, dict.fromkeys(new.values(), 0))
    piles = []
    for n, (item, copies) in enumerate(entries):
        if n in new and not new[n].attributes:
            c.universe.bare_names.setdefault(new[n].name, c.place)
        cards = const(((c.universe.kinds[new[n]], 1),), PILE) if n in new else expect.cards(c, item, "this")
        piles.append(copies_of(c, cards, copies))
    return make("union", EMPTY, *piles)


def _is_cards(c: Compiler, item: Value) -> bool:
    found = expect.content(c, item)
    return is_a(found, "card") or expect.is_pile(found)


@builtin('cards(4, "Bolt", cost=1)')
def _cards(c: Compiler, copies: Value, name: Value, /, **attributes: Value) -> Value:
    given = {key: expect.constant(c, value, f"`{key}`") for key, value in attributes.items()}
    card = _card(c, name, {key: _attribute(c, key, value) for key, value in given.items() if value is not None})
    return c.new(limited(c, copies_of(c, pile_holding(c, {card: 1}), copies)))


@builtin('grid(color=["red", "blue"], number=range(1, 10), copies=2)')
def _grid(c: Compiler, /, *, copies: Value = ONE, **attributes: Value) -> Value:
    if not attributes:
        raise c.error("`grid` needs at least one attribute", 'write `grid(color=["red", "blue"], number=range(1, 10))`')
    axes = []
    for key, listed in attributes.items():
        if is_a(listed, "text", "int", "ratio", "bool"):
            raise expect.wrong(c, f"`{key}`", "a list or range of values", listed)
        values = expect.constant(c, as_seq(c, listed, f"`{key}`"), f"`{key}`")
        axes.append([_attribute(c, key, value) for value in values])
    _limit_kinds(c, math.prod(map(len, axes)))
    made: dict[Card, int] = {}
    for values in itertools.product(*axes):
        name = " ".join(" ".join(value) if isinstance(value, tuple) else brief(value) for value in values)
        card = Card.of(name, dict(zip(attributes, values, strict=True)))
        made[card] = made.get(card, 0) + 1
    return c.new(limited(c, copies_of(c, pile_holding(c, made), copies)))


@builtin("standard(decks=1, jokers=0)")
def _standard(c: Compiler, /, decks: Value = ONE, jokers: Value = OMITTED) -> Value:
    cards = copies_of(c, pile_holding(c, dict.fromkeys(STANDARD, 1)), decks)
    if jokers is not OMITTED:
        cards = make("union", cards, copies_of(c, pile_holding(c, {Card("Joker"): 1}), jokers))
    return c.new(limited(c, cards))


@builtin('load("deck.csv")')
def _load(c: Compiler, file: Value, /, **options: Value) -> Value:
    name = expect.constant_text(c, file, "the name of a deck file")
    if c.universe.load is None:
        raise c.error("this model has no folder to load files from")
    try:
        deck, warnings = c.universe.load(
            name, {key: expect.constant(c, value, f"`{key}`") for key, value in options.items()}
        )
    except DeckoddsError as error:
        error.code = "mistake"
        raise amended(error, place=c.place) from None
    c.outline.warnings.update(dict.fromkeys(warnings))
    return c.new(pile_holding(c, deck))
