"""Operators and subscripts, for every kind of value."""

import ast

from deckodds.ir.build import make
from deckodds.ir.expr import Expr
from deckodds.language import access, arithmetic, comparisons, expect, statements
from deckodds.language.context import Compiler
from deckodds.language.ordinary import chances, lists, numbers, sets, shuffles
from deckodds.language.ordinary.calling import unordered
from deckodds.language.ordinary.classes import Maker, Member, NamedTuple, as_number
from deckodds.language.ordinary.counters import Counts
from deckodds.language.ordinary.dicts import DictView
from deckodds.language.ordinary.tables import tabled
from deckodds.language.values import Dict, Maybe, Ref, Seq, Value, is_a, is_number

_ORDERS = ast.Lt | ast.LtE | ast.Gt | ast.GtE


def operate(c: Compiler, sign: ast.operator, left: Value, right: Value) -> Value:
    left, right = as_number(c, left), as_number(c, right)
    if isinstance(sign, ast.Add) and (both := shuffles.joined(c, left, right)):
        return c.new(both)
    if sets.is_set(expect.content(c, left)):
        return sets.combined(c, sign, left, right)
    if type(sign) in numbers.BITWISE or isinstance(sign, ast.LShift | ast.RShift):
        return numbers.bitwise(c, sign, left, right)
    return arithmetic.operate(c, sign, left, right)


def in_place(c: Compiler, sign: ast.operator, left: Value, right: Value) -> Value:
    target = expect.present(c, left)
    found = c.heap.read(target)
    if isinstance(target, Ref) and sets.is_set(found):
        c.write(target, c.read(sets.combined(c, sign, target, right)))
    elif isinstance(target, Ref) and isinstance(sign, ast.Add) and isinstance(found, Seq | shuffles.Shuffled):
        shuffles.extend(c, target, right)
    else:
        c.read(target)  # A shuffled list becomes a written-out one.
        return statements.in_place(c, sign, target, right)
    return target


def compare(c: Compiler, sign: ast.cmpop, left: Value, right: Value) -> Expr:
    a, b = c.heap.read(left), c.heap.read(right)
    if (is_number(a) or is_number(b)) and isinstance(sign, _ORDERS | ast.Eq | ast.NotEq):
        left, right = as_number(c, left), as_number(c, right)
    if isinstance(sign, ast.In | ast.NotIn):
        right = b.counted if isinstance(b, Counts) else unordered(c, right)
    elif isinstance(sign, ast.Is | ast.IsNot) and _are_unique(a, b):
        sign = ast.Eq() if isinstance(sign, ast.Is) else ast.NotEq()
    elif isinstance(sign, _ORDERS):
        if sets.is_set(a) and sets.is_set(b):
            return sets.compared(c, sign, a, b)
        for found, owner, other, signs in ((a, left, right, ast.Lt | ast.LtE), (b, right, left, ast.Gt | ast.GtE)):
            if isinstance(found, chances.Uniform) and isinstance(owner, Ref):
                below = chances.is_below(c, owner, other)
                return below if isinstance(sign, signs) else make("not", below)
    return comparisons.compare(c, sign, left, right)


def _are_unique(*values: Value) -> bool:
    """Whether they are equal only if they are one object."""
    held = [value.value if isinstance(value, Maybe) else value for value in values]
    return all(isinstance(value, Member) for value in held) or all(is_a(value, "bool") for value in held)


def subscript(c: Compiler, node: ast.Subscript) -> Value:
    held = len(c.held)
    owner = c.eval(node.value)
    if isinstance(node.slice, ast.Slice):
        return _slice(c, owner, *access.slice_ends(c, node.slice))
    item = item_of(c, owner, c.eval(node.slice))
    del c.held[held:]
    return item


def _slice(c: Compiler, owner: Value, start: Expr | None, stop: Expr | None, step: int) -> Value:
    found = c.heap.read(owner)
    if isinstance(found, shuffles.Shuffled) and isinstance(owner, Ref) and step == 1:
        return shuffles.sliced(c, owner, found, start, stop)
    if is_a(found, "text"):
        return tabled(c, "a slice of a text", lambda text, low, high: text[low:high:step], found, start, stop)
    return access.slice_of(c, found.items(c) if isinstance(found, NamedTuple) else owner, start, stop, step)


def item_of(c: Compiler, owner: Value, index: Value) -> Value:
    match found := c.heap.read(owner := expect.present(c, owner)):
        case shuffles.Shuffled() if isinstance(owner, Ref):
            return shuffles.item_of(c, owner, found, index)
        case Counts():
            return lists.count(c, found.counted, index)
        case NamedTuple():
            owner = found.items(c)
        case Maker():
            return found.member(c, "name", index)
        case Expr() if is_a(found, "text") and found.known and isinstance(index, Expr) and not index.known:
            owner = Seq("tuple", tuple(map(c.text, found.data)))
    return access.subscript(c, owner, index)


def followed(c: Compiler, items: Value) -> Value:
    """A set is gone through as it stands now, and a dict for as long as it keeps its keys."""
    if isinstance(items, Maybe):
        return Maybe(items.present, followed(c, items.value), items.why)
    found = c.read(items)
    if isinstance(items, Ref) and isinstance(found, Dict):
        return DictView((items,), ("dict's keys", found.keys))
    if isinstance(items, Ref) and isinstance(found, Counts):
        c.heap.freeze(items)
    return found if sets.is_set(found) else items
