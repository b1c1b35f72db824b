"""Counts a slice the likeliest way, and gives the other ways their turns as that one grows dear.

The first way is never started again. Its rivals run from inside its own reports of work, on a share of what it has
spent or foresees. So a quick count never pays for them, and a slow one costs a small multiple of the best way.
"""

import math
from collections.abc import Sequence
from functools import cached_property

from deckodds.control import Control, OverBudget
from deckodds.errors import LimitError
from deckodds.solve.candidates import Candidate, Candidates
from deckodds.solve.solved import Counted

_FIRST_LOOK = 60_000
"""The work that the first way may spend before any other is thought of."""
_DEALS_LOOK = 200_000
_DEALS_SURVEY = 40_000
"""Merely estimating native code costs tens of milliseconds."""
_GROWTH = 4
_TRUST = 16
"""A rival that is known to have far fewer states gets so many times the first way's work."""
_MOST_GRAPH_LEAD, _LONGEST_GRAPH = 30, 10**10
_CYCLES_LOOK = 1_000_000
"""The work that goes into fractions for a cycle before bounds are found, where fractions are preferred."""


def race(candidates: Candidates, control: Control, more: Sequence[Candidate] = ()) -> tuple[Candidate, Counted]:
    """The way that finished first, and its answer. `more` are further rivals, which cut the slice up."""
    referee = _Referee(candidates, more, control)
    try:
        return referee.finish()
    finally:
        control.work = referee.work


class _Overtaken(Exception):
    def __init__(self, candidate: Candidate, counted: Counted) -> None:
        self.result = candidate, counted


class _Referee(Control):
    """Works under the limits of another control."""

    def __init__(self, candidates: Candidates, more: Sequence[Candidate], outer: Control) -> None:
        super().__init__(outer.time_limit, outer.progress, outer.memory_limit)
        self._held_before = outer._held_before
        self.deadline, self.work, self.budget = outer.deadline, outer.work, outer.budget
        self.candidates = candidates
        self.more = more
        self._others = self.work
        """The work that is not the first way's."""
        self._next_look: float = _FIRST_LOOK
        self._foreseen: float = 0
        """The largest step that any way has expected."""
        self._out_of_memory: LimitError | None = None
        """Set if the native solver ran out."""
        self._failed: list[Candidate] = []
        self._bounded: tuple[Candidate, Counted] | None = None
        """The native solver's bounds, which wait while the first way may still find fractions."""

    def finish(self) -> tuple[Candidate, Counted]:
        candidates = self.candidates
        first = candidates.first
        try:
            return first, first.run(self)
        except _Overtaken as overtaken:
            return overtaken.result
        except (OverBudget, LimitError) as error:
            if self._bounded:
                return self._bounded
            if self._is_final(error):
                raise
            failure = error.with_traceback(None)  # lets go of the states
        self._next_look = math.inf
        for candidate in (self._enumeration, *self.more, candidates.scan, self._graph, candidates.listing):
            if candidate and candidate is not first and (counted := self._attempt(candidate, math.inf)):
                return candidate, counted
        raise failure

    def expect(self, work: float) -> None:
        cost = self.work - self._others + work
        self._foreseen = max(self._foreseen, work)
        if cost > self._next_look:
            self._next_look, before = math.inf, self.work
            deals_due = self._let_rivals_run(cost)
            self._others += self.work - before
            self._next_look = min(cost * _GROWTH, deals_due)
            graph_due = self._let_graph_run(cost)
            self._next_look = min(self._next_look, graph_due)
        super().expect(work)

    def _let_rivals_run(self, cost: float) -> float:
        """Gives the cost at which native code will be worth running."""
        candidates = self.candidates
        deals = self._enumeration if cost >= _DEALS_LOOK else None
        deals_due = deals.work / 2 if deals and deals not in self._failed else math.inf
        # A scan has beaten plain listing by its own estimate, so only listing with symmetry is its rival.
        rival = candidates.scan if candidates.first.method == "list" else candidates.listing
        rival = None if rival and rival.method == "list" and not rival.peers else rival
        for candidate in filter(None, (rival, *self.more)):
            allowance = cost * _TRUST if candidate.is_promising() else min(cost, deals_due) / 2
            if counted := self._attempt(candidate, allowance):
                raise _Overtaken(candidate, counted)
        if deals and cost >= deals_due:
            if counted := self._attempt(deals, math.inf):
                raise _Overtaken(deals, counted)
            return math.inf
        return deals_due

    def _let_graph_run(self, cost: float) -> float:
        """Gives the cost at which to think of the native solver again."""
        graph, numeric = self._graph, self.candidates.numeric
        patience = numeric.patience if numeric else 0
        if self._bounded:
            if cost >= patience:
                raise _Overtaken(*self._bounded)
            return patience
        if not graph or graph in self._failed:
            return math.inf
        leads = self.candidates.graph_is_faster
        due: float = graph.work * (1 if leads else _GROWTH)
        if self.has_met_cycle:  # of which native code finds only bounds
            due = max(due, min(patience, _CYCLES_LOOK)) if numeric else math.inf
        if cost < due:
            return due
        before, others, next_look = self.work, self._others, self._next_look
        self._next_look = next_look if leads else math.inf  # While it leads, its work earns the other ways their turns.
        counted = self._attempt(graph, math.inf if leads else cost)
        if leads and self._out_of_memory:  # The first way would hold the same states, in more.
            raise self._out_of_memory
        self._others, self._next_look = others + self.work - before, next_look
        if counted is None:
            return math.inf
        if not counted.bounded or max(cost, counted.work_for_fractions) >= patience:
            raise _Overtaken(graph, counted)
        self._bounded = graph, counted
        return patience

    @property
    def _graph(self) -> Candidate | None:
        """None where even native code could not take the steps that are foreseen."""
        return self.candidates.graph if self._foreseen <= min(self.budget, _LONGEST_GRAPH) * _MOST_GRAPH_LEAD else None

    @cached_property
    def _enumeration(self) -> Candidate | None:
        """Estimating it is work too."""
        if deals := self.candidates.enumeration:
            self.work += _DEALS_SURVEY
        return deals

    def _attempt(self, candidate: Candidate, allowance: float) -> Counted | None:
        if candidate in self._failed:
            return None
        self._failed.append(candidate)  # so that it is not begun again from inside itself
        try:
            with self.allowing(allowance):
                self.expect(candidate.work)
                return candidate.run(self)
        except (OverBudget, LimitError) as error:
            if self._is_final(error):
                raise
            if isinstance(error, LimitError) and error.code == "memory" and candidate.method == "graph":
                self._out_of_memory = LimitError(error.message, None, error.hint, code=error.code)
            if isinstance(error, OverBudget) and allowance < math.inf:
                self._failed.remove(candidate)
        return None

    def _is_final(self, error: Exception) -> bool:
        """Whether no other way can do better: time or budget is gone, or the fault has a place in the model."""
        if isinstance(error, LimitError):
            return error.place is not None or self.expired
        return self.work > self.budget
