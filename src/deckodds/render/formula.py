"""Arithmetic that reads as plain text, and that Markdown sets as a formula."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction

from deckodds.render.numbers import decimal, fraction

_LARGEST_IN_FULL = 10**45
_LONGEST_FRACTION = 13
_FACTOR = r"C\(\d+,\d+\)(?:\^\d+)?"
_TO_TEX = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r" ?\b(?!sqrt)[a-z]{2,}(?: [a-z]+)* ?", r"\\text{\g<0>}"),
        (r"sqrt\(((?:[^()]|\([^()]*\))*)\)", r"\\sqrt{\1}"),
        ("±", r"\\pm"),
        (rf"((?:{_FACTOR} × )*{_FACTOR}|\b1) / ({_FACTOR})", r"\\frac{\1}{\2}"),
        (r"([\d…]+)/([\d…]+)", r"\\frac{\1}{\2}"),
        (r"C\((\d+),(\d+)\)", r"\\binom{\1}{\2}"),
        (r"\^(\d+)", r"^{\1}"),
        (r"(?<=\d)e\+?(-?\d+)", r" × 10^{\1}"),
        (r"(?<=\d),(?=\d)", "{,}"),
        ("×", r"\\times"),
        ("…", r"\\ldots "),
        ("%", r"\\%"),
    )
]


class Formula(str):
    """A cell, or the whole of a text. It holds our own arithmetic, and never a user's words."""

    __slots__ = ()

    @property
    def tex(self) -> str:
        r"""For a formula in Markdown.

        >>> print(Formula("13 × C(4,2)^2 / C(52,2) = 1,326").tex)
        13 \times \frac{\binom{4}{2}^{2}}{\binom{52}{2}} = 1{,}326
        """
        text = str(self)
        for pattern, replacement in _TO_TEX:
            text = pattern.sub(replacement, text)
        return text.strip()


def whole(number: int) -> str:
    return f"{number:,}" if abs(number) < _LARGEST_IN_FULL else decimal(number)


def ratios(numbers: Sequence[Fraction]) -> list[str]:
    """As fractions where all are short enough to read, and else all as decimals."""
    if all(abs(n.numerator) < 10**7 > n.denominator and len(fraction(n)) <= _LONGEST_FRACTION for n in numbers):
        return list(map(fraction, numbers))
    return list(map(_decimal, numbers))


def ratio(number: Fraction) -> str:
    return ratios([number])[0]


def _decimal(number: Fraction) -> str:
    """Never rounded to 1, which would pass for certainty."""
    text = decimal(number)
    return text if text != "1" or number == 1 else "0.999999…" if number < 1 else "1.00000…"
