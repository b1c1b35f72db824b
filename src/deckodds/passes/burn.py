"""Leaves in the deck the cards that are drawn and never looked at.

A hand dealt after such cards is as likely as if they had stayed. So where the rest of the deck is only ever drawn from
or measured, the draw goes, and the deck's true size is worked out beside it.
"""

from collections.abc import Sequence
from dataclasses import replace

from deckodds.ir.analysis.chains import forked, links
from deckodds.ir.analysis.graph import reached
from deckodds.ir.build import make, subtract
from deckodds.ir.expr import Expr, var, walk
from deckodds.ir.program import NOBODY, Block, Draw, Jump, Program, Statement, reads
from deckodds.ir.rewrite import Rewriter
from deckodds.passes.tidy import tidy


def skip_burns(program: Program) -> Program:
    """The program without the draws that only move unseen cards out of the way."""
    draws = program.every(Draw)
    looked_at = _looked_at(program)
    before, after = links(program)
    used = looked_at.union(after)
    choices = program.has_choices
    unread = [draw for draw in draws if draw.taken not in used and (draw.seen_by == NOBODY or not choices)]
    if not unread:
        return program
    exact = reached(looked_at | forked(program, before), lambda pile: before.get(pile, ()))
    burns = {draw for draw in unread if draw.rest not in exact}
    if not burns:
        return program
    padded = reached([draw.rest for draw in burns], lambda pile: after.get(pile, ()))
    return tidy(_Unburner(program, burns, padded).run())


def _looked_at(program: Program) -> set[Expr]:
    """Whatever is read other than to measure it, draw from it, or hand it on as a pile."""
    found = {arg for e in walk(program.roots()) if e.op != "size" or e.args[0].op != "var" for arg in e.args}
    for block in program.blocks:
        found.update(e for s in block.body if not isinstance(s, Draw) for e in reads(s))
        found.update(e for e in reads(block.exit) if e.type.sort != "pile")
    return found


class _Unburner(Rewriter):
    renames = True

    def __init__(self, program: Program, burns: set[Draw], padded: set[Expr]) -> None:
        super().__init__(program)
        self.burns = burns
        self.padded = padded
        """The piles that may now hold burnt cards too."""

    def variable(self, old: Expr) -> Expr:
        return var(old.type, old.data.name) if old in self.padded else super().variable(old)

    def statement(self, old: Statement) -> Statement | None:
        if not isinstance(old, Draw) or old.rest not in self.padded:
            return super().statement(old)
        source, count = self.expression(old.source), self.expression(old.count)
        self._sized(old.rest, subtract(self.expression(make("size", old.source)), count))
        if old in self.burns:
            if old.taken.type.sort == "pile":
                self._sized(old.taken, count)
            self.done[old.rest] = source
            return None
        taken, left = self.expression(old.taken), subtract(make("size", source), count)
        self.done[old.rest] = var(old.rest.type, old.rest.data.name, left.data if left.known else None)
        return replace(old, taken=taken, rest=self.done[old.rest], source=source, count=count)

    def carried(self, block: Block) -> Sequence[Expr]:
        return [*block.params, *(make("size", param) for param in block.params if self._needs_size(param))]

    def arguments(self, jump: Jump) -> Sequence[Expr]:
        pairs = zip(jump.target.params, jump.args, strict=True)
        sizes = [make("size", arg) for param, arg in pairs if self._needs_size(param)]
        return [self.expression(e) for e in (*jump.args, *sizes)]

    def _needs_size(self, param: Expr) -> bool:
        return param in self.padded and param.data.size is None

    def _sized(self, pile: Expr, size: Expr) -> None:
        if pile.data.size is None:
            self.done[make("size", pile)] = size
