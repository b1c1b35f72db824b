"""Spends trials on the combinations that may still be best, then measures the leaders again on fresh ones."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from deckodds.errors import Code, InputError, amended
from deckodds.render.values import settings
from deckodds.results import Result
from deckodds.runs.params import Point
from deckodds.runs.points import Heard
from deckodds.runs.search.goals import Goal, Request

Answerer: TypeAlias = Callable[[Sequence[Point], int, bool, Heard], None]
"""Answers points with the trials of a round. The flag says to simulate without trying to count."""

LAST_ROUND = 2
"""Each round has several times the trials of the one before."""
CONFIRMING = LAST_ROUND + 1
"""Has as many trials as the last round, and new ones each time."""

_CAUTION = 1.7
"""Intervals are widened by this before a point is dropped: 3.3 standard errors, or one mistake in 2,000."""

_NO_DECK: tuple[Code, ...] = ("bad count", "runs out", "given never holds", "given not met")
"""The faults for which the parameters are to blame, and not the model."""
_FEW = 8
"""So few contenders go straight to the last round, because each round may compile them again."""


@dataclass
class Race:
    request: Request
    answer: Answerer
    points: list[Point] = field(default_factory=list)
    results: dict[int, Result] = field(default_factory=dict)
    """The latest of each point, by its place in `points`."""
    skipped: dict[int, InputError] = field(default_factory=dict)
    _rounds: dict[int, int] = field(default_factory=dict)
    """The furthest that each point has been in."""
    _simulates: bool | None = None

    @cached_property
    def goal(self) -> Goal:
        """There must be a result."""
        return self.request.goal(list(self.results.values()))

    def enter(self, points: Sequence[Point]) -> None:
        """Answer more points, once. At first both ends go ahead, to catch a wrong label and see if counting works."""
        new = range(len(self.points), len(self.points) + len(points))
        self.points += points
        if self._simulates is None:
            for order in (new, reversed(new)):
                for index in order:
                    self._run([index], 0, simulate=False)
                    if index in self.results:
                        break
            if not self.results:
                self._retry_rare()
            if self.results:
                self._simulates = self._all_simulated(list(self.results))
        self._run(new, 0, bool(self._simulates))
        self._retry_rare()

    def check_any(self, tried_all: bool = True) -> None:
        if not self.results:
            first = min(self.skipped.values(), key=lambda error: error.code != "given not met")
            failure = "could be measured" if first.code == "given not met" else "makes a deck"
            which = "no combination" if tried_all else f"none of the {len(self.skipped):,} combinations tried"
            raise amended(first, before=f"{which} {failure}: ")

    def narrow(self) -> None:
        for round in range(1, LAST_ROUND + 1):
            contenders = self._contenders(self.goal)
            if round == LAST_ROUND or len(contenders) > _FEW:
                self._run(contenders, round, self._all_simulated(contenders))

    def confirm(self, leaders: int, also: Sequence[int] = ()) -> None:
        """The trials that picked the leaders flatter them, so the figures that are shown come from others."""
        for places in (leaders, leaders, *[1] * len(self.results)):
            shown = [i for i in dict.fromkeys([*self.order()[:places], *also]) if i in self.results]
            due = [i for i in shown if self.goal.is_simulated(self.results[i]) and self._rounds[i] < CONFIRMING]
            if not due:
                return
            self._run(due, CONFIRMING, self._all_simulated(due))

    def order(self, among: Iterable[int] | None = None) -> list[int]:
        """Those that have a result, best first."""
        indexes = self.results if among is None else filter(self.results.__contains__, among)
        return sorted(indexes, key=lambda index: (self.goal.rank(self.results[index]), index))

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

    def _all_simulated(self, indexes: list[int]) -> bool:
        return all(_only_simulated(self.results[index], self.goal) for index in indexes)

    def _retry_rare(self) -> None:
        """A `given` that no play of a short simulation met may only be rare."""
        rare = [index for index, error in self.skipped.items() if error.code == "given not met"]
        self._run(sorted(rare), LAST_ROUND)

    def _run(self, indexes: Iterable[int], round: int, simulate: bool = True) -> None:
        """Leaves out those that have been in this round."""
        if due := [index for index in indexes if self._rounds.get(index, -1) < round]:
            points = [self.points[index] for index in due]
            self.answer(points, round, simulate, lambda position, outcome: self._hear(due[position], round, outcome))

    def _hear(self, index: int, round: int, outcome: Result | InputError) -> None:
        self._rounds[index], earlier = round, self.results.get(index)
        if isinstance(outcome, Result):
            is_less = earlier and outcome.cut_short and (outcome.trials or 0) < (earlier.trials or 0)
            if round == CONFIRMING or not is_less:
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
