"""How a run is to be answered."""

import numbers
from dataclasses import dataclass
from typing import Literal, TypeAlias

from deckodds.advice import EXACT, NUMERIC, Phrase
from deckodds.control import Control, Progress
from deckodds.errors import InputError

Method: TypeAlias = Literal["auto", "exact", "numeric", "simulate"]
Engine: TypeAlias = Literal["auto", "compiled", "plain"]
MAX_JOBS = 1024
NUMERIC_PRECISION = 1e-9
"""What numeric bounds aim for where no precision is given."""
_WHOLE_RANGES = {"trials": (1, 10**18), "seed": (0, 2**64 - 1), "jobs": (1, MAX_JOBS)}


@dataclass(frozen=True)
class Options:
    """How to answer. Making one checks it."""

    method: Method = "auto"
    trials: int | None = None
    precision: float | None = None
    """How far a simulated interval, or a numeric bound, may lie from its figure."""
    seed: int | None = None
    jobs: int | None = None
    time_limit: float | None = None
    convergence: bool = False
    strategy: bool = False
    """Whether to describe every decision."""
    engine: Engine = "auto"
    verify: bool = False
    memory_limit: float | None = None
    """In MB. Half of the machine's memory, unless given."""
    paired: bool = False
    """Whether each trial starts from the same random numbers as that trial of any other run with this seed."""
    batched: bool = False
    """Whether a simulation keeps its counts batch by batch, for comparing it with another."""

    def __post_init__(self) -> None:
        if self.method not in ("auto", "exact", "numeric", "simulate"):
            raise InputError(f"there is no method {self.method!r}", hint="use auto, exact, numeric or simulate")
        if self.engine not in ("auto", "compiled", "plain"):
            raise InputError(f"there is no engine {self.engine!r}", hint="use auto, compiled or plain")
        if self.verify and self.engine == "plain":
            raise InputError("verifying holds the compiled engine against the plain one", hint="leave the engine out")
        for name, (low, high) in _WHOLE_RANGES.items():
            if (value := getattr(self, name)) is not None:
                if not (_is_number(value) and low <= value <= high and value == int(value)):
                    raise InputError(f"{name} must be a whole number from {low} to {high:,}")
                object.__setattr__(self, name, int(value))
        for name in ("precision", "time_limit", "memory_limit"):
            if (value := getattr(self, name)) is not None:
                if not (_is_number(value) and 1e-300 < value < 1e300):
                    raise InputError(f"the {name.replace('_', ' ')} must be a number above 0")
                object.__setattr__(self, name, float(value))
        if self.trials is not None and self.precision is not None:
            raise InputError("trials and precision both say when a simulation stops", hint="give only one of them")
        if self.convergence and self.must_count:
            hint = Phrase("leave out ", EXACT if self.method == "exact" else NUMERIC)
            raise InputError("convergence follows a simulation", hint=hint)

    @property
    def must_count(self) -> bool:
        return self.method in ("exact", "numeric")

    def control(self, progress: Progress | None = None) -> Control:
        """Starts the clock."""
        return Control(self.time_limit, progress, self.memory_limit)


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)
