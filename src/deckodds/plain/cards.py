"""Cards as a model holds them, and filters."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any, NoReturn

from deckodds import cards as data
from deckodds.cards import Attribute, fold
from deckodds.plain.facts import Made, Sought
from deckodds.plain.now import here, limit, mistake, now
from deckodds.spelling import texts_in

MOST_KINDS = 20_000
DRAW_OPTIONS = ("refill", "where", "face_down", "seen_by", "from_bottom")
_CARD_HINT = "compare `card.name` with a text, or an attribute such as `card.rank` or `card.value` with a number"


class Tags(list[str]):
    """A card's list of texts. Every copy of the card shares it, so it cannot be changed."""

    def _fixed(self, *_: object, **__: object) -> NoReturn:
        raise mistake("a card's tags cannot be changed", "change a copy: `list(card.tags)`")

    append = extend = insert = remove = pop = clear = sort = reverse = _fixed
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _fixed


class Card:
    """There is one object for all the copies of a card. Its attributes are those of the object."""

    __slots__ = ("__dict__", "_data", "_folded", "_hash", "_order", "_values")
    name: str

    def __new__(cls, *_: object, **__: object) -> "Card":
        raise mistake("a model cannot call `Card`", 'make cards with `cards(4, "Bolt", cost=1)`')

    def _fill(self, card: data.Card) -> None:
        values = {key: Tags(value) if isinstance(value, tuple) else value for key, value in card.attributes}
        self._data, self._values = card, values | {"name": card.name}
        self._hash, self._folded, self._order = hash(card.name), fold(card.name), (card.name, repr(card.attributes))
        vars(self).update({key: value for key, value in self._values.items() if key[:1] != "_"})

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self) and isinstance(other, str | int | Fraction):
            # A model may well keep a card or else "pass" in one variable.
            if not isinstance(other, str):
                if other == self._values.get("value", self._values.get("rank")) or not -1 <= other <= 1:
                    raise mistake("a card cannot be compared with a number", _CARD_HINT)
            elif other not in now.stand_ins or fold(other) in now.stock.texts:
                raise mistake("a card cannot be compared with a text", _CARD_HINT)
        return self is other

    def __hash__(self) -> int:
        """That of its name, so that looking for a card among names gets as far as `__eq__`."""
        return self._hash

    def __lt__(self, other: object) -> NoReturn:
        hint = "order cards by an attribute, as in `card.rank` or `key=lambda card: card.rank`"
        raise mistake("cards have no order of their own", hint)

    __gt__ = __le__ = __ge__ = __lt__

    def __getitem__(self, attribute: str) -> Any:
        if not isinstance(attribute, str):
            raise mistake("a card has no items", 'read an attribute, as in `card.rank` or `card["coin cost"]`')
        now.stock.seek(attribute)
        return self._values.get(attribute, now.stock.missing.get(attribute))

    __iter__ = None

    def __repr__(self) -> str:
        return self.name

    def __deepcopy__(self, _: object) -> "Card":
        return self

    def __add__(self, other: Any) -> Any:
        return now.stock.pile_of([self]) + other

    def __mul__(self, copies: Any) -> Any:
        return now.stock.pile_of([self]) * copies

    __rmul__ = __mul__


class Stock:
    """Every card that the plays of one block have made, and all that they looked for in them."""

    def __init__(self, pile_of: Callable[[list[Card]], Any], attributes: Mapping[str, Attribute | None]) -> None:
        """`attributes` are those that the model's text gives to cards, each with an example if it has one."""
        self.pile_of = pile_of
        self.face: type[Card] = type("Card", (Card,), {"__slots__": ()})
        """The class of these cards. It holds what a card that lacks an attribute has in its place."""
        self.cards: dict[data.Card, Card] = {}
        self.bare: dict[Any, Card] = {}
        """Those that were listed by a name or number alone."""
        self.decks: dict[str, list[Card]] = {}
        """The cards of each deck that is made anew in every play."""
        self.missing: dict[str, Any] = {"name": None}
        self.texts: set[str] = set()
        self.facts: dict[Any, int] = {}
        self.spare = False
        self._sought: set[tuple[str, Any]] = set()
        self._tests: dict[tuple[str, Any, type], Callable[[Card], bool]] = {}
        self._learn(attributes.items())

    def one_of(self, card: data.Card) -> Card:
        if card not in self.cards:
            if len(self.cards) == MOST_KINDS:
                raise limit(f"a model can have at most {MOST_KINDS:,} different cards")
            self.cards[card] = object.__new__(self.face)
            self.cards[card]._fill(card)
            self._learn(card.attributes)
            self.texts.update(map(fold, [card.name, *(text for _, each in card.attributes for text in texts_in(each))]))
        self.facts[Made(card, self.spare)] = 1
        return self.cards[card]

    def _learn(self, attributes: Iterable[tuple[str, Attribute | None]]) -> None:
        for name, value in attributes:
            if self.missing.get(name) is None:
                self.missing[name] = False if isinstance(value, bool) else Tags() if isinstance(value, tuple) else None
                if name[:1] != "_":
                    setattr(self.face, name, self.missing[name])

    def seek(self, attribute: str, value: Any = None) -> None:
        """Whether any card has it is settled when all plays are over, since a card may be made later."""
        if (attribute, value) not in self._sought:
            self._sought.add((attribute, value))
            self.facts[Sought(attribute, value, here())] = 1

    def having(self, attribute: str, wanted: Any) -> Callable[[Card], bool]:
        """The test for one value, or any of several."""
        if isinstance(wanted, str | int | Fraction | None):
            key = attribute, wanted, type(wanted)
            if key not in self._tests:
                self.seek(attribute)
                self.seek(attribute, str(wanted) if isinstance(wanted, str) else wanted)
                self._tests[key] = _Remembered(lambda card: _matches(card, attribute, wanted)).__getitem__
            return self._tests[key]
        if isinstance(wanted, range):
            self.seek(attribute)
            return lambda card: type(value := card._values.get(attribute)) in (int, bool) and value in wanted
        if not isinstance(wanted, Iterable):
            hint = "give a function by itself, as in `count(lambda card: ...)`" if callable(wanted) else None
            raise mistake(f"`{attribute}` can never match {describe(wanted)}", hint)
        self.seek(attribute)
        tests = [self.having(attribute, one) for one in any_order(wanted)]
        return lambda card: any(test(card) for test in tests)


class _Remembered(dict[Card, bool]):
    def __init__(self, test: Callable[[Card], bool]) -> None:
        self.test = test

    def __missing__(self, card: Card) -> bool:
        self[card] = self.test(card)
        return self[card]


def _matches(card: Card, attribute: str, wanted: Any) -> bool:
    held = card._values.get(attribute)
    if held is None or wanted is None:
        return held is wanted or (wanted is False and now.stock.missing.get(attribute) is False)
    if isinstance(held, str | Tags) != isinstance(wanted, str):
        holds = "tags" if isinstance(held, Tags) else describe(held)
        raise mistake(f"`{attribute}` holds {holds}, so it can never match {describe(wanted)}")
    if isinstance(wanted, str):
        return fold(wanted) in map(fold, held if isinstance(held, Tags) else [str(held)])
    return bool(held == wanted)


def matching(cards: list[Card], wanted: tuple[Any, ...], attributes: Mapping[str, Any]) -> list[Card]:
    """The cards that a filter lets through."""
    if len(wanted) > 1:
        raise mistake("a filter has at most one name, card or function", "for any of several, give a list")
    for attribute, value in attributes.items():
        if attribute in DRAW_OPTIONS:
            raise mistake(f"`{attribute}` is an option of `draw`, and cannot be part of a filter")
        cards = list(filter(now.stock.having(attribute, value), cards))
    if not wanted:
        return cards[:]
    if type(wanted[0]) is str:
        now.stock.seek("name", wanted[0])
        name = fold(wanted[0])
        return [card for card in cards if card._folded == name]
    return list(filter(_test(wanted[0]), cards))


def _test(wanted: Any) -> Callable[[Card], Any]:
    if isinstance(wanted, Card):
        return lambda card: card is wanted
    if isinstance(wanted, str):
        return now.stock.having("name", wanted)  # type: ignore[no-any-return]
    if isinstance(wanted, int | Fraction) and not isinstance(wanted, bool):
        now.stock.seek("name", wanted)
        return lambda card: card.name == str(wanted)
    if isinstance(wanted, range):
        return lambda card: card.name.lstrip("-").isdecimal() and int(card.name) in wanted
    if callable(wanted):
        return wanted  # type: ignore[no-any-return]
    if not isinstance(wanted, Iterable):
        hint = "give a function, as in `lambda card: card.rank > 10`" if isinstance(wanted, bool) else None
        message = f"a filter must be a name, a number, a card, a list of those, or a function, not {describe(wanted)}"
        raise mistake(message, hint)
    tests = list(map(_test, any_order(wanted)))
    return lambda card: any(test(card) for test in tests)


def any_order(items: Any) -> Any:
    """The items, where their order does not matter. That spares a count the listing of every order."""
    return items._unordered() if type(items) in UNORDERED else items


UNORDERED: set[type] = set()
"""The classes whose items come in a random order, unless they are asked for by `_unordered`."""
_WORDS = {bool: "True or False", int: "a number", Fraction: "a number", float: "a number", type(None): "None"}


def describe(value: object) -> str:
    if type(value) in _WORDS:
        return _WORDS[type(value)]
    kinds = (Card, "card"), (str, "text"), (list, "list"), (tuple, "tuple"), (dict, "dict"), (set, "set")
    name = "function" if callable(value) else type(value).__name__.lower()
    return "a " + next((word for kind, word in kinds if isinstance(value, kind)), name)
