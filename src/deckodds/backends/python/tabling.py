"""Moves the arithmetic of a one-card draw out of its loop, into a table for each set of numbers that it reads.

States that differ in their piles mostly agree in their few numbers, such as a hand's total, so the table is soon full.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from deckodds.backends.python.lines import Code, Line, Name, Operand, as_tuple, indented, line, loop

_FEWEST = 10
"""Fewer lines than this are not worth a table."""


class Tabled(NamedTuple):
    function: list[Line]
    """The lines of `refine`, which gives new rows from the key and the old `rows`."""
    key: Code
    row: Code
    body: list[Line]
    moved: int
    """How many lines."""


def tabled(body: Sequence[Line], features: list[Name], known: Collection[Operand], everything: bool) -> Tabled | None:
    """`known` names the features and the values from before the loop that the table may read.

    Only arithmetic moves, unless `everything` says that operations on piles and lists do too.
    """
    movable = set(known)
    everything = everything and not any(each.sort == "loop" for each in body)
    moved, staying, made = [], [], list(features)
    for each in body:
        wanted = each.sort == "arithmetic" or (everything and not each.depth)
        if wanted and each.sets and movable.issuperset(each.reads):
            moved.append(each._replace(depth=0))
            made.append(each.sets)
            movable.add(each.sets)
        else:
            staying.append(each)
    if len(moved) < _FEWEST:
        return None
    read = {name for each in staying for name in each.reads}
    row = as_tuple([name for name in made if name in read])
    key = as_tuple(sorted({name for each in moved for name in each.reads}.difference(made)))
    refining = [loop("for {} in rows:", as_tuple(features)), *indented([*moved, line("refined.append({})", row)])]
    function = [line("{} = key; refined = []", key), *refining, line("return refined")]
    return Tabled([loop("def refine(key):"), *indented(function)], key, row, staying, len(moved))
