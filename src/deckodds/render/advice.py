"""Finds the two or three things that the advice at one choice mostly depends on."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

from deckodds.answers.decisions import Decision
from deckodds.ir.naming import size_name

MOST_COLUMNS = 13
MOST_ROWS = 250
_MOST_FEATURES = 3
_BEAM = 4
_SAMPLE = 3_000
_MOST_KINDS_COUNTED = 12
_PRICE_OF_SIZE = 0.012
"""A chart e times as large must get this much more of the advice right."""
_WORST_FIT = 0.12


@dataclass(frozen=True, slots=True)
class Chart:
    down: tuple[str, ...]
    across: str
    advice: dict[tuple[Any, ...], dict[Any, int]]
    """By the values of `down`, then by that of `across`: the position of the option that does best there."""
    exceptions: dict[tuple[tuple[Any, ...], Any], list[Decision]]
    """By cell, the decisions in which another option is better."""


def hashable(value: object) -> Hashable:
    if isinstance(value, Mapping):
        return tuple(Counter(value).elements())
    return tuple(map(hashable, value)) if isinstance(value, tuple) else value


def _features(decisions: Sequence[Decision]) -> dict[str, list[Any]]:
    """Each thing known in all the decisions, and the contents of each pile, unless it repeats another."""
    found: dict[tuple[int, ...], tuple[str, list[Any]]] = {}
    sizes = set(map(size_name, decisions[0].knows))
    for name, column in sorted(_columns(decisions), key=lambda item: (not is_numeric(item[1]), item[0] in sizes)):
        numbers: dict[Any, int] = {}
        pattern = tuple([numbers.setdefault(value, len(numbers)) for value in column])
        if len(numbers) > 1:
            found.setdefault(pattern, (name, column))
    return dict(found.values())


def _columns(decisions: Sequence[Decision]) -> Iterator[tuple[str, list[Any]]]:
    shared = [name for name in decisions[0].knows if all(name in decision.knows for decision in decisions)]
    columns = {name: [decision.knows[name] for decision in decisions] for name in shared}
    piles = {name: column for name, column in columns.items() if all(isinstance(pile, Mapping) for pile in column)}
    yield from ((name, list(map(hashable, column))) for name, column in columns.items() if name not in piles)
    for name, column in piles.items():
        kinds = list(dict.fromkeys(kind for pile in column for kind in pile))
        for kind in kinds if len(kinds) <= _MOST_KINDS_COUNTED else ():
            yield f'{name}.count("{kind}")', [pile.get(kind, 0) for pile in column]
        if max(sum(pile.values()) for pile in column) <= _MOST_KINDS_COUNTED:
            yield name, list(map(hashable, column))


def is_numeric(values: Sequence[object]) -> bool:
    return all(isinstance(value, int | Fraction) and not isinstance(value, bool) for value in values)


def _position(decision: Decision) -> int:
    return decision.options.index(decision.best)


class _Search:
    """Scores sets of features on a sample. Each piece of advice weighs the same in all, so a rare one still counts."""

    def __init__(self, decisions: Sequence[Decision], features: Mapping[str, list[Any]]) -> None:
        step = math.ceil(len(decisions) / _SAMPLE)
        self.features = {name: column[::step] for name, column in features.items()}
        self.ordered = {name for name, column in self.features.items() if is_numeric(column)}
        self.few = {name for name, column in self.features.items() if len(set(column)) <= MOST_COLUMNS}
        self.advice = [_position(decision) for decision in decisions[::step]]
        weights = [math.sqrt(decision.frequency) + 1e-300 for decision in decisions[::step]]
        totals: dict[int, float] = {}
        for advice, weight in zip(self.advice, weights, strict=True):
            totals[advice] = totals.get(advice, 0) + weight
        self.weights = [w / totals[advice] / len(totals) for advice, w in zip(self.advice, weights, strict=True)]

    def best(self) -> tuple[float, tuple[str, ...]]:
        """The share of advice that the best layout gets wrong, and its features, the one that goes across last."""
        scored: dict[frozenset[str], tuple[float, float, tuple[str, ...]]] = {}
        beam: list[tuple[str, ...]] = [()]
        for _ in range(_MOST_FEATURES):
            grown = {
                frozenset(more): more
                for some in beam
                for name in self.features
                if name not in some
                for more in [(*some, name)]
            }
            scored |= {key: self._score(names) for key, names in grown.items()}
            beam = [scored[key][2] for key in sorted(grown, key=lambda key: scored[key][0])[:_BEAM]]
        _, wrong, names = min(scored.values(), key=lambda score: (score[0], len(score[2])))
        return wrong, names

    def _score(self, names: tuple[str, ...]) -> tuple[float, float, tuple[str, ...]]:
        votes: dict[tuple[tuple[Any, ...], int], float] = {}
        cells = zip(*[self.features[name] for name in names], strict=True)
        for key, weight in zip(zip(cells, self.advice, strict=True), self.weights, strict=True):
            votes[key] = votes.get(key, 0) + weight
        winners = {cell: (advice, weight) for (cell, advice), weight in sorted(votes.items(), key=lambda vote: vote[1])}
        wrong = round(1 - sum(weight for _, weight in winners.values()), 9)
        size, across = min((self._size(names, n, winners), n) for n in range(len(names)))
        layout = (*names[:across], *names[across + 1 :], names[across])
        if size == math.inf:  # too large to show, though with one more feature to go across it may do
            return 1 + wrong, 1, layout
        return wrong + _PRICE_OF_SIZE * math.log(size), wrong, layout

    def _size(self, names: Sequence[str], across: int, winners: Mapping[tuple[Any, ...], tuple[int, float]]) -> float:
        """How much there is to read: the rows, and the stretches of equal advice along each."""
        rows: dict[tuple[Any, ...], list[tuple[Any, int]]] = {}
        for cell, (advice, _) in winners.items():
            rows.setdefault(cell[:across] + cell[across + 1 :], []).append((cell[across], advice))
        if len(rows) > MOST_ROWS or (names[across] not in self.ordered and names[across] not in self.few):
            return math.inf
        if names[across] not in self.ordered:
            return len(rows) + len(winners)
        runs = (1 + sum(a[1] != b[1] for a, b in pairwise(row)) for row in map(sorted, rows.values()))
        return len(rows) + sum(runs)


def find_chart(decisions: Sequence[Decision]) -> Chart | None:
    """For decisions that offer the same options. None where no few features account for the advice."""
    features = _features(decisions)
    if not features:
        return None
    wrong, (*down, across) = _Search(decisions, features).best()
    if wrong > _WORST_FIT:
        return None
    cells: dict[tuple[tuple[Any, ...], Any], list[Decision]] = {}
    for n, decision in enumerate(decisions):
        cells.setdefault((tuple(features[name][n] for name in down), features[across][n]), []).append(decision)
    chart = Chart(tuple(down), across, {}, {})
    for (row, column), members in cells.items():
        position = _cheapest(members)
        chart.advice.setdefault(row, {})[column] = position
        if odd := [decision for decision in members if decision.options[position].cost]:
            chart.exceptions[row, column] = odd
    return chart if len(chart.advice) <= MOST_ROWS else None


def _cheapest(decisions: Sequence[Decision]) -> int:
    """The option that loses least if it is taken in all these decisions."""
    taken = list(dict.fromkeys(map(_position, decisions)))
    if len(taken) == 1:
        return taken[0]
    return min(taken, key=lambda position: sum(d.frequency * d.options[position].cost for d in decisions))
