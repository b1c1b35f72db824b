"""Calls, attributes and imports, for every kind of value."""

import ast
from collections.abc import Mapping, Sequence

from deckodds.ir.expr import Expr
from deckodds.ir.types import CARD
from deckodds.language import access, calls, expect, expressions, library, names, sequences
from deckodds.language.context import Compiler
from deckodds.language.iteration import as_seq
from deckodds.language.library.registry import builtin
from deckodds.language.ordinary import chances, counters, dicts, iterators, lists, numbers, sets, shuffles, texts
from deckodds.language.ordinary.classes import Instance, Maker
from deckodds.language.ordinary.registry import FUNCTIONS, METHODS, MODULES
from deckodds.language.state import changed
from deckodds.language.values import NO_ITEMS, Builtin, Compound, Ref, Value, describe, is_a

__all__ = ["chances", "dicts", "numbers", "texts"]  # Importing these lists their functions.

_ORDER_FREE = "len sum any all min max sorted set frozenset groups largest_group distinct longest_run poker Pile prod"
_PURE = "len sum any all min max sorted set list tuple str repr int bool float abs round range format"


class Module(Compound):
    what = "a module"


def _from_module(c: Compiler, module: str, name: str) -> Value:
    if name not in MODULES.get(module, ()):
        raise c.declined(f"the compiler does not take `{module}.{name}`")
    return MODULES[module][name]


def import_statement(c: Compiler, node: ast.Import | ast.ImportFrom) -> None:
    for alias in node.names:
        value = (
            Module((), alias.name) if isinstance(node, ast.Import) else _from_module(c, node.module or "", alias.name)
        )
        names.bind(c, alias.asname or alias.name, value)


def attribute(c: Compiler, owner: Value, name: str) -> Value:
    owner = expect.present(c, owner)
    found = c.heap.read(owner)
    if isinstance(found, Module):
        return _from_module(c, found.detail, name)
    if isinstance(found, Builtin) and name in METHODS.get(found.name, ()):
        return METHODS[found.name][name]
    if isinstance(found, Maker) and name in found.members():
        return found.members()[name]
    if isinstance(found, Instance):
        getter = found.detail.properties.get(name)
        return c.call(getter, found) if getter else found.field(c, name)
    if name in ("get", "count", "index") and name in METHODS.get(describe(found), ()):
        return iterators.written(c, f"lambda item: owner.{name}(item)", owner=owner)
    return access.attribute(c, owner, name)


@builtin('attrgetter("name")', MODULES["operator"])
def _attrgetter(c: Compiler, name: Value, /) -> Value:
    text = expect.constant_text(c, name, "the name of an attribute")
    return Builtin("attrgetter(owner)", lambda c, owner, /: attribute(c, owner, text))


def _method(c: Compiler, node: ast.Attribute) -> tuple[Value, list[Value]]:
    """The function, and the arguments that it has so far."""
    owner = expect.present(c, c.eval(node.value))
    found = c.heap.read(owner)
    with changed(c.site, node=node):
        if isinstance(found, Instance) and node.attr in found.detail.methods:
            return found.detail.methods[node.attr], [owner]
        if isinstance(found, Module | Builtin | Instance):
            return attribute(c, owner, node.attr), []
        methods = METHODS.get(describe(found), {})
        if isinstance(found, shuffles.Shuffled):
            methods = METHODS["a list"] | methods
        return methods.get(node.attr) or library.method(c, owner, node), [owner]


def call(
    c: Compiler, function: Value, args: Sequence[Value], keywords: Mapping[str, Value], held: int | None = None
) -> Value:
    if isinstance(function, Maker):
        return function.instance(c, args, keywords)
    return calls.call(c, function, args, keywords, held)


def call_expression(c: Compiler, node: ast.Call) -> Value:
    held = len(c.held)
    function, args = _method(c, node.func) if isinstance(node.func, ast.Attribute) else (c.eval(node.func), [])
    if function is FUNCTIONS["print"]:
        c.describer.printed(c)
        for shown in (*node.args, *(keyword.value for keyword in node.keywords)):
            _run_effects(c, shown)
        return None
    if _is_order_free(c, function, node):
        args.append(_in_any_order(c, node.args[0], function is _COUNTER))
    elif function is FUNCTIONS["next"] and node.args and isinstance(first := node.args[0], ast.GeneratorExp):
        c.held.append(found := expressions.generator_over(c, first, gone_through(c, first.generators[0].iter)))
        args += [found, *spread(c, node.args[1:])]
    else:
        args += spread(c, node.args)
    result = call(c, function, args, expressions.keywords_of(c, node), held)
    del c.held[held:]
    return result


_COUNTER = MODULES["collections"]["Counter"]


def _is_order_free(c: Compiler, function: Value, node: ast.Call) -> bool:
    if not isinstance(function, Builtin) or len(node.args) != 1 or isinstance(node.args[0], ast.Starred):
        return False
    if any(
        word.arg not in ("default", "reverse") or not isinstance(word.value, ast.Constant) for word in node.keywords
    ):
        return False
    return function is _COUNTER or function.name in _ORDER_FREE.split()


def _in_any_order(c: Compiler, node: ast.expr, is_counted: bool) -> Value:
    """A shuffled list is given as a column. A Counter keeps the order of anything else."""
    source = node.generators[0].iter if isinstance(node, ast.GeneratorExp | ast.ListComp | ast.SetComp) else node
    with changed(c.site, in_any_order=() if is_counted else (source,)):
        items = unordered(c, c.eval(source))
    if source is node:
        return items
    made = expressions.generator_over(c, node, items)
    if isinstance(node, ast.GeneratorExp):
        return made
    seq = as_seq(c, made, "this")
    return c.new(sets.set_of(c, seq)) if isinstance(node, ast.SetComp) else sequences.value_of(c, seq)


def gone_through(c: Compiler, node: ast.expr) -> Value:
    """For a loop that starts at once, and so may deal a shuffled list, numbered or not."""
    match node:
        case ast.Call(func=ast.Name(id="enumerate") as name, args=[ast.Name() as first, *rest], keywords=words):
            is_simple = all(isinstance(start, ast.Constant) for start in (*rest, *(word.value for word in words)))
            if is_simple and (function := c.eval(name)) is library.FUNCTIONS["enumerate"]:
                args = [shuffles.dealt(c, c.eval(first)), *map(c.eval, rest)]
                return call(c, function, args, expressions.keywords_of(c, node))
    return shuffles.dealt(c, c.eval(node))


def unordered(c: Compiler, items: Value) -> Value:
    held = shuffles.peek(c, items)
    return held.column(c) if held else items


def spread(c: Compiler, nodes: Sequence[ast.expr]) -> list[Value]:
    """The values of arguments, with each `*items` spread out."""
    values: list[Value] = []
    for node in nodes:
        items = lists.in_turn(c, c.eval(node.value)).items if isinstance(node, ast.Starred) else (c.eval(node),)
        if not isinstance(items, tuple):
            raise expect.not_constant(c, "the number of arguments")
        values += items
    return values


@builtin("print(values)", FUNCTIONS)
def _print(c: Compiler, /, *_: Value, **__: Value) -> None:
    raise c.declined("the compiler takes `print` only where it is called by name")


def _run_effects(c: Compiler, node: ast.AST) -> None:
    """Compiles what is printed only as far as it may change something."""
    if all(_is_harmless(c, part) for part in ast.walk(node)):
        return
    if isinstance(node, ast.JoinedStr | ast.FormattedValue):
        for part in ast.iter_child_nodes(node):
            _run_effects(c, part)
    else:
        c.eval(node)


def _is_harmless(c: Compiler, node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Name(id=name)):
            return name in _PURE.split() and c.site.scope.key(name) not in c.names
        case ast.Call(func=ast.Attribute(attr=name)):
            return name in METHODS["a text"] or name in ("get", "keys", "values", "items", "most_common", "where")
        case ast.Attribute(attr=name):
            return name not in c.outline.methods
        case ast.Name(id=name):
            value = c.names.get(c.site.scope.key(name))
            return not isinstance(value, Builtin) and not calls.holds_scope(c, value)
    return not isinstance(node, ast.Call | ast.NamedExpr)


@builtin("len(items)", FUNCTIONS)
def _len(c: Compiler, items: Value, /) -> Value:
    found = expect.content(c, unordered(c, items))
    return found.size(c) if isinstance(found, counters.Counts) else c.call(library.FUNCTIONS["len"], found)


@builtin("list(items)", FUNCTIONS)
def _list(c: Compiler, items: Value = NO_ITEMS, /) -> Value:
    if isinstance(items, Ref) and shuffles.peek(c, items):
        return shuffles.copy(c, items)
    if is_a(found := c.read(items), "pile") and isinstance(found, Expr) and shuffles.may_put_off(c):
        return c.new(shuffles.put_off(c, found, shuffles.Faces(CARD)))
    return c.call(library.FUNCTIONS["list"], items)
