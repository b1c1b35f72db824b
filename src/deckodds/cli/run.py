"""`deckodds run`"""

from __future__ import annotations

from collections.abc import Sequence

import click

from deckodds.cli.models import model_argument, open_model, read_values, set_option
from deckodds.cli.session import Session, session_options


@click.command()
@model_argument
@set_option
@session_options
def run(model: str, settings: Sequence[str], session: Session) -> None:
    """Answer the questions of a model.

    MODEL is a .odds file, example:NAME, or - for standard input.
    """
    opened = open_model(model)
    values = read_values(opened, settings)
    with session.working() as options:
        results = opened.sweep(values, **options)
    session.show(results)
