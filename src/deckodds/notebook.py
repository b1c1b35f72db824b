"""The `%%odds` cell magic, which `%load_ext deckodds` adds."""

import shlex
from typing import Any

import click

from deckodds.api import Model
from deckodds.errors import DeckoddsError, InputError
from deckodds.extras import require
from deckodds.results import Result, Sweep
from deckodds.runs.literals import read_settings


@click.command("%%odds", add_help_option=False)
@click.argument("variable", required=False)
@click.option("--set", "settings", multiple=True)
@click.option("--use", multiple=True)
@click.option("--method", default="auto")
@click.option("--trials", type=float)
@click.option("--precision", type=float)
@click.option("--seed", type=int)
@click.option("--jobs", type=int)
@click.option("--time-limit", type=float)
@click.option("--memory-limit", type=float)
@click.option("--convergence", is_flag=True)
@click.option("--engine", default="auto")
@click.option("--verify", is_flag=True)
@click.option("--plot", is_flag=True)
def _line() -> None:
    """What may follow `%%odds`."""


def register(shell: Any) -> None:
    def odds(line: str, cell: str) -> object:
        """Answer the model in this cell: %%odds [VARIABLE] [--set NAME=VALUES] [--use NAME] [--plot] [OPTIONS]

        VARIABLE keeps the result. --use takes a parameter from the notebook's variable of the same name. The other
        options are --method, --trials, --precision, --seed, --jobs, --time-limit, --memory-limit, --convergence,
        --engine and --verify.
        """
        try:
            return _answer(line, cell, shell.user_ns)
        except DeckoddsError as error:
            # The fault is in the cell, so IPython shows the message in place of a traceback through this package.
            vars(error)["_render_traceback_"] = str(error).splitlines
            raise

    magic = require("IPython.core.magic", "notebook", "%%odds")
    shell.register_magic_function(magic.no_var_expand(odds), "cell")


def _answer(line: str, cell: str, variables: dict[str, Any]) -> object:
    try:
        options = _line.make_context(_line.name, shlex.split(line)).params
    except click.UsageError as error:
        raise InputError(f"%%odds: {error.format_message()}") from None
    except ValueError:
        raise InputError("%%odds: a quote is never closed") from None
    variable, settings, used, plot = (options.pop(name) for name in ("variable", "settings", "use", "plot"))
    if variable and not variable.isidentifier():
        raise InputError(f"%%odds: `{variable}` cannot be the name of a variable")
    for name in set(used) - variables.keys():
        raise InputError(f"%%odds: the notebook has no variable `{name}`")
    model = Model("\n" + cell, name="<cell>")  # The magic's own line is the cell's first.
    values = read_settings(settings, model.defaults) if settings else {}
    sweep = model.sweep(values, {name: variables[name] for name in used}, **options)
    results: Result | Sweep = sweep[0] if len(sweep) == 1 else sweep
    if variable:
        variables[variable] = results
    return results.plot() if plot else results
