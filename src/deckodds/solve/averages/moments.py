"""Solves for an average over the states of a program without its counters.

An unknown is a state with a product of counters. Its value is what each unit of that product, held in that state,
adds in the end to the expected sum and to the expected number of times.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeAlias

from deckodds.control import Control
from deckodds.errors import DeckoddsError, InputError, LimitError
from deckodds.ir.analysis.graph import components, reached
from deckodds.ir.program import Question
from deckodds.ir.types import Value
from deckodds.machine.machine import Lazy
from deckodds.machine.states import State
from deckodds.solve.averages.counters import CONSTANT, SUM, TIMES, Uncounted
from deckodds.solve.states.linear import solve_linear
from deckodds.solve.states.listing import study

Unknown: TypeAlias = tuple[State, int]

_HALVES: list[Unknown] = [((), SUM), ((), TIMES)]
_EDGE_WORK = 6


def expected_pair(uncounted: Uncounted, question: Question, control: Control) -> tuple[Fraction, Fraction]:
    return _Equations(uncounted, question, control).solve()


class _Equations:
    def __init__(self, uncounted: Uncounted, question: Question, control: Control) -> None:
        self.links, self.question = uncounted.links, question
        self.game = study(uncounted.program, control)
        self.meter = self.game.machine.meter
        self.readers = Lazy(self._reader)
        self.rows: dict[Unknown, dict[Unknown, Fraction]] = {half: {} for half in _HALVES}
        self.known = {half: [Fraction(half == other) for other in _HALVES] for half in _HALVES}
        """Those that add nothing are left out."""

    def solve(self) -> tuple[Fraction, Fraction]:
        start = self.game.start, CONSTANT
        for component in components([start], self._row):
            if any(after in self.known for unknown in component for after in self.rows[unknown]):
                self.known.update(zip(component, self._values(component), strict=True))
        total, times = self.known.get(start, [Fraction(0)] * 2)
        return total / self.game.kept, times / self.game.kept

    def _reader(self, stop: int) -> Callable[[State], Sequence[Value]]:
        return self.game.machine.reader(stop, [ask.value for ask in self.game.machine.stops.numbered[stop].asks])

    def _row(self, unknown: Unknown) -> dict[Unknown, Fraction]:
        if unknown in self.rows:
            return self.rows[unknown]
        state, product = unknown
        held = {product: Fraction(1)}
        asks = self.game.machine.stops.numbered[state[0]].asks
        for ask, coefficients in zip(asks, self.readers[state[0]](state) if asks else (), strict=True):
            before, held = held, {}
            for (source, target), times in zip(self.links[ask.question], coefficients, strict=True):
                if times and source in before:
                    held[target] = held.get(target, 0) + times * before[source]
        held = {product: times for product, times in held.items() if times}
        row = self.rows[unknown] = {half: held.pop(half[1]) for half in _HALVES if half[1] in held}
        step = self.game.follow(state)
        for ways, after in step.edges:
            for product, times in held.items():
                row[after, product] = row.get((after, product), 0) + times * Fraction(ways, step.total)
        self.meter.charge(_EDGE_WORK * (2 + len(row)))
        return row

    def _values(self, component: list[Unknown]) -> list[list[Fraction]]:
        position = {unknown: n for n, unknown in enumerate(component)}
        rows, constants = [], []
        for unknown in component:
            row = self.rows[unknown].items()
            rows.append({position[after]: times for after, times in row if after in position})
            leaving = [(times, self.known[after]) for after, times in row if after in self.known]
            constants.append([sum((times * value[n] for times, value in leaving), Fraction(0)) for n in (SUM, TIMES)])
            self.meter.charge(_EDGE_WORK * len(row) * (1 + constants[-1][SUM].denominator.bit_length() // 200))
        if not any(rows):
            return constants
        if not self._dies_away(rows):
            raise self._no_mean()
        return solve_linear(rows, constants, self.meter)

    def _dies_away(self, rows: list[dict[int, Fraction]]) -> bool:
        """Whether what goes round these unknowns shrinks, so that its sum is finite.

        That is so just where x = 1 + |rows| x has a solution above 0.
        """
        sizes = [{n: abs(times) for n, times in row.items()} for row in rows]
        sums = [sum(row.values()) for row in sizes]
        if max(sums) <= 1:
            return min(sums) < 1
        try:
            return all(x > 0 for (x,) in solve_linear(sizes, [[Fraction(1)] for _ in rows], self.meter))
        except ZeroDivisionError:
            return False

    def _no_mean(self) -> DeckoddsError:
        """Terms of both signs may cancel, and then nothing is known."""
        label, place = self.question.label, self.question.place
        hint = "put a bound on the loop, or on the value"
        everything = reached([(self.game.start, CONSTANT)], self._row)
        if all(times >= 0 for unknown in everything for times in self.rows[unknown].values()):
            return InputError(
                f'the mean of "{label}" is infinite: it grows as fast as long plays get rare', place, hint
            )
        return LimitError(f'"{label}" may have no mean: a part of it grows as fast as long plays get rare', place, hint)
