"""Simulates a program in native code."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

from deckodds.advice import EXACT, OTHER_PLAYERS, Phrase
from deckodds.backends.llvm import jit
from deckodds.backends.llvm.code import Overworked
from deckodds.backends.llvm.kernel import Header, Kernel
from deckodds.backends.llvm.lowering import Lowered, lower
from deckodds.backends.llvm.running import Run, Stop
from deckodds.backends.llvm.sampler import Sampler
from deckodds.control import Control
from deckodds.errors import InputError, LimitError, Place
from deckodds.executors import require_edition
from deckodds.ir.program import Choose, Program, Question
from deckodds.ir.types import Value
from deckodds.passes import prepare
from deckodds.passes.narrowing import narrow
from deckodds.solve.options import Options
from deckodds.solve.simulation.blocks import Blocks, Played, Totals, on_duty
from deckodds.solve.simulation.trials import run_trials, seeded
from deckodds.solve.solved import Sample, Simulated

_HASTY_SLOWNESS = 4
_SEARCH_PATIENCE = 5
"""Searching players are slow, so by default they get so many times as long."""
_MOST_KINDS = 1024


class NeedsRoom(Exception):
    """A pile or list outgrew its guess. The argument is the room to try next."""


def simulate(program: Program, control: Control, options: Options, executor: Executor | None = None) -> Simulated:
    if (choice := next(iter(program.every(Choose)), None)) and not program.has_search:
        hint = Phrase("use ", EXACT, ", put a fixed rule in place of the choice, or ", OTHER_PLAYERS)
        raise InputError("a model with choices cannot be simulated: best play is found by counting", choice.place, hint)
    prepared = prepare(program) if choice else narrow(prepare(program))
    return Simulator(prepared, plays=options.trials, paired=options.paired).run(control, options, executor)


class Simulator:
    """A prepared program in native code, for any number of runs. `plays` is how many they make, if that is known."""

    def __init__(self, program: Program, *, plays: int | None, paired: bool) -> None:
        self.program = program
        if program.has_search:
            from deckodds.backends.llvm.search.real import Searched

            if len(program.kinds) > _MOST_KINDS:
                raise LimitError(f"a searching player takes at most {_MOST_KINDS:,} kinds of card")
            self._lower = partial(lower, program, partial(Sampler, paired=True), vectors=True, frame=Searched)
        else:
            self._lower = partial(lower, program, partial(Sampler, paired=paired), plays=plays)
        self._lowered = self._lower({})

    def run(
        self, control: Control, options: Options, executor: Executor | None, faces: Sequence[int] = ()
    ) -> Simulated:
        """`faces` are the results of the preset rolls, up to the last that the program has."""
        options = seeded(options)
        while True:  # more room may change how piles are laid out, so the trials start again
            if executor is None:
                jit.compiled(self._lowered.kernel)  # on this thread, which heeds the time limit and Ctrl-C
            engine = _Native(replace(self._lowered, kernel=self._lowered.kernel.given(faces)))
            engine.slowness /= _SEARCH_PATIENCE if self.program.has_search else 1
            try:
                return run_trials(engine, control, options, executor)
            except NeedsRoom as more:
                self._lowered = self._lower(*more.args)


class _Native:
    def __init__(self, lowered: Lowered[Sampler]) -> None:
        self.lowered = lowered
        self.block = lowered.chance.block
        self.slowness: float = _HASTY_SLOWNESS if lowered.kernel.hasty else 1
        self._stop = Stop()

    def task(self, blocks: Blocks) -> Callable[[], Played]:
        return partial(play_blocks, self.lowered.kernel, blocks, self._stop)

    def stop(self) -> None:
        self._stop.set()

    def fault(self, played: Played) -> Exception | None:
        ending = played.ending
        if played.stopped and isinstance(self.lowered.exits[ending.exit - 1], Overworked):
            return None
        if room := self.lowered.grown(ending.exit, ending.needed):
            return NeedsRoom(room)
        return self.lowered.error(ending.exit, ending.report)

    def questions(self, totals: Totals) -> Sequence[Question]:
        return self.lowered.legend.questions

    def sample(self, totals: Totals, questions: Sequence[Question]) -> Sample:
        counts: list[dict[Value, int]] = [{} for _ in questions]
        kept = totals.trials
        for where, times in totals.counts.items():
            if where in self.lowered.givens:
                kept -= times
            else:
                question, value = self.lowered.legend.answer(where)
                counts[question][value] = counts[question].get(value, 0) + times
        return Sample(totals.trials, kept, tuple(counts))

    def last_given(self, totals: Totals) -> Place:
        return [given for place, given in self.lowered.givens.items() if totals.counts[place]][-1].place


def play_blocks(kernel: Kernel, blocks: Blocks, stop: Stop) -> Played:
    require_edition(blocks.edition)
    jit.compiled(kernel)
    run = Run(kernel, {Header.SEED: blocks.stream, Header.FIRST: blocks.first, Header.WANTED: blocks.trials})
    start = time.perf_counter()
    with on_duty(blocks, stop.set):
        ending = run.play(stop)
    played, counts = time.perf_counter(), run.counts()
    done, work = run.words[Header.DONE], run.words[Header.WORK]
    stopped = ending is not None and stop.is_set
    return Played(done, work, counts, ending, stopped, played - start, time.perf_counter() - played)
