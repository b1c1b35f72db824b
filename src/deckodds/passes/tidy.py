"""Drops whatever no answer, error or decision depends on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from deckodds.ir import program as ir
from deckodds.ir.analysis.dependence import Dependence, Part
from deckodds.ir.analysis.ranges import Ranges
from deckodds.ir.analysis.sight import has_secrets
from deckodds.ir.build import TRUE
from deckodds.ir.expr import Expr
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
        """Nothing live happens in either arm of a dead branch, so the first will do."""
        return self.expression(branch.condition) if branch in self.live else TRUE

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
    """The tidy program without the Checks that ranges and logic prove."""
    if not (checks := program.every(ir.Check)):
        return program
    ranges = Ranges(program)
    sure = {check for check in checks if ranges.proves(check.condition)}
    return tidy(keeping(program, lambda statement: statement not in sure)) if sure else program
