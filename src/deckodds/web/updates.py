"""What the page is told. It is all plain data, ready to show."""

import base64
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from deckodds.web.state import Request

Keeping: TypeAlias = Literal["after a quick answer", "at once", "never"]
"""When the answer to a game keeps its decisions."""


def as_json(data: object) -> str:
    """Bytes go as base64."""
    return json.dumps(data, default=lambda it: base64.b64encode(it).decode() if isinstance(it, bytes) else vars(it))


@dataclass(frozen=True)
class Progressed:
    doing: str
    share: float | None


@dataclass(frozen=True)
class Download:
    name: str
    data: bytes


@dataclass(frozen=True)
class Opened:
    """What a link or file holds, or a question as a model."""

    tab: Literal["question", "model"]
    form: Request
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class Linked:
    link: str


@dataclass(frozen=True)
class Portable:
    """A request with the card data that it takes from this machine."""

    request: Request


@dataclass(frozen=True)
class CardIndex:
    exists: bool
    can_fill: bool
    """Only a visitor on the server's own machine can."""


@dataclass(frozen=True)
class IndexFilled:
    names: int | None
    """None if it had the newest already."""


@dataclass(frozen=True)
class DeckRead:
    summary: str
    html: str
    warnings: Sequence[str]
    counts: list[tuple[str, int]]
    """The copies of each name, before any change."""
    terms: list[str]
    """What a want or group can name, besides the visitor's groups."""
    patterns: list[str]
    """The terms about a hand as a whole."""
    types: dict[str, str]


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Literal["boolean", "whole", "number", "deck", "other"]
    default: str


@dataclass(frozen=True)
class Parameters:
    found: list[Parameter]


@dataclass(frozen=True)
class Figure:
    """One answer in large type."""

    label: str
    value: str
    details: Sequence[str]


@dataclass(frozen=True)
class Chart:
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
    comparison: str = ""
    charts: Sequence[Chart] = ()
    html: str = ""
    warnings: Sequence[str] = ()
    figures_only: bool = False
    """The rest follows at once. Until then the old charts stay in place, so that the page does not jump."""
    has_choices: bool = False
    yes_or_no: Sequence[str] = ()
    """The labels of the questions that a sample play can be asked to make true."""
    points: Sequence[str] = ()
    """The valid points of a sweep, for the other views to pick from."""
    results: bytes = field(default=b"", repr=False)
    """Pickled, so that a download or view is of the very figures that are shown. The browser never gets it."""
    download: Download | None = None
    printed: str = ""
    """By the model, in a sample play."""
    fault: "Failed | None" = None
    """What ended a sample play before its end."""


@dataclass(frozen=True)
class KeepingDecisions:
    """A game is being solved with its whole strategy, which takes more time and memory than its answers alone."""


@dataclass(frozen=True)
class Done:
    pass


@dataclass(frozen=True)
class Failed:
    message: str
    hint: str = ""
    at: tuple[int, int, int] | None = None
    """The line, column and width of a fault in the model."""
    is_limit: bool = False
    term: str = ""
    """What matched no card, and could become a group."""
    remedy: Literal["", "trust", "card data"] = ""
    seed: str = ""
    """Of a play that meets the fault. A text, because the browser would round a large number."""
    others: Sequence["Failed"] = ()
