"""What the confined process does. Each task gives its result, or the deck that it needs first."""

import faulthandler
import math
import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from importlib import import_module
from itertools import accumulate
from types import FrameType
from typing import Any

from deckodds.errors import DeckoddsError, InputError
from deckodds.plain.dice import Dice, Lister, TooLong
from deckodds.plain.facts import BLOCK, Asked, Job, Listed, NeedsDeck, Survey, ThrownOut, Told
from deckodds.plain.now import FILE, Halt, now
from deckodds.plain.opening import opening
from deckodds.plain.play import DEEPEST_CALL, Plays
from deckodds.plain.reach import is_free
from deckodds.workers import limit_memory, stop_wanted

LONGEST_PLAY = 60
"""Seconds, after which the process ends itself."""
MEMORY = 2_000_000_000
MOST_STEPS = 20_000
_MOST_TEXTS = 500
_SURVEYED, _MOST_LINES = 12, 300_000
_HARMLESS = (
    "compile",
    "exec",
    "builtins.id",
    "object.",
    "sys._getframe",
    "sys.settrace",
    "code.",
    "function.",
    "pickle.",
)
"""The audit events that running a model needs. `dataclass` and `namedtuple` compile code of their own."""
_LOADED_LATE = ("difflib", "heapq", "copy", "copyreg", "encodings.unicode_escape", "unicodedata")
_nowhere: list[Any] = []


def confine() -> None:
    """From here on this process can open no file or socket, start no other, and load no module."""
    for name in _LOADED_LATE:
        import_module(name)
    is_free("warm")
    _nowhere.append(open(os.devnull, "w"))  # noqa: SIM115
    sys.setrecursionlimit(2 * DEEPEST_CALL)
    limit_memory(MEMORY)
    if sys.platform != "win32":
        import resource

        for limit in (resource.RLIMIT_NOFILE, resource.RLIMIT_FSIZE):
            resource.setrlimit(limit, (0, 0))

    def audit(event: str, _: object, harmless: tuple[str, ...] = _HARMLESS) -> None:
        if not event.startswith(harmless):
            raise PermissionError(f"a model can touch nothing but its decks ({event})")

    sys.addaudithook(audit)


def run(task: str, *arguments: Any) -> Any:
    _Watch.wind()
    try:
        return _TASKS[task](*arguments)
    except Halt as halt:
        if isinstance(halt.why, DeckoddsError):
            raise halt.why from None
        assert isinstance(halt.why, NeedsDeck)
        return halt.why
    finally:
        faulthandler.cancel_dump_traceback_later()


class _Watch:
    """Ends the process if one play goes on and on, even inside a single call, and even if the parent has gone."""

    wound = 0.0

    @classmethod
    def wind(cls) -> None:
        cls.wound = time.monotonic()
        faulthandler.dump_traceback_later(LONGEST_PLAY, file=_nowhere[0], exit=True)

    @classmethod
    def beat(cls) -> None:
        if time.monotonic() > cls.wound + 1:
            cls.wind()


def _keys(outcome: Mapping[str, tuple[Any, str]] | ThrownOut, known: set[str]) -> list[Any]:
    if isinstance(outcome, ThrownOut):
        return [outcome]
    keys: list[Any] = list(outcome.items())
    if not known.issuperset(outcome):
        known.update(outcome)
        keys.append(Asked(tuple(outcome)))
    return keys


def _block_seed(stream: int, block: int) -> int:
    return (stream + block * 0x9E3779B97F4A7C15) % (1 << 44)


def simulate(job: Job, stream: int, first: int, trials: int) -> tuple[int, dict[Any, int], DeckoddsError | None]:
    """How many trials were played, their tally, and the error that ended them."""
    tally, done = Counter[Any](), 0
    for block in range(first, first - (-trials // BLOCK)):
        plays, dice, known = Plays(job), Dice(seed := _block_seed(stream, block)), set[str]()
        keys: list[Any] = []
        try:
            for _ in range(min(BLOCK, trials - done)):
                if stop_wanted.is_set():
                    return done, tally, None
                _Watch.beat()
                keys += _keys(plays.play(dice), known)
                done += 1
        except Halt as halt:
            if not isinstance(halt.why, DeckoddsError):
                raise
            return done, tally, _replayable(halt.why, seed, done % BLOCK)
        finally:
            tally.update(keys)
            tally.update(now.stock.facts)
    return done, tally, None


def _replayable(error: DeckoddsError, block: int, place: int) -> DeckoddsError:
    seed = block * BLOCK + place
    if now.dice.source.getstate() != Dice(block).source.getstate():  # Otherwise every play meets it.
        error.seed = seed
    return error


def survey(job: Job, only_params: bool) -> tuple[Survey, DeckoddsError | None]:
    plays, lines = Plays(job, "defaults" if only_params else "answers"), 0
    if only_params:
        plays.play(Dice(0))
        return _surveyed(0, 1, {}), None

    def trace(frame: FrameType, event: str, _: object) -> Any:
        nonlocal lines
        lines += 1
        return trace if lines < _MOST_LINES else sys.settrace(None)

    played, tally, params = 0, Counter[Any](), dict[str, Any]()
    while played < _SURVEYED and lines < _MOST_LINES:
        now.params = {}
        before, played = lines, played + 1
        sys.settrace(trace)
        try:
            found, error = _one(plays, played)
        finally:
            sys.settrace(None)
        tally.update(found)
        lines = before if played == 1 and lines < _MOST_LINES else lines  # The first also makes cards and classes.
        if error:
            return _surveyed(0, 1, tally), error
        if changed := [name for name in now.params if params.setdefault(name, now.params[name]) != now.params[name]]:
            place = next(
                plays.model.text.place(line) for line, name in plays.model.text.params.items() if name == changed[0]
            )
            raise InputError("a parameter's default must be known before play starts, but it depends on chance", place)
    now.params = params
    return _surveyed(lines // max(1, played - 1), _different_plays(plays, played), tally), None


def _one(plays: Plays, block: int) -> tuple[dict[Any, int], DeckoddsError | None]:
    try:
        return dict.fromkeys(_keys(plays.play(Dice(block)), set()), 1) | now.stock.facts, None
    except Halt as halt:
        if not isinstance(halt.why, DeckoddsError):
            raise
        return now.stock.facts, _replayable(halt.why, block, 0)


def _surveyed(lines: int, plays: float, tally: Mapping[Any, int]) -> Survey:
    defaults, values = ({name: both[side] for name, both in now.params.items()} for side in (0, 1))
    return Survey(values, defaults, lines, plays, dict(tally))


def _different_plays(plays: Plays, probes: int) -> float:
    """Knuth's estimate: the average, over some walks down the tree, of the product of the branchings."""
    total, wander = 0, Dice(0)
    for _ in range(probes):
        lister = Lister(wander=wander)
        try:
            plays.play(lister)
        except Halt as halt:
            if isinstance(halt.why, NeedsDeck) or getattr(halt.why, "code", None) == "mistake":
                raise
            if isinstance(halt.why, TooLong):
                return math.inf
        total += math.prod(map(len, lister.options))
        if total > 10**30:
            return math.inf
    return total / probes


def list_plays(job: Job, picks: tuple[int, ...], most: int) -> tuple[Listed | None, DeckoddsError | None]:
    """So many plays, from the one with these picks. None if a play has too many picks to list."""
    plays, lister, known = Plays(job), Lister(picks), set[str]()
    by_denominator: dict[int, dict[Any, int]] = {}
    done, more, error = 0, True, None
    while more and done < most:
        _Watch.beat()
        try:
            keys = _keys(plays.play(lister), known)
        except Halt as halt:
            if isinstance(halt.why, TooLong):
                return None, None
            if not isinstance(halt.why, DeckoddsError):
                raise
            error = halt.why
            break
        above, below = lister.chances[-1]
        weights = by_denominator.setdefault(below, {})
        for key in [None, *keys]:
            weights[key] = weights.get(key, 0) + above
        done, more = done + 1, lister.advance()
    chances: dict[Any, Any] = {}
    for below, weights in by_denominator.items():
        for key, above in weights.items():
            chances[key] = chances.get(key, 0) + Fraction(above, below)
    share = float(chances.pop(None, 0))
    return Listed(done, chances | now.stock.facts, share, tuple(lister.picks) if more else None), error


def tell(job: Job, seed: int) -> tuple[Told | None, DeckoddsError | None]:
    """The play of this seed, as far as it gets. None if a `given` throws it out."""
    plays, dice = Plays(job, "narration"), Dice(seed // BLOCK)
    for _ in range(seed % BLOCK):
        try:
            plays.play(dice)
        except Halt as halt:
            if isinstance(halt.why, NeedsDeck):
                raise
    steps: list[tuple[int, str, bool]] = []

    def hear(happens: str, printed: bool) -> None:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_filename != FILE:
            frame = frame.f_back
        if frame and len(steps) < MOST_STEPS * (1 + printed):
            steps.append((frame.f_lineno, str.__str__(happens)[:2_000], printed))

    now.tell = hear
    try:
        outcome = plays.play(dice)
    except Halt as halt:
        if not isinstance(halt.why, DeckoddsError):
            raise
        return Told(steps, {}), halt.why
    return None if isinstance(outcome, ThrownOut) else Told(steps, dict(outcome)), None  # type: ignore[arg-type]


def scan(job: Job, first: int, blocks: int) -> list[tuple[int, dict[str, Any]]]:
    """The seed and answers of each kept play of some blocks. One that meets an error comes last, with none."""
    found: list[tuple[int, dict[str, Any]]] = []
    for block in range(first, first + blocks):
        plays, dice = Plays(job), Dice(block)
        for place in range(BLOCK):
            _Watch.beat()
            try:
                outcome = plays.play(dice)
            except Halt as halt:
                if isinstance(halt.why, NeedsDeck):
                    raise
                return [*found, (block * BLOCK + place, {})]
            if not isinstance(outcome, ThrownOut) and outcome:
                found.append((block * BLOCK + place, dict(outcome)))
    return found


def texts_made(job: Job, trials: int) -> list[str]:
    """What the first plays put together, with the steps on the way. A place that makes very many is left out."""
    found: dict[int, set[str]] = {}

    def made(site: int, *pieces: Any) -> Any:
        if any(type(piece) is not str for piece in pieces):
            return "".join(pieces) if len(pieces) > 1 else pieces[0]
        if len(texts := found.setdefault(site, set())) <= _MOST_TEXTS:
            texts.update(pieces, accumulate(pieces), accumulate(pieces[0][:40]))
        return "".join(pieces)

    for block in range(-(-trials // BLOCK)):
        plays, dice = Plays(job, "texts"), Dice(_block_seed(0, block))
        plays.builtins["$made"] = made
        for _ in range(min(BLOCK, trials - block * BLOCK)):
            _Watch.beat()
            plays.play(dice)
    return sorted({text for texts in found.values() if len(texts) <= _MOST_TEXTS for text in texts if len(text) < 100})


_TASKS: dict[str, Callable[..., Any]] = {
    task.__name__: task for task in (survey, simulate, list_plays, tell, scan, opening, texts_made)
}
