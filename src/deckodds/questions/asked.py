"""A whole question, and its answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from deckodds.api import Model
from deckodds.cards import Card, Deck
from deckodds.questions.conditions import Condition, Poker, Want, simple_parts
from deckodds.questions.patterns import POKER_SIZES
from deckodds.questions.sources import DeckSource, listed
from deckodds.questions.writer import ALL, SEEN, Mulligan, write_model
from deckodds.results import Sweep

_DECK = "cards_left"


@dataclass(frozen=True)
class Asked:
    source: DeckSource
    wants: Sequence[Condition]
    without: Mapping[Card, int] = field(default_factory=dict)
    """The cards that are already out of the deck."""
    mulligan: Mulligan | None = None

    @property
    def deck(self) -> Deck:
        """What is left to draw from."""
        return Deck({card: copies - self.without.get(card, 0) for card, copies in self.source.deck.items()})

    @property
    def sizes(self) -> range:
        """The numbers of cards drawn for which it has an answer."""
        least, most = self.mulligan.opening if self.mulligan else 0, sum(self.deck.values())
        if any(isinstance(part, Poker) for part in simple_parts(*self.wants)):
            return range(max(least, POKER_SIZES[0]), min(most, POKER_SIZES[-1]) + 1)
        return range(least, most + 1)

    @property
    def label(self) -> str:
        """That of the first answer, in which all the wants hold."""
        return ALL if len({want.label for want in self.wants}) > 1 else self.wants[0].label

    @property
    def words(self) -> dict[frozenset[Card], str]:
        """What the user calls each set of cards."""
        parts = simple_parts(*self.wants, *(self.mulligan.keep if self.mulligan else ()))
        return {
            frozenset(card for card in self.source.deck if any(test.holds(card) for test in part.tests)): part.cards
            for part in parts
            if isinstance(part, Want) and part.cards and (part.tests[1:] or part.tests[0].attribute == "name")
        }

    def text(self, seen: Sequence[int]) -> str:
        """A model that stands alone."""
        names = [card.name for card in self.source.deck]
        if any(names.count(card.name) > 1 for card in self.without):  # `take` could not tell them apart.
            return write_model(listed(self.deck), self.wants, seen, mulligan=self.mulligan)
        without = {card.name: copies for card, copies in self.without.items()}
        return write_model(self.source, self.wants, seen, without, self.mulligan)

    def model(self, seen: Sequence[int], with_hand: str = "", name: str = _DECK) -> tuple[Model, dict[str, object]]:
        """The model and its parameters. The deck is one of those, so that no file is read a second time.

        `with_hand` is a label under which it also asks for the hand itself.
        """
        text = write_model(DeckSource(self.deck, name), self.wants, seen, mulligan=self.mulligan, with_hand=with_hand)
        return Model(f"{name} = param(Pile())\n{text}", name="<draw>", files={}), {name: self.deck}

    def answer(self, seen: Sequence[int], **options: Any) -> Sweep:
        model, params = self.model(seen)
        results = model.sweep({SEEN: seen}, params, **options)
        return Sweep(replace(result, params={SEEN: result.params[SEEN]}) for result in results)
