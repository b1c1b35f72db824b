"""Reads a question that is typed as texts, against one deck or several."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from deckodds.cards import Deck, fold
from deckodds.errors import InputError
from deckodds.questions.asked import Asked
from deckodds.questions.compare import about
from deckodds.questions.conditions import Alike, Condition, Want, simple_parts
from deckodds.questions.seen import read_seen
from deckodds.questions.sources import DeckSource
from deckodds.questions.terms import Groups, Terms, UnknownTerm
from deckodds.questions.wants import read_want
from deckodds.questions.writer import Mulligan


class Typed(NamedTuple):
    wants: Sequence[str]
    groups: Groups
    without: str
    mulligans: int
    keep: Sequence[str]
    opening: int


def read_groups(texts: Sequence[str]) -> Groups:
    """
    >>> read_groups(["cheap = Bolt | cost<=1"])
    {'cheap': ['Bolt', 'cost<=1']}
    """
    groups: dict[str, list[str]] = {}
    for text in texts:
        name, _, members = (part.strip() for part in text.partition("="))
        if not (name and members):
            raise InputError(f"the group {text[:80]!r} is not NAME=CARDS", hint='for example "lands=Island|Swamp"')
        if fold(name) in map(fold, groups):
            raise InputError(f"two groups are named {name!r}")
        groups[name] = [member.strip() for member in members.split("|")]
    return groups


def ask_each(typed: Typed, sources: Mapping[str, DeckSource]) -> dict[str, Asked]:
    """A want may name a card that only some of the decks hold. The others then have no copies of it, and say so."""
    every = Deck({card: 0 for source in sources.values() for card in source.deck})
    asked = {}
    for name, source in sources.items():
        try:
            with about(name, len(sources) > 1):
                asked[name] = _ask(typed, source, source.deck)
        except UnknownTerm as lacking:
            if len(sources) == 1:
                raise
            warnings = (*source.warnings, f"{lacking.message}, so that counts as 0 there")
            with about(name):
                asked[name] = _ask(
                    typed, replace(source, deck=Deck(every | source.deck), warnings=warnings), source.deck
                )
    return asked


def _ask(typed: Typed, source: DeckSource, own: Deck) -> Asked:
    terms = Terms(source.deck, typed.groups)
    wants, keep = ([read_want(text, terms) for text in texts] for texts in (typed.wants, typed.keep))
    _check_attributes([*wants, *keep], own)
    mulligan = Mulligan(typed.mulligans, keep or wants, typed.opening) if typed.mulligans else None
    without = read_seen(typed.without, terms)
    return Asked(replace(source, warnings=(*source.warnings, *terms.warnings)), wants, without, mulligan)


def _check_attributes(wants: Sequence[Condition], deck: Deck) -> None:
    """A list without types does not hold no lands. It does not say."""
    known = {"name", *(name for card in deck for name, _ in card.attributes)}
    for part in simple_parts(*wants):
        for test in part.tests if isinstance(part, Want) else [part] if isinstance(part, Alike) else ():
            if test.attribute not in known:
                raise InputError(f"no card has the attribute {test.attribute!r}, which {part.label!r} asks about")
