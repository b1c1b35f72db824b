"""Answers the quick question, beside what is pinned."""

import pickle
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from deckodds import Result, Sweep
from deckodds.answers.tally import Tally
from deckodds.decks.listing import some
from deckodds.questions import SEEN, Asked, compare
from deckodds.questions.chances import chances
from deckodds.questions.conditions import Condition, Joined
from deckodds.render.differences import change_text, of_chances
from deckodds.render.document import Column, Table, Text
from deckodds.render.measures import Measure
from deckodds.render.numbers import plural
from deckodds.render.plot.panels import Curves, Line, Mark
from deckodds.web.state import Question
from deckodds.web.updates import Chart, Shown
from deckodds.web.wording import sentence
from deckodds.web.work import asking, decks, showing
from deckodds.web.work.charts import COLOURS, chart

NOW, LISTED = "now", "as listed"
_QUICK_POINT = 0.1
"""Seconds for one point of a curve, below which the whole curve is soon there."""


class _Curve(NamedTuple):
    asked: Asked
    result: Result
    """For the cards drawn."""
    results: Sweep

    @property
    def lead(self) -> Tally:
        return self.result.answers[0]


def answer(question: Question, options: dict[str, Any]) -> Iterator[object]:
    source = decks.read_deck(question)
    yield decks.described(source)
    seen, asked = asking.cards_seen(question), asking.asked(question, source)
    first = asked.answer([seen], **options)
    warnings = [f"{sentence(warning)}." for warning in asked.source.warnings]
    if not asked.wants:
        warnings += ["To compare with what is pinned, add a want."] * bool(question.pins)
        yield showing.with_body(first, list(chances(first, asked.deck)), warnings)
        return
    figures = showing.figures(first[0]) or [showing.figure(first[0].answers[0])]
    preview = replace(showing.shown(first), figures=figures, warnings=warnings)
    yield replace(preview, figures_only=first[0].seconds < _QUICK_POINT)
    now = _curve(asked, first[0], options)
    others = {name: _earlier(name, other, options) for name, other in _compared(question).items()}
    lines = [_line(label, label, now.results) for label in now.result]
    charts = [_chart(lines[at : at + len(COLOURS)], seen) for at in range(0, len(lines), len(COLOURS))]
    kept = pickle.dumps(showing.Kept(first, now.results))
    page = replace(showing.shown(now.results), figures=figures, warnings=warnings, points=(), charts=charts)
    yield _beside(page, others, now) if others else replace(page, results=kept)


def _curve(asked: Asked, result: Result, options: dict[str, Any]) -> _Curve:
    seen = result.params[SEEN]
    points = [size for size in asking.curve(seen, asked.sizes) if size != seen]
    found = [result, *(asked.answer(points, **options) if points else ())]
    return _Curve(asked, result, Sweep(sorted(found, key=lambda each: each.params[SEEN])))


def _compared(question: Question) -> dict[str, Question]:
    named = {LISTED: replace(question, changes={})} if question.changes else {}
    for pin in question.pins:
        name = pin.name.strip() or "pinned"
        while name in (*named, NOW):
            name += "′"  # noqa: RUF001
        named[name] = pin.question
    return named


def _earlier(name: str, question: Question, options: dict[str, Any]) -> _Curve:
    with compare.about(name):
        asked = asking.asked(question, decks.read_deck(question))
        return _curve(asked, asked.answer([asking.cards_seen(question)], **options)[0], options)


def _line(name: str, label: str, results: Sweep) -> Line:
    measure = Measure(label, "yes")
    marks = (Mark(float(measure.number(r) or 0), measure.interval(r), measure.text(r)) for r in results)
    return Line(name, [(result.params[SEEN], mark) for result, mark in zip(results, marks, strict=True)])


def _chart(lines: list[Line], seen: int, title: str = "") -> Chart:
    return chart(Curves(title or (lines[0].name if len(lines) == 1 else ""), "cards seen", True, lines), seen)


def _beside(page: Shown, others: Mapping[str, _Curve], now: _Curve) -> Shown:
    every = {**others, NOW: now}
    rows = [
        (
            name,
            Measure(each.lead.label, "yes").text(each.result),
            "" if each is now else change_text(of_chances(each.lead, now.lead)),
            "" if each is now else _differences(each, now),
        )
        for name, each in every.items()
    ]
    columns = [Column("answer"), Column("chance", "point"), Column("change to now", "point", strong=True)]
    blocks = Table([*columns, Column("how it differs from now")], rows), Text("A change is in percentage points.", True)
    lines = [_line(name, each.lead.label, each.results) for name, each in every.items()]
    together = compare.as_one({name: each.results for name, each in every.items()})
    doubts = [f"{name}: {warning}." for name, each in others.items() for warning in each.asked.source.warnings]
    return replace(
        page,
        mark=showing.mark(together),
        comparison=showing.as_html(blocks),
        charts=[_chart(lines, now.result.params[SEEN], "Compared, by cards seen"), *page.charts],
        warnings=[*page.warnings, *doubts],
        results=pickle.dumps(showing.Kept(Sweep([now.result]), together)),
    )


def _differences(other: _Curve, now: _Curve) -> str:
    then, held = other.asked.deck.by_name(), now.asked.deck.by_name()
    counts = some(f"{then[name] - held[name]:+,} {name}" for name in {**then, **held} if then[name] != held[name])
    said = [counts or "other attributes" * (other.asked.deck != now.asked.deck)]
    said += [theirs for theirs, ours in zip(_in_words(other), _in_words(now), strict=True) if theirs != ours]
    regrouped = not any(said) and other.asked.wants != now.asked.wants
    return "; ".join(filter(None, said)) or ("other cards in a group" if regrouped else "in nothing")


def _in_words(curve: _Curve) -> tuple[str, str, str]:
    def spelt(want: Condition) -> str:
        return (
            "; or ".join(part.label for part in want.parts)
            if isinstance(want, Joined) and want.how == "or"
            else want.label
        )

    rule = curve.asked.mulligan
    keep = rule and f"{plural(rule.times, 'mulligan')} of {rule.opening} for {' and '.join(map(spelt, rule.keep))}"
    wants = " and ".join(map(spelt, curve.asked.wants)) or curve.lead.label
    return f"{curve.result.params[SEEN]:,} drawn", f"wants {wants}", keep or "no mulligan"
