"""What the engines hand back, before it is dressed as a result. Values are in `program.types.plain` form."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from deckodds.program.types import Value


@dataclass(frozen=True, slots=True)
class Counted:
    chances: tuple[dict[Value, Fraction], ...]
    """For each question, each value's chance among the plays that `given` keeps. They sum to its `reached`."""


@dataclass(frozen=True, slots=True)
class Sample:
    trials: int
    """Plays run, including those that `given` threw out."""
    kept: int
    counts: tuple[dict[Value, int], ...]
    """For each question, how many of the kept plays gave each value."""


@dataclass(frozen=True, slots=True)
class Simulated:
    sample: Sample
    seed: int
    checkpoints: tuple[Sample, ...] = ()
    """The same run after 10, 100, 1,000... trials, where asked for."""
    cut_short: str | None = None
    """What ended the run early, if anything did: "interrupt" or "time limit"."""
