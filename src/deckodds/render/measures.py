"""The single numbers by which the runs of a sweep are compared, in tables and in plots."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from deckodds.answers.run import Run
from deckodds.answers.tally import Interval, Number, Tally
from deckodds.ir.types import Value
from deckodds.render import cells
from deckodds.render.values import shown

MOST_OUTCOMES = 10


class Measure(NamedTuple):
    """A question's mean, or the chance that it has one value."""

    label: str
    of: Literal["yes", "mean", "outcome"]
    value: Value = True
    outcome: str = ""
    """The value, as it is shown."""

    @property
    def title(self) -> str:
        return self.label + {"yes": "", "mean": " (mean)", "outcome": f": {self.outcome}"}[self.of]

    def answer(self, result: Run) -> Tally | None:
        """None where that run has no such figure."""
        answer = result.get(self.label)
        return None if answer is None or (self.of == "mean" and answer.kind != "number") else answer

    def number(self, result: Run) -> Number | None:
        answer = self.answer(result)
        return None if answer is None else self.number_in(answer)

    def number_in(self, answer: Tally) -> Number | None:
        return answer.mean if self.of == "mean" else answer[self.value]

    def interval(self, result: Run) -> Interval | None:
        answer = self.answer(result)
        return None if answer is None else self.interval_in(answer)

    def interval_in(self, answer: Tally) -> Interval | None:
        return answer.interval if self.of == "mean" else answer.interval_of(self.value)

    def weight(self, answer: Tally) -> int:
        return answer._weights.get(self.value, 0)

    def text(self, result: Run) -> str:
        """The figure, with its error if it was simulated, and its share of plays if not all ask it."""
        answer = self.answer(result)
        if answer is None:
            return ""
        if self.of == "mean":
            figure, error = cells.mean(answer), cells.mean_margin(answer)
        else:
            figure, error = cells.chance(answer, self.weight(answer)), cells.margin(answer, self.weight(answer))
        asked = f"(asked in {cells.reach(answer)})" if cells.is_skipped(answer) else ""
        return " ".join(filter(None, (figure, error, asked)))


def measures(results: Iterable[Run]) -> list[Measure]:
    """For each question its chance or mean, or else the chances of its likeliest outcomes."""
    by_label: dict[str, list[Tally]] = {}
    for result in results:
        for answer in result.answers:
            by_label.setdefault(answer.label, []).append(answer)
    return [measure for label, answers in by_label.items() for measure in _measures(label, answers)]


def _measures(label: str, answers: list[Tally]) -> list[Measure]:
    kinds = {answer.kind for answer in answers if answer._total} or {"boolean"}
    if kinds == {"boolean"}:
        return [Measure(label, "yes")]
    if kinds == {"number"}:
        return [Measure(label, "mean")]
    totals: dict[Value, float] = {}
    types = {}
    for answer in answers:
        for value, weight in answer._weights.items():
            totals[value] = totals.get(value, 0) + weight / answer._total
            types[value] = answer._type
    likeliest = sorted(totals, key=lambda value: -totals[value])[:MOST_OUTCOMES]
    return [Measure(label, "outcome", value, shown(value, types[value])) for value in likeliest]


def figure_of(answer: Tally) -> Number | None:
    """Its chance or its mean."""
    return answer.probability if answer.kind == "boolean" else answer.mean


def highest_first(answers: Iterable[Tally]) -> list[Tally]:
    return sorted(answers, key=lambda answer: -(figure_of(answer) or 0))
