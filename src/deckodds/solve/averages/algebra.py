"""Writes a number as a sum of products of counters, each times something that reads no counter."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import reduce
from typing import NamedTuple, TypeAlias

from deckodds.ir.build import make
from deckodds.ir.expr import Expr, const, walk
from deckodds.ir.types import RATIO

_HIGHEST_DEGREE = 6


class Factor(NamedTuple):
    """counter ** degree * base ** counter"""

    counter: Expr
    degree: int
    base: Fraction = Fraction(1)


Product: TypeAlias = frozenset[Factor]
"""With at most one factor for each counter."""
Form: TypeAlias = dict[Product, Expr]
"""The coefficient of each product, a ratio."""

UNIT: Product = frozenset()
NOUGHT, WHOLE = const(Fraction(0), RATIO), const(Fraction(1), RATIO)


class Tangled(Exception):
    """The argument is a number that has no such form, so what it reads cannot be counters."""


class Algebra:
    def __init__(self, counters: Iterable[Expr]) -> None:
        self._forms: dict[Expr, Form | Tangled | None] = {e: {frozenset([Factor(e, 1)]): WHOLE} for e in counters}
        """None for what reads no counter."""

    def form(self, number: Expr) -> Form:
        if self.is_free(number):
            return _sum([{UNIT: make("ratio", number) if number.type.sort == "int" else number}])
        if isinstance(found := self._forms[number], Tangled):
            raise found
        assert found is not None
        return found

    def is_free(self, value: Expr) -> bool:
        """Whether it reads no counter."""
        for e in walk([value], self._forms):
            try:
                self._forms[e] = None if all(self._forms[arg] is None for arg in e.args) else self._expand(e)
            except Tangled as tangled:
                self._forms[e] = tangled
        return self._forms[value] is None

    def after(self, product: Product, passed: Mapping[Expr, Expr]) -> Form:
        """What a product will be worth, once some counters have been given these values."""
        total: Form = {UNIT: WHOLE}
        for counter, degree, base in sorted(product, key=lambda factor: factor.counter.serial):
            value = passed.get(counter, counter)
            if degree > _HIGHEST_DEGREE:
                raise Tangled(counter)
            total = reduce(_product, [self.form(value)] * degree, total)
            total = total if base == 1 else _product(total, self._power(base, value))
        return total

    def _expand(self, e: Expr) -> Form:
        match e.op, e.args:
            case (("add" | "ratio"), terms):
                return _sum(map(self.form, terms))
            case "mul", (a, b):
                return _product(self.form(a), self.form(b))
            case "div", (a, b) if self.is_free(b):
                return _product(self.form(a), {UNIT: make("div", WHOLE, b)})
            case "select", (condition, a, b) if self.is_free(condition) and e.type.sort in ("int", "ratio"):
                then, otherwise = self.form(a), self.form(b)
                return {
                    product: make("select", condition, then.get(product, NOUGHT), otherwise.get(product, NOUGHT))
                    for product in then | otherwise
                }
            case "pow", (base, exponent) if exponent.known and 0 <= exponent.data <= _HIGHEST_DEGREE:
                return reduce(_product, [self.form(base)] * exponent.data, {UNIT: WHOLE})
            case "pow", (base, exponent) if base.known and base.data:
                return self._power(Fraction(base.data), exponent)
        raise Tangled(e)

    def _power(self, base: Fraction, exponent: Expr) -> Form:
        factors, coefficient = [], WHOLE
        for product, times in self.form(exponent).items():
            if product == UNIT:  # "pow" gives 1 for an exponent below 0
                up, down = make("trunc", times), make("trunc", make("mul", times, const(Fraction(-1), RATIO)))
                coefficient = make(
                    "mul", make("pow", const(base, RATIO), up), make("pow", const(1 / base, RATIO), down)
                )
                continue
            (counter, *how), *others = product
            if others or how != [1, 1] or not times.known or abs(times.data) > _HIGHEST_DEGREE:
                raise Tangled(exponent)
            factors.append(Factor(counter, 0, base ** int(times.data)))
        return {_joined(factors): coefficient}


def _sum(forms: Iterable[Form]) -> Form:
    total: Form = {}
    for form in forms:
        for product, coefficient in form.items():
            total[product] = make("add", total.get(product, NOUGHT), coefficient)
    return {product: coefficient for product, coefficient in total.items() if coefficient is not NOUGHT}


def _product(first: Form, second: Form) -> Form:
    return _sum({_joined([*p, *q]): make("mul", a, b)} for p, a in first.items() for q, b in second.items())


def _joined(factors: Iterable[Factor]) -> Product:
    found: dict[Expr, Factor] = {}
    for counter, degree, base in factors:
        _, its_degree, its_base = found.get(counter, Factor(counter, 0))
        found[counter] = Factor(counter, degree + its_degree, base * its_base)
    return frozenset(factor for factor in found.values() if factor.degree or factor.base != 1)
