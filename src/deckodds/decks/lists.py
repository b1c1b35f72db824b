"""Lists with a card on each line: Magic in its many exports, Lorcana, One Piece, and bare names."""

import re
from dataclasses import dataclass, field

from deckodds.cards import fold
from deckodds.control import keep_time
from deckodds.decks import numerals
from deckodds.decks.lines import TOTAL, Counted, Described, card_line, describe, split_cards, without_bullet
from deckodds.decks.listing import MAIN, SECTIONS, Entry, Listing, some, tags_of
from deckodds.decks.options import Options, setting
from deckodds.decks.unmarked import place_unmarked

_DECORATION = "/#*=-_~[] "
_SIZE = re.compile(r"(?: ?[(\[]\d+(?: cards?)?[)\]]| ?[-:–] ?\d+(?: cards?)?)? ?:?$", re.IGNORECASE)
_SIDEBOARD_MARK = re.compile(r"SB: ?", re.IGNORECASE)
_COUNT_LAST = re.compile(r"(.+) (?:\((\d+)\)|[-–] (\d+))$")
_NUMBERED = re.compile(r"(\d{1,6})[.)] ")
_TYPES = re.compile(
    r"(other )?(creature|land|spell|instant|artifact|enchantment|planeswalker|monster|trap|character|action|item)s"
    r"|sorceries"
)
_APART = ("commander", "companion", "leader")
"""Sections of a card or two, which end at a blank line."""


@dataclass(slots=True)
class _Line:
    number: int
    text: str
    card: Counted | None = None
    in_sideboard: bool = False


def read_list(lines: list[str], options: Options, listing: Listing) -> None:
    blocks = _blocks(lines if options.quantity_column else _with_counts_first(lines, listing))
    if options.quantity_column:
        for line in (line for block in blocks for line in block if not line.in_sideboard):
            line.card = None
    plain = [line for block in blocks for line in block if not _is_comment(line) and not _section_of(line)]
    counted = [line for line in plain if line.card]
    unmarked = [line for line in plain if not line.card and not _is_marked_heading(line.text)]
    openers = {block[0].number for block in blocks if len(block) == 1 or block[1].card}
    bare = not counted or sum(line.number not in openers for line in unmarked) > len(counted)
    listing.format = "list of names" if bare else "card list"
    if bare:
        _doubt_bare_list([] if options.quantity_column else unmarked, counted, listing)
    elif len(blocks) > 1 and unmarked[:1] == blocks[0] and blocks[0][0].number == unmarked[-1].number:
        listing.warn(f"skipped {blocks[0][0].text[:40]!r} as a title", line=blocks.pop(0)[0].number)
    elif len(unmarked) == 1 and unmarked[0] is blocks[0][0] and not _TYPES.fullmatch(fold(unmarked[0].text)):
        listing.warn(
            f"{unmarked[0].text!r} is read as a heading; if it is a card, put 1 before it", line=unmarked[0].number
        )
    reader = _Reader(listing, bare, slashed=sum(block[0].text.startswith("//") for block in blocks) > 1)
    for block in blocks:
        reader.read(block)
    reader.finish()
    place_unmarked(reader.blocks, reader.marked, options, listing)


def _with_counts_first(lines: list[str], listing: Listing) -> list[str]:
    """Rewrites a deck that is all on one line, and a list in which every line ends like "Owl (4)" or "Owl - 4"."""
    filled = [line for line in lines if line]
    if len(filled) == 1 and card_line(filled[0]) and len(parts := split_cards(filled[0])) > 1:
        listing.warn("the file has one line, so each comma before a count is read as starting a card")
        return parts
    if filled and all(_COUNT_LAST.fullmatch(line) and not card_line(line) for line in filled):
        listing.warn("the number that ends each line is read as its count")
        return [_COUNT_LAST.sub(r"\2\3 \1", line) for line in lines]
    return lines


def _blocks(lines: list[str]) -> list[list[_Line]]:
    """The runs of lines between blank ones, without totals, rules and Arena's name for the deck."""
    lines = _unnumbered([without_bullet(line) for line in lines])
    last = sum(1 for line in lines if (card := card_line(line, True)) and line.startswith(card.rest))
    count_last = 2 * last > sum(1 for line in lines if card_line(line))
    blocks: list[list[_Line]] = [[]]
    for index, text in enumerate(lines):
        about = text.lower() == "about" and lines[index + 1 : index + 2] != [] and lines[index + 1][:5] == "Name "
        if not text:
            blocks.append([])
        elif about or (index and lines[index - 1].lower() == "about" and text.startswith("Name ")):
            continue
        elif text.strip(_DECORATION) and not TOTAL.fullmatch(text):
            rest, marked = (text[found.end() :], True) if (found := _SIDEBOARD_MARK.match(text)) else (text, False)
            card = None if text.startswith(("//", "#")) else card_line(rest, count_last)
            blocks[-1].append(_Line(index + 1, rest, card or (Counted("1", rest) if marked and rest else None), marked))
    return [block for block in blocks if block]


def _unnumbered(lines: list[str]) -> list[str]:
    """Without the 1. 2. 3. of a numbered list."""
    numbers = [int(found[1]) for found in map(_NUMBERED.match, lines) if found]
    if len(numbers) < 2 or numbers != list(range(1, len(numbers) + 1)):
        return [f"{found[1]} {line[found.end() :]}" if (found := _NUMBERED.match(line)) else line for line in lines]
    return [line[found.end() :] if (found := _NUMBERED.match(line)) else line for line in lines]


def _is_comment(line: _Line) -> bool:
    return line.text.startswith(("//", "#"))


def _title(text: str) -> str:
    """A heading without its decoration and its size.

    >>> _title("// Lands (24):")
    'Lands'
    """
    return _SIZE.sub("", text.strip(_DECORATION.replace("[] ", " ")), count=1).strip(_DECORATION)


def _section_of(line: _Line) -> str | None:
    if line.in_sideboard or len(line.text) > 60:
        return None
    title = fold(_title(line.text))
    sized = re.fullmatch(r"(?:\d+ )?(sideboard|maindeck|mainboard|maybeboard)(?: cards)?(?: \d+)?", title)
    return SECTIONS.get(sized[1] if sized else title)


def _is_marked_heading(text: str) -> bool:
    return bool(re.search(r"(:|: \d+|\(\d+( cards?)?\))$", text))


def _doubt_bare_list(names: list[_Line], counted: list[_Line], listing: Listing) -> None:
    prose = [line for line in names if len(line.text.split()) > (5 if line.text[-1:] in ".!?" else 11)]
    code = [line for line in names if re.search(r"://|[{};=]$| = |^[A-Za-z0-9+/]{40,}", line.text)]
    if 2 * len(prose) >= len(names) > 0:
        raise listing.error("this is prose, not a deck: a sentence stands in place of a card", prose[0].number)
    if 2 * len(code) >= len(names) > 0:
        hint = "export the deck as a list of names, such as `4 Lightning Bolt`"
        raise listing.error("not a deck: a link or a code stands in place of a card", code[0].number, hint)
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
    uncounted: list[_Line] = field(default_factory=list)
    doubt: str | None = None
    """A guess about the section, to be told if a card relies on it."""

    def read(self, block: list[_Line]) -> None:
        if self.filled:
            self._end_block()
        self.blocks.append([])
        opening = True
        for index, line in enumerate(block):
            if section := _section_of(line):
                self.section, self.category, self.filled, self.nested, self.doubt = section, None, False, False, None
                self.marked = True
                opening = section not in _APART
            elif self._is_category(line, block, index, opening):
                self._open_category(line)
                opening = False
            elif not _is_comment(line):
                self._add(line)
                opening = False
        if not self.blocks[-1]:
            self.blocks.pop()

    def _end_block(self) -> None:
        self.category = None
        if self.section in _APART or not any(entry.section == MAIN for entry, _ in self.cards):
            self.section = MAIN if self.section in _APART or not self.nested else self.section
        elif self.section != MAIN and not self.nested:
            self.doubt = f"read as more of the {self.section}"

    def _is_category(self, line: _Line, block: list[_Line], index: int, opening: bool) -> bool:
        title = _title(line.text)
        if line.card:
            if not opening or not _TYPES.fullmatch(fold(line.card.rest)) or len(block) < index + 2:
                return False
            below = [other.card for other in block[index + 1 :] if other.card]
            plain = not any(_TYPES.fullmatch(fold(card.rest)) for card in below)
            return plain and numerals.copies(line.card.copies) == sum(numerals.copies(c.copies) or 0 for c in below)
        if line.text.startswith("//"):
            is_short = len(title.split()) <= 4 and ":" not in title
            tight = not line.text.startswith("// ")
            is_named = tight or (is_short and (self.slashed or bool(_TYPES.fullmatch(fold(title)))))
            return opening and is_named and not card_line(title) and ":" not in title and index + 1 < len(block)
        if line.text.startswith("#"):
            return opening and bool(_TYPES.fullmatch(fold(title)))
        if _is_marked_heading(line.text) or _TYPES.fullmatch(fold(title)):
            return True
        follows = block[index + 1 : index + 2]
        return opening and not self.bare and (not follows or bool(follows[0].card) or _is_comment(follows[0]))

    def _open_category(self, line: _Line) -> None:
        if self.section != MAIN and not self.filled and self.section not in _APART:
            self.nested = True
        elif self.section != MAIN and not self.nested:
            self.doubt = None if self.section in _APART else f"read as part of the deck, not the {self.section}"
            self.section = MAIN
        if self.category and not self.filled:
            self._warn_empty_category()
        self.category = line.card.rest if line.card else _title(line.text)
        self.filled, self.marked = False, True

    def _add(self, line: _Line) -> None:
        card = describe(line.card.rest if line.card else line.text)
        if not line.card and not self.bare:
            if numerals.copies(line.text) is not None:
                raise self.listing.error(f"the count {line.text} has no card name", line.number)
            self.uncounted.append(line)
        count = numerals.count(line.card.copies, line.number, self.listing) if line.card else 1
        placed = "sideboard" if line.in_sideboard else card.section
        if self.doubt and not placed and not card.categorised:
            self.listing.warn(
                f"the cards from here are {self.doubt}; a heading above them settles it", line=line.number
            )
        tags = tags_of(card.tags if card.categorised else [self.category or "", *card.tags])
        keep_time()
        entry = Entry(line.number, count, card.name, placed or self.section, {"tags": tags} if tags else {})
        self.cards.append((entry, card))
        self.blocks[-1].append(entry)
        self.listing.entries.append(entry)
        self.filled, self.doubt = True, None
        self.marked = self.marked or line.in_sideboard or card.categorised or bool(card.section)

    def _warn_empty_category(self) -> None:
        self.listing.warn(f"{self.category!r} is read as a heading with no cards; if it is a card, put 1 before it")

    def finish(self) -> None:
        if self.category and not self.filled:
            self._warn_empty_category()
        if self.uncounted:
            shown = some(f"{line.text!r} (line {line.number})" for line in self.uncounted)
            self.listing.warn(f"a line without a count is read as 1 copy: {shown}", line=self.uncounted[0].number)
        if 2 * sum(card.without_set != card.name for _, card in self.cards) > len(self.cards) > 2:
            self.listing.warn("most names end in a code in brackets, which is read as the set and dropped")
            for entry, card in self.cards:
                entry.name = card.without_set
        for section in _APART:
            apart = [entry for entry, _ in self.cards if entry.section == section]
            if (size := sum(entry.count for entry in apart)) > 2:
                fix = "a blank line or a Deck heading ends the section"
                self.listing.warn(f"{size} cards are left out as the {section}; {fix}", line=apart[0].line)
        spelling: dict[str, str] = {}
        for entry, _ in self.cards:
            if isinstance(tags := entry.attributes.get("tags"), tuple):
                entry.attributes["tags"] = tuple(spelling.setdefault(fold(tag), tag) for tag in tags)
        if "tokens" in spelling and not any(card.categorised for _, card in self.cards):
            self.listing.warn("the cards under 'Tokens' are in the deck; to leave them out, head them Maybeboard")
