"""Best play among states that lead back to each other, by strategy iteration.

An endless play has no goal value, so only strategies that are sure to leave are compared. The search starts from one,
and a player who changes only to a strictly better option keeps it so, unless going round is itself a gain.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from deckodds.errors import LimitError
from deckodds.machine.states import Chance, Choice, Gain, Gains, State
from deckodds.meter import Meter
from deckodds.solve.states.goals import Side
from deckodds.solve.states.linear import solve_linear

Payoff: TypeAlias = tuple[Gain, int]
"""Whole gains, and their denominator."""
Strategy: TypeAlias = dict[int, list[int]]
"""For each choice, by its position in the component, the options taken."""

_MOST_STRATEGIES = 2_000
_UNSETTLED = "best play in this loop does not settle: what is best for each player keeps changing with the others' play"
_STANDOFF = "best play in this loop is a standoff: each player would rather go round for ever than be the one to leave"
_TEMPTING = "best play never leaves this loop"


def preferred(choice: Choice, tied: list[int]) -> list[int]:
    """Those of equally good options that the rules for ties allow."""
    if len(tied) == 1:
        return tied
    lowest = min(choice.options[n].rank for n in tied)
    return [n for n in tied if choice.options[n].rank == lowest]


class Move:
    """A chance step or one option: the expected gain, with the payoff of leaving, and the chances of staying."""

    __slots__ = ("gain", "leaves", "stays")

    def __init__(self, step: Chance, position: Mapping[State, int], known: Mapping[State, Payoff]) -> None:
        self.stays: dict[int, Fraction] = {}
        gain = step.gain
        staying = 0
        for ways, after in step.edges:
            if after in position:
                self.stays[position[after]] = self.stays.get(position[after], 0) + Fraction(ways, step.total)
                staying += ways
            else:
                gain += known[after][0] * Fraction(ways, known[after][1])
        self.gain: Gain = gain * Fraction(1, step.total)
        self.leaves = staying < step.total


class Cycle:
    def __init__(
        self,
        states: list[State],
        steps: list[Chance | Choice],
        known: Mapping[State, Payoff],
        sides: Mapping[int, Side],
        endless: Callable[..., LimitError],
        meter: Meter,
    ) -> None:
        self.states = states
        self.endless = endless
        self.meter = meter
        self.accounts = 1 + max((side.account for side in sides.values()), default=0)
        self.choices = {n: step for n, step in enumerate(steps) if isinstance(step, Choice)}
        self.sides = {n: sides[choice.player] for n, choice in self.choices.items()}
        position = {state: n for n, state in enumerate(states)}
        self.moves: list[list[Move]] = []
        for step in steps:
            ways = [Chance(1, [(1, to)], gain) for gain, to in step.edges] if isinstance(step, Choice) else [step]
            self.moves.append([Move(way, position, known) for way in ways])
            meter.charge(8 * len(step.edges))

    def solve(self) -> tuple[Strategy, list[Gain]]:
        return self._iterate(self._way_out({n: list(range(len(choice.edges))) for n, choice in self.choices.items()}))

    def is_equilibrium(self, strategy: Strategy) -> bool:
        """Whether the strategy ends every play, and takes just what each player would take, given that."""
        if not self.always_leaves(strategy):
            return False
        values = self.values(strategy)
        return all(preferred(self.choices[n], self._tied(n, values)) == taken for n, taken in strategy.items())

    def always_leaves(self, strategy: Strategy) -> bool:
        return len(self._leaving(strategy)) == len(self.states)

    def can_stay(self, options: Strategy) -> bool:
        """Whether some way to pick among these options goes round for ever."""
        return bool(self._trap(options, None))

    def _iterate(self, strategy: Strategy) -> tuple[Strategy, list[Gain]]:
        """Only the first side that can do better changes, so each later one faces a best reply (Hoffman and Karp)."""
        sides = sorted(set(self.sides.values()), key=lambda side: (side.account, side.sign))
        tried: set[tuple[tuple[int, ...], ...]] = set()
        while (key := tuple(map(tuple, strategy.values()))) not in tried and len(tried) < _MOST_STRATEGIES:
            tried.add(key)
            values = self.values(strategy)
            tied = {n: self._tied(n, values) for n in self.choices}
            best = {n: preferred(self.choices[n], tied[n]) for n in self.choices}
            worse = [n for n, taken in strategy.items() if not set(taken) <= set(tied[n])]
            if worse:
                side = min((self.sides[n] for n in worse), key=sides.index)
                strategy = strategy | {n: best[n] for n in worse if self.sides[n] == side}
            elif self.accounts > 1 and best != strategy:  # how a tie is broken matters to the other players
                strategy = best
            else:
                for side in sides if len(sides) > 1 else ():
                    self._refuse_standoff(side, tied)
                return strategy, values
        raise self.endless(self.states, _UNSETTLED)

    def _leaving(self, options: Strategy) -> dict[int, int]:
        """The states from which these options can lead out, each with a move that starts on the way."""
        found: dict[int, int] = {}
        into: list[list[tuple[int, int]]] = [[] for _ in self.moves]
        for n, moves in enumerate(self.moves):
            for option in options.get(n, (0,)):
                if moves[option].leaves:
                    found.setdefault(n, option)
                for after in moves[option].stays:
                    into[after].append((n, option))
        queue = list(found)
        for after in queue:
            for n, option in into[after]:
                if n not in found:
                    found[n] = option
                    queue.append(n)
        self.meter.charge(3 * len(self.moves))
        return found

    def _way_out(self, options: Strategy, problem: str | None = None) -> Strategy:
        found = self._leaving(options)
        if stuck := [state for n, state in enumerate(self.states) if n not in found]:
            raise self.endless(stuck, problem) if problem else self.endless(stuck)
        return {n: [found[n]] for n in self.choices}

    def values(self, strategy: Strategy) -> list[Gain]:
        self._way_out(strategy, _TEMPTING)
        rows, constants = [], []
        for n, moves in enumerate(self.moves):
            taken = strategy.get(n, [0])
            row, gain = dict(moves[taken[0]].stays), moves[taken[0]].gain
            if len(taken) > 1:
                row, gain = {}, 0
                options = self.choices[n].options
                total = sum(options[option].ways for option in taken)
                for option in taken:
                    share = Fraction(options[option].ways, total)
                    gain += moves[option].gain * share
                    for after in moves[option].stays:
                        row[after] = row.get(after, 0) + share
            rows.append(row)
            constants.append(self._columns(gain))
        solved = solve_linear(rows, constants, self.meter)
        return [Gains(columns) if self.accounts > 1 else columns[0] for columns in solved]

    def _columns(self, gain: Gain) -> list[Fraction]:
        return list(map(Fraction, gain.amounts)) if isinstance(gain, Gains) else [Fraction(gain)] * self.accounts

    def payoffs_of(self, n: int, side: Side, values: Sequence[Gain]) -> list[Fraction]:
        """What each option of a choice is worth to one side."""
        self.meter.charge(8 * len(self.moves[n]))
        return [side.of(move.gain) + sum(side.of(values[after]) for after in move.stays) for move in self.moves[n]]

    def _tied(self, n: int, values: Sequence[Gain]) -> list[int]:
        """The best options of a choice."""
        payoffs = self.payoffs_of(n, self.sides[n], values)
        most = max(payoffs)
        return [option for option, payoff in enumerate(payoffs) if payoff == most]

    def _refuse_standoff(self, side: Side, tied: Strategy) -> None:
        """If the others can go round at no cost while this side would lose by leaving, the payoffs are arbitrary."""
        trap = self._trap(tied, side)
        if any(self.sides.get(n) == side and len(tied[n]) < len(self.moves[n]) for n in trap):
            raise self.endless([self.states[n] for n in trap], _STANDOFF)

    def _trap(self, options: Strategy, side: Side | None) -> set[int]:
        """The states in which the others can keep the play for ever, whichever of its options this side takes."""
        trap = set(range(len(self.moves)))

        def held(n: int) -> bool:
            moves = [self.moves[n][option] for option in options.get(n, (0,))]
            staying = [not move.leaves and trap.issuperset(move.stays) for move in moves]
            return all(staying) if self.sides.get(n) == side else any(staying)

        size = 0
        while size != len(trap):
            size = len(trap)
            self.meter.charge(2 * size)
            for n in sorted(trap, reverse=True):
                if not held(n):
                    trap.remove(n)
        return trap
