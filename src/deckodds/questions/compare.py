"""The same question about several decks, with each one's difference from the first."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction

from deckodds.errors import DeckoddsError, amended
from deckodds.questions.writer import SEEN
from deckodds.render.differences import change_text, error_of, of_chances
from deckodds.render.document import Block, Column, Table, Text
from deckodds.render.measures import Measure
from deckodds.render.numbers import fraction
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
                row += [Measure(label, "yes").text(own[at]), change_text(of_chances(base[label], own[at][label]))]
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
            "difference": float(found.value),
            "exact": fraction(found.value) if isinstance(found.value, Fraction) else None,
            "error": error_of(found) or None,
        }
        for name, own in others
        for base, result in zip(first, own, strict=True)
        for label in base
        for found in [of_chances(base[label], result[label])]
    ]
