"""Loops over everything that can come of a chance statement or a choice."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD
from deckodds.backends.llvm.layout import FEW_CARDS
from deckodds.backends.llvm.memory import Memory
from deckodds.backends.llvm.play import Overflowed
from deckodds.backends.llvm.ratios import Ratio
from deckodds.backends.llvm.values import Native, Order, Part, Pile, Shape
from deckodds.backends.llvm.vectors import Vectors
from deckodds.ir.program import Choose, Draw, Flip, Roll, Statement

_LARGEST_HAND = 4096


class Outcome(NamedTuple):
    results: Sequence[Native]
    weight: Int
    rank: Int
    """Of equally good options, only those of the lowest rank are taken. They come lowest first."""


Loop = AbstractContextManager[Outcome]
"""What is written under it runs for each outcome."""


class Outcomes:
    def __init__(self, memory: Memory) -> None:
        assert isinstance(memory.piles, Vectors)
        self.code, self.piles = memory.code, memory.piles

    def of(self, statement: Statement | None, operands: Sequence[Native]) -> Loop:
        """`operands` are those of `moves.Move`."""
        match statement:
            case None:
                return self._numbers(self.code.int(1), None)
            case Roll():
                return self._numbers(operands[0], 1)
            case Flip():
                return self._sides(*operands)
            case Draw(taken) if taken.type.sort == "card":
                return self._cards(operands[0], as_pile=False)
            case Draw():
                source, count = operands
                return self._cards(source, as_pile=True) if count.ref == 1 else self._hands(source, count)
            case Choose(how="index"):
                return self._numbers(operands[0], 0)
            case Choose(how="card"):
                return self._cards(operands[0], as_pile=False)
            case Choose():
                return self._subsets(*operands)
        raise AssertionError(f"there is no native code for {statement}")

    @contextmanager
    def _numbers(self, count: Int, first: int | None) -> Iterator[Outcome]:
        with self.code.loop(count.max(0)) as n:
            yield Outcome([] if first is None else [n + first], self.code.int(1), n)

    @contextmanager
    def _sides(self, chance: Ratio) -> Iterator[Outcome]:
        with self.code.loop(2) as heads:
            weight = heads.choose(chance.top, chance.bottom.raw("sub", chance.top))
            with self.code.when(weight > 0):
                yield Outcome([heads], weight, self.code.int(0))

    @contextmanager
    def _cards(self, source: Pile, as_pile: bool) -> Iterator[Outcome]:
        code, piles = self.code, self.piles
        whole, left, position = piles.held(source), (source.size - 1).max(0), Cell(code, 0, 0, source.size.hi)
        with code.forever() as until:
            start = position.get()
            until(start >= source.size)
            card, rest = piles.without(whole, start)
            position.set(end := piles.lanes.lane(whole, card, source.size.hi))
            taken = piles.split(whole, rest, code.int(1), left, [card])[0] if as_pile else card
            yield Outcome([taken, piles.holding(rest, left)], end - start, code.int(0))

    @contextmanager
    def _subsets(self, pile: Pile, sizes: Native) -> Iterator[Outcome]:
        code = self.code
        with code.loop(pile.size + 1) as size:
            allowed = Cell(code, 0, 0, 1)
            sizes.visit(lambda item, times: allowed.set(allowed.get() | (item.equals(size) & times)), Order.ANY)
            with code.when(allowed.get()), self._hands(pile, size) as hand:
                yield hand._replace(rank=size)

    @contextmanager
    def _hands(self, source: Pile, count: Int) -> Iterator[Outcome]:
        """Cards are taken in order, by their positions in the sorted pile, and never skip a copy of their own kind."""
        code, piles, size = self.code, self.piles, source.size
        code.leave_if(count > _LARGEST_HAND, Overflowed(None))
        count = count.max(0).min(min(size.hi, _LARGEST_HAND))
        whole, left, stride = piles.held(source), (size - count).max(0), piles.bytes_for(Shape("pile"))
        cards, ends, repeats, weights = (code.buffer((count.hi + 1) * WORD) for _ in range(4))
        rests = code.buffer((count.hi + 1) * stride)
        depth, position = Cell(code, 0, 0, count.hi), Cell(code, 0, 0, size.hi)
        piles.write(rests, source)
        code.store(weights, 1)
        code.store(ends, 0)
        with code.forever() as until:
            at, start, full = depth.get(), position.get(), depth.get().equals(count)
            rest = piles.read(code.offset(rests, at, stride), left)
            weight = code.load(code.offset(weights, at), 1)
            with code.when(full):
                code.poll()
                few = count.known and count.lo <= FEW_CARDS
                drawn = [code.load(code.offset(cards, n), 0, piles.kinds - 1) for n in range(count.lo if few else 0)]
                taken = Part(
                    count, cards=tuple(drawn) if few else None, held=piles.lanes.op("sub", whole, piles.held(rest))
                )
                yield Outcome([Pile.of(taken), rest], weight, code.int(0))
            deeper = ~full & (start <= left + at)
            with code.when(deeper):
                card = piles.card_at(whole, start)
                end = piles.lanes.lane(whole, card, size.hi)
                again = end.equals(code.load(code.offset(ends, at)))
                repeat = again.choose(code.load(code.offset(repeats, at)).raw("add", 1), 1)
                with code.watching() as watch:
                    ways = weight * (end - start)
                code.leave_if(watch.spoilt, Overflowed(None))
                code.store(code.offset(cards, at), card)
                code.store(code.offset(weights, at + 1), ways)
                with code.when(again):
                    code.store(code.offset(weights, at + 1), ways.raw("udiv", repeat))
                code.store(code.offset(ends, at + 1), end)
                code.store(code.offset(repeats, at + 1), repeat)
                remaining = piles.without(piles.held(rest), start - at)[1]
                piles.write(code.offset(rests, at + 1, stride), piles.holding(remaining, left))
            until(~deeper & at.equals(0))
            position.set(deeper.choose(start + 1, code.load(code.offset(ends, at))))
            depth.add(deeper.choose(1, -1))
