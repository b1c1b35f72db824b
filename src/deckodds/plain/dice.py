"""Where a play's chance comes from: random numbers, or a list of every way that it can go."""

import math
import random
from bisect import bisect
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any, TypeVar

from deckodds.plain.now import Halt

T = TypeVar("T")
_FINE = 1 << 26
"""Up to so many sides, a float picks one with a bias of under one part in a hundred million."""
MOST_PICKS = 500
"""In a play that is listed."""
_MOST_OPTIONS = 1_000_000


class Dice:
    """`typed` draws the same numbers in the same order, so a change here needs the same change there."""

    is_listing = False

    def __init__(self, seed: int) -> None:
        self.source = random.Random(seed)
        self.random = self.source.random

    def below(self, sides: int) -> int:
        return int(self.random() * sides) if sides < _FINE else self.source.randrange(sides)

    def flip(self, chance: int | Fraction) -> bool:
        return self.below(chance.denominator) < chance.numerator

    def weighted(self, weights: Sequence[int]) -> int:
        return bisect(list(accumulate(weights)), self.below(sum(weights)))

    def position(self, items: Sequence[Any]) -> int:
        return self.below(len(items))

    def take(self, items: list[T]) -> T:
        """Removes one. The order of the rest may change."""
        at = int(self.random() * len(items))
        items[at], items[-1] = items[-1], items[at]
        return items.pop()

    def take_some(self, items: list[T], count: int) -> list[T]:
        """Removes so many, and gives them in no particular order."""
        uniform, last, taken = self.random, items.pop, []
        for size in range(len(items), len(items) - count, -1):
            at = int(uniform() * size)
            taken.append(items[at])
            items[at] = items[-1]
            last()
        return taken

    def in_turn(self, items: list[T]) -> Iterator[T]:
        """The items in a random order. The list is given up."""
        uniform = self.random
        for last in range(len(items) - 1, 0, -1):
            at = int(uniform() * (last + 1))
            items[at], items[last] = items[last], items[at]
        return iter(items)


class TooLong:
    """Why a play cannot be listed."""


Options = list[tuple[Any, int]]
"""Each outcome, with its weight."""


class Lister(Dice):
    """Gives each play in turn. A play follows the picks of the one before as far as it can, and then takes the next."""

    is_listing = True

    def __init__(self, picks: Sequence[int] = (), wander: Dice | None = None) -> None:
        """With `wander`, each new pick is any of its options, whatever their weights."""
        self.picks = list(picks)
        self.options: list[Options] = []
        self.chances = [(1, 1)]
        """Of getting to each pick, as a numerator and a denominator."""
        self.wander = wander
        self._depth = 0

    def advance(self) -> bool:
        """False after the last play."""
        picks, options = self.picks, self.options
        while picks and picks[-1] + 1 == len(options[-1]):
            del picks[-1], options[-1]
        if picks:
            picks[-1] += 1
        del self.chances[len(picks) :]
        self._depth = 0
        return bool(picks)

    def _pick(self, listed: Callable[..., Options], *arguments: Any) -> Any:
        depth = self._depth
        self._depth += 1
        if depth + 1 < len(self.chances):
            return self.options[depth][self.picks[depth]][0]
        if depth == MOST_PICKS:
            raise Halt(TooLong())
        if depth == len(self.options):
            self.options.append(listed(*arguments))
        options = self.options[depth]
        if depth == len(self.picks):
            self.picks.append(self.wander.below(len(options)) if self.wander else 0)
        (outcome, weight), (above, below) = options[self.picks[depth]], self.chances[-1]
        self.chances.append((above * weight, below * sum([each for _, each in options])))
        return outcome

    def below(self, sides: int) -> int:
        if sides > _MOST_OPTIONS:
            raise Halt(TooLong())
        return int(self._pick(lambda: [(side, 1) for side in range(sides)]))

    def flip(self, chance: int | Fraction) -> bool:
        return self.weighted([chance.denominator - chance.numerator, chance.numerator]) == 1

    def weighted(self, weights: Sequence[int]) -> int:
        return int(self._pick(lambda: [option for option in enumerate(weights) if option[1]]))

    def position(self, items: Sequence[Any]) -> int:
        if isinstance(items, range):
            return self.below(len(items))
        return int(self._pick(lambda: [(places[0], len(places)) for places in _alike(items)]))

    def take(self, items: list[T]) -> T:
        return items.pop(self.position(items))

    def take_some(self, items: list[T], count: int) -> list[T]:
        """One pick for each kind that the hand holds: which is the next, and how many of it."""
        if count == len(items):
            taken, items[:] = items[:], []
            return taken
        places: list[int] = []
        kinds = None
        while len(places) < count:
            some, kinds = self._pick(_next_kinds, items, kinds, count - len(places))
            places += some
        return [items.pop(at) for at in sorted(places, reverse=True)]

    def in_turn(self, items: list[T]) -> Iterator[T]:
        while items:
            yield self.take(items) if len(items) > 1 else items.pop()


def _next_kinds(items: Sequence[Any], kinds: list[list[int]] | None, wanted: int) -> Options:
    kinds = _alike(items) if kinds is None else kinds
    later, options = sum(map(len, kinds)), []
    if len(kinds) ** 2 > _MOST_OPTIONS * 10:
        raise Halt(TooLong())
    for at, places in enumerate(kinds, 1):
        later -= len(places)
        for copies in range(max(1, wanted - later), min(len(places), wanted) + 1):
            ways = math.comb(len(places), copies) * math.comb(later, wanted - copies)
            options.append(((places[:copies], kinds[at:]), ways))
    return options


def _alike(items: Sequence[Any]) -> list[list[int]]:
    """The positions of each set of items that a model cannot tell apart."""
    places: dict[Hashable, list[int]] = {}
    for at, item in enumerate(items):
        places.setdefault(_identity(item), []).append(at)
    return list(places.values())


def _identity(item: Any) -> Hashable:
    kind: Any = type(item)
    if kind is tuple:
        return tuple(map(_identity, item))
    return (kind, item) if kind in (int, str, bool, Fraction) else id(item)
