"""Stops a counter at the last value that makes a difference.

A count of aces that is only asked whether it is above 0 need not go past 1. That joins states, and gives a loop that
counts its own rounds finitely many, as long as the count is only compared with constants.
"""

import math
from collections.abc import Sequence

from deckodds.ir.analysis.ranges import Ranges
from deckodds.ir.build import integer, make
from deckodds.ir.expr import Expr, walk
from deckodds.ir.program import Jump, Program, reads
from deckodds.ir.rewrite import Rewriter

_PATIENCE = 2


def cap_counters(program: Program) -> Program:
    """The program with each integer parameter of a loop held down to the value above which all are alike."""
    counters = [param for head in program.loop_heads() for param in head.params if param.type.sort == "int"]
    if not counters:
        return program
    caps = _caps(program)
    useful = {param: int(caps[param]) for param in counters if math.isfinite(caps.get(param, math.inf))}
    return _Capper(program, useful).run() if useful else program


def _caps(program: Program) -> dict[Expr, float]:
    """For each integer, a number such that the play goes the same for all values from there up."""
    nodes, ranges = list(walk(program.roots())), Ranges(program)
    passed = [(arg, param) for param, args in program.passed().items() for arg in args]
    caps = dict.fromkeys([e for statement in program.statements() for e in reads(statement)], math.inf)
    for rounds in range(1, 2 * len(program.blocks) + 3):
        before = dict(caps)
        for arg, param in passed:
            caps[arg] = max(caps.get(arg, -math.inf), caps.get(param, -math.inf))
        for e in reversed(nodes):
            for arg, cap in zip(e.args, _needed(e, caps.get(e, -math.inf), ranges), strict=True):
                caps[arg] = max(caps.get(arg, -math.inf), cap)
        if caps == before:
            return caps
        if rounds > _PATIENCE:  # a counter that can go down needs a higher cap each time round
            caps.update({e: math.inf for e in caps if e.op == "var" and caps[e] > before.get(e, caps[e]) > -math.inf})
    return {}


def _needed(e: Expr, cap: float, ranges: Ranges) -> list[float]:
    """The cap of each operand, given that of the result."""
    if e.args and e.args[-1].type.sort == "int":
        if e.op in ("lt", "eq"):
            first, second = e.args
            if second.known and abs(second.data) < 2**53:
                return [second.data + (e.op == "eq"), math.inf]
            if first.known and abs(first.data) < 2**53:
                return [math.inf, first.data + 1]
        elif e.op == "select":
            return [math.inf, cap, cap]
        elif e.op == "add":
            return _of_terms(e, cap, ranges)
    return [math.inf] * len(e.args)


def _of_terms(e: Expr, cap: float, ranges: Ranges) -> list[float]:
    """One term that is large enough takes the sum to its cap, however small the others are."""
    lows = [ranges.of(term)[0] for term in e.args]
    if cap == -math.inf:
        return [cap] * len(lows)
    return [cap - sum(lows[:n]) - sum(lows[n + 1 :]) for n in range(len(lows))]


class _Capper(Rewriter):
    def __init__(self, program: Program, caps: dict[Expr, int]) -> None:
        super().__init__(program)
        self.caps = caps

    def arguments(self, jump: Jump) -> Sequence[Expr]:
        pairs = zip(super().arguments(jump), jump.target.params, strict=True)
        return [make("min", arg, integer(self.caps[param])) if param in self.caps else arg for arg, param in pairs]
