"""How a command names a model and sets its parameters."""

from collections.abc import Sequence
from pathlib import Path

import click

from deckodds import examples
from deckodds.api import Model, checked_control
from deckodds.cards import Deck
from deckodds.cli.output import read_input
from deckodds.errors import InputError
from deckodds.files import MAX_MODEL_BYTES, decode_model

model_argument = click.argument("model")

set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUES",
    help="Set a param of the model, or sweep it: lands=24, lands=20..26, lands=20,24 or rate=0..1:0.1.",
)


def open_model(name: str) -> Model:
    """The model in a file, in `example:NAME`, or for `-` on standard input."""
    if name.startswith("example:"):
        return Model.example(name.removeprefix("example:"))
    if name == "-":
        text, _ = decode_model(read_input(MAX_MODEL_BYTES + 1), "<stdin>")
        return Model(text, name="<stdin>")
    if name in examples.names() and not Path(name).exists():
        raise InputError(f"there is no file {name}", hint=f"for the example, write example:{name}")
    return Model.from_file(name)


def read_values(model: Model, settings: Sequence[str], time_limit: float | None) -> dict[str, list[object]]:
    """What the `--set` options give each parameter. A deck's file is found from the current folder."""
    if not settings:
        return {}
    from deckodds.runs.literals import read_settings

    with checked_control(time_limit, None).running():
        defaults = model.defaults
    return {
        name: [Path(v) if isinstance(defaults[name], Deck) and isinstance(v, str) else v for v in values]
        for name, values in read_settings(settings, defaults).items()
    }
