"""Sentences that name something for the user to set. The terminal and the page each have their own words for it."""

from collections.abc import Sequence
from typing import NamedTuple, Self


class Setting(NamedTuple):
    words: str
    """As the command line has it."""
    in_load: str = ""
    """For an option of a deck file, as `load` takes it."""


EXACT = Setting("--method exact")
SIMULATE = Setting("--method simulate")
TIME_LIMIT = Setting("--time-limit")
MORE_TRIALS_OR = Setting("raise --trials or ")
STRATEGY = Setting("--strategy")
CSV = Setting("--format csv")
WANT = Setting("--want")
RUN = Setting("`deckodds run`")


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
