"""Results made by hand, for outputs that no small model would give."""

from fractions import Fraction

from deckodds import Answer, Result, Sweep
from deckodds.ir.types import BOOL, INT, TEXT


def chance(label, yes):
    return Answer(label, BOOL, {True: Fraction(yes), False: 1 - Fraction(yes)})


def seen(label, yes, plays):
    return Answer(label, BOOL, {True: yes, False: plays - yes}, plays)


def evenly(label, values, type=None):
    type = type or (TEXT if isinstance(values[0], str) else INT)
    return Answer(label, type, {value: Fraction(1, len(values)) for value in values})


def run(*answers, **params):
    if all(answer.exact for answer in answers):
        return Result(answers, params, "exact")
    return Result(answers, params, "simulate", trials=answers[0]._kept, seed=1)


def one(*answers, **params):
    return Sweep([run(*answers, **params)])
