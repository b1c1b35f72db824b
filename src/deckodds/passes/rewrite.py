"""Copies a program while changing its expressions and statements. Every pass is built on this."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from deckodds.program.build import TRUE, make
from deckodds.program.expr import Expr, var, walk
from deckodds.program.flow import (
    OPERANDS,
    Block,
    Branch,
    Check,
    Draw,
    Given,
    Jump,
    Program,
    Statement,
    Sweep,
    reachable,
    reads,
    sets,
)

_WayIn = tuple[Block, tuple[Expr, ...]]
"""A new block, and the arguments with which it jumps."""


class Rewriter:
    """Makes the copy. A pass overrides `node`, `statement`, `condition`, or `carried` with `arguments`.

    On the way, constant branches fold, Checks and Givens that always hold go, a block with one way in joins the block
    before it, and a parameter that gets the same argument from everywhere is replaced by it.
    """

    renames = False
    """Whether every variable is made anew. A pass that adds variables does so, to keep `Expr.born` in order."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.done: dict[Expr, Expr] = {}
        """What each old expression has become."""
        self.folded = False
        """Whether a branch, check or parameter folded away, which may have left dead code."""
        self._heads = loop_heads(program)
        self._ways_in: dict[Block, list[_WayIn]] = {}
        self._copies: dict[Block, Block] = {}

    def node(self, old: Expr, args: tuple[Expr, ...]) -> Expr:
        """What one operation becomes, given its new operands."""
        if args != old.args:
            return make(old.op, *args, data=old.data, type=old.type)
        return self.variable(old) if old.op == "var" else old

    def statement(self, old: Statement) -> Statement | None:
        """What a statement becomes, or None to drop it."""
        changes: dict[str, Any] = {}
        for name in OPERANDS[type(old)]:
            held = getattr(old, name)
            new = tuple(map(self._operand, held)) if isinstance(held, tuple) else self._operand(held)
            if new != held:
                changes[name] = new
        if self.renames and sets(old):
            results = tuple(map(self.expression, sets(old)))
            if isinstance(old, Draw):
                changes["taken"], changes["rest"] = results
            else:
                changes.update({"results": results} if isinstance(old, Sweep) else {"result": results[0]})
        return replace(old, **changes) if changes else old

    def condition(self, block: Block, branch: Branch) -> Expr:
        """The new condition of the branch that ends an old block."""
        return self.expression(branch.condition)

    def carried(self, block: Block) -> Sequence[Expr]:
        """The old expressions for which the block's new parameters stand."""
        return block.params

    def arguments(self, jump: Jump) -> Sequence[Expr]:
        """The new value, on this jump, of each thing that its target carries."""
        return [self.expression(arg) for arg in jump.args]

    def variable(self, old: Expr) -> Expr:
        """The variable that takes the place of an old one."""
        return var(old.type, old.data.name, old.data.size) if self.renames else old

    def expression(self, old: Expr) -> Expr:
        done = self.done
        if old not in done:
            for e in walk([old], done):
                done[e] = self.node(e, tuple([done[arg] for arg in e.args]))
        return done[old]

    def run(self) -> Program:
        entry = Block()
        self._ways_in[self.program.blocks[0]] = [(entry, ())]
        for block in self.program.blocks:
            if copy := self._copies.get(block) or self._enter(block):
                self._fill(block, copy)
        return replace(self.program, blocks=reachable(entry))

    def _operand(self, held: object) -> object:
        return self.expression(held) if isinstance(held, Expr) else held

    def _enter(self, block: Block) -> Block | None:
        """The new block into which an old one's statements go, or None if no play gets there."""
        ways_in = self._ways_in.get(block)
        if not ways_in:
            return None
        is_head = block in self._heads
        kept: list[int] = []
        params: list[Expr] = []
        for position, old in enumerate(self.carried(block)):
            first = ways_in[0][1][position]
            if is_head or any(args[position] is not first for _, args in ways_in):
                self.done[old] = self.variable(old) if old.op == "var" else var(old.type, old.args[0].data.name)
                kept.append(position)
                params.append(self.done[old])
            else:
                self.done[old] = first
                self.folded |= len(ways_in) > 1
        if len(ways_in) == 1 and not is_head:
            return ways_in[0][0]
        copy = self._copies[block] = Block(tuple(params), loop=block.loop if is_head else None)
        for source, args in ways_in:
            source.exit = Jump(copy, tuple([args[position] for position in kept]))
        return copy

    def _fill(self, block: Block, copy: Block) -> None:
        for old in block.body:
            new = self.statement(old)
            if isinstance(new, Check | Given) and new.condition is TRUE:
                self.folded = True
            elif new is not None:
                copy.body.append(new)
        exit = block.exit
        if isinstance(exit, Jump):
            args = tuple(self.arguments(exit))
            if exit.target in self._copies:
                copy.exit = Jump(self._copies[exit.target], args)
            else:
                self._ways_in.setdefault(exit.target, []).append((copy, args))
        elif isinstance(exit, Branch):
            condition = self.condition(block, exit)
            if condition.known:
                self._ways_in[exit.then if condition.data else exit.otherwise] = [(copy, ())]
                self.folded |= condition is self.done.get(exit.condition)
            else:
                copy.exit = Branch(condition, Block(), Block())
                self._copies[exit.then], self._copies[exit.otherwise] = copy.successors


def loop_heads(program: Program) -> set[Block]:
    """The blocks to which some jump goes back."""
    seen: set[Block] = set()
    heads: set[Block] = set()
    for block in program.blocks:
        seen.add(block)
        if isinstance(block.exit, Jump) and block.exit.target in seen:
            heads.add(block.exit.target)
    return heads


def jumps_to(program: Program) -> dict[Block, list[tuple[Block, Jump]]]:
    """For each block that is jumped to, who does so."""
    found: dict[Block, list[tuple[Block, Jump]]] = {}
    for block in program.blocks:
        if isinstance(block.exit, Jump):
            found.setdefault(block.exit.target, []).append((block, block.exit))
    return found


def roots(program: Program) -> list[Expr]:
    """Everything that a statement or exit reads."""
    return [e for block in program.blocks for step in (*block.body, block.exit) for e in reads(step)]
