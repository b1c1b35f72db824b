"""What a search is after: one figure to make best, and requirements on others."""

import math
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeAlias

from deckodds.errors import InputError, nearest
from deckodds.results import Result
from deckodds.runs.literals import read_values

Real: TypeAlias = int | Fraction | float

_SIGNS: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}
_COMPARISON = re.compile(r"(.*[^<>=!\s])\s*(>=|<=|==|=|>|<)([^<>=]*)", re.DOTALL)


class Span(NamedTuple):
    """A figure, with the ends of its interval. They are all the same where it is exact."""

    value: Real
    low: Real
    high: Real

    def widened(self, times: float) -> "Span":
        if self.low == self.high or times == 1:
            return self
        return Span(self.value, *(self.value + (end - self.value) * times for end in (self.low, self.high)))


@dataclass(frozen=True, slots=True)
class Figure:
    """A question's probability or mean, or a parameter."""

    name: str
    is_parameter: bool

    @staticmethod
    def named(text: str, results: Sequence[Result]) -> "Figure":
        """The figure that a text names in these results. `param:` or `ask:` before it tells namesakes apart."""
        labels = dict.fromkeys(label for result in results for label in result)
        params = results[0].params
        if text in labels and text in params:
            hint = f"write param:{text} or ask:{text}"
            raise InputError(f"{text!r} is both a parameter and the label of a question", hint=hint)
        for name, is_parameter in ((text, text in params), (text.removeprefix("param:"), True)):
            if name in params and is_parameter and text not in labels:
                return Figure(name, True)._checked(results)
        for label in labels:
            if text.strip() in (label.strip(), f"ask:{label}"):
                return Figure(label, False)._checked(results)
        known = [*labels, *params]
        hint = nearest(text, known, "'") or f"the model has {', '.join(map(repr, known[:20]))}"
        raise InputError(f"no question or parameter is called {text[:80]!r}", hint=hint)

    def _checked(self, results: Sequence[Result]) -> "Figure":
        for result in results:
            self.of(result)
        return self

    def of(self, result: Result) -> Span | None:
        """None where no play reaches the question."""
        if self.is_parameter:
            value = result.params[self.name]
            if not isinstance(value, int | Fraction):
                raise InputError(f"the parameter `{self.name}` is not a number, so it cannot be ranked")
            return Span(value, value, value)
        answer = result.get(self.name)
        if answer is None or not answer.reached:
            return None
        figure = answer.probability if answer.kind == "boolean" else answer.mean
        if figure is None:
            raise InputError(
                f"{self.name!r} has neither a probability nor a mean", hint="ask a yes-or-no question or a number"
            )
        return Span(figure, *((not answer.exact and answer.interval) or (figure, figure)))

    def check_target(self, target: Real, results: Sequence[Result]) -> None:
        kinds = {result[self.name].kind for result in results if not self.is_parameter and self.name in result}
        if kinds == {"boolean"} and not 0 <= target <= 1:
            raise InputError(f"{self.name!r} is a probability, from 0 to 1", hint="write 0.9 or 90%")


@dataclass(frozen=True, slots=True)
class Requirement:
    text: str
    figure: Figure
    sign: str
    bound: Real

    def is_met(self, result: Result) -> bool:
        span = self.figure.of(result)
        return span is not None and self._holds(span.value)

    def is_settled(self, result: Result, width: float = 1) -> bool:
        """Whether the interval, made so many times wider, lies on one side of the bound."""
        span = self.figure.of(result)
        if span is None:
            return result.method != "simulate"
        _, low, high = span.widened(width)
        return low == high or not low <= self.bound <= high

    def margin(self, result: Result) -> Real:
        """By how much it is met, or below 0 missed. A bound above 1 is the unit, so that means compare with chances."""
        span = self.figure.of(result)
        if span is None:
            return -math.inf
        above = (span.value - self.bound) / Fraction(max(1, self.bound, -self.bound))
        return min(above, -above) if self.sign == "=" else above if ">" in self.sign else -above

    def _holds(self, value: Real) -> bool:
        return _SIGNS[self.sign](value, float(self.bound) if isinstance(value, float) else self.bound)


@dataclass(frozen=True, slots=True)
class Goal:
    aim: Literal["maximize", "minimize", "closest"]
    figure: Figure
    target: Real
    requirements: tuple[Requirement, ...]

    @property
    def figures(self) -> list[Figure]:
        return list(dict.fromkeys([self.figure, *(requirement.figure for requirement in self.requirements)]))

    def score(self, result: Result, width: float = 1) -> Span:
        """Higher is better. A question that a simulation never reached could have any value."""
        span = self.figure.of(result)
        if span is None:
            return Span(-math.inf, -math.inf, math.inf if result.method == "simulate" else -math.inf)
        value, low, high = span.widened(width)
        if self.aim == "maximize":
            return Span(value, low, high)
        if self.aim == "minimize":
            return Span(-value, -high, -low)
        gap = max(low - self.target, self.target - high, 0)
        return Span(min(value - self.target, self.target - value), min(low - self.target, self.target - high), -gap)

    def qualifies(self, result: Result) -> bool:
        return self.figure.of(result) is not None and all(each.is_met(result) for each in self.requirements)

    def is_simulated(self, result: Result) -> bool:
        """Whether more trials could change a figure that matters."""
        answers = (result.get(figure.name) for figure in self.figures if not figure.is_parameter)
        return any((result if answer is None else answer).method == "simulate" for answer in answers)

    def may_qualify(self, result: Result, width: float = 1) -> bool:
        return all(each.is_met(result) or not each.is_settled(result, width) for each in self.requirements)

    def surely_qualifies(self, result: Result, width: float = 1) -> bool:
        return self.qualifies(result) and all(each.is_settled(result, width) for each in self.requirements)

    def rank(self, result: Result) -> tuple[Real, ...]:
        """Lower is better: those that qualify, by score and then room to spare; then the rest, nearest first."""
        margins = [each.margin(result) for each in self.requirements]
        score = self.score(result).value
        if self.qualifies(result):
            return 0, -score, -min(margins, default=0)
        return 1, -sum(min(margin, 0) for margin in margins) if score > -math.inf else math.inf, -score


@dataclass(frozen=True, slots=True)
class Request:
    """A goal as it was written, before the model's labels are known."""

    aim: Literal["maximize", "minimize", "closest"]
    name: str
    target: Real
    requirements: tuple[tuple[str, str, str, Real], ...]

    @staticmethod
    def of(maximize: object, minimize: object, closest: object, require: object) -> "Request":
        given = [text for text in (maximize, minimize, closest) if text is not None]
        if len(given) != 1:
            raise InputError("a search needs exactly one of maximize, minimize and closest")
        listed = list(require) if isinstance(require, Iterable) and not isinstance(require, str) else [require]
        if not all(isinstance(text, str) for text in (*given, *listed)):
            raise InputError("goals and requirements are texts", hint='for example require=["on curve>=0.9"]')
        requirements = tuple((text.strip(), *_comparison(text, '"on curve>=0.9"')) for text in map(str, listed))
        if closest is None:
            return Request("minimize" if maximize is None else "maximize", str(given[0]), 0, requirements)
        name, sign, target = _comparison(str(closest), '"win=0.25"')
        if sign != "=":
            raise InputError(f"closest takes LABEL=NUMBER, not {closest!r}")
        return Request("closest", name, target, requirements)

    def goal(self, results: Sequence[Result]) -> Goal:
        figure = Figure.named(self.name, results)
        figure.check_target(self.target, results)
        requirements = [
            Requirement(text, Figure.named(name, results), sign, bound) for text, name, sign, bound in self.requirements
        ]
        for requirement in requirements:
            requirement.figure.check_target(requirement.bound, results)
        return Goal(self.aim, figure, self.target, tuple(requirements))


def _comparison(text: str, example: str) -> tuple[str, str, Real]:
    """Cuts at the last sign, so that a label may hold signs of its own.

    >>> _comparison("lands>=3 >= 90%", "")
    ('lands>=3', '>=', Fraction(9, 10))
    """
    found = _COMPARISON.fullmatch(text.strip()) if len(text) < 2_000 else None
    try:
        values = read_values(found[3], 0) if found and ".." not in found[3] else []
    except InputError:
        values = []
    if not found or len(values) != 1 or not isinstance(values[0], int | Fraction) or not -1e100 < values[0] < 1e100:
        raise InputError(f"{text[:80]!r} does not compare a label with a number", hint=f"for example {example}")
    return found[1], found[2].replace("==", "="), values[0]
