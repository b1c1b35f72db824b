"""Sums as a working writes them."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby

from deckodds.render.formula import are_short, formula, joined, ratio
from deckodds.render.numbers import decimal, percent

_MOST_FACTORS = 8


def equal(*sides: str) -> str:
    return joined("=", dict.fromkeys(sides))


def number(value: Fraction) -> str:
    return equal(ratio(value), *[decimal(value)] * (value.denominator > 1))


def both(chance: Fraction) -> str:
    """As a fraction, if that is short, and in per cent."""
    return equal(*[ratio(chance)] * (chance.denominator > 1 and are_short([chance])), percent(chance))


def times(factors: Sequence[str]) -> str:
    """A product, with powers for what repeats, and without the middle of a long one.

    >>> times(["5/6"] * 4), times(list("abcdefghij"))
    ('(5/6)^4', 'a × b × c × … × j')
    """
    runs = [(factor, len(list(same))) for factor, same in groupby(factors)]
    terms = [formula("({})^{}", factor, n, tex="({})^{{{}}}") if n > 1 else factor for factor, n in runs]
    return joined("×", terms if len(terms) <= _MOST_FACTORS else [*terms[:3], formula("…"), terms[-1]])
