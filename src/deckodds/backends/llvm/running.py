"""Runs a kernel in memory of its own, and reads what it counted."""

import ctypes
import itertools
import mmap
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from deckodds.backends.llvm import jit
from deckodds.backends.llvm.kernel import MOST_WORK, WORD, Header, Kernel
from deckodds.errors import LimitError

_PRIVATE: dict[str, Any] = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}


def blank_memory(size: int) -> mmap.mmap:
    """Its untouched pages cost nothing."""
    try:
        return mmap.mmap(-1, size, **_PRIVATE)
    except (OSError, MemoryError) as error:
        raise LimitError(f"there is not enough memory to run native code: {error}") from error


class Stop:
    """Stops kernels that are running. A copy in another process is not tied to the original."""

    def __init__(self) -> None:
        self.limit = ctypes.c_int64(MOST_WORK)

    def set(self) -> None:
        self.limit.value = -1

    @property
    def is_set(self) -> bool:
        return self.limit.value < 0

    def __reduce__(self) -> "tuple[type[Stop], tuple[()]]":
        return Stop, ()


@dataclass(frozen=True, slots=True)
class Ending:
    """Why a kernel left early."""

    exit: int
    needed: int
    report: tuple[int, ...]


class Run:
    """One call of a kernel. Other threads may read its header meanwhile."""

    def __init__(self, kernel: Kernel, header: Mapping[Header, int]) -> None:
        self.kernel = kernel
        self._space = blank_memory(-(-kernel.space // WORD) * WORD)
        self.words = memoryview(self._space).cast("q")
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self._space))
        for word, value in header.items():
            self.words[word] = value

    def play(self, stop: Stop) -> Ending | None:
        function = jit.compiled(self.kernel)
        exit = function.call(self.address, self.kernel.constants, ctypes.addressof(stop.limit))
        if not exit:
            return None
        report = self.words[Header.REPORT]
        details = tuple(self.words[report + 1 : report + self.words[report]]) if report else ()
        return Ending(exit, self.words[Header.NEEDED], details)

    def _count(self, place: int) -> int:
        return int.from_bytes(self.words[place : place + self.kernel.count_words], "little")

    def keys(self) -> dict[int, bytes]:
        """The key of each count in the hash table, by its place."""
        keys, place = {}, self.kernel.entries
        for _ in range(self.words[Header.ENTRIES]):
            key = place + self.kernel.count_words
            end = key + self.words[key]
            keys[place], place = self.words[key + 1 : end].tobytes(), end
        return keys

    def counts(self) -> dict[int | bytes, int]:
        """Those other than 0, by place or by key."""
        counts: dict[int | bytes, int] = {}
        for row in self.kernel.cells:
            places = itertools.compress(row, self.words[row.start : row.stop]) if row.step == 1 else row
            counts.update((place, count) for place in places if (count := self._count(place)))
        counts.update((key, count) for place, key in self.keys().items() if (count := self._count(place)))
        return counts
