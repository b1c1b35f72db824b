"""Loops over large arrays that are the same for every model, written with `Code` and compiled when first called."""

from __future__ import annotations

import ctypes
import inspect
import mmap
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, ClassVar, Self

from deckodds.backends.llvm import jit
from deckodds.backends.llvm.code import Cell, Code
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD
from deckodds.backends.llvm.lowering import function_text
from deckodds.backends.llvm.reals import Real
from deckodds.backends.llvm.running import blank_memory

_SLACK = 4096
"""Vectors are read and written whole, even where only their start matters."""
_HUGE = 4 << 20
_ALIGNMENT = 64


class Region:
    """Memory that starts out zero and can grow, which may move it. A page costs nothing until it is touched."""

    def __init__(self, size: int = 0) -> None:
        self.size = size
        self.bytes = blank_memory(size + _SLACK)
        self._settle()

    @staticmethod
    def of(data: bytes) -> Region:
        region = Region(len(data))
        region.bytes[: len(data)] = data
        return region

    def _settle(self) -> None:
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self.bytes))
        if self.size > _HUGE:
            with suppress(AttributeError, OSError):
                self.bytes.madvise(mmap.MADV_HUGEPAGE)

    def fit(self, size: int) -> None:
        if size <= self.size:
            return
        old, self.size = self.bytes, max(size, 2 * self.size)
        length = self.size + _SLACK
        length += -length % (_HUGE if length > _HUGE else _SLACK)
        try:
            old.resize(length)
        except (OSError, SystemError):  # not every system can
            self.bytes = blank_memory(length)
            self.bytes.write(old)
        self._settle()

    def word(self, index: int) -> int:
        return int(struct.unpack_from("q", self.bytes, index * WORD)[0])

    def half(self, index: int) -> int:
        return int(struct.unpack_from("I", self.bytes, index * 4)[0])


class Plain(Code):
    """Its integers wrap round, and nobody counts its work: a caller asks for a little at a time."""

    def spoil(self, condition: Int) -> None:
        pass

    def poll(self) -> None:
        pass

    @contextmanager
    def weighing(self, times: Int | int) -> Iterator[None]:
        yield

    def real(self, number: Int | float) -> Real:
        return Real.of(self, number)

    def product(self, a: Int, b: Int, *terms: Int) -> tuple[Int, Int]:
        """The low and high words of `a * b` plus at most two terms, all without sign."""
        first, second, *others = (self.emit(f"zext i64 {word} to i128") for word in (a, b, *terms))
        whole = self.emit(f"mul i128 {first}, {second}")
        for other in others:
            whole = self.emit(f"add i128 {whole}, {other}")
        low, high = (self.emit(f"trunc i128 {part} to i64") for part in (whole, self.emit(f"lshr i128 {whole}, 64")))
        return Int(self, low), Int(self, high)


class _Array:
    bits: ClassVar[int] = 64

    def __init__(self, code: Plain, address: Int | str) -> None:
        self.code = code
        self.pointer = code.pointer(address) if isinstance(address, Int) else address

    def place(self, index: Int | int) -> str:
        return self.code.offset(self.pointer, index, self.bits // 8)

    def address(self, index: Int | int) -> Int:
        return Int(self.code, self.code.emit(f"ptrtoint ptr {self.place(index)} to i64"))

    def after(self, count: Int | int) -> Self:
        return type(self)(self.code, self.place(count))

    def prefetch(self, index: Int | int) -> None:
        self.code.callees["llvm.prefetch.p0"] = "declare void @llvm.prefetch.p0(ptr, i32, i32, i32)"
        self.code.do(f"call void @llvm.prefetch.p0(ptr {self.place(index)}, i32 0, i32 3, i32 1)")


class Words(_Array):
    """An array of signed words."""

    def __getitem__(self, index: Int | int) -> Int:
        if self.bits == 64:
            return self.code.load(self.place(index))
        return self.code.load(self.place(index), 0, (1 << self.bits) - 1, self.bits)

    def __setitem__(self, index: Int | int, value: Int | int) -> None:
        self.code.store(self.place(index), self.code.int(value), self.bits)


class Halves(Words):
    """Half words, without sign."""

    bits = 32


class Bytes(Words):
    bits = 8


class Reals(_Array):
    def __getitem__(self, index: Int | int) -> Real:
        return Real(self.code, self.code.emit(f"load double, ptr {self.place(index)}"))

    def __setitem__(self, index: Int | int, value: Real) -> None:
        self.code.do(f"store double {value.ref}, ptr {self.place(index)}")


class RealCell:
    def __init__(self, code: Plain, start: Real | float) -> None:
        self._place = Reals(code, code.declare("alloca double"))
        self.set(start if isinstance(start, Real) else code.real(start))

    def get(self) -> Real:
        return self._place[0]

    def set(self, value: Real) -> None:
        self._place[0] = value


class Routine:
    """Decorates a function that writes code, so that calling it runs that code.

    After the `Plain`, each parameter is annotated `Int`, `Real`, `Cell` or a class that is made from an address, for
    which the caller passes anything that has one. The call gives what the cells hold at the end.
    """

    def __init__(self, write: Callable[..., None]) -> None:
        self._write = write
        self.__doc__ = write.__doc__

    @cached_property
    def _sorts(self) -> list[Any]:
        return [it.annotation for it in inspect.signature(self._write, eval_str=True).parameters.values()][1:]

    @cached_property
    def _format(self) -> struct.Struct:
        return struct.Struct("".join("d" if sort is Real else "q" for sort in self._sorts))

    @cached_property
    def _function(self) -> jit.Function:
        code = Plain()
        words = Words(code, "%space")

        def parameter(n: int, sort: Any) -> object:
            return Reals(code, "%space")[n] if sort is Real else words[n] if sort is Int else sort(code, words[n])

        parameters = [parameter(n, sort) for n, sort in enumerate(self._sorts)]
        self._write(code, *parameters)
        for n, cell in enumerate(parameters):
            if isinstance(cell, Cell):
                words[n] = cell.get()
        return jit.improved(function_text(code))

    def __call__(self, *arguments: Any) -> list[int]:
        space = ctypes.create_string_buffer(self._format.size + _ALIGNMENT)
        start = -ctypes.addressof(space) % _ALIGNMENT
        self._format.pack_into(space, start, *[getattr(it, "address", it) for it in arguments])
        self._function.call(ctypes.addressof(space) + start, None, None)
        ended = zip(self._format.unpack_from(space, start), self._sorts, strict=True)
        return [value for value, sort in ended if sort is Cell]
