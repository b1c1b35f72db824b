"""The answers of one run, and of several."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias, TypeVar

from deckodds.answers.decisions import Decision
from deckodds.answers.tally import Method, Tally
from deckodds.errors import InputError


@dataclass(frozen=True, eq=False, repr=False)
class Run(Mapping[str, Tally]):
    """The answers of one run, by label."""

    answers: tuple[Tally, ...]
    params: Mapping[str, Any]
    method: Method
    """The least sure that any answer has."""
    seconds: float = 0.0
    trials: int | None = None
    """Plays simulated, including those that `given` threw out."""
    seed: int | None = None
    warnings: tuple[str, ...] = ()
    why_simulated: str | None = None
    """What stopped the count, where "auto" went on to simulate."""
    cut_short: str | None = None
    """What ended a simulation early: "interrupt" or "time limit"."""
    convergence: "Convergence | None" = None
    first_decision: Decision | None = None
    """In a model with choices: the first, with what each option is worth."""
    seen: tuple[int, ...] | None = None
    """In a model with choices: the lines whose cards the players saw before choosing."""
    unseen: tuple[int, ...] | None = None
    """Likewise, the lines that drew cards face down."""
    engine: Literal["compiled", "plain"] = "compiled"
    why_plain: str | None = None
    """What kept the model from compiling, and on which line."""
    verified: str | None = None
    """How the plain engine confirmed the answers, where that was asked for."""
    _decisions: Sequence[Decision] = ()
    kept: int | None = None
    """The simulated plays that `given` kept."""
    seen_by: Mapping[str, tuple[int, ...]] | None = None
    """With private hands: for each player who chooses, the lines whose cards, rolls or values they saw."""
    exploitability: float | None = None
    """With private hands: what a player would gain by the best reply to the other's strategy, on average."""
    players: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """For each who chooses and does not play best: `plays`, and for a search `think`."""
    _may_be_counted: bool = False
    """Whether more work might count what "auto" went on to simulate."""
    _work: int = 0
    """As `Control` counted it."""

    def __getitem__(self, label: str) -> Tally:
        for answer in self.answers:
            if answer.label == label:
                return answer
        raise _NoSuchLabel(f"no question is labelled {label!r}", hint=f"the labels are {', '.join(map(repr, self))}")

    def __iter__(self) -> Iterator[str]:
        return (answer.label for answer in self.answers)

    def __len__(self) -> int:
        return len(self.answers)


class _NoSuchLabel(InputError, KeyError):
    """Belongs to the family, and is also what a mapping must raise."""


@dataclass(frozen=True)
class Convergence:
    steps: tuple[Run, ...]
    """The same simulation after 10, 100, 1,000... trials, and at its end."""
    exact: Run | None
    """The counted answers, where they were cheap."""


R = TypeVar("R", bound=Run, covariant=True)


class Runs(Sequence[R]):
    """One run for each combination of parameters."""

    def __init__(self, results: Iterable[R], skipped: Iterable[tuple[Mapping[str, Any], InputError]] = ()) -> None:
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

    def __iter__(self) -> Iterator[R]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)


AnyRuns: TypeAlias = Runs[Run]
