"""Keeps track of goals that are stated before a choice, which count towards what its options are shown to be worth."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

from deckodds.exact.needs import Ahead
from deckodds.program.build import make
from deckodds.program.expr import Expr, const, var
from deckodds.program.flow import Block, Branch, Choose, Goal, Jump, Program
from deckodds.program.types import RATIO

Stated: TypeAlias = Mapping[Choose, Mapping[int, Expr]]
"""At each choice, by player: the goal that they have stated so far, with its sign, or 0."""

_NOTHING = const(Fraction(0), RATIO)


def with_stated(program: Program) -> tuple[Program, Stated]:
    """The program with the same statements, and more parameters that hand on each goal to the choices after it."""
    if not program.has_choices:
        return program, {}
    choice_ahead = Ahead(program, lambda statement: isinstance(statement, Choose))
    early = {
        goal.player
        for block in program.blocks
        for index, goal in enumerate(block.body)
        if isinstance(goal, Goal) and choice_ahead(block, index)
    }
    if not early:
        return program, {}
    targets = {block.exit.target for block in program.blocks if isinstance(block.exit, Jump)}
    added = {block: {player: var(RATIO, "goal") for player in early} for block in targets if choice_ahead(block)}
    copies = {b: Block((*b.params, *added.get(b, {}).values()), list(b.body), loop=b.loop) for b in program.blocks}
    on_entry = dict(added)
    stated: dict[Choose, Mapping[int, Expr]] = {}
    for block, copy in copies.items():
        so_far = on_entry.get(block) or dict.fromkeys(early, _NOTHING)
        for statement in block.body:
            if isinstance(statement, Choose):
                stated[statement] = so_far
            elif isinstance(statement, Goal) and statement.player in early:
                so_far = so_far | {statement.player: make("add", so_far[statement.player], _signed(statement))}
        match block.exit:
            case Jump(target, args):
                copy.exit = Jump(copies[target], (*args, *[so_far[player] for player in added.get(target, ())]))
            case Branch(condition, then, otherwise):
                copy.exit = Branch(condition, copies[then], copies[otherwise])
                on_entry[then] = on_entry[otherwise] = so_far
    return replace(program, blocks=tuple(copies.values())), stated


def _signed(goal: Goal) -> Expr:
    value = goal.value if goal.value.type.sort == "ratio" else make("ratio", goal.value)
    return make("mul", value, const(Fraction(goal.sign), RATIO))
