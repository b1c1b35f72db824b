"""Answers a plain model: by listing its plays where they are few, and otherwise by simulating."""

import ctypes
import math
import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from deckodds.advice import RUN, SIMULATE, Phrase
from deckodds.backends.llvm.kernel import MOST_OUTCOMES, WORK_PER_MICROSECOND, too_many_outcomes
from deckodds.cards import Loader
from deckodds.control import Control
from deckodds.errors import DeckoddsError, InputError, LimitError, Place
from deckodds.executors import require_edition
from deckodds.ir.program import Question
from deckodds.machine.stops import never_holds
from deckodds.model_text import ModelText
from deckodds.plain import review
from deckodds.plain.confined import Stopped, call
from deckodds.plain.facts import BLOCK, Job, Listed, Picker, Survey, Tallied, ThrownOut, Told
from deckodds.solve.method import BUDGET, CHEAP
from deckodds.solve.options import Options
from deckodds.solve.simulation.blocks import Blocks, Played, Totals, on_duty
from deckodds.solve.simulation.trials import run_trials, seeded
from deckodds.solve.solved import Counted, Sample, Simulated

_LINES_PER_WORK = 12
_MOST_PLAYS = 10**8
"""That a count starts on. So many take an hour or more."""
_SLICE = 200_000
"""The work of one task of a count."""
_SEARCH = 20_000_000
"""The work that goes into finding a sample play that fits."""


class PlainModel:
    """A model with its parameters."""

    def __init__(self, text: ModelText, settings: Mapping[str, object], load: Loader) -> None:
        text.require_params(settings)
        self.text, self.load = text, load
        self.job = Job("\n".join(text.lines), text.file, settings, {})
        self.spelling = review.Spelling(text)
        self.warnings: list[str] = []
        self.pickers: list[str] = []
        """The players who were seen to pick at random."""

    def defaults(self) -> dict[str, Any]:
        survey: Survey = call("survey", self.job, self.load, True)[0]
        return survey.defaults

    @cached_property
    def survey(self) -> Survey:
        survey, error = call("survey", self.job, self.load, False)
        if not self.spelling.makes_cards_in_play and (not error or error.code not in ("declined", "mistake")):
            self.spelling.check(survey.tally, survey)
        if error:
            raise error
        return survey  # type: ignore[no-any-return]

    @property
    def work(self) -> int:
        """Of one play."""
        return 4 + self.survey.lines // _LINES_PER_WORK

    @property
    def is_vast(self) -> bool:
        """Whether it has more different plays than there are deals of bridge."""
        return self.survey.plays == math.inf

    def solve(
        self,
        options: Options,
        control: Control,
        executor: Executor | None,
        time_share: float,
        trials: "Callable[[], Trials] | None" = None,
    ) -> Counted | Simulated:
        """As `solve.method.solve`. `trials` may give a faster way to make the same plays."""
        found: Counted | str | None = None
        if self.survey and {"ask", "average"}.isdisjoint(self.spelling.words):
            raise _no_question(self.text)
        if options.method == "exact":
            if isinstance(found := self.count(control, _MOST_PLAYS * self.work), str):
                raise LimitError(found, hint=Phrase("use ", SIMULATE))
        elif options.method == "auto" or options.convergence:
            with control.sharing_time(1 / 2):
                try:
                    found = self.count(control, CHEAP if options.convergence else BUDGET)
                except LimitError:
                    if not control.expired:
                        raise
                    found = "an exact count did not fit in the time limit"
        if isinstance(found, Counted) and not options.convergence:
            return found
        with control.sharing_time(time_share):
            simulated = self.simulate(trials() if trials else Trials(self), options, control, executor)
        why = found if isinstance(found, str) and not options.convergence else None
        return replace(simulated, why=why, truth=found if isinstance(found, Counted) else None)

    def simulate(self, trials: "Trials", options: Options, control: Control, executor: Executor | None) -> Simulated:
        simulated = run_trials(trials, control, seeded(options), executor)
        self._review(trials.tally)
        return simulated

    def count(self, control: Control, budget: int) -> Counted | str:
        """The count, or why there is none."""
        too_many = "this model can be counted only play by play, and has too many plays"
        if self.survey.plays * self.work > 2 * budget:
            return too_many
        tally, plays, share = Counter[Any](), 0, 0.0
        picks: tuple[int, ...] | None = ()
        while picks is not None:
            listed: Listed | None
            listed, error = call("list_plays", self.job, self.load, picks, max(1, _SLICE // self.work))
            if listed is None:
                return too_many
            tally.update(listed.chances)
            if error:
                raise self._with_seed(error)
            plays, share, picks = plays + listed.plays, share + listed.share, listed.onward
            if len(tally) > MOST_OUTCOMES:
                raise too_many_outcomes()
            if picks is not None and plays * self.work > budget:
                return too_many
            control.report("listing every play", share)
        self._review(tally)
        thrown = [key for key in tally if isinstance(key, ThrownOut)]
        if not (kept := 1 - sum(tally[key] for key in thrown)):
            raise never_holds(max((key.place for key in thrown), key=lambda place: place.line))
        asked = self.questions(tally)
        chances = tuple({v: Fraction(p) / kept for v, p in each.items()} for each in review.answers(tally, asked))
        return Counted(chances, questions=asked)

    def questions(self, tally: review.Tally) -> list[Question]:
        if not (asked := review.questions(tally, self.text)) and not any(isinstance(key, ThrownOut) for key in tally):
            raise _no_question(self.text)
        return asked

    def _review(self, tally: review.Tally) -> None:
        self.pickers = sorted(key.name for key in tally if isinstance(key, Picker))
        of_decks = (warning for _, warnings in self.job.decks.values() for warning in warnings)
        self.warnings = list(dict.fromkeys([*of_decks, *self.spelling.check(tally, self.survey)]))

    def _with_seed(self, error: DeckoddsError) -> DeckoddsError:
        """A play that was listed has no seed, so some are played at random until one meets the same fault."""
        met = self.first_fault()
        return met if met and met.place == error.place else error

    def first_fault(self) -> DeckoddsError | None:
        """That of about a second of plays."""
        try:
            return play_plain(self.job, self.load, Blocks(0, 0, max(1, CHEAP // self.work), None, None), Stop())[2]
        except DeckoddsError as error:
            return error

    def tell(
        self, seed: int | None, test: Callable[[Sequence[Question]], Callable[[Any], bool]] | None, control: Control
    ) -> tuple[Told, int, int, DeckoddsError | None]:
        """The first play from this seed on that is kept and fits. Also its seed, the plays dealt, and what ended it."""
        first = seed = secrets.randbelow(10**9) if seed is None else seed
        told, error = call("tell", self.job, self.load, seed)
        if not error and (test or not told):
            seed = self._find(first, test, control)
            told, error = call("tell", self.job, self.load, seed)
        if not error:
            # These few plays may not have made every card. Otherwise the survey has said.
            with suppress(DeckoddsError):
                self._review(self.survey.tally)
        return told, seed, seed - first + 1, error

    def _find(
        self, first: int, test: Callable[[Sequence[Question]], Callable[[Any], bool]] | None, control: Control
    ) -> int:
        fits = test(self.questions(self.survey.tally)) if test else lambda _: True
        blocks = max(1, _SEARCH // self.work // BLOCK)
        for block in range(first // BLOCK, first // BLOCK + blocks, step := 1 + 100 // self.work):
            for seed, answers in call("scan", self.job, self.load, block, step):
                if seed >= first and (not answers or fits({label: value for label, (value, _) in answers.items()})):
                    return int(seed)
            control.report("looking for a play", (block - first // BLOCK) / blocks)
            control.keep_time()
        raise LimitError(f"none of {blocks * BLOCK:,} plays fits", hint=Phrase(RUN, " shows how rare that is"))


def _no_question(text: ModelText) -> InputError:
    return InputError("the model asks no question", Place(text.file, 1), 'end it with `ask("label", value)`')


class Trials:
    """A `simulation.blocks.Engine`."""

    def __init__(self, model: PlainModel) -> None:
        self.model, self.work = model, model.work * WORK_PER_MICROSECOND
        self.block, self.slowness = BLOCK, 1 / 3
        """Since plain trials are slow, they get longer by default."""
        self.tally: review.Tally = {}
        self.play: Callable[[Blocks, Stop], Tallied] = partial(play_plain, model.job, model.load)
        self._stop = Stop()

    def task(self, blocks: Blocks) -> Callable[[], Played]:
        return partial(play_blocks, self.play, blocks, self.work, self._stop)

    def stop(self) -> None:
        self._stop.set()

    def fault(self, played: Played) -> Exception | None:
        return None if played.stopped else played.ending

    def questions(self, totals: Totals) -> Sequence[Question]:
        self.tally = totals.counts
        return self.model.questions(totals.counts) if totals.trials else ()

    def sample(self, totals: Totals, questions: Sequence[Question]) -> Sample:
        thrown = sum(times for key, times in totals.counts.items() if isinstance(key, ThrownOut))
        return Sample(totals.trials, totals.trials - thrown, review.answers(totals.counts, questions))

    def last_given(self, totals: Totals) -> Place:
        return max((key.place for key in totals.counts if isinstance(key, ThrownOut)), key=lambda place: place.line)


class Stop(threading.Event):
    """A copy in another process is not tied to the original."""

    def __init__(self) -> None:
        super().__init__()
        self.limit = ctypes.c_int64(0)
        """Negative once it is set, for native code to see."""

    def set(self) -> None:
        self.limit.value = -1
        super().set()

    def __reduce__(self) -> tuple[Any, ...]:
        return Stop, ()


def play_blocks(play: Callable[[Blocks, Stop], Tallied], blocks: Blocks, work: int, stop: Stop) -> Played:
    require_edition(blocks.edition)
    start = time.perf_counter()
    with on_duty(blocks, stop.set):
        done, tally, error = play(blocks, stop)
    stopped = not error and done < blocks.trials
    return Played(done, done * work, tally, error or stopped or None, stopped, time.perf_counter() - start, 0)


def play_plain(job: Job, load: Loader, blocks: Blocks, stop: Stop) -> Tallied:
    try:
        return call("simulate", job, load, blocks.stream, blocks.first, blocks.trials, stop=stop)  # type: ignore[no-any-return]
    except Stopped:
        return 0, {}, None
