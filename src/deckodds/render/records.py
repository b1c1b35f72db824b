"""Results as one flat table, for CSV and pandas: a row for each yes-or-no question and for each outcome of the rest."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any

from deckodds.answers.bounds import as_float
from deckodds.answers.decisions import OWN, SO_FAR
from deckodds.answers.run import AnyRuns, Run
from deckodds.answers.tally import Number, Tally
from deckodds.extras import require
from deckodds.render.as_json import finite, reached
from deckodds.render.numbers import chance_as_float, digits, exact_decimal, fraction
from deckodds.render.report import ways_of_playing
from deckodds.render.strategy import belief_text
from deckodds.render.values import shown, visible

FIELDS = (
    *("label", "value", "probability", "exact", "low", "high", "at_least", "at_most"),
    *("mean", "exact_mean", "mean_low", "mean_high", "stdev", "reached", "method", "trials", "seed"),
)
_PRIVATE = ("in_one_equilibrium", "exploitability")


def records(results: AnyRuns) -> tuple[list[str], Iterator[list[object]]]:
    """The titles and the rows. The earlier steps of a convergence have the method "checkpoint"."""
    names = list(dict.fromkeys(name for result in results for name in result.params))
    fields = [*FIELDS, *_PRIVATE * any(result.exploitability is not None for result in results)]
    fields += ["by"] * any(answer._by for result in results for answer in result.answers)
    fields += ["players"] * any(result.players for result in results)
    return [*(f"param {name}" if name in fields else name for name in names), *fields], _rows(results, names, fields)


def _rows(results: AnyRuns, names: Sequence[str], fields: Sequence[str]) -> Iterator[list[object]]:
    for result in results:
        params = [flat(result.params.get(name)) for name in names]
        runs = [("", result)]
        if convergence := result.convergence:
            runs += [("checkpoint", step) for step in convergence.steps[:-1]]
            runs += [("exact", convergence.exact)] if convergence.exact else []
        for method, run in runs:
            for answer in run.answers:
                for row in _answer_rows(answer):
                    row |= {"method": method or answer.method, "trials": run.trials, "seed": run.seed}
                    row |= {"by": answer.by, "players": "; ".join(ways_of_playing([result]))}
                    if run.exploitability is not None:
                        row |= zip(_PRIVATE, (answer.in_one_equilibrium, run.exploitability), strict=True)
                    yield [*params, *(row.get(field) for field in fields)]


def _answer_rows(answer: Tally) -> Iterator[dict[str, object]]:
    shared: dict[str, object] = {"label": answer.label, "reached": reached(answer)}
    if not answer._total:
        yield shared
    elif answer.kind == "boolean":
        yield shared | _outcome(answer, True)
    elif answer.kind == "other":
        yield from (shared | _outcome(answer, value) for value in answer._weights)
    else:
        mean, total = answer._mean, answer._total
        shared |= {"mean": as_float(mean), "exact_mean": Ratio(mean) if answer.exact else None, "stdev": answer.stdev}
        shared |= zip(("mean_low", "mean_high"), answer.interval or (), strict=False)
        if answer.is_average:
            yield shared
            return
        for (value, weight), up_to in zip(answer._weights.items(), accumulate(answer._weights.values()), strict=True):
            sums = {"at_least": total - up_to + weight, "at_most": up_to}
            yield shared | _outcome(answer, value) | {k: chance_as_float(Fraction(v, total)) for k, v in sums.items()}


def _outcome(answer: Tally, value: object) -> dict[str, object]:
    chance = answer._chance_of(value)
    return {
        "value": shown(value, answer._type) if isinstance(value, tuple) or value is None else value,
        "probability": chance_as_float(chance),
        "exact": Ratio(chance) if answer.exact else None,
        **dict(zip(("low", "high"), answer.interval_of(value) or (), strict=False)),
    }


class Ratio(Fraction):
    """A number that is written as a fraction, not as a decimal."""


def flat(value: object) -> object:
    return value if isinstance(value, int | Fraction | str) else shown(value)


def as_csv(titles: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """No spreadsheet takes a cell of it for a formula.

    >>> print(as_csv(["name", "cost"], [["=1+1", -2]]), end="")
    name,cost
    '=1+1,-2
    """
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(_csv_cell, titles))
    writer.writerows(map(_csv_cell, row) for row in rows)
    return out.getvalue()


def _csv_cell(value: object) -> object:
    if isinstance(value, str):
        return "'" * value.lstrip().startswith(tuple("=+-@\uff1d\uff0b\uff0d\uff20")) + visible(value)
    if isinstance(value, Ratio):
        return "'" * (value < 0 and value.denominator > 1) + fraction(value)
    if isinstance(value, Fraction):
        return exact_decimal(value) or (float(value) if math.isfinite(as_float(value)) else digits(round(value)))
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return digits(value) if type(value) is int else value


def data_frame(titles: Sequence[str], rows: Iterable[Iterable[object]]) -> Any:
    """As the CSV, but `exact` and `exact_mean` hold `Fraction`s."""
    pandas = require("pandas", "notebook", "to_pandas()")
    return pandas.DataFrame([[_frame_cell(cell) for cell in row] for row in rows], columns=titles)


def _frame_cell(value: object) -> object:
    if isinstance(value, Ratio):
        return Fraction(value)
    return as_float(value) if isinstance(value, Fraction) else value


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
                start += [_known(name, d.knows[name]) if name in d.knows else None for name in known]
                start += [belief_text(d.believes[name]) if name in d.believes else None for name in believed]
                for option in d.options:
                    yield [*start, flat(option.value), option.share, *_both(option.worth), *_both(option.cost)]

    titles = [*(f"param {name}" for name in params), *_BEFORE, *(f"knows {name}" for name in known)]
    return as_csv([*titles, *(f"believes {name}" for name in believed), *_AFTER], rows())


def _both(number: Number) -> tuple[float | None, Fraction | None]:
    return finite(number), Ratio(number) if isinstance(number, Fraction) else None


def _known(name: str, value: Any) -> object:
    return "; ".join(value) if name in (OWN, SO_FAR) else flat(value)
