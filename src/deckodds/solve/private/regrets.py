"""Nears an equilibrium by counterfactual regret minimisation, with the two best replies as bounds.

The players take turns. Regrets never fall below 0, old ones are discounted, and later plans count for more in the
average. This is known as DCFR+.
"""

import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import NamedTuple

from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.kernel import WORD
from deckodds.backends.llvm.reals import Real
from deckodds.backends.llvm.routine import Halves, Plain, RealCell, Reals, Region, Routine
from deckodds.errors import LimitError
from deckodds.solve.private.histories import ENTRY, Decision, Histories
from deckodds.solve.private.plays import Plays
from deckodds.solve.private.sums import Sums, doubles, floats

_DISCOUNT, _LATENESS = 1.5, 4
_MOST_ROUNDS = 200_000
_LARGEST = 1e200


class Near(NamedTuple):
    plan: list[float]
    payoff: float
    """Over all plays, those that `given` throws out among them."""
    least: float
    most: float
    """The payoffs with the best reply to the first seat's plan, and to the second's."""


def _expected(plays: Plays) -> Region:
    if max(map(abs, plays.payoffs.values())) > _LARGEST:
        raise LimitError("the goal has numbers too large for floating point")
    return Sums.amounts({path: end.chance * plays.payoffs[path] for path, end in plays.endings.items()})


def rounding(histories: Histories) -> float:
    """More than rounding can have moved a sum over the histories, in proportion to the sizes of its terms."""
    return (histories.count + 4 * histories.sequences + 16) * 2.0**-52


def approach(histories: Histories, plays: Plays, sums: Sums, reach: float) -> Near:
    """Goes on until neither best reply moves the payoff by more than `reach`, or there is no hope of that."""
    amounts, control, size = _expected(plays), histories.board.control, WORD * histories.sequences
    control.make_room(7 * size)
    decisions = histories.records, histories.decision_count
    regrets, shares, plan, average, mean, gains = (Region(size) for _ in range(6))
    for seat in (0, 1):
        _learn(*decisions, seat, gains, regrets, shares, 0.0)
        _play(*decisions, seat, shares, plan, average, 0.0)
    next_look = 1
    for round in range(1, _MOST_ROUNDS + 1):
        discount = (round - 1) ** _DISCOUNT / ((round - 1) ** _DISCOUNT + 1)
        for seat in (0, 1):
            sums.add(amounts, seat, plan, gains)
            _learn(*decisions, seat, gains, regrets, shares, discount)
            _play(*decisions, seat, shares, plan, average, (1 - 1 / round) ** _LATENESS)
        if round >= next_look:
            _normalise(*decisions, average, mean)
            worths, payoff = Region(size), Region(WORD)
            for seat in (0, 1):
                sums.add(amounts, seat, mean, worths)
            _reply(*decisions, mean, worths, payoff)
            (value,), (most, least) = floats(payoff), array.array("d", worths.bytes[: 2 * WORD])
            if (gap := max(most - value, value - least)) <= reach:
                break
            next_look = min(round + 1 + round // (2 if gap > 4 * reach else 10), _MOST_ROUNDS)
            control.report(f"nearing an equilibrium: within {gap:.2g}")
    return Near(floats(mean), value, least, most)


def taken_nearly(histories: Histories, plays: Plays, plan: Sequence[float]) -> dict[int, Fraction]:
    """For `Plays.chances`."""
    taken = Region(WORD * (max(plays.endings) + 1))
    _take(histories.entries, histories.count, doubles(plan), taken)
    return {path: Fraction(times) for path, times in enumerate(floats(taken)) if times}


@contextmanager
def _each(code: Plain, records: Halves, count: Int, seat: Int | None, backwards: bool) -> Iterator[list[Int]]:
    """The first sequence of each decision of a seat or of both, the end of its sequences, its parent and its seat."""
    with code.loop(count) as n:
        record = records.after((count - n - 1 if backwards else n) * len(Decision._fields))
        with code.when(code.int(1) if seat is None else record[3].equals(seat)):
            yield [record[0], record[0] + record[1], record[2], record[3]]


def _share_out(code: Plain, first: Int, end: Int, weights: Reals, whole: Real, shares: Reals) -> None:
    """In proportion to the weights, or evenly if they are all 0."""
    total = RealCell(code, 0.0)
    with code.loop(end, first) as sequence:
        total.set(total.get() + weights[sequence])
    has_any, even = code.real(1e-290) < total.get(), whole / code.real(end - first)
    with code.loop(end, first) as sequence:
        shares[sequence] = (weights[sequence] / total.get() * whole).where(has_any, even)


@Routine
def _take(code: Plain, entries: Halves, count: Int, plan: Reals, taken: Reals) -> None:
    with code.loop(count) as n:
        taken[entries[n * ENTRY + 2]] += plan[entries[n * ENTRY]] * plan[entries[n * ENTRY + 1]]


@Routine
def _learn(
    code: Plain,
    records: Halves,
    count: Int,
    seat: Int,
    gains: Reals,
    regrets: Reals,
    shares: Reals,
    discount: Real,
) -> None:
    """Sets new shares, and leaves the gains 0."""
    none, sign = code.real(0.0), code.real(code.int(1) - seat * 2)
    with _each(code, records, count, seat, backwards=True) as (first, end, parent, _):
        worth = RealCell(code, 0.0)
        with code.loop(end, first) as sequence:
            worth.set(worth.get() + shares[sequence] * gains[sequence])
        gains[parent] += worth.get()
        with code.loop(end, first) as sequence:
            regret = (gains[sequence] - worth.get()) * sign
            regrets[sequence] = (regrets[sequence] * discount + regret).max(none)
            gains[sequence] = none
        _share_out(code, first, end, regrets, code.real(1.0), shares)
    gains[seat] = none


@Routine
def _play(
    code: Plain, records: Halves, count: Int, seat: Int, shares: Reals, plan: Reals, average: Reals, fading: Real
) -> None:
    plan[seat] = code.real(1.0)
    with _each(code, records, count, seat, backwards=False) as (first, end, parent, _), code.loop(end, first) as n:
        chance = plan[parent] * shares[n]
        plan[n] = chance.where(code.real(1e-100) < chance, code.real(0.0))  # Tinier numbers are slow.
        faded = average[n] * fading
        average[n] = faded.where(code.real(1e-100) < faded, code.real(0.0)) + plan[n]


@Routine
def _normalise(code: Plain, records: Halves, count: Int, average: Reals, plan: Reals) -> None:
    plan[0] = plan[1] = code.real(1.0)
    with _each(code, records, count, None, backwards=False) as (first, end, parent, _):
        _share_out(code, first, end, average, plan[parent], plan)


@Routine
def _reply(code: Plain, records: Halves, count: Int, plan: Reals, worths: Reals, payoff: Reals) -> None:
    """Turns gains into worths under the best replies, and gives the payoff under the plans."""
    payoff[0] = worths[0]
    with _each(code, records, count, code.int(0), backwards=False) as (first, end, _, _), code.loop(end, first) as n:
        payoff[0] += plan[n] * worths[n]
    with _each(code, records, count, None, backwards=True) as (first, end, parent, seat):
        best = RealCell(code, worths[first])
        with code.loop(end, first) as sequence:
            best.set(best.get().min(worths[sequence]).where(seat, best.get().max(worths[sequence])))
        worths[parent] += best.get()
