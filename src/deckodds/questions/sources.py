"""The decks that a question can be about, each with the way a model writes it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from deckodds.cards import STANDARD, Card, Deck, Loader
from deckodds.decks.lines import card_line, split_cards
from deckodds.decks.listing import Entry, Listing, add_up, choose_section
from deckodds.decks.numerals import count
from deckodds.decks.text import tidy, visible
from deckodds.errors import InputError
from deckodds.questions.literal import is_word, literal


@dataclass(frozen=True, slots=True)
class DeckSource:
    deck: Deck
    expression: str
    """Model text that makes this pile."""
    warnings: tuple[str, ...] = ()
    """The guesses that were made in reading it."""
    loads: bool = False
    """Whether the expression needs the deck's files."""


def standard() -> DeckSource:
    """The 52 playing cards."""
    return DeckSource(Deck(dict.fromkeys(STANDARD, 1)), "standard()")


def from_file(file: str, options: Mapping[str, object], load: Loader) -> DeckSource:
    """A deck that the model will `load`."""
    deck, warnings = load(file, options)
    arguments = [literal(file), *(f"{name}={literal(value)}" for name, value in options.items() if value is not None)]
    return DeckSource(deck, f"load({', '.join(arguments)})", tuple(warnings), loads=True)


def written_out(source: DeckSource) -> DeckSource:
    """The same deck, listed in the model itself."""
    return replace(source, expression=listed(source.deck).expression, loads=False)


def listed(deck: Deck) -> DeckSource:
    if not any(card.attributes for card in deck):
        return DeckSource(deck, f"Pile({literal({card.name: n for card, n in deck.items()})})")
    lines = (", ".join([str(copies), literal(card.name), *_keywords(card)]) for card, copies in deck.items())
    return DeckSource(deck, "sum([\n" + "".join(f"    cards({line}),\n" for line in lines) + "], Pile())")


def _keywords(card: Card) -> list[str]:
    odd = {key: value for key, value in card.attributes if not is_word(key)}
    plain = [f"{key}={literal(value)}" for key, value in card.attributes if key not in odd]
    return plain + [f"**{literal(odd)}"] * bool(odd)


def from_text(text: str) -> DeckSource:
    """A deck written on one line. A comma starts a new card only when a count follows it.

    >>> from_text("4 Orla, Tide Warden, 36 Spell").expression
    'Pile({"Orla, Tide Warden": 4, "Spell": 36})'
    """
    listing = Listing("the deck")
    parts = (part for line in text.splitlines() for part in split_cards(line))
    for part in map(tidy, map(visible, parts)):
        if card := card_line(part):
            if not re.fullmatch(r"\d+(,\d{3})*", card.copies):
                raise InputError(f"the count of {card.rest[:60]!r} is {card.copies[:20]}, not a whole number from 0")
            listing.entries.append(Entry(1, count(card.copies, 1, listing), card.rest))
        elif part:
            raise InputError(f"{part[:60]!r} has no count", hint='write a deck as "24 Land, 36 Spell"')
    if not any(entry.count for entry in listing.entries):
        raise InputError("the deck holds no cards", hint='write a deck as "24 Land, 36 Spell"')
    choose_section(listing, None)
    deck = add_up(listing.entries, listing)  # A count of 0 stays, so that a want can name the card.
    doubts = [f"{card.name!r} is read as one name; a new card needs its count" for card in deck if "," in card.name]
    counts = {card.name: copies for card, copies in deck.items()}
    return DeckSource(deck, f"Pile({literal(counts)})", tuple(doubts))
