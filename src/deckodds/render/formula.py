"""Arithmetic that reads as plain text, and that Markdown sets as a formula. Each piece is built in both forms."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from deckodds.render.numbers import decimal, digits, fraction

_LARGEST_IN_FULL = 10**45
_LONGEST_FRACTION = 13
_SIGNS = str.maketrans({",": "{,}", "×": r"\times", "−": "-", "…": r"\ldots ", "%": r"\%"})


class Formula(str):
    """A cell, or the whole of a text. It holds our own arithmetic, and never a user's words."""

    tex: str


def formula(text: str, *parts: object, tex: str = "") -> Formula:
    r"""Puts a number or formula in the place of each `{}`. `tex` is needed where more than the signs differ.

    >>> print(formula("{} = {}", over(binomial(4, 2, power=2), whole(1326)), "2.7%").tex)
    \frac{\binom{4}{2}^{2}}{1{,}326} = 2.7\%
    """
    made = Formula(text.format(*parts))
    made.tex = (tex or text.translate(_SIGNS)).format(*map(_tex, parts))
    return made


def _tex(part: object) -> str:
    if isinstance(part, Formula):
        return part.tex
    figures, _, exponent = str(part).removesuffix("%").partition("e")
    power = rf" \times 10^{{{int(exponent)}}}" if exponent else ""
    return figures.translate(_SIGNS) + power + r"\%" * str(part).endswith("%")


def spelt(text: str) -> Formula:
    return formula(text, tex=rf"\text{{{{{text}}}}}")


def joined(sign: str, parts: Iterable[object]) -> Formula:
    listed = list(parts)
    return formula(f" {sign} ".join(["{}"] * len(listed)), *listed)


def over(above: object, below: object, bar: str = " / ") -> Formula:
    return formula(f"{{}}{bar}{{}}", above, below, tex=r"\frac{{{}}}{{{}}}")


def binomial(n: int, k: int, power: int = 1) -> Formula:
    once = formula("C({},{})", n, k, tex=r"\binom{{{}}}{{{}}}")
    return formula("{}^{}", once, power, tex="{}^{{{}}}") if power > 1 else once


def whole(number: int) -> str:
    return f"{number:,}" if abs(number) < _LARGEST_IN_FULL else decimal(number)


def exactly(number: Fraction) -> str:
    above, below = map(digits, number.as_integer_ratio())
    return over(above, below, "/") if number.denominator > 1 else above


def are_short(numbers: Iterable[Fraction]) -> bool:
    return all(abs(n.numerator) < 10**7 > n.denominator and len(fraction(n)) <= _LONGEST_FRACTION for n in numbers)


def ratios(numbers: Sequence[Fraction]) -> list[str]:
    """As fractions where all are short enough to read, and else all as decimals."""
    return list(map(exactly if are_short(numbers) else _decimal, numbers))


def ratio(number: Fraction) -> str:
    return ratios([number])[0]


def _decimal(number: Fraction) -> str:
    """Never rounded to 1, which would pass for certainty."""
    text = decimal(number)
    return text if text != "1" or number == 1 else "0.999999…" if number < 1 else "1.00000…"
