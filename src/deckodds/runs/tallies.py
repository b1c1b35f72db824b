"""Makes the answer to one question from what a solver found."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

from deckodds.answers.bounds import Bounded, Bounds
from deckodds.answers.intervals import average_interval, pair_totals
from deckodds.answers.margins import AverageMargins, Ends, NumericMargins, within
from deckodds.errors import LimitError
from deckodds.ir.program import Question
from deckodds.ir.types import BOOL, RATIO, Value, plain
from deckodds.results import Answer


def exact(question: Question, chances: Mapping[Value, Fraction]) -> Answer:
    return (
        _average(question, *pair_totals(chances))
        if question.average
        else Answer(question.label, question.type, chances)
    )


def rounded(question: Question, chances: Mapping[Value, Fraction]) -> Answer:
    """A numeric answer from an exact count. Its bounds are the nearest floats."""
    if question.average:
        total, times = pair_totals(chances)
        return _average(question, total, times, (total / (times or 1),) * 2)
    figures = {value: chance for value, chance in chances.items() if chance}
    margins = NumericMargins(figures, {value: (chance, chance) for value, chance in figures.items()})
    return Answer(question.label, question.type, figures, margins=margins)


def numeric(question: Question, bounded: Bounded) -> Answer:
    if question.average:
        return _numeric_average(question, bounded)
    if bounded.mean and not bounded.chances:
        mean_only = replace(question, average=True, of_booleans=question.type == BOOL)
        return _numeric_average(mean_only, replace(bounded, reached=bounded.reached or Bounds(1, 1, 1)))
    ends = {v: (max(low, Fraction(0)), high) for v, (low, high) in _all_ends(question, bounded).items() if high > 0}
    figures = {value: max(Fraction(bounded.chances[value].figure), Fraction(0)) or ends[value][1] / 2 for value in ends}
    reached, mean = (bounds and _ends(question, bounds) for bounds in (bounded.reached, bounded.mean))
    margins = NumericMargins(figures, ends, reached, mean)
    total = sum(figures.values(), Fraction(0))
    if total:  # Rounding must not look like a question that some plays skip.
        scale = (1 if margins.asked[1] == 1 else within(total, margins.asked)) / total
        return Answer(question.label, question.type, {v: n * scale for v, n in figures.items()}, margins=margins)
    return Answer(question.label, question.type, {}, margins=margins)


def simulated(question: Question, counts: Mapping[Value, int], kept: int) -> Answer:
    if not question.average:
        return Answer(question.label, question.type, counts, kept)
    plays = {pair: alike for pair, alike in counts.items() if pair[1] and alike}
    ends = average_interval(plays, question.of_booleans) if plays else None
    return _average(question, *pair_totals(plays), ends, kept)


def _average(
    question: Question, total: Fraction, times: Fraction, ends: Ends | None = None, kept: int | None = None
) -> Answer:
    mean = total / (times or 1)
    tally = {True: total, False: times - total} if question.of_booleans else {plain(mean, RATIO): times}
    type, margins = BOOL if question.of_booleans else RATIO, ends and AverageMargins(mean, ends)
    answer = Answer(question.label, type, tally, kept, margins=margins, is_average=True)
    answer._by = question.by
    return answer


def with_keys_met(answers: Iterable[Answer]) -> tuple[Answer, ...]:
    """Without the keys that no play had. A label that had none stays, as not reached."""
    answers = tuple(answers)
    met = {answer._by.label for answer in answers if answer._by and answer.reached} | {a.label for a in answers}
    unmet = dict.fromkeys(answer._by.label for answer in answers if answer._by and answer._by.label not in met)
    bare = (Answer(label, RATIO, {}, answers[-1]._kept, is_average=True) for label in unmet)
    return *(answer for answer in answers if answer.reached or not answer._by), *bare


def _numeric_average(question: Question, bounded: Bounded) -> Answer:
    if bounded.mean and bounded.reached:
        ends, mean, times = (
            _ends(question, bounded.mean),
            Fraction(bounded.mean.figure),
            Fraction(bounded.reached.figure),
        )
    else:
        weights = _all_ends(question, bounded)
        totals, counts = (
            [
                sum((side(pair[half] * end for end in ends) for pair, ends in weights.items()), Fraction(0))
                for side in (min, max)
            ]
            for half in (0, 1)
        )
        if not any(counts):
            return rounded(question, {})
        if counts[0] <= 0:
            raise LimitError(f'"{question.label}" is reached too seldom for a numeric answer', question.place)
        ratios = [total / count for total in totals for count in counts]
        total, times = pair_totals({pair: Fraction(bounds.figure) for pair, bounds in bounded.chances.items()})
        ends, mean = (min(ratios), max(ratios)), total / times
    if question.of_booleans:
        ends = max(ends[0], Fraction(0)), min(ends[1], Fraction(1))
    return _average(question, within(mean, ends) * times, times, ends)


def _all_ends(question: Question, bounded: Bounded) -> dict[Value, Ends]:
    return {value: _ends(question, bounds) for value, bounds in bounded.chances.items()}


def _ends(question: Question, bounds: Bounds) -> Ends:
    if not all(map(math.isfinite, bounds)):
        raise LimitError(f'"{question.label}" has figures too large for a numeric answer', question.place)
    return Fraction(bounds.low), Fraction(bounds.high)
