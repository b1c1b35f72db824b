"""Plays every deal once, in turn, and gives each the weight of its chance.

Each random choice of a play is a digit, and notes what its next value would be. After a play the last digit that can
move on does so, and the play runs again from its start with the earlier digits as they were. A draw has a digit for
each card, its position in the sorted pile. Positions rise, and never skip a copy of the kind that they land on, so
hands that differ only in which copies they hold are played once.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD, Header
from deckodds.backends.llvm.layout import FEW_CARDS
from deckodds.backends.llvm.memory import Memory
from deckodds.backends.llvm.play import Chance, Frame, Play
from deckodds.backends.llvm.ratios import Ratio
from deckodds.backends.llvm.tables import look_up
from deckodds.backends.llvm.values import Pile, Shape
from deckodds.backends.llvm.vectors import Vectors
from deckodds.ir.program import Block, Draw

MOST_DIGITS = 4096
MOST_BRANCHES = 50_000
"""A run that has no share only counts the branches, and gives up after this many."""
WEIGHED = -1
"""Begins the key of a count that is kept for one denominator: the place of the answer, then that number."""
_LARGEST_TABLE = 200_000


class Unsuitable(Exception):
    """The deals cannot be listed natively."""


@dataclass(frozen=True, slots=True)
class Step:
    """What is known beforehand of one random statement."""

    block: Block
    ways: int
    """A bound on the denominator that it brings."""
    constant: bool
    """Whether that is the denominator in every play."""
    branches: int
    """A bound on how many ways it can go."""
    draw: Draw | None = None
    digits: range = range(1, 2)
    """How many it can take."""


class Odometer(Chance):
    def __init__(self, memory: Memory, count_words: int) -> None:
        super().__init__(memory)
        code = self.code
        self.count_words, self._wide = count_words, f"i{64 * count_words}"
        self.steps: list[Step] = []
        self.kept = 0
        """The place that counts the plays which are kept."""
        self._digits, self._following = code.address(code.reserve(MOST_DIGITS * WORD)), code.buffer(MOST_DIGITS * WORD)
        self._depth, self._replayed = Cell(code, None, 0, MOST_DIGITS), Cell(code, 0, 0, MOST_DIGITS)
        self._top, self._bottom = code.declare(f"alloca {self._wide}"), code.declare(f"alloca {self._wide}")
        self._turn = Cell(code, None)
        """How many more branches belong to others."""
        self._all_different: set[str | None] = set()
        self._block = Block()

    def run(self, play: Frame) -> None:
        assert isinstance(play, Play)
        code = self.code
        share, shares, split = (code.load(code.header(word)) for word in (Header.FIRST, Header.WANTED, Header.SPLIT))
        self.kept = play.tallies.row(1).start
        self._turn.set(share)
        again, finished = code.enter(), code.label()
        self._depth.set(0)
        for weight in (self._top, self._bottom):
            code.do(f"store {self._wide} 1, ptr {weight}")
        play.write(lambda places: self._count(play, [code.int(self.kept), *places]))
        code.increase(code.header(Header.DONE), 1)
        code.poll()

        # A branch that belongs to another share has been played once, only to find the next.
        self._depth.set(self._turn.get().equals(0).choose(self._depth.get(), self._depth.get().min(split)))
        with code.forever() as until:
            code.jump_if(self._depth.get().equals(0), finished, rare=True)
            self._depth.add(-1)
            following = code.load(code.offset(self._following, self._depth.get()))
            until(following >= 0)
        code.store(code.offset(self._digits, self._depth.get()), following)
        self._replayed.set(self._depth.get() + 1)
        with code.when(self._depth.get() < split, rare=True):
            self._turn.set(self._turn.get().equals(0).choose(shares, self._turn.get()).raw("sub", 1))
            code.jump_if((code.increase(code.header(Header.BRANCHES), 1) >= MOST_BRANCHES) & (share < 0), finished)
        code.jump(again)
        code.start(finished)

    def _count(self, play: Play, places: Sequence[Int]) -> None:
        """Weights that share a denominator are chances that add up to at most 1, so no count can pass it."""
        code, wide = self.code, self._wide
        with code.when(self._turn.get().equals(0)):
            if not all(step.constant and play.always_reaches(step.block) for step in self.steps):
                bottom = tuple(code.load(code.offset(self._bottom, n)) for n in range(self.count_words))
                places = [play.tallies.find((code.int(WEIGHED), place, bottom), None) for place in places]
            weight = self._load(self._top)
            for place in places:
                count = code.offset("%space", place)
                code.do(f"store {wide} {code.emit(f'add {wide} {self._load(count)}, {weight}')}, ptr {count}, align 8")

    def _load(self, address: str) -> str:
        return self.code.emit(f"load {self._wide}, ptr {address}, align 8")

    def _scale(self, weight: str, factor: str | Int) -> None:
        if isinstance(factor, Int):
            factor = str(factor) if self.count_words == 1 else self.code.emit(f"zext i64 {factor} to {self._wide}")
        product = self.code.emit(f"mul {self._wide} {self._load(weight)}, {factor}")
        self.code.do(f"store {self._wide} {product}, ptr {weight}")

    def _binomials(self, most: Shape, chosen: int) -> Callable[[Int, Int], str]:
        """Looks up n choose k. Entries that are too wide for a weight belong to no play."""
        if (most.hi - most.lo + 1) * (chosen + 1) > _LARGEST_TABLE:
            raise Unsuitable
        size = self.count_words * WORD
        entries = (math.comb(n, k) % 256**size for n in range(most.lo, most.hi + 1) for k in range(chosen + 1))
        table = self.code.constant(b"".join(entry.to_bytes(size, "little") for entry in entries))
        return lambda n, k: self._load(self.code.offset(table, (n - most.lo) * (chosen + 1) + k, size))

    def _digit(self, first: Int | int, hi: int) -> Int:
        code, depth = self.code, self._depth.get()
        place = code.offset(self._digits, depth)
        digit = (depth < self._replayed.get()).choose(code.load(place), first)
        code.store(place, digit)
        return Int(code, digit.ref, 0, hi)

    def _then(self, following: Int, exists: Int) -> None:
        self.code.store(self.code.offset(self._following, self._depth.get()), exists.choose(following, -1))
        self._depth.add(1)

    def enter(self, block: Block) -> None:
        self._block = block

    def roll(self, sides: Int) -> Int:
        self.steps.append(Step(self._block, sides.hi, sides.known, sides.hi))
        digit = self._digit(0, sides.hi - 1)
        self._then(digit + 1, digit + 1 < sides)
        self._scale(self._bottom, sides)
        return digit

    def flip(self, chance: Ratio) -> Int:
        self.steps.append(Step(self._block, chance.bottom.hi, chance.bottom.known, 2))
        heads = self._digit(chance.top >= chance.bottom, 1)
        self._then(self.code.int(1), ~heads & (chance.top > 0))
        self._scale(self._top, heads.choose(chance.top, chance.bottom.raw("sub", chance.top)))
        self._scale(self._bottom, chance.bottom)
        return heads

    def draw(self, statement: Draw, source: Pile, count: Int, owned: bool) -> tuple[Pile, Pile]:
        code, piles, size = self.code, self.memory.piles, source.size
        assert isinstance(piles, Vectors)
        if count.hi > MOST_DIGITS:
            raise Unsuitable
        sizes, counts = Shape("int", size.lo, size.hi), range(count.lo, count.hi + 1)
        ways = math.comb(size.hi, min(max(size.hi // 2, count.lo), count.hi))
        self.steps.append(Step(self._block, ways, size.known and count.known, ways, statement, counts))
        self._scale(self._bottom, self._binomials(sizes, count.hi)(size, count))

        whole, left = piles.held(source), (size - count).within(0, size.hi)
        locate, most_copies = self._locator(piles, source, whole)
        rest, last, cards = code.buffer(piles.bytes_for(sizes)), Cell(code, -1, -1, size.hi), []
        piles.write(rest, source)
        weigh = self._weigher(most_copies, count.hi) if most_copies > 1 else None

        def take(drawn: Int) -> None:
            position = self._digit(last.get() + 1, max(size.hi - 1, 0))
            card, end = locate(position)
            self._then(end, end <= left + drawn)
            last.set(position)
            cards.append(card)
            remaining = piles.without(piles.held(piles.read(rest, left)), position - drawn)[1]
            piles.write(rest, piles.holding(remaining, left))
            if weigh:
                weigh(position, end, (drawn + 1).equals(count))

        code.repeat(count, take, FEW_CARDS)
        held = piles.held(piles.read(rest, left))
        if most_copies == 1:
            self._all_different.add(held)
        return piles.split(whole, held, count, left, cards if count.known and count.lo <= FEW_CARDS else None)

    def _locator(self, piles: Vectors, source: Pile, whole: str) -> tuple[Callable[[Int], tuple[Int, Int]], int]:
        """What finds the card at a position and the position of the next kind; and the most copies of any kind."""
        fixed = source.parts[0].fixed if len(source.parts) == 1 else None
        if fixed and source.size.hi <= _LARGEST_TABLE and source.size.hi == sum(n for _, n in fixed):
            kinds = [kind for kind, n in fixed for _ in range(n)]
            totals = itertools.accumulate(n for _, n in fixed)
            ends = [end for (_, n), end in zip(fixed, totals, strict=True) for _ in range(n)]
            most = max(n for _, n in fixed)
            return lambda position: (look_up(self.code, kinds, position), look_up(self.code, ends, position)), most
        single = whole in self._all_different

        def locate(position: Int) -> tuple[Int, Int]:
            card = piles.card_at(whole, position)
            return card, position + 1 if single else piles.lanes.lane(whole, card, source.size.hi)

        return locate, 1 if single else source.size.hi

    def _weigher(self, most_copies: int, count: int) -> Callable[[Int, Int, Int], None]:
        """What multiplies the weight by the ways to choose the copies of each kind, as its last one is drawn."""
        code, binomial = self.code, self._binomials(Shape("int", 0, most_copies), count)
        last_end, copies, taken = Cell(code, -1), Cell(code, 0, 0, most_copies), Cell(code, 0, 0, count)

        def weigh(position: Int, end: Int, final: Int) -> None:
            same = end.equals(last_end.get())
            self._scale(self._top, binomial(copies.get(), same.choose(0, taken.get())))
            copies.set(same.choose(copies.get(), end - position))
            taken.set(same.choose(taken.get() + 1, 1))
            last_end.set(end)
            if final.hi:
                self._scale(self._top, binomial(copies.get(), final.choose(taken.get(), 0)))

        return weigh
