"""Piles of many kinds, as arrays of cards in any order.

A draw swaps its cards to the end, so the source, the cards taken and the rest all share one array, and a draw costs
the same from any size of deck. Only one draw at a time may do that to an array; others work on a copy.
"""

from collections.abc import Callable, Sequence

from deckodds.backends.llvm.code import Cell, Code
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.layout import FEW_CARDS, Layout
from deckodds.backends.llvm.tables import look_up, packed, width
from deckodds.backends.llvm.values import Part, Pile, Shape, Visit
from deckodds.ir.types import Value


class Bags(Layout):
    def __init__(self, code: Code, kinds: int, largest: int) -> None:
        super().__init__(code, kinds, largest)
        self.bits = width(0, kinds)
        self.stride = self.bits // 8

    def _array(self, cards: int) -> str:
        return self.code.buffer((cards + 1) * self.stride)

    def _slot(self, address: str, position: Int | int) -> str:
        return self.code.offset(address, position, self.stride)

    def _encoded(self, cards: Value) -> bytes:
        return b"".join(packed([kind], self.bits) * n for kind, n in cards)

    def held(self, pile: Pile) -> str:
        if len(pile.parts) == 1:
            (part,) = pile.parts
            if part.held or part.fixed is not None:
                return part.held or self.code.constant(self._encoded(part.fixed))
        array = self._array(pile.size.hi)
        self.write(array, pile)
        return array

    def bytes_for(self, shape: Shape) -> int:
        return -(-shape.hi * self.stride // 8) * 8

    def encode(self, cards: Value, shape: Shape) -> bytes:
        return self._encoded(cards).ljust(self.bytes_for(shape), b"\0")

    def read(self, address: str, size: Int) -> Pile:
        return self.holding(address, size)

    def write(self, address: str, pile: Pile) -> None:
        for part in pile.parts:
            if part.cards is None:
                self.code.copy(address, self.held(Pile.of(part)), part.size * self.stride)
            for position, card in enumerate(part.cards or ()):
                self.code.store(self._slot(address, position), card, self.bits)
            address = self._slot(address, part.size)

    def replacing(self, address: str, pile: Pile) -> Callable[[], None]:
        """Gets ready to write a pile that may itself be at the address, and gives what finishes that.

        Cards that are already in their place stay there, so a loop that draws or adds a card copies nothing.
        """
        code = self.code
        first, *others = sorted(pile.parts, key=lambda part: (part.held != address, part.cards is not None))
        stays = code.int(0)
        if first.cards is None and first.held:
            stays = code.truth(code.emit(f"icmp eq ptr {first.held}, {address}")).choose(first.size, 0)
            first = Part((first.size - stays).within(0, first.size.hi), held=first.held)
        moving = Pile((pile.size - stays).within(0, pile.size.hi), (first, *others))
        stage = self._array(pile.size.hi)
        self.write(stage, moving)
        return lambda: self.write(self._slot(address, stays), self.holding(stage, moving.size))

    def pick(self, condition: Int, then: str, otherwise: str) -> str:
        return condition.pick("ptr", then, otherwise)

    def card_at(self, held: str, position: Int) -> Int:
        return self.code.load(self._slot(held, position), 0, self.kinds - 1, self.bits)

    def own(self, pile: Pile) -> str:
        """An array of the pile that nothing else will put in another order."""
        fixed = pile.parts[0].fixed if len(pile.parts) == 1 else None
        if fixed is None:
            array = self._array(pile.size.hi)
            self.write(array, pile)
            return array
        # Any order will do for the next play, so a constant is laid out only once for each block of trials.
        array, data = self._array(pile.size.hi), self._encoded(fixed)
        source = self.code.constant(data)
        self.code.each_block.append(
            f"call void @llvm.memmove.p0.p0.i64(ptr {array}, ptr {source}, i64 {len(data)}, i1 0)"
        )
        return array

    def draw(self, source: Pile, count: Int, below: Callable[[Int], Int], owned: bool) -> tuple[Pile, Pile]:
        code, array = self.code, self.held(source) if owned else self.own(source)
        cards: list[Int] = []

        def draw_one(drawn: Int) -> None:
            position, last = below(source.size - drawn), source.size - drawn - 1
            cards.append(self.card_at(array, position))
            code.store(self._slot(array, position), self.card_at(array, last), self.bits)
            code.store(self._slot(array, last), cards[-1], self.bits)

        code.repeat(count, draw_one, FEW_CARDS)
        left = (source.size - count).within(0, self.largest)
        few = tuple(cards) if count.known and count.lo <= FEW_CARDS else None
        return Pile.of(Part(count, cards=few, held=self._slot(array, left))), self.holding(array, left)

    def gather(self, piles: Callable[[Visit], None]) -> Pile:
        array, size = self._array(self.largest), Cell(self.code, 0, 0, self.largest)

        def add(pile: Pile, times: Int) -> None:
            with self.code.when(times):
                start = size.get()
                size.set(self.fitted(start + pile.size))
                self.write(self._slot(array, start), pile)

        piles(add)
        return self.holding(array, size.get())

    def _filtered(self, pile: Pile, stays: Callable[[Int], Int]) -> Pile:
        array, size = self._array(pile.size.hi), Cell(self.code, 0, 0, pile.size.hi)

        def add(card: Int, _: Int) -> None:
            self.code.store(self._slot(array, size.get()), card, self.bits)
            size.add(stays(card))

        self.visit(pile, add)
        return self.holding(array, size.get())

    def _counter(self, card: Int) -> str:
        return self.code.offset(self.code.zeros(self.kinds), card)

    def _count(self, pile: Pile, by: int) -> None:
        def count(card: Int, _: Int) -> None:
            self.code.increase(self._counter(card), by)

        self.visit(pile, count)

    def _clear(self, pile: Pile) -> None:
        self.visit(pile, lambda card, _: self.code.store(self._counter(card), 0))

    def remove(self, pile: Pile, part: Pile) -> Pile:
        def stays(card: Int) -> Int:
            wanted = self.code.load(self._counter(card), 0)
            self.code.store(self._counter(card), (wanted - 1).max(0))
            return wanted.equals(0)

        self._count(part, 1)
        rest = self._filtered(pile, stays)
        self._clear(part)
        return rest

    def keep(self, pile: Pile, table: Sequence[bool]) -> Pile:
        return self._filtered(pile, lambda card: look_up(self.code, table, card))

    def times(self, pile: Pile, factor: Int) -> Pile:
        size = self.product(pile.size, factor)
        array = self._array(max(size.hi, pile.size.hi))
        with self.code.loop((size > 0).choose(factor, 0).within(0, size.hi)) as copy:
            self.write(self._slot(array, pile.size * copy), pile)
        return self.holding(array, size)

    def contains(self, pile: Pile, part: Pile) -> Int:
        if part.size.ref == 1:
            (wanted,), found = self.cards(part), Cell(self.code, 0, 0, 1)
            self.visit(pile, lambda card, _: found.set(found.get() | card.equals(wanted)))
            return found.get()
        return (pile.size - self.remove(pile, part).size).equals(part.size)

    def equal(self, a: Pile, b: Pile) -> Int:
        return a.size.equals(b.size) & self.contains(a, b)

    def before(self, a: Pile, b: Pile) -> Int:
        """By which has more of the first kind that they differ in."""
        firsts = []
        for extra in (self.remove(a, b), self.remove(b, a)):
            first = Cell(self.code, self.kinds)
            self.visit(extra, lambda card, _, first=first: first.set(first.get().min(card)))  # type: ignore[misc]
            firsts.append(first.get())
        return firsts[0] < firsts[1]
