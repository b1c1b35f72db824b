"""The Python that any model may use. Whatever is not on these lists is refused, all at once."""

import ast
import warnings
from collections.abc import Iterator

from deckodds.errors import InputError, LimitError, Place, nearest
from deckodds.model_text import ModelText, calls_param
from deckodds.plain import library, python
from deckodds.plain.modules import MODULES, offered
from deckodds.plain.reach import FORMATTING, WAYS_OUT, refusal_hint
from deckodds.plain.scopes import bound_names, own_attributes, running_nodes

_NODES = """
    Module Expr Assign AugAssign AnnAssign If For While Break Continue Pass FunctionDef ClassDef Return Global Nonlocal
    Delete Assert Raise Try ExceptHandler Import ImportFrom alias Lambda arguments arg Call keyword Name Constant List
    Tuple Dict Set Attribute Subscript Slice Starred IfExp NamedExpr Yield YieldFrom ListComp DictComp SetComp
    GeneratorExp comprehension JoinedStr FormattedValue BoolOp UnaryOp BinOp Compare Match match_case
"""
_ALLOWED = (*(getattr(ast, name) for name in _NODES.split()), ast.pattern, ast.expr_context)
_OPERATORS = ast.operator | ast.boolop | ast.unaryop | ast.cmpop
_SPECIAL = """
    init post_init eq ne lt le gt ge hash bool len iter next reversed contains getitem setitem delitem missing call repr
    str int index neg abs add radd iadd sub rsub isub mul rmul imul truediv floordiv mod and or xor slots
"""
_METHODS = {f"__{name}__" for name in _SPECIAL.split()}
_NO_FILES = "a model reads only its decks, with `load`"
_REFUSED_NAMES = {
    **dict.fromkeys(["open", "input"], _NO_FILES),
    **dict.fromkeys(["eval", "exec", "compile", "globals", "locals", "dir", "id", "breakpoint", "help"]),
    **dict.fromkeys(["getattr", "setattr", "hasattr", "delattr", "vars"], "write `thing.name`, or use a dict"),
    **dict.fromkeys(["exit", "quit"], "put the play in a function, and `return`"),
    "type": "use `isinstance`",
    "BaseException": "catch `Exception`",
}
_INSTEAD = {
    "seed": "give the run a seed instead: --seed, or seed= in Python",
    "Random": "use the functions of `random` itself, and give the run a seed with --seed",
    "uniform": "compare `random()` with a number, or use `randrange`",
    "copy": "copy a list or pile with its `copy()`, and a dataclass with `dataclasses.replace`",
}
_CHANGING = ("draw", "draw_up_to", "deal", "take", "shuffle_in", "put_on_top", "put_on_bottom")
_MOST_SHOWN = 20
Problem = tuple[ast.AST, str, str | None]


def check(text: ModelText) -> None:
    """Raises one error, which holds every refusal."""
    found = [InputError(why, text.place(node), hint, code="mistake") for node, why, hint in _Checker(text).problems()]
    found = list({error.message: error for error in reversed(found)}.values())
    found.sort(key=lambda error: (error.place.line, error.place.column) if error.place else (0, 0))
    if found:
        found[0].others = found[1:_MOST_SHOWN]
        raise found[0]
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text.tree, text.file, "exec", dont_inherit=True)  # Python finds some faults only now. Nothing runs.
    except SyntaxError as error:
        raise text.syntax_error(error) from None
    except (RecursionError, MemoryError):
        raise LimitError("the model is nested too deeply", Place(text.file, 1), "split it into steps") from None


class _Checker:
    def __init__(self, text: ModelText) -> None:
        self.text = text
        self.nodes = list(running_nodes(text.tree))
        self.bound = bound_names(self.nodes)
        self.own = own_attributes(self.nodes)
        self.known = {*self.bound, *python.NAMES, *library.FUNCTIONS, "param", "__name__"}
        self.params = {statement.value for statement in text.params}
        self.modules: dict[str, str] = {}
        for node in self.nodes:
            if isinstance(node, ast.Import):
                self.modules |= {
                    alias.asname or alias.name: alias.name for alias in node.names if alias.name in MODULES
                }
            elif isinstance(node, ast.ImportFrom) and node.names[0].name == "*" and node.module in MODULES:
                self.known.update(offered(node.module))

    def problems(self) -> Iterator[Problem]:
        for node in self.nodes:
            if not isinstance(node, _ALLOWED) and not isinstance(node, _OPERATORS):
                yield (
                    node,
                    f"a model cannot use {'`with`' if isinstance(node, ast.With) else 'this kind of Python'}",
                    None,
                )
            yield from self._of(node)
            for field in ("id", "name", "arg", "asname", "rest"):
                name = getattr(node, field, None)
                is_special = isinstance(name, str) and name.startswith("__") and name.endswith("__") and name.strip("_")
                if is_special and name not in (*_METHODS, "__name__"):
                    yield node, f"a model cannot use `{name}`", None

    def _of(self, node: ast.AST) -> Iterator[Problem]:
        match node:
            case ast.Name(id=name, ctx=ast.Load()) if name not in self.known and not name.startswith("__"):
                if name in _REFUSED_NAMES:
                    yield node, f"a model cannot use `{name}`", _REFUSED_NAMES[name]
                else:
                    yield node, f"`{name}` is not defined", self._undefined(name)
            case ast.Import():
                for alias in node.names:
                    yield from _importing(alias, alias.name, "*")
            case ast.ImportFrom():
                for alias in node.names:
                    yield from _importing(alias, "." * node.level + (node.module or ""), alias.name)
            case ast.Attribute(value=ast.Name(id=name)) if name in self.modules and self.bound[name] == 1:
                yield from _importing(node, self.modules[name], node.attr)
            case ast.Attribute(value=ast.Call(func=ast.Name(id="super")), attr=name) if name in _METHODS:
                if "super" in self.bound:
                    yield node, "a model cannot give `super` a meaning of its own", None
            case ast.Attribute(attr=name) if self._leads_out(name):
                yield node, f"a model cannot use `{name}`", None
            case ast.Call(func=ast.Attribute(attr=name)) if name in FORMATTING and name not in self.own:
                yield node.func, f"a model cannot use `{name}`", refusal_hint(name)
            case ast.Call(func=ast.Attribute(attr=name, value=ast.Call(func=ast.Attribute(attr="where")))):
                yield from self._lost_change(node.func, name)
            case ast.Call() if calls_param(node) and node not in self.params and "param" not in self.bound:
                yield node, "`param` must stand by itself at the top level", "write `name = param(default)`"
            case ast.MatchClass():
                for name in node.kwd_attrs:
                    if name in FORMATTING or name.startswith(("_", *WAYS_OUT)):
                        yield node, f"a pattern cannot read `{name}`", None
            case ast.ClassDef(keywords=[keyword, *others]) if others or keyword.arg != "total":
                yield keyword, "a model's class cannot have a metaclass or other keywords", None
            case ast.Constant(value=bytes() | complex()):
                yield node, "a model cannot use this kind of value", None
            case ast.comprehension(is_async=1):
                yield node.target, "a model cannot use `async`", None

    def _leads_out(self, name: str) -> bool:
        if name.startswith("__") and name.endswith("__"):
            return name != "__name__"
        return name.startswith(WAYS_OUT) and name not in self.own and name.partition("_")[2] in _FRAME_PARTS

    def _undefined(self, name: str) -> str | None:
        if name in MODULES:
            return f"write `import {name}` first"
        homes = [module for module in MODULES if name in offered(module)]
        return (
            f"write `from {homes[0]} import {name}` first"
            if homes
            else nearest(name, self.known, "`") or "a text needs quotes"
        )

    def _lost_change(self, method: ast.expr, name: str) -> Iterator[Problem]:
        assert isinstance(method, ast.Attribute)
        source = method.value
        while isinstance(source, ast.Call) and isinstance(source.func, ast.Attribute) and source.func.attr == "where":
            source = source.func.value
        if name in _CHANGING and "where" not in self.own and not isinstance(source, ast.Call | ast.BinOp):
            pile = ast.unparse(source)
            hint = (
                f'write `{pile}.draw(suit="hearts")` with your filter, or `{pile}.copy().where(...)` to leave it alone'
            )
            yield method, f"`where` makes a new pile, so this `{name}` would change nothing in `{pile}`", hint


_FRAME_PARTS = ("frame", "code", "back", "globals", "locals", "builtins", "next", "yieldfrom", "consts", "await")


def _importing(node: ast.AST, module: str, name: str) -> Iterator[Problem]:
    if module not in MODULES:
        hint = _INSTEAD.get(module) or f"it can import {', '.join(list(MODULES)[1:])}"
        yield node, f"a model cannot import `{module}`", hint
    elif name != "*" and name not in offered(module):
        hint = _INSTEAD.get(name) or nearest(name, offered(module), "`") or f"it has {', '.join(offered(module))}"
        yield node, f"a model cannot use `{module}.{name}`", hint
