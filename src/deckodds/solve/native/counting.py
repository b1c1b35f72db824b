"""The native count of one prepared program."""

import math
from dataclasses import replace
from fractions import Fraction

from deckodds.advice import EXACT, Phrase
from deckodds.answers.bounds import Bounded, Bounds
from deckodds.backends.llvm.expansion import Kind
from deckodds.backends.llvm.keys import stop_of
from deckodds.control import Control
from deckodds.errors import LimitError
from deckodds.ir.analysis.sight import has_secrets
from deckodds.ir.program import Ask, Choose, Goal, Program
from deckodds.machine.machine import Machine
from deckodds.machine.packing import Packing
from deckodds.machine.states import Shortcuts
from deckodds.meter import Meter
from deckodds.solve.native.best_play import NativePlay, Studied, started
from deckodds.solve.native.bounding import estimated_visits
from deckodds.solve.native.descent import Descent
from deckodds.solve.native.exploring import TooLarge
from deckodds.solve.native.face_down import FaceDownPlay
from deckodds.solve.native.job import Job
from deckodds.solve.native.ordering import put_in_order
from deckodds.solve.native.questions import SURE, Answers, complement, is_always_asked, numeric
from deckodds.solve.solved import Counted, Decided
from deckodds.solve.states.best_play import reader
from deckodds.solve.states.first_decisions import opening
from deckodds.solve.states.game import Game

_EXACT_EDGE_WORK = 45
"""For an edge in a cycle, in Python."""
_MOST_FOR_A_DISTRIBUTION = 8_000_000
"""States, where the mean is already known and will do."""


def count_natively(
    program: Program, control: Control, precision: float | None = None, jobs: int | None = None
) -> Counted:
    """The answers under best play, for a program that `suits`. Given a `precision`, some may come with bounds."""
    return Job(program, control, precision, jobs, Packing(len(program.kinds))).run(_count)


def study_natively(program: Program, control: Control, precision: float | None) -> Game:
    """As `listing.study`."""
    return Job(program, control, precision, None, Packing(len(program.kinds))).run(_study)


def _study(job: Job) -> Game:
    return Studied(_best_play(job, most=0))


def _best_play(job: Job, most: float) -> NativePlay:
    return (FaceDownPlay if has_secrets(job.program) else NativePlay)(job, Meter(job.control), most)


def _count(job: Job) -> Counted:
    if job.program.has_choices:
        asks_goal = _sign_of_question(job.program) is not None
        best = _best_play(job, _MOST_FOR_A_DISTRIBUTION if asks_goal else math.inf)
        return replace(_with_choices(job, best), work_for_fractions=_EXACT_EDGE_WORK * best.graph.edge_count)
    machine = Machine(job.program, job.packing, Meter(job.control), Shortcuts())
    explorer = job.explorer(job.program, machine, lambda _: Kind.GUIDED, "counting")
    explorer.explore(graph := started(explorer, machine))
    put_in_order(graph)
    counted = Answers(job, job.program, machine, graph, explorer.expansion.spelling).counted(every_state=False)
    return replace(counted, work_for_fractions=_EXACT_EDGE_WORK * graph.edge_count)


def _with_choices(job: Job, best: NativePlay) -> Counted:
    from_goal = None if best.lists_decisions else _from_goal(job, best)
    kept = Fraction(1)
    if from_goal and job.program.questions[0].type.sort == "bool":
        counted = from_goal
    else:
        mean_will_do = from_goal is not None and job.precision is not None
        try:
            counted, kept = _along_best_play(job, best, _MOST_FOR_A_DISTRIBUTION if mean_will_do else math.inf)
        except LimitError as error:
            if not (from_goal and mean_will_do) or error.place or job.control.expired:
                raise
            hint = Phrase("; to count each of its values anyway, use ", EXACT)
            warning = Phrase(f'only the mean of "{job.program.questions[0].label}" is given, as {error.message}', hint)
            counted = replace(from_goal, warnings=(*from_goal.warnings, warning))
    return replace(counted, opening=opening(best.program, best.machine, best, kept))


def _along_best_play(job: Job, best: NativePlay, most: float) -> tuple[Counted, Fraction]:
    """Also the chance that a play is kept."""
    if isinstance(best.worths, Descent):
        raise TooLarge("there are too many states to keep")
    if isinstance(best, FaceDownPlay):
        answers = best.answers()
    else:
        explorer = best.explorer
        explorer.explore(graph := started(explorer, best.machine), best.graph, most=most)
        put_in_order(graph)
        answers = Answers(job, best.program, best.machine, graph, explorer.expansion.spelling)
    counted = answers.counted(best.lists_decisions)
    return replace(counted, decisions=_decisions(best, answers)) if best.lists_decisions else counted, answers.kept


def _decisions(best: NativePlay, answers: Answers) -> tuple[Decided, ...]:
    graph, machine, spelling = answers.graph, best.machine, best.explorer.expansion.spelling
    visits, read = answers.visits or estimated_visits(graph, answers.start), reader(machine, best.keep)
    types = {stop: [e.type for e in machine.layout(stop).exprs] for stop in machine.choices.values()}
    decisions = []
    for number in range(len(graph)):
        machine.meter.doing, machine.meter.share = "describing the decisions", number / len(graph)
        machine.meter.charge(1)
        if (stop := stop_of(key := graph.states.key(number))) in types:
            state = stop, *map(machine.packing.pack, spelling.values(key, types[stop]), types[stop])
            if frequency := visits(graph.position(number)):
                decided = best.decided(read(state), frequency / answers.kept)
                decisions.append(decided if answers.visits else replace(decided, error=decided.error or 0.0))
    return tuple(decisions)


def _from_goal(job: Job, best: NativePlay) -> Counted | None:
    """Where the only question asks for the goal itself, best play has already found its chance or its mean."""
    sign = _sign_of_question(job.program) if best.starts_alike else None
    if sign is None:
        return None
    low, high = sorted(sign * end for end in best.worth())
    if job.program.questions[0].type.sort != "bool":
        mean = Bounded({}, Bounds.around(*SURE), Bounds.around(low, high))
        return numeric({0: mean}, job.precision) if job.precision else Counted(())
    true = max(low, Fraction(0)), min(high, Fraction(1))
    chances = {value: span for value, span in ((False, complement([true])), (True, true)) if span[1]}
    if best.is_exact:
        return Counted(({value: chance for value, (chance, _) in chances.items()},))
    bounded = Bounded({value: Bounds.around(*span) for value, span in chances.items()}, Bounds.around(*SURE))
    return numeric({0: bounded}, job.precision)


def _sign_of_question(program: Program) -> int | None:
    """1 if the first player who chooses wants the answer to the only question high, and -1 if low."""
    if len(program.questions) != 1 or program.questions[0].average or not is_always_asked(program, 0):
        return None
    player, signs = min(choice.player for choice in program.every(Choose)), set[int]()
    for block in program.blocks:
        asks = [s for s in block.body if isinstance(s, Ask)]
        goals = [s for s in block.body if isinstance(s, Goal) and s.player == player]
        if len(asks) != len(goals):
            return None
        for ask, goal in zip(asks, goals, strict=True):
            asked, wanted = ask.value, goal.value
            while wanted is not asked and wanted.op in ("int", "ratio"):
                wanted = wanted.args[0]
            if wanted is not asked and not (asked.known and wanted.known and asked.data == wanted.data):
                return None
            signs.add(goal.sign)
    return signs.pop() if len(signs) == 1 else None
