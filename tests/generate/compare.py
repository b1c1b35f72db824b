"""Puts one model to the oracle, the exact engine and the simulator, and says where they differ."""

import math
import re
import traceback
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass

from deckodds import Model, language
from deckodds.control import Control, OverBudget
from deckodds.errors import LOST, DeckoddsError, InputError, LimitError
from deckodds.ir.verify import verify
from deckodds.plain.engine import Stop, Trials
from deckodds.solve.options import Options
from deckodds.solve.simulation.blocks import Blocks
from deckodds.solve.solved import Simulated
from deckodds.solve.states.listing import study
from deckodds.typed.running import DIFFERENT, answers_in, native_trials
from tests import oracle
from tests.generate import engines

ORACLE_RUNS = 600
BUDGET = 300_000
SECONDS = 20
TRIALS = 20_000
PLAIN_TRIALS = 1_000
TYPED_TRIALS = 400
MAY_REFUSE = re.compile("a list whose length depends on chance|may share an item|nests or shares its lists and piles")
"""What the compiler may refuse in a model that is right: changes made where chance decides what is shared."""
NOT_IMITATED = re.compile(
    "a generator is empty once|a generator in `zip` cannot|changes while a generator is being gone through"
    "|a dict and another|a dict('s \\w+)? cannot be compared|keys, values or items cannot be|or list, not a dict's"
    "|a text that is \\w+ must be known before play starts"
)
"""What else it may refuse: iterators, dicts and texts, where it does not follow Python all the way."""


@dataclass(frozen=True)
class Failure:
    kind: str
    """The same for all failures that may have one cause."""
    detail: str


class Disagreement(Exception):
    def __init__(self, kind, detail=""):
        self.failure = Failure(kind, detail)


def check(text, ways, *, simulate=False, plain=False, tally=None):
    """The first failure on this model, or None. `tally` counts what was compared."""
    tally = Counter() if tally is None else tally
    try:
        _check(text, tally, ways, simulate, plain)
    except Disagreement as disagreement:
        return disagreement.failure
    return None


@contextmanager
def _no_crash(who):
    try:
        yield
    except (DeckoddsError, Disagreement):
        raise
    except Exception as error:
        where = traceback.extract_tb(error.__traceback__)[-1].name
        raise Disagreement(f"{who}: {type(error).__name__} in {where}", traceback.format_exc(limit=-4)) from None


def compiled(text):
    program = language.parse(text, "model.odds").compile().program
    verify(program)
    return program


def counted(program, way=engines.ALL_ON["all passes on"], budget=BUDGET):
    """The exact answers, the error, or None where this way does not apply or would take too long."""
    control = Control(SECONDS)
    try:
        with control.allowing(budget):
            found = way(program, control)
    except OverBudget:
        return None
    except DeckoddsError as error:
        return error
    return found and oracle.Answers(_labelled(program, found.chances))


def _labelled(program, outcomes):
    return {question.label: found for question, found in zip(program.questions, outcomes, strict=True) if found}


def _check(text, tally, ways, simulate, plain):
    tally["models"] += 1
    expected = _opinion(text)
    if plain and expected is not None and ".choose(" not in text:
        _plain_agrees(text, expected, tally)
    if plain and simulate and ".choose(" not in text:
        _typed_agrees(text, tally)
    try:
        with _no_crash("compiler"):
            program = compiled(text)
    except DeckoddsError as error:
        tally["refused by the compiler"] += 1
        if error.message == LOST:
            raise Disagreement(
                "compiler: lost", "".join(traceback.format_exception(error.__cause__, limit=-4))
            ) from None
        if isinstance(expected, oracle.Answers) and expected.chances:
            tally["refused, though Python has an answer"] += 1
            if (
                not _is_declined(error, text)
                and not MAY_REFUSE.search(error.message)
                and not NOT_IMITATED.search(error.message)
            ):
                raise Disagreement(f"refused: {_gist(error)}", str(error)) from None
        return
    judge = "the oracle" if expected is not None else "other passes"
    endless = isinstance(expected, oracle.Answers) and expected.slack
    compared = []
    for name, way in ways.items():
        with _no_crash(name):
            actual = counted(program, way, BUDGET // 30 if endless else BUDGET)
        if _is_declined(actual, text):
            tally["declined in play"] += 1
            return
        if expected is None:
            expected = actual
        elif actual is not None:
            _agree(name, expected, actual)
            compared.append(name)
    tally.update(f"compared with {name}" for name in compared)
    tally[f"checked against {judge}"] += bool(compared)
    tally["checked, and wrong in some play"] += bool(compared) and isinstance(expected, Exception)
    if simulate and expected is not None and not program.has_choices:
        with _no_crash("simulation"):
            _simulation_agrees(program, expected)
        tally["compared with simulation"] += 1


def _is_declined(error, text):
    """The compiler may leave any ordinary Python to the plain engine."""
    if getattr(error, "code", None) != "declined":
        return False
    try:
        return not language.parse(text).source.is_classic
    except InputError:
        return True


def _plain_agrees(text, expected, tally):
    """It counts where it can, and is otherwise held to the oracle within chance."""
    try:
        with _no_crash("plain"):
            plain = Model(text, name="model.odds")._source.plain({})
            found = plain.count(Control(SECONDS), BUDGET // 3)
            if isinstance(found, str):
                found = plain.solve(Options("simulate", trials=PLAIN_TRIALS, seed=1, jobs=1), Control(SECONDS), None, 1)
    except DeckoddsError as error:
        found = error
        if isinstance(expected, oracle.Answers) and (not expected.chances or error.code == "given not met"):
            return
    if isinstance(found, Simulated):
        if not isinstance(expected, Exception):
            _sample_agrees("plain", found.sample, _labelled(found, found.sample.counts), expected)
            tally["compared with plain simulation"] += 1
        return
    _agree(
        "plain", expected, found if isinstance(found, Exception) else oracle.Answers(_labelled(found, found.chances))
    )
    tally["compared with plain count"] += 1


def _typed_agrees(text, tally):
    """It must make the very plays that the plain engine makes, on more than those that it checks for itself."""
    blocks = Blocks(7, 0, TYPED_TRIALS, None, None)
    try:
        with _no_crash("typed"), Control(SECONDS).running():
            model = Model(text, name="model.odds")._source.plain({})
            ours, theirs = native_trials(model).play(blocks, Stop()), Trials(model).play(blocks, Stop())
    except DeckoddsError as error:
        if error.message in (LOST, DIFFERENT):
            raise Disagreement(f"typed: {error.message}", "".join(traceback.format_exception(error)[-8:])) from None
        tally["declined by the typed compiler"] += error.code == "declined"
        return
    native, python = ((done, answers_in(found), str(error)) for done, found, error in (ours, theirs))
    if native != python:
        raise Disagreement("typed: other plays", f"native {native}\nplain {python}")
    tally["compared with the typed compiler"] += 1


def _opinion(text):
    try:
        return oracle.answer(text, most_runs=ORACLE_RUNS)
    except oracle.Mistake as mistake:
        return mistake
    except oracle.NoOpinion:
        return None


def _gist(error):
    return re.sub(r"`[^`]*`|\"[^\"]*\"|'[^']*'|-?\d+", "_", error.message)[:70]


def _agree(who, expected, actual):
    if _both_fail(who, expected, actual):
        return
    for label, value, chance, found in _outcomes(expected.chances, actual.chances):
        if not chance <= found <= chance + expected.slack:
            raise Disagreement(f"{who}: wrong answer", _contrast(label, value, expected.chances, actual.chances))


def _both_fail(who, expected, actual):
    """Whether both gave an error. It is a disagreement if only one did."""
    if isinstance(expected, Exception) and not isinstance(actual, Exception):
        raise Disagreement(f"{who}: missed an error", f"expected {expected}\nactual {actual}")
    if isinstance(actual, Exception) and not isinstance(expected, Exception):
        raise Disagreement(f"{who}: false error: {_gist(actual)}", f"expected {expected}\nactual {actual}")
    if isinstance(actual, LimitError) and "time limit" in actual.message:
        raise Disagreement(f"{who}: ran on past its budget", f"expected {expected}")
    return isinstance(expected, Exception)


def _outcomes(expected, actual):
    for label in expected | actual:
        wanted, found = expected.get(label, {}), actual.get(label, {})
        for value in wanted | found:
            yield label, value, wanted.get(value, 0), found.get(value, 0)


def _contrast(label, value, expected, actual):
    wanted, found = (
        ", ".join(f"{key!r}: {chance}" for key, chance in sorted(side.get(label, {}).items(), key=repr))
        for side in (expected, actual)
    )
    return f"{label!r} differs at {value!r}\nexpected {wanted}\nactual   {found}"


def _simulated(program, trials):
    from deckodds.solve.simulation.native import simulate

    try:
        return simulate(program, Control(SECONDS), Options(trials=trials, seed=1, jobs=1)).sample
    except (InputError, LimitError) as error:
        return error


def _simulation_agrees(program, expected):
    sample = _simulated(program, TRIALS)
    if isinstance(expected, Exception) != isinstance(sample, Exception):
        sample = _simulated(program, TRIALS * 100)  # the error, or a play that `given` keeps, may be rare
    if isinstance(sample, Exception) and "never held" in sample.message and not isinstance(expected, Exception):
        kept = study(engines.prepared(program), Control(SECONDS)).kept
        if kept * TRIALS * 100 < 22:  # too rare to be sure of meeting it, so the refusal is right
            return
    if (isinstance(sample, LimitError) and "64 bits" in sample.message) or _both_fail("simulation", expected, sample):
        return
    _sample_agrees("simulation", sample, _labelled(program, sample.counts), expected)


def _sample_agrees(who, sample, counts, expected):
    for label, value, chance, found in _outcomes(expected.chances, counts):
        nearest = min(max(found / sample.kept, chance), chance + expected.slack)
        if _surprise(found, sample.kept, float(nearest)) > 22:
            detail = _contrast(label, value, expected.chances, counts)
            raise Disagreement(f"{who}: wrong answer", f"{detail}\nof {sample.kept} plays")


def _surprise(found, plays, chance):
    """By Chernoff's bound, a count this far from its mean has a chance below 2 * exp(-surprise)."""
    sides = [(found, plays * chance), (plays - found, plays * (1 - chance))]
    return sum(seen * math.log(seen / mean) if mean else math.inf for seen, mean in sides if seen)
