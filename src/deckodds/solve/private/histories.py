"""Goes down every history of a game as far as its last choice, and writes the game in sequence form.

A *memory* is all that one player has seen, and a *decision* is a memory that ends in an offer. A *sequence* is one
option of a decision, which stands for that player's picks so far. 0 and 1 are the empty memories and sequences of the
two seats. A *path* is the chance events and answers of a history, and the state at which its choices end.
"""

import struct
from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.expansion import Kind
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD
from deckodds.backends.llvm.keys import LENGTH_SHIFT, MOST_STOPS
from deckodds.backends.llvm.routine import Bytes, Halves, Plain, RealCell, Reals, Region, Routine, Words
from deckodds.solve.native.graph import LABEL, View
from deckodds.solve.native.tables import Lookup, Table, hashed, stop_in
from deckodds.solve.private.board import SIGHT_FIELDS, Board, too_large

MOST_HISTORIES = 100_000_000
ENTRY = 3
"""The half words for one history: the sequence of each seat, and its path."""
ANSWERED, ENDED = 0, -1
"""In place of a total, in a link of a path. `ENDED` is less 1 if the first seat chose, and 2 if the second did."""
_STEPS = 200_000
_STEPS_PER_WORK = 15
_MEMORY_WORDS, _PATH_WORDS = 2, 4


class Decision(NamedTuple):
    """Every decision comes after the one that its `parent` belongs to."""

    first: int
    """Its first sequence."""
    options: int
    parent: int
    """The player's sequence before it."""
    seat: int
    memory: int
    position: int
    """One state at which it arises."""

    @property
    def sequences(self) -> range:
        return range(self.first, self.first + self.options)


class _Frame(IntEnum):
    POSITION = 0
    EDGE = 1
    """The next one."""
    MEMORIES = 2
    SEQUENCES = 4
    PATH = 6
    TOTAL = 7
    """Of the weights. At a choice, the next option's sequence."""


_FRAME = max(_Frame) + 1


class Histories:
    def __init__(self, board: Board) -> None:
        self.board, control, graph = board, board.control, board.graph
        view, deciding = graph.view(), self._deciding()
        control.make_room(4 * ENTRY * self.count)
        self.entries, self.records = Region(4 * ENTRY * self.count), Region()
        """`records` has the half words of each `Decision`."""
        self._memories, self._paths, firsts = Table(control), Table(control), Region()
        for table, words, roots in ((self._memories, _MEMORY_WORDS, 2), (self._paths, _PATH_WORDS, 1)):
            for root in range(roots):
                table.number(struct.pack(f"{words}q", words << LENGTH_SHIFT, *[-1 - root] * (words - 1)))
        frames = Region(_FRAME * WORD * (len(graph) + 1))
        depth, listed, self.decision_count, self.sequences = -1, 0, 0, 2
        while depth:
            self._memories.fit(3 * _STEPS, 3 * _STEPS * _MEMORY_WORDS * WORD)
            self._paths.fit(2 * _STEPS, 2 * _STEPS * _PATH_WORDS * WORD)
            firsts.fit(4 * (len(self._memories) + 3 * _STEPS))
            self.records.fit(4 * len(Decision._fields) * (self.decision_count + _STEPS))
            depth, listed, self.decision_count, self.sequences, steps = _walk(
                *(
                    view,
                    board.sights,
                    deciding,
                    self._memories,
                    self._paths,
                    firsts,
                    self.records,
                    self.entries,
                    frames,
                ),
                *(board.start, depth, listed, self.decision_count, self.sequences, 0),
            )
            control.spend(1 + steps // _STEPS_PER_WORK)
            control.make_room()
            control.report("listing the histories", listed / self.count)

    def _deciding(self) -> Region:
        """Whether each state has a choice ahead. It also counts the histories, and refuses too many."""
        graph, machine = self.board.graph, self.board.machine
        by_stop, deciding, counts = Region(MOST_STOPS), Region(len(graph)), Region(WORD * len(graph))
        for stop in machine.stops.numbered:
            by_stop.bytes[stop.number] = not stop.is_last and machine.needs.choice_ahead(stop.block, stop.index)
        _count(graph.view(), graph.states, by_stop, deciding, counts, len(graph))
        (count,) = struct.unpack_from("d", counts.bytes, WORD * self.board.start)
        if count > MOST_HISTORIES:
            ways = f"{count:,.0f}" if count < 1e15 else "over 10^15"
            raise too_large(f"it can go in {ways} ways up to its last choice, and the most is {MOST_HISTORIES:,}")
        self.count = int(count)
        return deciding

    @cached_property
    def decisions(self) -> list[Decision]:
        size = 4 * len(Decision._fields) * self.decision_count
        return list(map(Decision._make, struct.iter_unpack("6I", self.records.bytes[:size])))

    @cached_property
    def memories(self) -> list[tuple[int, int]]:
        """For each but the empty ones, the memory before it and the number of what was seen."""
        words = struct.iter_unpack("8x2I", self._memories.keys.bytes[WORD : self._memories.size])
        return [(before, seen) for seen, before in words]

    def links(self) -> Iterator[tuple[int, int, int]]:
        """For each path but the empty one: the path before it, and a weight and total, or a position and a mark."""
        return struct.iter_unpack("8x3q", self._paths.keys.bytes[(1 + _PATH_WORDS) * WORD : self._paths.size])

    def rows(self) -> Iterator[tuple[int, int, int]]:
        """The entry of each history."""
        for start in range(0, self.count, _STEPS):
            self.board.control.spend(min(_STEPS, self.count) // 3)
            end = min(start + _STEPS, self.count)
            yield from struct.iter_unpack("3I", self.entries.bytes[4 * ENTRY * start : 4 * ENTRY * end])


@Routine
def _count(code: Plain, graph: View, states: Lookup, by_stop: Bytes, deciding: Bytes, counts: Reals, end: Int) -> None:
    with code.loop(end) as position:
        deciding[position], counts[position] = by_stop[stop_in(states.key(graph.order[position]))], code.real(1.0)
        with code.when(deciding[position]):
            total, last = RealCell(code, 0.0), graph.span(position)[1] - 1
            with graph.steps(position) as step:
                is_onward = ~graph.kind(position).equals(Kind.SUM.value) | step.number.equals(last)
                with code.when(is_onward & (step.weight > 0)):
                    total.set(total.get() + counts[step.target])
            counts[position] = total.get()


@Routine
def _walk(
    code: Plain,
    graph: View,
    sights: Halves,
    deciding: Bytes,
    memories: Lookup,
    paths: Lookup,
    firsts: Halves,
    records: Halves,
    entries: Halves,
    frames: Words,
    start: Int,
    depth: Cell,
    listed: Cell,
    decisions: Cell,
    sequences: Cell,
    steps: Cell,
) -> None:
    """It begins where `depth` is -1. `firsts` has the first sequence of each memory that is a decision."""

    def numbered(table: Lookup, *words: Int) -> Int:
        key = Words(code, code.buffer((1 + len(words)) * WORD))
        for n, word in enumerate([code.int(1 + len(words) << LENGTH_SHIFT), *words]):
            key[n] = word
        return table.number(key, hashed(code, key))

    def remember(frame: Words, seat: Int | int, seen: Int) -> None:
        memory = frame.after(_Frame.MEMORIES).after(seat)
        memory[0] = numbered(memories, memory[0] << 32 | seen)

    def weight_of(edge: Int) -> Int:
        return graph.amounts[(graph.edges[edge * 2 + 1] & LABEL) * 2]

    def sight_of(edge: Int) -> Halves:
        return sights.after(graph.edges[edge * 2] * SIGHT_FIELDS)

    def offer(frame: Words, first: Int, end: Int) -> None:
        seat = sight_of(first)[3]
        remember(frame, seat, sight_of(first)[2])
        memory, options = frame[seat + _Frame.MEMORIES.value], end - first >> 1
        with code.when(firsts[memory].equals(0)):
            fields = (
                sequences.get(),
                options,
                frame[seat + _Frame.SEQUENCES.value],
                seat,
                memory,
                frame[_Frame.POSITION],
            )
            for n, field in enumerate(fields):
                records[decisions.get() * len(fields) + n] = field
            firsts[memory] = sequences.get()
            sequences.add(options)
            decisions.add(1)
        frame[_Frame.TOTAL] = firsts[memory]

    def enter(frame: Words) -> None:
        position, own = frame[_Frame.POSITION], frame.after(_Frame.SEQUENCES)
        with code.when(deciding[position].equals(0)):
            mark = code.int(ENDED) - (own[0] > 1) - (own[1] > 1) * 2
            for n, field in enumerate([own[0], own[1], numbered(paths, frame[_Frame.PATH], position, mark)]):
                entries[listed.get() * ENTRY + n] = field
            listed.add(1)
        with code.when(deciding[position]):
            kind, (first, end), total = graph.kind(position), graph.span(position), Cell(code, 0)
            with code.when(kind.equals(Kind.CHANCE.value)), graph.steps(position) as step:
                total.add(step.weight)
            frame[_Frame.EDGE], frame[_Frame.TOTAL] = kind.equals(Kind.SUM.value).choose(end - 1, first), total.get()
            with code.when(kind.equals(Kind.MOST.value)):
                offer(frame, first, end)
            depth.add(1)

    def follow(frame: Words, inner: Words) -> None:
        position, edge = frame[_Frame.POSITION], Cell(code, frame[_Frame.EDGE])
        kind = graph.kind(position)
        for word in range(_Frame.MEMORIES, _Frame.TOTAL):
            inner[word] = frame[word]
        with code.when(weight_of(edge.get()).equals(0)):
            sight, matters = sight_of(edge.get()), deciding[graph.edges[edge.get() * 2 + 2]] > 0
            for seat in (0, 1):
                with code.when(matters & (sight[seat] > 0)):
                    remember(inner, seat, sight[seat])
            with code.when(kind.equals(Kind.MOST.value)):
                inner[sight[3] + _Frame.SEQUENCES.value] = frame[_Frame.TOTAL]
                frame[_Frame.TOTAL] += 1
            edge.add(1)
        is_answer, weight, total = kind.equals(Kind.SUM.value), weight_of(edge.get()), frame[_Frame.TOTAL]
        with code.when(is_answer | (kind.equals(Kind.CHANCE.value) & (weight < total))):
            link = is_answer.choose(position, weight), is_answer.choose(ANSWERED, total)
            inner[_Frame.PATH] = numbered(paths, frame[_Frame.PATH], *link)
        inner[_Frame.POSITION], frame[_Frame.EDGE] = graph.edges[edge.get() * 2], edge.get() + 1

    with code.forever() as until:
        until(depth.get().equals(0) | (steps.get() >= _STEPS))
        steps.add(1)
        inner, goes_on = frames.after(depth.get().max(0) * _FRAME), Cell(code, 1)
        with code.when(depth.get() > 0):
            frame = inner.after(-_FRAME)
            goes_on.set(frame[_Frame.EDGE] < graph.span(frame[_Frame.POSITION])[1])
            with code.when(goes_on.get()):
                follow(frame, inner)
            depth.add(goes_on.get() - 1)
        with code.when(depth.get() < 0):
            inner[_Frame.POSITION], inner[_Frame.MEMORIES + 1], inner[_Frame.SEQUENCES + 1] = start, 1, 1
            depth.set(0)
        with code.when(goes_on.get()):
            enter(inner)
