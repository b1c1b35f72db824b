"""Counts a program exactly, as it is given."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from deckodds.control import Control
from deckodds.ir.program import Program
from deckodds.machine.packing import Overflow, Packing
from deckodds.machine.states import Canonical, ForPayoffs, Shortcuts, Splits
from deckodds.meter import Meter
from deckodds.solve.solved import Counted
from deckodds.solve.states.best_play import BestPlay
from deckodds.solve.states.game import Game, MakeBestPlay


def count_states(
    program: Program,
    control: Control,
    *,
    observe: bool = True,
    canonical: Canonical | None = None,
    splits: Splits | None = None,
    for_payoffs: ForPayoffs | None = None,
    best_play: MakeBestPlay = BestPlay,
) -> Counted:
    """The answers under best play. The options are those of `Shortcuts`."""
    with _collector_paused():
        return _game(program, control, Shortcuts(observe, canonical, splits, for_payoffs), False, best_play).counted


def study(program: Program, control: Control, best_play: MakeBestPlay = BestPlay) -> Game:
    """Counts a program, and gives the game to look through: its states, and best play in each."""
    with _collector_paused():
        return _game(program, control, Shortcuts(), True, best_play)


def _game(program: Program, control: Control, shortcuts: Shortcuts, watched: bool, best_play: MakeBestPlay) -> Game:
    packing = Packing(len(program.kinds))
    while True:
        meter = Meter(control)
        try:
            game = Game(program, packing, meter, shortcuts, watched, best_play)
        except Overflow:
            packing = packing.wider()
        else:
            meter.settle()
            return game
        gc.collect(0)  # the abandoned count


@contextmanager
def _collector_paused() -> Iterator[None]:
    """States hold no cycles, so Python's search for them would only go through millions of tuples again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
