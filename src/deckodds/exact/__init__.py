"""Counts a model's answers exactly."""

from __future__ import annotations

from deckodds.control import Control
from deckodds.exact.plan import count_slices
from deckodds.outcome import Counted
from deckodds.program.flow import Program

PASSES = ("lump", "scalarise", "split", "observe", "sweep", "seats", "symmetry", "enumerate")
"""What `count` can be told to do without. None of them changes an answer."""


def count(program: Program, control: Control, *, off: frozenset[str] = frozenset(), jobs: int | None = None) -> Counted:
    """Every question of a compiled program, as fractions. Raises `InputError`, `LimitError` or `OverBudget`."""
    assert off.issubset(PASSES), f"there is no such pass: {sorted(off.difference(PASSES))}"
    records = count_slices(program, control, off, jobs)
    chances = {question: found for record in records for question, found in record.chances.items()}
    finest = max(records, key=lambda record: len(record.program.kinds))
    return Counted(tuple([chances.get(n, {}) for n in range(len(program.questions))]), finest.opening, finest.decisions)
