"""The answer to one question."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal, TypeAlias

from deckodds.answers.bounds import as_float, float_beyond
from deckodds.answers.intervals import chance_interval, mean_interval
from deckodds.control import keep_time
from deckodds.ir.types import Type, Value

Number: TypeAlias = Fraction | float
"""A `Fraction` where it was counted, a `float` where it was estimated."""

Interval: TypeAlias = tuple[float, float]
Kind: TypeAlias = Literal["boolean", "number", "other"]


class Tally:
    """How one question came out, over the plays that reach it.

    Counted figures are `Fraction`s and simulated ones are `float`s. A figure that does not apply to this kind of
    question, or to a question that no play reaches, is None.
    """

    def __init__(self, label: str, type: Type, tally: Mapping[Value, Fraction | int], kept: int | None = None) -> None:
        """`tally` holds each value's exact chance or else, out of `kept` simulated plays, its count."""
        self.label = label
        self._type = type
        self._tally = tally
        self._kept = kept

    @property
    def exact(self) -> bool:
        return self._kept is None

    @cached_property
    def kind(self) -> Kind:
        """What was asked. A question that is sometimes None counts as "other"."""
        type = self._type
        if type.role == "maybe" and None not in self._weights:
            type = type.items[1]
        return "boolean" if type.sort == "bool" else "number" if type.sort in ("int", "ratio") else "other"

    @property
    def reached(self) -> Number:
        """The share of plays, among those that `given` keeps, that ask this question."""
        return self._share(self._total, self._denominator if self._kept is None else max(1, self._kept))

    @property
    def probability(self) -> Number | None:
        """The chance that a yes-or-no question is true."""
        return self[True] if self.kind == "boolean" else None

    @property
    def outcomes(self) -> dict[Value, Number]:
        """The chance of each value that came up, in order of value. A list or pile is a tuple, and a card its name."""
        return {value: self._share(weight, self._total) for value, weight in self._weights.items()}

    @property
    def mean(self) -> Number | None:
        if not self._has_moments:
            return None
        return self._moments[0] if self.exact else as_float(self._moments[0])

    @property
    def stdev(self) -> float | None:
        """The standard deviation."""
        return as_float(self._stdev) if self._has_moments else None

    @property
    def median(self) -> int | Fraction | None:
        """The lowest value that at least half of the plays do not exceed."""
        if not self._has_moments:
            return None
        so_far = zip(self._weights, accumulate(self._weights.values()), strict=True)
        middle: int | Fraction = next(value for value, weight in so_far if 2 * weight >= self._total)
        return middle

    @property
    def interval(self) -> Interval | None:
        """The 95% interval of a simulated probability or mean."""
        if self.kind == "boolean":
            return self.interval_of(True)
        if self._mean_interval is None:
            return None
        low, high = self._mean_interval
        return float_beyond(low, -math.inf), float_beyond(high, math.inf)

    def __getitem__(self, value: Value) -> Number | None:
        """The chance of this value."""
        return self._chance(self._weights.get(_key(value), 0))

    __iter__ = None  # Otherwise Python would loop by indexing 0, 1, 2... for ever.

    def interval_of(self, value: Value) -> Interval | None:
        """The 95% interval of this value's simulated chance, even if it never came up."""
        return self._interval(self._weights.get(_key(value), 0))

    def at_least(self, value: Value) -> Number | None:
        """The chance that a number is this or more."""
        bound = _key(value)
        return self._chance_where(lambda other: other >= bound)

    def at_most(self, value: Value) -> Number | None:
        """The chance that a number is this or less."""
        bound = _key(value)
        return self._chance_where(lambda other: other <= bound)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tally):
            return NotImplemented
        return (self.label, self._kept, self._tally) == (other.label, other._kept, other._tally)

    # The rest is shared with `render`, which works in whole weights so that sums stay exact and quick.

    @cached_property
    def _denominator(self) -> int:
        return math.lcm(*{share.denominator for share in self._tally.values()})

    @cached_property
    def _weights(self) -> dict[Value, int]:
        """A whole number in proportion to each value's chance, in order of value."""
        scale = self._denominator
        shares = ((value, self._tally[value]) for value in in_order(self._tally))
        return {value: share.numerator * (scale // share.denominator) for value, share in shares if share}

    @cached_property
    def _total(self) -> int:
        return sum(self._weights.values())

    @property
    def _has_moments(self) -> bool:
        return self.kind == "number" and self._total > 0

    @cached_property
    def _moments(self) -> tuple[Fraction, Fraction]:
        """The mean and the variance."""
        total = squares = 0
        for value, weight in self._weights.items():
            keep_time()
            total, squares = total + value * weight, squares + value * value * weight
        mean = Fraction(total, self._total)
        return mean, Fraction(squares, self._total) - mean * mean

    @property
    def _stdev(self) -> Fraction:
        """The root of the variance to at least 64 bits, however large or small it is."""
        above, below = self._moments[1].as_integer_ratio()
        return Fraction(math.isqrt(above * below << 128), below << 64)

    def _share(self, part: int, whole: int) -> Number:
        return Fraction(part, whole) if self.exact else part / whole

    def _chance(self, weight: int) -> Number | None:
        return self._share(weight, self._total) if self._total else None

    def _chance_where(self, holds: Callable[[Value], bool]) -> Number | None:
        if self.kind != "number":
            return None
        return self._chance(sum(weight for value, weight in self._weights.items() if holds(value)))

    def _interval(self, weight: int) -> Interval | None:
        return None if self.exact or not self._total else chance_interval(weight, self._total)

    @cached_property
    def _mean_interval(self) -> tuple[Fraction, Fraction] | None:
        return None if self.exact or not self._has_moments else mean_interval(self._weights)


def in_order(values: Mapping[Value, Any]) -> list[Value]:
    """The keys from low to high, with None last."""
    try:
        return sorted(values)
    except TypeError:
        return sorted(values, key=_rank)


def _rank(value: Value) -> tuple[bool, Any]:
    return value is None, tuple(map(_rank, value)) if isinstance(value, tuple) else value


def _key(value: Value) -> Value:
    """A value as outcomes hold it: lists as tuples, and 0.1 as one tenth."""
    if isinstance(value, list | tuple):
        return tuple(map(_key, value))
    return Fraction(str(value)) if isinstance(value, float) and math.isfinite(value) else value
