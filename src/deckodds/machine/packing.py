"""Piles as single integers, so that joining two is one addition and a state hashes quickly."""

import operator
import struct
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from typing import NoReturn

from deckodds.errors import LimitError
from deckodds.ir.types import Type, Value

_FORMATS = {8: "B", 16: "H", 32: "I", 64: "Q"}
_CHECKSUM_BITS = 24
_HASHED_BITS = 60
"""Python hashes an integer modulo 2**61 - 1, so fields beyond this many bits fall on top of each other."""


class Overflow(Exception):
    """A count has outgrown its field. The whole count starts again with `Packing.wider`."""


class Packing:
    """How the piles of one count are held.

    From the low end, a pile has a field of `width` bits for each kind, a checksum that keeps hashes apart, and its
    size. All are sums over its cards. The top bit of a kind's field stays clear, and shows an overflow or a borrow.

    >>> packing = Packing(kinds=3)
    >>> list(packing.counts(packing.from_counts([2, 0, 1]) + packing.units[1]))
    [2, 1, 1]
    """

    def __init__(self, kinds: int, width: int = 8) -> None:
        if width not in _FORMATS:
            raise LimitError("a pile holds more than 2**63 copies of a card")
        self.kinds = kinds
        self.width = width
        self.most = (1 << width - 1) - 1
        """The most copies of one kind that fit."""
        fields = kinds * width
        size_bits = width + kinds.bit_length()
        checked = fields > _HASHED_BITS
        self.size_shift = fields + (_CHECKSUM_BITS + size_bits if checked else 0)
        self.length = (self.size_shift + size_bits + 7) // 8
        """In bytes."""
        self._fields = (1 << fields) - 1
        self.guard = self._fields // ((1 << width) - 1) << width - 1
        self.units = [
            1 << kind * width | (_scattered(kind) << fields if checked else 0) | 1 << self.size_shift
            for kind in range(kinds)
        ]
        """For each kind, the pile of one such card."""
        self._read = struct.Struct(f"<{kinds}{_FORMATS[width]}").unpack_from

    def wider(self) -> "Packing":
        return Packing(self.kinds, self.width * 2)

    def counts(self, pile: int) -> Sequence[int]:
        """The copies of each kind."""
        return self._read(pile.to_bytes(self.length, "little"))

    def is_sparse(self, pile: int) -> bool:
        """Whether the pile has so few cards that `held` is quicker than `counts`."""
        return (pile >> self.size_shift) * 12 + 24 < self.kinds

    def held(self, pile: int) -> tuple[tuple[int, int], ...]:
        """Each kind that is present, with its copies."""
        if not self.is_sparse(pile):
            return tuple([item for item in enumerate(self.counts(pile)) if item[1]])
        found = []
        fields = pile & self._fields
        while fields:
            kind = (fields.bit_length() - 1) // self.width
            copies = fields >> kind * self.width
            fields -= copies << kind * self.width
            found.append((kind, copies))
        return tuple(reversed(found))

    def from_counts(self, counts: Sequence[int]) -> int:
        if max(counts, default=0) > self.most:
            raise Overflow
        return sum([n * unit for n, unit in zip(counts, self.units, strict=True) if n])

    def size(self, pile: int) -> int:
        return pile >> self.size_shift

    def pack(self, value: Value, type: Type) -> Value:
        """A constant of the intermediate form as a state holds it: piles packed, and whole ratios as integers."""
        if not is_packed(type):
            return value
        match type.sort:
            case "pile":
                if any(n > self.most for _, n in value):
                    raise Overflow
                return sum([n * self.units[kind] for kind, n in value])
            case "ratio":
                return value.numerator if value is not None and value.denominator == 1 else value
        return _inside(self.pack, value, type)

    def unpack(self, value: Value, type: Type) -> Value:
        """The reverse of `pack`. A state may also hold the integers 0 and 1 as booleans."""
        match type.sort:
            case "pile":
                return self.held(value)
            case "ratio":
                return Fraction(value)
            case "int":
                return int(value)
            case "list" | "tuple":
                return _inside(self.unpack, value, type)
        return value

    # What generated code calls where one addition or subtraction is not enough.

    def overflow(self) -> NoReturn:
        raise Overflow

    def gather(self, piles: Iterable[int]) -> int:
        whole = 0
        for pile in piles:
            whole += pile
            if whole & self.guard:
                raise Overflow
        return whole

    def remove(self, pile: int, part: int) -> int:
        return self.from_counts([max(n, 0) for n in map(operator.sub, self.counts(pile), self.counts(part))])

    def times(self, pile: int, factor: int) -> int:
        return self.from_counts([n * max(factor, 0) for n in self.counts(pile)])


def _inside(convert: Callable[[Value, Type], Value], value: Value, type: Type) -> Value:
    if type.sort == "tuple":
        return tuple(map(convert, value, type.items))
    return tuple([convert(item, type.item) for item in value])


@cache
def is_packed(type: Type) -> bool:
    """Whether a state holds such a value in another form than the program does."""
    return type.sort in ("pile", "ratio") or any(map(is_packed, type.items))


def _scattered(kind: int) -> int:
    """A number that looks random, so that sums of a few seldom agree."""
    return pow(5, kind + 64, 2**61 - 1) % (1 << _CHECKSUM_BITS)
