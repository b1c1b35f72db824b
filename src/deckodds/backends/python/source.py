"""Builds Python functions as text.

The text holds only fixed words, generated names and small integers. Every constant of the model is passed in as an
argument, so nothing that a user wrote is ever compiled, and stops that differ only in constants share their code.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from deckodds.backends.python.lines import Code, Line, Name, Operand, as_text, indented, line, loop
from deckodds.backends.python.operations import WRITERS, Operations
from deckodds.errors import LimitError
from deckodds.ir.expr import Expr
from deckodds.machine.machine import Machine

_BUILTINS = {f.__name__: f for f in (int, len, max, min, set, sorted, sum, tuple, zip)}
_DEEPEST = 16
"""Python allows twenty loops inside each other."""
LINES_PER_WORK = 12
"""About how many generated lines run in one unit of work."""


class PythonSource:
    """The names and constants of one generated function."""

    def __init__(self, machine: Machine) -> None:
        self.timeline, self.packing, self.meter = machine.timeline, machine.packing, machine.meter
        self.operations = Operations(self.packing, self.meter, self.constant)
        self.sizes: dict[Operand, Name] = {}
        """For the name of a pile, that of its size, where one is at hand."""
        self._constants: list[Any] = []
        self._literals: dict[Expr, str] = {}
        self._names = 0

    def constant(self, value: Any) -> str:
        self._constants.append(value)
        return f"k{len(self._constants) - 1}"

    def literal(self, e: Expr) -> str:
        if e not in self._literals:
            self._literals[e] = self.constant(self.packing.pack(e.data, e.type))
        return self._literals[e]

    def fresh(self) -> Name:
        self._names += 1
        return Name(self._names)

    def build(self, lines: list[Line]) -> Any:
        """Run lines that end by returning something, with the constants in scope."""
        self.meter.charge(50 + 20 * len(lines))
        names = ", ".join([f"k{n}" for n in range(len(self._constants))])
        return _compiled((line("def build({}):", names), *indented(lines)))(*self._constants)


@lru_cache(maxsize=512)
def _compiled(lines: tuple[Line, ...]) -> Any:
    namespace: dict[str, Any] = {"__builtins__": _BUILTINS}
    exec(compile(as_text(lines), "<exact engine>", "exec"), namespace)
    return namespace["build"]


class Scope:
    """Lines that run one after another, and the expressions that have a name by then.

    `elsewhere` names an expression that is computed outside these lines, or gives None.
    """

    def __init__(self, source: PythonSource, elsewhere: Callable[[Expr], Operand | None] = lambda _: None) -> None:
        self.source = source
        self.elsewhere = elsewhere
        self.depth = 0
        """In comprehensions."""
        self.lines: list[Line] = []
        self.names: dict[Expr, Operand] = {}
        self.texts: dict[Code, Name] = {}
        """The name of each computation. Different expressions can come to the same one across a jump."""

    def bind(self, e: Expr) -> Name:
        """A name for a value that the caller's own line will set."""
        name = self.names[e] = self.source.fresh()
        return name

    def arm(self) -> "Scope":
        """A scope for lines that run only sometimes."""
        arm = Scope(self.source, self.elsewhere)
        arm.names, arm.texts = dict(self.names), dict(self.texts)
        return arm

    def values(self, roots: Iterable[Expr]) -> list[Operand]:
        return [self.value(root) for root in roots]

    def value(self, root: Expr) -> Operand:
        """The name of an expression, after writing whatever lines it still needs."""
        names, source = self.names, self.source
        stack = [root]
        while stack:
            e = stack.pop()
            if e in names:
                continue
            if e.op == "const":
                names[e] = source.literal(e)
            elif name := self.elsewhere(e):
                names[e] = name
            else:
                assert e.op != "var", "a state lacks a variable that is read later"
                operands = e.args[:1] if e.op == "each" else source.timeline.operands(e)
                if missing := [operand for operand in operands if operand not in names]:
                    stack += [e, *reversed(missing)]
                else:
                    self._write(e, [names[operand] for operand in operands])
        return names[root]

    def _write(self, e: Expr, operands: list[Operand]) -> None:
        if e.op == "each":
            self._each(e, operands[0])
        elif WRITERS[e.op] is None:
            self.names[e] = operands[0]
        elif e.op == "size" and operands[0] in self.source.sizes:
            self.names[e] = self.source.sizes[operands[0]]
        else:
            text = self.source.operations.write(e, operands)
            if text not in self.texts:
                self.texts[text] = self.source.fresh()
                self.lines.append(Line(text, "arithmetic" if _is_arithmetic(e) else "operation", self.texts[text]))
            self.names[e] = self.texts[text]

    def _each(self, e: Expr, items: Operand) -> None:
        _, bound, value, condition = e.args
        unbound = self.source.timeline.unbound
        body = Scope(self.source, lambda part: None if bound in unbound.get(part, ()) else self.value(part))
        body.depth = self.depth + 1
        if body.depth > _DEEPEST:
            raise LimitError(f"an exact count takes comprehensions nested at most {_DEEPEST} deep")
        item, result = body.bind(bound), self.source.fresh()
        if not (condition.known and condition.data):
            body.lines.append(line("if not {}: continue", body.value(condition)))
        body.lines.append(line("{}.append({})", result, body.value(value)))
        charge = self.source.constant(self.source.meter.charge)
        self.lines += [
            line("{}(1 + len({}) * {} // {})", charge, items, 1 + len(body.lines), LINES_PER_WORK),
            line("{} = []", result),
            loop("for {} in {}:", item, items),
            *indented(body.lines),
            line("{0} = tuple({0})", result),
        ]
        self.names[e] = result


def _is_arithmetic(e: Expr) -> bool:
    """Whether it is so quick that it may as well be worked out where it is not needed."""
    grows = e.op in ("mul", "pow", "div") and not (e.op == "mul" and e.args[1].known)
    return not grows and all(part.type.sort in ("bool", "int", "ratio") for part in (e, *e.args))
