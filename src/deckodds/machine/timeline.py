"""When each expression can first be computed, and so what of it a state can hold."""

import sys
from collections.abc import Iterable

from deckodds.ir.analysis.graph import reached
from deckodds.ir.build import ZERO, parts, subtract
from deckodds.ir.expr import Expr, node, walk
from deckodds.ir.operations import OPERATIONS
from deckodds.ir.program import Block, Draw, Program, sets

_NEVER = sys.maxsize


def reduces_a_pile(e: Expr) -> bool:
    """Whether this is a reduction of a column. It counts as one operation, on the pile."""
    return OPERATIONS[e.op].ignores_order and e.args[0].op in ("column", "members")


def _is_smaller(e: Expr) -> bool:
    """A list that is made by going through a range is no smaller than the range."""
    source = e
    while source.type.sort == "list" and source.args:
        if source.op == "range":
            return False
        source = source.args[0]
    return OPERATIONS[e.op].result == "smaller"


class Timeline:
    """Gives every variable a time. Those that one expression reads are set in the order of their times."""

    def __init__(self, program: Program, observe: bool = True) -> None:
        self.observe = observe
        self.starts: dict[Block, int] = {}
        """The time of each block's parameters."""
        self.latest: dict[Expr, int] = {}
        """The time of the last variable that an expression reads, or 0."""
        self.earliest: dict[Expr, int] = {}
        self.unbound: dict[Expr, frozenset[Expr]] = {}
        """For an expression inside an "each", the variables that it waits for."""
        self.subject: dict[Expr, Expr] = {}
        """For a function of one value and constants, the innermost such value."""
        self._operands: dict[Expr, tuple[Expr, ...]] = {}
        clock = 1
        for block in program.blocks:
            self.starts[block] = clock
            self.latest.update(dict.fromkeys(block.params, clock))
            for index, statement in enumerate(block.body):
                self.latest.update(dict.fromkeys(sets(statement), self.time(block, index)))
                if isinstance(statement, Draw):
                    self.latest[statement.rest] += 1
            clock = self.time(block, len(block.body))
        self.earliest.update(self.latest)

    def time(self, block: Block, index: int) -> int:
        """The time of what a statement sets. The rest of a draw comes one later."""
        return self.starts[block] + 1 + 2 * index

    def learn(self, roots: Iterable[Expr]) -> None:
        """Find the times of these expressions, as is needed before anything else is asked of them."""
        latest, earliest, unbound = self.latest, self.earliest, self.unbound
        for e in walk(roots, latest):
            if not e.args:
                latest[e], earliest[e] = 0, _NEVER
                if e.op == "var":
                    unbound[e] = frozenset([e])
                continue
            latest[e] = max([latest[arg] for arg in e.args])
            earliest[e] = min([earliest[arg] for arg in e.args])
            unknown = [arg for arg in e.args if latest[arg]]
            if len(unknown) == 1:
                self.subject[e] = self.subject.get(unknown[0], unknown[0])
            if unbound and (waiting := self._waiting(e)):
                unbound[e] = waiting

    def _waiting(self, e: Expr) -> frozenset[Expr]:
        waiting = frozenset[Expr]().union(*[self.unbound.get(arg, ()) for arg in e.args])
        return (waiting - {e.args[1]}).union(self.unbound.get(e.args[0], ())) if e.op == "each" else waiting

    def operands(self, e: Expr) -> tuple[Expr, ...]:
        """What to apply the operation to: its own operands, or the same regrouped so that the early ones are one."""
        found = self._operands.get(e)
        if found is None:
            found = e.args[0].args if reduces_a_pile(e) else e.args
            if self.observe and e not in self.unbound:
                if OPERATIONS[e.op].operands == "pooled" and len(found) > 2:
                    found = self._regrouped(e)
                elif e.op in ("lt", "eq") and self._both_begun(e):
                    found = subtract(*found), ZERO
                    self.learn(found)
            self._operands[e] = found
        return found

    def _regrouped(self, e: Expr) -> tuple[Expr, ...]:
        # A constant joins the early operands only where it caps them. Sums that differ by one then share the rest.
        first, last = (0 if e.op in ("min", "max") else 1), self.latest[e]
        early = tuple([arg for arg in e.args if first <= self.latest[arg] < last])
        if len(early) < 2:
            return e.args
        begun = node(e.op, e.type, early)
        self.learn([begun])
        return begun, *[arg for arg in e.args if not first <= self.latest[arg] < last]

    def _both_begun(self, e: Expr) -> bool:
        """Whether a comparison is of two sums, each with a term that is known before the comparison is."""
        return e.args[0].type.sort in ("int", "ratio") and all(
            any(0 < self.latest[term] < self.latest[e] for term in parts("add", side)) for side in e.args
        )

    def split(self, roots: Iterable[Expr], time: int) -> tuple[set[Expr], set[Expr]]:
        """The largest parts of the roots that are known before `time`, and the later variables that they read."""
        known: set[Expr] = set()
        later: set[Expr] = set()
        opened: set[Expr] = set()
        stack = list(roots)
        while stack:
            e = stack.pop()
            latest = self.latest[e]
            if not latest:
                continue
            if e.op == "var":
                (known if latest < time else later).add(e)
            elif latest < time and self.observe and _is_smaller(e) and e not in self.unbound:
                known.add(e)
            elif e not in opened:
                opened.add(e)
                stack += self.operands(e)
        return known, later

    def essential(self, held: set[Expr]) -> tuple[Expr, ...]:
        """Those that are not a function of the others, oldest first."""
        kept = [e for e in held if e.op == "var" or not self._follows(e, held)]
        return tuple(sorted(kept, key=lambda e: (self.latest[e], e.serial)))

    def _follows(self, e: Expr, held: set[Expr]) -> bool:
        def lacking(whole: Expr) -> list[Expr]:
            return [part for part in self.operands(whole) if self.latest[part] and part not in held]

        return not any(part.op == "var" for part in reached(lacking(e), lacking))
