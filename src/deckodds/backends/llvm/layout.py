"""What the two layouts of piles share. A program uses one of them for all its piles."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from deckodds.backends.llvm.code import Cell, Code
from deckodds.backends.llvm.integers import HIGHEST, Int
from deckodds.backends.llvm.tables import look_up
from deckodds.backends.llvm.values import Order, Part, Pile, Shape, Visit
from deckodds.errors import Place
from deckodds.ir import meaning
from deckodds.ir.types import Value

FEW_CARDS = 16
"""Up to this many cards are followed one by one."""
_MOST_PARTS = 12
PILES = 0


@dataclass(frozen=True, slots=True)
class Outgrown:
    """The exit of a play in which a pile or list passed the size that was guessed for it."""

    what: int
    """`PILES`, or for lists how deeply they nest."""
    loop: Place | None


class Layout(ABC):
    def __init__(self, code: Code, kinds: int, largest: int) -> None:
        self.code = code
        self.kinds = kinds
        self.largest = largest
        """No pile has more cards. That is checked wherever it is in doubt."""

    @abstractmethod
    def held(self, pile: Pile) -> str:
        """The whole pile in this layout."""

    @abstractmethod
    def bytes_for(self, shape: Shape) -> int: ...

    @abstractmethod
    def encode(self, cards: Value, shape: Shape) -> bytes: ...

    @abstractmethod
    def read(self, address: str, size: Int) -> Pile: ...

    @abstractmethod
    def write(self, address: str, pile: Pile) -> None: ...

    @abstractmethod
    def pick(self, condition: Int, then: str, otherwise: str) -> str: ...

    @abstractmethod
    def card_at(self, held: str, position: Int) -> Int: ...

    @abstractmethod
    def draw(self, source: Pile, count: Int, below: Callable[[Int], Int], owned: bool) -> tuple[Pile, Pile]:
        """The cards taken and the rest. An `owned` source's memory may be put in another order."""

    @abstractmethod
    def gather(self, piles: Callable[[Visit], None]) -> Pile: ...

    @abstractmethod
    def remove(self, pile: Pile, part: Pile) -> Pile: ...

    @abstractmethod
    def keep(self, pile: Pile, table: Sequence[bool]) -> Pile: ...

    @abstractmethod
    def times(self, pile: Pile, factor: Int) -> Pile: ...

    @abstractmethod
    def contains(self, pile: Pile, part: Pile) -> Int: ...

    @abstractmethod
    def equal(self, a: Pile, b: Pile) -> Int: ...

    @abstractmethod
    def before(self, a: Pile, b: Pile) -> Int:
        """Some total order of piles, which lets equal ones be brought together."""

    def constant(self, cards: Value) -> Pile:
        size = sum(n for _, n in cards)
        few = tuple(self.code.int(kind) for kind, n in cards for _ in range(n)) if size <= FEW_CARDS else None
        return Pile.of(Part(self.code.int(size), fixed=cards, cards=few))

    def loose(self, cards: Sequence[Int]) -> Pile:
        return Pile.of(Part(self.code.int(len(cards)), cards=tuple(cards)))

    def holding(self, held: str, size: Int) -> Pile:
        return Pile.of(Part(size, held=held))

    def fitted(self, size: Int) -> Int:
        self.code.leave_if(size > self.largest, Outgrown(PILES, self.code.place), size)
        return size.min(self.largest) if size.known else size.within(0, self.largest)

    def product(self, size: Int, factor: Int) -> Int:
        """The size of `factor` copies of a pile, or 0 where that overflows."""
        with self.code.watching() as watch:
            total = size * factor.max(0)
        self.code.spoil(watch.spoilt)
        return self.fitted(watch.spoilt.choose(0, total).within(0, HIGHEST))

    def union(self, piles: Sequence[Pile]) -> Pile:
        size = self.code.int(0)
        for pile in piles:
            size = self.fitted(size + pile.size)
        parts = [part for pile in piles for part in pile.parts if part.fixed is None]
        if fixed := meaning.pile(n for pile in piles for part in pile.parts for n in part.fixed or ()):
            parts += self.constant(fixed).parts
        if sum(part.size.lo for part in parts) > self.largest or not parts:  # the first has left by `fitted`
            return self.constant(())
        joined = Pile(size, tuple(parts))
        return joined if len(parts) <= _MOST_PARTS else self.holding(self.held(joined), size)

    def select(self, condition: Int, a: Pile, b: Pile) -> Pile:
        held = self.pick(condition, self.held(a), self.held(b))
        size = condition.choose(a.size, b.size)
        if size.known and size.lo <= 2:
            cards = tuple(map(condition.choose, self.cards(a), self.cards(b)))
            return Pile.of(Part(size, cards=cards, held=held))
        return self.holding(held, size)

    def cards(self, pile: Pile) -> list[Int]:
        """The cards of a small pile whose size is known."""
        if all(part.cards is not None for part in pile.parts):
            return [card for part in pile.parts for card in part.cards or ()]
        held = self.held(pile)
        return [self.card_at(held, self.code.int(position)) for position in range(pile.size.lo)]

    def visit(self, pile: Pile, visit: Visit, order: Order = Order.ANY) -> None:
        """Goes through the cards."""
        for part in pile.parts:
            if part.cards is None:
                self.visit_part(part, visit, order)
            for card in part.cards or ():
                visit(card, self.code.int(1))

    def visit_part(self, part: Part, visit: Visit, order: Order) -> None:
        held = self.held(Pile.of(part))
        self.code.repeat(part.size, lambda position: visit(self.card_at(held, position), self.code.int(1)), 4)

    def tally(self, pile: Pile, table: Sequence[int]) -> Int:
        total = self.code.int(0)
        for part in pile.parts:
            if part.fixed is not None:
                total += sum(table[kind] * n for kind, n in part.fixed)
            else:
                total += self.tally_part(part, table)
        return total

    def tally_part(self, part: Part, table: Sequence[int]) -> Int:
        code = self.code
        if part.cards is not None:
            return sum((look_up(code, table, card) for card in part.cards), code.int(0))
        ends = [entry * size for entry in (min(table), max(table)) for size in (part.size.lo, part.size.hi)]
        safe = max(map(abs, ends)) <= HIGHEST
        total = Cell(code, 0)

        def add(card: Int, times: Int) -> None:
            with code.when(code.int(1) if safe else times):
                term = look_up(code, table, card) * times
                total.set(total.get().raw("add", term) if safe else total.get() + term)

        self.visit_part(part, add, Order.MERGED)
        return total.get().within(min(ends), max(ends)) if safe else total.get()

    def key(self, pile: Pile, shape: Shape) -> Int | None:
        """An integer that tells apart the piles of this shape, if there is a cheap one."""
        if shape.lo != shape.hi or shape.hi > 4 or self.kinds**shape.hi > HIGHEST:
            return None
        key = self.code.int(0)
        for card in in_order(self.cards(Pile(self.code.int(shape.hi), pile.parts))):
            key = key * self.kinds + card.within(0, self.kinds - 1)
        return key


def in_order(numbers: Sequence[Int]) -> list[Int]:
    """Sorts a few integers without a branch."""
    ordered = list(numbers)
    for last in range(1, len(ordered)):
        for i in range(last, 0, -1):
            ordered[i - 1], ordered[i] = ordered[i - 1].min(ordered[i]), ordered[i - 1].max(ordered[i])
    return ordered
