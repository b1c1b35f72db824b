"""What each part of a program depends on: its operands, what sets them, and the branches that lead to it."""

import sys
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from deckodds.ir.analysis.graph import reached
from deckodds.ir.expr import Expr
from deckodds.ir.program import Block, Branch, Jump, Program, Statement, reads, sets

Part: TypeAlias = Expr | Statement | Block | Branch
"""A block stands for the fact that a play gets there."""


class Dependence:
    """The dependence graph of one program."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.edges: dict[Part, Sequence[Part]] = {}
        """What each variable, statement, block and branch needs directly."""
        self.same: dict[Expr, Expr] = {}
        """The parameters that only ever get one value, and that value."""
        self.loops: list[Part] = []
        """The blocks that go back to the head of a loop."""
        self._link_statements()
        self._link_parameters()
        self._link_branches()

    def directly(self, part: Part) -> Sequence[Part]:
        return part.args if isinstance(part, Expr) and part.args else self.edges.get(part, ())

    def of(self, wanted: Iterable[Part], known: Iterable[Part] = ()) -> set[Part]:
        """The wanted parts and all that they need, added to `known`, which holds all that it needs already."""
        return reached(wanted, self.directly, known)

    def _link_statements(self) -> None:
        for block in self.program.blocks:
            for statement in block.body:
                self.edges[statement] = (block, *reads(statement))
                for variable in sets(statement):
                    self.edges[variable] = (statement,)

    def _link_parameters(self) -> None:
        jumps = self.program.jumps()
        values: dict[Expr, list[Expr]] = {}
        for block in self.program.blocks:
            for position, param in enumerate(block.params):
                values[param] = [jump.args[position] for _, jump in jumps[block]]
                self.edges[param] = (*values[param], *[source for source, _ in jumps[block]])
        settled = False
        while not settled:
            settled = True
            for param, args in list(values.items()):
                others = set(map(self._resolved, args)) - {param}
                if len(others) == 1:
                    self.same[param] = others.pop()
                    self.edges[param] = (self.same[param],)
                    del values[param]
                    settled = False
        self.same = {param: self._resolved(param) for param in self.same}

    def _resolved(self, e: Expr) -> Expr:
        while e in self.same:
            e = self.same[e]
        return e

    def _link_branches(self) -> None:
        """A block needs the branches that decide whether it is reached. Going back round a loop counts as an end."""
        blocks = self.program.blocks
        end = len(blocks)
        number = {block: n for n, block in enumerate(blocks)}
        always_next = [end] * end
        deciders: dict[Block, list[Part]] = {}
        for n in reversed(range(end)):
            block, exit = blocks[n], blocks[n].exit
            if isinstance(exit, Jump):
                if number[exit.target] > n:
                    always_next[n] = number[exit.target]
                else:
                    self.loops.append(block)
            elif isinstance(exit, Branch):
                self.edges[exit] = (block, exit.condition)
                near, far = sorted((number[exit.then], number[exit.otherwise]))
                while near != far:
                    deciders.setdefault(blocks[near], []).append(exit)
                    near, far = sorted((always_next[near], far))
                always_next[n] = near
        self.edges.update(deciders.items())


class Ahead:
    """Whether a statement of one of these sorts can still come."""

    def __init__(self, program: Program, *sorts: type) -> None:
        self._last: dict[Block, int] = {}
        for block in program.blocks:
            self._last.update(
                (block, index) for index, statement in enumerate(block.body) if isinstance(statement, sorts)
            )
        changed = bool(self._last)
        while changed:
            changed = False
            for block in reversed(program.blocks):
                if self._last.get(block) != sys.maxsize and any(after in self._last for after in block.successors):
                    self._last[block] = sys.maxsize
                    changed = True

    def __call__(self, block: Block, index: int = 0) -> bool:
        """From this statement on."""
        return self._last.get(block, -1) >= index
