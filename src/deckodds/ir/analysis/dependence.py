"""What each part of a program depends on: its operands, what sets them, and the branches that lead to it."""

import sys
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from deckodds.ir.analysis.graph import reached
from deckodds.ir.build import subtract
from deckodds.ir.expr import Expr, variables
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
        """The blocks that go back to the head of a loop that may never end."""
        self.counted = _counted_loops(program)
        """The heads of the loops that are sure to end. Each leaves by the second arm of its branch."""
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
        """A block needs the branches that decide whether it is reached.

        Going back round a loop counts as an end, or as leaving the loop if it is sure to be left.
        """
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
                elif exit.target in self.counted:
                    always_next[n] = number[exit.target.successors[1]]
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


def _counted_loops(program: Program) -> set[Block]:
    """The heads that go on while a counter, which rises on every turn, is below a limit that no turn changes."""
    found: set[Block] = set()
    if not program.has_loops:
        return found
    jumps, number = program.jumps(), {block: n for n, block in enumerate(program.blocks)}
    earlier: set[Expr] = set()
    for block in program.blocks:
        if block.loop and not block.body and isinstance(block.exit, Branch) and block.exit.condition.op == "lt":
            counter, limit = block.exit.condition.args
            back = [(source, jump) for source, jump in jumps.get(block, ()) if number[source] >= number[block]]
            if back and counter in block.params and counter.type.sort == "int" and variables([limit]) <= earlier:
                steps = [subtract(jump.args[block.params.index(counter)], counter) for _, jump in back]
                is_left_last = all(number[source] < number[block.exit.otherwise] for source, _ in back)
                if is_left_last and all(step.known and step.data > 0 for step in steps):
                    found.add(block)
        earlier.update(block.params, *map(sets, block.body))
    return found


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
