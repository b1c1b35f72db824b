"""What can be wanted of a hand."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from deckodds.cards import Attribute, Card


@dataclass(frozen=True, slots=True)
class Match:
    """Picks the cards whose attribute (or `name`) has, or among its tags holds, one of the values."""

    attribute: str
    values: tuple[Attribute, ...]
    on_tags: bool = False

    def holds(self, card: Card) -> bool:
        value = card.get(self.attribute)
        if isinstance(value, tuple):
            return any(tag in self.values for tag in value)
        return self.values[0] is False if value is None else value in self.values


@dataclass(frozen=True, slots=True)
class Want:
    """From `least` to `most` cards that pass any of the tests."""

    label: str
    tests: tuple[Match, ...]
    least: int = 1
    most: int | None = None
    cards: str = ""
    """What the user called those cards."""


@dataclass(frozen=True, slots=True)
class Alike:
    """The most cards that share a value of the attribute, or whose values make a run, number `least` to `most`."""

    label: str
    how: Literal["same", "run"]
    attribute: str
    least: int = 2
    most: int | None = None


@dataclass(frozen=True, slots=True)
class Poker:
    """The best five cards are of this category."""

    label: str
    category: str
    or_better: bool


@dataclass(frozen=True, slots=True)
class Joined:
    """With "not" there is one part."""

    label: str
    how: Literal["and", "or", "not"]
    parts: tuple["Condition", ...]


Simple: TypeAlias = Want | Alike | Poker
Condition: TypeAlias = Simple | Joined


def simple_parts(*conditions: Condition) -> Iterator[Simple]:
    for condition in conditions:
        yield from simple_parts(*condition.parts) if isinstance(condition, Joined) else [condition]
