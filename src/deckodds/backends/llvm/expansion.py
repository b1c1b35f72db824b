"""Compiles the moves of a machine into one kernel, which lists what follows each of a run of states.

It writes a `Heading` for each state, an `Edge` for each outcome, and the keys of the states that they lead to.
Where it matters what the players see, the edge of each outcome follows one of no weight, whose key is that sight.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.expressions import Result
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD, Header, Kernel
from deckodds.backends.llvm.keys import LONGEST_KEY, MOST_STOPS, STOP_SHIFT, Keys, Spelling
from deckodds.backends.llvm.lowering import function_text, with_memory
from deckodds.backends.llvm.memory import Memory
from deckodds.backends.llvm.moving import MoveWriter, Scope
from deckodds.backends.llvm.outcomes import Outcome, Outcomes
from deckodds.backends.llvm.play import Overflowed
from deckodds.backends.llvm.ratios import Ratio
from deckodds.backends.llvm.values import Native, shape_of
from deckodds.control import keep_time
from deckodds.ir.analysis.ranges import Ranges
from deckodds.ir.program import Check, Program
from deckodds.machine.machine import Machine
from deckodds.machine.moves import Arrival, Move

_BATCH_EDGES = 8_000
"""So few stay in the processor's cache."""
_BATCH_WORK = 200_000_000


class Kind(IntEnum):
    """How the worth of a state follows from its edges."""

    LEAF = 0
    """It has none: the end, a play thrown out, or an answer."""
    CHANCE = 1
    SUM = 2
    """All of its edges are taken: one to each answer that it gives, and one onward."""
    MOST = 3
    LEAST = 4
    EITHER = 5
    """Best play takes some of its edges, and it is not known which."""
    GUIDED = 6
    """A choice that another graph settles. Its first edge is no option, but leads to its state there."""


class Heading(IntEnum):
    KIND = 0
    END = 1
    """The number of the first edge of the next state."""


class Edge(IntEnum):
    WEIGHT = 0
    GAIN_TOP = 1
    GAIN_BOTTOM = 2
    RANK = 3
    KEY = 4
    """Its address."""
    HASH = 5
    """Left for the reader."""


class Request(IntEnum):
    """The words that follow the header of `space`. `Header.DONE` then says at which state the kernel stopped."""

    FIRST = len(Header)
    LAST = FIRST + 1
    KEYS = FIRST + 2
    PLACES = FIRST + 3
    """For each state, in half a word, how many words into `KEYS` its key is."""
    HEADINGS = FIRST + 4
    EDGES = FIRST + 5
    MOST_EDGES = FIRST + 6
    NEW_KEYS = FIRST + 7
    END_OF_NEW_KEYS = FIRST + 8
    USED = FIRST + 9
    """Set by the kernel, to the address after the last new key."""


class Full:
    """The exit of a kernel that has no room for more edges or keys."""


@dataclass(frozen=True, slots=True)
class Expansion:
    kernel: Kernel
    exits: Sequence[object]
    """After a `Check`, its details are the first of the new keys."""
    spelling: Spelling
    moves: Sequence[Move]


def answer_stop(question: int) -> int:
    """The stop in the keys of a question's answers. It also gives the question from that stop."""
    return MOST_STOPS - 1 - question


SIGHTS = MOST_STOPS // 2
"""The key of a sight has this added to its stop. The stops of states are below it, and those of answers above all."""


def expansion(
    source: Program,
    machine: Machine,
    ranges: Ranges,
    moves: Sequence[Move],
    kinds: Mapping[int, Kind],
    guides: Mapping[int, int],
    room: Mapping[int, int],
) -> Expansion:
    """Machines that are made from one `source`, with the same `room`, spell their keys alike.

    `kinds` and `guides` are by stop. The latter gives the stop in the other graph, whose values the move has `kept`.
    """

    def write(memory: Memory) -> Expansion:
        writer, code = _Writer(memory, machine, ranges), memory.code
        writer.write(moves, kinds, guides)
        kernel = Kernel(function_text(code), bytes(code.constants), code.space + WORD, (), 0, 1, hasty=False)
        return Expansion(kernel, code.exits, writer.keys.spelling, moves)

    return with_memory(source, write, room, vectors=True)


class _Writer(MoveWriter):
    def __init__(self, memory: Memory, machine: Machine, ranges: Ranges) -> None:
        super().__init__(memory, machine, ranges)
        code = self.code
        code.space = (max(Request) + 1) * WORD
        self.keys, self.outcomes = Keys(memory), Outcomes(memory)
        self.edges, self.free = Cell(code, 0), Cell(code, self._request(Request.NEW_KEYS))

    def _request(self, word: Request) -> Int:
        return self.code.load(self.code.offset("%space", word))

    def _array(self, word: Request) -> str:
        return self.code.pointer(self._request(word))

    def write(self, moves: Sequence[Move], kinds: Mapping[int, Kind], guides: Mapping[int, int]) -> None:
        code = self.code
        state, spent, kind = Cell(code, self._request(Request.FIRST)), Cell(code, 0), Cell(code, None)
        with code.forever() as until:
            code.store(code.header(Header.DONE), state.get())
            code.store(code.offset("%space", Request.USED), self.free.get())
            code.store(code.header(Header.WORK), spent.get())
            until((state.get() >= self._request(Request.LAST)) | (self.edges.get() > _BATCH_EDGES))
            until(spent.get() > _BATCH_WORK)
            code.work.set(0)
            place = code.load(code.offset(self._array(Request.PLACES), state.get(), 4), 0, 2**32 - 1, 32)
            key = self._request(Request.KEYS).raw("add", place * WORD)
            stop = code.load(code.pointer(key)) >> STOP_SHIFT & MOST_STOPS - 1
            labels, listed = {move.stop.number: code.label() for move in moves}, code.label()
            kind.set(Kind.LEAF.value)
            code.switch(stop, labels, listed)
            for move in moves:
                keep_time()
                code.start(labels[move.stop.number])
                kind.set(kinds[move.stop.number].value)
                with code.weighing(1):
                    self._move(move, key, guides.get(move.stop.number))
                code.jump(listed)
            code.start(listed)
            number = state.get().raw("sub", self._request(Request.FIRST))
            heading = code.offset(self._array(Request.HEADINGS), number, len(Heading) * WORD)
            code.store(code.offset(heading, Heading.KIND), kind.get())
            code.store(code.offset(heading, Heading.END), self.edges.get())
            state.add(1)
            spent.add(code.work.get())

    def _move(self, move: Move, key: Int, guide: int | None) -> None:
        code, following, shown = self.code, move.path.roots(), move.shown or ()
        scope = self._begin(move, self.keys.read(key, self.shapes(move.stop.number)))
        sure, nothing = Outcome((), code.int(1), code.int(0)), Ratio.whole(code.int(0))
        if guide is not None:
            self._edge(sure, nothing, guide, [self._read(e, scope) for e in move.kept])
        for ask, value in zip(move.stop.asks, move.asked, strict=True):
            self._edge(sure, nothing, answer_stop(ask.question), [self._read(value, scope)])
        operands = [self._read(e, scope) for e in move.operands]
        if move.results:
            self.expressions.hoist(following, move.results, scope)
        with self.outcomes.of(move.statement, operands) as outcome, code.weighing(1):
            scope |= {e: Result(value, code.int(0)) for e, value in zip(move.results, outcome.results, strict=False)}
            if move.shown is not None:
                unweighed = outcome._replace(weight=code.int(0))
                self._edge(unweighed, nothing, SIGHTS + move.stop.number, [self._read(e, scope) for e in shown])

            def arrive(end: Arrival, scope: Scope) -> None:
                self._edge(outcome, self._read(end.gain, scope), end.stop, [self._read(e, scope) for e in end.values])

            self._follow(move.path, scope, arrive)

    def _fail(self, check: Check, details: Sequence[Native]) -> None:
        self._key(self._request(Request.NEW_KEYS), 0, details)

    def _key(self, start: Int, stop: int, values: Sequence[Native]) -> Int:
        most = self.keys.most_bytes(list(map(shape_of, values)))
        full = start.raw("add", most) > self._request(Request.END_OF_NEW_KEYS)
        self.code.leave_if(full | (self.edges.get() >= self._request(Request.MOST_EDGES)), Full)
        length = self.keys.write(start, stop, values)
        if most > LONGEST_KEY * WORD:
            self.code.leave_if(length > LONGEST_KEY, Overflowed(None))
        return length

    def _edge(self, outcome: Outcome, gain: Ratio, stop: int, values: Sequence[Native]) -> None:
        code, start = self.code, self.free.get()
        self.free.add(self._key(start, stop, values) << 3)
        edge = code.offset(self._array(Request.EDGES), self.edges.get(), len(Edge) * WORD)
        for word, value in zip(Edge, (outcome.weight, gain.top, gain.bottom, outcome.rank, start), strict=False):
            code.store(code.offset(edge, word), value)
        self.edges.add(1)
