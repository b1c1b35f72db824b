"""Piles of few kinds, as vectors of running totals: lane k counts the cards of kinds 0 to k.

Piles then add and subtract lane by lane, and live in registers. The card at a position is the number of lanes at or
below it, and drawing it takes 1 from every other lane, so a draw is a comparison and an addition at any size of pile.
"""

import itertools
from collections.abc import Callable, Iterable, Sequence

from deckodds.backends.llvm.code import Cell, Code
from deckodds.backends.llvm.integers import HIGHEST, Int
from deckodds.backends.llvm.layout import FEW_CARDS, Layout
from deckodds.backends.llvm.tables import packed, width
from deckodds.backends.llvm.values import Order, Part, Pile, Shape, Visit
from deckodds.ir.types import Value

ZEROS = "zeroinitializer"


class Lanes:
    """Operations on one type of vector."""

    def __init__(self, code: Code, least: int, bits: int) -> None:
        self.code, self.bits = code, bits
        self.count = max(1 << (least - 1).bit_length(), 128 // bits)
        self.type = f"<{self.count} x i{bits}>"

    def literal(self, numbers: Iterable[int]) -> str:
        lanes = itertools.islice(itertools.chain(numbers, itertools.repeat(0)), self.count)
        half = 1 << self.bits - 1
        return "<" + ", ".join(f"i{self.bits} {(n + half) % (2 * half) - half}" for n in lanes) + ">"

    def op(self, instruction: str, a: str, b: str) -> str:
        return self.code.emit(f"{instruction} {self.type} {a}, {b}")

    def spread(self, number: Int) -> str:
        lane = number if self.bits == 64 else self.code.emit(f"trunc i64 {number} to i{self.bits}")
        first = self.code.emit(f"insertelement {self.type} poison, i{self.bits} {lane}, i64 0")
        return self.code.emit(f"shufflevector {self.type} {first}, {self.type} poison, <{self.count} x i32> {ZEROS}")

    def shuffle(self, vector: str, sources: Sequence[int | None]) -> str:
        """A vector of these lanes, with 0 for None."""
        mask = ", ".join(f"i32 {self.count if lane is None else lane}" for lane in sources)
        return self.code.emit(
            f"shufflevector {self.type} {vector}, {self.type} {ZEROS}, <{len(sources)} x i32> <{mask}>"
        )

    def shifted(self, vector: str, by: int) -> str:
        return self.shuffle(vector, [lane - by if lane >= by else None for lane in range(self.count)])

    def _widened(self, lane: str, lo: int, hi: int) -> Int:
        return Int(self.code, lane if self.bits == 64 else self.code.emit(f"sext i{self.bits} {lane} to i64"), lo, hi)

    def lane(self, vector: str, index: Int | int, hi: int) -> Int:
        return self._widened(self.code.emit(f"extractelement {self.type} {vector}, i64 {index}"), 0, hi)

    def reduce(self, how: str, vector: str, lo: int, hi: int) -> Int:
        return self._widened(
            self.code.intrinsic(f"vector.reduce.{how}", self.type, vector, result=f"i{self.bits}"), lo, hi
        )

    def where(self, predicate: str, a: str, b: str) -> str:
        return self.op(f"icmp {predicate}", a, b)

    def minus_ones(self, truths: str) -> str:
        return self.code.emit(f"sext <{self.count} x i1> {truths} to {self.type}")

    def _bits(self, truths: str) -> str:
        return self.code.emit(f"bitcast <{self.count} x i1> {truths} to i{self.count}")

    def _to_word(self, value: str) -> str:
        resize = "zext" if self.count < 64 else "trunc"
        return value if self.count == 64 else self.code.emit(f"{resize} i{self.count} {value} to i64")

    def mask(self, truths: str) -> Int:
        """A bit for each of at most 64 lanes."""
        return Int(self.code, self._to_word(self._bits(truths)))

    def how_many(self, truths: str, hi: int) -> Int:
        return Int(self.code, self._to_word(self.code.intrinsic("ctpop", f"i{self.count}", self._bits(truths))), 0, hi)

    def none(self, truths: str) -> Int:
        return self.code.truth(self.code.emit(f"icmp eq i{self.count} {self._bits(truths)}, 0"))


class Vectors(Layout):
    def __init__(self, code: Code, kinds: int, largest: int) -> None:
        self.lanes = Lanes(code, kinds, width(0, largest))
        super().__init__(code, kinds, min((1 << self.lanes.bits - 1) - 1, HIGHEST // 2))

    def _totals(self, cards: Value) -> list[int]:
        copies = dict(cards)
        return list(itertools.accumulate(copies.get(kind, 0) for kind in range(self.lanes.count)))

    def _held_part(self, part: Part) -> str:
        lanes = self.lanes
        if part.held or part.fixed is not None:
            return part.held or lanes.literal(self._totals(part.fixed))
        numbering = Lanes(self.code, lanes.count, max(lanes.bits, width(0, lanes.count - 1)))
        held = ZEROS
        for card in part.cards or ():
            reached = numbering.where("sge", numbering.literal(range(lanes.count)), numbering.spread(card))
            held = lanes.op("sub", held, lanes.minus_ones(reached))
        return held

    def held(self, pile: Pile) -> str:
        held, *others = map(self._held_part, pile.parts)
        for other in others:
            held = self.lanes.op("add", held, other)
        return held

    def copies(self, pile: Pile) -> str:
        """A vector of how many cards there are of each kind."""
        held = self.held(pile)
        return self.lanes.op("sub", held, self.lanes.shifted(held, 1))

    def from_copies(self, copies: str, lo: int, hi: int) -> Pile:
        held = copies
        for step in range((self.lanes.count - 1).bit_length()):
            held = self.lanes.op("add", held, self.lanes.shifted(held, 1 << step))
        return self.holding(held, self.lanes.lane(held, self.kinds - 1, hi).within(lo, hi))

    def bytes_for(self, shape: Shape) -> int:
        return self.lanes.count * self.lanes.bits // 8

    def encode(self, cards: Value, shape: Shape) -> bytes:
        return packed(self._totals(cards), self.lanes.bits)

    def read(self, address: str, size: Int) -> Pile:
        return self.holding(self.code.emit(f"load {self.lanes.type}, ptr {address}, align 8"), size)

    def write(self, address: str, pile: Pile) -> None:
        self.code.do(f"store {self.lanes.type} {self.held(pile)}, ptr {address}, align 8")

    def pick(self, condition: Int, then: str, otherwise: str) -> str:
        return condition.pick(self.lanes.type, then, otherwise)

    def card_at(self, held: str, position: Int) -> Int:
        return self.without(held, position)[0]

    def without(self, held: str, position: Int) -> tuple[Int, str]:
        """The card at a position, and the other cards."""
        lanes = self.lanes
        above = lanes.where("sgt", held, lanes.spread(position))
        card = self.code.int(lanes.count) - lanes.how_many(above, lanes.count)
        return card.within(0, self.kinds - 1), lanes.op("add", held, lanes.minus_ones(above))

    def draw(self, source: Pile, count: Int, below: Callable[[Int], Int], owned: bool) -> tuple[Pile, Pile]:
        code, whole = self.code, self.held(source)
        left = (source.size - count).within(0, self.largest)
        if count.known and left.known and left.lo < count.lo:
            rest, taken = self.draw(source, left, below, owned)
            return taken, rest
        cards: list[Int] | None = None
        if count.known and count.lo <= FEW_CARDS:
            cards, held = [], whole
            for drawn in range(count.lo):
                card, held = self.without(held, below(source.size - drawn))
                cards.append(card)
        else:
            variable = code.buffer(self.bytes_for(Shape("pile")))
            self.write(variable, source)
            with code.loop(count) as index:
                position = below(source.size - index)
                remaining = self.without(self.held(self.read(variable, left)), position)[1]
                self.write(variable, self.holding(remaining, left))
            held = self.held(self.read(variable, left))
        return self.split(whole, held, count, left, cards)

    def split(self, whole: str, rest: str, count: Int, left: Int, cards: list[Int] | None) -> tuple[Pile, Pile]:
        taken = Part(count, cards=None if cards is None else tuple(cards), held=self.lanes.op("sub", whole, rest))
        return Pile.of(taken), self.holding(rest, left)

    def gather(self, piles: Callable[[Visit], None]) -> Pile:
        variable, size = self.code.buffer(self.bytes_for(Shape("pile"))), Cell(self.code, 0, 0, self.largest)
        self.write(variable, self.constant(()))

        def add(pile: Pile, times: Int) -> None:
            with self.code.when(times):
                joined = self.union([self.read(variable, size.get()), pile])
                self.write(variable, joined)
                size.set(joined.size)

        piles(add)
        return self.read(variable, size.get())

    def remove(self, pile: Pile, part: Pile) -> Pile:
        left = self.code.intrinsic("usub.sat", self.lanes.type, self.copies(pile), self.copies(part))
        return self.from_copies(left, max(pile.size.lo - part.size.hi, 0), pile.size.hi)

    def keep(self, pile: Pile, table: Sequence[bool]) -> Pile:
        kept = self.lanes.op("and", self.copies(pile), self.lanes.literal(-bool(keep) for keep in table))
        return self.from_copies(kept, 0, pile.size.hi)

    def times(self, pile: Pile, factor: Int) -> Pile:
        size = self.product(pile.size, factor)
        return self.holding(
            self.lanes.op("mul", self.held(pile), self.lanes.spread((size > 0).choose(factor, 0))), size
        )

    def contains(self, pile: Pile, part: Pile) -> Int:
        return self.lanes.none(self.lanes.where("sgt", self.copies(part), self.copies(pile)))

    def equal(self, a: Pile, b: Pile) -> Int:
        return self.lanes.none(self.lanes.where("ne", self.held(a), self.held(b)))

    def _as_integer(self, pile: Pile) -> tuple[str, str]:
        type = f"i{self.lanes.count * self.lanes.bits}"
        return type, self.code.emit(f"bitcast {self.lanes.type} {self.held(pile)} to {type}")

    def before(self, a: Pile, b: Pile) -> Int:
        (type, first), (_, second) = self._as_integer(a), self._as_integer(b)
        return self.code.truth(self.code.emit(f"icmp ult {type} {first}, {second}"))

    def key(self, pile: Pile, shape: Shape) -> Int | None:
        if self.kinds * self.lanes.bits > 64:
            return super().key(pile, shape)
        type, whole = self._as_integer(pile)
        return Int(self.code, self.code.emit(f"trunc {type} {whole} to i64"))

    def visit_part(self, part: Part, visit: Visit, order: Order) -> None:
        if (
            order is not Order.MERGED
            or (part.size.hi <= self.kinds and part.size.known)
            or self.kinds > part.size.hi / 4
        ):
            super().visit_part(part, visit, order)
            return
        copies = self.copies(Pile.of(part))
        self.code.repeat(self.code.int(self.kinds), lambda k: visit(k, self.lanes.lane(copies, k, part.size.hi)), 4)

    def tally_part(self, part: Part, table: Sequence[int]) -> Int:
        """Summed by parts: each running total counts for the step from its entry to the next."""
        steps = [entry - following for entry, following in itertools.pairwise([*table, 0])]
        ends = [entry * size for entry in (min(table), max(table)) for size in (part.size.lo, part.size.hi)]
        lo, hi = min(ends), max(ends)
        few_steps = sum(map(bool, steps)) <= 5
        by_card = part.cards is not None and (not part.held or len(part.cards) <= (1 if few_steps else self.kinds / 4))
        if by_card or max(-lo, hi, *map(abs, steps)) > HIGHEST:
            return super().tally_part(part, table)
        held = self._held_part(part)
        if few_steps:
            total = self.code.int(0)
            for kind, step in enumerate(steps):
                if step:
                    so_far = part.size if kind == self.kinds - 1 else self.lanes.lane(held, kind, part.size.hi)
                    total = total.raw("add", so_far.raw("mul", step))
            return total.within(lo, hi)
        wide = Lanes(self.code, self.lanes.count, max(self.lanes.bits, width(lo, hi)))
        if wide.bits > self.lanes.bits:
            held = self.code.emit(f"zext {self.lanes.type} {held} to {wide.type}")
        return wide.reduce("add", wide.op("mul", held, wide.literal(steps)), lo, hi)

    def classes(self, pile: Pile, members: Sequence[Sequence[int]]) -> tuple[Lanes, str]:
        """A vector of how many cards the pile has of each class of kinds."""
        lanes = Lanes(self.code, len(members), self.lanes.bits)
        copies, sizes = self.copies(pile), ZEROS
        for layer in itertools.zip_longest(*members, *[()] * (lanes.count - len(members))):
            sizes = lanes.op("add", sizes, self.lanes.shuffle(copies, layer))
        return lanes, sizes
