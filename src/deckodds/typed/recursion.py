"""A recursive function is a native function of its own, as is one of the library whose name starts with `apart_`.

All its calls share one type for each argument. A call fills a row of words, which the function reads and then
overwrites with its results.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from deckodds.typed import runtime
from deckodds.typed.calls import Frame, Function
from deckodds.typed.core import Core
from deckodds.typed.flow import Dead, Value, Variable
from deckodds.typed.kinds import NOTHING, Cell

_DEEPEST = 500
_STEPS_PER_CALL = 20
_COUNTERS = ("turns", "steps", "depth")
_OWN = ("lines", "slots", "rooms", "names", "depth", "exits", "way_out", "handlers", "worked_out", "routine")


def call(
    c: Core, function: Function, bound: Mapping[str, Value], inline: Callable[[Frame, Mapping[str, Value]], Value]
) -> Value:
    if not function.frame.in_library:
        c.has_effect()
    taken: dict[Variable, bool] = dict(c.once(("takes", function), dict))
    handed: dict[Any, Value] = {name: c.stored(bound[name]) for name in sorted(bound)}
    handed |= {variable: c.stored(c.variable(*variable)) for variable in taken}
    for key, value in handed.items():
        c.learnt.widen(_cell(c, function, key), value.kind)
    results: list[Any] = ["return", *(variable for variable, changes in taken.items() if changes)]
    if function not in c.routines:
        _define(c, function, list(handed), results, inline)
    row = c.table_room(len(_COUNTERS) + sum(_cell(c, function, key).kind.width for key in (*handed, "return")))
    _write(c, function, row, handed, c.plus(c.get(c.slot("depth")), 1))
    c.require(c.op(f"call i1 @routine{function.number}(ptr %space, i64 {row})"))
    if _cell(c, function, "return").kind == NOTHING:
        raise c.give_up()
    found = _read(c, function, row, results, _COUNTERS[:2])
    for owner, name in results[1:]:
        c.bind(name, found[owner, name], owner)
    return found["return"]


def _cell(c: Core, function: Function, key: Any) -> Cell:
    return c.learnt.cell((function, key))


def _write(c: Core, function: Function, row: str, values: Mapping[Any, Value], depth: str) -> None:
    words = [*(c.get(c.slot(name)) for name in _COUNTERS[:2]), depth]
    for key, value in values.items():
        words += c.fitted(value, c.learnt.widen(_cell(c, function, key), value.kind))
    for at, word in enumerate(words):
        c.store(row, at, "table", word)


def _read(c: Core, function: Function, row: str, keys: Sequence[Any], counters: Sequence[str]) -> dict[Any, Value]:
    for at, name in enumerate(counters):
        c.set(c.slot(name), c.load(row, at, "table"))
    at, values = len(_COUNTERS), {}
    for key in keys:
        kind = _cell(c, function, key).kind
        values[key], at = Value(kind, tuple(c.load(row, at + n, "table") for n in range(kind.width))), at + kind.width
    return values


def _define(
    c: Core,
    function: Function,
    keys: Sequence[Any],
    results: Sequence[Any],
    inline: Callable[[Frame, Mapping[str, Value]], Value],
) -> None:
    outer = {name: getattr(c, name) for name in _OWN}
    constants = {
        name: held for name, held in c.names.items() if isinstance(held, Value) and _is_constant(c, name[0], held)
    }
    vars(c).update(zip(_OWN, ([], {}, [], constants, 0, set(), "", (), {}, function), strict=True))
    c.routines[function] = ""
    frame = c.frame_for(("routine", function), function.node, function.frame, function.frame.in_library)
    frame.caller = None
    with suppress(Dead):
        handed = _read(c, function, "%row", keys, _COUNTERS)
        c.require(c.compare("slt", c.get(c.slot("depth")), _DEEPEST))
        c.burn("steps", _STEPS_PER_CALL)
        for key in (key for key in keys if not isinstance(key, str)):
            c.assign(key, function, handed.pop(key))
        result = c.stored(inline(frame, handed))
        _write(c, function, "%row", {key: result if key == "return" else c.read(key) for key in results}, "0")
        c.lines.append("ret i1 true")
    head = f"define internal i1 @routine{function.number}(ptr %space, i64 %row) noinline {{"
    c.routines[function] = "\n".join(
        [head, *runtime.locals_of(c), *c.lines, *runtime.exits_of(c), "give_up:", "ret i1 false", "}"]
    )
    vars(c).update(outer)


def _is_constant(c: Core, frame: Frame, value: Value) -> bool:
    return (frame is c.module or not value.words or value.kind.sort == "function") and not any(
        word[0] == "%" for word in value.words
    )
