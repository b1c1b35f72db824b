"""What a run and a sweep give back."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, overload

from deckodds.answers import Answer
from deckodds.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from deckodds.strategy.decisions import Decision


class _Shown:
    """The ways to look at one or more results. Each imports what it needs when it is called."""

    def _as_sweep(self) -> Sweep:
        raise NotImplementedError

    def __str__(self) -> str:
        from deckodds.render import render

        return render(self._as_sweep(), "table").rstrip("\n")

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        from deckodds.render import render

        return render(self._as_sweep(), "html")

    def to_pandas(self) -> Any:
        """A DataFrame with the rows and columns of the CSV format."""
        from deckodds.render.records import data_frame

        return data_frame(self._as_sweep())

    def plot(self, file: str | os.PathLike[str] | None = None) -> Figure:
        """The picture that fits these answers, also saved if a .png, .svg or .pdf file is named."""
        from deckodds.render.plot import plot

        return plot(self._as_sweep(), file)


@dataclass(frozen=True, eq=False, repr=False)
class Result(_Shown, Mapping[str, Answer]):
    """The answers of one run, by label."""

    answers: tuple[Answer, ...]
    params: Mapping[str, Any]
    method: Literal["exact", "simulate"]
    seconds: float = 0.0
    trials: int | None = None
    """Plays simulated, including those that `given` threw out."""
    seed: int | None = None
    warnings: tuple[str, ...] = ()
    why_simulated: str | None = None
    """What stopped the count, where "auto" went on to simulate."""
    cut_short: str | None = None
    """What ended a simulation early: "interrupt" or "time limit"."""
    convergence: Convergence | None = None
    first_decision: Decision | None = None
    """In a model with choices: the first, with what each option is worth."""
    seen: tuple[int, ...] | None = None
    """In a model with choices: the lines whose cards the players saw before choosing."""
    unseen: tuple[int, ...] | None = None
    """Likewise, the lines that drew cards face down."""
    _decisions: tuple[Decision, ...] = ()

    def __getitem__(self, label: str) -> Answer:
        for answer in self.answers:
            if answer.label == label:
                return answer
        raise _NoSuchLabel(f"no question is labelled {label!r}", hint=f"the labels are {', '.join(map(repr, self))}")

    def __iter__(self) -> Iterator[str]:
        return (answer.label for answer in self.answers)

    def __len__(self) -> int:
        return len(self.answers)

    def _as_sweep(self) -> Sweep:
        return Sweep([self])


class _NoSuchLabel(InputError, KeyError):
    """Belongs to the family, and is also what a mapping must raise."""


@dataclass(frozen=True)
class Convergence:
    steps: tuple[Result, ...]
    """The same simulation after 10, 100, 1,000... trials, and at its end."""
    exact: Result | None
    """The counted answers, where they were cheap."""


class Sweep(_Shown, Sequence[Result]):
    """One result for each combination of parameters."""

    def __init__(self, results: Iterable[Result], skipped: Iterable[tuple[Mapping[str, Any], InputError]] = ()) -> None:
        self._results = tuple(results)
        self.skipped = tuple(skipped)
        """The parameters that made no valid model, each with its error, where such were to be skipped."""

    @cached_property
    def varied(self) -> tuple[str, ...]:
        """The parameters that differ between the results."""
        names = dict.fromkeys(name for result in self for name in result.params)
        return tuple(n for n in names if any(result.params.get(n) != self[0].params.get(n) for result in self))

    @property
    def warnings(self) -> tuple[str, ...]:
        """Those of all the results, each once."""
        return tuple(dict.fromkeys(warning for result in self for warning in result.warnings))

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> Sweep: ...
    def __getitem__(self, index: int | slice) -> Result | Sweep:
        return Sweep(self._results[index]) if isinstance(index, slice) else self._results[index]

    def __iter__(self) -> Iterator[Result]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def _as_sweep(self) -> Sweep:
        return self


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with what had been answered by then. A simulation that it cut short is among `results`."""

    def __init__(self, results: Sweep) -> None:
        super().__init__(results)
        self.results = results

    def __str__(self) -> str:
        return "what was answered so far is in `results`"
