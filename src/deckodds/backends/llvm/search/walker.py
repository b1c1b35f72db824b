"""Writes a machine as code that makes one play of it, with a variable for each value of each stop."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.expressions import Result
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.moving import MoveWriter, Scope
from deckodds.backends.llvm.outcomes import Outcomes
from deckodds.backends.llvm.play import Frame
from deckodds.backends.llvm.sampler import Sampler
from deckodds.backends.llvm.values import Native, Pile
from deckodds.backends.llvm.variables import Variable
from deckodds.control import keep_time
from deckodds.errors import LimitError
from deckodds.ir.analysis.ranges import Ranges
from deckodds.ir.expr import Expr
from deckodds.ir.program import Check, Choose, Draw, Flip, Program, Roll, Statement
from deckodds.machine.machine import Machine
from deckodds.machine.moves import Arrival, Move

MOST_OPTIONS = 1 << 16


class Walker(MoveWriter):
    def __init__(
        self, frame: Frame, sampler: Sampler, program: Program, machine: Machine, kept: Mapping[int, tuple[Expr, ...]]
    ) -> None:
        """`kept` is by stop."""
        super().__init__(frame.memory, machine, Ranges(program))
        self.frame, self.sampler, self.outcomes = frame, sampler, Outcomes(frame.memory)
        stops = machine.stops.numbered
        self.moves = [Move(machine, stop, kept.get(stop.number, ())) for stop in stops if not stop.is_last]
        self.labels = [self.code.label() for _ in stops]
        self.variables = [[Variable(self.memory, shape, copy=True) for shape in self.shapes(s.number)] for s in stops]

    def write(self) -> None:
        """The code of every stop but the last ones."""
        for move in self.moves:
            keep_time()
            with self.at(move, self.labels[move.stop.number]) as scope:
                self._step(move, scope)

    @abstractmethod
    def _step(self, move: Move, scope: Scope) -> None: ...

    @contextmanager
    def at(self, move: Move, label: str) -> Iterator[Scope]:
        """What is written under it starts from the state at the move's stop, and must jump away."""
        self.code.start(label)
        self.code.place = move.stop.loops[-1] if move.stop.loops else None
        with self.code.weighing(1):
            yield self._begin(move, [variable.get() for variable in self.variables[move.stop.number]])
        self.code.do("unreachable")

    def enter(self, stop: int, values: Sequence[Native], again: bool = False) -> None:
        pairs = zip(self.variables[stop], values, strict=True)
        for step in [step for variable, value in pairs for step in variable.prepare(value, again)]:
            step()
        self.code.go_to(self.labels[stop])

    def settle(self, move: Move, scope: Scope, results: Sequence[Native]) -> None:
        scope |= {e: Result(value, self.code.int(0)) for e, value in zip(move.results, results, strict=False)}

    def go_on(self, move: Move, scope: Scope) -> None:
        self._follow(move.path, scope, partial(self._arrive, move.stop.number))

    def _arrive(self, source: int, end: Arrival, scope: Scope) -> None:
        if 0 < end.stop <= source:
            self.code.poll()
        self.enter(end.stop, [self._read(e, scope) for e in end.values], again=end.stop == source)

    def _fail(self, check: Check, details: Sequence[Native]) -> None:
        self.frame.tallies.report(tuple(details))

    def read_all(self, exprs: Sequence[Expr], scope: Scope) -> list[Native]:
        return [self._read(e, scope) for e in exprs]

    def below(self, bound: Int) -> Int:
        self.sampler.afresh()
        return self.sampler.below(bound.max(1))

    def sampled(self, statement: Statement, operands: Sequence[Native]) -> list[Native]:
        """The results of chance, with a card that is drawn as a pile."""
        self.sampler.afresh()
        match statement:
            case Roll():
                return [self.sampler.roll(operands[0].max(1)) + 1]
            case Flip():
                return [self.sampler.flip(operands[0])]
        assert isinstance(statement, Draw)
        source, count = operands[0], operands[1].max(0).min(operands[0].size.hi)
        source = Pile(source.size.within(count.lo, source.size.hi), source.parts)
        return list(self.sampler.draw(statement, source, count, owned=False))

    def as_results(self, statement: Statement, sampled: Sequence[Native]) -> Sequence[Native]:
        if isinstance(statement, Draw) and statement.taken.type.sort == "card":
            taken = Pile(self.code.int(1), sampled[0].parts)
            return self.outcomes.piles.card_at(self.outcomes.piles.held(taken), self.code.int(0)), sampled[1]
        return sampled

    @contextmanager
    def options(self, choice: Choose, operands: Sequence[Native]) -> Iterator[tuple[Int, Native]]:
        """What is written under it runs for each option, with its number. Equal cards and piles are one option."""
        number = Cell(self.code, 0, 0, MOST_OPTIONS)
        with self.outcomes.of(choice, operands) as outcome:
            self.code.leave_if(number.get() >= MOST_OPTIONS, _too_many(choice))
            yield number.get(), outcome.results[0]
            number.add(1)

    def option_count(self, choice: Choose, operands: Sequence[Native]) -> Int:
        if choice.how == "index":
            self.code.leave_if(operands[0] > MOST_OPTIONS, _too_many(choice))
            return operands[0].max(1).min(MOST_OPTIONS)  # type: ignore[no-any-return]
        count = Cell(self.code, 1, 1, MOST_OPTIONS)
        with self.options(choice, operands) as (number, _):
            count.set(number + 1)
        return count.get()

    def option(self, choice: Choose, operands: Sequence[Native], wanted: Int) -> Native:
        """The result of taking the option of this number."""
        if choice.how == "index":
            return wanted.within(0, max(operands[0].hi - 1, 0))
        found = Variable(self.memory, self._shape(choice.result), copy=True)
        with self.options(choice, operands) as (number, result), self.code.when(number.equals(wanted)):
            found.prepare(result, again=False)
        return found.get()


def _too_many(choice: Choose) -> LimitError:
    message = f"a searching player takes at most {MOST_OPTIONS:,} options at a choice"
    return LimitError(message, choice.place, "split the choice into several")
