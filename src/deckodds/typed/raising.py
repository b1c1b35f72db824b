"""Compiles `raise`, `assert` and `try`. An error is known by its class alone, and goes straight to its `except`."""

import ast
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from deckodds.typed.classes import Class, python_error, word
from deckodds.typed.core import Core
from deckodds.typed.expressions import choose
from deckodds.typed.flow import Dead, Meeting, Value
from deckodds.typed.kinds import Declined, Kind

Error = str | Class
"""The name of one of Python's, or a class of the model."""


def _class(c: Core, node: ast.expr) -> Error:
    if isinstance(node, ast.Name) and not c.owner(node.id) and python_error(node.id):
        return node.id
    if isinstance(found := c.eval(node).known, Class) and found.sort == "error":
        return found
    raise Declined("this error")


def _is_caught(error: Error, by: Error) -> bool:
    if isinstance(by, Class):
        return isinstance(error, Class) and by in error.line
    return issubclass(
        (error.python if isinstance(error, Class) else python_error(error)) or object, python_error(by) or ()
    )


def _raise(c: Core, node: ast.Raise) -> None:
    if not c.handlers or not node.exc or node.cause:
        raise c.give_up()
    error = _class(c, node.exc.func if isinstance(node.exc, ast.Call) else node.exc)
    if c.catcher(error) and (error == "StopIteration" or (isinstance(error, Class) and error.method("__init__"))):
        raise Declined("this error")
    for argument in getattr(node.exc, "args", ()) if c.catcher(error) else ():
        c.eval(argument)
    raise c.fail(error)


def _assert(c: Core, node: ast.Assert) -> None:
    def fails() -> None:
        if node.msg and c.catcher("AssertionError"):
            c.eval(node.msg)
        raise c.fail("AssertionError")

    choose(c, node.test, lambda: None, fails)


def _try(c: Core, node: ast.Try) -> None:
    if node.finalbody:
        raise Declined("`finally`")
    arms = [(arm, Meeting()) for arm in node.handlers if word(arm.type) != "$uncatchable"]
    caught = [
        (_class(c, each), meeting)
        for arm, meeting in arms
        if arm.type
        for each in getattr(arm.type, "elts", [arm.type])
    ]
    frame, outer, end = c.frame, c.handlers, Meeting()

    def handler(error: Error) -> Meeting | None:
        found = next((meeting for by, meeting in caught if _is_caught(error, by)), None)
        if found and error == "StopIteration" and c.frame.caller is not frame:
            raise Declined("a `StopIteration` that is caught in another function")
        return found

    with suppress(Dead):
        c.handlers = (*outer, handler)
        try:
            c.run(node.body)
        finally:
            c.handlers = outer
        c.run(node.orelse)
        c.go(end)
    for arm, meeting in arms:
        with suppress(Dead):
            c.arrive(meeting)
            if arm.name:
                c.names[c.owner(arm.name), arm.name] = Value(Kind("caught error"))
            c.run(arm.body)
            c.go(end)
    c.arrive(end)


def raised(c: Core, name: Value) -> Value:
    """For the library. Nothing catches what goes wrong with a pile."""
    frame = c.frame
    while frame.caller and frame.caller.in_library:
        frame = frame.caller
    is_mistake = getattr(frame.node, "name", "").lower().startswith(("pile", "card"))
    raise c.fail("" if is_mistake else name.known)


HANDLERS: dict[type, Callable[[Core, Any], Any]] = {ast.Raise: _raise, ast.Assert: _assert, ast.Try: _try}
