"""What a search gives back."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from deckodds.errors import InputError
from deckodds.render.document import Block
from deckodds.render.numbers import plural
from deckodds.render.values import settings
from deckodds.results import Result, Sweep
from deckodds.search.goals import Goal
from deckodds.search.race import runs_out

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NAMED = 3


class Ranking(Sweep):
    """The best few results, best first. If none meets the requirements, these are the nearest and `best` is None."""

    def __init__(
        self,
        goal: Goal,
        results: Sequence[Result],
        skipped: Sequence[tuple[Mapping[str, Any], InputError]],
        top: int,
        cut_short: str | None = None,
    ) -> None:
        self._goal = goal
        self.tried = Sweep(results, skipped)
        """Every combination that made a deck, in the order given, with its latest figures."""
        self._varied = self.tried.varied or tuple(name for name in (skipped[0][0] if skipped else ()))
        ranked = sorted(results, key=goal.rank)
        qualified = [result for result in ranked if goal.qualifies(result)]
        self.qualified = len(qualified)
        """How many meet the requirements."""
        self.tied = Sweep(self._tied(qualified))
        """The others that are as good as the best, or that the trials could not tell from it."""
        self._confirmed = not cut_short and ranked[0].method == "simulate"
        self._doubts = self._close_calls(ranked) + _shortages(skipped)
        if cut_short:
            self._doubts.append(f"{cut_short} ended the search before the leaders were confirmed")
        doubts = (*self._failure(), *self._doubts)
        shown = (qualified or ranked)[:top]
        super().__init__((replace(result, warnings=(*result.warnings, *doubts)) for result in shown), skipped)

    @property
    def best(self) -> Result | None:
        return self[0] if self.qualified else None

    def plot(self, file: str | os.PathLike[str] | None = None) -> Figure:
        """The figures of the goal and the requirements, over every combination."""
        labels = {figure.name for figure in self._goal.figures if not figure.is_parameter}
        kept = (replace(r, answers=tuple(a for a in r.answers if a.label in labels or not labels)) for r in self.tried)
        return Sweep(kept).plot(file)

    def __str__(self) -> str:
        from deckodds.render import write

        return write(self._blocks(warnings=True), "table").rstrip("\n")

    def _repr_html_(self) -> str:
        from deckodds.render import write

        return write(self._blocks(warnings=True), "html")

    def _blocks(self, warnings: bool) -> list[Block]:
        from deckodds.search.report import report

        return report(self, warnings)

    def _name(self, result: Result) -> str:
        return settings({name: result.params.get(name) for name in self._varied}) or "the one combination"

    def _names(self, results: Sequence[Result]) -> str:
        more = f"; and {len(results) - _NAMED:,} more" if len(results) > _NAMED else ""
        return "; ".join(map(self._name, results[:_NAMED])) + more

    def _failure(self) -> list[str]:
        if self.qualified:
            return []
        goal = self._goal
        if all(goal.figure.of(result) is None for result in self.tried) or not goal.requirements:
            return [f"no combination qualifies: no play reaches {goal.figure.name!r}"]
        return [f"no combination meets {' and '.join(each.text for each in goal.requirements)}; these are the nearest"]

    def _tied(self, qualified: list[Result]) -> list[Result]:
        if not qualified:
            return []
        bar = self._goal.score(qualified[0]).low
        return [result for result in qualified[1:] if self._goal.score(result).high >= bar]

    def _close_calls(self, ranked: list[Result]) -> list[str]:
        """What the error of simulated figures leaves open."""
        goal, best, calls = self._goal, ranked[0], []
        more = "raise --trials to settle it"
        scores = (goal.score(result) for result in (best, *self.tied))
        if self.tied and any(score.low != score.high for score in scores):
            others = f"{plural(len(self.tied), 'other')} ({self._names(self.tied)})"
            calls.append(
                f"the leaders cannot be told apart: {self._name(best)} is within the error of {others}; {more}"
            )
        for requirement in goal.requirements if self.qualified else ():
            if not requirement.is_settled(best):
                calls.append(f"for {self._name(best)}, {requirement.text} is within the error, so it may fail; {more}")
        bar = goal.score(best).value if self.qualified else None
        missed = [r for r in ranked[self.qualified :] if r.method == "simulate" and goal.may_qualify(r)]
        if missed := [result for result in missed if bar is None or goal.score(result).high > bar]:
            calls.append(f"the requirements are missed only within the error by {self._names(missed)}; {more}")
        return calls


def _shortages(skipped: Sequence[tuple[Mapping[str, Any], InputError]]) -> list[str]:
    """One remark for each place where a pile ran out, since that could hide a mistake."""
    by_place: dict[str, list[tuple[Mapping[str, Any], InputError]]] = {}
    for params, error in skipped:
        if runs_out(error):
            by_place.setdefault(str(error.place), []).append((params, error))
    return [
        f"a pile runs out at {place} in {plural(len(same), 'skipped combination')}, "
        f"such as {settings(same[0][0])} ({same[0][1].message})"
        for place, same in by_place.items()
    ]
