"""The rules for what an operation can come to, given the ranges of its operands. None says that nothing is known."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from deckodds.ir.expr import Expr

Range: TypeAlias = tuple[float, float]
"""The least and the most, each whole or infinite: of an int, a truth, the size of a pile or the length of a list."""
Rule: TypeAlias = Callable[[Expr, Sequence[Range]], Range | None]

ANY: Range = (-math.inf, math.inf)
LARGEST = 2**62
"""Bounds are loosened to this, so that they can meet an infinity."""
_WIDEST: dict[str, Range] = {"bool": (0, 1), "pile": (0, math.inf), "list": (0, math.inf)}


def widest(e: Expr) -> Range:
    return _WIDEST.get(e.type.sort, ANY)


def within(inner: Range, outer: Range) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def hull(ranges: Iterable[Range]) -> Range:
    lows, highs = zip(*ranges, strict=True)
    return min(lows), max(highs)


def _spanning(numbers: Sequence[int]) -> Range:
    low, high = min(numbers, default=-math.inf), max(numbers, default=math.inf)
    return low if abs(low) <= LARGEST else -math.inf, high if abs(high) <= LARGEST else math.inf


def _times(first: Range, second: Range) -> Range:
    corners = [a * b if a and b else 0 for a in first for b in second]
    return min(corners), max(corners)


def of_ints(rule: Rule) -> Rule:
    """The rule, for where the result is an int."""
    return lambda e, ranges: rule(e, ranges) if e.type.sort == "int" else None


def ends(function: Callable[[Iterable[float]], float]) -> Rule:
    """For a function that rises with each operand."""
    return lambda _, ranges: (function([low for low, _ in ranges]), function([high for _, high in ranges]))


def constant(e: Expr, _: Sequence[Range]) -> Range | None:
    if e.type.sort in ("list", "pile"):
        size = len(e.data) if e.type.sort == "list" else sum(copies for _, copies in e.data)
        return size, size
    return (+e.data, +e.data) if e.type.sort in ("int", "bool") else None


def selected(_: Expr, ranges: Sequence[Range]) -> Range:
    return ranges[1] if ranges[0] == (1, 1) else ranges[2] if ranges[0] == (0, 0) else hull(ranges[1:])


def less(e: Expr, ranges: Sequence[Range]) -> Range | None:
    a, b = ranges
    return (int(a[1] < b[0]), int(a[0] < b[1])) if e.args[0].type.sort == "int" else None


def equal(e: Expr, ranges: Sequence[Range]) -> Range | None:
    (low, high), (a, b) = hull(ranges), ranges
    return (int(low == high), int(a[0] <= b[1] and b[0] <= a[1])) if e.args[0].type.sort == "int" else None


def quotient(e: Expr, ranges: Sequence[Range]) -> Range | None:
    divisor, most = ranges[1]
    if not (e.args[1].known and divisor == most > 0):
        return None
    low, high = (end if math.isinf(end) else end // divisor for end in ranges[0])
    return low, high


def item(e: Expr, ranges: Sequence[Range]) -> Range | None:
    items = e.args[0]
    return _spanning(items.data + (0,) * (not within(ranges[1], (0, ranges[0][0] - 1)))) if items.known else None


unknown: Rule = lambda e, _: None
declared: Rule = lambda e, _: None if e.data.size is None else (e.data.size, e.data.size)
same: Rule = lambda _, ranges: ranges[0]
no_more: Rule = lambda _, ranges: (0, ranges[0][1])
some: Rule = lambda _, ranges: (min(ranges[0][0], 1), ranges[0][1])
operand_count: Rule = lambda e, _: (len(e.args), len(e.args))
negated: Rule = lambda _, ranges: (1 - ranges[0][1], 1 - ranges[0][0])
product: Rule = lambda _, ranges: _times(*ranges)
remainder: Rule = lambda _, ranges: (0, ranges[1][1] - 1) if ranges[1][0] > 0 else None
without: Rule = lambda _, ranges: (max(0, ranges[0][0] - ranges[1][1]), ranges[0][1])
entry: Rule = lambda e, _: _spanning(e.data)
tallied: Rule = lambda e, ranges: _times(_spanning(e.data), ranges[0])
