"""A program as a machine of states: its stops, and what a state holds at each."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Generic, TypeVar

from deckodds.errors import LimitError
from deckodds.ir.expr import Expr
from deckodds.ir.program import Choose, Program, Statement
from deckodds.machine.liveness import Liveness
from deckodds.machine.packing import Packing
from deckodds.machine.states import Layout, Shortcuts, State
from deckodds.machine.stops import Stops
from deckodds.machine.timeline import Timeline
from deckodds.meter import Meter

Key = TypeVar("Key")
Made = TypeVar("Made")


class Lazy(dict[Key, Made], Generic[Key, Made]):
    """A dictionary that makes each entry when it is first asked for."""

    def __init__(self, make: Callable[[Key], Made]) -> None:
        self.make = make

    def __missing__(self, key: Key) -> Made:
        made = self[key] = self.make(key)
        return made


class Machine:
    """`accounts` is the number of goals that are added up, in a program from `goals`. With none, goals are skipped.

    `keep` names expressions that the states at a choice must settle, beyond what the play reads later.
    """

    def __init__(
        self,
        program: Program,
        packing: Packing,
        meter: Meter,
        shortcuts: Shortcuts,
        *,
        keep: Mapping[Choose, Sequence[Expr]] | None = None,
        accounts: int = 0,
    ) -> None:
        self.packing = packing
        self.meter = meter
        self.shortcuts = shortcuts
        self.accounts = accounts
        self.timeline = Timeline(program, shortcuts.observe)
        self.needs = Liveness(program, self.timeline, keep or {}, scored=accounts > 0)
        self.stops = Stops(program, self.needs)
        self.start: State = (self.stops.tops[program.blocks[0]].number,)
        self.layout: Callable[[int], Layout] = Lazy(self._layout).__getitem__
        self.representative = Lazy(self._representative)
        """For each stop, what `canonical` gave."""

    def statement(self, stop: int) -> Statement:
        found = self.stops.numbered[stop]
        return found.block.body[found.index]

    @cached_property
    def choices(self) -> dict[Choose, int]:
        """The stop of each choice."""
        found = ((self.statement(stop.number), stop.number) for stop in self.stops.numbered if stop.kind == "choice")
        return {choice: stop for choice, stop in found if isinstance(choice, Choose)}

    def endless(self, states: Iterable[State], problem: str = "some plays never leave this loop") -> LimitError:
        """The error for states that lead only to each other. It names the innermost loop around them all."""
        nests = [self.stops.numbered[stop].loops for stop in sorted({state[0] for state in states})]
        shared = [loop for loop in nests[0] if all(loop in nest for nest in nests)]
        return LimitError(problem, shared[-1] if shared else None, "give the loop a bound, or a way out in every play")

    def _layout(self, number: int) -> Layout:
        stop = self.stops.numbered[number]
        held = set() if stop.is_last else self.needs.before[stop.block, stop.index]
        return Layout(stop.block, stop.index, self.timeline.essential(held), self.packing)

    def _representative(self, number: int) -> Callable[[State], State] | None:
        canonical = self.shortcuts.canonical
        return canonical(self.layout(number)) if canonical and self.layout(number).exprs else None
