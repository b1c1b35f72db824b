"""The state of one compilation, which every part of the compiler is handed as `c`."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, TypeAlias

from deckodds.control import keep_time
from deckodds.errors import Code, InputError, LimitError, Place
from deckodds.ir.build import FALSE, TRUE, make
from deckodds.ir.expr import Expr, const
from deckodds.ir.program import Check, Choose, Flip, Given, Goal, Statement
from deckodds.ir.types import TEXT
from deckodds.language.changes import change
from deckodds.language.paths import Gone, Paths
from deckodds.language.source import Source
from deckodds.language.state import Effort, Impatient, Outline, Site
from deckodds.language.universe import Universe
from deckodds.language.values import Builtin, Cell, Compound, Ref, Scope, Value

MOST_STEPS = 1_000_000

_DOING = {Flip: "use `chance`", Given: "use `given`", Goal: "set a goal"}

Handler: TypeAlias = Callable[["Compiler", Any], Value]


class NeedsConstant(InputError):
    """Something that must be known before play depends on chance. Unrolling a loop may cure that."""

    def __init__(self, message: str, place: Place | None = None, hint: str | None = None, code: Code | None = None):
        super().__init__(message, place, hint, code="declined")


class NotPure(Exception):
    """What was being compiled as one expression needs statements."""


@dataclass(frozen=True, slots=True)
class Language:
    """The parts of the compiler that call each other."""

    handlers: Mapping[type, Handler]
    builtins: Mapping[str, Value]
    pile_methods: Mapping[str, Builtin]
    call: Callable[[Compiler, Value, Sequence[Value], Mapping[str, Value]], Value]
    assign: Callable[[Compiler, ast.expr, Value], None]
    test: Callable[[Compiler, Sequence[ast.expr]], Expr]
    """Whether all the conditions hold, stopping at the first that does not."""
    operate: Callable[[Compiler, ast.operator, Value, Value], Value]
    compare: Callable[[Compiler, ast.cmpop, Value, Value], Expr]
    is_classic: bool = True
    followed: Callable[[Compiler, Value], Value] = lambda c, items: items
    """What an iterator that is made now will go through."""
    tabled: Callable[..., Value] | None = None
    """A Python function of values that chance picks from a few."""


class Describer:
    """Is told of the points at which a program may be given the model's own names. This one gives it none."""

    def assigned(self, c: Compiler, node: ast.Assign | ast.AugAssign) -> None:
        pass

    def revealed(self, c: Compiler, value: Value) -> None:
        pass

    def picked(self, c: Compiler, player: int, item: Expr, condition: Expr = TRUE) -> None:
        """At random, if the condition holds."""

    def printed(self, c: Compiler) -> None:
        pass

    def knowledge(self, c: Compiler) -> dict[str, Expr]:
        """What describes the situation at a choice."""
        return {}


class Compiler(Paths):
    def __init__(self, language: Language, source: Source, universe: Universe, outline: Outline, describer: Describer):
        super().__init__()
        self.language = language
        self.source = source
        self.universe = universe
        self.outline = outline
        self.describer = describer
        self.site = Site(source.tree, Scope(0, source.names_of(source.tree), None))
        self.effort = Effort()
        self.origins: dict[Expr, tuple[Expr, Expr | None]] = {}
        """For cards that were drawn or chosen: the pile they came from, and what was left of it."""

    def eval(self, node: ast.AST) -> Value:
        """Compiles a statement or expression. On an error, `self.site.node` is left at the innermost one."""
        self.step()
        outer, self.site.node = self.site.node, node
        try:
            value = self.language.handlers[type(node)](self, node)
        except (Gone, NotPure):
            self.site.node = outer
            raise
        self.site.node = outer
        if isinstance(value, Expr):
            self.effort.work += value.op != "const"
        elif value is not None:
            self.held.append(value)
        return value

    def step(self, steps: int = 1) -> None:
        self.effort.steps += steps
        if self.effort.steps % 64 < steps:
            keep_time()
            if self.effort.steps > self.effort.patience:
                raise Impatient
        if self.effort.steps > MOST_STEPS:
            raise LimitError(f"the model takes more than {MOST_STEPS:,} steps to compile", self.place, code="declined")

    def run(self, body: Sequence[ast.stmt]) -> None:
        held, outer = len(self.held), self.site.standing
        try:
            for statement in body:
                self.site.standing = {**outer, self.site.scope.frame: statement}
                self.eval(statement)
                del self.held[held:]
        finally:
            self.site.standing = outer

    def call(self, function: Value, *args: Value) -> Value:
        return self.language.call(self, function, args, {})

    @property
    def place(self) -> Place:
        return self.source.place(self.site.node)

    def error(self, message: str, hint: str | None = None) -> InputError:
        return InputError(message, self.place, hint)

    def declined(self, message: str, hint: str | None = None) -> InputError:
        """For what may be good Python."""
        return InputError(message, self.place, hint, code="declined")

    def beyond_classic(self, message: str) -> InputError:
        """Declines, and has a classic model compiled again as ordinary Python."""
        self.outline.is_beyond_classic = True
        return self.declined(message)

    def warn(self, message: str) -> None:
        self.outline.warnings[f"{self.place}: {message}"] = None

    def text(self, text: str) -> Expr:
        self.universe.texts.add(text)
        return const(text, TEXT)

    def both(self, first: Expr, second: Callable[[], Expr]) -> Expr:
        """`first and second()`"""
        holds = self.branch(first, second, lambda: FALSE)
        assert isinstance(holds, Expr)
        return holds

    def check(
        self,
        condition: Expr,
        *message: str | Expr,
        hint: str | None = None,
        place: Place | None = None,
        code: Code | None = None,
    ) -> None:
        """It is an error for a play to get here with the condition false."""
        if condition is TRUE:
            return
        guarded = make("or", make("not", self.path.condition), condition)
        if guarded is TRUE:
            return
        check = Check(guarded, message, hint, place or self.place, code)
        self.path.position.block.body.append(check)
        if condition is FALSE:
            if all(detail.known for detail in check.details):
                self.outline.dead_end = check.error(*[detail.data for detail in check.details])
                if self.certain:
                    raise self.outline.dead_end
            self.path.position.paths -= 1
            raise Gone

    def fail(self, *message: str | Expr, hint: str | None = None) -> NoReturn:
        """It is an error for any play to get here."""
        self.check(FALSE, *message, hint=hint)
        raise AssertionError("a failed check ends the path")

    def permit(self, doing: str, number: int = 0) -> None:
        """Refuses an effect, or a change to this cell or frame, where there can be none."""
        if self.site.forbidden and number < self.site.forbidden.first:
            raise self.error(f"{self.site.forbidden.what} cannot {doing}", "do that in a `for` loop, or beforehand")
        if self.site.pure and number < self.site.pure.first:
            raise NotPure

    def emit(self, statement: Statement) -> None:
        self.permit(_DOING.get(type(statement), type(statement).__name__.lower()))
        self.step(10)
        self.effort.work += 5
        self.effort.choices += isinstance(statement, Choose)
        self.path.own_block().body.append(statement)

    def read(self, value: Value) -> Value:
        """This may draw, to settle the order of a shuffled list. `heap.read` never does."""
        content = self.heap.read(value)
        return content.settled(self, value) if isinstance(content, Compound) else content

    def new(self, content: Value) -> Ref:
        ref = self.heap.new(Cell(content))
        self.held.append(ref)
        return ref

    def write(self, ref: Ref, content: Value) -> None:
        for number in ref.cells:
            home = self.heap.cells[number].home
            self.permit("change anything", home.cell if home else number)
        if not change(self.path.memory, self.held, ref, content):
            raise NeedsConstant(
                "this cannot be changed: it is, or may be, an item of a list whose length depends on chance",
                self.place,
                "change it through that list, or put a copy in the list, or keep the list at a fixed length",
            )
