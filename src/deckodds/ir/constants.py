"""The texts and piles that are written into expressions."""

from collections.abc import Iterator, Sequence

from deckodds.ir.expr import Expr
from deckodds.ir.types import Type, Value


def constants_in(e: Expr) -> Iterator[tuple[Value, str]]:
    """Those that an expression itself holds, each with its sort."""
    if e.known:
        yield from _leaves([e.data], e.type)
    elif e.op in ("lookup", "column"):
        yield from _leaves(
            [entry for entry in e.data if entry is not None], e.type if e.op == "lookup" else e.type.item
        )


def _leaves(values: Sequence[Value], type: Type) -> Iterator[tuple[Value, str]]:
    if type.sort in ("text", "pile"):
        yield from ((value, type.sort) for value in values)
    elif type.sort == "list":
        yield from _leaves([item for value in values for item in value], type.item)
    elif type.sort == "tuple":
        for position, part in enumerate(type.items):
            yield from _leaves([value[position] for value in values], part)
