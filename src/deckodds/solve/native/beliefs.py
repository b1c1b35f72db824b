"""Adds to a graph of situations the weighted sets of them that the players cannot tell apart.

It is `states.beliefs` in small steps, each of which is a state: those situations move that have an unseen step to
take; or else all show what they show, and part by that. A set's key has its phase, and then each situation's number
and weight.
"""

import math
import struct
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from enum import IntEnum

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.expansion import SIGHTS, Expansion, Kind
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD
from deckodds.backends.llvm.keys import LENGTH_SHIFT, LONGEST_KEY, STOP_SHIFT
from deckodds.backends.llvm.routine import Bytes, Halves, Plain, Region, Routine, Words
from deckodds.ir.program import Choose, Reveal, sets
from deckodds.machine.machine import Machine
from deckodds.machine.sights import on_show, sight
from deckodds.solve.native.graph import HEAVIEST, LABEL_WORDS, NEW_RANK, Graph, labelled, unlabelled
from deckodds.solve.native.sights import sights
from deckodds.solve.native.tables import HALF, Declined, Lookup, hashed, stop_in

BELIEF = SIGHTS - 1
"""The stop in the key of a set."""
_MOVING, _CHOOSING, _FIRST_OPTION = range(3)
_FINISHED, _UNSEEN, _SHOWN, _CHOICE = range(4)
"""What a situation has next, by its stop. One that is finished has no choice ahead, and is in no set."""
_APART = HALF >> 1
"""In place of a sight, for a finished situation."""
_STEPS_PER_WORK = 20


class _Step(IntEnum):
    """One way for one situation to go on."""

    ORDER = 0
    """What is seen, and below that the situation that follows."""
    WEIGHT = 1
    LABEL = 2


def belief_key(weights: Mapping[int, int]) -> bytes:
    """Of a set on its way, given the weight of each situation by its number."""
    common = math.gcd(*weights.values())
    words = [word for number in sorted(weights) for word in (number, weights[number] // common)]
    return struct.pack(f"{2 + len(words)}q", BELIEF << STOP_SHIFT | 2 + len(words) << LENGTH_SHIFT, _MOVING, *words)


def add_beliefs(graph: Graph, machine: Machine, expansion: Expansion) -> int:
    """Gives the number of the set with which a play starts."""
    roles, seen = Region(SIGHTS), _numbered_sights(graph, machine, expansion)
    for move in expansion.moves:
        if machine.needs.choice_ahead(move.stop.block, move.stop.index):
            is_choice = move.stop.kind == "choice"
            roles.bytes[move.stop.number] = _CHOICE if is_choice else _UNSEEN if move.shown is None else _SHOWN
    start, room = graph.states.number(belief_key({0: 1})), 1 << 16
    steps, key = Region(), Region(LONGEST_KEY * WORD)
    while graph.listed < len(graph):
        graph.control.make_room(16 * room * WORD)
        if graph.edge_count + room > HALF:
            raise Declined("there are too many edges to number")
        graph.states.fit(room, 4 * room * WORD)
        graph.labels.fit(room, room * LABEL_WORDS * WORD)
        graph.kinds.fit(len(graph))
        graph.starts.fit(4 * (len(graph) + 1))
        graph.edges.fit((graph.edge_count + room) * WORD)
        steps.fit((room + 1) * len(_Step) * WORD)
        first, arrays = graph.listed, (graph.states, graph.labels, graph.kinds, graph.starts, graph.edges)
        graph.listed, left, heavy = _expand(*arrays, roles, seen, steps, key, len(graph), first, room, 0)
        if heavy:
            raise Declined("the face-down cards can lie in too many ways for native code")
        graph.control.spend(20 + (room - left) // _STEPS_PER_WORK)
        graph.control.report(f"finding best play: {len(graph):,} states")
        room *= 2 if graph.listed == first else 1
    return start


def _numbered_sights(graph: Graph, machine: Machine, expansion: Expansion) -> Region:
    """For each, a number that is the same for all that look the same. It is odd for the options of a choice.

    The first state is no sight, and has 0.
    """
    seen, packing, numbers = Region(4 * len(graph)), machine.packing, dict[Hashable, int]()
    for leaf, statement, values in sights(graph, machine, expansion):
        shown = [packing.pack(value, e.type) for value, e in zip(values, on_show(statement), strict=False)]
        result = None
        if not isinstance(statement, Choose | Reveal):
            type = sets(statement)[0].type
            result = packing.units[values[0]] if type.sort == "card" else packing.pack(values[0], type)
        number = numbers.setdefault(sight(statement, packing)(shown, result), len(numbers))
        struct.pack_into("I", seen.bytes, 4 * leaf, 2 * number + isinstance(statement, Choose))
    return seen


def _gcd(code: Plain, a: Int, b: Int) -> Int:
    first, second = Cell(code, a), Cell(code, b)
    with code.forever() as until:
        until((divisor := second.get()).equals(0))
        second.set(first.get().raw("urem", divisor))
        first.set(divisor)
    return first.get()


def _sort(code: Plain, steps: Words, count: Int) -> None:
    """Shell's sort."""
    gap = Cell(code, count)
    with code.forever() as until:
        until(gap.get() <= 1)
        gap.set((gap.get() * 3 >> 3) | 1)
        with code.loop(count, gap.get()) as n:
            held, at = [steps[n * len(_Step) + word.value] for word in _Step], Cell(code, n)
            with code.forever() as stop:
                stop(at.get() < gap.get())
                earlier = steps.after((at.get() - gap.get()) * len(_Step))
                stop(earlier[_Step.ORDER] <= held[_Step.ORDER])
                for word in _Step:
                    steps[at.get() * len(_Step) + word.value] = earlier[word]
                at.add(-gap.get())
            for word in _Step:
                steps[at.get() * len(_Step) + word.value] = held[word]


@Routine
def _expand(
    code: Plain,
    states: Lookup,
    labels: Lookup,
    kinds: Bytes,
    starts: Halves,
    edges: Halves,
    roles: Bytes,
    seen: Halves,
    steps: Words,
    new: Words,
    last: Int,
    state: Cell,
    room: Cell,
    heavy: Cell,
) -> None:
    """Each set takes one of `room` for each edge of its situations that it may go along."""
    end, count, zero, one = Cell(code, starts[state.get()]), Cell(code, 0), code.int(0), code.int(1)

    @contextmanager
    def situations(key: Words) -> Iterator[tuple[Int, Int, Int]]:
        with code.loop(key[0] >> LENGTH_SHIFT + 1, 1) as n:
            yield key[n * 2], key[n * 2 + 1], roles[stop_in(states.key(key[n * 2]))]

    def times(a: Int, b: Int) -> Int:
        low, high = code.product(a, b)
        heavy.set(heavy.get() | ~high.equals(0) | low.compare("uge", HEAVIEST))
        return heavy.get().choose(1, low)

    def total_of(situation: Int) -> Int:
        total = Cell(code, 0)
        with code.loop(starts[situation + 1], starts[situation]) as n:
            total.add(unlabelled(code, labels, edges[n * 2 + 1])[0])
        return total.get()

    def add_edge(target: Int, label: Int) -> None:
        edges[end.get() * 2], edges[end.get() * 2 + 1] = target, label
        end.add(1)

    def add_step(sight: Int, target: Int, weight: Int, label: Int) -> None:
        step, is_finished = steps.after(count.get() * len(_Step)), roles[stop_in(states.key(target))].equals(_FINISHED)
        step[_Step.ORDER] = is_finished.choose(_APART, sight) << 32 | target
        step[_Step.WEIGHT], step[_Step.LABEL] = weight, label
        count.add(1)

    def offer(key: Words) -> None:
        kinds[state.get()], first = kinds[key[2]], starts[key[2]]
        with code.loop(key[0] >> LENGTH_SHIFT) as n:
            new[n] = key[n]
        new[0] &= ~HALF
        with code.loop(starts[key[2] + 1] - first >> 1) as option:
            new[1], pair = option + _FIRST_OPTION, edges.after((first + option * 2) * 2)
            ways = labelled(code, labels, unlabelled(code, labels, pair[3])[0], zero, one)
            add_edge(states.number(new, hashed(code, new)), ways | pair[1] & NEW_RANK)

    def list_steps(key: Words) -> None:
        moving, scale, whole = Cell(code, _SHOWN), Cell(code, 1), Cell(code, 0)
        with situations(key) as (_, weight, role):
            moving.set(moving.get().min(role.max(_UNSEEN)))
            whole.add(weight)
        with situations(key) as (situation, _, role), code.when(role.equals(moving.get())):
            total = total_of(situation)
            scale.set(times(scale.get(), total.raw("udiv", _gcd(code, scale.get(), total))))
        times(whole.get(), scale.get())
        with situations(key) as (situation, weight, role):
            first, is_option, shows = starts[situation], key[1] >= _FIRST_OPTION, moving.get().equals(_SHOWN)
            with code.when(is_option):
                edge = edges.after((first + (key[1] - _FIRST_OPTION) * 2 + 1) * 2)
                add_step(zero, edge[0], weight, edge[1])
            with code.when(~is_option & ~role.equals(moving.get())):
                offered = seen[(shows & role.equals(_CHOICE)).choose(edges[first * 2], 0)]
                add_step(offered, situation, weight * scale.get(), zero)
            with code.when(role.equals(moving.get())):
                share = weight * scale.get().raw("udiv", total_of(situation))
                with code.loop(starts[situation + 1], first) as n:
                    ways = unlabelled(code, labels, edges[n * 2 + 1])[0]
                    with code.when(ways):
                        sight = seen[shows.choose(edges[(n - shows) * 2], 0)]
                        add_step(sight, edges[n * 2], share * ways, edges[n * 2 + 1])

    def part(first: Int, after: Int) -> None:
        """Makes the edges for the steps with one sight."""
        sight, target = steps[first * len(_Step)] >> 32, Cell(code, 0)
        with code.when(sight < _APART):
            length, common = Cell(code, 2), Cell(code, 0)
            with code.loop(after, first) as n:
                step = steps.after(n * len(_Step))
                is_new = n.equals(first) | ~new[length.get() - 2].equals(step[_Step.ORDER] & HALF)
                heavy.set(heavy.get() | (length.get() + 4 > LONGEST_KEY))
                length.add((is_new & heavy.get().equals(0)).choose(2, 0))
                new[length.get() - 2] = step[_Step.ORDER] & HALF
                new[length.get() - 1] = is_new.choose(0, new[length.get() - 1]) + step[_Step.WEIGHT]
            with code.loop(length.get() >> 1, 1) as n:
                common.set(_gcd(code, new[n * 2 + 1], common.get()))
            with code.loop(length.get() >> 1, 1) as n:
                new[n * 2 + 1] = new[n * 2 + 1].raw("udiv", common.get().max(1))
            new[0], new[1] = length.get() << LENGTH_SHIFT | BELIEF << STOP_SHIFT, (sight & 1).choose(_CHOOSING, _MOVING)
            target.set(states.number(new, hashed(code, new)))
        ungainful = Cell(code, 0)
        with code.loop(after, first) as n:
            step = steps.after(n * len(_Step))
            _, top, bottom = unlabelled(code, labels, step[_Step.LABEL])
            is_own = sight.equals(_APART) | ~top.equals(0)
            ungainful.add(is_own.choose(0, step[_Step.WEIGHT]))
            with code.when(is_own):
                label = labelled(code, labels, step[_Step.WEIGHT], top, bottom)
                add_edge(sight.equals(_APART).choose(step[_Step.ORDER] & HALF, target.get()), label)
        with code.when(ungainful.get()):
            add_edge(target.get(), labelled(code, labels, ungainful.get(), zero, one))

    def move(key: Words) -> None:
        kinds[state.get()], first = Kind.CHANCE.value, Cell(code, 0)
        count.set(0)
        list_steps(key)
        _sort(code, steps, count.get())
        steps[count.get() * len(_Step)] = -1
        with code.loop(count.get() + 1, 1) as n:
            is_alike = (steps[n * len(_Step)] >> 32).equals(steps[first.get() * len(_Step)] >> 32)
            with code.when(~is_alike):
                part(first.get(), n)
                first.set(n)

    with code.forever() as until:
        until((state.get() >= last) | heavy.get())
        key, needed = states.key(state.get()), Cell(code, 0)
        with situations(key) as (situation, _, _):
            needed.add((key[1] >= _FIRST_OPTION).choose(1, starts[situation + 1] - starts[situation]))
        until(needed.get() > room.get())
        room.add(-needed.get())
        with code.when(is_choosing := key[1].equals(_CHOOSING)):
            offer(key)
        with code.when(~is_choosing):
            move(key)
        state.add(1)
        starts[state.get()] = end.get()
