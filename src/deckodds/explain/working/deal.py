"""Reads a question as one deal: hands of fixed sizes, all equally likely, and formulas over them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from deckodds.errors import Place
from deckodds.ir.build import EMPTY, FALSE, TRUE, all_of, any_of, integer, make, rebuild, substitute
from deckodds.ir.expr import Expr, const, var, variables, walk
from deckodds.ir.program import Ask, Block, Branch, Draw, End, Given, Jump, Program, Question, Roll, Statement
from deckodds.ir.types import PILE
from deckodds.passes.burn import skip_burns

_MOST_DRAWS = 120
_MOST_CARDS = 2_000


class Hand(NamedTuple):
    """A draw, or with no `source` a roll."""

    taken: Expr
    source: Expr | None
    """In terms of constants and the earlier hands."""
    size: int
    out_of: int
    places: tuple[Place, ...]

    @property
    def ways(self) -> int:
        return math.comb(self.out_of, self.size)

    @property
    def left(self) -> Expr | None:
        cards = make("single", self.taken) if self.taken.type.sort == "card" else self.taken
        return self.source and make("remove", self.source, cards)


@dataclass(frozen=True)
class Deal:
    of: Program
    hands: tuple[Hand, ...]
    kept: Expr
    asked: Expr
    value: Expr

    @property
    def total(self) -> int:
        return math.prod(hand.ways for hand in self.hands)

    @property
    def unconditional(self) -> bool:
        return self.kept is TRUE and self.asked is TRUE

    def program(self, value: Expr) -> Program:
        """Deals the hands and asks this, in every deal."""
        body: list[Statement] = []
        rests: dict[Expr | None, Expr] = {}
        for hand in self.hands:
            if hand.source is None:
                body.append(Roll(hand.taken, integer(hand.out_of), hand.places[0]))
            else:
                rest = var(PILE, "rest", hand.out_of - hand.size)
                source = hand.source if hand.source.known else rests.get(hand.source, hand.source)
                body.append(Draw(hand.taken, rest, source, integer(hand.size), hand.places[0]))
                rests[hand.left] = rest
        place = self.of.questions[0].place
        block = Block((), [*body, Ask(0, value, place)])
        return Program((block,), self.of.kinds, (Question("", value.type, place),))


def as_deal(program: Program) -> Deal | None:
    """For a program with one question. None where what is drawn depends on how the play goes."""
    if program.has_choices or program.has_loops:
        return None
    deal = _Flattener(skip_burns(program)).run()
    if not deal or len(deal.hands) > _MOST_DRAWS or sum(hand.size for hand in deal.hands) > _MOST_CARDS:
        return None
    position = 0
    while position + 1 < len(deal.hands):
        joined = _joined(deal, position)
        deal, position = (joined, position) if joined else (deal, position + 1)
    return _without_certainties(deal)


def _without_certainties(deal: Deal) -> Deal:
    """A hand that is all of a known pile is no part of the sample space."""
    done: dict[Expr, Expr] = {}
    hands = []
    for hand in deal.hands:
        source = hand.source and rebuild(hand.source, done)
        if source and source.known and hand.size == hand.out_of:
            done[hand.taken] = source if hand.taken.type.sort == "pile" else const(source.data[0][0], hand.taken.type)
        else:
            hands.append(hand._replace(source=source))
    kept, asked, value = (rebuild(e, done) for e in (deal.kept, deal.asked, deal.value))
    return Deal(deal.of, tuple(hands), kept, asked, value)


class _Flattener:
    """Turns branches into conditions."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.done: dict[Expr, Expr] = {}
        self.hands: list[Hand] = []
        self.kept, self.asked = TRUE, FALSE
        self.value: Expr | None = None

    def __getitem__(self, e: Expr) -> Expr:
        return rebuild(e, self.done)

    def run(self) -> Deal | None:
        ways_in: dict[Block | None, list[tuple[Expr, Sequence[Expr]]]] = {self.program.blocks[0]: [(TRUE, ())]}
        for block in self.program.blocks:
            (_, values), *others = ways = ways_in.pop(block)
            here = any_of(condition for condition, _ in ways) if ways_in else TRUE
            for condition, args in others:
                values = [make("select", condition, arg, value) for arg, value in zip(args, values, strict=True)]
            self.done.update(zip(block.params, values, strict=True))
            if not all(self._take(statement, here) for statement in block.body):
                return None
            match block.exit:
                case Jump(target, args):
                    ways_in.setdefault(target, []).append((here, [self[arg] for arg in args]))
                case Branch(condition, then, otherwise):
                    ways_in[then] = [(all_of([here, self[condition]]), ())]
                    ways_in[otherwise] = [(all_of([here, make("not", self[condition])]), ())]
                case End():
                    ways_in[None] = []
        return Deal(self.program, tuple(self.hands), self.kept, self.asked, self.value) if self.value else None

    def _take(self, statement: Statement, here: Expr) -> bool:
        """Whether a deal can hold this statement."""
        match statement:
            case Given(condition):
                self.kept = all_of([self.kept, any_of([make("not", here), self[condition]])])
            case Ask(_, value):
                self.asked = any_of([self.asked, here])
                self.value = make("select", here, self[value], self.value) if self.value else self[value]
            case Roll(result, sides, place) if here is TRUE and self[sides].known:
                self.hands.append(Hand(result, None, 1, self[sides].data, (place,)))
            case Draw(taken, rest, source, count, place) if here is TRUE:
                size, out_of = self[count], make("size", self[source])
                if not (size.known and out_of.known):
                    return False
                self.hands.append(Hand(taken, self[source], size.data, out_of.data, (place,)))
                self.done[rest] = self.hands[-1].left or EMPTY
            case _:
                return False
        return True


def _joined(deal: Deal, position: int) -> Deal | None:
    """The deal with this hand and the next as one, if they come from one deck and only their union is ever read."""
    first, second = deal.hands[position : position + 2]
    if first.source is None or second.source is not first.left:
        return None
    later = deal.hands[position + 2 :]
    read = [deal.kept, deal.asked, deal.value, *(hand.source or EMPTY for hand in later)]
    a, b, both = var(PILE), var(PILE), var(PILE, "hand", first.size + second.size)
    apart = _replaced(read, _as_pile(first.taken, a, read) | _as_pile(second.taken, b, read))
    if variables(apart) & {first.taken, second.taken} or apart != _replaced(apart, {a: make("union", a, b), b: EMPTY}):
        return None
    kept, asked, value, *sources = _replaced(apart, {a: both, b: EMPTY})
    hand = first._replace(taken=both, size=first.size + second.size, places=first.places + second.places)
    moved = [old._replace(source=old.source and new) for old, new in zip(later, sources, strict=True)]
    return replace(deal, hands=(*deal.hands[:position], hand, *moved), kept=kept, asked=asked, value=value)


def _replaced(exprs: Sequence[Expr], replacements: Mapping[Expr, Expr]) -> list[Expr]:
    return [substitute(e, replacements) for e in exprs]


def _as_pile(taken: Expr, pile: Expr, read: Sequence[Expr]) -> dict[Expr, Expr]:
    """What to replace so that a pile stands for a draw, as far as it can for a single card."""
    if taken.type.sort == "pile":
        return {taken: pile}
    uses = [e for e in walk(read) if e.args == (taken,)]
    sums = {e: make("tally", pile, data=e.data) for e in uses if e.op == "lookup" and e.type.sort == "int"}
    return sums | {make("single", taken): pile}
