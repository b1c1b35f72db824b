"""Pushes probability forward through the states, a whole stop at a time, keeping only the frontier."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from operator import length_hint
from typing import Any, Protocol

from deckodds.errors import LimitError
from deckodds.ir.analysis.graph import components
from deckodds.machine.machine import Lazy
from deckodds.machine.states import Chance, Gain, State
from deckodds.machine.stops import Loop, Schedule
from deckodds.meter import Meter, footprint
from deckodds.solve.states.linear import solve_linear
from deckodds.solve.states.weights import Weights

MOST_ROUNDS = 1_000_000
"""How often a loop may go round with new states each time."""

Batch = dict[State, int]


class Route(Protocol):
    """The states that probability flows through, with every choice already made."""

    def follow(self, state: State, /) -> Chance: ...

    def batch_step(self, stop: int, batch: Batch, /) -> tuple[Any, list[int]] | None:
        """A faster way than `follow` for all the states of a stop, as `Stepper.batch_step`, or None."""

    def representative(self, stop: int, /) -> Callable[[State], State] | None: ...

    def visit(self, stop: int, batch: Batch, denominator: int, /) -> None:
        """Told of all weight that passes a stop."""

    def endless(self, states: Iterable[State], /) -> LimitError: ...


class Flow:
    def __init__(self, route: Route, meter: Meter) -> None:
        self.route = route
        self.meter = meter
        self.waiting: defaultdict[int, Weights[State]] = defaultdict(Weights)
        """The plays at each stop. Those at stops outside the schedule stay there."""
        self.gain: Gain = 0
        """The expected gain of all steps taken by `follow`."""
        self._reduce_at = 128  # bits of a denominator

    def run(self, schedule: Schedule) -> None:
        for item in schedule:
            if isinstance(item, Loop):
                self._go_round(item)
            elif item in self.waiting:
                self._advance(item)

    def _take(self, stop: int) -> tuple[Batch, int]:
        """Remove the plays at a stop."""
        batch, denominator = self._gathered(stop)
        del self.waiting[stop]
        if denominator.bit_length() > self._reduce_at:
            common = math.gcd(denominator, *batch.values())
            if common > 1:
                batch, denominator = {state: weight // common for state, weight in batch.items()}, denominator // common
            self._reduce_at = denominator.bit_length() * 5 // 4 + 128
            self.meter.charge((len(batch) + 1) * (1 + (self._reduce_at // 1_000) ** 2))
        return batch, denominator

    def _gathered(self, stop: int) -> tuple[Batch, int]:
        """The plays at a stop, with those that stand for each other joined."""
        batch, denominator = self.waiting[stop].merged(self.meter)
        if representative := self.route.representative(stop):
            apart, batch = batch, {}
            for state, weight in apart.items():
                state = representative(state)
                batch[state] = batch.get(state, 0) + weight
                self.meter.charge(3)
        return batch, denominator

    def _advance(self, stop: int) -> None:
        batch, denominator = self._take(stop)
        self.route.visit(stop, batch, denominator)
        if step := self.route.batch_step(stop, batch):
            self._push_batch(*step, batch, denominator)
        else:
            self._push_each(batch, denominator)

    def _push_batch(self, step: Any, targets: list[int], batch: Batch, denominator: int) -> None:
        meter = self.meter
        tables: Lazy[int, list[Batch]] = Lazy(
            lambda total: [self.waiting[target].over(denominator * total) for target in targets]
        )
        states = iter(batch.items())
        slowness = 1 + denominator.bit_length() // 3_000
        done = 0

        def beat(work: int) -> None:
            nonlocal done
            done += work * slowness
            left = length_hint(states)
            meter.share = 1 - left / len(batch)
            meter.charge(work * slowness)
            if meter.share > 0.01:  # the first states are seldom typical, so only half of the forecast is trusted
                meter.expect(done * left // (len(batch) - left) // 2)

        meter.charge((10 + step(states, tables, beat)) * slowness)
        meter.share = None
        for target in targets:
            weights = self.waiting[target]
            for total in tables:
                if not weights.tables[denominator * total]:
                    del weights.tables[denominator * total]
            if weights.tables:
                weights.tidy(meter)
            else:
                del self.waiting[target]

    def _push_each(self, batch: Batch, denominator: int) -> None:
        for state, weight in batch.items():
            chance = self.route.follow(state)
            self._hand_on(chance, chance.edges, weight, denominator)

    def _hand_on(self, chance: Chance, edges: Sequence[tuple[int, State]], weight: int, denominator: int) -> None:
        denominator *= chance.total
        self.meter.charge((2 + len(edges)) * (1 + denominator.bit_length() // 1_000))
        if chance.gain:
            self.gain += chance.gain * Fraction(weight, denominator)
        for ways, state in edges:
            self.waiting[state[0]].add(state, ways * weight, denominator)

    def _go_round(self, loop: Loop) -> None:
        """Take a loop one round at a time, until it is left or mostly meets states that it has met before."""
        seen: set[int] = set()
        met = rounds = 0
        while stops := loop.stops.intersection(self.waiting):
            for stop in stops:
                for batch in self.waiting[stop].tables.values():
                    seen.update(map(hash, batch))
                    met += len(batch)
            if met > 3 * len(seen):
                self._solve(loop, sorted(stops))
                return
            rounds += 1
            if rounds > MOST_ROUNDS:
                raise LimitError(
                    f"a loop has gone round {MOST_ROUNDS:,} times and still meets new situations",
                    hint="put a bound on the loop, or on whatever it counts",
                )
            self.meter.charge(10 + footprint(next(iter(batch))) // 500)
            self.run(loop.body)

    def _solve(self, loop: Loop, stops: list[int]) -> None:
        """Finish a loop by listing its states, and finding how often each is visited."""
        self.meter.control.has_met_cycle = True
        entering: dict[State, Fraction] = {}
        for stop in stops:
            batch, denominator = self._take(stop)
            entering.update((state, Fraction(weight, denominator)) for state, weight in batch.items())
        graph: dict[State, Chance] = {}

        def inside(state: State) -> list[State]:
            chance = graph[state] = self.route.follow(state)
            self.meter.charge(4 + len(chance.edges))
            return [after for _, after in chance.edges if after[0] in loop.stops]

        for component in reversed(list(components(list(entering), inside))):
            visits = self._visits(component, graph, [entering.pop(state, Fraction(0)) for state in component])
            members = set(component)
            for state, visited in zip(component, visits, strict=True):
                chance = graph[state]
                self.route.visit(state[0], {state: visited.numerator}, visited.denominator)
                leaving = [edge for edge in chance.edges if edge[1][0] not in loop.stops]
                self._hand_on(chance, leaving, visited.numerator, visited.denominator)
                each = visited / chance.total
                for ways, after in chance.edges:
                    if after[0] in loop.stops and after not in members:
                        entering[after] = entering.get(after, 0) + each * ways
                self.meter.charge(len(chance.edges) * (3 + each.denominator.bit_length() // 200))

    def _visits(self, component: list[State], graph: dict[State, Chance], entering: list[Fraction]) -> list[Fraction]:
        """The expected visits to each state of a component, given the chance of entering it there."""
        position = {state: n for n, state in enumerate(component)}
        rows: list[dict[int, Fraction]] = [{} for _ in component]
        closed = True
        for n, state in enumerate(component):
            chance = graph[state]
            staying: dict[int, int] = {}
            for ways, after in chance.edges:
                if after in position:
                    staying[position[after]] = staying.get(position[after], 0) + ways
            closed = closed and sum(staying.values()) == chance.total
            for to, ways in staying.items():
                rows[to][n] = Fraction(ways, chance.total)
        if closed:
            raise self.route.endless(component)
        if not any(rows):
            return entering
        return [visits for (visits,) in solve_linear(rows, [[chance] for chance in entering], self.meter)]
