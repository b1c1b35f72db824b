"""The kinds of picture, as plain data. Chances run from 0 to 1, and a figure that is missing is NaN."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from deckodds.answers.tally import Interval


class Mark(NamedTuple):
    """One figure."""

    value: float
    interval: Interval | None = None
    text: str = ""


class Line(NamedTuple):
    name: str
    points: Sequence[tuple[float, Mark]]


class Curves(NamedTuple):
    title: str
    across: str
    is_chance: bool
    lines: Sequence[Line]


class Converging(NamedTuple):
    title: str
    is_chance: bool
    points: Sequence[tuple[float, Mark]]
    """By the number of trials."""
    exact: Mark | None


class Bars(NamedTuple):
    title: str
    is_chance: bool
    bars: Sequence[tuple[str, Mark]]
    of_changes: str = ""
    """The name of the axis, where the bars are differences."""


class Histogram(NamedTuple):
    title: str
    across: str
    width: float
    """Of the stretch that each bar stands for."""
    bars: Sequence[tuple[float, Mark]]
    mean: Mark
    names: Sequence[str] = ()
    """The exact value of each bar, where there are few."""
    grouped: bool = False
    """Whether a bar holds several values."""


class HeatMap(NamedTuple):
    title: str
    is_chance: bool
    up: str
    across: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float]]


Panel: TypeAlias = Curves | Converging | Bars | Histogram | HeatMap
