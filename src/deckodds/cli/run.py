"""`deckodds run`"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from deckodds.api import Model
from deckodds.cli.models import model_argument, open_model, read_values, set_option
from deckodds.cli.session import FILE, Session, session_options
from deckodds.errors import InputError
from deckodds.results import Sweep
from deckodds.runs.params import combinations


@click.command()
@model_argument
@set_option
@click.option("--differences", is_flag=True, help="Show each point of a sweep less the first. As CSV, show only those.")
@click.option("--strategy", is_flag=True, help="Show every decision of best play. As CSV, show only those.")
@click.option("--explain", is_flag=True, help="Show the working: the cases or branches that add up to each answer.")
@click.option("--outcomes", is_flag=True, help="List every outcome of a small model. As CSV, list only those.")
@click.option("--tree", type=FILE, help="Draw the tree of plays, as Graphviz (.dot, .gv) or Mermaid (.mmd, .md).")
@session_options
def run(
    model: str,
    settings: Sequence[str],
    differences: bool,
    strategy: bool,
    explain: bool,
    outcomes: bool,
    tree: Path | None,
    session: Session,
) -> None:
    """Answer the questions of a model.

    MODEL is a .odds file, example:NAME, or - for standard input.
    """
    opened = open_model(model)
    values = read_values(opened, settings, session.time_limit)
    if differences:
        if strategy or explain or outcomes or tree:
            raise InputError("--differences cannot go with --strategy, --explain, --outcomes or --tree")
        _compare(opened, values, session)
        return
    if not (explain or outcomes or tree):
        with session.working() as options:
            results = _answers(opened, values, strategy, options)
        session.show(results)
        return
    from deckodds.cli.working import Extras

    if strategy and outcomes and session.format == "csv":
        raise InputError("one CSV file cannot hold both a strategy and the outcomes", hint="ask for one at a time")
    extras = Extras(opened, combinations(values, {}), session, explain, tree, outcomes)
    with session.working() as options:
        extras.before(session.clock)
        results = _answers(opened, values, strategy, options)
        extras.after(results, session.clock)
    session.show(results, after=extras.blocks, fields=extras.fields, csv=extras.csv)


def _compare(model: Model, values: Mapping[str, Sequence[object]], session: Session) -> None:
    from deckodds.render.differences import difference_fields, difference_records
    from deckodds.render.records import as_csv
    from deckodds.runs.compared import Compared

    with session.working() as options:
        results = model.sweep(values, differences=True, **options)
    assert isinstance(results, Compared)
    fields, csv = list(map(difference_fields, results.differences)), as_csv(*difference_records(results.differences))
    session.show(results, body=results._blocks(warnings=False), fields={"differences": fields}, csv=csv)


def _answers(model: Model, values: Mapping[str, Sequence[object]], strategy: bool, options: Mapping[str, Any]) -> Sweep:
    if not strategy:
        return model.sweep(values, **options)
    if options["method"] == "simulate" or options["convergence"]:
        raise InputError("a strategy is found by counting", hint="leave out --method simulate and --convergence")
    limits = {name: options[name] for name in ("method", "precision", "jobs", "time_limit", "memory_limit", "progress")}
    return Sweep(model.strategy(point, **limits).result for point in combinations(values, {}))
