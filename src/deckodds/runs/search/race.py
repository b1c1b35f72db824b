"""Spends trials on the combinations that may still be best, then measures the leaders again on fresh ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from deckodds.errors import Code, InputError, amended
from deckodds.render.values import settings
from deckodds.results import Result
from deckodds.runs.params import Point
from deckodds.runs.search.goals import Goal, Request

Answerer: TypeAlias = Callable[[Sequence[Point], int, bool], Sequence[Result | InputError]]
"""Answers points with the trials of a round, on a new seed. The flag says to simulate without trying to count."""

LAST_ROUND = 2
"""Each round has several times the trials of the one before."""

_CAUTION = 1.7
"""Intervals are widened by this before a point is dropped: 3.3 standard errors, or one mistake in 2,000."""

_NO_DECK: tuple[Code, ...] = ("bad count", "runs out", "given never holds", "given not met")
"""The faults for which the parameters are to blame, and not the model."""
_FEW = 8
"""So few contenders go straight to the last round, because each round compiles them again."""


@dataclass
class Race:
    points: Sequence[Point]
    request: Request
    answer: Answerer
    confirmations: int
    """How many of the leaders get fresh trials."""
    results: dict[int, Result] = field(default_factory=dict)
    """The latest of each point, by its place in `points`."""
    skipped: dict[int, InputError] = field(default_factory=dict)
    confirmed: set[int] = field(default_factory=set)

    def survey(self) -> Goal:
        """Answer every point once. Both ends come first, to catch a wrong label and to see whether counting works."""
        everything = range(len(self.points))
        for order in (everything, reversed(everything)):
            for index in order:
                if index not in self.results and index not in self.skipped:
                    self._run([index], 0, simulate=False)
                if index in self.results:
                    break
        if not self.results:
            self._retry_rare()
        self.check_any()
        goal = self.request.goal(list(self.results.values()))
        rest = [index for index in everything if index not in self.results and index not in self.skipped]
        self._run(rest, 0, simulate=all(_only_simulated(result, goal) for result in self.results.values()))
        self._retry_rare()
        return goal

    def check_any(self) -> None:
        if not self.results:
            first = min(self.skipped.values(), key=lambda error: error.code != "given not met")
            failure = "could be measured" if first.code == "given not met" else "makes a deck"
            raise amended(first, before=f"no combination {failure}: ")

    def narrow(self, goal: Goal) -> None:
        for round in range(1, LAST_ROUND + 1):
            contenders = self._contenders(goal)
            if round == LAST_ROUND or len(contenders) > _FEW:
                before = {index: self.results[index] for index in contenders}
                self._run(contenders, round, self._all_simulated(contenders, goal))
                for index, earlier in before.items():  # A time limit can leave a round fewer trials than the last.
                    if index in self.results and (self.results[index].trials or 0) < (earlier.trials or 0):
                        self.results[index] = earlier

    def confirm(self, goal: Goal) -> None:
        """The trials that picked the leaders flatter them, so the figures that are shown come from others."""
        for places in (self.confirmations, self.confirmations, *[1] * len(self.results)):
            leaders = [i for i in self.order(goal)[:places] if goal.is_simulated(self.results[i])]
            leaders = [i for i in leaders if i not in self.confirmed]
            if not leaders:
                return
            self._run(leaders, LAST_ROUND, self._all_simulated(leaders, goal))
            self.confirmed.update(leaders)

    def order(self, goal: Goal) -> list[int]:
        return sorted(self.results, key=lambda index: (goal.rank(self.results[index]), index))

    def _contenders(self, goal: Goal) -> list[int]:
        """The simulated points whose place more trials could change."""
        if not any(map(goal.is_simulated, self.results.values())):
            return []
        hopeful = {i: result for i, result in self.results.items() if goal.may_qualify(result, _CAUTION)}
        scores = {i: goal.score(result, _CAUTION) for i, result in hopeful.items()}
        sure = {i for i, result in hopeful.items() if goal.surely_qualifies(result, _CAUTION)}
        bar = max((scores[i].low for i in sure), default=None)
        left = [i for i in hopeful if bar is None or scores[i].high >= bar]
        settled = [i for i in left if i in sure and (len(left) == 1 or scores[i].low == scores[i].high)]
        return sorted(i for i in set(left) - set(settled) if goal.is_simulated(self.results[i]))

    def _all_simulated(self, indexes: list[int], goal: Goal) -> bool:
        return all(_only_simulated(self.results[index], goal) for index in indexes)

    def _retry_rare(self) -> None:
        """A `given` that no play of a short simulation met may only be rare."""
        rare = [index for index, error in self.skipped.items() if error.code == "given not met"]
        self._run(sorted(rare), LAST_ROUND)

    def _run(self, indexes: list[int], round: int, simulate: bool = True) -> None:
        outcomes = self.answer([self.points[index] for index in indexes], round, simulate) if indexes else []
        for index, outcome in zip(indexes, outcomes, strict=True):
            if isinstance(outcome, Result):
                self.results[index] = outcome
                self.skipped.pop(index, None)
            elif outcome.code in _NO_DECK:
                self.skipped[index] = outcome
                self.results.pop(index, None)
            else:
                raise amended(outcome, after=self._setting(index))

    def _setting(self, index: int) -> str:
        shown = self.points[index].shown
        return f" (with {settings(shown)})" if shown else ""


def _only_simulated(result: Result, goal: Goal) -> bool:
    """Whether a count gave nothing that the goal reads."""
    counted = {answer.label for answer in result.answers if answer.method != "simulate"}
    return result.method == "simulate" and not any(figure.name in counted for figure in goal.figures)
