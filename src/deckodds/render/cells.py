"""The figures of an answer as short texts. A simulated or numeric figure never passes for an exact one."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from deckodds.answers.tally import Tally
from deckodds.render import numbers

NOT_REACHED = "not reached"
INTERVALS = {"numeric": "bounds", "simulate": "95% interval"}
"""What the interval of each method is called."""

_TIGHT = 1e-6
_MOST_FIGURES = 9


def chance(answer: Tally, weight: int, places: int | None = None) -> str:
    """The chance of outcomes that have this much of the answer's weight."""
    total = answer._total
    if not total:
        return NOT_REACHED
    interval = answer._interval(weight)
    if interval is None:
        return numbers.percent(Fraction(weight, total), 4 if places is None else places)
    if is_unproved(answer):
        return numbers.percent(Fraction(weight, total), 1)
    if answer.method == "numeric":
        places = min(numbers.places_for(500 * (interval[1] - interval[0])), 4 if places is None else places)
        return numbers.percent(Fraction(weight, total), places)
    if weight == 0:
        return f"under {_bound(interval[1], math.ceil)}"
    if weight == total:
        return f"over {_bound(interval[0], math.floor)}"
    return numbers.percent(Fraction(weight, total), _places(answer) if places is None else places, figures=2)


def is_unproved(answer: Tally) -> bool:
    """Whether its chances are those of strategies near an equilibrium, with no bounds on the equilibrium's own."""
    return answer._is_near_equilibrium and (answer.in_one_equilibrium or answer.kind != "boolean")


def running_total(answer: Tally, weight: int) -> str:
    """An "at least" or "at most", kept short."""
    if answer.method == "simulate" and weight == answer._total:  # A value further out may not have come up yet.
        low, _ = answer._interval(weight) or (0, 1)
        return f">{math.floor(low * 10_000) / 100:.2f}%"
    return numbers.percent(Fraction(weight, answer._total), 2, figures=2, most_places=2)


def _places(answer: Tally) -> int:
    """The places of a percentage that this many plays can bear: no interval reaches further than 0.98 / sqrt(n)."""
    if answer.is_average and answer.interval:
        return numbers.places_for(50 * (answer.interval[1] - answer.interval[0]))
    return numbers.places_for(98 / math.sqrt(answer._total))


def _bound(limit: float, outwards: Callable[[float], int]) -> str:
    """The end of an interval, rounded away from the estimate to two figures of its distance from certainty."""
    places = numbers.places_for(100 * min(limit, 1 - limit))
    return f"{outwards(limit * 100 * 10**places) / 10**places:.{places}f}%"


def margin(answer: Tally, weight: int) -> str:
    """A chance's interval: as an error either way if it is even enough, else its ends in brackets.

    Numeric bounds that are too tight to show in its places are left out.
    """
    interval = answer._interval(weight)
    if interval is None or weight in (0, answer._total):
        return ""
    if answer.method == "numeric" and interval[1] - interval[0] < _TIGHT:
        return ""
    if answer.method == "simulate" and min(weight, answer._total - weight) < 100:
        return f"({span(answer, weight)})"
    estimate = weight / answer._total
    error = 100 * max(estimate - interval[0], interval[1] - estimate)
    return f"±{float(numbers.two_figures_of(error, error, math.ceil)):.{numbers.places_for(error)}f}"


def span(answer: Tally, weight: int) -> str:
    """A chance's interval, by its ends."""
    interval = answer._interval(weight)
    if interval is None or is_unproved(answer):
        return ""
    if answer.method == "numeric":
        return _bounds(100 * Fraction(interval[0]), 100 * Fraction(interval[1]), "%")
    places = max(
        _places(answer), numbers.places_for(50 * (interval[1] - interval[0])) if 2 * weight > answer._total else 0
    )
    # `percent` shows these places, or else two figures of the end itself.
    ends = (
        numbers.two_figures_of(end, min(end or 1, Fraction(1, 10 ** (places + 1))), way)
        for end, way in _outwards(interval)
    )
    return " to ".join(numbers.percent(end, places, figures=2) for end in ends)


def _bounds(low: Fraction, high: Fraction, unit: str = "") -> str:
    """Rounded outwards, at the second figure of their distance if they are far enough apart.

    >>> _bounds(Fraction(1, 3), Fraction(1, 3)), _bounds(Fraction(12345, 1000), Fraction(12567, 1000), "%")
    ('0.333333333 to 0.333333334', '12.34% to 12.57%')
    """
    error = max(high - low, max(-low, high) / 10 ** (_MOST_FIGURES - 2)) or Fraction(1)
    ends = (numbers.two_figures_of(end, error, way) for end, way in _outwards((low, high)))
    return " to ".join(numbers.decimal(end, _MOST_FIGURES + 1) + unit for end in ends)


def _outwards(interval: tuple[numbers.Real, numbers.Real]) -> Iterator[tuple[numbers.Real, Callable[[Fraction], int]]]:
    """Each end with its way to round, so that what is shown is never narrower."""
    return zip(interval, (math.floor, math.ceil), strict=True)


def ratio(answer: Tally, weight: int) -> str:
    return numbers.short_fraction(Fraction(weight, answer._total)) if answer.exact and answer._total else ""


def rarity(answer: Tally, weight: int) -> str:
    if not answer._total:
        return ""
    if answer.method == "simulate" and weight in (0, answer._total):
        return "always seen" if weight else "never seen"
    return numbers.one_in(Fraction(weight, answer._total))


def reach(answer: Tally) -> str:
    """The share of plays that ask the question."""
    return numbers.percent(answer.reached, 2)


def is_skipped(answer: Tally) -> bool:
    """Whether some plays ask the question, and some do not."""
    return 0 < answer.reached < 1 and not answer.is_average


def yes(answer: Tally) -> int:
    """The weight of a yes-or-no question's yes."""
    return answer._weights.get(True, 0)


def mean(answer: Tally) -> str:
    if answer.mean is None:
        return NOT_REACHED
    return numbers.decimal(answer._mean, _figures(answer._mean, answer))


def exact_mean(answer: Tally) -> str:
    return numbers.short_fraction(answer._moments[0]) if answer.exact and answer.mean is not None else ""


def mean_margin(answer: Tally) -> str:
    error = _mean_error(answer)
    if answer.method == "numeric" and (not error or error <= abs(answer._mean) * Fraction(_TIGHT)):
        return ""
    return f"±{numbers.decimal(numbers.two_figures_of(error, error, math.ceil), 2)}" if error else ""


def mean_span(answer: Tally) -> str:
    if not answer._mean_interval or (answer._is_near_equilibrium and answer.in_one_equilibrium):
        return ""
    if answer.method == "numeric":
        return _bounds(*answer._mean_interval)
    ends = [numbers.two_figures_of(end, _mean_error(answer), way) for end, way in _outwards(answer._mean_interval)]
    return " to ".join(numbers.decimal(end, _figures(end, answer)) for end in ends)


def _mean_error(answer: Tally) -> Fraction:
    """How far the interval reaches on its longer side."""
    return max([abs(end - answer._mean) for end in answer._mean_interval or ()], default=Fraction(0))


def _figures(number: Fraction, answer: Tally) -> int:
    """The significant figures that reach down to two of the error's."""
    error = _mean_error(answer)
    figures = max(1, 2 + numbers.magnitude(number) - numbers.magnitude(error)) if number and error else 6
    return min(figures, 6) if answer.method == "numeric" else figures


def figure(answer: Tally) -> str:
    """The chance of a yes, or the mean."""
    return chance(answer, yes(answer)) if answer.kind == "boolean" else mean(answer)


def figure_span(answer: Tally) -> str:
    return span(answer, yes(answer)) if answer.kind == "boolean" else mean_span(answer)


def figure_ratio(answer: Tally) -> str:
    return ratio(answer, yes(answer)) if answer.kind == "boolean" else exact_mean(answer)


def headline(answer: Tally) -> str:
    """The answer in a few words."""
    if not answer._total:
        return NOT_REACHED
    how = "numeric: " if answer.method == "numeric" else "simulated: "
    if answer._is_near_equilibrium and answer.in_one_equilibrium:
        how = "near an equilibrium"
    if answer.kind == "boolean":
        weight = yes(answer)
        return f"{chance(answer, weight)} ({ratio(answer, weight) or how + span(answer, weight)})"
    if answer.kind == "number":
        return f"mean {mean(answer)} ({exact_mean(answer) or how + mean_span(answer)})"
    return numbers.plural(len(answer._weights), "outcome") + " seen" * (answer.method == "simulate")
