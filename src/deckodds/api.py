"""The model, as Python programs and the command line use it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deckodds import examples
from deckodds.control import Control, Progress
from deckodds.decks import folder_loader, memory_loader
from deckodds.errors import InputError
from deckodds.files import read_model
from deckodds.results import Result, Sweep
from deckodds.runs.params import Point, by_name, combinations, point
from deckodds.runs.points import answer_points
from deckodds.runs.source import Source
from deckodds.solve.options import Engine, Method, Options

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from deckodds.explain.play.story import Play
    from deckodds.explain.strategy import Strategy
    from deckodds.explain.working.build import Working
    from deckodds.ir.program import Program
    from deckodds.runs.search.ranking import Ranking


class Model:
    """A game played once, with questions about it.

    >>> Model('ask("an ace", standard().draw().rank == 14)').run()["an ace"].probability
    Fraction(1, 13)

    `name` is the file name in errors. `load` finds decks in the current folder or, if `files` is given, only among
    those, and never on the disk.
    """

    def __init__(self, text: str, *, name: str = "<model>", files: Mapping[str, bytes] | None = None) -> None:
        if not isinstance(text, str):
            raise InputError(f"a model is a text, not a {type(text).__name__}", hint="Model.from_file reads a file")
        if not (files is None or (isinstance(files, Mapping) and all(isinstance(f, bytes) for f in files.values()))):
            raise InputError("`files` must hold the bytes of each file, by name")
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self._source = Source(text, name, folder_loader(Path()) if files is None else memory_loader(files))

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> Model:
        """The model in a file. `load` finds decks beside it."""
        return cls._beside(Path(path), os.fspath(path), *read_model(Path(path)))

    @classmethod
    def example(cls, name: str) -> Model:
        """One of the models that ship with the package."""
        path = examples.path(name)
        return cls._beside(path, f"example:{name}", path.read_text("utf-8"), ())

    @classmethod
    def _beside(cls, path: Path, name: str, text: str, warnings: tuple[str, ...]) -> Model:
        model = cls(text, name=name)
        model._source.load, model._source.warnings = folder_loader(path.parent), warnings
        return model

    @property
    def text(self) -> str:
        return self._source.text

    @property
    def name(self) -> str:
        return self._source.name

    @property
    def defaults(self) -> dict[str, Any]:
        """Each `param` of the model, with its default."""
        return self._source.defaults()

    def run(
        self,
        params: Mapping[str, object] | None = None,
        method: Method = "auto",
        *,
        trials: int | None = None,
        precision: float | None = None,
        seed: int | None = None,
        jobs: int | None = None,
        time_limit: float | None = None,
        memory_limit: float | None = None,
        convergence: bool = False,
        progress: Progress | None = None,
        executor: Executor | None = None,
        engine: Engine = "auto",
        verify: bool = False,
    ) -> Result:
        """Answer every question.

        "exact" gives fractions, and "numeric" floats with certain bounds, each within `precision` of its figure.
        "simulate" makes `trials` plays, or goes on until every 95% interval's half-width is under `precision`. "auto"
        takes for each question the first of these that a few seconds' work can do.

        `memory_limit` is in MB, by default half of the machine's. `progress(doing, share)` is called now and then,
        and may raise to stop the run. `executor` runs the blocks of a simulation.

        What the compiler does not take runs as plain Python, unless `engine` insists on "compiled" or "plain". With
        `verify`, a compiled model also runs plain, and it is an error if the two disagree beyond chance.
        """
        options = Options(
            method,
            trials,
            precision,
            seed,
            jobs,
            time_limit,
            convergence,
            engine=engine,
            verify=verify,
            memory_limit=memory_limit,
        )
        return self._answer([by_name(params)], options, progress, executor)[0]

    def sweep(
        self,
        values: Mapping[str, Iterable[object]] | Iterable[Mapping[str, object]],
        params: Mapping[str, object] | None = None,
        method: Method = "auto",
        *,
        trials: int | None = None,
        precision: float | None = None,
        seed: int | None = None,
        jobs: int | None = None,
        time_limit: float | None = None,
        memory_limit: float | None = None,
        convergence: bool = False,
        progress: Progress | None = None,
        executor: Executor | None = None,
        skip_invalid: bool = False,
        engine: Engine = "auto",
        verify: bool = False,
        differences: bool = False,
    ) -> Sweep:
        """Run every combination of `values`, or each dict of a list, on all cores or on `executor`.

        `params` hold throughout, and `time_limit` is for the whole sweep. With `skip_invalid`, a combination that
        makes no valid model goes to `Sweep.skipped` instead of raising. With `differences`, the result also shows
        each point less the first, and has them in its own `differences`.
        """
        options = Options(
            method,
            trials,
            precision,
            seed,
            jobs,
            time_limit,
            convergence,
            engine=engine,
            verify=verify,
            memory_limit=memory_limit,
            paired=differences,
            batched=differences,
        )
        given = combinations(values, by_name(params))
        if not differences:
            return self._answer(given, options, progress, executor, skip_invalid)
        from deckodds.runs.compared import Compared

        if len(given) < 2:
            raise InputError("differences need two points or more", hint="give a parameter several values")
        results = self._answer(given, options, progress, executor, skip_invalid)
        return Compared(results, results.skipped)

    def strategy(
        self,
        params: Mapping[str, object] | None = None,
        *,
        method: Method = "auto",
        precision: float | None = None,
        jobs: int | None = None,
        time_limit: float | None = None,
        memory_limit: float | None = None,
        progress: Progress | None = None,
    ) -> Strategy:
        """Every decision that best play can reach, with what each option is worth, and the answers that follow."""
        from deckodds.explain.strategy import Strategy

        options = Options(method, None, precision, None, jobs, time_limit, strategy=True, memory_limit=memory_limit)
        return Strategy(self._answer([by_name(params)], options, progress)[0])

    def explain(
        self,
        params: Mapping[str, object] | None = None,
        *,
        method: Method = "auto",
        trials: int | None = None,
        seed: int | None = None,
        time_limit: float | None = None,
        memory_limit: float | None = None,
        progress: Progress | None = None,
    ) -> Working:
        """How the answers come about: the cases or branches that add up to each, or how it was estimated."""
        from deckodds.explain.working.build import explain

        options = Options(method, trials, seed=seed, time_limit=time_limit, memory_limit=memory_limit)
        control = options.control(progress)
        result = self._answer([by_name(params)], options, progress)[0]
        with control.running():
            program = self._program_behind(result, params)
        return explain(program, result, control)

    def play(
        self,
        params: Mapping[str, object] | None = None,
        *,
        seed: int | None = None,
        where: str | None = None,
        time_limit: float | None = None,
        memory_limit: float | None = None,
        progress: Progress | None = None,
        engine: Engine = "auto",
    ) -> Play:
        """One play at random, under best play. `where` is a question that must be true in it, or "LABEL=VALUE"."""
        options = Options(seed=seed, time_limit=time_limit, engine=engine, memory_limit=memory_limit)
        if not isinstance(where, str | None):
            raise InputError("`where` must be the label of a question")
        control = options.control(progress)
        (chosen,) = self._points([by_name(params)], control, engine)
        return self._source.play(chosen, options.seed, where, control, engine)

    def __repr__(self) -> str:
        return f"<Model {self.name!r}>"

    def _program(self, params: Mapping[str, object] | None) -> Program:
        (chosen,) = self._points([by_name(params)])
        return self._source.program(chosen, "the working")

    def _program_behind(self, result: Result, params: Mapping[str, object] | None) -> Program | None:
        """The working of a simulation can do without one."""
        try:
            return self._program(params)
        except InputError:
            if result.method != "simulate":
                raise
            return None

    def _points(
        self, given: Sequence[Mapping[str, object]], control: Control | None = None, engine: Engine = "auto"
    ) -> list[Point]:
        with (control or Control()).running():
            defaults = self._source.defaults(engine) if any(given) else {}
            return [point(params, defaults, self._source.load) for params in given]

    def _answer(
        self,
        given: Sequence[Mapping[str, object]],
        options: Options,
        progress: Progress | None,
        executor: Executor | None = None,
        skip_invalid: bool = False,
    ) -> Sweep:
        control = options.control(progress)
        return answer_points(
            self._source, self._points(given, control, options.engine), options, control, executor, skip_invalid
        )


def checked_control(time_limit: float | None, progress: Progress | None, memory_limit: float | None = None) -> Control:
    """Starts the clock, once the limits are known to be numbers above 0."""
    return Options(time_limit=time_limit, memory_limit=memory_limit).control(progress)


def optimize(
    model: Model,
    values: Mapping[str, Iterable[object]] | Iterable[Mapping[str, object]],
    params: Mapping[str, object] | None = None,
    method: Method = "auto",
    *,
    maximize: str | None = None,
    minimize: str | None = None,
    closest: str | None = None,
    require: str | Iterable[str] = (),
    top: int = 5,
    trials: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    progress: Progress | None = None,
    executor: Executor | None = None,
    engine: Engine = "auto",
    verify: bool = False,
    total: str | Iterable[str] = (),
    climb: bool = False,
    swap: str | None = None,
    swap_in: object = None,
) -> Ranking:
    """Rank the combinations of `values`, which are given as to `Model.sweep`.

    `maximize` or `minimize` names a question (its probability or mean) or a parameter. `closest` is "LABEL=0.25", and
    each requirement "LABEL>=0.9". Where points are simulated, `trials` or `precision` is what the leaders get.

    A `total` such as "lands+spells=60" keeps the combinations that add up to it. Of more than 100,000, or with `climb`,
    only some are tried. `swap` names a parameter that is a deck, to try each exchange of one card for another.
    `swap_in` is a second deck, of further cards that may come in.
    """
    from deckodds.runs.search.goals import Request
    from deckodds.runs.search.plans import plan
    from deckodds.runs.search.searching import search

    request = Request.of(maximize, minimize, closest, require)
    if isinstance(top, bool) or not isinstance(top, int) or top < 1:
        raise InputError("`top` must be a whole number from 1")
    options = Options(
        method, trials, precision, seed, jobs, time_limit, engine=engine, verify=verify, memory_limit=memory_limit
    )
    control = options.control(progress)
    with control.running():
        defaults = model._source.defaults(engine)
        read = partial(point, defaults=defaults, load=model._source.load)
        planned = plan(values, by_name(params), defaults, read, total=total, climb=climb, swap=swap, swap_in=swap_in)
    return search(model._source, planned, request, top, options, control, executor)
