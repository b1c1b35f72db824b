"""The cards of the draws that a player did not see, mended from replay to replay where chance alone seldom fits.

Each replay exchanges two cards of the guess, and the change is kept if the replay gets at least as far. Where the last
one stopped for lack of a card in some pile, the exchange aims to put it there. Once a guess fits the whole record,
further exchanges wander among those that do.
"""

from collections.abc import Sequence
from enum import IntEnum

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.search.walker import Walker
from deckodds.backends.llvm.values import Native, Pile
from deckodds.ir.program import Draw
from deckodds.ir.types import PILE

WHOLE = 1 << 30
"""How far a replay has got when it fits the whole record."""
_MOST_DRAWS = 512
_PATIENCE = 20_000
"""Replays that get no further, after which a new guess is made."""


class _Part(IntEnum):
    CARDS = 0
    SOURCE = 1


_LACK = -1
"""Before the draws stand the cards that were lacking, and the pile that lacked them."""


class Guess:
    def __init__(self, walker: Walker) -> None:
        self.walker, self.code, self.memory = walker, walker.code, walker.memory
        code, self._shape = self.code, walker.memory.widest(PILE)
        self._size = self.memory.size(self._shape)
        self._kept, self._tried = (code.address(code.reserve(2 * (_MOST_DRAWS + 2) * self._size)) for _ in range(2))
        self._known, self._draws, self._next = (Cell(code, None, 0, _MOST_DRAWS) for _ in range(3))
        """How many draws the kept guess has, how many this one has, and which comes next."""
        self._furthest, self._stuck = Cell(code, None, 0, WHOLE), Cell(code, None)

    def forget(self) -> None:
        for cell in (self._known, self._draws, self._furthest, self._stuck):
            cell.set(0)

    def _place(self, guess: str, draw: Int | int, part: _Part) -> str:
        return self.code.offset(guess, (self.code.int(draw) - _LACK) * 2 + part.value, self._size)

    def _get(self, draw: Int | int, part: _Part) -> Pile:
        pile: Pile = self.memory.load(self._place(self._tried, draw, part), self._shape)
        return pile

    def _set(self, draw: Int | int, part: _Part, pile: Pile) -> None:
        self.memory.store(self._place(self._tried, draw, part), pile, self._shape)

    def _copy(self, target: str, source: str, draws: Int) -> None:
        self.code.copy(target, source, (draws - _LACK) * (2 * self._size))

    def begin(self) -> None:
        """Before a replay."""
        self._draws.set(known := self._known.get())
        self._next.set(0)
        with self.code.when(known > 0):
            self._copy(self._tried, self._kept, known)
            self._exchange(known)
        self._set(_LACK, _Part.CARDS, self.memory.piles.constant(()))

    def end(self, got_to: Int) -> None:
        """After a replay that is to be built on."""
        code = self.code
        self._stuck.set((got_to > self._furthest.get()).choose(0, self._stuck.get().raw("add", 1)))
        with code.when(got_to >= self._furthest.get()):
            self._copy(self._kept, self._tried, self._draws.get())
            self._known.set(self._draws.get())
            self._furthest.set(got_to)
        with code.when((self._stuck.get() > _PATIENCE) & (self._furthest.get() < WHOLE)):
            self.forget()

    def lacks(self, cards: Pile, source: Pile) -> None:
        self._set(_LACK, _Part.CARDS, cards)
        self._set(_LACK, _Part.SOURCE, source)

    def drawn(self, draw: Draw, operands: Sequence[Native]) -> list[Native]:
        """As `Walker.sampled`: the guess if it can be drawn here, and otherwise any cards."""
        code, piles, source, number = self.code, self.memory.piles, operands[0], self._next.get()
        fits = Cell(code, 0, 0, 1)
        with code.when(number < self._draws.get()):
            cards = self._get(number, _Part.CARDS)
            fits.set(cards.size.equals(operands[1]) & piles.contains(source, cards))
        with code.when(fits.get().equals(0)):
            self._set(number, _Part.CARDS, self.walker.sampled(draw, operands)[0])
        self._set(number, _Part.SOURCE, source)
        self._next.set(following := (number + 1).min(_MOST_DRAWS))
        self._draws.set(self._draws.get().max(following))
        return [taken := self._get(number, _Part.CARDS), piles.remove(source, taken)]

    def _any_card(self, pile: Pile) -> Int:
        return self.memory.piles.card_at(self.memory.piles.held(pile), self.walker.below(pile.size))

    def _exchange(self, draws: Int) -> None:
        """A card that is out of place may also just have to leave, so half of the time its partner is any card."""
        code, below = self.code, self.walker.below
        is_aimed = (self._get(_LACK, _Part.CARDS).size > 0) & (self._get(_LACK, _Part.SOURCE).size > 0)
        is_aimed &= below(code.int(8)) > 0
        leaving, coming = (
            Cell(code, None, 0, self.memory.piles.kinds - 1),
            Cell(code, None, 0, self.memory.piles.kinds - 1),
        )
        leaving.set(self._any_card(self._get(below(draws), _Part.CARDS)))
        coming.set(self._any_card(self._get(below(draws), _Part.SOURCE)))
        with code.when(is_aimed):
            leaving.set(self._any_card(self._get(_LACK, _Part.SOURCE)))
            with code.when(below(code.int(2))):
                coming.set(self._any_card(self._get(_LACK, _Part.CARDS)))
        one, other = (self.memory.piles.loose([cell.get()]) for cell in (leaving, coming))
        first, second = self._holder(one, draws), self._holder(other, draws)
        for draw, old, new in ((first, one, other), (second, other, one)):
            with code.when((draw >= 0) & ~first.equals(second)):
                rest = self.memory.piles.remove(held := self._get(draw, _Part.CARDS), old)
                self._set(draw, _Part.CARDS, Pile(held.size, (*rest.parts, *new.parts)))

    def _holder(self, card: Pile, draws: Int) -> Int:
        """One of the draws that hold it, or -1. That may also be for a copy that no such draw took."""
        code, found, holders = self.code, Cell(self.code, -1, -1, _MOST_DRAWS), Cell(self.code, 0, 0, _MOST_DRAWS)
        with code.loop(draws) as draw, code.when(self.memory.piles.contains(self._get(draw, _Part.CARDS), card)):
            holders.add(1)
            found.set(self.walker.below(holders.get()).equals(0).choose(draw, found.get()))
        return self.walker.below(code.int(8)).equals(0).choose(-1, found.get())
