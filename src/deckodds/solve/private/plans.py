"""Strategies in sequence form. A *plan* gives each sequence the chance that its player makes all of its picks."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeVar

from deckodds.solve.private.histories import Decision

N = TypeVar("N", Fraction, float)


def evenly(decisions: Sequence[Decision], sequences: int) -> list[float]:
    plan = [1.0] * sequences
    for decision in decisions:
        for sequence in decision.sequences:
            plan[sequence] = plan[decision.parent] / decision.options
    return plan


def is_plan(decisions: Sequence[Decision], plan: Sequence[Fraction]) -> bool:
    adds_up = all(sum(filter(None, plan[d.first : d.first + d.options])) == plan[d.parent] for d in decisions)
    return adds_up and plan[0] == plan[1] == 1 and min(plan) >= 0


def best_replies(decisions: Sequence[Decision], gains: Sequence[int]) -> list[int]:
    """What each sequence is worth with the best picks after it, given what it gains at once against the other plan."""
    worths = list(gains)
    for first, options, parent, seat, _, _ in reversed(decisions):
        worths[parent] += (min if seat else max)(worths[first : first + options])
    return worths


def following(decisions: Sequence[Decision], gains: Sequence[N], shares: Sequence[N]) -> list[N]:
    """The same, where each option is taken with its share of the chance."""
    worths = list(gains)
    for decision in reversed(decisions):
        for sequence in decision.sequences:
            if shares[sequence] and worths[sequence]:
                worths[decision.parent] += shares[sequence] * worths[sequence]
    return worths
