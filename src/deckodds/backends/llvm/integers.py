"""Integers in generated code. Each knows its bounds, so that constants fold and most overflow checks vanish.

Booleans, cards and texts are integers too. Operators follow Python's meaning.
"""

from __future__ import annotations

import builtins
import itertools
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence

LOWEST, HIGHEST = -(2**63), 2**63 - 1


class Writer(ABC):
    """The lines of a function."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.callees: dict[str, str] = {}
        """The declaration of each function that is called."""
        self._names = itertools.count()

    @abstractmethod
    def spoil(self, condition: Int) -> None:
        """Notes that what is being worked out has overflowed, if the condition holds."""

    @abstractmethod
    def charge(self, work: Int | builtins.int) -> None:
        """Counts work that the number of lines does not show."""

    def name(self) -> str:
        return f"%v{next(self._names)}"

    def do(self, line: str) -> None:
        self.lines.append(line)

    def blank(self) -> builtins.int:
        """The number of a line to be filled in later."""
        self.lines.append("")
        return len(self.lines) - 1

    def emit(self, instruction: str) -> str:
        name = self.name()
        self.lines.append(f"{name} = {instruction}")
        return name

    def call(self, result: str, function: str, *args: tuple[str, object]) -> str:
        self.callees[function] = f"declare {result} @{function}({', '.join(type for type, _ in args)})"
        return self.emit(f"call {result} @{function}({', '.join(f'{type} {value}' for type, value in args)})")

    def intrinsic(self, name: str, type: str, *args: object, result: str | None = None) -> str:
        """Calls one of LLVM's own functions on operands of one type."""
        suffix = re.sub(r"<(\d+) x (\w+)>", r"v\1\2", type).replace("double", "f64")
        return self.call(result or type, f"llvm.{name}.{suffix}", *[(type, arg) for arg in args])

    def truth(self, bit: str) -> Int:
        """An `i1` as 0 or 1."""
        return Int(self, self.emit(f"zext i1 {bit} to i64"), 0, 1, bit)

    def int(self, value: Int | builtins.int) -> Int:
        if isinstance(value, Int):
            return value
        if not LOWEST <= value <= HIGHEST:
            self.spoil(self.int(1))
            value = 0
        return Int(self, +value, +value, +value)


class Int:
    __slots__ = ("_bit", "code", "hi", "lo", "ref")

    def __init__(
        self, code: Writer, ref: str | int, lo: int = LOWEST, hi: int = HIGHEST, bit: str | None = None
    ) -> None:
        self.code, self.lo, self.hi, self._bit = code, lo, hi, bit
        self.ref = lo if lo == hi else ref

    def __str__(self) -> str:
        return str(self.ref)

    def __bool__(self) -> bool:
        raise TypeError("the value is not known until the code runs")

    @property
    def known(self) -> bool:
        return self.lo == self.hi

    @property
    def bit(self) -> str:
        """Whether it is other than 0, as an `i1`."""
        if self.known:
            return "true" if self.lo else "false"
        return self._bit or self.code.emit(f"icmp ne i64 {self}, 0")

    def within(self, lo: int, hi: int) -> Int:
        """The same integer, which the caller knows to lie in these bounds too."""
        lo, hi = max(lo, self.lo), min(hi, self.hi)
        return Int(self.code, self.ref, lo, hi, self._bit) if lo <= hi else self.code.int(lo)

    def raw(self, instruction: str, other: Int | int, lo: int = LOWEST, hi: int = HIGHEST) -> Int:
        """An LLVM instruction, unchecked."""
        return Int(self.code, lo if lo == hi else self.code.emit(f"{instruction} i64 {self}, {other}"), lo, hi)

    def _checked(self, instruction: str, other: Int, ends: Sequence[int]) -> Int:
        code, lo, hi = self.code, min(ends), max(ends)
        if lo >= LOWEST and hi <= HIGHEST:
            return self.raw(f"{instruction} nsw", other, lo, hi)
        pair = code.intrinsic(f"s{instruction}.with.overflow", "i64", self, other, result="{i64, i1}")
        code.spoil(code.truth(code.emit(f"extractvalue {{i64, i1}} {pair}, 1")))
        return Int(code, code.emit(f"extractvalue {{i64, i1}} {pair}, 0"))

    def __add__(self, other: Int | int) -> Int:
        b = self.code.int(other)
        if self.ref == 0 or b.ref == 0:
            return b if self.ref == 0 else self
        return self._checked("add", b, (self.lo + b.lo, self.hi + b.hi))

    def __sub__(self, other: Int | int) -> Int:
        b = self.code.int(other)
        return self if b.ref == 0 else self._checked("sub", b, (self.lo - b.hi, self.hi - b.lo))

    def __mul__(self, other: Int | int) -> Int:
        b = self.code.int(other)
        if self.ref == 1 or b.ref == 1:
            return b if self.ref == 1 else self
        return self._checked("mul", b, [x * y for x in (self.lo, self.hi) for y in (b.lo, b.hi)])

    def __neg__(self) -> Int:
        return self.code.int(0) - self

    def _divided(self, b: Int) -> tuple[Int, Int]:
        """Floored, by any divisor. 0 and -1 would trap, so they are taken as 1."""
        divisor = (b.equals(0) | b.equals(-1)).choose(1, b)
        quotient, remainder = self.raw("sdiv", divisor), self.raw("srem", divisor)
        rounded_up = ~remainder.equals(0) & (remainder.raw("xor", divisor) < 0)
        return quotient.raw("sub", rounded_up), remainder.raw("add", rounded_up.choose(divisor, 0))

    def __floordiv__(self, other: Int | int) -> Int:
        """0 where the divisor is."""
        b = self.code.int(other)
        if b.lo > 0:
            ends = [x // y for x in (self.lo, self.hi) for y in (b.lo, b.hi)]
            return (self.raw("udiv", b) if self.lo >= 0 else self._divided(b)[0]).within(min(ends), max(ends))
        quotient = self._divided(b)[0].within(self.lo if self.lo == LOWEST else -self.reach, self.reach)
        return quotient * b.equals(-1).choose(-1, ~b.equals(0))

    def __mod__(self, other: Int | int) -> Int:
        """0 where the divisor is."""
        b = self.code.int(other)
        if self.lo >= 0 and b.lo > 0:
            return self if self.hi < b.lo else self.raw("urem", b, 0, min(self.hi, b.hi - 1))
        return self._divided(b)[1].within(min(b.lo + 1, 0), max(b.hi - 1, 0))

    @property
    def reach(self) -> int:
        """The furthest from 0 that it can be."""
        return max(-self.lo, self.hi)

    def __lshift__(self, places: Int | int) -> Int:
        """Of bit patterns: nothing is checked."""
        b = self.code.int(places)
        fits = self.lo >= 0 <= b.lo and b.hi < 64 and self.hi << b.hi <= HIGHEST
        return self.raw("shl", b, self.lo << b.lo, self.hi << b.hi) if fits else self.raw("shl", b)

    def __rshift__(self, places: Int | int) -> Int:
        """Of bit patterns: zeros come in."""
        b = self.code.int(places)
        if b.known and b.lo and self.lo < 0:
            return self.raw("lshr", b, 0, (2**64 - 1) >> b.lo)
        return self.raw("lshr", b, 0, self.hi >> max(b.lo, 0)) if self.lo >= 0 else self.raw("lshr", b)

    def __and__(self, other: Int | int) -> Int:
        b = self.code.int(other)
        if min(self.lo, b.lo) >= 0 and max(self.hi, b.hi) <= 1:
            if self.known or b.known:
                return self if self.ref == 0 or b.ref == 1 else b
            return self.code.truth(self.code.emit(f"and i1 {self.bit}, {b.bit}"))
        tops = [x.hi for x in (self, b) if x.lo >= 0]
        return self.raw("and", b, 0, min(tops)) if tops else self.raw("and", b)

    def __or__(self, other: Int | int) -> Int:
        b = self.code.int(other)
        if self.ref == 0 or b.ref == 0:
            return b if self.ref == 0 else self
        if self.known and b.known:
            return self.code.int(self.lo | b.lo)
        if min(self.lo, b.lo) < 0:
            return self.raw("or", b)
        if max(self.hi, b.hi) <= 1 and not (self.known or b.known):
            return self.code.truth(self.code.emit(f"or i1 {self.bit}, {b.bit}"))
        return self.raw("or", b, max(self.lo, b.lo), (1 << max(self.hi, b.hi).bit_length()) - 1)

    def __xor__(self, other: Int | int) -> Int:
        b = self.code.int(other)
        if min(self.lo, b.lo) < 0:
            return self.raw("xor", b)
        return self.raw("xor", b, 0, (1 << max(self.hi, b.hi).bit_length()) - 1)

    def __invert__(self) -> Int:
        """`not`."""
        if self.known:
            return self.code.int(not self.lo)
        return self.code.truth(self.code.emit(f"xor i1 {self.bit}, true"))

    def ones(self) -> Int:
        """How many of its bits are set."""
        most = self.hi.bit_length() if self.lo >= 0 else 64
        return Int(self.code, self.code.intrinsic("ctpop", "i64", self), 0, most)

    def compare(self, predicate: str, other: Int | int) -> Int:
        return self.code.truth(self.code.emit(f"icmp {predicate} i64 {self}, {other}"))

    def equals(self, other: Int | int) -> Int:
        b = self.code.int(other)
        if self.ref == b.ref or self.hi < b.lo or b.hi < self.lo:
            return self.code.int(self.ref == b.ref)
        return self.compare("eq", b)

    def __lt__(self, other: Int | int) -> Int:
        b = self.code.int(other)
        return self.code.int(self.hi < b.lo) if self.hi < b.lo or self.lo >= b.hi else self.compare("slt", b)

    def __le__(self, other: Int | int) -> Int:
        b = self.code.int(other)
        return self.code.int(self.hi <= b.lo) if self.hi <= b.lo or self.lo > b.hi else self.compare("sle", b)

    def __gt__(self, other: Int | int) -> Int:
        return self.code.int(other) < self

    def __ge__(self, other: Int | int) -> Int:
        return self.code.int(other) <= self

    def min(self, other: Int | int) -> Int:
        b = self.code.int(other)
        if self.hi <= b.lo or b.hi <= self.lo:
            return self if self.hi <= b.lo else b
        return Int(self.code, self.code.intrinsic("smin", "i64", self, b), min(self.lo, b.lo), min(self.hi, b.hi))

    def max(self, other: Int | int) -> Int:
        b = self.code.int(other)
        if self.hi <= b.lo or b.hi <= self.lo:
            return b if self.hi <= b.lo else self
        return Int(self.code, self.code.intrinsic("smax", "i64", self, b), max(self.lo, b.lo), max(self.hi, b.hi))

    def choose(self, then: Int | int, otherwise: Int | int) -> Int:
        """`then if self else otherwise`."""
        a, b = self.code.int(then), self.code.int(otherwise)
        if self.known or a.ref == b.ref:
            return a if self.lo else b
        return Int(self.code, self.pick("i64", a, b), min(a.lo, b.lo), max(a.hi, b.hi))

    def pick(self, type: str, then: object, otherwise: object) -> str:
        """As `choose`, for any LLVM type."""
        return self.code.emit(f"select i1 {self.bit}, {type} {then}, {type} {otherwise}")
