"""Writes functions that read expressions off the states of a stop. The states must settle them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from deckodds.backends.python.operations import tuple_text
from deckodds.backends.python.source import Scope, Source, indented
from deckodds.ir.expr import Expr
from deckodds.ir.types import Value
from deckodds.machine.states import Layout, State

Reader = Callable[[State], tuple[Value, ...]]
Tallier = Callable[[Iterable[tuple[State, int]], Sequence[dict[Value, int]]], None]
"""Given weighted states and a table for each expression, adds each weight under the expression's value."""


def write_reader(source: Source, layout: Layout, exprs: Sequence[Expr]) -> Reader:
    state, lines, names = _reading(source, layout, exprs)
    lines = [f"{state} = state", *lines, f"return {tuple_text(names)}"]
    read: Reader = source.build(["def read(state):", *indented(lines), "return read"])
    return read


def write_tallier(source: Source, layout: Layout, exprs: Sequence[Expr]) -> Tallier:
    state, lines, names = _reading(source, layout, exprs)
    tables = [f"table{n}" for n in range(len(names))]
    lines += [f"t = {name}; {it}[t] = {it}.get(t, 0) + weight" for it, name in zip(tables, names, strict=True)]
    lines = [f"{tuple_text(tables)} = tables", f"for {state}, weight in batch:", *indented(lines)]
    tally: Tallier = source.build(["def tally(batch, tables):", *indented(lines), "return tally"])
    return tally


def _reading(source: Source, layout: Layout, exprs: Sequence[Expr]) -> tuple[str, list[str], list[str]]:
    """The pattern that unpacks a state, the lines that follow, and the names that the expressions then have."""
    scope = Scope(source)
    state = tuple_text(["_", *map(scope.bind, layout.exprs)])
    source.timeline.learn(exprs)
    names = scope.values(exprs)
    return state, scope.lines, names
