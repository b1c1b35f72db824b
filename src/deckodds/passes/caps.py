"""Stops a counter at the last value that makes a difference.

A count of aces that is only asked whether it is above 0 need not go past 1. That joins states, and gives a loop that
counts its own rounds finitely many, as long as the count is only compared with constants.

A score that is added to a goal and also compared, as for a bonus, first gets a twin for the comparisons. The twin is
capped, and the score itself can be paid as it is earned.
"""

import math
from collections.abc import Container, Iterable, Sequence

from deckodds.ir.analysis.graph import reached
from deckodds.ir.analysis.ranges import Ranges
from deckodds.ir.build import integer, make
from deckodds.ir.expr import Expr, var, walk
from deckodds.ir.program import Ask, Block, Choose, Goal, Jump, Program, Statement, reads
from deckodds.ir.rewrite import Rewriter
from deckodds.ir.types import INT

_PATIENCE = 2


def cap_counters(program: Program) -> Program:
    """The program with each integer parameter of a loop held down to the value above which all are alike."""
    if not _counters(program):
        return program
    ranges = Ranges(program)
    caps = _caps(program, ranges)
    if scores := _compared_scores(program, ranges, caps):
        program = _Twinner(program, scores).run()
        caps = _caps(program, Ranges(program))
    useful = _finite(_counters(program), caps)
    return _Capper(program, useful).run() if useful else program


def counter_caps(program: Program) -> dict[Expr, int]:
    """For the integer parameters of loops that have one, the value from which up the play goes the same."""
    counters = _counters(program)
    return _finite(counters, _caps(program, Ranges(program))) if counters else {}


def _counters(program: Program) -> list[Expr]:
    return [param for head in program.loop_heads() for param in head.params if param.type.sort == "int"]


def _finite(among: Iterable[Expr], caps: dict[Expr, float]) -> dict[Expr, int]:
    return {e: int(caps[e]) for e in among if math.isfinite(caps.get(e, math.inf))}


def _compared_scores(program: Program, ranges: Ranges, caps: dict[Expr, float]) -> set[Expr]:
    """The parameters that would have a cap if they were not added to a goal or a mean, and those that feed them."""
    choices = program.has_choices
    means = {s for s in program.every(Ask) if choices or program.questions[s.question].average}
    if not means and not choices:
        return set()
    unpaid = _caps(program, ranges, {*means, *program.every(Goal)})
    scores = [param for param in _finite(_counters(program), unpaid) if caps.get(param) == math.inf]
    if not scores:
        return set()
    passed = program.passed()
    capped = _finite(passed, unpaid)
    feeding = {param: reached([param], lambda e: passed.get(e, ()) or _summed(e)) for param in capped}
    return {e for sources in feeding.values() if not sources.isdisjoint(scores) for e in sources if e in capped}


def _summed(e: Expr) -> tuple[Expr, ...]:
    """The operands that go into the result as they are."""
    return e.args if e.op == "add" else e.args[1:] if e.op == "select" else ()


def _caps(program: Program, ranges: Ranges, paid: Container[Statement] = ()) -> dict[Expr, float]:
    """For each integer, a number such that the play goes the same for all values from there up.

    What only goes into the sums that the `paid` statements read is left out.
    """
    nodes = list(walk(program.roots()))
    passed = [(arg, param) for param, args in program.passed().items() for arg in args]
    shown = {e for s in program.every(Choose) for e in s.knows if e not in (s.options, s.sizes)} if paid else ()
    read = (
        e for s in program.statements() if s not in paid for e in reads(s) if not (isinstance(s, Choose) and e in shown)
    )
    caps = dict.fromkeys(read, math.inf)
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
    if cap == -math.inf and (e.op in ("add", "ratio", "tuple") or (e.op == "mul" and e.args[1].known)):
        return [cap] * len(e.args)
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
        elif e.op == "min" and e.args[-1].known and abs(e.args[-1].data) < 2**53:
            return [e.args[-1].data] * len(e.args)
    return [math.inf] * len(e.args)


def _of_terms(e: Expr, cap: float, ranges: Ranges) -> list[float]:
    """One term that is large enough takes the sum to its cap, however small the others are."""
    lows = [ranges.of(term)[0] for term in e.args]
    return [max(cap - sum(lows[:n]) - sum(lows[n + 1 :]), low) for n, low in enumerate(lows)]


class _Twinner(Rewriter):
    """Carries a second copy of some parameters, from which all comparisons and minimums are worked out."""

    renames = True

    def __init__(self, program: Program, scores: Iterable[Expr]) -> None:
        super().__init__(program)
        self.twins = {score: var(INT, score.data.name) for score in scores}
        self._from_twins: dict[Expr, Expr] = {}

    def carried(self, block: Block) -> Sequence[Expr]:
        return [*block.params, *(self.twins[param] for param in block.params if param in self.twins)]

    def arguments(self, jump: Jump) -> Sequence[Expr]:
        plain = super().arguments(jump)
        pairs = zip(jump.args, jump.target.params, strict=True)
        return [*plain, *(self._twin(arg) for arg, param in pairs if param in self.twins)]

    def node(self, old: Expr, args: tuple[Expr, ...]) -> Expr:
        if old.op in ("lt", "eq", "min") and old.args[0].type.sort == "int":
            args = tuple(map(self._twin, old.args))
        return super().node(old, args)

    def _twin(self, root: Expr) -> Expr:
        """An expression that has been copied already, but with its sums taken from the twins."""
        found = self._from_twins
        for e in walk([root], found):
            if summed := _summed(e):
                args = [found[arg] if arg in summed else self.done[arg] for arg in e.args]
                found[e] = make(e.op, *args, type=e.type)
            else:
                found[e] = self.done[self.twins.get(e, e)]
        return found[root]


class _Capper(Rewriter):
    def __init__(self, program: Program, caps: dict[Expr, int]) -> None:
        super().__init__(program)
        self.caps = caps

    def arguments(self, jump: Jump) -> Sequence[Expr]:
        pairs = zip(super().arguments(jump), jump.target.params, strict=True)
        return [make("min", arg, integer(self.caps[param])) if param in self.caps else arg for arg, param in pairs]
