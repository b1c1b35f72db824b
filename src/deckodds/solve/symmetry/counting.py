"""Counts a program with one state standing for all that differ from it only by the order of peers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import itemgetter

from deckodds.control import Control
from deckodds.ir.build import ONE
from deckodds.ir.expr import Expr
from deckodds.ir.program import Draw, Program, Scan
from deckodds.ir.types import Value
from deckodds.machine.hands import Hands, Lot, foresee, hands
from deckodds.machine.packing import Packing
from deckodds.machine.states import Layout, Shortcuts, State
from deckodds.meter import Meter, footprint
from deckodds.solve.solved import Counted
from deckodds.solve.states.listing import count_states
from deckodds.solve.symmetry.frame import Action, Frame, Values, frame_of
from deckodds.solve.symmetry.search import Block, Peers, Search, orderings

WEAKEST = math.log(5)
"""With fewer rearrangements than this, putting states in order costs more than it saves."""


def find_symmetry(program: Program) -> "Symmetry | None":
    """The trades of kinds that leave a program without choices the same, if there are any."""
    return None if program.has_choices else _trades(program)


def payoff_shortcuts(program: Program, shortcuts: Shortcuts, meter: Meter) -> Shortcuts:
    """For the machine that finds best play. A trade keeps what a state is worth, though not what players are shown."""
    found = _trades(program)
    if found is None or found.strength <= WEAKEST:
        return shortcuts
    hooks = _Hooks(found.actions, meter)
    return replace(shortcuts, canonical=hooks.canonical, splits=hooks.splits)


def payoff_peers(program: Program) -> tuple[tuple[Block, ...], ...]:
    """Those that `payoff_shortcuts` would put in order."""
    return tuple(map(tuple, found.peers)) if (found := _trades(program)) else ()


def _trades(program: Program) -> "Symmetry | None":
    for statement in program.statements():
        if isinstance(statement, Scan) and any(e.type.holds_cards for e in statement.inputs):
            return None  # what it does with them cannot be seen
    search = Search(program)
    found = search.best()
    return Symmetry(program, search, found) if found else None


class Symmetry:
    """A program, and the sets of blocks of kinds that it treats alike."""

    def __init__(self, program: Program, search: Search, peers: Sequence[Peers]) -> None:
        self.program = program
        self.peers = peers
        self.strength = orderings(peers)
        self.actions = [Action(search, blocks) for blocks in peers]

    def solve(self, control: Control, *, observe: bool = True) -> Counted:
        hooks = _Hooks(self.actions, Meter(control))
        counted = count_states(self.program, control, observe=observe, canonical=hooks.canonical, splits=hooks.splits)
        hooks.meter.settle()
        return counted


class _Hooks:
    """What the engine asks about each of its stops."""

    def __init__(self, actions: Sequence[Action], meter: Meter) -> None:
        self.actions = actions
        self.meter = meter
        self.kinds = {kind for action in actions for block in action.peers for kind in block}
        self.few = 2 * len(self.kinds) <= len(actions[0].search.kinds)
        """Whether most kinds are no peers, so that whole states seldom come twice but their peers often do."""
        self._frames: dict[tuple[Expr, ...], list[Frame]] = {}

    def frames(self, layout: Layout) -> list[Frame]:
        """One for each set of peers that can be reordered in these states."""
        if layout.exprs not in self._frames:
            self._frames[layout.exprs] = [frame for each in self.actions if (frame := frame_of(each, layout.exprs))]
        return self._frames[layout.exprs]

    def canonical(self, layout: Layout) -> Callable[[State], State] | None:
        frames, packing = self.frames(layout), layout.packing
        places = _places(frames)
        if not places:
            return None
        work = len(frames) * (3 + len(places) * (1 + packing.kinds // 6))
        key_of = _getter(places)
        length = len(layout.exprs) + 1
        joined = _getter([length + places.index(n) if n in places else n for n in range(length)])

        def sort(key: State) -> State:
            values = dict(zip(places, key, strict=True))
            for frame in frames:
                frame.sort(values, packing)
            self.meter.charge(work)
            return tuple(values.values())

        if self.few and all(layout.exprs[place - 1].type.sort == "pile" for place in places):
            return self._by_shifts(sort, places, packing)
        in_order = self.meter.memo(sort, sort, lambda key: 200 + 2 * footprint(key))
        return lambda state: joined(state + in_order[key_of(state)])

    def _by_shifts(
        self, sort: Callable[[State], State], places: list[int], packing: Packing
    ) -> Callable[[State], State]:
        """What sorting adds to each pile depends only on the peers in it, and is remembered by those alone."""
        mask = sum(packing.most << kind * packing.width for kind in self.kinds)

        def shifts(key: State) -> list[tuple[int, int]]:
            piles = tuple([packing.from_counts(packing.counts(fields)) for fields in key])
            return [(n, new - old) for n, old, new in zip(places, piles, sort(piles), strict=True) if new != old]

        remembered = self.meter.memo(shifts, shifts, lambda found: 300 + 2 * len(places) * packing.length)

        def in_order(state: State) -> State:
            changes = remembered[tuple([state[place] & mask for place in places])]
            if not changes:
                return state
            values = list(state)
            for place, shift in changes:
                values[place] += shift
            return tuple(values)

        return in_order

    def splits(self, layout: Layout, draw: Draw) -> Callable[[State, int, int], Hands] | None:
        frames, packing = self.frames(layout), layout.packing
        if not frames or (self.few and draw.count is ONE):
            return None
        places = _places(frames)
        key_of = _getter(places)
        kind_of = {unit: kind for kind, unit in enumerate(packing.units)} if draw.taken.type.sort == "card" else None

        def listed(key: tuple[int, int, State]) -> Hands:
            source, count, held = key
            stock = _stock(frames, dict(zip(places, held, strict=True)), source, packing)
            self.meter.charge(4 + packing.kinds // 3)
            if count > 2:
                foresee(stock, count, self.meter, 2, 200 + packing.length)
            found = [hand for some in hands(stock, count, self.meter) for hand in some]
            self.meter.charge(len(found) // 2)
            return [(kind_of[unit], ways) for unit, ways in found] if kind_of else found

        remembered = self.meter.memo(listed, listed, lambda found: 300 + footprint(found))
        return lambda state, source, count: remembered[source, count, key_of(state)]


def _stock(frames: Sequence[Frame], values: Values, source: int, packing: Packing) -> list[Lot]:
    """The source, in lots of blocks that can trade places without changing the state, and so the source."""
    counts, units = packing.counts(source), packing.units
    lots: list[Peers] = []
    alone = {kind for kind, n in enumerate(counts) if n}
    for frame in frames:
        alike: dict[Value, Peers] = {}
        for block, signature in zip(frame.action.peers, frame.signatures(values, packing), strict=True):
            if not alone.isdisjoint(block):
                alike.setdefault(signature, []).append(block)
                alone.difference_update(block)
        lots += alike.values()
    lots += [[(kind,)] for kind in sorted(alone)]
    return [Lot([[units[kind] for kind in block] for block in lot], [counts[kind] for kind in lot[0]]) for lot in lots]


def _places(frames: Sequence[Frame]) -> list[int]:
    return sorted({place for frame in frames for place in frame.places})


def _getter(places: Sequence[int]) -> Callable[[State], State]:
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))
