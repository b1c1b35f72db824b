"""Has Python work out a pure function: once for constants, and as a table where chance picks among few values."""

import itertools
import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from deckodds.ir.build import TRUE, ZERO, all_of, at_most, integer, items_of, make
from deckodds.ir.expr import Expr, const, walk
from deckodds.ir.operations import apply
from deckodds.ir.types import BOOL, INT, Value as Constant, list_of
from deckodds.language import expect, sequences
from deckodds.language.context import Compiler
from deckodds.language.shapes import ir
from deckodds.language.values import Ref, Seq, Value, is_a, number

_MOST_ROWS = 512
_GUESSED = 20
"""With `guess`, a whole number of unknown range is taken to be from 0 to this. A play that shows otherwise declines."""
_FAULTS = (ArithmeticError, LookupError, TypeError, ValueError)


def from_python(c: Compiler, plain: object) -> Value:
    match plain:
        case str():
            sequences.limit_length(c, len(plain))
            return c.text(plain)
        case int() | Fraction():
            return number(plain)
        case list() | tuple():
            seq = Seq("list" if isinstance(plain, list) else "tuple", tuple(from_python(c, item) for item in plain))
            return sequences.value_of(c, seq)
    raise c.declined("the compiler does not take what this gives")


def tabled(c: Compiler, what: str, function: Callable[..., object], *args: Value, guess: bool = False) -> Value:
    """`function(*args)`, for numbers, texts, and lists and tuples of those."""
    leaves: dict[Expr, None] = {}
    makers = [_maker(c, what, arg, leaves) for arg in args]
    position, rows = _rows(c, what, list(leaves), guess)
    c.step(len(rows))
    results: list[object] = []
    for row in rows:
        values = dict(zip(leaves, row, strict=True))
        try:
            results.append(function(*[maker(values) for maker in makers]))
        except _FAULTS:
            results.append(None)
    works = make("index", const(tuple(result is not None for result in results), list_of(BOOL)), position)
    c.check(TRUE if None not in results else works, f"{what} does not work on these values", code="declined")
    some = next((result for result in results if result is not None), 0)
    if not leaves:
        return from_python(c, some)
    table = Seq("list", tuple(from_python(c, some if result is None else result) for result in results))
    shape = c.heap.item_shape(table)
    found = c.heap.unpack(make("index", c.heap.pack_items(table, shape), position, type=ir(shape)), shape)
    return c.new(c.read(found)) if isinstance(found, Ref) else found


def _maker(c: Compiler, what: str, value: Value, leaves: dict[Expr, None]) -> Callable[[dict[Expr, Constant]], Any]:
    """A way to get the value in plain Python, given those of the `leaves`, to which this adds its own."""
    found = None if value is None else expect.content(c, value)
    if isinstance(found, Seq) and found.flavor in ("list", "tuple"):
        items, kind = sequences.spelled_out(c, found).items, list if found.flavor == "list" else tuple
        if isinstance(items, tuple):
            makers = [_maker(c, what, item, leaves) for item in items]
            return lambda values: kind(maker(values) for maker in makers)
    if isinstance(found, Expr) and not found.known and is_a(found, "bool", "int", "ratio", "text"):
        leaves[found] = None
        return lambda values: _whole_if_it_is(values[found])
    plain = expect.constant(c, found, what)
    return lambda _: plain


def _whole_if_it_is(value: Constant) -> Constant:
    return int(value) if isinstance(value, Fraction) and value.denominator == 1 else value


def _rows(c: Compiler, what: str, leaves: Sequence[Expr], guess: bool) -> tuple[Expr, list[tuple[Constant, ...]]]:
    """Every way in which the leaves can turn out, and the position of the one that a play meets."""
    if leaves and all(leaf.op == "lookup" and leaf.args == leaves[0].args for leaf in leaves):
        by_kind = list(zip(*[leaf.data for leaf in leaves], strict=True))
        rows = {row: n for n, row in enumerate(dict.fromkeys(by_kind))}
        return make("lookup", *leaves[0].args, data=tuple(map(rows.get, by_kind)), type=INT), list(rows)
    position, axes = ZERO, list[Sequence[Constant]]()
    for leaf in leaves:
        at, values = _axis(c, what, leaf, guess)
        position = make("add", make("mul", position, integer(len(values))), at)
        axes.append(values)
    if math.prod(map(len, axes)) > _MOST_ROWS:
        raise expect.not_constant(c, what)
    return position, list(itertools.product(*axes))


def _axis(c: Compiler, what: str, leaf: Expr, guess: bool) -> tuple[Expr, Sequence[Constant]]:
    if (values := _possible(c, leaf)) is not None:
        listed = sorted(values)
        matches = (make("eq", leaf, const(value, leaf.type)) for value in listed)
        return make("add", *[make("select", match, integer(n), ZERO) for n, match in enumerate(matches)]), listed
    if leaf.type != INT or not guess:
        raise expect.not_constant(c, what)
    inside = all_of([at_most(ZERO, leaf), at_most(leaf, integer(_GUESSED))])
    c.check(inside, f"the compiler does not take {what} of ", leaf, code="declined")
    return leaf, range(_GUESSED + 1)


def _possible(c: Compiler, root: Expr) -> set[Constant] | None:
    """A few values among which is that of every play, if they can be found. For a list, those of its items."""
    found: dict[Expr, set[Constant] | None] = {}
    for e in walk([root]):
        c.step()
        values = _possible_from(c, e, [found[arg] for arg in e.args])
        found[e] = values if values and len(values) <= _MOST_ROWS else None
    return found[root]


def _possible_from(c: Compiler, e: Expr, operands: list[set[Constant] | None]) -> set[Constant] | None:
    def united(sets: Sequence[set[Constant] | None]) -> set[Constant] | None:
        return None if None in sets else {value for values in sets for value in values or ()}

    if any(item.sort == "list" for item in e.type.items):
        return None
    if e.type.sort == "list":
        if e.known:
            return set(e.data)
        if e.op == "column":
            return set(e.data) - {None}
        return united(operands) if e.op in ("sort", "reverse", "concat") or items_of(e) else None
    if e.known:
        return {e.data}
    if e.type == BOOL:
        return {False, True}
    if e.op == "lookup":
        return set(e.data)
    if e.op in ("select", "index", "least", "greatest"):  # A play that has no such item has failed a check.
        return united(operands[1:] if e.op == "select" else operands[:1])
    if (sides := c.outline.sides.get(e)) and sides.known and sides.data <= _MOST_ROWS:
        return set(range(1, sides.data + 1))
    known = [values for values in operands if values]
    is_simple = e.op in ("add", "mul", "floordiv", "mod", "min", "max", "int", "field", "tuple")
    if not is_simple or len(known) < len(operands) or math.prod(map(len, known)) > _MOST_ROWS * 8:
        return None
    return {apply(e.op, e.type, e.data, *row) for row in itertools.product(*known)}
