"""A program as a machine of states. Its code is written stop by stop, when first needed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any, Generic, TypeVar

from deckodds.backends.python.readers import Reader, Tallier, write_reader, write_tallier
from deckodds.backends.python.source import Source
from deckodds.backends.python.steps import StepWriter
from deckodds.errors import LimitError
from deckodds.ir.build import ONE
from deckodds.ir.expr import Expr
from deckodds.ir.program import Choose, Draw, Program, Statement
from deckodds.ir.types import Value
from deckodds.machine.liveness import Needs
from deckodds.machine.packing import Packing
from deckodds.machine.states import Chance, Choice, Gain, Layout, Shortcuts, State
from deckodds.machine.stops import Stop, Stops
from deckodds.machine.timeline import Timeline
from deckodds.meter import Meter

_MANY_STATES = 2_000

Key = TypeVar("Key")
Made = TypeVar("Made")

Watched = list[tuple[int, State, Value, Gain]]
"""Outcomes, each with its weight, state, result and gain."""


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
        self.needs = Needs(program, self.timeline, keep or {}, scored=accounts > 0)
        self.stops = Stops(program, self.needs)
        self.start: State = (self.stops.tops[program.blocks[0]].number,)
        self.layout: Callable[[int], Layout] = Lazy(self._layout).__getitem__
        self.representative = Lazy(self._representative)
        """For each stop, what `canonical` gave."""
        self.steps = Lazy(self._step)
        self._watched: Lazy[int, Any] = Lazy(
            lambda stop: StepWriter(self, self.stops.numbered[stop], "watched").write()
        )
        self._batch_steps = Lazy(self._batch_step)

    def successors(self, state: State) -> Chance | Choice:
        return self.steps[state[0]](state)

    def batch_step(self, stop: int, batch: Collection[State]) -> tuple[Any, list[int]] | None:
        """The "batch" function that suits these states of a stop, with its target stops, or None at a choice."""
        return self._batch_steps[stop, len(batch) > _MANY_STATES and self._decks_differ(stop, batch)]

    def _decks_differ(self, stop: int, batch: Collection[State]) -> bool:
        """Whether the states hold a second pile, and mostly differ only in the one that a card is drawn from."""
        exprs = self.layout(stop).exprs
        draw = self.statement(stop) if self.stops.numbered[stop].kind == "chance" else None
        if not isinstance(draw, Draw) or draw.count is not ONE or draw.source not in exprs:
            return False
        others = [1 + n for n, e in enumerate(exprs) if e is not draw.source]
        if all(exprs[n - 1].type.sort != "pile" for n in others):
            return False
        self.meter.charge(len(batch) // 4)
        return 3 * len(set(map(itemgetter(*others), batch))) < 2 * len(batch)

    def watch(self, state: State) -> tuple[int, Watched]:
        """As `successors` for chance, but as the total weight and each outcome apart."""
        return self._watched[state[0]](state)  # type: ignore[no-any-return]

    def reader(self, stop: int, exprs: Sequence[Expr]) -> Reader:
        """Gives the values of expressions that the stop's statement reads, or that were kept there."""
        return write_reader(self.source(), self.layout(stop), exprs)

    def tallier(self, stop: int) -> Tallier:
        """Adds up the answers to the questions of a stop."""
        return write_tallier(self.source(), self.layout(stop), [ask.value for ask in self.stops.numbered[stop].asks])

    def source(self) -> Source:
        return Source(self.timeline, self.packing, self.meter)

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
        held = set() if _is_last(stop) else self.needs.before[stop.block, stop.index]
        return Layout(stop.block, stop.index, self.timeline.essential(held), self.packing)

    def _representative(self, number: int) -> Callable[[State], State] | None:
        canonical = self.shortcuts.canonical
        return canonical(self.layout(number)) if canonical and self.layout(number).exprs else None

    def _step(self, number: int) -> Callable[[State], Chance | Choice]:
        stop = self.stops.numbered[number]
        if _is_last(stop):
            return lambda _: Chance(1, [])
        step: Callable[[State], Chance | Choice] = StepWriter(self, stop, "one").write()
        if not self.shortcuts.canonical:
            return step

        def represented(state: State) -> Chance | Choice:
            found = step(state)
            self.meter.charge(3 * len(found.edges))
            found.edges = [(x, to(s) if (to := self.representative[s[0]]) else s) for x, s in found.edges]
            return found

        return represented

    def _batch_step(self, key: tuple[int, bool]) -> tuple[Any, list[int]] | None:
        number, decks_differ = key
        stop = self.stops.numbered[number]
        if _is_last(stop) or stop.kind == "choice":
            return None
        writer = StepWriter(self, stop, "batch", decks_differ)
        return writer.write(), list(writer.targets)


def _is_last(stop: Stop) -> bool:
    return stop.kind in ("end", "thrown")
