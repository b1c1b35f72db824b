"""What trading kinds does to values and to expressions."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from deckodds.ir.expr import Expr
from deckodds.ir.operations import OPERATIONS
from deckodds.ir.program import Jump
from deckodds.ir.types import Value
from deckodds.solve.symmetry.shapes import Shape, Shapes


@dataclass(frozen=True, slots=True)
class Relabelling:
    """Where kinds go, and where the labels that name them go. What is not listed stays."""

    kinds: Mapping[int, int]
    labels: Mapping[Shape, Mapping[Value, Value]]

    def of(self, value: Value, shape: Shape) -> Value:
        """The value after the change. A list whose order nothing reads comes out sorted."""
        match shape.sort:
            case "card":
                return self.kinds.get(value, value)
            case "pile":
                return tuple(sorted([(self.kinds.get(kind, kind), copies) for kind, copies in value]))
            case "tuple":
                return tuple(map(self.of, value, shape.parts))
            case "list":
                items = [self.of(item, shape.item) for item in value]
                return tuple(items if shape.order.pinned else sorted(items))
        moved = self.labels.get(shape.root)
        return moved.get(value, value) if moved else value


class Image:
    """Numbers expressions as they read once two blocks of kinds have traded places.

    Given a play with the blocks traded, an expression's image has the value, traded likewise, that the expression has
    in the play itself. Images that share `numbers` give one number only to expressions that are always equal.
    """

    def __init__(self, swap: Relabelling, shapes: Shapes, numbers: dict[Hashable, int]) -> None:
        self.swap = swap
        self.shapes = shapes
        self.numbers = numbers
        self.of: dict[Expr, int] = {}

    def add(self, nodes: Iterable[Expr]) -> None:
        """Number these too. Operands come first."""
        for e in nodes:
            self.of[e] = self._number(self._key(e))

    def operands(self, user: Expr | Jump) -> list[int]:
        return [
            self._constant(arg, self.shapes.operand(user, n)) if arg.known else self.of[arg]
            for n, arg in enumerate(user.args)
        ]

    def _number(self, key: Hashable) -> int:
        return self.numbers.setdefault(key, len(self.numbers))

    def _constant(self, e: Expr, shape: Shape | None) -> int:
        return self._number((e.type, self.swap.of(e.data, shape) if shape else e.data))

    def _key(self, e: Expr) -> Hashable:
        if not e.args:
            return e
        operands = self.operands(e)
        if OPERATIONS[e.op].commutes or (e.op == "list" and not self.shapes[e].order.pinned):
            operands.sort()
        data = self._table(e.data) if OPERATIONS[e.op].has_table and not gives_labels(e, self.shapes) else e.data
        return e.op, e.type, data, tuple(operands)

    def _table(self, table: Sequence[Value]) -> tuple[Value, ...]:
        traded = list(table)
        for kind, other in self.swap.kinds.items():
            traded[other] = table[kind]
        return tuple(traded)


def gives_labels(e: Expr, shapes: Shapes) -> bool:
    """Whether the entries of this operation's table are mere labels."""
    return (e.op == "lookup" and shapes[e].is_label) or (e.op == "column" and shapes[e].item.is_label)
