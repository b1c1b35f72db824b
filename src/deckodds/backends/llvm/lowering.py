"""Turns a program into a kernel, and explains each way in which that kernel can stop."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from deckodds.advice import EXACT, Phrase
from deckodds.backends.llvm import keys, runtime
from deckodds.backends.llvm.bags import Bags
from deckodds.backends.llvm.code import Code, Overworked
from deckodds.backends.llvm.kernel import WORD, Kernel, too_many_outcomes
from deckodds.backends.llvm.layout import PILES, Layout, Outgrown
from deckodds.backends.llvm.memory import Memory, NoRoom
from deckodds.backends.llvm.play import Chance, Frame, Overflowed, Play
from deckodds.backends.llvm.tables import width
from deckodds.backends.llvm.tallies import Legend, TooManyOutcomes
from deckodds.backends.llvm.vectors import Vectors
from deckodds.errors import DeckoddsError, LimitError
from deckodds.ir.constants import constants_in
from deckodds.ir.expr import walk
from deckodds.ir.meaning import LONGEST_LIST
from deckodds.ir.program import Check, Given, Program

C = TypeVar("C", bound=Chance)
T = TypeVar("T")

_WIDEST_VECTOR = 1024
"""In bits. Piles that would need more are bags, unless they have very many cards of each kind."""
_MOST_CARDS = 2**60
_MOST_SPACE = 1 << 30
_RUNS_TO_REPAY = 200_000
"""How often the average line has to run before improving it saves time."""
_LONGEST_IMPROVED = 25_000


@dataclass(frozen=True)
class Lowered(Generic[C]):
    kernel: Kernel
    chance: C
    legend: Legend
    givens: Mapping[int, Given]
    exits: Sequence[object]
    room: Mapping[int, int]

    def grown(self, exit: int, needed: int) -> dict[int, int] | None:
        """The room to lower it again with, if that is all it left for."""
        return more_room(self.room, self.exits[exit - 1], needed)

    def error(self, exit: int, report: Sequence[int]) -> DeckoddsError:
        match self.exits[exit - 1]:
            case Check() as check:
                words = iter(report)
                return check.error(*[self.legend.value(words, detail.type) for detail in check.details])
            case Overworked(loop):
                message = "a play went round this loop for too long" if loop else "one play takes too long"
                return LimitError(f"{message}, and may never end", loop, "make sure that every play can finish")
            case Overflowed(place):
                message = f"a number here needs more than 64 bits, or a list has more than {LONGEST_LIST:,} items"
                return LimitError(
                    message, place, Phrase("only ", EXACT, " can work with larger numbers"), code="declined"
                )
            case DeckoddsError() as error:
                return error
            case TooManyOutcomes(place):
                return too_many_outcomes(place)
            case Outgrown(what, loop) if what != PILES:
                hint = "make sure that every play leaves this loop" if loop else None
                return LimitError(f"a list has more than {LONGEST_LIST:,} items", loop, hint)
        return _too_many_cards()


def more_room(room: Mapping[int, int], reason: object, needed: int) -> dict[int, int] | None:
    if not isinstance(reason, Outgrown) or needed > (_MOST_CARDS if reason.what == PILES else LONGEST_LIST):
        return None
    return {**room, reason.what: min(4 * needed, _MOST_CARDS)}


def _too_many_cards() -> LimitError:
    return LimitError("a pile has too many cards for native code")


def lower(
    program: Program,
    chance: Callable[[Memory], C],
    room: Mapping[int, int] | None = None,
    *,
    plays: int | None = None,
    vectors: bool = False,
    frame: Callable[[Program, Memory, C], Frame] = Play,
) -> Lowered[C]:
    """`room` holds the sizes that earlier tries needed. `vectors` insists on that layout of piles.

    `plays` is how many will be run, if that is known. It settles only how much care the compiling deserves.
    """

    def write(memory: Memory) -> Lowered[C]:
        play = frame(program, memory, driver := chance(memory))
        driver.run(play)
        kernel = _kernel(memory.code, play, plays)
        return Lowered(kernel, driver, play.tallies.legend, play.givens, memory.code.exits, memory.room)

    return with_memory(program, write, room or {}, vectors)


def with_memory(program: Program, write: Callable[[Memory], T], room: Mapping[int, int], vectors: bool) -> T:
    """Writes code for a program's values, with more room for as long as a constant does not fit."""
    room = dict(room)
    nodes = list(walk(program.roots()))
    constants = [leaf for e in nodes for leaf in constants_in(e)]
    texts = sorted({"", *(value for value, sort in constants if sort == "text")})
    largest = max([room.get(PILES, 1), *(sum(n for _, n in value) for value, sort in constants if sort == "pile")])
    while True:
        try:
            return write(
                Memory(code := Code(), _layout(code, max(len(program.kinds), 1), largest, vectors), texts, room)
            )
        except NoRoom as error:
            room.update([error.args])


def _layout(code: Code, kinds: int, largest: int, vectors: bool) -> Layout:
    if largest > _MOST_CARDS:
        raise _too_many_cards()
    if vectors or kinds * width(0, largest) <= _WIDEST_VECTOR or (largest > 256 * kinds and kinds <= 256):
        return Vectors(code, kinds, largest)
    if largest > _MOST_SPACE // 64:
        raise _too_many_cards()
    return Bags(code, kinds, 2 * largest)


def function_text(code: Code) -> str:
    if code.space > _MOST_SPACE:
        raise LimitError("one play needs more than 1 GB for its lists and piles")
    callees, defined = {**code.callees, **runtime.ALWAYS}, runtime.FUNCTIONS | keys.FUNCTIONS
    lines = [
        *(defined.get(name, declaration) for name, declaration in callees.items()),
        "define i64 @play(ptr noalias align 64 %space, ptr noalias readonly %constants, ptr %limit) nounwind {",
        *code.head,
        *filter(None, code.lines),
        "ret i64 0\n}",
        '!0 = !{!"branch_weights", i32 1, i32 2000}',
    ]
    return "\n".join(lines)


def _kernel(code: Code, play: Frame, plays: int | None) -> Kernel:
    tallies, lines = play.tallies, len(code.head) + len(code.lines)
    brief = plays is not None and plays * code.estimate < _RUNS_TO_REPAY * lines
    hasty = brief or lines > _LONGEST_IMPROVED
    text, rows = function_text(code), tuple(tallies.rows)
    space = code.space + WORD
    return Kernel(text, bytes(code.constants), space, rows, tallies.entries, tallies.count_words, hasty, code.inputs_at)
