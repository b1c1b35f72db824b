"""Turns what a solver found into a result."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import accumulate
from typing import Any

from deckodds.answers.decisions import Decision
from deckodds.answers.run import Convergence
from deckodds.answers.tally import METHODS
from deckodds.ir.analysis.sight import has_private_hands
from deckodds.ir.program import EVERYBODY, NOBODY, Program
from deckodds.ir.styles import Style
from deckodds.render.numbers import decimal, plural
from deckodds.results import Answer, Result
from deckodds.runs import tallies
from deckodds.solve.options import Options
from deckodds.solve.solved import Counted, Sample, Simulated

_AS_FOUND = Options()


def as_result(found: Counted | Simulated, program: Program | None = None, options: Options = _AS_FOUND) -> Result:
    """A plain model has no program."""
    if isinstance(found, Simulated):
        result = _simulated(program, found)
    else:
        result = _counted(program, found, as_numeric=options.method == "numeric")
    if program and program.has_choices:
        result = _with_sight(result, program)
    return replace(
        result,
        answers=tallies.with_keys_met(result.answers),
        warnings=(*result.warnings, *_too_wide(result, options.precision)),
        players=players_of(program) if program else {},
    )


def players_of(program: Program) -> dict[str, dict[str, Any]]:
    return described({program.players[number]: style for number, style in program.styles.items()})


def described(styles: Mapping[str, Style]) -> dict[str, dict[str, Any]]:
    """As `Result.players`."""
    return {name: style._asdict() for name, style in styles.items()}


def _with_sight(result: Result, program: Program) -> Result:
    from deckodds.explain.decisions import lines_drawn, lines_seen

    seen = lines_drawn(program, EVERYBODY)
    unseen = tuple(line for line in lines_drawn(program, NOBODY) if line not in seen)
    return replace(
        result, seen=seen, unseen=unseen, seen_by=lines_seen(program) if has_private_hands(program) else None
    )


def _of(answers: Iterable[Answer], **more: Any) -> Result:
    answers = tuple(answers)
    method = max((answer.method for answer in answers), key=METHODS.index, default=METHODS[0])
    for answer in answers:
        answer._has_intervals = method != "exact"
    return Result(answers, {}, method, **more)


def _counted(program: Program | None, counted: Counted, as_numeric: bool = False) -> Result:
    of_fractions = tallies.rounded if as_numeric else tallies.exact
    answers = (
        tallies.numeric(asked, counted.bounded[n]) if n in counted.bounded else of_fractions(asked, counted.chances[n])
        for n, asked in enumerate(program.questions if program else counted.questions)
    )
    result = _of(answers, warnings=counted.warnings)
    if not (program and program.has_choices):
        return result
    from deckodds.explain.decisions import Describer

    describer = Describer(program)
    if equilibrium := counted.equilibrium:
        for number, answer in enumerate(result.answers):
            answer.in_one_equilibrium = number not in equilibrium.settled
            answer._is_near_equilibrium = equilibrium.exploitability > 0
        result = replace(result, exploitability=equilibrium.exploitability)
    return replace(
        result,
        first_decision=describer.first(counted.opening),
        _decisions=_Described(len(counted.decisions), partial(describer.all, counted.decisions)),
    )


class _Described(Sequence[Decision]):
    """Decisions that are described when they are first read."""

    def __init__(self, count: int, describe: Callable[[], Sequence[Decision]]) -> None:
        self._count, self._describe = count, describe

    @cached_property
    def _all(self) -> tuple[Decision, ...]:
        described = tuple(self._describe())
        del self._describe
        return described

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        return self._all[index]

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (self._all,)


def _simulated(program: Program | None, simulated: Simulated) -> Result:
    def estimate(sample: Sample, counted: Iterable[Answer] = ()) -> Result:
        known = {answer.label: answer for answer in counted}
        answers = (
            known.get(asked.label) or tallies.simulated(asked, counts, sample.kept)
            for asked, counts in zip(simulated.questions, sample.counts, strict=True)
        )
        return replace(_of(answers, trials=sample.trials, seed=simulated.seed, kept=sample.kept), method="simulate")

    result = estimate(simulated.sample, _counted(None, simulated.counted).answers if simulated.counted else ())
    trials, ends = simulated.sample.trials, list(accumulate(batch.trials for batch in simulated.batches))
    for number, answer in enumerate(result.answers):
        if answer.method == "simulate":
            answer._batches = [(end, batch.counts[number]) for end, batch in zip(ends, simulated.batches, strict=True)]
    if simulated.checkpoints is not None:
        labels = [answer.label for answer in result.answers if answer.reached or not answer._by]
        steps = (*(estimate(sample) for sample in simulated.checkpoints if sample.trials < trials), result)
        truth = _counted(program, simulated.truth) if simulated.truth else None
        steps = tuple(replace(step, answers=tuple(step[label] for label in labels)) for step in steps)
        result = replace(result, convergence=Convergence(steps, truth if truth and truth.method == "exact" else None))
    if cause := simulated.cut_short:
        warning = f"the {cause} ended the simulation after {plural(trials, 'trial')}"
        result = replace(result, cut_short=cause, warnings=(warning,))
    return replace(result, why_simulated=simulated.why, _may_be_counted=simulated.may_be_counted)


def _too_wide(result: Result, precision: float | None) -> Iterable[str]:
    for answer in result.answers if precision else ():
        if answer.method == "numeric":
            figures = [(chance, answer.interval_of(value)) for value, chance in answer.outcomes.items()]
            figures.append((answer.mean or 0, answer.interval if answer.kind == "number" else None))
            error = max((abs(end - figure) for figure, ends in figures for end in ends or ()), default=0)
            if error > (precision or 0):
                yield f'the bounds of "{answer.label}" reach {decimal(error, 2)} from its figures, beyond the precision'
