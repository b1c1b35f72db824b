"""A lowered program as flat data, which any process can compile, and the memory it shares with Python.

The native function is `i64 play(ptr space, ptr constants, ptr limit)`. `space` starts out zero but for its header. It
gives 0 when it has finished, and otherwise the number of the exit that it took. It leaves as soon as the work of one
play passes `*limit`, so another thread stops it by making that negative.
"""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from deckodds.errors import LimitError, Place

WORD = 8
MOST_OUTCOMES = 250_000
"""Different answers, over all questions."""
MOST_WORK = 30_000_000_000
"""For one play. A unit is one line of code run, which makes this a second or two."""
WORK_PER_MICROSECOND = 16_000
SLOTS = 1 << 19
"""Of the hash table of outcomes."""
ENTRY_WORDS = 1 << 23
"""Room for its entries. Each is a count, the length of its key, and the key."""


class Header(IntEnum):
    """The words at the start of `space`."""

    SEED = 0
    FIRST = 1
    """The first block of trials, or which share of the deals to play."""
    WANTED = 2
    """How many trials, or how many shares there are."""
    SPLIT = 3
    """The deals are shared out by this many of their first random choices."""
    DONE = 4
    WORK = 5
    NEEDED = 6
    """The size that did not fit."""
    ENTRIES = 7
    FILLED = 8
    """Words of entries."""
    REPORT = 9
    """Where the details of a failed check are."""
    BRANCHES = 10
    """How many different first choices the enumeration has met."""


@dataclass(frozen=True, slots=True)
class Kernel:
    text: str
    constants: bytes
    space: int
    """In bytes. Other places are in words from its start."""
    cells: tuple[range, ...]
    """The counts that need no key."""
    entries: int
    count_words: int
    hasty: bool
    """Whether to compile it in a third of the time, into code that is several times slower but does the same."""
    inputs_at: int = 0

    def given(self, inputs: Sequence[int]) -> "Kernel":
        """The same code, with these words among its constants."""
        data, start = struct.pack(f"{len(inputs)}q", *inputs), self.inputs_at
        return replace(self, constants=self.constants[:start] + data + self.constants[start + len(data) :])


def too_many_outcomes(place: Place | None = None) -> LimitError:
    message = f"the questions have more than {MOST_OUTCOMES:,} different answers, or very long ones"
    return LimitError(message, place, "ask for less detail, such as a total or a range")
