"""Simulates many points with one piece of native code, which is told the open parameters as it starts."""

import time
from concurrent.futures import Executor
from dataclasses import replace

from deckodds.control import Control
from deckodds.errors import DeckoddsError
from deckodds.ir.program import Draw, Flip, Roll, Statement
from deckodds.passes import prepare
from deckodds.results import Result
from deckodds.runs.dressing import as_result
from deckodds.runs.params import Point
from deckodds.runs.search.opened import Opened, Unfit
from deckodds.solve.options import Options
from deckodds.solve.simulation.native import Simulator


class Resimulated:
    """Serves one family of points."""

    def __init__(self, opened: Opened) -> None:
        self.opened, self.program = opened, opened.compiled.program
        if self.program.has_choices:
            raise Unfit
        prepared = prepare(self.program)
        places = {roll.place for roll in self.program.every(Roll) if roll.preset is not None}
        rolls = (roll for roll in prepared.every(Roll) if roll.preset is None)
        by_chance: list[Statement] = [*rolls, *prepared.every(Draw), *prepared.every(Flip)]
        if places & {statement.place for statement in by_chance}:
            raise Unfit  # A pass has rewritten a parameter's roll, which would be left to chance.
        inputs = max((roll.preset + 1 for roll in prepared.every(Roll) if roll.preset is not None), default=0)
        self._rolls = list(opened.compiled.rolled)[:inputs]
        self._simulator = Simulator(prepared, plays=None, paired=True)

    def answer(self, point: Point, options: Options, control: Control, executor: Executor | None) -> Result | None:
        """None after any fault, which a run of that point by itself will name."""
        start = time.perf_counter()
        try:
            simulated = self._simulator.run(control, options, executor, self.opened.faces(point, self._rolls))
        except DeckoddsError:
            control.keep_time()
            return None
        if simulated.cut_short == "interrupt":
            raise KeyboardInterrupt
        control.keep_time()
        result = as_result(simulated, self.program, options)
        return replace(result, seconds=time.perf_counter() - start, **self.opened.described(point))
