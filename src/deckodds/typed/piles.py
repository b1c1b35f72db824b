"""Making cards, and the filters of a pile's methods. The rest of what a pile does is in `library/piles.txt`."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from deckodds.cards import STANDARD, Card, fold
from deckodds.plain.facts import Bare, Made, Sought
from deckodds.poker_ranges import hands_in
from deckodds.spelling import texts_in
from deckodds.typed.calls import Builtin, Iterator
from deckodds.typed.comparisons import both, either, equal, truth
from deckodds.typed.core import Core
from deckodds.typed.flow import UNKNOWN, Value, parts
from deckodds.typed.kinds import CARD, NUMBERS, Declined
from deckodds.typed.objects import card_attribute, card_values
from deckodds.typed.texts import known

Test = Callable[[Value], str]
_DRAWING = ("refill", "face_down", "from_bottom")
_CODES = {card: code for code, card in enumerate(STANDARD)}


def card(c: Core, made: Card) -> Value:
    c.facts[Made(made, False)] = 1
    for text in (made.name, *(text for _, value in made.attributes for text in texts_in(value))):
        c.position(text)
    return c.constant(made)


def pile_of(c: Core, cards: Sequence[Card]) -> Value:
    return c.list_of(None, [card(c, each) for each in cards], "pile")


def _named(name: Any, attributes: Mapping[str, Any]) -> Card:
    return Card.of(name, attributes) if isinstance(name, str) else Card.of(str(name), {"value": name, **attributes})


def bare_card(c: Core, name: Value) -> Value:
    """For a name that is known only in play, the card is one that the first plays or the opening lines have made."""
    name = c.present(name)
    if name.kind.sort not in ("text", "int"):
        raise Declined(f"a card that is named by {name.kind}")
    if name.known is not UNKNOWN:
        if name.kind.sort == "text":
            c.facts[Bare(name.known, c.text.place(c.line))] = 1
        return card(c, _named(name.known, {}))
    if name.kind.sort == "int":
        numbers = {each.get("value") for each in c.cards}
        numbered = {n: _named(n, {}) for n in numbers if type(n) is int and 0 <= n < 1_000 and _named(n, {}) in c.cards}
        c.require(c.compare("ule", name.word, max(numbered, default=0)))
        return c.tabled(name, range(max(numbered, default=0) + 1), numbered.__getitem__)
    twins = {fold(each.name) for each in c.cards if each.attributes}
    bare = {each.name: each for each in c.cards if fold(each.name) not in twins}
    return c.tabled(name, c.texts, bare.__getitem__)


def cards(c: Core, copies: Value, name: Value, /, **attributes: Value) -> Value:
    if any(value.known is UNKNOWN for value in (name, *attributes.values())):
        return c.library("pile__mul", c.library("Pile", _made_before(c, name, attributes)), copies)
    given = {key: known(value) for key, value in attributes.items() if value.known is not None}
    if any(isinstance(value, Fraction) and value.denominator == 1 for value in given.values()) or "name" in given:
        raise Declined("these attributes")
    return c.library("pile__mul", pile_of(c, [_named(known(name), given)]), copies)


def _made_before(c: Core, name: Value, attributes: Mapping[str, Value]) -> Value:
    """The card of this name that some plain play made. The attributes are checked in play."""
    if not attributes:
        return bare_card(c, name)
    if c.present(name).kind.sort != "text" or any(
        value.kind.sort not in (*NUMBERS, "text") for value in attributes.values()
    ):
        raise Declined("a card with these attributes, where they are known only in play")
    fitting = [each for each in c.cards if {key for key, _ in each.attributes} == attributes.keys()]
    found = c.tabled(c.present(name), c.texts, {each.name: each for each in fitting}.__getitem__)
    for key, value in attributes.items():
        held = c.tabled(found, [each.get(key) if each in fitting else None for each in c.cards], lambda held: held)
        c.require(equal(c, held, c.present(value)))
    return found


def standard(c: Core, decks: Value | None = None, jokers: Value | None = None) -> Value:
    pile = pile_of(c, STANDARD * (known(decks) if decks else 1))
    return c.library("pile__add", pile, cards(c, jokers, c.constant("Joker"))) if jokers else pile


def poker_range(c: Core, text: Value, /) -> Value:
    return c.list_of(None, [pile_of(c, hand) for hand in hands_in(known(text))])


def poker_code(c: Core, one: Value) -> Value:
    return c.tabled(one, c.cards, _CODES.__getitem__)


def filtered(c: Core, name: str, pile: Value, /, *args: Value, **keywords: Value) -> Value:
    """A method that takes a filter gets it as one function, or None."""
    draws = name in ("pile_draw", "pile_draw_up_to", "pile_deal")
    options = {
        key: keywords.pop(key)
        for key in (*_DRAWING, *["hands", "size"] * (name == "pile_deal"))
        if draws and key in keywords
    }
    wanted = [keywords.pop("where")] if draws and "where" in keywords else [] if draws else list(args)
    if len(wanted) > 1 or keywords.keys() & {*_DRAWING, "where", "seen_by"}:
        raise Declined("these arguments")
    tests = [_any(c, value, lambda one, key=key: _having(c, key, one)) for key, value in keywords.items()]  # type: ignore[misc]
    tests += [_any(c, value, lambda one: _being(c, one)) for value in wanted]

    def holds(one: Value) -> Value:
        test = reduce(lambda so_far, each: both(c, so_far, each(one)), tests[:-1], "true")
        return c.branch(test, lambda: c.boolean(tests[-1](one)), lambda: c.constant(False))  # type: ignore[no-any-return]

    test = c.callable(Builtin(holds)) if tests else c.constant(None)
    return c.library(name, pile, test, *args * draws, **options)


def _any(c: Core, wanted: Value, test_for: Callable[[Value], Test]) -> Test:
    if wanted.kind.sort == "tuple":
        tests = [test_for(one) for one in parts(wanted)]
        return lambda card: reduce(lambda so_far, test: either(c, so_far, test(card)), tests, "false")
    if wanted.kind.sort in ("list", "seq", "set", "frozenset", "column") or isinstance(wanted.known, Iterator):
        items = c.library("list", c.library("any_order", c.present(wanted)))
        return lambda card: truth(
            c, c.library("some", items, c.callable(Builtin(lambda one: c.boolean(test_for(one)(card)))))
        )
    return test_for(wanted)


def _being(c: Core, wanted: Value) -> Test:
    wanted = c.present(wanted)
    if wanted.kind.sort == "function":
        return lambda card: truth(c, c.call(wanted, [card]))
    if wanted.kind.sort == "int":
        numbers = [
            int(each.name) if each.name.isdecimal() and str(int(each.name)) == each.name else None for each in c.cards
        ]
        c.require(c.compare("sge", wanted.word, 0))
        return lambda card: equal(c, c.tabled(card, numbers, lambda number: number), wanted)
    return (lambda card: equal(c, card, wanted)) if wanted.kind == CARD else _having(c, "name", wanted)


def _having(c: Core, name: str, wanted: Value) -> Test:
    values, wanted = card_values(c, name), c.present(wanted)
    if wanted.known is not UNKNOWN and wanted.kind.sort in ("text", "int"):
        c.facts[Sought(name, wanted.known, c.text.place(c.line))] = 1
    if wanted.kind.sort in NUMBERS:
        return lambda card: equal(c, card_attribute(c, card, name), wanted)
    if wanted.kind.sort != "text" or any(isinstance(value, int | Fraction) for value in values):
        raise Declined(f"a filter by {wanted.kind}")
    folded = [set(map(fold, texts_in(value))) for value in values]
    if wanted.known is not UNKNOWN:
        return lambda card: truth(c, c.tabled(card, folded, lambda texts: fold(wanted.known) in texts))
    if any(len(texts) > 1 for texts in folded):
        raise Declined("a filter by a tag that is known only in play")
    keys = {text: at for at, text in enumerate(sorted(set().union(*folded)))}
    key = c.tabled(wanted, c.texts, lambda text: keys[fold(text)])  # The plain engine hears of any other text.
    return lambda card: equal(c, c.tabled(card, folded, lambda texts: keys[min(texts)] if texts else -2), key)
