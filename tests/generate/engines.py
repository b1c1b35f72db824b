"""Every way in which the product can answer a model, each as a function of a program and a `Control`.

Tiny models are cheapest to list, so the planner would seldom use the costly passes. The forced ways use them
wherever they apply, and give None elsewhere.
"""

from functools import lru_cache, partial

from deckodds import exact
from deckodds.exact.solve import solve
from deckodds.exact.sweep.find import sweep_chains
from deckodds.exact.symmetry import find_symmetry
from deckodds.native.enumeration import deals, enumerate_deals
from deckodds.passes import prepare

_MOST_DEALS = 10**6


@lru_cache(maxsize=4)
def prepared(program, *off):
    return prepare(program, frozenset(off))


def _swept(program, control, seats):
    swept = sweep_chains(prepared(program), seats, always=True)
    return None if swept is prepared(program) else solve(swept, control)


def _symmetric(program, control, off):
    found = find_symmetry(prepared(program, *off))
    return found and found.solve(control)


def _enumerated(program, control):
    count = deals(prepared(program))
    if count is None or count > _MOST_DEALS:
        return None
    control.budget *= 100
    return enumerate_deals(prepared(program), control, 1)


def _without(*names):
    return partial(exact.count, off=frozenset(names), jobs=1)


ALL_OFF = {"all passes off": _without(*exact.PASSES)}
ALL_ON = {"all passes on": _without()}
EACH_OFF = {f"{name} off": _without(name) for name in exact.PASSES}
FORCED = {
    "sweep forced": partial(_swept, seats=True),
    "symmetry forced": partial(_symmetric, off=()),
}
SELDOM_FORCED = {
    "sweep forced, seats off": partial(_swept, seats=False),
    "symmetry forced, lump and scalarise off": partial(_symmetric, off=("lump", "scalarise")),
}
NATIVE = {"enumeration forced": _enumerated}


def ways(turn=None, native=False):
    """All the ways by name. Given a `turn`, only one of those that differ least from the others."""
    minor = list((EACH_OFF | SELDOM_FORCED).items())
    some = minor if turn is None else [minor[turn % len(minor)]]
    return ALL_OFF | ALL_ON | FORCED | dict(some) | (NATIVE if native else {})
