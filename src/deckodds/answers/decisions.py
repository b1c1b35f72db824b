"""Decisions as users get them. Their figures are `Fraction`s, or floats where best play was found numerically."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from deckodds.answers.tally import Number

OWN, SO_FAR = "in private", "play so far"
"""All that `Decision.knows` has in a game with private hands: two tuples of texts."""


@dataclass(frozen=True, slots=True)
class Option:
    value: Any
    """What is chosen. A card is its name, and a pile the tuple of its names."""
    worth: Number
    """The expected value of the player's goal after this option, with best play from then on."""
    cost: Number
    """How much worse that is for the player than the best option."""
    share: Number
    """The chance that best play takes it. Between 0 and 1 where cards tie, or the decision is an average."""


@dataclass(frozen=True, slots=True)
class Decision:
    player: str
    line: int
    frequency: Number
    """How many times it arises in a play, on average."""
    options: tuple[Option, ...]
    knows: Mapping[str, Any] = field(default_factory=dict)
    """The model's variables, and its own measures of them, by name. A pile is a dict of copies by name."""
    believes: Mapping[str, tuple[tuple[Any, Fraction], ...]] = field(default_factory=dict)
    """For each name that depends on face-down cards, its possible values with their chances, likeliest first."""
    situations: int = 1
    """Above 1, the worths and costs are averages over so many situations, each with its own best option."""

    @property
    def best(self) -> Option:
        """The option that best play takes most often."""
        return max(self.options, key=lambda option: option.share)


def frequency_of(decisions: Sequence[Decision]) -> Number:
    return sum((decision.frequency for decision in decisions), Fraction(0))
