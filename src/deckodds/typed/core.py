"""The state of one pass, and how it calls functions and goes through items."""

import ast
from collections.abc import Callable, Iterator as Iterates, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from deckodds.model_text import ModelText
from deckodds.typed.calls import Body, Builtin, Frame, Function, Iterator, bind, names_in, own_nodes, scope_of
from deckodds.typed.classes import Class
from deckodds.typed.flow import UNKNOWN, Dead, Meeting, Value, parts
from deckodds.typed.kinds import DICTS, INT, Declined, Kind, Knowledge
from deckodds.typed.memory import NOTHING_VALUE, Memory

_DEEPEST_CALL = 60
_CHANGES = "append extend insert remove pop clear sort reverse add discard update _set _del _iadd _ior _iand _isub"
_NO_TEXT = ast.Pass()
LAZY = Kind("iterator")


@dataclass(frozen=True)
class Language:
    """The parts of the compiler that call each other."""

    handlers: Mapping[type, Callable[["Core", Any], Any]]
    outside: Callable[["Core", str, bool], Value]
    """The value of a name that no frame binds, in the model or else in the library."""
    construct: Callable[["Core", Class, Sequence[Value], Mapping[str, Value]], Value]
    look_up: Callable[["Core", Function, Sequence[Value]], Value | None]
    library: Mapping[str, ast.FunctionDef]


class Impure(Exception):
    """A function that was to be a table does something, or reads what a play may change."""


class Core(Memory):
    def __init__(self, learnt: Knowledge, language: Language, text: ModelText, tree: ast.Module) -> None:
        super().__init__(learnt)
        self.language, self.text = language, text
        self.node: ast.AST = tree
        """The one that is being compiled."""
        self.line: ast.AST = tree
        """The same, but never inside the library."""
        self.frame = self.module = self.frame_for(None, tree, None)
        self.library_frame = self.frame_for("library", _NO_TEXT, None, in_library=True)
        self.module.active = True
        self.is_tabling = False
        self.worked_out: dict[Any, str] = {}
        """The address of each function's table."""
        self.facts: dict[Any, int] = {}
        self.asks: list[Any] = []
        self.constants: Mapping[str, Any] = {}
        self.params: Mapping[str, Any] = {}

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

    def bind(self, name: str, value: Value) -> None:
        owner = self.owner(name) or self.module
        if owner is not self.frame:
            self.stored(value)
        if owner is self.module:
            self.has_effect()
        is_first_and_last = name not in owner.changed and owner is self.frame
        if is_first_and_last and (owner.in_library or (not value.words and not owner.loops)) and not value.words:
            self.names[owner, name] = value
        else:
            self.assign((owner, name), self.site, value)

    def callable(self, function: Function | Builtin | Class) -> Value:
        words = () if isinstance(function, Builtin) else (str(function.number),)
        return Value(Kind("function", (), frozenset([function])), words, function)

    def function(self, node: ast.FunctionDef | ast.Lambda, frame: Frame, owner: Class | None = None) -> Value:
        """One that uses no name of the functions around it is as good as one at the top level."""
        used = self.once(("uses", node), lambda: names_in(node))
        around: Frame | None = frame
        while around and around.outer and not used & around.local:
            around = around.outer
        frame = around if around and not around.outer else frame
        key = "function", node, frame
        return self.callable(self.once(key, lambda: Function(node, frame, self.number(key), owner)))

    def library(self, name: str, *args: Value, **keywords: Value) -> Value:
        """Calls a function of `library.txt`."""
        if name not in self.language.library:
            raise Declined(f"`{name.partition('_')[2].strip('_')}` of {args[0].kind}")
        return self.call(self.function(self.language.library[name], self.library_frame), args, keywords)

    def method_name(self, owner: Value, name: str) -> str:
        """That of the library's function for this method."""
        sort = owner.kind.sort
        like = {"frozenset": "set", "deque": "list", "seq": "list", **dict.fromkeys(DICTS, "dict")}.get(sort, sort)
        is_fixed = sort in ("seq", "frozenset") and name in _CHANGES.split()
        return f"{sort}_{name}" if f"{sort}_{name}" in self.language.library or is_fixed else f"{like}_{name}"

    def call(self, function: Value, args: Sequence[Value] = (), keywords: Mapping[str, Value] | None = None) -> Value:
        function = self.present(function)
        if function.kind.sort != "function":
            raise Declined(f"a call of {function.kind}")
        if len(function.kind.of) == 1:
            return self._call(next(iter(function.kind.of)), args, keywords or {})
        arms = {each.number: partial(self._call, each, args, keywords or {}) for each in function.kind.of}
        return self.switch(function.word, arms)

    def switch(self, word: str, arms: Mapping[int, Callable[[], Value]]) -> Value:
        """The word is one of these numbers."""
        (number, arm), *others = sorted(arms.items(), key=lambda pair: pair[0])
        if not others:
            return arm()
        chosen: Value = self.branch(self.compare("eq", word, number), arm, lambda: self.switch(word, dict(others)))
        return chosen

    def _call(
        self, function: Function | Builtin | Class, args: Sequence[Value], keywords: Mapping[str, Value]
    ) -> Value:
        if isinstance(function, Builtin):
            return function.run(*args, **keywords)
        if isinstance(function, Class):
            return self.language.construct(self, function, args, keywords)
        if not keywords and (looked_up := self.language.look_up(self, function, args)):
            return looked_up
        return self.inlined(function, args, keywords)

    def has_effect(self) -> None:
        if self.is_tabling:
            raise Impure

    def inlined(self, function: Function, args: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        node, outer = function.node, function.frame
        caller: Frame | None = self.frame
        for depth in range(_DEEPEST_CALL + 1):
            if caller and ((caller.node is node and not outer.in_library) or depth == _DEEPEST_CALL):
                raise Declined("recursion")
            caller = caller and caller.caller
        if function.is_inner and not outer.active:
            raise Declined("an inner function that is kept for later")
        bound, defaults, rest = bind(node.args, args, keywords)
        bound |= {name: self.fixed(default, outer) for name, default in defaults.items()}
        if node.args.vararg:
            bound[node.args.vararg.arg] = (
                Value(Kind("arguments"), (), UNKNOWN, tuple(rest)) if outer.in_library else self.tuple_of(rest)
            )
        frame = self.frame_for((*self.site, function), node, outer, outer.in_library)
        frame.owner = function.owner
        if self.once(
            ("yields", node), lambda: any(isinstance(part, ast.Yield | ast.YieldFrom) for part in own_nodes(node))
        ):
            return self.lazily(lambda body: self._inline(frame, node, bound, body))
        return self._inline(frame, node, bound, None)

    def fixed(self, node: ast.expr, frame: Frame) -> Value:
        """What Python works out once, such as a default. It is worked out at each use, so it must be a constant."""
        with self.inside(frame):
            value: Value = self.eval(node)
        if value.known is UNKNOWN and value.kind.sort not in ("member", "category"):
            raise Declined("a default or class attribute that is not a constant")
        return value

    def _inline(
        self, frame: Frame, node: ast.FunctionDef | ast.Lambda, bound: Mapping[str, Value], consumer: Body | None
    ) -> Value:
        if frame.active:
            raise Declined("recursion")
        frame.returns, frame.loops, frame.consumer = Meeting(), [], consumer
        with self.entered(frame):
            with suppress(Dead):
                for name, value in bound.items():
                    if name in frame.changed:
                        self.assign((frame, name), None, value)
                    else:
                        self.names[frame, name] = value
                if isinstance(node, ast.Lambda):
                    raise self.go(frame.returns, self.eval(node.body))
                self.run(node.body)
                self.go(frame.returns, NOTHING_VALUE)
            result: Value = self.arrive(frame.returns)
        return result

    @contextmanager
    def entered(self, frame: Frame) -> Iterates[None]:
        for name in frame.local:
            self.names.pop((frame, name), None)
            self.mark((frame, name), 0)
        frame.active = True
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
        frame, node, line = self.frame, self.node, self.line

        def turn(item: Value) -> None:
            with self.inside(frame, node):
                self.line = line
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
        elif isinstance(items.known, Class) and items.known.sort == "member":
            kind = Kind("member", (), items.known)
            self.count_up(self.site, lambda: str(len(kind.of.fields)), lambda at: turn(Value(kind, (at,))))
        else:
            self.each(self.library(self.method_name(items, "_iter"), items), body)

    def whole(self, value: Value) -> str:
        value = self.present(value)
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
        self.c, self.before = c, (c.frame, c.node, c.line)
        c.frame, c.node = frame, node

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is not Declined:
            self.c.frame, self.c.node, self.c.line = self.before
