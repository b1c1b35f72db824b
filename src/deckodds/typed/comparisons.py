"""Truth, `==` and `<`. Each gives one of LLVM's booleans."""

from collections.abc import Callable
from functools import reduce

from deckodds.typed.core import Core
from deckodds.typed.flow import UNKNOWN, Value, parts
from deckodds.typed.kinds import NUMBERS, RATIO, Declined
from deckodds.typed.numbers import whole

_ONE_WORD = ("text", "card", "member", "category", "hand", "function")
_WAYS = {"lt": "slt", "le": "sle"}


def negated(c: Core, test: str) -> str:
    return {"true": "false", "false": "true"}.get(test) or c.op(f"xor i1 {test}, true")


def both(c: Core, a: str, b: str) -> str:
    return b if a == "true" else a if b == "true" else c.op(f"and i1 {a}, {b}")


def either(c: Core, a: str, b: str) -> str:
    return b if a == "false" else a if b == "false" else c.op(f"or i1 {a}, {b}")


def is_none(c: Core, value: Value) -> str:
    if value.kind.sort == "nothing" or not value.kind.nullable:
        return "true" if value.kind.sort == "nothing" else "false"
    return c.compare("eq", value.word, value.kind.none)


def _chosen(c: Core, test: str, then: Callable[[], str], otherwise: Callable[[], str]) -> str:
    return truth(c, c.branch(test, lambda: c.boolean(then()), lambda: c.boolean(otherwise())))


def _sure(value: Value) -> Value:
    return Value(value.kind.sure, value.words, value.known, value.parts)


def truth(c: Core, value: Value) -> str:
    kind = value.kind
    if kind.sort == "nothing" or (value.known is not UNKNOWN and kind.sort in (*NUMBERS, "text")):
        return "true" if kind.sort != "nothing" and value.known else "false"
    if kind.nullable:
        return _chosen(c, is_none(c, value), lambda: "false", lambda: truth(c, _sure(value)))
    if kind.sort in (*NUMBERS, "text"):
        return c.compare("ne", value.word, 0)  # The empty text is the first.
    if kind.is_list and kind.sort != "column":
        return c.compare("ne", c.length(value), 0)
    if kind.sort in ("card", "member", "object", "function", "category", "hand", "tuple"):
        return "true" if kind.sort != "tuple" or kind.items else "false"
    raise Declined(f"the truth of {kind}")


def identical(c: Core, a: Value, b: Value) -> str:
    if "nothing" in (a.kind.sort, b.kind.sort):
        return both(c, is_none(c, a), is_none(c, b))
    if a.kind.sort != b.kind.sort or not (
        a.kind.is_list or a.kind.sort in ("object", "card", "member", "function", "bool")
    ):
        raise Declined(f"`is` on {a.kind}")
    return (
        c.compare("eq", c.held(a).word, c.held(b).word)
        if a.kind.sort != "member" or a.kind.of is b.kind.of
        else "false"
    )


def equal(c: Core, a: Value, b: Value) -> str:
    sort, sorts = a.kind.sort, {a.kind.sort, b.kind.sort}
    if "nothing" in sorts:
        return identical(c, a, b)
    if a.known is not UNKNOWN and b.known is not UNKNOWN and (sorts <= {*NUMBERS} or sorts == {"text"}):
        return "true" if a.known == b.known else "false"
    if sorts <= {"bool", "int"} or (
        len(sorts) == 1 and sort in _ONE_WORD and (sort == "function" or a.kind.of is b.kind.of)
    ):
        return c.compare("eq", c.held(a).word, c.held(b).word)
    if a.kind.nullable or b.kind.nullable:
        nones = is_none(c, a), is_none(c, b)
        return _chosen(c, either(c, *nones), lambda: both(c, *nones), lambda: equal(c, _sure(a), _sure(b)))
    if sorts <= {*NUMBERS}:
        return both(c, *(c.compare("eq", x, y) for x, y in zip(c.fitted(a, RATIO), c.fitted(b, RATIO), strict=True)))
    if sorts == {"tuple"} and len(a.kind.items) == len(b.kind.items):
        return reduce(
            lambda so_far, pair: both(c, so_far, equal(c, *pair)), zip(parts(a), parts(b), strict=True), "true"
        )
    if sorts == {"object"}:
        return _equal_objects(c, a, b)
    if sorts in ({"seq", "tuple"}, {"tuple"}):
        return truth(c, c.library("list__eq", c.library("tuple", a), c.library("tuple", b)))
    if (len(sorts) == 1 and a.kind.is_list and sort != "column") or sorts == {"set", "frozenset"}:
        return truth(c, c.library(c.method_name(a, "_eq"), a, b))
    raise Declined(f"a comparison of {a.kind} with {b.kind}")


def _as_tuples(c: Core, a: Value, b: Value) -> tuple[Value, Value]:
    (of, *others) = a.kind.of | b.kind.of
    if others:
        raise Declined("a comparison of dataclasses that may differ in class")
    first, second = (c.tuple_of([c.field(side, name) for name in of.fields]) for side in (a, b))
    return first, second


def _equal_objects(c: Core, a: Value, b: Value) -> str:
    if any(each.sort == "record" or each.option("eq", True) for each in a.kind.of | b.kind.of):
        same = c.compare("eq", a.word, b.word)
        return _chosen(c, same, lambda: "true", lambda: equal(c, *_as_tuples(c, a, b)))
    return c.compare("eq", a.word, b.word)


def less(c: Core, a: Value, b: Value, way: str = "lt", *, anything: bool = False) -> str:
    """With `anything`, also cards, members and dataclasses, in the order in which a set is gone through."""
    a, b = c.present(a), c.present(b)
    sort, sorts = a.kind.sort, {a.kind.sort, b.kind.sort}
    if a.known is not UNKNOWN and b.known is not UNKNOWN and sorts <= {*NUMBERS}:
        return "true" if a.known < b.known or (way == "le" and a.known == b.known) else "false"
    ordered = ("text", "hand", "card", "member") if anything else ("text", "category", "hand")
    if sorts <= {"bool", "int"} or (len(sorts) == 1 and sort in ordered and a.kind.of is b.kind.of):
        return c.compare(_WAYS[way], a.word, b.word)
    if sorts <= {*NUMBERS}:
        (above, below), (other_above, other_below) = c.fitted(a, RATIO), c.fitted(b, RATIO)
        return c.compare(_WAYS[way], whole(c, "mul", above, other_below), whole(c, "mul", other_above, below))
    if sorts == {"object"} and all(
        each.option("order", False) or (anything and each.option("frozen", False)) for each in a.kind.of
    ):
        return less(c, *_as_tuples(c, a, b), way, anything=anything)
    if sorts == {"tuple"} and len(a.kind.items) == len(b.kind.items):
        return _less_by_items(c, list(zip(parts(a), parts(b), strict=True)), way, anything)
    if sorts in ({"list"}, {"seq"}, {"seq", "tuple"}, {"tuple"}):
        a, b = (c.library("tuple", side) if side.kind.sort == "tuple" else side for side in (a, b))
        return truth(c, c.library("list__lt", a, b, c.constant(way == "le")))
    if sorts <= {"set", "frozenset"} and not anything:
        return truth(c, c.library(f"set__{way}", a, b))
    raise Declined(f"an order between {a.kind} and {b.kind}")


def _less_by_items(c: Core, pairs: list[tuple[Value, Value]], way: str, anything: bool) -> str:
    if len(pairs) < 2:
        return less(c, *pairs[0], way, anything=anything) if pairs else "true" if way == "le" else "false"

    def first() -> str:
        return less(c, *pairs[0], anything=anything)

    def rest() -> str:
        return _less_by_items(c, pairs[1:], way, anything)

    if all(side.kind.sort in ("int", "bool", "text") and not side.kind.nullable for pair in pairs for side in pair):
        return either(c, first(), both(c, equal(c, *pairs[0]), rest()))  # with no branch to guess wrong
    return _chosen(c, equal(c, *pairs[0]), rest, first)
