"""Random plays. Trials come in blocks, and each block has a stream of its own that depends only on the seed.

The generator is xoshiro256++, started by SplitMix64. Bounded integers are unbiased, by Lemire's method. Those whose
bounds are known beforehand share a word, as Brackett-Rozinsky and Lemire describe, with one test for all of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import Header
from deckodds.backends.llvm.layout import FEW_CARDS
from deckodds.backends.llvm.memory import Memory
from deckodds.backends.llvm.play import Chance, Frame
from deckodds.backends.llvm.ratios import Ratio
from deckodds.backends.llvm.values import Pile
from deckodds.ir.program import Block, Draw

BLOCK = 500
"""Trials."""
_FULL = 1 << 59
"""The largest product of bounds for one word. At most one word in 32 is then rejected."""
_GOLDEN = 0x9E3779B97F4A7C15


def _signed(word: int) -> int:
    return (word + 2**63) % 2**64 - 2**63


@dataclass(slots=True)
class _Batch:
    left: Int
    """What the draws so far have left of the word."""
    product: int
    line: int
    """Where the product and the threshold of rejection are filled in."""
    names: tuple[str, str]


class Sampler(Chance):
    def __init__(self, memory: Memory, paired: bool = False) -> None:
        """If `paired`, each trial is a block and each draw has its own word, so that like models make like plays."""
        super().__init__(memory)
        self.block, self._paired = 1 if paired else BLOCK, paired
        self._state = [Cell(self.code, None) for _ in range(4)]
        self._batch: _Batch | None = None

    def run(self, play: Frame) -> None:
        code = self.code
        wanted, done = code.load(code.header(Header.WANTED)), code.header(Header.DONE)
        block = Cell(code, code.load(code.header(Header.FIRST)))
        next_block, finished = code.enter(), code.label()
        code.jump_if(code.load(done) >= wanted, finished)
        self._seed(block.get())
        block.add(1)
        code.work.set(0)
        code.poll()
        each_block = code.blank()
        end = code.load(done).raw("add", self.block).min(wanted)
        next_trial = code.enter()
        play.write(self._count)
        code.increase(code.header(Header.WORK), code.work.get())
        code.branch(code.increase(done, 1) < end, next_trial, next_block)
        code.start(finished)
        code.lines[each_block] = "\n".join(code.each_block)

    def _count(self, places: list[Int]) -> None:
        for place in places:
            self.code.increase(self.code.offset("%space", place), 1)

    def _seed(self, block: Int) -> None:
        self._start(self.code.load(self.code.header(Header.SEED)), block)

    def step_aside(self, number: Int) -> list[Cell]:
        """Starts a stream of this number that tells nothing of the one in use. Gives what `resume` needs."""
        held = [Cell(self.code, cell.get()) for cell in self._state]
        self._start(held[0].get(), number)
        return held

    def resume(self, held: Sequence[Cell]) -> None:
        for cell, word in zip(self._state, held, strict=True):
            cell.set(word.get())

    def _start(self, seed: Int, number: Int) -> None:
        counter = seed.raw("add", number.raw("mul", _signed(4 * _GOLDEN)))
        for cell in self._state:
            z = counter = counter.raw("add", _signed(_GOLDEN))
            z = (z ^ z >> 30).raw("mul", _signed(0xBF58476D1CE4E5B9))
            z = (z ^ z >> 27).raw("mul", _signed(0x94D049BB133111EB))
            cell.set(z ^ z >> 31)

    def _word(self) -> Int:
        def rotated(word: Int, by: int) -> Int:
            return Int(self.code, self.code.intrinsic("fshl", "i64", word, word, by))

        a, b, c, d = (cell.get() for cell in self._state)
        word = rotated(a.raw("add", d), 23).raw("add", a)
        c, d = c ^ a, d ^ b
        for cell, value in zip(self._state, (a ^ d, b ^ c, c ^ b << 17, rotated(d, 45)), strict=True):
            cell.set(value)
        return word

    def _scaled(self, word: Int, bound: Int) -> tuple[Int, Int]:
        """The high and low words of the product."""
        code = self.code
        a, b = code.emit(f"zext i64 {word} to i128"), code.emit(f"zext i64 {bound} to i128")
        product = code.emit(f"mul nuw i128 {a}, {b}")
        high = code.emit(f"trunc i128 {code.emit(f'lshr i128 {product}, 64')} to i64")
        return Int(code, high, 0, bound.hi - 1), Int(code, code.emit(f"trunc i128 {product} to i64"))

    def below(self, bound: Int) -> Int:
        """From 0 up to a bound that is at least 1."""
        code = self.code
        if bound.hi <= 1:
            return code.int(0)
        if bound.known and not self._paired:
            return self._batched(bound)
        again = code.enter()
        number, left = self._scaled(self._word(), bound)
        with code.when(left.compare("ult", bound), rare=True):
            code.jump_if(left.compare("ult", code.int(0).raw("sub", bound).raw("urem", bound)), again)
        return number

    def _batched(self, bound: Int) -> Int:
        code, batch = self.code, self._batch
        if batch is None or batch.product * bound.lo > _FULL:
            product, threshold = names = code.name(), code.name()
            line, again = code.blank(), code.enter()
            batch = self._batch = _Batch(self._word(), 1, line, names)
            code.jump_if(
                batch.left.raw("mul", Int(code, product)).compare("ult", Int(code, threshold)), again, rare=True
            )
        batch.product *= bound.lo
        values = zip(batch.names, (batch.product, 2**64 % batch.product), strict=True)
        code.lines[batch.line] = "\n".join(f"{name} = add i64 0, {value}" for name, value in values)
        number, batch.left = self._scaled(batch.left, bound)
        return number

    def enter(self, block: Block) -> None:
        self.afresh()

    def afresh(self) -> None:
        """What follows shares no word with what came before, which need not have run."""
        self._batch = None

    def draw(self, statement: Draw, source: Pile, count: Int, owned: bool) -> tuple[Pile, Pile]:
        if count.known and count.lo <= FEW_CARDS:
            return self.memory.piles.draw(source, count, self.below, owned)
        self._batch = None  # no word may be shared with code inside a loop
        piles = self.memory.piles.draw(source, count, self.below, owned)
        self._batch = None
        return piles

    def roll(self, sides: Int) -> Int:
        return self.below(sides)

    def flip(self, chance: Ratio) -> Int:
        return self.below(chance.bottom) < chance.top
