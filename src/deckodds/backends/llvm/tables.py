"""Constant tables of integers."""

from array import array
from collections.abc import Sequence

from deckodds.backends.llvm.code import Code
from deckodds.backends.llvm.integers import HIGHEST, LOWEST, Int

_TYPECODES = {8: "b", 16: "h", 32: "i", 64: "q"}


def width(lo: int, hi: int) -> int:
    """The fewest bits, of 8, 16, 32 and 64, whose signed integers reach these."""
    return next((bits for bits in _TYPECODES if -(1 << bits - 1) <= lo and hi < 1 << bits - 1), 64)


def packed(numbers: Sequence[int], bits: int = 64) -> bytes:
    return array(_TYPECODES[bits], numbers).tobytes()


def look_up(code: Code, table: Sequence[int], index: Int) -> Int:
    """`table[index]`. An entry beyond 64 bits is an overflow for the plays that read it."""
    if index.known:
        return code.int(table[index.lo])
    lo, hi = +min(table), +max(table)
    if lo < LOWEST or hi > HIGHEST:
        code.spoil(look_up(code, [not LOWEST <= entry <= HIGHEST for entry in table], index))
        return look_up(code, [entry * (LOWEST <= entry <= HIGHEST) for entry in table], index)
    if hi - lo == len(table) - 1 and list(table) == list(range(lo, hi + 1)):
        return index.within(0, hi - lo) + lo
    bits = width(lo, hi)
    return code.load(code.offset(code.constant(packed(table, bits)), index, bits // 8), lo, hi, bits)
