"""The jobs that the page asks a worker for. Each yields updates.

A view is given `kept`, the pickled results of the answer that is shown, and the number of a point among them. They come
from an earlier job, by way of the server's memory and never of the browser.
"""

import pickle
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from deckodds import DeckoddsError, InputError, LimitError, Model, Result, Strategy, Sweep, __version__
from deckodds.api import checked_control
from deckodds.control import Progress
from deckodds.decks import memory_loader
from deckodds.decks.options import INDEXES
from deckodds.explain.working.build import explain
from deckodds.explain.working.words import AUTHOR, Voice
from deckodds.ir.program import Program
from deckodds.questions import SEEN, Asked
from deckodds.render import render
from deckodds.web.limits import QUICK_GAME_SECONDS, Limits
from deckodds.web.state import MODEL_NAME, Draft, Question, Request, first_question, uses_index
from deckodds.web.updates import Download, IndexFilled, Keeping, KeepingDecisions, Opened, Parameters, Portable, Shown
from deckodds.web.work import asking, decks, quick, saving, settings, showing

ESTIMATE_TRIALS = 100_000
ESTIMATE_SECONDS = 3
CONVERGENCE_TRIALS = 1_000_000
PLAIN_CONVERGENCE_TRIALS = 20_000
_COMPILING_SECONDS = 2
"""For the working of a simulation, which has little use for the program."""
_HAND = "the hand"


class Setting(NamedTuple):
    """What every job runs under."""

    limits: Limits
    progress: Progress

    def options(self, **changes: object) -> dict[str, Any]:
        return {"jobs": self.limits.jobs, **self.watched(), **changes}

    def watched(self) -> dict[str, Any]:
        return {"time_limit": self.limits.seconds, "progress": self.progress}


def answer(setting: Setting, request: Request, decisions: Keeping = "after a quick answer") -> Iterator[object]:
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
    if decisions != "never" and is_one_count and _has_choices(model, params):
        yield from _game(setting, model, params, tries_quickly=decisions == "after a quick answer")
    else:
        yield showing.shown(_sweep(model, values, setting.options(method=request.method)))


def _game(setting: Setting, model: Model, params: dict[str, object], tries_quickly: bool) -> Iterator[object]:
    """Keeping the decisions can treble the time, so a quick game is answered first. A slow one is solved only once.

    One with too many decisions reaches a limit early, which leaves time to answer it without them.
    """
    first = None
    if tries_quickly:
        with suppress(LimitError):
            first = model.run(params, **setting.options(time_limit=QUICK_GAME_SECONDS))
    if first is None:
        yield KeepingDecisions()
        solved = model.strategy(params, **setting.options(time_limit=setting.limits.seconds / 3)).result
        yield showing.shown(Sweep([replace(solved, _decisions=())]), in_full=Sweep([solved]))
        return
    yield (page := showing.shown(Sweep([first])))
    with suppress(LimitError):
        solved = model.strategy(params, **setting.options()).result
        yield replace(page, results=pickle.dumps(showing.Kept(Sweep([solved]), Sweep([first]))))


def _has_choices(model: Model, params: dict[str, object]) -> bool:
    """The first test only spares most models a second compiling."""
    with suppress(InputError):  # The run says what is wrong, or goes on in plain Python.
        return model._source.has_players and (found := model._program(params)).has_choices and not found.has_search
    return False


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
    trials = CONVERGENCE_TRIALS if result.engine == "compiled" else result.trials or PLAIN_CONVERGENCE_TRIALS
    found = model.run(params, **setting.options(convergence=True, trials=trials, seed=result.seed))
    yield showing.converging(replace(found, params=result.params))


def working(setting: Setting, request: Request, kept: bytes, point: int) -> Iterator[Shown]:
    model, params, result = _at(request, kept, point)
    voice = Voice(_asked(request).words, lines=False) if isinstance(request, Question) else AUTHOR
    if program := _compiled(setting, model, params, result):
        found = explain(program, result, checked_control(**setting.watched()), voice)
        yield Shown(html=showing.as_html(found._blocks()))
    else:
        yield showing.working_without_program(result)


def _compiled(setting: Setting, model: Model, params: dict[str, object], result: Result) -> Program | None:
    """An answer that the compiler counted has a program. Any other may not."""
    if result.engine == "plain":
        return None
    if result.method != "simulate":
        return model._program(params)
    with suppress(DeckoddsError), checked_control(_COMPILING_SECONDS, setting.progress).running():
        return model._program(params)
    return None


def strategy(setting: Setting, request: Request, kept: bytes, point: int) -> Iterator[Shown]:
    model, params, result = _at(request, kept, point)
    found = Strategy(result) if result._decisions else model.strategy(params, **setting.options())
    yield Shown(html=showing.as_html(found._blocks()), download=Download("strategy.csv", found.to_csv().encode()))


def play(setting: Setting, request: Request, kept: bytes, point: int, seed: int, where: str) -> Iterator[Shown]:
    options = {"seed": seed, "where": where or None, **setting.watched()}
    if isinstance(request, Draft):
        model, params, _ = _at(request, kept, point)
        yield showing.played(model.play(params, **options))
        return
    asked = _asked(request)
    model, params = asked.model([asking.cards_seen(request)], with_hand=_HAND)
    answers = dict(model.play(params, **options).answers)
    yield showing.dealt(answers.pop(_HAND), answers)


def replay(setting: Setting, draft: Draft, seed: int) -> Iterator[Shown]:
    """The play that met a fault. In a sweep, that is at the first point where this seed meets one."""
    model = _model(draft)
    for params in settings.points(settings.values(draft.params, model.defaults)):
        if (found := model.play(params, seed=seed, engine="plain", **setting.watched())).error:
            yield showing.played(replace(found, params=params))
            return
    raise InputError(f"the play with seed {seed} meets no fault")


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
    yield saving.saved(_portable_model(setting, draft) if uses_index(draft) else draft)


def portable(setting: Setting, request: Request) -> Iterator[Portable]:
    yield Portable(_portable_question(request) if isinstance(request, Question) else _portable_model(setting, request))


def _portable_question(question: Question) -> Question:
    pins = [replace(pin, question=_portable_question(pin.question)) for pin in question.pins]
    return replace(question, files=decks.carried(question) | question.files, pins=pins)


def _portable_model(setting: Setting, draft: Draft) -> Draft:
    """Only running a model tells which decks it loads. One with a fault carries what it loaded before that."""
    load = memory_loader(draft.files)
    control = checked_control(setting.limits.seconds / 2, setting.progress)
    with suppress(DeckoddsError), control.running():
        model = _model(draft)
        model._source.load = load
        for params in settings.points(settings.values(draft.params, model.defaults)):
            control.keep_time()
            with suppress(InputError):
                _load_decks(model, params)
    return replace(draft, files=load.carried() | draft.files)


def _load_decks(model: Model, params: dict[str, object]) -> None:
    try:
        model._program(params)
    except InputError:
        model._source.plain(model._points([params])[0].values).survey  # noqa: B018


def fetch_cards(setting: Setting) -> Iterator[IndexFilled]:
    from deckodds.decks.carddata import sources

    yield IndexFilled(sources.fetch(INDEXES[0], __version__))


def import_cards(setting: Setting, file: Path, called: str) -> Iterator[IndexFilled]:
    from deckodds.decks.carddata import sources

    yield IndexFilled(sources.import_file(INDEXES[0], file, called))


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
    model = Model(draft.text, name=MODEL_NAME, files=draft.files)
    model._source.is_trusted = draft.trusted
    return model


def _asked(question: Question) -> Asked:
    return asking.asked(question, decks.read_deck(question))


def _sweep(model: Model, values: dict[str, list[object]], options: dict[str, Any]) -> Sweep:
    """A sweep may run past the values that make sense, as long as some do."""
    results = model.sweep(values, skip_invalid=True, **options)
    for _, error in results.skipped:
        if error.code == "not trusted":
            raise error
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
