"""What can be told of a model's names from its syntax alone."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

_ANNOTATIONS = ("annotation", "returns", "type_params")
_PURE_FUNCTIONS = """
    abs all any bool divmod dict enumerate float frozenset int isinstance len list max min range reversed round set
    sorted str sum tuple zip Pile combinations covers distinct groups largest_group longest_run poker subsets
"""
_PURE_METHODS = """
    copy count endswith get index isalpha isdigit isdisjoint issubset issuperset items join keys lower replace split
    startswith strip title upper values where
"""


def running_nodes(root: ast.AST) -> Iterator[ast.AST]:
    """Every node in the order of the text, but for annotations, which are never run."""
    stack = [root]
    while stack:
        yield (node := stack.pop())
        for name, held in reversed(list(ast.iter_fields(node))):
            children: Sequence[object] = () if name in _ANNOTATIONS else held if isinstance(held, list) else [held]
            stack += [child for child in reversed(children) if isinstance(child, ast.AST)]


def bound_names(nodes: Iterable[ast.AST]) -> Counter[str]:
    """How many places bind each name, in any scope."""
    names: Counter[str] = Counter()
    for node in nodes:
        match node:
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                names[name] += 1
            case ast.arg(arg=name) | ast.ExceptHandler(name=str(name)) | ast.MatchMapping(rest=str(name)):
                names[name] += 1
            case ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                names[name] += 1
            case ast.alias():
                names[node.asname or node.name] += 1
    return names


def own_attributes(nodes: Sequence[ast.AST]) -> set[str]:
    """The attributes that the model's own classes and objects may have."""
    names = {node.attr for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)}
    for node in nodes:
        if isinstance(node, ast.ClassDef):
            for line in node.body:
                names.update([line.name] if isinstance(line, ast.FunctionDef) else bound_names(running_nodes(line)))
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("namedtuple", "NamedTuple")):
            texts = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
            names.update(word for text in texts if isinstance(text, str) for word in text.replace(",", " ").split())
    if any("Enum" in ast.unparse(node) for node in nodes if isinstance(node, ast.alias)) or "enum" in bound_names(
        nodes
    ):
        names |= {"name", "value"}
    return names


class Purity:
    """Tells code that surely changes nothing and meets no chance. The order in which it is run cannot matter."""

    def __init__(self, tree: ast.Module) -> None:
        nodes = list(running_nodes(tree))
        self._bound, own = bound_names(nodes), own_attributes(nodes)
        functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
        methods = {line for node in nodes if isinstance(node, ast.ClassDef) for line in node.body}
        self._hidden_calls = any(
            f in methods
            and f.name != "__init__"
            and f.name != "__post_init__"
            and (f.decorator_list or f.name[:2] == "__")
            and not self._only_reads(f)
            for f in functions
        )
        """Whether an operator or an attribute may run code that is not pure."""
        self._methods = set(_PURE_METHODS.split()) - own
        self._functions = set(_PURE_FUNCTIONS.split()) - self._bound.keys()
        self._lazy = self._iterators(nodes)
        own_functions = {f.name: f for f in functions if self._bound[f.name] == 1 and not f.decorator_list}
        self._functions |= own_functions.keys()
        while impure := [name for name, f in own_functions.items() if name in self._functions and not self.is_pure(f)]:
            self._functions.difference_update(impure)

    @staticmethod
    def _only_reads(function: ast.AST) -> bool:
        calls = (node.func for node in ast.walk(function) if isinstance(node, ast.Call))
        pure = {*_PURE_FUNCTIONS.split(), *_PURE_METHODS.split(), "hash"}
        return not any(map(_changes, ast.walk(function))) and all(
            getattr(f, "id", getattr(f, "attr", "")) in pure for f in calls
        )

    @staticmethod
    def _iterators(nodes: Sequence[ast.AST]) -> set[str]:
        """The names that are set to something which going through uses up."""
        makers = {"iter", "zip", "map", "filter", "enumerate", "reversed", "cycle", "count", "chain", "combinations"}
        makers |= {
            f.name
            for f in nodes
            if isinstance(f, ast.FunctionDef) and any(isinstance(n, ast.Yield) for n in ast.walk(f))
        }
        found: set[str] = set()
        for node in nodes:
            if isinstance(node, ast.Assign):
                called = getattr(node.value, "func", None)
                if (
                    isinstance(node.value, ast.GeneratorExp)
                    or getattr(called, "id", getattr(called, "attr", "")) in makers
                ):
                    found.update(bound_names(part for target in node.targets for part in ast.walk(target)))
        return found

    def is_pure(self, root: ast.AST) -> bool:
        return not self._hidden_calls and all(map(self._is_harmless, running_nodes(root)))

    def _is_harmless(self, node: ast.AST) -> bool:
        match node:
            case ast.Call(func=ast.Name(id=name)):
                return name in self._functions and self._hands_on_pure(node)
            case ast.Call(func=ast.Attribute(value=ast.Name(id="math"))) if self._bound["math"] == 1:
                return True
            case ast.Call(func=ast.Attribute(attr=name)):
                return name in self._methods and self._hands_on_pure(node)
            case ast.Call():
                return False
            case ast.Name(id=name):
                return name not in self._lazy
        return not _changes(node)

    def _hands_on_pure(self, call: ast.Call) -> bool:
        keys = (keyword.value for keyword in call.keywords if keyword.arg == "key")
        return all(map(self.is_pure_function, keys))

    def is_pure_function(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Lambda | ast.Constant):
            return self.is_pure(node)
        return getattr(node, "id", "") in self._functions or getattr(node, "attr", "") in self._methods


def _changes(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
            return True
        case ast.AugAssign(value=ast.Constant(value=int() | float()), op=ast.Add() | ast.Sub()):
            return False  # With a number it only binds a name. With anything else it may change a list or pile.
    return isinstance(node, ast.Global | ast.Nonlocal | ast.NamedExpr | ast.AugAssign | ast.Yield | ast.YieldFrom)


def looked_for(tree: ast.Module) -> Iterator[tuple[ast.expr | None, ast.Constant]]:
    """Each text or number that is written only to be compared, with what it is compared with, if that is one value."""
    for node in running_nodes(tree):
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq | ast.In | ast.NotIn):
            left, right = node.left, node.comparators[0]
            if isinstance(node.ops[0], ast.Eq | ast.NotEq):
                yield from ((a, b) for a, b in ((left, right), (right, left)) if isinstance(b, ast.Constant))
            elif isinstance(right, ast.List | ast.Tuple | ast.Set):
                yield from ((left, item) for item in right.elts if isinstance(item, ast.Constant))
            elif isinstance(left, ast.Constant):
                yield ast.Starred(right), left
        elif isinstance(node, ast.Match):
            values = (part.value for case in node.cases for part in _alternatives(case.pattern))
            yield from ((node.subject, value) for value in values if isinstance(value, ast.Constant))
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") in _SEARCHES:
            for argument in [*node.args, *(keyword.value for keyword in node.keywords)]:
                items = argument.elts if isinstance(argument, ast.List | ast.Tuple) else [argument]
                yield from ((None, item) for item in items if isinstance(item, ast.Constant))


_SEARCHES = ("count", "where", "take", "draw", "draw_up_to")


def _alternatives(pattern: ast.pattern) -> list[ast.MatchValue]:
    return [
        part
        for part in getattr(pattern, "patterns", []) * isinstance(pattern, ast.MatchOr) or [pattern]
        if isinstance(part, ast.MatchValue)
    ]


def stand_ins(tree: ast.Module) -> frozenset[str]:
    """The texts that a model uses as values, and does not only look for."""
    sought = {constant for _, constant in looked_for(tree)}
    constants = (node for node in running_nodes(tree) if isinstance(node, ast.Constant) and node not in sought)
    return frozenset(node.value for node in constants if isinstance(node.value, str))
