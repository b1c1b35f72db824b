"""The table of one question's outcomes."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, count, groupby

from deckodds.advice import CSV, Phrase
from deckodds.answers.tally import Tally
from deckodds.render import cells
from deckodds.render.document import Bar, Block, Cell, Column, Heading, Text, table_of
from deckodds.render.numbers import decimal, plural
from deckodds.render.values import shown

MOST_ROWS = 60
"""More outcomes than this are summed up in about half as many rows."""

Row = tuple[str, int]
"""What a row is called, and its weight."""


def distribution(answer: Tally, most_rows: int = MOST_ROWS) -> Iterator[Block]:
    yield Heading(answer.label)
    if not answer._total:
        yield Text(
            "No play reaches this question." if answer.method != "simulate" else "No trial reached this question."
        )
        return
    if answer.reached != 1:
        yield Text(f"Asked in {cells.reach(answer)} of plays; the figures are for those.", quiet=True)
    is_number = answer.kind == "number"
    if is_number:
        yield Text(_summary(answer))
    rows = number_rows(answer, most_rows) if is_number else likeliest_rows(answer, most_rows)
    weights = [weight for _, weight in rows]
    tallest = max(weights if is_number else weights[:1])
    yield table_of(
        [
            (Column("value", "right" if is_number else "left"), [name for name, _ in rows]),
            (Column("chance", "point", strong=True), [cells.chance(answer, weight) for weight in weights]),
            (Column(cells.INTERVALS.get(answer.method, "")), [cells.span(answer, weight) for weight in weights]),
            *(_cumulative(answer, weights) if is_number else ()),
            (Column("fraction", spare=2), [cells.ratio(answer, weight) for weight in weights]),
            (Column("about", spare=3 if is_number else 1), [cells.rarity(answer, weight) for weight in weights]),
            (Column("", spare=1 if is_number else 3), [Bar(w / tallest) if w <= tallest else "" for w in weights]),
        ]
    )
    if len(rows) < len(answer._weights):
        yield Text(Phrase(CSV, f" lists all {len(answer._weights):,} outcomes."), quiet=True)


def _summary(answer: Tally) -> str:
    mean = cells.mean(answer)
    if answer.method == "numeric":
        mean += f" ({span})" if (span := cells.mean_span(answer)) else ""
    elif not answer.exact:
        mean += f" {cells.mean_margin(answer)}"
    elif (exact := cells.exact_mean(answer)) != mean.replace(",", ""):
        mean += f" ({exact})"
    median = "" if answer.median is None else f", median {shown(answer.median)}"
    return f"mean {mean}{median}, standard deviation {decimal(answer._stdev, 4)}"


def _cumulative(answer: Tally, weights: list[int]) -> Iterator[tuple[Column, list[Cell]]]:
    up_to = list(accumulate(weights))
    from_here = [answer._total - so_far + weight for so_far, weight in zip(up_to, weights, strict=True)]
    for title, sums in (("at least", from_here), ("at most", up_to)):
        yield Column(title, "point"), [cells.running_total(answer, weight) for weight in sums]


def number_rows(answer: Tally, most_rows: int) -> list[Row]:
    """A row for each value, or for each stretch of a round width."""
    weights = answer._weights
    if len(weights) <= most_rows:
        return [(shown(value), weight) for value, weight in weights.items()]
    width = round_width(Fraction(max(weights) - min(weights), most_rows * 2 // 3))
    rows = []
    for _, stretch in groupby(weights, lambda value: value // width):
        values = list(stretch)
        name = shown(values[0]) if len(values) == 1 else f"{shown(values[0])} to {shown(values[-1])}"
        rows.append((name, sum(weights[value] for value in values)))
    return rows


def round_width(least: Fraction) -> Fraction:
    """The smallest of 1, 2 or 5 times a power of ten that is at least this.

    >>> round_width(Fraction(23)), round_width(Fraction(1, 7))
    (Fraction(50, 1), Fraction(1, 5))
    """
    bits = least.numerator.bit_length() - least.denominator.bit_length()
    widths = (step * Fraction(10) ** power for power in count(int(bits * 0.30103) - 2) for step in (1, 2, 5))
    return next(width for width in widths if width >= least)


def likeliest_rows(answer: Tally, most_rows: int) -> list[Row]:
    """The outcomes from the likeliest down, and a last row for the rest if there are many."""
    ranked = sorted(answer._weights.items(), key=lambda outcome: -outcome[1])
    listed = len(ranked) if len(ranked) <= most_rows else most_rows // 2
    rows = [(shown(value, answer._type), weight) for value, weight in ranked[:listed]]
    if rest := ranked[listed:]:
        rows.append((f"({plural(len(rest), 'other')})", sum(weight for _, weight in rest)))
    return rows
