"""Lays out the workings that multiply chances: parts, complements, waiting times and conditions."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise

from deckodds.answers.tally import Tally
from deckodds.explain.working.findings import Evidence, Parts, Wait
from deckodds.explain.working.show.arithmetic import both, equal, number, times
from deckodds.render.document import Block, Column, Text, table_of
from deckodds.render.formula import formula, joined, over, ratio, ratios
from deckodds.render.values import shown

_MOST_ROWS = 10
COMPLEMENT = "Count the opposite, and take it from 1."


def parts(found: Parts) -> Iterator[Block]:
    so_far = [Fraction(1), *(part.so_far for part in found.parts)]
    alone = [part.alone for part in found.parts]
    given = ratios([now / before for before, now in pairwise(so_far) if before])
    if found.opposite:
        yield Text(f"{COMPLEMENT} For the opposite, all {len(alone)} of its parts must hold.")
    else:
        yield Text(f"The question has {len(alone)} parts, which must all hold.")
    product = Fraction(math.prod(alone))
    if len(alone) <= _MOST_ROWS:
        yield table_of(
            [
                (Column("part"), [part.name for part in found.parts]),
                (Column("chance alone", "right"), ratios(alone)),
                (Column("given those above", "right"), given + [""] * (len(alone) - len(given))),
            ]
        )
    if found.opposite:
        yield from _complement(given, so_far[-1])
        return
    yield Text("Multiply each part's chance, given those above it:")
    yield Text(equal(times(given), both(so_far[-1])))
    if product != so_far[-1]:
        yield Text(f"The parts affect each other, so multiplying the chances alone, for {both(product)}, is wrong.")


def _complement(factors: Sequence[str], opposite: Fraction) -> Iterator[Block]:
    yield Text("The opposite has the chance of each step, given those before it, multiplied:")
    yield Text(equal(times(factors), ratio(opposite)))
    yield Text(formula("1 − {} = {}", ratio(opposite), both(1 - opposite)))


def wait(found: Wait, answer: Tally) -> Iterator[Block]:
    stops, noun = found.stops, found.noun
    chances = [stop.chance for stop in stops]
    gets_there = list(accumulate(reversed(chances)))[::-1]
    ends = [_out_of(stop.chance / there, stop.out_of) for stop, there in zip(stops, gets_there, strict=True)]
    if answer.kind == "boolean" and [stop.answer for stop in stops] == [True] * (len(stops) - 1) + [False]:
        yield Text(f"{COMPLEMENT} The opposite is that it fails all {len(stops) - 1} times.")
        pairs = zip(stops, pairwise(gets_there), strict=False)
        yield from _complement([_out_of(after / there, stop.out_of) for stop, (there, after) in pairs], chances[-1])
    else:
        yield Text(
            f"The play goes on until it stops. To stop at some {noun}, it must get that far and then stop there."
        )
        adds = [stop.chance * stop.answer for stop in stops]
        total = sum(adds, Fraction(0))
        answers = [shown(s.answer) if answer.kind == "number" else "yes" if s.answer else "no" for s in stops]
        yield table_of(
            [
                (Column(noun, "right"), [*(str(stop.step) for stop in stops), "total"]),
                (Column("gets that far", "right"), [*ratios(gets_there), ""]),
                (Column("then stops", "right"), [*ends, ""]),
                (Column("chance", "right"), ratios([*chances, Fraction(1)])),
                (Column("answer", "right"), [*answers, ""]),
                (Column("adds", "right", strong=True), ratios([*adds, total])),
            ]
        )
        yield Text("Each row gets as far as the row above did, less the plays that stopped there.")
        if answer.kind == "number":
            yield Text(f"Each row adds its chance times its answer, so the mean is {number(total)}.")
        else:
            yield Text(f"The rows with a yes add up to {both(total)}.")
    if any(stop.out_of for stop in stops):
        yield Text("The denominator of each step is the number of cards that are left to draw from.")


def _out_of(chance: Fraction, cards: int | None) -> str:
    """Not in lowest terms, so that the cards can be seen in it."""
    return over(int(chance * cards), cards, "/") if cards and (chance * cards).denominator == 1 else ratio(chance)


def evidence(found: Evidence, answer: Tally) -> Iterator[Block]:
    causes, is_mean = found.causes, answer.kind == "number"
    total, adds = (sum(terms, Fraction(0)) for terms in zip(*((c.joint, c.adds) for c in causes), strict=True))
    priors, likelihoods = ratios([c.prior for c in causes]), ratios([c.joint / c.prior for c in causes])
    within = [cause.adds / cause.joint if cause.joint else None for cause in causes]
    is_settled = not is_mean and set(within) <= {0, 1, None}
    told = ["" if it is None else ("yes" if it else "no") if is_settled else ratio(it) for it in within]
    yield Text(
        "The question has a condition. The prior is the chance of a case before we know of it, and the likelihood is "
        "the chance that the condition holds in that case."
    )
    yield table_of(
        [
            (Column("case"), [*(cause.name for cause in causes), "total"]),
            (Column("prior", "right"), [*priors, "1"]),
            (Column("likelihood", "right"), [*likelihoods, ""]),
            (Column("prior × likelihood", "right", strong=True), ratios([*(c.joint for c in causes), total])),
            (Column("answer" if is_settled else "mean in it" if is_mean else "chance in it", "right"), [*told, ""]),
        ]
    )
    yield Text(f"The total, {ratio(total)}, is the chance that the condition holds. It is the denominator:")
    terms = [
        joined("×", [prior, likelihood, *[ratio(it)] * (not is_settled)])
        for prior, likelihood, it in zip(priors, likelihoods, within, strict=True)
        if it
    ]
    above = joined("+", terms) if 0 < len(terms) <= 4 else ratio(adds)
    quotient = formula("({}) / ({})", above, ratio(total), tex=r"\frac{{{}}}{{{}}}")
    yield Text(equal(quotient, number(adds / total) if is_mean else both(adds / total)))
