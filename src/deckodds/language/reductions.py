"""Sums, counts and extremes of a list, written so that the engines see the plainest form."""

from __future__ import annotations

from collections.abc import Callable

from deckodds.ir.build import ZERO, any_of, make
from deckodds.ir.expr import Expr
from deckodds.ir.types import BOOL, Type
from deckodds.language import expect
from deckodds.language.context import Compiler
from deckodds.language.iteration import each
from deckodds.language.sequences import guarded_items
from deckodds.language.shapes import NOTHING, nought
from deckodds.language.values import Poker, Seq, Value, is_a


def packed(c: Compiler, seq: Seq) -> tuple[Expr, Type]:
    """The items as a list expression, and their shape."""
    shape = c.heap.item_shape(seq)
    return c.heap.pack_items(seq, shape), shape


def total(c: Compiler, seq: Seq) -> Expr:
    if isinstance(seq.items, tuple) or seq.shape.sort not in ("int", "ratio") or seq.shape.role:
        seq = each(c, seq, lambda item: expect.number(c, item, "each item of a sum"))
    numbers, _ = packed(c, seq)
    if numbers.known or (guarded := guarded_items(numbers)) is None:
        return make("total", numbers)
    nothing = nought(numbers.type.item)
    return make("add", nothing, *[make("select", guard, item, nothing) for guard, item in guarded])


def exists(c: Compiler, seq: Seq, test: Callable[[Value], Expr]) -> Expr:
    """Whether the test holds for any item."""
    if isinstance(seq.items, tuple):
        return any_of([test(item) for item in seq.items])
    if seq.shape == NOTHING:
        return nought(BOOL)
    truths, _ = packed(c, each(c, seq, test))
    if truths.op != "column" and (guarded := guarded_items(truths)) is not None:
        return any_of([make("and", guard, truth) for guard, truth in guarded])
    if truths.op == "column":
        count = make("tally", *truths.args, data=tuple(int(bool(entry)) for entry in truths.data))
        return make("lt", ZERO, count)
    return make("greatest", truths)


def orderable(c: Compiler, value: Value) -> Value:
    """The value, checked to be one that `<` works on, with nothing in it None."""
    found = expect.content(c, value)
    if isinstance(found, Seq) and found.flavor != "column":
        return with_order(c, found)
    if isinstance(found, Poker) or is_a(found, "bool", "int", "ratio", "text"):
        return found
    hint = "order cards by an attribute, as in `card.rank` or `key=lambda card: card.rank`"
    raise expect.wrong(
        c, "what is put in order", "a number, text or list", found, hint if is_a(found, "card") else None
    )


def with_order(c: Compiler, seq: Seq) -> Seq:
    """The same items, each made `orderable`."""
    if isinstance(seq.items, Expr) and _has_order(seq.shape):
        return seq
    return each(c, seq, lambda item: orderable(c, item))


def _has_order(shape: Type) -> bool:
    return (
        not shape.holds_cards and shape.role not in ("maybe", "column", "player") and all(map(_has_order, shape.items))
    )
