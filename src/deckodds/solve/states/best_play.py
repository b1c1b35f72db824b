"""Tells the machine that answers questions what each player does.

Payoffs come from a second machine, for the same program without its questions and running totals, which has fewer
states. The states of the first hold enough at each choice to find their place in the second.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from deckodds.backends.python.stepper import Stepper
from deckodds.ir.analysis.sight import has_secrets
from deckodds.ir.expr import Expr
from deckodds.ir.program import Choose, Program
from deckodds.ir.types import Value
from deckodds.machine.machine import Lazy
from deckodds.machine.packing import Packing
from deckodds.machine.states import Chance, Choice, Shortcuts, State
from deckodds.meter import Meter
from deckodds.solve.solved import Decided, Situation
from deckodds.solve.states.beliefs import CHOOSING, Beliefs, belief, situations
from deckodds.solve.states.goals import EarlyGoals, Goals
from deckodds.solve.states.values import Payoffs


class Reading(NamedTuple):
    """One situation at a choice."""

    choice: Choose
    weight: int
    values: Sequence[Value]
    """Those of `BestPlay.needed` or `BestPlay.described`, packed."""


def reader(machine: Stepper, exprs: Mapping[Choose, Sequence[Expr]]) -> Callable[[State], list[Reading]]:
    """Reads the situations of a state at a choice, in a machine that keeps these expressions."""
    choices = {stop: choice for choice, stop in machine.choices.items()}
    read: Lazy[int, Callable[[State], Sequence[Value]]] = Lazy(lambda stop: machine.reader(stop, exprs[choices[stop]]))
    return lambda state: [Reading(choices[it[0]], weight, read[it[0]](it)) for it, weight in situations(state)]


class BestPlay:
    keeps_questions = False
    """Whether the second machine has them too, and the `Given`s."""

    def __init__(
        self, program: Program, packing: Packing, meter: Meter, shortcuts: Shortcuts, early_goals: EarlyGoals
    ) -> None:
        self._kinds = program.kinds
        self.goals = goals = Goals(program, early_goals, self.keeps_questions)
        # Unrelated goals can have equilibria that are not symmetric, and those must be found.
        if shortcuts.for_payoffs and goals.accounts == 1 and not has_secrets(program):
            shortcuts = shortcuts.for_payoffs(goals.program, shortcuts, meter)
        self.valuer = valuer = Stepper(goals.program, packing, meter, shortcuts, accounts=goals.accounts)
        valued = Beliefs(valuer) if valuer.needs.hides else valuer
        self.payoffs = Payoffs(valued.steps, goals.sides, valued.endless, meter)
        self.needed = {choice: valuer.layout(stop).exprs for choice, stop in valuer.choices.items()}
        """What `follow` must be told at each choice."""
        self.described = {c: (*exprs, goals.paid[c], c.options, *c.knows) for c, exprs in self.needed.items()}
        """What `decided` must be told."""
        self._best = meter.memo("best options", self._best_options, lambda _: 400 + packing.length)

    def follow(self, readings: list[Reading], choice: Choice) -> Chance:
        """The step that best play takes at a choice."""
        edges = [(choice.options[n].ways, choice.edges[n][1]) for n in self._best[self._valued(readings)]]
        return Chance(sum([ways for ways, _ in edges]), edges)

    def decided(self, readings: list[Reading], frequency: Fraction) -> Decided:
        unpack = self.valuer.packing.unpack
        total = sum(reading.weight for reading in readings)
        found, offers, paid = [], [], Fraction(0)
        for statement, weight, values in readings:
            its_paid, offered, *knows = values[len(self.needed[statement]) :]
            known = tuple(map(unpack, knows, [e.type for e in statement.knows]))
            found.append(Situation(statement, Fraction(weight, total), known))
            offers.append(offered)
            paid += its_paid * found[-1].chance
        choice = self._choice(self._valued(readings))
        payoffs = self.payoffs.of_options(choice)
        ways = {n: choice.options[n].ways for n in self.payoffs.best(choice, payoffs)}
        side, first, all_ways = self.goals.sides[choice.player], found[0].choice, sum(ways.values())
        self.valuer.meter.charge(10 + 6 * (len(payoffs) + len(found)))
        return Decided(
            tuple(found),
            self._kinds,
            frequency,
            unpack(offers[0], first.options.type),
            tuple(unpack(option.result, first.result.type) for option in choice.options),
            tuple(side.sign * paid + Fraction(side.of(gain), denominator) for gain, denominator in payoffs),
            tuple(Fraction(ways.get(n, 0), all_ways) for n in range(len(payoffs))),
        )

    def _best_options(self, valued: State) -> list[int]:
        meter = self.valuer.meter
        doing, meter.doing = meter.doing, "finding best play"
        choice = self._choice(valued)
        best = self.payoffs.best(choice, self.payoffs.of_options(choice))
        meter.doing = doing
        return best

    def _choice(self, valued: State) -> Choice:
        choice = self.payoffs.successors(valued)
        assert isinstance(choice, Choice)
        return choice

    def _valued(self, readings: list[Reading]) -> State:
        """The state of the second machine."""
        weights: dict[State, int] = {}
        for choice, weight, values in readings:
            state = (self.valuer.choices[choice], *values[: len(self.needed[choice])])
            weights[state] = weights.get(state, 0) + weight
        return belief(CHOOSING, weights)
