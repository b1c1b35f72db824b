"""Defines and calls the model's functions."""

import ast
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from deckodds.typed import recursion, tables
from deckodds.typed.calls import Body, Builtin, Frame, Function, bind, defaults_of, names_in, own_nodes
from deckodds.typed.classes import Class, word
from deckodds.typed.core import Core
from deckodds.typed.flow import UNKNOWN, Dead, Meeting, Value
from deckodds.typed.kinds import Declined, Kind
from deckodds.typed.memory import NOTHING_VALUE

Definition = ast.FunctionDef | ast.Lambda
_DEEPEST_CALL = 60
_FIRST_ADDRESS = 1 << 16
"""A function's word is its number, or the address of an object that starts with that."""
_CACHE_SIZES = {"cache": None, "lru_cache": 128}


def define(c: Core, node: Definition) -> Value:
    """One that uses no name of the functions around it is as good as one at the top level."""
    if cache_size(node):
        c.bind(f"$cache {node.lineno}", c.new_list(c.site, "dict"), c.frame)
        return c.function(node, c.frame)
    used = c.once(("uses", node), lambda: names_in(node))
    owners = {name: owner for name in sorted(used) if (owner := c.owner(name)) and owner.outer}
    defaults = {name: default for name, default in defaults_of(node.args).items() if not _is_literal(default)}
    if not c.frame.in_library and (defaults or (owners and ("kept", node) in c.learnt.choices)):
        return _closure(c, node, owners, defaults)
    return c.function(node, c.frame if owners else c.library_frame if c.frame.in_library else c.module)


def _is_literal(node: ast.expr) -> bool:
    return all(
        isinstance(part, ast.Constant | ast.UnaryOp | ast.unaryop | ast.Tuple | ast.Load) for part in ast.walk(node)
    )


def cache_size(node: Definition) -> int | None:
    match getattr(node, "decorator_list", []):
        case [] | [ast.Name(id="property" | "staticmethod" | "classmethod")]:
            return None
        case [mark] if word(mark) in _CACHE_SIZES:
            given = [*mark.args, *(each.value for each in mark.keywords)] if isinstance(mark, ast.Call) else []
            if len(given) < 2 and (size := getattr(given[0], "value", 0) if given else _CACHE_SIZES[word(mark)]) != 0:
                return size if isinstance(size, int) else 5_000
    raise Declined("this decorator")


def _closure(c: Core, node: Definition, owners: Mapping[str, Frame], defaults: Mapping[str, ast.expr]) -> Value:
    """It takes a copy of each variable, which is right if nothing else goes on to change it or see it change."""
    inside = c.once(("uses inside", node), lambda: names_in(node, with_defaults=False))
    owners = {name: owner for name, owner in owners.items() if name in inside}
    if not all(_may_be_copied(node, name, owner) for name, owner in owners.items()):
        raise Declined("a function that is kept while a variable that it uses may change")
    key = "closure", node, c.frame
    function = c.once(key, lambda: Function(node, c.module, c.number(key), None, frozenset(owners)))
    made = c.new_object(function)
    for name, value in [
        *((f"={name}", c.eval(default)) for name, default in defaults.items()),
        *((name, c.variable(owner, name)) for name, owner in owners.items()),
    ]:
        c.set_field(made, name, value)
    return Value(Kind("function", (), frozenset([function])), made.words)


def _may_be_copied(node: Definition, name: str, owner: Frame) -> bool:
    inside = set(ast.walk(node))
    outside = [part for part in ast.walk(owner.node) if part not in inside]
    changes = any(isinstance(part, ast.Nonlocal) and name in part.names for part in inside)
    uses = [part for part in outside if isinstance(part, ast.Name) and part.id == name]
    stores = [part for part in uses if not isinstance(part.ctx, ast.Load)]
    if owner.closure or any(isinstance(part, ast.Nonlocal) and name in part.names for part in outside):
        return False
    if getattr(node, "name", "") == name or (changes and len(uses) > len(stores)):
        return False
    is_straight = isinstance(owner.node, Definition) and not owner.loops
    return not (stores or changes) or (is_straight and all(store.lineno < node.lineno for store in stores))


def call(c: Core, function: Value, args: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
    function = c.present(function)
    if function.kind.sort == "object":
        return c.library("object__call", function, *args, **keywords)
    if function.kind.sort != "function":
        raise Declined(f"a call of {function.kind}")
    arms = {each.number: partial(_call, c, each, function, args, keywords) for each in function.kind.of}
    if len(arms) == 1:
        return arms.popitem()[1]()
    number = function
    if any(getattr(each, "captured", None) is not None for each in function.kind.of):
        is_number = c.compare("slt", function.word, _FIRST_ADDRESS)
        number = c.branch(
            is_number, lambda: c.integer(function.word), lambda: c.integer(c.load(function.word, 0, "class"))
        )
    return c.switch(number.word, arms)


def _call(
    c: Core, function: Function | Builtin | Class, value: Value, args: Sequence[Value], keywords: Mapping[str, Value]
) -> Value:
    if isinstance(function, Builtin):
        return function.run(*args, **keywords)
    if isinstance(function, Class):
        return c.language.construct(c, function, args, keywords)
    node, outer = function.node, function.frame
    if not keywords and (looked_up := tables.look_up(c, function, args)):
        return looked_up
    if function.is_inner and not outer.active:
        c.learnt.choose(("kept", node))
        raise Declined("an inner function that is kept for later")
    closure = None if function.captured is None else Value(Kind("object", (), frozenset([function])), value.words)
    bound, defaults, rest = bind(node.args, args, keywords)
    for name, default in defaults.items():
        bound[name] = c.field(closure, f"={name}") if closure and not _is_literal(default) else c.fixed(default, outer)
    if node.args.vararg and len(rest) == 1 and rest[0].kind.sort == "spread":
        bound[node.args.vararg.arg] = c.library("tuple", rest[0].parts[0])
    elif node.args.vararg:
        bound[node.args.vararg.arg] = (
            Value(Kind("arguments"), (), UNKNOWN, tuple(rest)) if outer.in_library else c.tuple_of(rest)
        )
    if node.args.kwarg and not c.once(("only passed on", node), lambda: _only_passes_on(node)):
        bound[node.args.kwarg.arg] = c.call(c.language.outside(c, "DICT_OF", True), [bound[node.args.kwarg.arg]])
    if size := cache_size(node):
        c.has_effect()
        if keywords or defaults or _yields(c, node):
            raise Declined("this call of a cached function")
        cache, run = c.variable(outer, f"$cache {node.lineno}"), Builtin(lambda: _run(c, function, bound, closure))
        return c.library("cached", cache, c.tuple_of(args), c.callable(run), c.constant(size))
    return _run(c, function, bound, closure)


def _only_passes_on(node: Definition) -> bool:
    """Whether it does nothing with its `**keywords` but write them so in a call."""
    name = node.args.kwarg and node.args.kwarg.arg
    passed = {part.value for part in ast.walk(node) if isinstance(part, ast.keyword) and not part.arg}
    return all(part in passed for part in ast.walk(node) if isinstance(part, ast.Name) and part.id == name)


def _yields(c: Core, node: Definition) -> bool:
    return bool(
        c.once(("yields", node), lambda: any(isinstance(part, ast.Yield | ast.YieldFrom) for part in own_nodes(node)))
    )


def _run(c: Core, function: Function, bound: Mapping[str, Value], closure: Value | None) -> Value:
    node = function.node
    if ("recursive", node) in c.learnt.choices or (
        function.frame.in_library and getattr(node, "name", "").startswith("apart_")
    ):
        if closure or _yields(c, node):
            raise Declined("recursion in a generator or in a function that is kept")
        return recursion.call(c, function, bound, lambda frame, bound: _inline(c, frame, function, bound, None, None))
    caller: Frame | None = c.frame
    for _ in range(_DEEPEST_CALL):
        if caller and caller.node is node and not function.frame.in_library:
            c.learnt.choose(("recursive", node))
        caller = caller and caller.caller
    if caller:
        raise Declined("so many calls inside calls")
    frame = c.frame_for((*c.site, function), node, function.frame, function.frame.in_library)
    if _yields(c, node):
        return c.lazily(lambda body: _inline(c, frame, function, bound, closure, body))
    return _inline(c, frame, function, bound, closure, None)


def _inline(
    c: Core, frame: Frame, function: Function, bound: Mapping[str, Value], closure: Value | None, consumer: Body | None
) -> Value:
    if frame.active:
        raise Declined("a call that runs into itself")
    frame.returns, frame.loops, frame.consumer, frame.owner, frame.closure = (
        Meeting(),
        [],
        consumer,
        function.owner,
        closure,
    )
    frame.local |= function.captured or set()
    with c.entered(frame):
        with suppress(Dead):
            taken = {name: c.field(closure, name) for name in sorted(function.captured or ()) if closure}
            for name, value in (taken | dict(bound)).items():
                if name in frame.changed:
                    c.assign((frame, name), None, value)
                else:
                    c.names[frame, name] = value
            if isinstance(function.node, ast.Lambda):
                raise c.go(frame.returns, c.eval(function.node.body))
            c.run(function.node.body)
            c.go(frame.returns, NOTHING_VALUE)
        result: Value = c.arrive(frame.returns)
    return result
