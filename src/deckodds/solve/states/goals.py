"""Turns goals into gains along the way, so that states need not remember what has already been won.

A term of a goal that every continuation counts alike is paid as soon as it is known. For a running total, that pays
each addition when it is made, and the total itself is never read. The gains of a play always add up to its goal,
whatever is paid early, because each block pays the difference between what it passes on as paid and what it was given.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from deckodds.errors import Place
from deckodds.ir import program as ir
from deckodds.ir.analysis.dependence import Ahead
from deckodds.ir.build import ONE, linear, make
from deckodds.ir.expr import Expr, const, node
from deckodds.ir.program import Choose, Goal, Program, Statement
from deckodds.ir.rewrite import Carrier, with_bodies
from deckodds.ir.types import RATIO, Value
from deckodds.machine.states import Gain, Gains
from deckodds.machine.timeline import Timeline

Owed: TypeAlias = dict[tuple[int, Expr], Value]
"""The factor of each term in each account."""


@dataclass(frozen=True, slots=True)
class Side:
    """A player wants `sign` times this account high. Players with equal or opposite goals share an account."""

    account: int
    sign: int

    def of(self, gain: Gain) -> Value:
        return self.sign * (gain.amounts[self.account] if isinstance(gain, Gains) else gain)


class Goals:
    def __init__(self, program: ir.Program, early_goals: "EarlyGoals") -> None:
        self.sides: dict[int, Side] = {}
        """For each player who chooses."""
        self._keepers: dict[int, Side] = {}  # the player whose goals fill each account
        self._open_accounts(program)
        self.accounts = len(self._keepers)
        self.paid: dict[ir.Choose, Expr] = {}
        """How much of the chooser's account was paid before each choice."""
        self._timeline = Timeline(program)
        self._prepaid: dict[ir.Block, Owed] = {}
        self._settle(program.blocks)
        self.program = self._rewritten(program)
        """Without questions. Each `Goal` adds its value to the account that its `player` now names."""
        self._add_early(early_goals)

    def _open_accounts(self, program: ir.Program) -> None:
        accounts: dict[frozenset[tuple[ir.Block, Expr, Value]], Side] = {}
        for player in sorted({s.player for s in program.statements() if isinstance(s, ir.Choose)}):
            wanted: dict[tuple[ir.Block, Expr], Value] = {}
            for block in program.blocks:
                for goal in block.body:
                    if isinstance(goal, ir.Goal) and goal.player == player:
                        for term, factor in _terms(goal.value):
                            wanted[block, term] = wanted.get((block, term), 0) + factor * goal.sign
            same, opposite = (frozenset((*key, sign * n) for key, n in wanted.items()) for sign in (1, -1))
            if same not in accounts:
                side = self._keepers[player] = Side(len(self._keepers), 1)
                accounts.update({opposite: Side(side.account, -1), same: side})
            self.sides[player] = accounts[same]

    def _settle(self, blocks: tuple[ir.Block, ...]) -> None:
        """Find what can be paid before each block, by assuming the most of a loop and dropping what fails."""
        changed = True
        while changed:
            changed = False
            for block in reversed(blocks):
                if block.successors and not any(after in self._prepaid for after in block.successors):
                    continue
                start = self._timeline.starts[block]
                owed = {
                    key: factor
                    for key, factor in self._back_through(block, [])[0].items()
                    if self._timeline.latest[key[1]] < start or key[1] in block.params
                }
                if block.loop and block in self._prepaid:
                    owed = _common(owed, self._prepaid[block])
                changed |= self._prepaid.get(block) != owed
                self._prepaid[block] = owed

    def _at_exit(self, block: ir.Block) -> Owed:
        owed: Owed = {}
        match block.exit:
            case ir.Jump(target, args):
                passed = dict(zip(target.params, args, strict=True))
                for (account, term), factor in self._prepaid.get(target, {}).items():
                    self._add(owed, account, passed.get(term, term), factor)
            case ir.Branch():
                arms = [self._prepaid[arm] for arm in block.successors if arm in self._prepaid]
                owed = _common(arms[0], arms[-1]) if arms else {}
        return owed

    def _back_through(self, block: ir.Block, body: list[ir.Statement]) -> tuple[Owed, list[ir.Statement]]:
        """What is owed at the top of a block, and its new body, backwards."""
        owed = self._at_exit(block)
        for index in reversed(range(len(block.body))):
            statement = block.body[index]
            if isinstance(statement, ir.Goal):
                if statement.player in self._keepers:
                    self._add(owed, self._keepers[statement.player].account, statement.value, statement.sign)
            elif not isinstance(statement, ir.Ask | ir.Given):  # no `Given` can follow a choice
                if ir.sets(statement):
                    time = self._timeline.time(block, index)
                    due = [key for key in owed if self._timeline.latest[key[1]] >= time]
                    body += self._payments({key: owed.pop(key) for key in due})
                if isinstance(statement, ir.Choose):
                    self.paid[statement] = _total(owed, self.sides[statement.player].account)
                body.append(statement)
        return owed, body

    def _add(self, owed: Owed, account: int, value: Expr, factor: Value) -> None:
        for term, n in _terms(value):
            self._timeline.learn([term])
            total = owed.pop((account, term), 0) + factor * n
            if total:
                owed[account, term] = total

    def _add_early(self, early_goals: "EarlyGoals") -> None:
        """A goal that is stated before a choice has been paid in full by then."""
        keepers = {side.account: player for player, side in self._keepers.items()}
        for choice, goals in early_goals.items():
            if goal := goals.get(keepers[self.sides[choice.player].account]):
                self.paid[choice] = node("add", RATIO, (self.paid[choice], goal))

    def _payments(self, owed: Owed) -> list[ir.Statement]:
        accounts = sorted({account for account, _ in owed})
        return [ir.Goal(account, _total(owed, account), 1, Place("", 0)) for account in accounts]

    def _rewritten(self, program: ir.Program) -> ir.Program:
        given = dict(self._prepaid)
        for block in program.blocks:
            if isinstance(block.exit, ir.Branch):
                given.update(dict.fromkeys(block.successors, self._at_exit(block)))

        def paying(block: ir.Block) -> list[ir.Statement]:
            owed, body = self._back_through(block, [])
            for (account, term), factor in given.get(block, {}).items():
                self._add(owed, account, term, -factor)
            return [*self._payments(owed), *reversed(body)]

        blocks = with_bodies(program, paying).blocks
        _drop_idle_branches(blocks)
        return ir.Program(ir.reachable(blocks[0]), program.kinds, (), program.players)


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


def _terms(value: Expr) -> list[tuple[Expr, Value]]:
    """A number as a multiple of each term. Its constant is a multiple of `ONE`."""
    found = []
    stack = [(value, 1)]
    while stack:
        e, factor = stack.pop()
        terms, constant = linear(e)
        if constant:
            found.append((ONE, factor * constant))
        for term, n in terms.items():
            if term.op == "ratio":
                stack.append((term.args[0], factor * n))
            else:
                found.append((term, factor * n))
    return found


def _common(first: Owed, second: Owed) -> Owed:
    return {key: factor for key, factor in first.items() if second.get(key) == factor}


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
