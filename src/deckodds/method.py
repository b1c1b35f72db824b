"""Picks the engine for one compiled model, and dresses what it gives as a result."""

from __future__ import annotations

import copy
import math
import numbers
import time
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, TypeAlias

from deckodds import exact
from deckodds.answers import Answer
from deckodds.control import Control, OverBudget
from deckodds.errors import InputError, LimitError
from deckodds.outcome import Counted, Sample
from deckodds.program.flow import Choose, Program
from deckodds.results import Convergence, Result

if TYPE_CHECKING:
    from concurrent.futures import Executor

Method: TypeAlias = Literal["auto", "exact", "simulate"]

BUDGET = 5_000_000
"""The work that "auto" spends on a count before it simulates: about five seconds' worth."""

CHEAP = 1_000_000
"""The work spent on the exact value that is shown beside a converging simulation."""

MAX_JOBS = 1024
_WHOLE_RANGES = {"trials": (1, 10**18), "seed": (0, 2**64 - 1), "jobs": (1, MAX_JOBS)}


@dataclass(frozen=True)
class Options:
    """How to answer. Making one checks it."""

    method: Method = "auto"
    trials: int | None = None
    precision: float | None = None
    seed: int | None = None
    jobs: int | None = None
    time_limit: float | None = None
    convergence: bool = False
    strategy: bool = False
    """Whether to describe every decision."""

    def __post_init__(self) -> None:
        if self.method not in ("auto", "exact", "simulate"):
            raise InputError(f"there is no method {self.method!r}", hint="use auto, exact or simulate")
        for name, (low, high) in _WHOLE_RANGES.items():
            if (value := getattr(self, name)) is not None:
                if not (_is_number(value) and low <= value <= high and value == int(value)):
                    raise InputError(f"{name} must be a whole number from {low} to {high:,}")
                object.__setattr__(self, name, int(value))
        for name in ("precision", "time_limit"):
            if (value := getattr(self, name)) is not None:
                if not (_is_number(value) and 1e-300 < value < 1e300):
                    raise InputError(f"the {name.replace('_', ' ')} must be a number above 0")
                object.__setattr__(self, name, float(value))
        if self.trials is not None and self.precision is not None:
            raise InputError("trials and precision both say when a simulation stops", hint="give only one of them")
        if self.convergence and self.method == "exact":
            raise InputError("convergence follows a simulation", hint="leave out --method exact")


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def answer(
    program: Program, options: Options, control: Control, executor: Executor | None = None, time_share: float = 1.0
) -> Result:
    """Count or simulate, as `options` say. A simulation stops after `time_share` of the time that is left."""
    if options.strategy and not program.has_choices:
        raise InputError("nobody chooses in this model, so it has no strategy", hint="see `Player` and `choose`")
    if options.method == "simulate" or options.convergence:
        _refuse_choices(program)
        counted = _try_count(program, options, _with_share(control, 1 / 4), CHEAP) if options.convergence else None
        truth = counted if isinstance(counted, Result) else None
        return _simulate(program, options, _with_share(control, time_share), executor, truth)
    if options.method == "exact" or program.has_choices:
        return _count(program, options, control)
    counted = _try_count(program, options, _with_share(control, 1 / 2), BUDGET)
    if isinstance(counted, Result):
        return counted
    try:
        simulated = _simulate(program, options, _with_share(control, time_share), executor)
    except LimitError as error:
        return _last_resort(program, options, control, counted, error)
    return replace(simulated, why_simulated=counted if isinstance(counted, str) else counted.message)


def _last_resort(
    program: Program, options: Options, control: Control, not_counted: str | LimitError, not_simulated: LimitError
) -> Result:
    """On a machine that cannot simulate, counts for as long as that takes. Otherwise says what stopped each method."""
    from deckodds.native.jit import NoNativeCode

    if isinstance(not_counted, str):
        if not isinstance(not_simulated, NoNativeCode):
            raise not_simulated
        try:
            return replace(_count(program, options, control), warnings=(not_simulated.message,))
        except LimitError as error:
            not_counted = error
    raise LimitError(
        f"this can be neither counted ({not_counted.message}) nor simulated ({not_simulated.message})",
        not_simulated.place,
        "make the model smaller" if "--method exact" in (not_simulated.hint or "") else not_simulated.hint,
    ) from None


def _with_share(control: Control, share: float) -> Control:
    """A control with only this share of the time that is left."""
    part = copy.copy(control)
    if math.isfinite(control.deadline):
        now = time.monotonic()
        part.deadline = now + (control.deadline - now) * share
    return part


def _refuse_choices(program: Program) -> None:
    for statement in program.statements():
        if isinstance(statement, Choose):
            raise InputError(
                "a model with choices cannot be simulated: best play is found by counting",
                statement.place,
                "use --method exact, or put a fixed rule in place of the choice",
            )


def _count(program: Program, options: Options, control: Control) -> Result:
    try:
        counted = exact.count(program, control, jobs=options.jobs)
    except MemoryError:
        raise LimitError("the count ran out of memory", hint="make the model smaller") from None
    tallies = zip(program.questions, counted.chances, strict=True)
    result = Result(tuple(Answer(asked.label, asked.type, tally) for asked, tally in tallies), {}, "exact")
    return _with_decisions(result, program, counted) if program.has_choices else result


def _with_decisions(result: Result, program: Program, counted: Counted) -> Result:
    from deckodds.strategy.decisions import Describer, lines_drawn

    describer, seen = Describer(program), lines_drawn(program, "everybody")
    return replace(
        result,
        first_decision=describer.first(counted.opening),
        seen=seen,
        unseen=tuple(line for line in lines_drawn(program, "nobody") if line not in seen),
        _decisions=tuple(describer.all(counted.decisions)),
    )


def _try_count(program: Program, options: Options, control: Control, budget: int) -> Result | str | LimitError:
    """The exact result, or what stood in its way: a text if more work or time might do, and else the limit."""
    try:
        with control.allowing(budget):
            return _count(program, options, control)
    except OverBudget:
        return "an exact count needs more than a few seconds' work"
    except LimitError as error:
        if error.place and any(block.loop == error.place for block in program.blocks):
            raise  # A play never leaves this loop, and may be too rare for a simulation to meet.
        # A new error, because the old one holds on to the count's states.
        return "an exact count did not fit in the time limit" if control.expired else LimitError(error.message)


def _simulate(
    program: Program, options: Options, control: Control, executor: Executor | None, truth: Result | None = None
) -> Result:
    from deckodds.simulate import simulate

    simulated = simulate(
        program,
        control,
        trials=options.trials,
        precision=options.precision,
        seed=options.seed,
        jobs=options.jobs,
        executor=executor,
        checkpoints=options.convergence,
    )
    result = _estimate(program, simulated.sample, simulated.seed)
    if options.convergence:
        earlier = (sample for sample in simulated.checkpoints if sample.trials < simulated.sample.trials)
        steps = (*(_estimate(program, sample, simulated.seed) for sample in earlier), result)
        result = replace(result, convergence=Convergence(steps, truth))
    if cause := simulated.cut_short:
        trials = simulated.sample.trials
        warning = f"the {cause} ended the simulation after {trials:,} trial{'s' * (trials != 1)}"
        result = replace(result, cut_short=cause, warnings=(warning,))
    return result


def _estimate(program: Program, sample: Sample, seed: int) -> Result:
    tallies = zip(program.questions, sample.counts, strict=True)
    answers = tuple(Answer(asked.label, asked.type, tally, sample.kept) for asked, tally in tallies)
    return Result(answers, {}, "simulate", trials=sample.trials, seed=seed)
