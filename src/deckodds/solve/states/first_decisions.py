"""The decisions that can be the first of a play."""

from dataclasses import replace
from fractions import Fraction

from deckodds.backends.python.stepper import Stepper
from deckodds.control import OverBudget
from deckodds.ir.program import Ask, Block, Check, Choose, Goal, Program, Statement
from deckodds.ir.rewrite import with_bodies
from deckodds.machine.stops import restricted
from deckodds.solve.solved import Decided
from deckodds.solve.states.beliefs import CHOOSING
from deckodds.solve.states.best_play import BestPlay, reader
from deckodds.solve.states.forward import Flow
from deckodds.solve.states.transitions import Transitions

MOST_OPENINGS = 20_000
_WORK = 300_000
"""What finding them may cost."""


def opening(program: Program, counted: Stepper, best: BestPlay, kept: Fraction) -> tuple[Decided, ...]:
    """Empty if they are too many. They get a machine of their own, so that the count need not hold what they show."""
    meter = counted.meter
    meter.settle()
    try:
        with meter.control.allowing(_WORK):
            machine = Stepper(_until_choice(program), counted.packing, meter, counted.shortcuts, keep=best.described)
            transitions, stops = Transitions(machine), [*machine.choices.values(), CHOOSING]
            flow = Flow(transitions, meter)
            flow.waiting[machine.start[0]].add(machine.start, 1, 1)
            flow.run(restricted(transitions.schedule, lambda stop: stop not in stops))
            batches = [flow.waiting[stop].merged(meter) for stop in stops]
            if sum(len(batch) for batch, _ in batches) > MOST_OPENINGS:
                return ()
    except OverBudget:
        meter.control.expect(0)
        return ()
    read = reader(machine, best.described)
    return tuple(
        best.decided(read(state), Fraction(weight, denominator) / kept)
        for batch, denominator in batches
        for state, weight in batch.items()
    )


def _until_choice(program: Program) -> Program:
    """The program with every play ending at its first choice, and without what does not lead there."""
    ends = {
        block: n + 1 for block in program.blocks for n, s in [*enumerate(block.body)][::-1] if isinstance(s, Choose)
    }

    def body(block: Block) -> list[Statement]:
        return [s for s in block.body[: ends.get(block)] if not isinstance(s, Ask | Goal | Check)]

    return replace(with_bodies(program, body, ends), questions=())
