"""A model's classes, read from their text. Whatever is out of the ordinary in one is declined when it is first used."""

import ast
from dataclasses import dataclass, field
from typing import Any

from deckodds.typed.kinds import Declined

_HARMLESS = ("__init__", "__post_init__", "__repr__", "__str__")


@dataclass(eq=False)
class Class:
    name: str
    number: int
    sort: str = "object"
    """Or "tuple" for a named one, "member" for an enum, and "record" for a dict whose values differ in type."""
    base: "Class | None" = None
    fields: dict[str, ast.expr | None] = field(default_factory=dict)
    """With their defaults. Those of an enum are its members."""
    methods: dict[str, tuple[ast.FunctionDef, str]] = field(default_factory=dict)
    """Each with its decorator."""
    constants: dict[str, ast.expr] = field(default_factory=dict)
    options: dict[str, Any] | None = None
    """Those of a dataclass."""
    is_inner = False

    @property
    def family(self) -> "Class":
        return self.base.family if self.base else self

    @property
    def line(self) -> "list[Class]":
        return [self, *(self.base.line if self.base else ())]

    def method(self, name: str) -> "tuple[Class, ast.FunctionDef, str] | None":
        return next(((each, *each.methods[name]) for each in self.line if name in each.methods), None)

    def constant(self, name: str) -> ast.expr | None:
        return next((each.constants[name] for each in self.line if name in each.constants), None)

    def option(self, name: str, default: bool) -> bool:
        """False unless it is or derives from a dataclass."""
        return bool(next((each.options.get(name, default) for each in self.line if each.options is not None), False))


def word(node: ast.expr | None) -> str:
    """The last name in `a.b`, `a` or `a(...)`."""
    node = node.func if isinstance(node, ast.Call) else node
    return str(getattr(node, "id", getattr(node, "attr", "")))


def read_class(node: ast.ClassDef, number: int, known: "dict[str, Class]") -> Class:
    made = Class(node.name, number)
    bases = [word(base.args[0]) for base in node.bases if isinstance(base, ast.Call)]
    if bases in (["NamedTuple"], ["Enum"]) and bases[0] not in known:
        made.sort = "tuple" if bases == ["NamedTuple"] else "member"
    elif len(bases) == 1 and bases[0] in known and known[bases[0]].sort == "object":
        made.base, made.fields = known[bases[0]], dict(known[bases[0]].fields)
    elif bases:
        raise Declined(f"a class that derives from `{bases[0]}`")
    for mark in node.decorator_list:
        keywords = mark.keywords if isinstance(mark, ast.Call) else []
        made.options = {str(each.arg): getattr(each.value, "value", None) for each in keywords}
        if word(mark) != "dataclass" or made.options.keys() - {"frozen", "order", "eq", "slots", "repr"}:
            raise Declined("this decorator")
    for line in node.body:
        _read_line(made, line)
    if made.sort == "member" and len({ast.dump(v) for v in made.fields.values() if v and word(v) != "auto"}) < sum(
        word(v) != "auto" for v in made.fields.values()
    ):
        raise Declined("an enum with two names for one member")
    return made


def _read_line(made: Class, line: ast.stmt) -> None:
    match line:
        case ast.FunctionDef(name=name, decorator_list=marks):
            mark = word(marks[0]) if marks else ""
            if (
                len(marks) > 1
                or mark not in ("", "property", "staticmethod")
                or (name[:2] == "__" and name not in _HARMLESS)
            ):
                raise Declined(f"the method `{name}`")
            if made.sort == "member" and name == "__init__":
                raise Declined("an enum with `__init__`")
            made.methods[name] = line, mark
        case ast.AnnAssign(target=ast.Name(id=name), annotation=ast.Name(id="$object")) if (
            made.options is not None or made.sort == "tuple"
        ):
            made.fields[name] = line.value
            options = line.value.keywords if isinstance(line.value, ast.Call) and word(line.value) == "field" else []
            if {each.arg for each in options} - {"default", "default_factory", "repr"}:
                raise Declined("this option of `field`")
        case ast.AnnAssign(value=None) | ast.Pass() | ast.Expr(value=ast.Constant()) if (
            word(getattr(line, "annotation", None)) != "$InitVar"
        ):
            pass
        case (
            ast.Assign(targets=[ast.Name(id=name)], value=value)
            | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
        ) if name[0] != "_" and word(getattr(line, "annotation", None)) != "$InitVar":
            (made.fields if made.sort == "member" else made.constants)[name] = value
        case _:
            raise Declined("this line of a class")
