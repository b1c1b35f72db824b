"""Solves one game with private hands, by the method that suits it."""

from dataclasses import replace
from fractions import Fraction

from deckodds.advice import NUMERIC, Phrase
from deckodds.answers.bounds import Bounded, Bounds
from deckodds.answers.intervals import pair_totals
from deckodds.control import Control
from deckodds.errors import LimitError
from deckodds.ir.program import Block, Choose, Program, Statement
from deckodds.ir.rewrite import with_bodies
from deckodds.ir.types import Value
from deckodds.machine.packing import Packing
from deckodds.passes import prepare
from deckodds.passes.burn import skip_burns
from deckodds.passes.caps import cap_counters
from deckodds.solve.native.job import Job
from deckodds.solve.options import Options
from deckodds.solve.private.advising import Adviser, Plan
from deckodds.solve.private.board import Board
from deckodds.solve.private.exactly import proved_plans, taken_exactly
from deckodds.solve.private.histories import Histories
from deckodds.solve.private.leaks import leaks
from deckodds.solve.private.plans import evenly
from deckodds.solve.private.plays import Plays
from deckodds.solve.private.regrets import approach, rounding, taken_nearly
from deckodds.solve.private.sums import Sums
from deckodds.solve.solved import Counted, Equilibrium
from deckodds.solve.states.first_decisions import MOST_OPENINGS

_MOST_EXACT, _EASILY_EXACT, _AT_ONCE = 5_000_000, 400_000, 5_000
"""Histories."""
_EASY_SEQUENCES, _EASY_ITERATIONS = 60_000, 50_000
_USUAL_PRECISION, _FINE = 1e-4, 1e-5
"""In proportion to the spread of the payoff. For a finer precision than `_FINE`, fractions tend to be quicker."""


def count_privately(program: Program, options: Options, control: Control) -> Counted:
    """For a compiled program that `has_private_hands`."""

    def undescribed(block: Block) -> list[Statement]:
        return [replace(s, knows=(), names=()) if isinstance(s, Choose) else s for s in block.body]

    prepared = cap_counters(skip_burns(prepare(with_bodies(program, undescribed))))
    try:
        return Solution(prepared, options, control).counted(options.strategy)
    except LimitError as error:
        if error.code != "no native code":
            raise
        cause = error.__cause__ or "LLVM failed"
        raise LimitError(f"private hands are solved in native code, which cannot be made here: {cause}") from None


class Solution:
    """Making one solves a prepared program."""

    def __init__(self, program: Program, options: Options, control: Control) -> None:
        board = Job(program, control, None, options.jobs, Packing(len(program.kinds))).run(Board)
        self.histories = histories = Histories(board)
        self.plays = plays = Plays(histories, program)
        self.slopes = [plays.slope(number) for number in range(len(program.questions))]
        spread = float(min(max(plays.payoffs.values()) - min(plays.payoffs.values()), Fraction(10**300)))
        steepest = float(max([abs(slope) for slope in self.slopes if slope], default=1))
        reach = options.precision / steepest if options.precision else _USUAL_PRECISION * spread
        sums = Sums(histories)
        plan: Plan
        self.margins: tuple[float, float] | None = None
        """In a numeric solve, how far the truth may lie below and above the payoff of the plans."""
        if exact := self._exactly(options, is_fine=reach < _FINE * spread):
            plan, self.taken = exact, taken_exactly(histories, exact)
        else:
            kept = float(plays.kept(taken_nearly(histories, plays, evenly(histories.decisions, histories.sequences))))
            slack = 2 * rounding(histories) * float(max(map(abs, plays.payoffs.values())))
            near = approach(histories, plays, sums, max(reach * 0.999 - 2 * slack, slack) * kept)
            plan, self.taken = near.plan, taken_nearly(histories, plays, near.plan)
            self.margins = (near.payoff - near.least) / kept + slack, (near.most - near.payoff) / kept + slack
        error = max(self.margins) if self.margins else None
        self.adviser = Adviser(histories, plays, sums, plan, plays.kept(self.taken), error)

    def _exactly(self, options: Options, is_fine: bool) -> list[Fraction] | None:
        histories = self.histories
        if options.method != "exact":
            is_alone = len(histories.board.players) < 2
            is_easy = histories.count <= _EASILY_EXACT and (is_alone or histories.sequences <= _EASY_SEQUENCES)
            is_wanted = options.method == "auto" or is_fine or is_alone or histories.count <= _AT_ONCE
            return proved_plans(histories, self.plays, _EASY_ITERATIONS) if is_easy and is_wanted else None
        if histories.count > _MOST_EXACT:
            cause = f"it can go in {histories.count:,} ways, and the most for fractions is {_MOST_EXACT:,}"
        elif plan := proved_plans(histories, self.plays, None):
            return plan
        else:
            cause = "floating point did not lead to one that can be proved"
        raise LimitError(f"no exact equilibrium of this game was found: {cause}", hint=Phrase("use ", NUMERIC))

    def counted(self, with_decisions: bool) -> Counted:
        adviser, chances, opening = self.adviser, self.plays.chances(self.taken), self.adviser.opening()
        settled = frozenset(number for number, slope in enumerate(self.slopes) if slope is not None)
        exploitability = sum(self.margins or ()) / max(len(self.histories.board.players), 1)
        return Counted(
            tuple({} for _ in chances) if self.margins else chances,
            tuple(map(adviser.decided, opening)) if len(opening) <= MOST_OPENINGS else (),
            tuple(map(adviser.decided, self.histories.decisions)) if with_decisions else (),
            tuple(leaks(self.histories)),
            bounded={n: self._bounded(n, found) for n, found in enumerate(chances) if self.margins},
            equilibrium=Equilibrium(settled, exploitability),
        )

    def _bounded(self, number: int, chances: dict[Value, Fraction]) -> Bounded:
        """The figures of the plans that were found. Only what follows the payoff has bounds on the equilibrium's."""
        assert self.margins
        question, slope = self.histories.board.questions[number], self.slopes[number]
        error = Fraction(4 * rounding(self.histories))

        def about(figure: Fraction, below: Fraction, above: Fraction) -> Bounds:
            return Bounds.around(figure + below, figure + above)._replace(figure=float(figure))

        spans = {value: about(chance, -error * chance, error * chance) for value, chance in chances.items()}
        if slope is None:
            return Bounded(spans)
        total = pair_totals(chances)[0] if question.average else sum((v * p for v, p in chances.items()), Fraction(0))
        off = error * max(abs(value[0] if question.average else value) for value in chances)
        below, above = sorted([-slope * Fraction(self.margins[0]), slope * Fraction(self.margins[1])])
        mean, sure = about(total, below - off, above + off), Bounds(1, 1, 1)
        if question.type.sort == "bool":
            return Bounded({True: mean, False: about(1 - total, -above - off, off - below)}, sure)
        return Bounded(spans, sure, mean)
