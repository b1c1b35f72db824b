"""What probability flows through: the states of a machine, or the sets of them that players cannot tell apart."""

from collections.abc import Callable, Iterable
from typing import Any

from deckodds.backends.python.stepper import Stepper
from deckodds.errors import LimitError
from deckodds.machine.states import Chance, Choice, State
from deckodds.solve.states.beliefs import Beliefs
from deckodds.solve.states.forward import Batch


class Transitions:
    """A `forward.Route` that goes as far as a choice."""

    def __init__(self, machine: Stepper) -> None:
        self.machine = machine
        self.start = machine.start
        self.beliefs = Beliefs(machine) if machine.needs.hides else None
        """None where every card is face up."""
        self.schedule = self.beliefs.schedule if self.beliefs else machine.stops.schedule
        self._states = self.beliefs or machine

    def successors(self, state: State) -> Chance | Choice:
        """Chance or a choice. A chance with no edges is the end: `layout.END`, or where a `Given` failed."""
        return self._states.successors(state)

    def follow(self, state: State) -> Chance:
        step = self.successors(state)
        assert isinstance(step, Chance)
        return step

    def batch_step(self, stop: int, batch: Batch) -> tuple[Any, list[int]] | None:
        if stop < 0 or (self.beliefs and stop in self.beliefs.face_down):
            return None
        return self.machine.batch_step(stop, batch)

    def representative(self, stop: int) -> Callable[[State], State] | None:
        return None if stop < 0 else self.machine.representative[stop]

    def visit(self, stop: int, batch: Batch, denominator: int) -> None:
        pass

    def endless(self, states: Iterable[State]) -> LimitError:
        return self._states.endless(states)
