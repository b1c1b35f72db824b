"""One program as a game of states: what follows each, what best play does, and the answers that come of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from deckodds.errors import InputError, LimitError
from deckodds.exact.beliefs import ANSWERED, CHOOSING, Beliefs
from deckodds.exact.best_play import BestPlay, Decision
from deckodds.exact.flow import Batch, Flow
from deckodds.exact.layout import Chance, Choice, Shortcuts, State
from deckodds.exact.machine import Lazy, Machine
from deckodds.exact.meter import Meter
from deckodds.exact.needs import Ahead
from deckodds.exact.piles import Packing
from deckodds.exact.weights import Weights
from deckodds.exact.worth import Worths
from deckodds.outcome import Counted
from deckodds.program.expr import Expr
from deckodds.program.flow import Choose, Given, Program
from deckodds.program.types import Value, plain


class Game:
    """Making one counts it. `solve.study` does that with a packing that is wide enough."""

    def __init__(
        self,
        program: Program,
        packing: Packing,
        meter: Meter,
        shortcuts: Shortcuts,
        keep: Mapping[Choose, Sequence[Expr]] | None,
    ) -> None:
        self._best = BestPlay(program, packing, meter, shortcuts, keep) if program.has_choices else None
        self.machine = self._best.machine if self._best else Machine(program, packing, meter, shortcuts)
        self._beliefs = Beliefs(self.machine) if self.machine.needs.hides else None
        self._states = self._beliefs or self.machine
        self.start = self.machine.start
        self._record = _Record(program, self.machine, decisions=keep is not None)
        self.visit = self._record.visit
        flow = Flow(self, meter)
        flow.waiting[self.start[0]].add(self.start, 1, 1)
        flow.run(self._beliefs.schedule if self._beliefs else self.machine.stops.schedule)
        self.kept = self._record.kept()
        """The chance that no `Given` throws a play out."""
        self.counted = self._record.counted(self.kept)

    def successors(self, state: State) -> Chance | Choice:
        """Chance or a choice. A chance with no edges is the end: `layout.END`, or where a `Given` failed."""
        return self._states.successors(state)

    def follow(self, state: State) -> Chance:
        """As `successors`, with the choice made by best play."""
        step = self._states.successors(state)
        if isinstance(step, Chance):
            return step
        assert self._best
        return self._best.follow(state, step)

    def decision(self, state: State) -> Decision:
        """The options at a state whose successors are a choice, in the same order."""
        assert self._best
        return self._best.decision(state)

    def decisions(self) -> list[tuple[Decision, Fraction]]:
        """Each decision that best play reaches, the earliest first, with how often it arises in a kept play."""
        return [(self.decision(state), visits / self.kept) for state, visits in self._record.decided.items()]

    # The rest of `flow.Course`.

    def batch_step(self, stop: int) -> tuple[Any, list[int]] | None:
        if stop < 0 or (self._beliefs and stop in self._beliefs.face_down):
            return None
        return self.machine.batch_step(stop)

    def representative(self, stop: int) -> Callable[[State], State] | None:
        return None if stop < 0 else self.machine.representative[stop]

    def endless(self, states: Iterable[State], *problem: str) -> LimitError:
        states = list(states)
        error = self._states.endless(states, *problem)
        if any(isinstance(self.successors(state), Choice) for state in states):
            hint = "going round again is as good as leaving, and ties go to the earliest option: list the way out first"
            return LimitError("best play never leaves this loop", error.place, hint)
        return error


class _Record:
    """Adds up what passes the stops that matter."""

    def __init__(self, program: Program, machine: Machine, decisions: bool) -> None:
        self.program = program
        self.machine = machine
        self.stops = machine.stops.numbered
        self.answers = [Weights[Value]() for _ in program.questions]
        self.thrown: dict[int, Fraction] = {}
        self.decided: dict[State, Fraction] = {}
        self.decisions = decisions
        self.given_ahead = Ahead(program, lambda statement: isinstance(statement, Given))
        self.losses = Worths(self._towards_loss, {}, machine.endless, machine.meter)
        """The chance that the play is still thrown out, from each state."""
        self.readers = Lazy(self._reader)
        machine.meter.watch(lambda: sum(answer.bytes() for answer in self.answers) + 500 * len(self.decided))

    def visit(self, stop: int, batch: Batch, denominator: int) -> None:
        kind = self.stops[stop].kind if stop >= 0 else "choice" if stop == CHOOSING else None
        if kind == "answer":
            self._answer(stop, batch, denominator)
        elif stop == ANSWERED:
            for (_, state), weight in batch.items():
                self._answer(state[0], {state: weight}, denominator)
        elif kind == "thrown":
            self.thrown[stop] = self.thrown.get(stop, 0) + Fraction(sum(batch.values()), denominator)
        elif kind == "choice" and self.decisions:
            for state, weight in batch.items():
                self.decided[state] = self.decided.get(state, 0) + Fraction(weight, denominator)

    def _answer(self, number: int, batch: Batch, denominator: int) -> None:
        stop = self.stops[number]
        if self.given_ahead(stop.block, stop.index):
            kept = Weights[State]()
            for state, weight in batch.items():
                lost, out_of = self.losses.of(state)
                if lost != out_of:
                    kept.add(state, weight * (out_of - lost), denominator * out_of)
            batch, denominator = kept.merged(self.machine.meter)
        tables = [self.answers[ask.question].over(denominator) for ask in stop.asks]
        read, charge = self.readers[number], self.machine.meter.charge
        for state, weight in batch.items():
            for table, value in zip(tables, read(state), strict=True):
                table[value] = table.get(value, 0) + weight
            charge(1 + len(tables) // 4)

    def _reader(self, stop: int) -> Callable[[State], tuple[Value, ...]]:
        return self.machine.reader(stop, [ask.value for ask in self.stops[stop].asks])

    def _towards_loss(self, state: State) -> Chance | Choice:
        stop = self.stops[state[0]]
        if stop.kind == "thrown":
            return Chance(1, [], 1)
        if stop.kind == "choice" or not self.given_ahead(stop.block, stop.index):
            return Chance(1, [])
        return self.machine.successors(state)

    def kept(self) -> Fraction:
        kept = 1 - sum(self.thrown.values(), Fraction(0))
        if not kept:
            raise InputError(
                "this `given` never holds, so no play is left to answer the questions",
                self.machine.statement(max(self.thrown)).place,
                "check its condition, and whether it can hold together with any earlier `given`",
            )
        return kept

    def counted(self, kept: Fraction) -> Counted:
        chances = []
        for question, answer in zip(self.program.questions, self.answers, strict=True):
            table, denominator = answer.merged(self.machine.meter)
            weights: dict[Value, int] = {}
            for value, weight in table.items():
                value = plain(value, question.type)
                weights[value] = weights.get(value, 0) + weight * kept.denominator
            denominator *= kept.numerator
            work = 2 + (denominator.bit_length() // 600) ** 2
            found = {}
            for value, weight in weights.items():
                found[value] = Fraction(weight, denominator)
                self.machine.meter.charge(work)
            chances.append(found)
        return Counted(tuple(chances))
