"""An equilibrium in fractions, proved by two best replies."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial

from deckodds.solve.private.histories import Histories
from deckodds.solve.private.plans import best_replies, is_plan
from deckodds.solve.private.plays import Plays
from deckodds.workers import killably

_LONG = 20_000
"""A program with more entries is solved in another process, because HiGHS cannot be interrupted."""


class Matrix:
    """For each pair of sequences, the sum of some amount over their histories, in whole numbers."""

    def __init__(self, histories: Histories, by_path: Mapping[int, Fraction]) -> None:
        self.histories = histories
        self.denominator = math.lcm(*{amount.denominator for amount in by_path.values()})
        whole = {path: int(amount * self.denominator) for path, amount in by_path.items()}
        sums: dict[tuple[int, int], int] = {}
        for first, second, path in histories.rows():
            sums[first, second] = sums.get((first, second), 0) + whole[path]
        self.entries = {pair: amount for pair, amount in sums.items() if amount}

    def against(self, plan: Sequence[Fraction]) -> tuple[list[int], int]:
        """What each sequence gains at once against the other seat's plan, and the denominator of those."""
        chances, denominator = _whole(plan)
        gains = [0] * len(plan)
        self.histories.board.control.spend(len(self.entries) // 3)
        for (first, second), amount in self.entries.items():
            gains[first] += amount * chances[second]
            gains[second] += amount * chances[first]
        return gains, denominator * self.denominator


def payoff_matrix(histories: Histories, plays: Plays) -> Matrix:
    return Matrix(histories, {path: end.chance * plays.payoffs[path] for path, end in plays.endings.items()})


def proved_plans(histories: Histories, plays: Plays, most_iterations: int | None) -> list[Fraction] | None:
    """None if floating point did not lead to an equilibrium."""
    matrix, decisions = payoff_matrix(histories, plays), histories.decisions
    if len({decision.seat for decision in decisions}) < 2:
        return _best_alone(matrix)
    from deckodds.solve.private.program import SETTINGS, solve_program

    for settings in SETTINGS if most_iterations is None else SETTINGS[:2]:
        histories.board.control.report("solving the linear program")
        limit = {"simplex_iteration_limit": most_iterations} if most_iterations else {}
        task = partial(solve_program, decisions, histories.sequences, matrix.entries, {**settings, **limit})
        plan = killably(task) if len(matrix.entries) > _LONG else task()
        if plan and is_plan(decisions, plan):
            most, least, *_ = best_replies(decisions, matrix.against(plan)[0])
            if most == least:
                return plan
    return None


def taken_exactly(histories: Histories, plan: Sequence[Fraction]) -> dict[int, Fraction]:
    """For `Plays.chances`."""
    chances, denominator = _whole(plan)
    taken: dict[int, int] = {}
    for first, second, path in histories.rows():
        if chances[first] and chances[second]:
            taken[path] = taken.get(path, 0) + chances[first] * chances[second]
    return {path: Fraction(times, denominator**2) for path, times in taken.items()}


def _best_alone(matrix: Matrix) -> list[Fraction]:
    histories = matrix.histories
    plan = [Fraction(sequence < 2) for sequence in range(histories.sequences)]
    worths = best_replies(histories.decisions, matrix.against(plan)[0])
    for decision in histories.decisions:
        plan[max(decision.sequences, key=worths.__getitem__)] = plan[decision.parent]
    return plan


def _whole(plan: Sequence[Fraction]) -> tuple[list[int], int]:
    denominator = math.lcm(*{chance.denominator for chance in plan})
    return [chance.numerator * (denominator // chance.denominator) for chance in plan], denominator
