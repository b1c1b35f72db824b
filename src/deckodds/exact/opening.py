"""The decisions that can be the first of a play."""

from __future__ import annotations

from fractions import Fraction

from deckodds.control import OverBudget
from deckodds.exact.beliefs import CHOOSING
from deckodds.exact.best_play import BestPlay, reader
from deckodds.exact.course import Course
from deckodds.exact.flow import Flow
from deckodds.exact.goals import retargeted
from deckodds.exact.machine import Machine
from deckodds.exact.stops import restricted
from deckodds.outcome import Decided
from deckodds.program.flow import Ask, Block, Check, Choose, End, Goal, Program, reachable

MOST_OPENINGS = 20_000
_WORK = 300_000
"""What finding them may cost."""


def opening(program: Program, counted: Machine, best: BestPlay, kept: Fraction) -> tuple[Decided, ...]:
    """Empty if they are too many. They get a machine of their own, so that the count need not hold what they show."""
    meter = counted.meter
    meter.settle()
    try:
        with meter.control.allowing(_WORK):
            machine = Machine(_until_choice(program), counted.packing, meter, counted.shortcuts, keep=best.described)
            course, stops = Course(machine), [*machine.choices.values(), CHOOSING]
            flow = Flow(course, meter)
            flow.waiting[machine.start[0]].add(machine.start, 1, 1)
            flow.run(restricted(course.schedule, lambda stop: stop not in stops))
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
    copies = {block: Block(block.params, loop=block.loop) for block in program.blocks}
    for block, copy in copies.items():
        copy.exit = retargeted(block.exit, copies)
        for statement in block.body:
            if not isinstance(statement, Ask | Goal | Check):
                copy.body.append(statement)
            if isinstance(statement, Choose):
                copy.exit = End()
                break
    return Program(reachable(copies[program.blocks[0]]), program.kinds, (), program.players)
