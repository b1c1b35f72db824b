"""The combinations that a search may try, which can be counted, picked from and walked without listing them."""

import math
import random
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, permutations, product
from typing import Any, NamedTuple, TypeAlias

from deckodds.errors import InputError, brief, nearest
from deckodds.runs.params import MAX_POINTS, Point

Spot: TypeAlias = tuple[int, ...]
"""A combination, by the position of each value in its column."""

_TOTAL = re.compile(r"\s*(\w+(?:\s*\+\s*\w+)+)\s*==?\s*([0-9]{1,9})\s*")
_TRIES = 30
"""Of values further on, for one that another column can make up for."""


class Total(NamedTuple):
    names: tuple[str, ...]
    sum: int

    def __str__(self) -> str:
        return f"{' + '.join(self.names)} = {self.sum}"


def read_totals(texts: object, params: Iterable[str]) -> list[Total]:
    totals: list[Total] = []
    for text in texts if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]:
        if not (found := isinstance(text, str) and _TOTAL.fullmatch(text)):
            raise InputError(f"{brief(text)} is not a total", hint='for example "lands+ramp+spells=60"')
        totals.append(total := Total(tuple(name.strip() for name in found[1].split("+")), int(found[2])))
        if total.sum >= MAX_POINTS:
            raise InputError(f"a total must be under {MAX_POINTS:,}")
    names, known = [name for total in totals for name in total.names], list(params)
    for name in names:
        if name not in known:
            raise InputError(f"a total names `{name}`, which is not a parameter", hint=nearest(name, known, "`"))
        if names.count(name) > 1:
            raise InputError(
                f"`{name}` is in the totals twice", hint="for a further condition, use `given` in the model"
            )
    return totals


class Space:
    def __init__(self, columns: Mapping[str, Sequence[Point]], totals: Sequence[Total] = ()) -> None:
        """Each point of a column sets its one parameter. Every name in a total has a column."""
        self.columns, self.totals = list(columns.values()), totals
        self.ranges: dict[str, list[Any]] = {name: [it.values[name] for it in its] for name, its in columns.items()}
        self._values, names = list(self.ranges.values()), list(columns)
        self._groups = [sorted(map(names.index, total.names)) for total in totals]
        self._group_of = {column: number for number, group in enumerate(self._groups) for column in group}
        self._free = [column for column in range(len(names)) if column not in self._group_of]
        self._ways: dict[int, list[int]] = {}
        """For a column in a total: in how many ways its later columns make each sum."""
        self.size = math.prod(len(self.columns[c]) for c in self._free) * math.prod(
            map(self._count, totals, self._groups)
        )
        self._rising = [_rising(values) for values in self._values]
        self._rank = [{position: rank for rank, position in enumerate(order or ())} for order in self._rising]
        self._position = {c: {value: at for at, value in enumerate(self._values[c])} for c in self._group_of}

    def _count(self, total: Total, group: Sequence[int]) -> int:
        from flint import fmpz_poly

        for name in total.names:
            if not all(type(value) is int and value >= 0 for value in self.ranges[name]):
                raise InputError(f"`{name}` is in a total, so its values must be whole numbers from 0")
            if len(set(self.ranges[name])) < len(self.ranges[name]):
                raise InputError(f"`{name}` is given one value twice")
        ways = fmpz_poly([1])
        for column in reversed(group):
            self._ways[column], own = list(map(int, ways.coeffs())), [0] * (total.sum + 1)
            for value in (value for value in self._values[column] if value <= total.sum):
                own[value] += 1
            ways = ways.mul_low(fmpz_poly(own), total.sum + 1)
        if not ways[total.sum]:
            least, most = (sum(end(self.ranges[name]) for name in total.names) for end in (min, max))
            raise InputError(f"no combination has {total}", hint=f"their values add up to between {least} and {most}")
        return int(ways[total.sum])

    def point(self, spot: Spot) -> Point:
        parts = [column[position] for column, position in zip(self.columns, spot, strict=True)]
        return Point(
            {name: value for part in parts for name, value in part.values.items()},
            {name: file for part in parts for name, file in part.files.items()},
            tuple(warning for part in parts for warning in part.warnings),
        )

    def _weights(self, start: Spot) -> list[int]:
        """For each value of the next column, in how many ways its total can then be made."""
        column = len(start)
        if (number := self._group_of.get(column)) is None:
            return [1] * len(self.columns[column])
        left = self.totals[number].sum - sum(self._values[c][start[c]] for c in self._groups[number] if c < column)
        ways = self._ways[column]
        return [ways[left - value] if 0 <= left - value < len(ways) else 0 for value in self._values[column]]

    def listed(self, start: Spot = ()) -> Iterator[Spot]:
        """The last column changes fastest."""
        if len(start) > max(self._group_of, default=-1):
            yield from (start + rest for rest in product(*(range(len(its)) for its in self.columns[len(start) :])))
        elif (group := self._groups[self._group_of.get(len(start), 0)])[-1] == len(start):
            left = self.totals[self._group_of[len(start)]].sum - sum(self._values[c][start[c]] for c in group[:-1])
            yield from self.listed((*start, self._position[len(start)][left]))
        else:
            for position, weight in enumerate(self._weights(start)):
                yield from self.listed((*start, position)) if weight else ()

    def at_random(self, dice: random.Random) -> Spot:
        """Each is as likely as the next."""
        spot: Spot = ()
        for _ in self.columns:
            most = max(weights := self._weights(spot))
            spot += (*dice.choices(range(len(weights)), [weight / most for weight in weights]),)
        return spot

    def spot_of(self, values: Mapping[str, object]) -> Spot | None:
        if any(values.get(name) not in its and len(its) > 1 for name, its in self.ranges.items()):
            return None
        spot = tuple(its.index(values[name]) if len(its) > 1 else 0 for name, its in self.ranges.items())
        return spot if all(self._weights(spot[:column])[spot[column]] for column in self._group_of) else None

    @property
    def longest_step(self) -> int:
        """About a quarter of the longest column of numbers."""
        return 1 << max(max(len(order or ()) for order in self._rising).bit_length() - 3, 0)

    def steps(self, spot: Spot, step: int) -> Iterator[Spot]:
        """One value moves so far along its column. In a total, another makes up for it."""
        for column in self._free:
            yield from (_with(spot, {column: to}) for to in self._beside(spot, column, step))
        for up, down in (pair for group in self._groups for pair in permutations(group, 2)):
            both, rank = self._values[up][spot[up]] + self._values[down][spot[down]], self._rank[up][spot[up]] + step
            for to in (self._rising[up] or [])[rank : rank + _TRIES]:
                if (other := self._position[down].get(both - self._values[up][to])) is not None:
                    yield _with(spot, {up: to, down: other})
                    break

    def diagonals(self, spot: Spot) -> Iterator[Spot]:
        """Two values that are in no total move at once, as they must along a ridge or the edge of a requirement."""
        for pair in combinations([column for column in self._free if self._rising[column]], 2):
            for positions in product(*(self._beside(spot, column, 1) for column in pair)):
                yield _with(spot, dict(zip(pair, positions, strict=True)))

    def _beside(self, spot: Spot, column: int, step: int) -> list[int]:
        """Values that are not numbers have no order, so each is beside all the others."""
        if (order := self._rising[column]) is None:
            return [position for position in range(len(self.columns[column])) if position != spot[column]]
        rank = self._rank[column][spot[column]]
        return [order[to] for to in (max(rank - step, 0), min(rank + step, len(order) - 1)) if to != rank]


def _rising(values: Sequence[Any]) -> list[int] | None:
    """The positions of numbers, from the least."""
    are_numbers = all(isinstance(value, int | Fraction) for value in values)
    return sorted(range(len(values)), key=values.__getitem__) if are_numbers else None


def _with(spot: Spot, changes: Mapping[int, int]) -> Spot:
    return tuple(changes.get(column, position) for column, position in enumerate(spot))
