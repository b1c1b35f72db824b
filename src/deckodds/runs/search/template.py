"""Checks that the open parameters decide only how many copies one deck holds, and traces the draws from it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from deckodds.ir.build import as_pile, at_most, bundle, make
from deckodds.ir.expr import Expr, const, variables
from deckodds.ir.operations import evaluate
from deckodds.ir.program import Ask, Block, Check, Choose, Draw, Given, Program, Roll, Statement, reads
from deckodds.ir.rewrite import with_bodies
from deckodds.ir.types import INT, PILE, tuple_of
from deckodds.passes.lump import lump
from deckodds.passes.tidy import tidy
from deckodds.runs.params import Point
from deckodds.runs.search.opened import Opened, Unfit


class _Drawn(NamedTuple):
    """The draws from the deck on the way to some place in the program."""

    draws: tuple[Draw, ...] = ()

    @property
    def cards(self) -> int:
        return sum(draw.count.data for draw in self.draws)


class Template:
    """A program without loops, choices or `given`, which only ever draws fixed numbers of cards from its varying deck.

    Any other is `Unfit`.
    """

    def __init__(self, opened: Opened) -> None:
        self.opened, self.program = opened, lump(tidy(opened.compiled.program))
        left = {roll.result for roll in self.program.every(Roll)}
        self.rolls = {key: roll for key, roll in opened.compiled.rolled.items() if roll in left}
        self.deck: Expr | None = None
        self.most_drawn = 0
        self.checks: dict[Check, None] = {}
        """Those that a deck of `most_drawn` cards passes, and those on the parameters alone."""
        self.before: dict[Ask, _Drawn] = {}
        self.first_draws: set[Draw] = set()
        self._follow()
        if self.deck is None:
            raise Unfit

    def decks(self, points: Sequence[Point]) -> list[dict[int, int] | None]:
        """The copies of each kind at each point, or None where the model may fail."""
        assert self.deck is not None
        dice = set(self.rolls.values())
        conditions = [check.condition for check in self.checks if variables([check.condition]) <= dice]
        both = bundle(self.deck, *conditions)
        faces = (zip(self.rolls.values(), self.opened.faces(point, self.rolls), strict=True) for point in points)
        found = (evaluate(both, dict(rolled)) for rolled in faces)
        return [
            dict(deck) if all(passed) and sum(dict(deck).values()) >= self.most_drawn else None
            for deck, *passed in found
        ]

    def tracing(self, deck: Mapping[int, int], kinds: Sequence[int]) -> Program:
        """The program on this deck, with each answer followed by the cards drawn: in all, and of each of `kinds`."""
        pile = const(tuple(sorted(item for item in deck.items() if item[1])), PILE)
        tables = [tuple(int(kind == other) for other in range(len(self.program.kinds))) for kind in kinds]

        def traced(statement: Statement) -> Statement:
            if isinstance(statement, Draw) and statement in self.first_draws:
                return replace(statement, source=pile)
            if not isinstance(statement, Ask):
                return statement
            drawn = self.before[statement]
            tallies = (_tally([draw.taken for draw in drawn.draws], table) for table in tables)
            return replace(statement, value=bundle(statement.value, const(drawn.cards, INT), *tallies))

        program = with_bodies(self.program, lambda block: [traced(s) for s in block.body if s not in self.checks])
        counts = [INT] * (1 + len(kinds))
        questions = tuple(replace(asked, type=tuple_of(asked.type, *counts)) for asked in self.program.questions)
        return replace(program, questions=questions)

    def _follow(self) -> None:
        """Follow the deck through the program, and make sure that nothing but its draws depends on the parameters."""
        dice = set(self.rolls.values())
        varying = set(dice)
        arriving: dict[Block, _Drawn | None] = {self.program.blocks[0]: _Drawn()}
        for block in self.program.blocks:
            drawn = arriving[block]  # None after paths with different draws have joined
            for statement in block.body:
                read = variables(reads(statement))
                if isinstance(statement, Choose | Given):
                    raise Unfit
                if not read & varying and not isinstance(statement, Ask):
                    continue
                if drawn is None:
                    raise Unfit
                if isinstance(statement, Ask) and not read & varying:
                    self.before[statement] = drawn
                elif isinstance(statement, Check):
                    self._note_check(statement, drawn, on_dice=variables([statement.condition]) <= dice)
                elif isinstance(statement, Draw):
                    drawn = self._after_draw(statement, drawn, on_dice=read <= dice)
                    varying.add(statement.rest)
                else:
                    raise Unfit
            if block.loop or variables(reads(block.exit)) & varying:
                raise Unfit
            for target in block.successors:
                arriving[target] = drawn if arriving.get(target, drawn) == drawn else None

    def _note_check(self, check: Check, drawn: _Drawn, on_dice: bool) -> None:
        if not on_dice:
            count = check.details[0] if check.details else None
            if not (drawn.draws and count and count.known and count.type == INT):
                raise Unfit
            enough, condition = at_most(count, make("size", drawn.draws[-1].rest)), check.condition
            if enough not in (condition.args if condition.op == "or" else (condition,)):
                raise Unfit
            self.most_drawn = max(self.most_drawn, drawn.cards + count.data)
        self.checks[check] = None

    def _after_draw(self, draw: Draw, drawn: _Drawn, on_dice: bool) -> _Drawn:
        if not drawn.draws and on_dice and self.deck in (None, draw.source):
            self.deck = draw.source
            self.first_draws.add(draw)
        elif not drawn.draws or draw.source is not drawn.draws[-1].rest:
            raise Unfit
        if not draw.count.known:
            raise Unfit
        after = _Drawn((*drawn.draws, draw))
        self.most_drawn = max(self.most_drawn, after.cards)
        return after


def _tally(taken: Sequence[Expr], table: tuple[int, ...]) -> Expr:
    return make("tally", make("union", *map(as_pile, taken)), data=table)
