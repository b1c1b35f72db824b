"""Lists every state that a machine can reach, breadth first. Other threads run the kernel while this one numbers."""

import math
from collections import deque
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait

from deckodds.backends.llvm import jit
from deckodds.backends.llvm.expansion import Expansion, Full
from deckodds.backends.llvm.lowering import more_room
from deckodds.backends.llvm.running import Ending, Stop
from deckodds.ir.program import Check
from deckodds.solve.native.batches import MOST_STATES, Batch
from deckodds.solve.native.graph import Graph
from deckodds.solve.native.tables import Declined

_WORTH_SHARING = 256
"""States that wait for their edges."""
_BATCHES_PER_SURVEY = 16
_MOST_NARROW, _NARROW = 5_000, 50
"""So many batches of so few states and edges each are no work for native code."""


class NeedsRoom(Exception):
    """A list or pile was larger than the kernel allows for. The whole count starts again with this room."""

    def __init__(self, room: dict[int, int]) -> None:
        self.room = room


class TooLarge(Declined):
    """There are more states than the caller wanted."""


class Explorer:
    def __init__(self, expansion: Expansion, room: Mapping[int, int], threads: int, doing: str) -> None:
        self.expansion, self.room, self.threads, self.doing = expansion, room, threads, doing
        jit.compiled(expansion.kernel)  # on this thread, which heeds the time limit and Ctrl-C

    def explore(self, graph: Graph, guide: Graph | None = None, settled: bool = True, most: float = math.inf) -> None:
        """Lists what follows the states that the graph has been given. See `Batch.add_to` for the guide."""
        stop, control = Stop(), graph.control
        spare = [Batch(self.expansion.kernel) for _ in range(2 * self.threads - 1)]
        running: deque[tuple[Batch, Future[Ending | None]]] = deque()
        given, size, added = graph.listed, 64, 0

        def begin(first: int, last: int) -> tuple[Batch, Future[Ending | None]]:
            batch = spare.pop()
            if self.threads > 1 and len(graph) - first > _WORTH_SHARING:
                return batch, pool.submit(batch.fill, graph, first, last, stop)
            done: Future[Ending | None] = Future()
            done.set_result(batch.fill(graph, first, last, stop))
            return batch, done

        with ThreadPoolExecutor(self.threads, "deckodds") as pool:
            try:
                while graph.listed < len(graph):
                    while spare and given < len(graph):
                        first, given = given, min(given + size, len(graph))
                        running.append(begin(first, given))
                    batch, future = running.popleft()
                    if ending := future.result():
                        self._mend(graph, batch, ending)
                    if not graph.states.stays(batch.edge_count, batch.key_bytes):
                        wait([future for _, future in running])  # they read the keys
                    batch.add_to(graph, guide, settled)
                    control.spend(batch.work)
                    spare.append(batch)
                    if batch.done < batch.last:
                        size = 1 + (batch.done - batch.first) * 3 // 4
                        running.appendleft(begin(batch.done, batch.last))
                    else:
                        size = min(size + 1 + size // 16, MOST_STATES)
                    if len(graph) > most:
                        raise TooLarge(f"there are more than {most:,} states")
                    if added > _MOST_NARROW and len(graph) + graph.edge_count < _NARROW * added:
                        raise Declined("the states come in one long chain, which may have no end")
                    if (added := added + 1) % _BATCHES_PER_SURVEY == 0:
                        control.make_room()
                        control.report(f"{self.doing}: {len(graph):,} states")
            finally:
                stop.set()

    def refuse(self, ending: Ending, new_keys: bytes) -> None:
        """Returns only if the kernel has no room for more edges or keys."""
        reason = self.expansion.exits[ending.exit - 1]
        if isinstance(reason, Check):
            raise reason.error(*self.expansion.spelling.values(new_keys, [detail.type for detail in reason.details]))
        if room := more_room(self.room, reason, ending.needed):
            raise NeedsRoom(room)
        if reason is not Full:
            raise Declined("a number, a list or a single step is too large for native code")

    def _mend(self, graph: Graph, batch: Batch, ending: Ending) -> None:
        self.refuse(ending, batch.keys.bytes[:])
        if batch.done == batch.first:
            graph.control.make_room(2 * (batch.edges.size + batch.keys.size))
            graph.control.spend(batch.most_edges // 4)
            batch.enlarge()
