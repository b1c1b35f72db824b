"""The types of values. A value is one or more 64-bit words, and whatever can be changed is an address."""

from dataclasses import dataclass, field, replace
from typing import Any

NONE = -(1 << 63)
"""In the first word, for None. A tuple has the next number up for each tuple that it starts with."""
UNSET = NONE + 1000
"""In a field that has not been set."""
LARGEST = 1 << 62
"""No whole number is as large. Where a value is "mixed", a number or a text, this is added to a text."""
UNSEEN = 1 << 40
"""For a text that is put together in play and is not among those known. It can be kept, but not looked at."""
NUMBERS = ("bool", "int", "ratio")
LISTS = ("list", "seq", "deque", "column", "set", "frozenset")
"""A "seq" is a tuple of any length. A set is a sorted list."""
DICTS = ("dict", "Counter", "defaultdict_int", "defaultdict_list", "defaultdict_set", "defaultdict_Counter")
"""Each is a list of (key, value), in the order in which they came."""
HIDDEN = ("keys", "values", "items", "cursor", "uniform", "subsets")
"""Laid out as lists, which only the library looks into."""
_DEEPEST = 8


class Declined(Exception):
    """The model does something that this compiler does not take. The argument says what."""


class StartAgain(Exception):
    """A choice of layout has been made."""


@dataclass(frozen=True, slots=True)
class Kind:
    sort: str
    items: "tuple[Kind, ...]" = ()
    """Of a tuple."""
    of: Any = None
    """The `Cell` of a list's items, the class of a tuple or member, or the classes or functions that it may be."""
    nullable: bool = False

    @property
    def width(self) -> int:
        return sum(item.width for item in self.items) or 1 + (self.sort == "ratio")

    @property
    def none(self) -> int:
        return self.items[0].none + 1 if self.items else NONE

    @property
    def item(self) -> "Kind":
        return self.of.kind  # type: ignore[no-any-return]

    @property
    def sure(self) -> "Kind":
        return replace(self, nullable=False)

    @property
    def is_list(self) -> bool:
        """Whether it is laid out as one."""
        return self.sort in LISTS or self.sort in DICTS or self.sort in HIDDEN or self.sort == "pile"

    def holds(self, *sorts: str, depth: int = 0) -> bool:
        inner = [self.item] if self.is_list else self.items
        return self.sort in sorts or (depth < _DEEPEST and any(kind.holds(*sorts, depth=depth + 1) for kind in inner))

    def __str__(self) -> str:
        return _WORDS.get(self.sort, f"a {self.sort}")


_WORDS = {
    **dict.fromkeys(["int", "ratio"], "a number"),
    **dict.fromkeys(["iterator", "cursor"], "an iterator"),
    **dict.fromkeys(["keys", "values", "items"], "a view of a dict"),
    **dict.fromkeys(DICTS[2:], "a defaultdict"),
    **{
        "bool": "True or False",
        "seq": "a tuple",
        "object": "an object",
        "mixed": "a number or text",
        "nothing": "None",
    },
}
NOTHING = Kind("nothing")
"""Of a value that no play has been seen to make."""
NULL = Kind("nothing", nullable=True)
BOOL, INT, RATIO, TEXT, MIXED, CARD = map(Kind, ("bool", "int", "ratio", "text", "mixed", "card"))


@dataclass(eq=False)
class Cell:
    """A place that holds values of one type. Cells that may hold the same list become one."""

    _kind: Kind = NOTHING
    _parent: "Cell | None" = None
    is_changed: bool = False
    """Of a root: whether a play may store into a list or field that has it."""
    is_resized: bool = False

    @property
    def root(self) -> "Cell":
        cell = self
        while cell._parent:
            cell = cell._parent
        return cell

    @property
    def kind(self) -> Kind:
        return self.root._kind


@dataclass
class Knowledge:
    """What has been learnt so far. The model is compiled again and again, until a pass learns nothing."""

    choices: set[Any]
    """How things are to be laid out. A new one makes all else that was learnt useless."""
    changed: bool = False
    cells: dict[Any, Cell] = field(default_factory=dict)
    facts: dict[Any, Any] = field(default_factory=dict)

    def cell(self, key: Any) -> Cell:
        return self.cells.get(key) or self.cells.setdefault(key, Cell())

    def choose(self, *choices: Any) -> None:
        if not self.choices.issuperset(choices):
            self.choices.update(choices)
            raise StartAgain

    def widen(self, cell: Cell, kind: Kind) -> Kind:
        joined = self.join(cell.kind, kind)
        if joined != cell.kind:
            cell.root._kind, self.changed = joined, True
        return joined

    def unite(self, a: Cell, b: Cell) -> None:
        a, b = a.root, b.root
        if a is not b:
            b._parent, self.changed = a, True
            a.is_changed, a.is_resized = a.is_changed or b.is_changed, a.is_resized or b.is_resized
            self.widen(a, b._kind)

    def join(self, a: Kind, b: Kind, depth: int = 0) -> Kind:
        nullable = a.nullable or b.nullable
        if depth > _DEEPEST:
            raise Declined("tuples inside tuples without end")
        if a.sort == "nothing" or b.sort == "nothing":
            return replace(b if a.sort == "nothing" else a, nullable=nullable)
        if a.sort in NUMBERS and b.sort in NUMBERS:
            return Kind(max(a.sort, b.sort, key=NUMBERS.index), nullable=nullable)
        if a.sort != b.sort and {a.sort, b.sort} <= {"int", "text", "mixed"}:
            return Kind("mixed", nullable=nullable)
        if (a.sort, len(a.items)) != (b.sort, len(b.items)) and all(map(_is_sequence, (a, b))):
            cell = a.of or b.of or self.cell((a.sure, b.sure))
            for item in (*a.items, *b.items):
                self.widen(cell, item)
            return Kind("seq", (), cell, nullable)
        if a.sort == b.sort and a.is_list:
            self.unite(a.of, b.of)
        elif a.sort == b.sort and isinstance(a.of, frozenset):
            if a.sort == "object" and len({each.family for each in a.of | b.of}) > 1:
                raise Declined("one place that holds objects of unrelated classes")
            return Kind(a.sort, (), a.of | b.of, nullable)
        elif (a.sort, len(a.items), a.of) != (b.sort, len(b.items), b.of):
            raise Declined(f"one place that holds both {a} and {b}" + " of another kind" * (str(a) == str(b)))
        items = tuple(self.join(x, y, depth + 1) for x, y in zip(a.items, b.items, strict=True))
        return Kind(a.sort, items, a.of, nullable)


def _is_sequence(kind: Kind) -> bool:
    return kind.sort == "seq" or (kind.sort == "tuple" and not kind.of)
