"""The checks that catch a misspelt card, which would otherwise be a silent zero. Both engines use them."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from deckodds.cards import Attribute, Card, Deck, fold
from deckodds.errors import InputError, Place, suggestion


def texts_in(attribute: Attribute | None) -> tuple[str, ...]:
    return (attribute,) if isinstance(attribute, str) else attribute if isinstance(attribute, tuple) else ()


def lacking(attribute: str, text: str = "") -> str:
    if not text:
        return f"no card has an attribute `{attribute}`"
    return f'no card is named "{text}"' if attribute == "name" else f'no card has "{text}" as its `{attribute}`'


def unknown_text(attribute: str, text: str, cards: Collection[Card], place: Place) -> InputError:
    """For a text that no card has as this attribute."""
    values = {each for card in cards for each in texts_in(card.get(attribute))}
    hint = suggestion(text, values)
    if text[:2] == "10" and fold(f"T{text[2:]}") in map(fold, values):
        hint = f'a ten is written T, as in "T{text[2:].upper()}"'
    for name in attribute_names(cards) if fold(text) not in map(fold, values) else ():
        if any(fold(text) in map(fold, texts_in(card.get(name))) for card in cards):
            hint = f'it is a `{name}`: the filter for it is `{name}="{text}"`'
    return InputError(lacking(attribute, text), place, hint, code="mistake")


def unknown_attribute(name: str, cards: Iterable[Card], place: Place) -> InputError:
    return InputError(lacking(name), place, suggestion(name, attribute_names(cards), "`"), code="mistake")


def attribute_names(cards: Iterable[Card]) -> list[str]:
    return sorted({"name", *(name for card in cards for name, _ in card.attributes)})


def refuse_bare_twins(cards: Iterable[Card], bare_names: Mapping[str, Place]) -> None:
    with_attributes = {fold(card.name): card for card in cards if card.attributes}
    for name, place in bare_names.items():
        if twin := with_attributes.get(fold(name)):
            listed = ", ".join(f"`{attribute}`" for attribute, _ in twin.attributes)
            message = f'"{name}" has {listed} elsewhere, but is listed bare here, which makes a different card'
            hint = "make it with `cards(...)` and the same attributes, or `take` it from its pile"
            raise InputError(message, place, hint, code="mistake")


def refuse_missing_bare(name: str, cards: Collection[Card], place: Place) -> None:
    """For a card that is listed by its name alone, and is to be taken from a pile that lacks it."""
    refuse_bare_twins(cards, {name: place})
    if name[:2] == "10" and any(fold(card.name) == fold(f"T{name[2:]}") for card in cards):
        raise unknown_text("name", name, [card for card in cards if card.name != name], place)


def check_given_decks(
    given: Mapping[str, tuple[Deck, Deck]], in_play: Collection[Card], sought: Mapping[tuple[str, str], Place]
) -> Iterator[str]:
    """A deck that replaces a default is checked as a written one is, without the default's cards to hide a mistake.

    One that only leaves out some of the default's cards cannot be misspelt, and gets a warning instead.
    `given` has each such default and deck, and `sought` each attribute that is read, alone and with each text.
    """
    read = {attribute for attribute, _ in sought} - {"name"}
    new = {name: [card for card in deck if card not in default] for name, (default, deck) in given.items()}
    for (attribute, text), place in sought.items():
        held = [value for card in in_play if (value := card.get(attribute)) is not None]
        texts = {each for value in held for each in texts_in(value)}
        if not held or (text and fold(text) not in map(fold, texts)):
            problem = f"with the deck given for `{'` and `'.join(new)}`, {lacking(attribute, text)}"
            if any(new.values()):
                absent = "if the deck is meant to lack that, list such a card with a count of 0"
                raise InputError(
                    problem, place, "; ".join(filter(None, [text and suggestion(text, texts), absent])), code="mistake"
                )
            yield f"{place}: {problem}"
    for name, (default, _) in given.items():
        usual = {attribute for card in default for attribute, _ in card.attributes}
        bare = [card.name for card in new[name] if usual.isdisjoint(dict(card.attributes))]
        if bare and (missed := sorted(usual & read)):
            guess = suggestion(bare[0], [card.name for card in default])
            yield (
                f'"{bare[0]}"{f" and {len(bare) - 1} more" * (len(bare) > 1)} in the deck given for `{name}` is not '
                f"a card of its default, so it has no `{'` or `'.join(missed)}`; {guess}"
            )
