"""States as strings of bytes, which generated code and Python both write and read.

A key is whole words. The first holds its length and its stop, and leaves the low half for a table to number it. Equal
values give equal keys, and small ones short keys: most numbers take a byte, and most piles half a byte for each kind.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD
from deckodds.backends.llvm.memory import Memory, Stored
from deckodds.backends.llvm.values import Native, Order, Pile, Shape, assembled, fields
from deckodds.backends.llvm.vectors import Vectors
from deckodds.ir import meaning
from deckodds.ir.types import Type, Value

STOP_SHIFT, LENGTH_SHIFT = 32, 48
MOST_STOPS = 1 << LENGTH_SHIFT - STOP_SHIFT
LONGEST_KEY = (1 << 63 - LENGTH_SHIFT) - 1
"""In words."""

_BIAS, _SHORT, _LONG = 32, 254, 255
"""A number is one byte, with the bias added, or else a mark followed by two or eight bytes."""
_MOST_COPIES = 14
"""A pile with more of any kind is the mark `_LONG`, followed by all its counts in full."""

FUNCTIONS = {
    "put": f"""
define internal i64 @put(i64 %place, i64 %number) nounwind noinline {{
  %at = inttoptr i64 %place to ptr
  %rest = getelementptr i8, ptr %at, i64 1
  store i64 %number, ptr %rest, align 1
  %shifted = add i64 %number, 32768
  %short = icmp ult i64 %shifted, 65536
  %mark = select i1 %short, i8 {_SHORT - 256}, i8 {_LONG - 256}
  store i8 %mark, ptr %at
  %length = select i1 %short, i64 3, i64 9
  %end = add i64 %place, %length
  ret i64 %end
}}
"""
}


@dataclass(frozen=True, slots=True)
class Spelling:
    """Keys in Python. Values are constants of the intermediate form."""

    texts: Sequence[str]
    kinds: int
    count_bytes: int

    def key(self, stop: int, values: Sequence[Value], types: Sequence[Type]) -> bytes:
        body = b"".join(map(self._spell, values, types))
        body += bytes(-len(body) % WORD)
        return (stop << STOP_SHIFT | 1 + len(body) // WORD << LENGTH_SHIFT).to_bytes(WORD, "little") + body

    def values(self, key: bytes, types: Sequence[Type]) -> list[Value]:
        stream = io.BytesIO(key[WORD:])
        return [self._read(stream, type) for type in types]

    def _spell(self, value: Value, type: Type) -> bytes:
        match type.sort:
            case "tuple":
                return b"".join(map(self._spell, value, type.items))
            case "list":
                return _spelt(len(value)) + b"".join(self._spell(item, type.item) for item in value)
            case "ratio":
                return _spelt(value.numerator) + _spelt(value.denominator)
            case "pile":
                copies, half = dict(value), (self.kinds + 1) // 2
                if max(copies.values(), default=0) <= _MOST_COPIES:
                    return bytes(copies.get(kind, 0) | copies.get(kind + half, 0) << 4 for kind in range(half))
                counts = (copies.get(kind, 0).to_bytes(self.count_bytes, "little") for kind in range(self.kinds))
                return bytes([_LONG]) + b"".join(counts)
        return _spelt(self.texts.index(value) if type.sort == "text" else int(value))

    def _read(self, stream: io.BytesIO, type: Type) -> Value:
        match type.sort:
            case "tuple":
                return tuple([self._read(stream, part) for part in type.items])
            case "list":
                return tuple([self._read(stream, type.item) for _ in range(_number(stream))])
            case "ratio":
                return Fraction(_number(stream), _number(stream))
            case "pile":
                if (first := stream.read(1))[0] == _LONG:
                    counts = [int.from_bytes(stream.read(self.count_bytes), "little") for _ in range(self.kinds)]
                else:
                    pairs = first + stream.read((self.kinds - 1) // 2)
                    counts = [pair & 15 for pair in pairs] + [pair >> 4 for pair in pairs]
                return meaning.pile(enumerate(counts))
        number = _number(stream)
        return self.texts[number] if type.sort == "text" else bool(number) if type.sort == "bool" else number


def stop_of(key: bytes) -> int:
    return int.from_bytes(key[:WORD], "little") >> STOP_SHIFT & MOST_STOPS - 1


def _spelt(number: int) -> bytes:
    if 0 <= number + _BIAS < _SHORT:
        return bytes([number + _BIAS])
    mark, size = (_SHORT, 2) if -(2**15) <= number < 2**15 else (_LONG, 8)
    return bytes([mark]) + number.to_bytes(size, "little", signed=True)


def _number(stream: io.BytesIO) -> int:
    (first,) = stream.read(1)
    if first < _SHORT:
        return first - _BIAS
    return int.from_bytes(stream.read(2 if first == _SHORT else 8), "little", signed=True)


class Keys:
    """Writes the code that spells values at the address in `place`, or reads them there, and moves that on."""

    def __init__(self, memory: Memory) -> None:
        assert isinstance(memory.piles, Vectors)
        self.memory, self.code, self.piles, self.lanes = memory, memory.code, memory.piles, memory.piles.lanes
        self.spelling = Spelling(memory.texts, self.piles.kinds, self.lanes.bits // 8)
        self.place = Cell(self.code, None)
        self._half = (self.piles.kinds + 1) // 2
        self._bytes = f"<{self.lanes.count} x i8>"

    def most_bytes(self, shapes: Sequence[Shape]) -> int:
        """What writing such values may touch."""
        return 2 * sum(map(self.memory.size, shapes)) + 4 * WORD

    def write(self, start: Int, stop: int, values: Sequence[Native]) -> Int:
        """Writes a whole key at an address, and gives its length in words."""
        code = self.code
        self.place.set(start.raw("add", WORD))
        for value in values:
            self._put(value)
        code.do(f"store i64 0, ptr {self._pointer()}, align 1")
        length = self.place.get().raw("sub", start).raw("add", WORD - 1) >> 3
        code.store(code.pointer(start), (length << LENGTH_SHIFT).raw("or", stop << STOP_SHIFT))
        return length

    def read(self, start: Int, shapes: Sequence[Shape]) -> list[Native]:
        self.place.set(start.raw("add", WORD))
        return list(map(self._get, shapes))

    def _pointer(self, beyond: int = 0) -> str:
        return self.code.offset(self.code.pointer(self.place.get()), beyond, 1)

    def _put(self, value: Native) -> None:
        if isinstance(value, Int):
            self._put_number(value)
        elif isinstance(value, Pile):
            self._put_pile(value)
        elif hasattr(value, "visit"):
            self._put_number(value.length)
            value.visit(lambda item, _: self._put(item), Order.KEPT)
        else:
            for part in fields(value):
                self._put(part)

    def _put_number(self, number: Int) -> None:
        code, start = self.code, self.place.get()
        byte = number.raw("add", _BIAS)
        code.store(code.pointer(start), byte, 8)
        self.place.add(1)
        if not _is_small(number):
            with code.when(byte.compare("uge", _SHORT), rare=True):
                self.place.set(Int(code, code.call("i64", "put", ("i64", start), ("i64", number))))

    def _put_pile(self, pile: Pile) -> None:
        code, lanes = self.code, self.lanes
        copies = self.piles.copies(pile)
        many = code.int(0)
        if pile.size.hi > _MOST_COPIES:
            many = ~lanes.none(lanes.where("sgt", copies, lanes.spread(code.int(_MOST_COPIES))))
        upper = lanes.shuffle(copies, [n + self._half if n < self._half else None for n in range(lanes.count)])
        pairs = lanes.op("or", copies, lanes.op("shl", upper, lanes.spread(code.int(4))))
        pairs = pairs if lanes.bits == 8 else code.emit(f"trunc {lanes.type} {pairs} to {self._bytes}")
        first, second = self._pointer(), self._pointer(1)
        code.do(f"store {self._bytes} {pairs}, ptr {first}, align 1")
        self.place.add(self._half)
        if many.hi:
            with code.when(many):
                code.store(first, _LONG, 8)
                code.do(f"store {lanes.type} {copies}, ptr {second}, align 1")
                self.place.add(1 + self.piles.kinds * lanes.bits // 8 - self._half)

    def _get(self, shape: Shape) -> Native:
        memory = self.memory
        if shape.sort in ("ratio", "tuple"):
            return assembled(shape.sort, list(map(self._get, shape.parts)))
        if shape.sort == "pile":
            return self._get_pile(shape)
        number = self._get_number(shape)
        if shape.sort == "int":
            return number
        memory.make_room(number, shape)
        items = Stored(memory, memory.array(shape), number, shape.item)
        with self.code.loop(number) as index:
            memory.store(items.place(index), self._get(shape.item), shape.item)
        return items

    def _get_number(self, shape: Shape) -> Int:
        code = self.code
        first = code.load(self._pointer(), 0, 255, 8)
        number = Cell(code, first - _BIAS, shape.lo, shape.hi)
        self.place.add(1)
        if not _is_small(shape):
            with code.when(first >= _SHORT, rare=True):
                whole, short = Int(code, code.emit(f"load i64, ptr {self._pointer()}, align 1")), first.equals(_SHORT)
                number.set(short.choose((whole << 48).raw("ashr", 48), whole))
                self.place.add(short.choose(2, 8))
        return number.get()

    def _get_pile(self, shape: Shape) -> Pile:
        code, lanes, kinds, half = self.code, self.lanes, self.piles.kinds, self._half
        pairs = code.emit(f"load {self._bytes}, ptr {self._pointer()}, align 1")
        pairs = pairs if lanes.bits == 8 else code.emit(f"zext {self._bytes} {pairs} to {lanes.type}")
        lower = lanes.op("and", pairs, lanes.literal([15] * half))
        upper = lanes.op("lshr", pairs, lanes.spread(code.int(4)))
        upper = lanes.shuffle(upper, [n - half if half <= n < kinds else None for n in range(lanes.count)])
        full = code.emit(f"load {lanes.type}, ptr {self._pointer(1)}, align 1")
        many = code.load(self._pointer(), 0, 255, 8).equals(_LONG)
        self.place.add(many.choose(1 + kinds * lanes.bits // 8, half))
        copies = many.pick(lanes.type, lanes.op("and", full, lanes.literal([-1] * kinds)), lanes.op("or", lower, upper))
        return self.piles.from_copies(copies, shape.lo, shape.hi)


def _is_small(number: Int | Shape) -> bool:
    return number.lo + _BIAS >= 0 and number.hi + _BIAS < _SHORT
