"""Searches without trying everything: from good starts, it steps to the best neighbour for as long as one is better."""

import random
from collections import Counter
from collections.abc import Iterable

from deckodds.runs.search.race import Race
from deckodds.runs.search.space import Space, Spot

EXPECTED = 1_000
"""About how many points a climb tries."""
_SAMPLE, _MOST_SAMPLES = 48, 20
_MOST_STARTS, _AGREEING = 8, 3
"""It ends early when so many starts have led to the best that is known."""


class Climb:
    def __init__(self, space: Space, race: Race, seed: int) -> None:
        self.space, self.race, self._dice = space, race, random.Random(seed)
        self._spots: list[Spot] = []
        self._places: dict[Spot, int] = {}
        """In the race."""

    def run(self, first: Spot | None) -> None:
        """`first` is one that is known to be sensible."""
        race, peaks = self.race, Counter[Spot]()
        for _ in range(_MOST_SAMPLES):
            self._enter([*([first] if first else []), *(self.space.at_random(self._dice) for _ in range(_SAMPLE))])
            if len(race.results) >= _MOST_STARTS:
                break
        race.check_any(tried_all=len(self._spots) == self.space.size)
        for start in race.order()[:_MOST_STARTS]:
            peaks[self._peak(self._spots[start])] += 1
            if peaks[self._leader] >= _AGREEING:
                break
        race.narrow()
        while self._enter(self._around(self._leader)):  # More trials may have put another in the lead.
            race.narrow()

    @property
    def _leader(self) -> Spot:
        return self._spots[self.race.order()[0]]

    def _around(self, spot: Spot) -> list[Spot]:
        return [*self.space.steps(spot, 1), *self.space.diagonals(spot)]

    def _peak(self, spot: Spot) -> Spot:
        step = self.space.longest_step
        while True:
            better = self._best(spot, self.space.steps(spot, step) if step else self._around(spot))
            if better == spot and not step:
                return spot
            spot, step = better, step // 2 if better == spot else max(step, 1)

    def _best(self, spot: Spot, others: Iterable[Spot]) -> Spot:
        self._enter(spots := [spot, *others])
        return self._spots[self.race.order(map(self._places.__getitem__, spots))[0]]

    def _enter(self, spots: Iterable[Spot]) -> bool:
        """Whether any was new."""
        new = [spot for spot in dict.fromkeys(spots) if spot not in self._places]
        self._places |= {spot: place for place, spot in enumerate(new, len(self._spots))}
        self._spots += new
        self.race.enter([self.space.point(spot) for spot in new])
        return bool(new)
