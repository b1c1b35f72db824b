"""What one search has learnt: in each situation, how often each option was tried and what came of it."""

import math
from collections.abc import Callable, Sequence
from enum import IntEnum

from deckodds.backends.llvm.code import Cell, Code
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD
from deckodds.backends.llvm.reals import Real
from deckodds.backends.llvm.search.walker import MOST_OPTIONS

_NEW_NODES, _DEEPEST = 8, 256
"""How many nodes one play may add, and how many it may go through."""
_CURIOSITY = 2.5
"""The bonus for being little tried, in standard deviations of the goal."""
_FADE = 1.3
"""The nth try of an option moves its worth about this many nths of the way to what came of it."""
_DOUBT = 0.25
"""With this many tries, a leading option's worth would count as much as the play just made."""
_WORDS_PER_NODE, _MOST_WORDS = 32, 1 << 25


class _Node(IntEnum):
    """The words of a node. Its options follow: for each its tries, and then its worth to each seat."""

    VISITS = 0
    FIRST = 1
    """The option to try first."""
    LEADER = 2
    """The option that looks best."""


class Tree:
    """Nodes go by their place in the arena, where 0 is none."""

    def __init__(self, code: Code, seats: int, think: int, shares_worths: bool) -> None:
        """With `shares_worths`, a node is worth to those above it nearly what its leading option is."""
        self.code, self.seats, self._shares_worths = code, seats, shares_worths
        self._slots = 1 << (2 * (think + 1) * _NEW_NODES).bit_length()
        self._words = (
            len(_Node) + 1 + MOST_OPTIONS * (1 + seats) + min(think * _NEW_NODES * _WORDS_PER_NODE, _MOST_WORDS)
        )
        self._table, self._arena, self._path, self._moments = (
            code.address(code.reserve(words * WORD))
            for words in (2 * self._slots, self._words, 4 * _DEEPEST, 3 * seats)
        )
        self._searches = code.address(code.reserve(WORD))
        """A slot of the table is empty unless it has this number."""
        self._free, self._depth, self._added = (Cell(code, None, 0, self._words) for _ in range(3))

    def clear(self) -> None:
        self.code.increase(self._searches, 1)
        self._free.set(1)
        for word in range(3 * self.seats):
            self.code.store(self.code.offset(self._moments, word), 0)

    def begin_play(self) -> None:
        self._depth.set(0)
        self._added.set(0)

    @property
    def may_go_on(self) -> Int:
        return (self._depth.get() < _DEEPEST) & (self._added.get() < _NEW_NODES)

    def _word(self, node: Int, word: Int | int) -> str:
        return self.code.offset(self._arena, node.raw("add", word))

    def _option(self, node: Int, number: Int) -> str:
        return self._word(node, number.raw("mul", 1 + self.seats).raw("add", len(_Node)))

    def node(self, key: Int, options: Int, below: Callable[[Int], Int]) -> Int:
        """It is made if it is new and there is room. The key must tell how many options it has."""
        code, search = self.code, self.code.load(self._searches)
        slot, found = Cell(code, key >> 32 & self._slots - 1), Cell(code, 0, 0, self._words)
        with code.forever() as until:
            place = code.offset(self._table, slot.get(), 2 * WORD)
            owner = code.load(code.offset(place, 1))
            is_empty = ~(owner >> 28).equals(search)
            size, free = options * (1 + self.seats) + len(_Node), self._free.get()
            with code.when(is_empty & (free + size <= self._words)):
                code.store(place, key)
                code.store(code.offset(place, 1), (search << 28).raw("or", free))
                with code.loop(size) as word:
                    code.store(self._word(free, word), 0)
                code.store(self._word(free, _Node.FIRST), first := below(options))
                code.store(self._word(free, _Node.LEADER), first)
                found.set(free)
                self._free.add(size)
                self._added.add(1)
            until(is_empty)
            found.set(owner & (1 << 28) - 1)
            until(code.load(place).equals(key))
            found.set(0)
            slot.set(slot.get().raw("add", 1) & self._slots - 1)
        return found.get()

    def tried(self, node: Int, options: Int, seat: int) -> Int:
        """The option to try now: each once, and then the one with most worth plus a bonus for being little tried."""
        code = self.code
        visits, first = (code.load(self._word(node, word), 0, 2**40) for word in (_Node.VISITS, _Node.FIRST))
        turn = first + visits
        best, highest = Cell(code, (turn < options).choose(turn, turn - options), 0, MOST_OPTIONS), code.buffer(WORD)
        with code.when(visits >= options):
            spread = Real.load(code, code.offset(self._moments, 3 * seat + 2)) + 1e-12
            bonus = spread * spread * Real.of(code, visits).root() * _CURIOSITY**2
            Real.of(code, -math.inf).store(highest)
            best.set(0)

            def weigh(number: Int) -> None:
                option, top = self._option(node, number), Real.load(code, highest)
                tries = code.load(option, 0, 2**30)
                score = self._worth(option, seat) + (bonus / Real.of(code, tries)).root()
                score = Real.of(code, math.inf).where(tries * tries < visits, score)
                best.set((top < score).choose(number, best.get()))
                top.max(score).store(highest)

            code.repeat(options, weigh, unroll=4)
        number = best.get()
        code.increase(self._word(node, _Node.VISITS), 1)
        tries = code.increase(self._option(node, number), 1)
        for word, value in enumerate((node, number, tries, code.int(seat))):
            code.store(code.offset(code.offset(self._path, self._depth.get(), 4 * WORD), word), value)
        self._depth.add(1)
        return number

    def _worth(self, option: str, seat: Int | int) -> Real:
        return Real.load(self.code, self.code.offset(self.code.offset(option, 1), seat))

    def learn(self, goals: Sequence[str], plays: Int) -> None:
        """From the goals at the end of a play, which it changes. Later plays count for more, as they are better."""
        code, count = self.code, Real.of(self.code, plays)
        for seat, goal in enumerate(goals):
            mean, squares, spread = (code.offset(self._moments, 3 * seat + word) for word in range(3))
            step = Real.load(code, goal) - Real.load(code, mean)
            (Real.load(code, mean) + step / count).store(mean)
            (total := Real.load(code, squares) + step * (Real.load(code, goal) - Real.load(code, mean))).store(squares)
            (total / count).root().max(Real.load(code, spread)).store(spread)
        with code.loop(depth := self._depth.get()) as back:
            entry = code.offset(self._path, depth - back - 1, 4 * WORD)
            node, number, tries = (code.load(code.offset(entry, word)) for word in range(3))
            option, pace = self._option(node, number), Real.of(code, _FADE) / (Real.of(code, tries) + (_FADE - 1))
            for seat, goal in enumerate(goals):
                worth = self._worth(option, seat)
                (worth + (Real.load(code, goal) - worth) * pace).store(code.offset(option, 1 + seat))
            held, chooser = self._word(node, _Node.LEADER), code.load(code.offset(entry, 3))
            overtakes = self._worth(self._option(node, old := code.load(held)), chooser) < self._worth(option, chooser)
            code.store(held, leading := overtakes.choose(number, old))
            if self._shares_worths:
                self._pass_up(self._option(node, leading), goals)

    def _pass_up(self, leader: str, goals: Sequence[str]) -> None:
        tries = Real.of(self.code, self.code.load(leader))
        trust = tries / (tries + _DOUBT)
        for seat, goal in enumerate(goals):
            played = Real.load(self.code, goal)
            (played + (self._worth(leader, seat) - played) * trust).store(goal)

    def decided(self, seat: Int, options: Int) -> Int:
        """The best option of the first node, among those that were tried a fair share of the time."""
        code, root = self.code, self.code.int(1)
        best = Cell(code, code.load(self._word(root, _Node.LEADER)), 0, MOST_OPTIONS)
        enough = code.load(self._option(root, best.get())) >> 4

        def worth(number: Int) -> Real:
            return Real.load(code, code.offset(self._option(root, number), seat + 1))

        with code.loop(options) as number:
            is_better = (code.load(self._option(root, number)) >= enough) & (worth(best.get()) < worth(number))
            best.set(is_better.choose(number, best.get()))
        return best.get()
