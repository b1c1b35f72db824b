"""The answer to one question."""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal, TypeAlias, cast

from deckodds.answers.bounds import as_float, float_beyond
from deckodds.answers.intervals import chance_interval, mean_interval
from deckodds.answers.margins import Ends, Margins, within
from deckodds.control import keep_time
from deckodds.ir.program import By
from deckodds.ir.types import Type, Value

Number: TypeAlias = Fraction | float
"""A `Fraction` where it is exact, and otherwise a `float`."""

Interval: TypeAlias = tuple[float, float]
Kind: TypeAlias = Literal["boolean", "number", "other"]
Method: TypeAlias = Literal["exact", "numeric", "simulate"]
METHODS: tuple[Method, ...] = ("exact", "numeric", "simulate")
"""From the surest to the least sure."""


class Tally:
    """How one question came out, over the plays that reach it.

    Exact figures are `Fraction`s, and numeric or simulated ones are `float`s. A figure that does not apply to this kind
    of question, or to a question that no play reaches, is None. An average has only a mean or a probability.
    """

    def __init__(
        self,
        label: str,
        type: Type,
        tally: Mapping[Value, Fraction | int],
        kept: int | None = None,
        *,
        margins: Margins | None = None,
        is_average: bool = False,
    ) -> None:
        """`tally` holds each value's chance or else, out of `kept` simulated plays, its count.

        Chances with `margins` are numeric. The tally of an average of numbers has their mean as its one value.
        """
        self.label = label
        self.method: Method = "simulate" if kept is not None else "numeric" if margins else "exact"
        self.is_average = is_average
        self._by: By | None = None
        self._batches: Sequence[tuple[int, Mapping[Value, int]]] = ()
        """Of a simulation that is to be compared: the trials up to the end of each batch, and its counts."""
        self.in_one_equilibrium = False
        """Whether another equilibrium of a game with private hands may give another probability or mean."""
        self._is_near_equilibrium = False
        """Then its bounds are for the strategies that were found, except those of a figure that is not only in one."""
        self._margins = margins
        self._has_intervals = not self.exact
        """An exact answer has them too, of no width, in a run where others do."""
        self._type = type
        self._tally = tally
        self._kept = kept

    @property
    def exact(self) -> bool:
        return self.method == "exact"

    @property
    def by(self) -> int | str | None:
        """The key, for one of the answers of `average(..., by=key)`."""
        return self._by.key if self._by else None

    @cached_property
    def kind(self) -> Kind:
        """What was asked. A question that is sometimes None counts as "other"."""
        type = self._type
        if type.role == "maybe" and None not in self._weights:
            type = type.items[1]
        return "boolean" if type.sort == "bool" else "number" if type.sort in ("int", "ratio") else "other"

    @property
    def reached(self) -> Number:
        """The share of plays, among those that `given` keeps, that ask this question.

        For an average, how many times such a play reaches it.
        """
        share = Fraction(self._total, self._denominator if self._kept is None else max(1, self._kept))
        return self._figure(share)

    @property
    def probability(self) -> Number | None:
        """The chance that a yes-or-no question is true."""
        return self[True] if self.kind == "boolean" else None

    @property
    def outcomes(self) -> dict[Value, Number]:
        """The chance of each value that came up, in order of value. A list or pile is a tuple, and a card its name."""
        return {} if self._is_mean_only else {value: self._chance_of(value) for value in self._weights}

    @property
    def mean(self) -> Number | None:
        return self._figure(self._mean) if self._has_moments else None

    @property
    def stdev(self) -> float | None:
        """The standard deviation."""
        return as_float(self._stdev) if self._has_moments and not self.is_average else None

    @property
    def median(self) -> int | Fraction | None:
        """The lowest value that at least half of the plays do not exceed. None if numeric bounds leave it open."""
        if not self._has_moments or self.is_average:
            return None
        so_far = zip(self._weights, accumulate(self._weights.values()), strict=True)
        middle, weight = next((value, weight) for value, weight in so_far if 2 * weight >= self._total)
        if self._margins:
            before = Fraction(weight - self._weights[middle], self._total)
            if not self._margins.of_share(before)[1] < 0.5 <= self._margins.of_share(Fraction(weight, self._total))[0]:
                return None
        return cast(int | Fraction, middle)

    @property
    def interval(self) -> Interval | None:
        """For the probability or mean: the 95% interval if it was simulated, or bounds that certainly hold it."""
        if self.kind == "boolean":
            return self.interval_of(True)
        if not (self._has_moments and self._has_intervals):
            return None
        return _outwards(self._mean_interval) if self._mean_interval else (as_float(self._mean),) * 2

    def __getitem__(self, value: Value) -> Number | None:
        """The chance of this value."""
        return self._chance_of(_key(value)) if self._total and not self._is_mean_only else None

    __iter__ = None  # Otherwise Python would loop by indexing 0, 1, 2... for ever.

    def interval_of(self, value: Value) -> Interval | None:
        """As `interval`, for this value's chance, even if it never came up."""
        if not (self._total and self._has_intervals) or self._is_mean_only:
            return None
        if self._margins:
            return _outwards(self._margins.of_value(_key(value)))
        weight = self._weights.get(_key(value), 0)
        return self._interval(weight) or (weight / self._total,) * 2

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
        return self._identity == other._identity

    @property
    def _identity(self) -> tuple[object, ...]:
        return self.label, self.method, self.is_average, self._kept, self._tally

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
    def _is_mean_only(self) -> bool:
        return self.is_average and self.kind == "number"

    @property
    def _mean(self) -> Fraction:
        return (
            within(self._moments[0], self._mean_interval) if self._margins and self._mean_interval else self._moments[0]
        )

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

    def _figure(self, number: Fraction) -> Number:
        return number if self.exact else as_float(number)

    def _chance_of(self, value: Value) -> Number:
        share = Fraction(self._weights.get(value, 0), self._total)
        return self._figure(within(share, self._margins.of_value(value)) if self._margins else share)

    def _chance_where(self, holds: Callable[[Value], bool]) -> Number | None:
        if not self._has_moments or self.is_average:
            return None
        return self._figure(Fraction(sum(n for value, n in self._weights.items() if holds(value)), self._total))

    def _interval(self, weight: int) -> Interval | None:
        """For the outcomes that have this much of the weight. None where the answer is exact."""
        if self.exact or not self._total:
            return None
        if self._margins:
            return _outwards(self._margins.of_share(Fraction(weight, self._total)))
        return chance_interval(weight, self._total)

    @cached_property
    def _mean_interval(self) -> Ends | None:
        if self.exact or not self._has_moments:
            return None
        return self._margins.of_mean(self._moments[0]) if self._margins else mean_interval(self._weights)


def _outwards(ends: Ends) -> Interval:
    return float_beyond(ends[0], -math.inf), float_beyond(ends[1], math.inf)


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
