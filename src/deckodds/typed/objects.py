"""Attributes and methods: of the model's own classes, and of cards, texts and piles."""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from deckodds.ir.poker import CATEGORY_STEP
from deckodds.plain.facts import Sought
from deckodds.typed.calls import Builtin
from deckodds.typed.classes import Class, word
from deckodds.typed.core import Core
from deckodds.typed.flow import UNKNOWN, Value, parts
from deckodds.typed.kinds import Declined, Kind
from deckodds.typed.memory import CATEGORY

_TEXT_METHODS = (
    "capitalize count endswith find index isalpha isdigit islower isupper lower replace startswith strip title upper"
)


def construct(c: Core, of: Class, args: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
    if of.sort == "member":
        raise Declined("a call of an enum")
    maker = next((each for each in of.line if each.options is not None or "__init__" in each.methods), None)
    if of.sort == "tuple":
        return c.tuple_of(list(_filled(c, of, args, keywords).values()), of)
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
    """Each object has a copy of its class's constants."""
    made = c.new_object(of)
    for each in reversed(of.line):
        for name, node in each.constants.items():
            c.set_field(made, name, c.fixed(node, c.module))
    return made


def _filled(c: Core, of: Class, args: Sequence[Value], keywords: Mapping[str, Value]) -> dict[str, Value]:
    given = dict(zip(of.fields, args, strict=False))
    if len(args) > len(of.fields) or keywords.keys() - of.fields.keys() or keywords.keys() & given.keys():
        raise Declined("these arguments")
    given |= keywords
    return {name: given.get(name) or _default(c, default) for name, default in of.fields.items()}


def _default(c: Core, node: ast.expr | None) -> Value:
    options = (
        {each.arg: each.value for each in node.keywords}
        if isinstance(node, ast.Call) and word(node) == "field"
        else {"default": node}
    )
    if factory := options.get("default_factory"):
        with c.inside(c.frame, factory):
            return c.call(c.fixed(factory, c.module))
    if not (default := options.get("default")):
        raise Declined("these arguments")
    return c.fixed(default, c.module)


def _classes(owner: Value) -> list[Class]:
    of = owner.kind.of
    return list(of) if owner.kind.sort == "object" else [of] if isinstance(of, Class) else []


def _by_class(
    c: Core, owner: Value, name: str, use: Callable[[Value, Value, str], Value], above: Class | None = None
) -> Value:
    """Each class that the owner may have gets its own arm, unless all share the method."""
    found = {of: (above or of).method(name) for of in _classes(owner)}
    if None in found.values():
        raise Declined(f"`{name}`, which not every class here has")

    def arm(of: Class, self: Value) -> Value:
        defined, node, mark = found[of] or ()  # type: ignore[misc]
        return use(c.function(node, c.module, defined), self, mark)

    if len(set(found.values())) == 1:
        return arm(next(iter(found)), owner)
    narrowed = {of: replace(owner, kind=replace(owner.kind, of=frozenset([of]))) for of in found}
    arms = {of.number: lambda of=of: arm(of, narrowed[of]) for of in found}
    return c.switch(c.load(owner.word, 0, "field"), arms)


def method(c: Core, owner: Value, name: str, above: Class | None = None) -> Value:
    """Bound to its owner."""

    def bound(*args: Value, **keywords: Value) -> Value:
        if any(of.method(name) for of in _classes(owner)):

            def use(function: Value, self: Value, mark: str) -> Value:
                if mark == "property":
                    return c.call(c.call(function, [self]), args, keywords)
                return c.call(function, args if mark else [self, *args], keywords)

            return _by_class(c, owner, name, use, above)
        if owner.kind.sort == "object" and _classes(owner)[0].sort == "record" and name == "get":
            return c.field(owner, record_key(owner, args[0]))
        if owner.kind.sort in ("object", "function") or (_classes(owner) and name in _classes(owner)[0].fields):
            return c.call(attribute(c, owner, name), args, keywords)
        if owner.kind.sort == "text" and name in _TEXT_METHODS.split() and not keywords:
            fixed = [known(arg) for arg in args]
            return of_text(c, owner, lambda text: getattr(text, name)(*fixed))
        if owner.kind.sort == "tuple":
            return c.library(
                f"list_{name}" if name in ("index", "count") else f"tuple_{name}", c.library("tuple", owner), *args
            )
        return c.language.outside(c, f".{c.method_name(owner, name)}", True).known.run(owner, *args, **keywords)  # type: ignore[no-any-return]

    return c.callable(Builtin(bound))


def known(value: Value) -> Any:
    if value.known is UNKNOWN or not value.words:
        raise Declined("an argument that is known only in play here")
    return value.known


def of_text(c: Core, text: Value, function: Callable[[str], Any]) -> Value:
    """New texts are made only from those that the model or its cards hold, so there is an end to them."""
    made: set[str] = c.once("made texts", set)

    def entry(each: str) -> Any:
        result = function(each)
        if isinstance(result, str) and result not in c.learnt.facts["texts"]:
            if each in made:
                raise LookupError
            made.add(result)
        return result

    if text.known is UNKNOWN:
        return c.tabled(text, c.texts, entry)
    try:
        return c.constant(function(text.known))
    except (ValueError, LookupError):
        raise c.give_up() from None


def record_key(owner: Value, key: Value) -> str:
    if known(key) not in _classes(owner)[0].fields:
        raise Declined("a new key in a dict whose values differ in type")
    return str(key.known)


def attribute(c: Core, owner: Value, name: str) -> Value:
    sort, classes = owner.kind.sort, _classes(owner)
    if sort in ("card", "pile"):
        return card_attribute(c, owner, name) if sort == "card" else column(c, owner, name)
    if isinstance(owner.known, Class):
        return _of_class(c, owner.known, name)
    if marks := {found[2] for of in classes if (found := of.method(name))}:
        if marks == {"property"}:
            return _by_class(c, owner, name, lambda function, self, _: c.call(function, [self]))
        return method(c, owner, name)
    if sort == "object" and classes[0].sort != "record":
        return c.field(owner, name)
    if sort == "tuple" and classes and name in classes[0].fields:
        return list(parts(owner))[list(classes[0].fields).index(name)]
    if sort == "member" and name in ("name", "value"):
        return c.tabled(
            owner,
            enumerate(classes[0].fields, 1),
            lambda pair: pair[1] if name == "name" else _value(c, classes[0], *pair),
        )
    if sort == "hand" and name == "category":
        return Value(CATEGORY, (c.op(f"sdiv i64 {owner.word}, {CATEGORY_STEP}"),))
    if sort == "object":
        raise Declined(f"`{name}` of this dict")
    return method(c, owner, name)


def _value(c: Core, of: Class, number: int, name: str) -> Any:
    if len({word(node) == "auto" for node in of.fields.values()}) > 1:
        raise Declined("an enum with both `auto()` and values")
    node = of.fields[name]
    return number if not node or word(node) == "auto" else known(c.fixed(node, c.module))


def _of_class(c: Core, of: Class, name: str) -> Value:
    if of.sort == "member" and name in of.fields:
        return Value(Kind("member", (), of), (str(list(of.fields).index(name)),))
    if found := of.method(name):
        return c.function(found[1], c.module, found[0])
    if not (node := of.constant(name)):
        raise Declined(f"`{name}` of a class")
    return c.fixed(node, c.module)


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
    return c.library("card_tags", *parts(padded))


def column(c: Core, pile: Value, name: str) -> Value:
    def has(card: Value) -> Value:
        return c.tabled(card, c.cards, lambda each: each.get(name) is not None)

    read = c.callable(Builtin(lambda card: card_attribute(c, card, name)))
    everywhere = all(card.get(name) is not None for card in c.cards)
    return c.library("pile__column", pile, read, c.constant(None) if everywhere else c.callable(Builtin(has)))
