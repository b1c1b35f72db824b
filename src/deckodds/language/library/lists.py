"""Python's own functions, other than those that put things in order."""

import ast
import itertools
import math

from deckodds.ir.build import FALSE, ONE, ZERO, at_most, integer, make, subtract
from deckodds.ir.expr import Expr
from deckodds.ir.types import INT, list_of
from deckodds.language import expect, sequences
from deckodds.language.access import look_up
from deckodds.language.arithmetic import on_texts, operate
from deckodds.language.context import Compiler
from deckodds.language.iteration import as_given, as_seq, each, in_order, shuffled
from deckodds.language.library.ordering import ascending
from deckodds.language.library.registry import DICT_METHODS, LIST_METHODS, builtin
from deckodds.language.reductions import packed, search, total
from deckodds.language.shapes import flat
from deckodds.language.timing import Unchanging, pile_copied
from deckodds.language.truth import truth
from deckodds.language.values import Dict, Lazy, Range, Ref, Seq, Value, is_a, is_number
from deckodds.language.views import ListView, Reversed

_MOST_COMBINATIONS_WRITTEN_OUT = 64
_NO_ITEMS = Seq("tuple", ())


@builtin("len(items)")
def _len(c: Compiler, items: Value, /) -> Value:
    found = expect.content(c, items)
    if expect.is_pile(found):
        return make("size", flat(found))
    if isinstance(found, Expr) and is_a(found, "text"):
        return on_texts(c, "a text that is measured", INT, len, found)
    if isinstance(found, Lazy):
        raise expect.wrong(
            c, "what `len` measures", "a list or pile", found, "use square brackets, or `sum(1 for ...)`"
        )
    return sequences.length(found if isinstance(found, Range) else as_seq(c, found, "what `len` measures"))


@builtin("sum(numbers)")
def _sum(c: Compiler, items: Value, /, start: Value = ZERO) -> Value:
    first = Unchanging(c, start, "the start of this sum")
    seq = as_given(c, items, "what `sum` adds up", deep=False)
    first.check()
    if is_number(start):
        return operate(c, ast.Add(), start, total(c, seq))
    if expect.is_pile(c.read(start)):
        piles, _ = packed(c, each(c, seq, lambda item: expect.cards(c, item, "each item of this sum")))
        return operate(c, ast.Add(), start, make("gather", piles)) if piles.type.holds_cards else start
    listed = sequences.spelled_out(c, sequences.ordered(c, seq, "joined into a list")).items
    if isinstance(listed, Expr):
        raise expect.not_constant(c, "the number of lists to join")
    for item in listed:
        start = operate(c, ast.Add(), start, item)
    return start


@builtin("any(truths)")
def _any(c: Compiler, items: Value, /) -> Value:
    return search(c, items, "what `any` looks at", lambda item: truth(c, item))


@builtin("all(truths)")
def _all(c: Compiler, items: Value, /) -> Value:
    return make("not", search(c, items, "what `all` looks at", lambda item: make("not", truth(c, item))))


@builtin("abs(number)")
def _abs(c: Compiler, value: Value, /) -> Value:
    number = expect.number(c, value, "what `abs` takes")
    return make("max", number, subtract(subtract(number, number), number))


@builtin("int(number)")
def _int(c: Compiler, value: Value = ZERO, /) -> Value:
    number = expect.number(c, value, "what `int` takes")
    return number if number.type == INT else make("trunc", number)


@builtin("bool(value)")
def _bool(c: Compiler, value: Value = FALSE, /) -> Value:
    return truth(c, value)


@builtin("range(start, stop, step)")
def _range(c: Compiler, first: Value, second: Value = None, step: Value = ONE, /) -> Value:
    start, stop = (
        expect.whole(c, end, "the end of a range") for end in ((ZERO, first) if second is None else (first, second))
    )
    stride = expect.constant_whole(c, step, "the step of a range")
    if stride == 0:
        raise c.error("the step of a range cannot be 0")
    return Range(start, stop, stride)


@builtin("list(items)")
def _list(c: Compiler, items: Value = _NO_ITEMS, /) -> Value:
    if expect.is_pile(expect.content(c, items)):
        return c.new(sequences.spelled_out(c, shuffled(c, items)))
    seq = as_seq(c, items, "what `list` takes")
    return seq if seq.flavor == "column" else sequences.value_of(c, seq, "list")


@builtin("enumerate(items, start=0)")
def _enumerate(c: Compiler, items: Value, /, start: Value = ZERO) -> Value:
    return Lazy("enumerate", pile_copied(c, items), expect.whole(c, start, "the start of `enumerate`"), c.site.repeated)


@builtin("reversed(items)")
def _reversed(c: Compiler, items: Value, /) -> Value:
    source = in_order(c, items, "reversed")
    return Lazy("view", source, Reversed(ListView(c, source)), c.site.repeated)


@builtin("zip(first, second)")
def _zip(c: Compiler, /, *lists: Value) -> Value:
    sources = tuple(items if isinstance(items, Lazy) else in_order(c, items, "zipped") for items in lists)
    return Lazy("zip", Seq("tuple", sources), None, c.site.repeated)


@builtin("combinations(items, size)")
def _combinations(c: Compiler, items: Value, size: Value, /) -> Value:
    count = expect.whole(c, size, "the size of a combination")
    c.check(at_most(ZERO, count), "the size of a combination cannot be ", count)
    found = expect.content(c, items)
    if expect.is_pile(found):
        return Lazy("combinations of a pile", flat(found), count, c.site.repeated)
    seq = as_seq(c, found, "what `combinations` takes")
    if seq.flavor == "column":
        seq = ascending(c, seq)
    combinations = _combinations_of(c, seq, count)
    return Lazy("view", combinations, ListView(c, combinations), c.site.repeated)


def _combinations_of(c: Compiler, seq: Seq, size: Expr) -> Seq:
    listed = sequences.spelled_out(c, seq)
    if size.known and isinstance(listed.items, tuple):
        if size.data > len(listed.items):
            return Seq("list", ())
        ways = math.comb(len(listed.items), size.data)
        if ways <= _MOST_COMBINATIONS_WRITTEN_OUT or not listed.plain:
            sequences.limit_length(c, ways)
            return Seq("list", tuple(Seq("tuple", some) for some in itertools.combinations(listed.items, size.data)))
    shape = c.heap.item_shape(seq)
    ways_as_lists = make("combinations", c.heap.pack_items(seq, shape, lasting=True), size)
    combinations = Seq("list", ways_as_lists, list_of(shape, "tuple"))
    if not size.known or size.data > _MOST_COMBINATIONS_WRITTEN_OUT:
        return combinations

    def with_fixed_length(some: Value) -> Value:
        assert isinstance(some, Seq)
        return Seq("tuple", tuple(sequences.item_at(c, some, integer(n)) for n in range(size.data)))

    return each(c, combinations, with_fixed_length)


@builtin("append(item)", LIST_METHODS)
def _append(c: Compiler, items: Ref, item: Value, /) -> None:
    sequences.extend(c, items, Seq("list", (item,)))


@builtin("get(key, default)", DICT_METHODS)
def _get(c: Compiler, table: Dict, key: Value, default: Value = None, /) -> Value:
    present, value = look_up(c, table, key)
    return c.branch(present, lambda: value, lambda: default)


@builtin("keys()", DICT_METHODS)
def _keys(c: Compiler, table: Dict, /) -> Value:
    return Seq("dict's keys", table.keys)


@builtin("values()", DICT_METHODS)
def _values(c: Compiler, table: Dict, /) -> Value:
    return Seq("dict's values", table.values)


@builtin("items()", DICT_METHODS)
def _items(c: Compiler, table: Dict, /) -> Value:
    return Seq("dict's items", tuple(Seq("tuple", pair) for pair in zip(table.keys, table.values, strict=True)))
