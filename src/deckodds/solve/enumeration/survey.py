"""How many deals a program has, at most, and how wide their weights can get."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce

from deckodds.backends.llvm.lowering import lower
from deckodds.backends.llvm.odometer import MOST_DIGITS, Odometer, Step, Unsuitable
from deckodds.errors import LimitError
from deckodds.ir.expr import Expr, walk
from deckodds.ir.program import Block, Draw, Jump, Program
from deckodds.machine.hands import count_hands

_WIDEST = 16
"""Words in a weight."""


@dataclass(frozen=True, slots=True)
class Survey:
    deals: int
    count_words: int
    work: float
    """Of one play, in lines of code."""
    lines: int


def survey(program: Program) -> Survey | None:
    """For a program with no choice, and nothing random in a loop. Its code is written, but not compiled."""
    try:
        lowered = lower(program, partial(Odometer, count_words=1), vectors=True)
    except (Unsuitable, LimitError):
        return None
    steps = lowered.chance.steps
    words = count_words(program, steps)
    if words is None:
        return None
    copies = _copies(program)
    deals = _along_paths(program, steps, lambda step: _branches(step, copies))
    return Survey(deals, words, lowered.chance.code.estimate, len(lowered.chance.code.lines))


def count_words(program: Program, steps: Sequence[Step]) -> int | None:
    """How many words hold the denominator of any play, if it is within reach."""
    words = -(-_along_paths(program, steps, lambda step: step.ways).bit_length() // 64)
    return words if words <= _WIDEST and sum(step.digits[-1] for step in steps) < MOST_DIGITS else None


def _along_paths(program: Program, steps: Sequence[Step], factor: Callable[[Step], int]) -> int:
    """The largest product along any path. Loops hold no step, so their ways back add nothing."""
    factors: dict[Block, int] = defaultdict(lambda: 1)
    for step in steps:
        factors[step.block] *= max(factor(step), 1)
    reaching: dict[Block, int] = {}
    for block in program.blocks:
        reaching[block] = reaching.get(block, 1) * factors[block]
        for successor in block.successors:
            reaching[successor] = max(reaching.get(successor, 1), reaching[block])
    return max(reaching.values())


def _branches(step: Step, copies: Mapping[Expr, Counter[int]]) -> int:
    if step.draw is None or step.draw.source not in copies or step.digits[-1] > 64:
        return step.branches
    return min(step.branches, max(count_hands(copies[step.draw.source].values(), size) for size in step.digits))


def _copies(program: Program) -> dict[Expr, Counter[int]]:
    """The most copies of each kind that piles can hold, where that is plain to see."""
    copies: dict[Expr, Counter[int]] = {}
    passed: dict[Expr, list[Expr]] = defaultdict(list)

    def settle(piles: Iterable[Expr]) -> None:
        for e in walk(piles, copies):
            parts = passed[e] if e.op == "var" else [arg for arg in e.args if arg.type.sort == "pile"]
            if e.known and e.type.sort == "pile":
                copies[e] = Counter(dict(e.data))
            elif e.op in ("remove", "keep") and parts[0] in copies:
                copies[e] = copies[parts[0]]
            elif e.op in ("union", "select", "var") and parts and all(part in copies for part in parts):
                copies[e] = reduce(
                    Counter.__add__ if e.op == "union" else Counter.__or__, map(copies.__getitem__, parts)
                )

    for block in program.blocks:
        for draw in block.body:
            if isinstance(draw, Draw):
                settle([draw.source])
                passed[draw.taken] = passed[draw.rest] = [draw.source]
        if isinstance(block.exit, Jump) and not block.exit.target.loop:
            settle(arg for arg in block.exit.args if arg.type.sort == "pile")
            for param, arg in zip(block.exit.target.params, block.exit.args, strict=True):
                passed[param].append(arg)
    return copies
