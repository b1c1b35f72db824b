"""The state of one compilation, which every part of the compiler is handed as `c`."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn, TypeAlias

from deckodds.cards import Loader, fold
from deckodds.control import Control
from deckodds.errors import Code, DeckoddsError, InputError, LimitError, Place
from deckodds.ir.build import FALSE, TRUE, make
from deckodds.ir.expr import Expr, const
from deckodds.ir.program import Ask, Check, Flip, Given, Goal, Statement
from deckodds.ir.types import TEXT, Type
from deckodds.language.changes import change
from deckodds.language.paths import Exit, Gone, Paths
from deckodds.language.source import Source
from deckodds.language.syntax import Names, names_of
from deckodds.language.universe import Universe, texts_of
from deckodds.language.values import Builtin, Cell, Ref, Scope, Value

MOST_STEPS = 1_000_000
_STEPS_BETWEEN_LOOKS = 4_096
"""How often the time limit is looked at."""

_DOING = {Flip: "use `chance`", Given: "use `given`", Goal: "set a goal"}

Handler: TypeAlias = Callable[["Compiler", Any], Value]


class NeedsConstant(InputError):
    """Something that must be known before play depends on chance. Unrolling a loop may cure that."""


class NotPure(Exception):
    """What was being compiled as one expression needs statements."""


@dataclass(frozen=True, slots=True)
class Fence:
    """Nothing may be drawn or asked, and nothing numbered below `first` changed."""

    first: int
    what: str = ""


@dataclass(frozen=True, slots=True)
class Language:
    """The parts of the compiler that call each other."""

    handlers: Mapping[type, Handler]
    builtins: Mapping[str, Builtin]
    pile_methods: Mapping[str, Builtin]
    call: Callable[[Compiler, Value, Sequence[Value], Mapping[str, Value]], Value]
    assign: Callable[[Compiler, ast.expr, Value], None]
    test: Callable[[Compiler, Sequence[ast.expr]], Expr]
    """Whether all the conditions hold, stopping at the first that does not."""


class Describer:
    """Is told of the points at which a program may be given the model's own names. This one gives it none."""

    def assigned(self, c: Compiler, node: ast.Assign | ast.AugAssign) -> None:
        pass

    def revealed(self, c: Compiler, value: Value) -> None:
        pass

    def knowledge(self, c: Compiler) -> dict[str, Expr]:
        """What describes the situation at a choice."""
        return {}


class Compiler(Paths):
    def __init__(self, language: Language, source: Source, tree: ast.Module, universe: Universe, load: Loader | None):
        super().__init__()
        self.language = language
        self.source = source
        self.universe = universe
        self.load = load
        self.node: ast.AST = tree
        self.tree = tree
        self._names: dict[ast.AST, Names] = {}
        self.scope = Scope(0, self.names_of(tree), None)
        self.describer = Describer()
        self.control = Control()
        self.standing: dict[int, ast.stmt] = {}
        """For the top level and each function being inlined, by frame, the statement being compiled."""
        self.calling: list[tuple[ast.AST, Callable[[Value], NoReturn]]] = []
        """The functions being inlined, each with its way to return."""
        self.loops: list[tuple[Exit, Exit]] = []
        """Where `break` and `continue` go."""
        self.rolled = 0
        self.steps = 0
        self.work = 0
        """Steps that depended on chance, and so left something in the program."""
        self.oldest_grown = math.inf
        """The lowest number of a list that the current loop has appended to."""
        self.forbidden: Fence | None = None
        """Set in a filter, a key, or a comprehension with no order."""
        self.pure: Fence | None = None
        """Set while trying to compile the body of a loop as one expression."""
        self.origins: dict[Expr, tuple[Expr, Expr | None]] = {}
        """For cards that were drawn or chosen: the pile they came from, and what was left of it."""
        self.texts: set[str] = set()
        self.players: list[str] = []
        self.settings: Mapping[str, object] = {}
        """The parameters that the caller gave."""
        self.params: dict[str, object] = {}
        self.first_choices: dict[int, Place] = {}
        self.labels: dict[str, int] = {}
        self.asked: dict[Ask, Type] = {}
        self.bare_names: dict[str, Place] = {}
        self.unknown: list[InputError] = []
        """Names that no card has so far. They are errors unless a card made later starts compiling again."""
        self.dead_end: DeckoddsError | None = None
        self.warnings: dict[str, None] = {}

    @cached_property
    def has_face_down(self) -> bool:
        return any("face_down" in line for line in self.source.lines)

    def names_of(self, node: ast.AST) -> Names:
        if node not in self._names:
            self._names[node] = names_of(node)
        return self._names[node]

    def eval(self, node: ast.AST) -> Value:
        """Compiles a statement or expression. On an error, `self.node` is left at the innermost one."""
        self.step()
        outer, self.node = self.node, node
        try:
            value = self.language.handlers[type(node)](self, node)
        except (Gone, NotPure):
            self.node = outer
            raise
        self.node = outer
        if isinstance(value, Expr):
            self.work += value.op != "const"
        elif value is not None:
            self.held.append(value)
        return value

    def step(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps % _STEPS_BETWEEN_LOOKS < steps:
            self.control.spend(0)
        if self.steps > MOST_STEPS:
            raise LimitError(f"the model takes more than {MOST_STEPS:,} steps to compile", self.place)

    def run(self, body: Sequence[ast.stmt]) -> None:
        held, outer = len(self.held), self.standing
        try:
            for statement in body:
                self.standing = {**outer, self.scope.frame: statement}
                self.eval(statement)
                del self.held[held:]
        finally:
            self.standing = outer

    def call(self, function: Value, *args: Value) -> Value:
        return self.language.call(self, function, args, {})

    @contextmanager
    def setting(self, **state: object) -> Iterator[None]:
        before = {name: getattr(self, name) for name in state}
        vars(self).update(state)
        try:
            yield
        finally:
            vars(self).update(before)

    @property
    def place(self) -> Place:
        return self.source.place(self.node)

    def error(self, message: str, hint: str | None = None) -> InputError:
        return InputError(message, self.place, hint)

    def warn(self, message: str) -> None:
        self.warnings[f"{self.place}: {message}"] = None

    def text(self, text: str) -> Expr:
        self.texts.add(text)
        return const(text, TEXT)

    @property
    def spellings(self) -> dict[str, set[str]]:
        """Every text that the model or its cards hold so far, by the form in which it matches."""
        found: dict[str, set[str]] = {}
        for text in self.texts.union(*map(texts_of, self.universe.cards)):
            found.setdefault(fold(text), set()).add(text)
        return found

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
                self.dead_end = check.error(*[detail.data for detail in check.details])
                if self.certain:
                    raise self.dead_end
            self.path.position.paths -= 1
            raise Gone

    def fail(self, *message: str | Expr, hint: str | None = None) -> NoReturn:
        """It is an error for any play to get here."""
        self.check(FALSE, *message, hint=hint)
        raise AssertionError("a failed check ends the path")

    def permit(self, doing: str, number: int = 0) -> None:
        """Refuses an effect, or a change to this cell or frame, where there can be none."""
        if self.forbidden and number < self.forbidden.first:
            raise self.error(f"{self.forbidden.what} cannot {doing}", "do that in a `for` loop, or beforehand")
        if self.pure and number < self.pure.first:
            raise NotPure

    def emit(self, statement: Statement) -> None:
        self.permit(_DOING.get(type(statement), type(statement).__name__.lower()))
        self.step(10)
        self.work += 5
        self.path.own_block().body.append(statement)

    def read(self, value: Value) -> Value:
        return self.heap.read(value)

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
