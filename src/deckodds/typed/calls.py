"""What a model can call. A call is compiled in place, so a function may take different types at each."""

import ast
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from deckodds.plain.scopes import bound_names
from deckodds.typed.flow import Meeting, Value
from deckodds.typed.kinds import Declined, Kind

Body = Callable[[Value], object]


@dataclass(eq=False)
class Frame:
    """One place at which a function is called. It is the same object in every pass."""

    node: ast.AST
    outer: "Frame | None"
    """Where names that it does not bind are looked for."""
    caller: "Frame | None"
    local: frozenset[str]
    changed: frozenset[str]
    """The names that are set anywhere but at the call."""
    in_library: bool
    owner: Any = None
    """The class of a method."""
    returns: Meeting = field(default_factory=Meeting)
    loops: list[tuple[Meeting, Meeting]] = field(default_factory=list)
    consumer: Body | None = None
    """What a `yield` hands its item to."""
    active: bool = False
    routine: Any = None
    """The recursive function in whose native code it is, if any."""
    closure: Value | None = None
    """The object that holds what a kept function took from those around it."""


@dataclass(eq=False)
class Function:
    node: ast.FunctionDef | ast.Lambda
    frame: Frame
    number: int
    owner: Any = None
    captured: frozenset[str] | None = None
    """For an inner function that is kept: the names that its object holds. Its word is that object's address."""

    @property
    def family(self) -> "Function":
        return self

    @property
    def is_inner(self) -> bool:
        return self.frame.outer is not None


@dataclass(eq=False)
class Builtin:
    """Is compiled by Python code, from the arguments and keywords."""

    run: Callable[..., Value]
    number: int = 0
    is_inner: bool = True
    form: Callable[[Any, ast.Call], Value] | None = None
    """Compiles a call from its text instead."""
    name: str = ""


@dataclass
class Iterator:
    """Items that are made as they are wanted. They can be gone through in one place only."""

    each: Callable[[Body], object]
    depth: int
    used: bool = False
    range: Sequence[Value] = ()
    """A range can be gone through again."""


def own_nodes(root: ast.AST) -> list[ast.AST]:
    """Those that bind names in this scope, or may hold such."""
    found, stack = [], list(ast.iter_child_nodes(root))
    while stack:
        found.append(node := stack.pop())
        if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            stack += [part.target for part in ast.walk(node) if isinstance(part, ast.NamedExpr)]
        elif not isinstance(node, ast.FunctionDef | ast.Lambda | ast.ClassDef):
            stack += ast.iter_child_nodes(node)
    return found


def names_in(root: ast.FunctionDef | ast.Lambda, with_defaults: bool = True) -> set[str]:
    """Those that it may take from the functions around it."""

    def among(nodes: Iterable[ast.AST]) -> set[str]:
        parts = [part for node in nodes for part in ast.walk(node)]
        return {
            name
            for part in parts
            for name in (
                [part.id] if isinstance(part, ast.Name) else part.names if isinstance(part, ast.Nonlocal) else ()
            )
        }

    inside = among(root.body if isinstance(root.body, list) else [root.body]) - scope_of(root)[0]
    return inside | among(defaults_of(root.args).values() if with_defaults else ())


def scope_of(node: ast.AST) -> tuple[frozenset[str], frozenset[str]]:
    """The local names, and those of them that may be set again."""
    if isinstance(node, ast.ListComp | ast.DictComp | ast.GeneratorExp):
        names = frozenset(bound_names(part for clause in node.generators for part in ast.walk(clause.target)))
        return names, names
    own = own_nodes(node)
    declared = {name for part in own if isinstance(part, ast.Global | ast.Nonlocal) for name in part.names}
    shared = {name for part in ast.walk(node) if isinstance(part, ast.Global | ast.Nonlocal) for name in part.names}
    counts = bound_names(own)
    return frozenset(counts) - declared, frozenset(name for name in counts if counts[name] > 1) | shared


def defaults_of(declared: ast.arguments) -> dict[str, ast.expr]:
    last = [*declared.posonlyargs, *declared.args][::-1][: len(declared.defaults)][::-1]
    pairs = zip([*last, *declared.kwonlyargs], [*declared.defaults, *declared.kw_defaults], strict=True)
    return {arg.arg: default for arg, default in pairs if default}


def bind(
    declared: ast.arguments, args: Sequence[Value], keywords: Mapping[str, Value]
) -> tuple[dict[str, Value], dict[str, ast.expr], Sequence[Value]]:
    """The arguments by name, the defaults that are needed, and what is left for `*args`."""
    positional, defaults = [arg.arg for arg in (*declared.posonlyargs, *declared.args)], defaults_of(declared)
    names = positional + [arg.arg for arg in declared.kwonlyargs]
    bound = dict(zip(positional, args, strict=False))
    too_many = len(args) > len(positional) and not declared.vararg
    others = {name: value for name, value in keywords.items() if name not in names}
    if too_many or (others and not declared.kwarg) or keywords.keys() & bound.keys():
        raise Declined("these arguments")
    bound |= {name: value for name, value in keywords.items() if name in names}
    if declared.kwarg:
        bound[declared.kwarg.arg] = Value(Kind("keywords"), (), others)
    if set(names) - bound.keys() - defaults.keys():
        raise Declined("these arguments")
    return bound, {name: defaults[name] for name in names if name not in bound}, args[len(positional) :]
