"""A model's text with the way to its decks, in a form that can be sent to another process."""

from __future__ import annotations

import ast
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from deckodds import language
from deckodds.cards import Loader
from deckodds.control import Control
from deckodds.errors import DeckoddsError, InputError, LimitError, amended
from deckodds.ir.program import Program
from deckodds.model_text import ModelText
from deckodds.runs.params import Point
from deckodds.solve.options import Engine

if TYPE_CHECKING:
    from deckodds.explain.play.story import Play
    from deckodds.plain.engine import PlainModel

T = TypeVar("T")
_FINAL = ("mistake", "bad count", "runs out")
"""What the compiler finds that would be as wrong in plain Python."""


class Source:
    def __init__(self, text: str, name: str, load: Loader, warnings: tuple[str, ...] = ()) -> None:
        start = time.perf_counter()
        self.text = text
        self.name = name
        self.load = load
        self.warnings = warnings
        self.is_trusted = True
        """Whether CPython may run it. The page asks first, for a model that came in a link."""
        self.parsed = ModelText(text, name)
        self._script: language.Script | DeckoddsError
        try:
            self._script = language.script_of(self.parsed)
        except InputError as declined:
            self._script = declined
        if not self.is_classic:
            self._allow_plain()
        self.parse_seconds = time.perf_counter() - start

    def __reduce__(self) -> tuple[object, ...]:
        return Source, (self.text, self.name, self.load, self.warnings), {"is_trusted": self.is_trusted}

    @property
    def script(self) -> language.Script:
        if isinstance(self._script, DeckoddsError):
            raise amended(self._script)
        return self._script

    @property
    def is_classic(self) -> bool:
        """Whether it keeps to the part of Python that the compiler takes whole."""
        return isinstance(self._script, language.Script) and self._script.source.is_classic

    @property
    def has_players(self) -> bool:
        return any(getattr(node, "attr", "") == "choose" for node in ast.walk(self.parsed.tree)) and any(
            getattr(node, "id", "") == "Player" for node in ast.walk(self.parsed.tree)
        )

    def defaults(self, engine: Engine = "auto") -> dict[str, Any]:
        if not self.parsed.params:
            return {}
        return either(engine, lambda: self.script.defaults(self.load), lambda _: self.plain({}).defaults())

    def program(self, point: Point, needs: str) -> Program:
        """For what only the compiler can do."""
        try:
            return self.script.compile(point.values, self.load).program
        except InputError as error:
            raise (
                amended(error, after=f", and {needs} needs the compiler") if error.code == "declined" else error
            ) from None

    def play(self, point: Point, seed: int | None, where: str | None, control: Control, engine: Engine) -> Play:
        """Only the plain engine shows what a model prints, so it is used unless the model is classic or has choices."""
        from deckodds.explain.play.story import find_play, plain_play

        def compiled() -> Play:
            made = self.script.compile(point.values, self.load, "narration")
            with final():
                found = find_play(made.program, seed, where, control)
            return replace(found, params=made.params, warnings=made.warnings)

        if engine == "auto" and self.is_trusted and not self.is_classic and not self.has_players:
            engine = "plain"
        with control.running():
            found = either(engine, compiled, lambda _: plain_play(self.plain(point.values), seed, where, control))
        warnings = (*self.warnings, *point.warnings, *found.warnings)
        return replace(found, params={**found.params, **point.files}, warnings=warnings)

    def plain(self, values: Mapping[str, object]) -> PlainModel:
        from deckodds.plain.engine import PlainModel

        self._allow_plain()
        if not self.is_trusted:
            raise InputError("this model has to be run by Python itself", code="not trusted")
        return PlainModel(self.parsed, values, self.load)

    def _allow_plain(self) -> None:
        from deckodds.plain.allowed import check

        check(self.parsed)


class _Final(Exception):
    """Holds an error that is the model's own."""


@contextmanager
def final() -> Iterator[None]:
    """For running a program that the compiler has made. The plain engine would only meet the same errors."""
    try:
        yield
    except DeckoddsError as error:
        raise error if error.code in ("declined", "no native code") else _Final(error) from None


def either(engine: Engine, compiled: Callable[[], T], plain: Callable[[DeckoddsError | None], T]) -> T:
    """The compiler goes first. `plain` is told what stopped it."""
    why = None
    if engine != "plain":
        try:
            return compiled()
        except _Final as own:
            raise own.args[0] from None
        except DeckoddsError as error:
            if error.code in _FINAL or (
                isinstance(error, LimitError) and error.code not in ("declined", "no native code")
            ):
                raise
            why = error
    try:
        return plain(why)
    except DeckoddsError as error:
        raise _better(error, why) from None


def _better(error: DeckoddsError, why: DeckoddsError | None) -> DeckoddsError:
    """Which to show, where the compiler stopped for one reason and plain Python for another."""
    if why is None or error.code == "not compiled":
        return error
    if error.code == "not trusted":
        return InputError(why.message, why.place, why.hint, code=error.code)
    if error.code == "declined":
        return amended(why, after=f", and {error.message}") if why.code == "declined" else why
    if isinstance(error, LimitError):
        return (
            error
            if error.place or not why.place
            else amended(error, after=f". It is plain Python because of {reason(why)}")
        )
    same_line = error.place and why.place and error.place.line == why.place.line
    return why if same_line and why.code != "declined" and error.code != "mistake" and not error.others else error


def reason(why: DeckoddsError) -> str:
    """Why a model is not compiled."""
    return f"line {why.place.line}: {why.message}" if why.place else why.message
