"""Holds a list that has been read against what else it says: its stated sizes, and what is left in its names."""

import re
from collections import Counter
from collections.abc import Sequence

from deckodds.cards import fold
from deckodds.decks.doubts import USUAL_SIZES, Heading
from deckodds.decks.lines import TOTAL, TYPES
from deckodds.decks.listing import MAIN, Entry, Listing, size, some

_FULL_SIZES = USUAL_SIZES[1:]
_STATED = re.compile(r"[(\[](\d{1,6})(?: cards?)?[)\]][ :=*/-]*$|: (\d{1,6})$", re.IGNORECASE)
_RESIDUE = re.compile(r"[$€£] ?\d|\d ?[€£]|\d (tix|usd|eur)\b|\[/\w+\]|</\w+>|\*\*|~~|://| -- | // ?[a-z]|^[-+=/&;%] ")
_FIGURE = re.compile(
    r"(view|like|comment|vote|download|player|win|round|wildcard)s?\b.*|loss(es)?\b.*|\w+ ago"
    r"|(common|uncommon|rare|mythic|mythic rare|epic)s?|legendar(y|ies)"
)


def check_totals(lines: Sequence[str], headings: Sequence[Heading], listing: Listing) -> None:
    """A size that does not add up shows a list that was cut short or misread."""
    sections = Counter[str]()
    for entry in listing.entries:
        sections[entry.section] += entry.count
    wholes = {*sections.values(), *(sections[MAIN] + n for n in sections.values()), sections.total()}
    wholes |= {sections.total() - n for n in sections.values()} | {len(listing.entries)}
    parts = {size(heading.entries) for heading in headings}
    totals = [(number, line) for number, line in enumerate(lines, 1) if TOTAL.fullmatch(line)]
    for number, line in totals if len(totals) == 1 else ():
        if int("".join(filter(str.isdecimal, line))[:9]) not in wholes | parts:
            listing.warn(f"the list says {line[:40]!r}, but the deck has {sections[MAIN]:,}", line=number)
    for heading in headings:
        found, held = _STATED.search(heading.line.text), size(heading.entries)
        if found and held and int(found[1] or found[2]) not in {held, len(heading.entries), *wholes}:
            listing.warn(f"{heading.line.text[:40]!r} has {held:,} under it", line=heading.line.number)


def check_residue(entries: Sequence[Entry], listing: Listing) -> None:
    if odd := [entry for entry in entries if entry.count and _RESIDUE.search(entry.name)]:
        names = some((repr(entry.name) for entry in odd), 3)
        listing.warn(f"what may be a price, a remark or markup is read as part of the name: {names}", line=odd[0].line)


def check_ends(blocks: Sequence[list[Entry]], listing: Listing) -> None:
    """A title or figures can start with a number too. They show where the deck has a usual size only without them."""
    drawn = [entry for entry in listing.entries if entry.section == MAIN and entry.count]
    if size(drawn) in USUAL_SIZES or not drawn:
        return
    ends = {entry.line for entry in (drawn[0], drawn[-1])}
    ends |= {entry.line for block in (blocks[0], blocks[-1]) for entry in block if len(blocks) > 1}
    figures = [entry for entry in drawn if entry.line in ends and _is_figure(fold(entry.name))]
    is_outline = any(_is_figure(fold(entry.name)) for entry in drawn if entry.line not in ends)
    if figures and size(drawn) - size(figures) in _FULL_SIZES and len(drawn) - len(figures) > 3 and not is_outline:
        for entry in figures:
            if not listing.keeps(f"'{entry.count} {entry.name[:40]}' may be a figure, not a card,", entry.line):
                entry.count = 0
    elif drawn[0].count > 4 and (rest := size(drawn[1:])) in _FULL_SIZES and len(drawn) > 3 and drawn[1].count <= 4:
        doubt = f"'{drawn[0].count} {drawn[0].name[:40]}' is read as cards, before {rest} more"
        listing.warn(f"{doubt}; if it is a title, start it with #", line=drawn[0].line)


def _is_figure(name: str) -> bool:
    return bool(_FIGURE.fullmatch(name) or TYPES.fullmatch(name))
