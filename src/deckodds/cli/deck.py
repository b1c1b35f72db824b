"""`deckodds deck`, and the options for reading a deck file, which `draw` shares."""

import functools
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from deckodds.cli.output import print_document, print_text, read_input
from deckodds.decks import folder_loader, limits
from deckodds.decks.loaders import DeckLoader
from deckodds.decks.options import DECIMALS, GAMES, TYPES, UNCLEAR, Options
from deckodds.errors import InputError

STDIN, TYPED = "<stdin>", "the deck"

_OPTIONS = (
    click.option("--section", metavar="NAME", help="Read this section, such as sideboard, in place of the deck."),
    click.option("--attributes", metavar="FILE", help="Join a sheet, card data or the index `magic`, by name."),
    click.option("--sideboard/--no-sideboard", default=None, help="Whether a list's last blank line starts one."),
    click.option("--game", type=click.Choice(GAMES), help="Whose conventions a list without headings follows."),
    click.option(
        "--sheet", metavar="NAME", multiple=True, help="Which sheet of a workbook to read. Repeat it to join several."
    ),
    click.option("--name-column", metavar="HEADER", help="The column of names."),
    click.option("--quantity-column", metavar="HEADER", help="The column of counts, or none for one card a row."),
    click.option("--type", "types", multiple=True, metavar="COLUMN=TYPE", help=f"One of {', '.join(TYPES)}."),
    click.option("--decimal", type=click.Choice(DECIMALS), help="The decimal mark, for numbers such as 1,500."),
    click.option("--encoding", metavar="NAME", help="The encoding of a file that is not UTF-8 or UTF-16."),
    click.option("--unclear", type=click.Choice(UNCLEAR), help="What to do with lines that are not understood."),
    click.option("--pick", type=int, metavar="N", help="Which deck of a file that holds several, from 1."),
)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options of `load` to a command, which gets those that were given as its `reading`."""

    @functools.wraps(command)
    def with_reading(**arguments: Any) -> None:
        given = {field.name: arguments.pop(field.name) for field in fields(Options)}
        for setting in given["types"]:
            if "=" not in setting:
                raise InputError(f"--type needs COLUMN=TYPE, not {setting!r}", hint="for example --type cost=number")
        given["types"] = {
            text.rpartition("=")[0].strip(): text.rpartition("=")[2].strip() for text in given["types"]
        } or None
        given["sheet"] = list(given["sheet"]) if len(given["sheet"]) > 1 else next(iter(given["sheet"]), None)
        command(reading={name: value for name, value in given.items() if value is not None}, **arguments)

    return functools.reduce(lambda wrapped, option: option(wrapped), reversed(_OPTIONS), with_reading)


def read_files(file: str, reading: dict[str, Any], typed: bytes | None = None) -> tuple[str, dict[str, bytes]]:
    """The deck file's name, and the bytes of it and of any joined sheet. Of card data, only the deck's own is kept."""
    file, disk = (TYPED, folder_loader(Path(), {TYPED: typed})) if typed else _loader(file)
    files, joined = {file: disk.fetch(file)}, reading.get("attributes")
    if not joined or disk.is_index(joined):
        return file, files
    if not disk.is_card_data(joined):
        return file, files | {joined: disk.fetch(joined)}
    disk.read(file, reading)
    return file, disk.carried() | files


def _loader(file: str) -> tuple[str, DeckLoader]:
    """`-` is standard input."""
    if file in ("-", "/dev/stdin"):
        return STDIN, folder_loader(Path(), {STDIN: read_input(limits.FILE_BYTES + 1)})
    return file, folder_loader(Path())


@click.command()
@click.argument("file")
@reading_options
@click.option("--format", type=click.Choice(["table", "json", "markdown"]), default="table")
def deck(file: str, reading: dict[str, Any], format: str) -> None:
    """Show how a deck file is read.

    FILE is a spreadsheet (CSV, TSV, xlsx), JSON, YAML, a list exported by a game or deck site, or - for standard input.
    """
    from deckodds.render.as_json import dumps
    from deckodds.render.deck import deck_blocks, deck_fields

    file, disk = _loader(file)
    read = disk.read(file, reading)
    if format == "json":
        print_text(dumps(deck_fields(read)))
    else:
        print_document(list(deck_blocks(read)), format)
