"""Formulas: expressions over slots, which stand for folds and inputs and are filled in as they become known."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any, TypeAlias

from deckodds.ir.bounds import ANY, hull
from deckodds.ir.build import make
from deckodds.ir.expr import Expr, Variable, const, node, walk
from deckodds.ir.operations import OPERATIONS
from deckodds.ir.types import Type, Value, zero

Range: TypeAlias = tuple[Any, Any]
"""The lowest and highest whole numbers that are told apart. Either may be infinite."""


def slot(name: str, type: Type) -> Expr:
    """The one variable with this name and type, so that formulas of one shape are one object."""
    return node("var", type, (), Variable(name))


def renamed(formula: Expr, replacements: Mapping[Expr, Expr]) -> Expr:
    """The formula after substitution, with every list whose order is never read put in a standard order."""
    done = dict(replacements)
    for e in walk([formula], done):
        args = tuple([done[arg] for arg in e.args])
        if OPERATIONS[e.op].ignores_order and args[0].op == "list":
            items = sorted(args[0].args, key=lambda item: (0, item.data) if item.known else (1, item.serial))
            args = (node("list", args[0].type, tuple(items)),)
        done[e] = e if args == e.args else make(e.op, *args, data=e.data, type=e.type)
    return done[formula]


@lru_cache(maxsize=4096)
def filled(formula: Expr, slots: tuple[Expr, ...], values: tuple[Value, ...]) -> Expr:
    """What is left of the formula once these slots have these values."""
    return renamed(formula, {s: const(value, s.type) for s, value in zip(slots, values, strict=True)})


@lru_cache(maxsize=4096)
def nodes_of(formula: Expr) -> frozenset[Expr]:
    return frozenset(walk([formula]))


def evaluate_rows(formula: Expr, slots: Mapping[Expr, Sequence[Value]], rows: int) -> Sequence[Value]:
    """The formula's value in each row, given a column of values for each slot."""
    columns = dict(slots)
    for e in walk([formula], slots):
        operands = [columns[arg] for arg in e.args]
        if e.known:
            columns[e] = [e.data] * rows
        elif e.op in ("tuple", "list"):
            columns[e] = list(zip(*operands, strict=True))
        else:
            nothing = zero(e.type)
            values = map(OPERATIONS[e.op].meaning, repeat(e.data), *operands)
            columns[e] = [nothing if value is None else value for value in values]
    return columns[formula]


@lru_cache(maxsize=256)
def ranges(formula: Expr) -> Mapping[Expr, Range]:
    """For each part of the formula, a range to which it can be clamped without changing the formula's value."""
    found = {formula: ANY}
    for e in reversed(list(walk([formula]))):
        for arg in e.args:
            wanted = _range_of_operand(e, arg, found[e]) if arg.type.sort == "int" else ANY
            found[arg] = hull([wanted, found.get(arg, wanted)])
    return found


def _range_of_operand(e: Expr, operand: Expr, wanted: Range) -> Range:
    low, high = wanted
    others = [arg for arg in e.args if arg is not operand]
    constant = others[-1].data if others and others[-1].known else None
    if e.op == "select" or (e.op in ("min", "max") and constant is None):
        return wanted
    if constant is None or (len(e.args) > 2 and e.op not in ("min", "max")):
        return ANY
    match e.op:
        case "min":
            return min(low, constant), min(high, constant)
        case "max":
            return max(low, constant), max(high, constant)
        case "lt":
            return (constant - 1, constant) if operand is e.args[0] else (constant, constant + 1)
        case "eq":
            return constant - 1, constant + 1
        case "add":
            return _moved(low, -constant), _moved(high, -constant)
        case "mul" if constant:
            low, high = (low, high) if constant > 0 else (-high, -low)
            step = abs(constant)
            return low if low == -math.inf else low // step, high if high == math.inf else -(-high // step)
    return ANY


def _moved(bound: Any, by: int) -> Any:
    return bound if isinstance(bound, float) else bound + by


class Cut:
    """Divides expressions into the largest pieces that each have one owner, and what joins the pieces.

    The operands of a commutative operation that have the same owner are one piece.
    """

    def __init__(self, roots: Sequence[Expr], owners: Mapping[Expr, Hashable], skip: Iterable[Expr] = ()) -> None:
        self.pieces = {root: owners[root] for root in roots if root in owners}
        self.joints: dict[Expr, Sequence[Expr]] = {}
        """The operands of everything outside the pieces, operands first."""
        for e in walk(roots, {*owners, *skip}):
            owned: dict[Hashable, list[Expr]] = {}
            for arg in e.args:
                if arg in owners:
                    owned.setdefault(owners[arg], []).append(arg)
            if owned and OPERATIONS[e.op].operands == "pooled":
                pieces = {make(e.op, *args) if len(args) > 1 else args[0]: owner for owner, args in owned.items()}
                self.joints[e] = [*pieces, *[arg for arg in e.args if arg not in owners]]
            else:
                pieces = {arg: owner for owner, args in owned.items() for arg in args}
                self.joints[e] = e.args
            self.pieces.update(pieces)

    def joined(self, replacements: Mapping[Expr, Expr]) -> dict[Expr, Expr]:
        """What each root becomes, given a replacement for every piece."""
        done = dict(replacements)
        for e, operands in self.joints.items():
            if e not in done:
                args = tuple([done[operand] for operand in operands])
                done[e] = e if args == e.args else make(e.op, *args, data=e.data, type=e.type)
        return done
