"""The parts of one compilation's state, each with its own job."""

import ast
import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NoReturn, TypeAlias

from deckodds.errors import DeckoddsError, Place
from deckodds.ir.expr import Expr
from deckodds.ir.program import Ask, By, Draw, Roll
from deckodds.ir.styles import Style
from deckodds.ir.types import Type
from deckodds.language.paths import Exit
from deckodds.language.values import Scope, Value

Shortcut: TypeAlias = Literal["forget an order", "put off a shuffle"]
"""See `ordinary/shuffles.py`. The first is given up first."""


@dataclass(frozen=True, slots=True)
class Fence:
    """Nothing may be drawn or asked, and nothing numbered below `first` changed."""

    first: int
    what: str = ""


@dataclass
class Site:
    """Where in the model the compiler stands, and what may be done there."""

    node: ast.AST
    scope: Scope
    standing: Mapping[int, ast.stmt] = field(default_factory=dict)
    """For the top level and each function being inlined, by frame, the statement being compiled."""
    calling: Sequence[tuple[ast.AST, Callable[[Value], NoReturn]]] = ()
    """The functions being inlined, each with its way to return."""
    loops: Sequence[tuple[Exit, Exit]] = ()
    """Where `break` and `continue` go."""
    repeated: int = 0
    """Numbers the innermost code that is compiled once but may run many times."""
    forbidden: Fence | None = None
    """Set in a filter, a key, or a comprehension with no order."""
    pure: Fence | None = None
    """Set while trying to compile the body of a loop as one expression."""
    in_any_order: Sequence[ast.AST] = ()
    """The expressions whose items go straight into a function that does not mind their order."""


class Impatient(Exception):
    """Compiling has taken more steps than the caller had patience for."""


@dataclass
class Effort:
    """What compiling has cost, which settles when a loop is rolled and when to give up."""

    steps: int = 0
    patience: float = math.inf
    """The steps after which the caller wants to be told."""
    work: int = 0
    """Steps that depended on chance, and so left something in the program."""
    choices: int = 0
    oldest_grown: float = math.inf
    """The lowest number of a list that the current loop has appended to."""


@dataclass
class Outline:
    """What the model has declared so far, and what is to be said of it."""

    settings: Mapping[str, object]
    """The parameters that the caller gave."""
    params: dict[str, object] = field(default_factory=dict)
    rolled: dict[Hashable, Expr] = field(default_factory=dict)
    """The roll that picks each parameter that was left open."""
    players: list[str] = field(default_factory=list)
    styles: dict[int, Style] = field(default_factory=dict)
    first_choices: dict[int, Place] = field(default_factory=dict)
    pickers: set[int] = field(default_factory=set)
    """The players who pick at random somewhere."""
    labels: dict[str, int] = field(default_factory=dict)
    asked: dict[Ask, Type] = field(default_factory=dict)
    averaged: dict[Ask, bool] = field(default_factory=dict)
    """Those that `average` made, and whether each is of a boolean."""
    keyed: dict[Ask, str] = field(default_factory=dict)
    """Those that have a `by`, with their labels. Until the keys are known, each has its key after its pair."""
    by: dict[str, By] = field(default_factory=dict)
    """For each label that a key made."""
    picks: dict[Draw | Roll, Expr] = field(default_factory=dict)
    """The picks that the compiler made up, each with what it is among."""
    every_subset: dict[Expr, Expr] = field(default_factory=dict)
    """For each list of all the subsets of a pile, that pile."""
    gone_through: set[Expr] = field(default_factory=set)
    """Each card that a loop over a pile draws face up."""
    dead_end: DeckoddsError | None = None
    warnings: dict[str, None] = field(default_factory=dict)
    sides: dict[Expr, Expr] = field(default_factory=dict)
    """Of each die that the model rolls."""
    classes: set[str] = field(default_factory=set)
    methods: set[str] = field(default_factory=set)
    """Of all those classes."""
    is_beyond_classic: bool = False
    shortcuts: frozenset[Shortcut] = frozenset()
    """Those that may be tried. After an error, the model is compiled again without one that was taken."""
    taken: set[Shortcut] = field(default_factory=set)

    def takes(self, shortcut: Shortcut) -> bool:
        if shortcut in self.shortcuts:
            self.taken.add(shortcut)
        return shortcut in self.shortcuts


@contextmanager
def changed(holder: object, **attributes: object) -> Iterator[None]:
    """Gives the holder these attributes while the body runs."""
    before = {name: getattr(holder, name) for name in attributes}
    vars(holder).update(attributes)
    try:
        yield
    finally:
        vars(holder).update(before)
