"""`deckodds play`"""

from collections.abc import Sequence

import click

from deckodds.cli.models import model_argument, open_model, read_values, set_option
from deckodds.cli.output import complain, print_document
from deckodds.cli.progress import progress_bar
from deckodds.errors import InputError


@click.command()
@model_argument
@set_option
@click.option("--seed", type=int, metavar="S", help="The same seed gives the same play.")
@click.option("--where", metavar="LABEL", help="Find a play in which this question is true, or LABEL=VALUE.")
@click.option("--time-limit", type=float, metavar="SECONDS", help="Stop then.")
@click.option("--format", type=click.Choice(["table", "markdown"]), default="table")
def play(
    model: str, settings: Sequence[str], seed: int | None, where: str | None, time_limit: float | None, format: str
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
        found = opened.play(params, seed=seed, where=where, time_limit=time_limit, progress=progress)
    for warning in found.warnings:
        complain(f"warning: {warning}")
    print_document(found._blocks(), format)
