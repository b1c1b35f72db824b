"""Sums, counts and extremes of a list, written so that the engines see the plainest form."""

from collections.abc import Callable
from functools import partial
from typing import cast

from deckodds.ir.build import FALSE, TRUE, ZERO, any_of, integer, make
from deckodds.ir.expr import Expr, const
from deckodds.ir.poker import CATEGORIES
from deckodds.ir.types import BOOL, Type, list_of
from deckodds.language import expect
from deckodds.language.context import Compiler
from deckodds.language.iteration import Generator, as_seq, each, for_each, runs_code
from deckodds.language.paths import Exit
from deckodds.language.sequences import guarded_items
from deckodds.language.shapes import CATEGORY, NOTHING, has_instances, has_role, nought
from deckodds.language.values import DICT_VIEWS, Compound, Poker, Seq, Value, is_a

CATEGORY_NAMES = const(CATEGORIES, list_of(CATEGORY))
_WITHOUT_ORDER = ("maybe", "column", "set", "player", *DICT_VIEWS)
ALL_CATEGORIES = "they are " + ", ".join(map('"{}"'.format, CATEGORIES))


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


def search(c: Compiler, items: Value, what: str, test: Callable[[Value], Expr]) -> Expr:
    """As `exists`, for anything that has items. A generator is run only as far as the first that passes."""
    if not runs_code(items):
        return exists(c, as_seq(c, items, what), test)

    def note(passes: Expr) -> None:
        c.names[frame, 0] = make("or", found(), passes)

    def found() -> Expr:
        return cast(Expr, c.names[frame, 0])

    def run(exit: Exit) -> None:
        def stop() -> None:
            c.names[frame, 0] = TRUE
            c.leave(exit)

        def pause() -> None:
            c.branch(found(), stop)
            c.names[frame, 0] = FALSE

        if items.kind == "generator":
            Generator(c, items, lambda item: note(test(item)), lambda seq: note(exists(c, seq, test)), pause).run()
        else:
            for_each(c, items, lambda item: c.branch(test(item), stop))

    with c.frame() as frame:
        c.names[frame, 0] = FALSE
        c.until_exit(run)
        return cast(Expr, c.result((frame, 0)))


def by_strength(c: Compiler, value: Value, shape: Type) -> Value:
    """The value with a number for each text that the shape has as a poker category, since those order by strength."""
    if not has_role(shape, CATEGORY.role):
        return value
    found = c.read(value)
    if isinstance(found, Seq):
        if isinstance(found.items, tuple) and shape.sort == "tuple":
            return Seq(found.flavor, tuple(map(partial(by_strength, c), found.items, shape.items)))
        return each(c, found, lambda item: by_strength(c, item, shape.item))
    assert isinstance(found, Expr)
    if found.op == "index" and found.args[0] is CATEGORY_NAMES:
        return found.args[1]
    matches = [make("eq", found, const(name, found.type)) for name in CATEGORIES]
    c.check(any_of(matches), 'there is no poker category "', found, '"', hint=ALL_CATEGORIES)
    return make("add", *[make("select", match, integer(n), ZERO) for n, match in enumerate(matches)])


def orderable(c: Compiler, value: Value) -> Value:
    """The value, checked to be one that `<` works on, with nothing in it None."""
    found = expect.content(c, value)
    if isinstance(found, Compound):
        found = found.compared(for_order=True) or found
    if isinstance(found, Seq) and found.flavor in ("list", "tuple"):
        return with_order(c, found)
    if isinstance(found, Poker) or is_a(found, "bool", "int", "ratio", "text"):
        return found
    hint = "order cards by an attribute, as in `card.rank` or `key=lambda card: card.rank`"
    raise expect.wrong(
        c, "what is put in order", "a number, text or list", found, hint if is_a(found, "card") else None
    )


def with_order(c: Compiler, seq: Seq) -> Seq:
    """The same items, each made `orderable`."""
    shape = seq.shape
    if isinstance(seq.items, Expr) and not (
        shape.holds_cards or has_role(shape, *_WITHOUT_ORDER) or has_instances(shape)
    ):
        return seq
    return each(c, seq, lambda item: orderable(c, item))
