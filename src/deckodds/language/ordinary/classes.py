"""A model's own classes whose instances never change: `Enum`, dataclasses and `NamedTuple`."""

import ast
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from deckodds.ir.build import FALSE, TRUE, integer
from deckodds.ir.expr import Expr
from deckodds.language import calls, expect, names, sequences
from deckodds.language.access import look_up
from deckodds.language.comparisons import equal_to_each
from deckodds.language.context import Compiler
from deckodds.language.iteration import as_seq
from deckodds.language.library.registry import builtin
from deckodds.language.ordinary.registry import MODULES
from deckodds.language.syntax import names_of, outer_names
from deckodds.language.truth import truth
from deckodds.language.values import Builtin, Compound, Dict, Function, Role, Seq, Value, children, is_a


class Class(Role):
    """Its text is its name, which a model may give to only one."""

    def __init__(self, name: str) -> None:
        self.fields: dict[str, Value] = {}
        """Each with its default or `_REQUIRED`. For an `Enum`, its members with their values."""
        self.methods: dict[str, Function] = {}
        self.properties: dict[str, Function] = {}
        self.is_hashable, self.is_ordered = True, False


class Instance(Compound):
    detail: Class

    @property
    def what(self) -> str:  # type: ignore[override]
        return f"a {self.detail}"

    def field(self, c: Compiler, name: str) -> Value:
        fields = list(self.detail.fields)
        if name not in fields:
            raise c.declined(f"the compiler does not take `{name}` of {self.what}")
        return self.parts[fields.index(name)]

    def truth(self, c: Compiler) -> Expr:
        return TRUE

    def compared(self, *, for_order: bool) -> Value:
        return self if not for_order else Seq("tuple", self.parts) if self.detail.is_ordered else None

    def answer(self, c: Compiler) -> Value:
        return Seq("tuple", self.parts)


class NamedTuple(Instance):
    def items(self, c: Compiler) -> Seq:
        return Seq("tuple", self.parts)

    def truth(self, c: Compiler) -> Expr:
        return TRUE if self.parts else FALSE

    def compared(self, *, for_order: bool) -> Value:
        return Seq("tuple", self.parts)


class Member(Instance):
    """Of an `Enum`. Its one part is its position."""

    def field(self, c: Compiler, name: str) -> Value:
        members, (position,) = self.detail.fields, self.parts
        assert isinstance(position, Expr)
        if name not in ("name", "value"):
            raise c.declined(f"the compiler does not take `{name}` of {self.what}")
        return sequences.item_at(
            c, Seq("tuple", tuple(map(c.text, members) if name == "name" else members.values())), position
        )

    def truth(self, c: Compiler) -> Expr:
        return truth(c, self.field(c, "value")) if self.detail.is_ordered else TRUE

    def answer(self, c: Compiler) -> Value:
        return self.field(c, "name")


def as_number(c: Compiler, value: Value) -> Value:
    """A member of an `IntEnum` as its value. Anything else is left as it is."""
    return value.field(c, "value") if isinstance(value, Member) and value.detail.is_ordered else value


class Maker(Compound):
    """A class as a value. Its `detail` holds the class in a tuple, since it is no instance of it."""

    what = "a class"

    @property
    def made(self) -> Class:
        return self.detail[0]  # type: ignore[no-any-return]

    def members(self) -> dict[str, Value]:
        listed = self.made.fields if self.made.make is Member else ()
        return {name: Member((integer(n),), self.made) for n, name in enumerate(listed)}

    def items(self, c: Compiler) -> Seq | None:
        return Seq("tuple", tuple(self.members().values())) if self.made.make is Member else None

    def member(self, c: Compiler, by: str, wanted: Value) -> Value:
        """The one with this name or value."""
        members = tuple(self.members().values())
        keys = tuple(each.field(c, by) for each in members if isinstance(each, Member))
        present, found = look_up(c, Dict(keys, members), wanted)
        c.check(present, f"{self.made} has no member with this {by}")
        return found

    def instance(self, c: Compiler, args: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        fields = self.made.fields
        if self.made.make is Member and len(args) == 1 and not keywords:
            return self.member(c, "value", args[0])
        given = dict(zip(fields, args, strict=False))
        parts = fields | given | dict(keywords)
        fits = len(args) <= len(parts) == len(fields) and given.keys().isdisjoint(keywords)
        if not fits or self.made.make is Member or any(part is _REQUIRED for part in parts.values()):
            raise c.error(f"{self.made} cannot take these arguments")
        return self.made.make(tuple(parts.values()), self.made)


_REQUIRED = object()


def _mark(module: str, name: str) -> Builtin:
    """A name that means something only in the definition of a class."""

    def refuse(c: Compiler, /, *_: Value, **__: Value) -> NoReturn:
        raise c.declined(f"the compiler does not take `{name}` here")

    MODULES[module][name] = Builtin(f"{name}()", refuse)
    return MODULES[module][name]


_ENUM, _AUTO, _DATACLASS = _mark("enum", "Enum"), _mark("enum", "auto"), _mark("dataclasses", "dataclass")
_INT_ENUM = _mark("enum", "IntEnum")
_NAMED_TUPLE, PROPERTY = _mark("typing", "NamedTuple"), _mark("", "property")
_FOR_ANNOTATIONS = """
    Any Callable Collection Counter DefaultDict Deque Dict Final FrozenSet Generator Hashable Iterable Iterator List
    Literal Mapping MutableMapping MutableSequence NoReturn Optional Self Sequence Set Tuple Type TypeAlias Union
"""
for _name in _FOR_ANNOTATIONS.split():
    _mark("typing", _name)
_mark("__future__", "annotations")


def _new_class(c: Compiler, name: str, make: Any) -> Class:
    if name in c.outline.classes:
        raise c.declined("the compiler takes only one class of each name")
    c.outline.classes.add(name)
    made = Class(f"`{name}`")
    made.make, made.is_ordered = make, make is NamedTuple
    return made


def define(c: Compiler, node: ast.ClassDef) -> None:
    bases, marks = [c.eval(base) for base in node.bases], node.decorator_list
    options: dict[str | None, object] = {}
    if bases in ([_ENUM], [_INT_ENUM], [_NAMED_TUPLE]) and not marks:
        made = _new_class(c, node.name, NamedTuple if bases == [_NAMED_TUPLE] else Member)
        made.is_ordered = bases != [_ENUM]
    elif not bases and len(marks) == 1 and c.eval(getattr(marks[0], "func", marks[0])) is _DATACLASS:
        made = _new_class(c, node.name, Instance)
        options = {
            word.arg: expect.constant(c, c.eval(word.value), "this") for word in getattr(marks[0], "keywords", ())
        }
        made.is_hashable, made.is_ordered = bool(options.get("frozen")), bool(options.get("order"))
    else:
        raise c.declined("the compiler takes a class only as an `Enum`, a `NamedTuple` or a dataclass")
    if node.keywords or options.keys() - {"frozen", "order", "slots"}:
        raise c.declined("the compiler does not take this option of a class")
    own = names_of(node).local
    for line in node.body:
        _add(c, made, line, own)
    if bases == [_INT_ENUM]:
        values = [expect.constant_whole(c, value, "the value of a member") for value in made.fields.values()]
        if values != sorted(values):
            raise c.declined("the compiler takes an `IntEnum` only with its members from low to high")
    c.outline.methods.update(made.methods, made.properties)
    names.bind(c, node.name, Maker((), (made,)))


def _add(c: Compiler, made: Class, line: ast.stmt, own: frozenset[str]) -> None:
    """`own` are the names that the class binds. Its lines are compiled outside it, so they must not read those."""

    def is_outside(*nodes: ast.AST) -> bool:
        return all(own.isdisjoint(outer_names(node)) for node in nodes)

    def is_free(name: str) -> bool:
        return not name.startswith("_") and name not in (*made.fields, *made.methods, *made.properties)

    is_enum = made.make is Member
    match line:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return
        case ast.FunctionDef(name=name, decorator_list=marks) if is_free(name) and is_outside(*marks):
            simple = not (line.args.vararg or line.args.kwarg) and is_outside(
                *line.args.defaults, *filter(None, line.args.kw_defaults)
            )
            function = calls.define(c, line) if simple else None
            if function and (not marks or [c.eval(mark) for mark in marks] == [PROPERTY]):
                _fixed(c, Seq("tuple", children(function)))
                (made.properties if marks else made.methods)[name] = function
                return
        case ast.AnnAssign(target=ast.Name(id=name), value=value) if not is_enum and is_free(name):
            is_special = any(word in ast.unparse(line.annotation) for word in ("ClassVar", "InitVar", "KW_ONLY"))
            if not is_special and (not value or is_outside(value)):
                made.fields[name] = _fixed(c, c.eval(value)) if value else _REQUIRED
                return
        case ast.Assign(targets=[ast.Name(id=name)], value=value) if is_enum and is_free(name) and is_outside(value):
            made.fields[name] = _member_value(c, value, tuple(made.fields.values()))
            return
    c.site.node = line
    raise c.declined("the compiler does not take this line of a class")


def _fixed(c: Compiler, value: Value) -> Value:
    """A class is no part of a path's memory, so what it holds must be the same in every play."""
    if isinstance(value, Instance) or (isinstance(value, Seq) and isinstance(value.items, tuple)):
        for part in children(value):
            _fixed(c, part)
    elif value is not None and not (isinstance(value, Expr) and value.known):
        raise c.declined("the compiler takes only a constant here")
    return value


def _member_value(c: Compiler, node: ast.expr, earlier: tuple[Value, ...]) -> Value:
    if isinstance(node, ast.Call) and not node.args and c.eval(node.func) is _AUTO:
        if not all(is_a(value, "int") for value in earlier):
            raise c.declined("the compiler takes `auto()` only after whole numbers")
        return integer(max((expect.constant_whole(c, value, "this") for value in earlier), default=0) + 1)
    value = _fixed(c, c.eval(node))
    if TRUE in equal_to_each(c, value, earlier):
        raise c.declined("the compiler does not take two names for one member")
    return value


@builtin('namedtuple("Name", "first second")', MODULES["collections"])
def _namedtuple(c: Compiler, name: Value, fields: Value, /) -> Value:
    made = _new_class(c, expect.constant_text(c, name, "the name of a class"), NamedTuple)
    listed = expect.constant(c, fields if is_a(fields, "text") else as_seq(c, fields, "the fields"), "the fields")
    words = listed.replace(",", " ").split() if isinstance(listed, str) else listed
    made.fields = dict.fromkeys(words, _REQUIRED)
    if len(made.fields) < len(words):
        raise c.error("two fields have the same name")
    return Maker((), (made,))


@builtin("replace(record, field=value)", MODULES["dataclasses"])
def _replace(c: Compiler, record: Value, /, **changes: Value) -> Value:
    found = expect.present(c, record)
    if type(found) is not Instance:
        raise expect.wrong(c, "what `replace` copies", "a dataclass", found)
    return Maker((), (found.detail,)).instance(
        c, (), dict(zip(found.detail.fields, found.parts, strict=True)) | changes
    )
