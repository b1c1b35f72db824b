"""One program as a game of states: what follows each, what best play does, and the answers that come of it."""

from __future__ import annotations

from collections.abc import Iterable

from deckodds.errors import LimitError
from deckodds.exact.best_play import BestPlay, reader
from deckodds.exact.course import Course
from deckodds.exact.flow import Batch, Flow
from deckodds.exact.layout import Chance, Choice, Shortcuts, State
from deckodds.exact.machine import Machine
from deckodds.exact.meter import Meter
from deckodds.exact.needs import hides_cards
from deckodds.exact.opening import opening
from deckodds.exact.piles import Packing
from deckodds.exact.record import Record
from deckodds.exact.stated import with_stated
from deckodds.outcome import Counted
from deckodds.program.flow import Program


class Game(Course):
    """Making one counts it. `watched` makes it hold what a `Watcher` needs."""

    def __init__(self, program: Program, packing: Packing, meter: Meter, shortcuts: Shortcuts, watched: bool) -> None:
        program, self.stated = with_stated(program)
        self.best = best = BestPlay(program, packing, meter, shortcuts, self.stated) if program.has_choices else None
        listed = best is not None and any(choice.knows for choice in best.needed)
        keep = {} if best is None else best.described if listed or (watched and hides_cards(program)) else best.needed
        super().__init__(Machine(program, packing, meter, shortcuts, keep=keep))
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
