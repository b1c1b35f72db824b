"""`a.b` and `a[b]`: attributes of cards, columns of piles, items of lists and dicts."""

import ast

from deckodds.ir.build import TRUE, any_of, integer, make
from deckodds.ir.expr import Expr
from deckodds.ir.poker import CATEGORY_STEP
from deckodds.ir.types import BOOL, TEXT, list_of
from deckodds.language import expect, sequences
from deckodds.language.arithmetic import on_texts
from deckodds.language.comparisons import equal_to_each
from deckodds.language.context import Compiler
from deckodds.language.drawing import ceiling
from deckodds.language.filters import find_column
from deckodds.language.iteration import as_seq
from deckodds.language.reductions import CATEGORY_NAMES
from deckodds.language.shapes import flat, ir, or_none
from deckodds.language.universe import TAGS, Column
from deckodds.language.values import Dict, Poker, Range, Seq, Value, describe, is_a

_NAMED_IN_MESSAGE = 3


def attribute(c: Compiler, owner: Value, name: str) -> Value:
    found = expect.content(c, owner)
    if isinstance(found, Expr) and is_a(found, "card"):
        return _of_card(c, found, find_column(c, name))
    if expect.is_pile(found):
        if name in c.language.pile_methods and not c.universe.column(name):
            raise c.error(f"no card has an attribute `{name}`", f"to call the method, write `{name}()`")
        column = find_column(c, name)
        items = make("column", flat(found), data=column.entries, type=list_of(ir(column.shape)))
        return Seq("column", items, column.shape, name)
    if isinstance(found, Poker) and name == "category":
        return make("index", CATEGORY_NAMES, make("floordiv", found.strength, integer(CATEGORY_STEP)))
    hint = "it has only `category`" if isinstance(found, Poker) else None
    if isinstance(found, Seq):
        hint = f"write `[item.{name} for item in ...]`, or keep cards in a `Pile`"
    raise c.error(f"{describe(found)} has no `{name}`", hint)


def _of_card(c: Compiler, card: Expr, column: Column) -> Value:
    value = c.heap.unpack(make("lookup", card, data=column.filled, type=ir(column.shape)), column.shape)
    if column.shape in (BOOL, TAGS) or None not in column.entries:
        return value
    possible = ceiling(c, make("single", card))
    kinds = [kind for kind, _ in possible.data] if possible else range(len(column.entries))
    lacking = list(dict.fromkeys(c.universe.cards[kind].name for kind in kinds if column.entries[kind] is None))
    if not lacking:
        return value
    names = ", ".join(lacking[:_NAMED_IN_MESSAGE]) + " and others" * (len(lacking) > _NAMED_IN_MESSAGE)
    present = make("lookup", card, data=tuple(entry is not None for entry in column.entries), type=BOOL)
    return or_none(present, value, f"{names} {'has' if len(lacking) == 1 else 'have'} no `{column.name}`")


def subscript(c: Compiler, owner: Value, index: Value) -> Value:
    found = expect.content(c, owner)
    if isinstance(found, Dict):
        present, value = look_up(c, found, index)
        key = c.read(index)
        shown: list[str | Expr] = [" ", key] if isinstance(key, Expr) and not key.type.holds_cards else []
        c.check(present, "the dict has no key", *shown, hint="`dict.get(key, default)` allows for that")
        return value
    if is_a(found, "card") or expect.is_pile(found):
        if not is_a(index, "text"):
            hint = "draw a card with `pile.draw()`, or index a sorted column, as in `sorted(hand.rank)[0]`"
            raise c.error("a pile has no order, and a card no items", hint)
        return attribute(c, found, expect.constant_text(c, index, "the name of an attribute"))
    if isinstance(found, Expr) and is_a(found, "text"):
        at = expect.constant_whole(c, index, "an index into a text")
        long_enough = on_texts(c, "a text that is indexed", BOOL, lambda text: -len(text) <= at < len(text), found)
        c.check(long_enough, f'there is no character {at} in "', found, '"')
        return on_texts(c, "a text that is indexed", TEXT, lambda text: text[at:][:1], found)
    position = sequences.position_in(c, indexable(c, found), index)
    return sequences.item_in(c, expect.present(c, owner), position)


def indexable(c: Compiler, found: Value) -> Seq | Range:
    if isinstance(found, Range):
        return found
    if not isinstance(found, Seq) or found.flavor == "set":
        hint = "a pile has no order: draw from it, or write `sorted(pile.rank)`" if expect.is_pile(found) else None
        raise c.error(f"{describe(found)} cannot be indexed or sliced", hint)
    return sequences.ordered(c, found, "indexed or sliced")


def look_up(c: Compiler, table: Dict, key: Value) -> tuple[Expr, Value]:
    """Whether the dict has the key, and the value if so."""
    matches = equal_to_each(c, key, table.keys)
    if TRUE in matches:
        return TRUE, table.values[matches.index(TRUE)]
    possible = [(match, value) for match, value in zip(matches, table.values, strict=True) if not match.known]
    if not possible:
        return any_of([]), None
    position = integer(0)
    for n, (match, _) in enumerate(possible):
        position = make("select", match, integer(n), position)
    return any_of(matches), c.heap.pick(position, [value for _, value in possible])


def slice_ends(c: Compiler, node: ast.Slice) -> tuple[Expr | None, Expr | None, int]:
    written = [c.eval(end) if end else None for end in (node.lower, node.upper, node.step)]
    start, stop, step = (None if end is None else expect.whole(c, end, "the end of a slice") for end in written)
    stride = 1 if step is None else expect.constant_whole(c, step, "the step of a slice")
    if stride == 0:
        raise c.error("the step of a slice cannot be 0")
    return start, stop, stride


def slice_of(c: Compiler, owner: Value, start: Expr | None, stop: Expr | None, stride: int) -> Value:
    found = expect.content(c, owner)
    if isinstance(found, Expr) and is_a(found, "text"):
        low, high = (expect.constant(c, end, "a slice of a text") for end in (start, stop))
        return on_texts(c, "a text that is sliced", TEXT, lambda text: text[low:high:stride], found)
    seq = as_seq(c, indexable(c, found), "this")
    return sequences.value_of(c, sequences.sliced(c, seq, start, stop, stride))
