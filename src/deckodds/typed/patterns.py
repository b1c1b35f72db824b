"""Compiles `match`."""

import ast
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from deckodds.typed import objects
from deckodds.typed.classes import Class
from deckodds.typed.comparisons import equal, identical, is_none, negated, truth
from deckodds.typed.core import Core
from deckodds.typed.expressions import subscript, test
from deckodds.typed.flow import Dead, Meeting, Value
from deckodds.typed.kinds import HIDDEN, LARGEST, Declined, Kind

_SORTS = {
    "int": ("int", "bool"),
    "str": ("text", "category"),
    "list": ("list",),
    "tuple": ("tuple", "seq"),
    "set": ("set",),
    "Pile": ("pile",),
    "Card": ("card",),
}
"""Those that are instances of each of Python's classes."""


def _match(c: Core, node: ast.Match) -> None:
    subject, end = c.held(c.eval(node.subject)), Meeting()
    with suppress(Dead):
        for case in node.cases:
            missed = Meeting()
            with suppress(Dead):
                _pattern(c, case.pattern, subject, missed)
                test(c, case.guard or ast.Constant(True), fits := Meeting(), missed)
                c.arrive(fits)
                c.run(case.body)
                c.go(end)
            c.arrive(missed)
        c.go(end)
    c.arrive(end)


def _unless(c: Core, holds: str, missed: Meeting) -> None:
    c.fork(holds, fits := Meeting(), missed)
    c.arrive(fits)


def _pattern(c: Core, pattern: ast.pattern, value: Value, missed: Meeting) -> None:
    with c.inside(c.frame, pattern):
        match pattern:
            case ast.MatchValue():
                _unless(c, equal(c, value, c.eval(pattern.value)), missed)
            case ast.MatchSingleton():
                _unless(c, identical(c, value, c.constant(pattern.value)), missed)
            case ast.MatchAs():
                if pattern.pattern:
                    _pattern(c, pattern.pattern, value, missed)
                if pattern.name:
                    c.bind(pattern.name, value)
            case ast.MatchOr():
                _alternatives(c, pattern, value, missed)
            case ast.MatchSequence() if value.kind.sort in ("tuple", "list", "seq", "deque", "nothing"):
                _unless(c, negated(c, is_none(c, value)), missed)
                _sequence(c, pattern.patterns, c.present(value), missed)
            case ast.MatchClass():
                _instance(c, pattern, value, missed)
            case _:
                raise Declined("this pattern")


def _alternatives(c: Core, pattern: ast.MatchOr, value: Value, missed: Meeting) -> None:
    fits = Meeting()
    with suppress(Dead):
        for each in pattern.patterns:
            other = Meeting()
            with suppress(Dead):
                _pattern(c, each, value, other)
                c.go(fits)
            c.arrive(other)
        c.go(missed)
    c.arrive(fits)


def _sequence(c: Core, patterns: list[ast.pattern], items: Value, missed: Meeting) -> None:
    star = next((at for at, each in enumerate(patterns) if isinstance(each, ast.MatchStar)), None)
    length = len(items.kind.items) if items.kind.sort == "tuple" else c.length(items)
    _unless(c, c.compare("eq" if star is None else "sge", length, len(patterns) - (star is not None)), missed)
    for at, each in enumerate(patterns):
        with c.inside(c.frame, each):
            if not isinstance(each, ast.MatchStar):
                _pattern(
                    c,
                    each,
                    subscript(c, items, c.constant(at if star is None or at < star else at - len(patterns))),
                    missed,
                )
            elif each.name:
                ends = map(c.constant, (at, at + 1 - len(patterns) or None, None))
                c.bind(each.name, c.library("list__slice", c.library("list", items), *ends))


def _instance(c: Core, pattern: ast.MatchClass, value: Value, missed: Meeting) -> None:
    of = c.eval(pattern.cls)
    _unless(c, truth(c, is_instance(c, value, of)), missed)
    value = c.present(value)
    if isinstance(of.known, Class) and value.kind.sort == "object":
        fitting = frozenset(each for each in value.kind.of if of.known in each.line)
        value = Value(Kind("object", (), fitting), value.words)
    fields = list(getattr(of.known, "fields", ()))
    if len(pattern.patterns) > len(fields):
        raise Declined("this pattern")
    for name, each in [
        *zip(fields, pattern.patterns, strict=False),
        *zip(pattern.kwd_attrs, pattern.kwd_patterns, strict=True),
    ]:
        with c.inside(c.frame, each):
            _pattern(c, each, objects.attribute(c, value, name), missed)


def is_instance(c: Core, value: Value, of: Value, /) -> Value:
    def of_sure(sure: Value, of: Value) -> Value:
        sort, wanted = sure.kind.sort, of.known
        if isinstance(wanted, Class):
            if not objects.classes_of(sure):
                return c.constant(False)
            return objects.by_class(c, sure, lambda each: wanted in each.line, lambda _, fits: c.constant(fits))
        is_pythons = not hasattr(wanted, "frame") or wanted.frame.in_library
        name = getattr(getattr(wanted, "node", wanted), "name", "")
        if not is_pythons or name not in _SORTS or sort in ("ratio", "member", "iterator", *HIDDEN):
            raise Declined("this `isinstance`")
        if sort == "mixed" and name in ("int", "str"):
            return c.boolean(c.compare("slt" if name == "int" else "sge", sure.word, LARGEST))
        return c.constant(sort in _SORTS[name])

    def of_any(sure: Value, choices: list[Value]) -> Value:
        first = of_sure(sure, choices[0])
        return (
            c.branch(truth(c, first), lambda: c.constant(True), lambda: of_any(sure, choices[1:]))
            if choices[1:]
            else first
        )

    choices = list(of.parts) or [of]
    found: Value = c.branch(
        is_none(c, value), lambda: c.constant(False), lambda: of_any(Value(value.kind.sure, value.words), choices)
    )
    return found


HANDLERS: dict[type, Callable[[Core, Any], Any]] = {ast.Match: _match}
