"""What the confined process is asked, and what it tells. It is all plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from deckodds.cards import Card, Deck
from deckodds.errors import DeckoddsError, Place

BLOCK = 64
"""The trials that share one stream of random numbers. A seed of `play` is such a stream and a place in it."""


class Job(NamedTuple):
    text: str
    file: str
    settings: Mapping[str, object]
    decks: dict[str, tuple[Deck, Sequence[str]]]
    """Those that `load` has asked for so far, with their warnings, by `NeedsDeck.key`."""


@dataclass(frozen=True)
class NeedsDeck:
    """The confined process opens no file. It asks for a deck, and its task is started again."""

    file: str
    options: dict[str, Any]
    place: Place

    @property
    def key(self) -> str:
        return repr((self.file, self.options))


# A tally counts these, and each answer as (label, value, sort).

Sort = Literal["bool", "list", "other", "mean", "chance"]
AVERAGES = "mean", "chance"
"""An average of numbers, and of booleans. A play answers it with the sum of its values and how many there were."""


@dataclass(frozen=True)
class ThrownOut:
    place: Place


@dataclass(frozen=True)
class Asked:
    """The questions of a play that asked a new one, in order."""

    labels: tuple[str, ...]


@dataclass(frozen=True)
class Picker:
    """A player who picked at random."""

    name: str


@dataclass(frozen=True)
class Made:
    card: Card
    spare: bool
    """Whether it is only in the default of a parameter that was set."""


@dataclass(frozen=True)
class Sought:
    attribute: str
    value: Any
    """A text or number that was looked for in it, or None."""
    place: Place


@dataclass(frozen=True)
class Bare:
    """A card that was listed by its name alone."""

    name: str
    place: Place


class Survey(NamedTuple):
    """What a few plays show."""

    params: dict[str, Any]
    defaults: dict[str, Any]
    lines: int
    """Of Python, in an average play."""
    plays: float
    """About how many different ones there are."""
    tally: dict[Any, int]


class Listed(NamedTuple):
    """Some of the plays, in the order in which all are listed."""

    plays: int
    chances: dict[Any, Any]
    share: float
    """Of all chance, that these plays hold."""
    onward: tuple[int, ...] | None
    """The picks of the next play, or None after the last."""


class Told(NamedTuple):
    """One play."""

    steps: list[tuple[int, str, bool]]
    """Each line, what happens there, and whether that was printed."""
    answers: dict[str, tuple[Any, Sort]]


class Opening(NamedTuple):
    """How things stand in every play after its first lines."""

    lines: int
    """The number of top-level statements that were run."""
    names: dict[str, Any]
    things: list[Any]
    facts: dict[Any, int]
    enums: dict[str, dict[str, dict[str, Any]]]
    """The members of each, with their attributes."""


Tallied = tuple[int, dict[Any, int], DeckoddsError | None]
"""How many trials were played, their tally, and the error that ended them."""
