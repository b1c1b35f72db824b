"""What a pair of plans says at each decision, and what each option is worth there.

A plan says nothing where its own picks never lead, and options have no worth where the other's never do. There the
other player is taken to have slipped, by a pick at random, and the best option against that is taken.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from deckodds.ir.program import Choose
from deckodds.machine.machine import Lazy
from deckodds.solve.private.exactly import Matrix
from deckodds.solve.private.histories import Decision, Histories
from deckodds.solve.private.plans import N, following
from deckodds.solve.private.plays import Plays
from deckodds.solve.private.sums import Sums, doubles, floats
from deckodds.solve.solved import Decided, Seen, Situation

Plan: TypeAlias = Sequence[Fraction] | Sequence[float]
_SLIP = 1e-7
_NEVER = 1e-9
"""A numeric plan that comes somewhere so seldom has learnt nothing there."""


class Adviser:
    def __init__(
        self, histories: Histories, plays: Plays, sums: Sums, plan: Plan, kept: Fraction, error: float | None
    ) -> None:
        """`error` is None if the plans are exact."""
        self.histories, self.board, self.plan, self.kept, self.error = histories, histories.board, plan, kept, error
        self._sums, self._seen = sums, list(self.board.numbers)
        ends = plays.endings.items()
        self._chances = {path: end.chance for path, end in ends}
        self._goals = [
            {path: end.chance * plays.sums[path].get((self.board.goal(seat), 0), 0) for path, end in ends}
            for seat in range(len(self.board.players))
        ]
        self._exact_worths = Lazy(self._exactly)

    def _is_planned(self, decision: Decision) -> bool:
        return self.plan[decision.parent] > (0 if self.error is None else _NEVER)

    def _shares(self, zero: N) -> list[N]:
        """Those of the plans, and 0 where they say nothing."""
        shares, plan = [zero] * len(self.plan), self.plan
        for decision in filter(self._is_planned, self.histories.decisions):
            for sequence in decision.sequences:
                shares[sequence] = type(zero)(plan[sequence] / plan[decision.parent]) if plan[sequence] else zero
        return shares

    @cached_property
    def _slipping(self) -> tuple[list[float], list[float], list[float]]:
        """For each sequence: its share, its player's expected goal times its reach, and that reach.

        The reach is the chance that chance and the other player allow it.
        """
        decisions, shares = self.histories.decisions, self._shares(0.0)
        unplanned = {decision.first for decision in decisions if not self._is_planned(decision)}
        for decision in decisions:
            if decision.first in unplanned:
                shares[decision.first : decision.first + decision.options] = [1 / decision.options] * decision.options
        worths, reaches, chances = [0.0] * len(shares), [0.0] * len(shares), Sums.amounts(self._chances)
        seats = range(len(self._goals))
        for seat in [*seats, *seats[:-1]]:
            plan = [1.0] * len(shares)
            for first, options, parent, *_ in decisions:
                for sequence in range(first, first + options):
                    plan[sequence] = plan[parent] * (shares[sequence] * (1 - _SLIP) + _SLIP / options)
            gains, allowed = doubles([0.0] * len(plan)), doubles([0.0] * len(plan))
            self._sums.add(Sums.amounts(self._goals[seat]), seat, doubles(plan), gains)
            self._sums.add(chances, seat, doubles(plan), allowed)
            own, its_worths, its_reaches = [d for d in decisions if d.seat == seat], floats(gains), floats(allowed)
            for decision in reversed(own):
                best = max(decision.sequences, key=its_worths.__getitem__)
                for sequence in decision.sequences:
                    shares[sequence] = float(sequence == best) if decision.first in unplanned else shares[sequence]
                    worths[sequence], reaches[sequence] = its_worths[sequence], its_reaches[sequence]
                    its_worths[decision.parent] += shares[sequence] * worths[sequence]
                its_reaches[decision.parent] += reaches[decision.first]
            self.board.control.spend(2 * len(shares))
        return shares, worths, reaches

    @cached_property
    def _exact_shares(self) -> list[Fraction]:
        shares = self._shares(Fraction(0))
        for decision in self.histories.decisions:
            if not self._is_planned(decision):
                for sequence in decision.sequences:
                    shares[sequence] = Fraction(self._slipping[0][sequence])
        return shares

    def _exactly(self, seat: int | None) -> tuple[list[Fraction], int]:
        """A seat's expected goals times the reaches, or for None the reaches; and their denominator."""
        matrix = Matrix(self.histories, self._chances if seat is None else self._goals[seat])
        gains, denominator = matrix.against(list(map(Fraction, self.plan)))
        own = [decision for decision in self.histories.decisions if seat in (None, decision.seat)]
        self.board.control.spend(3 * len(gains))
        return following(own, list(map(Fraction, gains)), self._exact_shares), denominator

    def history(self, memory: int) -> tuple[Seen, ...]:
        seen = []
        while memory > 1:
            memory, number = self.histories.memories[memory]
            seen.append(self._seen[number])
        return tuple(filter(None, reversed(seen)))

    def decided(self, decision: Decision) -> Decided:
        self.board.machine.meter.charge(20 + 10 * decision.options)
        sights = [self.board.shown[to] for to, weight in self.board.edges(decision.position) if not weight]
        choice, sequences, error = sights[0][0], decision.sequences, self.error
        assert isinstance(choice, Choose)
        if error is None and (reach := self._exact_worths[None][0][decision.first]):
            reach /= self._exact_worths[None][1]
            worths, denominator = self._exact_worths[decision.seat]
            payoffs = tuple(worths[sequence] / denominator / reach for sequence in sequences)
        else:
            _, goals, reaches = self._slipping
            reach = Fraction(0 if error is None else reaches[decision.first])
            payoffs = tuple(Fraction(goals[sequence] / (reaches[sequence] or 1)) for sequence in sequences)
            error = error or _SLIP * 100 * float(max(map(abs, payoffs)))
        shares = self._exact_shares if self.error is None else self._slipping[0]
        return Decided(
            (Situation(choice, Fraction(1), ()),),
            self.board.program.kinds,
            reach * Fraction(self.plan[decision.parent]) / self.kept,
            sights[0][1][0],
            tuple(values[-1] for _, values in sights),
            payoffs,
            tuple(Fraction(shares[sequence]) for sequence in sequences),
            error,
            self.history(decision.memory)[:-1],
        )

    def opening(self) -> list[Decision]:
        """Those that no pick comes before."""
        firsts = (decision for decision in self.histories.decisions if decision.parent < 2)
        return [d for d in firsts if all(seen.event != "pick" for seen in self.history(d.memory))]
