"""Lays a ranking out for people, and gives its fields in JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from deckodds.render import cells
from deckodds.render.document import Block, Cell, Column, Heading, Text, table_of
from deckodds.render.measures import Measure, measures
from deckodds.render.numbers import plural
from deckodds.render.report import method_and_settings
from deckodds.render.values import settings, shown
from deckodds.results import Result
from deckodds.search.goals import Goal

if TYPE_CHECKING:
    from deckodds.search.ranking import Ranking

_MOST_FIGURES = 4


def report(ranking: Ranking, warnings: bool, doubts: bool = True) -> list[Block]:
    """The verdict and the table. `warnings` are the model's, and `doubts` the search's own."""
    best = ranking.best
    blocks: list[Block] = [Heading(f"Best: {ranking._name(best)}" if best else "No combination qualifies")]
    blocks.append(Text(_aim(ranking._goal) + ("" if best else " These come nearest:")))
    blocks.append(table_of(list(_columns(ranking))))
    if best and ranking.tied and all(result.method == "exact" for result in (best, *ranking.tied)):
        order = "; the one with most room above the requirements is first" if ranking._goal.requirements else ""
        blocks.append(Text(f"{len(ranking.tied) + 1:,} combinations tie for the best{order}."))
    blocks += [Text(doubt[0].upper() + doubt[1:] + ".") for doubt in ranking._doubts if doubts]
    blocks += [Text(line, quiet=True) for line in _how(ranking)]
    return blocks + [Text(f"Warning: {warning}") for warning in ranking.tried.warnings if warnings]


def fields(ranking: Ranking) -> dict[str, object]:
    counts = {"tried": len(ranking.tried), "skipped": len(ranking.skipped), "qualified": ranking.qualified}
    return {"search": counts | {"tied": len(ranking.tied)}}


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
    yield f"Tried {plural(len(tried), 'combination')}{met}."
    if ranking.skipped:
        params, error = ranking.skipped[0]
        place = f"{error.place}: " if error.place else ""
        example = f"{settings(params)} ({place}{error.message})"
        yield f"Skipped {len(ranking.skipped):,} that made no deck, such as {example}."
    yield method_and_settings(tried)
    if any(result.method == "simulate" for result in ranking):
        trials = plural(ranking[0].trials or 0, "fresh trial")
        confirmed = f"The first was confirmed on {trials}, seed {ranking[0].seed}. " if ranking._confirmed else ""
        yield f"{confirmed}± gives the 95% interval."
