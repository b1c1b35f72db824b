"""Face-down cards: a state is the weighted set of situations that the players cannot tell apart.

A situation is a state of the plain machine. All players see the same, so one set serves them all; private hands would
give each player their own grouping of the same observations. A set of one situation is that plain state, and a
situation with no choice ahead leaves its set, since nothing that is learnt about it can matter any more.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction

from deckodds.backends.python.stepper import Stepper, Watched
from deckodds.errors import LimitError
from deckodds.ir.types import Value
from deckodds.machine.machine import Lazy
from deckodds.machine.sights import on_show, sight
from deckodds.machine.states import Chance, Choice, Gain, State, Successors
from deckodds.machine.stops import Schedule, loop_of, restricted, stops_of
from deckodds.solve.states.forward import Batch, Flow
from deckodds.solve.states.weights import Weights

MOVING = -1
"""(MOVING, situations, weights) is a set on its way to the next thing that is seen."""
CHOOSING = -2
"""(CHOOSING, situations, weights) is a set in which one player has the same options throughout."""
ANSWERED = -3
"""(ANSWERED, situation) notes that a situation passed its questions. It is an extra edge, beside the real ones."""

Groups = dict[tuple[int, Hashable], Batch]
"""The situations, by their phase and what was seen."""


def situations(state: State) -> Iterable[tuple[State, int]]:
    """The plain states that a state stands for, with their weights."""
    return zip(state[1], state[2], strict=True) if state[0] in (MOVING, CHOOSING) else [(state, 1)]


def belief(phase: int, weights: Batch) -> State:
    """The one state for these situations in these proportions."""
    if len(weights) == 1:
        return next(iter(weights))
    common = math.gcd(*weights.values())
    members = tuple(sorted(weights))
    return phase, members, tuple([weights[member] // common for member in members])


class Beliefs:
    """The successors of a machine whose players do not see everything."""

    def __init__(self, machine: Stepper) -> None:
        self.machine = machine
        needs, stops = machine.needs, machine.stops.numbered
        before_choice = [s for s in stops if not s.is_last and needs.choice_ahead(s.block, s.index)]
        self.deciding = {stop.number for stop in before_choice}
        """The stops with a choice ahead."""
        watched = {s.number for s in before_choice if s.kind != "pass" and needs.watched(s.block, s.index)}
        self._unseen = self.deciding - watched
        self.face_down = {stop for stop in self._unseen if stops[stop].kind == "chance"}
        """The stops at which one situation becomes a set."""
        self._unseen_schedule = restricted(machine.stops.schedule, self._unseen.__contains__)
        self._sights = Lazy(self._sight)
        self.steps = Lazy(self._step)

    @property
    def schedule(self) -> Schedule:
        """Sets hold situations at any stops, so all that comes before the last choice is one loop."""
        plain = self.machine.stops.schedule
        deciding = sorted(self.deciding.intersection(stops_of(plain)))
        rest = restricted(plain, lambda stop: stop not in self.deciding)
        return [loop_of([*deciding, MOVING, CHOOSING]), ANSWERED, *rest]

    def successors(self, state: State) -> Chance | Choice:
        return self.steps[state[0]](state)

    def _step(self, stop: int) -> Successors:
        if stop == CHOOSING:
            return self._choose
        if stop == MOVING or stop in self.face_down:
            return self._onward
        return (lambda _: Chance(1, [])) if stop == ANSWERED else self.machine.steps[stop]

    def _onward(self, state: State) -> Chance:
        step, groups = self._move(state)
        step.edges += [(sum(group.values()), belief(phase, group)) for (phase, _), group in groups.items()]
        return step

    def endless(self, states: Iterable[State], *problem: str) -> LimitError:
        plain = [member for state in states for member, _ in situations(state)]
        return self.machine.endless([member for member in plain if member[0] in self.deciding] or plain, *problem)

    def _choose(self, state: State) -> Choice:
        choices = [(self.machine.successors(member), weight) for member, weight in situations(state)]
        first, total = choices[0][0], sum(state[2])
        assert isinstance(first, Choice)
        edges = []
        for option in range(len(first.edges)):
            following: Batch = {}
            gain: Gain = 0
            for choice, weight in choices:
                its_gain, after = choice.edges[option]
                following[after] = following.get(after, 0) + weight
                gain += its_gain * weight
            edges.append((gain * Fraction(1, total) if gain else 0, belief(MOVING, following)))
        self.machine.meter.charge(len(edges) * (3 + len(choices)))
        return Choice(first.player, first.options, edges)

    def by_sight(self, state: State) -> dict[Hashable, State]:
        """For each thing that can be seen next, the state that the players are then in, if a choice is to come."""
        groups = self._move(state)[1]
        return {seen: belief(phase, group) for (phase, seen), group in groups.items()}

    def _move(self, state: State) -> tuple[Chance, Groups]:
        """Take each situation to the next thing that is seen of it, and group them by that.

        The groups are not yet among the edges. Their weights are out of the same total.
        """
        weights = dict(situations(state))
        answered: Weights[State] = Weights()
        total, gain = sum(weights.values()), 0
        if not self._unseen.isdisjoint([member[0] for member in weights]):
            weights, total, gain = self._pass_unseen(weights, total, answered)
        watched = {member: self.machine.watch(member) for member in weights if self._is_shown(member[0])}
        asked, asked_out_of = answered.merged(self.machine.meter)
        scale = math.lcm(asked_out_of // math.gcd(asked_out_of, total), *[out_of for out_of, _ in watched.values()])
        total *= scale
        edges = [(weight * total // asked_out_of, (ANSWERED, member)) for member, weight in asked.items()]
        step = Chance(total, edges, gain * total)
        groups: Groups = defaultdict(dict)
        for member, weight in weights.items():
            if member in watched:
                out_of, outcomes = watched[member]
                self._show(member, weight * (scale // out_of), outcomes, step, groups)
            elif member[0] in self.deciding:
                groups[CHOOSING, self._sights[member[0]](member, None)][member] = weight * scale
            else:
                edges.append((weight * scale, member))
        self.machine.meter.charge(10 + len(weights) + 3 * len(groups))
        return step, groups

    def _show(self, member: State, weight: int, outcomes: Watched, step: Chance, groups: Groups) -> None:
        seen, deciding = self._sights[member[0]], self.deciding
        for ways, after, result, gain in outcomes:
            ways *= weight
            if gain:
                step.gain += gain * ways
            if after[0] in deciding:
                group = groups[MOVING, seen(member, result)]
                group[after] = group.get(after, 0) + ways
            else:
                step.edges.append((ways, after))
        self.machine.meter.charge(len(outcomes))

    def _is_shown(self, stop: int) -> bool:
        return stop in self.deciding and self.machine.stops.numbered[stop].kind != "choice"

    def _pass_unseen(self, weights: Batch, total: int, answered: Weights[State]) -> tuple[Batch, int, Gain]:
        """The situations once none has an unseen step to take, their denominator, and the expected gain till then."""
        flow = Flow(_Unseen(self.machine, answered), self.machine.meter)
        for member, weight in weights.items():
            flow.waiting[member[0]].add(member, weight, total)
        flow.run(self._unseen_schedule)
        arrived: Weights[State] = Weights()
        for waiting in flow.waiting.values():
            for denominator, batch in waiting.tables.items():
                arrived.over(denominator).update(batch)
        return *arrived.merged(self.machine.meter), flow.gain

    def _sight(self, stop: int) -> Callable[[State, Value], Hashable]:
        """From a situation and the result of chance to what the players see."""
        statement = self.machine.statement(stop)
        seen = sight(statement, self.machine.packing)
        if not on_show(statement):
            return seen
        read = self.machine.reader(stop, on_show(statement))
        return lambda member, result: seen(read(member), result)


class _Unseen:
    """The `forward.Route` of the steps that show nothing."""

    def __init__(self, machine: Stepper, answered: Weights[State]) -> None:
        self.machine = machine
        self.answered = answered
        self.endless = machine.endless

    def follow(self, state: State) -> Chance:
        step = self.machine.successors(state)
        assert isinstance(step, Chance)
        return step

    def batch_step(self, stop: int, batch: Batch) -> None:
        return None

    def representative(self, stop: int) -> None:
        return None

    def visit(self, stop: int, batch: Batch, denominator: int) -> None:
        if self.machine.stops.numbered[stop].kind == "answer":
            for state, weight in batch.items():
                self.answered.add(state, weight, denominator)
