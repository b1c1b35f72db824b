"""Writes the way from one stop of a machine to the next, for any kernel that is made of moves."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TypeAlias

from deckodds.backends.llvm.expressions import Expressions, Result
from deckodds.backends.llvm.memory import Memory
from deckodds.backends.llvm.play import Overflowed
from deckodds.backends.llvm.values import Native, Shape
from deckodds.ir.analysis.ranges import Ranges
from deckodds.ir.expr import Expr
from deckodds.ir.program import Check
from deckodds.machine.machine import Machine
from deckodds.machine.moves import Arrival, Move, Path

Scope: TypeAlias = dict[Expr, Result]


class MoveWriter(ABC):
    def __init__(self, memory: Memory, machine: Machine, ranges: Ranges) -> None:
        self.memory, self.code, self.machine, self.ranges = memory, memory.code, machine, ranges
        self.expressions = Expressions(memory, [])

    def shapes(self, stop: int) -> list[Shape]:
        """Of the values that a state holds."""
        return list(map(self._shape, self.machine.layout(stop).exprs))

    def _shape(self, e: Expr) -> Shape:
        shape = self.memory.widest(e.type)
        if e.type.sort not in ("int", "pile", "list"):
            return shape
        lo, hi = self.ranges.of(e)
        lo, hi = int(max(lo, shape.lo)), int(min(hi, shape.hi))
        return shape._replace(lo=lo, hi=hi) if lo <= hi else shape

    def _begin(self, move: Move, held: Sequence[Native]) -> Scope:
        roots = [*move.operands, *move.kept, *move.asked, *(move.shown or ()), *move.path.roots()]
        self.expressions = Expressions(self.memory, roots)
        return {e: Result(value, self.code.int(0)) for e, value in zip(move.held, held, strict=True)}

    def _read(self, e: Expr, scope: Scope) -> Native:
        with self.code.watching() as watch:
            value = self.expressions.use(e, scope)
        self.code.leave_if(watch.spoilt, Overflowed(None))
        return value

    def _follow(self, path: Path, scope: Scope, arrive: Callable[[Arrival, Scope], None]) -> None:
        for check in path.checks:
            self._check(check, scope)
        end = path.end
        if isinstance(end, Arrival):
            arrive(end, scope)
            return
        holds = self._read(end.condition, scope)
        for arm, taken in ((end.then, holds), (end.otherwise, ~holds)):
            if taken.hi:
                with self.code.when(taken):
                    self._follow(arm, dict(scope), arrive)

    def _check(self, check: Check, scope: Scope) -> None:
        code, fails = self.code, ~self._read(check.condition, scope)
        if fails.hi:
            with code.when(fails, rare=True):
                inner = dict(scope)
                self._fail(check, [self._read(e, inner) for e in check.details])
                code.leave(check)
                code.start(code.label())

    @abstractmethod
    def _fail(self, check: Check, details: Sequence[Native]) -> None:
        """Leaves the details where Python can read them."""
