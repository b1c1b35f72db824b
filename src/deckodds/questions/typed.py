"""Reads a question that is typed as texts, against one deck or several."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from deckodds.cards import Deck, fold
from deckodds.decks.lines import TYPES
from deckodds.decks.listing import some
from deckodds.decks.options import how_to_get_types
from deckodds.errors import InputError
from deckodds.questions.asked import Asked
from deckodds.questions.compare import about
from deckodds.questions.conditions import Alike, Condition, Match, Want, simple_parts
from deckodds.questions.seen import read_seen
from deckodds.questions.sources import DeckSource
from deckodds.questions.terms import Groups, Terms, UnknownTerm
from deckodds.questions.wants import read_want
from deckodds.questions.writer import Mulligan
from deckodds.render.values import shown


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
        except UnknownTerm:
            if len(sources) == 1:
                raise
            with about(name):
                asked[name] = _ask(typed, replace(source, deck=Deck(every | source.deck)), source.deck)
    return asked


def _ask(typed: Typed, source: DeckSource, own: Deck) -> Asked:
    terms = Terms(source.deck, typed.groups)
    wants, keep = ([read_want(text, terms) for text in texts] for texts in (typed.wants, typed.keep))
    lacking = some(absent := dict.fromkeys(_lacking([*wants, *keep], own)), 20)
    is_bare = source.loads and not any(card.attributes for card in own)
    lacks_type = any(TYPES.fullmatch(fold(name).removesuffix("s") + "s") for name in absent)
    types = f"; {how_to_get_types()}" * (is_bare and lacks_type)
    doubts = [*terms.warnings, *[f"no card is {lacking}, so that counts as 0{types}"] * bool(lacking)]
    mulligan = Mulligan(typed.mulligans, keep or wants, typed.opening) if typed.mulligans else None
    without = read_seen(typed.without, terms)
    return Asked(replace(source, warnings=(*source.warnings, *doubts)), wants, without, mulligan)


def _lacking(wants: Sequence[Condition], deck: Deck) -> Iterator[str]:
    """What the wants name and the deck lacks. Lacking a whole attribute is an error: the deck then does not say."""
    known = {"name", *(name for card in deck for name, _ in card.attributes)}
    for part in simple_parts(*wants):
        for test in part.tests if isinstance(part, Want) else [part] if isinstance(part, Alike) else ():
            if test.attribute not in known:
                raise InputError(f"no card has the attribute {test.attribute!r}, which {part.label!r} asks about")
            if isinstance(test, Match) and not isinstance(test.values[0], bool) and not any(map(test.holds, deck)):
                yield f"{test.attribute}:" * (test.attribute != "name") + shown(test.values[0])
