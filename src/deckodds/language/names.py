"""Reads and sets variables, by Python's rules of scope."""

import ast
import builtins

from deckodds.errors import nearest
from deckodds.ir.build import integer, make
from deckodds.ir.expr import Expr
from deckodds.language import expect, sequences
from deckodds.language.context import Compiler, NeedsConstant
from deckodds.language.iteration import as_seq, shuffled
from deckodds.language.values import Conflict, Dict, Lazy, Partial, Ref, Scope, Seq, Value, describe


def read(c: Compiler, node: ast.Name) -> Value:
    name, key = node.id, c.site.scope.key(node.id)
    if key not in c.names:
        return _unset(c, name, c.site.scope.owner(name))
    value = c.names[key]
    if isinstance(value, Conflict):
        if value.hint:
            raise c.error(value.why, value.hint)
        message = f"`{name}` must have one type here, but can be {value.why}"
        raise NeedsConstant(message, c.place, "give it the same type on every path, or None")
    if isinstance(value, Partial):
        c.check(value.defined, f"`{name}` has not been set in some plays", hint="give it a starting value first")
        return value.value
    return value


def _unset(c: Compiler, name: str, scope: Scope | None) -> Value:
    if scope is None and name in c.language.builtins:
        return c.language.builtins[name]
    if scope and scope.frame not in c.frames:
        raise c.error(f"`{name}` belongs to a call that has ended", "pass it to the function as an argument")
    assigned = {n.id for n in ast.walk(c.source.tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    is_elsewhere = name in assigned and not hasattr(builtins, name)
    if scope or is_elsewhere or name in c.source.names_of(c.source.tree).local:
        outer = scope and (0, name) in c.names
        c.fail(
            f"`{name}` has not been set yet", hint=f"to change the outer one, write `global {name}`" if outer else None
        )
    known = {key for _, key in c.names if isinstance(key, str)} | c.language.builtins.keys()
    if hasattr(builtins, name):
        raise c.declined(f"the compiler does not take `{name}`")
    hint = nearest(name, known, "`") or "a text needs quotes"
    raise c.error(f"`{name}` is not defined", hint)


def bind(c: Compiler, name: str, value: Value) -> None:
    key = c.site.scope.key(name)
    if not key[0]:
        c.permit("change anything")
    c.names[key] = value


def assign(c: Compiler, target: ast.expr, value: Value) -> None:
    match target:
        case ast.Name(id=name):
            bind(c, name, value)
        case ast.Tuple(elts=targets) | ast.List(elts=targets):
            for inner, item in zip(targets, _unpacked(c, value, len(targets)), strict=True):
                c.language.assign(c, inner, item)
        case ast.Subscript(value=owner, slice=index):
            set_item(c, c.eval(owner), c.eval(index), value)


def set_item(c: Compiler, owner: Value, index: Value, value: Value) -> None:
    ref = expect.present(c, owner)
    seq = c.read(ref)
    if isinstance(seq, Dict):
        raise c.beyond_classic("the compiler does not take a change to this dict")
    if not isinstance(ref, Ref) or not isinstance(seq, Seq) or seq.flavor != "list":
        raise c.error(f"the items of {describe(seq)} cannot be changed", "only a list's can")
    sequences.store(c, ref, seq, sequences.position_in(c, seq, index), value)


def _unpacked(c: Compiler, value: Value, wanted: int) -> list[Value]:
    found = expect.content(c, value)
    count: Expr
    if expect.is_pile(found):
        count = make("size", expect.cards(c, found, "this"))
    else:
        if isinstance(found, Lazy) or not isinstance(found, Seq):
            found = as_seq(c, found, "what is unpacked")
        count = sequences.length(sequences.ordered(c, found, "unpacked"))
    c.check(make("eq", count, integer(wanted)), f"there are {wanted} names, but the number of items is ", count)
    seq = found if isinstance(found, Seq) else shuffled(c, found)
    return [sequences.item_at(c, seq, integer(n)) for n in range(wanted)]
