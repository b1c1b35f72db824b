"""Pays sums as they are earned, so that states need not remember them.

A term of a sum that every continuation counts alike is paid as soon as it is known. For a running total, that pays
each addition when it is made, and the total itself is never read. The payments of a play always add up to its sum,
whatever is paid early, because each block pays the difference between what it passes on as paid and what it was given.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TypeAlias

from deckodds.ir import program as ir
from deckodds.ir.build import ONE, linear
from deckodds.ir.expr import Expr
from deckodds.ir.rewrite import with_bodies
from deckodds.ir.types import Value
from deckodds.machine.timeline import Timeline

Owed: TypeAlias = dict[tuple[int, Expr], Value]
"""The factor of each term in each account."""


class Ledger(ABC):
    @abstractmethod
    def _debts(self, statement: ir.Statement) -> Iterable[tuple[int, Expr, Value]] | None:
        """The accounts, values and factors that take the place of a statement. None for one that stays."""

    @abstractmethod
    def _payments(self, owed: Owed) -> list[ir.Statement]: ...

    def _passing(self, statement: ir.Statement, owed: Owed) -> None:  # noqa: B027 (most have nothing to note)
        """Told what has been paid by the time of a statement that stays."""

    def paying_early(self, program: ir.Program, in_full: bool) -> ir.Program:
        """Unless `in_full`, the constant that every play owes from its start is left out."""
        self._timeline = Timeline(program)
        self._prepaid: dict[ir.Block, Owed] = {}
        self._settle(program.blocks)
        given = dict(self._prepaid)
        if in_full:
            given.pop(program.blocks[0], None)
        for block in program.blocks:
            if isinstance(block.exit, ir.Branch):
                given.update(dict.fromkeys(block.successors, self._at_exit(block)))

        def paying(block: ir.Block) -> list[ir.Statement]:
            owed, body = self._back_through(block)
            for (account, term), factor in given.get(block, {}).items():
                self._add(owed, account, term, -factor)
            return [*self._payments(owed), *reversed(body)]

        return with_bodies(program, paying)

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
                    for key, factor in self._back_through(block)[0].items()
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

    def _back_through(self, block: ir.Block) -> tuple[Owed, list[ir.Statement]]:
        """What is owed at the top of a block, and its new body, backwards."""
        owed, body = self._at_exit(block), []
        for index in reversed(range(len(block.body))):
            statement = block.body[index]
            if (debts := self._debts(statement)) is not None:
                for debt in debts:
                    self._add(owed, *debt)
                continue
            if ir.sets(statement):
                time = self._timeline.time(block, index)
                due = [key for key in owed if self._timeline.latest[key[1]] >= time]
                body += self._payments({key: owed.pop(key) for key in due})
            self._passing(statement, owed)
            body.append(statement)
        return owed, body

    def _add(self, owed: Owed, account: int, value: Expr, factor: Value) -> None:
        for term, n in terms_of(value):
            self._timeline.learn([term])
            total = owed.pop((account, term), 0) + factor * n
            if total:
                owed[account, term] = total


def terms_of(value: Expr) -> list[tuple[Expr, Value]]:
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
