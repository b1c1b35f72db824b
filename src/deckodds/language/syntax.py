"""The Python that a model may use, as a list, and which names belong to which function."""

import ast
import builtins
from collections.abc import Iterator
from dataclasses import dataclass

from deckodds.errors import InputError
from deckodds.model_text import ModelText, calls_param

_CLASSIC = {
    *(ast.Module, ast.Expr, ast.Assign, ast.AugAssign, ast.If, ast.For, ast.While, ast.Break, ast.Continue, ast.Pass),
    *(ast.FunctionDef, ast.Return, ast.Global, ast.Lambda, ast.arguments, ast.arg, ast.Call, ast.keyword),
    *(ast.Name, ast.Constant, ast.List, ast.Tuple, ast.Dict, ast.Attribute, ast.Subscript, ast.Slice, ast.IfExp),
    *(ast.ListComp, ast.DictComp, ast.GeneratorExp, ast.comprehension, ast.JoinedStr, ast.FormattedValue),
    *(ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.USub, ast.UAdd, ast.Load, ast.Store),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn, ast.Is, ast.IsNot),
}
_ALLOWED = _CLASSIC | {
    *(ast.Import, ast.ImportFrom, ast.alias, ast.ClassDef, ast.AnnAssign, ast.Assert, ast.Raise, ast.Delete, ast.Del),
    *(ast.NamedExpr, ast.Starred, ast.Set, ast.SetComp, ast.BitAnd, ast.BitOr, ast.BitXor, ast.LShift, ast.RShift),
    *(ast.Match, ast.match_case, ast.MatchValue, ast.MatchSingleton, ast.MatchSequence, ast.MatchStar, ast.MatchAs),
    *(ast.MatchOr, ast.MatchClass),
}
_MODULES = "__future__ collections dataclasses enum fractions itertools math operator random typing"
_CLASSIC_BUILTINS = "len sum any all abs int bool range list enumerate reversed zip min max sorted"
_CLASSIC_METHODS = """
    count where copy draw draw_up_to deal take shuffle_in shuffle put_on_top put_on_bottom append get keys values items
    choose maximize minimize
"""

_REFUSED = {
    "Try": "`try`",
    "With": "`with`",
    "Nonlocal": "`nonlocal`",
    "MatchMapping": "a dict as a pattern",
    "Yield": "`yield`",
    "YieldFrom": "`yield`",
    "Invert": "`~`",
}
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True, slots=True)
class Names:
    """As in Python, a name assigned anywhere in a function is local throughout it, unless declared global."""

    local: frozenset[str]
    declared_global: frozenset[str] = frozenset()


class Words:
    """What a model's text holds, outside its annotations."""

    def __init__(self, nodes: list[ast.AST], is_classic_syntax: bool) -> None:
        self.attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        self.changes_items = any(isinstance(n, ast.Subscript) and not isinstance(n.ctx, ast.Load) for n in nodes)
        free = {node.id for node in nodes if isinstance(node, ast.Name)}.difference(_bound(nodes))
        called = {n.func.attr for n in nodes if isinstance(n, ast.Call) and isinstance(n.func, ast.Attribute)}
        self.is_classic = (
            is_classic_syntax
            and called.issubset(_CLASSIC_METHODS.split())
            and free.intersection(vars(builtins)).issubset(_CLASSIC_BUILTINS.split())
        )


def check(text: ModelText) -> Words:
    """Refuses whatever is not on the list, and what `ast.parse` lets through but Python does not."""
    tree, params = text.tree, {statement.value for statement in text.params}
    shadowed = "param" in names_of(tree).local
    stack: list[tuple[ast.AST, ast.AST, bool, bool]] = [(tree, tree, False, False)]
    nodes: list[ast.AST] = []
    annotations: list[ast.AST] = []
    methods: set[ast.AST] = set()
    while stack:
        node, placed, in_loop, in_function = stack.pop()
        nodes.append(node)
        placed = node if hasattr(node, "lineno") else placed
        problem = None if node in methods else _problem(node, in_loop, in_function)
        if isinstance(node, ast.ClassDef):
            methods.update(line for line in node.body if isinstance(line, ast.FunctionDef))
            problem = None if node in tree.body else ("the compiler takes a class only at the top level", None)
        if calls_param(node) and node not in params and not shadowed:
            problem = "`param` must stand by itself at the top level", "write `name = param(default)`"
        if problem:
            raise InputError(problem[0], text.place(placed), problem[1], code="declined")
        function = isinstance(node, ast.FunctionDef)
        body = set(node.body) if isinstance(node, ast.For | ast.While) else set()
        annotation = getattr(node, "returns" if function else "annotation", None)
        for child in reversed(list(ast.iter_child_nodes(node))):
            if child is annotation:
                annotations += ast.walk(child)
            else:
                stack.append((child, placed, (in_loop or child in body) and not function, in_function or function))
    is_classic = _CLASSIC.issuperset(map(type, nodes))
    return Words(nodes, is_classic and all(type(n) in _CLASSIC and not _problem(n, False, False) for n in annotations))


def _problem(node: ast.AST, in_loop: bool, in_function: bool) -> tuple[str, str | None] | None:
    if type(node) not in _ALLOWED:
        what = _REFUSED.get(type(node).__name__, "this kind of Python")
        return f"the compiler does not take {what}", None
    match node:
        case ast.Name(ctx=ast.Del()):
            return "the compiler does not take `del` of a name", None
        case ast.Name() | ast.Load():
            return None
        case ast.Import() if not {alias.name for alias in node.names}.issubset(_MODULES.split()):
            return "the compiler does not take this module", None
        case ast.ImportFrom() if node.level or node.module not in _MODULES.split():
            return "the compiler does not take this module", None
        case ast.Break() | ast.Continue() if not in_loop:
            return f"`{type(node).__name__.lower()}` is outside a loop", None
        case ast.Return() if not in_function:
            return "`return` is outside a function", "to give an answer, use `ask(label, value)`"
        case ast.Attribute(attr=name) if name.startswith("_"):
            return f"the compiler does not take `{name}`: no attribute starts with `_`", None
        case ast.Attribute(ctx=ast.Store() | ast.Del()):
            return "an attribute cannot be changed", "keep the new value in a variable"
        case ast.Constant(value=value) if not isinstance(value, int | float | str | None):
            return (
                "the compiler does not take this kind of value",
                "values are numbers, booleans, texts, lists and tuples",
            )
        case ast.FunctionDef(decorator_list=[_, *_]):
            return "the compiler does not take a decorator", None
        case ast.arguments() if node.vararg or node.kwarg:
            return "the compiler does not take `*args` or `**keywords`", "pass a list"
        case ast.arguments() if len({arg.arg for arg in arguments(node)}) < len(arguments(node)):
            return "two arguments have the same name", None
        case ast.Call() if len({keyword.arg for keyword in node.keywords}) < len(node.keywords):
            return "a keyword is given twice", "for any of several values, give a list"
        case ast.Dict() if None in node.keys:
            return "the compiler does not take `**` in a dict", "add piles with `+`"
        case ast.DictComp() if not node.value:  # Python 3.15 reads `{**x for ...}`
            return "the compiler does not take `**` in a dict", "add piles with `+`"
        case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() if isinstance(node.elt, ast.Starred):
            return "a comprehension cannot unpack with `*`", "add a second `for`"
        case ast.comprehension(is_async=1):
            return "the compiler does not take `async`", None
    return None


def arguments(node: ast.arguments) -> list[ast.arg]:
    return [*node.posonlyargs, *node.args, *node.kwonlyargs]


def names_of(node: ast.AST) -> Names:
    """The names that a module, function or comprehension binds."""
    if isinstance(node, _COMPREHENSIONS):
        targets = [inner for clause in node.generators for inner in ast.walk(clause.target)]
        return Names(frozenset(_bound(targets)))
    own = list(_own_nodes(node))
    declared = frozenset(name for inner in own if isinstance(inner, ast.Global) for name in inner.names)
    return Names(frozenset(_bound(own)) - declared, declared)


def outer_names(node: ast.AST) -> frozenset[str]:
    """The names that this code reads and does not itself bind."""
    if isinstance(node, ast.Name):
        return frozenset([node.id] if isinstance(node.ctx, ast.Load) else [])
    read = frozenset[str]().union(*map(outer_names, ast.iter_child_nodes(node)))
    if isinstance(node, _COMPREHENSIONS):
        return read - names_of(node).local | outer_names(node.generators[0].iter)
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        return read - names_of(node).local | outer_names(node.args)
    return read


def _bound(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Store):
                yield node.id
        elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.MatchAs | ast.MatchStar):
            if node.name:
                yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name
        elif isinstance(node, ast.arg):
            yield node.arg


def _own_nodes(root: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a module or function that can bind a name in it."""
    stack = list(ast.iter_child_nodes(root))
    while stack:
        node = stack.pop()
        yield node
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            stack += [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        elif isinstance(node, ast.comprehension):
            stack += node.ifs
        elif not isinstance(node, ast.ClassDef):
            stack += ast.iter_child_nodes(node)
