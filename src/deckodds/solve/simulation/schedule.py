"""How many trials to run. Every rule reads only counts and counted work, so a seed always gets the same number."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from deckodds.answers.intervals import average_interval, chance_interval, mean_interval
from deckodds.backends.llvm.kernel import WORK_PER_MICROSECOND
from deckodds.ir.program import Question
from deckodds.solve.solved import Sample

MOST_TRIALS = 10**15
_SECOND = 1_000_000 * WORK_PER_MICROSECOND
_MOST_BY_DEFAULT = 10_000_000
_OVERHEAD = 40
"""The work of a trial besides that of its play."""


def by_default(work_of: Callable[[int], int]) -> int:
    """A round number of trials that takes one core about a second, given a way to run the first few."""
    trials = 1
    while (work := work_of(trials) + _OVERHEAD * trials) < _SECOND / 100 and trials < 10_000:
        trials *= 10
    affordable = min(trials * _SECOND // work, _MOST_BY_DEFAULT)
    rounded = [digit * 10**power for power in range(8) for digit in (1, 2, 5)]
    return max([trials, 10, *(n for n in rounded if n <= affordable)])


def for_precision(sample: Sample, questions: Sequence[Question], precision: float) -> int:
    """How many trials look enough for every interval to be within `precision` of its centre."""
    widest = 0.0
    for question, counts in zip(questions, sample.counts, strict=True):
        reached = sum(counts.values())
        intervals: list[tuple[float | Fraction, float | Fraction]]
        if question.average:
            plays = {pair: alike for pair, alike in counts.items() if pair[1]}
            intervals = [average_interval(plays, question.of_booleans) if plays else chance_interval(0, sample.kept)]
        elif reached:
            nearest_even = min(counts.values(), key=lambda hits: abs(2 * hits - reached))
            intervals = [chance_interval(nearest_even, reached)]
            if question.type.sort in ("int", "ratio") or _maybe_number(question):
                numbers = {value: n for value, n in counts.items() if value is not None}
                intervals += [mean_interval(numbers)] if numbers else []
        else:
            intervals = [chance_interval(0, sample.kept)]
        widest = max(widest, *(float(high - low) / 2 for low, high in intervals))
    if widest <= precision:
        return sample.trials
    return math.ceil(sample.trials * min(max(min(widest / precision, 1e9) ** 2 * 1.01, 1.05), MOST_TRIALS))


def _maybe_number(question: Question) -> bool:
    return question.type.role == "maybe" and question.type.items[1].sort in ("int", "ratio")
