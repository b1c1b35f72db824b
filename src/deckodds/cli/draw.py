"""`deckodds draw`"""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import click

from deckodds import questions
from deckodds.api import Model
from deckodds.cli.deck import STDIN, read_files, reading_options
from deckodds.cli.output import complain, print_text
from deckodds.cli.session import Session, session_options
from deckodds.decks import memory_loader
from deckodds.errors import InputError
from deckodds.files import write_whole
from deckodds.questions.chances import chances
from deckodds.results import Sweep
from deckodds.runs.literals import read_values

_COUNTED = re.compile(r"\s*-?[xX]?\d[\d.,]*[xX]?\s|.*\s[xX]\d+\s*$", re.DOTALL)
_FILE_NAME = re.compile(r"\.(txt|csv|tsv|xlsx|xls|ods|dek|cod|ydk)$", re.IGNORECASE)


@click.command()
@click.argument("cards")
@click.option(
    "--deck", required=True, metavar="DECK", help='A deck file, a text such as "24 Land, 36 Spell", or standard.'
)
@click.option("--want", "wants", multiple=True, metavar="WANT", help='Such as "Land=3..4" or "Bolt|type:trap>=2".')
@click.option("--show-model", is_flag=True, help="Print the model instead of answering it.")
@reading_options
@session_options
def draw(
    cards: str, deck: str, wants: Sequence[str], show_model: bool, reading: dict[str, Any], session: Session
) -> None:
    """Ask about a hand without writing a model.

    CARDS is how many are drawn: 7, or 7..12 for a curve. A want names a card, a tag or attribute:value, with | for
    any of several, and then >=n, <=n, =n or =lo..hi; alone it means at least one. With no want, each card's chances
    are shown.
    """
    seen = _seen(cards)
    source, files = _source(deck, reading, portable=show_model)
    text = questions.write_model(source, [questions.parse_want(want, source.deck) for want in wants], seen)
    if show_model:
        for warning in source.warnings:
            complain(f"warning: {warning}")
        return write_whole(session.output, text.encode()) if session.output else print_text(text)
    with session.working() as options:
        results = Model(text, name="<draw>", files=files).sweep({questions.SEEN: seen}, **options)
    results = Sweep(replace(each, warnings=(*dict.fromkeys(source.warnings + each.warnings),)) for each in results)
    session.show(results, body=None if wants else list(chances(results, source.deck)))


def _seen(cards: str) -> list[int]:
    try:
        values = read_values(cards, 0)
    except InputError:
        values = []
    seen = [value for value in values if type(value) is int and value >= 0]
    if not seen or len(seen) < len(values):
        raise InputError(f"{cards[:40]!r} is not a number of cards", hint="write 7, or 7..12 for a curve")
    return list(dict.fromkeys(seen))


def _source(deck: str, reading: dict[str, Any], portable: bool) -> tuple[questions.DeckSource, dict[str, bytes]]:
    """A `portable` model finds its files from any folder."""
    is_standard = deck.lower() == "standard"
    if not os.path.isfile(deck) and (is_standard or (_COUNTED.match(deck) and not _FILE_NAME.search(deck))):
        if reading:
            raise InputError("the options for reading a file need --deck to be a file")
        return questions.standard() if is_standard else questions.from_text(deck), {}
    if not os.path.exists(deck) and deck != "-" and not re.search(r"[./\\]", deck):
        hint = 'give a file, a text with counts such as "24 Land, 36 Spell", or standard'
        raise InputError(f"there is no deck file {deck[:80]!r}", hint=hint)
    if portable and deck != "-":
        deck = os.path.abspath(deck)
    if portable and "attributes" in reading:
        reading = reading | {"attributes": os.path.abspath(reading["attributes"])}
    file, files = read_files(deck, reading)
    source = questions.from_file(file, reading, memory_loader(files))
    return questions.written_out(source) if file == STDIN else source, files
