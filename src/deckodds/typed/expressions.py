"""Compiles each kind of expression."""

import ast
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from deckodds.typed import functions, objects, texts
from deckodds.typed.calls import Iterator
from deckodds.typed.classes import Class, word
from deckodds.typed.comparisons import both, either, equal, identical, negated, ordered, truth
from deckodds.typed.core import Core
from deckodds.typed.flow import UNKNOWN, Dead, Meeting, Value, parts
from deckodds.typed.kinds import BOOL, NUMBERS, Declined, Kind
from deckodds.typed.memory import NOTHING_VALUE
from deckodds.typed.numbers import OPERATORS, calculate

MODULE, _SPREAD = Kind("module"), Kind("spread")
_ORDERS: dict[type, str] = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}


def test(c: Core, node: ast.expr, yes: Meeting, no: Meeting) -> None:
    """Goes to one meeting or the other. Only truth matters, so `deck and n > 0` may mix types."""
    with suppress(Dead):
        c.fork(_holds(c, node, yes, no), yes, no)


def _holds(c: Core, node: ast.expr, yes: Meeting, no: Meeting) -> str:
    """Whether it holds, on the paths that have not gone to a meeting already."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return negated(c, _holds(c, node.operand, no, yes))
    if not isinstance(node, ast.BoolOp):
        return truth(c, c.eval(node))
    is_and = isinstance(node.op, ast.And)

    def operand(each: ast.expr) -> str:
        """A short cut inside it settles the whole in one direction only, unless it is the last."""
        if each is node.values[-1]:
            return _holds(c, each, yes, no)
        ends = (onward := Meeting(), no) if is_and else (yes, onward := Meeting())
        with suppress(Dead):
            holds = _holds(c, each, *ends)
            if not onward.ways:
                return holds
            c.fork(holds, *ends)
        c.arrive(onward)
        return "true" if is_and else "false"

    so_far = operand(node.values[0])
    for each in node.values[1:]:
        if not (is_eager := _is_eager(c, each, so_far)):
            c.fork(so_far, *((onward := Meeting(), no) if is_and else (yes, onward := Meeting())))
            c.arrive(onward)
        with _watched(c, each, is_eager):
            holds = operand(each)
        so_far = (both if is_and else either)(c, so_far, holds) if is_eager else holds
    return so_far


def _is_eager(c: Core, operand: ast.expr, so_far: str) -> bool:
    """An operand of `and` or `or` that does nothing and cannot fail is always worked out, which saves a branch."""
    return (
        not c.frame.in_library
        and so_far not in ("true", "false")
        and c.learnt.facts.get(("eager", c.frame, operand), False)
    )


@contextmanager
def _watched(c: Core, operand: ast.expr, is_eager: bool) -> Generator[None, None, None]:
    start, key, is_straight = len(c.lines), ("eager", c.frame, operand), False
    try:
        yield
        is_straight = c.is_straight(start)
    finally:
        if is_eager and not is_straight:
            c.learnt.facts[key], c.learnt.changed = None, True  # for good
        elif c.learnt.facts.get(key, False) is not None:
            c.learnt.facts[key] = is_straight


def as_boolean(c: Core, node: ast.expr) -> Value:
    yes, no, end = Meeting(), Meeting(), Meeting()
    with suppress(Dead):
        c.go(end, c.boolean(_holds(c, node, yes, no)))
    for meeting, holds in ((yes, True), (no, False)):
        with suppress(Dead):
            c.arrive(meeting)
            c.go(end, c.constant(holds))
    return c.arrive(end)  # type: ignore[no-any-return]


def choose(c: Core, node: ast.expr, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
    test(c, node, yes := Meeting(), no := Meeting())
    return c.paths((yes, then), (no, otherwise))


def _name(c: Core, node: ast.Name) -> Value:
    if owner := c.owner(node.id):
        return c.module_value(node.id) if owner is c.module else c.variable(owner, node.id)
    return c.language.outside(c, node.id, c.frame.in_library)


def _boolean(c: Core, node: ast.BoolOp) -> Value:
    end, is_or = Meeting(), isinstance(node.op, ast.Or)
    with suppress(Dead):
        value = c.eval(node.values[0])
        for each in node.values[1:]:
            holds = truth(c, value)
            if not (is_eager := value.kind == BOOL and _is_eager(c, each, holds)):
                settled, onward = Meeting(), Meeting()
                c.fork(holds, *((settled, onward) if is_or else (onward, settled)))
                with suppress(Dead):
                    c.arrive(settled)
                    c.go(end, c.present(value) if is_or else value)
                c.arrive(onward)
            with _watched(c, each, is_eager):
                later = c.eval(each)
            if is_eager and later.kind == BOOL:
                later = calculate(c, "or" if is_or else "and", value, later)
            elif is_eager:
                later = c.either_of(holds, *((value, later) if is_or else (later, value)))
            value = later
        c.go(end, value)
    return c.arrive(end)  # type: ignore[no-any-return]


def _unary(c: Core, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return as_boolean(c, node)
    number = c.narrowed(c.eval(node.operand), "int")
    if isinstance(node.op, ast.USub) and number.kind.sort == "ratio" and number.known is UNKNOWN:
        return Value(number.kind, (c.times(number.word, -1), number.words[1]))
    if isinstance(node.op, ast.Invert):
        return operate(c, "sub", c.constant(-1), c.integer(c.whole(number)))
    return operate(c, "add" if isinstance(node.op, ast.UAdd) else "sub", c.constant(0), number)


def operate(c: Core, name: str, a: Value, b: Value) -> Value:
    if a.kind.sort != "object":
        sort = "text" if name == "add" and "text" in (a.kind.sort, b.kind.sort) else "int"
        a, b = c.narrowed(a, sort), c.narrowed(b, sort)
    a, b = c.present(a), c.present(b)
    if a.kind.sort in NUMBERS and b.kind.sort in NUMBERS:
        return calculate(c, name, a, b)
    if name == "mul" and a.kind.sort in NUMBERS and b.kind.sort != "object":
        a, b = b, a
    if name == "add" and a.kind.sort == b.kind.sort == "tuple":
        return c.tuple_of([*parts(a), *parts(b)])
    if name == "add" and a.kind.sort == b.kind.sort == "text":
        return texts.joined(c, a, b)
    if name == "mul" and a.kind.sort == "text" and b.kind.sort == "int":
        is_short = b.known is not UNKNOWN and a.known is not UNKNOWN and b.known * len(a.known) < 200
        return c.constant(a.known * b.known) if is_short else texts.unseen(c)
    if name == "mod" and a.kind.sort == "text":
        return texts.ignored(c, [b])
    a = c.library("tuple", a) if a.kind.sort == "tuple" else a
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
                holds = either(c, holds, equal(c, left, item, "key" if isinstance(side, ast.Set) else "item"))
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
        case _ if "uniform" in (a.kind.sort, b.kind.sort):
            number, bound = (a, b) if a.kind.sort == "uniform" else (b, a)
            holds = truth(c, c.library("uniform__lt", c.present(number), bound))
            return holds if isinstance(operator, ast.Lt | ast.LtE) == (number is a) else negated(c, holds)
        case _:
            return ordered(c, _ORDERS[type(operator)], a, b)
    return negated(c, holds) if isinstance(operator, ast.NotEq | ast.IsNot | ast.NotIn) else holds


def _contains(c: Core, items: Value, wanted: Value) -> Value:
    if objects.has_method(items, "__contains__"):
        return c.call(objects.method(c, items, "__contains__"), [wanted])
    if (
        items.kind.sort in ("text", "mixed")
        or objects.is_record(items)
        or c.method_name(items, "_contains") in c.language.library
    ):
        return c.call(objects.method(c, items, "_contains"), [wanted])
    if (
        isinstance(items.known, Iterator)
        and items.known.range
        and wanted.kind.sort == "int"
        and not wanted.kind.nullable
    ):
        return c.library("range__contains", wanted, *items.known.range)
    return c.library("contains", items, wanted)


def spread(c: Core, nodes: Sequence[ast.expr]) -> list[Value]:
    """Where the length of `*x` is not known, it is one value that holds a list."""
    values: list[Value] = []
    for node in nodes:
        if not isinstance(node, ast.Starred):
            values.append(c.eval(node))
        elif (inner := c.sure(node.value)).kind.sort in ("tuple", "arguments"):
            values += parts(inner)
        else:
            with c.inside(c.frame, node):
                values.append(Value(_SPREAD, parts=(c.library("list", inner),)))
    return values


def _tuple(c: Core, node: ast.Tuple) -> Value:
    items = spread(c, node.elts)
    if all(item.kind != _SPREAD for item in items):
        return c.tuple_of(items)
    made = c.new_list(c.site, "seq")
    for at, item in enumerate(items):
        with c.inside(c.frame, c.once((node, at), ast.Pass)):
            c.each(item.parts[0], partial(c.append, made)) if item.kind == _SPREAD else c.append(made, item)
    return made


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
    """The keys differ. Texts for keys, with values of several types, make a record. So does a dict that is like one."""
    keys = [key.known for key, _ in pairs]
    sorts = {"int" if value.kind.sort in NUMBERS else value.kind.sort for _, value in pairs}
    if sort == "dict" and keys and all(isinstance(key, str) for key in keys):
        spelt_out = set(keys) <= c.once("keys written", lambda: _keys_written(c.text.tree))
        is_like_one = "nothing" in sorts or any(("record", key) in c.learnt.choices for key in keys)
        if len(sorts - {"nothing"}) > 1 or (spelt_out and is_like_one):
            c.learnt.choose(*(("record", key) for key in keys))
            made = c.new_object(c.once("record", lambda: Class("dict", c.number("record"), "record")))
            for key, value in pairs:
                c.set_field(made, key.known, value)
            return made
    return c.list_of(site, [c.tuple_of(pair) for pair in pairs], sort)


def _keys_written(tree: ast.Module) -> set[object]:
    nodes = list(ast.walk(tree))
    keys = [node.slice for node in nodes if isinstance(node, ast.Subscript)]
    keys += [node.args[0] for node in nodes if isinstance(node, ast.Call) and word(node) == "get" and node.args]
    return {key.value for key in keys if isinstance(key, ast.Constant)}


def _attribute(c: Core, node: ast.Attribute) -> Value:
    owner = c.sure(node.value)
    return (
        c.language.outside(c, f"{owner.known}.{node.attr}", False)
        if owner.kind.sort == "module"
        else objects.attribute(c, owner, node.attr)
    )


def _subscript(c: Core, node: ast.Subscript) -> Value:
    owner = c.narrowed(c.eval(node.value), "text")
    if not isinstance(node.slice, ast.Slice):
        return subscript(c, owner, c.eval(node.slice))
    ends = [c.eval(end) if end else NOTHING_VALUE for end in (node.slice.lower, node.slice.upper, node.slice.step)]
    if owner.kind.sort in ("text", "tuple") and all(end.known is not UNKNOWN for end in ends):
        part = slice(*(end.known for end in ends))
        return (
            texts.of_text(c, owner, lambda text: text[part])
            if owner.kind.sort == "text"
            else c.tuple_of(list(parts(owner))[part])
        )
    owner = c.library("tuple", owner) if owner.kind.sort in ("tuple", "arguments") else owner
    return c.library(c.method_name(owner, "_slice"), owner, *ends)


def subscript(c: Core, owner: Value, index: Value) -> Value:
    sort = owner.kind.sort
    if sort in ("list", "seq", "deque"):
        return c.item(owner, c.inside_list(c.whole(index), c.length(owner), c.python_error("IndexError")))
    if sort in ("tuple", "arguments"):
        items = list(parts(owner))
        if isinstance(index.known, int) and -len(items) <= index.known < len(items):
            return items[index.known]
        return subscript(c, c.list_of((c.site, "tuple"), items), index)
    if objects.is_record(owner):
        return c.field(owner, objects.record_key(index), "KeyError")
    if isinstance(owner.known, Class):
        return c.library("member_named", owner, index)
    if sort == "text" and isinstance(index.known, int):
        return texts.of_text(c, owner, lambda text: text[index.known])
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
        function = objects.method(c, c.variable(c.frame, arguments[0].arg), node.func.attr, c.frame.owner.base)
    elif (owner := c.sure(node.func.value)).kind.sort == "module":
        function = c.language.outside(c, f"{owner.known}.{node.func.attr}", False)
    else:
        function = objects.method(c, owner, node.func.attr)
    args, keywords = spread(c, c.once(("arguments", node), lambda: _listed(c, node))), dict[str, Value]()
    for keyword in node.keywords:
        value = c.eval(keyword.value)
        if not keyword.arg and value.kind.sort != "keywords":
            raise Declined(f"`**` before {value.kind}")
        keywords |= {keyword.arg: value} if keyword.arg else value.known
    return (
        _call_spread(c, function, args, keywords)
        if any(arg.kind == _SPREAD for arg in args)
        else c.call(function, args, keywords)
    )


def _listed(c: Core, node: ast.Call) -> list[ast.expr]:
    """A generator that goes straight into a list is compiled as a list, which is faster."""
    match node:
        case ast.Call(func=ast.Name(id="sorted" | "tuple" | "$list" as name), args=[ast.GeneratorExp() as first]) if (
            not c.owner(name)
        ):
            return [ast.copy_location(ast.ListComp(first.elt, first.generators), first)]
    return node.args


def _call_spread(c: Core, function: Value, args: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
    """The list must be just long enough to fill the function's arguments, unless the library takes it whole."""
    of, (*first, last) = function.known, args
    node = getattr(of, "node", None)
    name = f"spread_{getattr(node, 'name', getattr(of, 'name', ''))}"
    if not first and name in c.language.library and (not node or of.frame.in_library):
        return c.library(name, last.parts[0], **keywords)
    if (
        node
        and node.args.vararg
        and not of.frame.in_library
        and len(first) == len(node.args.posonlyargs + node.args.args)
    ):
        return c.call(function, args, keywords)
    if isinstance(of, Class) and of.fields and not of.method("__init__"):
        wanted = len(of.fields)
    elif node and not node.args.vararg and not of.frame.in_library:
        wanted = len(node.args.posonlyargs + node.args.args)
    else:
        wanted = -1
    if wanted < 0 or any(arg.kind == _SPREAD for arg in first):
        raise Declined("`*` before a list in this call")
    c.require(c.compare("eq", c.length(last.parts[0]), wanted := wanted - len(first) - len(keywords)))
    return c.call(function, [*first, *(c.item(last.parts[0], str(at)) for at in range(wanted))], keywords)


def _f_string(c: Core, node: ast.JoinedStr) -> Value:
    pieces = []
    for part in node.values:
        with c.inside(c.frame, part):
            if not isinstance(part, ast.FormattedValue):
                pieces.append(c.eval(part))
            elif part.format_spec or part.conversion not in (-1, ord("s")):
                pieces.append(texts.ignored(c, [c.eval(each) for each in (part.value, part.format_spec) if each]))
            else:
                pieces.append(texts.written(c, c.eval(part.value), objects.own_text))
    with c.inside(c.frame, node):
        return texts.put_together(c, pieces)


def _is_super(node: ast.expr) -> bool:
    inner = node.args[0] if isinstance(node, ast.Call) and word(node) == "$readable" else node
    return isinstance(inner, ast.Call) and word(inner) == "super" and not inner.args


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


HANDLERS: dict[type, Callable[[Core, Any], Any]] = {
    ast.Constant: lambda c, node: c.constant(node.value),
    ast.Name: _name,
    ast.BoolOp: _boolean,
    ast.UnaryOp: _unary,
    ast.BinOp: lambda c, node: operate(c, operator_name(node.op), c.eval(node.left), c.eval(node.right)),
    ast.Compare: _compare,
    ast.IfExp: lambda c, node: choose(c, node.test, lambda: c.eval(node.body), lambda: c.eval(node.orelse)),
    ast.List: _list,
    ast.Tuple: _tuple,
    ast.Dict: _dict,
    ast.Attribute: _attribute,
    ast.Subscript: _subscript,
    ast.Call: _call,
    ast.Lambda: functions.define,
    ast.JoinedStr: _f_string,
    ast.NamedExpr: _walrus,
    ast.Yield: _yield,
    ast.YieldFrom: _yield,
}
