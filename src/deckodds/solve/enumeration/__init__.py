"""Exact answers by playing every deal in native code. Only `enumerate_deals` loads LLVM."""

from dataclasses import dataclass
from functools import lru_cache

from deckodds.backends.llvm.kernel import WORK_PER_MICROSECOND
from deckodds.control import Control
from deckodds.errors import LimitError
from deckodds.ir.averages import is_in_parts
from deckodds.ir.program import Block, Draw, Flip, Program, Roll, Scan, reachable
from deckodds.solve.solved import Counted

_MOST_KINDS = 1024
_LOADING = 200_000
_COMPILING = 80
"""Microseconds for each line of code."""
_OVERHEAD = 60
"""The lines that a deal takes besides those of its play."""


@dataclass(frozen=True, slots=True)
class _Estimate:
    deals: int
    work: int


def deals(program: Program) -> int | None:
    """A bound on how many deals a prepared program has, or None if they cannot be listed.

    They can when nothing random is in a loop, and there is no choice.
    """
    estimate = _estimate(program)
    return estimate.deals if estimate else None


def work(program: Program) -> int | None:
    """What `enumerate_deals` will spend: about the microseconds of one core, compiling included."""
    estimate = _estimate(program)
    return estimate.work if estimate else None


def enumerate_deals(program: Program, control: Control, jobs: int | None = None) -> Counted:
    from deckodds.solve.enumeration.threads import count

    estimate = _estimate(program)
    if estimate is None:
        raise LimitError("the deals of this model cannot be listed")
    control.expect(estimate.work)
    return count(program, control, jobs, estimate.deals, estimate.work)


@lru_cache(maxsize=2)
def _estimate(program: Program) -> _Estimate | None:
    if len(program.kinds) > _MOST_KINDS or program.every(Scan) or program.has_choices or _loops_at_random(program):
        return None
    if is_in_parts(program):
        return None
    from deckodds.solve.enumeration.survey import survey

    if (found := survey(program)) is None:
        return None
    running = found.deals * int(found.work * max(1, len(program.kinds) / 128) + _OVERHEAD)
    return _Estimate(found.deals, _LOADING + _COMPILING * found.lines + running // WORK_PER_MICROSECOND)


def _loops_at_random(program: Program) -> bool:
    def in_cycle(block: Block) -> bool:
        return any(block in reachable(successor) for successor in block.successors)

    if not program.has_loops:
        return False
    return any(in_cycle(b) for b in program.blocks if any(isinstance(s, Draw | Roll | Flip) for s in b.body))
