"""Games and programs whose lists have a shape of their own: the signs of each, and its rules."""

import re
from collections.abc import Callable

from deckodds.decks.dialect import COUNT, Dialect, Reader, card, opens, skip
from deckodds.decks.lines import TOTAL, card_line, check_length, is_summary, without_bullet
from deckodds.decks.listing import MAIN, Listing, size
from deckodds.decks.options import setting
from deckodds.decks.unmarked import check_eggs

_COMMENT = r"(#|//).*"
_SIZE = r" ?(?:\(\d+\))?:?"


def _has(pattern: str) -> Callable[[list[str]], bool]:
    return lambda lines: any(map(re.compile(pattern, re.IGNORECASE).fullmatch, lines))


def _mostly(pattern: str, lines: list[str]) -> bool:
    """Whether most of the lines that start with a count fit the pattern."""
    counted = [line for line in lines if re.match(r"(SB: ?)?\d+x? ", line)]
    return 2 * sum(1 for line in counted if re.search(pattern, line)) > len(counted)


def is_ydk(lines: list[str]) -> bool:
    return _has("#main")(lines) and any(line.isdecimal() for line in lines)


read_ydk = Dialect(
    "a passcode",
    {
        r"[#!](main|extra|side)": opens(),
        r"#.*": skip,
        r"([0-9]{1,12})( *(#|--).*)?": lambda reader, found: reader.add("1", str(int(found[1]))),
    },
)


def is_xmage(lines: list[str]) -> bool:
    return _mostly(r"^(SB: ?)?\d+ \[\w+:[^\]]+\]", lines) or _has(r"LAYOUT MAIN:.*")(lines)


_XMAGE_CARD = rf"{COUNT} (?:\[[^\]]*\] ?)?+(?P<name>.+)"
_XMAGE = Dialect(
    "written as `4 [SET:12] Name`",
    {r"(NAME:|AUTHOR:|LAYOUT |#).*": skip, f"SB: ?{_XMAGE_CARD}": card("sideboard"), _XMAGE_CARD: card()},
)


def read_xmage(lines: list[str], listing: Listing) -> None:
    _XMAGE(lines, listing)
    side = [entry for entry in listing.entries if entry.section == "sideboard"]
    if size(side) <= 2 and size(listing.entries) == 100:
        for entry in side:
            entry.section = "commander"


def is_forge(lines: list[str]) -> bool:
    return _has(r"\[metadata\]")(lines) or _mostly(r"^\d+ [^|]*[^| ]\|\w{2,8}(\||$)", lines)


read_forge = Dialect(
    "written as `4 Name|SET`",
    {
        r"(description=|comment=|#|//).*|[a-z][\w ]*=.*": skip,
        r"\[?(main|deck|sideboard|commander)\]?:?": opens(),
        r"\[metadata\]": opens(MAIN),
        r"\[[\w ]+\]": opens("extra"),
        rf"{COUNT}x? (?P<name>[^|]+?)\+? ?(\|.*)?": card(),
    },
)


def is_digimon(lines: list[str]) -> bool:
    return _has(r"// ?Digimon Deck ?List")(lines)


_DIGIMON = Dialect(
    "written as `4 Name BT1-010`",
    {
        rf"(// ?)?(digi-? ?)?eggs?( deck)?{_SIZE}": opens("eggs"),
        rf"(?:// ?)?(main|main deck|deck|side deck|sideboard){_SIZE}": opens(),
        _COMMENT: skip,
        rf"(?P<name>[A-Z]+\d*-\d+\S* .+) {COUNT}": card(),
        rf"{COUNT}x? (?P<name>.*\b[A-Z]+\d*-\d+.*)": card(),
    },
)


def read_digimon(lines: list[str], listing: Listing) -> None:
    _DIGIMON(lines, listing)
    check_eggs(listing)


_UNLIMITED_HEADING = rf"(leader|deck|main ?deck|sideboard)s?{_SIZE}"


def is_unlimited(lines: list[str]) -> bool:
    return _mostly(r"^\d+ \| ", lines) and _has(rf"{_UNLIMITED_HEADING}|base")(lines)


read_unlimited = Dialect(
    "written as `3 | Name`",
    {
        _UNLIMITED_HEADING: opens(),
        rf"bases?{_SIZE}": opens("base"),
        _COMMENT: skip,
        rf"{COUNT} ?\| ?(?P<name>.+)": lambda reader, found: reader.add(
            found["count"], " | ".join(filter(None, map(str.strip, found["name"].split("|"))))
        ),
    },
)

_NETRUNNER_SUMS = r"\d+ influence spent.*|\d+ agenda points?( \(.*)?|\d+ cards?( \(min \d+.*)?"
_NETRUNNER_FOOTER = rf"{_NETRUNNER_SUMS}|(cards up to|deck built on|decklist published on) .*"
_NETRUNNER_CARD = rf"{COUNT}x? (?P<name>.+?)[ ●•○★☆]*"
_CATEGORY = r"(\D+) \(\d+\)"
_PACK = re.compile(r" \([^()]+\)$")
_NETRUNNER = Dialect(
    "written as `3x Name`",
    {
        _NETRUNNER_FOOTER: skip,
        _NETRUNNER_CARD: card(),
        _CATEGORY: lambda reader, found: reader.attributes.update(tags=(found[1],)),
    },
)


def is_netrunner(lines: list[str]) -> bool:
    has_dots = _has(r"\dx .+ [●•][ ●•]*")(lines) and _has(r"(agenda|icebreaker|barrier|code gate) \(\d+\)")(lines)
    return has_dots or _has(r"\d+ influence spent.*")(lines)


def read_netrunner(lines: list[str], listing: Listing) -> None:
    """Above the first category stand a title, which may look like anything, and the identity."""
    filled = [index for index, line in enumerate(lines) if line]
    first = next((n for n, index in enumerate(filled[:4]) if n and re.match(r"\d+x ", lines[index])), 0)
    top = filled[: first - bool(re.fullmatch(_CATEGORY, lines[filled[first - 1]]))][:2] if first else []
    top = [] if top and re.match(r"\d+x ", lines[top[-1]]) else top
    if top and (len(top) == 2 or ":" in lines[top[0]]):
        Reader(listing, top[-1] + 1).add("1", lines[top[-1]], "identity")
    _NETRUNNER(["" if index in top else line for index, line in enumerate(lines)], listing)
    if all(_PACK.search(entry.name) for entry in listing.entries):
        for entry in listing.entries:
            entry.name = _PACK.sub("", entry.name)


_PITCH = {"(red)": 1, "(yellow)": 2, "(blue)": 3}
_FAB_CARD = rf"[(\[]?{COUNT}(?:[)\]]|x)? (?P<name>.+)"
_FAB_PART = r"(arena|deck) cards:?|(weapons?|equipment): .+"


def is_flesh_and_blood(lines: list[str]) -> bool:
    has_pitch = _has(r".+ \((red|yellow|blue)\)")(lines)
    return _has("hero: .+")(lines) + _has(_FAB_PART)(lines) + has_pitch > 1


def _pitched(reader: Reader, found: re.Match[str]) -> None:
    pitch = _PITCH.get(found["name"].rpartition(" ")[2].lower())
    if not is_summary(found["name"]) or reader.listing.keeps(f"{found[0][:40]!r} is no card", reader.number):
        reader.add(found["count"], found["name"], None, **({"pitch": pitch} if pitch else {}))


def _equipped(reader: Reader, found: re.Match[str]) -> None:
    for name in filter(str.strip, found[1].split(",")):
        reader.add("1", name, "equipment")


_FAB = Dialect(
    "written as `2x Name (red)`",
    {
        rf"((name|format|class):|made with |see the full deck).*|(weapons?|equipment):|{TOTAL.pattern}": skip,
        r"hero: (?P<name>.+)": card("hero"),
        r"(?:weapons?|equipment): (.+)": _equipped,
        rf"arena cards{_SIZE}": opens("equipment"),
        rf"(deck|sideboard|maybeboard)(?: cards)?{_SIZE}": opens(),
        _FAB_CARD: _pitched,
    },
)


def read_flesh_and_blood(lines: list[str], listing: Listing) -> None:
    """What stands above the first key or heading is a title, unless it is a card with a pitch."""
    start = re.compile(rf"(name|format|class|hero):.*|{_FAB_PART}|.+ \((red|yellow|blue)\)|\d+x .+", re.IGNORECASE)
    first = next((index for index, line in enumerate(lines) if start.fullmatch(line)), 0)
    has_title = not any(map(card_line, lines[:first])) or lines[first].lower().startswith(("class:", "hero:"))
    _FAB([""] * first + lines[first:] if has_title else lines, listing)


_HEARTHSTONE = re.compile(r"#(\s*)(-?[0-9.]+)x\s+\(([0-9]{1,3})\)\s+(\S.*)")


def is_hearthstone(lines: list[str]) -> bool:
    return any(_HEARTHSTONE.match(line) for line in lines)


def read_hearthstone(untrimmed: list[str], listing: Listing) -> None:
    """Cards that are indented further than the first belong to the sideboard of the card above them."""
    margin = None
    reader = Reader(listing)
    for reader.number, line in enumerate(map(str.strip, untrimmed), 1):
        check_length(line, reader.number, listing)
        if found := _HEARTHSTONE.match(line):
            indent = len(found[1].expandtabs(4))
            margin = max(1, indent) if margin is None else margin
            section = "sideboard" if indent > margin else MAIN
            reader.add(found[2], " ".join(found[4].split()).rstrip(",;"), section, cost=int(found[3]))
        elif re.match(r"#?\s*\d+x\s", line):
            raise listing.error("a card is not written as `# 2x (3) Name`", reader.number)
        elif not re.fullmatch(r"#.*|AAE\S+|[,;]*", line):
            listing.warn(f"skipped {line[:40]!r}, which is neither a card nor the code", line=reader.number)


_POKEMON_TYPES = {"p": "Pokémon", "t": "Trainer", "e": "Energy"}
_POKEMON_HEADING = r"#* ?(pok[eé]mon|trainers?|energy|energies)( cards)? ?[-:]? ?\(?\d*\)?:?"
_PRINTING = re.compile(
    r"(.+?) (?!(?:V|VMAX|VSTAR|GX|EX) )(?:(?=\d*[A-Z])[A-Z0-9]{2,5}(?:-[A-Z0-9]{1,5})?|151|[a-z]{2,4}\d\w{0,4})"
    r" [A-Z]{0,4}\d{1,4}[a-z]?(?: PH)?"
)
_POCKET = re.compile(r"(.+) (?:[A-Z]\d{1,2}[a-z]?|P(?:ROMO)?-[A-Z]) \d{1,3}")
_PLAIN_ENERGY = re.compile(r"(.*?Energy)(?: Energy)? \d{1,4}(?: PH)?")


def is_pokemon(lines: list[str], listing: Listing) -> bool:
    heading = re.compile(_POKEMON_HEADING, re.IGNORECASE)
    headings = {found[1][0].lower() for found in map(heading.fullmatch, lines) if found}
    if "p" in headings or len(headings) > 1:
        return True
    cards = [card.rest for line in lines if (card := card_line(without_bullet(line)))]
    printed = sum(1 for rest in cards if _PRINTING.fullmatch(rest) or _PLAIN_ENERGY.fullmatch(rest))
    if not cards or (3 * printed <= 2 * len(cards) and not all(map(_POCKET.fullmatch, cards))):
        return False
    doubt = "read as a Pokémon list, so the set code and number that end a line are not part of the name"
    listing.warn(doubt, "; settle it with ", setting("game", "pokemon"), " or as other")
    return True


def _pokemon_line(reader: Reader, found: re.Match[str]) -> None:
    line, listing = found[0], reader.listing
    if not (card := card_line(line)):
        if not (_PRINTING.fullmatch(line) or _POCKET.fullmatch(line)):
            listing.warn(f"skipped {line[:40]!r}, which has no count", line=reader.number)
        elif listing.keeps(f"{line[:40]!r} has no count", reader.number):
            reader.add("1", _unprinted(line))
    elif not is_summary(card.rest) or listing.keeps(f"{line[:40]!r} is no card", reader.number):
        reader.add(card.copies, _unprinted(card.rest))


def _unprinted(text: str) -> str:
    named = _PRINTING.fullmatch(text) or _POCKET.fullmatch(text) or _PLAIN_ENERGY.fullmatch(text)
    return named[1] if named else text


_POKEMON = Dialect(
    "a card",
    {
        _POKEMON_HEADING: lambda reader, found: reader.attributes.update(type=_POKEMON_TYPES[found[1][0].lower()]),
        rf"[#/ ]*(deck|main|main deck|sideboard|side deck|maybeboard|extra deck){_SIZE}": opens(),
        rf"(#|//|\*\*).*|{TOTAL.pattern}": skip,
        r".+": _pokemon_line,
    },
)


def read_pokemon(lines: list[str], listing: Listing) -> None:
    _POKEMON([without_bullet(line) for line in lines], listing)
