"""Lists every play of a small model."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from deckodds.control import Control, OverBudget
from deckodds.errors import LimitError
from deckodds.explain.play.guide import Solved
from deckodds.explain.working.positions import Next, Position
from deckodds.explain.working.probes import lumped
from deckodds.explain.working.words import Words
from deckodds.ir.program import Choose, Program
from deckodds.ir.types import Value
from deckodds.passes.tidy import tidy

MOST_OUTCOMES = 2_000
_MOST_STEPS = 60
_MOST_WORK = 4_000_000
_WORK_OF_A_STEP = 50


class Outcome(NamedTuple):
    steps: tuple[str, ...]
    chance: Fraction
    """Among the plays that `given` keeps."""
    answers: Mapping[int, Value]


@dataclass(frozen=True, slots=True)
class Outcomes:
    program: Program
    plays: tuple[Outcome, ...]
    ways: int | None
    """How many equally likely ways the kept plays make up, where they do."""
    thrown_out: int
    lumped: bool


def list_outcomes(program: Program, control: Control) -> Outcomes:
    """With every card apart if that makes few enough, and otherwise with alike cards as one."""
    apart, alike = tidy(program), lumped(program)
    solved = Solved(alike, control) if program.has_choices else None
    for attempt in [alike] if solved or len(alike.kinds) == len(apart.kinds) else [apart, alike]:
        try:
            with control.allowing(_MOST_WORK):
                return _listed(attempt, solved, control)
        except OverBudget:
            continue
    raise LimitError(
        f"this model has too many outcomes to list: the most is {MOST_OUTCOMES:,}, of up to {_MOST_STEPS} steps each",
        hint="make it smaller with --set, or see its cases with --explain and its likeliest plays with --tree",
    )


def _listed(program: Program, solved: Solved | None, control: Control) -> Outcomes:
    words, classes = Words(program), [(kind,) for kind in range(len(program.kinds))]
    plays: list[Outcome] = []
    totals: set[int] = set()
    thrown_out = 0
    stack: list[tuple[tuple[Next, ...], tuple[str, ...], Fraction, int]] = [((), (), Fraction(1), 1)]
    while stack:
        path, steps, chance, out_of = stack.pop()
        control.spend(_WORK_OF_A_STEP * (1 + len(path)))
        position = Position(program, [step.result for step in path])
        if not position.step:
            thrown_out += bool(position.thrown)
            plays += [] if position.thrown else [Outcome(steps, chance, position.answers)]
            totals.add(out_of)
            continue
        is_choice = isinstance(position.step, Choose)
        for step in reversed(list(_best(position, solved) if is_choice else position.chances(classes, MOST_OUTCOMES))):
            told = position.tell(step.result, words)
            stack.append(((*path, step), (*steps, told), chance * step.chance, out_of * step.out_of))
        if len(plays) + thrown_out + len(stack) > MOST_OUTCOMES or len(path) == _MOST_STEPS:
            raise OverBudget
    kept = sum((play.chance for play in plays), Fraction(0))
    even = len(totals) == 1 and all((play.chance * out_of).denominator == 1 for play in plays)
    shares = tuple(play._replace(chance=play.chance / kept) for play in plays)
    is_lumped = any(len(cards) > 1 for cards in program.kinds)
    return Outcomes(program, shares, int(kept * out_of) if even else None, thrown_out, is_lumped)


def _best(position: Position, solved: Solved | None) -> Iterator[Next]:
    assert solved
    decided = position.decision(solved)
    return (Next(option, share, 1) for option, share in zip(decided.options, decided.chances, strict=True) if share)
