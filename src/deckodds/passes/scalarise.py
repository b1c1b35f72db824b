"""Carries sums from block to block in place of the piles and cards that they are read from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from deckodds.ir.build import ONE, ZERO, make, subtract
from deckodds.ir.expr import Expr, node, walk
from deckodds.ir.operations import OPERATIONS
from deckodds.ir.program import Block, Jump, Program, reads
from deckodds.ir.rewrite import Rewriter
from deckodds.ir.types import INT, Type, Value

_MOST_READINGS = 12
"""Past this many sums, the pile itself is the smaller thing to carry."""


class _Reading(NamedTuple):
    """A "size", "tally" or "lookup" without its operand."""

    op: str
    table: Value
    type: Type


def scalarise(program: Program, given: Iterable[Expr] = ()) -> Program:
    """Each pile or card parameter that is read only through "size", "tally" and "lookup" becomes those values.

    `given` are variables that are set before the program starts.
    """
    params = [param for block in program.blocks for param in block.params if _is_cards(param)]
    if not params:
        return program
    demand = _Demand(program)
    if all(param in demand.whole for param in params):
        return program
    scalariser = _Scalariser(program, demand)
    scalariser.done.update({e: e for e in given})
    return scalariser.run()


def _is_reading(e: Expr) -> bool:
    return OPERATIONS[e.op].reads == "sum"


def _is_cards(e: Expr) -> bool:
    return e.type.sort in ("card", "pile")


def _passed_down(reading: _Reading, cards: Expr) -> Iterator[tuple[_Reading, Expr]]:
    """The readings of its parts that one of a built pile or card comes to."""
    if cards.op == "keep":
        weights = reading.table or (1,) * len(cards.data)
        reading = _Reading("tally", tuple([n * kept for n, kept in zip(weights, cards.data, strict=True)]), INT)
    elif cards.op == "single":
        if reading.op == "size":
            return
        reading = _Reading("lookup", reading.table, INT)
    for part in filter(_is_cards, cards.args):
        yield reading, part


class _Demand:
    """How each pile and card is read."""

    def __init__(self, program: Program) -> None:
        self.whole: set[Expr] = set()
        """Those whose very cards are needed."""
        self.readings: dict[Expr, dict[_Reading, None]] = {}
        self._values = program.passed()
        nodes = list(walk(program.roots()))
        self._need_whole([e for statement in program.statements() for e in reads(statement)])
        self._need_whole([arg for e in nodes if not (_is_reading(e) or e.op in _BUILDERS) for arg in e.args])
        self._read([(_Reading(e.op, e.data, e.type), e.args[0]) for e in nodes if _is_reading(e)])

    def _need_whole(self, stack: list[Expr]) -> None:
        while stack:
            e = stack.pop()
            if _is_cards(e) and e not in self.whole:
                self.whole.add(e)
                stack += e.args or self._values.get(e, ())

    def _read(self, stack: list[tuple[_Reading, Expr]]) -> None:
        while stack:
            reading, cards = stack.pop()
            if cards in self.whole or reading in self.readings.setdefault(cards, {}):
                continue
            self.readings[cards][reading] = None
            if cards.op in _BUILDERS:
                stack += _passed_down(reading, cards)
            elif cards in self._values:
                stack += [(reading, value) for value in self._values[cards]]
                if len(self.readings[cards]) > _MOST_READINGS:
                    self._need_whole([cards])


class _Scalariser(Rewriter):
    renames = True

    def __init__(self, program: Program, demand: _Demand) -> None:
        super().__init__(program)
        self.demand = demand

    def carried(self, block: Block) -> Sequence[Expr]:
        return [e for param in block.params for e in self._spread(param, param)]

    def arguments(self, jump: Jump) -> Sequence[Expr]:
        pairs = zip(jump.target.params, jump.args, strict=True)
        return [self.expression(e) for param, arg in pairs for e in self._spread(param, arg)]

    def _spread(self, param: Expr, value: Expr) -> list[Expr]:
        if not _is_cards(param) or param in self.demand.whole:
            return [value]
        return [_applied(reading, value) for reading in self.demand.readings.get(param, ())]

    def expression(self, old: Expr) -> Expr:
        """As usual, but a reading of a built pile is first opened into readings of its parts."""
        done = self.done
        stack = [old]
        while stack:
            e = stack[-1]
            if e in done:
                stack.pop()
                continue
            opens = _is_reading(e) and e.args[0].op in _BUILDERS and e.args[0] not in self.demand.whole
            operands = _opened(e) if opens else e.args
            if waiting := [operand for operand in operands if operand not in done]:
                stack += reversed(waiting)
            else:
                args = tuple([done[operand] for operand in operands])
                done[e] = _BUILDERS[e.args[0].op](*args) if opens else self.node(e, args)
        return done[old]

    def node(self, old: Expr, args: tuple[Expr, ...]) -> Expr:
        if _is_reading(old):
            return make(old.op, *args, data=old.data, type=old.type)
        return super().node(old, args)


def _applied(reading: _Reading, cards: Expr) -> Expr:
    """Unsimplified, so that a reading of a parameter is the same expression wherever it arises."""
    return node(reading.op, reading.type, (cards,), reading.table)


def _opened(e: Expr) -> tuple[Expr, ...]:
    """The operands of the pile that `e` reads, with each pile or card among them read in its place."""
    cards = e.args[0]
    parts = (_applied(*passed) for passed in _passed_down(_Reading(e.op, e.data, e.type), cards))
    if cards.op == "single":
        return tuple(parts)
    return tuple([next(parts) if _is_cards(arg) else arg for arg in cards.args])


_BUILDERS: dict[str, Callable[..., Expr]] = {
    "union": partial(make, "add"),
    "remove": subtract,
    "select": partial(make, "select"),
    "times": lambda reading, factor: make("mul", reading, make("max", factor, ZERO)),
    "keep": lambda reading: reading,
    "single": lambda reading=ONE: reading,
}
"""How a reading of a pile follows from those of the parts that it is built of. Any other pile is needed whole."""
