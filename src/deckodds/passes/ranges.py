"""Drops the Checks that cannot fail, so that nothing is computed or remembered only for them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from deckodds.passes.rewrite import Rewriter, jumps_to, loop_heads
from deckodds.passes.tidy import tidy
from deckodds.program.expr import Expr, walk
from deckodds.program.flow import Check, Choose, Draw, Program, Roll, Statement

Range: TypeAlias = tuple[float, float]
"""The least and the most, each whole or infinite: of a number, a truth, the size of a pile or the length of a list."""

_ANY: Range = (-math.inf, math.inf)
_WIDEST: dict[str, Range] = {"bool": (0, 1), "pile": (0, math.inf), "list": (0, math.inf)}
_LARGEST = 2**62
"""Bounds are loosened to this, so that they can meet an infinity."""
_MOST_STEPS = 500
"""For one proof."""


def drop_sure_checks(program: Program) -> Program:
    """The tidy program without the Checks that ranges and logic prove."""
    if not any(isinstance(statement, Check) for statement in program.statements()):
        return program
    ranges = Ranges(program)
    sure: set[Statement] = {s for s in program.statements() if isinstance(s, Check) and ranges.proves(s.condition)}
    return tidy(_Dropper(program, sure).run()) if sure else program


class _Dropper(Rewriter):
    def __init__(self, program: Program, dropped: set[Statement]) -> None:
        super().__init__(program)
        self.dropped = dropped

    def statement(self, old: Statement) -> Statement | None:
        return None if old in self.dropped else super().statement(old)


class Ranges:
    """What each expression can come to in any play. Nothing is assumed of the parameters of a loop."""

    def __init__(self, program: Program) -> None:
        self._found: dict[Expr, Range] = {}
        jumps, heads = jumps_to(program), loop_heads(program)
        for block in program.blocks:
            for position, param in enumerate(() if block in heads else block.params):
                self._found[param] = _hull([self.of(jump.args[position]) for _, jump in jumps[block]])
            for statement in block.body:
                self._learn(statement)

    def of(self, root: Expr) -> Range:
        found = self._found
        for e in walk([root], found):
            low, high = _worked_out(e, [found[arg] for arg in e.args]) or _widest(e)
            found[e] = (
                -math.inf if low < -_LARGEST else min(low, _LARGEST),
                math.inf if high > _LARGEST else max(high, -_LARGEST),
            )
        return found[root]

    def _learn(self, statement: Statement) -> None:
        match statement:
            case Roll():
                self._found[statement.result] = 1, max(1, self.of(statement.sides)[1])
            case Choose(how="index") if statement.options.type.sort == "list":
                self._found[statement.result] = 0, max(0, self.of(statement.options)[1] - 1)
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
                waiting = [(part, it) for part, it in found if not _within(supposed.get(part) or self.of(part), it)]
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


def _widest(e: Expr) -> Range:
    return _WIDEST.get(e.type.sort, _ANY)


def _within(inner: Range, outer: Range) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _hull(ranges: Sequence[Range]) -> Range:
    return min(low for low, _ in ranges), max(high for _, high in ranges)


def _spanning(numbers: Iterable[int]) -> Range:
    held = list(numbers)
    return (min(held), max(held)) if held and max(map(abs, held)) <= _LARGEST else _ANY


def _times(first: Range, second: Range) -> Range:
    corners = [a * b if a and b else 0 for a in first for b in second]
    return min(corners), max(corners)


def _worked_out(e: Expr, operands: Sequence[Range]) -> Range | None:
    if e.op == "select":
        return operands[1] if operands[0] == (1, 1) else operands[2] if operands[0] == (0, 0) else _hull(operands[1:])
    match e.type.sort:
        case "int":
            return _number(e, operands)
        case "bool":
            return _truth(e, operands)
        case "pile" | "list":
            return _size(e, operands)
    return None


def _number(e: Expr, operands: Sequence[Range]) -> Range | None:
    lows, highs = [low for low, _ in operands], [high for _, high in operands]
    match e.op:
        case "const":
            return e.data, e.data
        case "lookup":
            return _spanning(e.data)
        case "tally":
            return _times(_spanning(e.data), operands[0])
        case "int" | "size" | "length":
            return operands[0]
        case "largest" | "distinct" | "run":
            return min(lows[0], 1), highs[0]
        case "add":
            return sum(lows), sum(highs)
        case "mul":
            return _times(*operands)
        case "min":
            return min(lows), min(highs)
        case "max":
            return max(lows), max(highs)
        case "mod" if lows[1] > 0:
            return 0, highs[1] - 1
        case "floordiv" if e.args[1].known and e.args[1].type.sort == "int" and lows[1] == highs[1] > 0:
            low, high = (end if math.isinf(end) else end // lows[1] for end in operands[0])
            return low, high
        case "index" if e.args[0].known:
            return _spanning([*e.args[0].data, *(() if _within(operands[1], (0, lows[0] - 1)) else (0,))])
    return None


def _truth(e: Expr, operands: Sequence[Range]) -> Range | None:
    lows, highs = [low for low, _ in operands], [high for _, high in operands]
    match e.op:
        case "const":
            return int(e.data), int(e.data)
        case "not":
            return 1 - highs[0], 1 - lows[0]
        case "and":
            return min(lows), min(highs)
        case "or":
            return max(lows), max(highs)
        case "lt" if e.args[0].type.sort == "int":
            return int(highs[0] < lows[1]), int(lows[0] < highs[1])
        case "eq" if e.args[0].type.sort == "int":
            return int(min(lows) == max(highs)), int(max(lows) <= min(highs))
    return None


def _size(e: Expr, operands: Sequence[Range]) -> Range | None:
    match e.op:
        case "const":
            size = len(e.data) if e.type.sort == "list" else sum(copies for _, copies in e.data)
            return size, size
        case "var" if e.data.size is not None:
            return e.data.size, e.data.size
        case "single" | "list":
            return len(e.args), len(e.args)
        case "union" | "concat":
            return sum(low for low, _ in operands), sum(high for _, high in operands)
        case "members" | "sort" | "reverse" | "store":
            return operands[0]
        case "remove":
            return max(0, operands[0][0] - operands[1][1]), operands[0][1]
        case "keep" | "column" | "each" | "slice" | "groups":
            return 0, operands[0][1]
    return None
