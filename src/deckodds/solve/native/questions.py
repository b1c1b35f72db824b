"""Reads the answers off a graph in which every choice is made."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction

from deckodds.answers.bounds import Bounded, Bounds
from deckodds.backends.llvm.expansion import SIGHTS, Kind, answer_stop
from deckodds.backends.llvm.keys import Spelling, stop_of
from deckodds.ir.analysis.graph import reached
from deckodds.ir.program import Ask, Block, Program
from deckodds.ir.types import Value, plain
from deckodds.machine.machine import Machine
from deckodds.machine.stops import never_holds
from deckodds.solve.native.bounding import Intervals
from deckodds.solve.native.exactly import TooFine, visits
from deckodds.solve.native.graph import Graph
from deckodds.solve.native.job import Job
from deckodds.solve.native.rounding import Span
from deckodds.solve.native.tables import Declined
from deckodds.solve.solved import Counted

SURE: Span = Fraction(1), Fraction(1)
_USABLE = 1e-6
"""Bounds that miss the precision are still given, with a warning, if they are this tight for their size."""


class Answers:
    def __init__(
        self, job: Job, program: Program, machine: Machine, graph: Graph, spelling: Spelling, start: int = 0
    ) -> None:
        """The graph is in order."""
        self.job, self.program, self.graph = job, program, graph
        self.start = graph.position(start)
        self.leaves: list[dict[Value, list[int]]] = [{} for _ in program.questions]
        """The positions that give each answer to each question."""
        thrown: dict[int, int] = {}
        stops, ends = machine.stops.numbered, False
        for leaf in graph.every(Kind.LEAF):
            stop = stop_of(key := graph.states.key(leaf))
            if answer_stop(stop) < len(program.questions):
                type = program.questions[answer_stop(stop)].type
                value = plain(spelling.values(key, [type])[0], type)
                self.leaves[answer_stop(stop)].setdefault(value, []).append(graph.position(leaf))
                machine.meter.charge(10)
            elif stop >= SIGHTS:
                continue
            elif stops[stop].kind == "thrown":
                thrown[stop] = graph.position(leaf)
            else:
                ends, self._end = True, graph.position(leaf)
        if not ends:
            if graph.is_cyclic:
                raise Declined("no play ends")
            raise never_holds(machine.statement(max(thrown)).place)
        self._throws = bool(thrown)
        self.kept = Fraction(1)
        """The chance that no `Given` throws a play out, or nearly that in a numeric count."""
        self.visits: Callable[[int], Fraction] | None = None
        """How often a play is expected to come to each position, if that was found exactly."""

    def counted(self, every_state: bool) -> Counted:
        job, graph = self.job, self.graph
        if not graph.is_cyclic and next(graph.every(Kind.EITHER), None) is None:
            with suppress(*([] if job.precision is None else [TooFine])):
                return self._exactly(every_state)
        tolerances, bounds = job.tolerances(), Intervals(graph, "counting")
        found: dict[int, Bounded] = {}
        for tolerance in tolerances:
            found = self._bounded(bounds, tolerance)
            if is_tight(found.values(), job.precision):
                break
        return numeric(found, job.precision)

    def _exactly(self, every_state: bool) -> Counted:
        numbers = visits(self.graph, self.start, self.job.most_words(self.graph), every_state)
        self.visits, self.kept = numbers.__getitem__, numbers[self._end]

        def chance(positions: list[int]) -> Fraction:
            self.job.control.spend(5 + numbers.words**2 // 20)
            return sum(map(numbers.__getitem__, positions), Fraction(0)) / self.kept

        return Counted(tuple({value: chance(its) for value, its in leaves.items()} for leaves in self.leaves))

    def _bounded(self, bounds: Intervals, tolerance: float) -> dict[int, Bounded]:
        def expected(worths: Mapping[int, Value]) -> Span:
            bounds.solve(worths, tolerance)
            return bounds[self.start]

        kept = expected({self._end: 1}) if self._throws else SURE
        self.kept = sum(kept, Fraction(0)) / 2
        return {n: self._question(n, expected, kept) for n in range(len(self.leaves))}

    def _question(self, number: int, expected: Callable[[Mapping[int, Value]], Span], kept: Span) -> Bounded:
        leaves = self.leaves[number]

        def total(worth: Callable[[Value], Value]) -> Span:
            return expected({position: worth(value) for value, its in leaves.items() for position in its})

        def chance(values: Iterable[Value]) -> Span:
            low, high = _over(expected({position: 1 for value in values for position in leaves[value]}), kept)
            return max(low, Fraction(0)), min(high, Fraction(1))

        if not leaves:
            return Bounded({})
        if self.program.questions[number].average:
            times = total(lambda pair: pair[1])
            if not any(pair[1] for pair in leaves):
                return Bounded({})
            average = _over(total(lambda pair: pair[0]), times)
            return Bounded({}, Bounds.around(*_over(times, kept)), Bounds.around(*average))
        sure, (*others, last) = is_always_asked(self.program, number), leaves
        chances = {value: chance([value]) for value in others}
        chances[last] = complement(chances.values()) if sure and len(others) < 2 else chance([last])
        asked = SURE if sure else chance(leaves)
        mean = None
        if all(type(value) in (int, Fraction) for value in leaves):
            mean = _over(_over(total(lambda value: value), kept), asked)
        spans = {value: Bounds.around(*span) for value, span in chances.items()}
        return Bounded(spans, Bounds.around(*asked), mean and Bounds.around(*mean))


def complement(chances: Iterable[Span]) -> Span:
    low = high = Fraction(1)
    for its_low, its_high in chances:
        low, high = low - its_high, high - its_low
    return low, high


def _over(top: Span, bottom: Span) -> Span:
    if bottom[0] <= 0:
        raise Declined("the plays that count are too rare for floating point")
    corners = [a / b for a in top for b in bottom]
    return min(corners), max(corners)


def is_always_asked(program: Program, question: int) -> bool:
    def asks(block: Block) -> bool:
        return any(isinstance(s, Ask) and s.question == question for s in block.body)

    unasked = reached(program.blocks[:1], lambda block: () if asks(block) else block.successors)
    return all(block.successors or asks(block) for block in unasked)


def _figures(answers: Iterable[Bounded]) -> list[Bounds]:
    return [it for answer in answers for it in (*answer.chances.values(), answer.reached, answer.mean) if it]


def is_tight(answers: Iterable[Bounded], precision: float | None) -> bool:
    return all(max(high - figure, figure - low) <= (precision or 0) for figure, low, high in _figures(answers))


def numeric(found: Mapping[int, Bounded], precision: float | None) -> Counted:
    """The answers to all the questions, unless their bounds are of no use."""
    counted = Counted(tuple({} for _ in found), bounded=found)
    if is_tight(found.values(), precision):
        return counted
    if any(high - low > _USABLE * max(1, abs(figure)) for figure, low, high in _figures(found.values())):
        raise Declined("floating point cannot tell which of some options is best, and the answers depend on that")
    warning = f"floating point could not bring every bound within {precision:g} of its figure"
    return Counted(counted.chances, warnings=(warning,), bounded=found)
