"""Runs a simulation from start to end."""

import hashlib
import secrets
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress

from deckodds.advice import EXACT, MORE_TRIALS_OR, TIME_LIMIT, Phrase
from deckodds.backends.llvm import jit
from deckodds.backends.llvm.lowering import Lowered, lower
from deckodds.backends.llvm.sampler import Sampler
from deckodds.control import Control, cores
from deckodds.errors import InputError, LimitError
from deckodds.ir.program import Choose, Program
from deckodds.ir.types import Value
from deckodds.passes import prepare
from deckodds.solve.options import Options
from deckodds.solve.simulation import schedule
from deckodds.solve.simulation.dispatch import Dispatch, NeedsRoom, OutOfTime, Totals
from deckodds.solve.solved import Sample, Simulated

_HASTY_SLOWNESS = 4
_SURE_OF_GOAL = 10**7
"""Fewer trials than this overstate how many a rare event needs."""
_REMOTE_WORKERS = 32
"""How many workers somebody else's executor is kept busy for, unless `jobs` says."""


def simulate(program: Program, control: Control, options: Options, executor: Executor | None = None) -> Simulated:
    """Plays `trials` times, or until every 95% interval is within `precision` of its centre, or for about a second.

    The counts depend on the seed, and never on `jobs` or `executor`. Ctrl-C or the time limit gives what there is.
    """
    trials, seed, jobs = options.trials, options.seed, options.jobs
    if choice := next((s for s in program.statements() if isinstance(s, Choose)), None):
        hint = Phrase("use ", EXACT, ", or put a fixed rule in place of the choice")
        raise InputError("a model with choices cannot be simulated: best play is found by counting", choice.place, hint)
    if trials is not None and trials > schedule.MOST_TRIALS:
        raise LimitError(f"at most {schedule.MOST_TRIALS:,} trials can be run")
    program = prepare(program)
    seed = secrets.randbelow(10**9) if seed is None else seed
    stream = int.from_bytes(hashlib.blake2b(hex(seed).encode(), digest_size=8).digest(), "little", signed=True)
    workers = (jobs or max(_REMOTE_WORKERS, cores())) if executor else min(jobs or cores(), 4 * cores())
    pool = executor or ThreadPoolExecutor(workers, "deckodds")
    room: dict[int, int] = {}
    try:
        while True:  # more room may change how piles are laid out, so the trials start again
            lowered = lower(program, Sampler, room, plays=trials)
            if executor is None:
                jit.compiled(lowered.kernel)  # on this thread, which heeds the time limit and Ctrl-C
            dispatch = Dispatch(lowered, stream, control, pool, workers, local=executor is None)
            try:
                return _Simulation(dispatch, seed, options.convergence).run(trials, options.precision)
            except NeedsRoom as more:
                (room,) = more.args
    finally:
        if executor is None:
            pool.shutdown(wait=False, cancel_futures=True)


class _Simulation:
    def __init__(self, dispatch: Dispatch, seed: int, checkpoints: bool) -> None:
        self.dispatch, self.seed = dispatch, seed
        self.lowered: Lowered[Sampler] = dispatch.lowered
        self.checkpoints: list[Sample] = []
        self._next_checkpoint = 10 if checkpoints else None

    def run(self, trials: int | None, precision: float | None) -> Simulated:
        cut_short = None
        try:
            if trials is None and precision is not None:
                self._reach_precision(precision)
            else:
                self.dispatch.goal = trials or self._by_default()
                self._advance(self.dispatch.goal)
        except KeyboardInterrupt:
            cut_short = "interrupt"
        except OutOfTime:
            cut_short = "time limit"
        finally:
            totals = self.dispatch.halt()
        sample = self._sample(totals)
        if not sample.kept:
            raise self._nothing_kept(totals, cut_short)
        if sample.trials == trials and cut_short == "time limit":
            cut_short = None  # the last tasks finished as time ran out
        return Simulated(sample, self.seed, tuple(self.checkpoints) if self._next_checkpoint else None, cut_short)

    def _advance(self, trials: int) -> Totals:
        while self._next_checkpoint and self._next_checkpoint <= trials:
            self.checkpoints.append(self._sample(self.dispatch.advance(self._next_checkpoint)))
            self._next_checkpoint *= 10
        return self.dispatch.latest if self.dispatch.latest.trials == trials else self.dispatch.advance(trials)

    def _by_default(self) -> int:
        slowness = _HASTY_SLOWNESS if self.lowered.kernel.hasty else 1
        return schedule.by_default(lambda trials: self._advance(trials).work * slowness)

    def _reach_precision(self, precision: float) -> None:
        sample = self._sample(self._advance(1000))
        if not sample.kept:
            sample = self._sample(self._advance(schedule.by_default(lambda n: self.dispatch.latest.work * n // 1000)))
        questions = self.lowered.legend.questions
        while sample.kept and (goal := schedule.for_precision(sample, questions, precision)) > sample.trials:
            if goal > schedule.MOST_TRIALS and sample.trials > _SURE_OF_GOAL and not self.dispatch.control.time_limit:
                raise LimitError(
                    f"a precision of {precision:g} needs more than {schedule.MOST_TRIALS:,} trials",
                    hint=Phrase("ask for less, or set ", TIME_LIMIT),
                )
            self.dispatch.goal = goal
            sample = self._sample(self._advance(min(goal, 30 * sample.trials)))

    def _sample(self, totals: Totals) -> Sample:
        counts: list[dict[Value, int]] = [{} for _ in self.lowered.legend.questions]
        kept = totals.trials
        for where, times in totals.counts.items():
            if where in self.lowered.givens:
                kept -= times
            else:
                question, value = self.lowered.legend.answer(where)
                counts[question][value] = counts[question].get(value, 0) + times
        return Sample(totals.trials, kept, tuple(map(_in_order, counts)))

    def _nothing_kept(self, totals: Totals, cut_short: str | None) -> BaseException:
        if cut_short == "interrupt":
            return KeyboardInterrupt()
        if cut_short:
            what = "met `given`" if totals.trials else "finished"
            return LimitError(f"the time limit was reached before any trial {what}", hint=Phrase("raise ", TIME_LIMIT))
        last = [given for place, given in self.lowered.givens.items() if totals.counts[place]][-1]
        return InputError(
            f"`given` never held in {totals.trials:,} trials",
            last.place,
            Phrase("if it is possible but rare, ", MORE_TRIALS_OR, "use ", EXACT),
            code="given not met",
        )


def _in_order(counts: dict[Value, int]) -> dict[Value, int]:
    """In an order that does not depend on which task saw a value first."""
    with suppress(TypeError):
        return dict(sorted(counts.items()))
    return dict(sorted(counts.items(), key=repr))
