"""What users may rely on, as facts by name. A release can add facts, and must keep every one that is recorded."""

import csv
import inspect
import io
import json
from collections import abc
from pathlib import Path

import click
from click.testing import CliRunner

import deckodds
from deckodds import Model, cli, notebook
from deckodds.language.library import registry

FILES = Path(__file__).parent.parent / "decks" / "files"
_KINDS = (abc.Mapping, abc.Sequence, Exception, KeyboardInterrupt, deckodds.DeckoddsError, deckodds.Sweep)


def api():
    facts = {f"deckodds.{name}": "exported" for name in deckodds.__all__}
    facts["deckodds.__version__"] = type(deckodds.__version__).__name__
    for name in ("Model", "optimize", "load_ipython_extension"):
        facts |= signature(name, getattr(deckodds, name))
    for title, instance in _instances().items():
        facts |= {f"{title} is a {kind.__name__}": True for kind in _KINDS if isinstance(instance, kind)}
        inherited = {
            name
            for kind in (abc.Sequence, abc.Mapping, BaseException)
            if isinstance(instance, kind)
            for name in dir(kind)
        }
        for name in dir(instance):
            if not name.startswith("_") and name not in inherited:
                member = getattr(instance, name)
                facts[f"{title}.{name}"] = "method" if inspect.ismethod(member) else "attribute"
                facts |= signature(f"{title}.{name}", member) if inspect.ismethod(member) else {}
    return facts


def _instances():
    """One of each thing that the API hands out. Those of a class that is not exported are named by the way to them."""
    model = Model('n = param(2)\nask("a", roll(n))')
    game = Model.example("match_the_dealer")
    result, strategy, play = model.run(trials=100, convergence=True), game.strategy(), model.play(seed=1)
    try:
        Model("import os")
    except deckodds.InputError as error:
        mistake = error
    exported = [
        *(model, result, result["a"], model.sweep({"n": [1, 2]}), strategy, strategy[0], play, model.explain()),
        *(deckodds.optimize(model, {"n": [1, 2]}, maximize="a"), deckodds.CardDrawOpponent()),
        *(mistake, deckodds.DeckoddsError(""), deckodds.LimitError(""), deckodds.Interrupted(deckodds.Sweep([]))),
    ]
    return {type(instance).__name__: instance for instance in exported} | {
        "Result.convergence": result.convergence,
        "Decision.best": strategy[0].best,
        "Play.steps[0]": play.steps[0],
        "InputError.place": mistake.place,
    }


def signature(title, function):
    parameters = inspect.signature(function).parameters.values()
    facts = {f"{title}() needs": ", ".join(each.name for each in parameters if each.default is each.empty)}
    for position, each in enumerate(parameters):
        facts[f"{title}({each.name})"] = "needed" if each.default is each.empty else f"default {each.default!r}"
        if each.kind is not each.KEYWORD_ONLY:
            facts[f"{title}({each.name}) position"] = position
    return facts


def flags():
    commands = {name: cli.deckodds.get_command(None, name) for name in cli.COMMANDS}
    facts = {}
    for title, command in {"deckodds": cli.deckodds, **commands, "%%odds": notebook._line}.items():
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        facts |= {f"{title} argument {position}": True for position in range(1, len(arguments) + 1)}
        needed = [each.opts[0] for each in command.params if each.required and each not in arguments]
        facts[f"{title} needs"] = " ".join(["ARGUMENT"] * sum(each.required for each in arguments) + needed)
        for option in (each for each in command.params if each not in arguments):
            for flag in (*option.opts, *option.secondary_opts):
                facts[f"{title} {flag}"] = "switch" if option.is_flag else "values" if option.multiple else "value"
                facts |= {f"{title} {flag} {choice}": True for choice in getattr(option.type, "choices", ())}
            if isinstance(option.default, str | int) and option.default is not False:
                facts[f"{title} {option.opts[0]} default"] = option.default
    return facts


def language():
    tables = {"": registry.FUNCTIONS, "pile.": registry.PILE_METHODS, "list.": registry.LIST_METHODS}
    tables |= {"dict.": registry.DICT_METHODS, "player.": registry.PLAYER_METHODS}
    return {f"{owner}{name}": True for owner, table in tables.items() for name in table}


_SIMULATED = ("--method", "simulate", "--trials", "100", "--seed", "1")
_DRAW = ("draw", "7", "--deck", "24 Land, 36 Spell")
_OPTIMIZE = ("optimize", "example:same_hand", "--set", "pairs=2..3", "--minimize", "pairs")
_JSON = {
    "run": [
        ("run", "example:pocket_pairs"),
        ("run", "example:pocket_pairs", *_SIMULATED, "--convergence"),
        ("run", "example:poker_hands", *_SIMULATED),
        ("run", "example:monty_hall", "--strategy"),
        ("run", "example:monty_hall", "--explain", "--outcomes"),
        ("run", "example:pocket_pairs", "--explain"),
        ("run", "example:stacked_scry", "--explain"),
        ("run", "example:same_hand", "--set", "pairs=2", "--explain", "--outcomes"),
        ("run", "-", "--explain"),
    ],
    "draw": [_DRAW, (*_DRAW, "--want", "Land")],
    "optimize": [_OPTIMIZE],
    "deck": [
        ("deck", str(FILES / name)) for name in ("sheet-component-studio-repeats.csv", "arena-companion-sideboard.txt")
    ],
}
_PIPED = """
hand = standard().draw(2)
ask("a heart", hand.count(suit="hearts") > 0)
ask("a heart and an ace", hand.count(suit="hearts") > 0 and hand.count(rank=14) > 0)
"""
_KEYED_BY_USERS = {
    "params",
    "knows",
    "believes",
    "value",
    "answers",
    "counts",
    "left_out",
    "attributes",
    "types",
    "variants",
}
_TYPES = {dict: "object", list: "array", str: "text", bool: "boolean", int: "number", float: "number"}


def _output(*words):
    done = CliRunner().invoke(cli.deckodds, words, input=_PIPED, catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    return done.stdout


def json_fields():
    """Each field, and each type besides null that it is seen to have."""
    facts = {}
    for title, commands in _JSON.items():
        for words in commands:
            facts |= dict.fromkeys(_fields(json.loads(_output(*words, "--format", "json")), f"{title} "), True)
    return facts


def _fields(data, path):
    yield path
    if data is not None:
        yield f"{path}: {_TYPES[type(data)]}"
    if isinstance(data, list):
        for item in data:
            yield from _fields(item, f"{path}[]")
    elif isinstance(data, dict):
        keyed_by_users = path.removesuffix(".*").rpartition(".")[2] in _KEYED_BY_USERS
        for key, item in data.items():
            yield from _fields(item, f"{path}.{'*' if keyed_by_users else key}")


def csv_columns():
    commands = {
        "run": ("run", "example:pocket_pairs"),
        "run --convergence": ("run", "example:pocket_pairs", *_SIMULATED, "--convergence"),
        "run --strategy": ("run", "example:monty_hall", "--strategy"),
        "run --outcomes": ("run", "example:same_hand", "--set", "pairs=2", "--outcomes"),
        "draw": (*_DRAW, "--want", "Land"),
        "optimize": _OPTIMIZE,
    }
    return {title: _columns(_output(*words, "--format", "csv")) for title, words in commands.items()}


def _columns(text):
    """Without those that describe a strategy's situations, which deckodds is free to pick."""
    return [name for name in next(csv.reader(io.StringIO(text))) if not name.startswith(("knows ", "believes "))]


SURFACES = {"api": api, "flags": flags, "language": language, "json": json_fields, "csv": csv_columns}
