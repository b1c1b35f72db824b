"""Fractions in generated code, as reduced pairs of integers."""

from __future__ import annotations

from dataclasses import dataclass

from deckodds.backends.llvm.code import Cell, Code
from deckodds.backends.llvm.integers import HIGHEST, LOWEST, Int

_GCD_WORK = 200


@dataclass(frozen=True, slots=True, eq=False)
class Ratio:
    top: Int
    bottom: Int
    """Positive, even where the ratio has overflowed."""

    @staticmethod
    def whole(number: Int) -> Ratio:
        return Ratio(number, number.code.int(1))

    def __add__(self, other: Ratio) -> Ratio:
        shared = _gcd(self.bottom, other.bottom)
        mine, theirs = self.bottom // shared, other.bottom // shared
        top = self.top * theirs + other.top * mine
        cancelled = _gcd(top, shared)
        return Ratio(top // cancelled, (mine * (other.bottom // cancelled)).max(1))

    def __mul__(self, other: Ratio) -> Ratio:
        first, second = _gcd(self.top, other.bottom), _gcd(other.top, self.bottom)
        top = (self.top // first) * (other.top // second)
        return Ratio(top, ((self.bottom // second) * (other.bottom // first)).max(1))

    def __truediv__(self, other: Ratio) -> Ratio:
        """0 where the divisor is."""
        sign = (other.top < 0).choose(-1, other.top > 0)
        return self * Ratio(other.bottom * sign, (other.top * sign).max(1))

    def __floordiv__(self, other: Ratio) -> Int:
        quotient = self / other
        return quotient.top // quotient.bottom

    def __mod__(self, other: Ratio) -> Ratio:
        """0 where the divisor is."""
        remainder = self + other * Ratio.whole(-(self // other))
        by_zero = other.top.equals(0)
        return Ratio(by_zero.choose(0, remainder.top), by_zero.choose(1, remainder.bottom))

    def __lt__(self, other: Ratio) -> Int:
        code = self.top.code
        if max(self.top.reach * other.bottom.hi, other.top.reach * self.bottom.hi) <= HIGHEST:
            return self.top * other.bottom < other.top * self.bottom
        a, b, c, d = (code.emit(f"sext i64 {n} to i128") for n in (self.top, other.bottom, other.top, self.bottom))
        left, right = code.emit(f"mul i128 {a}, {b}"), code.emit(f"mul i128 {c}, {d}")
        return code.truth(code.emit(f"icmp slt i128 {left}, {right}"))

    def truncated(self) -> Int:
        return self.top.raw("sdiv", self.bottom, min(self.top.lo, 0), max(self.top.hi, 0))


def _gcd(number: Int, positive: Int) -> Int:
    code = number.code
    if positive.ref == 1 or number.ref == 1:
        return code.int(1)
    code.charge(_GCD_WORK)
    return Int(code, code.call("i64", "gcd", ("i64", number), ("i64", positive)), 1, positive.hi)


def power(code: Code, base: Int, exponent: Int) -> Int:
    """By repeated squaring. A negative exponent counts as 0."""
    if exponent.known and exponent.lo <= 4:
        result = code.int(1)
        for _ in range(exponent.lo):
            result *= base
        return result
    product, square, left = Cell(code, 1), Cell(code, base), Cell(code, exponent.max(0), 0)
    with code.forever() as until:
        product.set(product.get() * (left.get() & 1).choose(square.get(), 1))
        left.set(left.get() >> 1)
        until(left.get().equals(0))
        square.set(square.get() * square.get())
    reach = max(base.reach, 1) ** min(max(exponent.hi, 0), 64)
    return product.get().within(-reach if base.lo < 0 else 0, reach) if reach < -LOWEST else product.get()
