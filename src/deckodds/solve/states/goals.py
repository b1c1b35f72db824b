"""Turns goals into gains along the way, so that states need not remember what has already been won.

A term of a goal that every continuation counts alike is paid as soon as it is known. For a running total, that pays
each addition when it is made, and the total itself is never read. The gains of a play always add up to its goal,
whatever is paid early, because each block pays the difference between what it passes on as paid and what it was given.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from deckodds.errors import Place
from deckodds.ir.build import ONE, linear
from deckodds.ir.expr import Expr, const, node
from deckodds.ir.program import (
    Ask,
    Block,
    Branch,
    Choose,
    End,
    Given,
    Goal,
    Jump,
    Program,
    Statement,
    reachable,
    sets,
)
from deckodds.ir.rewrite import with_bodies
from deckodds.ir.types import RATIO, Value
from deckodds.machine.states import Gain, Gains
from deckodds.machine.timeline import Timeline
from deckodds.solve.states.early_goals import EarlyGoals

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
    def __init__(self, program: Program, early_goals: EarlyGoals) -> None:
        self.sides: dict[int, Side] = {}
        """For each player who chooses."""
        self._keepers: dict[int, Side] = {}  # the player whose goals fill each account
        self._open_accounts(program)
        self.accounts = len(self._keepers)
        self.paid: dict[Choose, Expr] = {}
        """How much of the chooser's account was paid before each choice."""
        self._timeline = Timeline(program)
        self._prepaid: dict[Block, Owed] = {}
        self._settle(program.blocks)
        self.program = self._rewritten(program)
        """Without questions. Each `Goal` adds its value to the account that its `player` now names."""
        self._add_early(early_goals)

    def _open_accounts(self, program: Program) -> None:
        accounts: dict[frozenset[tuple[Block, Expr, Value]], Side] = {}
        for player in sorted({s.player for s in program.statements() if isinstance(s, Choose)}):
            wanted: dict[tuple[Block, Expr], Value] = {}
            for block in program.blocks:
                for goal in block.body:
                    if isinstance(goal, Goal) and goal.player == player:
                        for term, factor in _terms(goal.value):
                            wanted[block, term] = wanted.get((block, term), 0) + factor * goal.sign
            same, opposite = (frozenset((*key, sign * n) for key, n in wanted.items()) for sign in (1, -1))
            if same not in accounts:
                side = self._keepers[player] = Side(len(self._keepers), 1)
                accounts.update({opposite: Side(side.account, -1), same: side})
            self.sides[player] = accounts[same]

    def _settle(self, blocks: tuple[Block, ...]) -> None:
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

    def _at_exit(self, block: Block) -> Owed:
        owed: Owed = {}
        match block.exit:
            case Jump(target, args):
                passed = dict(zip(target.params, args, strict=True))
                for (account, term), factor in self._prepaid.get(target, {}).items():
                    self._add(owed, account, passed.get(term, term), factor)
            case Branch():
                arms = [self._prepaid[arm] for arm in block.successors if arm in self._prepaid]
                owed = _common(arms[0], arms[-1]) if arms else {}
        return owed

    def _back_through(self, block: Block, body: list[Statement]) -> tuple[Owed, list[Statement]]:
        """What is owed at the top of a block, and its new body, backwards."""
        owed = self._at_exit(block)
        for index in reversed(range(len(block.body))):
            statement = block.body[index]
            if isinstance(statement, Goal):
                if statement.player in self._keepers:
                    self._add(owed, self._keepers[statement.player].account, statement.value, statement.sign)
            elif not isinstance(statement, Ask | Given):  # no `Given` can follow a choice
                if sets(statement):
                    time = self._timeline.time(block, index)
                    due = [key for key in owed if self._timeline.latest[key[1]] >= time]
                    body += self._payments({key: owed.pop(key) for key in due})
                if isinstance(statement, Choose):
                    self.paid[statement] = _total(owed, self.sides[statement.player].account)
                body.append(statement)
        return owed, body

    def _add(self, owed: Owed, account: int, value: Expr, factor: Value) -> None:
        for term, n in _terms(value):
            self._timeline.learn([term])
            total = owed.pop((account, term), 0) + factor * n
            if total:
                owed[account, term] = total

    def _add_early(self, early_goals: EarlyGoals) -> None:
        """A goal that is stated before a choice has been paid in full by then."""
        keepers = {side.account: player for player, side in self._keepers.items()}
        for choice, goals in early_goals.items():
            if goal := goals.get(keepers[self.sides[choice.player].account]):
                self.paid[choice] = node("add", RATIO, (self.paid[choice], goal))

    def _payments(self, owed: Owed) -> list[Statement]:
        accounts = sorted({account for account, _ in owed})
        return [Goal(account, _total(owed, account), 1, Place("", 0)) for account in accounts]

    def _rewritten(self, program: Program) -> Program:
        given = dict(self._prepaid)
        for block in program.blocks:
            if isinstance(block.exit, Branch):
                given.update(dict.fromkeys(block.successors, self._at_exit(block)))

        def paying(block: Block) -> list[Statement]:
            owed, body = self._back_through(block, [])
            for (account, term), factor in given.get(block, {}).items():
                self._add(owed, account, term, -factor)
            return [*self._payments(owed), *reversed(body)]

        blocks = with_bodies(program, paying).blocks
        _drop_idle_branches(blocks)
        return Program(reachable(blocks[0]), program.kinds, (), program.players)


def _drop_idle_branches(blocks: Sequence[Block]) -> None:
    """A branch that only led to questions has nothing left in its arms, and need not be decided."""
    onward: dict[Block, tuple[Block | None, tuple[Expr, ...]]] = {}  # where an empty block leads; None is the end
    for block in reversed(blocks):
        if isinstance(block.exit, Branch):
            then, otherwise = map(onward.get, block.successors)
            if then is None or then != otherwise:
                continue
            block.exit = Jump(then[0], then[1]) if then[0] else End()
        if not (block.body or block.params or block.loop):
            exit = block.exit
            onward[block] = onward.get(exit.target, (exit.target, exit.args)) if isinstance(exit, Jump) else (None, ())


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
