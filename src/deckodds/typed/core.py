"""The state of one pass: its frames and names, and how it goes through items."""

import ast
from collections.abc import Callable, Collection, Iterator as Iterates, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from deckodds.model_text import ModelText
from deckodds.typed.calls import Body, Builtin, Frame, Function, Iterator, own_nodes, scope_of
from deckodds.typed.classes import Class
from deckodds.typed.flow import Value, Variable, parts
from deckodds.typed.kinds import DICTS, INT, Declined, Kind, Knowledge
from deckodds.typed.memory import Memory

_CHANGES = """
    append extend insert remove pop clear sort reverse add discard update
    _set _del _iadd _ior _iand _isub _ixor _imul _cut _splice _refill
"""
_NO_TEXT = ast.Pass()
LAZY = Kind("iterator")


@dataclass(frozen=True)
class Language:
    """The parts of the compiler that call each other."""

    handlers: Mapping[type, Callable[["Core", Any], Any]]
    outside: Callable[["Core", str, bool], Value]
    """The value of a name that no frame binds, in the model or else in the library."""
    call: Callable[["Core", Value, Sequence[Value], Mapping[str, Value]], Value]
    construct: Callable[["Core", Class, Sequence[Value], Mapping[str, Value]], Value]
    library: Mapping[str, ast.FunctionDef]


@dataclass
class Given:
    """What is known of a model before it is compiled."""

    text: ModelText
    tree: ast.Module
    """As `plain.rewrite` left it."""
    constants: Mapping[str, Any]
    params: Mapping[str, Any]
    texts: Callable[[], Collection[str]]
    """Those that some plain plays put together."""
    inputs: Sequence[str] = ()
    """The parameters that are not to be taken from `params`."""


class Impure(Exception):
    """A function that was to be a table does something, or reads what a play may change."""


class Unopened(Declined):
    """A value of the opening lines cannot be built. The second argument is its name."""


class Core(Memory):
    def __init__(self, learnt: Knowledge, language: Language, given: Given) -> None:
        super().__init__(learnt)
        self.language, self.given, self.text = language, given, given.text
        self.node: ast.AST = given.tree
        """The one that is being compiled."""
        self.line: ast.AST = given.tree
        self.frame = self.module = self.frame_for(None, given.tree, None)
        self.library_frame = self.frame_for("library", _NO_TEXT, None, in_library=True)
        self.module.active = True
        self.is_tabling = False
        self.worked_out: dict[Any, str] = {}
        """The address of each function's table."""
        self.facts: dict[Any, int] = {}
        self.asks: list[Any] = []
        self.routine: Function | None = None
        """The recursive function that is being compiled."""
        self.routines: dict[Function, str] = {}
        """The text of each."""

    @property
    def site(self) -> tuple[Any, ...]:
        return self.frame, self.node

    def once(self, key: Any, make: Callable[[], Any]) -> Any:
        """The same object in every pass."""
        if key not in self.learnt.facts:
            self.learnt.facts[key] = make()
        return self.learnt.facts[key]

    def number(self, key: Any) -> int:
        numbers = self.once("numbers", dict)
        return int(numbers.setdefault(key, len(numbers)))

    def frame_for(self, site: Any, node: ast.AST, outer: Frame | None, in_library: bool = False) -> Frame:
        scope = self.once(("scope", node), lambda: scope_of(node))
        caller = getattr(self, "frame", None) if outer else None
        return self.once(("frame", site, node), lambda: Frame(node, outer, caller, scope[0], scope[1], in_library))  # type: ignore[no-any-return]

    def inside(self, frame: Frame, node: ast.AST | None = None) -> "_Inside":
        return _Inside(self, frame, node or self.node)

    def eval(self, node: ast.AST) -> Any:
        """A statement or expression."""
        with _Inside(self, self.frame, node):
            self.line = self.line if self.frame.in_library else node
            if type(node) not in self.language.handlers:
                raise Declined(f"`{ast.unparse(node).split()[0].rstrip(':')}`")
            return self.language.handlers[type(node)](self, node)

    def sure(self, node: ast.expr) -> Value:
        return self.present(self.eval(node))

    def run(self, body: Sequence[ast.stmt]) -> None:
        for statement in body:
            self.eval(statement)

    def owner(self, name: str) -> Frame | None:
        frame: Frame | None = self.frame
        while frame and name not in frame.local:
            if (
                name in frame.changed
                and frame.outer
                and name in self.once(("global", frame.node), partial(_globals, frame))
            ):
                return self.module
            frame = frame.outer
        return frame

    def bind(self, name: str, value: Value, owner: Frame | None = None) -> None:
        owner = owner or self.owner(name) or self.module
        if owner is not self.frame:
            self.stored(value)
        if owner is self.module:
            self.has_effect()
        if owner.routine is not self.routine:
            self.takes((owner, name), True)
        if owner.closure and name in next(iter(owner.closure.kind.of)).captured:
            self.set_field(owner.closure, name, value)
        self.assign((owner, name), self.site, value)

    def callable(self, function: Function | Builtin | Class) -> Value:
        words = () if isinstance(function, Builtin) else (str(function.number),)
        return Value(Kind("function", (), frozenset([function])), words, function)

    def library(self, name: str, *args: Value, **keywords: Value) -> Value:
        """Calls a function of the library."""
        if name not in self.language.library:
            raise Declined(
                f"`{name.rpartition('__')[2] if '__' in name else name.partition('_')[2]}` of {args[0].kind}"
            )
        return self.call(self.function(self.language.library[name], self.library_frame), args, keywords)

    def function(self, node: ast.FunctionDef | ast.Lambda, frame: Frame, owner: Class | None = None) -> Value:
        key = "function", node, frame
        return self.callable(self.once(key, lambda: Function(node, frame, self.number(key), owner)))

    def call(self, function: Value, args: Sequence[Value] = (), keywords: Mapping[str, Value] | None = None) -> Value:
        return self.language.call(self, function, args, keywords or {})

    def fixed(self, node: ast.expr, frame: Frame) -> Value:
        """What Python works out once, such as a default. It is worked out at each use, so it must be a constant."""
        with self.inside(frame):
            value: Value = self.eval(node)
            is_settled = isinstance(node, ast.Name) and ("settled", self.owner(node.id), node.id) in self.learnt.facts
            names = (
                []
                if isinstance(node, ast.Lambda)
                else [part.id for part in ast.walk(node) if isinstance(part, ast.Name)]
            )
            may_differ = not frame.in_library and any(name in self.module.changed for name in names)
        if may_differ or (not is_settled and any(word[0] == "%" for word in value.words)):
            raise Declined("a default or class attribute that is not a constant")
        return value

    def burn(self, fuel: str, amount: str | int = 1) -> Value:
        """A play has so many "turns" of `while` loops, and so many "steps" of other loops."""
        self.set(self.slot(fuel), left := self.op(f"sub i64 {self.get(self.slot(fuel))}, {amount}"))
        self.require(self.compare("sge", left, 0))
        if fuel == "turns" and not self.routine and not self.is_tabling:
            allowed = self.compare("sge", self.op("load volatile i64, ptr %limit"), 0)
            self.lines += [f"br i1 {allowed}, label %{(label := self.label())}, label %stopped, !prof !0", f"{label}:"]
        return self.constant(True)

    def stored(self, value: Value) -> Value:
        is_range = isinstance(value.known, Iterator) and value.known.range
        return self.library("tuple", value) if is_range else super().stored(value)

    def python_error(self, name: str) -> str:
        """The library raises only where it says so."""
        return "" if self.frame.in_library else name

    def variable(self, owner: Frame, name: str) -> Value:
        if owner.routine is not self.routine and (owner, name) not in self.names:
            self.takes((owner, name), False)
        return self.read((owner, name))

    def module_value(self, name: str) -> Value:
        if self.is_tabling and not self.is_frozen(self.names.get((self.module, name))):
            raise Impure
        value = self.variable(self.module, name)
        if value.kind.sort == "unknown":
            raise value.known or Unopened(f"what `{name}` holds", name)
        return value

    def is_frozen(self, held: object) -> bool:
        """Whether it is always the same value, and no play changes anything that can be reached from it."""

        def stays(kind: Kind, depth: int) -> bool:
            cells = [kind.of] if kind.is_list else []
            if kind.sort == "object":
                cells = list(self.learnt.facts.get(("fields", next(iter(kind.of)).family), {}).values())
            is_closure = kind.sort == "function" and any(
                getattr(each, "captured", None) is not None for each in kind.of
            )
            if depth > 8 or is_closure or kind.sort == "pile" or any(cell.root.is_changed for cell in cells):
                return False
            return all(stays(each, depth + 1) for each in (*kind.items, *(cell.kind for cell in cells)))

        return isinstance(held, Value) and stays(held.kind, 0)

    def takes(self, variable: Variable, changes: bool) -> None:
        """A recursive function is handed the variables around it that it uses, and hands back those that it sets."""
        taken = self.once(("takes", self.routine), dict)
        if taken.get(variable, -1) < changes:
            taken[variable], self.learnt.changed = changes, True

    def method_name(self, owner: Value, name: str) -> str:
        """That of the library's function for this method."""
        sort = owner.kind.sort
        like = {"frozenset": "set", "deque": "list", "seq": "list", **dict.fromkeys(DICTS, "dict")}.get(sort, sort)
        is_fixed = sort in ("seq", "frozenset") and name in _CHANGES.split()
        return f"{sort}_{name}" if f"{sort}_{name}" in self.language.library or is_fixed else f"{like}_{name}"

    def switch(self, word: str, arms: Mapping[int, Callable[[], Value]]) -> Value:
        """The word is one of these numbers."""
        (number, arm), *others = sorted(arms.items(), key=lambda pair: pair[0])
        if not others:
            return arm()
        chosen: Value = self.branch(self.compare("eq", word, number), arm, lambda: self.switch(word, dict(others)))
        return chosen

    def has_effect(self) -> None:
        if self.is_tabling:
            raise Impure

    @contextmanager
    def entered(self, frame: Frame) -> Iterates[None]:
        for name in frame.local:
            self.names.pop((frame, name), None)
            self.mark((frame, name), 0)
        frame.active, frame.routine = True, self.routine
        try:
            with self.inside(frame):
                yield
        finally:
            frame.active = False
            for name in frame.local:
                self.names.pop((frame, name), None)

    def lazily(self, each: Callable[[Body], object]) -> Value:
        return Value(LAZY, (), Iterator(each, self.depth))

    def each(self, items: Value, body: Body) -> None:
        """Compiles the body for each item. It stays in the frame that it has now, wherever the items are made."""
        frame, node, line, handlers = self.frame, self.node, self.line, self.handlers

        def turn(item: Value) -> None:
            with self.inside(frame, node):
                self.line, self.handlers = line, handlers
                body(item)

        items = self.present(items)
        if isinstance(lazy := items.known, Iterator):
            if not lazy.range and (lazy.used or lazy.depth != self.depth):
                raise Declined("a generator that may be gone through twice")
            lazy.used = True
            lazy.each(turn)
        elif items.kind.sort in ("list", "seq"):
            self.count_up((self.site, "items"), lambda: self.length(items), lambda at: turn(self.item(items, at)))
        elif items.kind.sort in ("tuple", "arguments"):
            self.each(self.list_of((self.site, "tuple"), list(parts(items))), body)
        elif items.kind.sort == "mixed":
            self.each(self.narrowed(items, "text"), body)
        elif isinstance(items.known, Class) and items.known.sort == "member":
            kind = Kind("member", (), items.known)
            self.count_up(self.site, lambda: str(len(kind.of.members)), lambda at: turn(Value(kind, (at,))))
        else:
            self.each(self.library(self.method_name(items, "_iter"), items), body)

    def whole(self, value: Value) -> str:
        value = self.narrowed(value, "int")
        if value.kind.sort not in ("int", "bool"):
            raise Declined(f"{value.kind} where a whole number is needed")
        return value.word

    def integer(self, word: str) -> Value:
        return Value(INT, (word,))


def _globals(frame: Frame) -> set[str]:
    return {name for part in own_nodes(frame.node) if isinstance(part, ast.Global) for name in part.names}


class _Inside:
    """After `Declined`, the pass is left at its place."""

    __slots__ = ("before", "c")

    def __init__(self, c: Core, frame: Frame, node: ast.AST) -> None:
        self.c, self.before = c, (c.frame, c.node, c.line, c.handlers)
        c.frame, c.node = frame, node

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: type | None, *_: object) -> None:
        if not kind or not issubclass(kind, Declined):
            self.c.frame, self.c.node, self.c.line, self.c.handlers = self.before
