"""How far the figures of an answer may lie from the truth, where its counts alone do not say."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Protocol, TypeAlias

from deckodds.control import keep_time
from deckodds.ir.types import Value

Ends: TypeAlias = tuple[Fraction, Fraction]


class Margins(Protocol):
    """For a question that some play reaches."""

    def of_value(self, value: Value) -> Ends:
        """The interval of one value's chance."""

    def of_share(self, share: Fraction) -> Ends:
        """An interval for any values whose figures add up to this chance."""

    def of_mean(self, mean: Fraction) -> Ends: ...


@dataclass(frozen=True)
class AverageMargins:
    mean: Fraction
    ends: Ends

    def of_value(self, value: Value) -> Ends:
        return self.ends if value else (1 - self.ends[1], 1 - self.ends[0])

    def of_share(self, share: Fraction) -> Ends:
        fitting = [self.of_value(truth) for truth in (True, False) if share == (self.mean if truth else 1 - self.mean)]
        return min((low for low, _ in fitting), default=share), max((high for _, high in fitting), default=share)

    def of_mean(self, mean: Fraction) -> Ends:
        return self.ends


@dataclass(frozen=True)
class NumericMargins:
    """Certain bounds, from those on the chance of being asked and giving each value."""

    figures: Mapping[Value, Fraction]
    """Each is above 0."""
    ends: Mapping[Value, Ends]
    reached: Ends | None = None
    mean: Ends | None = None

    def of_value(self, value: Value) -> Ends:
        if value not in self.ends:
            return Fraction(0), Fraction(0)
        low, high = self.ends[value]
        return self._part(low, high, self._sums[0] - low, self._sums[1] - high)

    def of_share(self, share: Fraction) -> Ends:
        total, slack, relative = self._slack
        part, rest = share * total, (1 - share) * total
        own, others = min(slack, relative * part), min(slack, relative * rest)
        return self._part(max(part - own, Fraction(0)), part + own, max(rest - others, Fraction(0)), rest + others)

    def of_mean(self, mean: Fraction) -> Ends:
        """The truth lies from `mean` by the sum of each value's distance from it, times its chance."""
        if self.mean:
            return self.mean
        low, high = min(self.ends), max(self.ends)
        least = self.asked[0]
        if least:
            below = above = Fraction(0)
            for value, ends in self.ends.items():
                keep_time()
                pulls = [(value - mean) * end for end in ends]
                below, above = below + min(pulls), above + max(pulls)
            low, high = (
                max(low, mean + min(below, Fraction(0)) / least),
                min(high, mean + max(above, Fraction(0)) / least),
            )
        return low, high

    @cached_property
    def asked(self) -> Ends:
        """The chance of reaching the question."""
        return common((self._sums[0], min(self._sums[1], Fraction(1))), self.reached)

    def _part(self, low: Fraction, high: Fraction, rest_low: Fraction, rest_high: Fraction) -> Ends:
        """The share of a part in the whole, which it makes up with the rest."""
        if not high or not rest_high:
            return Fraction(bool(high)), Fraction(bool(high))
        smallest: Fraction = max(high + rest_low, self.asked[0])
        largest: Fraction = min(low + rest_high, self.asked[1])
        return low / largest, high / smallest

    @cached_property
    def _sums(self) -> Ends:
        low, high = (sum((ends[side] for ends in self.ends.values()), Fraction(0)) for side in (0, 1))
        return low, high

    @cached_property
    def _slack(self) -> tuple[Fraction, Fraction, Fraction]:
        """The sum of the figures, the sum of their errors, and the largest error for the size of its figure."""
        errors = {v: max(figure - self.ends[v][0], self.ends[v][1] - figure) for v, figure in self.figures.items()}
        relative = max(error / self.figures[value] for value, error in errors.items())
        return sum(self.figures.values(), Fraction(0)), sum(errors.values(), Fraction(0)), relative


def common(ends: Ends, others: Ends | None) -> Ends:
    """What lies in both."""
    return (max(ends[0], others[0]), min(ends[1], others[1])) if others else ends


def within(figure: Fraction, ends: Ends) -> Fraction:
    return min(max(figure, ends[0]), ends[1])
