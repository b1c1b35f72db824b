"""Compiles a function of each item of a list as one expression. Over a pile, it becomes a table by kind."""

from collections.abc import Callable
from typing import TypeAlias

from deckodds.ir.build import FALSE, ONE, TRUE, ZERO, all_of, make, substitute
from deckodds.ir.expr import Expr, const, var, variables
from deckodds.ir.operations import evaluate
from deckodds.ir.program import Block, Check
from deckodds.ir.types import BOOL, CARD, Type, Value as Constant, list_of, zero
from deckodds.language.context import Compiler, NotPure
from deckodds.language.paths import Gone, Path, Position
from deckodds.language.sequences import guarded_items
from deckodds.language.shapes import NOTHING, Mismatch, ir, nought
from deckodds.language.state import Fence, changed
from deckodds.language.values import Ref, Seq, Value

_MOST_WRITTEN_OUT = 100

Mapper: TypeAlias = Callable[[Value], tuple[Expr, Callable[[], Value]]]
"""Given an item: whether to keep it, and a way to get its value if so."""


def mapped_at_once(c: Compiler, seq: Seq, mapper: Mapper, *, checked: bool = True) -> Seq:
    """Raises `NotPure` if the mapper needs statements; or, unless `checked`, if it could meet an error."""
    assert isinstance(seq.items, Expr)
    if seq.shape == NOTHING:
        return seq
    source, bound, item, included = _opened(c, seq)
    keep, value, shape, checks = _body(c, item, seq.shape, mapper)
    if checks and not checked:
        raise NotPure
    for check in checks:
        fails = all_of([included, make("not", check.condition)])
        culprits = [
            part if isinstance(part, str) or part.known else make("index", each_of(c, source, bound, part, fails), ZERO)
            for part in check.message
        ]
        failures = make("total", each_of(c, source, bound, ONE, fails, unordered=True))
        c.check(make("lt", failures, ONE), *culprits, hint=check.hint, place=check.place, code=check.code)
    items = each_of(c, source, bound, value, all_of([included, keep]), unordered=seq.flavor == "column")
    return Seq(seq.flavor, items, shape)


def _opened(c: Compiler, seq: Seq) -> tuple[Expr, Expr, Expr, Expr]:
    """The list as (source, variable, item, condition), looking through a column or an earlier comprehension."""
    items = seq.items
    assert isinstance(items, Expr)
    if items.op == "each":
        source, old, value, condition = items.args
        bound = var(old.type)
        item, included = (substitute(e, {old: bound}) for e in (value, condition))
    elif items.op == "column" and seq.flavor == "column":
        source, bound, type = make("members", *items.args), var(CARD), items.type.item
        filled = tuple(zero(type) if entry is None else entry for entry in items.data)
        item = make("lookup", bound, data=filled, type=type)
        included = make("lookup", bound, data=tuple(entry is not None for entry in items.data), type=BOOL)
    else:
        source, included = items, TRUE
        item = bound = var(items.type.item)
    if source.op == "members":
        c.origins[make("single", bound)] = source.args[0], None
    return source, bound, item, included


def _body(c: Compiler, item: Expr, shape: Type, mapper: Mapper) -> tuple[Expr, Expr, Type, list[Check]]:
    """Compiles the mapper away from the program, and gives what it keeps, its value, and its checks."""
    outer, scratch, held = c.path, Block(), len(c.held)
    fence = Fence(next(c.numbers))
    c.path = Path(Position(scratch), (), outer.memory.copy())
    try:
        with changed(c, certain=False, exits=[]), changed(c.site, pure=fence, repeated=fence.first):
            keep, get = mapper(c.heap.unpack(item, shape))
            packed: list[tuple[Expr, Type]] = []

            def pack() -> None:
                value = get()
                its_shape = c.heap.shape(value)
                packed.append((c.heap.pack(value, its_shape, lasting=True), its_shape))

            c.branch(keep, pack)
        for number, cell in c.heap.cells.items():
            if cell.frozen and not outer.memory.heap.cells.get(number, cell).frozen:
                outer.memory.heap.freeze(Ref((number,)))
                outer.memory.heap.shared.repeats = True
    except (Gone, Mismatch):
        raise NotPure from None
    finally:
        c.path = outer
        del c.held[held:]
    value, value_shape = packed[0] if packed else (nought(ir(NOTHING)), NOTHING)
    return keep if packed else FALSE, value, value_shape, [s for s in scratch.body if isinstance(s, Check)]


def table_of(c: Compiler, e: Expr, card: Expr) -> tuple[Constant, ...] | None:
    """The expression's value for each kind of card, if it depends on nothing else."""
    if e.known:
        return (e.data,) * len(c.universe.cards)
    return tuple(e.data) if e.op == "lookup" and e.args[0] is card else None


def each_of(c: Compiler, source: Expr, bound: Expr, value: Expr, keep: Expr, *, unordered: bool = False) -> Expr:
    """`[value for bound in source if keep]`, as simply as it can be put."""
    type = list_of(value.type)
    if keep is FALSE:
        return nought(type)
    if value is bound and keep is TRUE:
        return source
    if source.op == "members" and (kept := table_of(c, keep, bound)):
        if value is bound:
            return make("members", make("keep", *source.args, data=kept))
        if unordered and not value.type.holds_cards and (values := table_of(c, value, bound)):
            table = tuple(entry if wanted else None for entry, wanted in zip(values, kept, strict=True))
            return make("column", *source.args, data=table, type=type)
    if (source.known or source.op == "lookup") and variables([value, keep]) <= {bound}:

        def on(items: tuple[Constant, ...]) -> tuple[Constant, ...]:
            c.step(len(items))
            return tuple(evaluate(value, {bound: item}) for item in items if evaluate(keep, {bound: item}))

        if source.known:
            return const(on(source.data), type)
        if not type.holds_cards:
            return make("lookup", *source.args, data=tuple(map(on, source.data)), type=type)
    guarded = guarded_items(source)
    if guarded is None or len(guarded) > _MOST_WRITTEN_OUT:
        return make("each", source, bound, value, keep)
    items = nought(type)
    for guard, item in guarded:
        its_value, its_keep = (substitute(e, {bound: item}) for e in (value, keep))
        one = make("select", all_of([guard, its_keep]), make("list", its_value, type=type), nought(type))
        items = make("concat", items, one)
    return items
