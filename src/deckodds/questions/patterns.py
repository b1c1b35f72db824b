"""Reads the terms that are about a hand as a whole: `same:rank`, `run:rank` and `poker:flush or better`."""

import re
from collections.abc import Iterator

from deckodds.cards import STANDARD, Deck, fold
from deckodds.errors import InputError, suggestion
from deckodds.ir.poker import CATEGORIES
from deckodds.questions.conditions import Alike, Poker

POKER_SIZES = range(5, 8)

_PATTERN = re.compile(r"(same|run|poker) ?: ?([^<>=≥≤]+)")
_POKER = re.compile(r"(?:an? |one )?(.*?)( or better| ?\+)?")


def read_pattern(text: str, deck: Deck) -> Alike | Poker | None:
    """None for a text of another form.

    >>> read_pattern("Same: RANK", Deck(dict.fromkeys(STANDARD, 1))).attribute
    'rank'
    """
    if not (found := _PATTERN.fullmatch(fold(text))):
        return None
    if found[1] == "poker":
        return _poker(text, found[2], deck)
    able = {fold(name): name for name in (_sharable(deck) if found[1] == "same" else _whole_numbers(deck))}
    if found[2] not in able:
        needs = "the name, or an attribute with one value" if found[1] == "same" else "an attribute of whole numbers"
        raise InputError(
            f"{text[:80]!r} needs {needs}", hint=suggestion(found[2], able.values()) or "the deck has none"
        )
    return Alike(text, "same" if found[1] == "same" else "run", able[found[2]])


def patterns(deck: Deck) -> Iterator[str]:
    """All that this deck can be asked."""
    yield from (f"same:{name}" for name in _sharable(deck))
    yield from (f"run:{name}" for name in _whole_numbers(deck))
    for category in CATEGORIES if _is_standard(deck) else ():
        yield from [f"poker:{category} or better"] * (category in CATEGORIES[1:-1])
        yield f"poker:{category}"


def _poker(text: str, name: str, deck: Deck) -> Poker:
    found = _POKER.fullmatch(name)
    if not found or found[1] not in CATEGORIES:
        raise InputError(f"there is no poker hand {name[:80]!r}", hint=suggestion(name, CATEGORIES))
    if not _is_standard(deck):
        raise InputError(f"{text!r} needs the 52 playing cards, each at most once", hint="ask with same: and run:")
    return Poker(text, found[1], bool(found[2]))


def _is_standard(deck: Deck) -> bool:
    return all(copies <= 1 and card in STANDARD for card, copies in deck.items())


def _sharable(deck: Deck) -> list[str]:
    single = (name for card in deck for name, value in card.attributes if not isinstance(value, tuple | bool))
    return [*dict.fromkeys(single), "name"]


def _whole_numbers(deck: Deck) -> list[str]:
    return [name for name in _sharable(deck) if {type(card.get(name)) for card in deck} <= {int, type(None)}]
