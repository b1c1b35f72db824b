"""Where each answer is counted, and how those places are read back as values.

Small numbers, and tuples of them, index a row of counts. Anything else is packed or spelt out, and looked up in a hash
table. An `Ask` only finds its count: the play adds to it at its end, so one that is thrown out or stopped leaves none.
"""

import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from deckodds.backends.llvm import ordering
from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import ENTRY_WORDS, SLOTS, WORD, Header
from deckodds.backends.llvm.memory import Memory
from deckodds.backends.llvm.values import Indexed, Native, Order, Shape, fields, shape_of
from deckodds.errors import Place
from deckodds.ir.program import Question
from deckodds.ir.types import Type, Value, plain

_LONGEST_ROW = 1 << 13
_WINDOW = Shape("int", -128, 895)
"""The numbers that get a row where their bounds are too wide."""


@dataclass(frozen=True, slots=True)
class TooManyOutcomes:
    place: Place | None


class Row(NamedTuple):
    places: range
    question: int
    shape: Shape


@dataclass(frozen=True)
class Legend:
    """Reads answers back."""

    questions: Sequence[Question]
    texts: Sequence[str]
    unasked: int
    """The place that counts what a play did not ask."""
    rows: list[Row] = field(default_factory=list)
    keyed: list[tuple[int, Shape | None]] = field(default_factory=list)
    """By the first word of a key: its question, and the shape if the value is packed into one more word."""

    def answer(self, where: int | bytes) -> tuple[int, Value]:
        """The question and value that are counted at a place, or under a key."""
        if isinstance(where, bytes):
            words: Iterator[int] = iter(memoryview(where).cast("q"))
            question, shape = self.keyed[next(words)]
            words = words if shape is None else iter(ordering.unkeyed(next(words), shape))
        else:
            row = self.rows[bisect.bisect(self.rows, where, key=lambda row: row.places.start) - 1]
            question, words = row.question, iter(ordering.unkeyed(row.places.index(where), row.shape))
        type = self.questions[question].type
        return question, plain(self.value(words, type), type)

    def value(self, words: Iterator[int], type: Type) -> Value:
        match type.sort:
            case "tuple":
                return tuple([self.value(words, part) for part in type.items])
            case "list":
                return tuple([self.value(words, type.item) for _ in range(next(words))])
            case "ratio":
                return Fraction(next(words), next(words))
        return self.texts[next(words)] if type.sort == "text" else next(words)


class Tallies:
    def __init__(self, memory: Memory, questions: Sequence[Question], count_words: int) -> None:
        self.memory, self.code, self.count_words = memory, memory.code, count_words
        self.legend = Legend(questions, memory.texts, self.code.reserve(count_words * WORD) // WORD)
        self.rows: list[range] = []
        self.entries = 0
        self._slots = ""

    def row(self, length: int) -> range:
        """The places of some new counts."""
        start = self.code.reserve(length * self.count_words * WORD) // WORD
        self.rows.append(range(start, start + length * self.count_words, self.count_words))
        return self.rows[-1]

    def place(self, question: int, value: Native, where: Place) -> Int:
        """The place of the count for an answer."""
        code, shape = self.code, shape_of(value)
        key = ordering.key(self.memory, value, shape)
        if key is not None and key.hi - key.lo < _LONGEST_ROW:
            return self._in_row(question, shape, key - key.lo, key.hi - key.lo + 1)
        if shape.sort != "int":
            return self._hashed(question, None if key is None else shape, value if key is None else key, where)
        within = (value >= _WINDOW.lo) & (value <= _WINDOW.hi)
        length = _WINDOW.hi - _WINDOW.lo + 1
        place = Cell(code, self._in_row(question, _WINDOW, value.raw("sub", _WINDOW.lo, 0, length - 1), length))
        with code.when(~within):
            place.set(self._hashed(question, None, value, where))
        return place.get()

    def _hashed(self, question: int, shape: Shape | None, value: Native, where: Place) -> Int:
        keyed = self.legend.keyed
        if (question, shape) not in keyed:
            keyed.append((question, shape))
        return self.find((self.code.int(keyed.index((question, shape))), value), where)

    def _in_row(self, question: int, shape: Shape, index: Int, length: int) -> Int:
        places = self.row(length)
        self.legend.rows.append(Row(places, question, shape))
        return index.raw("mul", places.step).raw("add", places.start)

    def find(self, key: Native, where: Place | None) -> Int:
        code = self.code
        if not self._slots:
            self._slots = code.address(code.reserve(SLOTS * 4))
            self.entries = code.reserve(ENTRY_WORDS * WORD) // WORD
        operands = ("ptr", "%space"), ("ptr", self._slots), ("i64", self.entries), ("i64", self.count_words)
        place = Int(code, code.call("i64", "find", *operands, ("ptr", self.spell(key))))
        code.leave_if(place.equals(0), TooManyOutcomes(where))
        return place

    def report(self, details: Native) -> None:
        """Leaves the details of a failed check where Python can read them."""
        place = self.code.reserve(WORD + self.memory.size(shape_of(details)))
        self.spell(details, self.code.address(place))
        self.code.store(self.code.header(Header.REPORT), place // WORD)

    def spell(self, value: Native, address: str | None = None) -> str:
        """Writes a value as words, after one that says how many there are in all."""
        code, shape = self.code, shape_of(value)
        start, end = address or code.buffer(WORD + self.memory.size(shape)), Cell(code, 1)

        def write(part: Native, shape: Shape) -> None:
            if isinstance(part, Int):
                code.store(code.offset(start, end.get()), part)
                end.add(1)
            elif isinstance(part, Indexed):
                self.memory.make_room(part.length, shape)
                write(part.length, shape)
                part.visit(lambda item, _: write(item, shape.item), Order.KEPT)
            else:
                for its_field, its_shape in zip(fields(part), shape.parts, strict=True):
                    write(its_field, its_shape)

        write(value, shape)
        code.store(start, end.get())
        return start
