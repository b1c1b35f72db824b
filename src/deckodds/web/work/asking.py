"""Turns the quick question into a model."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from deckodds import questions
from deckodds.cards import Deck, fold
from deckodds.decks import memory_loader
from deckodds.decks.listing import Reading
from deckodds.decks.loaders import DeckLoader
from deckodds.errors import InputError, LimitError
from deckodds.render.deck import deck_contents, deck_size
from deckodds.render.values import shown
from deckodds.web.state import MOST_TYPED, PASTED_NAME, Draft, Question, Wanted
from deckodds.web.updates import DeckRead
from deckodds.web.work.showing import as_html

MOST_TERMS = 2_000
"""Offered in a list. Any other can be typed."""
CURVE_POINTS = 20
_FEW_KINDS = 12
_COURT = {"aces": [14], "kings": [13], "queens": [12], "jacks": [11], "face cards": [11, 12, 13]}


class Source(NamedTuple):
    """The question's deck."""

    deck: questions.DeckSource
    reading: Reading
    files: dict[str, bytes]


def read_deck(question: Question) -> Source:
    if question.standard:
        return _built_in(questions.standard(), "the standard deck")
    if not (question.file or question.text.strip()):
        raise InputError("there is no deck yet", hint="type lines such as “24 Land”, or drop a deck file on the page")
    if not question.file:
        check_length(question.text, "drop it on the page as a file")
    options: dict[str, object] = {name: value for name, value in question.reading.items() if value.strip()}
    if "sideboard" in options:
        options["sideboard"] = options["sideboard"] == "yes"
    if question.types:
        options["types"] = question.types
    if not (question.file or options or "\n" in question.text.strip()):
        return _built_in(questions.from_text(question.text), "a list on one line")
    name = question.file or PASTED_NAME
    files = question.files if question.file else question.files | {name: question.text.encode()}
    load = _loader(tuple(files.items()))
    return Source(questions.from_file(name, options, load), load.read(name, options), files)


def check_length(text: str, hint: str) -> None:
    if len(text) > MOST_TYPED:
        raise LimitError(f"the page takes at most {MOST_TYPED:,} typed characters", hint=hint)


@lru_cache(maxsize=4)
def _loader(files: tuple[tuple[str, bytes], ...]) -> DeckLoader:
    """A loader remembers what it read, and a workbook is slow to read at every keystroke."""
    return memory_loader(dict(files))


def _built_in(source: questions.DeckSource, format: str) -> Source:
    return Source(source, Reading(PASTED_NAME, format, source.deck, {}, source.warnings), {})


def described(question: Question, reading: Reading) -> DeckRead:
    left_out = "".join(f"; {copies:,} in {section} left out" for section, copies in reading.left_out.items())
    names = list(reading.counts)[:MOST_TERMS]
    terms = [*_court(question, reading.deck), *dict.fromkeys(_terms(reading.deck))][:MOST_TERMS]
    contents = as_html(list(deck_contents(reading)))
    return DeckRead(deck_size(reading) + left_out, contents, reading.warnings, names, terms, reading.types)


def _terms(deck: Deck) -> Iterator[str]:
    """Each name, and each value of each attribute. The shorter of the two lists comes first."""
    values: dict[str, dict[object, None]] = {}
    tags: set[str] = set()
    for card in deck:
        for attribute, value in card.attributes:
            values.setdefault(attribute, {}).update(dict.fromkeys(value if isinstance(value, tuple) else [value]))
            tags.update(map(fold, value) if isinstance(value, tuple) else ())
    names = [f"name:{card.name}" if fold(card.name) in tags else card.name for card in deck]
    attributes = [
        f"{attribute}:{('yes' if value else 'no') if isinstance(value, bool) else shown(value)}"
        for attribute, known in values.items()
        for value in known
    ]
    for terms in sorted((names, attributes), key=len):
        yield from terms


def cards_seen(question: Question) -> int:
    return _whole(question.seen, "the number of cards drawn")


def curve(seen: int, deck: Deck) -> list[int]:
    """The numbers of cards that the curve goes through, among them `seen`."""
    last = min(sum(deck.values()), max(CURVE_POINTS, seen + seen // 2))
    step = -(-last // CURVE_POINTS)
    return sorted({seen, *range(step, last + 1, step)})


def wants(question: Question, deck: Deck) -> list[questions.Want]:
    """Those that name a card. A row that is still empty is no want."""
    named = [group for group in question.groups if group.name.strip()]
    if len({fold(group.name.strip()) for group in named}) < len(named):
        raise InputError("two groups have the same name")
    groups = _court(question, deck) | {group.name: group.cards for group in named}
    return [_want(wanted, deck, groups) for wanted in question.wants if wanted.terms]


def _court(question: Question, deck: Deck) -> dict[str, list[str]]:
    """The groups that come with the standard deck."""
    ranks = _COURT.items() if question.standard else ()
    return {group: [card.name for card in deck if card.get("rank") in among] for group, among in ranks}


def _want(wanted: Wanted, deck: Deck, groups: dict[str, list[str]]) -> questions.Want:
    parts = [questions.parse_want(term, deck, groups) for term in wanted.terms]
    for term, part in zip(wanted.terms, parts, strict=True):
        if (part.least, part.most) != (1, None):
            raise InputError(f"{term!r} holds a count", hint="name only the cards there, and put the count beside them")
    what = " or ".join(wanted.terms)
    count = _whole(wanted.count, f"the count of {what}")
    amount = f"{wanted.how} {count}"
    bounds = {"at least": (count, None), "at most": (0, count)}.get(wanted.how, (count, count))
    if wanted.how == "between":
        up_to = _whole(wanted.up_to, f"the upper count of {what}")
        if up_to < count:
            raise InputError(f"no count is between {count} and {up_to}", hint="put the lower number first")
        amount, bounds = f"{count} to {up_to}", (count, up_to)
    return questions.Want(f"{amount} of {what}", tuple(test for part in parts for test in part.tests), *bounds)


def _whole(text: str, what: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text.strip()):
        raise InputError(f"{what} must be a whole number, 0 or more" if text.strip() else f"{what} is missing")
    return int(text)


def as_draft(question: Question, source: Source) -> Draft:
    """A short list of names is written into the model, where it is easy to change."""
    deck = source.deck
    if len(deck.deck) <= _FEW_KINDS and not source.reading.types:
        deck = questions.written_out(deck)
    text = questions.write_model(deck, wants(question, deck.deck), [cards_seen(question)])
    return Draft(text, source.files if deck is source.deck else {})
