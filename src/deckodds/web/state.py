"""What a visitor has typed and uploaded. Numbers stay as they were typed, mistakes included."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

How: TypeAlias = Literal["at least", "exactly", "at most", "between"]
Method: TypeAlias = Literal["auto", "exact", "simulate"]

MOST_ROWS = 50
"""Of wants, and of groups."""
MOST_FILES = 50
MOST_FILE_BYTES = 1_500_000
"""All the files of a question or a model together. More would not fit in the browser's storage."""
MOST_TYPED = 100_000
"""Characters of a model, or of a pasted deck."""
TYPED_CUT = 2 * MOST_TYPED + 2
"""The browser sends no more than this many UTF-16 units. A text that was cut is over the limit, and is refused."""

MODEL_NAME = "model"
PASTED_NAME = "deck.txt"


@dataclass
class Wanted:
    """So many cards that match any of the terms."""

    terms: list[str] = field(default_factory=list)
    how: How = "at least"
    count: str = "1"
    up_to: str = ""
    """The upper end of "between"."""


@dataclass
class Group:
    name: str = ""
    cards: list[str] = field(default_factory=list)


@dataclass
class Question:
    """The quick question. Its deck is the standard one, or else `file`, or else `text`."""

    standard: bool = False
    text: str = ""
    file: str = ""
    files: dict[str, bytes] = field(default_factory=dict)
    reading: dict[str, str] = field(default_factory=dict)
    """The options of `load`, each as a text."""
    types: dict[str, str] = field(default_factory=dict)
    groups: list[Group] = field(default_factory=list)
    seen: str = ""
    wants: list[Wanted] = field(default_factory=list)


@dataclass
class Draft:
    """A model in the editor."""

    text: str = ""
    files: dict[str, bytes] = field(default_factory=dict)
    params: dict[str, str] = field(default_factory=dict)
    """Values as `--set` takes them."""
    method: Method = "auto"


Request: TypeAlias = Question | Draft


def first_question() -> Question:
    """What a first-time visitor sees answered."""
    return Question(text="24 Land\n4 Lightning Bolt\n4 Goblin Guide\n28 Other Spell", seen="7", wants=sample_wants()[0])


def sample_wants() -> list[list[Wanted]]:
    """For the first question's deck, and for the standard one."""
    return [
        [Wanted(["Land"], "between", "2", "4"), Wanted(["Lightning Bolt", "Goblin Guide"])],
        [Wanted(["suit:hearts"], "at least", "2"), Wanted(["aces"])],
    ]
