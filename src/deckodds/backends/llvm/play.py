"""Writes the code for one play of a program: its blocks, statements and jumps."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple, assert_never

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.expressions import Expressions, Result
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD
from deckodds.backends.llvm.memory import Memory
from deckodds.backends.llvm.operations import Joined
from deckodds.backends.llvm.ratios import Ratio
from deckodds.backends.llvm.tallies import Tallies
from deckodds.backends.llvm.values import Native, Pile, Shape, hull, shape_of
from deckodds.backends.llvm.variables import Variable
from deckodds.control import keep_time
from deckodds.errors import Place
from deckodds.ir import program as ir
from deckodds.ir.expr import Expr

_MOST_IN_REGISTERS = 16
"""More answers than this wait in memory, or finding registers for them all would dominate compiling."""


@dataclass(frozen=True, slots=True)
class Overflowed:
    """The exit of a play that used a number or list too large to hold."""

    place: Place | None


class Chance(ABC):
    """Decides what is random, and runs one play after another."""

    count_words = 1

    def __init__(self, memory: Memory) -> None:
        self.memory, self.code = memory, memory.code

    @abstractmethod
    def run(self, play: "Frame") -> None:
        """Writes the whole function, around `play.write`."""

    @abstractmethod
    def enter(self, block: ir.Block) -> None:
        """Told that what follows belongs to this block."""

    @abstractmethod
    def draw(self, statement: ir.Draw, source: Pile, count: Int, owned: bool) -> tuple[Pile, Pile]: ...

    @abstractmethod
    def roll(self, sides: Int) -> Int:
        """From 0."""

    @abstractmethod
    def flip(self, chance: Ratio) -> Int: ...


class Edge(NamedTuple):
    """A way into a block, whose code waits until all of them are known."""

    source: ir.Block
    label: str
    values: Sequence[Native]
    owned: frozenset[Expr]


class Frame(ABC):
    """What any way of writing a play has: the counts of its answers, and its two ends."""

    def __init__(self, program: ir.Program, memory: Memory, chance: Chance) -> None:
        self.program, self.memory, self.code, self.chance = program, memory, memory.code, chance
        self.tallies = Tallies(memory, program.questions, chance.count_words)
        self.givens: dict[int, ir.Given] = {}
        """By the place that counts the plays which each threw out."""
        self._answers = [Cell(self.code, None) for _ in program.questions]
        if len(self._answers) > _MOST_IN_REGISTERS:
            start = self.code.reserve(len(self._answers) * WORD)
            for number, answer in enumerate(self._answers):
                answer.address = self.code.address(start + number * WORD)
        self.end, self._over = self.code.label(), self.code.label()

    def write(self, count: Callable[[list[Int]], None]) -> None:
        """`count` writes what a play that is kept does with the places of its answers."""
        code = self.code
        code.work.set(0)
        for answer in self._answers:
            answer.set(self.tallies.legend.unasked)
        self._write_steps()
        code.start(self.end)
        count([answer.get() for answer in self._answers])
        code.jump(self._over)
        code.start(self._over)

    @abstractmethod
    def _write_steps(self) -> None:
        """A play that is kept goes on to `end`."""

    def answer(self, ask: ir.Ask, value: Native) -> None:
        self._answers[ask.question].set(self.tallies.place(ask.question, value, ask.place))

    def throw_out(self, given: ir.Given) -> None:
        place = self.tallies.row(1).start
        self.givens[place] = given
        self.code.increase(self.code.offset("%space", place), 1)
        self.code.go_to(self._over)


class Play(Frame):
    def __init__(self, program: ir.Program, memory: Memory, chance: Chance) -> None:
        steps = [step for block in program.blocks for step in (*block.body, block.exit)]
        read = [e for step in steps if not isinstance(step, ir.Reveal | ir.Goal) for e in ir.reads(step)]
        super().__init__(program, memory, chance)
        self.expressions = Expressions(memory, read)
        presets = [roll.preset for roll in program.every(ir.Roll) if roll.preset is not None]
        self._inputs = self.code.inputs(max(presets) + 1) if presets else ""
        self._edges: dict[ir.Block, list[Edge]] = defaultdict(list)
        self._heads: dict[ir.Block, tuple[str, list[Variable]]] = {}
        self._above: dict[ir.Block, ir.Block] = {}
        """The nearest block that every play goes through on its way to each."""
        self._order = {block: n for n, block in enumerate(program.blocks)}
        self._scopes: dict[ir.Block, dict[Expr, Result]] = {}
        self._scope: dict[Expr, Result] = {}
        self._owned: set[Expr] = set()
        """The piles whose memory no draw has yet claimed."""
        self._place: Place | None = None

    def _write_steps(self) -> None:
        code = self.code
        self._edges[self.program.blocks[0]].append(Edge(ir.Block(), code.label(), (), frozenset()))
        code.jump(self._edges[self.program.blocks[0]][0].label)
        for block in self.program.blocks:
            self._enter(block)
            self.chance.enter(block)
            with code.weighing(1):
                for statement in block.body:
                    self._place = statement.place
                    self._statement(statement)
                self._exit(block)

    def always_reaches(self, block: ir.Block) -> bool:
        """Whether every play that ends has been through the block."""
        return all(self._shared(block, last) is block for last in self.program.blocks if not last.successors)

    def _shared(self, a: ir.Block, b: ir.Block) -> ir.Block:
        while a is not b:
            a, b = (self._above[a], b) if self._order[a] > self._order[b] else (a, self._above[b])
        return a

    def _enter(self, block: ir.Block) -> None:
        code, edges = self.code, self._edges.pop(block)
        keep_time()
        above = self._above[block] = reduce(self._shared, [edge.source for edge in edges])
        self._scope = self._scopes[block] = dict(self._scopes.get(above, {}))
        self._owned = set(frozenset.intersection(*(edge.owned for edge in edges)))
        if len(edges) == 1 and not block.loop:
            code.start(edges[0].label)
            self._define(block.params, edges[0].values)
            return
        shapes = map(self._widest, block.params) if block.loop else self._meeting(edges)
        label, variables = code.label(), [Variable(self.memory, shape, copy=bool(block.loop)) for shape in shapes]
        for edge in edges:
            code.start(edge.label)
            self._set(variables, edge.values, again=False)
            code.jump(label)
        code.start(label)
        self._define(block.params, [variable.get() for variable in variables])
        if block.loop:
            self._heads[block] = label, variables
            self._owned.update(block.params)
            self._place = code.place = block.loop
            code.poll()

    def _meeting(self, edges: Sequence[Edge]) -> list[Shape]:
        return [hull(map(shape_of, values)) for values in zip(*(edge.values for edge in edges), strict=True)]

    def _widest(self, param: Expr) -> Shape:
        size = param.data.size
        return (
            Shape("pile", size, size)
            if param.type.sort == "pile" and size is not None
            else self.memory.widest(param.type)
        )

    def _define(self, variables: Sequence[Expr], values: Sequence[Native]) -> None:
        for variable, value in zip(variables, values, strict=True):
            self._scope[variable] = Result(value, self.code.int(0))

    def _set(self, variables: Sequence[Variable], values: Sequence[Native], again: bool) -> None:
        pairs = zip(variables, values, strict=True)
        for step in [step for variable, value in pairs for step in variable.prepare(value, again)]:
            step()

    def _read(self, e: Expr, joined: bool = False) -> Native:
        """The value of an expression that the play does use."""
        value, spoilt = self.expressions.evaluate(e, self._scope)
        with self.code.watching() as watch:
            value = value if joined and isinstance(value, Joined) else self.memory.settled(value)
        self.code.leave_if(spoilt | watch.spoilt, Overflowed(self._place))
        return value

    def _claim(self, pile: Expr) -> bool:
        owned = pile in self._owned
        self._owned.discard(pile)
        return owned

    def _exit(self, block: ir.Block) -> None:
        code = self.code
        match block.exit:
            case ir.Jump(target, args) if target in self._heads:
                label, variables = self._heads[target]
                self._set(variables, [self._read(arg, joined=True) for arg in args], again=True)
                code.jump(label)
            case ir.Jump(target, args):
                values = [self._read(arg) for arg in args]
                passed = [param for param, arg in zip(target.params, args, strict=True) if self._claim(arg)]
                code.jump(self._edge(block, target, values, passed))
            case ir.Branch(condition, then, otherwise):
                code.branch(self._read(condition), self._edge(block, then), self._edge(block, otherwise))
            case ir.End():
                code.jump(self.end)
            case unknown:
                assert_never(unknown)

    def _edge(
        self, source: ir.Block, target: ir.Block, values: Sequence[Native] = (), passed: Sequence[Expr] = ()
    ) -> str:
        edge = Edge(source, self.code.label(), values, frozenset([*self._owned, *passed]))
        self._edges[target].append(edge)
        return edge.label

    def _statement(self, statement: ir.Statement) -> None:
        code = self.code
        match statement:
            case ir.Draw():
                self._draw(statement)
            case ir.Roll(result, sides, preset=int(number)):
                self._define([result], [code.load(code.offset(self._inputs, number), 1, sides.data)])
            case ir.Roll(result, sides):
                self._define([result], [self.chance.roll(self._read(sides).max(1)) + 1])
            case ir.Flip(result, chance):
                self._define([result], [self.chance.flip(self._read(chance))])
            case ir.Given(condition):
                with code.when(~self._read(condition)):
                    self.throw_out(statement)
            case ir.Ask(_, value):
                self.answer(statement, self._read(value))
            case ir.Check():
                self._check(statement)
            case ir.Reveal() | ir.Goal() | ir.Note():
                pass
            case ir.Choose() | ir.Scan():
                raise AssertionError(f"there is no native code for {statement}")
            case _:
                assert_never(statement)

    def _check(self, check: ir.Check) -> None:
        fails = ~self._read(check.condition)
        if fails.hi == 0:
            return
        scope = self._scope
        with self.code.when(fails, rare=True):
            self._scope = dict(scope)
            self.tallies.report(tuple(map(self._read, check.details)))
            self.code.leave(check)
            self.code.start(self.code.label())
        self._scope = scope

    def _draw(self, draw: ir.Draw) -> None:
        source = self._read(draw.source)
        count = self._read(draw.count).max(0).min(source.size.hi)
        if count.known and (left := draw.rest.data.size) is not None and left + count.lo <= source.size.hi:
            source = Pile(self.code.int(max(left, 0) + count.lo), source.parts)
        source = Pile(source.size.within(count.lo, source.size.hi), source.parts)
        taken, rest = self.chance.draw(draw, source, count, self._claim(draw.source))
        self._define([draw.taken, draw.rest], [taken, rest])
        if draw.taken.type.sort == "card":
            self._define([draw.taken], self.memory.piles.cards(taken) or [self.code.int(0)])
        self._owned.update((draw.taken, draw.rest))
