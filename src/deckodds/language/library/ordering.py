"""`min`, `max` and `sorted`."""

from collections.abc import Callable
from functools import partial
from typing import cast

from deckodds.ir.build import FALSE, ONE, ZERO, bundle, integer, make, subtract
from deckodds.ir.expr import Expr, var
from deckodds.ir.program import Roll
from deckodds.ir.types import CARD, INT, PILE
from deckodds.language import expect, sequences
from deckodds.language.access import attribute
from deckodds.language.comparisons import equal
from deckodds.language.context import Compiler
from deckodds.language.drawing import split
from deckodds.language.filters import pile_of
from deckodds.language.iteration import as_seq, collected, each, for_each, mapped, runs_code, without_effects
from deckodds.language.library.registry import OMITTED, builtin
from deckodds.language.offers import different_subsets
from deckodds.language.reductions import by_strength, orderable, packed, with_order
from deckodds.language.shapes import CATEGORY, NOTHING, flat, has_instances, has_role
from deckodds.language.timing import Unchanging, copied, mistimed
from deckodds.language.truth import truth
from deckodds.language.values import Range, Seq, Value, children, is_plain

_REDUCTIONS = {"min": "least", "max": "greatest"}


def _key_of(c: Compiler, key: Value, item: Value) -> Value:
    with without_effects(c, "a key"):
        return orderable(c, item if key is None else c.call(key, item))


def _extreme(c: Compiler, name: str, args: tuple[Value, ...], key: Value, default: Value) -> Value:
    if not args or (len(args) > 1 and default is not OMITTED):
        raise c.error(f"`{name}` cannot take these arguments", f"write `{name}(a, b)` or `{name}(items, default=0)`")
    seq = _contenders(c, name, args[0], key) if len(args) == 1 else Seq("tuple", args)
    filled = make("lt", ZERO, sequences.length(seq)) if isinstance(seq.items, tuple) or seq.shape != NOTHING else FALSE
    if default is OMITTED:
        c.check(filled, f"`{name}` has nothing to choose from", hint="give it `default=`")
        return _best(c, name, seq, key)
    return c.branch(filled, lambda: _best(c, name, seq, key), lambda: default)


def _contenders(c: Compiler, name: str, items: Value, key: Value) -> Seq:
    """Python ranks each item as it comes. They are ranked at the end here, so nothing may have changed by then."""
    if not runs_code(items):
        return as_seq(c, items, f"what `{name}` looks through")
    ranking, both = Unchanging(c, key, "what the key reads"), c.new(Seq("list", ()))

    def look(item: Value) -> Value:
        ranking.check()
        if not is_plain(item):
            sequences.extend(c, both, Seq("list", (Seq("tuple", (item, copied(c, item))),)))
        return item

    seq = collected(c, items, look)
    ranking.check()
    for now, then in map(children, children(c.read(both))):
        if Unchanging(c, now, "").before != Unchanging(c, then, "").before:
            raise mistimed(c, "an earlier item")
    return seq


def _in_own_order(c: Compiler, seq: Seq) -> bool:
    """Whether the items can be put in order as they are packed."""
    return seq.plain and not _has_stand_ins(c, seq)


def _has_stand_ins(c: Compiler, seq: Seq) -> bool:
    """Whether other values stand for the items when they are put in order."""
    shape = c.heap.item_shape(seq)
    return has_role(shape, CATEGORY.role) or has_instances(shape)


def _best(c: Compiler, name: str, seq: Seq, key: Value) -> Value:
    if key is None and _in_own_order(c, seq):
        items, shape = packed(c, with_order(c, seq))
        return c.heap.unpack(make(_REDUCTIONS[name], items), shape)
    if seq.flavor == "column" and c.heap.item_shape(seq).holds_cards:
        return _among_ties(c, name, seq, partial(_key_of, c, key))
    return _first_best(c, name, ascending(c, seq) if seq.flavor == "column" else seq, key)


def _first_best(c: Compiler, name: str, seq: Seq, key: Value) -> Value:
    keys = each(c, seq, lambda item: _key_of(c, key, item))
    ranking, _ = packed(c, _numbered(c, keys, backwards=name == "max"))
    position = make("field", make(_REDUCTIONS[name], ranking), data=1)
    return sequences.item_at(c, seq, subtract(ZERO, position) if name == "max" else position)


def _numbered(c: Compiler, keys: Seq, backwards: bool) -> Seq:
    """(key, position) for each item, so that ties keep their order. `backwards` negates the positions."""

    shape = c.heap.item_shape(keys)

    def pair(position: Value) -> Value:
        assert isinstance(position, Expr)
        key = by_strength(c, sequences.item_at(c, keys, position), shape)
        return Seq("tuple", (key, subtract(ZERO, position) if backwards else position))

    return each(c, sequences.from_range(c, Range(ZERO, sequences.length(keys), 1)), pair)


def _among_ties(c: Compiler, name: str, seq: Seq, key: Callable[[Value], Value], among: Seq | None = None) -> Value:
    """One of the best items, at random. `among` is what they stand for, if they are only positions."""
    best = _best(c, name, each(c, seq, key), None)
    c.held.append(best)
    ties = mapped(c, seq, lambda item: (equal(c, key(item), best), lambda: item))
    c.permit("pick at random among tied cards")
    if c.heap.item_shape(seq) == CARD:
        return split(c, pile_of(c, ties), None, made_up=True)[0]
    c.emit(roll := Roll(var(INT, "tie"), sequences.length(ties), c.place, made_up=True))
    c.outline.picks[roll] = bundle(packed(c, ties)[0], packed(c, among or ties)[0])
    return sequences.item_at(c, ties, subtract(roll.result, ONE))


@builtin("min(items, key=function, default=0)")
def _min(c: Compiler, /, *args: Value, key: Value = None, default: Value = OMITTED) -> Value:
    return _extreme(c, "min", args, key, default)


@builtin("max(items, key=function, default=0)")
def _max(c: Compiler, /, *args: Value, key: Value = None, default: Value = OMITTED) -> Value:
    return _extreme(c, "max", args, key, default)


def ascending(c: Compiler, seq: Seq) -> Seq:
    if _has_stand_ins(c, seq):
        return _ranked(c, Seq("list", seq.items, seq.shape), partial(orderable, c), backwards=False)
    items, shape = packed(c, with_order(c, seq))
    rising = items if items.op == "column" else make("sort", items)
    return sequences.spelled_out(c, Seq("list", rising, shape), most=0)


@builtin("sorted(items, key=function, reverse=True)")
def _sorted(c: Compiler, items: Value, /, *, key: Value = None, reverse: Value = FALSE) -> Value:
    seq, backwards = as_seq(c, items, "what is sorted"), truth(c, reverse)
    return c.branch(backwards, lambda: _sorted_list(c, seq, key, True), lambda: _sorted_list(c, seq, key, False))


def _sorted_list(c: Compiler, seq: Seq, key: Value, backwards: bool) -> Value:
    if key is None and seq.plain:
        return c.new(sequences.reverse(ascending(c, seq)) if backwards else ascending(c, seq))
    if seq.flavor == "column":
        if c.heap.item_shape(seq).holds_cards:
            return _best_first(c, seq, partial(_key_of, c, key), "max" if backwards else "min")
        seq = ascending(c, seq)
    return sequences.value_of(c, _ranked(c, seq, lambda item: _key_of(c, key, item), backwards), "list")


def _ranked(c: Compiler, seq: Seq, key: Callable[[Value], Value], backwards: bool) -> Seq:
    ranking = ascending(c, _numbered(c, each(c, seq, key), backwards))

    def item(pair: Value) -> Value:
        assert isinstance(pair, Seq)
        position = expect.whole(c, sequences.item_at(c, pair, integer(1)), "a position")
        return sequences.item_at(c, seq, subtract(ZERO, position) if backwards else position)

    ranking = sequences.spelled_out(c, sequences.reverse(ranking) if backwards else ranking)
    return each(c, ranking, item)


def in_sorted_order(c: Compiler, column: Seq) -> Seq:
    """A column as the options of a choice. Piles go by size, and then by the names of their cards."""
    if column.shape != PILE:
        return ascending(c, column)
    if isinstance(column.items, Expr) and (different := different_subsets(c, column.items)):
        return Seq("list", different, PILE)

    def key(pile: Value) -> Value:
        names = as_seq(c, attribute(c, pile, "name"), "this")
        return Seq("tuple", (sequences.length(names), ascending(c, names)))

    return _ranked(c, Seq("list", column.items, PILE), key, backwards=False)


def _best_first(c: Compiler, column: Seq, key: Callable[[Value], Value], name: str) -> Value:
    """Cards, or items that hold them, in order, and at random among ties."""
    of_cards = c.heap.item_shape(column) == CARD
    left = c.new(pile_of(c, column) if of_cards else Seq("list", column.items, column.shape))
    found = c.new(Seq("list", ()))

    def turn(_: Value) -> None:
        items = as_seq(c, left, "what is sorted")
        if of_cards:
            best = _among_ties(c, name, items, key)
            c.write(left, make("remove", flat(c.read(left)), expect.cards(c, best, "the card")))
        else:
            positions = sequences.from_range(c, Range(ZERO, sequences.length(items), 1))
            at = _among_ties(c, name, positions, lambda n: key(sequences.item_at(c, items, cast(Expr, n))), items)
            assert isinstance(at, Expr)
            best, after = sequences.item_at(c, items, at), sequences.sliced(c, items, make("add", at, ONE), None, 1)
            c.write(left, sequences.concat(c, sequences.sliced(c, items, None, at, 1), after))
        sequences.extend(c, found, Seq("list", (best,)))

    for_each(c, Range(ZERO, sequences.length(column), 1), turn)
    return found
