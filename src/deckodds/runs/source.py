"""A model's text with the way to its decks, in a form that can be sent to another process."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import TYPE_CHECKING

from deckodds import language
from deckodds.cards import Loader
from deckodds.control import Control
from deckodds.results import Result
from deckodds.runs.dressing import as_result
from deckodds.runs.params import Point
from deckodds.solve.method import solve
from deckodds.solve.options import Options

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from deckodds.explain.play.story import Play


class Source:
    def __init__(self, text: str, name: str, load: Loader, warnings: tuple[str, ...] = ()) -> None:
        start = time.perf_counter()
        self.text = text
        self.name = name
        self.load = load
        self.warnings = warnings
        self.script = language.parse(text, name)
        self.parse_seconds = time.perf_counter() - start

    def __reduce__(self) -> tuple[type[Source], tuple[object, ...]]:
        return Source, (self.text, self.name, self.load, self.warnings)

    def answer(
        self, point: Point, options: Options, control: Control, executor: Executor | None, time_share: float
    ) -> Result:
        start = time.perf_counter()
        with control.running():
            compiled = self.script.compile(point.values, self.load, "strategy" if options.strategy else "answers")
            found = solve(compiled.program, options, control, executor, time_share)
        result = as_result(compiled.program, found)
        return replace(
            result,
            params={**compiled.params, **point.files},
            seconds=self.parse_seconds + time.perf_counter() - start,
            warnings=(*self.warnings, *point.warnings, *compiled.warnings, *result.warnings),
        )

    def play(self, point: Point, seed: int | None, where: str | None, control: Control) -> Play:
        from deckodds.explain.play.story import find_play

        with control.running():
            compiled = self.script.compile(point.values, self.load, "narration")
            found = find_play(compiled.program, seed, where, control)
        warnings = (*self.warnings, *point.warnings, *compiled.warnings)
        return replace(found, params={**compiled.params, **point.files}, warnings=warnings)
