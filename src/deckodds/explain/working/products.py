"""The hands of a pile, one for all that differ only by interchangeable kinds, as products of binomials."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, islice
from typing import NamedTuple, TypeAlias

from deckodds.control import Control, OverBudget
from deckodds.ir.types import Value
from deckodds.machine.hands import Lot, foresee, hands
from deckodds.meter import Meter
from deckodds.render.formula import Formula, binomial, joined

Binomial: TypeAlias = tuple[int, int]
Classes: TypeAlias = Sequence[tuple[int, ...]]


_SETTING_UP = 20_000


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


def shapes(source: Value, size: int, classes: Classes, most: int) -> list[Shape]:
    """Raises `OverBudget` if there are over `most`. The kinds of a class must have equally many copies in `source`.

    >>> [(shape.cards, shape.ways) for shape in shapes(((0, 4), (1, 4), (2, 4)), 2, [(0, 1, 2)], 10)]
    [(((0, 2),), 18), (((0, 1), (1, 1)), 48)]
    """
    held, width, meter = dict(source), size.bit_length(), Meter(Control())
    classes = [members for members in classes if members[0] in held]
    units = ([1 << (kind * width)] for kind in count())
    stock = [Lot(list(islice(units, len(members))), [held[members[0]]]) for members in classes]
    kinds = [members for members in classes for _ in members]
    with meter.control.allowing(_SETTING_UP + 20 * most):
        foresee(stock, size, meter, 10, 0)
        listed = list(islice(chain.from_iterable(hands(stock, size, meter)), most + 1))
    if len(listed) > most:
        raise OverBudget
    found = []
    for hand, _ in listed:
        taken: dict[tuple[int, ...], list[int]] = {}
        while hand:
            position = ((hand & -hand).bit_length() - 1) // width
            copies = hand >> position * width & (1 << width) - 1
            taken.setdefault(kinds[position], []).append(copies)
            hand -= copies << position * width
        found.append([(members, sorted(copies, reverse=True)) for members, copies in taken.items()])
    found.sort(key=lambda hand: [(-members[0], sum(copies), copies) for members, copies in hand], reverse=True)
    return [_shape(hand, held) for hand in found]


def _shape(hand: Iterable[tuple[tuple[int, ...], list[int]]], held: Mapping[int, int]) -> Shape:
    """From each class, with the copies taken of some of its kinds."""
    shape = Shape((), (), ())
    for members, taken in hand:
        cards = tuple(sorted([*shape.cards, *zip(members, taken, strict=False)]))
        copies = [(held[members[0]], n) for n in taken]
        shape = Shape(cards, (*shape.kinds, *spread(len(members), taken)), (*shape.copies, *copies))
    return shape


def spread(kinds: int, groups: Iterable[int]) -> Iterator[Binomial]:
    """The ways to choose which of so many kinds give groups of these sizes."""
    for alike in Counter(groups).values():
        yield kinds, alike
        kinds -= alike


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


def written(kinds: Iterable[Binomial], copies: Iterable[Binomial], times: int = 1) -> Formula:
    """A product as a textbook has it.

    >>> written([(13, 1), (12, 3)], [(4, 2), (4, 1), (4, 1), (4, 1)])
    '13 × C(12,3) × C(4,2) × C(4,1)^3'
    """
    choices = [n if k == 1 else binomial(n, k) for n, k in [(times, 1), *kinds] if n != k]
    powers = Counter(each for each in copies if each != (1, 1))
    cards = [binomial(n, k, power) for (n, k), power in powers.items()]
    return joined("×", [*choices, *cards] or [1])
