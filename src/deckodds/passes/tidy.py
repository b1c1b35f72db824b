"""Drops whatever no answer, error or decision depends on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from deckodds.ir.analysis.dependence import Dependence, Part
from deckodds.ir.analysis.sight import has_secrets
from deckodds.ir.build import TRUE
from deckodds.ir.expr import Expr
from deckodds.ir.program import (
    EVERYBODY,
    NOBODY,
    Ask,
    Block,
    Branch,
    Check,
    Choose,
    Draw,
    Flip,
    Given,
    Goal,
    Jump,
    Note,
    Program,
    Reveal,
    Roll,
    Scan,
    Statement,
)
from deckodds.ir.rewrite import Rewriter

_MOST_ROUNDS = 4


def tidy(program: Program) -> Program:
    """The program without dead parameters, draws, rolls and branches, and with no secret that makes no difference."""
    for _ in range(_MOST_ROUNDS):
        dependence = Dependence(program)
        wanted = [s for s in program.statements() if isinstance(s, Ask | Check)]
        pruner = Pruner(dependence, dependence.of([*essentials(dependence), *wanted]))
        program = pruner.run()
        if not pruner.folded:
            break
    return program


def essentials(dependence: Dependence) -> list[Part]:
    """What shapes every answer: loops, which may never end, Givens, choices, goals, and what the choosers see."""
    secrets = has_secrets(dependence.program)

    def is_essential(statement: Statement) -> bool:
        match statement:
            case Given() | Choose() | Goal():
                return True
            case Draw() | Roll() | Flip() | Reveal():
                return secrets and statement.seen_by != NOBODY
            case Ask() | Check() | Note() | Scan():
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

    def statement(self, old: Statement) -> Statement | None:
        if old not in self.live:
            return None
        new = super().statement(old)
        if isinstance(new, Draw | Roll) and new.seen_by == NOBODY and not self.secrets:
            return replace(new, seen_by=EVERYBODY)
        return new

    def condition(self, block: Block, branch: Branch) -> Expr:
        """Nothing live happens in either arm of a dead branch, so the first will do."""
        return self.expression(branch.condition) if branch in self.live else TRUE

    def carried(self, block: Block) -> Sequence[Expr]:
        for param in block.params:
            if param in self.same and param in self.live:
                self.done[param] = self.expression(self.same[param])
        return list(filter(self._stays, block.params))

    def arguments(self, jump: Jump) -> Sequence[Expr]:
        pairs = zip(jump.target.params, jump.args, strict=True)
        return [self.expression(arg) for param, arg in pairs if self._stays(param)]

    def _stays(self, param: Expr) -> bool:
        return param in self.live and param not in self.same
