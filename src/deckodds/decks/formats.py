"""The table of the formats of lists. The first whose signs a file shows reads it."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from deckodds.decks import codes, games, limits
from deckodds.decks.listing import Listing

_SAMPLE = 300
"""The signs are among this many lines."""


class Format(NamedTuple):
    name: str
    shows: Callable[[list[str]], bool]
    read: Callable[[list[str], Listing], None]
    indented: bool = False
    """Whether it needs the lines with their spacing."""


FORMATS = (
    Format("Yu-Gi-Oh deck", games.is_ydk, games.read_ydk),
    Format("Yu-Gi-Oh link", codes.is_link, codes.read_link),
    Format("Hearthstone deck", games.is_hearthstone, games.read_hearthstone, indented=True),
    Format("Hearthstone code", codes.is_code, codes.read_code),
    Format("XMage deck", games.is_xmage, games.read_xmage),
    Format("Forge deck", games.is_forge, games.read_forge),
    Format("Digimon list", games.is_digimon, games.read_digimon),
    Format("Star Wars Unlimited list", games.is_unlimited, games.read_unlimited),
    Format("Netrunner list", games.is_netrunner, games.read_netrunner),
    Format("Flesh and Blood list", games.is_flesh_and_blood, games.read_flesh_and_blood),
)


def format_of(lines: Iterable[str]) -> Format | None:
    sample = [line[: limits.LINE_LENGTH] for line in islice(filter(None, lines), _SAMPLE)]
    return next((format for format in FORMATS if format.shows(sample)), None)
