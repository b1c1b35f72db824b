"""Turns the rows of the quick question into wants."""

import re
from collections.abc import Sequence
from dataclasses import replace

from deckodds import questions
from deckodds.cards import fold
from deckodds.errors import InputError
from deckodds.questions import Asked, Mulligan
from deckodds.questions.conditions import Alike, Condition, Joined, Poker, Want
from deckodds.questions.seen import read_seen
from deckodds.questions.terms import Terms
from deckodds.questions.wants import read_term
from deckodds.web.state import Draft, Question, Wanted
from deckodds.web.work.decks import Source, changed

ANY_HAND = "any of these hands"
CURVE_POINTS = 20
_FEW_KINDS = 12


def cards_seen(question: Question) -> int:
    return _whole(question.seen, "the number of cards drawn")


def curve(seen: int, sizes: range) -> list[int]:
    """The numbers of cards that the curve goes through, among them `seen`."""
    last = min(sizes.stop - 1, max(CURVE_POINTS, seen + seen // 2))
    step = max(1, -(-last // CURVE_POINTS))
    return sorted({seen, *(size for size in range(step, last + 1, step) if size in sizes)})


def asked(question: Question, source: Source) -> Asked:
    """A row that names no card is no want, and a hand with no want is no alternative."""
    deck = changed(source.deck, question.changes)
    named = [group for group in question.groups if group.name.strip()]
    if len({fold(group.name.strip()) for group in named}) < len(named):
        raise InputError("two groups have the same name")
    terms = Terms(deck.deck, {group.name: group.cards for group in named})
    hands = [wants for rows in (question.wants, *question.others) if (wants := _wants(rows, terms))]
    either = Joined(ANY_HAND, "or", tuple(map(_together, hands)))
    wants = [either] if hands[1:] else hands[0] if hands else []
    mulligan, without = _mulligan(question, wants, terms), read_seen(question.without, terms)
    return Asked(replace(deck, warnings=tuple(terms.warnings)), wants, without, mulligan)


def _together(wants: Sequence[Condition]) -> Condition:
    return Joined(", and ".join(want.label for want in wants), "and", tuple(wants)) if wants[1:] else wants[0]


def _mulligan(question: Question, wants: Sequence[Condition], terms: Terms) -> Mulligan | None:
    keep = _wants(question.keep, terms)
    if not (keep or question.mulligans.strip() or question.opening.strip()):
        return None
    times = _whole(question.mulligans, "the number of mulligans")
    opening = _whole(question.opening.strip() or question.seen, "the size of the opening hand")
    return Mulligan(times, keep or wants, opening) if times else None


def _wants(rows: Sequence[Wanted], terms: Terms) -> list[Condition]:
    return [_want(row, terms) for row in rows if row.terms]


def _want(row: Wanted, terms: Terms) -> Condition:
    parts = [read_term(term, terms) for term in row.terms]
    what = " or ".join(row.terms)
    amount, least, most = _amount(row, what)
    want: Condition
    if cards := [part for part in parts if isinstance(part, Want)]:
        want = Want(f"{amount} of {what}", tuple(test for part in cards for test in part.tests), least, most, what)
    if len(cards) < len(parts):
        if parts[1:] and not all(isinstance(part, Poker) for part in parts):
            raise InputError(f"{what} cannot be counted together", hint="give like cards or a run a want of their own")
        want = _pattern(parts, amount, least, most)
    return Joined(f"not ({want.label})", "not", (want,)) if row.how in ("not exactly", "not between") else want


def _pattern(parts: Sequence[Want | Alike | Poker], amount: str, least: int, most: int | None) -> Condition:
    if isinstance(alike := parts[0], Alike):
        words = "of the same" if alike.how == "same" else "in a run by"
        return Alike(f"{amount} {words} {alike.attribute}", alike.how, alike.attribute, least, most)
    hands = [replace(it, label=it.category + " or better" * it.or_better) for it in parts if isinstance(it, Poker)]
    held = Joined(" or ".join(hand.label for hand in hands), "or", tuple(hands)) if hands[1:] else hands[0]
    if most == 0:
        return Joined(f"not ({held.label})", "not", (held,))
    if least != 1:
        raise InputError("the cards make one poker hand", hint="want at least 1 of it, or exactly 0")
    return held


def _amount(row: Wanted, what: str) -> tuple[str, int, int | None]:
    count = _whole(row.count, f"the count of {what}")
    if row.how in ("between", "not between"):
        up_to = _whole(row.up_to, f"the upper count of {what}")
        if up_to < count:
            raise InputError(f"no count is between {count} and {up_to}", hint="put the lower number first")
        return f"{count} to {up_to}", count, up_to
    if row.how in ("exactly", "not exactly"):
        return f"exactly {count}", count, count
    return (f"at least {count}", count, None) if row.how == "at least" else (f"at most {count}", 0, count)


def _whole(text: str, what: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text.strip()):
        raise InputError(f"{what} must be a whole number, 0 or more" if text.strip() else f"{what} is missing")
    return int(text)


def as_draft(question: Question, source: Source) -> Draft:
    """A short list of names is written into the model, where it is easy to change. All of its code is our own."""
    whole = asked(question, source)
    if len(whole.source.deck) <= _FEW_KINDS and not source.reading.types:
        whole = replace(whole, source=questions.written_out(whole.source))
    return Draft(whole.text([cards_seen(question)]), source.files if whole.source.loads else {}, trusted=True)
