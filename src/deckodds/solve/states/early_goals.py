"""Keeps track of goals that are stated before a choice, which count towards what its options are shown to be worth."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from deckodds.ir.analysis.ahead import Ahead
from deckodds.ir.build import make
from deckodds.ir.expr import Expr, const
from deckodds.ir.program import Choose, Goal, Program, Statement
from deckodds.ir.rewrite import Carrier
from deckodds.ir.types import RATIO

EarlyGoals: TypeAlias = Mapping[Choose, Mapping[int, Expr]]
"""At each choice, by player: the goal that they have stated so far, with its sign, or 0."""


def with_early_goals(program: Program) -> tuple[Program, EarlyGoals]:
    """The program with the same statements, and more parameters that hand on each goal to the choices after it."""
    choice_ahead = Ahead(program, Choose)
    early = (s for block in program.blocks for n, s in enumerate(block.body) if choice_ahead(block, n))
    if not (players := sorted({s.player for s in early if isinstance(s, Goal)})):
        return program, {}
    carrier = _GoalCarrier(program, players)
    return carrier.run(), carrier.found


class _GoalCarrier(Carrier):
    def __init__(self, program: Program, players: Sequence[int]) -> None:
        super().__init__(program, [const(Fraction(0), RATIO)] * len(players))
        self.players = players
        self.found: dict[Choose, Mapping[int, Expr]] = {}

    def statement(self, old: Statement) -> Statement:
        so_far = dict(zip(self.players, self.held, strict=True))
        if isinstance(old, Choose):
            self.found[old] = so_far
        elif isinstance(old, Goal) and old.player in so_far:
            value = old.value if old.value.type.sort == "ratio" else make("ratio", old.value)
            so_far[old.player] = make("add", so_far[old.player], make("mul", value, const(Fraction(old.sign), RATIO)))
            self.held = list(so_far.values())
        return old
