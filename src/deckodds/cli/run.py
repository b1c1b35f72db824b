"""`deckodds run`"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import click

from deckodds.api import Model
from deckodds.cli.models import model_argument, open_model, read_values, set_option
from deckodds.cli.session import Session, session_options
from deckodds.errors import InputError
from deckodds.results import Sweep


@click.command()
@model_argument
@set_option
@click.option("--strategy", is_flag=True, help="Show every decision of best play. As CSV, show only those.")
@session_options
def run(model: str, settings: Sequence[str], strategy: bool, session: Session) -> None:
    """Answer the questions of a model.

    MODEL is a .odds file, example:NAME, or - for standard input.
    """
    opened = open_model(model)
    values = read_values(opened, settings)
    with session.working() as options:
        results = _strategies(opened, values, options) if strategy else opened.sweep(values, **options)
    session.show(results)


def _strategies(model: Model, values: Mapping[str, Sequence[object]], options: Mapping[str, Any]) -> Sweep:
    if options["method"] == "simulate" or options["convergence"]:
        raise InputError("a strategy is found by counting", hint="leave out --method simulate and --convergence")
    limits = {name: options[name] for name in ("jobs", "time_limit", "progress")}
    points = (dict(zip(values, point, strict=True)) for point in product(*values.values()))
    return Sweep(model.strategy(point, **limits).result for point in points)
