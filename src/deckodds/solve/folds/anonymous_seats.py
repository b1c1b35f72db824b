"""The sweep over anonymous seats. A state says how many seats are in each situation, and not which.

The situations are numbered as they are met, and a crowd is one integer with a field for the count of each, so that
putting crowds together is an addition. A member that has all its cards retires into the table's memory.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple, Protocol, TypeAlias

from deckodds.ir.types import Value
from deckodds.meter import Meter
from deckodds.solve.folds.binomials import choose, multinomial


class Member(NamedTuple):
    """Some seats that are dealt to as one."""

    wants: int
    """The cards that each of the seats still wants."""
    seats: int
    situation: Value
    settled: bool = False
    """Whether it no longer matters which cards they get."""


class Rules(Protocol):
    timeless: bool
    """Whether `deal` gives the same at all steps that have the same number of cards."""

    def deal(self, member: Member, at: int, copies: int) -> Iterable[tuple[int, int, Sequence[Member]]]:
        """Each way to give a member some of a step's cards: (cards, ways to share those out, what it becomes)."""

    def retire(self, memory: Value, members: Sequence[Member]) -> Hashable:
        """The table's memory once these members have all their cards."""

    def result(self, memory: Value, over: bool) -> Value | None:
        """The results, if the deal is over or its rest cannot change them."""


_Options: TypeAlias = dict[int, dict[int, int]]
"""For each number of cards, the ways to make each crowd with them."""
_States: TypeAlias = dict[Hashable, dict[int, int]]
"""For each memory, the weight of each crowd."""

_MOST_KEPT = 100_000


def count_crowd(
    rules: Rules, memory: Hashable, members: Sequence[Member], steps: Sequence[int], meter: Meter
) -> dict[Value, int]:
    """The deals that give each result. `steps` holds the number of cards in each."""
    sweep = _CrowdSweep(rules, sum(member.seats for member in members), sum(steps), meter)
    states = sweep.retire({memory: {sweep.crowd(members): 1}})
    for at, copies in enumerate(steps):
        if not states:
            break
        meter.begin_step(at, len(steps), 10 * sum(map(len, states.values())))
        states = sweep.retire(sweep.step(states, at, copies))
    return sweep.counts


class _CrowdSweep:
    def __init__(self, rules: Rules, seats: int, cards: int, meter: Meter) -> None:
        self.rules = rules
        self.meter = meter
        self.cards = cards
        """Those in the steps to come."""
        self.field = max(seats, 1).bit_length()
        self.members: list[Member] = []
        self.units: dict[Member, int] = {}
        self.finished = 0
        """The fields of the members that are settled or want no more cards."""
        self.options: dict[Member, list[_Options]] = {}
        """For 1, 2, 3... copies of the member. They are kept for as long as the steps treat the members alike."""
        self.outcomes: dict[int, list[tuple[int, int]]] = {}
        """Kept likewise, for crowds that need take nothing in a step."""
        self.kept = 0
        self.copies = -1
        self.retired: dict[Hashable, dict[int, tuple[Hashable, list[int]]]] = {}
        """For a memory and the members that retire into it: the new memory, and the cards that they still want."""
        self.counts: dict[Value, int] = {}

    def crowd(self, members: Sequence[Member]) -> int:
        for member in members:
            if member not in self.units:
                self.units[member] = unit = 1 << self.field * len(self.members)
                self.members.append(member)
                self.finished |= (unit << self.field) - unit if member.settled or not member.wants else 0
                self.meter.make_room(len(self.members) ** 2 * self.field / 16)
        return sum([self.units[member] for member in members])

    def listed(self, crowd: int) -> Iterator[tuple[Member, int]]:
        while crowd:
            number = (crowd.bit_length() - 1) // self.field
            count = crowd >> number * self.field
            crowd -= count << number * self.field
            yield self.members[number], count

    def _alone(self, member: Member, at: int) -> _Options:
        alone: _Options = {}
        for cards, ways, members in self.rules.deal(member, at, self.copies):
            self.meter.charge(5)
            crowds, crowd = alone.setdefault(cards, {}), self.crowd(members)
            crowds[crowd] = crowds.get(crowd, 0) + ways
        return alone

    def _prepare(self, crowds: Iterable[int], at: int, copies: int) -> None:
        """Makes `options` right for the members of these crowds in this step."""
        alike, self.copies = copies == self.copies, copies
        present = [member for member, _ in self.listed(reduce(or_, crowds))]
        if alike and self.rules.timeless:
            present = [member for member in present if member not in self.options]
        fresh = {member: [self._alone(member, at)] for member in present}
        if alike and all(self.options.get(member, its_own)[0] == its_own[0] for member, its_own in fresh.items()):
            self.options = fresh | self.options
        else:
            self.options, self.outcomes, self.kept = fresh, {}, 0

    def _options(self, member: Member, count: int) -> _Options:
        known = self.options[member]
        while len(known) < count:
            known.append(self._together(known[-1], known[0], 0))
        return known[count - 1]

    def _together(self, first: _Options, second: _Options, fewest: int) -> _Options:
        """The options of two parts of a crowd, where they take at least this many cards between them."""
        both: _Options = {}
        pairs = 0
        for cards, crowds in first.items():
            for more, others in second.items():
                if fewest <= cards + more <= self.copies:
                    pairs += len(crowds) * len(others)
                    if pairs > 10_000:
                        self.meter.make_room(pairs * self._state_bytes())
                        self.meter.charge(len(crowds) * len(others) / 2)
                    target = both.setdefault(cards + more, {})
                    shares = choose(cards + more, more)
                    for other, other_ways in others.items():
                        other_ways *= shares
                        for crowd, ways in crowds.items():
                            crowd += other
                            target[crowd] = target.get(crowd, 0) + ways * other_ways
        self.meter.charge(3 + min(pairs, 10_000) / 2)
        return both

    def _state_bytes(self) -> float:
        return 250 + len(self.members) * self.field / 8

    def step(self, states: _States, at: int, copies: int) -> _States:
        self.cards -= copies
        after: _States = {memory: {} for memory in states}
        targets: dict[int, list[tuple[dict[int, int], int]]] = {}
        for memory, crowds in states.items():
            for crowd, weight in crowds.items():
                targets.setdefault(crowd, []).append((after[memory], weight))
        self._prepare(targets, at, copies)
        held = 2 * sum(map(len, states.values()))
        for crowd, weights in targets.items():
            options = self._dealt(crowd)
            for target, weight in weights:
                held -= len(target)
                for dealt, ways in options:
                    target[dealt] = target.get(dealt, 0) + weight * ways
                held += len(target)
            self.meter.charge(len(options) * len(weights) * (0.25 + len(self.members) / 2000))
            self.meter.make_room(held * self._state_bytes())
        return after

    def _dealt(self, crowd: int) -> list[tuple[int, int]]:
        """Each (crowd, ways) that this one can become in the step, such that the later steps can still fill it."""
        members = list(self.listed(crowd))
        later = sum([member.wants * member.seats * count for member, count in members])
        fewest = later - self.cards
        if fewest <= 0 and crowd in self.outcomes:
            return self.outcomes[crowd]
        options: _Options = {}
        for number, (member, count) in enumerate(members):
            later -= member.wants * member.seats * count
            its_own = self._options(member, count)
            options = self._together(options, its_own, fewest - later) if number else its_own
        picks = {cards: choose(self.copies, cards) for cards in options if cards >= fewest}
        found = [(dealt, ways * pick) for cards, pick in picks.items() for dealt, ways in options[cards].items()]
        if fewest <= 0 and self.kept < _MOST_KEPT:
            self.outcomes[crowd] = found
            self.kept += len(found)
        return found

    def retire(self, states: _States) -> _States:
        """Retires the finished members, and counts the states whose results are settled."""
        merged: _States = {}
        for memory, crowds in states.items():
            self.meter.charge(len(crowds))
            retired = self.retired.setdefault(memory, {0: (memory, [])})
            for crowd, weight in crowds.items():
                done = crowd & self.finished
                if done not in retired:
                    members = [member for member, count in self.listed(done) for _ in range(count)]
                    retired[done] = self.rules.retire(memory, members), self._wants(done)
                (later, wants), crowd = retired[done], crowd - done
                if wants:  # they will get some of the cards that nobody reads
                    weight *= self._deals(wants, self.cards - sum(self._wants(crowd)))
                target = merged.setdefault(later, {})
                target[crowd] = target.get(crowd, 0) + weight
        for memory, crowds in merged.items():
            result = self.rules.result(memory, over=False)
            for crowd in list(crowds) if result is not None else [0] if 0 in crowds else []:
                value = self.rules.result(memory, over=True) if result is None else result
                deals = crowds.pop(crowd) * self._deals(self._wants(crowd), self.cards)
                self.counts[value] = self.counts.get(value, 0) + deals
        return {memory: crowds for memory, crowds in merged.items() if crowds}

    def _wants(self, crowd: int) -> list[int]:
        """By seat, leaving out those that want nothing."""
        members = [(member, count) for member, count in self.listed(crowd) if member.wants]
        return [member.wants for member, count in members for _ in range(count * member.seats)]

    def _deals(self, wants: Sequence[int], cards: int) -> int:
        self.meter.charge(4 + len(wants) / 4)
        return multinomial([*wants, cards - sum(wants)])
