"""Best play from a graph of payoffs, for the native count and for all that explains it."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from deckodds.backends.llvm.expansion import Kind
from deckodds.backends.python.stepper import Stepper
from deckodds.ir.program import Choose, Given
from deckodds.machine.machine import Machine
from deckodds.machine.states import Choice, Shortcuts, State
from deckodds.meter import Meter
from deckodds.solve.native.bounding import Intervals
from deckodds.solve.native.descent import Descent
from deckodds.solve.native.exactly import Numbers, TooFine, payoffs
from deckodds.solve.native.exploring import Explorer, TooLarge
from deckodds.solve.native.graph import Graph
from deckodds.solve.native.job import Job
from deckodds.solve.native.ordering import put_in_order
from deckodds.solve.native.rounding import Span
from deckodds.solve.native.tables import Declined
from deckodds.solve.solved import Decided
from deckodds.solve.states.best_play import BestPlay, Reading
from deckodds.solve.states.cycles import Payoff, preferred
from deckodds.solve.states.game import Game
from deckodds.solve.states.goals import with_early_goals
from deckodds.solve.states.transitions import Transitions
from deckodds.solve.states.values import Payoffs

FEW_STATES = 1_000_000
"""So many are listed in a graph before a descent is thought of."""
_STATE_BYTES = 200
_DOING = "finding best play"


class NativePlay(BestPlay):
    """Making one solves the game. It keeps no graph if that has over `most` states, and bounds can be had without."""

    def __init__(self, job: Job, meter: Meter, most: float = math.inf) -> None:
        self.job = job
        self.program, self.early_goals = with_early_goals(job.program)
        super().__init__(self.program, job.packing, meter, Shortcuts(), self.early_goals)
        if self.goals.accounts > 1:
            raise Declined("native code takes only goals that are equal or opposite")
        self.lists_decisions = any(choice.knows for choice in self.needed)
        self.keep = self.described if self.lists_decisions or self.keeps_questions else self.needed
        self.machine = Stepper(self.program, job.packing, meter, Shortcuts(), keep=self.keep)
        """The one that answers the questions."""
        explorer = job.explorer(self.goals.program, self.valuer, self._kind, _DOING)
        self._spelling = explorer.expansion.spelling
        self.graph = Graph(job.control)
        self.starts_alike = not self.program.every(Given)
        """Whether the graph starts where a play does. Otherwise it starts at the choices that kept plays come to."""
        self.start = 0
        """The number of its first state."""
        self.worths = self._worths(explorer, most)
        self._found = _Found(self.payoffs, self.worth)
        self.payoffs: Payoffs = self._found

    @cached_property
    def explorer(self) -> Explorer:
        """For `machine`. It takes only the best options."""
        guides = {choice: (stop, self.needed[choice]) for choice, stop in self.valuer.choices.items()}
        return self.job.explorer(self.program, self.machine, lambda _: Kind.GUIDED, "counting", guides)

    @property
    def is_exact(self) -> bool:
        return isinstance(self.worths, Numbers)

    def worth(self, state: State | None = None) -> Span:
        """What is still to be gained from a state of the machine for payoffs, or from its start."""
        key = self._key(state or self.valuer.start)
        if isinstance(self.worths, Descent):
            return self.worths.worth(key)
        return self._worth_of(self.graph.states.number(key))

    def _worth_of(self, number: int) -> Span:
        assert number < self.graph.listed, "a state is missing from the graph of payoffs"
        assert not isinstance(self.worths, Descent)
        self.valuer.meter.charge(20)
        found = self.worths[self.graph.position(number)]
        return (found, found) if isinstance(found, Fraction) else found

    def decided(self, readings: list[Reading], frequency: Fraction) -> Decided:
        self._found.error = Fraction(0)
        decided = super().decided(readings, frequency)
        return decided if self.is_exact else replace(decided, error=float(2 * self._found.error))

    def _kind(self, choice: Choose) -> Kind:
        return Kind.MOST if self.goals.sides[choice.player].sign > 0 else Kind.LEAST

    def _key(self, state: State) -> bytes:
        types = [e.type for e in self.valuer.layout(state[0]).exprs]
        return self._spelling.key(state[0], list(map(self.job.packing.unpack, state[1:], types)), types)

    def _worths(self, explorer: Explorer, most: float) -> Numbers | Intervals | Descent:
        if self.starts_alike:
            self.graph.states.number(self._key(self.valuer.start))
        else:
            self.explorer.explore(started(self.explorer, self.machine), self.graph, settled=False)
        if descent := self._descended(explorer, most):
            return descent
        explorer.explore(self.graph)
        return self._solved()

    def _descended(self, explorer: Explorer, most: float) -> Descent | None:
        if most == math.inf or self.job.precision is None or not self.starts_alike or self.lists_decisions:
            return None
        if self.job.control.has_met_cycle:
            return None
        with suppress(TooLarge):
            explorer.explore(self.graph, most=FEW_STATES)
            return None
        with suppress(Declined):
            descent = Descent(explorer, self.job.control)
            descent.worth(self._key(self.valuer.start), alone_up_to=most)
            if descent.states > most or descent.states * _STATE_BYTES > self.job.control.room():
                return descent
        return None

    def _solved(self) -> Numbers | Intervals:
        job, graph = self.job, self.graph
        put_in_order(graph)
        if not graph.is_cyclic:
            with suppress(*([] if job.precision is None else [TooFine])):
                return payoffs(graph, job.most_words(graph))
        tolerances, bounds = job.tolerances(), Intervals(graph, _DOING)
        for tolerance in tolerances:
            bounds.solve({}, tolerance)
            low, high = bounds[graph.position(self.start)]
            if self.starts_alike and high - low <= (job.precision or 0):
                break
        bounds.mark()
        return bounds


def started(explorer: Explorer, machine: Machine) -> Graph:
    """A graph of just the first state."""
    graph = Graph(machine.meter.control)
    graph.states.number(explorer.expansion.spelling.key(machine.start[0], (), ()))
    return graph


class _Found(Payoffs):
    """Looks payoffs up. Where they have bounds, options that cannot be told apart count as tied."""

    def __init__(self, unsolved: Payoffs, worth: Callable[[State], Span]) -> None:
        super().__init__(unsolved.steps, unsolved.sides, unsolved.endless, unsolved.meter)
        self._worth = worth
        self.error = Fraction(0)
        """The most that any payoff which was given can be out by."""

    def of(self, state: State) -> Payoff:
        low, high = self._worth(state)
        if low != high:
            self.error, low = max(self.error, (high - low) / 2), (low + high) / 2
        return low.numerator, low.denominator

    def best(self, choice: Choice, payoffs: Sequence[Payoff]) -> list[int]:
        if not self.error:
            return super().best(choice, payoffs)
        mine = [Fraction(self.sides[choice.player].of(gain), denominator) for gain, denominator in payoffs]
        enough = max(mine) - 2 * self.error
        return preferred(choice, [n for n, payoff in enumerate(mine) if payoff >= enough])


class Studied(Game):
    """A game for a `Watcher`. Its questions are not counted."""

    def __init__(self, best: NativePlay) -> None:
        self.best = best
        self.early_goals = best.early_goals
        Transitions.__init__(self, best.machine)
