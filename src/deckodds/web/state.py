"""What a visitor has typed and uploaded. Numbers stay as they were typed, mistakes included."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from deckodds.decks.options import INDEXES

How: TypeAlias = Literal["at least", "exactly", "at most", "between", "not exactly", "not between"]
Method: TypeAlias = Literal["auto", "exact", "simulate"]

MOST_ROWS = 50
"""Of wants, and of groups."""
MOST_HANDS = 10
MOST_PINS = 5
MOST_FILES = 50
MOST_FILE_BYTES = 1_500_000
"""All the files of a question or a model together."""
MOST_TYPED = 100_000
"""Characters of a model, or of a pasted deck."""

MODEL_NAME = "model"
PASTED_NAME = "Deck list"
BETWEEN_SHEETS = "/"
"""No spreadsheet allows it in a sheet's name."""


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
    """Names, or any other terms."""


@dataclass
class Pin:
    """An earlier question, which is answered beside the present one."""

    name: str
    question: "Question"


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
    others: list[list[Wanted]] = field(default_factory=list)
    """The wants of each other hand that would do."""
    name: str = ""
    """Of the file that `text` came from."""
    without: str = ""
    mulligans: str = ""
    opening: str = ""
    keep: list[Wanted] = field(default_factory=list)
    changes: dict[str, int] = field(default_factory=dict)
    """So many copies more of each name than the deck lists."""
    pins: list[Pin] = field(default_factory=list)


@dataclass
class Draft:
    """A model in the editor."""

    text: str = ""
    files: dict[str, bytes] = field(default_factory=dict)
    params: dict[str, str] = field(default_factory=dict)
    """Values as `--set` takes them."""
    method: Method = "auto"
    trusted: bool = False
    """Whether the visitor wrote, picked or opened it, or has vouched for it. No link holds this."""


Request: TypeAlias = Question | Draft


def uses_index(request: Request) -> bool:
    """Whether it may take card data from this machine, which a link or a saved model must then carry."""
    if isinstance(request, Draft):
        texts = [request.text, *request.params.values()]
        return bool(request.files) and any(name in text for name in INDEXES - request.files.keys() for text in texts)
    own = request.reading.get("attributes") in INDEXES - request.files.keys()
    return own or any(uses_index(pin.question) for pin in request.pins)


def first_question() -> Question:
    """What a first-time visitor sees answered."""
    return Question(text="24 Land\n4 Lightning Bolt\n4 Goblin Guide\n28 Other Spell", seen="7", wants=sample_wants()[0])


def sample_wants() -> list[list[Wanted]]:
    """For the first question's deck, and for the standard one."""
    return [
        [Wanted(["Land"], "between", "2", "4"), Wanted(["Lightning Bolt", "Goblin Guide"])],
        [Wanted(["suit:hearts"], "at least", "2"), Wanted(["aces"])],
    ]
