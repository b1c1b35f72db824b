"""Truth, `==` and `<`. Each gives one of LLVM's booleans."""

from collections.abc import Callable, Sequence
from functools import reduce

from deckodds.typed import objects
from deckodds.typed.core import Core
from deckodds.typed.flow import UNKNOWN, Value, parts
from deckodds.typed.kinds import HIDDEN, LARGEST, MIXED, NUMBERS, RATIO, Declined
from deckodds.typed.numbers import whole

_ONE_WORD = ("text", "mixed", "card", "member", "category", "hand")
_NEVER_EQUAL = ({*NUMBERS, "mixed"}, {"text", "mixed"}, {"tuple", "seq"}, {"object"}, {"member"})
"""A value of one of these is never equal to a value of another."""
_WAYS = {"lt": "slt", "le": "sle"}
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_VIEWS = ("keys", "values", "items")


def negated(c: Core, test: str) -> str:
    return {"true": "false", "false": "true"}.get(test) or c.op(f"xor i1 {test}, true")


def both(c: Core, a: str, b: str) -> str:
    return b if a == "true" else a if b == "true" else "false" if "false" in (a, b) else c.op(f"and i1 {a}, {b}")


def either(c: Core, a: str, b: str) -> str:
    return b if a == "false" else a if b == "false" else "true" if "true" in (a, b) else c.op(f"or i1 {a}, {b}")


def is_none(c: Core, value: Value) -> str:
    if value.kind.sort == "nothing" or not value.kind.nullable:
        return "true" if value.kind.sort == "nothing" else "false"
    return c.compare("eq", value.word, value.kind.none)


def _chosen(c: Core, test: str, then: Callable[[], str], otherwise: Callable[[], str]) -> str:
    return truth(c, c.branch(test, lambda: c.boolean(then()), lambda: c.boolean(otherwise())))


def _sure(value: Value) -> Value:
    return Value(value.kind.sure, value.words, value.known, value.parts)


def _own(c: Core, name: str, owner: Value, *args: Value) -> Value:
    if not all(of.method(name) for of in objects.classes_of(owner)):
        raise Declined(f"`{name}`, which not every class here has")
    return c.call(objects.method(c, owner, name), args)


def _underlying(c: Core, value: Value) -> Value:
    """The number or text of a member of an `IntEnum` or `StrEnum`."""
    return c.narrowed(value, "int") if value.kind.sort == "member" and not value.kind.nullable else value


def truth(c: Core, value: Value) -> str:
    kind = (value := _underlying(c, value)).kind
    if kind.sort == "nothing" or (value.known is not UNKNOWN and kind.sort in (*NUMBERS, "text")):
        return "true" if kind.sort != "nothing" and value.known else "false"
    if kind.nullable:
        return _chosen(c, is_none(c, value), lambda: "false", lambda: truth(c, _sure(value)))
    if kind.sort in (*NUMBERS, "text"):
        return c.compare("ne", c.seen(value).word, 0)  # The empty text is the first.
    if kind.sort == "mixed":
        return both(c, c.compare("ne", c.seen(value).word, 0), c.compare("ne", value.word, LARGEST))
    if kind.is_list and (kind.sort not in ("column", *HIDDEN) or kind.sort in _VIEWS):
        return c.compare("ne", c.length(value), 0)
    if own := next((name for name in ("__bool__", "__len__") if objects.has_method(value, name)), None):
        return truth(c, _own(c, own, value))
    if kind.sort in ("card", "member", "object", "function", "category", "hand", "tuple", "arguments"):
        return "true" if kind.sort not in ("tuple", "arguments") or kind.items or value.parts else "false"
    raise Declined(f"the truth of {kind}")


def identical(c: Core, a: Value, b: Value) -> str:
    if "nothing" in (a.kind.sort, b.kind.sort):
        return both(c, is_none(c, a), is_none(c, b))
    is_changeable = a.kind.is_list and a.kind.sort not in ("seq", "frozenset", *HIDDEN)
    if a.kind.sort != b.kind.sort or not (
        is_changeable or a.kind.sort in ("object", "card", "member", "function", "bool")
    ):
        raise Declined(f"`is` on {a.kind}")
    if a.kind.sort == "member" and a.kind.of is not b.kind.of:
        return both(c, is_none(c, a), is_none(c, b))
    if a.kind.sort == "function" and any(
        getattr(each, "is_inner", False) or getattr(getattr(each, "node", None), "col_offset", 0)
        for each in a.kind.of | b.kind.of
    ):
        raise Declined("a comparison of inner functions")
    return c.compare("eq", c.held(a).word, c.held(b).word)


def equal(c: Core, a: Value, b: Value, way: str = "") -> str:
    """The `way` of an "item" of a list or tuple asks first whether it is the same object. A "key" has a hash too."""
    sort, sorts = a.kind.sort, {a.kind.sort, b.kind.sort}
    if sorts == {"function"} or ("nothing" in sorts and not any(objects.has_method(side, "__eq__") for side in (a, b))):
        return identical(c, a, b)
    if a.known is not UNKNOWN and b.known is not UNKNOWN and sorts <= {*NUMBERS, "text"}:
        return "true" if a.known == b.known else "false"
    if sorts <= {"bool", "int"} or (len(sorts) == 1 and sort in _ONE_WORD and a.kind.of is b.kind.of):
        return c.compare("eq", c.seen(a).word, c.seen(b).word)
    if "mixed" in sorts and sorts <= {"mixed", "bool", "int", "text"}:
        return equal(c, Value(MIXED, c.fitted(a, MIXED)), Value(MIXED, c.fitted(b, MIXED)))
    if a.kind.nullable or b.kind.nullable:
        nones = is_none(c, a), is_none(c, b)
        if any(objects.has_method(side, "__eq__") for side in (a, b)):
            return equal(c, c.present(a), c.present(b), way)
        return _chosen(c, either(c, *nones), lambda: both(c, *nones), lambda: equal(c, _sure(a), _sure(b), way))
    if any(side.kind.sort == "member" and side.kind.of.acts_as for side in (a, b)):
        return equal(c, _underlying(c, a), _underlying(c, b))
    if sorts <= {*NUMBERS}:
        return both(c, *(c.compare("eq", x, y) for x, y in zip(c.fitted(a, RATIO), c.fitted(b, RATIO), strict=True)))
    if sorts == {"tuple"}:
        return (
            _equal_items(c, list(parts(a)), list(parts(b)), way) if len(a.kind.items) == len(b.kind.items) else "false"
        )
    if sorts == {"object"}:
        return _equal_objects(c, a, b, way)
    if sorts == {"seq", "tuple"}:
        return equal(c, c.library("tuple", a), c.library("tuple", b), way)
    is_own = any(side.kind.holds("object") and (way == "key" or objects.has_method(side, "__eq__")) for side in (a, b))
    if not is_own and (
        (len(sorts) == 1 and a.kind.is_list and sort not in ("column", *HIDDEN)) or sorts == {"set", "frozenset"}
    ):
        return truth(c, c.library(c.method_name(a, "_eq"), a, b))
    if (
        not is_own
        and all(any(each in group for group in _NEVER_EQUAL) for each in sorts)
        and sorts != {"mixed", "ratio"}
    ):
        return "false"
    raise Declined(f"a comparison of {a.kind} with {b.kind}")


def _equal_items(c: Core, ours: Sequence[Value], theirs: Sequence[Value], way: str) -> str:
    def and_next(so_far: str, pair: tuple[Value, Value]) -> str:
        if pair[0].kind.holds("object") or pair[0].kind.is_list:
            return _chosen(c, so_far, lambda: equal(c, *pair, way or "item"), lambda: "false")
        return both(c, so_far, equal(c, *pair))

    return reduce(and_next, zip(ours, theirs, strict=True), "true")


def _compared_fields(c: Core, a: Value, b: Value) -> tuple[list[Value], list[Value]]:
    (of, *others) = a.kind.of | b.kind.of
    if others:
        raise Declined("a comparison of dataclasses that may differ in class")
    names = [name for name in of.fields if name not in of.uncompared]
    return [c.field(a, name) for name in names], [c.field(b, name) for name in names]


def _equal_objects(c: Core, a: Value, b: Value, way: str) -> str:
    def by_own() -> str:
        if way == "key" and not objects.has_method(a, "__hash__"):
            raise c.give_up()
        hashes = equal(c, _own(c, "__hash__", a), _own(c, "__hash__", b), way) if way == "key" else "true"
        return _chosen(c, hashes, lambda: truth(c, _own(c, "__eq__", a, b)), lambda: "false")

    def by_fields() -> str:
        if objects.has_method(a, "__hash__") and way == "key":
            raise Declined("a dataclass with `__hash__`")
        return _equal_items(c, *_compared_fields(c, a, b), way)

    same, classes = c.compare("eq", a.word, b.word), a.kind.of | b.kind.of
    if any(of.method("__eq__") for of in classes):
        if len({of.method("__eq__") for of in classes}) > 1:
            raise Declined("a comparison of objects that have different `__eq__`")
        return _chosen(c, same if way else "false", lambda: "true", by_own)
    if objects.is_record(a) and objects.is_record(b):
        return _chosen(c, same, lambda: "true", lambda: _equal_records(c, a, b))
    return _chosen(c, same, lambda: "true", by_fields) if any(of.option("eq", True) for of in classes) else same


def _equal_records(c: Core, a: Value, b: Value) -> str:
    def and_next(so_far: str, key: str) -> str:
        ours, theirs = c.has_field(a, key), c.has_field(b, key)

        def compared() -> str:
            lacking = negated(c, either(c, ours, theirs))
            return _chosen(
                c, both(c, ours, theirs), lambda: equal(c, c.field(a, key), c.field(b, key), "item"), lambda: lacking
            )

        return _chosen(c, so_far, compared, lambda: "false")

    return reduce(and_next, list(c.learnt.facts.get(("fields", objects.classes_of(a)[0]), ())), "true")


def ordered(c: Core, way: str, a: Value, b: Value) -> str:
    """`way` is "lt", "le", "gt" or "ge"."""
    a, b = c.present(a), c.present(b)
    for name, left, right in ((way, a, b), (_MIRRORED[way], b, a)):
        if objects.has_method(left, f"__{name}__"):
            return truth(c, _own(c, f"__{name}__", left, right))
        if any(each.has_total_order for of in objects.classes_of(left) for each in of.line):
            return _from_lt(c, name, left, right)
    if (
        way[0] == "g"
        and any(side.kind.holds("object", "member") for side in (a, b))
        and a.kind.sort == b.kind.sort == "tuple"
    ):
        return _by_items(c, way, list(parts(a)), list(parts(b)), False)
    return _less(c, way, a, b) if way[0] == "l" else _less(c, _MIRRORED[way], b, a)


def _from_lt(c: Core, way: str, a: Value, b: Value) -> str:
    """As `total_ordering` does."""
    if not objects.has_method(a, "__lt__"):
        raise Declined("`total_ordering` without `__lt__`")
    below = truth(c, _own(c, "__lt__", a, b))
    at_most = below if way == "ge" else _chosen(c, below, lambda: "true", lambda: equal(c, a, b))
    return at_most if way == "le" else negated(c, at_most)


def in_set_order(c: Core, a: Value, b: Value) -> str:
    """Cards, members and dataclasses have this order too."""
    return _less(c, "lt", c.present(a), c.present(b), True)


def _less(c: Core, way: str, a: Value, b: Value, anything: bool = False) -> str:
    a, b = _underlying(c, a), _underlying(c, b)
    sort, sorts = a.kind.sort, {a.kind.sort, b.kind.sort}
    if a.known is not UNKNOWN and b.known is not UNKNOWN and sorts <= {*NUMBERS}:
        return "true" if a.known < b.known or (way == "le" and a.known == b.known) else "false"
    in_order = ("text", "hand", "card", "member") if anything else ("text", "category", "hand")
    if sorts <= {"bool", "int"} or (len(sorts) == 1 and sort in in_order and a.kind.of is b.kind.of):
        return c.compare(_WAYS[way], c.seen(a).word, c.seen(b).word)
    if "mixed" in sorts and sorts <= {"mixed", "int", "text"}:
        first, second = (c.seen(Value(MIXED, c.fitted(side, MIXED))).word for side in (a, b))
        if not anything:
            c.require(
                negated(c, c.op(f"xor i1 {c.compare('slt', first, LARGEST)}, {c.compare('slt', second, LARGEST)}"))
            )
        return c.compare(_WAYS[way], first, second)
    if sorts <= {*NUMBERS}:
        (above, below), (other_above, other_below) = c.fitted(a, RATIO), c.fitted(b, RATIO)
        if "infinite" in c.learnt.facts:
            below, other_below = (
                c.select(c.compare("eq", c.plus(below, other_below), 0), 1, each) for each in (below, other_below)
            )
        return c.compare(_WAYS[way], whole(c, "mul", above, other_below), whole(c, "mul", other_above, below))
    if sorts == {"object"} and all(
        of.option("frozen" if anything else "order", False) and not (anything and of.uncompared) for of in a.kind.of
    ):
        return _by_items(c, way, *_compared_fields(c, a, b), anything)
    if sorts == {"tuple"} and len(a.kind.items) == len(b.kind.items):
        return _by_items(c, way, list(parts(a)), list(parts(b)), anything)
    if sorts in ({"list"}, {"seq"}, {"seq", "tuple"}, {"tuple"}):
        a, b = (c.library("tuple", side) if side.kind.sort == "tuple" else side for side in (a, b))
        return truth(c, c.library("list__before" if anything else "list__lt", a, b, c.constant(way == "le")))
    if sorts <= {"set", "frozenset"} and not anything:
        return truth(c, c.library(f"set__{way}", a, b))
    raise Declined(f"a set of which an item is {a.kind}" if anything else f"an order between {a.kind} and {b.kind}")


def _by_items(c: Core, way: str, ours: Sequence[Value], theirs: Sequence[Value], anything: bool) -> str:
    if not ours or not theirs:
        lengths = len(ours) - len(theirs)
        return (
            "true" if (lengths == 0 and way[1] == "e") or (lengths < 0 if way[0] == "l" else lengths > 0) else "false"
        )

    def first() -> str:
        return in_set_order(c, ours[0], theirs[0]) if anything else ordered(c, way, ours[0], theirs[0])

    def rest() -> str:
        return _by_items(c, way, ours[1:], theirs[1:], anything)

    same = equal(c, ours[0], theirs[0], "item")
    if all(side.kind.sort in ("int", "bool", "text") and not side.kind.nullable for side in (*ours, *theirs)):
        return either(c, both(c, negated(c, same), first()), both(c, same, rest()))  # with no branch to guess wrong
    return _chosen(c, same, rest, first)
