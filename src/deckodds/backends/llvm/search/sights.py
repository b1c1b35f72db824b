"""What each searching player notices of an event, and their record of it, from which alone they search."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD
from deckodds.backends.llvm.memory import Memory
from deckodds.backends.llvm.search.digests import digest, mixed
from deckodds.backends.llvm.search.walker import Walker
from deckodds.backends.llvm.values import Native
from deckodds.errors import LimitError
from deckodds.ir.program import EVERYBODY, Audience, Choose, Draw, Flip, Reveal, Roll, Statement
from deckodds.ir.types import INT, PILE

_LONGEST_RECORD = 1 << 14
_EVENTS = {Draw: 1, Roll: 2, Flip: 3, Reveal: 4}
_OFFER, _PICK = 5, 6


class Sight(NamedTuple):
    tag: int
    """Stands for what everybody notices: the sort of event, and who looks or chooses."""
    lookers: Audience
    content: Int
    glimpse: Int
    """All that the others notice besides."""
    is_noticed: Int
    result: Native
    """For the record of those who look: a pile or a number."""

    def word(self, looks: Int) -> Int:
        return mixed(mixed(looks.raw("add", self.tag * 2), 0), looks.choose(self.content, self.glimpse))


def tag_of(statement: Draw | Roll | Flip | Reveal) -> int:
    return _tag(_EVENTS[type(statement)], statement.seen_by)


def _tag(*parts: int) -> int:
    return hash(parts) % 2**48


def of_event(memory: Memory, statement: Statement, value: Native) -> Sight:
    """`value` is what is revealed or comes up, with a card that is drawn as a pile."""
    assert isinstance(statement, Draw | Roll | Flip | Reveal)
    code, tag, who = memory.code, tag_of(statement), statement.seen_by
    if isinstance(statement, Draw):
        return Sight(tag, who, digest(memory, value, PILE), value.size, value.size > 0, value)
    is_shown = isinstance(statement, Reveal)
    content = digest(memory, value, statement.value.type if isinstance(statement, Reveal) else INT)
    return Sight(tag, who, content, code.int(0), code.int(1), code.int(0) if is_shown else value)


class Offer:
    """A choice, as it is seen. Without private hands, everybody sees what the chooser does."""

    def __init__(self, walker: Walker, choice: Choose, operands: Sequence[Native], options: Native, private: bool):
        self.walker, self.choice, self.operands, self.options = walker, choice, operands, options
        self.lookers = 1 << choice.player if private else EVERYBODY
        self.is_secret = choice.seen_by != EVERYBODY
        self.pick_tag = _tag(_PICK, choice.player, self.is_secret)

    def sight(self) -> Sight:
        walker, choice, code = self.walker, self.choice, self.walker.code
        content = Cell(code, digest(walker.memory, self.options, choice.options.type) if choice.how == "index" else 0)
        if choice.how != "index":
            with walker.options(choice, self.operands) as (_, result):
                content.set(mixed(content.get(), self.picked(result)))
        none = code.int(0)
        return Sight(_tag(_OFFER, choice.player), self.lookers, content.get(), none, code.int(1), none)

    def picked(self, result: Native) -> Int:
        """The digest of the value that a result picks."""
        memory, choice, type = self.walker.memory, self.choice, self.choice.options.type
        if choice.how != "index":
            return digest(memory, result, choice.result.type)
        if type.sort == "list":
            return digest(memory, self.options.at(result), type.item)
        found = memory.code.int(0)
        for position, item in enumerate(self.options):
            found = result.equals(position).choose(digest(memory, item, type.items[position]), found)
        return found

    def of_pick(self, number: Int, result: Native) -> Sight:
        code = self.walker.code
        glimpse = code.int(0) if self.is_secret else self.picked(result)
        return Sight(self.pick_tag, self.lookers, number, glimpse, code.int(1), number)


class Entry(IntEnum):
    WORD = 0
    TAG = 1
    GLIMPSE = 2
    SCALE = 3
    """For the replays."""
    RESULT = 4


class Records:
    """One for each seat, of all that its player has noticed in this play."""

    def __init__(self, memory: Memory, players: Sequence[int]) -> None:
        self.memory, self.code, self.players = memory, memory.code, players
        self.pile = memory.widest(PILE)
        self._stride = Entry.RESULT * WORD + memory.size(self.pile)
        self._entries = self.code.address(self.code.reserve(len(players) * _LONGEST_RECORD * self._stride))
        self._lengths = self.code.address(self.code.reserve(len(players) * WORD))

    def clear(self) -> None:
        for seat in range(len(self.players)):
            self.code.store(self.code.offset(self._lengths, seat), 0)

    def length(self, seat: Int) -> Int:
        return self.code.load(self.code.offset(self._lengths, seat), 0, _LONGEST_RECORD)

    def entry(self, seat: Int, number: Int) -> str:
        return self.code.offset(self._entries, seat * _LONGEST_RECORD + number, self._stride)

    def looks(self, lookers: Audience, seat: Int) -> Int:
        seats = sum((lookers >> player & 1) << seat for seat, player in enumerate(self.players))
        if seats in (0, (1 << len(self.players)) - 1) or seat.known:
            return self.code.int(seats >> seat.lo & 1)
        return self.code.int(seats) >> seat & 1

    def note(self, sight: Sight) -> None:
        code = self.code
        too_long = LimitError(f"a searching player remembers at most {_LONGEST_RECORD:,} events of a play")
        with code.when(sight.is_noticed):
            for seat in map(code.int, range(len(self.players))):
                code.leave_if((length := self.length(seat)) >= _LONGEST_RECORD, too_long)
                entry, looks = self.entry(seat, length), self.looks(sight.lookers, seat)
                for at, word in enumerate([sight.word(looks), code.int(sight.tag), sight.glimpse, code.int(0)]):
                    code.store(code.offset(entry, at), word)
                if looks.lo:
                    shape = self.memory.widest(INT) if isinstance(sight.result, Int) else self.pile
                    self.memory.store(code.offset(entry, Entry.RESULT), sight.result, shape)
                code.increase(code.offset(self._lengths, seat), 1)
