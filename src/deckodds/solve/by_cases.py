"""Counts a slice once for each result of the card or die that its filters depend on."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from deckodds.control import Control
from deckodds.errors import LimitError
from deckodds.ir.expr import walk
from deckodds.ir.program import Given, Program
from deckodds.ir.types import Value
from deckodds.passes.cases import Pivot, asking_if_kept, case_of, find_pivot
from deckodds.passes.lump import alike
from deckodds.solve.solved import Counted

Chances: TypeAlias = dict[Value, Fraction]

_FEWER_KINDS = 4
_WORK_PER_NODE = 100
"""For the passes that one case goes through."""


class ByCases:
    """After running out of budget it goes on where it stopped. `count` gives the chances of each question."""

    def __init__(self, program: Program, count: Callable[[Program, Control], Mapping[int, Chances]]) -> None:
        self.program = program
        self.count = count
        self.givens = any(isinstance(statement, Given) for statement in program.statements())
        self.totals: list[Chances] = [{} for _ in program.questions]
        self.finished = 0

    @cached_property
    def _split(self) -> tuple[Program, Pivot] | None:
        program = None if self.program.has_choices else asking_if_kept(self.program) if self.givens else self.program
        pivot = find_pivot(program) if program else None
        return (program, pivot) if program and pivot else None

    def lumps_well(self) -> bool:
        if not self._split:
            return False
        program, pivot = self._split
        return _FEWER_KINDS * len(alike(case_of(program, pivot, next(iter(pivot.chances))))) <= len(program.kinds)

    def run(self, control: Control) -> Counted:
        if not self._split:
            raise LimitError("no filter depends on one card or die")
        program, pivot = self._split
        cases = list(pivot.chances.items())
        setting_up = _WORK_PER_NODE * len(list(walk(program.roots())))
        control.expect(setting_up * (len(cases) - self.finished))
        for result, chance in cases[self.finished :]:
            control.spend(setting_up)
            with control.allowing(2 * (control.budget - control.work) / (len(cases) - self.finished)):
                found = self.count(case_of(program, pivot, result), control)
            for question, chances in found.items():
                total = self.totals[question]
                for value, its_chance in chances.items():
                    total[value] = total.get(value, 0) + chance * its_chance
                control.work += 4 * len(chances)
            self.finished += 1
        return Counted(tuple(map(_where_kept, self.totals) if self.givens else self.totals))


def _where_kept(chances: Chances) -> Chances:
    kept = {value: chance for (holds, value), chance in chances.items() if holds}
    if chances and not kept:
        raise LimitError("no play is kept")  # another way says which `given` is at fault
    total = sum(kept.values())
    return {value: chance / total for value, chance in kept.items()}
