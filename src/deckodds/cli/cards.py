"""`deckodds cards`"""

from collections.abc import Callable
from pathlib import Path

import click

from deckodds import __version__
from deckodds.cli.output import print_text
from deckodds.cli.progress import progress_bar
from deckodds.control import Control
from deckodds.decks.options import INDEXES


@click.group()
def cards() -> None:
    """Keep an index of card types, for --attributes magic."""


@cards.command("import")
@click.argument("file", type=click.Path(path_type=Path))
def import_(file: Path) -> None:
    """Make the index from a file.

    FILE is a bulk file of Scryfall (JSON or JSON Lines) or MTGJSON's AtomicCards, gzipped or not.
    """
    from deckodds.decks.carddata import sources

    _fill(INDEXES[0], lambda: sources.import_file(INDEXES[0], file))


@cards.command()
@click.argument("game", type=click.Choice(INDEXES))
@click.option("--force", is_flag=True, help="Download the cards even if the index has the newest.")
@click.option("--url", metavar="URL", help="Ask this mirror of Scryfall's bulk-data entry.")
def fetch(game: str, force: bool, url: str | None) -> None:
    """Make the index from Scryfall's newest Oracle Cards file. Only this command uses the network."""
    from deckodds.decks.carddata import sources

    _fill(game, lambda: sources.fetch(game, __version__, url, force=force))


def _fill(name: str, work: Callable[[], int | None]) -> None:
    from deckodds.decks.carddata import index

    with progress_bar() as progress, Control(progress=progress).running():
        names = work()
    state = "is up to date" if names is None else f"knows {names:,} name{'s' * (names != 1)}"
    print_text(f"The index {index.path(name)} {state}.\nUse it with: --attributes {name}\n")
