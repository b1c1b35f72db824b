"""Sets. One is a list of its items in sorted order, so equal sets are one state."""

import ast
from collections.abc import Callable
from typing import TypeGuard

from deckodds.ir.build import ONE, TRUE, ZERO, make, subtract
from deckodds.ir.expr import Expr, const, var
from deckodds.ir.types import INT, Type
from deckodds.language import expect, sequences
from deckodds.language.comparisons import compare, equal
from deckodds.language.context import Compiler
from deckodds.language.iteration import as_seq, mapped, without_effects
from deckodds.language.library.registry import builtin
from deckodds.language.ordinary.classes import Class
from deckodds.language.ordinary.registry import FUNCTIONS, METHODS
from deckodds.language.reductions import exists, packed
from deckodds.language.shapes import NOTHING
from deckodds.language.values import Builtin, Cell, Ref, Seq, Value

_METHODS = METHODS["a set"]
_EMPTY = Seq("set", ())


def is_set(content: Value) -> TypeGuard[Seq]:
    return isinstance(content, Seq) and content.flavor == "set"


def is_key(shape: Type) -> bool:
    """Whether such values never change, and are equal and in order just as they are packed."""
    role = shape.role
    fits = role.is_hashable if isinstance(role, Class) else role in ("", "tuple", NOTHING.role)
    return fits and not shape.holds_cards and all(map(is_key, shape.items))


def _keys(c: Compiler, seq: Seq) -> tuple[Expr, Type]:
    items, shape = packed(c, seq)
    if not is_key(shape):
        raise c.declined("the compiler takes a set only of numbers, texts, tuples and frozen records")
    return items, shape


def set_of(c: Compiler, seq: Seq) -> Seq:
    if seq.flavor == "set":
        return seq
    items, shape = _keys(c, seq)
    if items.known:
        return sequences.spelled_out(c, Seq("set", const(tuple(sorted(set(items.data))), items.type), shape))
    if isinstance(seq.items, tuple) and len(seq.items) == 1:
        return Seq("set", seq.items)
    rising, n = items if items.op == "column" else make("sort", items), var(INT)
    item, before = (make("index", rising, at) for at in (n, subtract(n, ONE)))
    is_new = make("or", make("eq", n, ZERO), make("not", make("eq", item, before)))
    different = make("each", make("range", ZERO, make("length", items)), n, item, is_new)
    return Seq("set", different, shape, made_of=Seq(seq.flavor, items, shape, seq.attribute))


def _of(c: Compiler, items: Value) -> Seq:
    return set_of(c, as_seq(c, items, "what a set is made of"))


def _has(c: Compiler, held: Seq, item: Value) -> Expr:
    return compare(c, ast.In(), item, held)


def _where(c: Compiler, held: Seq, test: Callable[[Value], Expr]) -> Seq:
    kept = mapped(c, Seq("list", held.items, held.shape), lambda item: (test(item), lambda: item))
    return Seq("set", kept.items, kept.shape)


def _difference(c: Compiler, a: Seq, b: Seq) -> Seq:
    return _where(c, a, lambda item: make("not", _has(c, b, item)))


def _intersection(c: Compiler, a: Seq, b: Seq) -> Seq:
    a, b = (b, a) if isinstance(b.items, tuple) else (a, b)
    return _where(c, a, lambda item: _has(c, b, item))


def _joined(c: Compiler, a: Seq, b: Seq) -> Seq:
    """For sets with no item in common."""
    if a.items == () or b.items == ():
        return b if a.items == () else a
    items, shape = _keys(c, sequences.concat(c, a, b))
    return sequences.spelled_out(c, Seq("set", make("sort", items), shape), most=0)


def _union(c: Compiler, a: Seq, b: Seq) -> Seq:
    if a.made_of and b.made_of:
        return set_of(c, sequences.concat(c, a.made_of, b.made_of))
    return _joined(c, a, _difference(c, b, a))


def _symmetric_difference(c: Compiler, a: Seq, b: Seq) -> Seq:
    return _joined(c, _difference(c, a, b), _difference(c, b, a))


def _is_subset(c: Compiler, a: Seq, b: Seq) -> Expr:
    return make("not", exists(c, a.made_of or a, lambda item: make("not", _has(c, b, item))))


OPERATIONS: dict[type, Callable[[Compiler, Seq, Seq], Seq]] = {
    ast.BitOr: _union,
    ast.BitAnd: _intersection,
    ast.Sub: _difference,
    ast.BitXor: _symmetric_difference,
}


def combined(c: Compiler, sign: ast.operator, left: Value, right: Value) -> Ref:
    """What is made from a frozen set is frozen."""
    a, b = expect.content(c, left), expect.content(c, right)
    if not is_set(a) or not is_set(b) or type(sign) not in OPERATIONS:
        raise c.declined("the compiler does not take this of a set")
    return _like(c, expect.present(c, left), OPERATIONS[type(sign)](c, a, b))


def _like(c: Compiler, original: Value, content: Seq) -> Ref:
    is_frozen = not isinstance(original, Ref) or any(c.heap.cells[cell].frozen for cell in original.cells)
    c.held.append(ref := c.heap.new(Cell(content, is_frozen)))
    return ref


def compared(c: Compiler, sign: ast.cmpop, a: Seq, b: Seq) -> Expr:
    """`<`, `<=`, `>` or `>=`"""
    a, b = (b, a) if isinstance(sign, ast.Gt | ast.GtE) else (a, b)
    is_smaller = make("lt", sequences.length(a), sequences.length(b)) if isinstance(sign, ast.Lt | ast.Gt) else TRUE
    return make("and", _is_subset(c, a, b), is_smaller)


@builtin("set(items)", FUNCTIONS)
def _set(c: Compiler, items: Value = _EMPTY, /) -> Value:
    return c.new(_of(c, items))


@builtin("frozenset(items)", FUNCTIONS)
def _frozenset(c: Compiler, items: Value = _EMPTY, /) -> Value:
    return _like(c, None, _of(c, items))


def _methods(giving: str, changing: str, sign: type) -> None:
    def result(c: Compiler, owner: Value, others: tuple[Value, ...]) -> Seq:
        sets = [c.new(_of(c, other)) for other in others]
        held = _of(c, owner)
        for other in sets:
            held = OPERATIONS[sign](c, held, _of(c, other))
        return held

    _METHODS[giving] = Builtin(f"{giving}(items)", lambda c, own, /, *rest: _like(c, own, result(c, own, rest)))
    _METHODS[changing] = Builtin(f"{changing}(items)", lambda c, own, /, *rest: c.write(own, result(c, own, rest)))


_methods("union", "update", ast.BitOr)
_methods("intersection", "intersection_update", ast.BitAnd)
_methods("difference", "difference_update", ast.Sub)
_methods("symmetric_difference", "symmetric_difference_update", ast.BitXor)


@builtin("add(item)", _METHODS)
def _add(c: Compiler, owner: Ref, item: Value, /) -> None:
    c.write(owner, _union(c, _of(c, owner), set_of(c, Seq("list", (item,)))))


@builtin("discard(item)", _METHODS)
def _discard(c: Compiler, owner: Ref, item: Value, /) -> None:
    c.write(owner, _where(c, _of(c, owner), lambda other: make("not", equal(c, item, other))))


@builtin("remove(item)", _METHODS)
def _remove(c: Compiler, owner: Ref, item: Value, /) -> None:
    c.check(_has(c, _of(c, owner), item), "the set has no such item", hint="`discard` allows for that")
    _discard(c, owner, item)


@builtin("pop()", _METHODS)
def _pop(c: Compiler, owner: Ref, /) -> Value:
    held = _of(c, owner)
    c.check(make("lt", ZERO, sequences.length(held)), "the set is empty")
    c.write(owner, sequences.sliced(c, held, ONE, None, 1))
    return sequences.item_at(c, held, ZERO)


@builtin("clear()", _METHODS)
def _clear(c: Compiler, owner: Ref, /) -> None:
    c.write(owner, _EMPTY)


@builtin("copy()", _METHODS)
def _copy(c: Compiler, owner: Ref, /) -> Value:
    return _like(c, owner, _of(c, owner))


@builtin("issubset(items)", _METHODS)
def _issubset(c: Compiler, owner: Ref, items: Value, /) -> Value:
    other = _of(c, items)
    return _is_subset(c, _of(c, owner), other)


@builtin("issuperset(items)", _METHODS)
def _issuperset(c: Compiler, owner: Ref, items: Value, /) -> Value:
    return _is_subset(c, _read_whole(c, items), _of(c, owner))


@builtin("isdisjoint(items)", _METHODS)
def _isdisjoint(c: Compiler, owner: Ref, items: Value, /) -> Value:
    other, held = _read_whole(c, items), _of(c, owner)
    return make("not", exists(c, other, lambda item: _has(c, held, item)))


def _read_whole(c: Compiler, items: Value) -> Seq:
    """Python may stop early, so going through the items must do nothing."""
    with without_effects(c, "this generator"):
        return as_seq(c, items, "what a set is compared with")
