"""Dicts that change. Their keys are constants, and the same on all the paths that meet."""

from collections.abc import Callable

from deckodds.ir.build import FALSE, TRUE, any_of
from deckodds.language import expect, expressions, sequences
from deckodds.language.access import look_up, subscript
from deckodds.language.comparisons import equal_to_each
from deckodds.language.context import Compiler
from deckodds.language.iteration import as_seq
from deckodds.language.library.registry import DICT_METHODS, OMITTED, builtin
from deckodds.language.ordinary.registry import FUNCTIONS, METHODS
from deckodds.language.shapes import Mismatch
from deckodds.language.values import DICT_VIEWS, Builtin, Compound, Dict, Lazy, Ref, Seq, Value

_METHODS = METHODS["a dict"]
_CHANGING = ("update", "pop", "setdefault", "clear")
_EMPTY = Dict((), ())


class DictView(Compound):
    """The keys, values or items of its one part. Its `detail` says which, and what keys the dict had."""

    what = "a view of a dict"

    def current(self, read: Callable[[Value], Value]) -> Value:
        table, (flavor, keys) = read(self.parts[0]), self.detail
        if not isinstance(table, Dict) or table.keys != keys:
            raise Mismatch(
                "the keys of this dict change while it is being gone through", "go through `list(...)` of it"
            )
        pairs = tuple(Seq("tuple", pair) for pair in zip(table.keys, table.values, strict=True))
        return Seq(flavor, (table.keys, table.values, pairs)[DICT_VIEWS.index(flavor)])


def value_of(c: Compiler, table: Value) -> Value:
    """A dict gets a cell only in a model that may change one."""
    return c.new(table) if c.source.changes_items or not c.source.attributes.isdisjoint(_CHANGING) else table


def _read(c: Compiler, owner: Value) -> Dict:
    table = c.read(owner)
    assert isinstance(table, Dict)
    return table


def _write(c: Compiler, owner: Value, table: Dict) -> None:
    if not isinstance(owner, Ref):
        raise c.declined("the compiler does not take a change to this dict")
    c.step(len(table.keys) // 10)
    c.write(owner, table)


def store(c: Compiler, owner: Value, key: Value, value: Value) -> None:
    table = _read(c, owner)
    matches = equal_to_each(c, key, table.keys)
    if any_of(matches) is FALSE:
        added = expressions.dict_of(c, [(key, value)])
        return _write(c, owner, Dict(table.keys + added.keys, table.values + added.values))
    c.check(any_of(matches), "the compiler does not take a new key that depends on chance", code="declined")
    values = (
        value if match is TRUE else old if match is FALSE else c.heap.pick(match, [value, old])
        for match, old in zip(matches, table.values, strict=True)
    )
    return _write(c, owner, Dict(table.keys, tuple(values)))


def _pairs(c: Compiler, source: Value, keywords: dict[str, Value]) -> list[tuple[Value, ...]]:
    found = expect.content(c, source)
    if isinstance(found, Dict):
        pairs: list[tuple[Value, ...]] = list(zip(found.keys, found.values, strict=True))
    else:
        pairs = [] if isinstance(found, Compound) else [_listed(c, pair) for pair in _listed(c, found)]
        if isinstance(found, Compound) or any(len(pair) != 2 for pair in pairs):
            raise c.declined("the compiler makes a dict only of a dict or of pairs")
    return pairs + [(c.text(name), value) for name, value in keywords.items()]


def _listed(c: Compiler, items: Value) -> tuple[Value, ...]:
    seq = sequences.spelled_out(c, sequences.ordered(c, as_seq(c, items, "what a dict is made of"), "made a dict"))
    if not isinstance(seq.items, tuple):
        raise expect.not_constant(c, "a dict's keys")
    return seq.items


@builtin("dict(pairs, key=value)", FUNCTIONS)
def _dict(c: Compiler, source: Value = _EMPTY, /, **keywords: Value) -> Value:
    return value_of(c, expressions.dict_of(c, _pairs(c, source, keywords), warns=False))


@builtin("fromkeys(keys, value)", METHODS["dict"])
def _fromkeys(c: Compiler, keys: Value, value: Value = None, /) -> Value:
    return value_of(c, expressions.dict_of(c, [(key, value) for key in _listed(c, keys)], warns=False))


@builtin("get(key, default)", _METHODS)
def _get(c: Compiler, owner: Value, key: Value, default: Value = None, /) -> Value:
    return c.call(DICT_METHODS["get"], _read(c, owner), key, default)


def _view(flavor: str) -> Builtin:
    def view(c: Compiler, owner: Value, /) -> Value:
        found = DictView((owner,), (flavor, _read(c, owner).keys))
        return found if isinstance(owner, Ref) else c.read(found)

    return Builtin(f"{flavor.split()[-1]}()", view)


_METHODS.update({view.name: view for view in map(_view, DICT_VIEWS)})


@builtin("copy()", _METHODS)
def _copy(c: Compiler, owner: Value, /) -> Value:
    return value_of(c, _read(c, owner))


@builtin("update(pairs, key=value)", _METHODS)
def _update(c: Compiler, owner: Value, source: Value = _EMPTY, /, **keywords: Value) -> None:
    if isinstance(source, Lazy):
        raise c.declined("the compiler does not update a dict from a generator")
    for key, value in _pairs(c, source, keywords):
        store(c, owner, key, value)


@builtin("setdefault(key, default)", _METHODS)
def _setdefault(c: Compiler, owner: Value, key: Value, default: Value = None, /) -> Value:
    present, _ = look_up(c, _read(c, owner), key)
    if present is FALSE:
        store(c, owner, key, default)
    else:
        c.check(present, "the compiler does not take a new key that depends on chance", code="declined")
    return subscript(c, owner, key)


@builtin("pop(key, default)", _METHODS)
def pop(c: Compiler, owner: Value, key: Value, default: Value = OMITTED, /) -> Value:
    table = _read(c, owner)
    matches = equal_to_each(c, key, table.keys)
    if not all(match.known for match in matches):
        raise expect.not_constant(c, "the key that is removed")
    if TRUE not in matches:
        return subscript(c, owner, key) if default is OMITTED else default
    n = matches.index(TRUE)
    _write(c, owner, Dict(table.keys[:n] + table.keys[n + 1 :], table.values[:n] + table.values[n + 1 :]))
    return table.values[n]


@builtin("clear()", _METHODS)
def _clear(c: Compiler, owner: Value, /) -> None:
    _write(c, owner, _EMPTY)
