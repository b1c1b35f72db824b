"""What a search gives back, and how that is laid out for people."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from deckodds.advice import Phrase
from deckodds.errors import InputError
from deckodds.render import cells
from deckodds.render.as_json import plain, run_fields
from deckodds.render.differences import between, change_text
from deckodds.render.document import Block, Cell, Column, Heading, Text, table_of
from deckodds.render.measures import Measure, measures
from deckodds.render.numbers import decimal, plural
from deckodds.render.report import method_and_settings, notes_on_play
from deckodds.render.values import settings, shown
from deckodds.results import Result, Sweep
from deckodds.runs.search.goals import Goal

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NAMED = 3
_MOST_FIGURES = 4


class Ranking(Sweep):
    """The best few results, best first. If none meets the requirements, these are the nearest and `best` is None."""

    def __init__(
        self,
        goal: Goal,
        results: Sequence[Result],
        skipped: Sequence[tuple[Mapping[str, Any], InputError]],
        top: int,
        cut_short: str | None = None,
        untried: int = 0,
        unchanged: Result | None = None,
    ) -> None:
        """`unchanged` is the deck as it is, where the others are its swaps."""
        self._goal, self._unchanged = goal, unchanged
        self.untried = untried
        """How many combinations a climb or the time limit left out. Any of them may be better than `best`."""
        self.tried = Sweep(results, skipped)
        """Every combination that made a deck, in the order given, with its latest figures."""
        self._varied = self.tried.varied or tuple(name for name in (skipped[0][0] if skipped else ()))
        ranked = sorted(results, key=goal.rank)
        qualified = [result for result in ranked if goal.qualifies(result)]
        self.qualified = len(qualified)
        """How many meet the requirements."""
        self.tied = Sweep(self._tied(qualified))
        """The others that are as good as the best, or that the trials could not tell from it."""
        self._confirmed = not cut_short and goal.is_simulated(ranked[0])
        self._unmeasured = [params for params, error in skipped if error.code == "given not met"]
        self._doubts = self._close_calls(ranked) + _shortages(skipped)
        if rare := self._unmeasured:
            self._doubts.append(
                f"the search cannot tell which is best: no trial met the `given` in "
                f"{plural(len(rare), 'combination')}, such as {settings(rare[0])}; raise --trials or use --method exact"
            )
        if cut_short:
            before = "every combination was tried" if untried else "the leaders were confirmed"
            self._doubts.append(f"{cut_short} ended the search before {before}")
        doubts = (*self._failure(), *self._doubts)
        self._shown = shown = (qualified or ranked)[:top]
        super().__init__((replace(result, warnings=(*result.warnings, *doubts)) for result in shown), skipped)

    @property
    def best(self) -> Result | None:
        return self[0] if self.qualified else None

    def plot(self, file: str | os.PathLike[str] | None = None) -> Figure:
        """The figures of the goal and the requirements, over every combination."""
        labels = {figure.name for figure in self._goal.figures if not figure.is_parameter}
        kept = (replace(r, answers=tuple(a for a in r.answers if a.label in labels or not labels)) for r in self.tried)
        return Sweep(kept).plot(file)

    def _blocks(self) -> list[Block]:
        return report(self, warnings=True)

    def _name(self, result: Result) -> str:
        if self._unchanged and self._varied:
            return str(result.params[self._varied[0]])
        return settings({name: result.params.get(name) for name in self._varied}) or "the one combination"

    def _names(self, results: Sequence[Result]) -> str:
        more = f"; and {len(results) - _NAMED:,} more" if len(results) > _NAMED else ""
        return "; ".join(map(self._name, results[:_NAMED])) + more

    @property
    def _none(self) -> str:
        return "no combination that was tried" if self.untried else "no combination"

    def _failure(self) -> list[str]:
        if self.qualified:
            return []
        goal, none = self._goal, self._none
        if all(goal.figure.of(result) is None for result in self.tried) or not goal.requirements:
            return [f"{none} qualifies: no play reaches {goal.figure.name!r}"]
        return [f"{none} meets {' and '.join(each.text for each in goal.requirements)}; these are the nearest"]

    def _tied(self, qualified: list[Result]) -> list[Result]:
        if not qualified:
            return []
        bar = self._goal.score(qualified[0]).low
        return [result for result in qualified[1:] if self._goal.score(result).high >= bar]

    def _close_calls(self, ranked: list[Result]) -> list[str]:
        """What the error of simulated figures leaves open."""
        goal, best, calls = self._goal, ranked[0], []
        is_simulated = any(map(goal.is_simulated, ranked))
        more = "raise --trials to settle it" if is_simulated else "use --method exact to settle it"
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
        missed = [r for r in ranked[self.qualified :] if r.method != "exact" and goal.may_qualify(r)]
        if missed := [result for result in missed if bar is None or goal.score(result).high > bar]:
            calls.append(f"the requirements are missed only within the error by {self._names(missed)}; {more}")
        return calls


def _shortages(skipped: Sequence[tuple[Mapping[str, Any], InputError]]) -> list[str]:
    """One remark for each place where a pile ran out, since that could hide a mistake."""
    by_place: dict[str, list[tuple[Mapping[str, Any], InputError]]] = {}
    for params, error in skipped:
        if error.code == "runs out":
            by_place.setdefault(str(error.place), []).append((params, error))
    return [
        f"a pile runs out at {place} in {plural(len(same), 'skipped combination')}, "
        f"such as {settings(same[0][0])} ({same[0][1].message})"
        for place, same in by_place.items()
    ]


def report(ranking: Ranking, warnings: bool, doubts: bool = True) -> list[Block]:
    """The verdict and the table. `warnings` are the model's, and `doubts` the search's own."""
    best = ranking.best
    title = "Best of those that could be measured" if ranking._unmeasured else "Best"
    title = f"{'Best found' if ranking.untried else title}: {ranking._name(best)}" if best else ""
    blocks: list[Block] = [Heading(title or f"{ranking._none.capitalize()} qualifies")]
    blocks.append(Text(_aim(ranking._goal) + ("" if best else " These come nearest:")))
    blocks.append(table_of(list(_columns(ranking))))
    if best and ranking.tied and all(span.low == span.high for span in map(ranking._goal.score, (best, *ranking.tied))):
        order = "; the one with most room above the requirements is first" if ranking._goal.requirements else ""
        blocks.append(
            Text(f"{len(ranking.tied) + 1:,} combinations tie for the best{' found' * bool(ranking.untried)}{order}.")
        )
    if (unchanged := ranking._unchanged) and (measure := _measure(ranking)):
        points = "" if measure.of == "mean" else " A difference is from that, in percentage points."
        blocks.append(Text(f"With no swap it is {measure.text(unchanged)}.{points}"))
    blocks += [Text(doubt[0].upper() + doubt[1:] + ".") for doubt in ranking._doubts if doubts]
    blocks += [Text(line, quiet=True) for line in _how(ranking)]
    return blocks + [Text(Phrase("Warning: ", warning)) for warning in ranking.tried.warnings if warnings]


def fields(ranking: Ranking) -> dict[str, object]:
    counts = {"tried": len(ranking.tried), "skipped": len(ranking.skipped), "qualified": ranking.qualified}
    rare = {"unmeasured": len(ranking._unmeasured)} if ranking._unmeasured else {}
    untried = {"untried": plain(ranking.untried)} if ranking.untried else {}
    unchanged = {"unchanged": run_fields(ranking._unchanged)} if ranking._unchanged else {}
    return {"search": counts | {"tied": len(ranking.tied)} | rare | untried, **unchanged}


def _measure(ranking: Ranking) -> Measure | None:
    """That of the goal."""
    return next((measure for measure in measures(ranking) if measure.label == ranking._goal.figure.name), None)


def _aim(goal: Goal) -> str:
    name = goal.figure.name if goal.figure.is_parameter else f'"{goal.figure.name}"'
    aims = {"maximize": f"Highest {name}", "minimize": f"Lowest {name}", "closest": f"{name} closest to "}
    aim = aims[goal.aim] + (shown(goal.target) if goal.aim == "closest" else "")
    required = " and ".join(requirement.text for requirement in goal.requirements)
    return f"{aim}, with {required}." if required else f"{aim}."


def _columns(ranking: Ranking) -> Iterator[tuple[Column, Sequence[Cell]]]:
    goal = ranking._goal
    yield Column("rank", "right"), [str(place) for place in range(1, len(ranking) + 1)]
    for name in dict.fromkeys([*ranking._varied, *(figure.name for figure in goal.figures if figure.is_parameter)]):
        values = [result.params.get(name) for result in ranking]
        numeric = all(hasattr(value, "denominator") for value in values)
        yield Column(name, "point" if numeric else "left", strong=name == goal.figure.name), [*map(shown, values)]
    figures = {measure.label: measure for measure in measures(ranking) if measure.of != "outcome"}
    wanted = [figures.pop(f.name) for f in goal.figures if not f.is_parameter and f.name in figures]
    others = list(figures.values()) if len(wanted) + len(figures) <= _MOST_FIGURES else []
    for measure in (*wanted, *others):
        column = Column(measure.title, "point", spare=measure in others, strong=measure.label == goal.figure.name)
        yield column, [measure.text(result) for result in ranking]
        if ranking._unchanged and measure.label == goal.figure.name:
            changes = (r is not ranking._unchanged and between(ranking._unchanged, r, measure) for r in ranking._shown)
            yield Column("difference", "point"), [change_text(change) if change else "" for change in changes]
    if len(wanted) == 1 and not others:
        yield Column("fraction", spare=2), [_fraction(wanted[0], result) for result in ranking]


def _fraction(measure: Measure, result: Result) -> str:
    answer = measure.answer(result)
    if answer is None:
        return ""
    return cells.exact_mean(answer) if measure.of == "mean" else cells.ratio(answer, cells.yes(answer))


def _how(ranking: Ranking) -> Iterator[str]:
    tried = ranking.tried
    met = f", of which {ranking.qualified:,} qualified" if ranking._goal.requirements else ""
    if ranking.untried:
        size = len(tried) + len(ranking.skipped) + ranking.untried
        many = f"{size:,}" if size < 10**15 else f"about {decimal(size, 2)}"
        yield f"Tried {len(tried):,} of {many} combinations{met}. One that was not tried may be better."
    else:
        yield f"Tried {plural(len(tried), 'combination')}{met}."
    if no_deck := [(params, error) for params, error in ranking.skipped if error.code != "given not met"]:
        params, error = no_deck[0]
        place = f"{error.place}: " if error.place else ""
        example = f"{settings(params)} ({place}{error.message})"
        yield f"Skipped {len(no_deck):,} that made no deck, such as {example}."
    yield from notes_on_play(tried)
    yield method_and_settings(tried)
    if any(result.method == "simulate" for result in ranking):
        trials = plural(ranking[0].trials or 0, "fresh trial")
        confirmed = f"The first was confirmed on {trials}, seed {ranking[0].seed}. " if ranking._confirmed else ""
        yield f"{confirmed}± gives the 95% interval."
