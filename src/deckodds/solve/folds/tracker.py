"""Follows a formula through the deck: each fold is written into it as soon as no later card can change the fold."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from operator import itemgetter, mul
from typing import TypeAlias

from deckodds.ir.analysis.graph import reached
from deckodds.ir.expr import Expr
from deckodds.ir.types import Value
from deckodds.meter import Meter
from deckodds.solve.folds.formula import evaluate_rows, filled, nodes_of
from deckodds.solve.folds.runners import IMPOSSIBLE, Runner

Memory: TypeAlias = tuple[Value, ...]
"""Each fold's running value, or None where it no longer matters, and last what is left of the formula."""


class Tracker:
    def __init__(
        self, formula: Expr, runners: Mapping[Expr, Runner], extras: Sequence[Sequence[int]], meter: Meter
    ) -> None:
        self.extras = extras
        """By step and fold, what the known cards add."""
        self.slots = list(runners)
        self.runners = list(runners.values())
        self.meter = meter
        self.filters = any(runner.filters for runner in self.runners)
        self._at = -1
        self._this_step: dict[Hashable, _Steps] = {}
        self._every_step: dict[Hashable, _Steps] = {}
        self.start = self._memory([runner.start for runner in self.runners], formula)
        self.closing: dict[int, list[int]] = {}
        """The folds to write into the formula after each step. One that is itself a result would merge nothing."""
        shown = reached([formula], lambda e: e.args if e.op in ("tuple", "list") else ())
        for number, (slot, runner) in enumerate(runners.items()):
            last = max(runner.last, 0)
            if last < len(extras) - 1 and slot not in shown:
                self.closing.setdefault(last, []).append(number)

    def _memory(self, values: Sequence[Value], formula: Expr) -> Memory:
        read = nodes_of(formula)
        folds = zip(values, self.slots, self.runners, strict=True)
        return (*[value if slot in read or runner.filters else None for value, slot, runner in folds], formula)

    def move(self, at: int, takes: Sequence[int]) -> Callable[[Sequence[Memory]], Iterable[Memory]]:
        """What dealing these many of the step's cards to each seat does to memories, with no fold closed."""
        if at != self._at:
            self._at, self._this_step = at, {}
        changes = []
        for number, runner in enumerate(self.runners):
            if effect := runner.effects[at]:
                amount, phase = sum(map(mul, effect[1], takes), self.extras[at][number]), runner.phase(at)
                known = self._this_step if phase is None else self._every_step
                if (number, phase, amount) not in known:
                    known[number, phase, amount] = _Steps(runner, at, amount)
                changes.append((number, known[number, phase, amount]))
        return partial(_moved, changes)

    def close(self, memory: Memory, at: int) -> Memory:
        """The memory once the folds that end with this step are written into its formula."""
        closing = [number for number in self.closing.get(at, ()) if memory[number] is not None]
        if not closing:
            return memory
        *values, formula = memory
        self.meter.charge(5 + 3 * len(nodes_of(formula)))
        finals = tuple([self.runners[number].final(values[number]) for number in closing])
        for number in closing:
            values[number] = None
        return self._memory(values, filled(formula, tuple([self.slots[number] for number in closing]), finals))

    def closed(self, weights: dict[Memory, int], at: int) -> dict[Memory, int]:
        """The weights once this step's folds are closed, and the impossible deals left out."""
        if self.filters:
            weights = {memory: weight for memory, weight in weights.items() if IMPOSSIBLE not in memory}
        if at not in self.closing:
            return weights
        merged: dict[Memory, int] = {}
        for memory, weight in weights.items():
            memory = self.close(memory, at)
            merged[memory] = merged.get(memory, 0) + weight
        return merged

    def decided(self, memories: Iterable[Memory], at: int) -> list[Memory]:
        """The memories whose formula's value no step after this one can change."""
        found = list(memories)
        for number, runner in enumerate(self.runners):
            if at < runner.last:
                over = {v for v in set(map(itemgetter(number), found)) if v is None or runner.is_decided(v, at)}
                found = [memory for memory in found if memory[number] in over] if over else []
        return found

    def results(
        self, formula: Expr, memories: Sequence[Memory], others: Mapping[Expr, Sequence[Value]]
    ) -> Sequence[Value]:
        """The formula's value for each memory at the end of the deck, given a column for each of its other slots."""
        read = nodes_of(formula)
        self.meter.charge(len(memories) * (1 + len(read) / 4))
        columns = dict(others)
        for number, (slot, runner) in enumerate(zip(self.slots, self.runners, strict=True)):
            if slot in read:
                values = [memory[number] for memory in memories]
                finals = {value: runner.final(value) for value in set(values)}
                columns[slot] = [finals[value] for value in values]
        return evaluate_rows(formula, columns, len(memories))


class _Steps(dict[Value, Value]):
    """What each running value becomes in one step, for one amount."""

    def __init__(self, runner: Runner, at: int, amount: int) -> None:
        self[None] = None
        self.runner, self.at, self.amount = runner, at, amount

    def __missing__(self, value: Value) -> Value:
        after = self[value] = self.runner.step(value, self.at, self.amount)
        return after


def _moved(changes: Sequence[tuple[int, _Steps]], memories: Sequence[Memory]) -> Iterable[Memory]:
    if not changes or not memories:
        return memories
    columns: list[Iterable[Value]] = list(zip(*memories, strict=True))
    for number, steps in changes:
        columns[number] = map(steps.__getitem__, columns[number])
    return zip(*columns, strict=True)
