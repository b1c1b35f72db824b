"""Signs that a list in no known format is not what it seems: other text, other numbers, or cards outside the deck."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from deckodds.cards import fold
from deckodds.decks.lines import TYPES, Line, split_cards
from deckodds.decks.listing import MAIN, Entry, Listing, size
from deckodds.decks.numerals import runs_on

USUAL_SIZES = (30, 40, 50, 60, 99, 100)

_LINK = re.compile(r"://|\bwww\.\w")
_CODE = re.compile(
    r"[{};=]$|^[{<$]|\S ?= ?\S|\w\([^()]*\)|^\[.*\]$| @ |\\|\w[/_]\w+[/.]\w|^(?=\S*\d)[A-Za-z0-9+/_=-]{24,}$"
    r"|^[A-Za-z+/]{40,}|^[\w ]+: ?([$€£]?\d|true$|false$)|^[a-z_]+: |\d:\d\d|\S ?\| ?\S"
)
_HIDDEN_COUNT = re.compile(
    r"^[\[{<]?\d{1,3} ?[-*:=|;,>\]}]+ ?[^\W\d]|\D[*×:=|;,\[{(<] ?[xX]?\d{1,3}[\]})>]?$|[a-z]x\d\d?$"
)
_LAST_NUMBER = re.compile(r"(.+) (\d\d?)")
_ONE_APART = re.compile(
    r"hero(es)?|legend|(chosen )?champion|avatar|investigator|identity|general|partner|oathbreaker|signature spell"
    r"|stronghold|phoenixborn|warlord|vanguard|flagship|base|leaders|battlefield|agenda|objective"
)
"""Cards that some game starts outside the deck, when there are few of them."""
_ALL_APART = re.compile(
    r"crypt|atlas|runes|battlefields|plots?|provinces|planes|schemes|attractions|stickers|contraptions|conjurations"
    r"|reserves?|sidedeck|sb|wishboard|cuts?|(not|outside( of)?)( in)?( the)? (deck|game)"
)
_ANOTHER_DECK = re.compile(r"\S.* (deck|pile|zone|pool)|deck #?(\d+|[a-z])")
_DRAWN = re.compile(r"library|spellbook|draw (deck|pile)|deck ?list|(main )?deck cards")
_ROLES = re.compile(
    r"(creature|land|spell|instant|artifact|enchantment|planeswalker|monster|trap|battle)|sorcery|mana( ?base)?|ramp"
    r"|removal|(card )?draw|other|misc"
)


@dataclass(slots=True)
class Heading:
    """A heading or a short comment, and the cards from it to the next."""

    line: Line
    title: str
    section: str | None = None
    is_remark: bool = False
    """Whether it is a comment that gives its cards no tag."""
    entries: list[Entry] = field(default_factory=list)


def is_name(text: str) -> bool:
    """Whether a line without a count could be a card."""
    if _is_role(fold(text)) or is_zone(text) or is_apart(fold(text), 1) or text[0].isdigit():
        return False
    return not (_is_prose(text) or _LINK.search(text) or _CODE.search(text) or _HIDDEN_COUNT.search(text))


def _is_prose(text: str) -> bool:
    return len(text.split()) > (5 if text[-1:] in ".!?" else 11)


def check_names(names: Sequence[Line], listing: Listing) -> None:
    """Refuses a list without counts whose lines are something other than names."""
    export = "export the deck as a list of names, such as `4 Lightning Bolt`"
    prose = [line for line in names if _is_prose(line.text)]
    hidden = [line for line in names if _HIDDEN_COUNT.search(line.text)]
    code = [line for line in names if _CODE.search(line.text) or _LINK.search(line.text)]
    ends = [found for line in names if (found := _LAST_NUMBER.fullmatch(line.text))]
    repeats = len({found[1] for found in ends}) == len(ends) >= 2 * len({found[2] for found in ends})
    if 2 * len(prose) >= len(names) > 0:
        listing.insist("this is prose, not a deck: a sentence stands in place of a card", prose[0].number, export)
    elif 2 * len(hidden) >= len(names) > 0:
        listing.insist(f"{hidden[0].text[:40]!r} may hold a count in an unknown form", hidden[0].number, export)
    elif 5 * len(code) >= len(names) > 0 or any(_LINK.search(line.text) for line in code):
        listing.insist("not a deck: a link or a code stands in place of a card", code[0].number, export)
    elif repeats and 4 * len(ends) >= 3 * len(names) > 0:
        odd = next((line for line in names if not _LAST_NUMBER.fullmatch(line.text)), names[0])
        listing.insist(f"most lines end in what may be a count, but see {odd.text[:40]!r}", odd.number, export)


def check_counts(counted: Sequence[Line], listing: Listing) -> None:
    """Refuses a list whose first numbers are something other than counts, or whose names hold more columns."""
    cards = {line.number: line.card for line in counted if line.card and line.card.copies.isdecimal()}
    numbers = [int(card.copies) for card in cards.values()]
    fix = "write each line as `4 Name`"
    rising = len(numbers) > 2 and numbers[0] > 100 and all(a < b for a, b in pairwise(numbers))
    ids = [line for line, card in cards.items() if re.fullmatch(r"0\d\d+", card.copies)]
    years = [line for line, card in cards.items() if 1990 <= int(card.copies) < 2100 and card.copies[-2:] != "00"]
    code = [line for line, card in cards.items() if re.search(r"^[-|:=*>]+ |[{;=]$| = |://|\|.*\|", card.rest)]
    crowded = [line for line, card in cards.items() if len(split_cards(card.rest)) > 1]
    if ids or rising or (numbers and min(numbers) > 1000 and all(card.rest.isdecimal() for card in cards.values())):
        listing.insist("the first number looks like an id, not a count,", (ids or [*cards])[0], fix)
    elif len(years) == 1 < len(numbers) and sorted(numbers)[-2] < 100:
        listing.insist("the first number looks like a year, not a count,", years[0], "start a title with #")
    elif code and 2 * len(code) >= len(cards):
        listing.insist(f"{cards[code[0]].rest[:40]!r} is more than a card's name", code[0], fix)
    elif crowded and 3 * len(crowded) >= len(cards):
        listing.insist("there seem to be several cards", crowded[0], fix)
    elif crowded:
        listing.warn(f"{cards[crowded[0]].rest[:40]!r} is read as one name", line=crowded[0])
    elif len(numbers) > 4 and runs_on(numbers):
        listing.warn("the numbers run 1, 2, 3... and are read as counts; to number the lines, write `1.`")


def is_apart(title: str, held: int) -> bool:
    """Whether some game keeps this many cards outside the deck under this name."""
    return bool(_ALL_APART.fullmatch(title) or (held <= 3 and _ONE_APART.fullmatch(title)))


def is_zone(text: str) -> bool:
    """Whether this names a part of a deck, and could hardly be a card."""
    return bool(_ALL_APART.fullmatch(fold(text)) or _ANOTHER_DECK.fullmatch(fold(text)))


def check_headings(headings: Sequence[Heading], listing: Listing) -> None:
    """A heading that we do not know is a category of the deck, unless there are signs that its cards start outside."""
    whole = size(entry for entry in listing.entries if entry.section == MAIN)
    main = next((each for each in headings if each.section == MAIN or _DRAWN.fullmatch(each.title)), None)
    plain = whole - sum(size(_drawn(each)) for each in headings if each is not main and not each.is_remark)
    decks = sum(1 for each in headings if not each.section and _ANOTHER_DECK.fullmatch(each.title))
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        is_above = following and not following.section and not heading.entries and not heading.is_remark
        title, drawn = heading.title, _drawn(following if following and is_above else heading)
        if heading.section or heading is main or not 0 < (held := size(drawn)) < whole or _is_role(title):
            continue
        is_surplus = whole not in USUAL_SIZES and whole - held in USUAL_SIZES[1:]
        is_title = drawn[0] is listing.entries[0] and decks == 1 and not main and not is_surplus
        is_whole = whole in (60, 99, 100) and whole - held not in USUAL_SIZES
        is_named = (is_apart(title, held) and not is_whole) or (_ANOTHER_DECK.fullmatch(title) and not is_title)
        is_before = main and heading.line.number < main.line.number and not heading.line.text.startswith("//")
        is_beyond = whole not in USUAL_SIZES and (
            plain in USUAL_SIZES[1:] or (whole, held, following) == (75, 15, None)
        )
        if is_named or ((is_before or is_beyond) and not (heading.is_remark or is_above)):
            cause = f"the cards under {heading.line.text[:40]!r} may start outside the deck"
            if not listing.keeps(cause, heading.line.number):
                for entry in drawn:
                    entry.section = title
        elif (main and _is_beside(heading, main)) or (is_surplus and not following and not heading.is_remark):
            doubt = f"the cards under {heading.line.text[:40]!r} are read as more of the deck"
            listing.warn(f"{doubt}; to leave them out, head them Maybeboard", line=heading.line.number)


def _is_beside(heading: Heading, main: Heading) -> bool:
    """A main deck with cards of its own has no categories, so a heading in the same style is another part."""
    is_alike = not heading.is_remark or (main.line.text.startswith(("//", "#")) and " " not in heading.title)
    return is_alike and bool(main.entries) and main.entries[0].line < heading.line.number


def _is_role(title: str) -> bool:
    return bool(TYPES.fullmatch(title) or _ROLES.fullmatch(title))


def _drawn(heading: Heading) -> list[Entry]:
    return [entry for entry in heading.entries if entry.section == MAIN]


def heading_of(line: Line, title: str, section: str | None = None, is_remark: bool = False) -> Heading:
    """The title loses what follows it in brackets, as in `Crypt (12 cards, min=4)`."""
    return Heading(line, fold(re.split(r" ?[(\[]", title)[0]), section, is_remark)
