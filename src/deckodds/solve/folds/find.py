"""Finds the chains of draws whose hands are seen only through folds, and replaces each by a Scan."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from deckodds.ir import build
from deckodds.ir.analysis.chains import chains
from deckodds.ir.analysis.sight import has_secrets
from deckodds.ir.expr import Expr, node, var, variables, walk
from deckodds.ir.program import Choose, Draw, Exit, Program, Scan, Statement, reads, sets
from deckodds.ir.rewrite import Rewriter, renamed
from deckodds.ir.types import INT
from deckodds.solve.folds.formula import Cut
from deckodds.solve.folds.patterns import Match, Patterns, is_over_a_pile
from deckodds.solve.folds.plan import Plan, arrange
from deckodds.solve.folds.reading import read


def find_scans(program: Program, *, seats: bool = True) -> Program:
    """The program with every chain of draws scanned that can be and is worth it; the same object if there is none.

    `seats` lets seats be anonymous.
    """
    return scan_chains(program, seats, always=False)


def scan_chains(program: Program, seats: bool, always: bool) -> Program:
    """As `find_scans`. With `always`, also where listing the hands would be cheaper."""
    original = program
    tried: set[Expr] = set()
    while True:
        listing = _Listing(program)
        for draws in listing.chains():
            if draws[-1].rest not in tried:
                tried.add(draws[-1].rest)
                if scanned := _scan_tail(listing, draws, seats, always):
                    program = scanned
                    break
        else:
            break
    return program if program is original or not listing.sets_after_a_scan() else renamed(program)


class _Listing:
    """A program's statements and exits in one order, in which each comes after all that dominate it."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.steps: list[Statement | Exit] = []
        self.set_at: dict[Expr, int] = {}
        self.barriers: list[int] = []
        """The positions across which a draw cannot be moved: choices, and the heads of loops."""
        for block in program.blocks:
            if block.loop:
                self.barriers.append(len(self.steps))
            self.set_at.update(dict.fromkeys(block.params, len(self.steps) - 1))
            for statement in block.body:
                if isinstance(statement, Choose):
                    self.barriers.append(len(self.steps))
                self.set_at.update(dict.fromkeys(sets(statement), len(self.steps)))
                self.steps.append(statement)
            self.steps.append(block.exit)

    def chains(self) -> list[list[Draw]]:
        """Those after which the deck does not go on, latest first."""
        if has_secrets(self.program):  # What the players see of a hand can then matter beyond its folds.
            return []
        found = chains(*[self.steps[start:stop] for start, stop in pairwise([0, *self.barriers, len(self.steps)])])
        handed_on = set(self.program.roots())
        return [draws for draws in reversed(found) if draws[-1].rest not in handed_on]

    def sets_after_a_scan(self) -> bool:
        scans = [at for at, step in enumerate(self.steps) if isinstance(step, Scan)]
        return bool(scans) and max(self.set_at.values()) > scans[0]


def _scan_tail(listing: _Listing, draws: Sequence[Draw], seats: bool, always: bool) -> Program | None:
    """The program with the longest possible end of the chain scanned or, if that is declined, its last draw."""
    while draws and (always or not is_trifling([draw.count for draw in draws])):
        chain = _Chain(listing, draws)
        if not chain.unfit and (scanned := chain.scanned(seats, always)):
            return scanned
        draws = draws[chain.unfit or max(len(draws) - 1, 1) :]
    return None


class _Chain:
    """Sorts the expressions that the program reads from the first draw on, by how they depend on the hands."""

    def __init__(self, listing: _Listing, draws: Sequence[Draw]) -> None:
        self.listing = listing
        self.draws = draws
        self.first = listing.set_at[draws[0].rest]
        self.hands = {draw.taken: range(n, n + 1) for n, draw in enumerate(draws)}
        self.hands.update({draw.rest: range(n + 1, len(draws) + 1) for n, draw in enumerate(draws)})
        self.sizes: dict[Expr, Expr] = {}
        """The size of each hand and rest, in terms of the source and the counts."""
        self.counts: list[Expr] = []
        self.unfit = 0
        """How many draws from the start of the chain cannot be scanned."""
        self._resolve_sizes()
        self.touched = set(self.hands)
        """What depends on the hands."""
        self.late: set[Expr] = set()
        """What depends on something else that is not known before the first draw."""
        self.mixed: set[Expr] = set()
        """What depends on the hands and, outside any fold, on an input."""
        self.patterns = Patterns(self.hands, self.touched, len(listing.program.kinds))
        self.matches: dict[Expr, Match | Expr] = {}
        own = set(draws)
        self.roots = [e for step in listing.steps[self.first :] if step not in own for e in reads(step)]
        if not self.unfit:
            self._sort()

    def _resolve_sizes(self) -> None:
        left = build.make("size", self.draws[0].source)
        for n, draw in enumerate(self.draws):
            count = draw.count
            if not count.known:
                count = build.substitute(count, self.sizes)
                if newest := [at for v in variables([count]) if (at := self.listing.set_at[v]) >= self.first]:
                    last = max(newest)
                    self.unfit = max(self.unfit, sum(self.listing.set_at[d.rest] <= last for d in self.draws[:n]))
            self.counts.append(count)
            left = build.integer(left.data - count.data) if left.known and count.known else build.subtract(left, count)
            for pile, size in ((draw.taken, count), (draw.rest, left)):
                if pile.type.sort == "pile":
                    self.sizes[node("size", INT, (pile,))] = size

    def _sort(self) -> None:
        touched, late, mixed = self.touched, self.late, self.mixed
        bare = {v: n + 1 for n, draw in enumerate(self.draws) for v in sets(draw)}
        """For what reads hands other than through a fold, how many draws that rules out."""
        for e in walk(self.roots, self.sizes):
            if e.op == "var" and e not in touched and self.listing.set_at.get(e, self.first) >= self.first:
                late.add(e)
            if not late.isdisjoint(e.args):
                late.add(e)
            if touched.isdisjoint(e.args):
                continue
            touched.add(e)
            if e.op in ("tally", "lookup") and e.args[0] in self.hands:
                continue
            ruled_out = max([bare.get(arg, 0) for arg in e.args])
            if ruled_out and is_over_a_pile(e):
                bare[e] = self._comprehension(e, ruled_out)
            elif e not in late and (found := self.patterns.match(e)):
                self.matches[e] = found
            elif ruled_out:
                bare[e] = ruled_out
            elif any(arg in mixed or not (arg.known or arg in touched) for arg in e.args):
                mixed.add(e)
        self.unfit = max([bare.get(root, 0) for root in self.roots], default=0)

    def _comprehension(self, e: Expr, ruled_out: int) -> int:
        """How many draws a reduction of a comprehension rules out: those of which its filter or value needs to know."""
        items, bound, *body = e.args[0].args
        if items in self.late or items not in self.touched:
            return ruled_out
        set_at = self.listing.set_at
        newest = max([set_at.get(v, len(self.listing.steps)) for v in variables(body) - {bound}], default=-1)
        if needed := sum(set_at[draw.rest] <= newest for draw in self.draws):
            return min(needed, ruled_out)
        if found := self.patterns.match_each(e):
            self.matches[e] = found
            self.late.discard(e)
        return 0 if found else ruled_out

    def _cut(self) -> Cut:
        """The largest results. They leave out the inputs if that makes no more of them, so that one count serves."""
        early = self.touched - self.late
        cut = Cut(self.roots, dict.fromkeys(early, 0), self.sizes)
        if self.mixed <= self.late:
            return cut
        without_inputs = Cut(self.roots, dict.fromkeys(early - self.mixed, 0), self.sizes)
        return without_inputs if len(without_inputs.pieces) <= len(cut.pieces) else cut

    def scanned(self, seats: bool, always: bool) -> Program | None:
        cut = self._cut()
        head, kinds = self.draws[0], len(self.listing.program.kinds)
        results = {piece: var(piece.type, "scanned") for piece in cut.pieces}
        scan = None
        if results:
            arranged = arrange(partial(read, list(results), self.patterns, self.matches), head.source, seats)
            if arranged is None:
                return None
            plan = Plan(head.source, self.counts, *arranged, kinds)
            if not (always or is_worthwhile(plan, listing_cost(head.source, self.counts, kinds))):
                return None
            scan = Scan(tuple(results.values()), plan.inputs, plan.ways, head.place)
        return _Replacer(self, scan, cut, results).run()


class _Replacer(Rewriter):
    """Puts the scan in place of the chain's first draw, and its results in place of the pieces."""

    def __init__(self, chain: _Chain, scan: Scan | None, cut: Cut, results: dict[Expr, Expr]) -> None:
        super().__init__(chain.listing.program)
        self.replacements = {**dict.fromkeys(chain.draws), chain.draws[0]: scan}
        self.sizes = chain.sizes
        self.joints = cut.joints
        self.done.update(results)

    def node(self, old: Expr, args: tuple[Expr, ...]) -> Expr:
        if old in self.sizes:
            return self.expression(self.sizes[old])
        operands = self.joints.get(old, old.args)
        return super().node(old, args if operands is old.args else tuple([self.done[e] for e in operands]))

    def statement(self, old: Statement) -> Statement | None:
        new = self.replacements.get(old, old) if isinstance(old, Draw) else old
        return new and super().statement(new)


_USUAL_HAND = 5
_FEWEST_HANDS = 10
_FEWEST_HANDS_WITH_INPUTS = 60
"""A scan with inputs is set up again for each value of them."""


# The estimates below are rough, and need only be.


def listing_cost(source: Expr, counts: Sequence[Expr], kinds: int) -> int:
    """The transitions that listing makes, if after each draw it keeps only what is left of the deck."""
    drawn, cost = 0, 0
    copies = [n for _, n in source.data] if source.known else None
    most = math.prod([n + 1 for n in copies]) if copies else None

    def hands(size: int) -> int:
        size = min(size, 64 * kinds)
        if not copies or not most:
            return math.comb(kinds + size - 1, size) if kinds else 1
        size = max(0, min(size, sum(copies) - size))
        return min(math.comb(len(copies) + size - 1, size), math.comb(sum(copies), size), most)

    for size in _sizes(counts):
        cost += hands(drawn) * hands(size)
        drawn += size
    return cost


def is_worthwhile(plan: Plan, listing: int) -> bool:
    counts = _sizes(plan.counts)
    if plan.source.known:
        steps, cards = len(plan.source.data), sum([copies for _, copies in plan.source.data])
    else:
        steps, cards = plan.kinds, sum(counts) + _USUAL_HAND
    fewest = _FEWEST_HANDS_WITH_INPUTS if plan.inputs else _FEWEST_HANDS
    return listing >= fewest and plan.fewest_states(plan.seat_sizes(cards, counts)) * (steps - 1) <= 2 * listing


def is_trifling(counts: Sequence[Expr]) -> bool:
    """Whether at most one card is drawn."""
    return sum(_sizes(counts)) <= 1


def _sizes(counts: Sequence[Expr]) -> list[int]:
    return [max(count.data, 0) if count.known else _USUAL_HAND for count in counts]
