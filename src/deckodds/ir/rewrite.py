"""Copies a program while changing its expressions and statements. Every pass is built on this."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from deckodds.control import keep_time
from deckodds.ir import program as ir
from deckodds.ir.build import TRUE, make
from deckodds.ir.expr import Expr, var, walk

_WayIn = tuple[ir.Block, tuple[Expr, ...]]
"""A new block, and the arguments with which it jumps."""


class Rewriter:
    """Makes the copy. A pass overrides `node`, `statement`, `body`, `ends`, `condition`, or `carried` with `arguments`.

    On the way, constant branches fold, Checks and Givens that always hold go, a block with one way in joins the block
    before it, and a parameter that gets the same argument from everywhere is replaced by it.
    """

    renames = False
    """Whether every variable is made anew. A pass that adds variables does so, to keep `Expr.born` in order."""
    joins = True
    """Whether blocks join and parameters fold. If not, a statement that a pass leaves alone stays the same object."""

    def __init__(self, program: ir.Program) -> None:
        self.program = program
        self.done: dict[Expr, Expr] = {}
        """What each old expression has become."""
        self.folded = False
        """Whether a branch, check or parameter folded away, which may have left dead code."""
        self.heads = program.loop_heads()
        """The blocks that are still to be gone back to."""
        self._ways_in: dict[ir.Block, list[_WayIn]] = {}
        self._copies: dict[ir.Block, ir.Block] = {}

    def node(self, old: Expr, args: tuple[Expr, ...]) -> Expr:
        """What one operation becomes, given its new operands."""
        if args != old.args:
            return make(old.op, *args, data=old.data, type=old.type)
        return self.variable(old) if old.op == "var" else old

    def statement(self, old: ir.Statement) -> ir.Statement | None:
        """What a statement becomes, or None to drop it."""
        changes: dict[str, Any] = {}
        fields = ir.FIELDS[type(old)]
        for name in fields.reads + fields.sets if self.renames else fields.reads:
            held = getattr(old, name)
            new = tuple(map(self._operand, held)) if isinstance(held, tuple) else self._operand(held)
            if new != held:
                changes[name] = new
        return replace(old, **changes) if changes else old

    def body(self, block: ir.Block) -> Iterable[ir.Statement | None]:
        """What a block's statements become."""
        return map(self.statement, block.body)

    def ends(self, block: ir.Block) -> bool:
        """Whether a play is now over after the block's new body, instead of taking its exit."""
        return False

    def condition(self, block: ir.Block, branch: ir.Branch) -> Expr:
        """The new condition of the branch that ends an old block."""
        return self.expression(branch.condition)

    def carried(self, block: ir.Block) -> Sequence[Expr]:
        """The old expressions for which the block's new parameters stand."""
        return block.params

    def arguments(self, jump: ir.Jump) -> Sequence[Expr]:
        """The new value, on this jump, of each thing that its target carries."""
        return [self.expression(arg) for arg in jump.args]

    def variable(self, old: Expr) -> Expr:
        """The variable that takes the place of an old one."""
        return var(old.type, old.data.name, old.data.size) if self.renames else old

    def expression(self, old: Expr) -> Expr:
        done = self.done
        if old not in done:
            for e in walk([old], done):
                done[e] = self.node(e, tuple([done[arg] for arg in e.args]))
        return done[old]

    def run(self) -> ir.Program:
        entry = ir.Block()
        self._ways_in[self.program.blocks[0]] = [(entry, ())]
        for block in self.program.blocks:
            if copy := self._copies.get(block) or self._enter(block):
                self._fill(block, copy)
        return replace(self.program, blocks=ir.reachable(entry))

    def _operand(self, held: object) -> object:
        return self.expression(held) if isinstance(held, Expr) else held

    def _enter(self, block: ir.Block) -> ir.Block | None:
        """The new block into which an old one's statements go, or None if no play gets there."""
        ways_in = self._ways_in.get(block)
        if not ways_in:
            return None
        is_head = block in self.heads
        kept: list[int] = []
        params: list[Expr] = []
        for position, old in enumerate(self.carried(block)):
            first = ways_in[0][1][position]
            if is_head or not self.joins or any(args[position] is not first for _, args in ways_in):
                self.done[old] = self.variable(old) if old.op == "var" else var(old.type, old.args[0].data.name)
                kept.append(position)
                params.append(self.done[old])
            else:
                self.done[old] = first
                self.folded |= len(ways_in) > 1
        if len(ways_in) == 1 and not is_head and (self.joins or block is self.program.blocks[0]):
            return ways_in[0][0]
        copy = self._copies[block] = ir.Block(tuple(params), loop=block.loop if is_head else None)
        for source, args in ways_in:
            source.exit = ir.Jump(copy, tuple([args[position] for position in kept]))
        return copy

    def _fill(self, block: ir.Block, copy: ir.Block) -> None:
        keep_time()
        for new in self.body(block):
            if isinstance(new, ir.Check | ir.Given) and new.condition is TRUE:
                self.folded = True
            elif new is not None:
                copy.body.append(new)
        exit = None if self.ends(block) else block.exit
        if isinstance(exit, ir.Jump):
            args = tuple(self.arguments(exit))
            if exit.target in self._copies:
                copy.exit = ir.Jump(self._copies[exit.target], args)
            else:
                self._ways_in.setdefault(exit.target, []).append((copy, args))
        elif isinstance(exit, ir.Branch):
            condition = self.condition(block, exit)
            if condition.known:
                self._ways_in[exit.then if condition.data else exit.otherwise] = [(copy, ())]
                self.folded |= condition is self.done.get(exit.condition)
            else:
                copy.exit = ir.Branch(condition, ir.Block(), ir.Block())
                self._copies[exit.then], self._copies[exit.otherwise] = copy.successors


class _Refiller(Rewriter):
    joins = False

    def __init__(
        self, program: ir.Program, bodies: Mapping[ir.Block, Sequence[ir.Statement]], last: Container[ir.Block]
    ) -> None:
        super().__init__(program)
        self.bodies = bodies
        self.last = last

    def body(self, block: ir.Block) -> Iterable[ir.Statement | None]:
        return self.bodies[block]

    def ends(self, block: ir.Block) -> bool:
        return block in self.last


def with_bodies(
    program: ir.Program, body: Callable[[ir.Block], Sequence[ir.Statement]], last: Container[ir.Block] = ()
) -> ir.Program:
    """The same blocks with other statements in them. A play is over at the end of any of the `last` blocks."""
    return _Refiller(program, {block: body(block) for block in program.blocks}, last).run()


def keeping(program: ir.Program, wanted: Callable[[ir.Statement], bool]) -> ir.Program:
    """The program with only some of its statements. Nothing may read what the others set."""
    return with_bodies(program, lambda block: list(filter(wanted, block.body)))


def renamed(program: ir.Program) -> ir.Program:
    """The program with new variables, made in the order in which they are set."""
    rewriter = Rewriter(program)
    rewriter.renames = True
    return rewriter.run()


class Carrier(Rewriter):
    """Hands some values of its own along every play. `statements` reads them in `held`, and may change them."""

    joins = False

    def __init__(self, program: ir.Program, start: Sequence[Expr]) -> None:
        super().__init__(program)
        self.held = start
        self._params = {block: [var(e.type) for e in start] for block in program.jumps()}
        self._on_entry: dict[ir.Block, Sequence[Expr]] = {program.blocks[0]: start, **self._params}

    def statements(self, block: ir.Block) -> Iterable[ir.Statement | None]:
        return super().body(block)

    def body(self, block: ir.Block) -> Iterable[ir.Statement | None]:
        self.held = self._on_entry[block]
        statements = list(self.statements(block))
        for after in block.successors:
            self._on_entry.setdefault(after, self.held)
        return statements

    def carried(self, block: ir.Block) -> Sequence[Expr]:
        return [*block.params, *self._params.get(block, ())]

    def arguments(self, jump: ir.Jump) -> Sequence[Expr]:
        return [*super().arguments(jump), *self.held]
