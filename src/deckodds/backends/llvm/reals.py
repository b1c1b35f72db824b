"""Floating-point numbers in generated code."""

from __future__ import annotations

import struct

from deckodds.backends.llvm.code import Code
from deckodds.backends.llvm.integers import Int


class Real:
    """A double. Each operation is rounded to the nearest, and none is fused or reordered."""

    def __init__(self, code: Code, ref: str) -> None:
        self.code, self.ref = code, ref

    @staticmethod
    def of(code: Code, number: Int | float) -> Real:
        if isinstance(number, Int):
            return Real(code, code.emit(f"sitofp i64 {number} to double"))
        return Real(code, "0x" + struct.pack(">d", number).hex())

    @staticmethod
    def load(code: Code, address: str) -> Real:
        return Real(code, code.emit(f"load double, ptr {address}"))

    def store(self, address: str) -> None:
        self.code.do(f"store double {self.ref}, ptr {address}")

    def root(self) -> Real:
        return Real(self.code, self.code.intrinsic("sqrt", "double", self.ref))

    def _operands(self, other: Real | float) -> str:
        return f"double {self.ref}, {(other if isinstance(other, Real) else Real.of(self.code, other)).ref}"

    def _apply(self, instruction: str, other: Real | float) -> Real:
        return Real(self.code, self.code.emit(f"{instruction} {self._operands(other)}"))

    def __add__(self, other: Real | float) -> Real:
        return self._apply("fadd", other)

    def __sub__(self, other: Real | float) -> Real:
        return self._apply("fsub", other)

    def __mul__(self, other: Real | float) -> Real:
        return self._apply("fmul", other)

    def __truediv__(self, other: Real | float) -> Real:
        return self._apply("fdiv", other)

    def __neg__(self) -> Real:
        return Real(self.code, self.code.emit(f"fneg double {self.ref}"))

    def __abs__(self) -> Real:
        return Real(self.code, self.code.intrinsic("fabs", "double", self.ref))

    def __le__(self, other: Real | float) -> Int:
        return self.code.truth(self.code.emit(f"fcmp ole {self._operands(other)}"))

    def __lt__(self, other: Real | float) -> Int:
        return self.code.truth(self.code.emit(f"fcmp olt {self._operands(other)}"))

    def where(self, condition: Int, otherwise: Real) -> Real:
        return Real(self.code, condition.pick("double", self.ref, otherwise.ref))

    def min(self, other: Real) -> Real:
        return self.where(self < other, other)

    def max(self, other: Real) -> Real:
        return self.where(other < self, other)
