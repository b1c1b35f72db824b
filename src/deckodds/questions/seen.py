"""Reads the cards that are already out of the deck, such as "2 Land, Bolt"."""

import re
from collections import Counter

from deckodds.cards import Card
from deckodds.decks.lines import card_line
from deckodds.decks.listing import some
from deckodds.decks.text import tidy, visible
from deckodds.errors import InputError
from deckodds.questions.terms import Terms

MAX_LENGTH = 5_000
_MOST_COMMAS = 4
"""In one name."""


def read_seen(text: str, terms: Terms) -> Counter[Card]:
    """A card with no count is one copy. A comma is part of a name where the deck has that name.

    >>> from deckodds.cards import Deck
    >>> seen = read_seen("2 land, Orla, Warden", Terms(Deck({Card("Land"): 9, Card("Orla, Warden"): 1}), {}))
    >>> {card.name: copies for card, copies in seen.items()}
    {'Land': 2, 'Orla, Warden': 1}
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"the cards already seen may have at most {MAX_LENGTH:,} characters")
    pieces, seen = re.split("[,\n]", text), Counter[Card]()
    while pieces:
        for end in range(min(len(pieces), _MOST_COMMAS + 1), 0, -1):
            item = tidy(visible(",".join(pieces[:end])))
            line = None if terms.named(item) else card_line(item)
            copies, name = line or ("1", item)
            if cards := terms.named(name):
                seen[_the_one(cards, name, terms)] += _copies(copies, name)
                break
        else:
            if name:
                raise InputError(f"of the cards already seen, {name[:80]!r} is not in the deck", hint=terms.near(name))
        del pieces[:end]
    for card, out in seen.items():
        if out > terms.deck[card]:
            raise InputError(f"{out:,} of {card.name!r} cannot have been seen: the deck holds {terms.deck[card]:,}")
    return +seen


def _copies(text: str, name: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise InputError(f"of the cards already seen, the count of {name!r} is {text[:20]}, not a whole number from 0")
    return int(text)


def _the_one(cards: list[Card], name: str, terms: Terms) -> Card:
    held = [card for card in cards if terms.deck[card]] or cards
    if len(held) > 1:
        names = dict.fromkeys(repr(card.name) for card in held)
        hint = f"name each one: {some(names)}" if len(names) > 1 else "give each its own name in the deck"
        raise InputError(f"of the cards already seen, {name!r} can be {len(held):,} different cards", hint=hint)
    return held[0]
