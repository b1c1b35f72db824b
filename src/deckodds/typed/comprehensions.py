"""Compiles comprehensions and generator expressions."""

import ast
from collections.abc import Callable
from typing import Any

from deckodds.typed import functions, tables
from deckodds.typed.calls import Body, own_nodes, scope_of
from deckodds.typed.comparisons import truth
from deckodds.typed.core import Core
from deckodds.typed.expressions import as_boolean, choose
from deckodds.typed.flow import Names, Value
from deckodds.typed.kinds import CARD, LISTS, TEXT, Declined
from deckodds.typed.memory import LONGEST
from deckodds.typed.statements import store

Comprehension = ast.GeneratorExp | ast.ListComp | ast.DictComp
_WORTH_A_TABLE = ast.Subscript | ast.Call | ast.Compare | ast.IfExp


def _generator(
    c: Core, node: Comprehension, first: Value | None = None, sift: Callable[[Value, str], None] | None = None
) -> Value:
    """`sift` takes each item with whether it is kept, where that saves a branch."""
    source = first or c.sure(node.generators[0].iter)
    if source.kind.sort in ("pile", "column", "set", "frozenset", "subsets"):
        source = c.library("started", source)
    frame = c.frame_for(c.site, node, c.frame, c.frame.in_library)

    def clauses(n: int, items: Value, body: Body) -> None:
        clause = node.generators[n]
        tests = c.once(("tests", clause), lambda: _all_of(clause))

        def turn(item: Value) -> None:
            store(c, clause.target, item)
            holds = _looked_up(c, clause, tests, item) if clause.ifs else None
            if sift and clause.ifs and n + 1 == len(node.generators) and _is_target(clause, node):
                holds = holds or as_boolean(c, tests.test)
                sift(item, c.boolean(truth(c, holds)).word)
            elif holds:
                c.branch(truth(c, holds), lambda: onward(n, item, body))
            else:
                choose(c, tests.test, lambda: onward(n, item, body), lambda: None)

        with c.inside(frame, clause):
            c.each(items, turn)

    def onward(n: int, item: Value, body: Body) -> None:
        if n + 1 < len(node.generators):
            clauses(n + 1, c.eval(node.generators[n + 1].iter), body)
        elif isinstance(node, ast.DictComp):
            body(c.tuple_of([c.eval(node.key), c.eval(node.value)]))
        else:
            body(_looked_up(c, node.generators[n], node.elt, item) or c.eval(node.elt))

    outer, left = c.frame, _left_behind(c, node)

    def each(body: Body) -> None:
        if not outer.active and left is None:
            raise Declined("a generator that is kept for later")
        c.names |= {} if outer.active else left or {}
        with c.entered(frame):
            clauses(0, source, body)

    return c.lazily(each)


def _all_of(clause: ast.comprehension) -> ast.expr:
    """Its tests, as True or False."""
    tests = ast.IfExp(ast.BoolOp(ast.And(), [*clause.ifs, ast.Constant(True)]), ast.Constant(True), ast.Constant(False))
    return ast.fix_missing_locations(ast.copy_location(tests, clause.target))


def _is_target(clause: ast.comprehension, node: Comprehension) -> bool:
    return isinstance(clause.target, ast.Name) and clause.target.id == getattr(getattr(node, "elt", None), "id", None)


def _looked_up(c: Core, clause: ast.comprehension, node: ast.expr, item: Value) -> Value | None:
    """A part that hangs on the item alone may be a table, as a function may."""
    if c.frame.in_library or item.kind not in (CARD, TEXT) or not isinstance(target := clause.target, ast.Name):
        return None

    def as_function() -> ast.Lambda | None:
        inner = list(ast.walk(node))
        if any(isinstance(part, ast.NamedExpr) for part in inner) or not any(
            isinstance(part, _WORTH_A_TABLE) for part in inner
        ):
            return None
        made = ast.Lambda(ast.arguments([], [ast.arg(target.id)], None, [], [], None, []), node)
        return ast.fix_missing_locations(ast.copy_location(made, clause.target))

    made = c.once(("as function", node), as_function)
    function = made and functions.define(c, made).known
    return tables.look_up(c, function, [item]) if function else None


def _left_behind(c: Core, node: Comprehension) -> Names | None:
    """For a generator that is part of what a function returns: that function's variables, which are now settled."""
    function = c.frame.node

    def returned() -> set[ast.AST]:
        roots = (
            [function]
            if isinstance(function, ast.Lambda)
            else [part for part in own_nodes(function) if isinstance(part, ast.Return)]
        )
        return {part for root in roots for part in ast.walk(root)}

    if not isinstance(node, ast.GeneratorExp) or node not in c.once(("returned", function), returned):
        return None
    used = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)} - scope_of(node)[0]
    return {(c.frame, name): c.read((c.frame, name)) for name in sorted(used & c.frame.local)}


def _list(c: Core, node: ast.ListComp) -> Value:
    """One that is made of one list has all the room that it needs, unless that list grows meanwhile."""
    first = c.sure(node.generators[0].iter)
    size = (
        c.length(first)
        if first.kind.sort in (*LISTS, "pile")
        else first.known.range[1].word
        if getattr(first.known, "range", None)
        else None
    )
    has_room = bool(size) and len(node.generators) == 1
    items = _generator(c, node, first, lambda item, kept: c.append(made, item, kept, has_room))
    if size and has_room:
        c.require(c.compare("ule", size, LONGEST))
    made: Value = c.new_list(c.site, room=c.plus(size, 2) if size and has_room else 16)
    c.each(items, lambda item: c.append(made, item, None, has_room))
    return made


HANDLERS: dict[type, Callable[[Core, Any], Any]] = {
    ast.GeneratorExp: _generator,
    ast.ListComp: _list,
    ast.DictComp: lambda c, node: c.library("dict", _generator(c, node)),
}
