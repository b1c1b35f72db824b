"""Tells the machine that answers questions what each player does.

Worths come from a second machine, for the same program without its questions and running totals, which has fewer
states. The states of the first hold enough at each choice to find their place in the second.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from deckodds.exact.beliefs import CHOOSING, Beliefs, belief, situations
from deckodds.exact.goals import Goals
from deckodds.exact.layout import Chance, Choice, Shortcuts, State
from deckodds.exact.machine import Lazy, Machine
from deckodds.exact.meter import Meter
from deckodds.exact.piles import Packing
from deckodds.exact.worth import Worths
from deckodds.program.expr import Expr
from deckodds.program.flow import Choose, Program
from deckodds.program.types import Value


@dataclass(frozen=True, slots=True)
class Situation:
    """One way that things may stand at a decision. With no face-down cards there is only one."""

    choice: Choose
    chance: Fraction
    """Given what the players have seen."""
    kept: dict[Expr, Value]
    """The value of each expression that the caller asked to keep."""


@dataclass(frozen=True, slots=True)
class Decision:
    player: int
    situations: tuple[Situation, ...]
    options: tuple[Value, ...]
    """Each value that the result of the choice can take."""
    worths: tuple[Fraction, ...]
    """For each option, the expected `sign` times `value` of the player's goal. One stated earlier counts as 0."""
    shares: tuple[Fraction, ...]
    """The chance that best play takes each option."""


class BestPlay:
    """`keep` names more expressions for the states at each choice to settle. With None, `decision` cannot be used."""

    def __init__(
        self,
        program: Program,
        packing: Packing,
        meter: Meter,
        shortcuts: Shortcuts,
        keep: Mapping[Choose, Sequence[Expr]] | None,
    ) -> None:
        self._goals = goals = Goals(program)
        self._valuer = Machine(goals.program, packing, meter, shortcuts, accounts=goals.accounts)
        valued = Beliefs(self._valuer) if self._valuer.needs.hides else self._valuer
        self._worths = Worths(valued.successors, goals.sides, valued.endless, meter)
        self._stops = self._valuer.choices()
        self._keep = keep
        held = {choice: list(self._valuer.layout(stop).exprs) for choice, stop in self._stops.items()}
        if keep is not None:
            for choice, exprs in held.items():
                exprs += [goals.paid[choice], *keep.get(choice, ())]
        self.machine = Machine(program, packing, meter, shortcuts, keep=held)
        self._projections = Lazy(self._projection)
        self._details = Lazy(self._detail_reader)
        self._best = meter.memo(self, self._best_options, lambda _: 400 + packing.length)

    def follow(self, state: State, choice: Choice) -> Chance:
        """The step that best play takes at a choice."""
        edges = [(choice.options[n].ways, choice.edges[n][1]) for n in self._best[self._valued(state)]]
        return Chance(sum([ways for ways, _ in edges]), edges)

    def decision(self, state: State) -> Decision:
        assert self._keep is not None
        unpack = self.machine.packing.unpack
        members = list(situations(state))
        total = sum(weight for _, weight in members)
        found, paid = [], Fraction(0)
        for member, weight in members:
            statement = self._choice(member[0])
            its_paid, *values = self._details[member[0]](member)
            kept = {e: unpack(value, e.type) for e, value in zip(self._keep.get(statement, ()), values, strict=True)}
            found.append(Situation(statement, Fraction(weight, total), kept))
            paid += its_paid * found[-1].chance
        choice = self._valued_choice(self._valued(state))
        worths = self._worths.of_options(choice)
        ways = {n: choice.options[n].ways for n in self._worths.best(choice, worths)}
        side = self._goals.sides[choice.player]
        return Decision(
            choice.player,
            tuple(found),
            tuple(unpack(option.result, found[0].choice.result.type) for option in choice.options),
            tuple(side.sign * paid + Fraction(side.of(gain), denominator) for gain, denominator in worths),
            tuple(Fraction(ways.get(n, 0), sum(ways.values())) for n in range(len(worths))),
        )

    def _best_options(self, valued: State) -> list[int]:
        meter = self.machine.meter
        doing, meter.doing = meter.doing, "finding best play"
        choice = self._valued_choice(valued)
        best = self._worths.best(choice, self._worths.of_options(choice))
        meter.doing = doing
        return best

    def _valued_choice(self, valued: State) -> Choice:
        choice = self._worths.successors(valued)
        assert isinstance(choice, Choice)
        return choice

    def _valued(self, state: State) -> State:
        """The state of the second machine for one at a choice."""
        if state[0] != CHOOSING:
            return self._projections[state[0]](state)
        weights: dict[State, int] = {}
        for member, weight in situations(state):
            valued = self._valued(member)
            weights[valued] = weights.get(valued, 0) + weight
        return belief(CHOOSING, weights)

    def _choice(self, stop: int) -> Choose:
        choice = self.machine.statement(stop)
        assert isinstance(choice, Choose)
        return choice

    def _projection(self, stop: int) -> Callable[[State], State]:
        there = self._stops[self._choice(stop)]
        read = self.machine.reader(stop, self._valuer.layout(there).exprs)
        return lambda state: (there, *read(state))

    def _detail_reader(self, stop: int) -> Callable[[State], tuple[Value, ...]]:
        choice = self._choice(stop)
        return self.machine.reader(stop, [self._goals.paid[choice], *(self._keep or {}).get(choice, ())])
