"""Games whose lists have a shape of their own: Yu-Gi-Oh, Hearthstone and Pokémon."""

import re

from deckodds.decks import numerals
from deckodds.decks.lines import TOTAL, card_line, without_bullet
from deckodds.decks.listing import MAIN, Entry, Listing
from deckodds.decks.options import setting
from deckodds.decks.text import tidy

_YDK_SECTIONS = {"#main": MAIN, "#extra": "extra", "!side": "sideboard", "#side": "sideboard", "!extra": "extra"}
_PASSCODE = re.compile(r"([0-9]{1,12})( *(#|--).*)?")

_HEARTHSTONE = re.compile(r"#(\s*)(-?[0-9.]+)x\s+\(([0-9]{1,3})\)\s+(\S.*)")

_POKEMON_TYPES = {"p": "Pokémon", "t": "Trainer", "e": "Energy"}
_POKEMON_HEADING = re.compile(r"#* ?(pok[eé]mon|trainers?|energy|energies)( cards)? ?[-:]? ?\(?\d*\)?:?", re.IGNORECASE)
_PRINTING = re.compile(
    r"(.+?) (?!(?:V|VMAX|VSTAR|GX|EX) )(?:(?=\d*[A-Z])[A-Z0-9]{2,5}(?:-[A-Z0-9]{1,5})?|151|[a-z]{2,4}\d\w{0,4})"
    r" [A-Z]{0,4}\d{1,4}[a-z]?(?: PH)?"
)
_PLAIN_ENERGY = re.compile(r"(.*?Energy)(?: Energy)? \d{1,4}(?: PH)?")


def is_ydk(lines: list[str]) -> bool:
    return any(line.lower() == "#main" for line in lines) and any(line.isdecimal() for line in lines)


def read_ydk(lines: list[str], listing: Listing) -> None:
    listing.format = "Yu-Gi-Oh deck"
    section = MAIN
    for number, line in enumerate(lines, 1):
        if line.lower() in _YDK_SECTIONS:
            section = _YDK_SECTIONS[line.lower()]
        elif found := _PASSCODE.fullmatch(line):
            listing.entries.append(Entry(number, 1, str(int(found[1])), section))
        elif line and not line.startswith("#"):
            raise listing.error(f"{line[:40]!r} is not a passcode", number)


def is_hearthstone(lines: list[str]) -> bool:
    return any(_HEARTHSTONE.match(line) for line in lines)


def read_hearthstone(untrimmed: list[str], listing: Listing) -> None:
    """Cards that are indented further than the first belong to the sideboard of the card above them."""
    listing.format = "Hearthstone deck"
    margin = None
    for number, line in enumerate(untrimmed, 1):
        if found := _HEARTHSTONE.match(line.strip()):
            indent = len(found[1].expandtabs(4))
            margin = max(1, indent) if margin is None else margin
            section = "sideboard" if indent > margin else MAIN
            count = numerals.count(found[2], number, listing)
            listing.entries.append(Entry(number, count, tidy(found[4]), section, {"cost": int(found[3])}))
        elif re.match(r"#?\s*\d+x\s", line.strip()):
            raise listing.error("a card is not written as `# 2x (3) Name`", number)


def is_pokemon(lines: list[str], listing: Listing) -> bool:
    headings = {found[1][0].lower() for found in map(_POKEMON_HEADING.fullmatch, lines) if found}
    if "p" in headings or len(headings) > 1:
        return True
    cards = [card.rest for line in lines if (card := card_line(without_bullet(line)))]
    printed = sum(1 for rest in cards if _PRINTING.fullmatch(rest) or _PLAIN_ENERGY.fullmatch(rest))
    if 3 * printed <= 2 * len(cards):
        return False
    doubt = "read as a Pokémon list, so the set code and number that end a line are not part of the name"
    listing.warn(doubt, "; settle it with ", setting("game", "pokemon"), " or as other")
    return True


def read_pokemon(lines: list[str], listing: Listing) -> None:
    listing.format = "Pokémon list"
    kind = None
    for number, line in enumerate(map(without_bullet, lines), 1):
        if found := _POKEMON_HEADING.fullmatch(line):
            kind = _POKEMON_TYPES[found[1][0].lower()]
        elif not line or TOTAL.fullmatch(line) or line.startswith(("#", "//", "**")):
            continue
        elif card := card_line(line):
            named = _PRINTING.fullmatch(card.rest) or _PLAIN_ENERGY.fullmatch(card.rest)
            count = numerals.count(card.copies, number, listing)
            name = named[1] if named else card.rest
            listing.entries.append(Entry(number, count, name, MAIN, {"type": kind} if kind else {}))
        else:
            listing.warn(f"skipped {line[:40]!r}, which has no count", line=number)
