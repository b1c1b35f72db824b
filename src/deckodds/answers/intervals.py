"""95% intervals for simulated figures."""

import math
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

Z = 1.959963984540054
FEW = 100
_STUDENT = (12.707, 4.303, 3.183, 2.777, 2.571)
"""Student's 97.5% point for 1 to 5 degrees of freedom."""


def chance_interval(hits: int, n: int) -> tuple[float, float]:
    """For a chance that came up `hits` times in `n`. An event never seen is "under x", not 0.

    >>> [round(end, 4) for end in chance_interval(0, 100)]
    [0.0, 0.037]
    """
    if n == 0:
        return 0.0, 1.0
    centre = hits + Z * Z / 2
    spread = Z * math.sqrt(hits * (n - hits) / n + Z * Z / 4)
    low, high = (centre - spread) / (n + Z * Z), (centre + spread) / (n + Z * Z)  # Wilson's
    return min(low, _lowest(hits, n)), max(high, 1 - _lowest(n - hits, n))


def _lowest(hits: int, n: int) -> float:
    """At few hits Wilson's lower end is too high, and holds the truth as seldom as 84% of the time.

    This is a little under the exact binomial bound: Byar's form of the Poisson bound, with Bol'shev's correction.
    """
    if not 0 < hits < FEW:
        return float(hits > 0)
    expected = hits * (1 - 1 / (9 * hits) - Z / (3 * math.sqrt(hits))) ** 3
    return expected / (n - (hits - 1 - expected) / 2)


def mean_interval(counts: Mapping[int | Fraction, int]) -> tuple[Fraction, Fraction]:
    """An interval for the mean, given how often each value came up in at least one trial.

    It is Student's interval, widened on each side as Wilson's is, for an extreme value that may be commoner than it
    looked. Where every trial gave one value, another may lie as far off as that value is from 0, and at least 1.

    >>> [round(float(end), 3) for end in mean_interval({1: 5000, 3: 5000})]
    [1.98, 2.02]
    >>> [round(float(end), 3) for end in mean_interval({0: 1000})]
    [-0.004, 0.004]
    """
    origin = next(iter(counts))  # measuring from one of the values keeps the digits of large ones
    offsets = [(float(value - origin), times) for value, times in counts.items() if times]
    n = sum(times for _, times in offsets)
    mean = math.fsum(offset * times for offset, times in offsets) / n
    variance = math.fsum((offset - mean) ** 2 * times for offset, times in offsets) / max(n - 1, 1)
    error = student(max(n - 1, 1)) * math.sqrt(variance / n)
    lowest, highest = min(offsets)[0], max(offsets)[0]
    unseen = (highest - lowest) / (n - 1) if highest > lowest else max(1.0, abs(float(origin)))

    def reach(extreme: float) -> float:
        pull = Z * Z * (abs(extreme - mean) + unseen) / (2 * n)
        return pull + math.hypot(error, pull)

    return origin + Fraction(mean - reach(lowest)), origin + Fraction(mean + reach(highest))


def average_interval(plays: Mapping[tuple[int | Fraction, int], int], is_chance: bool) -> tuple[Fraction, Fraction]:
    """For the sum of all values over their number, given how many plays gave each (sum, number) with a number above 0.

    The values of one play go together, so the play is the trial. Each stands for the mean, moved by how far its sum
    lies from what so many values would usually add up to.

    >>> [round(float(end), 2) for end in average_interval({(0, 10): 500, (10, 10): 500}, is_chance=True)]
    [0.47, 0.53]
    """
    total, times = pair_totals(plays)
    count, mean = sum(plays.values()), Fraction(total, times)
    if is_chance and times == count:
        low, high = chance_interval(int(total), count)
        return Fraction(low), Fraction(high)
    standing = Counter[int | Fraction]()
    for (its_total, its_times), alike in plays.items():
        standing[mean + (its_total - mean * its_times) * Fraction(count, times)] += alike
    lowest, highest = mean_interval(standing)
    return (max(lowest, Fraction(0)), min(highest, Fraction(1))) if is_chance else (lowest, highest)


def pair_totals(weights: Mapping[tuple[int | Fraction, int], int | Fraction]) -> tuple[Fraction, Fraction]:
    """The weighted sum of each half of an average's pairs."""
    total, times = (Fraction(sum(pair[half] * weight for pair, weight in weights.items())) for half in (0, 1))
    return total, times


def student(freedom: int) -> float:
    """Student's 97.5% point."""
    if freedom <= len(_STUDENT):
        return _STUDENT[freedom - 1]
    return Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
