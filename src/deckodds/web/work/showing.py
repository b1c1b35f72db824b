"""Lays results out for the page."""

import pickle
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from deckodds import Answer, InputError, Result, Sweep
from deckodds.explain.play.story import Play
from deckodds.explain.working.build import MOST_QUESTIONS, Working
from deckodds.explain.working.findings import Explained
from deckodds.render import cells, write
from deckodds.render.document import Block, Column, Heading, Table, Text
from deckodds.render.numbers import plural
from deckodds.render.plot.choose import panels
from deckodds.render.plot.panels import Bars
from deckodds.render.report import convergence_tables, findings, how_answered
from deckodds.render.values import settings, visible
from deckodds.web.updates import Figure, Shown
from deckodds.web.wording import failure, for_page
from deckodds.web.work.charts import chart

MOST_FIGURES = 6
MOST_CHARTS = 12
MOST_CELLS = 10_000
"""Of all the tables together."""
MOST_LABELS = 200
MOST_WARNINGS = 10
MOST_PRINTED = 200_000
"""Characters."""


class Kept(NamedTuple):
    """The results behind an answer."""

    points: Sweep
    """Those that the other views can be of."""
    exported: Sweep


def shown(results: Sweep, in_full: Sweep | None = None) -> Shown:
    """Everything about the results: the main figures, the charts that fit them, and the tables."""
    lead = figures(results[0]) if len(results) == 1 else []
    pictures = [panel for panel in panels(results) if not (lead and isinstance(panel, Bars) and not panel.title)]
    blocks = findings(results)
    if len(pictures) > MOST_CHARTS:
        blocks.insert(0, Text(f"These are the first {MOST_CHARTS} of {len(pictures):,} charts.", quiet=True))
    if lead and len(blocks) == 1 and all(answer.kind == "boolean" and not answer._by for answer in results[0].answers):
        blocks = []  # The figures say it all.
    skipped = [f"Left out {settings(params)}: {for_page(error.message, True)}" for params, error in results.skipped]
    return Shown(
        mark=mark(results),
        caption=" ".join(map(for_page, how_answered(results))),
        figures=lead,
        charts=[chart(panel) for panel in pictures[:MOST_CHARTS]],
        html=as_html(blocks),
        warnings=_some([*(for_page(warning, in_model=True) for warning in results.warnings), *skipped]),
        has_choices=any(result.seen is not None and result.method != "simulate" for result in results),
        yes_or_no=[answer.label for answer in results[0].answers if answer.kind == "boolean" and not answer.is_average][
            :MOST_LABELS
        ],
        points=[settings({name: r.params.get(name) for name in results.varied}) for r in results if results.varied],
        results=pickle.dumps(Kept(in_full or Sweep(results), Sweep(results))),
    )


def with_body(results: Sweep, body: Sequence[Block], warnings: Sequence[str]) -> Shown:
    """Only these blocks, in place of the usual report."""
    return Shown(
        mark=mark(results), html=as_html(body), warnings=warnings, results=pickle.dumps(Kept(results, results))
    )


def dealt(hand: Sequence[str], wants: Mapping[str, bool]) -> Shown:
    """One hand, and which wants it meets."""
    rows = [(str(copies), name) for name, copies in Counter(hand).most_common()]
    blocks: list[Block] = [Heading(f"A hand of {plural(len(hand), 'card')}, dealt at random")]
    blocks.append(Table([Column("copies", "right"), Column("card", strong=True)], rows))
    if wants:
        met = [(label, "yes" if holds else "no") for label, holds in wants.items()]
        blocks.append(Table([Column("want"), Column("met", strong=True)], met))
    return Shown(html=as_html(blocks))


def played(play: Play) -> Shown:
    printed = "\n".join(play.printed)
    printed = printed[:MOST_PRINTED] + "\nThe rest is too long to show here." * (len(printed) > MOST_PRINTED)
    return Shown(
        html=as_html(replace(play, error=None)._blocks()),
        warnings=_some([for_page(warning, in_model=True) for warning in play.warnings]),
        printed=visible(printed, keep="\n\t"),
        fault=failure(play.error, in_model=True) if play.error else None,
    )


def working_without_program(result: Result) -> Shown:
    """For a model that the compiler does not take."""
    if result.method == "simulate":
        explained = tuple(map(Explained, result.answers[:MOST_QUESTIONS]))
        return Shown(html=as_html(Working(result, explained, ())._blocks()))
    how = "Python played the model in every way that it can go, and added up the chances of the plays with each answer."
    why = f"A working case by case needs the compiler, which stopped at {result.why_plain}."
    return Shown(html=as_html([Heading("Counted play by play"), Text(how), Text(why, quiet=True)]))


def converging(result: Result) -> Shown:
    """Only how the estimates closed in, where there are any to follow."""
    tables = list(convergence_tables(result.convergence)) if result.convergence else []
    if not tables:
        raise InputError("convergence follows a chance or a mean", hint="ask a yes-or-no question, or for a number")
    return replace(shown(Sweep([result])), figures=(), html=as_html(tables), results=b"")


def mark(results: Sweep) -> str:
    methods = {answer.method for result in results for answer in result.answers}
    if "simulate" in methods:
        return "Partly simulated" if len(methods) > 1 else "Simulated"
    return "Numeric" if "numeric" in methods else "Exact"


def figures(result: Result) -> list[Figure]:
    """Each chance and mean, unless there are too many to take in."""
    answers = [answer for answer in result.answers if answer.kind != "other" and not answer._by]
    return [figure(answer) for answer in answers] if len(answers) <= MOST_FIGURES else []


def figure(answer: Answer) -> Figure:
    if not answer.reached:
        return Figure(answer.label, cells.NOT_REACHED, ())
    interval = cells.INTERVALS.get(answer.method)
    if answer.kind == "number":
        label, value = f"{answer.label}, on average", cells.mean(answer)
        details = [cells.exact_mean(answer) if answer.exact else f"{interval} {cells.mean_span(answer)}"]
    else:
        yes = cells.yes(answer)
        label, value = answer.label, cells.chance(answer, yes, 2 if answer.exact else None)
        details = [cells.ratio(answer, yes) if answer.exact else f"{interval} {cells.span(answer, yes)}"]
        details.append(cells.rarity(answer, yes))
    details += ["in one equilibrium"] * answer.in_one_equilibrium
    if cells.is_skipped(answer):
        details.append(f"asked in {cells.reach(answer)} of plays")
    return Figure(label, value, [detail for detail in details if detail not in (value, f"{interval} ")])


def as_html(blocks: Sequence[Block]) -> str:
    """Escaped, and cut to what a browser shows quickly."""
    return write(list(_cut(blocks)), "html") if blocks else ""


def _cut(blocks: Sequence[Block]) -> Iterator[Block]:
    room = MOST_CELLS
    for block in blocks:
        if not isinstance(block, Table):
            yield block._replace(text=for_page(block.text)) if isinstance(block, Text) else block
            continue
        fit = max(1, room // max(1, len(block.columns)))
        yield block._replace(rows=block.rows[:fit])
        room -= len(block.columns) * len(block.rows)
        if room < 0:
            yield Text("The rest is too long to show here.", quiet=True)
            return


def _some(warnings: Sequence[str]) -> list[str]:
    more = len(warnings) - MOST_WARNINGS
    return [*warnings[:MOST_WARNINGS], *([f"And {more:,} more warnings."] if more > 0 else [])]
