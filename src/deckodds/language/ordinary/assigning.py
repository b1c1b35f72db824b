"""Assignments and `del`, for every kind of target."""

import ast

from deckodds.ir.build import at_most, integer, subtract
from deckodds.ir.expr import Expr
from deckodds.language import access, expect, names, sequences
from deckodds.language.context import Compiler
from deckodds.language.ordinary import counters, dicts, lists, operators, shuffles
from deckodds.language.values import Dict, Ref, Seq, Value


def assign(c: Compiler, target: ast.expr, value: Value) -> None:
    match target:
        case ast.Tuple(elts=targets) | ast.List(elts=targets) if any(isinstance(t, ast.Starred) for t in targets):
            _unpack(c, targets, lists.in_turn(c, value))
        case ast.Subscript(slice=ast.Slice() as ends):
            owner = _list(c, c.eval(target.value))
            start, stop = _ends(c, ends)
            lists.set_slice(c, owner, start, stop, lists.in_turn(c, value))
        case ast.Subscript():
            _store(c, c.eval(target.value), c.eval(target.slice), value)
        case _:
            names.assign(c, target, value)


def _unpack(c: Compiler, targets: list[ast.expr], seq: Seq) -> None:
    size, star = sequences.length(seq), [isinstance(target, ast.Starred) for target in targets].index(True)
    c.check(
        at_most(integer(len(targets) - 1), size),
        f"there are {len(targets) - 1} names, but the number of items is ",
        size,
    )
    positions = [
        integer(n) if n <= star else subtract(size, integer(len(targets) - n)) for n in range(len(targets) + 1)
    ]
    rest = c.new(sequences.sliced(c, seq, positions[star], positions[star + 1], 1))
    items = [rest if n == star else sequences.item_at(c, seq, positions[n]) for n in range(len(targets))]
    for target, item in zip(targets, items, strict=True):
        assign(c, target.value if isinstance(target, ast.Starred) else target, item)


def _list(c: Compiler, owner: Value) -> Ref:
    found = c.heap.read(ref := expect.present(c, owner))
    if not isinstance(ref, Ref) or not (shuffles.peek(c, ref) or (isinstance(found, Seq) and found.flavor == "list")):
        raise expect.wrong(c, "what is changed", "a list", found)
    return ref


def _ends(c: Compiler, node: ast.Slice) -> tuple[Expr | None, Expr | None]:
    start, stop, step = access.slice_ends(c, node)
    if step != 1:
        raise c.declined("the compiler does not change a slice that has a step")
    return start, stop


def _store(c: Compiler, owner: Value, index: Value, value: Value) -> None:
    if isinstance(expect.content(c, owner), Dict):
        dicts.store(c, expect.present(c, owner), index, value)
    else:
        names.set_item(c, owner, index, value)


def augment(c: Compiler, node: ast.AugAssign) -> None:
    target = node.target
    if isinstance(target, ast.Name):
        names.bind(c, target.id, operators.in_place(c, node.op, c.eval(target), c.eval(node.value)))
    elif isinstance(target, ast.Subscript):
        owner, index = c.eval(target.value), c.eval(target.slice)
        found = c.read(owner)
        if isinstance(found, counters.Counts) and isinstance(owner, Ref) and isinstance(node.op, ast.Add):
            more = c.eval(node.value)
            if c.read(owner) != found:
                raise c.declined("this Counter changes while a count is worked out")
            counters.add(c, owner, index, more)
        else:
            c.held.append(old := access.subscript(c, owner, index))
            before = c.read(owner)
            new = operators.in_place(c, node.op, old, c.eval(node.value))
            if (
                new is not old
                or not isinstance(new, Ref)
                or not isinstance(before, Seq)
                or _has_moved(c, owner, before)
            ):
                _store(c, owner, index, new)
    c.describer.assigned(c, node)


def _has_moved(c: Compiler, owner: Value, before: Seq) -> bool:
    """Whether a written-out list has been changed, so that an item which changed in place must still be stored."""
    return isinstance(before.items, tuple) and c.read(owner) != before


def annotated(c: Compiler, node: ast.AnnAssign) -> None:
    if node.value:
        plain = ast.copy_location(ast.Assign([node.target], node.value), node)
        c.language.handlers[ast.Assign](c, plain)
    elif not isinstance(node.target, ast.Name):
        raise c.declined("the compiler does not take this annotation")


def named(c: Compiler, node: ast.NamedExpr) -> Value:
    value = c.eval(node.value)
    c.permit("change anything", c.site.scope.key(node.target.id)[0])
    names.bind(c, node.target.id, value)
    return value


def delete(c: Compiler, node: ast.Delete) -> None:
    for target in node.targets:
        if not isinstance(target, ast.Subscript):
            raise c.declined("the compiler takes `del` only of an item or a slice")
        owner = c.eval(target.value)
        if isinstance(target.slice, ast.Slice):
            ref, ends = _list(c, owner), _ends(c, target.slice)
            if held := shuffles.peek(c, ref):
                shuffles.delete(c, ref, held, *ends)
            else:
                lists.set_slice(c, ref, *ends, Seq("list", ()))
        elif isinstance(c.heap.read(owner), Dict):
            dicts.pop(c, owner, c.eval(target.slice))
        else:
            shuffles.pop(c, _list(c, owner), c.eval(target.slice))
