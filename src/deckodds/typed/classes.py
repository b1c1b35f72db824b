"""A model's classes, read from their text."""

import ast
import builtins
from dataclasses import dataclass, field
from typing import Any

from deckodds.typed.kinds import Declined

_ORDER = ("__eq__", "__lt__", "__le__", "__gt__", "__ge__", "__hash__", "__repr__", "__str__")
_OF_OBJECTS = (
    *(*_ORDER, "__init__", "__post_init__", "__len__", "__bool__", "__iter__", "__getitem__", "__setitem__"),
    *("__contains__", "__call__", "__add__", "__sub__", "__mul__"),
)
_ENUMS = {("Enum",): "", ("IntEnum",): "int", ("int", "Enum"): "int", ("StrEnum",): "text", ("str", "Enum"): "text"}


@dataclass(eq=False)
class Class:
    name: str
    number: int
    sort: str = "object"
    """Or "tuple" for a named one, "member" for an enum, "error", and "record" for dicts whose values differ in type."""
    base: "Class | None" = None
    fields: dict[str, ast.expr | None] = field(default_factory=dict)
    """With their defaults."""
    methods: dict[str, tuple[ast.FunctionDef, str]] = field(default_factory=dict)
    """Each with its decorator."""
    constants: dict[str, ast.expr | None] = field(default_factory=dict)
    options: dict[str, Any] | None = None
    """Those of a dataclass."""
    uncompared: frozenset[str] = frozenset()
    has_total_order: bool = False
    members: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Those of an enum, each with its attributes."""
    acts_as: str = ""
    """For an enum whose members are also of the sort "int" or "text"."""
    python: type | None = None
    """The error of Python's that it derives from."""
    is_inner = False

    @property
    def family(self) -> "Class":
        return self.base.family if self.base else self

    @property
    def line(self) -> "list[Class]":
        return [self, *(self.base.line if self.base else ())]

    def method(self, name: str) -> "tuple[Class, ast.FunctionDef, str] | None":
        """A dataclass has its own `==`, and perhaps its own order, in place of those of its bases."""
        for each in self.line:
            if name in each.methods:
                return each, *each.methods[name]
            made = (
                each.options is not None
                and name in _ORDER[:5]
                and each.options.get("eq" if name == "__eq__" else "order", name == "__eq__")
            )
            if made or name in each.constants:
                break
        return None

    def holder(self, name: str) -> "Class | None":
        """The class whose constant this is."""
        return next((each for each in self.line if name in each.constants), None)

    def option(self, name: str, default: bool) -> bool:
        """False unless it is or derives from a dataclass."""
        return bool(next((each.options.get(name, default) for each in self.line if each.options is not None), False))


def word(node: ast.expr | None) -> str:
    """The last name in `a.b`, `a` or `a(...)`."""
    node = node.func if isinstance(node, ast.Call) else node
    return str(getattr(node, "id", getattr(node, "attr", "")))


def python_error(name: str) -> type | None:
    found = getattr(builtins, name.lstrip("$"), None)
    return found if isinstance(found, type) and issubclass(found, Exception) else None


def read_class(node: ast.ClassDef, number: int, known: "dict[str, Class]") -> Class:
    made = Class(node.name, number)
    bases = tuple(word(base.args[0]) for base in node.bases if isinstance(base, ast.Call))
    if len(bases) == 1 and bases[0] in known and known[bases[0]].sort in ("object", "error"):
        made.base = base = known[bases[0]]
        made.sort, made.fields, made.uncompared, made.python = (
            base.sort,
            dict(base.fields),
            base.uncompared,
            base.python,
        )
    elif known.keys() & bases or node.keywords:
        raise Declined("a class with these bases")
    elif bases in _ENUMS:
        made.sort, made.acts_as = "member", _ENUMS[bases]
    elif bases == ("NamedTuple",):
        made.sort = "tuple"
    elif len(bases) == 1 and python_error(bases[0]):
        made.sort, made.python = "error", python_error(bases[0])
    elif bases not in ((), ("object",)):
        raise Declined(f"a class that derives from `{bases[0]}`")
    for mark in node.decorator_list:
        _read_decorator(made, mark)
    for line in node.body:
        _read_line(made, line)
    return made


def _read_decorator(made: Class, mark: ast.expr) -> None:
    keywords = mark.keywords if isinstance(mark, ast.Call) else []
    if word(mark) == "dataclass" and all(isinstance(each.value, ast.Constant) for each in keywords):
        made.options = {str(each.arg): ast.literal_eval(each.value) for each in keywords}
        if made.options.keys() <= {"frozen", "order", "eq", "slots", "repr", "unsafe_hash"}:
            return
    made.has_total_order |= word(mark) == "total_ordering"
    if word(mark) not in ("total_ordering", "unique"):
        raise Declined("this decorator")


def _read_line(made: Class, line: ast.stmt) -> None:
    match line:
        case ast.FunctionDef(name=name, decorator_list=marks):
            mark = word(marks[0]) if marks else ""
            special = (
                _OF_OBJECTS
                if made.sort in ("object", "error")
                else (*_ORDER[1:5], *_ORDER[6:], *["__init__"] * (made.sort == "member"))
            )
            is_odd = name not in special if name[:2] == "__" else name[0] == "_" == name[-1]
            if len(marks) > 1 or mark not in ("", "property", "staticmethod", "classmethod") or is_odd:
                raise Declined(f"the method `{name}`")
            made.methods[name] = line, mark
        case ast.AnnAssign(annotation=ast.Name(id="$InitVar")):
            raise Declined("`InitVar`")
        case ast.AnnAssign(target=ast.Name(id=name), annotation=ast.Name(id="$object")) if (
            made.options is not None or made.sort == "tuple"
        ):
            made.fields[name] = line.value or (made.fields.get(name) if made.base else None)
            options = line.value.keywords if isinstance(line.value, ast.Call) and word(line.value) == "field" else []
            if {each.arg for each in options} - {"default", "default_factory", "repr", "compare"}:
                raise Declined("this option of `field`")
            made.uncompared |= {
                name for each in options if each.arg == "compare" and not getattr(each.value, "value", True)
            }
        case ast.AnnAssign(value=None) | ast.Pass() | ast.Expr(value=ast.Constant()):
            pass
        case ast.Assign(targets=[ast.Name(id="__slots__")]):
            pass
        case (
            ast.Assign(targets=[ast.Name(id=name)], value=value) | ast.AnnAssign(target=ast.Name(id=name), value=value)
        ) if name[:2] != "__":
            made.constants[name] = value
        case ast.Assign(targets=targets) if not any(name[:2] == "__" for name in _names(targets)):
            made.constants |= dict.fromkeys(_names(targets))
        case _:
            raise Declined("this line of a class")


def _names(targets: list[ast.expr]) -> list[str]:
    return [part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)]
