"""A model compiled once for many decks, where some parameters decide only how many copies the deck holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from deckodds.errors import DeckoddsError
from deckodds.ir.build import as_pile, at_most, bundle, make
from deckodds.ir.expr import Expr, const, variables
from deckodds.ir.operations import evaluate
from deckodds.ir.program import Ask, Block, Check, Choose, Draw, Given, Program, Roll, Statement, reads
from deckodds.ir.rewrite import with_bodies
from deckodds.ir.types import INT, PILE, tuple_of
from deckodds.language import OneOf
from deckodds.passes.lump import lump
from deckodds.passes.tidy import tidy
from deckodds.runs.source import Source


class _Unfit(Exception):
    """The parameters, or what is left in the deck, matter to more than the draws."""


class _Drawn(NamedTuple):
    """The draws from the deck on the way to some place in the program."""

    draws: tuple[Draw, ...] = ()

    @property
    def cards(self) -> int:
        return sum(draw.count.data for draw in self.draws)


@dataclass
class Template:
    """A program without loops, choices or `given`, which only ever draws fixed numbers of cards from its varying deck.

    `rolls` pick the values of the varying parameters.
    """

    program: Program
    values: Mapping[str, Sequence[int]]
    rolls: dict[str, Expr]
    deck: Expr | None = None
    most_drawn: int = 0
    checks: dict[Check, None] = field(default_factory=dict)
    """Those that a deck of `most_drawn` cards passes, and those on the parameters alone."""
    before: dict[Ask, _Drawn] = field(default_factory=dict)
    first_draws: set[Draw] = field(default_factory=set)

    @staticmethod
    def of(source: Source, values: Mapping[str, Sequence[int]], fixed: Mapping[str, object]) -> "Template | None":
        try:
            compiled = source.script.compile({**fixed, **{n: OneOf(its) for n, its in values.items()}}, source.load)
            program = lump(tidy(compiled.program))
            read = {roll.result for roll in program.every(Roll)}
            template = Template(program, values, {name: e for name, e in compiled.rolled.items() if e in read})
            template._follow()
        except (DeckoddsError, _Unfit):
            return None
        return template if template.deck is not None else None

    def decks(self, points: Sequence[Mapping[str, Any]]) -> list[dict[int, int] | None]:
        """The copies of each kind at each point, or None where the model may fail."""
        assert self.deck is not None
        dice = set(self.rolls.values())
        conditions = [check.condition for check in self.checks if variables([check.condition]) <= dice]
        both = bundle(self.deck, *conditions)
        faces = {name: {value: face for face, value in enumerate(self.values[name], 1)} for name in self.rolls}
        found = (evaluate(both, {roll: faces[n][point[n]] for n, roll in self.rolls.items()}) for point in points)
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
                    raise _Unfit
                if not read & varying and not isinstance(statement, Ask):
                    continue
                if drawn is None:
                    raise _Unfit
                if isinstance(statement, Ask) and not read & varying:
                    self.before[statement] = drawn
                elif isinstance(statement, Check):
                    self._note_check(statement, drawn, on_dice=variables([statement.condition]) <= dice)
                elif isinstance(statement, Draw):
                    drawn = self._after_draw(statement, drawn, on_dice=read <= dice)
                    varying.add(statement.rest)
                else:
                    raise _Unfit
            if block.loop or variables(reads(block.exit)) & varying:
                raise _Unfit
            for target in block.successors:
                arriving[target] = drawn if arriving.get(target, drawn) == drawn else None

    def _note_check(self, check: Check, drawn: _Drawn, on_dice: bool) -> None:
        if not on_dice:
            count = check.details[0] if check.details else None
            if not (drawn.draws and count and count.known and count.type == INT):
                raise _Unfit
            enough, condition = at_most(count, make("size", drawn.draws[-1].rest)), check.condition
            if enough not in (condition.args if condition.op == "or" else (condition,)):
                raise _Unfit
            self.most_drawn = max(self.most_drawn, drawn.cards + count.data)
        self.checks[check] = None

    def _after_draw(self, draw: Draw, drawn: _Drawn, on_dice: bool) -> _Drawn:
        if not drawn.draws and on_dice and self.deck in (None, draw.source):
            self.deck = draw.source
            self.first_draws.add(draw)
        elif not drawn.draws or draw.source is not drawn.draws[-1].rest:
            raise _Unfit
        if not draw.count.known:
            raise _Unfit
        after = _Drawn((*drawn.draws, draw))
        self.most_drawn = max(self.most_drawn, after.cards)
        return after


def _tally(taken: Sequence[Expr], table: tuple[int, ...]) -> Expr:
    return make("tally", make("union", *map(as_pile, taken)), data=table)
