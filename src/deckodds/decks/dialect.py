"""The reader that the formats of lists share. A format is a few rules, and a line that fits none is not a card."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from deckodds.cards import Attribute, fold
from deckodds.control import keep_time
from deckodds.decks import numerals
from deckodds.decks.lines import check_length
from deckodds.decks.listing import MAIN, SECTIONS, Entry, Listing

COUNT = r"(?P<count>-?\d+(?:[.,]\d+)?)"


@dataclass
class Reader:
    listing: Listing
    number: int = 0
    section: str = MAIN
    attributes: dict[str, Attribute] = field(default_factory=dict)
    """What the last heading says of its cards."""

    def add(self, copies: str, name: str, section: str | None = None, **attributes: Attribute) -> None:
        check_length(name, self.number, self.listing)
        if not name.strip():
            raise self.listing.error(f"the count {copies} has no card name", self.number)
        count = numerals.count(copies, self.number, self.listing)
        entry = Entry(self.number, count, name.strip(), section or self.section, self.attributes | attributes)
        self.listing.entries.append(entry)


Action: TypeAlias = Callable[[Reader, re.Match[str]], object]


class Dialect:
    """Each rule is a pattern for a whole line, in any letter case, and what to do with it. The first to fit is used."""

    def __init__(self, expected: str, rules: Mapping[str, Action]) -> None:
        self.expected, self.rules = expected, rules

    def __call__(self, lines: list[str], listing: Listing) -> None:
        rules = [(re.compile(pattern, re.IGNORECASE), action) for pattern, action in self.rules.items()]
        reader = Reader(listing)
        for reader.number, line in enumerate(lines, 1):
            keep_time()
            for pattern, action in rules if line else ():
                if action is not skip:
                    check_length(line, reader.number, listing)
                if found := pattern.fullmatch(line):
                    action(reader, found)
                    break
            else:
                if line and listing.keeps(f"{line[:40]!r} is not {self.expected}", reader.number):
                    reader.add("1", line)


def skip(reader: Reader, found: re.Match[str]) -> None:
    """A mark of the format, which says nothing about the cards. Only such a line may be of any length."""


def card(section: str | None = None) -> Action:
    """The groups `count`, which may be missing, and `name`."""
    return lambda reader, found: reader.add(found.groupdict().get("count") or "1", found["name"], section)


def opens(section: str | None = None) -> Action:
    """A heading. Without a section, the first group names it."""

    def action(reader: Reader, found: re.Match[str]) -> None:
        reader.section, reader.attributes = section or SECTIONS[fold(found[1])], {}

    return action
