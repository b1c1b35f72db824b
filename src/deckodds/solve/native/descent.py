"""Bounds what the states of a game without cycles are worth, depth first, and keeps no edges.

A state that is finished goes into a small table of recent ones. When that is full, its states move to the lasting
table, but only those of stops whose states turn out to be met again later. Of the others a sample is kept, to tell.
Each thread has its own recent table and its own order of edges, and they share the lasting one.
"""

import ctypes
import math
import struct
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from enum import IntEnum

from deckodds.backends.llvm import jit
from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.expansion import Edge, Heading, Request
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD, WORK_PER_MICROSECOND, Header
from deckodds.backends.llvm.keys import LENGTH_SHIFT, LONGEST_KEY, MOST_STOPS
from deckodds.backends.llvm.reals import Real
from deckodds.backends.llvm.routine import Bytes, Plain, Reals, Region, Routine, Words
from deckodds.backends.llvm.running import Ending, Run, Stop
from deckodds.control import Control
from deckodds.machine.moves import unmerged
from deckodds.machine.states import END
from deckodds.solve.native.exploring import Explorer
from deckodds.solve.native.rounding import Onward, Span, span, worth
from deckodds.solve.native.tables import HALF, Declined, Lookup, Table, hashed, stop_in

_DEEPEST = 5_000
"""A search that goes deeper is taken to be in a cycle."""
_MOST_EDGES, _KEY_BYTES = 1 << 20, 32 << 20
"""Of all the states on the way down."""
_RECENT, _RECENT_BYTES = 1 << 18, 32 << 20
_WORK_PER_CALL = 30_000 * WORK_PER_MICROSECOND
_EDGE_WORK = WORK_PER_MICROSECOND // 20
_SAMPLE = 64
_MET_AGAIN = 1 << 31
"""In the first word of a lasting key."""
_EVIDENCE, _SELDOM, _SHARE = 4 * _RECENT, 5, 100
"""Given so many states, a stop is forgotten if under one in five was met again, and over one in 100 was its own."""
_KEPT, _FORGOTTEN, _UNMERGED = range(3)
"""What becomes of the states of a stop. The last sort go into no table, nor does the end."""
_LOW, _HIGH = Edge.KEY, Edge.HASH
"""Where an edge gets its bounds, once they are known."""


class _Frame(IntEnum):
    KIND = 0
    EDGES = 1
    """The number of the first."""
    COUNT = 2
    DONE = 3
    AT = 4
    """Which of them is being followed."""
    FREE = 5
    """The address after their keys."""


class Descent:
    def __init__(self, explorer: Explorer, control: Control) -> None:
        self.explorer, self.control = explorer, control
        self.lasting = Table(control)
        self.states = 0
        """How many were worked out, counting each time."""
        self._fates, self._tallies = Region(MOST_STOPS), Region(2 * WORD * MOST_STOPS)
        """For each stop: its fate; and how many of its states were kept, and how many of those were met again."""
        for stop in (END[0], *unmerged(explorer.expansion.moves)):
            self._fates.bytes[stop] = _UNMERGED
        self._needed: set[int] = set()
        self._divers = [_Diver(self, 0)]

    def worth(self, key: bytes, alone_up_to: float = math.inf) -> Span:
        """Other threads join in after so many states."""
        divers = self._divers
        divers[0].begin(key)
        with ThreadPoolExecutor(max(self.explorer.threads - 1, 1), "deckodds") as pool:
            while True:
                others = [pool.submit(diver.go, self._fates, self._tallies) for diver in divers[1:]]
                divers[0].go(self._fates, self._tallies)
                for other in others:
                    other.result()
                for diver in divers:
                    if found := self._hear(diver):
                        del divers[1:]
                        return found
                if any(diver.is_full for diver in divers):
                    self._keep_recent()
                while self.states > alone_up_to and len(divers) < self.explorer.threads:
                    divers.append(_Diver(self, len(divers)))
                    divers[-1].begin(key)
                self.control.report(f"{self.explorer.doing}: {self.states:,} states")

    def _hear(self, diver: "_Diver") -> Span | None:
        self.states += diver.states
        self.control.spend(10 + diver.work // WORK_PER_MICROSECOND)
        if diver.exit:
            ending = Ending(diver.exit, diver.run.words[Header.NEEDED], ())
            self.explorer.refuse(ending, diver.keys.bytes[diver.run.words[Request.NEW_KEYS] - diver.keys.address :])
        if diver.exit or diver.depth >= _DEEPEST:
            raise Declined("a play goes on too long to be followed to its end")
        return diver.found

    def _keep_recent(self) -> None:
        for diver in self._divers:
            self.lasting.fit(len(diver.recent), diver.recent.size)
            _keep(*diver.recent.slots, diver.recent.keys, self.lasting, self._fates, self._tallies)
            diver.recent.forget()
        self.control.make_room()
        for move in self.explorer.expansion.moves if len(self.lasting) > _EVIDENCE else ():
            stop = move.stop.number
            kept, met_again = struct.unpack_from("2q", self._tallies.bytes, 2 * WORD * stop)
            if self._fates.bytes[stop] == _FORGOTTEN:
                if kept > _RECENT // _SAMPLE and met_again * 2 > kept:
                    self._fates.bytes[stop] = _KEPT
                    self._needed.add(stop)
            elif met_again * _SELDOM < kept and kept * _SHARE > len(self.lasting) and stop not in self._needed:
                self._fates.bytes[stop] = _FORGOTTEN
                struct.pack_into("2q", self._tallies.bytes, 2 * WORD * stop, 0, 0)


class _Diver:
    """The search of one thread. The first frame has one edge, which leads to the state that is wanted."""

    def __init__(self, descent: Descent, number: int) -> None:
        self.number, self.lasting = number, descent.lasting
        kernel = descent.explorer.expansion.kernel
        self.run, self._stop, self._constants = Run(kernel, {}), Stop(), Region.of(kernel.constants)
        self._function = jit.compiled(kernel)
        self.frames = Region((_DEEPEST + 1) * len(_Frame) * WORD)
        self.edges, self.keys = Region(_MOST_EDGES * len(Edge) * WORD), Region(_KEY_BYTES)
        self.recent, self._heading = Table(descent.control), Region((len(Heading) + 1) * WORD)
        self.recent.fit(_RECENT, _RECENT_BYTES + (LONGEST_KEY + 2) * WORD)
        words = self.run.words
        words[Request.FIRST], words[Request.LAST], words[Request.HEADINGS] = 0, 1, self._heading.address
        words[Request.PLACES] = self._heading.address + len(Heading) * WORD  # a place of 0
        words[Request.END_OF_NEW_KEYS] = self.keys.address + self.keys.size
        self.depth = self.states = self.work = self.exit = 0

    def begin(self, key: bytes) -> None:
        self.depth, self.keys.bytes[: len(key)] = 0, key
        struct.pack_into("6q", self.frames.bytes, 0, 0, 0, 1, 0, 0, self.keys.address + len(key))
        _begin(self.edges, self.keys)

    @property
    def is_full(self) -> bool:
        return len(self.recent) >= _RECENT or self.recent.size >= _RECENT_BYTES

    @property
    def found(self) -> Span | None:
        if self.depth or not self.frames.word(_Frame.DONE):
            return None
        return span(*struct.unpack_from("2d", self.edges.bytes, _LOW * WORD))

    def go(self, fates: Region, tallies: Region) -> None:
        function, limit = ctypes.cast(self._function.call, ctypes.c_void_p).value, ctypes.addressof(self._stop.limit)
        self.depth, self.states, self.work, self.exit = _descend(
            *(function, self.run, self._constants, limit, self._heading, self.frames, self.edges),
            *(self.recent, _RECENT, self.lasting, fates, tallies, self.number, self.depth, 0, 0, 0),
        )


def _lasts(fates: Bytes, key: Words, hash: Int) -> Int:
    return fates[stop_in(key)].equals(_KEPT) | (hash & _SAMPLE - 1).equals(0)


def _is_tabled(fates: Bytes, key: Words) -> Int:
    return fates[stop_in(key)] < _UNMERGED


def _bounds(code: Plain, table: Lookup, place: Int) -> Reals:
    return Reals(code, table.keys.place(place + (table.keys[place] >> LENGTH_SHIFT)))


@Routine
def _begin(code: Plain, edge: Words, key: Int) -> None:
    edge[Edge.KEY], edge[Edge.HASH] = key, hashed(code, Words(code, key))


@Routine
def _descend(
    code: Plain,
    kernel: Int,
    space: Words,
    constants: Words,
    limit: Words,
    heading: Words,
    frames: Words,
    edges: Words,
    recent: Lookup,
    most_recent: Int,
    lasting: Lookup,
    fates: Bytes,
    tallies: Words,
    order: Int,
    depth: Cell,
    states: Cell,
    work: Cell,
    exit: Cell,
) -> None:
    def followed(frame: Words) -> Words:
        return edges.after((frame[_Frame.EDGES] + frame[_Frame.AT]) * len(Edge))

    def settle(frame: Words, low: Real, high: Real) -> None:
        bounds, following = Reals(code, followed(frame).pointer), frame[_Frame.AT] + 1
        bounds[_LOW], bounds[_HIGH] = low, high
        frame[_Frame.DONE] += 1
        frame[_Frame.AT] = following.equals(frame[_Frame.COUNT]).choose(0, following)

    @contextmanager
    def each_edge(frame: Words) -> Iterator[Words]:
        with code.loop(frame[_Frame.EDGES] + frame[_Frame.COUNT], frame[_Frame.EDGES]) as n:
            yield edges.after(n * len(Edge))

    def enter(frame: Words, key: Int, hash: Int) -> None:
        first = frame[_Frame.EDGES] + frame[_Frame.COUNT]
        space[Request.KEYS], space[Request.NEW_KEYS] = key, frame[_Frame.FREE]
        space[Request.EDGES] = edges.address(first * len(Edge))
        space[Request.MOST_EDGES] = code.int(_MOST_EDGES) - first
        pointers = ", ".join(f"ptr {it.pointer}" for it in (space, constants, limit))
        exit.set(Int(code, code.emit(f"call i64 {code.pointer(kernel)}({pointers})")))
        with code.when(exit.get().equals(0)):
            inner, count = frame.after(len(_Frame)), heading[Heading.END]
            inner[_Frame.KIND], inner[_Frame.EDGES], inner[_Frame.COUNT] = heading[Heading.KIND], first, count
            inner[_Frame.DONE], inner[_Frame.FREE] = 0, space[Request.USED]
            inner[_Frame.AT] = (hash * order & HALF) * count >> 32
            with each_edge(inner) as edge, code.when(_is_tabled(fates, its := Words(code, edge[Edge.KEY]))):
                edge[Edge.HASH] = hashed(code, its)
                recent.fetch_slot(edge[Edge.HASH])
                with code.when(_lasts(fates, its, edge[Edge.HASH])):
                    lasting.fetch_slot(edge[Edge.HASH])
            with each_edge(inner) as edge, code.when(_is_tabled(fates, its := Words(code, edge[Edge.KEY]))):
                recent.fetch_key(edge[Edge.HASH])
                with code.when(_lasts(fates, its, edge[Edge.HASH])):
                    lasting.fetch_key(edge[Edge.HASH])
            depth.add(1)
            states.add(1)
            work.add(space[Header.WORK] + count * _EDGE_WORK)

    def follow(frame: Words) -> None:
        edge, done = followed(frame), frame[_Frame.DONE]
        key, hash = Words(code, edge[Edge.KEY]), edge[Edge.HASH]
        with code.when(stop_in(key).equals(0)):
            settle(frame, code.real(0.0), code.real(0.0))
        with code.when(is_tabled := _is_tabled(fates, key)), code.when(place := recent.place(key, hash)):
            settle(frame, (bounds := _bounds(code, recent, place))[0], bounds[1])
        is_sought = is_tabled & frame[_Frame.DONE].equals(done) & _lasts(fates, key, hash)
        with code.when(is_sought), code.when(place := lasting.place(key, hash)):
            with code.when((lasting.keys[place] & _MET_AGAIN).equals(0)):
                lasting.keys[place] |= _MET_AGAIN
                tallies[stop_in(key) * 2 + 1] += 1
            settle(frame, (bounds := _bounds(code, lasting, place))[0], bounds[1])
        with code.when(frame[_Frame.DONE].equals(done)):
            enter(frame, edge[Edge.KEY], hash)

    def leave(frame: Words) -> None:
        @contextmanager
        def onward() -> Iterator[Onward]:
            with each_edge(frame) as edge:
                gain, bounds = (
                    code.real(edge[Edge.GAIN_TOP]) / code.real(edge[Edge.GAIN_BOTTOM]),
                    Reals(code, edge.pointer),
                )
                yield Onward(code.real(edge[Edge.WEIGHT]), gain, bounds[_LOW], bounds[_HIGH])

        low, high = worth(code, frame[_Frame.KIND], frame[_Frame.COUNT], onward)
        edge = followed(outer := frame.after(-len(_Frame)))
        with code.when(_is_tabled(fates, key := Words(code, edge[Edge.KEY]))):
            bounds = _bounds(code, recent, recent.place(key, edge[Edge.HASH], 2))
            bounds[0], bounds[1] = low, high
        settle(outer, low, high)
        depth.add(-1)

    with code.forever() as until:
        frame = frames.after(depth.get() * len(_Frame))
        is_done = frame[_Frame.DONE].equals(frame[_Frame.COUNT])
        until((is_done & depth.get().equals(0)) | (depth.get() >= _DEEPEST) | (work.get() > _WORK_PER_CALL))
        with code.when(~is_done):
            follow(frame)
        until(exit.get())
        with code.when(is_done):
            until(~recent.is_within(most_recent, _RECENT_BYTES))
            leave(frame)


@Routine
def _keep(code: Plain, slots: Words, count: Int, keys: Words, lasting: Lookup, fates: Bytes, tallies: Words) -> None:
    """Empties the slots of a recent table."""
    with code.loop(count) as n:
        ahead = slots[(n + 32).min(count - 1)]
        keys.prefetch(ahead & HALF)
        lasting.fetch_slot(ahead >> 32)
        with code.when(held := slots[n]):
            slots[n] = 0
            with code.when(_lasts(fates, key := keys.after(held & HALF), held >> 32)):
                bounds = _bounds(code, lasting, lasting.place(key, held >> 32, 2))
                own = Reals(code, key.place(key[0] >> LENGTH_SHIFT))
                bounds[0], bounds[1] = own[0], own[1]
                tallies[stop_in(key) * 2] += 1
