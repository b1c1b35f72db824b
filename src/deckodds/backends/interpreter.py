"""Steps through one play of a program. Whoever drives it supplies each draw, roll and choice."""

from collections.abc import Iterator
from typing import assert_never

from deckodds.errors import LimitError
from deckodds.ir.expr import Expr
from deckodds.ir.operations import OPERATIONS, evaluate
from deckodds.ir.program import Branch, Check, Draw, End, Jump, Program, Statement, sets
from deckodds.ir.types import Value

MOST_TURNS = 20_000


class Walk:
    def __init__(self, program: Program) -> None:
        self.values: dict[Expr, Value] = {}
        self.statements = self._statements(program)
        """Each statement that the play reaches, other than checks. Call `settle` on those that have a result."""

    def __getitem__(self, e: Expr) -> Value:
        return e.data if e.known else self.values[e] if e.op == "var" else evaluate(e, self.values)

    def settle(self, statement: Statement, result: Value) -> None:
        if isinstance(statement, Draw):
            taken = result if statement.taken.type.sort == "pile" else ((result, 1),)
            self.values[statement.rest] = OPERATIONS["remove"].meaning(None, self[statement.source], taken)
        self.values[sets(statement)[0]] = result

    def _statements(self, program: Program) -> Iterator[Statement]:
        block, turns = program.blocks[0], 0
        while True:
            turns += block.loop is not None
            if turns > MOST_TURNS:
                hint = "give the loop a bound, or a way out in every play"
                raise LimitError(f"this play is still going after {MOST_TURNS:,} turns", block.loop, hint)
            for statement in block.body:
                if not isinstance(statement, Check):
                    yield statement
                elif not self[statement.condition]:
                    raise statement.error(*[self[detail] for detail in statement.details])
            match block.exit:
                case Jump(target, args):
                    self.values.update(list(zip(target.params, [self[arg] for arg in args], strict=True)))
                    block = target
                case Branch(condition, then, otherwise):
                    block = then if self[condition] else otherwise
                case End():
                    return
                case unknown:
                    assert_never(unknown)
