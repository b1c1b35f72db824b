"""The states of a machine and the edges between them, in flat arrays."""

from __future__ import annotations

import math
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.expansion import Kind
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD
from deckodds.backends.llvm.keys import LENGTH_SHIFT
from deckodds.backends.llvm.routine import Bytes, Halves, Plain, Region, Words
from deckodds.control import Control
from deckodds.solve.native.tables import Declined, Lookup, Table, hashed

# An edge is two half words: the state that it leads to, and a label with two flags.
LABEL = (1 << 30) - 1
NEW_RANK = 1 << 30
"""An option of a higher rank than the one before it."""
BEST = 1 << 31
"""An option that best play takes, or may take."""
SMALL_WEIGHTS = 1024
"""A label below this is a weight with no gain. The others number the keys of `Graph.labels`."""
LABEL_HEAD, LABEL_WORDS = 4 << LENGTH_SHIFT, 4
"""The weight and the two parts of the gain follow the head."""
HEAVIEST = 1 << 61
"""No state's weights add up to this, nor does a weight times its gain reach it."""


class Graph:
    """States are numbered as they are met. Once `ordering` has run, edges name their places in `order` instead."""

    def __init__(self, control: Control) -> None:
        self.control = control
        self.states, self.labels = Table(control), Table(control)
        self.kinds, self.starts, self.edges = Region(), Region(), Region()
        self.listed = 0
        """How many states have their edges."""
        self.order, self.positions, self.cycles = Region(), Region(), Region()
        """`cycles` has the first position and the end of each set of states that lead back to each other."""
        self.is_cyclic = False

    def __len__(self) -> int:
        return len(self.states)

    @property
    def edge_count(self) -> int:
        return self.starts.half(self.listed)

    def position(self, state: int) -> int:
        return self.positions.half(state) & LABEL

    def every(self, kind: Kind) -> Iterator[int]:
        state = -1
        while (state := self.kinds.bytes.find(bytes([kind]), state + 1, self.listed)) >= 0:
            yield state

    @cached_property
    def amounts(self) -> Amounts:
        rows = list(
            struct.iter_unpack("4q", self.labels.keys.bytes[WORD : (1 + len(self.labels) * LABEL_WORDS) * WORD])
        )
        scale = 1
        for bottom in {row[3] for row in rows}:
            if (scale := math.lcm(scale, bottom)) >= HEAVIEST:
                raise Declined("the goal has fractions too fine for native code")
        pairs = [(weight, 0) for weight in range(SMALL_WEIGHTS)]
        pairs += [(weight, top * (scale // bottom)) for _, weight, top, bottom in rows]
        if max(abs(weight * gain) for weight, gain in pairs) >= HEAVIEST:
            raise Declined("the goal has numbers too large for native code")
        return Amounts(Region.of(b"".join([struct.pack("2q", *pair) for pair in pairs])), scale)

    def forget_gains(self) -> None:
        table = self.amounts.table
        with memoryview(table.bytes)[: table.size].cast("q") as words:
            words[1::2] = memoryview(bytes(table.size // 2)).cast("q")
        self.amounts = Amounts(table, 1)

    def view(self) -> Region:
        """For a routine's `View`. It holds until the graph grows."""
        regions = self.kinds, self.starts, self.edges, self.order, self.amounts.table
        return Region.of(struct.pack("5q", *[region.address for region in regions]))


def labelled(code: Plain, labels: Lookup, weight: Int, top: Int, bottom: Int) -> Int:
    """The label of an edge with this weight, and a gain of `top` over `bottom`."""
    label = Cell(code, weight)
    with code.when((weight >= SMALL_WEIGHTS) | ~top.equals(0)):
        key = Words(code, code.buffer(LABEL_WORDS * WORD))
        key[0], key[1], key[2], key[3] = LABEL_HEAD, weight, top, bottom
        label.set(labels.number(key, hashed(code, key)) + SMALL_WEIGHTS)
    return label.get()


def unlabelled(code: Plain, labels: Lookup, label: Int) -> tuple[Int, Int, Int]:
    """The weight, and the two parts of the gain."""
    label &= LABEL
    is_small = label < SMALL_WEIGHTS
    key = labels.keys.after(is_small.choose(0, (label - SMALL_WEIGHTS) * LABEL_WORDS + 1))
    return is_small.choose(label, key[1]), is_small.choose(0, key[2]), is_small.choose(1, key[3])


class Amounts(NamedTuple):
    table: Region
    """For each label, its weight and its gain."""
    scale: int
    """Gains are multiplied by this, which makes them whole."""


class Step(NamedTuple):
    number: Int
    target: Int
    label: Int
    """With its flags."""
    weight: Int
    gain: Int


class View:
    """An ordered `Graph` as a routine sees it."""

    def __init__(self, code: Plain, address: Int) -> None:
        self.code, words = code, Words(code, address)
        self.kinds, self.amounts = Bytes(code, words[0]), Words(code, words[4])
        self.starts, self.edges, self.order = (Halves(code, words[n]) for n in (1, 2, 3))

    def kind(self, position: Int) -> Int:
        return self.kinds[self.order[position]]

    def span(self, position: Int) -> tuple[Int, Int]:
        """The first of a state's edges, and their end."""
        state = self.order[position]
        return self.starts[state], self.starts[state + 1]

    @contextmanager
    def steps(self, position: Int) -> Iterator[Step]:
        first, end = self.span(position)
        with self.code.loop(end, first) as n:
            label = self.edges[n * 2 + 1]
            amounts = self.amounts.after((label & LABEL) * 2)
            yield Step(n, self.edges[n * 2], label, amounts[0], amounts[1])

    def mark(self, step: Step, best: Int) -> None:
        self.edges[step.number * 2 + 1] = step.label & BEST - 1 | best.choose(BEST, 0)
