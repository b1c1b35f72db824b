"""The runs of a sweep as one table."""

from collections.abc import Iterator, Sequence
from itertools import product

from deckodds.advice import CSV, Phrase
from deckodds.answers.bounds import as_float
from deckodds.answers.run import AnyRuns, Run
from deckodds.render import cells
from deckodds.render.document import Bar, Block, Cell, Column, Heading, Table, Text, table_of
from deckodds.render.measures import Measure, measures
from deckodds.render.values import settings, shown

MOST_ACROSS = 12
_METHODS = {"exact": "counted", "numeric": "numeric", "simulate": "simulated"}


def comparison(results: AnyRuns) -> Iterator[Block]:
    """Runs go down and questions across, unless the table reads better turned or as a grid of two parameters."""
    figures, varied = measures(results), results.varied
    axes = grid_axes(results)
    if len(figures) == 1 and axes and len(axes[1]) <= MOST_ACROSS:
        yield Heading(f"{figures[0].title}, by {varied[0]} (down) and {varied[1]} (across)")
        yield _grid(results, figures[0], *axes)
    elif len(figures) > max(4, len(results)) and len(results) <= MOST_ACROSS:
        yield _runs_across(results, figures)
    else:
        yield _runs_down(results, figures)
    if any(result.method == "simulate" for result in results):
        yield Text("± gives the 95% interval of a simulated figure.", quiet=True)
    if any(answer.method == "numeric" for result in results for answer in result.answers):
        yield Text("A figure counted in floating point has ± only where its bounds reach the digits shown.", quiet=True)
    if any(figure.of != "yes" for figure in figures):
        yield Text(Phrase(CSV, " lists every outcome of every run."), quiet=True)


def grid_axes(results: AnyRuns) -> tuple[list[str], list[str]] | None:
    """The values of two parameters, if the runs are all their combinations in order."""
    varied = results.varied
    if len(varied) != 2:
        return None
    points = [tuple(shown(result.params.get(name)) for name in varied) for result in results]
    down, across = (list(dict.fromkeys(values)) for values in zip(*points, strict=True))
    complete = len(points) == len(down) * len(across) and points == list(product(down, across))
    return (down, across) if complete else None


def _grid(results: AnyRuns, figure: Measure, down: list[str], across: list[str]) -> Table:
    texts = [figure.text(result) for result in results]
    rows = [(name, *texts[row * len(across) : (row + 1) * len(across)]) for row, name in enumerate(down)]
    return Table([Column(results.varied[0], "right"), *(Column(name, "point") for name in across)], rows, keys=1)


def _runs_across(results: AnyRuns, figures: Sequence[Measure]) -> Table:
    varied = results.varied
    titles = [settings({name: result.params.get(name) for name in varied}) for result in results]
    rows = [(figure.title, *(figure.text(result) for result in results)) for figure in figures]
    return Table([Column("question"), *(Column(title, "point") for title in titles)], rows, keys=1)


def _runs_down(results: AnyRuns, figures: Sequence[Measure]) -> Table:
    mixed = len({result.method for result in results}) > 1
    columns: list[tuple[Column, Sequence[Cell]]] = [_parameter(results, name) for name in results.varied]
    for figure in figures:
        columns.append((Column(figure.title, "point", strong=len(figures) == 1), [figure.text(r) for r in results]))
    if len(figures) == 1:
        columns += _details(results, figures[0])
    methods = [_METHODS[result.method] if mixed else "" for result in results]
    columns.insert(len(results.varied) + len(figures), (Column("method"), methods))
    return table_of(columns)._replace(keys=len(results.varied))


def _parameter(results: AnyRuns, name: str) -> tuple[Column, list[str]]:
    values = [result.params.get(name) for result in results]
    numeric = all(hasattr(value, "denominator") for value in values)
    return Column(name, "point" if numeric else "left"), [shown(value) for value in values]


def _details(results: AnyRuns, figure: Measure) -> Iterator[tuple[Column, Sequence[Cell]]]:
    """What there is room for beside a single figure."""
    rows = [_fraction_and_rarity(result, figure) for result in results]
    yield Column("fraction", spare=1), [fraction for fraction, _ in rows]
    yield Column("about", spare=3), [rarity for _, rarity in rows]
    numbers = [as_float(figure.number(result) or 0) for result in results]
    if min(numbers) >= 0 and 0 < (highest := max(numbers)) < float("inf"):
        yield Column("", spare=2), [Bar(number / highest) for number in numbers]


def _fraction_and_rarity(result: Run, figure: Measure) -> tuple[str, str]:
    answer = figure.answer(result)
    if answer is None:
        return "", ""
    if figure.of == "mean":
        return cells.exact_mean(answer), ""
    return cells.ratio(answer, figure.weight(answer)), cells.rarity(answer, figure.weight(answer))
