"""Compiles each kind of statement."""

import ast
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from deckodds.typed import objects
from deckodds.typed.comparisons import equal, identical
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
            case ast.Subscript(slice=ast.Slice(lower=None, upper=None, step=None)):
                owner = c.sure(target.value)
                c.library(c.method_name(owner, "_refill"), owner, value)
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
    c.require(c.compare("eq" if star is None else "sge", c.length(items), len(targets) - (star is not None)))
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
        c.put(owner, c.inside_list(c.whole(index), c.length(owner)), value)
    elif owner.kind.sort == "object" and next(iter(owner.kind.of)).sort == "record":
        c.set_field(owner, objects.record_key(owner, index), value)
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
        if not isinstance(target, ast.Subscript):
            raise Declined("`del` of a name")
        with c.inside(c.frame, target):
            owner = c.sure(target.value)
            if isinstance(part := target.slice, ast.Slice) and not part.step:
                ends = (c.eval(end) if end else NOTHING_VALUE for end in (part.lower, part.upper))
                c.library(c.method_name(owner, "_cut"), owner, *ends)
            else:
                c.library(c.method_name(owner, "pop"), owner, c.eval(part))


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


def _fail(c: Core, _: object = None) -> None:
    raise c.give_up()


def _define(c: Core, node: ast.FunctionDef) -> None:
    if node.decorator_list:
        raise Declined("a decorator")
    if (c.frame, node.name) not in c.names or node.name in c.frame.changed:
        c.bind(node.name, c.function(node, c.frame))


def _declared(c: Core, node: ast.ClassDef | ast.Import | ast.ImportFrom) -> None:
    """At the top level, these have their values from the start."""
    if node not in getattr(c.module.node, "body", ()):
        raise Declined("a class or `import` that is not at the top level")


def _match(c: Core, node: ast.Match) -> None:
    subject, end = c.held(c.eval(node.subject)), Meeting()
    with suppress(Dead):
        for case in node.cases:
            missed = Meeting()
            with suppress(Dead):
                _pattern(c, case.pattern, subject, missed)
                test(c, case.guard or ast.Constant(True), fits := Meeting(), missed)
                c.arrive(fits)
                c.run(case.body)
                c.go(end)
            c.arrive(missed)
        c.go(end)
    c.arrive(end)


def _pattern(c: Core, pattern: ast.pattern, value: Value, missed: Meeting) -> None:
    fits = Meeting()
    with c.inside(c.frame, pattern):
        match pattern:
            case ast.MatchValue():
                c.fork(equal(c, value, c.eval(pattern.value)), fits, missed)
            case ast.MatchSingleton():
                c.fork(identical(c, value, c.constant(pattern.value)), fits, missed)
            case ast.MatchAs():
                if pattern.pattern:
                    _pattern(c, pattern.pattern, value, missed)
                if pattern.name:
                    c.bind(pattern.name, value)
                c.go(fits)
            case ast.MatchOr():
                with suppress(Dead):
                    for each in pattern.patterns:
                        other = Meeting()
                        with suppress(Dead):
                            _pattern(c, each, value, other)
                            c.go(fits)
                        c.arrive(other)
                    c.go(missed)
            case ast.MatchSequence(patterns=inner) if not any(
                isinstance(each, ast.MatchStar) for each in inner
            ) and value.kind.sort in ("tuple", "list", "seq"):
                value = c.present(value)
                is_tuple = value.kind.sort == "tuple"
                length = c.constant(len(value.kind.items)) if is_tuple else c.integer(c.length(value))
                c.fork(equal(c, length, c.constant(len(inner))), long_enough := Meeting(), missed)
                c.arrive(long_enough)
                for at, each in enumerate(inner):
                    _pattern(c, each, subscript(c, value, c.constant(at)), missed)
                c.go(fits)
            case _:
                raise Declined("this pattern")
    c.arrive(fits)


HANDLERS: dict[type, Callable[[Core, Any], Any]] = {
    ast.Expr: lambda c, node: isinstance(node.value, ast.Constant) or c.eval(node.value),
    ast.Assign: _assign,
    ast.AnnAssign: _assign,
    ast.AugAssign: _augment,
    ast.Delete: _delete,
    ast.If: lambda c, node: choose(c, node.test, lambda: c.run(node.body), lambda: c.run(node.orelse)),
    ast.Assert: lambda c, node: choose(c, node.test, lambda: None, lambda: _fail(c)),
    ast.Raise: _fail,
    ast.For: _loop,
    ast.While: _loop,
    ast.Break: _leave,
    ast.Continue: _leave,
    ast.Return: _leave,
    ast.Match: _match,
    ast.FunctionDef: _define,
    ast.ClassDef: _declared,
    ast.Import: _declared,
    ast.ImportFrom: _declared,
    **dict.fromkeys([ast.Pass, ast.Global, ast.Nonlocal], lambda c, node: None),
}
