"""Compiles a whole model, from where its opening lines left off."""

import ast
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from deckodds.errors import InputError
from deckodds.model_text import ModelText
from deckodds.plain.facts import Made, Opening
from deckodds.plain.library import Category
from deckodds.plain.modules import MOST_TURNS
from deckodds.plain.rewrite import Rewriter
from deckodds.plain.scopes import bound_names
from deckodds.typed import asking, builtins, comprehensions, expressions, objects, piles, runtime, statements, tables
from deckodds.typed.calls import own_nodes
from deckodds.typed.classes import Class, read_class
from deckodds.typed.core import Core, Language
from deckodds.typed.flow import Dead, Value
from deckodds.typed.kinds import DICTS, Declined, Kind, Knowledge

_MOST_PASSES = 60
_MOST_STEPS = 200_000_000
"""Of all the loops over a `range` in one play."""
_UNKNOWN = Value(Kind("unknown"))


class Program(NamedTuple):
    text: str
    """For LLVM."""
    legend: asking.Legend
    facts: dict[Any, int]
    """The cards that it makes and looks for, as the plain engine would tally them."""


def compile_model(text: ModelText, opening: Opening, params: Mapping[str, Any], met: Mapping[Any, int]) -> Program:
    """`met` is the tally of some plain plays, for the cards that they made. An error's code is "declined"."""
    tree = ModelText("\n".join(text.lines), text.file).tree
    rest = set(tree.body[opening.lines :])
    rewriter = Rewriter(text, tree, narrated=False)
    rewriter.keeps_classes = False
    lines = [(line in rest, rewriter.visit(line)) for line in list(tree.body)]
    later = [part for is_later, new in lines if is_later for part in (new if isinstance(new, list) else [new])]
    tree.body = [part for _, new in lines for part in (new if isinstance(new, list) else [new])]
    ast.fix_missing_locations(tree)
    handlers = expressions.HANDLERS | comprehensions.HANDLERS | statements.HANDLERS
    language, learnt = (
        Language(handlers, builtins.outside, objects.construct, tables.look_up, builtins.library_functions()),
        Knowledge(),
    )
    for _ in range(_MOST_PASSES):
        learnt.changed = False
        c = Core(learnt, language, text, tree)
        c.constants, c.params = rewriter.constants, params
        try:
            if opening.classes_changed:
                raise Declined("a change to a class")
            for key in (key for key in met if isinstance(key, Made) and not key.spare):
                piles.card(c, key.card)
            _play(c, tree, opening, later)
        except (Declined, RecursionError) as declined:
            what = declined.args[0] if isinstance(declined, Declined) else "so deep a nesting"
            raise InputError(f"the compiler does not take {what}", text.place(c.line), code="declined") from None
        if not learnt.changed:
            return Program(_assembled(c), asking.Legend(c.asks, c.texts, c.cards), c.facts)
    raise InputError("the compiler cannot settle the types of this model", text.place(tree), code="declined")


def _play(c: Core, tree: ast.Module, opening: Opening, later: list[ast.stmt]) -> None:
    declared = _declared(c, tree)
    opener = _Opener(c, tree, opening, declared)
    values = {name: opener.value(each) for name, each in opening.names.items() if name not in declared} | declared
    shared, varying = c.once("varying", lambda: _set_in_play(tree, later))
    varying = varying - {name for name in declared if name not in c.module.changed}
    c.names |= {(c.module, name): value for name, value in values.items() if name not in varying}
    c.is_playing = True
    c.lines.append(runtime.AFTER_OPENING)
    tables.work_out(c)
    c.lines.append(runtime.BEFORE_PLAY)
    c.set(c.slot("turns"), MOST_TURNS)
    c.set(c.slot("steps"), _MOST_STEPS)
    for name in c.module.local | shared:
        c.mark((c.module, name), 0)
    with suppress(Dead):
        for name, value in values.items():
            if name in varying and value.words:
                c.assign((c.module, name), None, value)
        asking.begin_play(c)
        c.run(later)
        c.give_up("played")


def _set_in_play(tree: ast.Module, later: list[ast.stmt]) -> tuple[set[str], set[str]]:
    """The names of the top level that functions declare `global`, and all that a play may set."""
    shared = {name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names}
    return shared, shared | set(bound_names(own_nodes(ast.Module(later, []))))


def _declared(c: Core, tree: ast.Module) -> dict[str, Value]:
    """The classes, imports and functions of the top level. Only a function's name may be bound twice."""
    found: dict[str, Value] = {}
    classes: dict[str, Class] = {}
    for line in tree.body:
        c.line, names = line, {}
        if isinstance(line, ast.Import):
            names = {alias.asname or alias.name: Value(expressions.MODULE, (), alias.name) for alias in line.names}
        elif isinstance(line, ast.ImportFrom):
            if line.names[0].name == "*":
                raise Declined("`import *`")
            names = {alias.asname or alias.name: _imported(c, f"{line.module}.{alias.name}") for alias in line.names}
        elif isinstance(line, ast.ClassDef):
            classes[line.name] = c.once(line, lambda line=line: read_class(line, c.number(line), classes))  # type: ignore[misc]
            names = {line.name: c.callable(classes[line.name])}
        elif isinstance(line, ast.FunctionDef) and line.name not in c.module.changed:
            names = {line.name: _UNKNOWN if line.decorator_list else c.function(line, c.module)}
        if names.keys() & c.module.changed:
            raise Declined("a class or import whose name is set again")
        found |= names
    return found


def _imported(c: Core, name: str) -> Value:
    try:
        return builtins.outside(c, name, False)
    except Declined:
        return _UNKNOWN


class _Opener:
    """Builds the values that `plain.opening` describes."""

    def __init__(self, c: Core, tree: ast.Module, opening: Opening, declared: Mapping[str, Value]) -> None:
        self.c, self.things = c, opening.things
        self.classes = {name: value.known for name, value in declared.items() if isinstance(value.known, Class)}
        self.functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.Lambda)]
        self.made: dict[int, Value] = {}
        self._open: list[int] = []

    def value(self, described: Any) -> Value:
        """One that cannot be built is declined only if a play uses it."""
        try:
            return self._built(described)
        except Declined:
            self.made = self.made | dict.fromkeys(self._open, _UNKNOWN)
            self._open.clear()
            return _UNKNOWN

    def _class(self, name: str) -> Class:
        if name not in self.classes:
            raise Declined
        return self.classes[name]

    def _built(self, described: Any) -> Value:
        c = self.c
        match described:
            case ("card", card):
                return piles.card(c, card)
            case ("category", name):
                return c.constant(Category(name))
            case ("member", of, name):
                return objects.attribute(c, c.callable(self._class(of)), name)
            case ("tuple", of, items):
                return c.tuple_of(list(map(self._built, items)), None if of == "tuple" else self._class(of))
            case ("function", name, line):
                nodes = [f for f in self.functions if (getattr(f, "name", "<lambda>"), f.lineno) == (name, line)]
                if len(nodes) == 1 and not nodes[0].args.defaults and not any(nodes[0].args.kw_defaults):
                    return c.function(nodes[0], c.module)
            case ("thing", number):
                if number not in self.made:
                    self.made[number] = _UNKNOWN  # Only an object may hold itself.
                    self._open.append(number)
                    self.made[number] = self._thing(number, self.things[number])
                    self._open.pop()
                return c.held(self.made[number])
            case tuple():
                pass
            case _:
                return c.constant(described)
        raise Declined

    def _thing(self, number: int, described: Any) -> Value:
        c, key = self.c, ("thing", number)
        match described:
            case ("pile", cards, cuts):
                pile = piles.pile_of(c, cards)
                if cuts:
                    c.store(pile.word, 3, "field", c.list_of("cuts", list(map(c.constant, cuts))).word)
                return pile
            case ("object", of, fields):
                self.made[number] = objects.new(c, self._class(of))
                for name, value in fields.items():
                    c.set_field(self.made[number], name, self._built(value))
                return self.made[number]
            case (sort, pairs) if sort in DICTS:
                return expressions.dict_of(c, key, sort, [(self._built(k), self._built(v)) for k, v in pairs])
            case (sort, items):
                return c.list_of(key, list(map(self._built, items)), sort)
        raise Declined


def _assembled(c: Core) -> str:
    constants = (
        f"{name} = private constant [{len(t)} x i64] [{', '.join(f'i64 {x}' for x in t)}]"
        for t, name in c.tables.items()
    )
    slots = (f"{name} = alloca i64" for name in c.slots.values())
    rooms = (f"%room{n} = alloca [{words} x i64]" for n, words in enumerate(c.rooms))
    head = "define i64 @play(ptr %space, ptr %unused, ptr %limit) {"
    return "\n".join(
        [runtime.TEXT, *constants, head, *slots, *rooms, runtime.BEFORE_OPENING, *c.lines, runtime.AFTER_PLAY, "}"]
    )
