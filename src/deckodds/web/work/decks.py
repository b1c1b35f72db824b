"""Reads the quick question's deck, and describes it for the form."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from deckodds import questions
from deckodds.cards import Card, Deck, fold
from deckodds.decks import memory_loader
from deckodds.decks.lines import card_line
from deckodds.decks.listing import Reading
from deckodds.decks.loaders import DeckLoader
from deckodds.decks.naming import is_encoded
from deckodds.errors import InputError, LimitError
from deckodds.files import as_text
from deckodds.questions.patterns import patterns
from deckodds.questions.sources import listed
from deckodds.questions.terms import court
from deckodds.render.deck import deck_contents, deck_size
from deckodds.render.values import shown
from deckodds.web.state import BETWEEN_SHEETS, MOST_TYPED, PASTED_NAME, Question
from deckodds.web.updates import DeckRead
from deckodds.web.wording import for_page
from deckodds.web.work.showing import as_html

MOST_TERMS = 2_000
"""Offered in a list. Any other can be typed."""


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
    options, line = _options(question), question.text.strip()
    if not (question.file or options or "\n" in line or is_encoded(line)):
        return _built_in(questions.from_text(question.text), "a list on one line")
    name, files = _files(question)
    load = _loader(tuple(files.items()))
    source = questions.from_file(name, options, load)
    return Source(source if question.file else _with_cuts(source, question.text), load.read(name, options), files)


def carried(question: Question) -> dict[str, bytes]:
    """What the deck takes from the card index."""
    name, files = _files(question)
    load = memory_loader(files)
    with suppress(InputError):
        load.read(name, _options(question))
    return load.carried()


def _files(question: Question) -> tuple[str, dict[str, bytes]]:
    name = question.file or question.name or PASTED_NAME
    return name, question.files if question.file else question.files | {name: question.text.encode()}


def _options(question: Question) -> dict[str, object]:
    typed = {name: value for name, value in question.reading.items() if value.strip()}
    options: dict[str, object] = dict(typed)
    if "sideboard" in typed:
        options["sideboard"] = typed["sideboard"] == "yes"
    if BETWEEN_SHEETS in typed.get("sheet", ""):
        options["sheet"] = [name.strip() for name in typed["sheet"].split(BETWEEN_SHEETS) if name.strip()]
    if question.types:
        options["types"] = question.types
    return options


def check_length(text: str, hint: str) -> None:
    if len(text) > MOST_TYPED:
        raise LimitError(f"the page takes at most {MOST_TYPED:,} typed characters", hint=hint)


@lru_cache(maxsize=8)
def _loader(files: tuple[tuple[str, bytes], ...]) -> DeckLoader:
    """A loader remembers what it read, and a workbook is slow to read at every keystroke."""
    return memory_loader(dict(files))


def _built_in(source: questions.DeckSource, format: str) -> Source:
    return Source(source, Reading(PASTED_NAME, format, source.deck, {}, source.warnings), {})


def _with_cuts(source: questions.DeckSource, text: str) -> questions.DeckSource:
    """A line such as "0 Bolt" keeps its card, so that wants and groups can still name it."""
    known = {fold(card.name) for card in source.deck} | _tags(source.deck)
    lines = filter(None, (card_line(line.strip()) for line in text.splitlines()))
    cuts = {Card(line.rest): 0 for line in lines if line.copies == "0" and fold(line.rest) not in known}
    return replace(listed(Deck(source.deck | cuts)), warnings=source.warnings) if cuts else source


def changed(source: questions.DeckSource, changes: dict[str, int]) -> questions.DeckSource:
    """With so many copies more or fewer of some names."""
    deck = Deck(source.deck)
    for name, by in changes.items():
        cards = [card for card in deck if card.name == name]
        if len(cards) != 1 or deck[cards[0]] + by < 0:
            why = "several different cards have that name" if cards[1:] else "the deck has too few of it"
            raise InputError(f"the count of {name!r} cannot change by {by:+,}: {why}", hint="remove that change")
        deck[cards[0]] += by
    return listed(deck) if changes else source


def opened(name: str, data: bytes) -> Question:
    """A list of several lines goes into the text box, where it can be corrected, if the box would not harm it."""
    with suppress(UnicodeError):
        text, guessed = as_text(data)
        text = text.replace("\r\n", "\n")
        if not guessed and len(text) <= MOST_TYPED and not {"\0", "\r"} & set(text) and "\n" in text.strip():
            return Question(text=text, name=name)
    return Question(file=name, files={name: data})


def described(source: Source) -> DeckRead:
    deck, reading = source.deck.deck, source.reading
    left_out = "".join(f"; {copies:,} in {section} left out" for section, copies in reading.left_out.items())
    return DeckRead(
        summary=deck_size(reading) + left_out,
        html=as_html(list(deck_contents(reading))),
        warnings=list(map(for_page, reading.warnings)),
        counts=list(deck.by_name().items())[:MOST_TERMS],
        terms=[*court(deck), *dict.fromkeys(_terms(deck))][:MOST_TERMS],
        patterns=list(patterns(deck)),
        types=reading.types,
    )


def _tags(deck: Deck) -> set[str]:
    return {fold(tag) for card in deck for _, value in card.attributes if isinstance(value, tuple) for tag in value}


def _terms(deck: Deck) -> Iterator[str]:
    """Each name, each value of each attribute, and a range of each number. The shorter list comes first."""
    values: dict[str, dict[object, None]] = {}
    for card in deck:
        for attribute, value in card.attributes:
            values.setdefault(attribute, {}).update(dict.fromkeys(value if isinstance(value, tuple) else [value]))
    tags = _tags(deck)
    names = [f"name:{card.name}" if fold(card.name) in tags else card.name for card in deck]
    attributes = []
    for attribute, known in values.items():
        attributes += [f"{attribute}:{('yes' if v else 'no') if isinstance(v, bool) else shown(v)}" for v in known]
        if len(numbers := sorted(value for value in known if type(value) is int)) > 2:
            attributes.append(f"{attribute}:{numbers[0]}..{numbers[len(numbers) // 2]}")
    for terms in sorted((names, attributes), key=len):
        yield from terms
