"""Compiles each kind of expression."""

import ast
from collections.abc import Callable, Sequence
from fractions import Fraction

from deckodds.errors import LimitError
from deckodds.ir.build import FALSE, TRUE, make
from deckodds.ir.expr import Expr
from deckodds.language import access, calls, expect, names, sequences
from deckodds.language.arithmetic import operate
from deckodds.language.comparisons import check_attribute
from deckodds.language.context import Compiler, Handler
from deckodds.language.iteration import as_seq
from deckodds.language.library import method
from deckodds.language.timing import pile_copied
from deckodds.language.truth import truth
from deckodds.language.values import Compound, Dict, Lazy, Maybe, Seq, Value, is_a, number

_FORMAT_DIGITS = 3


def test(c: Compiler, conditions: Sequence[ast.expr]) -> Expr:
    """Whether all the conditions hold. Only their truth matters, so `deck and n > 0` may mix types."""
    holds = TRUE
    for condition in conditions:
        holds = _both(c, holds, condition, False)
    return holds


def _both(c: Compiler, holds: Expr, node: ast.expr, negate: bool) -> Expr:
    return c.both(holds, lambda: make("not", _truth(c, node)) if negate else _truth(c, node))


def _truth(c: Compiler, node: ast.expr) -> Expr:
    match node:
        case ast.BoolOp(op=ast.And()):
            return test(c, node.values)
        case ast.BoolOp():
            none = TRUE
            for condition in node.values:
                none = _both(c, none, condition, True)
            return make("not", none)
        case ast.UnaryOp(op=ast.Not()):
            return make("not", _truth(c, node.operand))
    held = len(c.held)
    value = c.eval(node)
    outer, c.site.node = c.site.node, node
    holds = truth(c, value)
    c.site.node = outer
    del c.held[held:]
    return holds


def _constant(c: Compiler, node: ast.Constant) -> Value:
    match node.value:
        case str(text):
            return c.text(text)
        case float():
            return number(c.source.decimal(node))
        case int(whole):
            return number(whole)
    return None


def _sequence(c: Compiler, node: ast.List | ast.Tuple) -> Value:
    return sequences.value_of(c, Seq("list" if isinstance(node, ast.List) else "tuple", tuple(map(c.eval, node.elts))))


def _dict(c: Compiler, node: ast.Dict) -> Value:
    return dict_of(c, [(c.eval(key), c.eval(value)) for key, value in zip(node.keys, node.values, strict=True) if key])


def dict_of(c: Compiler, pairs: Sequence[Sequence[Value]], *, warns: bool = True) -> Dict:
    found: dict[object, tuple[Value, Value]] = {}
    for key, value in pairs:
        plain = _key(c, key)
        try:
            if plain in found and warns:
                c.warn(f"the key {plain!r} is given more than once, and only the last counts")
        except TypeError:
            raise expect.wrong(c, "a dict's key", "a number, text or tuple", key) from None
        found[plain] = key, value
    return Dict(tuple(key for key, _ in found.values()), tuple(value for _, value in found.values()))


def _key(c: Compiler, key: Value) -> object:
    """The same for equal keys."""
    if isinstance(key, Compound) and isinstance(same := key.compared(for_order=False), Compound):
        return same.detail, *[_key(c, part) for part in same.parts]
    if isinstance(key, Compound | Seq) and not c.language.is_classic:
        seq = key.compared(for_order=False) if isinstance(key, Compound) else key
        if isinstance(seq, Seq) and seq.flavor == "tuple" and isinstance(seq.items, tuple):
            return tuple(_key(c, item) for item in seq.items)
    is_card = isinstance(key, Expr) and key.known and is_a(key, "card")
    return key if is_card else expect.constant(c, key, "a dict's key")


def _generator(c: Compiler, node: ast.GeneratorExp | ast.ListComp | ast.DictComp) -> Lazy:
    return generator_over(c, node, c.eval(node.generators[0].iter))


def generator_over(c: Compiler, node: ast.expr, first: Value) -> Lazy:
    return Lazy("generator", pile_copied(c, first), (node, c.site.scope), c.site.repeated)


def _list_comprehension(c: Compiler, node: ast.ListComp) -> Value:
    return sequences.value_of(c, as_seq(c, _generator(c, node), "this"))


def _dict_comprehension(c: Compiler, node: ast.DictComp) -> Value:
    pairs = sequences.spelled_out(c, as_seq(c, _generator(c, node), "this")).items
    if isinstance(pairs, Expr):
        raise expect.not_constant(c, "a dict's keys")
    return dict_of(c, [pair.items for pair in pairs if isinstance(pair, Seq) and isinstance(pair.items, tuple)])


def _boolean(c: Compiler, node: ast.BoolOp) -> Value:
    value = c.eval(node.values[0])
    for operand in node.values[1:]:
        value = _short_circuit(c, value, operand, isinstance(node.op, ast.Or))
    return value


def _short_circuit(c: Compiler, left: Value, right: ast.expr, is_or: bool) -> Value:
    holds = truth(c, left)
    if holds is left:
        left = TRUE if is_or else FALSE
    if is_or:
        return c.branch(holds, lambda: left.value if isinstance(left, Maybe) else left, lambda: c.eval(right))
    return c.branch(holds, lambda: c.eval(right), lambda: left)


def _unary(c: Compiler, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return _truth(c, node)
    operand = expect.number(c, c.eval(node.operand), "what follows a sign")
    return operate(c, ast.Mult(), operand, number(-1)) if isinstance(node.op, ast.USub) else operand


def _binary(c: Compiler, node: ast.BinOp) -> Value:
    chain = [node]
    while isinstance(chain[-1].left, ast.BinOp):  # a deck may be a sum of hundreds of terms
        chain.append(chain[-1].left)
    value = c.eval(chain[-1].left)
    for link in reversed(chain):
        c.site.node = link
        value = c.language.operate(c, link.op, value, c.eval(link.right))
    return value


def _comparison(c: Compiler, node: ast.Compare) -> Value:
    nodes = [node.left, *node.comparators]

    def rest(n: int, left: Value) -> Expr:
        right = c.eval(nodes[n + 1])
        searching = isinstance(node.ops[n], ast.In | ast.NotIn)
        in_text = is_a(right.value if isinstance(right, Maybe) else right, "text")
        if isinstance(node.ops[n], ast.Eq | ast.NotEq) or (searching and not in_text):
            listed = c.heap.read(right)
            for other in (
                listed.items if searching and isinstance(listed, Seq) and isinstance(listed.items, tuple) else [right]
            ):
                check_attribute(c, _attribute_name(nodes[n]), other)
            check_attribute(c, _attribute_name(nodes[n + 1]), left)
        holds = c.language.compare(c, node.ops[n], left, right)
        return holds if n + 1 == len(node.ops) else c.both(holds, lambda: rest(n + 1, right))

    return rest(0, c.eval(node.left))


def _attribute_name(node: ast.expr) -> str:
    return node.attr if isinstance(node, ast.Attribute) and node.attr != "category" else ""


def _conditional(c: Compiler, node: ast.IfExp) -> Value:
    return c.branch(test(c, [node.test]), lambda: c.eval(node.body), lambda: c.eval(node.orelse))


def _subscript(c: Compiler, node: ast.Subscript) -> Value:
    held = len(c.held)
    owner = c.eval(node.value)
    if isinstance(node.slice, ast.Slice):
        return access.slice_of(c, owner, *access.slice_ends(c, node.slice))
    item = access.subscript(c, owner, c.eval(node.slice))
    del c.held[held:]
    return item


def _slice(c: Compiler, node: ast.Slice) -> Value:
    raise c.error("a slice cannot be used here", "build a new list with `+`")


def _call(c: Compiler, node: ast.Call) -> Value:
    held = len(c.held)
    args: list[Value] = []
    if isinstance(node.func, ast.Attribute):
        args.append(expect.present(c, c.eval(node.func.value)))
        c.site.node = node.func
        function: Value = method(c, args[0], node.func)
        c.site.node = node
    else:
        function = c.eval(node.func)
    args += map(c.eval, node.args)
    result = calls.call(c, function, args, keywords_of(c, node), held)
    del c.held[held:]
    return result


def keywords_of(c: Compiler, node: ast.Call) -> dict[str, Value]:
    keywords: dict[str, Value] = {}
    for keyword in node.keywords:
        for name, value in [(keyword.arg, c.eval(keyword.value))] if keyword.arg else _spread(c, keyword.value):
            if name in keywords:
                raise c.error(f"`{name}` is given twice")
            keywords[name] = value
    return keywords


def _spread(c: Compiler, node: ast.expr) -> list[tuple[str, Value]]:
    """`**{"coin cost": 3}`, which is how a keyword with a space is written."""
    table = c.read(c.eval(node))
    if not isinstance(table, Dict):
        raise expect.wrong(c, "what follows `**`", "a dict", table)
    return [
        (expect.constant_text(c, key, "a keyword"), value) for key, value in zip(table.keys, table.values, strict=True)
    ]


def _f_string(c: Compiler, node: ast.JoinedStr) -> Value:
    text = "".join(_formatted(c, part) for part in node.values)
    sequences.limit_length(c, len(text))
    return c.text(text)


def _formatted(c: Compiler, node: ast.expr) -> str:
    if not isinstance(node, ast.FormattedValue):
        return expect.constant_text(c, c.eval(node), "this")
    value = expect.constant(c, by_name(c, c.eval(node.value)), "an f-string")
    return formatter(c, node)(value)


def by_name(c: Compiler, shown: Value) -> Value:
    return access.attribute(c, shown, "name") if is_a(shown, "card") else shown


def formatter(c: Compiler, node: ast.FormattedValue) -> Callable[[object], str]:
    spec = expect.constant_text(c, c.eval(node.format_spec), "a format") if node.format_spec else ""
    digits = "".join(character if character.isdigit() else " " for character in spec).split()
    if any(len(width) > _FORMAT_DIGITS for width in digits):
        raise LimitError("this format is too wide", c.place)

    def formatted(value: object) -> str:
        try:
            if node.conversion != -1:
                value = {"s": str, "r": repr, "a": ascii}[chr(node.conversion)](value)
            return format(float(value) if isinstance(value, Fraction) and spec else value, spec) if spec else str(value)
        except (ValueError, TypeError, OverflowError) as error:
            raise c.error(f"this cannot be formatted: {error}") from None

    return formatted


HANDLERS: dict[type, Handler] = {
    ast.Constant: _constant,
    ast.Name: names.read,
    ast.List: _sequence,
    ast.Tuple: _sequence,
    ast.Dict: _dict,
    ast.GeneratorExp: _generator,
    ast.ListComp: _list_comprehension,
    ast.DictComp: _dict_comprehension,
    ast.BoolOp: _boolean,
    ast.UnaryOp: _unary,
    ast.BinOp: _binary,
    ast.Compare: _comparison,
    ast.IfExp: _conditional,
    ast.Attribute: lambda c, node: access.attribute(c, c.eval(node.value), node.attr),
    ast.Subscript: _subscript,
    ast.Slice: _slice,
    ast.Call: _call,
    ast.Lambda: calls.define,
    ast.JoinedStr: _f_string,
}
