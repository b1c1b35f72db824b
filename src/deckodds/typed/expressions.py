"""Compiles each kind of expression."""

import ast
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from deckodds.typed import objects, tables
from deckodds.typed.calls import Iterator
from deckodds.typed.classes import Class, word
from deckodds.typed.comparisons import either, equal, identical, less, negated, truth
from deckodds.typed.core import Core, Impure
from deckodds.typed.flow import UNKNOWN, Dead, Meeting, Value, parts
from deckodds.typed.kinds import NUMBERS, Declined, Kind
from deckodds.typed.memory import NOTHING_VALUE
from deckodds.typed.numbers import OPERATORS, calculate


def test(c: Core, node: ast.expr, yes: Meeting, no: Meeting) -> None:
    """Goes to one meeting or the other. Only truth matters, so `deck and n > 0` may mix types."""
    with suppress(Dead):
        match node:
            case ast.UnaryOp(op=ast.Not()):
                test(c, node.operand, no, yes)
            case ast.BoolOp(values=[*first, last]):
                for each in first:
                    onward = Meeting()
                    test(c, each, *((onward, no) if isinstance(node.op, ast.And) else (yes, onward)))
                    c.arrive(onward)
                test(c, last, yes, no)
            case _:
                c.fork(truth(c, c.eval(node)), yes, no)


def choose(c: Core, node: ast.expr, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
    test(c, node, yes := Meeting(), no := Meeting())
    return c.paths((yes, then), (no, otherwise))


def _name(c: Core, node: ast.Name) -> Value:
    if owner := c.owner(node.id):
        if c.is_tabling and owner is c.module and not _is_fixed(c, c.names.get((owner, node.id))):
            raise Impure
        value = c.read((owner, node.id))
        if value.kind.sort == "unknown":
            raise Declined(f"what `{node.id}` holds")
        return value
    return c.language.outside(c, node.id, c.frame.in_library)


def _is_fixed(c: Core, held: object) -> bool:
    return isinstance(held, Value) and tables.is_frozen(c, held.kind)


def _boolean(c: Core, node: ast.BoolOp) -> Value:
    end = Meeting()
    with suppress(Dead):
        for each in node.values[:-1]:
            value, settled, onward = c.eval(each), Meeting(), Meeting()
            c.fork(truth(c, value), *((settled, onward) if isinstance(node.op, ast.Or) else (onward, settled)))
            with suppress(Dead):
                c.arrive(settled)
                c.go(end, c.present(value) if isinstance(node.op, ast.Or) else value)
            c.arrive(onward)
        c.go(end, c.eval(node.values[-1]))
    return c.arrive(end)  # type: ignore[no-any-return]


def _unary(c: Core, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return choose(c, node.operand, lambda: c.constant(False), lambda: c.constant(True))  # type: ignore[no-any-return]
    sign = "add" if isinstance(node.op, ast.UAdd) else "sub"
    return operate(c, sign, c.constant(-1 if isinstance(node.op, ast.Invert) else 0), c.eval(node.operand))


def operate(c: Core, name: str, a: Value, b: Value) -> Value:
    a, b = c.present(a), c.present(b)
    if a.kind.sort in NUMBERS and b.kind.sort in NUMBERS:
        return calculate(c, name, a, b)
    if name == "mul" and a.kind.sort in NUMBERS:
        a, b = b, a
    if name == "add" and a.kind.sort == b.kind.sort == "tuple":
        return c.tuple_of([*parts(a), *parts(b)])
    if name == "add" and a.kind.sort == b.kind.sort == "text":
        if b.known is not UNKNOWN:
            return objects.of_text(c, a, lambda text: text + b.known)
        start = objects.known(a)
        return objects.of_text(c, b, lambda text: start + text)
    return c.library(c.method_name(a, f"_{name}"), a, b)


def operator_name(operator: ast.operator) -> str:
    if type(operator) not in OPERATORS:
        raise Declined("this operator")
    return OPERATORS[type(operator)][0]


def _compare(c: Core, node: ast.Compare) -> Value:
    def rest(n: int, left: Value) -> Value:
        operator, side = node.ops[n], node.comparators[n]
        is_written = isinstance(side, ast.List | ast.Tuple | ast.Set) and n + 1 == len(node.ops)
        if isinstance(operator, ast.In | ast.NotIn) and is_written:
            holds = "false"
            for item in spread(c, side.elts):  # type: ignore[attr-defined]
                holds = either(c, holds, equal(c, left, item))
            return c.boolean(holds if isinstance(operator, ast.In) else negated(c, holds))
        right = c.eval(side)
        holds = compare(c, operator, left, right)
        return (
            c.boolean(holds)
            if n + 1 == len(node.ops)
            else c.branch(holds, lambda: rest(n + 1, right), lambda: c.constant(False))
        )

    return rest(0, c.eval(node.left))


def compare(c: Core, operator: ast.cmpop, a: Value, b: Value) -> str:
    match operator:
        case ast.Eq() | ast.NotEq():
            holds = equal(c, a, b)
        case ast.Is() | ast.IsNot():
            holds = identical(c, a, b)
        case ast.In() | ast.NotIn():
            holds = truth(c, _contains(c, c.present(b), a))
        case _:
            way = "lt" if isinstance(operator, ast.Lt | ast.Gt) else "le"
            return less(c, a, b, way) if isinstance(operator, ast.Lt | ast.LtE) else less(c, b, a, way)
    return negated(c, holds) if isinstance(operator, ast.NotEq | ast.IsNot | ast.NotIn) else holds


def _contains(c: Core, items: Value, wanted: Value) -> Value:
    if items.kind.sort == "text":
        wanted = c.present(wanted)
        if wanted.kind.sort != "text":
            raise Declined(f"a search for {wanted.kind} in a text")
        if items.known is not UNKNOWN:
            return objects.of_text(c, wanted, lambda part: part in items.known)
        if wanted.known is not UNKNOWN:
            return objects.of_text(c, items, lambda text: wanted.known in text)
        pairs = [(text, part) for text in c.texts for part in c.texts]
        return c.tabled(
            operate(
                c, "add", operate(c, "mul", c.integer(items.word), c.constant(len(c.texts))), c.integer(wanted.word)
            ),
            pairs,
            lambda pair: pair[1] in pair[0],
        )
    if c.method_name(items, "_contains") in c.language.library:
        return c.call(objects.method(c, items, "_contains"), [wanted])
    return c.library("contains", items, wanted)


def spread(c: Core, nodes: Sequence[ast.expr]) -> list[Value]:
    """`*x` must be a tuple, whose length is known."""
    values: list[Value] = []
    for node in nodes:
        if not isinstance(node, ast.Starred):
            values.append(c.eval(node))
        elif (inner := c.sure(node.value)).kind.sort in ("tuple", "arguments"):
            values += parts(inner)
        else:
            raise Declined(f"`*` before {inner.kind}")
    return values


def _list(c: Core, node: ast.List) -> Value:
    if not any(isinstance(item, ast.Starred) for item in node.elts):
        return c.list_of(c.site, spread(c, node.elts))
    made = c.new_list(c.site)
    for item in node.elts:
        with c.inside(c.frame, item):
            if isinstance(item, ast.Starred):
                c.each(c.eval(item.value), lambda one: c.append(made, one))
            else:
                c.append(made, c.eval(item))
    return made


def _dict(c: Core, node: ast.Dict) -> Value:
    pairs = [(c.eval(key) if key else None, c.eval(value)) for key, value in zip(node.keys, node.values, strict=True)]
    keys = [key.known if key else UNKNOWN for key, _ in pairs]
    if UNKNOWN not in keys and len(set(keys)) == len(keys):
        return dict_of(c, c.site, "dict", pairs)  # type: ignore[arg-type]
    made = c.new_list(c.site, "dict")
    for (key, value), place in zip(pairs, node.values, strict=True):
        with c.inside(c.frame, place):
            c.library("dict__set", made, key, value) if key else c.library("dict_update", made, value)
    return made


def dict_of(c: Core, site: Any, sort: str, pairs: Sequence[tuple[Value, Value]]) -> Value:
    """The keys differ. Texts for keys, with values of several types, make a record."""
    sorts = {"int" if value.kind.sort == "ratio" else value.kind.sort for _, value in pairs} - {"nothing"}
    if sort != "dict" or len(sorts) < 2 or not all(isinstance(key.known, str) for key, _ in pairs):
        return c.list_of(site, [c.tuple_of(pair) for pair in pairs], sort)
    keys = tuple(key.known for key, _ in pairs)
    made = c.new_object(c.once(keys, lambda: Class("dict", c.number(keys), "record", fields=dict.fromkeys(keys))))
    for key, value in pairs:
        c.set_field(made, key.known, value)
    return made


def _attribute(c: Core, node: ast.Attribute) -> Value:
    owner = c.sure(node.value)
    return (
        c.language.outside(c, f"{owner.known}.{node.attr}", False)
        if owner.kind.sort == "module"
        else objects.attribute(c, owner, node.attr)
    )


def _subscript(c: Core, node: ast.Subscript) -> Value:
    owner = c.sure(node.value)
    if not isinstance(node.slice, ast.Slice):
        return subscript(c, owner, c.eval(node.slice))
    ends = [c.eval(end) if end else NOTHING_VALUE for end in (node.slice.lower, node.slice.upper, node.slice.step)]
    if owner.kind.sort in ("text", "tuple") and all(end.known is not UNKNOWN for end in ends):
        part = slice(*(end.known for end in ends))
        return (
            objects.of_text(c, owner, lambda text: text[part])
            if owner.kind.sort == "text"
            else c.tuple_of(list(parts(owner))[part])
        )
    owner = c.library("tuple", owner) if owner.kind.sort == "tuple" else owner
    return c.library(c.method_name(owner, "_slice"), owner, *ends)


def subscript(c: Core, owner: Value, index: Value) -> Value:
    sort = owner.kind.sort
    if sort in ("list", "seq", "deque"):
        return c.item(owner, c.inside_list(c.whole(index), c.length(owner)))
    if sort in ("tuple", "arguments"):
        items = list(parts(owner))
        if isinstance(index.known, int) and -len(items) <= index.known < len(items):
            return items[index.known]
        return subscript(c, c.list_of((c.site, "tuple"), items), index)
    if sort == "object" and next(iter(owner.kind.of)).sort == "record":
        return c.field(owner, objects.record_key(owner, index))
    if sort in ("card", "pile") and isinstance(index.known, str):
        return objects.attribute(c, owner, index.known)
    if isinstance(owner.known, Iterator) and owner.known.range:
        return subscript(c, c.library("list", owner), index)
    return c.library(c.method_name(owner, "_get"), owner, index)


def _call(c: Core, node: ast.Call) -> Value:
    if not isinstance(node.func, ast.Attribute):
        function = c.eval(node.func)
        if form := getattr(function.known, "form", None):
            return form(c, node)  # type: ignore[no-any-return]
    elif _is_super(node.func.value):
        arguments = c.frame.node.args.args if isinstance(c.frame.node, ast.FunctionDef) and c.frame.owner else []
        if (
            not arguments
            or not c.frame.owner.base
            or not c.frame.owner.base.method(node.func.attr)
            or c.frame.owner.base.options is not None
        ):
            raise Declined("`super()` here")
        function = objects.method(c, c.read((c.frame, arguments[0].arg)), node.func.attr, c.frame.owner.base)
    elif (owner := c.sure(node.func.value)).kind.sort == "module":
        function = c.language.outside(c, f"{owner.known}.{node.func.attr}", False)
    else:
        function = objects.method(c, owner, node.func.attr)
    args = spread(c, node.args)
    if any(keyword.arg is None for keyword in node.keywords):
        raise Declined("`**` in a call")
    return c.call(function, args, {str(keyword.arg): c.eval(keyword.value) for keyword in node.keywords})


def _is_super(node: ast.expr) -> bool:
    inner = node.args[0] if isinstance(node, ast.Call) and word(node) == "$readable" else node
    return isinstance(inner, ast.Call) and word(inner) == "super" and not inner.args


def _f_string(c: Core, node: ast.JoinedStr) -> Value:
    text = c.constant("")
    for part in node.values:
        with c.inside(c.frame, part):
            if isinstance(part, ast.FormattedValue) and (part.format_spec or part.conversion != -1):
                raise Declined("this format")
            text = operate(
                c, "add", text, as_text(c, c.sure(part.value if isinstance(part, ast.FormattedValue) else part))
            )
    return text


def as_text(c: Core, value: Value) -> Value:
    if value.kind.sort in ("text", "card"):
        return objects.attribute(c, value, "name") if value.kind.sort == "card" else value
    if value.kind.sort not in NUMBERS or value.known is UNKNOWN:
        raise Declined(f"a text that is made of {value.kind} in play")
    return c.constant(str(value.known))


def _walrus(c: Core, node: ast.NamedExpr) -> Value:
    value = c.held(c.eval(node.value))
    c.bind(node.target.id, value)
    return value


def _yield(c: Core, node: ast.Yield | ast.YieldFrom) -> Value:
    consumer = c.frame.consumer
    assert consumer
    value = c.eval(node.value) if node.value else NOTHING_VALUE
    if isinstance(node, ast.Yield):
        consumer(value)
    else:
        c.each(value, consumer)
    return NOTHING_VALUE


MODULE = Kind("module")
HANDLERS: dict[type, Callable[[Core, Any], Any]] = {
    ast.Constant: lambda c, node: c.constant(node.value),
    ast.Name: _name,
    ast.BoolOp: _boolean,
    ast.UnaryOp: _unary,
    ast.BinOp: lambda c, node: operate(c, operator_name(node.op), c.eval(node.left), c.eval(node.right)),
    ast.Compare: _compare,
    ast.IfExp: lambda c, node: choose(c, node.test, lambda: c.eval(node.body), lambda: c.eval(node.orelse)),
    ast.List: _list,
    ast.Tuple: lambda c, node: c.tuple_of(spread(c, node.elts)),
    ast.Dict: _dict,
    ast.Attribute: _attribute,
    ast.Subscript: _subscript,
    ast.Call: _call,
    ast.Lambda: lambda c, node: c.function(node, c.frame),
    ast.JoinedStr: _f_string,
    ast.NamedExpr: _walrus,
    ast.Yield: _yield,
    ast.YieldFrom: _yield,
}
