"""The play whose answers count. At each choice it has its player search, and tells them only what they may know."""

from fractions import Fraction

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.memory import Memory
from deckodds.backends.llvm.moving import Scope
from deckodds.backends.llvm.play import Frame
from deckodds.backends.llvm.reals import Real
from deckodds.backends.llvm.sampler import Sampler
from deckodds.backends.llvm.search.ahead import Ahead
from deckodds.backends.llvm.search.sights import Offer, of_event
from deckodds.backends.llvm.search.walker import Walker
from deckodds.control import running_control
from deckodds.ir.build import make
from deckodds.ir.expr import Expr, const
from deckodds.ir.program import Ask, Block, Choose, Given, Goal, Program, Statement
from deckodds.ir.rewrite import with_bodies
from deckodds.machine.machine import Machine
from deckodds.machine.moves import Move
from deckodds.machine.packing import Packing
from deckodds.machine.states import END, Shortcuts
from deckodds.meter import Meter


class Searched(Frame):
    """For a program that `has_search`. Its piles must be vectors."""

    def __init__(self, program: Program, memory: Memory, sampler: Sampler) -> None:
        super().__init__(program, memory, sampler)
        self.sampler = sampler

    def _write_steps(self) -> None:
        tools = Packing(len(self.program.kinds)), Meter(running_control()), Shortcuts()
        for_goals = _asking_goals(self.program)
        ahead = Ahead(self, self.sampler, for_goals, Machine(for_goals, *tools))
        _Real(self, ahead, Machine(self.program, *tools, keep=_handed_over(ahead))).write()
        ahead.write()


def _asking_goals(program: Program) -> Program:
    seats = sorted({choice.player for choice in program.every(Choose)})

    def body(block: Block) -> list[Statement]:
        kept = (s for s in block.body if not isinstance(s, Ask) and (not isinstance(s, Goal) or s.player in seats))
        return [
            Ask(seats.index(s.player), make("mul", s.value, _sign(s)), s.place) if isinstance(s, Goal) else s
            for s in kept
        ]

    return with_bodies(program, body)


def _sign(goal: Goal) -> Expr:
    return const(Fraction(goal.sign) if goal.value.type.sort == "ratio" else goal.sign, goal.value.type)


def _handed_over(ahead: Ahead) -> dict[Choose, tuple[Expr, ...]]:
    """What a search starts from. If anything is hidden it gets nothing of the state, and so cannot peek."""
    choices = {} if ahead.records else ahead.machine.choices
    return {choice: ahead.machine.layout(stop).exprs for choice, stop in choices.items()}


class _Real(Walker):
    def __init__(self, frame: Searched, ahead: Ahead, machine: Machine) -> None:
        kept = {machine.choices[choice]: exprs for choice, exprs in _handed_over(ahead).items()}
        super().__init__(frame, frame.sampler, frame.program, machine, kept)
        self.ahead, self.records = ahead, ahead.records
        self.labels[END[0]] = frame.end
        self._waiting = Cell(self.code, None)
        """The stop whose choice is being made."""
        self._onward = {stop: self.code.label() for stop in machine.choices.values()}

    def write(self) -> None:
        code = self.code
        if self.records:
            self.records.clear()
        code.jump(self.labels[self.machine.start[0]])
        super().write()
        for stop in (stop for stop in self.machine.stops.numbered if stop.kind == "thrown"):
            code.start(self.labels[stop.number])
            given = self.machine.statement(stop.number)
            assert isinstance(given, Given)
            self.frame.throw_out(given)
            code.do("unreachable")
        code.start(self.ahead.done)
        code.switch(self._waiting.get(), self._onward, self.frame.end)
        for move in self.moves:
            if isinstance(move.statement, Choose):
                with self.at(move, self._onward[move.stop.number]) as scope:
                    self._take(move, move.statement, scope)

    def _step(self, move: Move, scope: Scope) -> None:
        if isinstance(statement := move.statement, Choose):
            self._ask(move, statement, scope)
            return
        for ask, value in zip(move.stop.asks, self.read_all(move.asked, scope), strict=True):
            self.frame.answer(ask, value)
        if statement:
            sampled = self.sampled(statement, self.read_all(move.operands, scope))
            self.settle(move, scope, self.as_results(statement, sampled))
        if self.records and move.shown is not None:
            shown = sampled[0] if statement else self._read(move.shown[0], scope)
            self.records.note(of_event(self.memory, self.machine.statement(move.stop.number), shown))
        self.go_on(move, scope)

    def _offer(self, move: Move, choice: Choose, scope: Scope) -> Offer:
        assert move.shown
        operands, options = self.read_all(move.operands, scope), self._read(move.shown[0], scope)
        return Offer(self, choice, operands, options, self.ahead.is_private)

    def _ask(self, move: Move, choice: Choose, scope: Scope) -> None:
        code, ahead = self.code, self.ahead
        if self.records:
            self.records.note(self._offer(move, choice, scope).sight())
        ahead.options_at_root.set(options := self.option_count(choice, self.read_all(move.operands, scope)))
        ahead.decided.set(0)
        code.jump_if(options.equals(1), self._onward[move.stop.number])
        ahead.seat.set(ahead.players.index(choice.player))
        ahead.think.set(ahead.program.styles[choice.player].think or 1)
        if not self.records:
            ahead.situations.count.set(0)
            ahead.situations.add(ahead.machine.choices[choice], self.read_all(move.kept, scope), Real.of(code, 1))
        self._waiting.set(move.stop.number)
        code.go_to(ahead.start)

    def _take(self, move: Move, choice: Choose, scope: Scope) -> None:
        number = self.ahead.decided.get()
        result = self.option(choice, self.read_all(move.operands, scope), number)
        if self.records:
            self.records.note(self._offer(move, choice, scope).of_pick(number, result))
        self.settle(move, scope, [result])
        self.go_on(move, scope)
