"""Gives the pair of each average in parts, as they are earned, so that no state holds a sum that is only averaged."""

from fractions import Fraction

from deckodds.ir.averages import halves
from deckodds.ir.build import ONE, bundle, make
from deckodds.ir.expr import Expr, const
from deckodds.ir.program import Ask, Program, Statement
from deckodds.ir.types import Type, Value, zero
from deckodds.passes.tidy import tidy
from deckodds.solve.states.ledger import Ledger, Owed


def in_parts(program: Program) -> Program:
    return tidy(_Parts(program).paying_early(program, in_full=True))


class _Parts(Ledger):
    """Question n has the accounts 2n and 2n + 1."""

    def __init__(self, program: Program) -> None:
        self.questions = program.questions

    def _debts(self, statement: Statement) -> list[tuple[int, Expr, Value]] | None:
        if isinstance(statement, Ask) and self.questions[statement.question].average:
            return [(account, half, 1) for account, half in enumerate(halves(statement.value), 2 * statement.question)]
        return None

    def _payments(self, owed: Owed) -> list[Statement]:
        asks: list[Statement] = []
        for number in sorted({account // 2 for account, _ in owed}):
            question = self.questions[number]
            pair = (_total(owed, account, type) for account, type in enumerate(question.type.items, 2 * number))
            asks.append(Ask(number, bundle(*pair), question.place))
        return asks


def _total(owed: Owed, account: int, type: Type) -> Expr:
    total = const(zero(type), type)
    for (its_account, term), factor in owed.items():
        if its_account == account:
            times = const(Fraction(factor) if type.sort == "ratio" else factor, type)
            widened = term if term.type.sort == type.sort else make("ratio", term)
            total = make("add", total, times if term is ONE else make("mul", widened, times))
    return total
