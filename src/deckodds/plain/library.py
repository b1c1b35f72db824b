"""The functions that deckodds gives a model: making cards, looking at them, chance and questions."""

import dataclasses
import itertools
import math
import operator
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from typing import Any

from deckodds import cards as data
from deckodds.errors import InputError, brief, suggestion
from deckodds.ir import meaning, poker as ranking
from deckodds.ir.averages import KEYS, mixed_label
from deckodds.ir.program import By
from deckodds.plain.cards import UNORDERED, Card, any_order, describe
from deckodds.plain.facts import AVERAGES, NeedsDeck, ThrownOut
from deckodds.plain.now import Halt, failing, here, limit, mistake, now
from deckodds.plain.piles import Pile, cards_in, named_card, pile_of, repeated, whole
from deckodds.plain.players import EVERYBODY, Player, nothing_to_choose, sight
from deckodds.plain.unordered import SORT_IT, Column, in_order
from deckodds.poker_ranges import hands_in

_CODES = {card: code for code, card in enumerate(data.STANDARD)}
_MOST_WANTED = 12
_NO_KEY: Any = object()


def exact(number: Any, what: str) -> int | Fraction:
    """A float, as from `math.sqrt`, is the decimal that it prints as."""
    if isinstance(number, float) and math.isfinite(number):
        number = Fraction(repr(number))
    if not isinstance(number, int | Fraction):
        raise mistake(f"{what} must be a number, not {number if isinstance(number, float) else describe(number)}")
    return int(number) if number.denominator == 1 else number


def _attribute(name: str, value: Any) -> data.Attribute:
    if name == "name":
        raise mistake("`name` is not an attribute to set", 'write `cards(4, "Name", ...)`')
    if isinstance(value, list | tuple | set | frozenset) and all(type(tag) is str for tag in value):
        return tuple(value)
    if type(value) in (bool, str):
        return value  # type: ignore[no-any-return]
    if isinstance(value, Enum) or not isinstance(value, int | Fraction | float | str):
        hint = "keep anything else in a dict, by the card's name"
        raise mistake(f"`{name}` must be a number, a text, a boolean or a list of texts", hint)
    return str.__str__(value) if isinstance(value, str) else exact(value, f"`{name}`")


def cards(copies: Any, name: Any, /, **attributes: Any) -> Pile:
    card = named_card(name, {key: _attribute(key, value) for key, value in attributes.items() if value is not None})
    return pile_of(repeated([card], copies))


def grid(*, copies: Any = 1, **attributes: Any) -> Pile:
    if not attributes or any(isinstance(axis, str) or not isinstance(axis, Iterable) for axis in attributes.values()):
        hint = 'write `grid(color=["red", "blue"], number=range(1, 10))`'
        raise mistake("`grid` needs a list or range of values for each attribute", hint)
    axes = [tuple(_attribute(key, value) for value in axis) for key, axis in attributes.items()]
    key = repr((list(attributes), axes, now.stock.spare))
    if key not in now.stock.decks:
        rows = (dict(zip(attributes, row, strict=True)) for row in itertools.product(*axes))
        now.stock.decks[key] = [named_card(" ".join(map(_word, row.values())), row) for row in rows]
    return pile_of(repeated(now.stock.decks[key], copies))


def _word(value: data.Attribute) -> str:
    return " ".join(value) if isinstance(value, tuple) else brief(value)


def _deck(key: str, deck: data.Deck) -> list[Card]:
    """Not to be changed."""
    key += "*" * now.stock.spare
    if key not in now.stock.decks:
        now.stock.decks[key] = [card for one, n in deck.items() for card in repeated([now.stock.one_of(one)], n)]
    return now.stock.decks[key]  # type: ignore[no-any-return]


def given_deck(name: str, deck: data.Deck) -> Pile:
    return pile_of(_deck(name, deck)[:])


_STANDARD = data.Deck(dict.fromkeys(data.STANDARD, 1))


def standard(decks: Any = 1, jokers: Any = None) -> Pile:
    extra = [] if jokers is None else repeated([named_card("Joker", {})], jokers)
    return pile_of(repeated(_deck("", _STANDARD), decks) + extra)


def load(file: Any, /, **options: Any) -> Pile:
    if type(file) is not str:
        raise mistake(f"the name of a deck file must be a text in quotes, not {describe(file)}")
    wanted = NeedsDeck(file, {name: constant(value, f"`{name}`") for name, value in options.items()}, here())
    if wanted.key not in now.job.decks:
        raise Halt(wanted)
    return given_deck(wanted.key, now.job.decks[wanted.key][0])


def constant(value: Any, what: str) -> Any:
    """A value in the plain form that parameters have."""
    if value is None or type(value) in (bool, str):
        return value
    if type(value) is Pile:
        return data.Deck(Counter(card._data for card in value._cards))
    if isinstance(value, dict):
        return {constant(key, what): constant(item, what) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return (tuple if isinstance(value, tuple) else list)(constant(item, what) for item in value)
    if isinstance(value, Enum) or not isinstance(value, int | Fraction | float | str):
        raise mistake(f"{what} must be a number, boolean, text or list, not {describe(value)}")
    return str.__str__(value) if isinstance(value, str) else exact(value, what)


def _items(items: Any, name: str) -> list[Any]:
    if isinstance(items, str):
        raise mistake(f"what `{name}` looks at must be a column or a list, not a text")
    return list(any_order(items))


def _frozen(item: Any) -> Hashable:
    if type(item) is Pile:
        return Pile, *sorted(map(id, item._cards))
    if isinstance(item, list | tuple):
        return isinstance(item, list), *map(_frozen, item)
    return frozenset(item) if isinstance(item, set) else item


def groups(items: Any, /) -> list[int]:
    listed = _items(
        map(_frozen, items) if isinstance(items, Iterator) and type(items) not in UNORDERED else items, "groups"
    )
    return list(meaning.groups(listed if set(map(type, listed)) <= {int, str} else map(_frozen, listed)))


def largest_group(items: Any, /) -> int:
    return max(groups(items), default=0)


def distinct(items: Any, /) -> int:
    return len(groups(items))


def longest_run(items: Any, /) -> int:
    return meaning.longest_run(whole(n, "each item of a run", -math.inf) for n in _items(items, "longest_run"))  # type: ignore[arg-type]


def covers(items: Any, wanted: Any, /) -> bool:
    asked = _items(wanted, "covers")
    for need in asked if type(items) is Pile or (type(items) is Column and items._attribute) else ():
        now.stock.seek(items._attribute if type(items) is Column else "name", need if type(need) is str else None)
    needs = Counter(data.fold(need) if isinstance(need, str) else need for need in asked)
    if len(needs) > _MOST_WANTED:
        raise limit(f"`covers` can want at most {_MOST_WANTED} different values")
    masks = [sum(_offers(item, need) << bit for bit, need in enumerate(needs)) for item in _items(items, "covers")]
    return meaning.covers(masks, list(needs.values()))


def _offers(item: Any, need: Any) -> bool:
    if isinstance(item, Card):
        item = item["name" if isinstance(need, str) else "value"]
    if isinstance(item, Iterable) and not isinstance(item, str):
        return any(_offers(one, need) for one in any_order(item))
    if item is not None and isinstance(item, str) != isinstance(need, str):
        raise mistake(f"`covers` wants {describe(need)}, which {describe(item)} can never be")
    return bool((data.fold(item) if isinstance(item, str) else item) == need)


def _by_strength(compare: Callable[[int, int], bool]) -> Callable[[Any, Any], bool]:
    def method(self: str, other: Any) -> bool:
        if other not in ranking.CATEGORIES:
            raise mistake(f'there is no poker category "{other}"', suggestion(str(other), ranking.CATEGORIES))
        return compare(ranking.CATEGORIES.index(self), ranking.CATEGORIES.index(other))

    return method


class Category(str):
    __slots__ = ()
    __lt__, __le__, __gt__, __ge__ = map(_by_strength, [operator.lt, operator.le, operator.gt, operator.ge])


CATEGORIES = tuple(map(Category, ranking.CATEGORIES))


@dataclasses.dataclass(frozen=True, order=True, slots=True)
class Hand:
    _strength: int

    @property
    def category(self) -> Category:
        return CATEGORIES[self._strength // ranking.CATEGORY_STEP]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            raise mistake("a poker hand cannot be compared with a text", "compare `.category` with a text")
        return type(other) is Hand and self._strength == other._strength

    def __hash__(self) -> int:
        return self._strength

    def __repr__(self) -> str:
        return self.category


def poker(hand: Any, /) -> Hand:
    held = cards_in(list(any_order(hand)) if isinstance(hand, Iterable) else hand, "what `poker` ranks")
    if not 5 <= len(held) <= 7:
        raise mistake(f"`poker` needs 5 to 7 cards, not {len(held)}")
    codes = frozenset(map(_code, held))
    if len(codes) < len(held):
        raise mistake("`poker` needs different cards, but this hand holds one twice")
    return Hand(_strength(codes))


_strength = lru_cache(maxsize=1 << 16)(ranking.strength)


@lru_cache(maxsize=64)
def _code(card: Card) -> int:
    if card._data not in _CODES:
        raise mistake(f"`poker` ranks only cards of `standard()`, and {card.name} is not one")
    return _CODES[card._data]


def poker_range(text: Any, /) -> list[Pile]:
    if not isinstance(text, str):
        raise mistake(f"a poker range must be a text in quotes, not {describe(text)}")
    deck = _deck("", _STANDARD)
    try:
        return [pile_of([deck[_CODES[card]] for card in hand]) for hand in _hands_in(text)]
    except InputError as error:
        raise failing(error) from None


_hands_in = lru_cache(maxsize=64)(hands_in)


class Subsets:
    """A pile for each way to pick so many of the physical cards."""

    def __init__(self, cards: list[Card], sizes: Iterable[int]) -> None:
        self._cards, self._sizes = cards[:], sorted(size for size in set(sizes) if 0 <= size <= len(cards))

    def _of(self, cards: list[Card]) -> Iterator[Pile]:
        return (pile_of(list(some)) for size in self._sizes for some in itertools.combinations(cards, size))

    def _unordered(self) -> list[Pile]:
        if sum(math.comb(len(self._cards), size) for size in self._sizes) > meaning.LONGEST_LIST:
            raise limit(f"a list has more than {meaning.LONGEST_LIST:,} items")
        return list(self._of(self._cards))

    def _at_random(self) -> Pile:
        if not self._sizes:
            raise nothing_to_choose()
        size = self._sizes[now.dice.weighted([math.comb(len(self._cards), size) for size in self._sizes])]
        return pile_of(now.dice.take_some(self._cards[:], size))

    def __iter__(self) -> Iterator[Pile]:
        return self._of(list(now.dice.in_turn(self._cards[:])))


class Combinations(Subsets):
    """As in Python, they can be gone through once."""

    _rest: Iterator[Pile] | None = None

    def _unordered(self) -> list[Pile]:
        found = list(self._rest) if self._rest else super()._unordered()
        self._rest = iter(())
        return found

    def __iter__(self) -> Iterator[Pile]:
        self._rest = self._rest or super().__iter__()
        return self._rest

    def __next__(self) -> Pile:
        return next(iter(self))


UNORDERED.update((Subsets, Combinations))


def subsets(pile: Any, /, size: Any = None) -> Subsets:
    held = cards_in(pile, "what `subsets` takes")
    return Subsets(held, range(len(held) + 1) if size is None else size if isinstance(size, Iterable) else [size])


def combinations(items: Any, size: Any, /) -> Iterable[Any]:
    size = whole(size, "the size of a combination")
    if type(items) is Pile:
        return Combinations(items._cards, [size])
    if type(items) is Column and not any(map(holds_cards, any_order(items))):
        items = sorted(any_order(items))
    return itertools.combinations(items, size)


def holds_cards(item: Any) -> bool:
    return isinstance(item, Card | Pile) or (isinstance(item, list | tuple) and any(map(holds_cards, any_order(item))))


def roll(sides: Any, /, *, seen_by: Any = EVERYBODY) -> int:
    seen = "" if seen_by is EVERYBODY else sight(seen_by)
    if type(sides) is not int or sides < 1:
        sides = whole(sides, "the number of sides", 1)
    result: int = now.dice.below(sides) + 1
    if now.tell:
        now.tell(f"rolls {result}{seen}", False)
    return result


def dice(count: Any, /, sides: Any = 6, *, face_down: bool = False, seen_by: Any = EVERYBODY) -> Pile:
    seen = sight(seen_by, face_down)
    count, sides = whole(count, "the number of dice"), whole(sides, "the number of sides", 1)
    key = f"dice {sides} {now.stock.spare}"
    if key not in now.stock.decks:
        now.stock.decks[key] = Pile(range(1, sides + 1))._cards
    rolled = [now.stock.decks[key][now.dice.below(sides)] for _ in range(count)]
    if now.tell:
        now.tell(f"rolls {', '.join(card.name for card in rolled) or 'no dice'}{seen}", False)
    return pile_of(rolled)


def chance(probability: Any, /, *, seen_by: Any = EVERYBODY) -> bool:
    share, seen = exact(probability, "a chance"), sight(seen_by)
    if not 0 <= share.numerator <= share.denominator:
        raise mistake(f"a chance must be from 0 to 1, not {brief(share)}", "for 30%, write `0.3`")
    result: bool = now.dice.flip(share)
    if now.tell:
        now.tell(f"comes up {result}{seen}", False)
    return result


def given(condition: Any, /) -> None:
    if not condition:
        raise Halt(ThrownOut(here()))


def ask(label: Any, value: Any, /) -> None:
    if type(label) is not str:
        label = _label(label)
    if label in now.answers:
        if now.answers[label][1] in AVERAGES:
            raise failing(mixed_label(label, None))
        hint = 'in a loop, give each its own label, as in f"turn {turn}"'
        raise mistake(f'"{label}" is asked twice in one play', hint)
    kind = type(value)
    if kind is bool:
        now.answers[label] = value, "bool"
    else:
        sort = "list" if isinstance(value, list | Pile | set | frozenset | deque) else "other"
        now.answers[label] = value if kind is int else answer(value), sort
    if now.tell:
        now.tell(f'"{label}": {value}', False)


def average(label: Any, value: Any, /, *, by: Any = _NO_KEY) -> None:
    if type(label) is not str:
        label = _label(label)
    if by is not _NO_KEY:
        label = By(label, by if type(by) in (bool, int, str) else _key(by))
    so_far, sort = now.answers.get(label, ((0, 0), "chance"))
    if sort not in AVERAGES:
        raise failing(mixed_label(label, None))
    total, times = so_far
    total += value if type(value) in (bool, int) else exact(value, "what `average` takes")
    now.answers[label] = (answer(total), times + 1), sort if type(value) is bool else "mean"
    if now.tell:
        now.tell(f'"{label}": {value}', False)


def _key(by: Any) -> int | str:
    is_simple = isinstance(by, Player | Card | Enum | str | int | Fraction)
    if not is_simple or not isinstance(key := str(by) if isinstance(by, Player) else answer(by), int | str):
        raise mistake(f"`by` must be {KEYS}, not {describe(by)}")
    return key


def _label(label: Any) -> str:
    if not isinstance(label, str):
        raise mistake(f"a question's label must be a text in quotes, not {describe(label)}")
    return str.__str__(label)


def answer(value: Any) -> Any:
    """A card is answered by its name, and a pile by its sorted names."""
    if value is None or type(value) in (bool, int, str):
        return value
    if isinstance(value, Card | Enum):
        return value.name
    if isinstance(value, int | Fraction | float):
        return exact(value, "what is asked")
    if isinstance(value, str):
        return str.__str__(value)
    if type(value) is Pile:
        return tuple(sorted(card.name for card in value._cards))
    if isinstance(value, dict):
        return tuple(in_order(map(answer, value.items())))
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return tuple(answer(getattr(value, field.name)) for field in dataclasses.fields(value))
    if type(value) is Column:
        raise mistake("a column has no order, so it cannot be asked", SORT_IT)
    if type(value) is Hand:
        raise mistake("a poker hand cannot be asked", "ask its `.category`, or compare it with another")
    if not isinstance(value, list | tuple | range | deque | set | frozenset):
        raise mistake(f"{describe(value)} cannot be asked", "ask a number, boolean, text, card, pile, list or tuple")
    return tuple(map(answer, value))


def reveal(value: Any, /, *, to: Any = EVERYBODY) -> None:
    seen = sight(to, option="to")
    if now.tell:
        now.tell(f"shows {value}{seen}", False)


FUNCTIONS: dict[str, Any] = {
    function.__name__: function
    for function in (
        *(Pile, Card, Player, cards, grid, standard, load, groups, largest_group, distinct, longest_run, covers),
        *(poker, poker_range, subsets, combinations, roll, dice, chance, given, ask, average, reveal),
    )
}
