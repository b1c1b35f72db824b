"""`deckodds play`"""

from collections.abc import Sequence
from typing import Any

import click

from deckodds.cli.models import model_argument, open_model, read_values, set_option
from deckodds.cli.output import complain, print_document, print_text
from deckodds.cli.progress import progress_bar
from deckodds.cli.session import engine_option
from deckodds.errors import InputError
from deckodds.render.values import visible


@click.command()
@model_argument
@set_option
@click.option("--seed", type=int, metavar="S", help="The same seed gives the same play.")
@click.option("--where", metavar="LABEL", help="Find a play in which this question is true, or LABEL=VALUE.")
@click.option("--time-limit", type=float, metavar="SECONDS", help="Stop then.")
@click.option("--format", type=click.Choice(["table", "markdown"]), default="table")
@click.option("--prints", is_flag=True, help="Show only what the model prints.")
@engine_option
def play(
    model: str, settings: Sequence[str], time_limit: float | None, format: str, prints: bool, **options: Any
) -> None:
    """Tell one play of a model, line by line.

    MODEL is a .odds file, example:NAME, or - for standard input. Choices are made as best play makes them.
    """
    opened = open_model(model)
    values = read_values(opened, settings, time_limit)
    if any(len(each) > 1 for each in values.values()):
        raise InputError("a play needs one value for each parameter, not a sweep")
    with progress_bar() as progress:
        params = {name: each[0] for name, each in values.items()}
        found = opened.play(params, time_limit=time_limit, progress=progress, **options)
    for warning in found.warnings:
        complain(f"warning: {warning}")
    if prints:
        print_text("".join(visible(line, keep="\n\t") + "\n" for line in found.printed))
    else:
        print_document(found._blocks(), format)
    if found.error:
        raise found.error
