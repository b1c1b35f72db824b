"""Each operation of the intermediate form as a line of Python, on values as states hold them."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from deckodds.errors import LimitError
from deckodds.ir import meaning
from deckodds.ir.expr import Expr
from deckodds.ir.operations import OPERATIONS
from deckodds.ir.types import Value, list_of, zero
from deckodds.machine.packing import Packing
from deckodds.machine.timeline import reduces_a_pile
from deckodds.meter import ENTRY_BYTES, Memo, Meter

_PLAIN = {
    "floordiv": "{0} // {1} if {1} else 0",
    "mod": "{0} % {1} if {1} else 0",
    "trunc": "int({0})",
    "eq": "{0} == {1}",
    "lt": "{0} < {1}",
    "not": "not {0}",
    "select": "{1} if {0} else {2}",
    "length": "len({0})",
    "reverse": "{0}[::-1]",
    "sort": "tuple(sorted({0}))",
    "total": "sum({0})",
    "distinct": "len(set({0}))",
}
_REMEMBERED = frozenset({"groups", "largest", "run", "covers"})
"""Slow reductions of a list."""
_LONG = frozenset({"concat", "range", "combinations"})
"""Operations that can make a list much longer than their operands."""
_LONGEST_CHAIN = 16
"""Python's compiler recurses on a chain of additions."""

UNCHANGED = frozenset({"int", "ratio"})
"""Conversions that Python's numbers do not need."""


class Operations:
    """Writes operations. Whatever they need beyond their operands goes to `constant`, which gives it a name."""

    def __init__(self, packing: Packing, meter: Meter, constant: Callable[[Any], str]) -> None:
        self.packing = packing
        self.meter = meter
        self.constant = constant

    def text(self, e: Expr, operands: Sequence[str]) -> str:
        """A Python expression for the operation, given the names of its operands."""
        if reduces_a_pile(e):
            return f"{self.constant(self._remembered(e, self._reduced_fold(e)))}[{operands[0]}]"
        if e.op in _PLAIN:
            return _PLAIN[e.op].format(*operands)
        return self._of_scalars(e, operands) or self._of_piles(e, operands) or self._of_lists(e, operands)

    def _call(self, function: Callable[..., Value], operands: Sequence[str]) -> str:
        return f"{self.constant(function)}({', '.join(operands)})"

    def _of_scalars(self, e: Expr, operands: Sequence[str]) -> str | None:
        match e.op, operands:
            case "add", _:
                return " + ".join(operands) if len(operands) <= _LONGEST_CHAIN else f"sum({tuple_text(operands)})"
            case "mul", (a, b):
                if e.args[0].known or e.args[1].known:
                    return f"{a} * {b}"
                checked = self._call(_product, operands)
                return f"t if (t := {a} * {b}).bit_length() < 64 else {checked}" if e.type.sort == "int" else checked
            case "div", _:
                return self._call(_quotient, operands)
            case (("and" | "or"), _):
                return f" {e.op} ".join(operands)
            case (("min" | "max"), (a, b)):
                return f"{a} if {a} {'<' if e.op == 'min' else '>'} {b} else {b}"
            case (("min" | "max"), _):
                return f"{e.op}({tuple_text(operands)})"
            case "lookup", (card,):
                return f"{self.constant(self.packing.pack(e.data, list_of(e.type)))}[{card}]"
        return None

    def _of_piles(self, e: Expr, operands: Sequence[str]) -> str | None:
        packing, constant = self.packing, self.constant
        match e.op, operands:
            case "single", (card,):
                return f"{constant(packing.units)}[{card}]"
            case "size", (pile,):
                return f"{pile} >> {constant(packing.size_shift)}"
            case "union", (a, b):
                return f"{constant(packing.overflow)}() if (t := {a} + {b}) & {constant(packing.guard)} else t"
            case "union", _:
                return self._call(packing.gather, [tuple_text(operands)])
            case "remove", (a, b):
                return f"{self._call(packing.remove, operands)} if (t := {a} - {b}) & {constant(packing.guard)} else t"
            case "contains", (a, b):
                return f"not ({a} - {b}) & {constant(packing.guard)}"
            case (("gather" | "times"), _):
                return self._call(getattr(packing, e.op), operands)
            case (("keep" | "tally" | "column" | "poker" | "members"), (pile,)):
                return f"{constant(self._remembered(e, self._fold(e)))}[{pile}]"
        return None

    def _of_lists(self, e: Expr, operands: Sequence[str]) -> str:
        match e.op, operands:
            case (("tuple" | "list"), _):
                return tuple_text(operands)
            case "field", (fields,):
                return f"{fields}[{int(e.data)}]"
            case "index", (items, at):
                return f"{items}[{at}] if 0 <= {at} < len({items}) else {self._zero(e)}"
            case (("least" | "greatest"), (items,)):
                return f"{'min' if e.op == 'least' else 'max'}({items}) if {items} else {self._zero(e)}"
        defined = partial(OPERATIONS[e.op].meaning, e.data)
        if e.op in _REMEMBERED:
            return f"{self.constant(self._remembered(e, partial(self._reduce, defined)))}[{operands[0]}]"
        return self._call(partial(self._lengthen, defined) if e.op in _LONG else defined, operands)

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


def tuple_text(names: Sequence[str]) -> str:
    return f"({', '.join(names)},)" if names else "()"
