"""Cuts a program into slices, and counts each by the cheapest way that works.

Every decision rests on estimates and on work done, never on the clock, so a model goes the same way on every machine.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from deckodds.control import Control, OverBudget
from deckodds.exact.race import race
from deckodds.exact.ways import Method, Peers, Ways, is_one_deal
from deckodds.outcome import Decided
from deckodds.passes.burn import skip_burns
from deckodds.passes.curves import Curve, find_curves
from deckodds.passes.lump import lump
from deckodds.passes.split import Slice, Splitter, grouped
from deckodds.passes.tidy import tidy
from deckodds.program.flow import Ask, Check, Choose, Program
from deckodds.program.types import Value

_FEW_HANDS = 2_000
_TOGETHER = 400_000
"""The work allowed for counting together questions that each add something to the states."""


@dataclass(frozen=True, slots=True)
class Record:
    """What one slice gave, and how it was counted."""

    chances: dict[int, dict[Value, Fraction]]
    """For each of its questions."""
    opening: tuple[Decided, ...]
    decisions: tuple[Decided, ...]
    program: Program
    """As it was counted. Its kinds show which cards were treated as alike."""
    method: Method
    peers: Peers
    work: int
    """Including that of any way that was given up."""


def count_slices(program: Program, control: Control, off: frozenset[str], jobs: int | None) -> list[Record]:
    """Counts a compiled program. Each question that some play asks is in exactly one record."""
    planner = _Planner(control, off, jobs)
    program = tidy(program)
    wants_strategy = any(isinstance(s, Choose) and s.knows for s in program.statements())
    if "split" in off or wants_strategy or len(_wanted(program)) < 2:
        return [planner.count(planner.ways(planner.lumped(program), lumped=True))]
    curves = [(curve, ways) for curve in find_curves(program) if (ways := planner.curve_ways(curve))]
    on_curves = {question for curve, _ in curves for question in curve.questions}
    records: list[Record] = []
    if _wanted(program) - on_curves:
        splitter = Splitter(planner.lumped(program))
        for family in splitter.families(without=on_curves):
            records += planner.count_family(splitter, family)
    return records + [planner.count_curve(curve, ways) for curve, ways in curves]


def _wanted(program: Program) -> set[int | None]:
    """The questions that are asked, and None if there are Checks."""
    return {s.question if isinstance(s, Ask) else None for s in program.statements() if isinstance(s, Ask | Check)}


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
        chances = {question: counted.chances[question] for question in _wanted(ways.program) if question is not None}
        work = self.control.work - before
        return Record(chances, counted.opening, counted.decisions, way.program, way.method, way.peers, work)

    def curve_ways(self, curve: Curve) -> Ways | None:
        """None where the questions may do better by themselves, with hands of known size."""
        ways = Ways(self.lumped(curve.program), self.off, self.jobs)
        few = math.comb(len(ways.program.kinds) + max(curve.sizes), max(curve.sizes)) < _FEW_HANDS
        return ways if few or ways.sweeps_everything else None

    def count_curve(self, curve: Curve, ways: Ways) -> Record:
        record = self.count(ways)
        return replace(record, chances=curve.answers(record.chances[0]))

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
