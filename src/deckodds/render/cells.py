"""The figures of an answer as short texts. A simulated figure never passes for an exact one."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from deckodds.answers.tally import Tally
from deckodds.render import numbers

NOT_REACHED = "not reached"


def chance(answer: Tally, weight: int, places: int | None = None) -> str:
    """The chance of outcomes that have this much of the answer's weight."""
    total = answer._total
    if not total:
        return NOT_REACHED
    interval = answer._interval(weight)
    if interval is None:
        return numbers.percent(Fraction(weight, total), 4 if places is None else places)
    if weight == 0:
        return f"under {_bound(interval[1], math.ceil)}"
    if weight == total:
        return f"over {_bound(interval[0], math.floor)}"
    return numbers.percent(Fraction(weight, total), _places(answer) if places is None else places, figures=2)


def running_total(answer: Tally, weight: int) -> str:
    """An "at least" or "at most", kept short."""
    if not answer.exact and weight == answer._total:  # A value further out may not have come up yet.
        low, _ = answer._interval(weight) or (0, 1)
        return f">{math.floor(low * 10_000) / 100:.2f}%"
    return numbers.percent(Fraction(weight, answer._total), 2, figures=2, most_places=2)


def _places(answer: Tally) -> int:
    """The places of a percentage that this many plays can bear: no interval reaches further than 0.98 / sqrt(n)."""
    return numbers.places_for(98 / math.sqrt(answer._total))


def _bound(limit: float, outwards: Callable[[float], int]) -> str:
    """The end of an interval, rounded away from the estimate to two figures of its distance from certainty."""
    places = numbers.places_for(100 * min(limit, 1 - limit))
    return f"{outwards(limit * 100 * 10**places) / 10**places:.{places}f}%"


def margin(answer: Tally, weight: int) -> str:
    """A simulated chance's 95% interval: as an error either way if it is even enough, else its ends in brackets."""
    interval = answer._interval(weight)
    if interval is None or weight in (0, answer._total):
        return ""
    if min(weight, answer._total - weight) < 100:
        return f"({span(answer, weight)})"
    estimate = weight / answer._total
    error = 100 * max(estimate - interval[0], interval[1] - estimate)
    return f"±{float(numbers.two_figures_of(error, error, math.ceil)):.{numbers.places_for(error)}f}"


def span(answer: Tally, weight: int) -> str:
    """A simulated chance's 95% interval, by its ends."""
    interval = answer._interval(weight)
    if interval is None:
        return ""
    places = max(
        _places(answer), numbers.places_for(50 * (interval[1] - interval[0])) if 2 * weight > answer._total else 0
    )
    # `percent` shows these places, or else two figures of the end itself.
    ends = (
        numbers.two_figures_of(end, min(end or 1, Fraction(1, 10 ** (places + 1))), way)
        for end, way in _outwards(interval)
    )
    return " to ".join(numbers.percent(end, places, figures=2) for end in ends)


def _outwards(interval: tuple[numbers.Real, numbers.Real]) -> Iterator[tuple[numbers.Real, Callable[[Fraction], int]]]:
    """Each end with its way to round, so that what is shown is never narrower."""
    return zip(interval, (math.floor, math.ceil), strict=True)


def ratio(answer: Tally, weight: int) -> str:
    return numbers.short_fraction(Fraction(weight, answer._total)) if answer.exact and answer._total else ""


def rarity(answer: Tally, weight: int) -> str:
    if not answer._total:
        return ""
    if not answer.exact and weight in (0, answer._total):
        return "always seen" if weight else "never seen"
    return numbers.one_in(Fraction(weight, answer._total))


def reach(answer: Tally) -> str:
    """The share of plays that ask the question."""
    return numbers.percent(answer.reached, 2)


def yes(answer: Tally) -> int:
    """The weight of a yes-or-no question's yes."""
    return answer._weights.get(True, 0)


def mean(answer: Tally) -> str:
    if answer.mean is None:
        return NOT_REACHED
    return numbers.decimal(answer._moments[0], _figures(answer._moments[0], answer))


def exact_mean(answer: Tally) -> str:
    return numbers.short_fraction(answer._moments[0]) if answer.exact and answer.mean is not None else ""


def mean_margin(answer: Tally) -> str:
    error = _mean_error(answer)
    return f"±{numbers.decimal(numbers.two_figures_of(error, error, math.ceil), 2)}" if error else ""


def mean_span(answer: Tally) -> str:
    if not answer._mean_interval:
        return ""
    ends = [numbers.two_figures_of(end, _mean_error(answer), way) for end, way in _outwards(answer._mean_interval)]
    return " to ".join(numbers.decimal(end, _figures(end, answer)) for end in ends)


def _mean_error(answer: Tally) -> Fraction:
    """How far the interval reaches on its longer side."""
    return max([abs(end - answer._moments[0]) for end in answer._mean_interval or ()], default=Fraction(0))


def _figures(number: Fraction, answer: Tally) -> int:
    """The significant figures that reach down to two of the error's."""
    error = _mean_error(answer)
    return max(1, 2 + numbers.magnitude(number) - numbers.magnitude(error)) if number and error else 6


def headline(answer: Tally) -> str:
    """The answer in a few words."""
    if not answer._total:
        return NOT_REACHED
    if answer.kind == "boolean":
        weight = yes(answer)
        return f"{chance(answer, weight)} ({ratio(answer, weight) or 'simulated: ' + span(answer, weight)})"
    if answer.kind == "number":
        return f"mean {mean(answer)} ({exact_mean(answer) or 'simulated: ' + mean_span(answer)})"
    return numbers.plural(len(answer._weights), "outcome") + ("" if answer.exact else " seen")
