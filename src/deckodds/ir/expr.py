"""Expressions: a graph of pure, total operations over variables that are each set once.

Equal expressions are one object, so `is` compares them. No operation fails: whatever could go wrong is a `Check`
statement, so an engine may evaluate an expression earlier than the model does, on a path that never uses it, or not
at all. `operations.py` defines every operation, and `build.py` makes them. Graphs can be thousands of nodes deep, so
walk them with `walk`, never by recursion.
"""

import itertools
import threading
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from deckodds.control import keep_time
from deckodds.ir.types import Type, Value

_serials = itertools.count(1)
_interned: "WeakValueDictionary[tuple[Any, ...], Expr]" = WeakValueDictionary()
_interning = threading.Lock()


@dataclass(frozen=True, slots=True)
class Variable:
    """What is known about a variable before any play."""

    name: str = ""
    size: int | None = None
    """The number of cards in a pile, where every play agrees."""


class Expr:
    __slots__ = ("__weakref__", "args", "born", "data", "op", "serial", "type")

    def __init__(self, op: str, type: Type, args: "tuple[Expr, ...]", data: Any) -> None:
        self.op = op
        self.type = type
        self.args = args
        self.data = data
        """The value of a "const", the `Variable` of a "var", or an operation's fixed part, such as a table by kind."""
        self.serial = next(_serials)
        self.born: int = self.serial if op == "var" else max([arg.born for arg in args], default=0)
        """The serial of the newest variable below: the order in which operands become known."""

    @property
    def known(self) -> bool:
        return self.op == "const"

    def __repr__(self) -> str:
        return f"<{self.op} {self.data!r}>" if self.known else f"<{self.op} #{self.serial}: {self.type}>"


def node(op: str, type: Type, args: tuple[Expr, ...] = (), data: Any = None) -> Expr:
    """The one expression with these parts, unsimplified."""
    keep_time()  # Whatever builds expressions for long passes through here.
    key = (op, type, args, data)
    if (found := _interned.get(key)) is None:
        with _interning:
            found = _interned.setdefault(key, Expr(op, type, args, data))
    return found


def const(value: Value, type: Type) -> Expr:
    return node("const", type, (), value)


def var(type: Type, name: str = "", size: int | None = None) -> Expr:
    """A new variable, unlike every other."""
    return Expr("var", type, (), Variable(name, size))


def walk(roots: Iterable[Expr], skip: Container[Expr] = ()) -> Iterator[Expr]:
    """Every expression under the roots, once, operands first. Those in `skip` are neither given nor entered."""
    seen: set[Expr] = set()
    stack: list[tuple[Expr | None, Iterator[Expr]]] = [(None, iter(roots))]
    while stack:
        parent, children = stack[-1]
        for child in children:
            if child not in seen and child not in skip:
                seen.add(child)
                stack.append((child, iter(child.args)))
                break
        else:
            stack.pop()
            if parent is not None:
                yield parent


def variables(roots: Iterable[Expr]) -> set[Expr]:
    """The variables that the roots read, less those that an "each" binds."""
    nodes = list(walk(roots))
    return {e for e in nodes if e.op == "var"} - {e.args[1] for e in nodes if e.op == "each"}
