"""Shares the deals of an enumeration out among threads, and turns their weights into chances."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from fractions import Fraction
from functools import partial

from deckodds.backends.llvm import jit
from deckodds.backends.llvm.code import Overworked
from deckodds.backends.llvm.kernel import MOST_OUTCOMES, WORD, Header, too_many_outcomes
from deckodds.backends.llvm.lowering import Lowered, lower
from deckodds.backends.llvm.odometer import MOST_BRANCHES, WEIGHED, Odometer, Unsuitable
from deckodds.backends.llvm.running import Ending, Run, Stop
from deckodds.control import Control, cores
from deckodds.errors import DeckoddsError, LimitError
from deckodds.ir.program import Check, Program
from deckodds.ir.types import Value
from deckodds.machine.stops import never_holds
from deckodds.solve.enumeration.survey import count_words
from deckodds.solve.solved import Counted

_WORTH_SHARING = 20_000
"""Deals."""
_BRANCHES_EACH = 200
"""Dealt round in turn, this many branches for each thread even out their sizes."""


def count(program: Program, control: Control, jobs: int | None, deals: int, work: int) -> Counted:
    """Spends exactly `work`, as the `deals` go by."""
    threads = min(jobs or cores(), cores()) if deals > _WORTH_SHARING else 1
    listing = _Listing(control, threads, deals, work)
    room: dict[int, int] | None = {}
    try:
        while True:
            lowered = _lower(program, room or {}, deals)
            jit.compiled(lowered.kernel)  # on this thread, which heeds the time limit and Ctrl-C
            runs, ending = listing.play_all(lowered)
            if ending is None:
                control.spend(work - listing.spent)
                return _chances(lowered, runs)
            if not (room := lowered.grown(ending.exit, ending.needed)):
                control.spend(work - listing.spent)
                raise _error(lowered, ending)
    finally:
        listing.close()


def _error(lowered: Lowered[Odometer], ending: Ending) -> DeckoddsError:
    """A limit of native code alone names no place, which tells the planner that another way may still count it."""
    error = lowered.error(ending.exit, ending.report)
    return error if isinstance(lowered.exits[ending.exit - 1], Check | Overworked) else LimitError(error.message)


def _lower(program: Program, room: dict[int, int], deals: int) -> Lowered[Odometer]:
    """With weights as wide as its own steps need."""
    words: int | None = 1
    try:
        while words:
            lowered = lower(program, partial(Odometer, count_words=words), room, plays=deals, vectors=True)
            if (needed := count_words(program, lowered.chance.steps)) and needed <= words:
                return lowered
            words = needed
    except Unsuitable:
        pass
    raise LimitError("the deals of this model are too many to list")


class _Listing:
    def __init__(self, control: Control, threads: int, deals: int, work: int) -> None:
        self.control, self.threads, self.deals, self.work = control, threads, deals, work
        self.spent = 0
        self._pool = ThreadPoolExecutor(threads, "deckodds")
        self._stop = Stop()

    def close(self) -> None:
        self._stop.set()
        self._pool.shutdown(wait=False, cancel_futures=True)

    def play_all(self, lowered: Lowered[Odometer]) -> tuple[list[Run], Ending | None]:
        self._stop = Stop()
        split = 0
        for depth in range(1, sum(step.digits[-1] for step in lowered.chance.steps) + 1 if self.threads > 1 else 0):
            probe = Run(lowered.kernel, {Header.FIRST: -1, Header.SPLIT: depth})
            if ending := self._play([probe]):
                return [], ending
            branches = probe.words[Header.BRANCHES]
            if branches >= MOST_BRANCHES:
                break
            split = depth
            if branches >= _BRANCHES_EACH * self.threads:
                break
        header = {Header.WANTED: self.threads, Header.SPLIT: split}
        runs = [Run(lowered.kernel, header | {Header.FIRST: share}) for share in range(self.threads)]
        return runs, self._play(runs)

    def _play(self, runs: Sequence[Run]) -> Ending | None:
        waiting: set[Future[Ending | None]] = {self._pool.submit(run.play, self._stop) for run in runs}
        while waiting:
            done, waiting = wait(waiting, 0.05, FIRST_COMPLETED)
            for future in done:
                if ending := future.result():
                    self._stop.set()
                    return ending
            played = min(sum(run.words[Header.DONE] for run in runs), self.deals)
            due = max(self.work * played // self.deals - self.spent, 0)
            self.spent += due
            self.control.spend(due)
            self.control.report("listing every deal", played / self.deals)
        return None


def _chances(lowered: Lowered[Odometer], runs: Sequence[Run]) -> Counted:
    weights: Counter[int | bytes] = Counter()
    for run in runs:
        keys = run.keys()
        for where, weight in run.counts().items():
            if isinstance(where, bytes) and (words := memoryview(where).cast("q"))[0] == WEIGHED:
                chance = Fraction(weight, int.from_bytes(where[2 * WORD :], "little"))
                weights[keys.get(words[1], words[1])] += chance  # type: ignore[assignment]
            else:
                weights[where] += weight
    if len(weights) > MOST_OUTCOMES:
        raise too_many_outcomes()
    kept = weights.pop(lowered.chance.kept, 0)
    if not kept:
        last = [given for place, given in lowered.givens.items() if weights[place]][-1]
        raise never_holds(last.place)
    chances: list[dict[Value, Fraction]] = [{} for _ in lowered.legend.questions]
    for where, weight in weights.items():
        if where not in lowered.givens and where != lowered.legend.unasked:
            question, value = lowered.legend.answer(where)
            chances[question][value] = chances[question].get(value, 0) + Fraction(weight, kept)
    return Counted(tuple(chances))
