"""What each state is worth under best play: expectiminimax, remembering values but no edges."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction

from deckodds.errors import LimitError
from deckodds.ir.analysis.graph import components
from deckodds.machine.states import END, Chance, Choice, Gain, State, Steps
from deckodds.meter import Meter
from deckodds.solve.states.cycles import Cycle, Payoff, preferred
from deckodds.solve.states.equilibria import require_only_equilibrium
from deckodds.solve.states.goals import Side

_STATE_WORK = 3
"""Beyond that of listing its edges."""
_UNFINISHED: Payoff = (0, 0)


class Payoffs:
    """The expected gains from each state to the end of the play."""

    def __init__(
        self, steps: Steps, sides: Mapping[int, Side], endless: Callable[..., LimitError], meter: Meter
    ) -> None:
        self.steps = steps
        self.sides = sides
        self.endless = endless
        self.meter = meter
        self.known: dict[State, Payoff] = {END: (0, 1)}
        self._open: dict[State, Chance | Choice] = {}  # states that wait for the payoff of what follows them
        self._path: list[tuple[State, Chance | Choice, Iterator[tuple[Gain, State]], list[Payoff]]] = []
        self._cyclic = False
        self._several_accounts = any(side.account for side in sides.values())

    def successors(self, state: State) -> Chance | Choice:
        return self.steps[state[0]](state)

    def of(self, state: State) -> Payoff:
        if state not in self.known:
            self._cyclic = self._cyclic or not self._descend(state)
            if self._cyclic:
                self.meter.control.has_met_cycle = True
                self._by_components(state)
        return self.known[state]

    def of_options(self, choice: Choice) -> list[Payoff]:
        return _with_gains(choice, [self.of(state) for _, state in choice.edges])

    def best(self, choice: Choice, payoffs: Sequence[Payoff]) -> list[int]:
        """The positions of the options that best play takes."""
        side = self.sides[choice.player]
        tied: list[int] = []
        most, out_of = 0, 1
        for n, (gain, denominator) in enumerate(payoffs):
            mine = side.of(gain)
            lead = mine * out_of - most * denominator
            if lead > 0 or not tied:
                tied, most, out_of = [n], mine, denominator
            elif lead == 0:
                tied.append(n)
        return preferred(choice, tied)

    def _descend(self, root: State) -> bool:
        """Depth first. False if a state leads back to itself."""
        known, path, steps, look_up = self.known, self._path, self.steps, self.known.get
        known[root] = _UNFINISHED
        state, step = root, steps[root[0]](root)
        edges, payoffs = iter(step.edges), list[Payoff]()
        while True:
            for _, after in edges:
                payoff = look_up(after)
                if payoff is None:
                    next_step = steps[after[0]](after)
                    if next_step.edges or isinstance(next_step, Choice):
                        path.append((state, step, edges, payoffs))
                        known[after] = _UNFINISHED
                        state, step, edges, payoffs = after, next_step, iter(next_step.edges), []
                        break
                    gain = next_step.gain  # the play ends whatever comes, as it does from most states
                    payoff = known[after] = gain.numerator, gain.denominator * next_step.total
                elif payoff is _UNFINISHED:
                    for unfinished in [state, *[frame[0] for frame in path]]:
                        del known[unfinished]
                    path.clear()
                    return False
                payoffs.append(payoff)
            else:
                payoff = known[state] = self._back_up(step, payoffs)
                if not path:
                    return True
                state, step, edges, payoffs = path.pop()
                payoffs.append(payoff)

    def _by_components(self, root: State) -> None:
        def unknown(state: State) -> list[State]:
            step = self._open[state] = self.successors(state)
            self.meter.charge(_STATE_WORK)
            return [after for _, after in step.edges if after not in self.known]

        for component in components([] if root in self.known else [root], unknown):
            steps = [self._open.pop(state) for state in component]
            if len(steps) == 1 and all(after in self.known for _, after in steps[0].edges):
                self.known[component[0]] = self._back_up(steps[0], [self.known[to] for _, to in steps[0].edges])
            else:
                cycle = Cycle(component, steps, self.known, self.sides, self.endless, self.meter)
                strategy, values = cycle.solve()
                if len({side.account for side in cycle.sides.values()}) > 1:
                    require_only_equilibrium(cycle, strategy)
                self.known.update(zip(component, [(it.numerator, it.denominator) for it in values], strict=True))

    def _back_up(self, step: Chance | Choice, following: list[Payoff]) -> Payoff:
        """The payoff of a step, from that of each state that can follow it."""
        if isinstance(step, Choice):
            return self._choose(step, _with_gains(step, following))
        gain, denominator = step.gain.numerator, step.gain.denominator
        for (ways, _), (its_gain, its_denominator) in zip(step.edges, following):  # noqa: B905 (strict is slow)
            if not denominator % its_denominator:
                gain += ways * its_gain * (denominator // its_denominator)
            elif not its_denominator % denominator:
                gain = gain * (its_denominator // denominator) + ways * its_gain
                denominator = its_denominator
            else:
                common = math.lcm(denominator, its_denominator)
                gain = gain * (common // denominator) + its_gain * (ways * (common // its_denominator))
                denominator = common
        self.meter.charge(_STATE_WORK + len(following) * (denominator.bit_length() // 500))
        return gain, denominator * step.total

    def _choose(self, choice: Choice, payoffs: list[Payoff]) -> Payoff:
        best = self.best(choice, payoffs)
        gain, denominator = payoffs[best[0]]
        self.meter.charge(_STATE_WORK + len(payoffs) * (1 + denominator.bit_length() // 200))
        if self._several_accounts:
            return self._average(choice, payoffs, best)
        common = math.gcd(gain, denominator)
        return gain // common, denominator // common

    def _average(self, choice: Choice, payoffs: list[Payoff], best: list[int]) -> Payoff:
        """Options that are equal for the chooser may differ for the others."""
        total = sum(choice.options[n].ways for n in best)
        gains = sum(payoffs[n][0] * Fraction(choice.options[n].ways, total * payoffs[n][1]) for n in best)
        return gains.numerator, gains.denominator


def _with_gains(choice: Choice, following: list[Payoff]) -> list[Payoff]:
    """The payoff of each option, from that of the state that follows it."""
    return [
        (later * gain.denominator + gain.numerator * out_of, out_of * gain.denominator)
        for (gain, _), (later, out_of) in zip(choice.edges, following, strict=True)
    ]
