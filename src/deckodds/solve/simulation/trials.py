"""Runs a simulation from start to end."""

import hashlib
import secrets
from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from deckodds.advice import EXACT, MORE_TRIALS_OR, TIME_LIMIT, Phrase
from deckodds.control import Control, cores
from deckodds.errors import InputError, LimitError
from deckodds.ir.program import Question
from deckodds.ir.types import Value
from deckodds.solve.options import Options
from deckodds.solve.simulation import schedule
from deckodds.solve.simulation.blocks import Engine, Totals
from deckodds.solve.simulation.dispatch import Dispatch, OutOfTime
from deckodds.solve.solved import Sample, Simulated

_SURE_OF_GOAL = 10**7
"""Fewer trials than this overstate how many a rare event needs."""
_REMOTE_WORKERS = 32
"""How many workers somebody else's executor is kept busy for, unless `jobs` says."""


def seeded(options: Options) -> Options:
    """The options, checked for a simulation and with a seed."""
    if options.trials is not None and options.trials > schedule.MOST_TRIALS:
        raise LimitError(f"at most {schedule.MOST_TRIALS:,} trials can be run")
    return replace(options, seed=secrets.randbelow(10**9)) if options.seed is None else options


def run_trials(engine: Engine, control: Control, options: Options, executor: Executor | None) -> Simulated:
    """Plays `trials` times, or until every 95% interval is within `precision` of its centre, or for about a second.

    The counts depend on the seed, and never on `jobs` or `executor`. Ctrl-C or the time limit gives what there is.
    """
    seed, jobs = options.seed or 0, options.jobs
    stream = int.from_bytes(hashlib.blake2b(hex(seed).encode(), digest_size=8).digest(), "little", signed=True)
    workers = (jobs or max(_REMOTE_WORKERS, cores())) if executor else min(jobs or cores(), 4 * cores())
    pool = executor or ThreadPoolExecutor(workers, "deckodds")
    try:
        dispatch = Dispatch(engine, stream, control, pool, workers, local=executor is None)
        if options.batched:
            dispatch.keep_batches()
        return _Simulation(dispatch, seed, options.convergence).run(options.trials, options.precision)
    finally:
        if executor is None:
            pool.shutdown(wait=False, cancel_futures=True)


class _Simulation:
    def __init__(self, dispatch: Dispatch, seed: int, checkpoints: bool) -> None:
        self.dispatch, self.seed = dispatch, seed
        self.engine = dispatch.engine
        self.checkpoints: list[Totals] = []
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
        questions = self.engine.questions(totals)
        sample = self._sample(totals, questions)
        if not sample.kept:
            raise self._nothing_kept(totals, cut_short)
        if sample.trials == trials and cut_short == "time limit":
            cut_short = None  # the last tasks finished as time ran out
        steps = tuple(self._sample(step, questions) for step in self.checkpoints) if self._next_checkpoint else None
        batches = self.dispatch.batches() if totals is self.dispatch.latest else []
        parts = tuple(self.engine.sample(batch, questions) for batch in batches if batch.trials)
        return Simulated(questions, sample, self.seed, steps, cut_short, batches=parts)

    def _advance(self, trials: int) -> Totals:
        while self._next_checkpoint and self._next_checkpoint <= trials:
            self.checkpoints.append(self.dispatch.advance(self._next_checkpoint))
            self._next_checkpoint *= 10
        return self.dispatch.latest if self.dispatch.latest.trials == trials else self.dispatch.advance(trials)

    def _by_default(self) -> int:
        return schedule.by_default(lambda trials: int(self._advance(trials).work * self.engine.slowness))

    def _reach_precision(self, precision: float) -> None:
        sample = self._sample(self._advance(1000))
        if not sample.kept:
            sample = self._sample(self._advance(schedule.by_default(lambda n: self.dispatch.latest.work * n // 1000)))
        while sample.kept:
            goal = schedule.for_precision(sample, self.engine.questions(self.dispatch.latest), precision)
            if goal <= sample.trials:
                return
            if goal > schedule.MOST_TRIALS and sample.trials > _SURE_OF_GOAL and not self.dispatch.control.time_limit:
                raise LimitError(
                    f"a precision of {precision:g} needs more than {schedule.MOST_TRIALS:,} trials",
                    hint=Phrase("ask for less, or set ", TIME_LIMIT),
                )
            self.dispatch.goal = goal
            sample = self._sample(self._advance(min(goal, 30 * sample.trials)))

    def _sample(self, totals: Totals, questions: Sequence[Question] | None = None) -> Sample:
        sample = self.engine.sample(totals, self.engine.questions(totals) if questions is None else questions)
        return replace(sample, counts=tuple(map(_in_order, sample.counts)))

    def _nothing_kept(self, totals: Totals, cut_short: str | None) -> BaseException:
        if cut_short == "interrupt":
            return KeyboardInterrupt()
        if cut_short:
            what = "met `given`" if totals.trials else "finished"
            return LimitError(f"the time limit was reached before any trial {what}", hint=Phrase("raise ", TIME_LIMIT))
        return InputError(
            f"`given` never held in {totals.trials:,} trials",
            self.engine.last_given(totals),
            Phrase("if it is possible but rare, ", MORE_TRIALS_OR, "use ", EXACT),
            code="given not met",
        )


def _in_order(counts: dict[Value, int]) -> dict[Value, int]:
    """In an order that does not depend on which task saw a value first."""
    with suppress(TypeError):
        return dict(sorted(counts.items()))
    return dict(sorted(counts.items(), key=repr))
