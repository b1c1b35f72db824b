"""Cuts a list into the blocks between its blank lines, and finds where its lines have their counts."""

import re
from collections import Counter

from deckodds.decks.lines import (
    DECORATION,
    TOTAL,
    TYPES,
    Counted,
    Line,
    card_line,
    section_named,
    split_cards,
    without_bullet,
)
from deckodds.decks.listing import Listing
from deckodds.decks.numerals import runs_on
from deckodds.decks.options import Options, setting

_SIDEBOARD_MARK = re.compile(r"SB: ?", re.IGNORECASE)
_NUMBERED = re.compile(r"(\d{1,6})[.)] ")
_BRACKETED = re.compile(r"\((-?\d{1,6}(?:\.\d+)?)\) ")
_MARKED_LAST = re.compile(r"(.+?)(?: \((\d+)\)| [-–] (\d+)|: (\d+))")
_PLAIN_LAST = re.compile(r"(.*[^-–:,;=|*]) (-?(?:0|[1-9]\d{0,5}))")
_DETAIL = re.compile(
    r"((deck ?)?(name|title)|author|creator|format|date|description|source|url|event|player) ?: ?\S.*"
    r"|(created|built|exported) (by|with|from|on) .+",
    re.IGNORECASE,
)


def blocks_of(lines: list[str], options: Options, listing: Listing) -> list[list[Line]]:
    filled = [line for line in lines if line]
    is_one_line = not options.quantity_column and len(filled) == 1 and card_line(filled[0])
    if is_one_line and len(parts := split_cards(filled[0])) > 1:
        listing.warn("the file has one line, so each comma before a count is read as starting a card")
        lines = parts
    blocks = _blocks(_uncommented(lines, listing))
    if options.quantity_column:
        for line in (line for block in blocks for line in block if not line.in_sideboard):
            line.card = None
    elif not any(line.card for block in blocks for line in block):
        _count_last(blocks, listing)
    return blocks


def is_comment(line: Line) -> bool:
    return line.text.startswith(("//", "#"))


def section_of(line: Line) -> str | None:
    return None if line.in_sideboard else section_named(line.text)


def is_marked_heading(text: str) -> bool:
    return bool(re.search(r"(:|: \d+|\(\d+( cards?)?\))$", text))


def _uncommented(lines: list[str], listing: Listing) -> list[str]:
    """Without what stands between a line that starts with /* and one that ends with */."""
    kept, start = [*lines], None
    for index, line in enumerate(lines):
        if start is None and line.startswith("/*") and "*/" not in line:
            start = index
        elif start is not None and line.endswith("*/"):
            if any(map(card_line, lines[start : index + 1])):
                listing.warn(f"skipped as a comment, down to line {index + 1}", line=start + 1)
                kept[start : index + 1] = ["-"] * (index + 1 - start)
            start = None
    return kept


def _blocks(lines: list[str]) -> list[list[Line]]:
    """The runs of lines between blank ones, without totals, rules and the details above the cards."""
    lines = _unnumbered(_unnumbered([without_bullet(line) for line in lines], _NUMBERED, 2), _BRACKETED, 3)
    last = sum(1 for line in lines if (card := card_line(line, True)) and line.startswith(card.rest))
    counted = [index for index, line in enumerate(lines) if card_line(line)]
    blocks: list[list[Line]] = [[]]
    for index, text in enumerate(lines):
        about = text.lower() == "about" and lines[index + 1 : index + 2] != [] and lines[index + 1][:5] == "Name "
        about = about or (index > 0 and lines[index - 1].lower() == "about" and text.startswith("Name "))
        is_detail = counted and index < counted[0] and _DETAIL.fullmatch(text) and not is_marked_heading(text)
        if not text:
            blocks.append([])
        elif text.strip(DECORATION) and not (about or is_detail or TOTAL.fullmatch(text)):
            text = "Sideboard" if _SIDEBOARD_MARK.fullmatch(text) else text
            rest, marked = (text[found.end() :], True) if (found := _SIDEBOARD_MARK.match(text)) else (text, False)
            card = None if text.startswith(("//", "#")) else card_line(rest, 2 * last > len(counted))
            blocks[-1].append(Line(index + 1, rest, card or (Counted("1", rest) if marked else None), marked))
    return [block for block in blocks if block]


def _unnumbered(lines: list[str], mark: re.Pattern[str], least: int) -> list[str]:
    """Without the 1. 2. 3. of a numbered list, which may start again under a heading. Other such numbers are counts."""
    marks = [mark.match(line) for line in lines]
    previous, longest = 0, 0
    for index, found in enumerate(marks):
        if found:
            previous = 1 if found[1] == "1" and not (index and marks[index - 1]) else previous + 1
            longest = max(longest, previous)
            if found[1] != str(previous):
                longest = 0
                break
    return [
        line if not found else line[found.end() :] if longest >= least else f"{found[1]} {line[found.end() :]}"
        for line, found in zip(lines, marks, strict=True)
    ]


def _count_last(blocks: list[list[Line]], listing: Listing) -> None:
    """Finds the counts of a list in which every card ends like "Owl (4)", "Owl - 4" or "Owl 4"."""
    plain = [[line for line in block if not is_comment(line) and not section_of(line)] for block in blocks]
    lines = [line for block in plain for line in block]
    has_sections = any(section_of(line) for block in blocks for line in block)
    headings = {block[0].number for block in plain if block}
    headings |= {line.number for line in lines if is_marked_heading(line.text) or TYPES.fullmatch(line.text.lower())}
    for pattern in (_MARKED_LAST, _PLAIN_LAST):
        ends = {line.number: found for line in lines if (found := pattern.fullmatch(line.text))}
        cards = {number: Counted(found[found.lastindex or 0], found[1]) for number, found in ends.items()}
        if (
            not cards
            or 2 * len(cards) < len(lines)
            or any(line.number not in headings for line in lines if line.number not in cards)
        ):
            continue
        if pattern is _PLAIN_LAST and (
            len(lines) == 2 * len(cards) == 2 or _are_ranks([*cards.values()], has_sections)
        ):
            return
        for line in lines:
            line.card = cards.get(line.number)
        fix = setting("quantity_column", "none")
        listing.warn("the number that ends each line is read as its count; if it is part of the name, use ", fix)
        return


def _are_ranks(cards: list[Counted], has_sections: bool) -> bool:
    """Whether the numbers are parts of names: they run 1, 2, 3..., or few names go with many, as suits do."""
    ranks = Counter(card.rest for card in set(cards))
    is_grid = len(cards) > 3 and 2 * sum(n for n in ranks.values() if n > 1) >= len(cards) and not has_sections
    return runs_on([int(card.copies) for card in cards]) or is_grid
