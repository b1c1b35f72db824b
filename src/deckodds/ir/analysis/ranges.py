"""What each number, size and length can come to, and the conditions that this proves."""

import math
from collections.abc import Mapping

from deckodds.ir.bounds import LARGEST, Range, hull, widest, within
from deckodds.ir.expr import Expr, walk
from deckodds.ir.operations import OPERATIONS
from deckodds.ir.program import Block, Branch, Choose, Draw, Jump, Program, Roll, Statement

_MOST_STEPS = 500
"""For one proof."""
_MOST_ROUNDS = 8
_MEASURED = ("int", "bool", "pile", "list")


class Ranges:
    """What each expression can come to in any play.

    A loop's parameter is first supposed to keep the range that it comes in with. Each end that a turn can pass is
    given up, until what is left holds for every turn.
    """

    def __init__(self, program: Program) -> None:
        self._found: dict[Expr, Range] = {}
        self._supposed: dict[Expr, Range] = {}
        self.reached: set[Block] = set()
        """At least the blocks that some play gets to."""
        jumps, heads = program.jumps(), program.loop_heads()
        for _ in range(_MOST_ROUNDS):
            self._go_through(program, jumps)
            passed = {e: it for head in heads & self.reached for e, it in self._passed(head, jumps).items()}
            loosened = {
                e: _loosened(e, self._found[e], it) for e, it in passed.items() if not within(it, self._found[e])
            }
            if not loosened:
                return
            self._supposed |= loosened
        self._supposed = {param: widest(param) for head in heads for param in head.params}
        self._go_through(program, jumps)

    def _go_through(self, program: Program, jumps: Mapping[Block, list[tuple[Block, Jump]]]) -> None:
        self._found, self.reached = {}, set()
        ahead = {program.blocks[0]}
        for block in program.blocks:
            if block in ahead:
                for param, passed in self._passed(block, jumps).items():
                    self._found[param] = hull([passed, self._supposed.get(param, passed)])
                self.reached.add(block)
                for statement in block.body:
                    self._learn(statement)
                low, high = self.of(block.exit.condition) if isinstance(block.exit, Branch) else (0, 1)
                ahead.update(block.successors[1 - int(high) : 2 - int(low)])

    def _passed(self, block: Block, jumps: Mapping[Block, list[tuple[Block, Jump]]]) -> dict[Expr, Range]:
        """What the blocks reached so far give to each parameter."""
        return {
            param: hull([self.of(jump.args[position]) for source, jump in jumps[block] if source in self.reached])
            for position, param in enumerate(block.params)
            if param.type.sort in _MEASURED
        }

    def of(self, root: Expr) -> Range:
        found = self._found
        for e in walk([root], found):
            low, high = OPERATIONS[e.op].range(e, [found[arg] for arg in e.args]) or widest(e)
            found[e] = (
                -math.inf if low < -LARGEST else min(low, LARGEST),
                math.inf if high > LARGEST else max(high, -LARGEST),
            )
        return found[root]

    def _learn(self, statement: Statement) -> None:
        match statement:
            case Roll():
                self._found[statement.result] = 1, max(1, self.of(statement.sides)[1])
            case Choose(how="index") if statement.options.type.sort == "list":
                self._found[statement.result] = 0, max(0, self.of(statement.options)[1] - 1)
            case Choose(how="subset") if statement.result.data.size is None:
                self._found[statement.result] = 0, self.of(statement.options)[1]
            case Draw():
                (smallest, largest), (fewest, most) = self.of(statement.source), self.of(statement.count)
                self._found[statement.rest] = max(0, smallest - most), max(0, largest - max(0, fewest))
                if statement.taken.type.sort == "pile":
                    self._found[statement.taken] = max(0, fewest), max(0, fewest, most)

    def proves(self, condition: Expr) -> bool:
        """Whether supposing the condition false leads to a contradiction."""
        supposed: dict[Expr, Range] = {}
        waiting: list[tuple[Expr, Range]] = [(condition, (0, 0))]
        undecided: list[Expr] = []
        steps = 0
        while waiting and steps < _MOST_STEPS:
            e, (low, high) = waiting.pop()
            before = supposed.get(e) or self.of(e)
            after = supposed[e] = max(low, before[0]), min(high, before[1])
            if after[0] > after[1]:
                return True
            if after != before and e.type.sort == "bool":
                undecided.append(e)
                waiting += self._following(e, supposed)
            steps += 1
            if not waiting:  # what has been learnt since may settle more of their operands
                steps += len(undecided)
                found = (fact for truth in undecided for fact in self._following(truth, supposed))
                waiting = [(part, it) for part, it in found if not within(supposed.get(part) or self.of(part), it)]
        return False

    def _following(self, e: Expr, supposed: dict[Expr, Range]) -> list[tuple[Expr, Range]]:
        """What the supposed truth of `e` says of its operands."""
        truth = supposed[e][0]
        ranges = [supposed.get(arg) or self.of(arg) for arg in e.args]
        if e.op == "not":
            return [(e.args[0], (1 - truth, 1 - truth))]
        if e.op in ("and", "or"):
            if truth == (e.op == "and"):
                return [(arg, (truth, truth)) for arg in e.args]
            open_ = [arg for arg, it in zip(e.args, ranges, strict=True) if it != (1 - truth, 1 - truth)]
            return [((open_ or e.args)[0], (truth, truth))] if len(open_) < 2 else []
        if e.op in ("lt", "eq") and e.args[0].type.sort == "int":
            (a, b), (first, second) = e.args, ranges
            if e.op == "eq":
                return [(a, second), (b, first)] if truth else []
            if truth:
                return [(a, (-math.inf, second[1] - 1)), (b, (first[0] + 1, math.inf))]
            return [(a, (second[0], math.inf)), (b, (-math.inf, first[1]))]
        return []


def _loosened(param: Expr, supposed: Range, found: Range) -> Range:
    """With each end that was passed given up, though not 0 as the least while that holds."""
    low = supposed[0] if found[0] >= supposed[0] else 0 if found[0] >= 0 else -math.inf
    return low, supposed[1] if found[1] <= supposed[1] else widest(param)[1]
