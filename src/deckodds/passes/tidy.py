"""Drops whatever no answer, error or decision depends on."""

from collections.abc import Container, Sequence
from dataclasses import replace
from typing import assert_never

from deckodds.ir import program as ir
from deckodds.ir.analysis.dependence import Dependence, Part
from deckodds.ir.analysis.ranges import Ranges
from deckodds.ir.analysis.sight import has_secrets
from deckodds.ir.build import FALSE, TRUE
from deckodds.ir.expr import Expr, const
from deckodds.ir.rewrite import Rewriter, keeping

_MOST_ROUNDS = 4


def tidy(program: ir.Program) -> ir.Program:
    """The program without dead parameters, draws, rolls and branches, and with no secret that makes no difference."""
    for _ in range(_MOST_ROUNDS):
        dependence = Dependence(program)
        wanted = [s for s in program.statements() if isinstance(s, ir.Ask | ir.Check)]
        pruner = Pruner(dependence, dependence.of([*essentials(dependence), *wanted]))
        program = pruner.run()
        if not pruner.folded:
            break
    return program


def essentials(dependence: Dependence) -> list[Part]:
    """What shapes every answer: loops, which may never end, Givens, choices, goals, and what the choosers see."""
    secrets = has_secrets(dependence.program)

    def is_essential(statement: ir.Statement) -> bool:
        match statement:
            case ir.Given() | ir.Choose() | ir.Goal():
                return True
            case ir.Draw() | ir.Roll() | ir.Flip() | ir.Reveal():
                return secrets and statement.seen_by != ir.NOBODY
            case ir.Ask() | ir.Check() | ir.Note() | ir.Scan():
                return False
        assert_never(statement)

    return [*dependence.loops, *filter(is_essential, dependence.program.statements())]


class Pruner(Rewriter):
    """Copies only the live parts of a program."""

    def __init__(self, dependence: Dependence, live: set[Part]) -> None:
        super().__init__(dependence.program)
        self.same = dependence.same
        self.counted = dependence.counted
        self.heads -= {head for head in self.counted if head.exit not in live}
        self.live = live
        self.secrets = has_secrets(dependence.program)

    def statement(self, old: ir.Statement) -> ir.Statement | None:
        if old not in self.live:
            return None
        new = super().statement(old)
        if isinstance(new, ir.Draw | ir.Roll) and new.seen_by == ir.NOBODY and not self.secrets:
            return replace(new, seen_by=ir.EVERYBODY)
        return new

    def condition(self, block: ir.Block, branch: ir.Branch) -> Expr:
        """Nothing live happens in either arm of a dead branch, so the first will do, unless that goes round a loop."""
        if branch in self.live:
            return self.expression(branch.condition)
        return FALSE if block in self.counted else TRUE

    def carried(self, block: ir.Block) -> Sequence[Expr]:
        for param in block.params:
            if param in self.same and param in self.live:
                self.done[param] = self.expression(self.same[param])
        return list(filter(self._stays, block.params))

    def arguments(self, jump: ir.Jump) -> Sequence[Expr]:
        pairs = zip(jump.target.params, jump.args, strict=True)
        return [self.expression(arg) for param, arg in pairs if self._stays(param)]

    def _stays(self, param: Expr) -> bool:
        return param in self.live and param not in self.same


def drop_sure_checks(program: ir.Program) -> ir.Program:
    """The tidy program without the Checks that ranges and logic prove, nor the branches that ranges decide."""
    checks = program.every(ir.Check)
    if not checks and len(program.blocks) == 1:
        return program
    ranges = Ranges(program)
    sure = {check for check in checks if ranges.proves(check.condition)}
    if any(after not in ranges.reached for block in ranges.reached for after in block.successors):
        return tidy(_Settler(program, ranges, sure).run())
    return tidy(keeping(program, lambda statement: statement not in sure)) if sure else program


def settled(program: ir.Program) -> ir.Program:
    """The tidy program with a constant for each number and truth that has only one value."""
    return tidy(_Settler(program, Ranges(program), ()).run())


class _Settler(Rewriter):
    def __init__(self, program: ir.Program, ranges: Ranges, sure: Container[ir.Statement]) -> None:
        super().__init__(program)
        self.ranges = ranges
        self.sure = sure

    def statement(self, old: ir.Statement) -> ir.Statement | None:
        return None if old in self.sure else super().statement(old)

    def node(self, old: Expr, args: tuple[Expr, ...]) -> Expr:
        return (self._only_value(old) if old.args else None) or super().node(old, args)

    def condition(self, block: ir.Block, branch: ir.Branch) -> Expr:
        return self._only_value(branch.condition) or super().condition(block, branch)

    def _only_value(self, e: Expr) -> Expr | None:
        if e.type.sort not in ("int", "bool"):
            return None
        low, high = self.ranges.of(e)
        return const(bool(low) if e.type.sort == "bool" else int(low), e.type) if low == high else None
