"""Figures in floating point, with bounds that certainly hold the truth."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from deckodds.ir.types import Value


class Bounds(NamedTuple):
    """`low` <= the truth <= `high`, and the figure lies between them too."""

    figure: float
    low: float
    high: float

    @classmethod
    def around(cls, low: Fraction, high: Fraction | None = None) -> "Bounds":
        """The nearest floats that hold an exact number, or all between two.

        >>> Bounds.around(Fraction(1, 3))
        Bounds(figure=0.3333333333333333, low=0.3333333333333333, high=0.33333333333333337)
        """
        high = low if high is None else high
        return cls(as_float((low + high) / 2), float_beyond(low, -math.inf), float_beyond(high, math.inf))


@dataclass(frozen=True, slots=True)
class Bounded:
    """The numeric answer to one question."""

    chances: Mapping[Value, Bounds]
    """As `Counted.chances`. A value that is left out certainly never comes up."""
    reached: Bounds | None = None
    """The sum of the chances, where that is known better than by adding their bounds: in most models it is 1.

    For an average, how many times a kept play reaches it."""
    mean: Bounds | None = None
    """Likewise. An average that has this and `reached` needs no `chances`.

    Any other question that has only this is shown as an average."""


def float_beyond(end: Fraction, outwards: float) -> float:
    """The nearest float that leaves an interval no narrower."""
    near = as_float(end)
    return near if near == end or (near > end) == (outwards > 0) else math.nextafter(near, outwards)


def as_float(number: Fraction | float) -> float:
    """The nearest float, which is infinite for a number too large to hold."""
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf
