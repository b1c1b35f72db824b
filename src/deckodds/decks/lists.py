"""Lists with a card on each line: Magic in its many exports, Lorcana, One Piece, and bare names."""

import re
from dataclasses import dataclass, field

from deckodds.cards import fold
from deckodds.control import keep_time
from deckodds.decks import crosschecks, doubts, numerals
from deckodds.decks.blocks import blocks_of, is_comment, is_marked_heading, section_of
from deckodds.decks.lines import TYPES, Described, Line, card_line, describe, is_summary, title_of
from deckodds.decks.listing import MAIN, Entry, Listing, size, some, tags_of
from deckodds.decks.options import Options, setting
from deckodds.decks.unmarked import place_unmarked

_APART = ("commander", "companion", "leader")
"""Sections of a card or two, which end at a blank line or a category."""
_MARKED_SB = re.compile(r" (\(SB\)|\[SB\])$", re.IGNORECASE)
_PRINTING_FIRST = re.compile(r"(?=\d*[A-Z])[A-Z0-9]{3,4} \d{1,4}[a-z]? (?=\S)")


def read_list(lines: list[str], options: Options, listing: Listing) -> None:
    blocks = blocks_of(lines, options, listing)
    plain = [line for block in blocks for line in block if not is_comment(line) and not section_of(line)]
    counted = [line for line in plain if line.card]
    unmarked = [line for line in plain if not line.card and not is_marked_heading(line.text)]
    openers = {block[0].number for block in blocks if len(block) == 1 or block[1].card}
    bare = not counted or sum(line.number not in openers for line in unmarked) > len(counted)
    listing.format = "list of names" if bare else "card list"
    doubts.check_counts(counted, listing)
    if bare:
        _doubt_bare_list([] if options.quantity_column else unmarked, counted, listing)
    elif len(blocks) > 1 and unmarked[:1] == blocks[0] and blocks[0][0].number == unmarked[-1].number:
        listing.warn(f"skipped {blocks[0][0].text[:40]!r} as a title", line=blocks.pop(0)[0].number)
    elif len(unmarked) == 1 and unmarked[0] is blocks[0][0] and not TYPES.fullmatch(fold(unmarked[0].text)):
        listing.warn(
            f"{unmarked[0].text!r} is read as a heading; if it is a card, put 1 before it", line=unmarked[0].number
        )
    reader = _Reader(listing, bare, slashed=sum(block[0].text.startswith("//") for block in blocks) > 1)
    for block in blocks:
        reader.read(block)
    reader.finish()
    place_unmarked(reader.blocks, reader.marked, options, listing)
    if not bare:
        crosschecks.check_ends(reader.blocks, listing)
        crosschecks.check_totals(lines, reader.headings, listing)
        crosschecks.check_residue(listing.entries, listing)


def _doubt_bare_list(names: list[Line], counted: list[Line], listing: Listing) -> None:
    doubts.check_names(names, listing)
    if counted:
        shown = some((f"{line.text!r} (line {line.number})" for line in counted), 3)
        fix = setting("quantity_column", "none")
        listing.warn(f"most lines are one card each, but these have counts: {shown}; if these are names, use ", fix)
    elif names:
        listing.warn("no line starts with a count, so each line is one card")


@dataclass
class _Reader:
    listing: Listing
    bare: bool
    slashed: bool
    """Whether several blocks open with //, so that `// Lands` is a category and not a remark."""
    section: str = MAIN
    category: str | None = None
    filled: bool = False
    """Whether a card has followed the last heading."""
    nested: bool = False
    """Whether the section has categories of its own."""
    marked: bool = False
    blocks: list[list[Entry]] = field(default_factory=list)
    cards: list[tuple[Entry, Described]] = field(default_factory=list)
    uncounted: list[tuple[Line, Entry, bool]] = field(default_factory=list)
    """The lines without a count, and whether each stands where a card would."""
    headings: list[doubts.Heading] = field(default_factory=list)
    heading: doubts.Heading | None = None
    remark: doubts.Heading | None = None
    doubt: str | None = None
    """A guess about the section, to be told if a card relies on it."""
    style: str = ""
    """The comment mark of the block's last heading. More headings may follow with that mark and no blank line."""
    has_main: bool = False
    after_count: bool = False
    """Whether a line above, in this block, has a count."""

    def read(self, block: list[Line]) -> None:
        if self.filled:
            self._end_block()
        self.blocks.append([])
        opening, self.style, self.after_count = True, "", False
        for index, line in enumerate(block):
            keep_time()
            if section := section_of(line):
                self.section, self.category, self.filled, self.nested, self.doubt = section, None, False, False, None
                self.marked, self.style = True, line.text[0]
                self._note(doubts.heading_of(line, section, section))
                opening = section not in _APART
            elif self._is_category(line, block, index, opening):
                self._open_category(line)
                opening = False
            elif not is_comment(line):
                self._add(line)
                opening = False
            elif len(title_of(line.text).split()) <= 3:
                self._note(doubts.heading_of(line, title_of(line.text), is_remark=True))
        if not self.blocks[-1]:
            self.blocks.pop()

    def _note(self, heading: doubts.Heading) -> None:
        self.headings.append(heading)
        self.heading, self.remark = (self.heading, heading) if heading.is_remark else (heading, None)

    def _end_block(self) -> None:
        self.category = None
        if self.section in _APART or not self.has_main:
            self.section = MAIN if self.section in _APART or not self.nested else self.section
        elif self.section != MAIN and not self.nested:
            self.doubt = f"read as more of the {self.section}"

    def _is_category(self, line: Line, block: list[Line], index: int, opening: bool) -> bool:
        if line.card:
            if not opening or not TYPES.match(fold(line.card.rest)) or len(block) < index + 2:
                return False
            below = [other.card for other in block[index + 1 :] if other.card]
            plain = not any(TYPES.fullmatch(fold(card.rest)) for card in below)
            plain = plain and (line.card.rest.split()[0].isupper() or bool(TYPES.fullmatch(fold(line.card.rest))))
            return plain and numerals.copies(line.card.copies) == sum(numerals.copies(c.copies) or 0 for c in below)
        title, follows = title_of(line.text), block[index + 1 : index + 2]
        is_type = bool(TYPES.fullmatch(fold(title)))
        ends_apart = self.section in _APART and self.filled and not self.bare
        if is_comment(line):
            if not follows or card_line(title) or ":" in title:
                return False
            is_short = len(title.split()) <= 4
            if (
                is_short
                and (is_type or title[:1].isupper())
                and (ends_apart or (self.style == line.text[0] and self.filled))
            ):
                return True
            tight = not line.text.startswith("// ")
            return opening and (is_type or (line.text[0] == "/" and (tight or (is_short and self.slashed))))
        if is_marked_heading(line.text) or is_type or (not self.bare and follows and doubts.is_zone(title)):
            return True
        if ends_apart and follows and follows[0].card and block[index - 1].card:
            return True
        return opening and not self.bare and (not follows or bool(follows[0].card) or is_comment(follows[0]))

    def _open_category(self, line: Line) -> None:
        if self.section in _APART:
            self.section = MAIN
        elif self.section != MAIN and not self.filled:
            self.nested = True
        elif self.section != MAIN and not self.nested:
            self.doubt = f"read as more of the {self.section}"
        if self.category and not self.filled:
            self._warn_empty_category()
        self.category = line.card.rest if line.card else title_of(line.text)
        self._note(doubts.heading_of(line, self.category))
        self.filled, self.marked, self.style = False, True, line.text[0]

    def _add(self, line: Line) -> None:
        card = describe(line.card.rest if line.card else line.text)
        if not line.card and not self.bare and numerals.copies(line.text) is not None:
            raise self.listing.error(f"the count {line.text} has no card name", line.number)
        is_figure = line.card and is_summary(line.card.rest)
        if is_figure and not self.listing.keeps(f"{line.text[:40]!r} is a figure, not a card,", line.number):
            return
        count = numerals.count(line.card.copies, line.number, self.listing) if line.card else 1
        placed = "sideboard" if line.in_sideboard else card.section
        if self.doubt and card.categorised and self.category:  # Archidekt sorts its sideboard among the categories.
            self.section = MAIN
        elif self.doubt and not placed and not card.categorised:
            self.listing.warn(
                f"the cards from here are {self.doubt}; a heading above them settles it", line=line.number
            )
        if not placed and self.section == MAIN and _MARKED_SB.search(line.text):
            cause = f"{line.text[:40]!r} may be marked as in the sideboard"
            placed = None if self.listing.keeps(cause, line.number) else "sideboard"
        tags = tags_of(card.tags if card.categorised else [self.category or "", *card.tags])
        entry = Entry(line.number, count, card.name, placed or self.section, {"tags": tags} if tags else {})
        if not line.card and not self.bare:
            self.uncounted.append((line, entry, self.after_count))
        for heading in (self.heading, self.remark):
            if heading and not card.categorised:
                heading.entries.append(entry)
        self.after_count = self.after_count or bool(line.card)
        self.cards.append((entry, card))
        self.blocks[-1].append(entry)
        self.listing.entries.append(entry)
        self.filled, self.doubt = True, None
        self.has_main = self.has_main or entry.section == MAIN
        self.marked = self.marked or line.in_sideboard or card.categorised or bool(card.section)

    def _settle_uncounted(self) -> None:
        """A name is one copy in a list that never writes a 1, or where that gives the deck a usual size."""
        lines = {line.number for line, _, _ in self.uncounted}
        drawn = [entry for entry in self.listing.entries if entry.section == MAIN]
        without = size(entry for entry in drawn if entry.line not in lines) in doubts.USUAL_SIZES
        completes = size(drawn) in doubts.USUAL_SIZES and not without
        omits_ones = not without and all(entry.count > 1 for entry in drawn if entry.line not in lines)
        single: list[Line] = []
        for line, entry, among_cards in self.uncounted:
            is_likely = (
                entry.section != MAIN
                or entry.name != line.text
                or completes
                or (omits_ones and among_cards and ": " not in line.text)
            )
            if is_likely and doubts.is_name(entry.name):
                single.append(line)
            elif not self.listing.keeps(f"{line.text[:40]!r} has no count and is no heading", line.number):
                entry.count = 0
        if single:
            shown = some(f"{line.text!r} (line {line.number})" for line in single)
            self.listing.warn(f"a line without a count is read as 1 copy: {shown}", line=single[0].number)

    def _warn_empty_category(self) -> None:
        self.listing.warn(f"{self.category!r} is read as a heading with no cards; if it is a card, put 1 before it")

    def finish(self) -> None:
        if self.category and not self.filled:
            self._warn_empty_category()
        if self.uncounted:
            self._settle_uncounted()
        doubts.check_headings(self.headings, self.listing)
        if len(self.cards) > 1 and not self.bare and all(_PRINTING_FIRST.match(card.name) for _, card in self.cards):
            for entry, card in self.cards:
                entry.name = card.name = card.name.split(" ", 2)[2]
        if 2 * sum(card.without_set != card.name for _, card in self.cards) > len(self.cards) > 2:
            self.listing.warn("most names end in a code in brackets, which is read as the set and dropped")
            for entry, card in self.cards:
                entry.name = card.without_set
        for section in _APART:
            apart = [entry for entry, _ in self.cards if entry.section == section]
            if size(apart) > 2:
                fix = "a blank line or a Deck heading ends the section"
                self.listing.warn(f"{size(apart)} cards are left out as the {section}; {fix}", line=apart[0].line)
        spelling: dict[str, str] = {}
        for entry, _ in self.cards:
            if isinstance(tags := entry.attributes.get("tags"), tuple):
                entry.attributes["tags"] = tuple(spelling.setdefault(fold(tag), tag) for tag in tags)
        tokens = spelling.get("tokens") or spelling.get("token")
        if tokens and not any(card.categorised for _, card in self.cards):
            self.listing.warn(f"the cards under {tokens!r} are in the deck; to leave them out, head them Maybeboard")
