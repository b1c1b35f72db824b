"""The jobs that the page asks a worker for. Each yields updates."""

import io
import pickle
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from deckodds import DeckoddsError, Model, Sweep, questions
from deckodds.control import Progress
from deckodds.questions.chances import chances
from deckodds.render import Readable, render
from deckodds.render.plot.choose import panels
from deckodds.render.plot.panels import Curves
from deckodds.render.values import settings as in_words
from deckodds.web.limits import Limits
from deckodds.web.state import MODEL_NAME, Draft, Question, Request, first_question
from deckodds.web.updates import Download, Parameters, Shown
from deckodds.web.work import asking, settings, showing
from deckodds.web.work.charts import chart

ESTIMATE_TRIALS = 100_000
ESTIMATE_SECONDS = 3
CONVERGENCE_TRIALS = 1_000_000
_QUICK_POINT = 0.1
"""Seconds for one point of a curve, below which the whole curve is soon there."""


class Setting(NamedTuple):
    """What every job runs under."""

    limits: Limits
    progress: Progress

    def options(self, **changes: object) -> dict[str, Any]:
        return {"jobs": self.limits.jobs, "time_limit": self.limits.seconds, "progress": self.progress, **changes}


def answer(setting: Setting, request: Request) -> Iterator[object]:
    """First what the form needs to know, which an error later on does not take back. Then the results."""
    if isinstance(request, Question):
        yield from _answer_question(setting, request)
        return
    model = _model(request)
    defaults = model.defaults
    yield Parameters(settings.parameters(defaults))
    values = settings.values(request.params, defaults)
    yield showing.shown(_sweep(model, values, setting.options(method=request.method)))


def _answer_question(setting: Setting, question: Question) -> Iterator[object]:
    source = asking.read_deck(question)
    yield asking.described(question, source.reading)
    deck, seen = source.deck.deck, asking.cards_seen(question)
    wants = asking.wants(question, deck)
    # The deck goes in as a parameter, so that its file is not read a second time.
    model = Model(questions.write_model(replace(source.deck, expression="param(Pile())"), wants, [seen]), files={})
    given = {name: deck for name in model.defaults if name != questions.SEEN}

    def at(points: list[int]) -> Sweep:
        results = model.sweep({questions.SEEN: points}, given, **setting.options())
        return Sweep(replace(result, params={questions.SEEN: n}) for n, result in zip(points, results, strict=True))

    first = at([seen])
    if not wants:
        yield showing.with_body(first, list(chances(first, deck)))
        return
    preview = showing.shown(first)
    yield replace(preview, figures_only=bool(preview.figures) and first[0].seconds < _QUICK_POINT)
    points = asking.curve(seen, deck)
    results = at(points)
    result = results[points.index(seen)]
    charts = [
        chart(panel._replace(across="cards seen"), seen)
        if isinstance(panel, Curves) and panel.across == questions.SEEN
        else chart(panel)
        for panel in panels(results)
    ]
    figures = showing.figures(result) or [showing.figure(result.answers[0])]
    yield replace(showing.shown(results), figures=figures, charts=charts)


def estimate(setting: Setting, request: Request) -> Iterator[Shown]:
    """A short simulation, to look at while a count runs."""
    model, values = _prepared(request)
    seconds = min(ESTIMATE_SECONDS, setting.limits.seconds)
    options = setting.options(method="simulate", trials=ESTIMATE_TRIALS, time_limit=seconds, jobs=1)
    yield showing.shown(_sweep(model, values, options))


def convergence(setting: Setting, request: Request) -> Iterator[Shown]:
    model, params, note = _one_point(request)
    result = model.run(params, **setting.options(convergence=True, trials=CONVERGENCE_TRIALS))
    page = showing.converging(result)
    yield replace(page, caption=f"{page.caption} {note}")


def working(setting: Setting, request: Request) -> Iterator[Shown]:
    model, params, note = _one_point(request)
    method = request.method if isinstance(request, Draft) else "auto"
    found = model.explain(params, method=method, time_limit=setting.limits.seconds, progress=setting.progress)
    yield _document(found, note)


def strategy(setting: Setting, request: Request) -> Iterator[Shown]:
    model, params, note = _one_point(request)
    found = model.strategy(params, **setting.options())
    yield replace(_document(found, note), download=Download("strategy.csv", found.to_csv().encode()))


def play(setting: Setting, request: Request, seed: int, where: str) -> Iterator[Shown]:
    model, params, note = _one_point(request)
    found = model.play(
        params, seed=seed, where=where or None, time_limit=setting.limits.seconds, progress=setting.progress
    )
    yield _document(found, note)


def open_as_model(setting: Setting, question: Question) -> Iterator[Draft]:
    yield asking.as_draft(question, asking.read_deck(question))


def export(setting: Setting, pickled: bytes, format: str) -> Iterator[Download]:
    """`pickled` comes from an earlier job, by way of the server's memory and never of the browser."""
    results: Sweep = pickle.loads(pickled)
    if format == "png":
        picture = io.BytesIO()
        results.plot().savefig(picture, format="png", dpi=150, bbox_inches="tight")
        yield Download("odds.png", picture.getvalue())
    else:
        yield Download(f"odds.{format}", render(results, format).encode())


def warm_up(setting: Setting) -> None:
    """Import and run what a first job would."""
    for job in (answer, estimate):
        with suppress(DeckoddsError):  # Where native code cannot be made, counts still work.
            list(job(setting, first_question()))


def _model(draft: Draft) -> Model:
    asking.check_length(draft.text, "use deckodds run")
    return Model(draft.text, name=MODEL_NAME, files=draft.files)


def _prepared(request: Request) -> tuple[Model, dict[str, list[object]]]:
    draft = request if isinstance(request, Draft) else asking.as_draft(request, asking.read_deck(request))
    model = _model(draft)
    return model, settings.values(draft.params, model.defaults)


def _sweep(model: Model, values: dict[str, list[object]], options: dict[str, Any]) -> Sweep:
    """A sweep may run past the values that make sense, as long as some do."""
    results = model.sweep(values, skip_invalid=True, **options)
    if not results:
        raise results.skipped[0][1]
    return results


def _one_point(request: Request) -> tuple[Model, dict[str, object], str]:
    """The first point of a sweep, and a note that says so."""
    model, values = _prepared(request)
    swept = {name: column[0] for name, column in values.items() if len(column) > 1}
    note = f"This is the sweep's first point: {in_words(swept)}." if swept else ""
    return model, {name: column[0] for name, column in values.items()}, note


def _document(view: Readable, note: str) -> Shown:
    return Shown(caption=note, html=showing.as_html(view._blocks()))
