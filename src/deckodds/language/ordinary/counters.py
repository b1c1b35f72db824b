"""`Counter`, as the list of all that it has counted."""

from typing import cast

from deckodds.ir.build import ONE, TRUE, ZERO, at_most, make
from deckodds.ir.expr import Expr
from deckodds.language import expect, library, sequences
from deckodds.language.comparisons import equal
from deckodds.language.context import Compiler
from deckodds.language.iteration import as_seq, each, mapped
from deckodds.language.library.registry import builtin
from deckodds.language.ordinary import lists
from deckodds.language.ordinary.registry import FUNCTIONS, METHODS, MODULES
from deckodds.language.ordinary.sets import is_key, set_of
from deckodds.language.reductions import exists, packed
from deckodds.language.values import (
    NO_ITEMS,
    UNTOLD,
    Builtin,
    Compound,
    Dict,
    Flavor,
    Lazy,
    Maybe,
    Range,
    Ref,
    Role,
    Seq,
    Value,
)


class Counts(Compound):
    """Its one part is a list, or a column if the order in which its keys first came is left to chance."""

    what = "a Counter"

    @property
    def counted(self) -> Seq:
        return cast(Seq, self.parts[0])

    def truth(self, c: Compiler) -> Expr:
        return make("lt", ZERO, sequences.length(self.counted))

    def size(self, c: Compiler) -> Expr:
        return make("distinct", packed(c, self.counted)[0])

    def items(self, c: Compiler) -> Seq:
        """The keys, in the order in which they first came."""
        seq = sequences.spelled_out(c, sequences.ordered(c, self.counted, "gone through one by one"))

        def is_first(position: Value) -> Expr:
            at = cast(Expr, position)
            item = sequences.item_at(c, seq, at)
            return make("not", exists(c, sequences.sliced(c, seq, None, at, 1), lambda other: equal(c, item, other)))

        positions = sequences.from_range(c, Range(ZERO, sequences.length(seq), 1))
        return mapped(c, positions, lambda n: (is_first(n), lambda: sequences.item_at(c, seq, cast(Expr, n))))

    def keys(self, c: Compiler) -> Seq:
        """As a column, where their order does not matter."""
        if c.site.node not in c.site.in_any_order:
            return self.items(c)
        keys = set_of(c, self.counted)
        return Seq("column", keys.items, keys.shape, made_of=keys.made_of)

    def pairs(self, c: Compiler, keys: Seq) -> Seq:
        return each(c, keys, lambda key: Seq("tuple", (key, lists.count(c, self.counted, key))))


class Untold(Compound):
    """Stands for a key whose place among ties is left to chance. Any use of it is declined."""

    what = "one of the commonest items of a column"


_UNTOLD = Role(UNTOLD)
_UNTOLD.make = Untold
_METHODS = METHODS[Counts.what]


def _read(c: Compiler, owner: Value) -> Counts:
    return cast(Counts, c.read(owner))


def _countable(c: Compiler, items: Value) -> Seq:
    found = expect.content(c, items)
    if isinstance(found, Counts):
        return found.counted
    seq = as_seq(c, found, "what is counted")
    if isinstance(found, Dict) or not is_key(c.heap.item_shape(seq)):
        raise c.declined("the compiler counts only a list or column of numbers, texts, tuples or frozen records")
    return Seq("column" if seq.flavor == "column" else "list", seq.items, seq.shape, seq.attribute)


@builtin("Counter(items)", MODULES["collections"])
def counter(c: Compiler, items: Value = NO_ITEMS, /) -> Value:
    return c.new(Counts((_countable(c, items),)))


@builtin('Pile({"Land": 24, "Spell": 36})', FUNCTIONS)
def _pile(c: Compiler, /, *contents: Value) -> Value:
    """A Counter gives each card as often as it has counted it."""
    found = [c.heap.read(value.value if isinstance(value, Maybe) else value) for value in contents]
    if len(found) == 1 and isinstance(found[0], Counts):
        contents = (_countable(c, contents[0]),)
    return c.call(library.FUNCTIONS["Pile"], *contents)


@builtin("update(items)", _METHODS)
def _update(c: Compiler, owner: Ref, items: Value, /) -> None:
    if isinstance(items, Lazy):
        raise c.declined("the compiler does not update a Counter from a generator")
    more, counted = _countable(c, items), _read(c, owner).counted
    both = sequences.concat(c, counted, more)
    c.write(owner, Counts((Seq("column" if more.flavor == "column" else both.flavor, both.items, both.shape),)))


def add(c: Compiler, owner: Ref, key: Value, more: Value) -> None:
    """`owner[key] += more`"""
    times = expect.whole(c, more, "what is added to a count")
    c.check(at_most(ONE, times), "the compiler does not take a count that grows by ", times, code="declined")
    _update(c, owner, sequences.repeated(c, Seq("list", (key,)), times))


@builtin("get(key, default)", _METHODS)
def _get(c: Compiler, owner: Ref, key: Value, default: Value = None, /) -> Value:
    count = lists.count(c, _read(c, owner).counted, key)
    return count if default is ZERO else c.branch(make("lt", ZERO, count), lambda: count, lambda: default)


@builtin("total()", _METHODS)
def _total(c: Compiler, owner: Ref, /) -> Value:
    return sequences.length(_read(c, owner).counted)


def _viewed(c: Compiler, owner: Ref) -> Counts:
    """A view that may be kept would miss a change, so there can be none."""
    if c.site.node not in c.site.in_any_order:
        c.heap.freeze(owner)
    return _read(c, owner)


def _as_view(flavor: Flavor, seq: Seq) -> Seq:
    return seq if seq.flavor == "column" else Seq(flavor, seq.items, seq.shape)


@builtin("keys()", _METHODS)
def _keys(c: Compiler, owner: Ref, /) -> Value:
    return _as_view("dict's keys", _viewed(c, owner).keys(c))


@builtin("items()", _METHODS)
def _items(c: Compiler, owner: Ref, /) -> Value:
    counts = _viewed(c, owner)
    return _as_view("dict's items", counts.pairs(c, counts.keys(c)))


@builtin("values()", _METHODS)
def _values(c: Compiler, owner: Ref, /) -> Value:
    counts = _viewed(c, owner)
    if c.site.node in c.site.in_any_order:
        return Seq("column", make("groups", packed(c, counts.counted)[0]))
    return _as_view("dict's values", each(c, counts.items(c), lambda key: lists.count(c, counts.counted, key)))


@builtin("most_common(n)", _METHODS)
def _most_common(c: Compiler, owner: Ref, n: Value = None) -> Value:
    """Each count is read off the groups, so that a key that goes unused costs nothing."""
    counts = _read(c, owner)
    groups, size = make("groups", packed(c, counts.counted)[0]), counts.size(c)
    wanted = size if n is None else make("min", size, make("max", expect.whole(c, n, "`n`"), ZERO))
    keys = None
    if counts.counted.flavor != "column" or "choose" in c.source.attributes:
        by_count = Builtin("count()", lambda c, key: lists.count(c, counts.counted, key))
        ranked = c.language.call(c, library.FUNCTIONS["sorted"], [counts.items(c)], {"key": by_count, "reverse": TRUE})
        keys = as_seq(c, ranked, "this")

    def pair(position: Value) -> Value:
        at = cast(Expr, position)
        key = sequences.item_at(c, keys, at) if keys else Untold((ZERO,), _UNTOLD)
        return Seq("tuple", (key, make("index", groups, at)))

    has_some = make("lt", ZERO, sequences.length(counts.counted))
    positions = sequences.from_range(c, Range(ZERO, ONE if n is ONE and has_some is TRUE else wanted, 1))
    return c.new(each(c, positions, pair))
