"""Counts a model's answers exactly."""

from __future__ import annotations

from deckodds.control import Control
from deckodds.outcome import Counted
from deckodds.passes import prepare
from deckodds.program.flow import Program

PASSES = ("lump", "scalarise", "split", "observe", "sweep", "seats", "symmetry", "enumerate")
"""What `count` can be told to do without. None of them changes an answer."""


def count(program: Program, control: Control, *, off: frozenset[str] = frozenset(), jobs: int | None = None) -> Counted:
    """Every question of a compiled program, as fractions. Raises `InputError`, `LimitError` or `OverBudget`."""
    from deckodds.exact.solve import solve

    return solve(prepare(program, off), control)
