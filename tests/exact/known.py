"""Runs model texts on the state machine alone, without scans, symmetry or native code."""

import json
from fractions import Fraction
from pathlib import Path
from textwrap import dedent

from deckodds import language
from deckodds.control import Control
from deckodds.passes import prepare
from deckodds.solve.states.listing import count_states

CASES = Path(__file__).parent.parent / "cases"


def prepared(text, **params):
    return prepare(language.parse(dedent(text).lstrip("\n"), "model.odds").compile(params).program)


def answers(text, control=None, **params):
    """Each question's chances, by label."""
    program = prepared(text, **params)
    counted = count_states(program, control or Control())
    return {question.label: found for question, found in zip(program.questions, counted.chances, strict=True)}


def case(name):
    return (CASES / f"{name}.odds").read_text(encoding="utf-8")


def mean(chances):
    return sum(value * chance for value, chance in chances.items()) / sum(chances.values())


def work(text, observe=True, **params):
    control = Control()
    count_states(prepared(text, **params), control, observe=observe)
    return control.work


def assert_known(name, row=0):
    """The case gives the chances and means recorded for one of its sets of parameters."""
    known = json.loads((CASES / f"{name}.json").read_text(encoding="utf-8"))[row]
    found = answers(case(name), **known["set"])
    for label, expected in known["answers"].items():
        assert mean(found[label]) == Fraction(expected["mean"] if isinstance(expected, dict) else expected), label
