"""Counts a slice over just the hands that its `given`s allow, and once for all that differ only in their suits."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from deckodds.control import Control
from deckodds.errors import LimitError
from deckodds.ir.expr import Expr, walk
from deckodds.ir.operations import OPERATIONS
from deckodds.ir.poker import SUITS
from deckodds.ir.program import Given, Program
from deckodds.ir.types import Type, Value
from deckodds.passes.narrowing import Narrowing, among, find_narrowing, narrow
from deckodds.solve.by_cases import Chances
from deckodds.solve.solved import Counted

_MOST_DEALS = 20_000
_MOST_PARTS = 12


class ByHands:
    """`count` gives the chances of each question. After running out of budget it goes on where it stopped."""

    def __init__(self, program: Program, count: Callable[[Program, Control], Mapping[int, Chances]]) -> None:
        self.program, self.count = program, count
        self.totals = [Counter[Value]() for _ in program.questions]

    @cached_property
    def _parts(self) -> list[tuple[Fraction, Program]]:
        """Those that are still to be counted, each with its chance."""
        program = self.program
        if program.has_choices or not (found := find_narrowing(program)):
            raise LimitError("no `given` narrows a draw")
        trades = list(_trades(list(walk(program.roots(), found.settled))))
        is_few = math.prod(map(len, found.allowed.values())) <= _MOST_DEALS
        if is_few and len(trades) > 1 and (deals := _up_to_suits(found, trades)):
            by_weight: dict[int, list[tuple[Value, ...]]] = {}
            for deal, weight in deals.items():
                by_weight.setdefault(weight, []).append(deal)
            if len(by_weight) <= _MOST_PARTS:
                parts = [
                    (Fraction(weight * len(some), deals.total()), among(program, found, some))
                    for weight, some in by_weight.items()
                ]
                if not any(part.every(Given) for _, part in parts):  # which would change their chances
                    return parts
        return [(Fraction(1), narrow(program))]

    def run(self, control: Control) -> Counted:
        while self._parts:
            chance, part = self._parts[-1]
            for question, chances in self.count(part, control).items():
                self.totals[question].update({value: chance * its for value, its in chances.items()})
            self._parts.pop()
        return Counted(tuple(map(dict, self.totals)))


def _up_to_suits(found: Narrowing, trades: Sequence[Sequence[int]]) -> Counter[tuple[Value, ...]]:
    types = [draw.taken.type for draw in found.allowed]
    deals = Counter[tuple[Value, ...]]()
    for deal, ways in found.together().items():
        traded = (tuple(_traded(hand, type, trade) for hand, type in zip(deal, types, strict=True)) for trade in trades)
        deals[min(traded)] += ways
    return deals


def _trades(nodes: Sequence[Expr]) -> Iterator[Sequence[int]]:
    """Where the kinds go in each exchange of suits that no poker hand, other table or constant can tell."""
    codes = {e.data for e in nodes if e.op == "poker"}
    if len(codes) != 1:
        return
    (table,), suits = codes, len(SUITS)
    kinds = {code: kind for kind, code in enumerate(table)}
    tables = {e.data for e in nodes if OPERATIONS[e.op].has_table and e.op != "poker"}
    constants = [e for e in nodes if e.known and e.type.holds_cards]
    for order in itertools.permutations(range(suits)) if len(kinds) == len(table) else ():
        trade = [kinds.get(code - code % suits + order[code % suits], -1) for code in table]
        if (
            -1 not in trade
            and all(other == tuple(other[kind] for kind in trade) for other in tables)
            and all(_traded(e.data, e.type, trade) == e.data for e in constants)
        ):
            yield trade


def _traded(value: Value, type: Type, trade: Sequence[int]) -> Value:
    match type.sort:
        case "card":
            return trade[value]
        case "pile":
            return tuple(sorted((trade[kind], copies) for kind, copies in value))
        case "list":
            return tuple(_traded(item, type.item, trade) for item in value)
        case "tuple":
            return tuple(_traded(part, its, trade) for part, its in zip(value, type.items, strict=True))
    return value
