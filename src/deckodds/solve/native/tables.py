"""Hash tables that number keys in the order in which they are met."""

import ctypes
from enum import IntEnum

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD
from deckodds.backends.llvm.keys import LENGTH_SHIFT, MOST_STOPS, STOP_SHIFT
from deckodds.backends.llvm.routine import Halves, Plain, Region, Routine, Words
from deckodds.control import Control
from deckodds.errors import LimitError

HALF = (1 << 32) - 1
MOST_KEYS = 1 << 30
_SCATTER = -7046029254386353131


class Declined(LimitError):
    """The native solver cannot answer this. It names no place, so the planner tries another way."""


class _Header(IntEnum):
    SLOTS = 0
    """Each is 0, or a key's hash in the high half and its place in the low."""
    BITS = 1
    KEYS = 2
    PLACES = 3
    COUNT = 4
    USED = 5
    """Words of keys. The first is left empty, so that no place is 0."""


class Table:
    def __init__(self, control: Control) -> None:
        self.control = control
        self._bits = 12
        self._slots, self.keys, self.places = Region(WORD << self._bits), Region(), Region()
        self._region = Region(len(_Header) * WORD)
        self._header, self.address = memoryview(self._region.bytes).cast("q"), self._region.address
        self._header[_Header.USED] = 1
        self.fit(0, 0)

    def __len__(self) -> int:
        return self._header[_Header.COUNT]

    @property
    def slots(self) -> tuple[Region, int]:
        """With how many there are."""
        return self._slots, 1 << self._bits

    @property
    def size(self) -> int:
        """The bytes of all its keys."""
        return self._header[_Header.USED] * WORD

    def forget(self) -> None:
        """The caller has cleared the slots."""
        self._header[_Header.COUNT], self._header[_Header.USED] = 0, 1

    def stays(self, keys: int, size: int) -> bool:
        """Whether so many more keys, of so many bytes in all, fit without moving the others."""
        return self.size + size <= self.keys.size and 4 * (len(self) + keys) <= self.places.size

    def fit(self, keys: int, size: int) -> None:
        count, size = len(self) + keys, self.size + size
        if count > MOST_KEYS or size > HALF * WORD:
            raise Declined("there are too many states to number")
        self.keys.fit(size)
        self.places.fit(4 * count)
        if 4 * count > 3 << self._bits:
            bits = (4 * count // 3).bit_length()
            self.control.make_room(WORD << bits)
            slots = Region(WORD << bits)
            _move(self._slots, self._bits, slots, bits)
            self._slots, self._bits = slots, bits
        for word, value in zip(
            _Header, (self._slots.address, self._bits, self.keys.address, self.places.address), strict=False
        ):
            self._header[word] = value

    def key(self, number: int) -> bytes:
        place = self.places.half(number)
        return self.keys.bytes[place * WORD : (place + (self.keys.word(place) >> LENGTH_SHIFT)) * WORD]

    def number(self, key: bytes) -> int:
        """That of a key, which is added if it is new."""
        self.fit(1, len(key))
        held = ctypes.create_string_buffer(key)
        return _number(self, ctypes.addressof(held), 0)[0]


def stop_in(key: Words) -> Int:
    return key[0] >> STOP_SHIFT & MOST_STOPS - 1


def hashed(code: Plain, key: Words) -> Int:
    """Half a word."""
    mixed = Cell(code, 0)
    with code.loop(key[0] >> LENGTH_SHIFT) as n:
        word = (mixed.get() ^ key[n]) * _SCATTER
        mixed.set(word ^ word >> 29)
    return mixed.get() * _SCATTER >> 32


def same(code: Plain, key: Words, other: Words) -> Int:
    differing = Cell(code, (key[0] ^ other[0]) >> 32)
    with code.when(differing.get().equals(0)), code.loop(key[0] >> LENGTH_SHIFT, 1) as n:
        differing.set(differing.get() | key[n] ^ other[n])
    return differing.get().equals(0)


class Lookup:
    """A `Table` as a routine sees it. The caller has made it fit all that may be added."""

    def __init__(self, code: Plain, address: Int) -> None:
        self.code, self.header = code, (header := Words(code, address))
        self.slots, self.keys = Words(code, header[_Header.SLOTS]), Words(code, header[_Header.KEYS])
        self.places = Halves(code, header[_Header.PLACES])
        self.shift, self.mask = code.int(32) - header[_Header.BITS], (code.int(1) << header[_Header.BITS]) - 1

    def key(self, number: Int) -> Words:
        return self.keys.after(self.places[number])

    def fetch_slot(self, hash: Int) -> None:
        self.slots.prefetch(hash >> self.shift)

    def fetch_key(self, hash: Int) -> None:
        """Best called a little after `fetch_slot`, and a little before `number`."""
        first, second = (self.slots[(hash >> self.shift) + n] for n in (0, 1))
        self.keys.prefetch(
            (first >> 32).equals(hash).choose(first, (second >> 32).equals(hash).choose(second, 0)) & HALF
        )

    def number(self, key: Words, hash: Int) -> Int:
        return self.keys[self.place(key, hash, 0)] & HALF

    def place(self, key: Words, hash: Int, more: int | None = None) -> Int:
        """That of a key in `keys`, or 0. Unless `more` is None, a new key is added with so many words after it."""
        code = self.code
        slot, found = Cell(code, hash >> self.shift), Cell(code, 0)
        with code.forever() as until:
            held = self.slots[slot.get()]
            if more is not None:
                with code.when(held.equals(0)):
                    found.set(self._add(key, more))
                    self.slots[slot.get()] = hash << 32 | found.get()
            until(held.equals(0))
            with code.when((held >> 32).equals(hash)), code.when(same(code, key, self.keys.after(held & HALF))):
                found.set(held & HALF)
            until(found.get())
            slot.set(slot.get() + 1 & self.mask)
        return found.get()

    def is_within(self, keys: Int, size: int) -> Int:
        return (self.header[_Header.COUNT] < keys) & (self.header[_Header.USED] < size // WORD)

    def _add(self, key: Words, more: int) -> Int:
        number, place, length = self.header[_Header.COUNT], self.header[_Header.USED], key[0] >> LENGTH_SHIFT
        self.keys[place] = key[0] & ~HALF | number
        with self.code.loop(length, 1) as n:
            self.keys[place + n] = key[n]
        self.places[number] = place
        self.header[_Header.COUNT], self.header[_Header.USED] = number + 1, place + length + more
        return place


@Routine
def _number(code: Plain, table: Lookup, key: Words, found: Cell) -> None:
    found.set(table.number(key, hashed(code, key)))


@Routine
def _move(code: Plain, old: Words, old_bits: Int, new: Words, bits: Int) -> None:
    """A slot is the top bits of a hash, so both tables are gone through in order."""
    with code.loop(code.int(1) << old_bits) as n, code.when(held := old[n]):
        slot = Cell(code, held >> code.int(64) - bits)
        with code.forever() as until:
            until(new[slot.get()].equals(0))
            slot.set(slot.get() + 1 & (code.int(1) << bits) - 1)
        new[slot.get()] = held
