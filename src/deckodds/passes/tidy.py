"""Drops whatever no answer, error or decision depends on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from deckodds.ir.analysis.dependence import Dependence, Part
from deckodds.ir.analysis.sight import has_secrets, hidden_picks
from deckodds.ir.build import TRUE
from deckodds.ir.expr import Expr
from deckodds.ir.program import (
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
    Program,
    Reveal,
    Roll,
    Statement,
)
from deckodds.ir.rewrite import Rewriter

_MOST_ROUNDS = 4


def tidy(program: Program) -> Program:
    """The program without dead parameters, draws, rolls and branches, and with every draw's sight settled."""
    for _ in range(_MOST_ROUNDS):
        needs = Dependence(program)
        wanted = [s for s in program.statements() if isinstance(s, Ask | Check)]
        pruner = Pruner(needs, needs.of([*essentials(needs), *wanted]))
        program = pruner.run()
        if not pruner.folded:
            break
    return program


def essentials(needs: Dependence) -> list[Part]:
    """What shapes every answer: loops, which may never end, Givens, choices, goals, and what the choosers see."""
    statements = list(needs.program.statements())
    found: list[Part] = [*needs.loops, *(s for s in statements if isinstance(s, Given | Choose | Goal))]
    if has_secrets(needs.program):
        hidden = hidden_picks(needs)
        found += [s for s in statements if isinstance(s, Reveal | Roll | Flip)]
        found += [s for s in statements if isinstance(s, Draw) and s.sight != "nobody" and s not in hidden]
    return found


class Pruner(Rewriter):
    """Copies only the live parts of a program."""

    def __init__(self, needs: Dependence, live: set[Part]) -> None:
        super().__init__(needs.program)
        self.same = needs.same
        self.live = live
        self.secrets = has_secrets(needs.program)
        self.hidden = hidden_picks(needs) if self.secrets else set()

    def statement(self, old: Statement) -> Statement | None:
        if old not in self.live:
            return None
        new = super().statement(old)
        if isinstance(new, Draw) and new.sight != "everybody":
            face_down = self.secrets and (new.sight == "nobody" or old in self.hidden)
            return replace(new, sight="nobody" if face_down else "everybody")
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
