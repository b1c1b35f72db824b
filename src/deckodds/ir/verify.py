"""Checks that a program keeps the rules of the intermediate form. The tests run it after every pass."""

from __future__ import annotations

from collections import Counter

from deckodds.ir.expr import Expr, variables, walk
from deckodds.ir.operations import OPERATIONS
from deckodds.ir.program import (
    EVERYBODY,
    NOBODY,
    Ask,
    Block,
    Branch,
    Check,
    Given,
    Jump,
    Program,
    audience,
    reachable,
    reads,
    sets,
)


def verify(program: Program) -> None:
    assert program.blocks == reachable(program.blocks[0]), "the blocks are out of order"
    ways_in = Counter(successor for block in program.blocks for successor in block.successors)
    known_on_entry: dict[Block, set[Expr]] = {program.blocks[0]: set()}
    defined: set[Expr] = set()
    visited: set[Block] = set()
    for block in program.blocks:
        visited.add(block)
        known = known_on_entry[block] | set(block.params)
        new = [*block.params, *(variable for statement in block.body for variable in sets(statement))]
        assert len(set(new)) == len(new) and defined.isdisjoint(new), "a variable is set twice"
        defined.update(new)
        for statement in block.body:
            assert variables(reads(statement)) <= known, f"{statement} reads a variable that may not be set"
            assert audience(statement) in (EVERYBODY, NOBODY)
            known.update(sets(statement))
            if isinstance(statement, Ask):
                assert statement.value.type.bare == program.questions[statement.question].type.bare
                assert not statement.value.type.holds_cards
            if isinstance(statement, Check | Given):
                assert statement.condition.type.sort == "bool"
        assert variables(reads(block.exit)) <= known, "an exit reads a variable that may not be set"
        if isinstance(block.exit, Jump):
            assert [e.type.bare for e in block.exit.args] == [e.type.bare for e in block.exit.target.params]
        for successor in block.successors:
            assert not isinstance(block.exit, Branch) or (ways_in[successor] == 1 and not successor.params)
            assert successor not in visited or successor.loop, "a cycle has no head"
            known_on_entry[successor] = known_on_entry.get(successor, known) & known
    for e in walk(program.roots()):
        _verify_expression(e, len(program.kinds))


def _verify_expression(e: Expr, kinds: int) -> None:
    operation = OPERATIONS[e.op]
    assert not operation.has_table or len(e.data) == kinds, f"{e} has a table of the wrong length"
    alike = e.args if operation.operands != "mixed" else e.args[1:] if e.op == "select" else ()
    assert len({arg.type.bare for arg in alike}) <= 1, f"{e} mixes types"
