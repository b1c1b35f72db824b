"""Checks that a program keeps the rules of the intermediate form. The tests run it after every pass."""

from collections import Counter

from deckodds.ir import program as ir
from deckodds.ir.expr import Expr, variables, walk
from deckodds.ir.operations import OPERATIONS


def verify(program: ir.Program) -> None:
    assert program.blocks == ir.reachable(program.blocks[0]), "the blocks are out of order"
    ways_in = Counter(successor for block in program.blocks for successor in block.successors)
    known_on_entry: dict[ir.Block, set[Expr]] = {program.blocks[0]: set()}
    defined: set[Expr] = set()
    visited: set[ir.Block] = set()
    for block in program.blocks:
        visited.add(block)
        known = known_on_entry[block] | set(block.params)
        new = [*block.params, *(variable for statement in block.body for variable in ir.sets(statement))]
        assert len(set(new)) == len(new) and defined.isdisjoint(new), "a variable is set twice"
        defined.update(new)
        for statement in block.body:
            assert variables(ir.reads(statement)) <= known, f"{statement} reads a variable that may not be set"
            assert ir.EVERYBODY <= ir.audience(statement) < 1 << len(program.players)
            known.update(ir.sets(statement))
            if isinstance(statement, ir.Ask):
                assert statement.value.type.bare == program.questions[statement.question].type.bare
                assert not statement.value.type.holds_cards
            if isinstance(statement, ir.Check | ir.Given):
                assert statement.condition.type.sort == "bool"
        assert variables(ir.reads(block.exit)) <= known, "an exit reads a variable that may not be set"
        if isinstance(block.exit, ir.Jump):
            assert [e.type.bare for e in block.exit.args] == [e.type.bare for e in block.exit.target.params]
        for successor in block.successors:
            assert not isinstance(block.exit, ir.Branch) or (ways_in[successor] == 1 and not successor.params)
            assert successor not in visited or successor.loop, "a cycle has no head"
            known_on_entry[successor] = known_on_entry.get(successor, known) & known
    for e in walk(program.roots()):
        _verify_expression(e, len(program.kinds))


def _verify_expression(e: Expr, kinds: int) -> None:
    operation = OPERATIONS[e.op]
    assert not operation.has_table or len(e.data) == kinds, f"{e} has a table of the wrong length"
    alike = e.args if operation.operands != "mixed" else e.args[1:] if e.op == "select" else ()
    assert len({arg.type.bare for arg in alike}) <= 1, f"{e} mixes types"
