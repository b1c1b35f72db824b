"""Chooses the pictures that fit some results."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from deckodds.answers.bounds import as_float
from deckodds.answers.run import AnyRuns, Convergence, Run
from deckodds.answers.tally import Tally
from deckodds.render import cells
from deckodds.render.differences import Difference, change_text, point_name
from deckodds.render.distribution import likeliest_rows, round_width
from deckodds.render.measures import Measure, highest_first, measures
from deckodds.render.numbers import decimal
from deckodds.render.plot.panels import Bars, Converging, Curves, HeatMap, Histogram, Line, Mark, Panel
from deckodds.render.values import settings, shown

MOST_LINES = 12
MOST_BARS = 30
_MOST_KEYS = 60
MOST_COLUMNS = 120
LARGEST = 1e300
"""Beyond this a number cannot be put on an axis."""

_NUMBER = re.compile(r"(?<![\d.])\d{1,9}(?![\d]|\.\d)")
_SMALL_WORD = re.compile("a|after|and|at|before|by|exactly|first|has|in|is|least|most|of|on|or|than|the|to|top|with")


def panels(results: AnyRuns) -> list[Panel]:
    if not results:
        return []
    if results.varied:
        return list(_of_sweep(results))
    converging = list(_converging(results[0].convergence)) if results[0].convergence else []
    return converging or list(_of_run(results[0]))


def of_differences(results: AnyRuns, found: Sequence[Difference]) -> Iterator[Panel]:
    """Against one other point the chances share a picture, and so do the means. Otherwise each figure has its own."""
    first, groups = point_name(results, results[0].params), dict[tuple[str, bool], list[tuple[str, Mark]]]()
    for each in found:
        point, measure = point_name(results, each.params), each._measure
        title, name = (point, measure.title) if len(results) == 2 else (measure.title, point)
        scale, value = 1 if measure.of == "mean" else 100, as_float(each.value)
        ends = each.interval if each.method == "simulate" else None
        mark = Mark(scale * value, ends and (scale * ends[0], scale * ends[1]), change_text(each))
        if abs(value) < LARGEST:
            groups.setdefault((title, scale == 100), []).append((name, mark))
    for (title, is_chance), bars in groups.items():
        axis = f"difference from {first}" + ", in percentage points" * is_chance
        yield _ranked(title, False, bars)._replace(of_changes=axis)


def _mark(measure: Measure, result: Run) -> Mark:
    number = measure.number(result)
    if number is None or abs(as_float(number)) > LARGEST:
        return Mark(math.nan, None, measure.text(result))
    answer, interval = result[measure.label], measure.interval(result)
    return Mark(float(number), interval if answer.method == "simulate" else None, measure.text(result))


def _converging(convergence: Convergence) -> Iterator[Panel]:
    for measure in measures(convergence.steps[-1:]):
        if measure.of != "outcome":
            points = [(float(step.trials or 0), _mark(measure, step)) for step in convergence.steps]
            exact = _mark(measure, convergence.exact) if convergence.exact else None
            yield Converging(measure.label, measure.of == "yes", points, exact)


class _Series(NamedTuple):
    """Questions whose labels differ only in one number."""

    name: str
    across: str
    members: Mapping[int, Measure]

    def line(self, name: str, result: Run) -> Line:
        return Line(name, [(number, _mark(measure, result)) for number, measure in sorted(self.members.items())])

    @property
    def is_chance(self) -> bool:
        return all(measure.of == "yes" for measure in self.members.values())


def _series(figures: Sequence[Measure]) -> tuple[list[_Series], list[Measure]]:
    """The series of at least three, longest first, and the figures that are in none."""
    candidates: dict[tuple[str, str, str], dict[int, Measure]] = {}
    for figure in figures:
        for match in _NUMBER.finditer(figure.label) if figure.of != "outcome" else ():
            key = figure.label[: match.start()], figure.label[match.end() :], figure.of
            candidates.setdefault(key, {})[int(match[0])] = figure
    found, used = [], set[Measure]()
    for (before, after, _), members in sorted(candidates.items(), key=lambda candidate: -len(candidate[1])):
        if len(members) >= 3 and used.isdisjoint(members.values()):
            used.update(members.values())
            name, across = f"{before}N{after}", _axis_name(before, after)
            found.append(_Series(f"by {across}" if name in (f"{across} N", f"N {across}") else name, across, members))
    return found, [figure for figure in figures if figure not in used]


def _axis_name(before: str, after: str) -> str:
    """What the number counts, from the words beside it.

    >>> _axis_name("combo by turn ", ""), _axis_name("an ace in ", " cards"), _axis_name("at least ", "")
    ('turn', 'cards', 'N')
    """
    nearest = re.findall(r"([^\W\d]+) ?$", before) + re.findall(r"^ ([^\W\d]+)", after)
    return str(next((word for word in nearest if not _SMALL_WORD.fullmatch(word.lower())), "N"))


def _curves(across: str, is_chance: bool, lines: Sequence[Line], title: str = "") -> Iterator[Panel]:
    for start in range(0, len(lines), MOST_LINES):
        some = lines[start : start + MOST_LINES]
        yield Curves(title or (some[0].name if len(some) == 1 else ""), across, is_chance, some)


def _of_run(result: Run) -> Iterator[Panel]:
    figures = {figure.label: figure for figure in measures([result]) if result[figure.label]._by}
    for label, answers in groupby(result.answers, lambda answer: answer._by and answer._by.label):
        if label is not None:
            ranked = highest_first(answers)
            bars = [(str(answer.by), _mark(figures[answer.label], result)) for answer in ranked]
            yield _ranked(label, ranked[0].kind == "boolean", bars, _MOST_KEYS)
    series, rest = _series([figure for figure in measures([result]) if figure.label not in figures])
    for across, is_chance in dict.fromkeys((one.across, one.is_chance) for one in series):
        alike = [one for one in series if (one.across, one.is_chance) == (across, is_chance)]
        yield from _curves(across, is_chance, [one.line(one.name, result) for one in alike])
    chances = [(figure.label, _mark(figure, result)) for figure in rest if figure.of == "yes"]
    chances = [(label, mark) for label, mark in chances if not math.isnan(mark.value)]
    for start in range(0, len(chances), MOST_BARS):
        yield Bars("", True, chances[start : start + MOST_BARS])
    means = [(f.label, _mark(f, result)) for f in rest if f.of == "mean" and result[f.label].is_average]
    for start in range(0, len(means), MOST_BARS):
        yield Bars("averages", False, means[start : start + MOST_BARS])
    for label in dict.fromkeys(figure.label for figure in rest if figure.of != "yes"):
        if not result[label].is_average:
            yield _distribution(result[label])


def _distribution(answer: Tally) -> Panel:
    values = list(answer._weights)
    title = answer.label if answer.reached == 1 else f"{answer.label} (asked in {cells.reach(answer)})"
    if answer.kind == "number" and _fits_axis(values[0], values[-1]):
        return _histogram(answer, title)
    if len(values) > MOST_BARS and all(_is_pair(value) for value in values):
        chances = {value: weight / answer._total for value, weight in answer._weights.items()}
        if heat_map := _heat_map(title, True, ("first number", "second number"), chances, 0.0):
            return heat_map
    bars = [(name, _chance(answer, weight)) for name, weight in likeliest_rows(answer, MOST_BARS)]
    if bars[-1][1].value > bars[0][1].value:  # The rest, taken together, would dwarf the others.
        bars.pop()
        title += f": the likeliest {len(bars)} of {len(values):,} outcomes"
    return Bars(title, True, bars)


def _fits_axis(lowest: Fraction, highest: Fraction) -> bool:
    """Whether floats can hold both ends and tell them apart."""
    size = as_float(max(-lowest, highest))
    return size < LARGEST and float(highest - lowest) > max(size / 1e9, 1 / LARGEST)


def _is_number(value: object) -> bool:
    return isinstance(value, int | Fraction) and not isinstance(value, bool) and abs(as_float(value)) < LARGEST


def _is_pair(value: object) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and all(map(_is_number, value))


def _chance(answer: Tally, weight: int) -> Mark:
    if answer.method == "simulate":
        return Mark(weight / answer._total, answer._interval(weight), cells.chance(answer, weight))
    text = f"{cells.chance(answer, weight, 2)} {cells.margin(answer, weight)}"
    return Mark(weight / answer._total, None, text.rstrip())


def _histogram(answer: Tally, title: str) -> Histogram:
    """A bar for each value, or for each stretch where single values would be too thin to see."""
    weights, across = answer._weights, answer.label
    values = list(weights)
    width = min(Fraction(later - earlier) for earlier, later in pairwise(values))
    names = [shown(value) for value in values] if len(values) <= 12 and values[-1] - values[0] <= 14 * width else []
    if grouped := values[-1] - values[0] > MOST_COLUMNS * width:
        step, width = width, round_width(Fraction(values[-1] - values[0], MOST_COLUMNS))
        stretches = Counter[Any]()
        for value, weight in weights.items():
            stretches[value // width * width + (width - step) / 2] += weight
        weights, across = stretches, f"{across}, in steps of {decimal(width)}"
    bars = [(float(value), _chance(answer, weight)) for value, weight in weights.items()]
    mean = Mark(float(answer._mean), None, cells.mean(answer))
    return Histogram(title, across, float(width), bars, mean, names, grouped)


def _of_sweep(results: AnyRuns) -> Iterator[Panel]:
    varied, figures = results.varied, measures(results)
    names = [settings({name: result.params.get(name) for name in varied}) for result in results]
    if len(results) <= MOST_LINES:
        series, figures = _series(figures)
        for one in series:
            yield Curves(one.name, one.across, one.is_chance, list(map(one.line, names, results)))
    if len(varied) == 1 and all(_is_number(result.params.get(varied[0])) for result in results):
        yield from _by_parameter(results, figures)
        return
    numeric = [name for name in varied if all(_is_number(result.params.get(name)) for result in results)]
    for figure in figures:
        is_chance = figure.of != "mean"
        if len(varied) == 2 and len(numeric) == 1 and (lines := _line_each(results, figure, numeric[0])):
            yield Curves(figure.title, numeric[0], is_chance, lines)
            continue
        marks = [_mark(figure, result) for result in results]
        points = [tuple(_ordered(result.params.get(name)) for name in varied) for result in results]
        values = {point: mark.value for point, mark in zip(points, marks, strict=True)}
        heat_map = _heat_map(figure.title, is_chance, varied, values, math.nan) if len(varied) == 2 else None
        yield heat_map or _ranked(figure.title, is_chance, list(zip(names, marks, strict=True)))


def _line_each(results: AnyRuns, figure: Measure, across: str) -> list[Line]:
    """A line for each value of the other parameter, such as each deck, unless they are too many."""
    (other,) = (name for name in results.varied if name != across)
    points: dict[str, list[tuple[float, Mark]]] = {shown(result.params.get(other)): [] for result in results}
    for result in sorted(results, key=lambda result: result.params[across]):
        points[shown(result.params.get(other))].append((float(result.params[across]), _mark(figure, result)))
    return [Line(*line) for line in points.items()] if len(points) <= MOST_LINES else []


def _ranked(title: str, is_chance: bool, bars: list[tuple[str, Mark]], most: int = MOST_BARS) -> Bars:
    if len(bars) <= most:
        return Bars(title, is_chance, bars)
    highest = sorted(bars, key=lambda bar: (math.isnan(bar[1].value), -bar[1].value))[:most]
    return Bars(f"{title}: the highest {most} of {len(bars):,}", is_chance, highest)


def _by_parameter(results: AnyRuns, figures: Sequence[Measure]) -> Iterator[Panel]:
    """Yes-or-no questions share a picture. Each other question has its own."""
    (name,) = results.varied
    in_order = sorted(results, key=lambda result: result.params[name])
    groups: dict[tuple[str, str], list[Line]] = {}
    for figure in figures:
        points = [(float(result.params[name]), _mark(figure, result)) for result in in_order]
        line = Line(figure.outcome if figure.of == "outcome" else figure.label, points)
        groups.setdefault((figure.of, "" if figure.of == "yes" else figure.label), []).append(line)
    for (of, title), lines in groups.items():
        yield from _curves(name, of != "mean", lines, title)


def _ordered(value: object) -> object:
    return value if _is_number(value) else shown(value)


def _heat_map(
    title: str, is_chance: bool, axes: Sequence[str], values: Mapping[Any, float], missing: float
) -> HeatMap | None:
    """None where most of the grid would be empty."""
    rows, columns = (list(dict.fromkeys(keys)) for keys in zip(*values, strict=True))
    if len(rows) * len(columns) > 3 * len(values) or all(map(math.isnan, values.values())):
        return None
    for keys in (rows, columns):
        if all(map(_is_number, keys)):
            keys.sort()
    grid = [[values.get((row, column), missing) for column in columns] for row in rows]
    return HeatMap(title, is_chance, axes[0], axes[1], list(map(shown, rows)), list(map(shown, columns)), grid)
