"""Every way in which the product can answer a model, each as a function of a program and a `Control`.

Tiny models are cheapest to list, so the planner would seldom use the costly passes. The forced ways use them
wherever they apply, and give None elsewhere.
"""

import math
from contextlib import suppress
from functools import lru_cache, partial
from unittest.mock import patch

from deckodds import LimitError
from deckodds.ir.build import ONE
from deckodds.ir.program import Draw
from deckodds.passes import prepare
from deckodds.passes.caps import cap_counters
from deckodds.solve import planner
from deckodds.solve.by_cases import ByCases
from deckodds.solve.by_endings import ByEndings
from deckodds.solve.by_hands import ByHands
from deckodds.solve.enumeration import deals, enumerate_deals
from deckodds.solve.folds.find import scan_chains
from deckodds.solve.native.counting import count_natively
from deckodds.solve.native.suiting import suits
from deckodds.solve.native.tables import Declined
from deckodds.solve.states.listing import count_states
from deckodds.solve.symmetry import find_symmetry

_MOST_DEALS = 10**6


@lru_cache(maxsize=4)
def prepared(program, *off):
    return prepare(program, frozenset(off))


def _scanned(program, control, seats):
    scanned = scan_chains(prepared(program), seats, always=True)
    return None if scanned is prepared(program) else count_states(scanned, control)


def _symmetric(program, control, off):
    found = find_symmetry(prepared(program, *off))
    return found and found.solve(control)


def _enumerated(program, control):
    count = deals(prepared(program))
    if count is None or count > _MOST_DEALS:
        return None
    control.budget *= 100
    return enumerate_deals(prepared(program), control, 1)


def _by_cases(program, control):
    cases = ByCases(
        prepared(program, "scalarise"), lambda case, left: dict(enumerate(planner.count(case, left).chances))
    )
    try:
        return cases.run(control) if cases._split else None
    except LimitError as error:
        if "kept" in error.message:  # No play passes `given`. The planner then has another way say so.
            return None
        raise


def _by_part(way, program, control):
    """For the ways that hand a changed program back to the planner."""
    off = frozenset(["narrow", "end"])
    rival = way(
        prepared(program, "scalarise"), lambda part, left: dict(enumerate(planner.count(part, left, off=off).chances))
    )
    try:
        return rival.run(control)
    except LimitError as error:
        if error.message in ("no `given` narrows a draw", "no play is settled early"):
            return None
        raise


def _natively(program, control, precision=None):
    program = cap_counters(prepared(program))
    if not suits(program):
        return None
    control.budget *= 3
    with suppress(Declined):
        return count_natively(program, control, precision, 1)
    return None


def _within_bounds(program, control, descending):
    """Gives the exact answers, once the numeric ones are seen to hold them."""
    with (
        patch.multiple("deckodds.solve.native.job", _LONGEST_IF_NUMERIC=0, _SMALL=0),
        patch("deckodds.solve.native.best_play.FEW_STATES", 0),
        patch("deckodds.solve.native.counting._MOST_FOR_A_DISTRIBUTION", 0 if descending else math.inf),
    ):
        if descending and not program.has_choices:
            return None
        if not (numeric := _natively(program, control, 1e-9)):
            return None
    exact = planner.count(program, control, off=frozenset(["graph"]), jobs=1)
    for number, chances in enumerate(exact.chances):
        if not (found := numeric.bounded.get(number)):
            assert {v: p for v, p in numeric.chances[number].items() if p} == {v: p for v, p in chances.items() if p}
            continue
        for value in {*chances, *found.chances} if found.chances else ():
            _, low, high = found.chances.get(value, (0, 0, 0))
            assert low <= chances.get(value, 0) <= high
        if found.mean:
            assert found.mean.low <= sum(v * p for v, p in chances.items()) / sum(chances.values()) <= found.mean.high
    return exact


def _eagerly(program, control):
    """With the shortcuts that are otherwise kept for large counts: symmetric worths, and tables by a second pile."""

    def decks_differ(self, stop, batch):
        draw = self.statement(stop) if self.stops.numbered[stop].kind == "chance" else None
        return isinstance(draw, Draw) and draw.count is ONE and draw.source in self.layout(stop).exprs

    with (
        patch("deckodds.backends.python.stepper._MANY_STATES", -1),
        patch("deckodds.backends.python.stepper.Stepper._decks_differ", decks_differ),
        patch("deckodds.solve.symmetry.counting.WEAKEST", 0),
    ):
        return planner.count(program, control, jobs=1)


def _without(*names):
    return partial(planner.count, off=frozenset(names), jobs=1)


ALL_OFF = {"all passes off": _without(*planner.PASSES)}
ALL_ON = {"all passes on": _without()}
EACH_OFF = {f"{name} off": _without(name) for name in planner.PASSES}
FORCED = {
    "scan forced": partial(_scanned, seats=True),
    "symmetry forced": partial(_symmetric, off=()),
    "cases forced": _by_cases,
    "narrowing forced": partial(_by_part, ByHands),
    "endings forced": partial(_by_part, ByEndings),
    "shortcuts forced": _eagerly,
}
SELDOM_FORCED = {
    "scan forced, seats off": partial(_scanned, seats=False),
    "symmetry forced, lump and scalarise off": partial(_symmetric, off=("lump", "scalarise")),
}
NATIVE = {"enumeration forced": _enumerated}
GRAPHS = {
    "graph forced": _natively,
    "bounds forced": partial(_within_bounds, descending=False),
    "descent forced": partial(_within_bounds, descending=True),
}


def ways(turn=None, native=False):
    """All the ways by name, but for `GRAPHS`. Given a `turn`, only one of those that differ least from the others."""
    minor = list((EACH_OFF | SELDOM_FORCED).items())
    some = minor if turn is None else [minor[turn % len(minor)]]
    return ALL_OFF | ALL_ON | FORCED | dict(some) | (NATIVE if native else {})
