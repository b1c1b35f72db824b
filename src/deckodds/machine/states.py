"""What a state of the exact engine holds, and what can follow one."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from deckodds.ir.expr import Expr
from deckodds.ir.program import Block, Draw, Program
from deckodds.ir.types import Value
from deckodds.machine.packing import Packing
from deckodds.meter import Meter

State: TypeAlias = tuple[Value, ...]
"""The number of a stop, then the value of each expression of its layout, as `Packing.pack` gives it."""

END: State = (0,)
"""The state of every play that is over and was not thrown out."""

Gain: TypeAlias = Any
"""What is added to the goals: an integer or fraction, or `Gains` where the players' goals are unrelated."""


class Gains:
    """One amount for each account, with the arithmetic of a single number. A plain 0 stands for all zeros."""

    __slots__ = ("amounts",)

    def __init__(self, amounts: Iterable[Value]) -> None:
        self.amounts = tuple(amounts)

    def __add__(self, other: Gain) -> "Gains":
        return Gains(map(operator.add, self.amounts, other.amounts)) if isinstance(other, Gains) else self

    def __mul__(self, factor: Value) -> "Gains":
        return Gains([amount * factor for amount in self.amounts])

    __radd__ = __add__
    __rmul__ = __mul__

    @property
    def denominator(self) -> int:
        return math.lcm(*[amount.denominator for amount in self.amounts])

    @property
    def numerator(self) -> "Gains":
        denominator = self.denominator
        return Gains([int(amount * denominator) for amount in self.amounts])


@dataclass(frozen=True, slots=True, eq=False)
class Layout:
    """The states at one stop, which stands just before `block.body[index]`, or before the exit."""

    block: Block
    index: int
    exprs: tuple[Expr, ...]
    """`state[1:]` holds their values, which settle all that follows. An expression may be the first few operands
    of a sum or other reduction in the program, or the difference of the two sides of a comparison."""
    packing: Packing


Canonical: TypeAlias = Callable[[Layout], Callable[[State], State] | None]
"""Gives a function from each state of a stop to one that stands for it, or None to keep them all apart.

The two states must lead to the same answers and goals with the same chances. A stop is asked about when first reached.
"""

Splits: TypeAlias = Callable[[Layout, Draw], Callable[[State, int, int], Sequence[tuple[Value, int]]] | None]
"""Gives a function that lists fewer outcomes of the draw at a stop, or None to list them all.

From the state, the packed source and the count, it gives (taken, ways) for one of each set of outcomes that lead to
the same answers and goals, with the ways of the whole set. `taken` is a card or a packed pile, as the draw's is.
"""

ForPayoffs: TypeAlias = Callable[[Program, "Shortcuts", Meter], "Shortcuts"]
"""Gives the shortcuts of the machine that finds best play, from its program. Used only where every card is face up."""


@dataclass(frozen=True, slots=True)
class Shortcuts:
    """Ways to have fewer states. None changes an answer."""

    observe: bool = True
    """Whether states hold what is read of variables, instead of the variables."""
    canonical: Canonical | None = None
    splits: Splits | None = None
    for_payoffs: ForPayoffs | None = None


@dataclass(slots=True)
class Chance:
    """Each (weight, state) of `edges` follows with probability weight / `total`. A state may be listed twice."""

    total: int
    edges: list[tuple[int, State]]
    gain: Gain = 0
    """What the step adds to the goals on average, times `total`."""


class Option(NamedTuple):
    result: Value
    """A position, a card or a packed pile."""
    rank: int
    """Of equally good options, only those of the lowest rank are taken."""
    ways: int
    """The physical selections that it stands for, in proportion to which those are taken."""


@dataclass(slots=True)
class Choice:
    """A player picks one of `options`. For each, `edges` has what it adds to the goals and the state that follows."""

    player: int
    options: Sequence[Option]
    edges: list[tuple[Gain, State]]


Successors: TypeAlias = Callable[[State], Chance | Choice]
"""What follows a state. Where the play is over, that is a `Chance` with no edges."""

Steps: TypeAlias = Mapping[int, Successors]
"""For each stop, what follows its states."""
