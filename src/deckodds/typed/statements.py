"""Compiles each kind of statement."""

import ast
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from deckodds.typed import functions, objects
from deckodds.typed.calls import defaults_of
from deckodds.typed.classes import word
from deckodds.typed.core import Core
from deckodds.typed.expressions import choose, operate, operator_name, subscript, test
from deckodds.typed.flow import Dead, Meeting, Value, parts
from deckodds.typed.kinds import Declined
from deckodds.typed.memory import NOTHING_VALUE


def store(c: Core, target: ast.expr, value: Value) -> None:
    with c.inside(c.frame, target):
        match target:
            case ast.Name():
                c.bind(target.id, value)
            case ast.Attribute():
                _set_attribute(c, c.sure(target.value), target.attr, value)
            case ast.Subscript(slice=ast.Slice(step=None) as part):
                owner = c.sure(target.value)
                ends = (c.eval(end) if end else NOTHING_VALUE for end in (part.lower, part.upper))
                c.library(c.method_name(owner, "_splice"), owner, value, *ends)
            case ast.Subscript():
                _set_item(c, c.sure(target.value), c.eval(target.slice), value)
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                for inner, item in zip(targets, _unpacked(c, targets, c.present(value)), strict=True):
                    store(c, inner.value if isinstance(inner, ast.Starred) else inner, item)


def _unpacked(c: Core, targets: list[ast.expr], value: Value) -> list[Value]:
    star = next((at for at, target in enumerate(targets) if isinstance(target, ast.Starred)), None)
    if value.kind.sort == "tuple" and star is None:
        c.require("true" if len(value.kind.items) == len(targets) else "false")
        return list(parts(value))
    items = value if value.kind.sort in ("list", "seq") else c.library("list", value)
    c.require(
        c.compare("eq" if star is None else "sge", c.length(items), len(targets) - (star is not None)),
        c.python_error("ValueError"),
    )
    if star is None:
        return [c.item(items, str(at)) for at in range(len(targets))]
    after = star + 1 - len(targets)
    middle = c.library("list", c.library("list__slice", items, *map(c.constant, (star, after or None, None))))
    return [
        *(c.item(items, str(at)) for at in range(star)),
        middle,
        *(subscript(c, items, c.constant(at)) for at in range(after, 0)),
    ]


def _set_attribute(c: Core, owner: Value, name: str, value: Value) -> None:
    classes = owner.kind.of if owner.kind.sort == "object" else ()
    if not classes or any(of.sort == "record" or of.option("frozen", False) or of.method(name) for of in classes):
        raise Declined(f"a change to `{name}` of {owner.kind}")
    c.set_field(owner, name, value)


def _set_item(c: Core, owner: Value, index: Value, value: Value) -> None:
    if owner.kind.sort in ("list", "deque"):
        c.put(owner, c.inside_list(c.whole(index), c.length(owner), c.python_error("IndexError")), value)
    elif objects.is_record(owner):
        c.set_field(owner, objects.record_key(index), value)
    else:
        c.library(c.method_name(owner, "_set"), owner, index, value)


def _assign(c: Core, node: ast.Assign | ast.AnnAssign) -> None:
    if node.value:
        value = c.eval(node.value)
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            store(c, target, value)


def _augment(c: Core, node: ast.AugAssign) -> None:
    def changed(old: Value) -> Value:
        old, name, more = c.present(old), operator_name(node.op), c.eval(node.value)
        if not old.kind.is_list or old.kind.sort in ("seq", "frozenset"):
            return operate(c, name, old, more)
        c.library(c.method_name(old, f"_i{name}"), old, c.present(more))
        return old

    match node.target:
        case ast.Name(id=name):
            c.bind(name, changed(c.eval(node.target)))
        case ast.Attribute(value=written, attr=name):
            owner = c.sure(written)
            _set_attribute(c, owner, name, changed(objects.attribute(c, owner, name)))
        case ast.Subscript(value=written, slice=place):
            owner, index = c.sure(written), c.eval(place)
            _set_item(c, owner, index, changed(subscript(c, owner, index)))


def _delete(c: Core, node: ast.Delete) -> None:
    for target in node.targets:
        if isinstance(target, ast.Name) and c.owner(target.id) is c.frame and not c.frame.closure:
            c.eval(ast.copy_location(ast.Name(target.id, ast.Load()), target))
            c.names.pop((c.frame, target.id), None)
            c.mark((c.frame, target.id), 0)
            continue
        if not isinstance(target, ast.Subscript):
            raise Declined("this `del`")
        with c.inside(c.frame, target):
            owner = c.sure(target.value)
            if isinstance(part := target.slice, ast.Slice) and not part.step:
                ends = (c.eval(end) if end else NOTHING_VALUE for end in (part.lower, part.upper))
                c.library(c.method_name(owner, "_cut"), owner, *ends)
            else:
                c.library(c.method_name(owner, "pop"), owner, c.present(c.eval(part)))


def _loop(c: Core, node: ast.For | ast.While) -> None:
    frame, broken = c.frame, Meeting()

    def body() -> None:
        frame.loops.append((broken, continued := Meeting()))
        with suppress(Dead):
            c.run(node.body)
            c.go(continued)
        frame.loops.pop()
        c.arrive(continued)

    def turn(done: Meeting) -> None:
        assert isinstance(node, ast.While)
        test(c, node.test, more := Meeting(), done)
        c.arrive(more)
        body()

    with suppress(Dead):
        if isinstance(node, ast.While):
            c.loop(c.site, turn)
        else:
            c.each(c.eval(node.iter), lambda item: (store(c, node.target, item), body()))  # type: ignore[func-returns-value]
        c.run(node.orelse)
        c.go(broken)
    c.arrive(broken)


def _leave(c: Core, node: ast.Break | ast.Continue | ast.Return) -> None:
    if isinstance(node, ast.Return):
        raise c.go(c.frame.returns, c.eval(node.value) if node.value else NOTHING_VALUE)
    raise c.go(c.frame.loops[-1][isinstance(node, ast.Continue)])


def _require_no_effect(nodes: Iterable[ast.expr | None]) -> None:
    """For what Python works out at a definition, and the compiler at each use."""
    parts = (part for node in nodes if node for part in ast.walk(node) if not isinstance(node, ast.Lambda))
    if any(
        isinstance(part, ast.NamedExpr) or (isinstance(part, ast.Call) and word(part) not in ("field", "auto"))
        for part in parts
    ):
        raise Declined("a default or class attribute that calls a function, after the first chance")


def _define(c: Core, node: ast.FunctionDef) -> None:
    functions.cache_size(node)
    if c.frame is c.module:
        _require_no_effect(defaults_of(node.args).values())
    if c.frame is not c.module and node.name not in c.frame.changed and not c.frame.loops:
        c.names[c.frame, node.name] = functions.define(c, node)
    elif (c.frame, node.name) not in c.names or node.name in c.frame.changed or c.frame is not c.module:
        c.bind(node.name, functions.define(c, node))


def _declared(c: Core, node: ast.ClassDef | ast.Import | ast.ImportFrom) -> None:
    """At the top level, these have their values from the start."""
    if node not in getattr(c.module.node, "body", ()):
        raise Declined("a class or `import` that is not at the top level")
    if isinstance(node, ast.ClassDef):
        of = c.module_value(node.name).known
        defaults = (default for method, _ in of.methods.values() for default in defaults_of(method.args).values())
        factories = (
            each
            for each in of.fields.values()
            if word(each) != "field" or any(k.arg == "default" for k in each.keywords)
        )
        _require_no_effect([*of.constants.values(), *factories, *defaults])


HANDLERS: dict[type, Callable[[Core, Any], Any]] = {
    ast.Expr: lambda c, node: isinstance(node.value, ast.Constant) or c.eval(node.value),
    ast.Assign: _assign,
    ast.AnnAssign: _assign,
    ast.AugAssign: _augment,
    ast.Delete: _delete,
    ast.If: lambda c, node: choose(c, node.test, lambda: c.run(node.body), lambda: c.run(node.orelse)),
    ast.For: _loop,
    ast.While: _loop,
    ast.Break: _leave,
    ast.Continue: _leave,
    ast.Return: _leave,
    ast.FunctionDef: _define,
    ast.ClassDef: _declared,
    ast.Import: _declared,
    ast.ImportFrom: _declared,
    **dict.fromkeys([ast.Pass, ast.Global, ast.Nonlocal], lambda c, node: None),
}
