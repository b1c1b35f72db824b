"""One program as a game of states: what follows each, what best play does, and the answers that come of it."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from deckodds.backends.python.stepper import Stepper
from deckodds.errors import LimitError
from deckodds.ir.analysis.sight import has_secrets
from deckodds.ir.program import Program
from deckodds.machine.packing import Packing
from deckodds.machine.states import Chance, Choice, Shortcuts, State
from deckodds.meter import Meter
from deckodds.solve.solved import Counted
from deckodds.solve.states.best_play import BestPlay, reader
from deckodds.solve.states.first_decisions import opening
from deckodds.solve.states.forward import Batch, Flow
from deckodds.solve.states.goals import EarlyGoals, with_early_goals
from deckodds.solve.states.totals import Record
from deckodds.solve.states.transitions import Transitions

MakeBestPlay: TypeAlias = Callable[[Program, Packing, Meter, Shortcuts, EarlyGoals], BestPlay]


class Game(Transitions):
    """Making one counts it. `watched` makes it hold what a `Watcher` needs."""

    def __init__(
        self,
        program: Program,
        packing: Packing,
        meter: Meter,
        shortcuts: Shortcuts,
        watched: bool,
        best_play: MakeBestPlay = BestPlay,
    ) -> None:
        program, self.early_goals = with_early_goals(program)
        self.best = best = (
            best_play(program, packing, meter, shortcuts, self.early_goals) if program.has_choices else None
        )
        listed = best is not None and any(choice.knows for choice in best.needed)
        keep = {} if best is None else best.described if listed or (watched and has_secrets(program)) else best.needed
        super().__init__(Stepper(program, packing, meter, shortcuts, keep=keep))
        self.read = reader(self.machine, keep)
        """The situations of a state at a choice."""
        self._record = record = Record(program, self.machine, decisions=listed)
        flow = Flow(self, meter)
        flow.waiting[self.start[0]].add(self.start, 1, 1)
        flow.run(self.schedule)
        self.kept = kept = record.kept()
        """The chance that no `Given` throws a play out."""
        self.counted = Counted(record.chances(kept))
        if best:
            decisions = tuple(best.decided(self.read(state), visits / kept) for state, visits in record.decided.items())
            self.counted = Counted(self.counted.chances, opening(program, self.machine, best, kept), decisions)

    def follow(self, state: State) -> Chance:
        """As `successors`, with a choice made by best play."""
        step = self.successors(state)
        if isinstance(step, Chance):
            return step
        assert self.best
        return self.best.follow(self.read(state), step)

    def visit(self, stop: int, batch: Batch, denominator: int) -> None:
        self._record.visit(stop, batch, denominator)

    def endless(self, states: Iterable[State]) -> LimitError:
        states = list(states)
        error = super().endless(states)
        if any(isinstance(self.successors(state), Choice) for state in states):
            hint = "going round again is as good as leaving, and ties go to the earliest option: list the way out first"
            return LimitError("best play never leaves this loop", error.place, hint)
        return error
