"""What a run and a sweep give back: answers that can show themselves."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

from deckodds.answers.run import Run, Runs
from deckodds.answers.tally import Tally
from deckodds.render import Readable
from deckodds.render.cells import headline
from deckodds.render.document import Block

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Answer(Tally):
    """How one question came out, over the plays that reach it."""

    def __repr__(self) -> str:
        return f"<Answer {self.label!r}: {headline(self)}>"


class _Shown(Readable):
    """The ways to look at one or more results. Each imports what it needs when it is called."""

    def _as_sweep(self) -> Sweep:
        raise NotImplementedError

    def _blocks(self) -> Sequence[Block]:
        from deckodds.render.report import report

        return report(self._as_sweep())

    def to_pandas(self) -> Any:
        """A DataFrame with the rows and columns of the CSV format."""
        from deckodds.render.records import data_frame, records

        return data_frame(*records(self._as_sweep()))

    def plot(self, file: str | os.PathLike[str] | None = None) -> Figure:
        """The picture that fits these answers, also saved if a .png, .svg or .pdf file is named."""
        from deckodds.render.plot import plot

        return plot(self._as_sweep(), file)


@dataclass(frozen=True, eq=False, repr=False)
class Result(_Shown, Run):
    """The answers of one run, by label."""

    answers: tuple[Answer, ...]

    if TYPE_CHECKING:

        def __getitem__(self, label: str) -> Answer: ...

    def _as_sweep(self) -> Sweep:
        return Sweep([self])


class Sweep(_Shown, Runs[Result]):
    """One result for each combination of parameters."""

    @overload
    def __getitem__(self, index: int) -> Result: ...

    @overload
    def __getitem__(self, index: slice) -> Sweep: ...

    def __getitem__(self, index: int | slice) -> Result | Sweep:
        return Sweep(self._results[index]) if isinstance(index, slice) else self._results[index]

    def _as_sweep(self) -> Sweep:
        return self


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with what had been answered by then. A simulation that it cut short is among `results`."""

    def __init__(self, results: Sweep) -> None:
        super().__init__(results)
        self.results = results

    def __str__(self) -> str:
        return "what was answered so far is in `results`"
