"""What is kept of a Magic card, and the attributes that it gives."""

import json
import re
import unicodedata
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from deckodds.cards import Attribute, fold

_TYPE = re.compile(r"Time Lord|[^\s—–/-]\S*")


class Printed(NamedTuple):
    """The types are those of the faces that can be played from the hand, with // between them."""

    type_line: str
    mana_cost: str
    cmc: str
    colors: str
    produced_mana: str
    """A letter for each kind of mana."""

    @property
    def attributes(self) -> dict[str, Attribute]:
        """
        >>> Printed("Basic Land — Forest", "", "0", "", "G").attributes
        {'tags': ('Basic', 'Land', 'Forest'), 'cost': 0, 'makes': ('G',)}
        """
        found: dict[str, Attribute] = {"tags": tuple(dict.fromkeys(_TYPE.findall(self.type_line)))}
        if self.cmc:
            found["cost"] = int(self.cmc) if self.cmc.isdecimal() else Fraction(self.cmc)
        found |= {"mana_cost": self.mana_cost, "colors": tuple(self.colors), "makes": tuple(self.produced_mana)}
        return {key: value for key, value in found.items() if value not in ("", ())}

    @property
    def is_land_on_back(self) -> bool:
        front, _, back = self.type_line.partition("//")
        return "Land" in back.split() and "Land" not in front.split()


Lookup: TypeAlias = Callable[[set[str]], dict[str, Printed]]
"""Finds the cards that it can, by their keys."""


def key_of(name: str) -> str:
    """A name matches without its accents, and however its slashes are written.

    >>> key_of("Déjà Vu/Encore")
    'deja vu // encore'
    """
    key = fold(name)
    if not key.isascii():
        key = "".join(c for c in unicodedata.normalize("NFD", key.replace("æ", "ae")) if not unicodedata.combining(c))
    return re.sub(" ?/+ ?", " // ", key) if "/" in key else key


def as_file(cards: Mapping[str, Printed]) -> bytes:
    """A bulk file in Scryfall's form, which gives these cards again."""
    fields = (
        {"name": key, "object": "card"}
        | {field: value for field, value in card._asdict().items() if value or field == "type_line"}
        for key, card in sorted(cards.items())
    )
    return json.dumps([*fields], separators=(",", ":")).encode()
