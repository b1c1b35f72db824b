"""The model, as Python programs and the command line use it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deckodds import examples
from deckodds.control import Progress
from deckodds.errors import InputError
from deckodds.files import read_model
from deckodds.method import Method, Options
from deckodds.results import Result, Sweep
from deckodds.runs.params import by_name, combinations
from deckodds.runs.points import answer_points
from deckodds.runs.source import Parsed, Source

if TYPE_CHECKING:
    from concurrent.futures import Executor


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
        if files is not None and not all(isinstance(data, bytes) for data in files.values()):
            raise InputError("`files` must hold the bytes of each file, by name")
        self._parsed = Parsed(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), name)
        self._home: Path | Mapping[str, bytes] = Path() if files is None else dict(files)
        self._warnings: tuple[str, ...] = ()

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> Model:
        """The model in a file. `load` finds decks beside it."""
        return cls._read(Path(path), os.fspath(path))

    @classmethod
    def example(cls, name: str) -> Model:
        """One of the models that ship with the package."""
        return cls._read(examples.path(name), f"example:{name}")

    @classmethod
    def _read(cls, path: Path, name: str) -> Model:
        text, warnings = read_model(path)
        model = cls(text, name=name)
        model._home, model._warnings = path.absolute().parent, warnings
        return model

    @property
    def text(self) -> str:
        return self._parsed.text

    @property
    def name(self) -> str:
        return self._parsed.name

    @property
    def defaults(self) -> dict[str, Any]:
        """Each `param` of the model, with its default."""
        return self._source().defaults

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
        convergence: bool = False,
        progress: Progress | None = None,
        executor: Executor | None = None,
    ) -> Result:
        """Answer every question.

        "auto" counts exactly where a few seconds' work is enough, and otherwise simulates: for `trials` plays, or
        until every 95% interval's half-width is under `precision`. `progress(doing, share)` is called now and then,
        and may raise to stop the run. `executor` runs the blocks of a simulation.
        """
        options = Options(method, trials, precision, seed, jobs, time_limit, convergence)
        source = self._source()
        return answer_points(source, [source.prepare(by_name(params))], options, progress, executor)[0]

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
        convergence: bool = False,
        progress: Progress | None = None,
        executor: Executor | None = None,
        skip_invalid: bool = False,
    ) -> Sweep:
        """Run every combination of `values`, or each dict of a list, on all cores or on `executor`.

        `params` hold throughout, and `time_limit` is for the whole sweep. With `skip_invalid`, a combination that
        makes no valid model goes to `Sweep.skipped` instead of raising.
        """
        options = Options(method, trials, precision, seed, jobs, time_limit, convergence)
        source = self._source()
        points = [source.prepare(given) for given in combinations(values, by_name(params))]
        return answer_points(source, points, options, progress, executor, skip_invalid)

    def __repr__(self) -> str:
        return f"<Model {self.name!r}>"

    def _source(self) -> Source:
        """A new one for each call, which reads deck files as they are now."""
        return Source(self._parsed, self._home, self._warnings)
