"""Carries only the length and the last few items of a list, where nothing else of it is read.

A history of rolls that is only looked at as `rolls[-3:]` then has as many states as three rolls have.
"""

import math
from collections.abc import Sequence

from deckodds.ir.build import ZERO, integer, known_number, make, subtract
from deckodds.ir.expr import Expr, node, walk
from deckodds.ir.program import Block, Jump, Program, reads
from deckodds.ir.rewrite import Rewriter
from deckodds.ir.types import INT
from deckodds.passes.tidy import tidy

_WHOLE = math.inf


def keep_tails(program: Program) -> Program:
    params = [param for block in program.blocks for param in block.params if param.type.sort == "list"]
    if not params:
        return program
    needed = _needed(program)
    if all(needed.get(param, 0) == _WHOLE for param in params):
        return program
    return tidy(_Trimmer(program, needed).run())


def _from_end(e: Expr) -> int | None:
    """How many of its list's last items an operation reads, if it reads no others."""
    if e.op not in ("index", "slice"):
        return 0 if e.op == "length" else None
    items, start, *stop = e.args
    length = make("length", items)
    if stop and start.op == "max" and start.args[1:] == (ZERO,):
        start = start.args[0]
    back = known_number(subtract(length, start))
    return back if back is not None and back > 0 and stop in ([], [length]) else None


def _ending_in(items: Expr) -> tuple[Expr, ...]:
    """The operands of which a list needs no more than is needed of it."""
    if items.type.sort != "list":
        return ()
    return items.args[:1] if items.op == "concat" else items.args[1:] if items.op == "select" else ()


def _needed(program: Program) -> dict[Expr, float]:
    """For each list, how many of its last items are read."""
    stack: list[tuple[Expr, float]] = [(e, _WHOLE) for statement in program.statements() for e in reads(statement)]
    for e in walk(program.roots()):
        back = _from_end(e)
        for position, arg in enumerate(e.args):
            if position == 0 and back is not None:
                stack.append((arg, back))
            elif arg not in _ending_in(e) or (e.op == "concat" and position == 1):
                stack.append((arg, _WHOLE))
    passed, needed = program.passed(), dict[Expr, float]()
    while stack:
        items, count = stack.pop()
        if items.type.sort == "list" and count > needed.get(items, -1):
            needed[items] = count
            stack += [(source, count) for source in passed.get(items, _ending_in(items))]
    return needed


class _Trimmer(Rewriter):
    """Such a list becomes one that ends in the same way. Its true length is carried beside it."""

    renames = True

    def __init__(self, program: Program, needed: dict[Expr, float]) -> None:
        super().__init__(program)
        self.needed = needed
        self._lengths: dict[Expr, Expr] = {}

    def _is_trimmed(self, e: Expr) -> bool:
        return e.type.sort == "list" and self.needed.get(e, 0) < _WHOLE

    def carried(self, block: Block) -> Sequence[Expr]:
        return [*block.params, *(node("length", INT, (param,)) for param in filter(self._is_trimmed, block.params))]

    def arguments(self, jump: Jump) -> Sequence[Expr]:
        args, lengths = list(super().arguments(jump)), []
        for position, param in enumerate(jump.target.params):
            if self._is_trimmed(param):
                args[position] = _last(args[position], int(self.needed.get(param, 0)))
                lengths.append(self._length(jump.args[position]))
        return args + lengths

    def node(self, old: Expr, args: tuple[Expr, ...]) -> Expr:
        back = _from_end(old) if args and self._is_trimmed(old.args[0]) else None
        if back is None:
            return super().node(old, args)
        if old.op == "length":
            return self._length(old.args[0])
        if old.op == "slice":
            return _last(args[0], back)
        return make("index", args[0], subtract(make("length", args[0]), integer(back)))

    def _length(self, root: Expr) -> Expr:
        """The true length of an old list that has been copied."""
        done, found = self.done, self._lengths
        for e in walk([root], found):
            if not self._is_trimmed(e) or not (e.op == "var" or _ending_in(e)):
                found[e] = make("length", done[e]) if e.type.sort == "list" else done[e]
            elif e.op == "concat":
                found[e] = make("add", found[e.args[0]], found[e.args[1]])
            elif e.op == "select":
                found[e] = make("select", *[found[arg] for arg in e.args])
            else:
                found[e] = done.get(node("length", INT, (e,))) or make("length", done[e])
        return found[root]


def _last(items: Expr, count: int) -> Expr:
    length = make("length", items)
    return make("slice", items, subtract(length, integer(count)), length) if count else make("list", type=items.type)
