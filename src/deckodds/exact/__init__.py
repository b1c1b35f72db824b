"""Counts a model's answers exactly."""

from __future__ import annotations

from fractions import Fraction

from deckodds.control import Control
from deckodds.exact.plan import count_slices
from deckodds.outcome import Counted
from deckodds.program.flow import Program
from deckodds.program.types import Value

PASSES = ("lump", "scalarise", "split", "observe", "sweep", "seats", "symmetry", "enumerate")
"""What `count` can be told to do without. None of them changes an answer."""


def count(program: Program, control: Control, *, off: frozenset[str] = frozenset(), jobs: int | None = None) -> Counted:
    """Every question of a compiled program, as fractions. Raises `InputError`, `LimitError` or `OverBudget`."""
    assert off.issubset(PASSES), f"there is no such pass: {sorted(off.difference(PASSES))}"
    chances: list[dict[Value, Fraction]] = [{} for _ in program.questions]
    for record in count_slices(program, control, off, jobs):
        for question in record.questions:
            chances[question] = record.counted.chances[question]
    return Counted(tuple(chances))
