"""What a working holds, apart from how it is written."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from deckodds.answers.tally import Tally
from deckodds.ir.types import Value


class Kind(NamedTuple):
    """Cards that one question cannot tell apart."""

    name: str
    cards: tuple[str, ...]
    copies: int | None
    """How many the first deck holds, where that is one constant pile."""


class Dealt(NamedTuple):
    """One draw or roll of a deal."""

    name: str
    lines: tuple[int, ...]
    """Empty where the reader does not see the model."""
    size: int | None
    """How many cards, or None for a roll."""
    out_of: int
    ways: int


@dataclass(frozen=True, slots=True)
class Space:
    """Equally likely deals."""

    parts: tuple[Dealt, ...]
    total: int
    leaves_out: bool
    """Whether the model also draws cards that the question never reads."""


@dataclass(frozen=True, slots=True)
class Row:
    case: str
    ways: str
    """A product of binomials, or empty where the engine gave only the count."""
    count: int
    """Negative for a case that is taken away from all deals."""
    answers: tuple[Value, ...]
    """The answer in this case. A remainder may have several."""


@dataclass(frozen=True, slots=True)
class Count:
    """The rows add up to the favourable deals, or for a question that is not yes-or-no to those that are `asked`."""

    asked: int
    """The deals that `given` keeps and that reach the question."""
    kept: int
    rows: tuple[Row, ...]
    notes: tuple[str, ...]
    """How to read the rows."""


@dataclass(frozen=True, slots=True)
class Branch:
    steps: str
    ways: str
    chance: Fraction
    """That a kept play goes this way and reaches the question."""
    adds: Fraction
    """Its part of the probability or mean, before dividing by the share of plays that reach the question."""


@dataclass(frozen=True, slots=True)
class Stages:
    opening: tuple[str, ...]
    """The steps with which every play begins."""
    branches: tuple[Branch, ...]
    followed: Value
    """For a question with no probability or mean, the commonest answer, whose chance the branches add up to."""
    has_given: bool = False


class Part(NamedTuple):
    """One of several things that must all be true."""

    name: str
    alone: Fraction
    so_far: Fraction
    """The chance of this and all the earlier parts."""


@dataclass(frozen=True, slots=True)
class Parts:
    parts: tuple[Part, ...]
    hands: tuple[Fraction, ...]
    """For each draw of a deal, its favourable ways once the earlier draws were favourable. Or empty."""
    opposite: bool = False
    """Whether they are the parts of the question's opposite, as "none" is of "at least one"."""


class Cause(NamedTuple):
    """One way for a play to begin. Its chances are among all plays, whether they meet the condition or not."""

    name: str
    prior: Fraction
    joint: Fraction
    """That a play begins so and meets the condition."""
    adds: Fraction


class Evidence(NamedTuple):
    causes: tuple[Cause, ...]


class Stop(NamedTuple):
    """One way for a wait to end."""

    step: int
    answer: Value
    chance: Fraction
    out_of: int | None
    """How many cards that step draws from, where that is one number."""


class Wait(NamedTuple):
    noun: str
    """What a step is."""
    stops: tuple[Stop, ...]


class Together(NamedTuple):
    """Yes-or-no questions that are all true at once."""

    labels: tuple[str, ...]
    alone: tuple[Fraction, ...]
    joint: Fraction


@dataclass(frozen=True, slots=True)
class Explained:
    """One question. With neither `count` nor `stages`, it was simulated, never reached, or too large to break down."""

    answer: Tally
    kinds: tuple[Kind, ...] = ()
    space: Space | None = None
    count: Count | None = None
    stages: Stages | None = None
    parts: Parts | None = None
    evidence: Evidence | None = None
    wait: Wait | None = None
