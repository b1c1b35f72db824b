"""`deckodds optimize`"""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from deckodds import api
from deckodds.cli.models import model_argument, open_model, read_values, set_option
from deckodds.cli.output import is_terminal
from deckodds.cli.session import FILE, Session, session_options
from deckodds.errors import InputError
from deckodds.runs.search.ranking import fields, report


@click.command()
@model_argument
@set_option
@click.option("--maximize", metavar="X", help="A question's label (its probability or mean), or a parameter.")
@click.option("--minimize", metavar="X", help="The same, for the lowest.")
@click.option("--closest", metavar="LABEL=NUMBER", help='Aim at a value, such as "win=0.25".')
@click.option("--require", multiple=True, metavar="LABEL>=NUMBER", help="Keep only what meets this. Also <=, >, <, =.")
@click.option("--total", multiple=True, metavar="A+B=N", help="Keep what adds up to N. A name with no --set is 0..N.")
@click.option("--climb", is_flag=True, help="Try only some combinations, as is done with more than 100,000.")
@click.option("--swap", metavar="PARAM", help="Try each exchange of one card for another in this deck.")
@click.option("--swap-in", type=FILE, help="A deck file of further cards that a swap may bring in.")
@click.option("--top", type=click.IntRange(min=1), default=5, metavar="N", help="How many to rank. The default is 5.")
@session_options
def optimize(
    model: str,
    settings: Sequence[str],
    maximize: str | None,
    minimize: str | None,
    closest: str | None,
    require: Sequence[str],
    total: Sequence[str],
    climb: bool,
    swap: str | None,
    swap_in: Path | None,
    top: int,
    session: Session,
) -> None:
    """Find the parameters that make the best deck.

    \b
    The fewest lands for 90%:
      deckodds optimize deck.odds --set lands=20..30 --minimize lands --require "on curve>=0.9"
    The best 60 cards:
      deckodds optimize deck.odds --total "lands+ramp+spells=60" --maximize "on curve"
    """
    opened = open_model(model)
    if not (settings or total or swap):
        name = next(iter(opened.defaults), "lands")
        raise InputError("there is nothing to search", hint=f"give a param its range, as in --set {name}=20..30")
    values = read_values(opened, settings, session.time_limit)
    goal = {"maximize": maximize, "minimize": minimize, "closest": closest, "require": require}
    show_search(session, opened, values, **goal, total=total, climb=climb, swap=swap, swap_in=swap_in, top=top)


def show_search(session: Session, model: api.Model, values: Mapping[str, Sequence[object]], **keywords: Any) -> None:
    """Runs `api.optimize` with the session's options, and shows the ranking."""
    if session.convergence:
        raise InputError("--convergence is for one combination", hint="use it with `deckodds run`")
    with session.working() as options:
        del options["convergence"]
        ranking = api.optimize(model, values, **keywords, **options)
    on_screen = not session.output and is_terminal(sys.stdout)  # where the doubts already show, as warnings
    session.show(ranking, body=report(ranking, warnings=False, doubts=not on_screen), fields=fields(ranking))
