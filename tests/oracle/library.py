"""The names that a model can use without defining them."""

import itertools
import operator
from collections import Counter
from dataclasses import dataclass, field, is_dataclass
from enum import Enum
from fractions import Fraction
from functools import cache

from tests.oracle.cards import Card, Column, Stream, card, has_no_order, holds, in_order
from tests.oracle.piles import Pile, frozen, pile_of, selections
from tests.oracle.play import Mistake, NoOpinion, Play
from tests.oracle.ranges import hands_of

SUITS = {"clubs": "black", "diamonds": "red", "hearts": "red", "spades": "black"}


@cache
def _standard_cards():
    return [
        card(letter + suit[0].upper(), rank=rank, suit=suit, color=color)
        for rank, letter in enumerate("23456789TJQKA", 2)
        for suit, color in SUITS.items()
    ]


def standard(decks=1, jokers=0):
    return pile_of(_standard_cards() * decks + [card("Joker")] * jokers)


def cards(copies, name, /, **attributes):
    return Pile({card(name, **attributes): copies})


def grid(copies=1, **axes):
    rows = itertools.product(*axes.values())
    return Pile({card(" ".join(map(str, row)), **dict(zip(axes, row, strict=True))): copies for row in rows})


def unordered(things):
    """What a comprehension or a function goes through. A pile gives its cards without drawing them."""
    if not isinstance(things, Pile | Subsets):
        return things
    column = Column(things._cards if isinstance(things, Pile) else things.of(things.pile._cards))
    column._secret = things._secret
    return column


def list_(things=()):
    if isinstance(things, Subsets):
        return unordered(things)
    items = list(things)
    if has_no_order(things):
        items = Column(items)
        items._secret = things._secret
    return items


def groups(things):
    return sorted(Counter(map(frozen, unordered(things))).values(), reverse=True)


def largest_group(things):
    return max(groups(things), default=0)


def distinct(things):
    return len(groups(things))


def longest_run(numbers):
    present = {number for number in numbers if number % 1 == 0}
    return max((next(n for n in itertools.count() if start + n not in present) for start in present), default=0)


def covers(offers, wanted):
    offers, wanted = list(offers), list(wanted)
    if not wanted:
        return True
    return any(
        holds(offer, wanted[0]) and covers(offers[:at] + offers[at + 1 :], wanted[1:])
        for at, offer in enumerate(offers)
    )


CATEGORIES = [
    *["high card", "pair", "two pair", "three of a kind", "straight"],
    *["flush", "full house", "four of a kind", "straight flush"],
]


def _by_strength(compare):
    def method(self, other):
        if other not in CATEGORIES:
            raise Mistake(f"there is no poker category {other}")
        return compare(CATEGORIES.index(self), CATEGORIES.index(other))

    return method


class Category(str):
    __lt__, __le__, __gt__, __ge__ = map(_by_strength, [operator.lt, operator.le, operator.gt, operator.ge])


@dataclass(frozen=True, order=True)
class PokerHand:
    strength: tuple
    category: str = field(compare=False)


def poker(pile):
    held = list(unordered(pile))
    if not 5 <= len(set(held)) == len(held) <= 7 or not set(held) <= set(_standard_cards()):
        raise Mistake("poker takes 5 to 7 different standard cards")
    return max(map(_five_cards, itertools.combinations(in_order(held), 5)))


@cache
def _five_cards(five):
    copies = Counter(one.rank for one in five)
    ranks = sorted(copies, key=lambda rank: (copies[rank], rank), reverse=True)
    if ranks == [14, 5, 4, 3, 2]:
        ranks = [5, 4, 3, 2, 1]
    shape = sorted(copies.values(), reverse=True)
    straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
    flush = len({one.suit for one in five}) == 1
    made = {
        "high card": True,
        "pair": shape == [2, 1, 1, 1],
        "two pair": shape == [2, 2, 1],
        "three of a kind": shape == [3, 1, 1],
        "straight": straight,
        "flush": flush,
        "full house": shape == [3, 2],
        "four of a kind": shape == [4, 1],
        "straight flush": straight and flush,
    }
    return max(PokerHand((level, tuple(ranks)), Category(name)) for level, name in enumerate(CATEGORIES) if made[name])


def _at_random(items, secret):
    """The position of one of the items, by a pick that the model did not ask for."""
    keys = [frozen(item) for item in items]
    return keys.index(Play.current.make_up(list(Counter(keys).items()), secret))


def _holds_cards(item):
    return isinstance(item, Card | Pile) or (isinstance(item, list | tuple) and any(map(_holds_cards, item)))


def _best_first(items, key, best, secret):
    """Cards, or items that hold them, at random among ties."""
    items = list(items)
    while items:
        top = best(map(key, items))
        tied = [at for at, item in enumerate(items) if key(item) == top]
        yield items.pop(tied[_at_random([items[at] for at in tied], secret)])


def _ordered(function, things, key=None, **options):
    """`min`, `max` or `sorted`. Python's own goes first, since it asks for each item and key at the right time."""
    things, items, keys = unordered(things), [], []

    def noted(item):
        items.append(item)
        keys.append(item if key is None else key(item))
        return keys[-1]

    result = function(things, key=noted, **options)
    if len(keys) == 1 and keys[0] is None:
        raise NoOpinion("None by itself is put in order")
    if key is None or not items or not has_no_order(things):
        return result
    if not any(map(_holds_cards, items)):
        return function(sorted(items), key=key, **options)
    if function is sorted:
        return list(_best_first(items, key, max if options.get("reverse") else min, things._secret))
    return next(_best_first(items, key, function, things._secret))


def _extreme(best):
    return lambda *things, **options: _ordered(best, things[0] if len(things) == 1 else things, **options)


def sorted_(things, **options):
    return _ordered(sorted, things, **options)


class Subsets:
    def __init__(self, pile, size=None):
        sizes = range(len(pile) + 1) if size is None else [size] if isinstance(size, int) else size
        self.pile, self._secret = pile.copy(), pile._secret
        self.sizes = [n for n in sorted(set(sizes)) if 0 <= n <= len(pile)]

    def of(self, cards):
        return (pile_of(some, self.pile) for size in self.sizes for some in itertools.combinations(cards, size))

    def in_turn(self):
        """As a loop goes through them, which puts the cards in a random order."""
        return self.of(list(_best_first(self.pile._cards, lambda _: 0, min, self._secret)))


class Combinations(Stream):
    """The subsets of one size. They can be gone through once."""

    def __init__(self, pile, size):
        if size < 0:
            raise Mistake("a negative size")
        self.subsets = Subsets(pile, size)
        super().__init__(self.subsets.of(pile._cards), in_no_order=True, secret=pile._secret)

    def in_turn(self):
        if not self._given:
            self._items = self.subsets.in_turn()
        return self


def combinations(things, size):
    if isinstance(things, Pile):
        return Combinations(things, size)
    items = list_(things)
    return itertools.combinations(sorted(items) if has_no_order(items) else items, size)


def in_turn(things):
    """What a loop or `enumerate` goes through."""
    return things.in_turn() if isinstance(things, Subsets | Combinations) else things


def enumerate_(things, start=0):
    return enumerate(in_turn(things), start)


def roll(sides):
    if sides < 1:
        raise Mistake("a die has at least one side")
    result = Play.current.happen(lambda: [(face, 1) for face in range(1, sides + 1)], shown=True)
    Play.current.show("roll", result, faint=sides == 1)
    return result


def dice(count, sides=6, face_down=False):
    """Rolled out of sight, and then picked up all at once."""
    if count < 0 or sides < 1:
        raise Mistake("no such dice")
    rolled = Pile()
    for _ in range(count):
        rolled += Pile([Play.current.happen(lambda: [(face, 1) for face in range(1, sides + 1)], not face_down)])
    return rolled.draw(count, face_down=face_down)


def poker_range(text):
    return hands_of(text, _standard_cards())


def chance(odds):
    if not 0 <= odds <= 1:
        raise Mistake("a chance is from 0 to 1")
    sides = [(result, weight) for result, weight in [(False, 1 - odds), (True, odds + 0)] if weight]
    result = Play.current.happen(lambda: sides, shown=True)
    Play.current.show("chance", result, faint=len(sides) == 1)
    return result


def ask(label, value):
    if label in Play.current.answers:
        raise Mistake(f"{label} is asked twice")
    Play.current.answers[label] = _answer(value)


def _answer(value):
    if isinstance(value, Card | Enum):
        return value.name
    if is_dataclass(value):
        return _answer(tuple(vars(value).values()))
    if isinstance(value, Pile):
        return tuple(sorted(value.name))
    if isinstance(value, list | tuple | set | frozenset):
        return tuple(map(_answer, value))
    return value


def given(condition):
    if Play.current.choosers:
        raise Mistake("given follows a choice")
    if not condition:
        Play.current.end("thrown out")


def reveal(value):
    Play.current.show("reveal", frozen(value))


def _precedence(option):
    return (len(option), sorted(option.name)) if isinstance(option, Pile) else option


@dataclass(frozen=True)
class Player:
    name: str

    def choose(self, options):
        if isinstance(options, Combinations):
            options = options.subsets
        if not isinstance(options, Pile | Subsets):
            options = list_(options)
        if has_no_order(options) and options:
            options = pile_of(options) if isinstance(options[0], Card) else sorted(options, key=_precedence)
        if isinstance(options, Pile):
            ways = selections(options._cards, 1) if options else []
            return self._among([some[0] for some, _ in ways], [(0, copies) for _, copies in ways])
        if isinstance(options, Subsets):
            ways = [way for size in options.sizes for way in selections(options.pile._cards, size)]
            return self._among([pile_of(some) for some, _ in ways], [(len(some), copies) for some, copies in ways])
        return self._among(options, [(position, 1) for position in range(len(options))])

    def _among(self, options, ties):
        if not options:
            raise Mistake("a choice has no options")
        return options[Play.current.choose(self.name, (frozen(options), tuple(ties)), tuple(ties))]

    def maximize(self, value):
        goals = Play.current.goals
        goals[self.name] = (*goals.get(self.name, ()), Fraction(value))

    def minimize(self, value):
        self.maximize(-value)


_FROM_PYTHON = [len, sum, abs, any, all, reversed, range, zip, int, bool]
_OWN = [Pile, Player, standard, cards, grid, groups, largest_group, distinct, longest_run, covers, poker]
_EVENTS = [combinations, roll, dice, poker_range, chance, ask, given, reveal]
NAMES = {thing.__name__: thing for thing in _FROM_PYTHON + _OWN + _EVENTS} | {
    "min": _extreme(min),
    "max": _extreme(max),
    "sorted": sorted_,
    "list": list_,
    "enumerate": enumerate_,
    "subsets": Subsets,
    "param": lambda default: default,
}
