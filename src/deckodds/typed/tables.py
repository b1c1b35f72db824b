"""A pure function of one card or text is worked out for each before the first play, and is then looked up."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from deckodds.typed.calls import Function
from deckodds.typed.core import Core, Impure
from deckodds.typed.flow import Dead, Meeting, Value
from deckodds.typed.kinds import CARD, NOTHING, TEXT, UNSET, Cell, Declined, Kind

_LARGEST = 4_000
_FUEL = 100_000
_PLAIN = ("nothing", "bool", "int", "ratio", "text", "card", "member", "category", "mixed")


def look_up(c: Core, function: Function, args: Sequence[Value]) -> Value | None:
    if len(args) != 1 or args[0].kind not in (CARD, TEXT) or function.frame is not c.module:
        return None
    if function.captured is not None or c.routine:
        return None
    key = function, args[0].kind
    if c.is_tabling or ("impure", key) in c.learnt.facts or c.handlers:
        return None
    cells: dict[Any, Cell] = c.once("tables", dict)
    if key not in cells:
        cells[key], c.learnt.changed = Cell(), True
    if key not in c.worked_out:
        return None
    if (kind := cells[key].kind) == NOTHING:
        raise c.give_up()
    first = c.times(c.seen(args[0]).word, kind.width)
    words = tuple(c.load(c.worked_out[key], c.plus(first, n), "table") for n in range(kind.width))
    c.require(c.compare("ne", words[0], UNSET))
    return Value(kind, words)


def work_out(c: Core) -> None:
    """Only the names that no play sets are bound by now."""
    c.is_tabling, outer = True, (c.frame, c.node, c.line)
    for key, cell in list(c.once("tables", dict).items()):
        if ("impure", key) not in c.learnt.facts:
            lines, names, depth = len(c.lines), dict(c.names), c.depth
            try:
                c.worked_out[key] = _table(c, key, cell)
            except (Impure, Declined):
                del c.lines[lines:]
                c.learn(("impure", key))
            c.names, c.depth, c.way_out, (c.frame, c.node, c.line) = names, depth, "", outer
    c.is_tabling = False


def _table(c: Core, key: tuple[Function, Kind], cell: Cell) -> str:
    size, width = len(c.cards if key[1] == CARD else c.texts), cell.kind.width
    if size * width > _LARGEST:
        raise Impure
    table = c.table_room(size * width)

    def fill(at: str) -> None:
        c.store(table, c.times(at, width), "table", UNSET)
        for fuel in ("turns", "steps"):
            c.set(c.slot(fuel), _FUEL)
        c.way_out = c.label()
        onward = Meeting([(c.way_out, dict(c.names), None)])
        with suppress(Dead), c.inside(c.module, c.once(("site", key), ast.Pass)):
            value = c.held(c.call(c.callable(key[0]), [Value(key[1], (at,))]))
            if not _is_plain(value.kind):
                raise Impure
            for n, word in enumerate(c.fitted(value, c.learnt.widen(cell, value.kind))):
                c.store(table, c.plus(c.times(at, width), n), "table", word)
            c.give_up()
        c.arrive(onward)

    c.count_up(("table", key), partial(str, size), fill)
    return table


def _is_plain(kind: Kind) -> bool:
    return all(map(_is_plain, kind.items)) if kind.sort == "tuple" else kind.sort in _PLAIN
