"""Changes a model's syntax tree where its meaning is not Python's, or must be guarded.

What is added calls the `hooks`, whose names begin with a dollar sign, so that no model can write or hide them.
"""

import ast
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from deckodds.ir.poker import CATEGORIES
from deckodds.model_text import ModelText
from deckodds.plain import library, python
from deckodds.plain.modules import ONLY_FOR_TYPES
from deckodds.plain.piles import PILE_METHODS
from deckodds.plain.reach import is_free
from deckodds.plain.scopes import Purity, bound_names, own_attributes, running_nodes

_ORDER_FREE = (
    *python.ORDER_FREE,
    "Pile",
    "groups",
    "largest_group",
    "distinct",
    "longest_run",
    "poker",
    "covers",
    "combinations",
)
_NEVER_PILES = ("range", "sorted", "zip", "enumerate", "reversed", "items", "keys", "values", "split")
_BITWISE = ast.BitAnd | ast.BitOr | ast.BitXor


def _name(name: str) -> ast.Name:
    return ast.Name(f"${name}", ast.Load())


def _call(hook: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(_name(hook), list(arguments), [])


def _lambda(body: ast.expr, *names: str) -> ast.Lambda:
    return ast.Lambda(ast.arguments([], [ast.arg(name) for name in names], None, [], [], None, []), body)


def _called(node: ast.AST) -> str:
    """The name of the function or method, if the node is a call."""
    function = getattr(node, "func", None)
    return getattr(function, "id", getattr(function, "attr", ""))


class Rewriter(ast.NodeTransformer):
    def __init__(self, text: ModelText, tree: ast.Module, narrated: bool) -> None:
        """`tree` is a copy of the text's own, which this uses up."""
        nodes = list(running_nodes(tree))
        self.text, self.narrated = text, narrated
        self.purity, self.bound, self.own = Purity(tree), bound_names(nodes), own_attributes(nodes)
        self.constants: dict[str, Any] = {}
        self.called = {node.func for node in nodes if isinstance(node, ast.Call)}
        self.params = {statement.lineno: name for statement, name in text.params.items() if "param" not in self.bound}
        self.has_categories = any(isinstance(node, ast.Attribute) and node.attr == "category" for node in nodes)
        self.has_categories &= any(_called(node) == "poker" for node in nodes)
        looped = {node.iter for node in nodes if isinstance(node, ast.For | ast.comprehension)}
        self.has_views = any(_called(node) in ("keys", "items") and node not in looped for node in nodes)
        self.fixed = {alias.asname or alias.name for alias in nodes if isinstance(alias, ast.alias)}
        self.fixed = {name for name in self.fixed if self.bound[name] == 1}
        """The names that hold the same thing in every play."""
        self.columns = self._columns(nodes)
        self.searched: set[ast.expr] = set()
        """What stands after `in`, and so is never gone through."""
        self.keeps_classes = True
        self.remembered: set[ast.FunctionDef] = set()
        self.typed_dicts: set[str] = set()
        self.top = set(tree.body)
        self.in_class = False

    def visit(self, node: ast.AST) -> Any:
        new = super().visit(node)
        for part in new if isinstance(new, list) else [new]:
            if part is not node and part is not None and not hasattr(part, "lineno"):
                ast.copy_location(part, node)
        return new

    def _columns(self, nodes: Sequence[ast.AST]) -> set[ast.expr]:
        """The comprehensions that are given a name, and then never indexed, looped over, changed or handed on."""
        calls = [node for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)]
        free = (call for call in calls if _called(call) in (*_ORDER_FREE, "len") and self._is_builtin(_called(call)))
        harmless = {call.args[0] for call in free if len(call.args) == 1 or _called(call) in ("combinations", "covers")}
        harmless.update(node.iter for node in nodes if isinstance(node, ast.comprehension))
        searches = (
            node for node in nodes if isinstance(node, ast.Compare) and isinstance(node.ops[-1], ast.In | ast.NotIn)
        )
        harmless.update(node.comparators[-1] for node in searches)
        reads = (node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))
        ordered = {node.id for node in reads if node not in harmless}
        ordered.update(getattr(node.target, "id", "") for node in nodes if isinstance(node, ast.AugAssign))
        named = ((node.value, node.targets) for node in nodes if isinstance(node, ast.Assign))
        return {
            value
            for value, targets in named
            if all(isinstance(to, ast.Name) and to.id not in ordered for to in targets)
        }

    def _is_builtin(self, name: str) -> bool:
        return name not in self.bound

    def _constant(self, value: object) -> ast.Name:
        self.constants[name := f"$constant{len(self.constants)}"] = value
        return ast.Name(name, ast.Load())

    # Exact numbers, and texts.

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if isinstance(node.value, float):
            return self._constant(Fraction(self.text.decimal(node)))
        if self.has_categories and node.value in CATEGORIES:
            return self._constant(library.CATEGORIES[CATEGORIES.index(node.value)])
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        node.values = [part if isinstance(part, ast.Constant) else self.visit(part) for part in node.values]
        return node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.expr:
        self.generic_visit(node)
        if node.format_spec and node.conversion == -1:
            return ast.FormattedValue(_call("formatted", node.value, node.format_spec), -1, None)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        repeats = isinstance(node.op, ast.Mult) and ast.List in (type(node.left), type(node.right))
        self.generic_visit(node)
        if isinstance(node.op, ast.Pow):
            return _call("power", node.left, node.right)
        node.right = _call("divisor", node.right) if isinstance(node.op, ast.Div) else node.right
        if self.has_views and isinstance(node.op, _BITWISE | ast.Sub):
            return _call("ordered_set", node)
        return _call("unshared", node) if repeats else node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        self.generic_visit(node)
        if hook := {ast.Div: "divisor", ast.Pow: "exponent"}.get(type(node.op)):
            node.value = _call(hook, node.value)
        return self._noted(node, [node.target])

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        sides = [node.left, *node.comparators]
        written = [side for side in sides if isinstance(side, ast.List | ast.Tuple)]
        attributes = [side.attr for side in sides if isinstance(side, ast.Attribute) and side.attr not in self.own]
        if isinstance(node.ops[-1], ast.In | ast.NotIn):
            self.searched.add(sides[-1])
        self.generic_visit(node)
        if len(sides) > 2 or not isinstance(node.ops[0], ast.Eq | ast.NotEq):
            return node
        if len(written) == 1:
            equal = _call("equal_sequences", node.left, *node.comparators)
        elif len(attributes) == 2 and "name" not in attributes:
            equal = _call("equal_attributes", node.left, *node.comparators)
        else:
            return node
        return equal if isinstance(node.ops[0], ast.Eq) else ast.UnaryOp(ast.Not(), equal)

    # Order.

    def visit_Set(self, node: ast.Set) -> ast.expr:
        self.generic_visit(node)
        if node in self.searched:
            return node
        if all(isinstance(item, ast.Constant) for item in node.elts):
            return _call("set", ast.Tuple(node.elts, ast.Load()))
        return _call("set", ast.List(node.elts, ast.Load()))

    def visit_SetComp(self, node: ast.SetComp) -> ast.expr:
        return _call(
            "set", self._in_any_order(ast.copy_location(ast.ListComp(node.elt, node.generators), node), is_used_up=True)
        )

    def visit_ListComp(self, node: ast.ListComp) -> ast.expr:
        if node in self.columns:
            return self._in_any_order(node, has_ties=True)
        if len(node.generators) > 1 or not self._may_go_in_any_order(node):
            return self.generic_visit(node)  # type: ignore[return-value]
        self.generic_visit(node)
        items, node.generators[0].iter = node.generators[0].iter, _name("items")
        return _call("comprehension", items, _lambda(node, "$items"))

    def _may_go_in_any_order(self, node: ast.ListComp | ast.GeneratorExp) -> bool:
        sources = [clause.iter for clause in node.generators]
        if all(isinstance(it, ast.List | ast.Tuple | ast.Constant) or _called(it) in _NEVER_PILES for it in sources):
            return False
        inner = [node.elt, *sources[1:], *(test for clause in node.generators for test in clause.ifs)]
        return not self.in_class and all(map(self.purity.is_pure, inner))

    def _in_any_order(
        self, node: ast.ListComp | ast.GeneratorExp, has_ties: bool = False, is_used_up: bool = False
    ) -> ast.expr:
        """A comprehension that goes straight into a function which does not mind its order."""
        fits = self._may_go_in_any_order(node)
        self.generic_visit(node)
        if not fits:
            return node
        is_simple = is_used_up and not has_ties
        for clause in node.generators[not is_simple :]:
            clause.iter = ast.copy_location(_call("any_order", clause.iter), clause.iter)
        if is_simple:
            return node
        items, node.generators[0].iter = node.generators[0].iter, _name("items")
        return ast.copy_location(_call("unordered", items, _lambda(node, "$items"), ast.Constant(not has_ties)), node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = node.func.id if isinstance(node.func, ast.Name) and self._is_builtin(node.func.id) else ""
        first = node.args[0] if node.args else None
        adds_lists = name == "sum" and len(node.args + node.keywords) > 1 and _called(node.args[-1]) != "Pile"
        keys = (keyword.value for keyword in node.keywords if keyword.arg == "key")
        if name in python.ORDER_FREE and len(node.args) == 1 and not all(map(self.purity.is_pure_function, keys)):
            self.generic_visit(node)
            if not isinstance(first, ast.Starred):  # A key that may change something meets the items in turn.
                node.args[0] = _call("iter", node.args[0])
            return node
        if name in _ORDER_FREE and isinstance(first, ast.GeneratorExp | ast.ListComp) and not adds_lists:
            node.args[0] = ast.Constant(None)
            self.generic_visit(node)
            has_ties = name == "combinations" or any(each.arg == "key" for each in node.keywords)
            node.args[0] = self._in_any_order(first, has_ties, name not in ("any", "all"))
            node.func = _name("sum") if name == "sum" and not has_ties else node.func
            return node
        self.generic_visit(node)
        if name == "list":
            node.func = _name("list")
        return node

    def visit_For(self, node: ast.For) -> ast.stmt:
        may_be_column = isinstance(node.iter, ast.Attribute | ast.Subscript)
        self.generic_visit(node)
        node.iter = ast.copy_location(_call("ordered", node.iter), node.iter) if may_be_column else node.iter
        return node

    # Guards.

    def visit_While(self, node: ast.While) -> ast.stmt:
        self.generic_visit(node)
        node.test = ast.copy_location(ast.BoolOp(ast.And(), [_call("turn"), node.test]), node.test)
        return node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant("__main__") if node.id == "__name__" and isinstance(node.ctx, ast.Load) else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        of_super = _called(node.value) == "super" and node.attr.endswith("__")
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            node.value = _call("writable", node.value, ast.Constant(node.attr))
        elif node.attr in PILE_METHODS and node not in self.called:
            return _call("column_or_method", node.value, ast.Constant(node.attr))
        elif not is_free(node.attr) and not of_super:
            node.value = _call("readable", node.value, ast.Constant(node.attr))
        return node

    def visit_Try(self, node: ast.Try) -> ast.stmt:
        self.generic_visit(node)
        for handler in node.handlers:
            handler.type = handler.type or _name("Exception")
        if node.handlers:
            node.handlers.insert(0, ast.ExceptHandler(_name("uncatchable"), None, [ast.Raise()]))
        return node

    def visit_Match(self, node: ast.Match) -> list[ast.stmt]:
        """A pattern can hold only names, so each class is checked and put in one first."""
        before: list[ast.stmt] = []
        for part in (part for case in node.cases for part in ast.walk(case.pattern)):
            if isinstance(part, ast.MatchClass):
                name = f"$pattern{part.lineno}_{part.col_offset}"
                checked = _call("pattern_class", self.visit(part.cls), *map(ast.Constant, part.kwd_attrs))
                before.append(ast.Assign([ast.Name(name, ast.Store())], checked))
                part.cls = ast.Name(name, ast.Load())
            elif isinstance(part, ast.MatchValue):
                part.value = self._pattern_value(part.value, before)
            elif isinstance(part, ast.MatchMapping):
                part.keys = [self._pattern_value(key, before) for key in part.keys]
        node.subject = self.visit(node.subject)
        for case in node.cases:
            pattern, case.pattern = case.pattern, ast.MatchAs()
            self.generic_visit(case)
            case.pattern = pattern
        return [*before, node]

    def _pattern_value(self, value: ast.expr, before: list[ast.stmt]) -> ast.expr:
        inner = list(ast.walk(value))
        has_decimal = any(isinstance(getattr(part, "value", None), float) for part in inner)
        if not has_decimal and all(is_free(part.attr) for part in inner if isinstance(part, ast.Attribute)):
            return value
        name = f"$pattern{value.lineno}_{value.col_offset}"
        before.append(ast.Assign([ast.Name(name, ast.Store())], _call("boxed", self.visit(value))))
        return ast.Attribute(ast.Name(name, ast.Load()), "value", ast.Load())

    # Definitions.

    def visit_arg(self, node: ast.arg) -> ast.arg:
        node.annotation = None
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        node.returns, outer, self.in_class = None, self.in_class, False
        vars(node)["type_params"] = []
        self.generic_visit(node)
        self.in_class = outer
        if node not in self.remembered:
            return node
        own = _call(
            "remembered",
            ast.Name(node.name, ast.Load()),
            ast.Subscript(_name("known"), ast.Constant(node.name), ast.Load()),
        )
        return [node, ast.Assign([ast.Name(node.name, ast.Store())], own)]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        words = {getattr(part, "id", getattr(part, "attr", "")) for part in ast.walk(node.annotation)}
        node.annotation = _name(next((word for word in ("ClassVar", "InitVar") if word in words), "object"))
        self.generic_visit(node)
        return self._noted(node, [node.target] if node.value else [])

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        return ast.Pass() if node.module == "__future__" else node

    def visit_ClassDef(self, node: ast.ClassDef) -> Any:
        """Python takes far longer to make a class than to play most games, so one that never differs is kept."""
        bases = {
            base: getattr(
                head := getattr(base, "value", base) if isinstance(base, ast.Subscript) else base,
                "id",
                getattr(head, "attr", ""),
            )
            for base in node.bases
        }
        if "TypedDict" in bases.values() or self.typed_dicts & {*bases.values()}:
            self.typed_dicts.add(node.name)
            return ast.Assign([ast.Name(node.name, ast.Store())], _name("dict"))
        node.bases, node.keywords = [base for base in bases if bases[base] not in ONLY_FOR_TYPES], []
        is_kept = self.keeps_classes and node in self.top and self.bound[node.name] == 1 and self._never_differs(node)
        outer, self.in_class = self.in_class, True
        vars(node)["type_params"] = []
        self.generic_visit(node)
        self.in_class = outer
        node.bases = [ast.copy_location(_call("base", base), base) for base in node.bases]
        if not is_kept:
            return node
        self.fixed.add(node.name)
        own, key = ast.Name(node.name, ast.Load()), ast.Constant(node.name)
        fetch = ast.Assign([ast.Name(node.name, ast.Store())], ast.Subscript(_name("classes"), key, ast.Load()))
        keep = ast.Assign([ast.Subscript(_name("classes"), key, ast.Store())], own)
        return ast.If(ast.Compare(key, [ast.In()], [_name("classes")]), [fetch], [node, keep])

    def _never_differs(self, node: ast.ClassDef) -> bool:
        evaluated: list[ast.expr | None] = [*node.bases, *node.decorator_list]
        for line in node.body:
            if isinstance(line, ast.FunctionDef):
                evaluated += [*line.args.defaults, *line.args.kw_defaults]
                evaluated += [mark for mark in line.decorator_list if getattr(mark, "attr", "") != "setter"]
            elif isinstance(line, ast.Assign | ast.AnnAssign | ast.Expr):
                evaluated.append(line.value)
            elif not isinstance(line, ast.Pass):
                return False
        return all(map(self._is_fixed, evaluated))

    def _is_fixed(self, node: ast.expr | None) -> bool:
        """Whether it is the same in every play, and holds nothing that a play can change. A cache does."""
        match node:
            case ast.Name(id=name) | ast.Attribute(value=ast.Name(), attr=name) if "cache" in name:
                return False
            case ast.Name(id=name):
                return name in self.fixed or self._is_builtin(name)
            case ast.Attribute(value=inner) | ast.UnaryOp(operand=inner):
                return self._is_fixed(inner)
            case ast.Tuple(elts=items):
                return all(map(self._is_fixed, items))
            case ast.Lambda():
                return not node.args.defaults and not node.args.kw_defaults
            case ast.Call() if _called(node) in ("dataclass", "field", "auto"):
                return all(map(self._is_fixed, [node.func, *node.args, *(each.value for each in node.keywords)]))
        return node is None or isinstance(node, ast.Constant)

    def visit_Assign(self, node: ast.Assign) -> Any:
        call = node.value
        if node in self.top and _called(call) == "param" and node.lineno in self.params and isinstance(call, ast.Call):
            name = ast.Constant(getattr(node.targets[0], "id", ""))
            defaults = [_lambda(self.visit(argument)) for argument in call.args]
            node.value = ast.copy_location(_call("param", name, *defaults), call)
            return node
        self.generic_visit(node)
        return self._noted(node, node.targets)

    def _noted(self, node: ast.stmt, targets: Sequence[ast.expr]) -> list[ast.stmt]:
        """In a sample play, an assignment is followed by a note of the names that it set."""
        names = list(bound_names(part for target in targets for part in ast.walk(target)))
        if not self.narrated or not names or self.in_class or isinstance(getattr(node, "value", None), ast.Constant):
            return [node]
        pairs = ast.Dict([ast.Constant(name) for name in names], [ast.Name(name, ast.Load()) for name in names])
        return [node, ast.Expr(_call("note", pairs))]


class TextWatcher(ast.NodeTransformer):
    """Hands whatever may be a new text to the hook `$made`, in pieces where it is an f-string."""

    sites = 0

    def _made(self, node: ast.expr, *pieces: ast.expr) -> ast.expr:
        self.sites += 1
        return ast.copy_location(_call("made", ast.Constant(self.sites), *pieces), node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                part.value = self.visit(part.value)
        return self._made(node, ast.Constant(""), *(ast.JoinedStr([part]) for part in node.values))

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        return self._made(node, node) if isinstance(node.op, ast.Add) else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        if _called(node) != "print":
            self.generic_visit(node)
        return self._made(node, node) if _called(node) in ("str", "join") else node

    def visit_match_case(self, node: ast.match_case) -> ast.match_case:
        node.guard, node.body = node.guard and self.visit(node.guard), list(map(self.visit, node.body))
        return node
