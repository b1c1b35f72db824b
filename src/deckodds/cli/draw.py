"""`deckodds draw`"""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from deckodds import questions
from deckodds.cli.deck import STDIN, TYPED, read_files, reading_options
from deckodds.cli.output import complain, print_text
from deckodds.cli.session import Session, session_options
from deckodds.decks import folder_loader, memory_loader
from deckodds.decks.naming import is_encoded, is_file_name
from deckodds.decks.options import how_to_get_types
from deckodds.errors import InputError
from deckodds.files import write_whole
from deckodds.questions import compare
from deckodds.questions.chances import chances
from deckodds.questions.terms import UnknownTerm
from deckodds.questions.typed import Typed, ask_each, read_groups
from deckodds.results import Sweep
from deckodds.runs.literals import read_values

_COUNTED = re.compile(r"\s*-?[xX]?\d[\d.,]*[xX]?\s|.*\s[xX]\d+\s*$", re.DOTALL)


@click.command()
@click.argument("cards")
@click.option(
    "--deck", required=True, metavar="DECK", help='A deck file, a text such as "24 Land, 36 Spell", or standard.'
)
@click.option("--want", "wants", multiple=True, metavar="WANT", help='Such as "Land=3..4" or "Bolt|type:trap>=2".')
@click.option("--group", "groups", multiple=True, metavar="NAME=CARDS", help='For wants, as in "lands=Island|Swamp".')
@click.option("--without", multiple=True, metavar="CARDS", help='Take out the cards already seen: "2 Land, Bolt".')
@click.option("--mulligans", type=click.IntRange(0), metavar="N", help="Redraw the opening hand up to N times.")
@click.option("--keep", multiple=True, metavar="WANT", help="What ends the mulligans. The default is all the wants.")
@click.option("--opening", type=click.IntRange(0), metavar="N", help="Its size. The default is the least of CARDS.")
@click.option("--compare", "others", multiple=True, metavar="DECK", help="Ask this deck too, and show the differences.")
@click.option("--swap", is_flag=True, help="Find the exchange of one card for another that helps the wants most.")
@click.option("--swap-in", metavar="DECK", help="The same, with further cards that may come in.")
@click.option("--show-model", is_flag=True, help="Print the model instead of answering it.")
@reading_options
@session_options
def draw(
    cards: str,
    deck: str,
    wants: Sequence[str],
    groups: Sequence[str],
    without: Sequence[str],
    mulligans: int | None,
    keep: Sequence[str],
    opening: int | None,
    others: Sequence[str],
    swap: bool,
    swap_in: str | None,
    show_model: bool,
    reading: dict[str, Any],
    session: Session,
) -> None:
    """Ask about a hand without writing a model.

    CARDS is how many are drawn: 7, or 7..12 for a curve. A want names a card, a tag or attribute:value, with | for
    any of several, and then >=n, <=n, =n or =lo..hi; alone it means at least one. Like cards are same:rank>=2,
    run:rank>=3 or "poker:flush or better". Join wants with and, or, not and brackets. With no want, each card's
    chances are shown. For any other question, start a model from --show-model.
    """
    seen = _seen(cards)
    if mulligans is None and (keep or opening is not None):
        raise InputError("--keep and --opening need --mulligans", hint="for example --mulligans 2")
    if others and (show_model or not wants):
        raise InputError("a model has one deck, so leave out --compare" if show_model else "--compare needs a --want")
    swap = swap or swap_in is not None
    if swap and (others or show_model or not wants or len(seen) > 1):
        raise InputError("--swap needs a --want and one number of cards, and no --compare or --show-model")
    opening = min(seen) if opening is None else opening
    typed = Typed(wants, read_groups(groups), ",".join(without), mulligans or 0, keep, opening)
    sources = _sources([deck, *others], reading, portable=show_model)
    if swap_in is not None:
        own, spare = sources[deck], _source(swap_in, reading, portable=False)
        sources[deck] = replace(own, deck=own.deck.listing(spare.deck), warnings=(*own.warnings, *spare.warnings))
    try:
        asked = ask_each(typed, sources)
    except UnknownTerm as error:
        hints = [error.hint or "", "--group gives one name to several cards"]
        hints += [how_to_get_types()] * (error.lacks_types and not _is_written(deck))
        raise InputError(error.message, hint="\n      ".join(hints)) from None
    first = next(iter(asked.values()))
    for warning in first.source.warnings if show_model or swap else ():
        complain(f"warning: {warning}")
    if swap:
        from deckodds.cli.optimize import show_search

        model, deck_alone = first.model(seen, name="swap")
        return show_search(session, model, {}, params=deck_alone, maximize=f"ask:{first.label}", swap="swap")
    if show_model:
        text = first.text(seen)
        return write_whole(session.output, text.encode()) if session.output else print_text(text)
    with session.working() as options:
        results = _answers(asked, seen, options)
    if others:
        fields = {"differences": compare.difference_fields(results)}
        return session.show(compare.as_one(results), body=list(compare.comparison(results)), fields=fields)
    (only,) = results.values()
    session.show(only, body=None if wants else list(chances(only, first.deck)))


def _answers(asked: Mapping[str, questions.Asked], seen: list[int], options: dict[str, Any]) -> dict[str, Sweep]:
    """Several decks share the time limit evenly."""
    limit = options["time_limit"] and options["time_limit"] / len(asked)
    results = {}
    for name, each in asked.items():
        with compare.about(name, len(asked) > 1):
            found = each.answer(seen, **options | {"time_limit": limit})
        doubts = (*dict.fromkeys(each.source.warnings + found.warnings),)
        doubts = tuple(f"{name}: " * (len(asked) > 1 and not doubt.startswith(f"{name}:")) + doubt for doubt in doubts)
        results[name] = Sweep(replace(result, warnings=doubts) for result in found)
    return results


def _seen(cards: str) -> list[int]:
    try:
        values = read_values(cards, 0)
    except InputError:
        values = []
    seen = [value for value in values if type(value) is int and value >= 0]
    if not seen or len(seen) < len(values):
        raise InputError(f"{cards[:40]!r} is not a number of cards", hint="write 7, or 7..12 for a curve")
    return list(dict.fromkeys(seen))


def _sources(decks: Sequence[str], reading: dict[str, Any], portable: bool) -> dict[str, questions.DeckSource]:
    """The options for reading hold for each deck that is a file."""
    if len(set(decks)) < len(decks):
        raise InputError("--compare names a deck that is already asked about")
    if reading and all(map(_is_written, decks)):
        raise InputError("the options for reading a file need --deck to be a file")
    return {deck: _source(deck, reading, portable) for deck in decks}


def _is_written(deck: str) -> bool:
    is_list = _COUNTED.match(deck) and not is_file_name(deck)
    return not os.path.isfile(deck) and bool(deck.lower() == "standard" or is_list)


def _source(deck: str, reading: dict[str, Any], portable: bool) -> questions.DeckSource:
    """A `portable` model finds its files from any folder."""
    if _is_written(deck):
        return questions.standard() if deck.lower() == "standard" else questions.from_text(deck)
    typed = deck.encode(errors="replace") if not os.path.exists(deck) and is_encoded(deck) else None
    if not (typed or os.path.exists(deck) or deck == "-" or re.search(r"[./\\]", deck)):
        hint = 'give a file, a text with counts such as "24 Land, 36 Spell", or standard'
        raise InputError(f"there is no deck file {deck[:80]!r}", hint=hint)
    if portable and deck != "-":
        deck = os.path.abspath(deck)
    if portable and "attributes" in reading and not folder_loader(Path()).is_index(reading["attributes"]):
        reading = reading | {"attributes": os.path.abspath(reading["attributes"])}
    file, files = read_files(deck, reading, typed)
    source = questions.from_file(file, reading, memory_loader(files))
    return questions.written_out(source) if file in (STDIN, TYPED) else source
