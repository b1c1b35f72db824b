"""Proves that a loop has one equilibrium, where the players' goals are neither equal nor opposite.

Each player's payoff in any equilibrium has bounds. It is at most what all could get for that player together, and at
least what the player's own known strategy gets against the worst that the others can do. An option that is worse at its
best than the known one at its worst is in no equilibrium, and without it the bounds are tighter. Whatever strategies
are left at the end are tried one by one.
"""

import itertools
import math
from collections.abc import Iterator

from deckodds.machine.states import Gain
from deckodds.solve.states.cycles import Cycle, Strategy
from deckodds.solve.states.goals import Side

_FEW = 16
"""So few strategies are quicker to try than to rule out."""
_MOST_TRIED = 4_096
_SEVERAL = "best play in this loop is not one thing: the players can settle on different ways to play it"
_UNPROVED = "best play in this loop may not be one thing: there are too many other ways to play it to rule them out"


def require_only_equilibrium(cycle: Cycle, found: Strategy) -> None:
    alive = {n: list(range(len(choice.edges))) for n, choice in cycle.choices.items()}
    while _how_many(cycle, alive) > _FEW:
        before = alive
        for side in dict.fromkeys(cycle.sides.values()):
            alive = _without_beaten(cycle, side, alive, found)
        if alive == before:
            break
    if _how_many(cycle, alive) > _MOST_TRIED:
        raise cycle.endless(cycle.states, _UNPROVED)
    for taken in itertools.product(*[list(_ways_to_play(cycle, n, options)) for n, options in alive.items()]):
        other = dict(zip(alive, taken, strict=True))
        if other != found and cycle.is_equilibrium(other):
            raise cycle.endless(cycle.states, _SEVERAL)


def _by_rank(cycle: Cycle, n: int, options: list[int]) -> list[list[int]]:
    ranks: dict[int, list[int]] = {}
    for option in options:
        ranks.setdefault(cycle.choices[n].options[option].rank, []).append(option)
    return list(ranks.values())


def _how_many(cycle: Cycle, alive: Strategy) -> int:
    return math.prod(sum((1 << len(same)) - 1 for same in _by_rank(cycle, n, alive[n])) for n in alive)


def _ways_to_play(cycle: Cycle, n: int, options: list[int]) -> Iterator[list[int]]:
    """The rules for ties may share a choice among any options of one rank."""
    for same in _by_rank(cycle, n, options):
        for size in range(1, len(same) + 1):
            yield from map(list, itertools.combinations(same, size))


def _without_beaten(cycle: Cycle, side: Side, alive: Strategy, found: Strategy) -> Strategy:
    own = {n: found[n] for n in alive if cycle.sides[n] == side}
    if all(alive[n] == own[n] for n in own) or cycle.can_stay(alive | own):
        return alive
    lowest = _most(cycle, Side(side.account, -side.sign), alive | own, found)
    highest = _most(cycle, side, alive, found)
    if lowest is None or highest is None:
        return alive
    kept = dict(alive)
    for n, taken in own.items():
        options, at_best = cycle.choices[n].options, cycle.payoffs_of(n, side, highest)
        bar = cycle.payoffs_of(n, side, lowest)[taken[0]], -options[taken[0]].rank
        kept[n] = [option for option in alive[n] if (at_best[option], -options[option].rank) >= bar]
    return kept


def _most(cycle: Cycle, side: Side, alive: Strategy, strategy: Strategy) -> list[Gain] | None:
    """The payoffs if this side made every choice. None if it would then go round for ever."""
    while cycle.always_leaves(strategy):
        values = cycle.values(strategy)
        better = {}
        for n, taken in strategy.items():
            payoffs = cycle.payoffs_of(n, side, values)
            best = max(alive[n], key=payoffs.__getitem__)
            if any(payoffs[option] < payoffs[best] for option in taken):
                better[n] = [best]
        if not better:
            return values
        strategy = strategy | better
    return None
