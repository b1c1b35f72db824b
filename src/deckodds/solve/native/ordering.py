"""Puts the states of a graph in order, each after all that it leads to, but for those that lead back to it."""

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.expansion import Kind
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.routine import Bytes, Halves, Plain, Region, Routine
from deckodds.solve.native.graph import LABEL, Graph

STEPS_PER_CALL = 2_000_000
STEPS_PER_WORK = 150
_LARGE_CYCLE = 4096
_PLACED = 1 << 31
_STATE, _EDGE, _LOWEST, _BELOW, _FRAME = range(5)
"""A frame holds a state, its next edge, the earliest state that it leads back to, and how many were waiting."""


def put_in_order(graph: Graph) -> None:
    """The leaves come first."""
    control, count = graph.control, len(graph)
    control.make_room(8 * count)
    graph.order, graph.positions, graph.cycles = Region(4 * count), Region(4 * count), Region(8 * count + 8)
    placed = 0
    for placed, leaf in enumerate(graph.every(Kind.LEAF), 1):
        graph.order.bytes[4 * placed - 4 : 4 * placed] = leaf.to_bytes(4, "little")
        graph.positions.bytes[4 * leaf : 4 * leaf + 4] = (_PLACED | placed - 1).to_bytes(4, "little")
    arrays = graph.starts, graph.edges, graph.positions, graph.order, graph.cycles
    stacks = Region(4 * _FRAME * (count + 1)), Region(4 * count), Region(count)
    cells = [placed, 0, count, 0, 0, 0]
    while cells[0] < count:
        cells = _search(*arrays, *stacks, *cells)
        control.spend(min(STEPS_PER_CALL, count + graph.edge_count) // STEPS_PER_WORK)
        control.report("putting the states in order", cells[0] / count)
    graph.is_cyclic = cells[1] > 0
    if graph.is_cyclic:
        _newest_first(graph.order, graph.positions, graph.cycles, cells[1], count, Region(4 * cells[1]))
    for first in range(0, graph.edge_count, STEPS_PER_CALL):
        _rename(graph.edges, graph.positions, first, min(first + STEPS_PER_CALL, graph.edge_count))
        control.keep_time()


@Routine
def _search(
    code: Plain,
    starts: Halves,
    edges: Halves,
    marks: Halves,
    order: Halves,
    cycles: Halves,
    frames: Halves,
    waiting: Halves,
    loops: Bytes,
    placed: Cell,
    cycle_count: Cell,
    root: Cell,
    depth: Cell,
    waits: Cell,
    met: Cell,
) -> None:
    """Tarjan's search, from the newest state back. A mark is 0, or when the state was met, or its position."""

    def enter(state: Int) -> None:
        depth.add(1)
        met.add(1)
        frame = frames.after(depth.get() * _FRAME)
        frame[_STATE], frame[_EDGE], frame[_LOWEST], frame[_BELOW] = state, starts[state], met.get(), waits.get()
        marks[state] = met.get()

    steps = Cell(code, 0)
    with code.forever() as until:
        steps.add(1)
        until((steps.get() > STEPS_PER_CALL) | (depth.get().equals(0) & root.get().equals(0)))
        with code.when(depth.get().equals(0)):
            root.add(-1)
            with code.when(marks[root.get()].equals(0)):
                enter(root.get())
        with code.when(depth.get()):
            frame = frames.after(depth.get() * _FRAME)
            state = frame[_STATE]
            edge, lowest, end = Cell(code, frame[_EDGE]), Cell(code, frame[_LOWEST]), starts[state + 1]
            with code.forever() as stop:
                stop(edge.get().equals(end))
                target = edges[edge.get() * 2]
                stop(marks[target].equals(0))
                lowest.set(lowest.get().min(marks[target]))
                with code.when(target.equals(state), rare=True):
                    loops[state] = 1
                edge.add(1)
            steps.add(edge.get() - frame[_EDGE])
            frame[_EDGE], frame[_LOWEST] = edge.get(), lowest.get()
            with code.when(edge.get() < end):
                enter(edges[edge.get() * 2])
            with code.when(edge.get().equals(end)):
                depth.add(-1)
                waiting[waits.get()] = state
                waits.add(1)
                is_first = lowest.get().equals(marks[state])
                marks[state] = lowest.get()
                with code.when(is_first):
                    first = placed.get()
                    with code.loop(waits.get(), frame[_BELOW]) as n:
                        order[placed.get()], marks[waiting[n]] = waiting[n], placed.get() | _PLACED
                        placed.add(1)
                    waits.set(frame[_BELOW])
                    with code.when((placed.get() > first + 1) | loops[state]):
                        cycles[cycle_count.get() * 2], cycles[cycle_count.get() * 2 + 1] = first, placed.get()
                        cycle_count.add(1)


@Routine
def _newest_first(
    code: Plain, order: Halves, marks: Halves, cycles: Halves, cycle_count: Int, count: Int, free: Halves
) -> None:
    """Within each large cycle, whose order from the search means little. Newer states tend to be nearer the end."""
    with code.loop(cycle_count) as cycle, code.when(cycles[cycle * 2 + 1] - cycles[cycle * 2] > _LARGE_CYCLE):
        free[cycle] = cycles[cycle * 2]
        with code.loop(cycles[cycle * 2 + 1], cycles[cycle * 2]) as position:
            marks[order[position]] = cycle
    with code.loop(count) as back, code.when((cycle := marks[state := count - back - 1]) < _PLACED):
        order[free[cycle]], marks[state] = state, free[cycle] | _PLACED
        free[cycle] += 1


@Routine
def _rename(code: Plain, edges: Halves, positions: Halves, first: Int, end: Int) -> None:
    with code.loop(end, first) as n:
        edges[n * 2] = positions[edges[n * 2]] & LABEL
