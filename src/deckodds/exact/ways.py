"""The ways to count one slice, and the order in which they are tried."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal, TypeAlias

from deckodds.control import Control, OverBudget
from deckodds.errors import LimitError
from deckodds.exact.solve import solve
from deckodds.outcome import Counted
from deckodds.passes.scalarise import scalarise
from deckodds.program.flow import Draw, Program

Method: TypeAlias = Literal["list", "symmetry", "sweep", "enumerate"]

_FIRST_TURN = 300_000
"""The work that each way gets at first. Loading LLVM and compiling cost about this much."""
_GROWTH = 8
_DEALS_PER_WORK = 20
_MOST_DEALS = 10**12
_WEAKEST_SYMMETRY = math.log(5)
"""With fewer rearrangements than this, putting states in order costs more than it saves."""


@dataclass(frozen=True, slots=True)
class Way:
    method: Method
    program: Program
    run: Callable[[], Counted]
    peers: tuple[tuple[tuple[int, ...], ...], ...] = ()


class Ways:
    """For a tidy, lumped program. Each way is worked out only when its turn comes."""

    def __init__(self, program: Program, control: Control, off: frozenset[str], jobs: int | None) -> None:
        self.with_piles = program
        self.program = program if "scalarise" in off else scalarise(program)
        self.control = control
        self.off = off
        self.jobs = jobs
        self.observe = "observe" not in off

    @cached_property
    def sweep(self) -> Way | None:
        if "sweep" in self.off:
            return None
        from deckodds.exact.sweep import find_sweeps

        swept = find_sweeps(self.program, seats="seats" not in self.off)
        return None if swept is self.program else self._listing("sweep", [swept])

    @property
    def sweeps_everything(self) -> bool:
        return self.sweep is not None and not any(isinstance(s, Draw) for s in self.sweep.program.statements())

    @cached_property
    def listing(self) -> Way:
        return self._listing("list", list(dict.fromkeys([self.program, self.with_piles])))

    @cached_property
    def native_work(self) -> float:
        """About what native enumeration would cost."""
        if "enumerate" in self.off:
            return math.inf
        from deckodds.native.enumeration import deals

        found = deals(self.program)
        return math.inf if found is None or found > _MOST_DEALS else _FIRST_TURN + found // _DEALS_PER_WORK

    def count(self) -> tuple[Way, Counted]:
        first = self.sweep or self.listing
        return first, first.run()

    def _listing(self, method: Method, programs: list[Program]) -> Way:
        """Lists the states of whichever of these equivalent programs has the most symmetry, or else of the first."""
        if "symmetry" not in self.off and not programs[0].has_choices:
            if any(isinstance(s, Draw) for s in programs[0].statements()):
                from deckodds.exact.symmetry import find_symmetry

                best = max(filter(None, map(find_symmetry, programs)), key=lambda s: s.strength, default=None)
                if best and best.strength > _WEAKEST_SYMMETRY:
                    run = partial(best.solve, self.control, observe=self.observe)
                    return Way(
                        "symmetry" if method == "list" else method, best.program, run, tuple(map(tuple, best.peers))
                    )
        return Way(method, programs[0], partial(solve, programs[0], self.control, observe=self.observe))
