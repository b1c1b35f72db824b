"""Attributes and methods: of the model's own classes, and of cards and piles."""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from deckodds.ir.poker import CATEGORY_STEP
from deckodds.plain.facts import Sought
from deckodds.typed import texts
from deckodds.typed.calls import Builtin
from deckodds.typed.classes import Class, word
from deckodds.typed.core import Core
from deckodds.typed.flow import Value, parts
from deckodds.typed.kinds import Declined, Kind
from deckodds.typed.memory import CATEGORY


def construct(c: Core, of: Class, args: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
    if of.sort == "member" and len(args) == 1 and not keywords:
        return c.library("member_with", c.callable(of), args[0])
    if of.sort == "tuple":
        return c.tuple_of(list(_filled(c, of, args, keywords).values()), of)
    if of.sort != "object":
        raise Declined(f"`{of.name}` here")
    maker = next((each for each in of.line if each.options is not None or "__init__" in each.methods), None)
    made = new(c, of)
    if maker and "__init__" in maker.methods:
        if maker.options is not None:
            raise Declined("a dataclass with `__init__`")
        c.call(method(c, made, "__init__"), args, keywords)
    else:
        for name, value in _filled(c, maker or of, args, keywords).items():
            c.set_field(made, name, value)
        if maker and of.method("__post_init__"):
            c.call(method(c, made, "__post_init__"))
    return made


def new(c: Core, of: Class) -> Value:
    """An object has a copy of each constant of its class that some object sets for itself."""
    made = c.new_object(of)
    for name in dict.fromkeys(name for each in of.line for name in each.constants if _is_set(c, name)):
        c.set_field(made, name, _of_class(c, of, name))
    return made


def _is_set(c: Core, name: str) -> bool:
    def names() -> set[str]:
        nodes = list(ast.walk(c.given.tree))
        fields = (
            line.target
            for node in nodes
            if isinstance(node, ast.ClassDef) and node.decorator_list
            for line in node.body
            if isinstance(line, ast.AnnAssign) and word(line.annotation) == "$object"
        )
        return {
            *map(word, fields),
            *(node.attr for node in nodes if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)),
        }

    return name in c.once("attributes set", names)


def _filled(c: Core, of: Class, args: Sequence[Value], keywords: Mapping[str, Value]) -> dict[str, Value]:
    given = dict(zip(of.fields, args, strict=False))
    if len(args) > len(of.fields) or keywords.keys() - of.fields.keys() or keywords.keys() & given.keys():
        raise Declined("these arguments")
    given |= keywords
    return {name: given.get(name) or _default(c, default) for name, default in of.fields.items()}


def _default(c: Core, node: ast.expr | None) -> Value:
    is_field = isinstance(node, ast.Call) and word(node) == "field"
    options = {each.arg: each.value for each in getattr(node, "keywords", ())} if is_field else {"default": node}
    if factory := options.get("default_factory"):
        with c.inside(c.frame, factory):
            return c.call(c.fixed(factory, c.module))
    if not (default := options.get("default")):
        raise Declined("these arguments")
    return c.fixed(default, c.module)


def replaced(c: Core, old: Value, /, **changes: Value) -> Value:
    """`dataclasses.replace`, or `_replace` of a named tuple."""
    old = c.present(old)
    if len(classes := classes_of(old)) != 1 or not classes[0].fields:
        raise Declined(f"`replace` of {old.kind}")
    return construct(c, classes[0], (), {name: attribute(c, old, name) for name in classes[0].fields} | changes)


def classes_of(owner: Value) -> list[Class]:
    of = owner.kind.of
    return (
        sorted(of, key=lambda each: each.number)
        if owner.kind.sort == "object"
        else [of]
        if isinstance(of, Class)
        else []
    )


def is_record(value: Value) -> bool:
    return value.kind.sort == "object" and classes_of(value)[0].sort == "record"


def has_method(owner: Value, name: str) -> bool:
    return any(of.method(name) for of in classes_of(owner))


def by_class(c: Core, owner: Value, told_by: Callable[[Class], Any], arm: Callable[[Value, Any], Value]) -> Value:
    """Each class that the owner may have gets its own arm, unless the same is found for all."""
    found = {of: told_by(of) for of in classes_of(owner)}
    if len(set(found.values())) == 1:
        return arm(owner, found.popitem()[1])
    narrowed = {of: replace(owner, kind=replace(owner.kind, of=frozenset([of]))) for of in found}
    return c.switch(c.load(owner.word, 0, "class"), {of.number: partial(arm, narrowed[of], found[of]) for of in found})


def _class_of(c: Core, owner: Value) -> Value:
    return by_class(c, owner, lambda of: of, lambda _, of: c.callable(of))


def method(c: Core, owner: Value, name: str, above: Class | None = None) -> Value:
    """Bound to its owner. `above` is where `super()` starts to look."""

    def own(args: Sequence[Value], keywords: Mapping[str, Value], self: Value, found: Any) -> Value:
        if not found:
            return c.call(_data(c, self, name), args, keywords)
        function, mark = c.function(found[1], c.module, found[0]), found[2]
        if mark == "property":
            return c.call(c.call(function, [self]), args, keywords)
        first = [_class_of(c, self)] if mark == "classmethod" else [] if mark else [self]
        return c.call(function, [*first, *args], keywords)

    def bound(*args: Value, **keywords: Value) -> Value:
        sort = owner.kind.sort
        if has_method(owner, name):
            return by_class(c, owner, lambda of: (above or of).method(name), partial(own, args, keywords))
        if is_record(owner) and name in ("get", "_contains"):
            return _in_record(c, owner, name, *args)
        if sort in ("object", "function") or any(name in of.fields for of in classes_of(owner)):
            return c.call(attribute(c, owner, name), args, keywords)
        if sort in ("text", "mixed") and not keywords:
            return texts.method(c, c.narrowed(owner, "text"), name, args)
        if sort == "tuple" and name == "_replace" and not args:
            return replaced(c, owner, **keywords)
        if sort == "tuple":
            return c.library(
                f"list_{name}" if name in ("index", "count") else f"tuple_{name}", c.library("tuple", owner), *args
            )
        return c.call(c.language.outside(c, f".{c.method_name(owner, name)}", True), [owner, *args], keywords)

    return c.callable(Builtin(bound))


def _in_record(c: Core, record: Value, name: str, key: Value, default: Value | None = None) -> Value:
    has = c.has_field(record, record_key(key))
    if name != "get":
        return c.boolean(has)
    found: Value = c.branch(has, lambda: c.field(record, key.known), lambda: default or c.constant(None))
    return found


def record_key(key: Value) -> str:
    if not isinstance(key.known, str):
        raise Declined("a key that is known only in play, in a dict whose values differ in type")
    return key.known


def own_text(c: Core, value: Value) -> Value | None:
    """What `str` gives for a value of a class of the model, where that can be told."""
    for name in ("__str__", "__repr__")[: 1 if value.kind.sort == "member" else 2]:
        if has_method(value, name):
            is_sure = all(
                of.method(name) and (name == "__str__" or of.options is None or name in of.methods)
                for of in classes_of(value)
            )
            return c.present(c.call(method(c, value, name))) if is_sure else None
    return None


def attribute(c: Core, owner: Value, name: str) -> Value:
    sort, classes = owner.kind.sort, classes_of(owner)
    if sort in ("card", "pile"):
        return card_attribute(c, owner, name) if sort == "card" else column(c, owner, name)
    if sort == "function":
        return _of_function(c, owner, name)
    if sort == "hand" and name == "category":
        return Value(CATEGORY, (c.op(f"sdiv i64 {owner.word}, {CATEGORY_STEP}"),))
    if sort in ("int", "ratio") and name in ("numerator", "denominator"):
        return list(parts(c.call(c.language.outside(c, "PARTS", True), [owner])))[name == "denominator"]
    if is_record(owner):
        raise Declined(f"`{name}` of a dict whose values differ in type")
    marks = {found[2] if (found := of.method(name)) else None for of in classes}
    if not classes or not marks & {None, "property"}:
        return method(c, owner, name)

    def read(self: Value, found: Any) -> Value:
        return c.call(c.function(found[1], c.module, found[0]), [self]) if found else _data(c, self, name)

    if marks - {None, "property"}:
        raise Declined(f"`{name}`, which is a method in only some classes here")
    return by_class(c, owner, lambda of: of.method(name), read)


def _data(c: Core, owner: Value, name: str) -> Value:
    sort, of = owner.kind.sort, classes_of(owner)[0]
    if sort == "tuple" and name in of.fields:
        return list(parts(owner))[list(of.fields).index(name)]
    if sort == "member" and any(name in member for member in of.members.values()):
        return c.tabled(owner, of.members.values(), lambda member: member[name])
    if sort == "object" and _is_set(c, name):
        return c.field(owner, name)
    if sort != "object" and not of.holder(name):
        return method(c, owner, name)
    return by_class(
        c,
        owner,
        lambda each: each.holder(name),
        lambda self, holder: _of_class(c, holder, name) if holder else c.field(self, name),
    )


def _of_function(c: Core, owner: Value, name: str) -> Value:
    (first, *others) = owner.kind.of
    if not others and (builtin := getattr(getattr(first, "node", None), "name", getattr(first, "name", ""))) in (
        "dict",
        "str",
        "itertools_chain",
    ):
        if builtin == "str":
            return c.callable(Builtin(lambda text, *args: texts.method(c, c.narrowed(text, "text"), name, args)))
        return c.language.outside(c, f"{builtin}.{name}", True)
    if not all(isinstance(each, Class) for each in owner.kind.of):
        raise Declined(f"`{name}` of a function")
    return c.switch(owner.word, {of.number: partial(_of_class, c, of, name) for of in owner.kind.of})


def _of_class(c: Core, of: Class, name: str) -> Value:
    if name in of.members:
        return Value(Kind("member", (), of), (str(list(of.members).index(name)),))
    if found := of.method(name):
        function = c.function(found[1], c.module, found[0])
        if found[2] == "classmethod":
            return c.callable(Builtin(lambda *args, **keywords: c.call(function, [c.callable(of), *args], keywords)))
        return function
    if (holder := of.holder(name)) and ("settled", c.module, f"{holder.name}.{name}") in c.learnt.facts:
        value = c.module_value(f"{holder.name}.{name}")
    elif (
        holder
        and (node := holder.constants[name])
        and not any(isinstance(part, ast.Name) and part.id[0] != "$" for part in ast.walk(node))
    ):
        value = c.fixed(node, c.module)
    else:
        raise Declined(f"`{name}` of a class")
    if value.kind.sort == "function":
        raise Declined("a function that is a class's constant")
    return value


def card_values(c: Core, name: str) -> list[Any]:
    """The attribute of each card, or what a card that lacks it has."""
    c.facts[Sought(name, None, c.text.place(c.line))] = 1
    held = [card.get(name) for card in c.cards]
    sample = next((value for value in held if value is not None), None)
    missing = False if isinstance(sample, bool) else () if isinstance(sample, tuple) else None
    return [missing if value is None else value for value in held]


def card_attribute(c: Core, card: Value, name: str) -> Value:
    values = card_values(c, name)
    if not any(isinstance(value, tuple) for value in values):
        if all(value is None for value in values):
            raise c.give_up()
        return c.tabled(card, values, lambda value: value)
    longest = max(map(len, values))
    padded = c.tabled(card, values, lambda tags: (len(tags), (*tags, *[""] * (1 + longest - len(tags)))))
    return c.library("unpadded", *parts(padded))


def column(c: Core, pile: Value, name: str) -> Value:
    def has(card: Value) -> Value:
        return c.tabled(card, c.cards, lambda each: each.get(name) is not None)

    read = c.callable(Builtin(lambda card: card_attribute(c, card, name)))
    everywhere = all(card.get(name) is not None for card in c.cards)
    return c.library("pile__column", pile, read, c.constant(None) if everywhere else c.callable(Builtin(has)))
