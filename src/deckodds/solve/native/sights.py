"""Reads the sights in a graph whose machine has secrets."""

from collections.abc import Iterator

from deckodds.backends.llvm.expansion import SIGHTS, Expansion, Kind
from deckodds.backends.llvm.keys import stop_of
from deckodds.ir.program import Statement
from deckodds.ir.types import Value
from deckodds.machine.machine import Machine
from deckodds.solve.native.graph import Graph


def sights(graph: Graph, machine: Machine, expansion: Expansion) -> Iterator[tuple[int, Statement, list[Value]]]:
    """The number of each, its statement, and the values of `Move.shown`."""
    types = {SIGHTS + move.stop.number: [e.type for e in move.shown or ()] for move in expansion.moves}
    for leaf in graph.every(Kind.LEAF):
        if (stop := stop_of(key := graph.states.key(leaf))) in types:
            machine.meter.charge(20)
            yield leaf, machine.statement(stop - SIGHTS), expansion.spelling.values(key, types[stop])
