"""Counts a slice with each play ended as soon as its answers are settled."""

from collections.abc import Callable, Mapping
from functools import cached_property

from deckodds.control import Control
from deckodds.errors import LimitError
from deckodds.ir.expr import walk
from deckodds.ir.program import Block, Program
from deckodds.passes.endings import Turn, ending, turns, with_endings
from deckodds.solve.by_cases import Chances
from deckodds.solve.solved import Counted

_WORK_PER_NODE = 12
"""For the passes that what follows one turn goes through."""
_MOST_MISSES = 12


class ByEndings:
    """`count` gives the chances of each question. After running out of budget it goes on where it stopped."""

    def __init__(self, program: Program, count: Callable[[Program, Control], Mapping[int, Chances]]) -> None:
        self.program, self.count = program, count
        self.found: list[tuple[Turn, Block]] = []
        self.misses = 0

    @cached_property
    def _untried(self) -> list[Turn]:
        return [] if self.program.has_choices else list(turns(self.program))[::-1]

    @cached_property
    def _ended(self) -> Program:
        return with_endings(self.program, self.found)

    def run(self, control: Control) -> Counted:
        work = _WORK_PER_NODE * len(list(walk(self.program.roots())))
        while self._untried and self.misses < _MOST_MISSES + 4 * len(self.found):
            control.spend(work)
            if end := ending(self.program, turn := self._untried.pop()):
                self.found.append((turn, end))
            else:
                self.misses += 1
        if not self.found:
            raise LimitError("no play is settled early")
        found = self.count(self._ended, control)
        return Counted(tuple(found.get(number, {}) for number in range(len(self.program.questions))))
