"""The methods of lists and tuples, and `*items`."""

import ast
import itertools
from functools import partial, reduce

from deckodds.ir.build import FALSE, ONE, ZERO, any_of, integer, make
from deckodds.ir.expr import Expr
from deckodds.language import expect, library, sequences, statements
from deckodds.language.comparisons import equal, equal_to_each
from deckodds.language.context import Compiler
from deckodds.language.iteration import as_seq, each, mapped, shuffled
from deckodds.language.library.registry import LIST_METHODS, builtin
from deckodds.language.ordinary.registry import FUNCTIONS, METHODS
from deckodds.language.reductions import packed, total
from deckodds.language.values import NO_ITEMS, Flavor, Range, Ref, Seq, Value

_METHODS = METHODS["a list"]
_METHODS.update(LIST_METHODS)
LAST = integer(-1)


def in_turn(c: Compiler, items: Value, flavor: Flavor = "list") -> Seq:
    """All the items in order. Those of a pile are drawn."""
    if expect.is_pile(expect.content(c, items)):
        return Seq(flavor, (seq := sequences.spelled_out(c, shuffled(c, items))).items, seq.shape)
    seq = sequences.spelled_out(c, sequences.ordered(c, as_seq(c, items, "this"), "put in a row"))
    c.held.append(seq)
    return Seq(flavor, seq.items, seq.shape)


def _read(c: Compiler, owner: Value) -> Seq:
    return as_seq(c, owner, "this")


@builtin("tuple(items)", FUNCTIONS)
def _tuple(c: Compiler, items: Value = NO_ITEMS, /) -> Value:
    return in_turn(c, items, "tuple")


@builtin("count(item)", _METHODS)
def count(c: Compiler, owner: Value, item: Value, /) -> Expr:
    seq = _read(c, owner)
    if isinstance(seq.items, tuple):
        return total(c, Seq("list", tuple(equal_to_each(c, item, seq.items))))
    return total(c, each(c, seq, lambda other: equal(c, other, item)))


@builtin("index(item)", _METHODS)
def _index(c: Compiler, owner: Value, item: Value, /) -> Expr:
    seq = _read(c, owner)
    if isinstance(seq.items, tuple):
        matches, position = equal_to_each(c, item, seq.items), ZERO
        for n, match in reversed(list(enumerate(matches))):
            position = make("select", match, integer(n), position)
        c.check(any_of(matches), "the list has no such item", hint="test for it first with `in`")
        return position

    def holds(position: Value) -> Expr:
        return equal(c, sequences.item_at(c, seq, expect.whole(c, position, "a position")), item)

    positions = mapped(
        c, sequences.from_range(c, Range(ZERO, sequences.length(seq), 1)), lambda n: (holds(n), lambda: n)
    )
    c.check(
        make("lt", ZERO, sequences.length(positions)), "the list has no such item", hint="test for it first with `in`"
    )
    return make("least", packed(c, positions)[0])


METHODS["a tuple"].update({name: _METHODS[name] for name in ("count", "index")})
METHODS["a column"]["count"] = _METHODS["count"]


@builtin("pop(index)", _METHODS)
def pop(c: Compiler, owner: Ref, index: Value = LAST, /) -> Value:
    seq = _read(c, owner)
    at = sequences.position_in(c, seq, index)
    item = sequences.item_at(c, seq, at)
    if isinstance(seq.items, tuple) and not at.known:
        pairs = enumerate(itertools.pairwise(seq.items))
        c.write(owner, Seq("list", tuple(c.heap.pick(make("lt", integer(n), at), pair) for n, pair in pairs)))
    else:
        replace(c, owner, at, None if index is LAST else make("add", at, ONE), NO_ITEMS)
    return item


def replace(c: Compiler, owner: Ref, start: Expr, stop: Expr | None, new: Seq) -> None:
    """`owner[start:stop] = new`, where `stop` is not before `start`."""
    seq = _read(c, owner)
    kept = [NO_ITEMS if start is ZERO else sequences.sliced(c, seq, None, start, 1), new]
    kept += [sequences.sliced(c, seq, stop, None, 1)] if stop else []
    c.write(owner, reduce(partial(sequences.concat, c), kept))


def set_slice(c: Compiler, owner: Ref, start: Expr | None, stop: Expr | None, new: Seq) -> None:
    size = sequences.length(_read(c, owner))
    low = sequences.clamped(start or ZERO, size)
    replace(c, owner, low, stop and make("max", low, sequences.clamped(stop, size)), new)


@builtin("remove(item)", _METHODS)
def _remove(c: Compiler, owner: Ref, item: Value, /) -> None:
    pop(c, owner, _index(c, owner, item))


@builtin("insert(index, item)", _METHODS)
def _insert(c: Compiler, owner: Ref, index: Value, item: Value, /) -> None:
    at = expect.whole(c, index, "an index")
    set_slice(c, owner, at, at, Seq("list", (item,)))


def extend(c: Compiler, owner: Ref, items: Value, /) -> None:
    statements.in_place(c, ast.Add(), owner, in_turn(c, items) if expect.is_pile(c.read(items)) else items)


@builtin("copy()", _METHODS)
def _copy(c: Compiler, owner: Ref, /) -> Value:
    return c.new(sequences.sliced(c, _read(c, owner), None, None, 1))


@builtin("clear()", _METHODS)
def _clear(c: Compiler, owner: Ref, /) -> None:
    c.write(owner, NO_ITEMS)


@builtin("reverse()", _METHODS)
def _reverse(c: Compiler, owner: Ref, /) -> None:
    c.write(owner, sequences.reverse(_read(c, owner)))


@builtin("sort(key=function, reverse=True)", _METHODS)
def _sort(c: Compiler, owner: Ref, /, *, key: Value = None, reverse: Value = FALSE) -> None:
    c.held.append(seq := _read(c, owner))
    c.write(owner, NO_ITEMS)  # as a key finds it in Python
    c.write(owner, c.read(c.language.call(c, library.FUNCTIONS["sorted"], [seq], {"key": key, "reverse": reverse})))
