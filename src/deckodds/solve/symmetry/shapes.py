"""Finds the values that are mere labels: taken from cards, moved about, and only ever compared for equality.

Every expression gets a shape that mirrors its type. Where a value flows from one expression to another, or is compared
with it, their shapes are made one. Any other use pins the shape, which means that the value itself matters.
"""

from collections.abc import Sequence

from deckodds.ir.expr import Expr
from deckodds.ir.operations import OPERATIONS
from deckodds.ir.program import Jump, Program, sets
from deckodds.ir.types import Type, Value


class Shape:
    """A list's parts are its item and its order. An order is pinned when something depends on it."""

    __slots__ = ("_same", "parts", "pinned", "sort", "tables")

    def __init__(self, type: Type | None) -> None:
        self.sort = type.sort if type else "order"
        self.parts: list[Shape] = [Shape(item) for item in type.items] if type else []
        if self.sort == "list":
            self.parts.append(Shape(None))
        self.pinned = self.sort == "bool"
        self.tables: list[Sequence[Value]] = []
        """For a label, the tables by kind that it comes from."""
        self._same: Shape | None = None

    @property
    def root(self) -> "Shape":
        """The shape that stands for all those that were made one with this."""
        root = self
        while root._same:
            root = root._same
        if root is not self:
            self._same = root
        return root

    @property
    def item(self) -> "Shape":
        return self.parts[0].root

    @property
    def order(self) -> "Shape":
        return self.parts[1].root

    @property
    def is_label(self) -> bool:
        return bool(self.root.tables) and not self.root.pinned

    @property
    def moves(self) -> bool:
        """Whether a value of this shape may change when kinds trade places."""
        return self.sort in ("card", "pile") or self.is_label or any(part.moves for part in self.parts)

    def unite(self, other: "Shape") -> None:
        mine, theirs = self.root, other.root
        if mine is not theirs:
            mine._same = theirs
            theirs.pinned |= mine.pinned
            for a, b in zip(mine.parts, theirs.parts, strict=True):
                a.unite(b)

    def pin(self) -> None:
        self.root.pinned = True
        for part in self.parts:
            part.pin()

    def compare(self) -> None:
        """Equality reads the order of every list inside."""
        if self.sort == "list":
            self.order.pin()
        for part in self.parts:
            part.compare()


class Shapes(dict[Expr, Shape]):
    """The shape of each expression. A constant has a shape for each place where it stands, found by `operand`."""

    def __init__(self, program: Program, nodes: Sequence[Expr], read: Sequence[Expr]) -> None:
        super().__init__()
        self._constants: dict[tuple[Expr | Jump, int], Shape] = {}
        for e in nodes:
            if not e.known:
                self[e] = Shape(e.type)
                self._infer(e, self[e], [self._new_operand(e, n, arg) for n, arg in enumerate(e.args)])
        for block in program.blocks:
            if isinstance(jump := block.exit, Jump):
                for n, (param, arg) in enumerate(zip(jump.target.params, jump.args, strict=True)):
                    self._new_operand(jump, n, arg).unite(self.setdefault(param, Shape(param.type)))
        for e in [*read, *(result for statement in program.statements() for result in sets(statement))]:
            if e in self:
                self[e].pin()
        self._find_labels(nodes)

    def operand(self, user: Expr | Jump, position: int) -> Shape | None:
        """The shape of a constant where an expression or jump uses it."""
        return self._constants.get((user, position))

    def _new_operand(self, user: Expr | Jump, position: int, arg: Expr) -> Shape:
        if not arg.known:
            return self[arg]
        return self._constants.setdefault((user, position), Shape(arg.type))

    def _find_labels(self, nodes: Sequence[Expr]) -> None:
        entries = {e: self[e].item if e.op == "column" else self[e] for e in nodes if e.op in ("lookup", "column")}
        for entry in entries.values():
            if entry.parts:
                entry.pin()
        for e, entry in entries.items():
            entry.root.tables.append(e.data)
            if e.op == "column" and self[e].order.pinned:  # a column is sorted, so its order shows its values
                entry.pin()

    def _infer(self, e: Expr, result: Shape, args: list[Shape]) -> None:
        match e.op:
            case "var" | "lookup" | "column" | "members":
                pass
            case "select" | "concat" | "reverse":
                for arg in args[e.op == "select" :]:
                    result.unite(arg)
            case "eq":
                args[0].unite(args[1])
                (args[0].item if all(arg.op == "column" for arg in e.args) else args[0]).compare()
            case "tuple":
                for part, arg in zip(result.parts, args, strict=True):
                    part.unite(arg)
            case "field":
                result.unite(args[0].parts[e.data])
            case "list":
                for arg in args:
                    result.item.unite(arg)
            case "each":
                args[1].unite(args[0].item)
                result.item.unite(args[2])
                result.order.unite(args[0].order)
            case "combinations":
                result.item.unite(args[0])
                result.order.unite(args[0].order)
                args[1].pin()
            case "index" | "store" | "slice":
                self._infer_positions(e.op, result, args)
            case "length":
                result.pin()
            case "groups" | "largest" | "distinct":
                result.pin()
                args[0].item.compare()
            case _:  # whatever is not understood above is taken to matter
                for shape in (result, args[0].item) if OPERATIONS[e.op].ignores_order else (result, *args):
                    shape.pin()

    def _infer_positions(self, op: str, result: Shape, args: list[Shape]) -> None:
        args[0].order.pin()
        args[1].pin()
        result.unite(args[0].item if op == "index" else args[0])
        if op == "store":
            args[2].unite(args[0].item)
        elif op == "slice":
            args[2].pin()
