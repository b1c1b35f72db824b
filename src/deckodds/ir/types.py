"""The types of the intermediate form, and how constants of each are held."""

from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeAlias

Sort: TypeAlias = Literal["bool", "int", "ratio", "text", "card", "pile", "list", "tuple"]

Value: TypeAlias = Any
"""A constant: `bool`, `int`, `Fraction` or `str`; a card is the number of its kind; a pile is a tuple of
(kind, copies) in order of kind, with no zero copies; a list or tuple is a Python tuple."""


class Type(NamedTuple):
    sort: Sort
    items: "tuple[Type, ...]" = ()
    """The one item type of a list, or each field's type of a tuple."""
    role: str = ""
    """What the value stands for in the model. Engines ignore it, and compare types with `bare`."""

    @property
    def item(self) -> "Type":
        return self.items[0]

    @property
    def bare(self) -> "Type":
        return Type(self.sort, tuple(item.bare for item in self.items))

    @property
    def holds_cards(self) -> bool:
        return self.sort in ("card", "pile") or any(item.holds_cards for item in self.items)

    def __str__(self) -> str:
        return f"{self.sort}[{', '.join(map(str, self.items))}]" if self.items else self.sort


BOOL = Type("bool")
INT = Type("int")
RATIO = Type("ratio")
TEXT = Type("text")
CARD = Type("card")
PILE = Type("pile")


def list_of(item: Type, role: str = "") -> Type:
    """Any number of items of one type."""
    return Type("list", (item,), role)


def tuple_of(*fields: Type, role: str = "") -> Type:
    """A fixed number of fields, each of its own type."""
    return Type("tuple", fields, role)


def maybe(present: Type) -> Type:
    """A value or None, as (is it present, the value or else its type's zero)."""
    return tuple_of(BOOL, present, role="maybe")


_ZEROS = {"bool": False, "int": 0, "ratio": Fraction(0), "text": "", "card": 0, "pile": (), "list": ()}


def zero(type: Type) -> Value:
    """The value that an operation gives where it has no meaningful one."""
    return tuple(map(zero, type.items)) if type.sort == "tuple" else _ZEROS[type.sort]


def plain(value: Value, type: Type) -> Value:
    """An asked value as users get it: None restored, and whole fractions as integers."""
    if type.role == "maybe":
        return plain(value[1], type.items[1]) if value[0] else None
    match type.sort:
        case "tuple":
            return tuple(map(plain, value, type.items))
        case "list":
            return tuple(plain(item, type.item) for item in value)
        case "ratio" | "int":
            return int(value) if value.denominator == 1 else value
        case "bool":
            return bool(value)
    return value
