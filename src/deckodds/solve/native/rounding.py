"""The bounds of a state from those of the states that follow it, in doubles that are rounded outwards."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from fractions import Fraction
from math import isfinite
from typing import NamedTuple, TypeAlias

from deckodds.backends.llvm.expansion import Kind
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.reals import Real
from deckodds.backends.llvm.routine import Plain, RealCell
from deckodds.solve.native.tables import Declined

Span: TypeAlias = tuple[Fraction, Fraction]
"""The least and the most that a number can be."""

_ROUNDING = 2.0**-52
"""Twice what one operation can be out by, in proportion."""
_UNDERFLOW = 1e-290


class Onward(NamedTuple):
    """One edge, with the bounds of the state that it leads to. Its gain may have been rounded three times."""

    weight: Real
    gain: Real
    low: Real
    high: Real


def span(low: float, high: float) -> Span:
    if not isfinite(high - low):
        raise Declined("the numbers are too large for floating point")
    return Fraction(low), Fraction(high)


def slack(size: Real, terms: Real) -> Real:
    """More than rounding can have moved a weighted mean of so many terms, whose sizes have this mean."""
    return size * (terms + 6.0) * _ROUNDING + size.min(Real.of(size.code, _UNDERFLOW))


def option(code: Plain, edge: Onward) -> tuple[Real, Real]:
    low, high, none = RealCell(code, edge.low), RealCell(code, edge.high), code.real(0.0)
    with code.when(none < abs(edge.gain)):
        low.set(edge.low + edge.gain - slack(abs(edge.low) + abs(edge.gain), none))
        high.set(edge.high + edge.gain + slack(abs(edge.high) + abs(edge.gain), none))
    return low.get(), high.get()


def worth(code: Plain, kind: Int, count: Int, edges: Callable[[], AbstractContextManager[Onward]]) -> tuple[Real, Real]:
    """What is written under `edges()` runs for each of the state's `count` edges."""
    low, high = RealCell(code, 0.0), RealCell(code, 0.0)
    with code.when(kind <= Kind.SUM.value):
        size, total = RealCell(code, 0.0), RealCell(code, 0.0)
        with edges() as edge:
            low.set(low.get() + edge.weight * (edge.low + edge.gain))
            high.set(high.get() + edge.weight * (edge.high + edge.gain))
            size.set(size.get() + edge.weight * (edge.high.max(-edge.low) + abs(edge.gain)))
            total.set(total.get() + edge.weight)
        one = code.real(1.0)
        share = one / one.where(kind.equals(Kind.SUM.value), total.get())
        error = slack(size.get() * share, code.real(count)) + size.get().min(code.real(_UNDERFLOW))
        low.set(low.get() * share - error)
        high.set(high.get() * share + error)
    with code.when(kind > Kind.SUM.value):
        is_most, is_least, far = kind.equals(Kind.MOST.value), kind.equals(Kind.LEAST.value), code.real(float("inf"))
        low.set((-far).where(is_most, far))
        high.set(far.where(is_least, -far))
        with edges() as edge:
            its_low, its_high = option(code, edge)
            low.set(its_low.max(low.get()).where(is_most, its_low.min(low.get())))
            high.set(its_high.min(high.get()).where(is_least, its_high.max(high.get())))
    return low.get(), high.get()
