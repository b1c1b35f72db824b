"""Lines of Python in the making. They keep the names that they set and read apart from their text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from string import Formatter
from typing import Literal, NamedTuple, TypeAlias

_LONGEST = 48
"""Pieces in a folded expression, which also limits how deeply brackets nest."""


class Name(int):
    """A generated variable."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"v{self:d}"


Operand: TypeAlias = Name | str
Code: TypeAlias = tuple[Operand, ...]


class Line(NamedTuple):
    code: Code
    sort: Literal["statement", "loop", "arithmetic", "operation"] = "statement"
    """A loop, or a function, runs the deeper lines after it many times. The last two sorts are pure expressions."""
    sets: Name | None = None
    """The name of a pure expression. Nothing else sets it."""
    depth: int = 0

    @property
    def reads(self) -> list[Name]:
        return [piece for piece in self.code if isinstance(piece, Name)]


@cache
def _parsed(form: str) -> list[tuple[str, str | None]]:
    return [(text, field) for text, field, _, _ in Formatter().parse(form)]


def code(form: str, *parts: Code | Operand | int) -> Code:
    """As `str.format`."""
    pieces: list[Operand] = []
    for number, (text, field) in enumerate(_parsed(form)):
        pieces.append(text)
        if field is not None:
            part = parts[int(field) if field else number]
            pieces += part if isinstance(part, tuple) else [part if isinstance(part, Name) else str(part)]
    return tuple(pieces)


def line(form: str, *parts: Code | Operand | int) -> Line:
    return Line(code(form, *parts))


def loop(form: str, *parts: Code | Operand | int) -> Line:
    return Line(code(form, *parts), "loop")


def joined(operands: Iterable[Operand], between: str = ", ") -> Code:
    return tuple([piece for operand in operands for piece in (between, operand)][1:])


def as_tuple(operands: Iterable[Operand]) -> Code:
    listed = joined(operands)
    return ("(", *listed, ",)") if listed else ("()",)


def indented(lines: Iterable[Line]) -> list[Line]:
    return [Line(pieces, sort, sets, depth + 1) for pieces, sort, sets, depth in lines]


def as_text(lines: Sequence[Line]) -> str:
    """Each expression that is read once is folded into the line that reads it, but never into a loop or function.

    That saves a store and a load, and lets `and`, `or` and the arms of a condition skip what they do not need.

    >>> a, b = Name(1), Name(2)
    >>> sums = [Line(code("x + y"), "arithmetic", a), Line(code("{} * 2", a), "arithmetic", b)]
    >>> print(as_text([*sums, line("return {0}, {0}", b)]))
    v2 = (x + y) * 2
    return v2, v2
    """
    times_read = Counter(name for each in lines for name in each.reads)
    written: dict[int, Line] = {}
    waiting: dict[Operand, tuple[int, int]] = {}  # each name's line, and the line of the loop around it
    loops = [(-1, -1)]  # depth and line
    for number, each in enumerate(lines):
        while loops[-1][0] >= each.depth:
            loops.pop()
        pieces: list[Operand] = []
        for piece in each.code:
            source, around = waiting.pop(piece, (0, None))
            pieces += ("(", *written.pop(source).code, ")") if around == loops[-1][1] else (piece,)
        written[number] = each._replace(code=tuple(pieces))
        if each.sort == "loop":
            loops.append((each.depth, number))
        elif each.sets and times_read[each.sets] == 1 and len(pieces) < _LONGEST:
            waiting[each.sets] = number, loops[-1][1]
    return "\n".join(
        " " * depth + (f"{sets} = " if sets else "") + "".join(map(str, pieces))
        for pieces, _, sets, depth in written.values()
    )
