"""Each operation of the intermediate form as a Python expression, on values as states hold them."""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

from deckodds.backends.python.lines import Code, Operand, as_tuple, code, joined
from deckodds.errors import LimitError
from deckodds.ir import meaning
from deckodds.ir.expr import Expr
from deckodds.ir.operations import OPERATIONS
from deckodds.ir.types import INT, Value, list_of, zero
from deckodds.machine.packing import Packing
from deckodds.machine.timeline import reduces_a_pile
from deckodds.meter import ENTRY_BYTES, Memo, Meter

_LONGEST_CHAIN = 16
"""Python's compiler recurses on a chain of additions."""

Operands: TypeAlias = Sequence[Operand]


class Operations:
    """Writes operations. Whatever they need beyond their operands goes to `constant`, which gives it a name."""

    def __init__(self, packing: Packing, meter: Meter, constant: Callable[[Any], str]) -> None:
        self.packing = packing
        self.meter = meter
        self.constant = constant

    def write(self, e: Expr, operands: Operands) -> Code:
        if reduces_a_pile(e):
            return self._looked_up(self._remembered(e, self._reduced_fold(e)), operands)
        writer = WRITERS[e.op]
        assert writer, "the operand serves as it is"
        return code(writer, *operands) if isinstance(writer, str) else writer(self, e, operands)

    def _call(self, function: Callable[..., Value], operands: Operands) -> Code:
        return code("{}({})", self.constant(function), joined(operands))

    def _looked_up(self, table: object, operands: Operands) -> Code:
        return code("{}[{}]", self.constant(table), *operands)

    def by_meaning(self, e: Expr, operands: Operands) -> Code:
        return self._call(partial(OPERATIONS[e.op].meaning, e.data), operands)

    def long_list(self, e: Expr, operands: Operands) -> Code:
        return self._call(partial(self._lengthen, partial(OPERATIONS[e.op].meaning, e.data)), operands)

    def slow_reduction(self, e: Expr, operands: Operands) -> Code:
        reduction = partial(self._reduce, partial(OPERATIONS[e.op].meaning, e.data))
        return self._looked_up(self._remembered(e, reduction), operands)

    def of_a_pile(self, e: Expr, operands: Operands) -> Code:
        return self._looked_up(self._remembered(e, self._fold(e)), operands)

    def product(self, e: Expr, operands: Operands) -> Code:
        if e.args[0].known or e.args[1].known:
            return joined(operands, " * ")
        checked = self._call(_product, operands)
        return code("t if (t := {} * {}).bit_length() < 64 else {}", *operands, checked) if e.type == INT else checked

    def extreme(self, e: Expr, operands: Operands) -> Code:
        if len(operands) == 2:
            return code("{0} if {0} {2} {1} else {1}", *operands, "<" if e.op == "min" else ">")
        return code("{}({})", e.op, as_tuple(operands))

    def union(self, e: Expr, operands: Operands) -> Code:
        if len(operands) > 2:
            return code("{}({})", self.constant(self.packing.gather), as_tuple(operands))
        overflow, guard = self.constant(self.packing.overflow), self.constant(self.packing.guard)
        return code("{}() if (t := {} + {}) & {} else t", overflow, *operands, guard)

    def remove(self, e: Expr, operands: Operands) -> Code:
        slowly, guard = self._call(self.packing.remove, operands), self.constant(self.packing.guard)
        return code("{} if (t := {} - {}) & {} else t", slowly, *operands, guard)

    def _zero(self, e: Expr) -> str:
        return self.constant(self.packing.pack(zero(e.type), e.type))

    def _remembered(self, e: Expr, function: Callable[[Value], Value]) -> Memo:
        inner = (e.args[0].op, e.args[0].data) if reduces_a_pile(e) else None
        entry = ENTRY_BYTES + 100 + self.packing.length
        size = (lambda items: entry + 8 * len(items)) if e.type.sort == "list" else (lambda _: entry)
        return self.meter.memo((e.op, e.type, e.data, inner), function, size)

    def _reduce(self, reduction: Callable[[Value], Value], items: Value) -> Value:
        self.meter.charge(3 + len(items) // 8)
        self.meter.remember(8 * len(items))
        return reduction(items)

    def _lengthen(self, operation: Callable[..., Value], *operands: Value) -> Value:
        items = operation(*operands)
        self.meter.charge(1 + len(items) // 8)
        return items

    def _reduced_fold(self, e: Expr) -> Callable[[int], Value]:
        listing, reduction = self._fold(e.args[0]), OPERATIONS[e.op].meaning
        nothing = self.packing.pack(zero(e.type), e.type)

        def reduced(pile: int) -> Value:
            self.meter.charge(3)
            result = reduction(e.data, listing(pile))
            return nothing if result is None else result

        return reduced

    def _fold(self, e: Expr) -> Callable[[int], Value]:
        """An operation on one packed pile."""
        packing, charge = self.packing, self.meter.charge
        work = 1 + packing.kinds // 16 + (20 if e.op == "poker" else 0)
        read = _READERS[e.op](e, packing)

        def fold(pile: int) -> Value:
            if packing.is_sparse(pile):
                held = packing.held(pile)
                charge(4 + len(held) + (20 if e.op == "poker" else 0))
                return packing.pack(OPERATIONS[e.op].meaning(e.data, held), e.type)
            charge(work + (packing.size(pile) // 32 if e.type.sort == "list" else 0))
            return read(packing.counts(pile))

        return fold


def _tally(e: Expr, _: Packing) -> Callable[[Sequence[int]], Value]:
    return lambda counts: sum(map(operator.mul, counts, e.data))


def _keep(e: Expr, packing: Packing) -> Callable[[Sequence[int]], Value]:
    kept = [(kind, unit) for kind, unit in enumerate(packing.units) if e.data[kind]]
    return lambda counts: sum([counts[kind] * unit for kind, unit in kept if counts[kind]])


def _listing(e: Expr, packing: Packing) -> Callable[[Sequence[int]], Value]:
    table = range(packing.kinds) if e.op == "members" else e.data
    entries = sorted((packing.pack(x, e.type.item), kind) for kind, x in enumerate(table) if x is not None)

    def listing(counts: Sequence[int]) -> Value:
        if sum(counts) > meaning.LONGEST_LIST:
            raise LimitError(f"a list has more than {meaning.LONGEST_LIST:,} items")
        items: list[Value] = []
        for entry, kind in entries:
            if counts[kind]:
                items += [entry] * counts[kind]
        return tuple(items)

    return listing


def _poker(e: Expr, _: Packing) -> Callable[[Sequence[int]], Value]:
    return lambda counts: OPERATIONS["poker"].meaning(e.data, [item for item in enumerate(counts) if item[1]])


_READERS = {"tally": _tally, "keep": _keep, "column": _listing, "members": _listing, "poker": _poker}


def _product(a: Value, b: Value) -> Value:
    product = a * b
    if max(product.numerator.bit_length(), product.denominator.bit_length()) > meaning.LARGEST_NUMBER_BITS:
        raise LimitError(f"a product has more than {meaning.LARGEST_NUMBER_BITS:,} binary digits")
    return product


def _quotient(a: Value, b: Value) -> Value:
    return _product(a, Fraction(b.denominator, b.numerator)) if b else 0


WRITERS: dict[str, str | Callable[[Operations, Expr, Operands], Code] | None] = {
    "add": lambda w, e, xs: joined(xs, " + ") if len(xs) <= _LONGEST_CHAIN else code("sum({})", as_tuple(xs)),
    "mul": Operations.product,
    "div": lambda w, e, xs: w._call(_quotient, xs),
    "floordiv": "{0} // {1} if {1} else 0",
    "mod": "{0} % {1} if {1} else 0",
    "trunc": "int({0})",
    "eq": "{0} == {1}",
    "lt": "{0} < {1}",
    "not": "not {0}",
    "select": "{1} if {0} else {2}",
    "field": lambda w, e, xs: code("{}[{}]", *xs, int(e.data)),
    "index": lambda w, e, xs: code("{0}[{1}] if 0 <= {1} < len({0}) else {2}", *xs, w._zero(e)),
    "reverse": "{0}[::-1]",
    "length": "len({0})",
    "sort": "tuple(sorted({0}))",
    "total": "sum({0})",
    "least": lambda w, e, xs: code("min({0}) if {0} else {1}", *xs, w._zero(e)),
    "greatest": lambda w, e, xs: code("max({0}) if {0} else {1}", *xs, w._zero(e)),
    "distinct": "len(set({0}))",
    "gather": lambda w, e, xs: w._call(w.packing.gather, xs),
    "lookup": lambda w, e, xs: w._looked_up(w.packing.pack(e.data, list_of(e.type)), xs),
    "single": lambda w, e, xs: w._looked_up(w.packing.units, xs),
    "union": Operations.union,
    "remove": Operations.remove,
    "times": lambda w, e, xs: w._call(w.packing.times, xs),
    "contains": lambda w, e, xs: code("not ({} - {}) & {}", *xs, w.constant(w.packing.guard)),
    "size": lambda w, e, xs: code("{} >> {}", *xs, w.constant(w.packing.size_shift)),
    **dict.fromkeys(["int", "ratio"]),
    **dict.fromkeys(["min", "max"], Operations.extreme),
    **dict.fromkeys(["and", "or"], lambda w, e, xs: joined(xs, f" {e.op} ")),
    **dict.fromkeys(["tuple", "list"], lambda w, e, xs: as_tuple(xs)),
    **dict.fromkeys(["pow", "store", "slice"], Operations.by_meaning),
    **dict.fromkeys(["concat", "range", "combinations"], Operations.long_list),
    **dict.fromkeys(["groups", "largest", "run", "covers"], Operations.slow_reduction),
    **dict.fromkeys(_READERS, Operations.of_a_pile),
}
"""A form to fill with the operands, or a function that writes the code, or None where Python needs no conversion."""
