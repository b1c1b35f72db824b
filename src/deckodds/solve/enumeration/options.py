"""A program whose one choice comes before anything random, such as which cards to hold at video poker.

Rolling a die for the option, and asking everything beside that roll, counts all the options in one enumeration.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from deckodds.ir.build import integer, make
from deckodds.ir.expr import Expr, const, node, var
from deckodds.ir.program import (
    Ask,
    Block,
    Branch,
    Choose,
    Draw,
    Flip,
    Given,
    Goal,
    Jump,
    Program,
    Question,
    Roll,
    Statement,
    reachable,
    reads,
)
from deckodds.ir.types import INT, RATIO, Value, list_of, tuple_of
from deckodds.solve.solved import Counted, Decided, Situation

_MOST_OPTIONS = 2048


class Option(NamedTuple):
    value: Value
    rank: int
    """Ties go to the lowest."""
    ways: int
    """And then in proportion to this."""


@dataclass(frozen=True, slots=True)
class Choice:
    program: Program
    choose: Choose
    options: Sequence[Option]

    def by_die(self, options: Sequence[Option]) -> Program:
        """Each answer becomes (the option's number, the answer), and the player's goal a last question."""
        program, choose, die = self.program, self.choose, var(INT, "option")
        goal_type = (
            RATIO if any(isinstance(s, Goal) and s.value.type.sort == "ratio" for s in program.statements()) else INT
        )

        def tagged(question: int, value: Expr, at: Statement) -> Ask:
            return Ask(question, node("tuple", tuple_of(INT, value.type), (die, value)), at.place)

        def rewritten(s: Statement) -> Statement:
            if isinstance(s, Goal) and s.player == choose.player:
                value = s.value if s.value.type.sort == goal_type.sort else make("ratio", s.value)
                return tagged(len(program.questions), make("mul", value, const(s.sign, goal_type)), s)
            return tagged(s.question, s.value, s) if isinstance(s, Ask) else s

        blocks = {
            b: Block(b.params, [rewritten(s) for s in b.body if s is not choose], b.exit, b.loop)
            for b in program.blocks
        }
        for block in blocks.values():
            if isinstance(block.exit, Jump):
                block.exit = Jump(blocks[block.exit.target], block.exit.args)
            elif isinstance(block.exit, Branch):
                block.exit = Branch(block.exit.condition, blocks[block.exit.then], blocks[block.exit.otherwise])
        first = blocks[program.blocks[0]]
        first.params = (choose.result,)
        values = const(tuple(option.value for option in options), list_of(choose.result.type))
        chosen = make("index", values, make("add", die, integer(-1)))
        entry = Block((), [Roll(die, integer(len(options)), choose.place)], Jump(first, (chosen,)))
        questions = [*program.questions, Question("goal", goal_type, choose.place)]
        return Program(
            reachable(entry), program.kinds, tuple(replace(q, type=tuple_of(INT, q.type)) for q in questions)
        )

    def best(self, counted: Counted) -> Counted:
        """The answers under best play, from those of `by_die` on all the options."""
        *answers, goals = counted.chances
        worth = dict.fromkeys(range(1, len(self.options) + 1), Fraction(0))
        for (number, value), chance in goals.items():
            worth[number] += value * chance
        merit = {number: (worth[number], -option.rank) for number, option in enumerate(self.options, 1)}
        highest = max(merit.values())
        ways = {number: self.options[number - 1].ways for number in merit if merit[number] == highest}
        scale = Fraction(len(self.options), sum(ways.values()))
        chances: list[dict[Value, Fraction]] = [{} for _ in answers]
        for mixed, tagged in zip(chances, answers, strict=True):
            for (number, value), chance in tagged.items():
                if number in ways:
                    mixed[value] = mixed.get(value, 0) + chance * ways[number] * scale
        decided = self._decided(
            [value * len(worth) for value in worth.values()], [ways.get(n, 0) * scale / len(worth) for n in worth]
        )
        return Counted(tuple(chances), (decided,), (decided,) if self.choose.knows else ())

    def _decided(self, worths: Sequence[Fraction], shares: Sequence[Fraction]) -> Decided:
        choose, always = self.choose, Fraction(1)
        situation = Situation(choose, always, tuple(e.data for e in choose.knows))
        values = tuple(option.value for option in self.options)
        return Decided((situation,), self.program.kinds, always, choose.options.data, values, (*worths,), (*shares,))


def opening_choice(program: Program) -> Choice | None:
    """The program's only choice, if every play makes it first, among options that are constants."""
    chooses = [s for s in program.statements() if isinstance(s, Choose | Given)]
    first = next((s for s in program.blocks[0].body if isinstance(s, Choose | Draw | Roll | Flip)), None)
    if not isinstance(first, Choose) or chooses != [first] or program.blocks[0].loop:
        return None
    options = _options(first) if all(e.known for e in reads(first)) else None
    return Choice(program, first, options) if options and len(options) <= _MOST_OPTIONS else None


def _options(choose: Choose) -> list[Option] | None:
    offered = choose.options.data
    if choose.how == "index":
        return [Option(position, position, 1) for position in range(len(offered))]
    if choose.how == "card":
        return [Option(kind, 0, copies) for kind, copies in offered]
    sizes = choose.sizes.data if choose.sizes else range(sum(n for _, n in offered) + 1)
    subsets, largest = [Option((), 0, 1)], max(sizes, default=0)
    for kind, copies in offered:
        if copies > _MOST_OPTIONS or len(subsets) > _MOST_OPTIONS:
            return None
        subsets += [
            Option((*cards, (kind, n)), size + n, ways * math.comb(copies, n))
            for cards, size, ways in subsets
            for n in range(1, min(copies, largest - size) + 1)
        ]
    return sorted((subset for subset in subsets if subset.rank in sizes), key=lambda subset: subset.rank)
