"""The same question about several decks, with each one's difference from the first."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction

from deckodds.answers.tally import Tally
from deckodds.errors import DeckoddsError, amended
from deckodds.questions.writer import SEEN
from deckodds.render.document import Block, Column, Table, Text
from deckodds.render.measures import Measure
from deckodds.render.numbers import decimal, fraction, places_for
from deckodds.render.report import how_answered
from deckodds.results import Sweep

DECK = "deck"
"""The parameter that tells the results of the decks apart."""


@contextmanager
def about(name: str, among_others: bool = True) -> Iterator[None]:
    """An error inside says which deck it is about."""
    try:
        yield
    except DeckoddsError as error:
        named = amended(error, before=f"{name}: ") if among_others else error
        vars(named).update(vars(error) | vars(named))  # What a subclass adds.
        raise named from None


def as_one(results: Mapping[str, Sweep]) -> Sweep:
    return Sweep(replace(each, params={DECK: name, **each.params}) for name, own in results.items() for each in own)


def _change(before: Tally, after: Tally) -> Fraction:
    return Fraction(after.probability or 0) - Fraction(before.probability or 0)


def _error(*answers: Tally) -> float:
    """Each estimate's own error, added up. That holds even where they share their trials."""
    return sum(max(abs(end - float(a.probability or 0)) for end in a.interval) for a in answers if a.interval)


def difference(before: Tally, after: Tally) -> str:
    """In percentage points. Only no difference at all reads as 0."""
    change, error = 100 * _change(before, after), 100 * _error(before, after)
    if error:
        places = places_for(error)
        return f"{float(change):+.{places}f} ±{math.ceil(error * 10**places) / 10**places:.{places}f}"
    if abs(change) >= Fraction(1, 100):
        return f"{float(change):+.4f}"
    return "+" * (change > 0) + decimal(change, 3)


def comparison(results: Mapping[str, Sweep]) -> Iterator[Block]:
    (_, first), *others = results.items()
    columns = [Column("question"), *[Column(SEEN, "right")] * (len(first) > 1)]
    keys = len(columns)
    columns.append(Column(next(iter(results)), "point"))
    columns += [each for name, _ in others for each in (Column(name, "point"), Column("difference", "point", 0, True))]
    rows = []
    for label in first[0]:
        for at, base in enumerate(first):
            row = [label, *[str(base.params[SEEN])] * (len(first) > 1), Measure(label, "yes").text(base)]
            for _, own in others:
                row += [Measure(label, "yes").text(own[at]), difference(base[label], own[at][label])]
            rows.append(row)
    yield Table(columns, rows, keys)
    yield Text("A difference is from the first deck, in percentage points.", quiet=True)
    yield from (Text(line, quiet=True) for line in how_answered(as_one(results)))


def difference_fields(results: Mapping[str, Sweep]) -> list[dict[str, object]]:
    """For JSON. `exact` is null where either figure was simulated, and `error` where neither was."""
    (_, first), *others = results.items()
    return [
        {
            DECK: name,
            SEEN: base.params[SEEN],
            "label": label,
            "difference": float(_change(*pair)),
            "exact": None if _error(*pair) else fraction(_change(*pair)),
            "error": _error(*pair) or None,
        }
        for name, own in others
        for base, result in zip(first, own, strict=True)
        for label in base
        for pair in [(base[label], result[label])]
    ]
