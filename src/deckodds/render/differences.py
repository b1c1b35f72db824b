"""Each figure of a run less that of another, and whether the trials can tell them apart."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from typing import Any, Literal

from deckodds.answers.bounds import as_float, float_beyond
from deckodds.answers.pairing import Batched, paired_error
from deckodds.answers.run import AnyRuns, Run
from deckodds.answers.tally import METHODS, Interval, Method, Number, Tally
from deckodds.ir.types import Value
from deckodds.render.as_json import finite, plain
from deckodds.render.cells import is_unproved
from deckodds.render.document import Block, Column, Heading, Text, table_of
from deckodds.render.measures import Measure, measures
from deckodds.render.numbers import decimal, fraction, magnitude, two_figures_of
from deckodds.render.records import Ratio, flat
from deckodds.render.values import settings

_FIELDS = ("label", "of", "value", "difference", "exact", "low", "high", "method", "verdict")


@dataclass(frozen=True)
class Difference:
    """A probability or mean at one point of a sweep, less the same at the first."""

    params: Mapping[str, Any]
    label: str
    value: Number
    """A `Fraction` where both figures are exact."""
    interval: Interval | None
    """The 95% interval if either was simulated, and else certain bounds. None where neither can be given."""
    method: Method
    _measure: Measure = field(repr=False)

    @property
    def outcome(self) -> Value:
        """For a question that is neither yes-or-no nor a number, the answer whose chance this is."""
        return self._measure.value if self._measure.of == "outcome" else None

    @property
    def verdict(self) -> Literal["higher", "lower", "the same", "cannot tell"]:
        low, high = (self.value,) * 2 if self.method == "exact" else self.interval or (-math.inf, math.inf)
        return "higher" if low > 0 else "lower" if high < 0 else "the same" if self.method == "exact" else "cannot tell"


def differences(results: AnyRuns) -> Iterator[Difference]:
    """Figure by figure. One that either run never reaches is left out."""
    first, *others = results
    for measure in measures(results):
        yield from filter(None, (between(first, result, measure) for result in others))


def between(first: Run, second: Run, measure: Measure) -> Difference | None:
    before, after = measure.answer(first), measure.answer(second)
    if before is None or after is None or not (before.reached and after.reached):
        return None
    return Difference(second.params, measure.label, *_change(before, after, measure), measure)


def of_chances(before: Tally, after: Tally) -> Difference:
    """For two yes-or-no answers that every play reaches."""
    measure = Measure(after.label, "yes")
    return Difference({}, after.label, *_change(before, after, measure), measure)


def _change(first: Tally, second: Tally, measure: Measure) -> tuple[Number, Interval | None, Method]:
    answers, method = (first, second), max(first.method, second.method, key=METHODS.index)
    before, after = figures = [measure.number_in(answer) or Fraction(0) for answer in answers]
    if method == "exact":
        return after - before, (as_float(after - before),) * 2, method
    value = as_float(after) - as_float(before)
    ends = [measure.interval_in(a) or (as_float(figure),) * 2 for a, figure in zip(answers, figures, strict=True)]
    if not all(map(math.isfinite, (*ends[0], *ends[1]))) or any(_has_no_bounds(a, measure) for a in answers):
        return value, None, method
    is_paired = first._batches and second._batches
    if is_paired and (error := paired_error(_batched(first, measure, ends[0]), _batched(second, measure, ends[1]))):
        return value, (value - error, value + error), method
    low, high = (Fraction(ends[1][side]) - Fraction(ends[0][1 - side]) for side in (0, 1))
    return value, (float_beyond(low, -math.inf), float_beyond(high, math.inf)), method


def _has_no_bounds(answer: Tally, measure: Measure) -> bool:
    return is_unproved(answer) and (answer.in_one_equilibrium or measure.of != "mean")


def _batched(answer: Tally, measure: Measure, interval: Interval) -> Batched:
    def part(value: Value) -> tuple[Any, int]:
        return value if answer.is_average else (value if measure.of == "mean" else int(value == measure.value), 1)

    return Batched(answer, part, (interval[1] - interval[0]) / 2)


def error_of(difference: Difference) -> float:
    """How far its interval reaches on the longer side."""
    ends = () if difference.method == "exact" else difference.interval or ()
    return max((abs(end - float(difference.value)) for end in ends), default=0)


def change_text(difference: Difference) -> str:
    """A chance's is in percentage points. Only no difference at all reads as 0."""
    scale = 1 if difference._measure.of == "mean" else 100
    change, error = scale * difference.value, scale * error_of(difference)
    if difference.method == "simulate" and error:
        places = max(0, 1 - magnitude(error))
        return f"{float(change):+.{places}f} ±{float(two_figures_of(error, error, math.ceil)):.{places}f}"
    if not math.isfinite(as_float(change)) and difference.method != "exact":
        return "too large"
    is_usual = scale == 100 and abs(change) >= Fraction(1, 100)
    text = f"{float(change):+.4f}" if is_usual else "+" * (change > 0) + decimal(change, 3 if scale == 100 else 6)
    is_rough = error and error > abs(change) * 1e-7
    return f"{text} ±{decimal(two_figures_of(error, error, math.ceil), 2)}" if is_rough else text


def point_name(results: AnyRuns, params: Mapping[str, Any]) -> str:
    return settings({name: params.get(name) for name in results.varied}) or "the same parameters"


def difference_tables(results: AnyRuns, found: Sequence[Difference]) -> Iterator[Block]:
    yield Heading(f"Differences from {point_name(results, results[0].params)}")
    titles = [each._measure.title for each in found]
    columns: list[tuple[Column, Sequence[str]]] = [
        (Column("question"), [title * (title != above) for above, title in pairwise(["", *titles])]),
        (Column("with"), [point_name(results, each.params) for each in found]),
        (Column("difference", "point", strong=True), list(map(change_text, found))),
        (Column("verdict"), [each.verdict for each in found]),
    ]
    yield table_of(columns)._replace(keys=2) if found else Text("No question is reached both there and elsewhere.")
    if any(each._measure.of != "mean" for each in found):
        yield Text("Chances differ by percentage points.", quiet=True)
    if simulated := [each for each in found if each.method == "simulate"]:
        many = " Up to one in twenty misses by chance." * (len(simulated) > 1)
        more = " Where it cannot tell, more trials may." * any(each.verdict == "cannot tell" for each in simulated)
        yield Text(f"± gives the 95% interval of a difference.{many}{more}", quiet=True)


def difference_fields(difference: Difference) -> dict[str, object]:
    """For JSON."""
    value, measure = difference.value, difference._measure
    return {
        "params": plain(difference.params),
        "label": difference.label,
        "of": "mean" if measure.of == "mean" else "probability",
        "value": None if measure.of == "mean" else plain(measure.value),
        "difference": finite(value),
        "exact": fraction(value) if isinstance(value, Fraction) else None,
        "interval": difference.interval and list(map(finite, difference.interval)),
        "method": difference.method,
        "verdict": difference.verdict,
    }


def difference_records(found: Sequence[Difference]) -> tuple[list[str], list[list[object]]]:
    """As `records.records`."""
    names = list(dict.fromkeys(name for each in found for name in each.params))

    def row(each: Difference) -> list[object]:
        low, high = each.interval or (None, None)
        exact = Ratio(each.value) if isinstance(each.value, Fraction) else None
        cells = difference_fields(each) | {"exact": exact, "low": low, "high": high}
        cells["value"] = each._measure.outcome or cells["value"]
        return [*(flat(each.params.get(name)) for name in names), *map(cells.get, _FIELDS)]

    return [*(f"param {name}" if name in _FIELDS else name for name in names), *_FIELDS], list(map(row, found))
