"""Estimates answers by playing a program many times in native code."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from deckodds.control import Control
    from deckodds.outcome import Simulated
    from deckodds.program.flow import Program

__all__ = ["simulate"]


def simulate(
    program: Program,
    control: Control,
    *,
    trials: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    checkpoints: bool = False,
) -> Simulated:
    """Plays `trials` times, or until every 95% interval is within `precision` of its centre, or for about a second.

    The counts depend on the seed, and never on `jobs` or `executor`. Ctrl-C or the time limit gives what there is.
    """
    from deckodds.simulate.simulation import run  # an exact answer needs `intervals` at most

    return run(program, control, trials, precision, seed, jobs, executor, checkpoints)
