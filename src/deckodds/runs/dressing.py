"""Turns what a solver found into a result."""

from dataclasses import replace

from deckodds.answers.run import Convergence
from deckodds.ir.program import EVERYBODY, NOBODY, Program
from deckodds.render.numbers import plural
from deckodds.results import Answer, Result
from deckodds.solve.solved import Counted, Sample, Simulated


def as_result(found: Counted | Simulated, program: Program | None = None) -> Result:
    """A plain model has no program."""
    return _counted(program, found) if isinstance(found, Counted) else _simulated(program, found)


def _counted(program: Program | None, counted: Counted) -> Result:
    tallies = zip(program.questions if program else counted.questions, counted.chances, strict=True)
    answers = tuple(Answer(asked.label, asked.type, tally) for asked, tally in tallies)
    result = Result(answers, {}, "exact", warnings=counted.warnings)
    if not (program and program.has_choices):
        return result
    from deckodds.explain.decisions import Describer, lines_drawn

    describer, seen = Describer(program), lines_drawn(program, EVERYBODY)
    return replace(
        result,
        first_decision=describer.first(counted.opening),
        seen=seen,
        unseen=tuple(line for line in lines_drawn(program, NOBODY) if line not in seen),
        _decisions=tuple(describer.all(counted.decisions)),
    )


def _simulated(program: Program | None, simulated: Simulated) -> Result:
    def estimate(sample: Sample) -> Result:
        tallies = zip(simulated.questions, sample.counts, strict=True)
        answers = tuple(Answer(asked.label, asked.type, tally, sample.kept) for asked, tally in tallies)
        return Result(answers, {}, "simulate", trials=sample.trials, seed=simulated.seed)

    result, trials = estimate(simulated.sample), simulated.sample.trials
    if simulated.checkpoints is not None:
        steps = (*(estimate(sample) for sample in simulated.checkpoints if sample.trials < trials), result)
        truth = _counted(program, simulated.truth) if simulated.truth else None
        result = replace(result, convergence=Convergence(steps, truth))
    if cause := simulated.cut_short:
        warning = f"the {cause} ended the simulation after {plural(trials, 'trial')}"
        result = replace(result, cut_short=cause, warnings=(warning,))
    return replace(result, why_simulated=simulated.why)
