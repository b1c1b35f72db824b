"""Runs a machine in Python. Its code is written stop by stop, when first needed."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any

from deckodds.backends.python.lines import Code, Operand, as_tuple, indented, line, loop
from deckodds.backends.python.source import PythonSource, Scope
from deckodds.backends.python.steps import StepWriter
from deckodds.ir.build import ONE
from deckodds.ir.expr import Expr
from deckodds.ir.program import Draw
from deckodds.ir.types import Value
from deckodds.machine.machine import Lazy, Machine
from deckodds.machine.states import Chance, Choice, Gain, State, Successors

_MANY_STATES = 2_000


Watched = list[tuple[int, State, Value, Gain]]
"""Outcomes, each with its weight, state, result and gain."""


class Stepper(Machine):
    """A machine that can take its steps."""

    @cached_property
    def steps(self) -> Lazy[int, Successors]:
        return Lazy(self._step)

    @cached_property
    def _watched(self) -> Lazy[int, Any]:
        return Lazy(lambda stop: StepWriter(self, self.stops.numbered[stop], "watched").write())

    @cached_property
    def _batch_steps(self) -> Lazy[tuple[int, bool], tuple[Any, list[int]] | None]:
        return Lazy(self._batch_step)

    def successors(self, state: State) -> Chance | Choice:
        return self.steps[state[0]](state)

    def batch_step(self, stop: int, batch: Collection[State]) -> tuple[Any, list[int]] | None:
        """The "batch" function that suits these states of a stop, with its target stops, or None at a choice."""
        return self._batch_steps[stop, len(batch) > _MANY_STATES and self._decks_differ(stop, batch)]

    def _decks_differ(self, stop: int, batch: Collection[State]) -> bool:
        """Whether the states hold a second pile, and mostly differ only in the one that a card is drawn from."""
        exprs = self.layout(stop).exprs
        draw = self.statement(stop) if self.stops.numbered[stop].kind == "chance" else None
        if not isinstance(draw, Draw) or draw.count is not ONE or draw.source not in exprs:
            return False
        others = [1 + n for n, e in enumerate(exprs) if e is not draw.source]
        if all(exprs[n - 1].type.sort != "pile" for n in others):
            return False
        self.meter.charge(len(batch) // 4)
        return 3 * len(set(map(itemgetter(*others), batch))) < 2 * len(batch)

    def watch(self, state: State) -> tuple[int, Watched]:
        """As `successors` for chance, but as the total weight and each outcome apart."""
        return self._watched[state[0]](state)  # type: ignore[no-any-return]

    def reader(self, stop: int, exprs: Sequence[Expr]) -> Callable[[State], tuple[Value, ...]]:
        """Gives the values of expressions that the stop's statement reads, or that were kept there."""
        scope, state, names = self._reading(stop, exprs)
        lines = [line("{} = state", state), *scope.lines, line("return {}", as_tuple(names))]
        return scope.source.build([loop("def read(state):"), *indented(lines), line("return read")])  # type: ignore[no-any-return]

    def tallier(self, stop: int) -> Callable[[Iterable[tuple[State, int]], Sequence[dict[Value, int]]], None]:
        """Given weighted states and a table for each question of the stop, adds each weight under its answer."""
        scope, state, names = self._reading(stop, [ask.value for ask in self.stops.numbered[stop].asks])
        tables = [f"table{n}" for n in range(len(names))]
        adding = [line("t = {0}; {1}[t] = {1}.get(t, 0) + weight", *pair) for pair in zip(names, tables, strict=True)]
        lines = [line("{} = tables", as_tuple(tables)), loop("for {}, weight in batch:", state)]
        lines += indented([*scope.lines, *adding])
        return scope.source.build([loop("def tally(batch, tables):"), *indented(lines), line("return tally")])  # type: ignore[no-any-return]

    def _reading(self, stop: int, exprs: Sequence[Expr]) -> tuple[Scope, Code, list[Operand]]:
        """The lines that follow the unpacking of a state, the pattern for that, and the names of the expressions."""
        scope = Scope(PythonSource(self))
        state = as_tuple(["_", *map(scope.bind, self.layout(stop).exprs)])
        self.timeline.learn(exprs)
        return scope, state, scope.values(exprs)

    def _step(self, number: int) -> Callable[[State], Chance | Choice]:
        stop = self.stops.numbered[number]
        if stop.is_last:
            return lambda _: Chance(1, [])
        step: Callable[[State], Chance | Choice] = StepWriter(self, stop, "one").write()
        if not self.shortcuts.canonical:
            return step

        def represented(state: State) -> Chance | Choice:
            found = step(state)
            self.meter.charge(3 * len(found.edges))
            found.edges = [(x, to(s) if (to := self.representative[s[0]]) else s) for x, s in found.edges]
            return found

        return represented

    def _batch_step(self, key: tuple[int, bool]) -> tuple[Any, list[int]] | None:
        number, decks_differ = key
        stop = self.stops.numbered[number]
        if stop.is_last or stop.kind == "choice":
            return None
        writer = StepWriter(self, stop, "batch", decks_differ)
        return writer.write(), list(writer.targets)
