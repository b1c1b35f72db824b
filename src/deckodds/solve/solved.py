"""What the engines hand back, before it is dressed as a result. Values are in `ir.types.plain` form."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from deckodds.answers.bounds import Bounded
from deckodds.cards import Card
from deckodds.errors import Place
from deckodds.ir.program import Audience, Choose, Question
from deckodds.ir.types import Type, Value


@dataclass(frozen=True, slots=True)
class Situation:
    """One way that things may stand at a decision. With no face-down cards there is only one."""

    choice: Choose
    chance: Fraction
    """Given what the players have seen."""
    knows: tuple[Value, ...]
    """The values of `choice.knows`."""


@dataclass(frozen=True, slots=True)
class Seen:
    """What one player of a game with private hands notices of one event. Equal ones cannot be told apart."""

    event: Literal["draw", "roll", "flip", "reveal", "offer", "pick"]
    who: Audience
    """Those who look, or the one who chooses."""
    is_private: bool
    content: Hashable
    """For those who are not shown the value, at most how many cards there are."""
    shown: tuple[Value, Type] | None = field(compare=False)
    place: Place = field(compare=False)
    """That of one line which may have shown it."""


@dataclass(frozen=True, slots=True)
class Decided:
    """One decision under best play. Its values are constants of the program that was counted, not in plain form."""

    situations: tuple[Situation, ...]
    kinds: tuple[tuple[Card, ...], ...]
    frequency: Fraction
    """How many times it arises in a kept play, on average."""
    offered: Value
    """The value of the first situation's `choice.options`."""
    options: tuple[Value, ...]
    """Each value that `choice.result` can take."""
    payoffs: tuple[Fraction, ...]
    """For each option, the expected `sign` times `value` of the player's goal."""
    chances: tuple[Fraction, ...]
    """The chance that best play takes each option."""
    error: float | None = None
    """In a numeric solve, how far any of `payoffs` may lie from the truth. No figure here is then exact."""
    history: tuple[Seen, ...] | None = None
    """With private hands: all that the player has seen, in order."""


@dataclass(frozen=True, slots=True)
class Equilibrium:
    """What is said of the answers of a game with private hands."""

    settled: frozenset[int]
    """The questions whose chance or mean is the same in every equilibrium."""
    exploitability: float
    """What a player gains by the best reply to the other's strategy, on average over those who choose."""


@dataclass(frozen=True, slots=True)
class Counted:
    chances: tuple[dict[Value, Fraction], ...]
    """For each question, each value's chance among the plays that `given` keeps. They sum to its `reached`.

    For an average, how many times such a play is expected to give each pair."""
    opening: tuple[Decided, ...] = ()
    """The decisions that can be the first of a play, each with the chance that it is."""
    decisions: tuple[Decided, ...] = ()
    """Every decision that best play reaches, the earliest first. Only where some `Choose` has `knows`."""
    warnings: tuple[str, ...] = ()
    questions: Sequence[Question] = ()
    """Only where they are not those of a program."""
    bounded: Mapping[int, Bounded] = field(default_factory=dict)
    """The questions that were answered numerically, by number. Their `chances` are empty."""
    work_for_fractions: float = 0
    """About what it would take to answer those exactly."""
    equilibrium: Equilibrium | None = None


@dataclass(frozen=True, slots=True)
class Sample:
    trials: int
    """Plays run, including those that `given` threw out."""
    kept: int
    counts: tuple[dict[Value, int], ...]
    """For each question, how many of the kept plays gave each value. For an average, a play gives one pair."""


@dataclass(frozen=True, slots=True)
class Simulated:
    questions: Sequence[Question]
    sample: Sample
    seed: int
    checkpoints: tuple[Sample, ...] | None = None
    """The same run after 10, 100, 1,000... trials, where asked for."""
    cut_short: str | None = None
    """What ended the run early, if anything did: "interrupt" or "time limit"."""
    why: str | None = None
    """What stopped the count, where one was tried first."""
    truth: Counted | None = None
    """To show beside the checkpoints, where it was cheap."""
    counted: Counted | None = None
    """The questions that could be counted by themselves, which its `questions` name."""
    may_be_counted: bool = False
    """Whether more work might count the rest."""
    batches: tuple[Sample, ...] = ()
    """The same trials in order, cut where those of any other run are, if that was asked for."""
