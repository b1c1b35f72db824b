"""`deckodds examples`"""

from pathlib import Path

import click

from deckodds.cli.output import complain, print_document, print_text
from deckodds.examples import names, path, summary
from deckodds.render.document import Column, Table, Text


@click.command()
@click.argument("name", required=False)
def examples(name: str | None) -> None:
    """List the example models, or print one, or a deck file that one loads."""
    if name is not None:
        _print_file(name.removeprefix("example:"))
        return
    table = Table([Column("name", strong=True), Column("about")], [(name, summary(name)) for name in names()])
    print_document([table, Text("Read one with: deckodds examples NAME. Run it with: deckodds run example:NAME", True)])


def _print_file(name: str) -> None:
    sheets = {sheet.name: sheet for sheet in _sheets()}
    text = (sheets.get(name) or path(name)).read_text("utf-8")
    print_text(text)
    for sheet in sheets:
        if f'"{sheet}"' in text:
            complain(f"note: to run a copy of this model, save its deck beside it: deckodds examples {sheet} > {sheet}")


def _sheets() -> list[Path]:
    """The deck files that ship beside the examples."""
    return sorted(path(names()[0]).parent.glob("*.csv"))
