"""A model's text with the decks that it loads, in a form that can be sent to another process."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from deckodds import language
from deckodds.cards import Deck
from deckodds.control import Control
from deckodds.method import Options, answer
from deckodds.results import Result
from deckodds.runs import params as parameters

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Shelf:
    """Serves `load` from a folder or from files in memory, reading each deck once.

    What has been read travels with it, so a worker on another machine needs no copy of those files.
    """

    def __init__(self, home: Path | Mapping[str, bytes]) -> None:
        self._home = home
        self._read: dict[tuple[str, str], tuple[Deck, Sequence[str]]] = {}

    def __call__(self, file: str, options: Mapping[str, object]) -> tuple[Deck, Sequence[str]]:
        key = file, repr(sorted(options.items()))
        if key not in self._read:
            from deckodds import decks

            home = self._home
            load = decks.folder_loader(home) if isinstance(home, Path) else decks.memory_loader(home)
            self._read[key] = load(file, options)
        deck, warnings = self._read[key]
        return Deck(deck), warnings


class Parsed:
    """A model's text, parsed. It is sent to other processes as the text."""

    def __init__(self, text: str, name: str) -> None:
        start = time.perf_counter()
        self.text = text
        self.name = name
        self.script = language.parse(text, name)
        self.seconds = time.perf_counter() - start

    def __reduce__(self) -> tuple[type[Parsed], tuple[str, str]]:
        return Parsed, (self.text, self.name)


class Source:
    """Everything that one run or sweep needs of its model."""

    def __init__(self, parsed: Parsed, home: Path | Mapping[str, bytes], warnings: tuple[str, ...] = ()) -> None:
        self.parsed = parsed
        self.load = Shelf(home)
        self.warnings = warnings
        self._reading = parsed.seconds
        """Time that the next result will include."""

    @cached_property
    def defaults(self) -> dict[str, object]:
        return self.parsed.script.defaults(self.load)

    def prepare(self, given: Mapping[str, object]) -> parameters.Point:
        """The parameters as the compiler takes them."""
        return parameters.point(given, self.defaults if given else {}, self.load)

    def answer(
        self,
        point: parameters.Point,
        options: Options,
        control: Control,
        executor: Executor | None = None,
        time_share: float = 1.0,
    ) -> Result:
        start, self._reading = time.perf_counter() - self._reading, 0.0
        compiled = self.parsed.script.compile(point.values, self.load)
        result = answer(compiled.program, options, control, executor, time_share)
        return replace(
            result,
            params={**compiled.params, **point.files},
            seconds=time.perf_counter() - start,
            warnings=(*self.warnings, *point.warnings, *compiled.warnings, *result.warnings),
        )
