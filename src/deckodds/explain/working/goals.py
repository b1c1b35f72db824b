"""Splits a question that is the players' own goal by the first draw, using what best play found each start worth."""

from fractions import Fraction

from deckodds.control import Control
from deckodds.explain.play.guide import Solved
from deckodds.explain.working.positions import Position, is_face_down
from deckodds.ir.expr import Expr
from deckodds.ir.program import Ask, Choose, Draw, Given, Goal, Program
from deckodds.ir.types import Value

_MOST_STARTS = 20_000
_WORK_OF_A_STEP = 200


def goal_by_first_draw(
    program: Program, control: Control, fewest: int
) -> dict[Value, tuple[Fraction, Fraction]] | None:
    """For each result of a first, face-up draw: its chance, and that times the question's mean after it.

    None where there are not at least `fewest` results, or the question is something else. Raises `OverBudget`.
    """
    signs, start = _signs(program), Position(program)
    if not (signs and isinstance(start.step, Draw)) or is_face_down(start.step):
        return None
    classes = [(kind,) for kind in range(len(program.kinds))]
    firsts = list(start.chances(classes, _MOST_STARTS))
    if len(firsts) < fewest:
        return None
    solved = Solved(program, control)
    found = {}
    with control.allowing(_MOST_STARTS * _WORK_OF_A_STEP):
        for first in firsts:
            total, stack = Fraction(0), [([first.result], first.chance)]
            while stack:
                results, chance = stack.pop()
                control.spend(_WORK_OF_A_STEP * len(results))
                position = Position(program, results)
                if isinstance(position.step, Choose):
                    # Where cards lie face down this is an average, but over plays that all had this first draw.
                    total += chance * signs[position.step.player] * max(position.decision(solved).payoffs)
                elif position.step:
                    for step in position.chances(classes, _MOST_STARTS):
                        control.spend(_WORK_OF_A_STEP // 10)
                        stack.append(([*results, step.result], chance * step.chance))
                else:
                    total += chance * sum(position.answers.values())
            found[first.result] = first.chance, total
    return found


def _signs(program: Program) -> dict[int, int] | None:
    """Each player's sign, if there is one place where the question is asked and it is every chooser's goal."""
    asks = [(block, s) for block in program.blocks for s in block.body if isinstance(s, Ask)]
    goals = [(block, s) for block in program.blocks for s in block.body if isinstance(s, Goal)]
    if len(asks) != 1 or not program.has_choices or any(isinstance(s, Given) for s in program.statements()):
        return None
    ((where, ask),) = asks
    if any(block is not where or _number(goal.value) is not _number(ask.value) for block, goal in goals):
        return None
    signs: dict[int, int] = {goal.player: goal.sign for _, goal in goals}
    return signs if len(signs) == len(goals) else None


def _number(e: Expr) -> Expr:
    while e.op in ("int", "ratio"):
        e = e.args[0]
    return e
