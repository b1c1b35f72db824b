"""Simulates many points with one piece of native code, which is told the open parameters as it starts."""

import time
from abc import ABC, abstractmethod
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace

from deckodds.control import Control
from deckodds.errors import DeckoddsError
from deckodds.ir.program import Draw, Flip, Roll, Statement
from deckodds.language import OneOf
from deckodds.language.state import Impatient
from deckodds.passes import prepare
from deckodds.results import Result
from deckodds.runs.dressing import as_result
from deckodds.runs.params import Point
from deckodds.runs.search.opened import Opened, Unfit
from deckodds.solve.options import Options
from deckodds.solve.simulation.native import Simulator


class Resimulated(ABC):
    """Serves one family of points."""

    is_slow = False
    """Whether a point plays much faster when it is compiled by itself."""

    @staticmethod
    def of(opened: Opened) -> "Resimulated":
        """As in a run by itself, a whole game is best left to `typed`."""
        try:
            if not opened.compiled.program.is_whole_game:
                return _FromProgram(opened)
        except (DeckoddsError, Impatient):
            return _FromPython(opened)
        with suppress(DeckoddsError, Unfit):
            return _FromPython(opened)
        return _FromProgram(opened)

    def answer(self, point: Point, options: Options, control: Control, executor: Executor | None) -> Result | None:
        """None after any fault, which a run of that point by itself will name."""
        start = time.perf_counter()
        try:
            result = self._result(point, options, control, executor)
        except DeckoddsError:
            control.keep_time()
            return None
        if result.cut_short == "interrupt":
            raise KeyboardInterrupt
        control.keep_time()
        return replace(result, seconds=time.perf_counter() - start)

    @abstractmethod
    def _result(self, point: Point, options: Options, control: Control, executor: Executor | None) -> Result: ...


class _FromProgram(Resimulated):
    def __init__(self, opened: Opened) -> None:
        self.opened, self.program = opened, opened.compiled.program
        if self.program.has_choices:
            raise Unfit
        prepared, self.is_slow = prepare(self.program), self.program.is_whole_game
        places = {roll.place for roll in self.program.every(Roll) if roll.preset is not None}
        rolls = (roll for roll in prepared.every(Roll) if roll.preset is None)
        by_chance: list[Statement] = [*rolls, *prepared.every(Draw), *prepared.every(Flip)]
        if places & {statement.place for statement in by_chance}:
            raise Unfit  # A pass has rewritten a parameter's roll, which would be left to chance.
        inputs = max((roll.preset + 1 for roll in prepared.every(Roll) if roll.preset is not None), default=0)
        self._rolls = list(opened.compiled.rolled)[:inputs]
        self._simulator = Simulator(prepared, plays=None, paired=True)

    def _result(self, point: Point, options: Options, control: Control, executor: Executor | None) -> Result:
        simulated = self._simulator.run(control, options, executor, self.opened.faces(point, self._rolls))
        return replace(as_result(simulated, self.program, options), **self.opened.described(point))


class _FromPython(Resimulated):
    def __init__(self, opened: Opened) -> None:
        from deckodds.typed.running import Native

        if opened.source.has_players or not all(isinstance(setting, OneOf) for setting in opened.opened.values()):
            raise Unfit
        self.opened, self.model = opened, opened.source.plain(opened.point.values)
        self._native, self._is_checked = Native(self.model, list(opened.opened)), False

    def _result(self, point: Point, options: Options, control: Control, executor: Executor | None) -> Result:
        if not self._is_checked and point.values != self.opened.point.values:
            self._native.check(point.values)  # Until it passes at a second point, nothing is taken from it.
            self._is_checked = True
        simulated = self.model.simulate(self._native.trials(point.values), options, control, executor)
        own = self.opened.with_own(point, self.model.survey.params, self.model.warnings)
        return replace(as_result(simulated, options=options), **own)
