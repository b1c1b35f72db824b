"""One line of a list: its count, its name, and what deck sites write around the name."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from deckodds.cards import fold
from deckodds.decks import limits
from deckodds.decks.listing import SECTIONS, Listing

TOTAL = re.compile(r"total( cards)? ?[-:=]? ?\(?\d+\)?( cards)?|\d+ (cards( total)?|total( cards)?)", re.IGNORECASE)
TYPES = re.compile(
    r"(other )?(creature|land|spell|instant|artifact|enchantment|planeswalker|monster|trap|character|action|item)s"
    r"|sorceries"
)
DECORATION = "/#*=-_~[] "

_SIZE = re.compile(r"(?: ?[(\[]\d+(?: cards?)?[)\]]| ?[-:–] ?\d+(?: cards?)?)? ?:?$", re.IGNORECASE)
_SUMMARY = re.compile(
    r"(?i:(total |unique |distinct |main ?deck |sideboard )?cards)"
    r"($|[,.:;]| ?[-(/+|\d]| (in|total|main|and|with|from)\b)"
    r"|(?i:(agenda |deck |victory )?points|pts|xp|experience|influence|dust|tix)"
    r"([,.:;]| ?[(/]| (spent|used|total|required)\b)"
    r"|(points|pts|xp|XP|tix)$"
    r"|.*[,/+|] ?\d+ (?i:cards|side(board)?)\b|/ ?\d"
)
_NUMBER = r"[-+−–]?\d+(?:[.,/]\d+)?"
_LEADING = re.compile(  # "2 of Spades" is a name.
    rf"(?:({_NUMBER})(?: [x×] |[xX×]? |[x×](?=[^a-z\s])|X(?=[A-Z]))|[xX×]({_NUMBER}) )(?!of )(.+)"
)
_TRAILING = re.compile(rf"(.+?),? (?:[xX×]({_NUMBER})|[x×] ({_NUMBER})|\([xX×]({_NUMBER})\))")
_NEXT_CARD = re.compile(
    r"(?!(?<=\d),\d{3} )[,;](?=\s*$|\s*[-xX]?\d[\d.,]*[xX]?\s+\S)|(?<=[xX]\d)[,;]|(?<=[xX]\d\d)[,;]"
)
"""A comma or semicolon before a count or after one like x4, but not that of 1,000."""
_BULLET = re.compile(r"[-*•] (?=\S)")

_LABEL = re.compile(r" ?\^[^^]*\^")
_COMMANDER = re.compile(r" (# ?!commander|\*cmdr\*)(?= |$)", re.IGNORECASE)
_SECTION_AFTER = re.compile(r" \((sideboard|maybeboard|commander|companion)\)$", re.IGNORECASE)
_FINISH = re.compile(r" \*[A-Za-z]{1,2}\*(?= |$)")
_SET_BEFORE = re.compile(r"\[[\w-]{0,8}(#[^\]]{1,12})?\] ?(?=\S)")
_SET_AFTER = re.compile(r" \([A-Za-z0-9_-]{2,8}\) (?=\S*\d)\S{1,14}$")
_SET_ALONE = re.compile(r" \((?!(?i:red|blue|green|black|white|gold|pink|grey|gray)\))([A-Z0-9]{3,5}|[a-z0-9]{3,5})\)$")
_SET_IN_BRACKETS = re.compile(r"[A-Z0-9]{2,5}([-_][A-Z0-9]{2,5})?")
_FOIL_OR_SET = re.compile(r" \((FE?|Set\d+ #\d+)\)$")
_VARIANT = re.compile(r" <[^<>]+>$")
_CATEGORIES = re.compile(r" \[([^\[\]]+)\]$")
_FLAGS = re.compile(r"\{[^{}]*\}")


class Counted(NamedTuple):
    copies: str
    rest: str


@dataclass(slots=True)
class Line:
    number: int
    text: str
    card: Counted | None = None
    in_sideboard: bool = False


def check_length(line: str, number: int, listing: Listing) -> None:
    if len(line) > limits.LINE_LENGTH:
        raise listing.error(f"not a deck: there are over {limits.LINE_LENGTH:,} characters", number)


def title_of(text: str) -> str:
    """A heading without its decoration and its size.

    >>> title_of("// Lands (24):")
    'Lands'
    """
    return _SIZE.sub("", text.strip(DECORATION.replace("[] ", " ")), count=1).strip(DECORATION)


def section_named(text: str) -> str | None:
    """The section that this line opens."""
    if len(text) > 60:
        return None
    title = fold(title_of(text))
    if title == "market" and text.startswith("---"):  # Eternal's
        return "sideboard"
    sized = re.fullmatch(r"(?:\d+ )?(sideboard|maindeck|mainboard|maybeboard)(?: cards)?(?: \d+)?", title)
    return SECTIONS.get(sized[1] if sized else title)


def is_summary(rest: str) -> bool:
    """Whether what follows a number makes it a figure about the deck.

    >>> is_summary("cards (min 45)"), is_summary("Cards of Fate")
    (True, False)
    """
    return bool(_SUMMARY.match(rest))


def without_bullet(line: str) -> str:
    return line[2:] if _BULLET.match(line) else line


def split_cards(line: str) -> list[str]:
    """The cards of a deck that is written on one line."""
    return [part.strip() for part in _NEXT_CARD.split(line)]


def card_line(line: str, count_last: bool = False) -> Counted | None:
    """The count and the rest, or None for a line with no count. Where there are two, `count_last` picks.

    >>> card_line("4x 1000 Paper Herons"), card_line("Owl x2")
    (Counted(copies='4', rest='1000 Paper Herons'), Counted(copies='2', rest='Owl'))
    """
    first = _LEADING.fullmatch(line)
    last = None if first and not count_last else _TRAILING.fullmatch(line)
    if last:
        return Counted(last[2] or last[3] or last[4], last[1])
    return Counted(first[1] or first[2], first[3]) if first else None


@dataclass(slots=True)
class Described:
    name: str
    tags: list[str] = field(default_factory=list)
    section: str | None = None
    """Where the line itself puts the card."""
    categorised: bool = False
    """Whether the line has Archidekt's categories, which replace those of the headings."""

    @property
    def without_set(self) -> str:
        """The name without a closing "(SET)", which only the rest of the list can tell from a part of the name."""
        return _SET_ALONE.sub("", self.name)


def describe(text: str) -> Described:
    """Take apart what follows the count.

    >>> describe("Amber Dowser (QRV) 172 *F* #Ramp #!Card Draw")
    Described(name='Amber Dowser', tags=['Ramp', 'Card Draw'], section=None, categorised=False)
    """
    card = Described(text)
    text, commander = _COMMANDER.subn("", _LABEL.sub("", text))
    if placed := _SECTION_AFTER.search(text):
        text, card.section = text[: placed.start()], SECTIONS[placed[1].lower()]
    text = _FINISH.sub("", text.split(" # ")[0].removesuffix(" #"))
    before, *tags = _FOIL_OR_SET.sub("", text).split(" #")
    while tags and tags[0][:1].isdigit() and not _SET_AFTER.search(before):  # Agent #7
        before += " #" + tags.pop(0)
    card.tags = [tag.removeprefix("!") for tag in tags]
    if found := _CATEGORIES.search(before):
        before = before[: found.start()]
        if not _SET_IN_BRACKETS.fullmatch(found[1]) or _SET_ALONE.search(before) or _SET_AFTER.search(before):
            _categorise(card, found[1].split(","))
            before = _SET_ALONE.sub("", before)
    if found := _SET_BEFORE.match(before):
        before = before[found.end() :]
    card.name = _SET_AFTER.sub("", _VARIANT.sub("", before)).strip() or card.name
    card.section = "commander" if commander else card.section
    return card


def _categorise(card: Described, categories: list[str]) -> None:
    names = [_FLAGS.sub("", category).strip() for category in categories]
    card.tags += names
    card.categorised = True
    if fold(names[0]) in ("commander", "companion", "sideboard", "maybeboard"):
        card.section = SECTIONS[fold(names[0])]
    elif "{nodeck}" in categories[0].lower():
        card.section = "maybeboard"
