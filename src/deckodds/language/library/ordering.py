"""`min`, `max` and `sorted`."""

from __future__ import annotations

from collections.abc import Callable

from deckodds.ir.build import FALSE, ONE, ZERO, integer, make, subtract
from deckodds.ir.expr import Expr, var
from deckodds.ir.program import Roll
from deckodds.ir.types import CARD, INT, PILE
from deckodds.language import expect, sequences
from deckodds.language.access import attribute
from deckodds.language.comparisons import equal
from deckodds.language.context import Compiler
from deckodds.language.drawing import split
from deckodds.language.filters import pile_of
from deckodds.language.iteration import as_seq, each, for_each, mapped, without_effects
from deckodds.language.library.registry import OMITTED, builtin
from deckodds.language.reductions import orderable, packed, with_order
from deckodds.language.shapes import flat
from deckodds.language.truth import truth
from deckodds.language.values import Range, Seq, Value

_REDUCTIONS = {"min": "least", "max": "greatest"}


def _key_of(c: Compiler, key: Value, item: Value) -> Value:
    with without_effects(c, "a key"):
        return orderable(c, item if key is None else c.call(key, item))


def _extreme(c: Compiler, name: str, args: tuple[Value, ...], key: Value, default: Value) -> Value:
    if not args or (len(args) > 1 and default is not OMITTED):
        raise c.error(f"`{name}` cannot take these arguments", f"write `{name}(a, b)` or `{name}(items, default=0)`")
    seq = as_seq(c, args[0], f"what `{name}` looks through") if len(args) == 1 else Seq("tuple", args)
    filled = make("lt", ZERO, sequences.length(seq))
    if default is OMITTED:
        c.check(filled, f"`{name}` has nothing to choose from", hint="give it `default=`")
        return _best(c, name, seq, key)
    return c.branch(filled, lambda: _best(c, name, seq, key), lambda: default)


def _best(c: Compiler, name: str, seq: Seq, key: Value) -> Value:
    if key is None and seq.plain:
        items, shape = packed(c, with_order(c, seq))
        return c.heap.unpack(make(_REDUCTIONS[name], items), shape)
    if seq.flavor == "column" and c.heap.item_shape(seq).holds_cards:
        return _among_ties(c, name, seq, key)
    return _first_best(c, name, _ascending(c, seq) if seq.flavor == "column" else seq, key)


def _first_best(c: Compiler, name: str, seq: Seq, key: Value) -> Value:
    keys = each(c, seq, lambda item: _key_of(c, key, item))
    ranking, _ = packed(c, _numbered(c, keys, backwards=name == "max"))
    position = make("field", make(_REDUCTIONS[name], ranking), data=1)
    return sequences.item_at(c, seq, subtract(ZERO, position) if name == "max" else position)


def _numbered(c: Compiler, keys: Seq, backwards: bool) -> Seq:
    """(key, position) for each item, so that ties keep their order. `backwards` negates the positions."""

    def pair(position: Value) -> Value:
        assert isinstance(position, Expr)
        return Seq("tuple", (sequences.item_at(c, keys, position), subtract(ZERO, position) if backwards else position))

    return each(c, sequences.from_range(c, Range(ZERO, sequences.length(keys), 1)), pair)


def _among_ties(c: Compiler, name: str, seq: Seq, key: Value) -> Value:
    """One of the best cards or piles, at random."""
    best = _best(c, name, each(c, seq, lambda item: _key_of(c, key, item)), None)
    c.held.append(best)
    ties = mapped(c, seq, lambda item: (equal(c, _key_of(c, key, item), best), lambda: item))
    c.permit("pick at random among tied cards")
    if c.heap.item_shape(seq) == CARD:
        return split(c, pile_of(c, ties), None, "as source")[0]
    roll = var(INT, "tie")
    c.emit(Roll(roll, sequences.length(ties), c.place))
    return sequences.item_at(c, ties, subtract(roll, ONE))


@builtin("min(items, key=function, default=0)")
def _min(c: Compiler, /, *args: Value, key: Value = None, default: Value = OMITTED) -> Value:
    return _extreme(c, "min", args, key, default)


@builtin("max(items, key=function, default=0)")
def _max(c: Compiler, /, *args: Value, key: Value = None, default: Value = OMITTED) -> Value:
    return _extreme(c, "max", args, key, default)


def _ascending(c: Compiler, seq: Seq) -> Seq:
    items, shape = packed(c, with_order(c, seq))
    ascending = items if items.op == "column" else make("sort", items)
    return sequences.spelled_out(c, Seq("list", ascending, shape), most=0)


@builtin("sorted(items, key=function, reverse=True)")
def _sorted(c: Compiler, items: Value, /, *, key: Value = None, reverse: Value = FALSE) -> Value:
    seq, backwards = as_seq(c, items, "what is sorted"), truth(c, reverse)
    return c.branch(backwards, lambda: _sorted_list(c, seq, key, True), lambda: _sorted_list(c, seq, key, False))


def _sorted_list(c: Compiler, seq: Seq, key: Value, backwards: bool) -> Value:
    if key is None and seq.plain:
        ascending = _ascending(c, seq)
        return c.new(sequences.reverse(ascending) if backwards else ascending)
    if seq.flavor == "column":
        if c.heap.item_shape(seq) == CARD:
            return _best_first(c, pile_of(c, seq), key, "max" if backwards else "min")
        seq = _ascending(c, seq)
    return sequences.value_of(c, _ranked(c, seq, lambda item: _key_of(c, key, item), backwards), "list")


def _ranked(c: Compiler, seq: Seq, key: Callable[[Value], Value], backwards: bool) -> Seq:
    ranking = _ascending(c, _numbered(c, each(c, seq, key), backwards))

    def item(pair: Value) -> Value:
        assert isinstance(pair, Seq)
        position = expect.whole(c, sequences.item_at(c, pair, integer(1)), "a position")
        return sequences.item_at(c, seq, subtract(ZERO, position) if backwards else position)

    ranking = sequences.spelled_out(c, sequences.reverse(ranking) if backwards else ranking)
    return each(c, ranking, item)


def in_sorted_order(c: Compiler, column: Seq) -> Seq:
    """A column as a list. Piles go by size, and then by the names of their cards."""
    if column.shape != PILE:
        return _ascending(c, column)

    def key(pile: Value) -> Value:
        names = as_seq(c, attribute(c, pile, "name"), "this")
        return Seq("tuple", (sequences.length(names), _ascending(c, names)))

    return _ranked(c, Seq("list", column.items, PILE), key, backwards=False)


def _best_first(c: Compiler, cards: Expr, key: Value, name: str) -> Value:
    """A pile's cards in order, at random among ties."""
    left, found = c.new(cards), c.new(Seq("list", ()))

    def turn(_: Value) -> None:
        card = _among_ties(c, name, as_seq(c, left, "the pile"), key)
        c.write(left, make("remove", flat(c.read(left)), expect.cards(c, card, "the card")))
        sequences.extend(c, found, Seq("list", (card,)))

    for_each(c, Range(ZERO, make("size", cards), 1), turn)
    return found
