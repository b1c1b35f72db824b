"""Sentences that name something for the user to set. The terminal and the page each have their own words for it."""

from collections.abc import Sequence
from typing import NamedTuple, Self


class Setting(NamedTuple):
    words: str
    """As the command line has it."""
    option: str = ""
    """For an option of a deck file, its name in `load`."""
    value: str | int = ""
    column: str | None = None
    """For the option `types`, the column that gets the value."""

    @property
    def in_load(self) -> str:
        """
        >>> Setting("", "types", "text", "cost").in_load
        'types={"cost": "text"}'
        """
        value = f'"{self.value}"' if isinstance(self.value, str) else self.value
        return f"{self.option}={value}" if self.column is None else f'{self.option}={{"{self.column}": {value}}}'


EXACT = Setting("--method exact")
NUMERIC = Setting("--method numeric")
MEMORY_LIMIT = Setting("--memory-limit")
SIMULATE = Setting("--method simulate")
TIME_LIMIT = Setting("--time-limit")
MORE_TRIALS_OR = Setting("raise --trials or ")
STRATEGY = Setting("--strategy")
CSV = Setting("--format csv")
WANT = Setting("--want")
RUN = Setting("`deckodds run`")
FETCH_ONCE_AND = Setting("run `deckodds cards fetch magic` once and ")
FILL_INDEX = Setting(
    "run `deckodds cards fetch magic`, or `deckodds cards import FILE` with a bulk file of Scryfall or MTGJSON"
)
IMPORT_CARDS = Setting("`deckodds cards import FILE`")


class Phrase(str):
    """A text that remembers its parts. Put it into a longer one with `Phrase`, since any other way loses them.

    >>> Phrase("use ", EXACT)
    'use --method exact'
    """

    parts: tuple[str | Setting, ...]

    def __new__(cls, *pieces: str | Setting) -> Self:
        parts = tuple(part for piece in pieces for part in parts_of(piece))
        phrase = super().__new__(cls, "".join(part if isinstance(part, str) else part.words for part in parts))
        phrase.parts = parts
        return phrase


def parts_of(text: str | Setting | None) -> Sequence[str | Setting]:
    return text.parts if isinstance(text, Phrase) else [text] if text else []


SMALLER_COUNT = Phrase(
    "use fewer different cards or remember less of the play, and put a bound on any count that can grow without end; "
    "a model without choices can also be run with ",
    SIMULATE,
)
OTHER_PLAYERS = 'give each `Player` plays="search" or plays="random", which are not best play but suit any size'
