"""What a worker tells the page. It is all plain data, ready to show."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple


class Progressed(NamedTuple):
    doing: str
    share: float | None


class Ended(NamedTuple):
    """A job's last word, and a new worker's first."""

    error: Exception | None = None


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
    sections: list[str]
    """Those that were left out."""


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
    detail: str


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
    """"Exact", "Simulated" or "Partly simulated"."""
    caption: str = ""
    figures: Sequence[Figure] = ()
    charts: Sequence[Chart] = ()
    html: str = ""
    text: str = ""
    """For fixed-width type."""
    warnings: Sequence[str] = ()
    has_choices: bool = False
    results: bytes = b""
    """Pickled, for a worker to export the very figures that are shown."""
    download: Download | None = None
