"""Decides, question by question, whether a program is counted or simulated."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from deckodds.advice import EXACT, OTHER_PLAYERS, Phrase, parts_of
from deckodds.control import Control, OverBudget
from deckodds.errors import InputError, LimitError
from deckodds.ir.analysis.sight import has_private_hands
from deckodds.ir.expr import walk
from deckodds.ir.program import Ask, Choose, Program
from deckodds.ir.rewrite import keeping
from deckodds.solve import planner
from deckodds.solve.candidates import Numeric
from deckodds.solve.options import NUMERIC_PRECISION, Options
from deckodds.solve.solved import Counted, Simulated

if TYPE_CHECKING:
    from concurrent.futures import Executor


BUDGET = 5_000_000
"""The work that "auto" spends on a count before it simulates: about five seconds' worth."""

CHEAP = 1_000_000
"""The work spent on the exact value that is shown beside a converging simulation."""

_PATIENCE = 4 * BUDGET
"""The work that "auto" spends on fractions for best play, once it has bounds."""
_GLANCE = 200_000
"""The work that goes into counting a whole game before it is asked whether that is hopeless."""
_TOO_LONG = "an exact count needs more than a few seconds' work"
_WORK_PER_NODE = 50
"""For the passes that a program goes through before it is counted."""


class Advice(NamedTuple):
    """What may be known from outside the program."""

    is_hopeless: Callable[[Program], bool] = lambda _: False
    """Whether a count that has not finished at once is not worth going on with."""
    simulated: Callable[[Program], Simulated | None] = lambda _: None
    """By a faster engine, if there is one."""


_NO_ADVICE = Advice()


def solve(
    program: Program,
    options: Options,
    control: Control,
    executor: Executor | None = None,
    time_share: float = 1.0,
    advice: Advice = _NO_ADVICE,
) -> Counted | Simulated:
    """Count or simulate, as `options` say. A simulation stops after `time_share` of the time that is left."""

    def simulated() -> Simulated:
        from deckodds.solve.simulation.native import simulate

        with control.sharing_time(time_share):
            return advice.simulated(program) or simulate(program, control, options, executor)

    if options.strategy and not program.has_choices:
        who = "plays best" if program.styles else "chooses"
        raise InputError(f"nobody {who} in this model, so it has no strategy", hint="see `Player` and `choose`")
    if program.has_search and (options.must_count or options.strategy):
        hint = 'for a count or a strategy, use plays="best"'
        raise InputError("a searching player can only be simulated", program.every(Choose)[0].place, hint)
    if options.method == "simulate" or options.convergence or program.has_search:
        wanted = options.convergence and not program.has_choices
        exact = Options("exact", jobs=options.jobs)
        truth = _try_count(program, exact, control, CHEAP, 1 / 4) if wanted else None
        return replace(simulated(), truth=truth if isinstance(truth, Counted) else None)
    if program.has_choices:
        try:
            return _count_all(program, options, control)
        except LimitError as error:
            if error.place and not has_private_hands(program):  # The fault is then the model's, whoever plays.
                raise
            hint = Phrase(error.hint, "; or ", OTHER_PLAYERS) if error.hint else OTHER_PLAYERS
            raise LimitError(error.message, error.place, hint, code=error.code) from None
    if options.method != "auto":
        return _count_all(program, options, control)
    counted = _try_count(program, options, control, _GLANCE if program.is_whole_game else BUDGET, 1 / 2)
    is_hopeless = program.is_whole_game and counted == _TOO_LONG and advice.is_hopeless(program)
    if program.is_whole_game and counted == _TOO_LONG and not is_hopeless:
        counted = _try_count(program, options, control, BUDGET, 1 / 2)
    if isinstance(counted, Counted):
        return counted
    alone = {} if is_hopeless else _count_apart(program, options, control)
    some = _joined(program, alone) if alone else None
    if some and len(alone) == len(program.questions):
        return some
    try:
        why, may_be_counted = (counted, not is_hopeless) if isinstance(counted, str) else (counted.message, False)
        return replace(simulated(), why=why, counted=some, may_be_counted=may_be_counted)
    except LimitError as error:
        return _last_resort(program, options, control, counted, error)


def _count_apart(program: Program, options: Options, control: Control) -> dict[int, Counted]:
    """The questions that can be counted by themselves, on one more budget between them.

    First comes what every question needs, such as loops and `given`s, then a glance at each, then a longer try.
    """
    found: dict[int, Counted] = {}
    if len(program.questions) < 2:
        return found
    setting_up = _WORK_PER_NODE * len(list(walk(program.roots())))

    def attempt(questions: Container[int], work: float) -> Counted | None:
        control.work += setting_up
        if control.work > control.budget or control.expired:
            return None
        part = keeping(program, lambda s: not isinstance(s, Ask) or s.question in questions)
        counted = _try_count(part, options, control, work, 1)
        return counted if isinstance(counted, Counted) else None

    def try_each(work: Callable[[int], float]) -> None:
        left = [number for number in range(len(program.questions)) if number not in found]
        for place, number in enumerate(left):
            is_the_cause = len(found) == len(program.questions) - 1 and place == 0
            if not is_the_cause and (counted := attempt([number], work(len(left) - place))):
                found[number] = counted

    with control.sharing_time(1 / 4), control.allowing(BUDGET):
        before = control.work
        if attempt((), CHEAP):
            shared = control.work - before
            try_each(lambda _: 2 * shared + _GLANCE)
            try_each(lambda left: (control.budget - control.work) / left)
    return found


def _joined(program: Program, alone: Mapping[int, Counted]) -> Counted:
    numbers = sorted(alone)
    return Counted(
        tuple(alone[n].chances[n] for n in numbers),
        questions=[program.questions[n] for n in numbers],
        bounded={place: alone[n].bounded[n] for place, n in enumerate(numbers) if n in alone[n].bounded},
    )


def _last_resort(
    program: Program, options: Options, control: Control, not_counted: str | LimitError, not_simulated: LimitError
) -> Counted:
    """On a machine that cannot simulate, counts for as long as that takes. Otherwise says what stopped each method."""
    if not_simulated.code == "no native code" and options.engine == "auto":
        raise not_simulated  # The plain engine then simulates.
    if isinstance(not_counted, str):
        if not_simulated.code != "no native code":
            raise not_simulated
        try:
            return replace(_count_all(program, options, control), warnings=(not_simulated.message,))
        except LimitError as error:
            not_counted = error
    raise LimitError(
        f"this can be neither counted ({not_counted.message}) nor simulated ({not_simulated.message})",
        not_simulated.place,
        "make the model smaller" if EXACT in parts_of(not_simulated.hint) else not_simulated.hint,
    ) from None


def _count_all(program: Program, options: Options, control: Control) -> Counted:
    if has_private_hands(program):
        from deckodds.solve.private.equilibrium import count_privately

        return count_privately(program, options, control)
    if not any(question.average for question in program.questions):
        return _count(program, options, control)
    from deckodds.solve import averages

    return averages.count(program, control, partial(_count, options=options, control=control))


def _count(program: Program, options: Options, control: Control) -> Counted:
    patience = 0 if options.method == "numeric" else _PATIENCE if program.has_choices else BUDGET
    numeric = None if options.method == "exact" else Numeric(options.precision or NUMERIC_PRECISION, patience)
    try:
        return planner.count(program, control, jobs=options.jobs, numeric=numeric)
    except MemoryError:
        raise LimitError("the count ran out of memory", hint="make the model smaller") from None


def _try_count(
    program: Program, options: Options, control: Control, budget: float, time_share: float
) -> Counted | str | LimitError:
    """The count, or what stood in its way: a text if more work or time might do, and else the limit."""
    with control.sharing_time(time_share), control.allowing(budget):
        try:
            return _count_all(program, options, control)
        except OverBudget:
            return _TOO_LONG
        except LimitError as error:
            if error.place and any(block.loop == error.place for block in program.blocks):
                raise  # A play never leaves this loop, and may be too rare for a simulation to meet.
            # A new error, because the old one holds on to the count's states.
            return "an exact count did not fit in the time limit" if control.expired else LimitError(error.message)
