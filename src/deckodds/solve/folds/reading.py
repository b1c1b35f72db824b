"""Turns the results of a scan into a formula over folds and inputs."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from deckodds.ir.build import ZERO, bundle, integer, linear, make
from deckodds.ir.expr import Expr, const, walk
from deckodds.ir.types import INT, list_of
from deckodds.solve.folds.fold import Fold, Weights, added
from deckodds.solve.folds.formula import slot
from deckodds.solve.folds.patterns import Match, Patterns


class Reading(NamedTuple):
    formula: Expr
    """The tuple of the results."""
    folds: dict[Fold, Expr]
    """The slot of each fold."""
    inputs: dict[Expr, Expr]
    """The slot of each expression that is known before the draws."""


class _Linear(NamedTuple):
    """A sum over the cards of some hands, plus other terms."""

    hands: dict[int, Weights]
    others: list[Expr]


def read(
    results: Sequence[Expr],
    patterns: Patterns,
    matches: Mapping[Expr, Match | Expr],
    apart: Mapping[int, int] | None = None,
) -> Reading:
    """Tallies that are added or compared become one sum, unless `apart` gives their hands different seats."""
    reader = _Reader(patterns, matches, apart)
    reader.visit(results)
    return Reading(bundle(*[reader.formula(result) for result in results]), reader.folds, reader.inputs)


class _Reader:
    def __init__(
        self, patterns: Patterns, matches: Mapping[Expr, Match | Expr], apart: Mapping[int, int] | None
    ) -> None:
        self.patterns = patterns
        self.hands = patterns.hands
        self.matches = matches
        self.apart = apart
        self.folds: dict[Fold, Expr] = {}
        self.inputs: dict[Expr, Expr] = {}
        self.done: dict[Expr, Expr | Match | _Linear] = {}
        """What has become of each expression that depends on the hands."""

    def visit(self, roots: Sequence[Expr]) -> None:
        for root in roots:
            self._if_matched(root)
        for e in walk(roots, self.matches):
            for arg in e.args:
                self._if_matched(arg)
            if e in self.done:
                continue
            if e.op in ("tally", "lookup") and e.args[0] in self.hands:
                self.done[e] = self._table(e)
            elif any(arg in self.done for arg in e.args):
                self.done[e] = self._operation(e)

    def formula(self, e: Expr) -> Expr:
        found = self.done.get(e)
        if found is None:
            return e if e.known else self.inputs.setdefault(e, slot(f"input {len(self.inputs)}", e.type))
        if isinstance(found, Match):
            return self._folded(found)
        return self._number(found) if isinstance(found, _Linear) else found

    def _if_matched(self, e: Expr) -> None:
        if e in self.matches and e not in self.done:
            found = self.matches[e]
            if isinstance(found, Match):
                self.done[e] = found
            else:
                self.visit([found])
                self.done[e] = self.done.get(found) or self.formula(found)

    def _folded(self, match: Match) -> Expr:
        return match.finish(self._slot(match.fold))

    def _slot(self, fold: Fold) -> Expr:
        return self.folds.setdefault(fold, slot(f"fold {len(self.folds)}", fold.type))

    def _table(self, e: Expr) -> Expr | _Linear:
        hands = self.hands[e.args[0]]
        if e.type.sort == "int":
            return _Linear(dict.fromkeys(hands, e.data), [])
        if e.type.sort == "bool":
            return make("lt", ZERO, self._number(_Linear({hands[0]: tuple(map(int, e.data))}, [])))
        entries = {entry: position for position, entry in enumerate(dict.fromkeys(e.data))}
        position = self._number(_Linear({hands[0]: tuple([entries[entry] for entry in e.data])}, []))
        return make("index", const(tuple(entries), list_of(e.type)), position)

    def _operation(self, e: Expr) -> Expr | Match | _Linear:
        if e.op == "add" and e.type.sort == "int":
            terms, constant = linear(e)
            windows = [_times(self._folded(total), factor) for total, factor in self.patterns.windows(terms)]
            total = self._sum(list(terms.items()))
            return _Linear(total.hands, [*total.others, *windows, *[integer(constant)] * bool(constant)])
        if e.op == "mul" and e.type.sort == "int" and e.args[1].known:
            found, factor = self.done[e.args[0]], e.args[1].data
            if isinstance(found, Match):  # gets no slot yet, as a sum may take it into a window
                return Match(found.fold, lambda value: _times(found.finish(value), factor))
            return self._sum([(e.args[0], factor)])
        if e.op in ("lt", "eq") and self.apart is None and all(map(self._is_sum, e.args)):
            return make(e.op, self._number(self._sum([(e.args[0], 1), (e.args[1], -1)])), ZERO)
        return make(e.op, *map(self.formula, e.args), data=e.data, type=e.type)

    def _is_sum(self, e: Expr) -> bool:
        found = self.done.get(e)
        return isinstance(found, _Linear) and bool(found.hands)

    def _sum(self, terms: Sequence[tuple[Expr, int]]) -> _Linear:
        total = _Linear({}, [])
        for term, factor in terms:
            found = self.done.get(term)
            hands, others = found if isinstance(found, _Linear) else _Linear({}, [self.formula(term)])
            for hand, weights in hands.items():
                scaled = weights if factor == 1 else tuple([weight * factor for weight in weights])
                total.hands[hand] = added(total.hands.get(hand), scaled)
            total.others.extend([_times(other, factor) for other in others])
        return total

    def _number(self, linear: _Linear) -> Expr:
        """The sum over slots whose weights have no common factor and begin with a positive one."""
        parts: dict[int | None, list[tuple[int, Weights]]] = {}
        for hand, weights in sorted(linear.hands.items()):
            if any(weights):
                parts.setdefault(self.apart.get(hand, -1 - hand) if self.apart else None, []).append((hand, weights))
        terms = list(linear.others)
        for hands in parts.values():
            factor = math.gcd(*[math.gcd(*weights) for weights in {weights for _, weights in hands}])
            if next(filter(None, hands[0][1])) < 0:
                factor = -factor
            if factor != 1:
                hands = [(hand, tuple([weight // factor for weight in weights])) for hand, weights in hands]
            terms.append(_times(self._slot(Fold("sum", INT, tuple(hands))), factor))
        return terms[0] if len(terms) == 1 else make("add", ZERO, *terms)


def _times(term: Expr, factor: int) -> Expr:
    return term if factor == 1 else make("mul", term, integer(factor))
