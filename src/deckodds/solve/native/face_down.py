"""Best play where cards lie face down. One graph holds the situations, the sets of them, and the answers."""

from fractions import Fraction

from deckodds.backends.llvm.code import Cell
from deckodds.backends.llvm.expansion import Kind
from deckodds.backends.llvm.integers import Int
from deckodds.backends.llvm.routine import Plain, Routine
from deckodds.machine.states import State
from deckodds.solve.native.beliefs import add_beliefs, belief_key
from deckodds.solve.native.best_play import NativePlay
from deckodds.solve.native.bounding import Intervals
from deckodds.solve.native.exactly import Numbers
from deckodds.solve.native.exploring import Explorer
from deckodds.solve.native.graph import BEST, LABEL, View
from deckodds.solve.native.questions import Answers
from deckodds.solve.native.rounding import Span
from deckodds.solve.states.beliefs import situations


class FaceDownPlay(NativePlay):
    keeps_questions = True

    def _worths(self, explorer: Explorer, most: float) -> Numbers | Intervals:
        self.graph.states.number(self._key(self.valuer.start))
        explorer.explore(self.graph)
        self.start = add_beliefs(self.graph, self.valuer, explorer.expansion)
        return self._solved()

    def worth(self, state: State | None = None) -> Span:
        if state is None:
            return self._worth_of(self.start)
        stops, ahead = self.valuer.stops.numbered, self.valuer.needs.choice_ahead
        parts, deciding = [], {}
        for situation, weight in situations(state):
            number, stop = self.graph.states.number(self._key(situation)), stops[situation[0]]
            if not stop.is_last and ahead(stop.block, stop.index):
                deciding[number] = weight
            else:
                parts.append((weight, self._worth_of(number)))
        if deciding:
            parts.append((sum(deciding.values()), self._worth_of(self.graph.states.number(belief_key(deciding)))))
        total = sum(weight for weight, _ in parts)
        low, high = (sum((weight * ends[side] for weight, ends in parts), Fraction(0)) / total for side in (0, 1))
        return low, high

    def answers(self) -> Answers:
        """The options that best play does not take are lost, though what each state is worth is not."""
        graph = self.graph
        _follow_best(graph.view(), len(graph))
        graph.forget_gains()
        return Answers(self.job, self.program, self.valuer, graph, self._spelling, self.start)


@Routine
def _follow_best(code: Plain, graph: View, count: Int) -> None:
    with code.loop(count) as position, code.when((kind := graph.kind(position)) >= Kind.MOST.value):
        best = Cell(code, 0)
        with graph.steps(position) as step, code.when(step.label & BEST):
            best.set(step.target)
        with graph.steps(position) as step:
            graph.edges[step.number * 2] = (step.label & BEST).choose(step.target, best.get())
            graph.edges[step.number * 2 + 1] = (step.label & BEST).choose(step.label & LABEL, 0)
        graph.kinds[graph.order[position]] = kind.equals(Kind.EITHER.value).choose(kind, Kind.CHANCE.value)
