"""Turns a `given` on a fresh draw into a pick among the hands that pass it, so that few plays are thrown out.

The order of the draws from one deck makes no difference to their chances, so these hands are taken out first.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from deckodds.ir.analysis.chains import fixed_deals
from deckodds.ir.analysis.sight import has_secrets
from deckodds.ir.build import ONE, TRUE, all_of, as_pile, at_most, integer, make, parts, subtract
from deckodds.ir.expr import Expr, const, var, variables, walk
from deckodds.ir.operations import evaluate
from deckodds.ir.program import Block, Check, Choose, Draw, Given, Program, Roll, Statement
from deckodds.ir.rewrite import Rewriter
from deckodds.ir.types import INT, PILE, Value, list_of

_MOST_STEPS = 400_000
"""Of trying a condition on every hand."""
_MOST_LISTED, _MOST_COMPARED = 20_000, 64
_RARE = 4
"""A condition is worth narrowing by if at most one hand in so many passes it."""

Ways: TypeAlias = Mapping[tuple[Value, ...], int]
"""The results of some draws, with a weight in proportion to their chance."""


@dataclass(frozen=True, slots=True)
class Narrowing:
    """For one run of draws from a constant deck."""

    chain: Sequence[Draw]
    allowed: Mapping[Draw, Mapping[Value, int]]
    """The results that pass, and the ways to draw each from the whole deck."""
    settled: frozenset[Expr]
    """The conditions that they were tried on."""

    @property
    def deck(self) -> Value:
        return self.chain[0].source.data

    def together(self) -> Ways:
        """Every way in which the narrowed draws can come out at once."""
        found = {}
        for results in itertools.product(*self.allowed.values()):
            left, ways = dict(self.deck), 1
            for kind, copies in itertools.chain(*map(_cards, self.allowed, results)):
                ways *= math.comb(max(left[kind], 0), copies)
                left[kind] -= copies
            if ways:
                found[results] = ways
        return found


def find_narrowing(program: Program) -> Narrowing | None:
    """In a tidy program. A play that is thrown out can still meet an error, so no Check may come first."""
    fresh = list(itertools.takewhile(lambda s: not isinstance(s, Check | Choose), program.blocks[0].body))
    conditions = [part for s in fresh if isinstance(s, Given) for part in parts("and", s.condition)]
    if not conditions or has_secrets(program):
        return None
    for chain in fixed_deals(fresh):
        deck, allowed, settled, used = chain[0].source.data, {}, set(), set[int]()
        for draw in chain:
            own = [condition for condition in conditions if variables([condition]) == {draw.taken}]
            if own and (passing := _passing(draw, deck, own)):
                # Hands can be picked by themselves only if they cannot hold different copies of one kind.
                held = {kind for hand in passing for kind, _ in _cards(draw, hand)}
                repeated = {kind for kind, copies in deck if copies > 1 and kind in held}
                if used.isdisjoint(repeated):
                    allowed[draw], used = passing, used | repeated
                    settled.update(own)
        if allowed:
            return Narrowing(chain, allowed, frozenset(settled))
    return None


def narrow(program: Program) -> Program:
    """Each hand is picked by itself, and a play is thrown out if two of them share a card."""
    if not (found := find_narrowing(program)):
        return program
    picks = [((draw,), {(hand,): ways for hand, ways in hands.items()}) for draw, hands in found.allowed.items()]
    return _Narrower(program, found, picks).run()


def among(program: Program, found: Narrowing, results: Iterable[tuple[Value, ...]]) -> Program:
    """The program in which the narrowed draws have one of these results, each as likely as the next."""
    return _Narrower(program, found, [(tuple(found.allowed), dict.fromkeys(results, 1))]).run()


def _cards(draw: Draw, result: Value) -> Value:
    return ((result, 1),) if draw.taken.type.sort == "card" else result


def _hands(deck: Value, size: int) -> Iterator[Value]:
    if not size:
        yield ()
    for position, (kind, copies) in enumerate(deck if size else ()):
        for taken in range(1, min(copies, size) + 1):
            yield from (((kind, taken), *others) for others in _hands(deck[position + 1 :], size - taken))


def _named(hand: Expr, condition: Expr) -> list[Value] | None:
    """The hands, where the condition is only that it is one of them."""
    tests = parts("or", condition)
    is_list = all(e.op == "eq" and e.args[0] is hand and e.args[1].known for e in tests)
    return sorted(e.args[1].data for e in tests) if is_list and hand.type.sort == "pile" else None


def _passing(draw: Draw, deck: Value, conditions: Sequence[Expr]) -> dict[Value, int] | None:
    """None where that is not worth while, or cannot be picked from quickly."""
    size, copies = draw.count.data, dict(deck)
    lists = [(condition, named) for condition in conditions if (named := _named(draw.taken, condition))]
    condition = all_of(it for it in conditions if not lists or it is not lists[0][0])
    tried = len(lists[0][1]) if lists else math.comb(len(deck) + size - 1, size)
    if size > _MOST_COMPARED or tried * len(list(walk([condition]))) > _MOST_STEPS:
        return None
    passing = {}
    for hand in lists[0][1] if lists else _hands(deck, size):
        result = hand[0][0] if draw.taken.type.sort == "card" else hand
        ways = math.prod(math.comb(copies.get(kind, 0), taken) for kind, taken in hand)
        if ways and sum(taken for _, taken in hand) == size and evaluate(condition, {draw.taken: result}):
            passing[result] = ways
    total = sum(passing.values())
    if not 0 < _RARE * total <= math.comb(sum(copies.values()), size):
        return None
    sides = total // math.gcd(*passing.values())
    return passing if sides <= _MOST_LISTED or (len(passing) <= _MOST_COMPARED and sides < 2**62) else None


class _Narrower(Rewriter):
    renames = True

    def __init__(self, program: Program, found: Narrowing, picks: Sequence[tuple[Sequence[Draw], Ways]]) -> None:
        super().__init__(program)
        self.found, self.picks = found, picks
        self.left = const(found.deck, PILE)
        """What the draws so far have left, without any of the picked hands."""

    def body(self, block: Block) -> Iterable[Statement | None]:
        if block is self.program.blocks[0]:
            yield from self._pick()
        yield from super().body(block)

    def _pick(self) -> Iterator[Statement]:
        for draws, ways in self.picks:
            unit = math.gcd(*ways.values())
            weights = [its // unit for its in ways.values()]
            roll = Roll(var(INT, "pick"), integer(sum(weights)), draws[0].place)
            yield roll
            if sum(weights) <= _MOST_LISTED:
                rows = [row for row, weight in zip(ways, weights, strict=True) for _ in range(weight)]
                position = subtract(roll.result, ONE)
            else:
                rows, ends = list(ways), itertools.accumulate(weights)
                position = make("add", *[make("int", at_most(integer(end + 1), roll.result)) for end in ends])
            for draw, results in zip(draws, zip(*rows, strict=True), strict=True):
                self.done[draw.taken] = make("index", const(results, list_of(draw.taken.type)), position)
        taken = make("union", *[as_pile(self.done[draw.taken]) for draw in self.found.allowed])
        if len(self.picks) > 1:
            yield Given(make("contains", self.left, taken), self.program.every(Given)[0].place)
        self.left = make("remove", self.left, taken)

    def statement(self, old: Statement) -> Statement | None:
        chain = self.found.chain
        if isinstance(old, Given):
            unsettled = [part for part in parts("and", old.condition) if part not in self.found.settled]
            return Given(all_of([TRUE, *map(self.expression, unsettled)]), old.place)
        if not isinstance(old, Draw) or old not in chain:
            return super().statement(old)
        later = [draw for draw in chain[chain.index(old) + 1 :] if draw in self.found.allowed]
        new = None
        if old not in self.found.allowed:
            size = old.rest.data.size and old.rest.data.size - sum(draw.count.data for draw in later)
            rest = var(PILE, old.rest.data.name, size)
            new = Draw(self.expression(old.taken), rest, self.left, old.count, old.place, old.seen_by, old.made_up)
            self.left = rest
        self.done[old.rest] = make("union", self.left, *[as_pile(self.done[draw.taken]) for draw in later])
        return new
