"""Results as JSON. Fields may be added, never changed."""

import json
import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from deckodds.answers.bounds import as_float
from deckodds.answers.decisions import Decision
from deckodds.answers.run import Run
from deckodds.answers.tally import Interval, Number, Tally
from deckodds.cards import Deck
from deckodds.render.numbers import chance_as_float, fraction
from deckodds.render.values import shown

_TOO_LONG = 10**4300
"""From here on, Python refuses to read a whole number from JSON."""


def dumps(data: object) -> str:
    """One line of ASCII, which any terminal or pipe can carry."""
    return json.dumps(data, allow_nan=False) + "\n"


def plain(value: object) -> Any:
    """A value as JSON holds it. A number that is not whole, or is too long to read, is a text.

    >>> plain((Fraction(3, 2), Fraction(4), None))
    ['3/2', 4, None]
    """
    if isinstance(value, bool):
        return value
    if isinstance(value, int | Fraction):
        return value.numerator if value.denominator == 1 and abs(value.numerator) < _TOO_LONG else fraction(value)
    if isinstance(value, Deck):
        return dict(value.by_name())
    if isinstance(value, Mapping):
        return {key if isinstance(key, str) else shown(key): plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple | range) else value


def run_fields(result: Run) -> dict[str, Any]:
    fields = {
        "params": plain(result.params),
        "method": result.method,
        "seconds": round(result.seconds, 6),
        "trials": result.trials,
        "kept": result.kept,
        "seed": result.seed,
        "warnings": list(result.warnings),
        "why_simulated": result.why_simulated,
        "cut_short": result.cut_short,
        "engine": result.engine,
        "why_plain": result.why_plain,
        "answers": _answers(result),
    }
    if result.verified:
        fields["verified"] = result.verified
    if convergence := result.convergence:
        fields["convergence"] = {
            "steps": [{"trials": step.trials, "answers": _answers(step)} for step in convergence.steps],
            "exact": convergence.exact and _answers(convergence.exact),
        }
    if result.seen is not None:
        first = result.first_decision and _decision(result.first_decision)
        fields |= {"seen": plain(result.seen), "unseen": plain(result.unseen), "first_decision": first}
    if result.seen_by is not None:
        fields |= {"seen_by": plain(result.seen_by), "exploitability": result.exploitability}
    if result.players:
        fields["players"] = plain(result.players)
    if result._decisions:
        fields["strategy"] = list(map(_decision, result._decisions))
    return fields


def _answers(result: Run) -> list[dict[str, Any]]:
    is_private = result.exploitability is not None
    return [
        answer_fields(answer) | ({"in_one_equilibrium": answer.in_one_equilibrium} if is_private else {})
        for answer in result.answers
    ]


def answer_fields(answer: Tally) -> dict[str, Any]:
    fields: dict[str, Any] = {"label": answer.label, "method": answer.method, "reached": reached(answer)}
    if answer.is_average:
        fields["average"] = True
    if answer._by:
        fields["by"] = answer.by
    if answer.kind == "boolean":
        return fields | _chance(answer.probability, answer.interval)
    if answer.kind == "number":
        mean, interval = answer.mean, answer.interval
        fields |= {
            "mean": finite(mean),
            "exact_mean": fraction(mean) if isinstance(mean, Fraction) else None,
            "stdev": finite(answer.stdev),
            "median": plain(answer.median),
            "interval": interval and [finite(end) for end in interval],
        }
    fields["outcomes"] = [
        {"value": plain(value), **_chance(chance, answer.interval_of(value))}
        for value, chance in answer.outcomes.items()
    ]
    return fields


def reached(answer: Tally) -> float:
    return as_float(answer.reached) if answer.reached > 1 else chance_as_float(answer.reached)


def _chance(chance: Number | None, interval: Interval | None) -> dict[str, Any]:
    figure = None if chance is None else chance_as_float(chance)
    if figure is not None and interval and isinstance(chance, Fraction):
        interval = figure, figure
    return {
        "probability": figure,
        "exact": _exact(chance),
        "interval": interval and list(interval),
    }


def _exact(number: Number | None) -> str | None:
    return fraction(number) if isinstance(number, Fraction) else None


def finite(number: Number | None) -> float | None:
    """None for a number that no float can hold."""
    return None if number is None or not math.isfinite(as_float(number)) else float(number)


def _decision(decision: Decision) -> dict[str, Any]:
    return {
        "player": decision.player,
        "line": decision.line,
        "frequency": finite(decision.frequency),
        "exact_frequency": _exact(decision.frequency),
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
                "exact_worth": _exact(option.worth),
                "cost": finite(option.cost),
                "exact_cost": _exact(option.cost),
                "share": chance_as_float(option.share),
                "exact_share": _exact(option.share),
            }
            for option in decision.options
        ],
    }
