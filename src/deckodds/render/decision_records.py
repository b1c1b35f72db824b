"""Decisions as CSV and JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from deckodds.answers.decisions import Decision
from deckodds.answers.run import Run
from deckodds.render.as_json import finite, plain
from deckodds.render.numbers import chance_as_float, fraction
from deckodds.render.records import Ratio, as_csv, flat
from deckodds.render.strategy import belief_text

_BEFORE = ("decision", "player", "line", "frequency", "exact_frequency")
_AFTER = ("option", "share", "worth", "exact_worth", "cost", "exact_cost")


def strategy_csv(results: Sequence[Run]) -> str:
    """A row for each option of each decision, with a column for each parameter and each name."""
    params = list(dict.fromkeys(name for each in results for name in each.params))
    known = list(dict.fromkeys(name for each in results for d in each._decisions for name in d.knows))
    believed = list(dict.fromkeys(name for each in results for d in each._decisions for name in d.believes))

    def rows() -> Iterator[list[object]]:
        for each in results:
            settings = [flat(each.params.get(name)) for name in params]
            for number, d in enumerate(each._decisions, 1):
                start = [*settings, number, d.player, d.line, *_both(d.frequency)]
                start += [flat(d.knows[name]) if name in d.knows else None for name in known]
                start += [belief_text(d.believes[name]) if name in d.believes else None for name in believed]
                for option in d.options:
                    yield [*start, flat(option.value), option.share, *_both(option.worth), *_both(option.cost)]

    titles = [*(f"param {name}" for name in params), *_BEFORE, *(f"knows {name}" for name in known)]
    return as_csv([*titles, *(f"believes {name}" for name in believed), *_AFTER], rows())


def _both(number: Fraction) -> tuple[float | None, Fraction]:
    return finite(number), Ratio(number)


def choice_fields(result: Run) -> dict[str, Any]:
    """The JSON fields of a run with choices."""
    first = result.first_decision
    fields = {"seen": plain(result.seen), "unseen": plain(result.unseen), "first_decision": first and _fields(first)}
    return fields | ({"strategy": list(map(_fields, result._decisions))} if result._decisions else {})


def _fields(decision: Decision) -> dict[str, Any]:
    return {
        "player": decision.player,
        "line": decision.line,
        "frequency": finite(decision.frequency),
        "exact_frequency": fraction(decision.frequency),
        "situations": decision.situations,
        "knows": plain(decision.knows),
        "believes": {
            name: [
                {"value": plain(value), "probability": chance_as_float(p), "exact": fraction(p)} for value, p in odds
            ]
            for name, odds in decision.believes.items()
        },
        "options": [
            {
                "value": plain(option.value),
                "worth": finite(option.worth),
                "exact_worth": fraction(option.worth),
                "cost": finite(option.cost),
                "exact_cost": fraction(option.cost),
                "share": chance_as_float(option.share),
                "exact_share": fraction(option.share),
            }
            for option in decision.options
        ],
    }
