"""Files that hold several decks, which are never added up."""

import re
from collections.abc import Sequence
from itertools import pairwise

from deckodds.advice import Phrase
from deckodds.cards import fold
from deckodds.decks import codes, limits, numerals
from deckodds.decks.lines import card_line, describe, section_named, without_bullet
from deckodds.decks.listing import MAIN, Listing
from deckodds.decks.options import Options, setting

_OPENERS = r"about|(// ?)?name ?:.*|\[metadata\]|#main|hero: .+|// ?digimon deck ?list|pok[eé]mon: ?\d+|leaders"
"""Lines that a deck has once, at its top."""
_TITLES = {r"#(?!#).*": 20, r"##(?!#).*": 20, r"###.*": 20, r"[-=_*~]{3,}.*": 20, r"//.*": 40, r"[^\W\d].*": 40, "": 40}
"""Lines that may set decks apart, and the least size of two like blocks that shows that they do."""


def picked(starts: Sequence[int], options: Options, listing: Listing, which: str = "", guessed: bool = False) -> int:
    """Which deck is read, from 0. `starts` has the line of each."""
    if options.pick is None and len(starts) > 1:
        hint = Phrase("read one of them with ", setting("pick", 1))
        hint = (
            Phrase(hint, ", or, if they are parts of one, all with ", setting("unclear", "keep")) if guessed else hint
        )
        raise listing.error(f"there are {len(starts)} decks in one file{which}: the second starts", starts[1], hint)
    if (options.pick or 1) > len(starts):
        raise listing.error(f"there is no deck {options.pick}: the file holds {len(starts)}")
    listing.picked = True
    return (options.pick or 1) - 1


def one_deck(lines: list[str], options: Options, listing: Listing) -> range:
    """The indexes of the lines of the deck that is to be read."""
    marked = _opened(lines) or _closed(lines)
    bounds = [0, *(marked if marked or options.unclear == "keep" else _alike(lines)), len(lines)]
    chosen = picked([start + 1 for start in bounds[:-1]], options, listing, guessed=not marked)
    return range(bounds[chosen], bounds[chosen + 1])


def _opened(lines: list[str]) -> list[int]:
    found: dict[str, list[int]] = {}
    opener = re.compile(_OPENERS, re.IGNORECASE)
    last_card = -1
    for index, line in enumerate(lines):
        if opener.fullmatch(line):
            same = found.setdefault(line.lower().partition(":")[0], [])
            same += [index] if not same or last_card > same[-1] else []
        elif re.search(r"^\W{0,2}x?\d|\d$", line):
            last_card = index
    return next((indexes[1:] for indexes in found.values() if len(indexes) > 1), [])


def _closed(lines: list[str]) -> list[int]:
    """A code ends its deck, so the next starts at its title, or else its first card or its own code."""
    code = re.compile(f"{codes.LINK}|{codes.CODE}", re.IGNORECASE)
    ends = [index for index, line in enumerate(lines) if code.fullmatch(line)]
    start = re.compile(r"###|# ?\d+x ")
    return [next((n for n in range(end + 1, last) if start.match(lines[n])), last) for end, last in pairwise(ends)]


def _alike(lines: list[str]) -> list[int]:
    """Blocks between titles of one style, of which two have the same total and a name in common, or are headed Deck."""
    cards = [card_line(without_bullet(line)) if len(line) <= limits.LINE_LENGTH else None for line in lines]
    counts = [
        (card and line[0] not in "#/" and numerals.copies(card.copies)) or 0
        for line, card in zip(lines, cards, strict=True)
    ]
    if sum(counts) < 40:
        return []
    others = {index: section_named(line) for index, line in enumerate(lines) if not counts[index]}
    styles = [(mains := [index for index, section in others.items() if section == MAIN], 30)]
    for pattern, least in _TITLES.items():
        styles.append(([n for n, section in others.items() if not section and re.fullmatch(pattern, lines[n])], least))
    for titles, least in styles:
        blocks: dict[int, list[int]] = {}
        for start, end in pairwise([0, *titles, len(lines)] if titles else []):
            section = MAIN
            if held := [n for n in range(start, end) if (section := others.get(n) or section) == MAIN and counts[n]]:
                blocks[start] = held
        totals = {start: sum(counts[n] for n in held) for start, held in blocks.items()}
        large = [start for start, total in totals.items() if total >= least]
        seen: dict[object, set[str]] = {}
        for start in large if len(large) > 1 else ():
            names = {fold(describe(card.rest).name) for n in blocks[start] if (card := cards[n])}
            if names & seen.setdefault(totals[start], set()) or (titles is mains and start in mains[1:]):
                return [next(n for n in range(each, len(lines)) if lines[n]) for each in large[1:]]
            seen[totals[start]] |= names
    return []
