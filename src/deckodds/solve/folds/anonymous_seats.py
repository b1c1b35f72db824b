"""The scan over anonymous seats. A state says how many seats are in each situation, and not which.

The situations are numbered as they are met, and a census is one integer with a field for the count of each, so that
putting censuses together is an addition. A member that has all its cards retires into the table's memory.
"""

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
"""For each number of cards, the ways to make each census with them."""
_States: TypeAlias = dict[Hashable, dict[int, int]]
"""For each memory, the weight of each census."""

_MOST_KEPT = 100_000


def count_anonymous(
    rules: Rules, memory: Hashable, members: Sequence[Member], steps: Sequence[int], meter: Meter
) -> dict[Value, int]:
    """The deals that give each result. `steps` holds the number of cards in each."""
    scan = _AnonymousScan(rules, sum(member.seats for member in members), sum(steps), meter)
    states = scan.retire({memory: {scan.census(members): 1}})
    for at, copies in enumerate(steps):
        if not states:
            break
        meter.begin_step(at, len(steps), 10 * sum(map(len, states.values())))
        states = scan.retire(scan.step(states, at, copies))
    return scan.counts


class _AnonymousScan:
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
        """Kept likewise, for censuses that need take nothing in a step."""
        self.kept = 0
        self.copies = -1
        self.retired: dict[Hashable, dict[int, tuple[Hashable, list[int]]]] = {}
        """For a memory and the members that retire into it: the new memory, and the cards that they still want."""
        self.counts: dict[Value, int] = {}

    def census(self, members: Sequence[Member]) -> int:
        for member in members:
            if member not in self.units:
                self.units[member] = unit = 1 << self.field * len(self.members)
                self.members.append(member)
                self.finished |= (unit << self.field) - unit if member.settled or not member.wants else 0
                self.meter.make_room(len(self.members) ** 2 * self.field / 16)
        return sum([self.units[member] for member in members])

    def listed(self, census: int) -> Iterator[tuple[Member, int]]:
        while census:
            number = (census.bit_length() - 1) // self.field
            count = census >> number * self.field
            census -= count << number * self.field
            yield self.members[number], count

    def _alone(self, member: Member, at: int) -> _Options:
        alone: _Options = {}
        for cards, ways, members in self.rules.deal(member, at, self.copies):
            self.meter.charge(5)
            censuses, census = alone.setdefault(cards, {}), self.census(members)
            censuses[census] = censuses.get(census, 0) + ways
        return alone

    def _prepare(self, censuses: Iterable[int], at: int, copies: int) -> None:
        """Makes `options` right for the members of these censuses in this step."""
        alike, self.copies = copies == self.copies, copies
        present = [member for member, _ in self.listed(reduce(or_, censuses))]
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
        """The options of two parts of a census, where they take at least this many cards between them."""
        both: _Options = {}
        pairs = 0
        for cards, censuses in first.items():
            for more, others in second.items():
                if fewest <= cards + more <= self.copies:
                    pairs += len(censuses) * len(others)
                    if pairs > 10_000:
                        self.meter.make_room(pairs * self._state_bytes())
                        self.meter.charge(len(censuses) * len(others) / 2)
                    target = both.setdefault(cards + more, {})
                    shares = choose(cards + more, more)
                    for other, other_ways in others.items():
                        other_ways *= shares
                        for census, ways in censuses.items():
                            census += other
                            target[census] = target.get(census, 0) + ways * other_ways
        self.meter.charge(3 + min(pairs, 10_000) / 2)
        return both

    def _state_bytes(self) -> float:
        return 250 + len(self.members) * self.field / 8

    def step(self, states: _States, at: int, copies: int) -> _States:
        self.cards -= copies
        after: _States = {memory: {} for memory in states}
        targets: dict[int, list[tuple[dict[int, int], int]]] = {}
        for memory, censuses in states.items():
            for census, weight in censuses.items():
                targets.setdefault(census, []).append((after[memory], weight))
        self._prepare(targets, at, copies)
        for census, weights in targets.items():
            options = self._dealt(census)
            for target, weight in weights:
                for dealt, ways in options:
                    target[dealt] = target.get(dealt, 0) + weight * ways
            self.meter.charge(len(options) * len(weights) * (0.25 + len(self.members) / 2000))
        return after

    def _dealt(self, census: int) -> list[tuple[int, int]]:
        """Each (census, ways) that this one can become in the step, such that the later steps can still fill it."""
        members = list(self.listed(census))
        later = sum([member.wants * member.seats * count for member, count in members])
        fewest = later - self.cards
        if fewest <= 0 and census in self.outcomes:
            return self.outcomes[census]
        options: _Options = {}
        for number, (member, count) in enumerate(members):
            later -= member.wants * member.seats * count
            its_own = self._options(member, count)
            options = self._together(options, its_own, fewest - later) if number else its_own
        picks = {cards: choose(self.copies, cards) for cards in options if cards >= fewest}
        found = [(dealt, ways * pick) for cards, pick in picks.items() for dealt, ways in options[cards].items()]
        if fewest <= 0 and self.kept < _MOST_KEPT:
            self.outcomes[census] = found
            self.kept += len(found)
        return found

    def retire(self, states: _States) -> _States:
        """Retires the finished members, and counts the states whose results are settled."""
        merged: _States = {}
        for memory, censuses in states.items():
            self.meter.charge(len(censuses))
            retired = self.retired.setdefault(memory, {0: (memory, [])})
            for census, weight in censuses.items():
                done = census & self.finished
                if done not in retired:
                    members = [member for member, count in self.listed(done) for _ in range(count)]
                    retired[done] = self.rules.retire(memory, members), self._wants(done)
                (later, wants), census = retired[done], census - done
                if wants:  # they will get some of the cards that nobody reads
                    weight *= self._deals(wants, self.cards - sum(self._wants(census)))
                target = merged.setdefault(later, {})
                target[census] = target.get(census, 0) + weight
        for memory, censuses in merged.items():
            result = self.rules.result(memory, over=False)
            for census in list(censuses) if result is not None else [0] if 0 in censuses else []:
                value = self.rules.result(memory, over=True) if result is None else result
                deals = censuses.pop(census) * self._deals(self._wants(census), self.cards)
                self.counts[value] = self.counts.get(value, 0) + deals
        return {memory: censuses for memory, censuses in merged.items() if censuses}

    def _wants(self, census: int) -> list[int]:
        """By seat, leaving out those that want nothing."""
        members = [(member, count) for member, count in self.listed(census) if member.wants]
        return [member.wants for member, count in members for _ in range(count * member.seats)]

    def _deals(self, wants: Sequence[int], cards: int) -> int:
        self.meter.charge(4 + len(wants) / 4)
        return multinomial([*wants, cards - sum(wants)])
