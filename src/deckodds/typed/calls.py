"""What a model can call. Every call is compiled in place, so a function may take different types at each."""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from deckodds.plain.scopes import bound_names
from deckodds.typed.flow import Meeting, Value
from deckodds.typed.kinds import Declined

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


@dataclass(eq=False)
class Function:
    node: ast.FunctionDef | ast.Lambda
    frame: Frame
    number: int
    owner: Any = None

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


def names_in(root: ast.AST) -> set[str]:
    """Those that it may take from the functions around it."""
    nodes = list(ast.walk(root))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    if isinstance(root, ast.FunctionDef | ast.Lambda):
        defaults = (default for default in (*root.args.defaults, *root.args.kw_defaults) if default)
        names = names - scope_of(root)[0] | {name for default in defaults for name in names_in(default)}
    return names | {name for node in nodes if isinstance(node, ast.Nonlocal) for name in node.names}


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


def bind(
    declared: ast.arguments, args: Sequence[Value], keywords: Mapping[str, Value]
) -> tuple[dict[str, Value], dict[str, ast.expr], Sequence[Value]]:
    """The arguments by name, the defaults that are needed, and what is left for `*args`."""
    positional = [arg.arg for arg in (*declared.posonlyargs, *declared.args)]
    names = positional + [arg.arg for arg in declared.kwonlyargs]
    bound = dict(zip(positional, args, strict=False))
    defaults = dict(zip(reversed(positional), reversed(declared.defaults), strict=False))
    defaults |= {
        arg.arg: default for arg, default in zip(declared.kwonlyargs, declared.kw_defaults, strict=True) if default
    }
    too_many = len(args) > len(positional) and not declared.vararg
    if too_many or declared.kwarg or keywords.keys() - set(names) or keywords.keys() & bound.keys():
        raise Declined("these arguments")
    bound |= keywords
    if set(names) - bound.keys() - defaults.keys():
        raise Declined("these arguments")
    return bound, {name: defaults[name] for name in names if name not in bound}, args[len(positional) :]
