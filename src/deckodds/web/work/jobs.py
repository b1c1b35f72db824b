"""The jobs that the page asks a worker for. Each yields updates.

A view is given `kept`, the pickled results of the answer that is shown, and the number of a point among them. They come
from an earlier job, by way of the server's memory and never of the browser.
"""

import pickle
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from deckodds import DeckoddsError, InputError, Model, Result, Strategy, Sweep
from deckodds.api import checked_control
from deckodds.control import Progress
from deckodds.explain.working.build import explain
from deckodds.explain.working.words import AUTHOR, Voice
from deckodds.questions import SEEN, Asked
from deckodds.render import render
from deckodds.web.limits import Limits
from deckodds.web.state import MODEL_NAME, Draft, Question, Request, first_question
from deckodds.web.updates import Download, KeepingDecisions, Opened, Parameters, Shown
from deckodds.web.work import asking, decks, quick, saving, settings, showing

ESTIMATE_TRIALS = 100_000
ESTIMATE_SECONDS = 3
CONVERGENCE_TRIALS = 1_000_000
_HAND = "the hand"


class Setting(NamedTuple):
    """What every job runs under."""

    limits: Limits
    progress: Progress

    def options(self, **changes: object) -> dict[str, Any]:
        return {"jobs": self.limits.jobs, **self.watched(), **changes}

    def watched(self) -> dict[str, Any]:
        return {"time_limit": self.limits.seconds, "progress": self.progress}


def answer(setting: Setting, request: Request, keeps_decisions: bool = True) -> Iterator[object]:
    """First what the form needs to know, which an error later on does not take back. Then the results."""
    if isinstance(request, Question):
        yield from quick.answer(request, setting.options())
        return
    model = _model(request)
    defaults = model.defaults
    yield Parameters(settings.parameters(defaults))
    values = settings.values(request.params, defaults)
    params = {name: column[0] for name, column in values.items()}
    is_one_count = request.method != "simulate" and all(len(column) == 1 for column in values.values())
    if keeps_decisions and is_one_count and _has_choices(model, params):
        yield KeepingDecisions()
        solved = model.strategy(params, **setting.options()).result
        yield showing.shown(Sweep([replace(solved, _decisions=())]), in_full=Sweep([solved]))
    else:
        yield showing.shown(_sweep(model, values, setting.options(method=request.method)))


def _has_choices(model: Model, params: dict[str, object]) -> bool:
    """The first test only spares most models a second compiling."""
    return "choose" in model.text and model._program(params).has_choices


def estimate(setting: Setting, request: Request) -> Iterator[Shown]:
    """A short simulation, to look at while a count runs."""
    seconds = min(ESTIMATE_SECONDS, setting.limits.seconds)
    options = setting.options(method="simulate", trials=ESTIMATE_TRIALS, time_limit=seconds, jobs=1)
    if isinstance(request, Question):
        results = _asked(request).answer([asking.cards_seen(request)], **options)
    else:
        model = _model(request)
        results = _sweep(model, settings.values(request.params, model.defaults), options)
    yield replace(showing.shown(results), mark="Quick estimate")


def convergence(setting: Setting, request: Request, kept: bytes, point: int) -> Iterator[Shown]:
    model, params, result = _at(request, kept, point)
    found = model.run(params, **setting.options(convergence=True, trials=CONVERGENCE_TRIALS, seed=result.seed))
    yield showing.converging(replace(found, params=result.params))


def working(setting: Setting, request: Request, kept: bytes, point: int) -> Iterator[Shown]:
    model, params, result = _at(request, kept, point)
    voice = Voice(_asked(request).words, lines=False) if isinstance(request, Question) else AUTHOR
    found = explain(model._program(params), result, checked_control(**setting.watched()), voice)
    yield Shown(html=showing.as_html(found._blocks()))


def strategy(setting: Setting, request: Request, kept: bytes, point: int) -> Iterator[Shown]:
    model, params, result = _at(request, kept, point)
    found = Strategy(result) if result._decisions else model.strategy(params, **setting.options())
    yield Shown(html=showing.as_html(found._blocks()), download=Download("strategy.csv", found.to_csv().encode()))


def play(setting: Setting, request: Request, kept: bytes, point: int, seed: int, where: str) -> Iterator[Shown]:
    options = {"seed": seed, "where": where or None, **setting.watched()}
    if isinstance(request, Draft):
        model, params, _ = _at(request, kept, point)
        yield Shown(html=showing.as_html(model.play(params, **options)._blocks()))
        return
    asked = _asked(request)
    model, params = asked.model([asking.cards_seen(request)], with_hand=_HAND)
    answers = dict(model.play(params, **options).answers)
    yield showing.dealt(answers.pop(_HAND), answers)


def open_as_model(setting: Setting, question: Question) -> Iterator[Opened]:
    yield Opened("model", asking.as_draft(question, decks.read_deck(question)))


def open_deck(setting: Setting, name: str, data: bytes) -> Iterator[Opened]:
    """The deck comes before any error in it, so that the visitor can open it all the same and correct it."""
    yield Opened("question", question := decks.opened(name, data))
    decks.read_deck(question)


def open_model(setting: Setting, name: str, data: bytes) -> Iterator[Opened]:
    opened = saving.opened(name, data)
    decks.check_length(opened.form.text, "use deckodds run")
    yield opened


def save_model(setting: Setting, draft: Draft) -> Iterator[Download]:
    yield saving.saved(draft)


def export(setting: Setting, kept: bytes, format: str) -> Iterator[Download]:
    if format not in ("csv", "json"):
        raise InputError("a download is CSV or JSON")
    yield Download(f"odds.{format}", render(pickle.loads(kept).exported, format).encode())


def warm_up(setting: Setting) -> None:
    """Import and run what a first job would."""
    for job in (answer, estimate):
        with suppress(DeckoddsError):  # Where native code cannot be made, counts still work.
            list(job(setting, first_question()))


def _model(draft: Draft) -> Model:
    decks.check_length(draft.text, "use deckodds run")
    return Model(draft.text, name=MODEL_NAME, files=draft.files)


def _asked(question: Question) -> Asked:
    return asking.asked(question, decks.read_deck(question))


def _sweep(model: Model, values: dict[str, list[object]], options: dict[str, Any]) -> Sweep:
    """A sweep may run past the values that make sense, as long as some do."""
    results = model.sweep(values, skip_invalid=True, **options)
    if not results:
        raise results.skipped[0][1]
    return results


def _at(request: Request, kept: bytes, point: int) -> tuple[Model, dict[str, object], Result]:
    """The model, and its parameters and result at that point."""
    points: Sweep = pickle.loads(kept).points
    result = points[min(point, len(points) - 1)]
    if isinstance(request, Question):
        return *_asked(request).model([result.params[SEEN]]), result
    typed = [name for name, value in request.params.items() if value.strip() and name in result.params]
    return _model(request), {name: result.params[name] for name in typed}, result
