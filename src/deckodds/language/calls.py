"""Calls. A model's own functions are inlined."""

import ast
import inspect
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NoReturn

from deckodds.errors import suggestion
from deckodds.language.context import Compiler
from deckodds.language.paths import Exit
from deckodds.language.state import changed
from deckodds.language.syntax import arguments
from deckodds.language.values import Builtin, Function, Lazy, Ref, Scope, Value, children, describe, is_plain


def define(c: Compiler, node: ast.FunctionDef | ast.Lambda) -> Function:
    """Defaults are worked out once, here, as in Python."""
    positional = [*node.args.posonlyargs, *node.args.args]
    written = [
        *zip(positional[len(positional) - len(node.args.defaults) :], node.args.defaults, strict=True),
        *zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True),
    ]
    return Function(node, c.site.scope, tuple((arg.arg, c.eval(default)) for arg, default in written if default))


def call(
    c: Compiler, function: Value, args: Sequence[Value], keywords: Mapping[str, Value], held: int | None = None
) -> Value:
    """Values past `held` in `c.held` are needed only until the arguments have their names."""
    if isinstance(function, Function):
        return _inline(c, function, _bind(c, function, args, keywords), held)
    if not isinstance(function, Builtin):
        hint = "a variable of yours may hide the function of the same name"
        raise c.error(f"{describe(c.read(function))} cannot be called", hint)
    if not _accepts(function, len(args), tuple(keywords)):
        raise c.error(f"`{function.name}` cannot take these arguments", f"write `{function.usage}`")
    return function.run(c, *args, **keywords)


@lru_cache(maxsize=1024)
def _accepts(function: Builtin, count: int, keywords: tuple[str, ...]) -> bool:
    try:
        inspect.signature(function.run).bind(*[None] * (count + 1), **dict.fromkeys(keywords))
    except TypeError:
        return False
    return True


def _name(function: Function) -> str:
    return f"`{function.node.name}`" if isinstance(function.node, ast.FunctionDef) else "this lambda"


def _bind(c: Compiler, function: Function, args: Sequence[Value], keywords: Mapping[str, Value]) -> dict[str, Value]:
    declared = function.node.args
    names = [arg.arg for arg in arguments(declared)]
    most = len(declared.posonlyargs) + len(declared.args)
    if len(args) > most:
        raise c.error(f"{_name(function)} takes {most} argument{'s' * (most != 1)}, but is given {len(args)}")
    bound = dict(zip(names, args, strict=False))
    for name, value in keywords.items():
        if name not in names[len(declared.posonlyargs) :]:
            raise c.error(f"{_name(function)} has no argument `{name}`", suggestion(name, names, "`"))
        if name in bound:
            raise c.error(f"{_name(function)} is given `{name}` twice")
        bound[name] = value
    bound = dict(function.defaults) | bound
    for name in names:
        if name not in bound:
            raise c.error(f"{_name(function)} needs a value for `{name}`")
    return bound


def _inline(c: Compiler, function: Function, bound: Mapping[str, Value], held: int | None) -> Value:
    node = function.node
    if any(node is active for active, _ in c.site.calling):
        raise c.declined(
            f"{_name(function)} calls itself, and the compiler does not take recursion", "use a `while` loop"
        )
    if held is not None:
        del c.held[held:]
    c.step(10)
    escapes = False

    def body(exit: Exit) -> None:
        def give(value: Value) -> NoReturn:
            nonlocal escapes
            escapes = escapes or holds_scope(c, value)
            c.names[result, 0] = value
            c.leave(exit)

        c.names.update({(frame, name): value for name, value in bound.items()})
        scope = Scope(frame, c.source.names_of(node), function.scope)
        with changed(c.site, scope=scope, calling=[*c.site.calling, (node, give)], loops=[]):
            if isinstance(node, ast.Lambda):
                give(c.eval(node.body))
            c.run(node.body)
            give(None)

    with c.frame() as result:
        with c.frame() as frame:
            ends = c.gather(body)
        if escapes:
            c.frames.add(frame)
        c.join(ends)
    if not escapes:
        for name in c.source.names_of(node).local:
            c.names.pop((frame, name), None)
    return c.result((result, 0))


def holds_scope(c: Compiler, value: Value) -> bool:
    """Whether a returned value may still need the variables of the call."""
    stack = [value]
    seen: set[int] = set()
    while stack:
        inner = stack.pop()
        if isinstance(inner, Function | Lazy):
            return True
        if isinstance(inner, Ref):
            stack += [c.heap.cells[cell].content for cell in inner.cells if cell not in seen]
            seen.update(inner.cells)
        elif not is_plain(inner):
            stack += children(inner)
    return False
