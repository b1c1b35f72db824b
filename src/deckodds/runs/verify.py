"""Holds the answers of the compiled engine against those of the plain one."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace

from deckodds.answers.tally import Interval, Number
from deckodds.control import Control
from deckodds.errors import DeckoddsError, amended
from deckodds.plain.engine import PlainModel
from deckodds.render.cells import headline
from deckodds.render.values import shown
from deckodds.results import Answer, Result
from deckodds.runs.dressing import as_result
from deckodds.solve.options import Options

_FALSE_ALARM = 1e-6
"""The chance, at most, that two engines which agree are said not to."""
_MOST_TRIALS = 200_000
_WIDER = 4
"""A 95% interval that is made so many times wider all but never misses."""


def verified(
    result: Result, model: PlainModel, options: Options, control: Control, executor: Executor | None
) -> Result:
    trials = options.trials and min(options.trials, _MOST_TRIALS)
    plain_options = replace(options, method="auto", trials=trials, precision=None, convergence=False)
    try:
        plain = as_result(model.solve(plain_options, control, executor, 1))
    except DeckoddsError as error:
        raise amended(error, before="this cannot be verified in plain Python: ") from None
    pairs = [(answer, plain[answer.label]) for answer in result.answers if answer.label in plain]
    if lone := [
        a.label
        for one, other in ((result, plain), (plain, result))
        for a in one.answers
        if a.label not in other and other.method == "exact" and a.reached
    ]:
        raise _disagreement(f'only one of them asks "{lone[0]}"')
    tests = sum(2 * len({*a._weights, *b._weights}) + 1 for a, b in pairs)
    for ours, theirs in pairs:
        if odd := _odd_one(ours, theirs, math.log(2 * tests / _FALSE_ALARM)):
            raise _disagreement(
                f'"{ours.label}" is {headline(ours)} compiled and {headline(theirs)} plain; they differ in {odd}'
            )
    how = "which counted the same" if plain.method == "exact" else f"whose {plain.trials:,} trials agree within chance"
    return replace(result, verified=f"Verified against plain Python, {how}.")


def _disagreement(what: str) -> DeckoddsError:
    hint = "this is a fault in deckodds; the plain engine defines what a model means, so use that"
    return DeckoddsError(f"the two engines disagree: {what}", hint=hint, code="engines disagree")


def _odd_one(a: Answer, b: Answer, surprise: float) -> str | None:
    """Compares the chance of reaching the question and of each value, and for a number of at most each value."""
    if a.is_average or b.is_average or "numeric" in (a.method, b.method):
        return _figures_apart(a, b)
    if _differ(a, b, a._total, b._total, surprise):
        return "how often it is asked"
    below = [0, 0]
    values = {*a._weights, *b._weights}
    for value in sorted(values) if a.kind == b.kind == "number" else values:
        weights = a._weights.get(value, 0), b._weights.get(value, 0)
        below = [below[0] + weights[0], below[1] + weights[1]]
        if _differ(a, b, *weights, surprise) or (
            a.kind == b.kind == "number" and _differ(a, b, below[0], below[1], surprise)
        ):
            return f"the chance of {shown(value)}"
    return None


def _figures_apart(a: Answer, b: Answer) -> str | None:
    """For answers whose counts are not independent trials. Their intervals must meet."""
    if not (a.reached and b.reached):
        is_sure = all(answer.reached or answer.method != "simulate" for answer in (a, b))
        return "whether it is asked" if is_sure and (a.reached or b.reached) else None
    if a.kind == b.kind == "number" and not _meet([(it, it.mean, it.interval) for it in (a, b)]):
        return "the mean"
    for value in {*a.outcomes, *b.outcomes}:
        if not _meet([(it, it[value], it.interval_of(value)) for it in (a, b)]):
            return f"the chance of {shown(value)}"
    return None


def _meet(figures: Sequence[tuple[Answer, Number | None, Interval | None]]) -> bool:
    spans = []
    for answer, figure, interval in figures:
        value = figure or 0
        low, high = (not answer.exact and interval) or (value, value)
        beyond = (_WIDER - 1) * (high - low) / 2 if answer.method == "simulate" else 0
        spans.append((low - beyond, high + beyond))
    return max(low for low, _ in spans) <= min(high for _, high in spans)


def _differ(a: Answer, b: Answer, in_a: int, in_b: int, surprise: float) -> bool:
    """By Chernoff's bound, which holds at any number of hits."""
    (hits, trials), (other_hits, other_trials) = sides = [
        (in_a, a._kept or a._denominator),
        (in_b, b._kept or b._denominator),
    ]
    if a.exact and b.exact:
        return hits * other_trials != other_hits * trials
    truth = (
        hits / trials
        if a.exact
        else other_hits / other_trials
        if b.exact
        else (hits + other_hits) / (trials + other_trials)
    )
    sampled = [side for side, answer in zip(sides, (a, b), strict=True) if not answer.exact]
    return sum(_surprise(k, n, truth) + _surprise(n - k, n, 1 - truth) for k, n in sampled) > surprise


def _surprise(hits: int, trials: int, chance: float) -> float:
    return 0 if not hits else hits * math.log(hits / trials / chance) if chance > 0 else math.inf
