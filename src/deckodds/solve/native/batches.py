"""What a kernel lists for a run of states, and how that is added to a graph."""

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.expansion import Edge, Heading, Kind, Request
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD, WORK_PER_MICROSECOND, Header, Kernel
from deckodds.backends.llvm.routine import Bytes, Halves, Plain, Region, Routine, Words
from deckodds.backends.llvm.running import Ending, Run, Stop
from deckodds.solve.native.graph import BEST, HEAVIEST, LABEL_WORDS, NEW_RANK, Graph, labelled
from deckodds.solve.native.tables import HALF, Declined, Lookup, hashed, same

MOST_STATES = 4096
_RECENT = 256
"""Slots for finding the edges of one state that lead to the same place."""
_SLOT_AHEAD, _KEY_AHEAD = 24, 12
_EDGES_PER_WORK = 25


class Batch:
    """Memory for one run at a time. `fill` may be called on any thread."""

    def __init__(self, kernel: Kernel) -> None:
        self.run = Run(kernel, {})
        self.most_edges = 1 << 14
        self.headings = Region(MOST_STATES * len(Heading) * WORD)
        self.edges, self.keys = Region(self.most_edges * len(Edge) * WORD), Region(1 << 21)
        self._recent = Region(_RECENT * WORD)
        self.first = self.done = self.last = self.edge_count = self._heavy = 0

    def enlarge(self) -> None:
        """Only for a batch that holds no state."""
        self.most_edges *= 2
        self.edges.fit(self.most_edges * len(Edge) * WORD)
        self.keys.fit(2 * self.keys.size)
        self.run.words[Request.USED] = self.keys.address

    @property
    def key_bytes(self) -> int:
        return self.run.words[Request.USED] - self.keys.address

    @property
    def work(self) -> int:
        return 20 + self.run.words[Header.WORK] // WORK_PER_MICROSECOND + self.edge_count // _EDGES_PER_WORK

    def fill(self, graph: Graph, first: int, last: int, stop: Stop) -> Ending | None:
        """Lists the edges of these states, up to `done`."""
        words, keys = self.run.words, self.keys
        words[Request.FIRST], words[Request.LAST] = self.first, self.last = first, last
        words[Request.KEYS], words[Request.PLACES] = graph.states.keys.address, graph.states.places.address
        words[Request.HEADINGS], words[Request.EDGES] = self.headings.address, self.edges.address
        words[Request.MOST_EDGES] = self.most_edges
        words[Request.NEW_KEYS], words[Request.END_OF_NEW_KEYS] = keys.address, keys.address + keys.size
        ending = self.run.play(stop)
        self.done = words[Header.DONE]
        self.edge_count, self._heavy = _condense(self.headings, self.done - first, self.edges, self._recent, 0, 0)
        return ending

    def add_to(self, graph: Graph, guide: Graph | None, settled: bool) -> None:
        """The states of a `guide` that is not yet `settled` are only noted there, and lead nowhere here."""
        assert self.first == graph.listed
        count, guide = self.edge_count, graph if guide is None else guide
        if self._heavy:
            raise Declined("a draw has too many ways for native code")
        if graph.edge_count + count > HALF:
            raise Declined("there are too many edges to number")
        graph.states.fit(count, self.key_bytes)
        graph.labels.fit(count, count * LABEL_WORDS * WORD)
        if not settled:
            guide.states.fit(self.done - self.first, self.key_bytes)
        graph.kinds.fit(self.done)
        graph.starts.fit(4 * (self.done + 1))
        graph.edges.fit((graph.edge_count + count) * WORD)
        known = len(guide)
        _add(
            *(self.headings, self.edges, count, self.first, self.done),
            *(graph.states, graph.labels, graph.kinds, graph.starts, graph.edges),
            *(guide.states, guide.kinds, guide.starts, guide.edges, settled),
        )
        assert guide is graph or not settled or len(guide) == known, "a choice is missing from the graph of payoffs"
        graph.listed = self.done


@Routine
def _condense(code: Plain, headings: Words, states: Int, edges: Words, recent: Words, kept: Cell, heavy: Cell) -> None:
    """Hashes the keys, and joins most outcomes of one chance that have the same key and gain."""
    start = Cell(code, 0)
    with code.loop(states) as state:
        heading, own, total = headings.after(state * len(Heading)), kept.get(), Cell(code, 0)
        may_join = heading[Heading.KIND].equals(Kind.CHANCE.value) & (edges[start.get() * len(Edge)] > 0)  # no sights
        with code.loop(heading[Heading.END], start.get()) as n:
            edge, joined = edges.after(n * len(Edge)), Cell(code, 0)
            key, weight = Words(code, edge[Edge.KEY]), edge[Edge.WEIGHT]
            total.add(weight)
            heavy.set(heavy.get() | (weight >= HEAVIEST) | (total.get() >= HEAVIEST))
            hash = hashed(code, key)
            slot = hash + edge[Edge.GAIN_TOP] & _RECENT - 1
            earlier = recent[slot]
            with code.when(may_join & (earlier >= own) & (earlier < kept.get())):
                other = edges.after(earlier * len(Edge))
                tops, bottoms = (other[word].equals(edge[word]) for word in (Edge.GAIN_TOP, Edge.GAIN_BOTTOM))
                alike = other[Edge.HASH].equals(hash) & tops & bottoms
                with code.when(alike), code.when(same(code, key, Words(code, other[Edge.KEY]))):
                    other[Edge.WEIGHT] += weight
                    joined.set(1)
            with code.when(joined.get().equals(0)):
                for word in Edge:
                    edges[kept.get() * len(Edge) + word.value] = hash if word is Edge.HASH else edge[word]
                recent[slot] = kept.get()
                kept.add(1)
        start.set(heading[Heading.END])
        heading[Heading.END] = kept.get()


@Routine
def _add(
    code: Plain,
    headings: Words,
    listed: Words,
    count: Int,
    first: Int,
    last: Int,
    states: Lookup,
    labels: Lookup,
    kinds: Bytes,
    starts: Halves,
    edges: Halves,
    guide: Lookup,
    guide_kinds: Bytes,
    guide_starts: Halves,
    guide_edges: Halves,
    settled: Int,
) -> None:
    start, end = Cell(code, 0), Cell(code, starts[first])
    with code.loop(last, first) as state:
        heading = headings.after((state - first) * len(Heading))
        kind, guided = Cell(code, heading[Heading.KIND]), heading[Heading.KIND].equals(Kind.GUIDED.value)
        options, rank = Cell(code, 0), Cell(code, 0)
        with code.when(guided):
            edge = listed.after(start.get() * len(Edge))
            its_state = guide.number(Words(code, edge[Edge.KEY]), edge[Edge.HASH])
            start.set(settled.choose(start.get() + 1, heading[Heading.END]))
            kind.set(Kind.LEAF.value)
            with code.when(settled):
                options.set(guide_starts[its_state] - start.get())
                kind.set(guide_kinds[its_state].equals(Kind.EITHER.value).choose(Kind.EITHER.value, Kind.CHANCE.value))
        with code.loop(heading[Heading.END], start.get()) as n:
            states.fetch_slot(listed[(n + _SLOT_AHEAD).min(count - 1) * len(Edge) + Edge.HASH.value])
            states.fetch_key(listed[(n + _KEY_AHEAD).min(count - 1) * len(Edge) + Edge.HASH.value])
            edge, taken = listed.after(n * len(Edge)), Cell(code, 1)
            with code.when(guided):
                taken.set(guide_edges[(options.get() + n) * 2 + 1] & BEST)
            with code.when(taken.get()):
                edges[end.get() * 2] = states.number(Words(code, edge[Edge.KEY]), edge[Edge.HASH])
                label = labelled(code, labels, edge[Edge.WEIGHT], edge[Edge.GAIN_TOP], edge[Edge.GAIN_BOTTOM])
                edges[end.get() * 2 + 1] = label | (edge[Edge.RANK] > rank.get()).choose(NEW_RANK, 0)
                rank.set(edge[Edge.RANK])
                end.add(1)
        start.set(heading[Heading.END])
        kinds[state], starts[state + 1] = kind.get(), end.get()
