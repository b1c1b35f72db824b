"""A function that only works something out from a card, text or number is run once for each in a block of plays."""

import ast
import symtable
from collections.abc import Callable, Sequence
from typing import Any

from deckodds.plain import library
from deckodds.plain.cards import Card
from deckodds.plain.scopes import Purity, bound_names, running_nodes

_READING = ("get", "items", "keys", "values", "index", "count")
_MOST_KEPT = 2_000


def worth_remembering(tree: ast.Module, purity: Purity) -> set[ast.FunctionDef]:
    """Those of the top level that are pure, hold a loop, and read no name whose value a play may change."""
    nodes = list(running_nodes(tree))
    bound, fixed = bound_names(nodes), _never_changed(tree, nodes)
    keywords = {node.arg for node in nodes if isinstance(node, ast.keyword)}
    looked_into = any(getattr(node, "attr", "") == "__name__" for node in nodes) or None in keywords

    def is_fit(function: ast.FunctionDef) -> bool:
        if (
            function.decorator_list
            or bound[function.name] > 1
            or len(function.args.args) != 1
            or function.args.defaults
            or function.args.kwonlyargs
        ):
            return False
        if (
            looked_into
            or function.args.args[0].arg in keywords
            or function.args.vararg
            or function.args.kwarg
            or function.args.posonlyargs
        ):
            return False
        has_loop = any(isinstance(node, ast.For | ast.comprehension) for node in ast.walk(function))
        return (
            has_loop
            and purity.is_pure(function)
            and all(
                name in fixed if name in bound else name not in library.FUNCTIONS for name in _outer_names(function)
            )
        )

    return {line for line in tree.body if isinstance(line, ast.FunctionDef) and is_fit(line)}


def _outer_names(function: ast.FunctionDef) -> set[str]:
    tables, names = symtable.symtable(ast.unparse(function), "", "exec").get_children(), set[str]()
    while tables:
        names.update(symbol.get_name() for symbol in tables[-1].get_symbols() if symbol.is_global())
        tables += tables.pop().get_children()
    return names


def _never_changed(tree: ast.Module, nodes: Sequence[ast.AST]) -> set[str]:
    """The names of constants, and of written-out lists and dicts of constants that are only ever read."""
    bound, reading = bound_names(nodes), set[ast.AST]()
    for node in nodes:
        match node:
            case ast.Subscript(value=read, ctx=ast.Load()) | ast.For(iter=read) | ast.comprehension(iter=read):
                reading.add(read)
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[read]):
                reading.add(read)
            case ast.Dict(keys=keys, values=values):
                reading.update(read for key, read in zip(keys, values, strict=True) if not key)
            case ast.Attribute(value=read, attr=name) if name in _READING:
                reading.add(read)
    handed_on = {
        node.id
        for node in nodes
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node not in reading
    }
    found = set()
    for line in tree.body:
        match line:
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if bound[name] == 1:
                items = [*value.keys, *value.values] if isinstance(value, ast.Dict) else getattr(value, "elts", [value])
                if all(isinstance(item, ast.Constant) for item in items) and (
                    name not in handed_on or items == [value]
                ):
                    found.add(name)
    return found


def remembered(function: Callable[[Any], Any], known: dict[Any, Any]) -> Callable[..., Any]:
    def recall(given: Any, /) -> Any:
        kind = type(given)
        key = given if kind is str or kind is int else (id(given),) if issubclass(kind, Card) else None
        if key in known:
            return known[key]
        if type(result := function(given)) in (int, bool, str) and key is not None and len(known) < _MOST_KEPT:
            known[key] = result
        return result

    return recall
