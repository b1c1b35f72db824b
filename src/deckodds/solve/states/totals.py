"""Adds up the probability that passes each question, `given` and decision."""

import operator
from collections.abc import Callable
from fractions import Fraction
from itertools import islice

from deckodds.backends.python.stepper import Stepper
from deckodds.ir.analysis.dependence import Ahead
from deckodds.ir.program import Given, Program
from deckodds.ir.types import INT, Type, Value, plain
from deckodds.machine.machine import Lazy
from deckodds.machine.states import Chance, Choice, State
from deckodds.machine.stops import never_holds
from deckodds.meter import BEAT
from deckodds.solve.states.beliefs import ANSWERED, CHOOSING
from deckodds.solve.states.forward import Batch
from deckodds.solve.states.values import Payoffs
from deckodds.solve.states.weights import Weights


class Record:
    def __init__(self, program: Program, machine: Stepper, decisions: bool) -> None:
        self.program = program
        self.machine = machine
        self.stops = machine.stops.numbered
        self.answers = [Weights[Value]() for _ in program.questions]
        self.thrown: dict[int, Fraction] = {}
        self.decided: dict[State, Fraction] = {}
        self.decisions = decisions
        self.given_ahead = Ahead(program, Given)
        self.losses = Payoffs(Lazy(lambda _: self._towards_loss), {}, machine.endless, machine.meter)
        """The chance that the play is still thrown out, from each state."""
        self.talliers = Lazy(machine.tallier)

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
        states = iter(batch.items())
        for done in range(0, len(batch), BEAT):
            self.talliers[number](islice(states, BEAT), tables)
            self.machine.meter.charge(min(BEAT, len(batch) - done) * (2 + len(tables)) // 6)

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
            raise never_holds(self.machine.statement(max(self.thrown)).place)
        return kept

    def chances(self, kept: Fraction) -> tuple[dict[Value, Fraction], ...]:
        chances = []
        for question, answer in zip(self.program.questions, self.answers, strict=True):
            table, denominator = answer.merged(self.machine.meter)
            weights: dict[Value, int] = {}
            for value, weight in zip(map(_plainer(question.type), table), table.values(), strict=True):
                weights[value] = weights.get(value, 0) + weight
            scale, denominator = kept.denominator, denominator * kept.numerator
            work = 2 + (denominator.bit_length() // 600) ** 2
            found, items, some = {}, list(weights.items()), 1 + BEAT // work
            for start in range(0, len(items), some):
                part = items[start : start + some]
                found.update({value: Fraction(weight * scale, denominator) for value, weight in part})
                self.machine.meter.charge(work * len(part))
            chances.append(found)
        return tuple(chances)


def _plainer(type: Type) -> Callable[[Value], Value]:
    """`plain` for one type, with a quick way for the commonest."""
    if type.role != "maybe":
        if type.sort == "int":
            return int
        if type.items and all(item == INT for item in type.items):
            return lambda numbers: tuple(map(int, numbers))
        if type.sort == "tuple":
            fields = list(map(_plainer, type.items))
            return lambda value: tuple(map(operator.call, fields, value))
    return lambda value: plain(value, type)
