"""Deals plays at random, and records what happens in each."""

import random
from fractions import Fraction
from typing import NamedTuple, assert_never

from deckodds.backends.interpreter import Walk
from deckodds.explain.play.guide import Guide, Solved
from deckodds.ir import meaning, program as ir
from deckodds.ir.types import Value
from deckodds.solve.solved import Decided


class Event(NamedTuple):
    statement: ir.Statement
    value: Value
    """Its result, or the value that it asks, reveals or notes."""
    offered: Value = None
    decided: Decided | None = None


def deal(program: ir.Program, dice: random.Random, solved: Solved | None) -> list[Event] | None:
    """One play, or None if `given` throws it out. A program with choices must have been solved."""
    walk, guide = Walk(program), Guide(solved) if solved else None
    events: list[Event] = []
    for statement in walk.statements:
        match statement:
            case ir.Choose():
                assert guide
                decided, offered = guide.decision(), walk[statement.options]
                (option,) = dice.choices(decided.options, list(map(float, decided.chances)))
                events.append(Event(statement, guide.real(statement, offered, option, dice), offered, decided))
            case ir.Draw() | ir.Roll() | ir.Flip():
                events.append(Event(statement, outcome(statement, walk, dice)))
            case ir.Ask() | ir.Goal() | ir.Reveal():
                events.append(Event(statement, walk[statement.value]))
            case ir.Given() if not walk[statement.condition]:
                return None
            case ir.Note() if walk[statement.condition]:
                events.append(Event(statement, [walk[e] for e in statement.values]))
            case ir.Given() | ir.Note() | ir.Check() | ir.Scan():
                pass
            case _:
                assert_never(statement)
        if ir.sets(statement):
            walk.settle(statement, events[-1].value)
            if guide:
                guide.passed(statement, events[-1].value)
    return events


def outcome(statement: ir.Draw | ir.Roll | ir.Flip, walk: Walk, dice: random.Random) -> Value:
    if isinstance(statement, ir.Roll):
        return dice.randint(1, walk[statement.sides])
    if isinstance(statement, ir.Flip):
        chance: Fraction = walk[statement.chance]
        return dice.randrange(chance.denominator) < chance.numerator
    source, count = dict(walk[statement.source]), walk[statement.count]
    drawn = dice.sample(list(source), count, counts=list(source.values())) if count else []
    return drawn[0] if statement.taken.type.sort == "card" else meaning.pile((kind, 1) for kind in drawn)
