"""Turns goals into gains along the way, so that states need not remember what has already been won."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from deckodds.errors import Place
from deckodds.ir import program as ir
from deckodds.ir.analysis.dependence import Ahead
from deckodds.ir.build import ONE, make
from deckodds.ir.expr import Expr, const, node
from deckodds.ir.program import Choose, Goal, Program, Statement
from deckodds.ir.rewrite import Carrier
from deckodds.ir.types import RATIO, Value
from deckodds.machine.states import Gain, Gains
from deckodds.solve.states.ledger import Ledger, Owed, terms_of


@dataclass(frozen=True, slots=True)
class Side:
    """A player wants `sign` times this account high. Players with equal or opposite goals share an account."""

    account: int
    sign: int

    def of(self, gain: Gain) -> Value:
        return self.sign * (gain.amounts[self.account] if isinstance(gain, Gains) else gain)


class Goals(Ledger):
    def __init__(self, program: ir.Program, early_goals: "EarlyGoals", keeps_questions: bool = False) -> None:
        self._keeps_questions = keeps_questions
        self.sides: dict[int, Side] = {}
        """For each player who chooses."""
        self._keepers: dict[int, Side] = {}  # the player whose goals fill each account
        self._open_accounts(program)
        self.accounts = len(self._keepers)
        self.paid: dict[ir.Choose, Expr] = {}
        """How much of the chooser's account was paid before each choice."""
        blocks = self.paying_early(program, in_full=False).blocks
        _drop_idle_branches(blocks)
        questions = program.questions if keeps_questions else ()
        self.program = ir.Program(ir.reachable(blocks[0]), program.kinds, questions, program.players)
        """Each `Goal` adds its value to the account that its `player` now names."""
        self._add_early(early_goals)

    def _open_accounts(self, program: ir.Program) -> None:
        accounts: dict[frozenset[tuple[ir.Block, Expr, Value]], Side] = {}
        for player in sorted({s.player for s in program.statements() if isinstance(s, ir.Choose)}):
            wanted: dict[tuple[ir.Block, Expr], Value] = {}
            for block in program.blocks:
                for goal in block.body:
                    if isinstance(goal, ir.Goal) and goal.player == player:
                        for term, factor in terms_of(goal.value):
                            wanted[block, term] = wanted.get((block, term), 0) + factor * goal.sign
            same, opposite = (frozenset((*key, sign * n) for key, n in wanted.items()) for sign in (1, -1))
            if same not in accounts:
                side = self._keepers[player] = Side(len(self._keepers), 1)
                accounts.update({opposite: Side(side.account, -1), same: side})
            self.sides[player] = accounts[same]

    def _debts(self, statement: Statement) -> list[tuple[int, Expr, Value]] | None:
        if isinstance(statement, Goal) and statement.player in self._keepers:
            return [(self._keepers[statement.player].account, statement.value, statement.sign)]
        is_idle = isinstance(statement, ir.Ask | ir.Given) and not self._keeps_questions  # no Given follows a choice
        return [] if is_idle or isinstance(statement, Goal) else None

    def _passing(self, statement: Statement, owed: Owed) -> None:
        if isinstance(statement, Choose):
            self.paid[statement] = _total(owed, self.sides[statement.player].account)

    def _add_early(self, early_goals: "EarlyGoals") -> None:
        """A goal that is stated before a choice has been paid in full by then."""
        keepers = {side.account: player for player, side in self._keepers.items()}
        for choice, goals in early_goals.items():
            if goal := goals.get(keepers[self.sides[choice.player].account]):
                self.paid[choice] = node("add", RATIO, (self.paid[choice], goal))

    def _payments(self, owed: Owed) -> list[ir.Statement]:
        accounts = sorted({account for account, _ in owed})
        return [ir.Goal(account, _total(owed, account), 1, Place("", 0)) for account in accounts]


def _drop_idle_branches(blocks: Sequence[ir.Block]) -> None:
    """A branch that only led to questions has nothing left in its arms, and need not be decided."""
    onward: dict[ir.Block, tuple[ir.Block | None, tuple[Expr, ...]]] = {}  # where an empty block leads; None is the end
    for block in reversed(blocks):
        if isinstance(block.exit, ir.Branch):
            then, otherwise = map(onward.get, block.successors)
            if then is None or then != otherwise:
                continue
            block.exit = ir.Jump(then[0], then[1]) if then[0] else ir.End()
        if not (block.body or block.params or block.loop):
            exit = block.exit
            onward[block] = (
                onward.get(exit.target, (exit.target, exit.args)) if isinstance(exit, ir.Jump) else (None, ())
            )


def _total(owed: Owed, account: int) -> Expr:
    """Integers and ratios are mixed here, which generated code allows."""
    products = []
    for (its_account, term), factor in owed.items():
        if its_account == account:
            times = const(Fraction(factor), RATIO)
            products.append(times if term is ONE else term if factor == 1 else node("mul", RATIO, (term, times)))
    if len(products) < 2:
        return products[0] if products else const(Fraction(0), RATIO)
    return node("add", RATIO, tuple(products))


EarlyGoals: TypeAlias = Mapping[Choose, Mapping[int, Expr]]
"""At each choice, by player: the goal that they have stated so far, with its sign, or 0."""


def with_early_goals(program: Program) -> tuple[Program, EarlyGoals]:
    """The program with the same statements, and more parameters that hand on each goal to the choices after it."""
    choice_ahead = Ahead(program, Choose)
    early = (s for block in program.blocks for n, s in enumerate(block.body) if choice_ahead(block, n))
    if not (players := sorted({s.player for s in early if isinstance(s, Goal)})):
        return program, {}
    carrier = _GoalCarrier(program, players)
    return carrier.run(), carrier.found


class _GoalCarrier(Carrier):
    def __init__(self, program: Program, players: Sequence[int]) -> None:
        super().__init__(program, [const(Fraction(0), RATIO)] * len(players))
        self.players = players
        self.found: dict[Choose, Mapping[int, Expr]] = {}

    def statement(self, old: Statement) -> Statement:
        so_far = dict(zip(self.players, self.held, strict=True))
        if isinstance(old, Choose):
            self.found[old] = so_far
        elif isinstance(old, Goal) and old.player in so_far:
            value = old.value if old.value.type.sort == "ratio" else make("ratio", old.value)
            so_far[old.player] = make("add", so_far[old.player], make("mul", value, const(Fraction(old.sign), RATIO)))
            self.held = list(so_far.values())
        return old
