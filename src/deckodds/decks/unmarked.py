"""Guesses about cards that start outside the deck although nothing in the list says so."""

import re

from deckodds.decks.doubts import USUAL_SIZES
from deckodds.decks.listing import MAIN, Entry, Listing, size, some
from deckodds.decks.options import Options, setting

_ONE_PIECE = re.compile(r"[A-Z]{1,4}\d{0,2}-\d{3}(?!\d)")
_CODE = re.compile(r"(?=.*\d)[A-Z][A-Z0-9]*([_-][A-Za-z0-9]+)+")
_DIGIMON = re.compile(r"mon\b.* (BT|EX|ST)\d+-\d+$")


def place_unmarked(blocks: list[list[Entry]], marked: bool, options: Options, listing: Listing) -> None:
    """Find a leader, a commander or a sideboard from the sizes of the blocks between blank lines."""
    entries = listing.entries
    has_code = _ONE_PIECE.search if size(entries) == 51 and entries[0].count == 1 else _ONE_PIECE.match
    has_codes = bool(entries) and all(has_code(entry.name) for entry in entries)
    if options.game == "one-piece" or (options.game is None and has_codes):
        listing.format = "One Piece list"
        _place_leader(options, listing)
    elif options.sideboard is False or any(entry.section == "sideboard" for entry in entries):
        return
    elif options.sideboard:
        if len(blocks) < 2:
            raise listing.error("a sideboard was asked for, but no blank line sets one apart")
        _move(blocks[-1], "sideboard")
    elif len(blocks) > 1:
        _place_last_block(blocks, marked, listing)
    if options.game is None and not has_codes:
        _doubt_codes(listing)
    if options.game is None and 2 * sum(1 for entry in entries if _DIGIMON.search(entry.name)) > len(entries):
        check_eggs(listing)


def check_eggs(listing: Listing) -> None:
    """Some sites mix a Digimon deck's eggs in with its 50 cards."""
    main = [entry for entry in listing.entries if entry.section == MAIN]
    if 50 < size(main) <= 55 and all(entry.section != "eggs" for entry in listing.entries):
        cause = f"a Digimon deck is 50 cards, so eggs are mixed in, unmarked, with the {size(main)} that start"
        listing.insist(cause, main[0].line, "put the eggs under `// Egg Deck`")


def _place_leader(options: Options, listing: Listing) -> None:
    entries = listing.entries
    if not entries or any(entry.section != MAIN for entry in entries):
        return
    is_leader = entries[0].count == 1 and size(entries) == 51
    if is_leader:
        _move(entries[:1], "leader")
    if options.game is None and is_leader:
        fix = "settle it with ", setting("game", "one-piece"), " or as other"
        listing.warn(f"{entries[0].name!r} is read as the Leader, outside the 50 cards; ", *fix, line=entries[0].line)
    elif not is_leader and entries[0].count == 1:
        listing.warn("no Leader is left out, because the first line is not followed by exactly 50 cards")


def _place_last_block(blocks: list[list[Entry]], marked: bool, listing: Listing) -> None:
    last = blocks[-1]
    above, below = sum(map(size, blocks[:-1])), size(last)
    fits = above >= 40 and 0 < below <= 15
    keep = setting("sideboard", False)
    if fits and not marked and len(blocks) == 2:
        if below <= 2 and above + below == 100:
            _move(last, "commander")
            what = f"{some(repr(entry.name) for entry in last)} after the blank line is read as the commander"
        else:
            _move(last, "sideboard")
            what = f"the {below} cards after the blank line are read as a sideboard"
        listing.warn(f"{what} and left out; to keep all in the deck, use ", keep, line=last[0].line)
    elif not marked or (fits and last[0].section == MAIN and _lacks_heading(blocks)):
        doubt = f"blank lines are read as spacing, so the last {below} cards are in the deck"
        listing.warn(doubt, "; settle it with ", keep, " or ", setting("sideboard", True), line=last[0].line)


def _lacks_heading(blocks: list[list[Entry]]) -> bool:
    """Whether the last block has none, where the blocks before it are the deck's, or make a whole one."""
    drawn = size(entry for block in blocks[:-1] for entry in block if entry.section == MAIN)
    return not blocks[-1][0].attributes and (blocks[0][0].section == MAIN or drawn in USUAL_SIZES)


def _doubt_codes(listing: Listing) -> None:
    entries = listing.entries
    single = [entry for entry in entries if entry.count == 1]
    if single and len(entries) > len(single) and all(e.section == MAIN and _CODE.fullmatch(e.name) for e in entries):
        doubt = (
            f"the cards are named by codes, so {single[0].name!r} may be a hero or leader that starts outside the deck"
        )
        listing.warn(f"{doubt}; if it is, put it under the heading Leader", line=single[0].line)


def _move(entries: list[Entry], section: str) -> None:
    for entry in entries:
        entry.section = section
