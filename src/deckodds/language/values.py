"""What a model's names hold while it is compiled.

A number, boolean, text or card is an `Expr`, constant or not, and None is None. Piles and lists can be changed
through any name for them, so they live in numbered cells, and names hold a `Ref`.
"""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, TypeAlias

from deckodds.ir.build import ZERO
from deckodds.ir.expr import Expr, const
from deckodds.ir.types import BOOL, INT, RATIO, Type
from deckodds.language.syntax import Names

Value: TypeAlias = object
Flavor: TypeAlias = Literal["list", "tuple", "set", "column", "dict's keys", "dict's values", "dict's items"]
UNTOLD = "key in no order"
"""The role of a value that the compiler has not worked out."""
DICT_VIEWS = ("dict's keys", "dict's values", "dict's items")


@dataclass(frozen=True, slots=True)
class Ref:
    """A pile or list. Where chance decides which, it is the cell at position `which`."""

    cells: tuple[int, ...]
    which: Expr = ZERO


@dataclass(frozen=True, slots=True)
class Home:
    """The place in a list of uncertain length from which an item was read."""

    cell: int
    position: Expr
    items: Expr
    """The list as it then stood."""


@dataclass(frozen=True, slots=True)
class Cell:
    content: Value
    """An `Expr` or `Stack` for a pile, a `Seq` for a list."""
    frozen: bool = False
    """Set once a list of uncertain length holds it by value. A change would not reach that copy, so it is refused."""
    home: Home | None = None
    """Where a frozen cell was read from. A change can be made there; see `changes`."""


@dataclass(frozen=True)
class Seq:
    """A list's items, a tuple, a set's items in sorted order, or a column, which has no order."""

    flavor: Flavor
    items: tuple[Value, ...] | Expr
    """The values one by one, or one list expression where chance decides how many there are."""
    shape: Type = INT
    """What each item of a list expression stands for; see `shapes`."""
    attribute: str = ""
    """Which attribute of a pile this is the column of, if it is one."""
    made_of: "Seq | None" = None
    """For a set, the same items in any order and with repeats. The engines count and search those more easily."""

    @cached_property
    def plain(self) -> bool:
        """Whether no cell or function is reached through it."""
        return isinstance(self.items, Expr) or all(map(is_plain, self.items))


@dataclass(frozen=True, slots=True)
class Stack:
    """A pile in layers, the top one first. A layer may be empty."""

    layers: Seq


@dataclass(frozen=True, slots=True)
class Maybe:
    """None in the plays where `present` is false."""

    present: Expr
    value: Value
    why: str = ""
    """For an attribute, which cards lack it."""


@dataclass(frozen=True, slots=True)
class Partial:
    """A name that has been set only in the plays where `defined` is true."""

    defined: Expr
    value: Value


@dataclass(frozen=True, slots=True)
class Conflict:
    """A name that has different types in different plays. That is an error only if it is read."""

    why: str
    hint: str
    """Both as in `Mismatch`."""


@dataclass(frozen=True, slots=True)
class Outdated(Conflict):
    """The content of a cell that may have missed a change made through a list of uncertain length."""

    is_list: bool


@dataclass(frozen=True, slots=True)
class Poker:
    strength: Expr


@dataclass(frozen=True, slots=True)
class Player:
    number: Expr


@dataclass(frozen=True, slots=True)
class Range:
    start: Expr
    stop: Expr
    step: int


@dataclass(frozen=True, slots=True)
class Dict:
    keys: tuple[Value, ...]
    values: tuple[Value, ...]


@dataclass(frozen=True, slots=True)
class Subsets:
    cards: Expr
    sizes: Expr


NO_ITEMS = Seq("list", ())


class Compound:
    """A kind of value from `ordinary/`. Two of one class and `detail` are merged part by part.

    Each method gives None where this kind has no such use. `c` is the compiler.
    """

    what = "this"

    def __init__(self, parts: tuple[Value, ...] = (), detail: Any = None) -> None:
        self.parts, self.detail = parts, detail

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Compound) and self.is_like(other) and self.parts == other.parts

    def __hash__(self) -> int:
        return hash(self.parts)

    def is_like(self, other: Value) -> bool:
        if not isinstance(other, Compound) or type(other) is not type(self):
            return False
        return bool(len(self.parts) == len(other.parts) and self.detail == other.detail)

    def with_parts(self, parts: tuple[Value, ...]) -> "Compound":
        return type(self)(parts, self.detail)

    def current(self, read: Callable[[Value], Value]) -> Value:
        """What it now stands for."""
        return self

    def settled(self, c: Any, ref: Value) -> Value:
        """The same, once all that was put off has been drawn."""
        return self

    def items(self, c: Any) -> "Seq | None":
        return None

    def truth(self, c: Any) -> Expr | None:
        return None

    def compared(self, *, for_order: bool) -> Value:
        """What stands for it in `==` or `<`."""
        return None

    def answer(self, c: Any) -> Value:
        return None


class Role(str):
    """In a shape, the role of a model's own class. It is also the `detail` of each instance, which `make` rebuilds."""

    make: Callable[[tuple[Value, ...], "Role"], Compound]


@dataclass(frozen=True, slots=True)
class Scope:
    """One call of a function, one run of a comprehension, or the model's top level."""

    frame: int
    names: Names
    parent: "Scope | None"

    def owner(self, name: str) -> "Scope | None":
        """The function or comprehension that a name belongs to, or None for the top level."""
        if not self.parent or name in self.names.declared_global:
            return None
        return self if name in self.names.local else self.parent.owner(name)

    def key(self, name: str) -> tuple[int, str]:
        return owner.frame if (owner := self.owner(name)) else 0, name


@dataclass(frozen=True, slots=True)
class Function:
    node: ast.FunctionDef | ast.Lambda
    scope: Scope
    defaults: tuple[tuple[str, Value], ...]


@dataclass(frozen=True, slots=True)
class Builtin:
    usage: str
    run: Callable[..., Value]

    @property
    def name(self) -> str:
        return self.usage.partition("(")[0]


@dataclass(slots=True, eq=False)
class Lazy:
    """A generator, or what `enumerate`, `zip`, `reversed` and `combinations` give: good for going through once."""

    kind: Literal["generator", "enumerate", "zip", "view", "combinations of a pile", "dealt"]
    source: Value
    detail: Any
    """The generator's node and scope, the first number of `enumerate`, a `View`, the size of combinations, or what
    turns a dealt card into an item."""
    made_in: int
    """`Site.repeated` when it was made."""
    used: bool = False


def number(value: int | Fraction) -> Expr:
    if isinstance(value, bool):
        return const(value, BOOL)
    return const(int(value), INT) if value.denominator == 1 else const(value, RATIO)


def is_a(value: Value, *sorts: str) -> bool:
    return isinstance(value, Expr) and value.type.sort in sorts


def is_number(value: Value) -> bool:
    return is_a(value, "bool", "int", "ratio")


def children(value: Value) -> tuple[Value, ...]:
    """The values directly inside this one, not counting what is in cells."""
    match value:
        case Seq(items=tuple(items)):
            return items
        case Maybe() | Partial():
            return (value.value,)
        case Dict():
            return value.values
        case Function():
            return tuple(default for _, default in value.defaults)
        case Lazy():
            return (value.source,)
        case Compound():
            return value.parts
    return ()


def is_plain(value: Value) -> bool:
    if isinstance(value, Expr):
        return True
    if isinstance(value, Seq):
        return value.plain
    return not isinstance(value, Ref | Function | Lazy) and all(map(is_plain, children(value)))


def refs_in(value: Value) -> Iterator[Ref]:
    if isinstance(value, Ref):
        yield value
    elif not is_plain(value):
        for child in children(value):
            yield from refs_in(child)


_SORTS = {"bool": "a boolean", "int": "a number", "ratio": "a number", "text": "a text", "card": "a card"}
_CLASSES = {
    Stack: "a pile", Poker: "a poker hand", Player: "a player", Range: "a range", Dict: "a dict",
    Subsets: "a pile's subsets", Function: "a function", Builtin: "a function", Lazy: "a generator",
}  # fmt: skip


def describe(content: Value) -> str:
    """A value's type in the words of an error message. Read a `Ref` first."""
    match content:
        case Expr():
            return _SORTS.get(content.type.sort, "a pile")
        case Seq():
            return f"a {content.flavor}"
        case Maybe():
            return describe(content.value)
        case Ref():
            return "a pile or list"
        case Compound():
            return content.what
    return _CLASSES.get(type(content), "None")
