"""Follows a formula through the deck: each fold is written into it as soon as no later card can change the fold."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from operator import mul
from typing import TypeAlias

from deckodds.exact.sweep.formula import evaluate_rows, filled, nodes_of
from deckodds.exact.sweep.meter import Meter
from deckodds.exact.sweep.running import Runner
from deckodds.program.expr import Expr
from deckodds.program.types import Value

Memory: TypeAlias = tuple[Value, ...]
"""Each fold's running value, or None where it no longer matters, and last what is left of the formula."""


class Tracker:
    def __init__(self, formula: Expr, runners: Mapping[Expr, Runner], steps: int, meter: Meter) -> None:
        self.slots = list(runners)
        self.runners = list(runners.values())
        self.meter = meter
        self.start = self._memory([runner.start for runner in self.runners], formula)
        self.closing: dict[int, list[int]] = {}
        """The folds to write into the formula after each step. One that is itself a result would merge nothing."""
        shown = _fields(formula)
        for number, (slot, runner) in enumerate(runners.items()):
            last = max(runner.last, 0)
            if last < steps - 1 and slot not in shown:
                self.closing.setdefault(last, []).append(number)

    def _memory(self, values: Sequence[Value], formula: Expr) -> Memory:
        read = nodes_of(formula)
        folds = zip(values, self.slots, self.runners, strict=True)
        return (*[value if slot in read or runner.filters else None for value, slot, runner in folds], formula)

    def close(self, memory: Memory, at: int) -> Memory:
        """The memory once the folds that end with this step are written into its formula."""
        closing = [number for number in self.closing.get(at, ()) if memory[number] is not None]
        if not closing:
            return memory
        *values, formula = memory
        self.meter.spend(5 + 3 * len(nodes_of(formula)))
        finals = tuple([self.runners[number].final(values[number]) for number in closing])
        for number in closing:
            values[number] = None
        return self._memory(values, filled(formula, tuple([self.slots[number] for number in closing]), finals))

    def is_decided(self, memory: Memory, at: int) -> bool:
        """Whether no step after this one can change the formula's value."""
        for value, runner in zip(memory, self.runners, strict=False):
            if value is not None and not runner.is_decided(value, at):
                return False
        return True

    def results(
        self, formula: Expr, memories: Sequence[Memory], others: Mapping[Expr, Sequence[Value]]
    ) -> Sequence[Value]:
        """The formula's value for each memory at the end of the deck, given a column for each of its other slots."""
        read = nodes_of(formula)
        self.meter.spend(len(memories) * (1 + len(read) / 4))
        columns = dict(others)
        for number, (slot, runner) in enumerate(zip(self.slots, self.runners, strict=True)):
            if slot in read:
                values = [memory[number] for memory in memories]
                finals = {value: runner.final(value) for value in set(values)}
                columns[slot] = [finals[value] for value in values]
        return evaluate_rows(formula, columns, len(memories))


class Moves:
    """What each of several ways to deal one step's cards does to a memory."""

    def __init__(self, tracker: Tracker, at: int, takes: Sequence[Sequence[int]], extras: Sequence[int]) -> None:
        self.at = at
        self.count = len(takes)
        self.changing: list[tuple[int, Runner, list[int], dict[Value, list[Value]]]] = []
        for number, runner in enumerate(tracker.runners):
            if effect := runner.effects[at]:
                amounts = [sum(map(mul, effect[1], taken), extras[number]) for taken in takes]
                self.changing.append((number, runner, amounts, {}))

    def after(self, memory: Memory) -> Iterator[Memory]:
        """The memory after each move, with no fold closed."""
        columns: list[Value] = list(map(repeat, memory, repeat(self.count)))
        for number, runner, amounts, known in self.changing:
            value = memory[number]
            if value is not None:
                if value not in known:
                    known[value] = list(map(runner.step, repeat(value), repeat(self.at), amounts))
                columns[number] = known[value]
        return zip(*columns, strict=True)

    def one(self, memory: Memory, move: int) -> Memory:
        """The memory after one of the moves."""
        if not self.changing:
            return memory
        values = list(memory)
        for number, runner, amounts, _ in self.changing:
            if values[number] is not None:
                values[number] = runner.step(values[number], self.at, amounts[move])
        return tuple(values)


def _fields(formula: Expr) -> set[Expr]:
    """The expressions that stand as they are in the formula's value."""
    found = set()
    stack = [formula]
    while stack:
        e = stack.pop()
        if e not in found:
            found.add(e)
            stack += e.args if e.op in ("tuple", "list") else ()
    return found
