"""Cuts a program into slices, and counts each by the cheapest way that works.

Every decision rests on estimates and on work done, never on the clock, so a model goes the same way on every machine.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from deckodds.control import Control, OverBudget
from deckodds.exact.race import race
from deckodds.exact.ways import Method, Peers, Ways, is_one_deal
from deckodds.outcome import Counted
from deckodds.passes.burn import skip_burns
from deckodds.passes.lump import lump
from deckodds.passes.split import Slice, Splitter, grouped
from deckodds.passes.tidy import tidy
from deckodds.program.flow import Ask, Check, Program

_TOGETHER = 400_000
"""The work allowed for counting together questions that each add something to the states."""


@dataclass(frozen=True, slots=True)
class Record:
    """How one slice was counted."""

    questions: tuple[int, ...]
    program: Program
    """As it was counted. Its kinds show which cards were treated as alike."""
    method: Method
    peers: Peers
    work: int
    """Including that of any way that was given up."""
    counted: Counted


def count_slices(program: Program, control: Control, off: frozenset[str], jobs: int | None) -> list[Record]:
    """Counts a compiled program. Each question that some play asks is in exactly one record."""
    planner = _Planner(control, off, jobs)
    program = planner.lumped(tidy(program))
    asked = {s.question if isinstance(s, Ask) else None for s in program.statements() if isinstance(s, Ask | Check)}
    if "split" in off or len(asked) < 2:
        return [planner.count(planner.ways(program, lumped=True))]
    splitter = Splitter(program)
    return [record for family in splitter.families() for record in planner.count_family(splitter, family)]


class _Planner:
    def __init__(self, control: Control, off: frozenset[str], jobs: int | None) -> None:
        self.control = control
        self.off = off
        self.jobs = jobs

    def lumped(self, program: Program) -> Program:
        return program if "lump" in self.off else lump(program)

    def ways(self, program: Program, lumped: bool) -> Ways:
        unburnt = program if "split" in self.off else skip_burns(program)
        return Ways(unburnt if lumped else self.lumped(unburnt), self.off, self.jobs)

    def count(self, ways: Ways) -> Record:
        before = self.control.work
        way, counted = race(ways, self.control)
        questions = tuple(sorted({s.question for s in ways.program.statements() if isinstance(s, Ask)}))
        return Record(questions, way.program, way.method, way.peers, self.control.work - before, counted)

    def count_family(self, splitter: Splitter, family: Sequence[Slice]) -> list[Record]:
        """Listing pays for shared draws once if their questions go together. A sweep is cheaper for each apart."""

        def cut(slices: Sequence[Slice]) -> Ways:
            program = splitter.cut(slices)
            return self.ways(program, lumped=program is splitter.program)

        if len(family) == 1:
            return [self.count(cut(family))]
        if is_one_deal(splitter.program) and (largest := cut(family[:1])).sweeps_everything:
            in_order = sorted(family, key=lambda piece: not piece.checks)
            return [self.count(largest if piece is family[0] else cut([piece])) for piece in in_order]
        first, *others = grouped(family, Slice.holds)
        if not others:
            return [self.count(cut(family))]
        if record := self._within(_TOGETHER, cut(family)):
            return [record]
        lead = self.count(cut(first))
        rest = [piece for group in others for piece in group]
        if len(others) > 1 and (record := self._within(lead.work * (len(others) + 1) // 2, cut(rest))):
            return [lead, record]
        return [lead, *(self.count(cut(group)) for group in others)]

    def _within(self, work: int, ways: Ways) -> Record | None:
        try:
            with self.control.allowing(work):
                return self.count(ways)
        except OverBudget:
            self.control.expect(0)
            return None
