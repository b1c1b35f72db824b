"""Piles. One is a list of cards with the top last, cut into layers that each have no order."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import accumulate, chain, pairwise
from typing import Any

from deckodds import cards as data
from deckodds.errors import Code, InputError, brief
from deckodds.plain.cards import UNORDERED, Card, any_order, describe, matching
from deckodds.plain.facts import Bare
from deckodds.plain.now import failing, here, limit, mistake, now
from deckodds.plain.players import EVERYBODY, sight
from deckodds.plain.unordered import Column
from deckodds.spelling import refuse_missing_bare

LARGEST_PILE = 1_000_000
_OMITTED: Any = object()


def whole(number: Any, what: str, least: int = 0, code: Code | None = "bad count") -> int:
    if type(number) is not int:
        if not isinstance(number, int | Fraction):
            raise mistake(f"{what} must be a number, not {describe(number)}")
        if number.denominator > 1:
            raise mistake(f"{what} must be a whole number, not {number}", "`//` divides and rounds down", code)
    if number < least:
        raise mistake(f"{what} cannot be {brief(number)}", code=code)
    return int(number)


def pile_of(cards: list[Card]) -> "Pile":
    """The list is given up."""
    pile = object.__new__(Pile)
    pile._cards, pile._cuts = cards, ()
    return pile


def repeated(cards: list[Card], copies: Any, beside: int = 0) -> list[Card]:
    copies = whole(copies, "the number of copies")
    if len(cards) * copies + beside > LARGEST_PILE:
        raise limit(f"a pile can hold at most {LARGEST_PILE:,} cards")
    return cards * copies if cards else []


def named_card(name: Any, attributes: Mapping[str, data.Attribute]) -> Card:
    if isinstance(name, str):
        return now.stock.one_of(data.Card.of(str.__str__(name), attributes))  # type: ignore[no-any-return]
    if not isinstance(name, int | Fraction) or isinstance(name, bool):
        hint = "keep other things in a list, and use `random.shuffle`"
        raise mistake(f"a card's name must be a text or a number, not {describe(name)}", hint)
    number = int(name) if name.denominator == 1 else name
    if max(abs(number.numerator), number.denominator) >= 10**100:
        raise limit("this number is too long to name a card")
    return now.stock.one_of(data.Card.of(str(number), {"value": number, **attributes}))  # type: ignore[no-any-return]


def _listed(item: Any) -> list[Card]:
    stock = now.stock
    if type(item) in (str, int) and item in stock.bare:
        return [stock.bare[item]]
    if isinstance(item, Card | Pile):
        return cards_in(item, "this")
    card = named_card(item, {})
    if isinstance(item, str):
        stock.facts[Bare(card.name, here())] = 1
    if not stock.spare:
        stock.bare[item] = card
    return [card]


def cards_in(thing: Any, what: str) -> list[Card]:
    """Those of a pile, a card or a list of cards, not to be changed."""
    if type(thing) is Pile:
        return thing._cards
    if isinstance(thing, Card):
        return [thing]
    if isinstance(thing, list | tuple) and all(isinstance(item, Card) for item in any_order(thing)):
        return list(any_order(thing))
    hint = (
        'make a card with `cards(1, "name")`, or get one with `pile.take("name")`' if isinstance(thing, str) else None
    )
    raise mistake(f"{what} must be a card or a pile, not {describe(thing)}", hint)


class Pile:
    __slots__ = ("_cards", "_cuts")

    def __init__(self, contents: Any = (), /) -> None:
        cards: list[Card] = []
        if isinstance(contents, dict):
            for item, copies in contents.items():
                cards += repeated(_listed(item), copies, len(cards))
        elif isinstance(contents, Card | Pile):
            cards += cards_in(contents, "this")
        elif isinstance(contents, str) or not isinstance(contents, Iterable):
            message = f"what a pile is made of must be a list or a dict, not {describe(contents)}"
            raise mistake(message, "put it in square brackets")
        else:
            for item in any_order(contents):
                cards += _listed(item)
        self._cards = cards
        self._cuts: tuple[int, ...] = ()
        """Where each layer but the lowest begins."""

    def _unordered(self) -> list[Card]:
        return self._cards[:]

    def _shuffled(self) -> list[Card]:
        self._cuts = ()
        return self._cards

    def _layers(self) -> list[list[Card]]:
        """Copies of them, from the top down."""
        ends = [0, *self._cuts, len(self._cards)]
        return [self._cards[low:high] for low, high in pairwise(ends)][::-1]

    def draw(self, count: Any = _OMITTED, /, **options: Any) -> Any:
        if count is not _OMITTED:
            return pile_of(self._draw(count, False, **options))
        if options or now.tell or self._cuts or not self._cards:
            return self._draw(1, False, **options)[0]
        return now.dice.take(self._cards)

    def draw_up_to(self, count: Any, /, **options: Any) -> "Pile":
        return pile_of(self._draw(count, True, **options))

    def deal(self, /, hands: Any, size: Any, **options: Any) -> "list[Pile]":
        hands, size = whole(hands, "the number of hands"), whole(size, "the size of a hand")
        if not options and hands * size > len(self):
            raise _short(hands * size, len(self), "")
        if isinstance(viewers := options.get("seen_by"), list | tuple) and viewers:
            if len(viewers) != hands:
                raise mistake(f"`seen_by` needs an entry for each of {hands} hands", "a single player sees every hand")
            return [self.draw(size, **{**options, "seen_by": entry}) for entry in viewers]
        return [self.draw(size, **options) for _ in range(hands)]

    def _draw(
        self,
        count: Any,
        up_to: bool,
        /,
        refill: Any = None,
        face_down: bool = False,
        from_bottom: bool = False,
        seen_by: Any = EVERYBODY,
        **rest: Any,
    ) -> list[Card]:
        if isinstance(count, str):
            hint = 'to draw a named card, write `take("name")` or `draw(where="name")`'
            raise mistake("the number of cards to draw must be a number, not a text", hint)
        count, seen = whole(count, "the number of cards to draw"), sight(seen_by, face_down)
        drawn = self._search(count, rest) if rest else self._off_one_end(count, from_bottom)
        if len(drawn) < count and refill is not None:
            if type(refill) is not Pile:
                raise mistake(f"`refill` must be a pile, not {describe(refill)}")
            self.shuffle_in(refill)
            drawn += self._search(count - len(drawn), rest) if rest else self._off_one_end(count - len(drawn), False)
        if len(drawn) < count and not up_to:
            raise _short(count, len(drawn), " that match" * bool(rest))
        if now.tell and drawn:
            now.tell(f"draws {_names(drawn)}{seen}", False)
        return drawn

    def _off_one_end(self, count: int, from_bottom: bool) -> list[Card]:
        if not self._cuts:
            return now.dice.take_some(self._cards, min(count, len(self._cards)))  # type: ignore[no-any-return]
        layers, drawn = self._layers(), list[Card]()
        for layer in reversed(layers) if from_bottom else layers:
            drawn += now.dice.take_some(layer, min(count - len(drawn), len(layer)))
        layers = [layer for layer in reversed(layers) if layer]
        self._cards, self._cuts = list(chain(*layers)), tuple(accumulate(map(len, layers[:-1])))
        return drawn

    def _search(self, count: int, options: Mapping[str, Any]) -> list[Card]:
        attributes = dict(options)
        wanted = attributes.pop("where", None)
        if wanted is None and not attributes:
            return self._off_one_end(count, False)
        found = matching(self._cards, () if wanted is None else (wanted,), attributes)
        drawn: list[Card] = now.dice.take_some(found, min(count, len(found)))
        self._remove(drawn)
        return drawn

    def _remove(self, cards: list[Card]) -> None:
        held = self._shuffled()
        places = list(map(id, held))
        for card in cards[:]:
            if id(card) not in places:
                if not card._data.attributes:
                    try:
                        refuse_missing_bare(card.name, now.stock.cards, here())
                    except InputError as error:
                        raise failing(error) from None
                raise mistake(f"the pile lacks {_lacking(card, held)}", code="runs out")
            at = places.index(id(card))
            del places[at], held[at]

    def take(self, *wanted: Any) -> "Pile":
        taken: list[Card] = []
        self._shuffled()
        for item in wanted:
            if isinstance(item, str | int | Fraction):
                some = matching(self._cards, (item,), {})
                if not some:
                    raise mistake(f'cannot take "{item}" from a pile that holds none', code="runs out")
                if len(set(map(id, some))) > 1:
                    hint = "draw one with a filter, as in `draw(name=..., cost=...)`"
                    raise mistake(f'two different cards in this pile are named "{item}"', hint)
                self._remove(some := some[:1])
            elif isinstance(item, Iterable) and type(item) is not Pile:
                some = self.take(*any_order(item))._cards
            else:
                self._remove(some := cards_in(item, "what is taken")[:])
            taken += some
        return pile_of(taken)

    def shuffle(self) -> None:
        self._shuffled()

    def shuffle_in(self, cards: Any, /) -> None:
        moved = _moved(cards)
        self._shuffled().extend(moved)

    def put_on_top(self, cards: Any, /) -> None:
        moved = _moved(cards)
        self._cuts += (len(self._cards),) * bool(moved and self._cards)
        self._cards += moved

    def put_on_bottom(self, cards: Any, /) -> None:
        if moved := _moved(cards):
            self._cuts = tuple(cut + len(moved) for cut in (0, *self._cuts)) * bool(self._cards)
            self._cards = moved + self._cards

    def copy(self) -> "Pile":
        return pile_of(self._cards[:])

    def where(self, /, *wanted: Any, **attributes: Any) -> "Pile":
        return pile_of(matching(self._cards, wanted, attributes))

    def count(self, /, *wanted: Any, **attributes: Any) -> int:
        return len(matching(self._cards, wanted, attributes))

    def __add__(self, other: Any) -> "Pile":
        pile = self.copy()
        pile += other
        return pile

    def __iadd__(self, other: Any) -> "Pile":
        more, cards = cards_in(other, "what is added to a pile"), self._shuffled()
        cards += more
        if len(cards) > LARGEST_PILE:
            raise limit(f"a pile can hold at most {LARGEST_PILE:,} cards")
        return self

    def __sub__(self, other: Any) -> "Pile":
        pile = self.copy()
        pile.take(other)
        return pile

    def __isub__(self, other: Any) -> "Pile":
        self.take(other)
        return self

    def __mul__(self, copies: Any) -> "Pile":
        return pile_of(repeated(self._cards, copies))

    __rmul__ = __mul__

    def __len__(self) -> int:
        return len(self._cards)

    def __contains__(self, wanted: Any) -> bool:
        if not isinstance(wanted, str | int | Fraction | Card | None):
            message = f"what is looked for in a pile must be a name, a number or a card, not {describe(wanted)}"
            raise mistake(message, "for any of several, write `pile.count([...]) > 0`")
        return wanted is not None and bool(matching(self._cards, (wanted,), {}))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str | int | Fraction | Card | list | tuple):
            hint = "use `in`, `len(pile)` or `pile.count(...)`"
            raise mistake(f"a pile cannot be compared with {describe(other)}", hint)
        return type(other) is Pile and sorted(map(id, self._cards)) == sorted(map(id, other._cards))

    def __iter__(self) -> Iterator[Card]:
        return chain(*map(now.dice.in_turn, self._layers())) if self._cuts else now.dice.in_turn(self._cards[:])

    def __getitem__(self, attribute: str) -> Column:
        if not isinstance(attribute, str):
            hint = "draw a card with `pile.draw()`, or make a list in shuffled order with `list(pile)`"
            raise mistake("a pile has no order, so it cannot be indexed or sliced", hint)
        now.stock.seek(attribute)
        return Column(attribute, [card._values[attribute] for card in self._cards if attribute in card._values])

    def __getattr__(self, attribute: str) -> Column:
        if attribute[:1] == "_":
            raise AttributeError(attribute, name=attribute, obj=self)
        return self[attribute]

    def __deepcopy__(self, _: object) -> "Pile":
        pile = self.copy()
        pile._cuts = self._cuts
        return pile

    def __repr__(self) -> str:
        return f"[{_names(self._cards)}]"


UNORDERED.add(Pile)
PILE_METHODS = frozenset(name for name in vars(Pile) if name[0] != "_")


def _moved(cards: Any) -> list[Card]:
    """A pile is left empty."""
    moved = cards_in(cards, "what is moved")
    if type(cards) is Pile:
        cards._cards, cards._cuts = [], ()
    return moved


def _names(cards: list[Card]) -> str:
    copies = Counter(sorted(card.name for card in cards))
    return ", ".join(name + f" ×{n}" * (n > 1) for name, n in copies.items())


def _lacking(card: Card, held: list[Card]) -> str:
    if any(other.name == card.name for other in held):
        return f'this "{card.name}": its own has other attributes. Write `take("{card.name}")` to go by name'
    return f'"{card.name}"'


def _short(count: int, held: int, which: str) -> BaseException:
    hint = "test `len(pile)` first, or use `draw_up_to` or `refill=`"
    return mistake(f"cannot draw {brief(count)} from a pile with {held}{which}", hint, "runs out")
