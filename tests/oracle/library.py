"""The names that a model can use without defining them."""

import itertools
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache

from tests.oracle.cards import Card, Column, card, holds, in_order
from tests.oracle.piles import Pile, frozen, pick, pile_of, selections
from tests.oracle.play import Mistake, NoOpinion, Play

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
    return Column(things._cards) if isinstance(things, Pile) else things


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


@dataclass(frozen=True, order=True)
class PokerHand:
    strength: tuple
    category: str = field(compare=False)


def poker(pile):
    held = pile._cards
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
    return max(PokerHand((level, ranks), name) for level, name in enumerate(made) if made[name])


def _tie_pick(tied, pile):
    (one,) = pick(tied, 1, shown=not pile._secret)
    if not pile._secret:
        Play.current.show("cards", (one,), faint=len(set(tied)) == 1)
    return one


def _extreme(best):
    def extreme(*things, **options):
        pile = things[0]
        if len(things) > 1 or not isinstance(pile, Pile) or not pile:
            return _ordered(best, things[0] if len(things) == 1 else things, options)
        key = options["key"]
        top = _ordered(best, [key(one) for one in pile._cards], {})
        return _tie_pick([one for one in pile._cards if key(one) == top], pile)

    return extreme


def _ordered(function, things, options):
    """`min`, `max` or `sorted`, where the result does not hang on anything that the reference leaves open."""
    items = list(unordered(things))
    key = options.get("key")
    keys = items if key is None else [key(item) for item in items]
    if len(keys) == 1 and keys[0] is None:
        raise NoOpinion("None by itself is put in order")
    if isinstance(things, Column) and distinct(keys) != distinct(items):
        raise NoOpinion("different values of a column tie")
    return function(items, **options)


def sorted_(things, **options):
    if not isinstance(things, Pile):
        return _ordered(sorted, things, options)
    key, rest, result = options["key"], things._cards, []
    for value in _ordered(sorted, [key(one) for one in rest], {"reverse": options.get("reverse", False)}):
        result.append(_tie_pick([one for one in rest if key(one) == value], things))
        rest.remove(result[-1])
    return result


def combinations(things, size):
    if isinstance(things, Pile):
        return Column(pile_of(some, things) for some in itertools.combinations(things._cards, size))
    return list(itertools.combinations(sorted(things) if isinstance(things, Column) else things, size))


def roll(sides):
    if sides < 1:
        raise Mistake("a die has at least one side")
    result = Play.current.happen(lambda: [(face, 1) for face in range(1, sides + 1)], shown=True)
    Play.current.show("roll", result, faint=sides == 1)
    return result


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
    if isinstance(value, Card):
        return value.name
    if isinstance(value, Pile):
        return tuple(sorted(value.name))
    if isinstance(value, list | tuple):
        return tuple(map(_answer, value))
    return value


def given(condition):
    if Play.current.choosers:
        raise Mistake("given follows a choice")
    if not condition:
        Play.current.end("thrown out")


def reveal(value):
    Play.current.show("reveal", frozen(value))


class Subsets:
    def __init__(self, pile, size=None):
        sizes = range(len(pile) + 1) if size is None else [size] if isinstance(size, int) else size
        self.ways = [way for n in sorted(set(sizes)) if 0 <= n <= len(pile) for way in selections(pile._cards, n)]


@dataclass(frozen=True)
class Player:
    name: str

    def choose(self, options):
        if isinstance(options, Pile):
            ways = selections(options._cards, 1) if options else []
            return self._among([some[0] for some, _ in ways], [(0, copies) for _, copies in ways])
        if isinstance(options, Subsets):
            ways = options.ways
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


_FROM_PYTHON = [len, sum, abs, any, all, reversed, range, enumerate, zip, list, int, bool]
_OWN = [Pile, Player, standard, cards, grid, groups, largest_group, distinct, longest_run, covers, poker]
_EVENTS = [combinations, roll, chance, ask, given, reveal]
NAMES = {thing.__name__: thing for thing in _FROM_PYTHON + _OWN + _EVENTS} | {
    "min": _extreme(min),
    "max": _extreme(max),
    "sorted": sorted_,
    "subsets": Subsets,
    "param": lambda default: default,
}
