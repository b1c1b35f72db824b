"""Names for kinds of card, and a program's values with those names in place of numbers."""

from collections import Counter
from collections.abc import Sequence

from deckodds.cards import Attribute, Card
from deckodds.ir.types import Type, Value, plain

_MOST_LISTED = 4


def kind_names(kinds: Sequence[Sequence[Card]]) -> list[str]:
    """A different name for each kind. A kind of many cards is named by the attribute that sets it apart, if any does.

    >>> tens = [Card.of(name, {"rank": 10}) for name in ("TC", "TD", "TH", "TS", "TX")]
    >>> kind_names([tens, [Card.of("AS", {"rank": 14}), Card.of("AH", {"rank": 14})]])
    ['rank 10', 'rank 14']
    """
    owners: dict[tuple[str, Attribute], set[int]] = {}
    for kind, cards in enumerate(kinds):
        for card in cards:
            for pair in card.attributes:
                owners.setdefault(pair, set()).add(kind)
    names = [_name(cards, owners) for cards in kinds]
    uses = Counter(names)
    return [name if uses[name] == 1 else _in_full(cards[0]) for name, cards in zip(names, kinds, strict=True)]


def _name(cards: Sequence[Card], owners: dict[tuple[str, Attribute], set[int]]) -> str:
    names = list(dict.fromkeys(card.name for card in cards))
    for attribute, _ in cards[0].attributes if len(names) > 1 else ():
        values = list(dict.fromkeys(card.get(attribute) for card in cards))
        apart = all(value is not None and len(owners[attribute, value]) == 1 for value in values)
        if apart and len(values) <= _MOST_LISTED and len(values) < len(names):
            return f"{attribute} {'/'.join(map(_word, values))}"
    return "/".join(names) if len(names) <= _MOST_LISTED else f"{names[0]}/{names[1]}/{len(names) - 2} more"


def _word(value: Attribute | None) -> str:
    return "+".join(value) if isinstance(value, tuple) else str(value)


def _in_full(card: Card) -> str:
    return f"{card.name} ({', '.join(f'{name} {_word(value)}' for name, value in card.attributes)})"


def named(value: Value, type: Type, names: Sequence[str], *, counts: bool = False) -> Value:
    """The value in plain form. A card is its name, and a pile its names: one for each card, or with `counts`."""
    if not type.holds_cards:
        return plain(value, type)
    if type.role == "maybe":
        return named(value[1], type.items[1], names, counts=counts) if value[0] else None
    if type.sort == "card":
        return names[value]
    if type.sort == "pile":
        copies = {names[kind]: n for kind, n in value}
        return copies if counts else tuple(sorted(Counter(copies).elements()))
    types = type.items if type.sort == "tuple" else type.items * len(value)
    return tuple(named(item, its_type, names, counts=counts) for item, its_type in zip(value, types, strict=True))


def size_name(pile: str) -> str:
    """What a strategy calls the number of cards in the pile of this name."""
    return f"len({pile})"
