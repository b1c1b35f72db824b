"""What a worker tells the page. It is all plain data, ready to show."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple


class Progressed(NamedTuple):
    doing: str
    share: float | None


class Download(NamedTuple):
    name: str
    data: bytes


class DeckRead(NamedTuple):
    summary: str
    html: str
    warnings: Sequence[str]
    names: list[str]
    terms: list[str]
    """What a want can name, besides groups."""
    types: dict[str, str]


class Parameter(NamedTuple):
    name: str
    kind: Literal["boolean", "whole", "number", "deck", "other"]
    default: str


class Parameters(NamedTuple):
    found: list[Parameter]


class Figure(NamedTuple):
    """One answer in large type."""

    label: str
    value: str
    details: Sequence[str]


class Chart(NamedTuple):
    kind: str
    title: str
    height: int
    options: dict[str, dict[str, Any]]
    """For ECharts, by the name of each way to read the chart. Most have one."""
    legend: Sequence[tuple[str, str]] = ()
    """Each line's name and colour."""


@dataclass(frozen=True)
class Shown:
    mark: str = ""
    """Whether it is exact or simulated, in a word or two."""
    caption: str = ""
    figures: Sequence[Figure] = ()
    charts: Sequence[Chart] = ()
    html: str = ""
    warnings: Sequence[str] = ()
    figures_only: bool = False
    """The rest follows at once. Until then the old charts stay in place, so that the page does not jump."""
    has_choices: bool = False
    yes_or_no: Sequence[str] = ()
    """The labels of the questions that a sample play can be asked to make true."""
    results: bytes = b""
    """Pickled, for a worker to export the very figures that are shown."""
    download: Download | None = None
