"""Writes one LLVM function as text: blocks, loops, memory, early exits, and a count of the work done."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from deckodds.backends.llvm.integers import HIGHEST, LOWEST, Int, Writer
from deckodds.backends.llvm.kernel import WORD, Header
from deckodds.errors import Place

_ON_STACK, _WHOLE_STACK = 1024, 32 * 1024
_LIKELY_ROUNDS = 32
_SHORT_LOOP = 4096
"""Loops that go round no more than this, with those around them, do not ask whether to stop."""


@dataclass(frozen=True, slots=True)
class Overworked:
    """The exit of a play that was told to stop, or went on too long."""

    loop: Place | None


class Cell:
    """A variable that holds one integer, which whoever sets it keeps within the bounds."""

    def __init__(self, code: "Code", start: Int | int | None, lo: int = LOWEST, hi: int = HIGHEST) -> None:
        self.code, self.lo, self.hi = code, lo, hi
        self.address = code.declare("alloca i64")
        if start is not None:
            self.set(start)

    def get(self) -> Int:
        return self.code.load(self.address, self.lo, self.hi)

    def set(self, value: Int | int) -> None:
        self.code.store(self.address, value)

    def add(self, value: Int | int) -> None:
        self.set(self.get().raw("add", value))


@dataclass(slots=True)
class Watch:
    """Collects whether something done under it overflowed."""

    line: int
    spoilt: Int
    cell: Cell | None = None


class Code(Writer):
    def __init__(self) -> None:
        super().__init__()
        self.head: list[str] = []
        """Run once, before everything else."""
        self.each_block: list[str] = []
        """Run before each block of trials."""
        self.space = len(Header) * WORD
        self.constants = bytearray()
        self.inputs_at = 0
        self.exits: list[object] = []
        self.place: Place | None = None
        """The last loop of the model that was entered."""
        self.work = Cell(self, None)
        self.estimate = 0.0
        """A guess at the work of one play, as if it took every branch."""
        self._likely_rounds = 1.0
        self._stack = 0
        self._rounds = 1
        self._weighed = 0
        self._shared: dict[object, str] = {}
        self._watch: Watch | None = None
        self._labels = itertools.count()

    # Memory

    def declare(self, instruction: str) -> str:
        name = self.name()
        self.head.append(f"{name} = {instruction}")
        return name

    def reserve(self, size: int) -> int:
        """The place in `space`, in bytes, of this many that start out zero."""
        start = -(-self.space // 64) * 64
        self.space = start + size
        return start

    def address(self, place: int) -> str:
        return self.declare(f"getelementptr i8, ptr %space, i64 {place}")

    def header(self, word: Header) -> str:
        return self.once(word, lambda: self.address(word * WORD))

    def buffer(self, size: int) -> str:
        """Memory for one place in the code, which it writes before it reads."""
        if size > _ON_STACK or self._stack > _WHOLE_STACK:
            return self.address(self.reserve(size))
        self._stack += size
        return self.declare(f"alloca [{size + WORD} x i8], align 16")

    def zeros(self, words: int) -> str:
        """Memory that is zero, and must be left so."""
        size = 1 << words.bit_length()
        return self.once(("zeros", size), lambda: self.address(self.reserve(size * WORD)))

    def constant(self, data: bytes) -> str:
        def place() -> str:
            start = len(self.constants)
            self.constants += data + bytes(-len(data) % WORD + WORD)
            return self.declare(f"getelementptr i8, ptr %constants, i64 {start}")

        return self.once(data, place)

    def inputs(self, words: int) -> str:
        """Constants that `Kernel.given` fills in. There is one such place."""
        self.inputs_at = len(self.constants)
        self.constants += bytes(WORD * words)
        return self.declare(f"getelementptr i8, ptr %constants, i64 {self.inputs_at}")

    def once(self, key: object, declare: Callable[[], str]) -> str:
        if key not in self._shared:
            self._shared[key] = declare()
        return self._shared[key]

    def offset(self, address: str, index: Int | int, stride: int = WORD) -> str:
        index = self.int(index)
        if index.ref == 0:
            return address
        return self.emit(f"getelementptr [{stride} x i8], ptr {address}, i64 {index}")

    def pointer(self, address: Int) -> str:
        return self.emit(f"inttoptr i64 {address} to ptr")

    def load(self, address: str, lo: int = LOWEST, hi: int = HIGHEST, bits: int = 64) -> Int:
        if lo == hi:
            return self.int(lo)
        value = self.emit(f"load i{bits}, ptr {address}")
        if bits < 64:
            value = self.emit(f"{'sext' if lo < 0 else 'zext'} i{bits} {value} to i64")
        return Int(self, value, lo, hi)

    def store(self, address: str, value: Int | int, bits: int = 64) -> None:
        narrowed = value if bits == 64 else self.emit(f"trunc i64 {value} to i{bits}")
        self.do(f"store i{bits} {narrowed}, ptr {address}")

    def increase(self, address: str, by: Int | int) -> Int:
        total = self.load(address).raw("add", by)
        self.store(address, total)
        return total

    def copy(self, target: str, source: str, size: Int | int) -> None:
        self.do(f"call void @llvm.memmove.p0.p0.i64(ptr {target}, ptr {source}, i64 {size}, i1 0)")
        self.charge((self.int(size) >> 2).min(1 << 40) + 50)

    # Control

    def label(self) -> str:
        return f"b{next(self._labels)}"

    def start(self, label: str) -> None:
        self.do(f"{label}:")

    def jump(self, label: str) -> None:
        self.do(f"br label %{label}")

    def go_to(self, label: str) -> None:
        """A jump after which more may be written, though it never runs."""
        self.jump(label)
        self.start(self.label())

    def switch(self, number: Int, labels: Mapping[int, str], otherwise: str) -> None:
        cases = " ".join(f"i64 {case}, label %{label}" for case, label in labels.items())
        self.do(f"switch i64 {number}, label %{otherwise} [{cases}]")

    def enter(self) -> str:
        """Goes on in a new block, and gives its label."""
        label = self.label()
        self.jump(label)
        self.start(label)
        return label

    def branch(self, condition: Int, then: str, otherwise: str, rare: bool = False) -> None:
        self.do(f"br i1 {condition.bit}, label %{then}, label %{otherwise}{', !prof !0' if rare else ''}")

    def jump_if(self, condition: Int, label: str, rare: bool = False) -> None:
        onward = self.label()
        self.branch(condition, label, onward, rare)
        self.start(onward)

    @contextmanager
    def when(self, condition: Int, rare: bool = False) -> Iterator[None]:
        if condition.lo > 0:
            yield
            return
        then, after = self.label(), self.label()
        self.branch(condition, then, after, rare)
        self.start(then)
        yield
        self.jump(after)
        self.start(after)

    @contextmanager
    def loop(self, stop: Int | int, start: Int | int = 0) -> Iterator[Int]:
        """`for i in range(start, stop)`, where neither is negative."""
        stop, start = self.int(stop), self.int(start)
        outer, most = self._rounds, max(stop.hi - start.lo, 1)
        self._rounds *= most
        with self.weighing((stop - start).max(0).min(1 << 40)):
            if self._rounds > _SHORT_LOOP:
                self.poll()
            counter = Cell(self, start, 0)
            top, after = self.enter(), self.label()
            index = counter.get()
            self.jump_if(index >= stop, after)
            if most > 1 << 22:
                self.poll()
            yield index.within(start.lo, max(stop.hi - 1, start.lo))
            counter.set(index.raw("add", 1))
            self.jump(top)
            self.start(after)
        self._rounds = outer

    def repeat(self, times: Int, body: Callable[[Int], None], unroll: int) -> None:
        """Writes the body out for each round where they are known to be at most `unroll`, and otherwise loops."""
        if times.known and times.lo <= unroll:
            for index in range(times.lo):
                body(self.int(index))
        else:
            with self.loop(times) as counter:
                body(counter)

    @contextmanager
    def forever(self) -> Iterator[Callable[[Int], None]]:
        """A loop that ends where the body calls what it is given with a true condition."""
        top, after = self.enter(), self.label()
        with self.weighing(1):
            yield lambda condition: self.jump_if(condition, after)
        self.jump(top)
        self.start(after)

    @contextmanager
    def weighing(self, times: Int | int) -> Iterator[None]:
        """Counts what is written under it as work, this many times over, before it is run."""
        times, weight = self.int(times), self.name()
        line, weighed, outer = self.blank(), self._weighed, self._likely_rounds
        self._likely_rounds *= times.lo + min((times.hi - times.lo) / 2, _LIKELY_ROUNDS)
        self.work.add(times.raw("mul", Int(self, weight)))
        yield
        own = len(self.lines) - line - (self._weighed - weighed)
        self.estimate += own * self._likely_rounds
        self._likely_rounds = outer
        self.lines[line] = f"{weight} = add i64 0, {own}"
        self._weighed += own

    def charge(self, work: Int | int) -> None:
        self.work.add(work)
        self.estimate += self.int(work).lo * self._likely_rounds

    def poll(self) -> None:
        limit = Int(self, self.emit("load volatile i64, ptr %limit"))
        self.leave_if(self.work.get() > limit, Overworked(self.place))

    def leave(self, exit: object) -> None:
        self.exits.append(exit)
        self.do(f"ret i64 {len(self.exits)}")

    def leave_if(self, condition: Int, exit: object, needed: Int | None = None) -> None:
        if condition.hi == 0:
            return
        with self.when(condition, rare=True):
            if needed is not None:
                self.store(self.header(Header.NEEDED), needed)
            self.leave(exit)
            self.start(self.label())

    # Overflow. A spoilt value is harmless until a statement uses it.

    @contextmanager
    def watching(self) -> Iterator[Watch]:
        outer, watch = self._watch, Watch(self.blank(), self.int(0))
        self._watch = watch
        yield watch
        self._watch = outer
        if watch.cell:
            watch.spoilt = watch.cell.get()

    def spoil(self, condition: Int) -> None:
        watch = self._watch
        assert watch is not None or condition.hi == 0, "an overflow would go unnoticed"
        if watch is None or condition.hi == 0:
            return
        if watch.cell is None:
            watch.cell = Cell(self, None, 0, 1)
            self.lines[watch.line] = f"store i64 0, ptr {watch.cell.address}"
        watch.cell.set(watch.cell.get() | condition)

    @contextmanager
    def rehearsing(self) -> Iterator[None]:
        """Throws away what is written under it, which shows the bounds that its values would have."""
        length, weighed, estimate = len(self.lines), self._weighed, self.estimate
        with self.watching():
            yield
        del self.lines[length:]
        self._weighed, self.estimate = weighed, estimate
