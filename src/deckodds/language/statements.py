"""Compiles each kind of statement."""

import ast

from deckodds.ir.build import make
from deckodds.language import access, calls, expect, names, sequences
from deckodds.language.context import Compiler, Handler
from deckodds.language.expressions import test
from deckodds.language.iteration import as_seq, for_each, runs_code
from deckodds.language.loops import repeat
from deckodds.language.paths import Exit
from deckodds.language.state import changed
from deckodds.language.values import Lazy, Ref, Seq, Value


def _assign(c: Compiler, node: ast.Assign) -> None:
    value = c.eval(node.value)
    for target in node.targets:
        c.language.assign(c, target, value)
    c.describer.assigned(c, node)


def _augment(c: Compiler, node: ast.AugAssign) -> None:
    target = node.target
    if isinstance(target, ast.Name):
        names.bind(c, target.id, in_place(c, node.op, c.eval(target), c.eval(node.value)))
    elif isinstance(target, ast.Subscript):
        owner, index = c.eval(target.value), c.eval(target.slice)
        old = access.subscript(c, owner, index)
        c.held.append(old)
        new = in_place(c, node.op, old, c.eval(node.value))
        if new is not old or not isinstance(new, Ref) or not isinstance(c.read(owner), Seq):
            names.set_item(c, owner, index, new)
    c.describer.assigned(c, node)


def in_place(c: Compiler, operator: ast.operator, left: Value, right: Value) -> Value:
    """`+=` and `-=` change a pile for all its names, as `+=` and `*=` do a list."""
    target = expect.present(c, left)
    if not isinstance(target, Ref):
        return c.language.operate(c, operator, target, right)
    is_list = c.heap.is_list(target.cells[0])
    if is_list and isinstance(operator, ast.Add):
        if runs_code(right) or (
            isinstance(right, Lazy) and right.kind in ("zip", "view")
        ):  # It may read the list that it is filling.
            for_each(c, right, lambda item: sequences.extend(c, target, Seq("list", (item,))))
        else:
            more = as_seq(c, right, "what is added to a list")
            sequences.extend(c, target, sequences.ordered(c, more, "added to a list"))
        return target
    result = c.language.operate(c, operator, target, right)
    if isinstance(operator, ast.Mult) and not is_list:
        return result
    c.write(target, c.read(result))
    return target


def _if(c: Compiler, node: ast.If) -> None:
    c.branch(test(c, [node.test]), lambda: c.run(node.body), lambda: c.run(node.orelse))


def _body(c: Compiler, node: ast.For | ast.While, broken: Exit) -> None:
    def run(continued: Exit) -> None:
        with changed(c.site, loops=[*c.site.loops, (broken, continued)]):
            c.run(node.body)

    c.until_exit(run)


def for_loop(c: Compiler, node: ast.For, items: Value) -> None:
    def run(broken: Exit) -> None:
        def turn(item: Value) -> None:
            c.language.assign(c, node.target, item)
            _body(c, node, broken)

        for_each(c, items, turn)
        c.run(node.orelse)

    c.until_exit(run)


def _while(c: Compiler, node: ast.While) -> None:
    def run(broken: Exit) -> None:
        def turn(done: Exit) -> None:
            c.leave_if(make("not", test(c, [node.test])), done)
            _body(c, node, broken)

        c.until_exit(lambda done: repeat(c, lambda: turn(done)))
        c.run(node.orelse)

    c.until_exit(run)


def _return(c: Compiler, node: ast.Return) -> None:
    _, give = c.site.calling[-1]
    give(c.eval(node.value) if node.value else None)


def _expression(c: Compiler, node: ast.Expr) -> None:
    c.eval(node.value)


HANDLERS: dict[type, Handler] = {
    ast.Expr: _expression,
    ast.Assign: _assign,
    ast.AugAssign: _augment,
    ast.If: _if,
    ast.For: lambda c, node: for_loop(c, node, c.eval(node.iter)),
    ast.While: _while,
    ast.Break: lambda c, _: c.leave(c.site.loops[-1][0]),
    ast.Continue: lambda c, _: c.leave(c.site.loops[-1][1]),
    ast.Return: _return,
    ast.FunctionDef: lambda c, node: names.bind(c, node.name, calls.define(c, node)),
    ast.Pass: lambda c, node: None,
    ast.Global: lambda c, node: None,
}
