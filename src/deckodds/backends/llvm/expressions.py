"""Writes the code for expressions, each once for all the places that it dominates.

Code may run for a value that the play then ignores, so an overflow only marks its value as spoilt. The mark follows
the value through what is really used, and a statement that reads it fails.
"""

from collections import ChainMap, Counter
from collections.abc import Iterator, MutableMapping, Sequence
from typing import NamedTuple, TypeAlias

from deckodds.backends.llvm import reductions, streams
from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.memory import Memory
from deckodds.backends.llvm.operations import WRITERS
from deckodds.backends.llvm.streams import Mapped
from deckodds.backends.llvm.values import Native
from deckodds.ir.expr import Expr, walk
from deckodds.ir.operations import OPERATIONS

_LOOPS = frozenset({"each", "combinations", "sort"})
_DEEPEST_BRANCH = 4


class Result(NamedTuple):
    value: Native
    spoilt: Int


Scope: TypeAlias = MutableMapping[Expr, Result]


class Expressions:
    def __init__(self, memory: Memory, roots: Sequence[Expr]) -> None:
        self.memory, self.code = memory, memory.code
        nodes = list(walk(roots))
        self.uses = Counter([*roots, *(arg for e in nodes for arg in e.args)])
        bound = {e.args[1] for e in nodes if e.op == "each"}
        self._open: dict[Expr, frozenset[Expr]] = {}
        """The variables of comprehensions that each expression waits for."""
        self._costly: set[Expr] = set()
        """Those with a loop that nothing else needs."""
        for e in nodes:
            waits = frozenset[Expr]().union(*(self._open[arg] for arg in e.args)) if e.args else frozenset({e} & bound)
            self._open[e] = waits - {e.args[1]} | self._open[e.args[0]] if e.op == "each" else waits
            if e.op in _LOOPS or any(arg in self._costly and self.uses[arg] == 1 for arg in e.args):
                self._costly.add(e)
        self._branches = 0

    def evaluate(self, root: Expr, scope: Scope) -> Result:
        stack = [(root, self._needs(root))] if root not in scope else []
        while stack:
            e, needs = stack[-1]
            for needed in needs:
                if needed not in scope:
                    stack.append((needed, self._needs(needed)))
                    break
            else:
                scope[e] = self._apply(e, scope)
                stack.pop()
        return scope[root]

    def use(self, e: Expr, scope: Scope) -> Native:
        """The value, settled. It spoils whatever is being worked out if it is spoilt itself."""
        value, spoilt = self.evaluate(e, scope)
        self.code.spoil(spoilt)
        return self.memory.settled(value)

    def hoist(self, roots: Sequence[Expr], varying: Sequence[Expr], scope: Scope) -> None:
        """Works out the largest parts of the roots that read none of these variables, ahead of a loop over them."""
        waiting = set(varying)
        parts = dict.fromkeys(roots)
        for e in walk(roots):
            if not waiting.isdisjoint(e.args):
                waiting.add(e)
                parts.update(dict.fromkeys(e.args))
        for e in parts:
            if e not in waiting and not self._open[e]:
                scope[e] = self._operand(e, scope, not isinstance(self.evaluate(e, scope).value, Mapped))

    def _needs(self, e: Expr) -> Iterator[Expr]:
        """What has to be worked out before it."""
        if e.op == "each":
            yield e.args[0]
            yield from self._invariants(e)
        elif self._is_lazy(e):
            yield e.args[0]
            yield from self._shared(e.args[1:])
        elif items := _tested_for_repeats(e):
            yield items
        else:
            yield from e.args

    def _invariants(self, each: Expr) -> Iterator[Expr]:
        """The largest parts of a comprehension's body that are the same for every item."""
        outer = self._open[each] - {each.args[1]}
        stack, seen = list(each.args[2:]), set(each.args[2:])
        while stack:
            e = stack.pop()
            if self._open[e] <= outer:
                yield e
            else:
                fresh = [arg for arg in dict.fromkeys(e.args) if arg not in seen]
                stack += fresh
                seen.update(fresh)

    def _is_lazy(self, e: Expr) -> bool:
        """Whether it is a choice of numbers, one of which costs enough to be worth a branch."""
        costly = e.op == "select" and any(arm in self._costly and self.uses[arm] == 1 for arm in e.args[1:])
        return costly and e.type.sort in ("int", "bool") and self._branches < _DEEPEST_BRANCH

    def _shared(self, arms: Sequence[Expr]) -> Iterator[Expr]:
        stack = list(arms)
        while stack:
            e = stack.pop()
            if self.uses[e] == 1 and e.args:
                stack += self._needs(e)
            else:
                yield e

    def _apply(self, e: Expr, scope: Scope) -> Result:
        with self.code.watching() as watch:
            if e.op == "each":
                value = self._each(e, scope)
            elif self._is_lazy(e):
                value = self._branch(e, scope)
            elif items := _tested_for_repeats(e):
                self.code.spoil(scope[items].spoilt)
                value = ~reductions.any_equal(self.memory, scope[items].value)
                value = value if e.args[1].known else ~value
            else:
                streaming = OPERATIONS[e.op].ignores_order or e.op == "index"
                operands = [self._operand(arg, scope, streaming) for arg in e.args]
                value = WRITERS[e.op](self.memory, e, *[operand.value for operand in operands])
                self.code.spoil(self._inherited(e.op, operands))
            if isinstance(value, Mapped) and self.uses[e] > 1:
                value = self.memory.settled(value)
        return Result(value, watch.spoilt)

    def _operand(self, e: Expr, scope: Scope, streaming: bool) -> Result:
        result = scope[e]
        if streaming or e.type.sort != "list":
            return result
        with self.code.watching() as watch:
            value = self.memory.settled(result.value)
        return Result(value, result.spoilt | watch.spoilt)

    def _inherited(self, op: str, operands: Sequence[Result]) -> Int:
        """Whether an operand that matters is spoilt."""
        spoilt = self.code.int(0)
        if all(operand.spoilt.ref == 0 for operand in operands):
            return spoilt
        if op == "select":
            condition, then, otherwise = operands
            chosen: Int = condition.value.choose(then.spoilt, otherwise.spoilt)
            return condition.spoilt | chosen
        for operand in operands:
            spoilt |= operand.spoilt
        if op in ("and", "or"):
            for truth, its_spoilt in operands:
                spoilt &= its_spoilt | (truth if op == "and" else ~truth)
        return spoilt

    def _branch(self, e: Expr, scope: Scope) -> Int:
        condition, result = self.use(e.args[0], scope), Cell(self.code, 0)
        values = []
        self._branches += 1
        for arm, taken in ((e.args[1], condition), (e.args[2], ~condition)):
            with self.code.when(taken):
                values.append(self.use(arm, ChainMap({}, scope)))
                result.set(values[-1])
        self._branches -= 1
        return result.get().within(min(value.lo for value in values), max(value.hi for value in values))

    def _each(self, e: Expr, scope: Scope) -> Native:
        source, variable, value, condition = e.args
        outer = {needed: scope[needed] for needed in self._invariants(e)}
        last: list[tuple[Native, Scope]] = []

        def given(item: Native) -> Scope:
            """The test and the value of one item share their work."""
            if last and last[0][0] is item:
                return last.pop()[1]
            return {**outer, variable: Result(item, self.code.int(0))}

        def test(item: Native) -> Int:
            last[:] = [(item, {**outer, variable: Result(item, self.code.int(0))})]
            passes: Int = self.use(condition, last[0][1])
            return passes

        self.code.spoil(scope[source].spoilt)
        always = condition.known and condition.data
        return streams.mapped(
            self.memory, scope[source].value, lambda item: self.use(value, given(item)), None if always else test
        )


def _tested_for_repeats(e: Expr) -> Expr | None:
    """The list, where this is `largest(list) < 2` or `1 < largest(list)`."""
    if e.op == "lt":
        for size, bound, value in ((e.args[0], e.args[1], 2), (e.args[1], e.args[0], 1)):
            if size.op == "largest" and bound.known and bound.data == value:
                return size.args[0]
    return None
