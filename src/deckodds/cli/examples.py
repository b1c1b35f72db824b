"""`deckodds examples`"""

from __future__ import annotations

import click

from deckodds.cli.output import print_document, print_text
from deckodds.examples import names, path, summary
from deckodds.render.document import Column, Table, Text


@click.command()
@click.argument("name", required=False)
def examples(name: str | None) -> None:
    """List the example models, or print one."""
    if name is not None:
        print_text(path(name.removeprefix("example:")).read_text("utf-8"))
        return
    table = Table([Column("name", strong=True), Column("about")], [(name, summary(name)) for name in names()])
    print_document([table, Text("Read one with: deckodds examples NAME. Run it with: deckodds run example:NAME", True)])
