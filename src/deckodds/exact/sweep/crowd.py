"""The sweep over anonymous seats. A state says how many seats are in each situation, and not which.

The situations are numbered as they are met, and a crowd is one integer with a field for the count of each, so that
putting crowds together is an addition. A member that has all its cards retires into the table's memory.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol, TypeAlias

from deckodds.exact.sweep.meter import Meter, choose, multinomial
from deckodds.program.types import Value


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
    """Whether `deal` gives the same at every step."""

    def deal(self, member: Member, at: int, copies: int) -> Iterable[tuple[int, int, Sequence[Member]]]:
        """Each way to give a member some of a step's cards: (cards, ways to share those out, what it becomes)."""

    def retire(self, memory: Value, members: Sequence[Member]) -> Hashable:
        """The table's memory once these members have all their cards."""

    def result(self, memory: Value, over: bool) -> Value | None:
        """The results, if the deal is over or its rest cannot change them."""


_Options: TypeAlias = dict[int, dict[int, int]]
"""For each number of cards, the ways to make each crowd with them."""
_States: TypeAlias = dict[tuple[Hashable, int], int]
"""The weight of each (memory, crowd)."""


def count_crowd(
    rules: Rules, memory: Hashable, members: Sequence[Member], steps: Sequence[int], meter: Meter
) -> dict[Value, int]:
    """The deals that give each result. `steps` holds the number of cards in each."""
    sweep = _CrowdSweep(rules, sum(member.seats for member in members), sum(steps), meter)
    states = sweep.retire({(memory, sweep.crowd(members)): 1})
    for at, copies in enumerate(steps):
        if not rules.timeless or (at and copies != steps[at - 1]):
            sweep.options.clear()
        meter.begin_step(at, len(steps), 10 * len(states))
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
        """For 1, 2, 3... copies of the member."""
        self.retired: dict[tuple[Hashable, int], tuple[Hashable, list[int]]] = {}
        """For a memory and the members that retire into it: the new memory, and the cards that they still want."""
        self.counts: dict[Value, int] = {}

    def crowd(self, members: Sequence[Member]) -> int:
        for member in members:
            if member not in self.units:
                self.units[member] = unit = 1 << self.field * len(self.members)
                self.members.append(member)
                self.finished |= (unit << self.field) - unit if member.settled or not member.wants else 0
                self.meter.hold(len(self.members) ** 2 * self.field / 16)
        return sum([self.units[member] for member in members])

    def listed(self, crowd: int) -> Iterator[tuple[Member, int]]:
        while crowd:
            number = (crowd.bit_length() - 1) // self.field
            count = crowd >> number * self.field
            crowd -= count << number * self.field
            yield self.members[number], count

    def _options(self, member: Member, count: int, at: int, copies: int) -> _Options:
        if member not in self.options:
            alone: _Options = {}
            for cards, ways, members in self.rules.deal(member, at, copies):
                self.meter.spend(5)
                crowds, crowd = alone.setdefault(cards, {}), self.crowd(members)
                crowds[crowd] = crowds.get(crowd, 0) + ways
            self.options[member] = [alone]
        known = self.options[member]
        while len(known) < count:
            known.append(self._together(known[-1], known[0], 0, copies))
        return known[count - 1]

    def _together(self, first: _Options, second: _Options, fewest: int, most: int) -> _Options:
        """The options of two parts of a crowd, where they take this many cards between them."""
        both: _Options = {}
        pairs = 0
        for cards, crowds in first.items():
            for more, others in second.items():
                if fewest <= cards + more <= most:
                    pairs += len(crowds) * len(others)
                    if pairs > 10_000:
                        self.meter.hold(pairs * self._state_bytes())
                        self.meter.spend(len(crowds) * len(others) / 2)
                    target = both.setdefault(cards + more, {})
                    shares = choose(cards + more, more)
                    for other, other_ways in others.items():
                        other_ways *= shares
                        for crowd, ways in crowds.items():
                            crowd += other
                            target[crowd] = target.get(crowd, 0) + ways * other_ways
        self.meter.spend(3 + min(pairs, 10_000) / 2)
        return both

    def _state_bytes(self) -> float:
        return 250 + len(self.members) * self.field / 8

    def step(self, states: _States, at: int, copies: int) -> _States:
        self.cards -= copies
        after: _States = {}
        memories: dict[int, list[tuple[Hashable, int]]] = {}
        for (memory, crowd), weight in states.items():
            memories.setdefault(crowd, []).append((memory, weight))
        for crowd, weights in memories.items():
            for cards, crowds in self._dealt(crowd, at, copies).items():
                self.meter.spend(len(crowds) * len(weights) * (0.5 + len(self.members) / 2000))
                picks = choose(copies, cards)
                for memory, weight in weights:
                    weight *= picks
                    for dealt, ways in crowds.items():
                        after[memory, dealt] = after.get((memory, dealt), 0) + weight * ways
            self.meter.hold((2 * len(states) + len(after)) * self._state_bytes())
        return after

    def _dealt(self, crowd: int, at: int, copies: int) -> _Options:
        """What the crowd can become in this step, such that the later steps can still fill it."""
        members = list(self.listed(crowd))
        later = sum([member.wants * member.seats * count for member, count in members])
        fewest = later - self.cards
        options: _Options = {}
        for number, (member, count) in enumerate(members):
            later -= member.wants * member.seats * count
            its_own = self._options(member, count, at, copies)
            if number:
                options = self._together(options, its_own, fewest - later, copies)
            else:
                options = {cards: crowds for cards, crowds in its_own.items() if cards >= fewest - later}
        return options

    def retire(self, states: _States) -> _States:
        """Retires the finished members, and counts the states whose results are settled."""
        merged: _States = {}
        self.meter.spend(len(states))
        for (memory, crowd), weight in states.items():
            if done := crowd & self.finished:
                if (memory, done) not in self.retired:
                    members = [member for member, count in self.listed(done) for _ in range(count)]
                    self.retired[memory, done] = self.rules.retire(memory, members), self._wants(done)
                (memory, wants), crowd = self.retired[memory, done], crowd - done
                if wants:  # they will get some of the cards that nobody reads
                    weight *= self._deals(wants, self.cards - sum(self._wants(crowd)))
            merged[memory, crowd] = merged.get((memory, crowd), 0) + weight
        going_on: _States = {}
        for (memory, crowd), weight in merged.items():
            result = self.rules.result(memory, not crowd)
            if result is None:
                going_on[memory, crowd] = weight
            else:
                self.counts[result] = self.counts.get(result, 0) + weight * self._deals(self._wants(crowd), self.cards)
        return going_on

    def _wants(self, crowd: int) -> list[int]:
        """By seat, leaving out those that want nothing."""
        members = [(member, count) for member, count in self.listed(crowd) if member.wants]
        return [member.wants for member, count in members for _ in range(count * member.seats)]

    def _deals(self, wants: Sequence[int], cards: int) -> int:
        self.meter.spend(4 + len(wants) / 4)
        return multinomial([*wants, cards - sum(wants)])
