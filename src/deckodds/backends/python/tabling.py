"""Moves the arithmetic of a one-card draw out of its loop, into a table for each set of numbers that it reads.

States that differ in their piles mostly agree in their few numbers, such as a hand's total, so the table is soon full.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from deckodds.backends.python.inlining import NAME
from deckodds.backends.python.operations import tuple_text
from deckodds.backends.python.source import indented

_ARITHMETIC = re.compile(r" *(v\d+) = ((?:[vk]\d+|if|else|and|or|not|[-+*/%<>= 0])+)")
_ANY_OPERATION = re.compile(r"(v\d+) = ((?!.*\bleft\b).*)")  # `left` is the size of the deck
_FEWEST = 10
"""Fewer lines than this are not worth a table."""


class Tabled(NamedTuple):
    function: list[str]
    """The lines of `refine`, which gives new rows from the key and the old `rows`."""
    key: str
    row: str
    body: list[str]
    moved: int
    """How many lines."""


def tabled(body: Sequence[str], features: Sequence[str], known: Collection[str], everything: bool) -> Tabled | None:
    """`known` names the features and the values from before the loop that the table may read.

    Only arithmetic moves, unless `everything` says that operations on piles and lists do too.
    """
    movable = set(known)
    everything = everything and not any(line.lstrip().startswith("for ") for line in body)
    moved, staying, made = [], [], list(features)
    for line in body:
        found = _ARITHMETIC.fullmatch(line) or (everything and _ANY_OPERATION.fullmatch(line))
        if found and movable.issuperset(NAME.findall(found[2])):
            moved.append(line.lstrip())
            made.append(found[1])
            movable.add(found[1])
        else:
            staying.append(line)
    if len(moved) < _FEWEST:
        return None
    read = set(NAME.findall(" ".join(staying)))
    row = tuple_text([name for name in made if name in read])
    key = tuple_text(sorted(set(NAME.findall(" ".join(moved))).difference(made)))
    loop = [f"for {tuple_text(features)} in rows:", *indented([*moved, f"refined.append({row})"])]
    function = ["def refine(key):", *indented([f"{key} = key", "refined = []", *loop, "return refined"])]
    return Tabled(function, key, row, staying, len(moved))
