"""Finds situations that agree with one player's record, by playing from the start as far as the record goes.

What the player saw come up is made to come up again, and weighs the play by its chance. All else is left to chance, and
the play is given up as soon as the player would have noticed a difference.
"""

from collections.abc import Sequence

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD
from deckodds.backends.llvm.reals import Real
from deckodds.backends.llvm.search.digests import card_in
from deckodds.backends.llvm.search.guess import WHOLE, Guess
from deckodds.backends.llvm.search.sights import Entry, Offer, Records, Sight, tag_of
from deckodds.backends.llvm.search.walker import MOST_OPTIONS, Walker
from deckodds.backends.llvm.values import Native, Pile
from deckodds.ir.program import Draw, Flip, Roll


class Replay:
    def __init__(self, walker: Walker, records: Records, seat: Cell) -> None:
        self.walker, self.code, self.records, self.seat = walker, walker.code, records, seat
        self.over = self.code.label()
        """Where a replay goes when it has been given up or has got to the end."""
        self._read, self._weight = Cell(self.code, None, 0, WHOLE), self.code.buffer(WORD)
        self.guess = Guess(walker)

    @property
    def got_to(self) -> Int:
        return self._read.get()

    def arrive(self) -> None:
        """At the choice that is to be made."""
        self._read.set(WHOLE)
        self.code.go_to(self.over)

    def begin(self) -> None:
        self.guess.begin()
        self._read.set(0)
        Real.of(self.code, 1).store(self._weight)

    @property
    def weight(self) -> Real:
        return Real.load(self.code, self._weight)

    @property
    def is_at_end(self) -> Int:
        return self._read.get() >= self.records.length(self.seat.get())

    def _need(self, condition: Int) -> None:
        self.code.jump_if(~condition, self.over)

    def _entry(self, word: Entry) -> str:
        return self.code.offset(self.records.entry(self.seat.get(), self._read.get()), word)

    def _expect(self, tag: int) -> None:
        self._need(~self.is_at_end)
        self._need(self.code.load(self._entry(Entry.TAG)).equals(tag))

    def _weigh(self, chance: Real) -> None:
        """All replays scale an event's chance alike, so that long products stay within floating point."""
        code, place = self.code, self._entry(Entry.SCALE)
        self._need(Real.of(code, 0) < chance)
        with code.when(code.load(place).equals(0)):
            chance.store(place)
        (self.weight * chance / Real.load(code, place)).store(self._weight)

    def hear(self, sight: Sight) -> None:
        self._need(~self.is_at_end)
        word = sight.word(self.records.looks(sight.lookers, self.seat.get()))
        self._need(self.code.load(self._entry(Entry.WORD)).equals(word))
        self._read.add(1)

    def repeated(self, statement: Draw | Roll | Flip, operands: Sequence[Native]) -> list[Native]:
        """As `Walker.sampled`, for what the player sees."""
        code, memory = self.code, self.walker.memory
        self._expect(tag_of(statement))
        if isinstance(statement, Draw):
            source, taken = operands[0], memory.load(self._entry(Entry.RESULT), self.records.pile)
            self._need(taken.size.equals(operands[1]))
            with code.when(~memory.piles.contains(source, taken)):
                self.guess.lacks(memory.piles.remove(taken, source), source)
                code.go_to(self.over)
            self._weigh(self._chance_of(taken, source))
            return [taken, memory.piles.remove(source, taken)]
        result = code.load(self._entry(Entry.RESULT))
        if isinstance(statement, Roll):
            self._need(result <= operands[0])
            self._weigh(Real.of(code, 1) / Real.of(code, operands[0]))
        else:
            top, bottom = operands[0].top, operands[0].bottom
            self._weigh(Real.of(code, (result > 0).choose(top, bottom.raw("sub", top))) / Real.of(code, bottom))
        return [result]

    def _chance_of(self, taken: Pile, source: Pile) -> Real:
        """Of drawing these cards in some one order."""
        code, piles = self.code, self.walker.outcomes.piles
        copies, chance, left = piles.copies(source), code.buffer(WORD), Cell(code, source.size)
        Real.of(code, 1).store(chance)
        kind, repeats, whole = Cell(code, -1), Cell(code, 0), piles.held(taken)
        with code.loop(taken.size) as position:
            card = piles.card_at(whole, position)
            repeats.set(card.equals(kind.get()).choose(repeats.get().raw("add", 1), 0))
            ways = piles.lanes.lane(copies, card, source.size.hi).raw("sub", repeats.get())
            (Real.load(code, chance) * Real.of(code, ways) / Real.of(code, left.get())).store(chance)
            kind.set(card)
            left.add(-1)
        return Real.load(code, chance)

    def pick(self, offer: Offer, options: Int) -> Int:
        """The number of an option that fits the record. Other players are taken to have picked at random."""
        code, walker = self.code, self.walker
        self._expect(offer.pick_tag)
        looks, number = self.records.looks(offer.lookers, self.seat.get()), Cell(code, None, 0, MOST_OPTIONS)
        with code.when(looks):
            number.set(code.load(self._entry(Entry.RESULT)))
            self._need(number.get() < options)
        with code.when(~looks):
            fitting = Cell(code, 0, 0, MOST_OPTIONS)
            glimpse = code.load(self._entry(Entry.GLIMPSE))
            with (
                walker.options(offer.choice, offer.operands) as (each, result),
                code.when(offer.of_pick(each, result).glimpse.equals(glimpse)),
            ):
                fitting.add(1)
                number.set(walker.below(fitting.get()).equals(0).choose(each, number.get()))
            if offer.choice.how == "card":
                card, piles = card_in(glimpse), walker.memory.piles
                with code.when(fitting.get().equals(0) & card.compare("ult", piles.kinds)):
                    self.guess.lacks(piles.loose([card.within(0, piles.kinds - 1)]), offer.operands[0])
            self._weigh(Real.of(code, fitting.get()) / Real.of(code, options))
        return number.get()
