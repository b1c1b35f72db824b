"""A model's text with the way to its decks, in a form that can be sent to another process."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from deckodds import language
from deckodds.cards import Loader
from deckodds.control import Control
from deckodds.errors import DeckoddsError, InputError, LimitError, amended
from deckodds.ir.program import Program
from deckodds.model_text import ModelText
from deckodds.results import Result
from deckodds.runs.dressing import as_result
from deckodds.runs.params import Point
from deckodds.solve.method import solve
from deckodds.solve.options import Engine, Options

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from deckodds.explain.play.story import Play
    from deckodds.plain.engine import PlainModel

T = TypeVar("T")
_FINAL = ("mistake", "bad count", "runs out")
"""What the compiler finds that would be as wrong in plain Python."""


class Source:
    """Picks the engine. The compiler goes first, and whatever it does not take runs plain."""

    def __init__(self, text: str, name: str, load: Loader, warnings: tuple[str, ...] = ()) -> None:
        start = time.perf_counter()
        self.text = text
        self.name = name
        self.load = load
        self.warnings = warnings
        self.parsed = ModelText(text, name)
        self._script: language.Script | DeckoddsError
        try:
            self._script = language.script_of(self.parsed)
        except InputError as declined:
            self._script = declined
            self._allow_plain()
        self.parse_seconds = time.perf_counter() - start

    def __reduce__(self) -> tuple[type[Source], tuple[object, ...]]:
        return Source, (self.text, self.name, self.load, self.warnings)

    @property
    def script(self) -> language.Script:
        if isinstance(self._script, DeckoddsError):
            raise amended(self._script)
        return self._script

    def defaults(self, engine: Engine = "auto") -> dict[str, Any]:
        if not self.parsed.params:
            return {}
        return self._either(engine, {}, lambda: self.script.defaults(self.load), lambda plain, _: plain.defaults())

    def program(self, point: Point, needs: str) -> Program:
        """For what only the compiler can do."""
        try:
            return self.script.compile(point.values, self.load).program
        except InputError as error:
            raise (
                amended(error, after=f", and {needs} needs the compiler") if error.code == "declined" else error
            ) from None

    def answer(
        self, point: Point, options: Options, control: Control, executor: Executor | None, time_share: float
    ) -> Result:
        def compiled() -> Result:
            made = self.script.compile(point.values, self.load, "strategy" if options.strategy else "answers")
            progress.append(made)
            result = as_result(solve(made.program, options, control, executor, time_share), made.program)
            return replace(result, params=made.params, warnings=(*made.warnings, *result.warnings))

        def plain(model: PlainModel, why: DeckoddsError | None) -> Result:
            if options.strategy and model.survey:  # A choice would have ended the survey.
                raise InputError("nobody chooses in this model, so it has no strategy")
            result = as_result(model.solve(options, control, executor, time_share))
            warnings = (*model.warnings, *result.warnings)
            return replace(result, params=model.survey.params, warnings=warnings, engine="plain", why_plain=_said(why))

        start, progress = time.perf_counter(), list[object]()
        with control.running():
            result = self._either(options.engine, point.values, compiled, plain, progress)
            if options.verify and result.engine == "compiled":
                from deckodds.runs.verify import verified

                result = verified(result, self._plain(point.values), options, control, executor)
        return replace(
            result,
            params={**result.params, **point.files},
            seconds=self.parse_seconds + time.perf_counter() - start,
            warnings=(*self.warnings, *point.warnings, *result.warnings),
        )

    def play(self, point: Point, seed: int | None, where: str | None, control: Control, engine: Engine) -> Play:
        from deckodds.explain.play.story import find_play, plain_play

        def compiled() -> Play:
            made = self.script.compile(point.values, self.load, "narration")
            progress.append(made)
            return replace(find_play(made.program, seed, where, control), params=made.params, warnings=made.warnings)

        progress: list[object] = []
        with control.running():
            found = self._either(
                engine, point.values, compiled, lambda model, _: plain_play(model, seed, where, control), progress
            )
        warnings = (*self.warnings, *point.warnings, *found.warnings)
        return replace(found, params={**found.params, **point.files}, warnings=warnings)

    def _either(
        self,
        engine: Engine,
        values: Mapping[str, object],
        compiled: Callable[[], T],
        plain: Callable[[PlainModel, DeckoddsError | None], T],
        progress: Sequence[object] = (),
    ) -> T:
        """`progress` is not empty once the compiler has made a program, whose errors are then the model's own."""
        why = None
        if engine != "plain":
            try:
                return compiled()
            except DeckoddsError as error:
                is_final = bool(progress) or error.code in _FINAL or isinstance(error, LimitError)
                if engine == "compiled" or (is_final and error.code not in ("declined", "no native code")):
                    raise
                why = error
        try:
            return plain(self._plain(values), why)
        except DeckoddsError as error:
            raise _better(error, why) from None

    def _plain(self, values: Mapping[str, object]) -> PlainModel:
        from deckodds.plain.engine import PlainModel

        self._allow_plain()
        return PlainModel(self.parsed, values, self.load)

    def _allow_plain(self) -> None:
        from deckodds.plain.allowed import check

        check(self.parsed)


def _said(why: DeckoddsError | None) -> str | None:
    return None if why is None else f"line {why.place.line}: {why.message}" if why.place else why.message


def _better(error: DeckoddsError, why: DeckoddsError | None) -> DeckoddsError:
    """Which to show, where the compiler stopped for one reason and plain Python for another."""
    if why is None:
        return error
    if error.code == "declined":
        return amended(why, after=f", and {error.message}") if why.code == "declined" else why
    same_line = error.place and why.place and error.place.line == why.place.line
    return why if same_line and why.code != "declined" and not error.others else error
