"""Numbers of any size as text. Rounding never turns a chance into 0% or 100%.

Every row of every output passes through here, so this is where printing keeps to the time limit.
"""

import math
from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import TypeAlias

from deckodds.control import keep_time

Real: TypeAlias = int | Fraction | float

_LONGEST_FRACTION = 27
_MOST_PLACES = 8


def digits(whole: int) -> str:
    """All the digits, where `str` refuses more than 4,300."""
    keep_time()
    return str(whole) if whole.bit_length() < 2000 else format(Decimal(whole), "f")


def fraction(number: int | Fraction) -> str:
    if number.denominator == 1:
        return digits(number.numerator)
    return f"{digits(number.numerator)}/{digits(number.denominator)}"


def short_fraction(number: int | Fraction) -> str:
    """The fraction, with the middle of huge numbers left out.

    >>> short_fraction(Fraction(1, 7**50))
    '1/17984…51249'
    """
    return "/".join(short_parts(number)[: 1 + (number.denominator > 1)])


def short_parts(number: int | Fraction) -> tuple[str, str]:
    above, below = map(digits, number.as_integer_ratio())
    long = len(above) + (len(below) + 1) * (below != "1") > _LONGEST_FRACTION
    above, below = (f"{part[:5]}…{part[-5:]}" if long and len(part) > 11 else part for part in (above, below))
    return above, below


def _rounded(number: Real, figures: int) -> Decimal:
    keep_time()
    above, below = number.as_integer_ratio()
    return Context(prec=figures, Emax=MAX_EMAX, Emin=MIN_EMIN).divide(Decimal(above), Decimal(below))


def magnitude(number: Real) -> int:
    """The power of ten of its first figure."""
    return _rounded(number, 40).adjusted()


def decimal(number: Real, figures: int = 6) -> str:
    """To so many significant figures, but with all of a whole part of ordinary size.

    >>> decimal(Fraction(200, 3)), decimal(1234567), decimal(Fraction(10**400, 3))
    ('66.6667', '1,234,567', '3.33333e+399')
    """
    if isinstance(number, float) and not math.isfinite(number):
        return str(number)
    if 10**figures <= max(number, -number) < 10**15:
        return f"{round(number):,}"
    rounded = _rounded(number, figures)
    if rounded and not -7 < rounded.adjusted() < max(15, figures):
        head, _, exponent = f"{rounded:e}".partition("e")
        return f"{_trimmed(head)}e{exponent}"
    return _trimmed(f"{rounded:,f}")


def _trimmed(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


def exact_decimal(number: int | Fraction) -> str | None:
    """The number as a short decimal, if it is one."""
    if 10**6 % number.denominator:
        return None
    whole, part = divmod(abs(number.numerator) * (10**6 // number.denominator), 10**6)
    return _trimmed(f"{'-' * (number < 0)}{digits(whole)}.{part:06}")


def percent(chance: Real, places: int = 4, figures: int = 3, most_places: int = _MOST_PLACES) -> str:
    """To so many places, and more where that shows too few figures or would round to certainty.

    >>> [percent(Fraction(n, 10**12)) for n in (0, 1, 10**6, 10**11, 10**12 - 10**5, 10**12 - 1)]
    ['0%', '1e-10%', '0.000100%', '10.0000%', '99.99999%', '>99.99999999%']
    """
    if chance in (0, 1):
        return "100%" if chance else "0%"
    keep_time()
    share = Fraction(chance) * 100
    if share < Fraction(1, 10**5):
        return f"{decimal(share, figures)}%"
    places = max(places, figures - 1 - math.floor(math.log10(share)))
    while round(share, places) == 100:
        if places >= most_places:
            return f">99.{'9' * most_places}%"
        places += 1
    return f"{float(round(share, places)):.{places}f}%"


def one_in(chance: Real) -> str:
    """How rare it is, in the words of the table.

    >>> one_in(Fraction(16, 63)), one_in(Fraction(1, 649740)), one_in(Fraction(999, 1000))
    ('1 in 3.94', '1 in 649,740', 'all but 1 in 1,000')
    """
    if chance in (0, 1):
        return "always" if chance else "never"
    share = Fraction(chance)
    return f"all but 1 in {decimal(1 / (1 - share), 3)}" if share > 0.9 else f"1 in {decimal(1 / share, 3)}"


def two_figures_of(number: Real, error: Real, outwards: Callable[[Fraction], int]) -> Fraction:
    """The number, rounded at the second figure of an error.

    >>> float(two_figures_of(0.12301, 0.02, math.ceil))
    0.124
    """
    unit = Fraction(10) ** (magnitude(error) - 1)
    return outwards(Fraction(number) / unit) * unit


def places_for(half_width: float) -> int:
    """The decimal places that show two figures of an error of this size."""
    return min(12, max(0, 1 - math.floor(math.log10(half_width)))) if 0 < half_width < math.inf else 4


def chance_as_float(chance: Real) -> float:
    """The nearest float that is 0 or 1 only if the chance is."""
    keep_time()
    return float(chance) if chance in (0, 1) else min(max(float(chance), math.ulp(0)), math.nextafter(1, 0))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
