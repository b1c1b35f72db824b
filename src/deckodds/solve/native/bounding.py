"""Bounds what each state of any graph is worth, in doubles that are rounded outwards.

States that lead back to each other start from bounds that surely hold, and are gone through again and again. Every
step keeps the truth between them, so when to stop decides only how tight they are.
"""

import math
import struct
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction

from deckodds.answers.bounds import float_beyond
from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.expansion import Kind
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD
from deckodds.backends.llvm.reals import Real
from deckodds.backends.llvm.routine import Halves, Plain, RealCell, Reals, Region, Routine
from deckodds.solve.native.graph import Graph, Step, View
from deckodds.solve.native.ordering import STEPS_PER_CALL, STEPS_PER_WORK
from deckodds.solve.native.rounding import Onward, Span, option, slack, span, worth
from deckodds.solve.native.tables import Declined

_STAYING = 0.999
_STUCK = 1e-13
_NEGLIGIBLE = 1e-13


class Intervals:
    """For one graph, which may be solved several times with other worths at its leaves."""

    def __init__(self, graph: Graph, doing: str) -> None:
        graph.control.make_room(2 * WORD * len(graph))
        self.graph, self.doing, self.view = graph, doing, graph.view()
        self._scale = graph.amounts.scale
        self.region = Region(2 * WORD * len(graph))
        self._leaves = sum(1 for _ in graph.every(Kind.LEAF))
        self._stays = Region(WORD * len(graph))
        """For each cycle, a bound on the steps that a play is expected to take in it, whatever is chosen."""
        cycle = sweeps = stuck = 0
        while end := graph.cycles.half(2 * cycle + 1):
            cycle, sweeps, steps, stuck = _time(self.view, graph.cycles, self.region, self._stays, cycle, sweeps, 0, 0)
            if stuck:
                raise Declined("some way to play may go round a loop for ever")
            self._spend(steps, end)

    def __getitem__(self, position: int) -> Span:
        low, high = span(*struct.unpack_from("2d", self.region.bytes, position * 2 * WORD))
        return low / self._scale, high / self._scale

    def solve(self, leaves: Mapping[int, Fraction], tolerance: float) -> None:
        """Leaves are by position, and worth 0 if left out. A cycle is left once no bound moves by the tolerance."""
        graph, scale = self.graph, self._scale
        self.region.bytes[: 2 * WORD * self._leaves] = bytes(2 * WORD * self._leaves)
        for position, value in leaves.items():
            ends = float_beyond(value * scale, -math.inf), float_beyond(value * scale, math.inf)
            struct.pack_into("2d", self.region.bytes, position * 2 * WORD, *ends)
        at, cycle, begun = self._leaves, 0, 0
        while at < len(graph):
            arrays = self.view, graph.cycles, self.region, self._stays
            at, cycle, begun, steps = _narrow(*arrays, len(graph), tolerance * scale, at, cycle, begun, 0)
            self._spend(steps, at)

    def mark(self) -> None:
        """Marks each option that may be best. A choice with several becomes `Kind.EITHER`, so this comes last."""
        for first in range(0, len(self.graph), some := STEPS_PER_CALL // 8):
            _mark(self.view, self.region, first, min(first + some, len(self.graph)))
            self._spend(some, first)

    def _spend(self, steps: int, at: int) -> None:
        self.graph.control.spend(1 + steps // (2 * STEPS_PER_WORK))
        self.graph.control.report(self.doing, at / len(self.graph))


def estimated_visits(graph: Graph, start: int) -> Callable[[int], Fraction]:
    """About how often a play from this position comes to each, if it takes the first option where there is doubt."""
    view, waiting, visits = graph.view(), Region(WORD * len(graph)), Region(WORD * len(graph))
    struct.pack_into("d", waiting.bytes, start * WORD, 1.0)
    while _flow(view, waiting, visits, len(graph), 0)[0]:
        graph.control.spend(1 + graph.edge_count // STEPS_PER_WORK)
    return lambda position: Fraction(struct.unpack_from("d", visits.bytes, position * WORD)[0])


def _onward(code: Plain, bounds: Reals, step: Step) -> Onward:
    return Onward(code.real(step.weight), code.real(step.gain), bounds[step.target * 2], bounds[step.target * 2 + 1])


def _worth(code: Plain, graph: View, bounds: Reals, position: Int) -> tuple[Real, Real]:
    @contextmanager
    def edges() -> Iterator[Onward]:
        with graph.steps(position) as step:
            yield _onward(code, bounds, step)

    first, end = graph.span(position)
    return worth(code, graph.kind(position), end - first, edges)


@Routine
def _time(
    code: Plain,
    graph: View,
    cycles: Halves,
    staying: Reals,
    stays: Reals,
    cycle: Cell,
    sweeps: Cell,
    steps: Cell,
    stuck: Cell,
) -> None:
    """After k sweeps of a cycle of n states, `staying` bounds the chance of being in it after k times n steps."""
    with code.forever() as until:
        first, end = cycles[cycle.get() * 2], cycles[cycle.get() * 2 + 1]
        until(end.equals(0) | (steps.get() > STEPS_PER_CALL))
        with code.when(sweeps.get().equals(0)), code.loop(end, first) as position:
            staying[position] = code.real(1.0)
        most, moved = RealCell(code, 0.0), RealCell(code, 0.0)
        with code.loop(end, first) as position:
            sum, highest, total = RealCell(code, 0.0), RealCell(code, 0.0), Cell(code, 0)
            with graph.steps(position) as step:
                chance = staying[step.target].where(step.target >= first, code.real(0.0))
                sum.set(sum.get() + chance * code.real(step.weight))
                highest.set(highest.get().max(chance))
                total.add(step.weight)
                steps.add(1)
            begin, stop = graph.span(position)
            mean = sum.get() / code.real(total.get())
            mean += slack(mean, code.real(stop - begin))
            chance = mean.where(graph.kind(position).equals(Kind.CHANCE.value), highest.get()).min(staying[position])
            most.set(most.get().max(chance))
            moved.set(moved.get().max(staying[position] - chance))
            staying[position] = chance
        sweeps.add(1)
        stuck.set(~(most.get() <= _STAYING) & (moved.get() < _STUCK))
        until(stuck.get())
        with code.when(most.get() <= _STAYING):
            stays[cycle.get()] = code.real(sweeps.get() * (end - first)) * (2 / (1 - _STAYING))
            sweeps.set(0)
            cycle.add(1)


def _begin(code: Plain, graph: View, bounds: Reals, first: Int, end: Int, stay: Real) -> None:
    """A play gains what one way out is worth, and before that at most the largest gain at every step."""
    least, most = RealCell(code, math.inf), RealCell(code, -math.inf)
    loss, gain = RealCell(code, 0.0), RealCell(code, 0.0)
    with code.loop(end, first) as position:
        is_sum, lost, gained = graph.kind(position).equals(Kind.SUM.value), RealCell(code, 0.0), RealCell(code, 0.0)
        with graph.steps(position) as step:
            with code.when(step.target >= first):
                loss.set(loss.get().min(code.real(step.gain)))
                gain.set(gain.get().max(code.real(step.gain)))
            with code.when(step.target < first):
                low, high = option(code, _onward(code, bounds, step))
                least.set(least.get().min(low))
                most.set(most.get().max(high))
                lost.set(lost.get() + low.min(code.real(0.0)))
                gained.set(gained.get() + high.max(code.real(0.0)))
        with code.when(is_sum):
            loss.set(loss.get().min(lost.get()))
            gain.set(gain.get().max(gained.get()))
    low, high = least.get() + loss.get() * stay, most.get() + gain.get() * stay  # `stay` is twice what is needed
    with code.loop(end, first) as position:
        bounds[position * 2] = low - slack(abs(least.get()), code.real(0.0))
        bounds[position * 2 + 1] = high + slack(abs(most.get()), code.real(0.0))


@Routine
def _narrow(
    code: Plain,
    graph: View,
    cycles: Halves,
    bounds: Reals,
    stays: Reals,
    count: Int,
    tolerance: Real,
    at: Cell,
    cycle: Cell,
    begun: Cell,
    steps: Cell,
) -> None:
    with code.forever() as until:
        first = at.get()
        until((first >= count) | (steps.get() > STEPS_PER_CALL))
        is_cycle = cycles[cycle.get() * 2].equals(first) & (cycles[cycle.get() * 2 + 1] > 0)
        end = is_cycle.choose(cycles[cycle.get() * 2 + 1], first + 1)
        with code.when(is_cycle & begun.get().equals(0)):
            _begin(code, graph, bounds, first, end, stays[cycle.get()])
            begun.set(1)
        moved = RealCell(code, 0.0)
        with code.loop(end, first) as position:
            low, high = _worth(code, graph, bounds, position)
            old_low, old_high = bounds[position * 2], bounds[position * 2 + 1]
            bounds[position * 2] = low.max(old_low).where(is_cycle, low)
            bounds[position * 2 + 1] = high.min(old_high).where(is_cycle, high)
            moved.set(moved.get().max((low - old_low).max(old_high - high)))
            begin, stop = graph.span(position)
            steps.add(stop - begin)
        with code.when(~is_cycle | (moved.get() <= tolerance)):
            at.set(end)
            cycle.add(is_cycle)
            begun.set(0)


@Routine
def _mark(code: Plain, graph: View, bounds: Reals, first: Int, end: Int) -> None:
    with code.loop(end, first) as position, code.when((kind := graph.kind(position)) >= Kind.MOST.value):
        marked = Cell(code, 0)
        with graph.steps(position) as step:
            low, high = option(code, _onward(code, bounds, step))
            best = kind.equals(Kind.MOST.value).choose(bounds[position * 2] <= high, low <= bounds[position * 2 + 1])
            graph.mark(step, best)
            marked.add(best)
        graph.kinds[graph.order[position]] = (marked.get() > 1).choose(Kind.EITHER.value, kind)


@Routine
def _flow(code: Plain, graph: View, waiting: Reals, visits: Reals, count: Int, moved: Cell) -> None:
    """Hands on what waits at each position, from the top, unless that is as nothing beside what has been there."""
    with code.loop(count) as back:
        position = count - back - 1
        arrived = waiting[position]
        with code.when(visits[position] * _NEGLIGIBLE < arrived):
            waiting[position], visits[position] = code.real(0.0), visits[position] + arrived
            kind, total = graph.kind(position), Cell(code, 0)
            with graph.steps(position) as step:
                total.add(step.weight)
            share = (arrived / code.real(total.get())).where(kind.equals(Kind.CHANCE.value), arrived)
            with graph.steps(position) as step:
                is_first = step.number.equals(graph.span(position)[0])
                with code.when(~kind.equals(Kind.EITHER.value) | is_first):
                    weight = kind.equals(Kind.CHANCE.value).choose(step.weight, 1)
                    waiting[step.target] += share * code.real(weight)
            moved.set(1)
