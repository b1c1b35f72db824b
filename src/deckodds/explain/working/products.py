"""Lists the hands of a pile, one for all that differ only by interchangeable kinds, and writes their products."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from deckodds.control import OverBudget
from deckodds.ir.types import Value

Binomial: TypeAlias = tuple[int, int]
Classes: TypeAlias = Sequence[tuple[int, ...]]

_MOST_KINDS_IN_HAND = 200


class Shape(NamedTuple):
    """A hand, and all that are like it."""

    cards: Value
    kinds: tuple[Binomial, ...]
    """The ways to choose which kinds play which part."""
    copies: tuple[Binomial, ...]
    """The ways to choose the cards of those kinds."""

    @property
    def ways(self) -> int:
        return product(self.kinds + self.copies)


def product(binomials: Iterable[Binomial]) -> int:
    return math.prod(math.comb(n, k) for n, k in binomials)


def shapes(source: Value, size: int, classes: Classes) -> Iterator[Shape]:
    """The kinds of one class must have equally many copies in `source`.

    >>> [(shape.cards, shape.ways) for shape in shapes(((0, 4), (1, 4), (2, 4)), 2, [(0, 1, 2)])]
    [(((0, 2),), 18), (((0, 1), (1, 1)), 48)]
    """
    held = dict(source)
    stock = [(members, held[members[0]]) for members in classes if members[0] in held]
    if min(size, len(stock)) > _MOST_KINDS_IN_HAND:
        raise OverBudget
    room = [*accumulate((len(members) * copies for members, copies in reversed(stock)), initial=0)][::-1]

    def extend(start: int, wanted: int, so_far: Shape) -> Iterator[Shape]:
        if not wanted:
            yield so_far._replace(cards=tuple(sorted(so_far.cards)))
        for n in range(start, len(stock) if wanted else 0):
            if room[n] < wanted:
                return
            members, copies = stock[n]
            for here in range(min(wanted, room[n] - room[n + 1]), max(0, wanted - room[n + 1] - 1), -1):
                for part in _spreads(members, copies, here, copies):
                    joined = Shape(so_far.cards + part.cards, so_far.kinds + part.kinds, so_far.copies + part.copies)
                    yield from extend(n + 1, wanted - here, joined)

    return extend(0, size, Shape((), (), ()))


def _spreads(members: tuple[int, ...], copies: int, wanted: int, most: int) -> Iterator[Shape]:
    """The ways to take so many cards from interchangeable kinds, with at most `most` of any."""
    if not wanted:
        yield Shape((), (), ())
        return
    for each in range(min(most, wanted), -(-wanted // len(members)) - 1, -1):
        for n in range(min(len(members), wanted // each), max(1, wanted - len(members) * (each - 1)) - 1, -1):
            cards = tuple((kind, each) for kind in members[:n])
            for rest in _spreads(members[n:], copies, wanted - n * each, each - 1):
                yield Shape(cards + rest.cards, ((len(members), n), *rest.kinds), ((copies, each),) * n + rest.copies)


def after(classes: Classes, cards: Value) -> Classes:
    """Kinds stay interchangeable only if this hand holds equally many of each."""
    held = dict(cards)
    split: dict[tuple[int, int], list[int]] = {}
    for members in classes:
        for kind in members:
            split.setdefault((members[0], held.get(kind, 0)), []).append(kind)
    return list(map(tuple, split.values()))


def likeness(classes: Classes, piles: Sequence[Value]) -> tuple[object, ...]:
    """The same for two lists of piles if trading kinds within classes turns one into the other."""
    first = {kind: members[0] for members in classes for kind in members}
    columns: dict[int, list[tuple[int, int]]] = {}
    for position, cards in enumerate(piles):
        for kind, copies in cards:
            columns.setdefault(kind, []).append((position, copies))
    return tuple(sorted((first[kind], tuple(column)) for kind, column in columns.items()))


def written(kinds: Iterable[Binomial], copies: Iterable[Binomial], times: int = 1) -> str:
    """A product as a textbook has it.

    >>> written([(13, 1), (12, 3)], [(4, 2), (4, 1), (4, 1), (4, 1)])
    '13 × C(12,3) × C(4,2) × C(4,1)^3'
    """
    choices = [f"{n}" if k == 1 else f"C({n},{k})" for n, k in [(times, 1), *kinds] if n != k]
    powers = Counter(binomial for binomial in copies if binomial != (1, 1))
    cards = [f"C({n},{k})" + f"^{power}" * (power > 1) for (n, k), power in powers.items()]
    return " × ".join(choices + cards) or "1"
