"""Plays blocks of trials natively, and has the plain engine play any that the native code gives up on."""

import ctypes
import mmap
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from deckodds.backends.llvm import jit
from deckodds.errors import LOST, InputError
from deckodds.plain.confined import call
from deckodds.plain.engine import PlainModel, Stop, Trials
from deckodds.plain.facts import BLOCK, Tallied, ThrownOut
from deckodds.solve.simulation.blocks import Blocks
from deckodds.typed import runtime
from deckodds.typed.program import Program, compile_model
from deckodds.typed.runtime import Header

DIFFERENT = "the compiler could not make the same plays as Python"
_CHECKED = 60_000
"""The work of the plain plays that the native ones must match before they are trusted."""
_SPEED = 150
"""About how many times as fast they are."""


def native_trials(model: PlainModel) -> Trials:
    """Raises an error whose code is "declined" or "no native code" where the model must stay plain."""
    blocks = Blocks(0, 0, _checked(model), None, None)
    trials = Trials(model)
    _, expected, error = trials.play(blocks, Stop())
    if error:
        raise error
    program = _compiled(model, expected)
    try:
        jit.optimised(program.text)  # on this thread, which heeds the time limit and Ctrl-C
    except RuntimeError as fault:
        raise InputError(LOST, code="declined") from fault

    def stuck(_: Blocks, __: Stop, line: int) -> Tallied:
        place = model.text.span(line, 0, line, 0) if line else None
        raise InputError("the compiler does not take what some plays do here", place, code="declined")

    _, found, _ = _play(program, stuck, blocks, Stop())
    if answers_in(found) != answers_in(expected):
        raise InputError(DIFFERENT, code="declined")
    program.facts.update({key: 1 for key in expected if type(key) is not tuple and not isinstance(key, ThrownOut)})
    trials.play, trials.slowness = partial(_play, program, partial(_plain, trials.play)), 1 / _SPEED
    return trials


def _compiled(model: PlainModel, met: Mapping[Any, int]) -> Program:
    opened, texts = (partial(call, task, model.job, model.load) for task in ("opening", "texts_made"))
    return compile_model(model.text, opened, model.survey.params, met, cache(partial(texts, _checked(model))))


def _checked(model: PlainModel) -> int:
    return max(4, min(2 * BLOCK, _CHECKED // model.work))


def _plain(play: Callable[[Blocks, Stop], Tallied], blocks: Blocks, stop: Stop, _: int) -> Tallied:
    return play(blocks, stop)


def answers_in(tally: Mapping[Any, int]) -> Counter[Any]:
    counts = Counter[Any]({key: times for key, times in tally.items() if type(key) is tuple})
    return counts + Counter({None: sum(times for key, times in tally.items() if isinstance(key, ThrownOut))})


def _play(program: Program, plain: Callable[[Blocks, Stop, int], Tallied], blocks: Blocks, stop: Stop) -> Tallied:
    """`plain` is also told the line at which native code gave up."""
    function, tally, done = jit.optimised(program.text), Counter[Any](program.facts), 0
    stream, first, trials, limit = blocks.stream, blocks.first, blocks.trials, stop.limit
    while done < trials and limit.value >= 0:
        with mmap.mmap(-1, 8 * runtime.WORDS) as space, memoryview(space) as raw, raw.cast("q") as words:
            words[Header.STREAM], words[Header.BLOCK], words[Header.WANTED] = (
                stream,
                first + done // BLOCK,
                trials - done,
            )
            address = ctypes.addressof(ctypes.c_char.from_buffer(space))
            ending = function.call(address, None, ctypes.addressof(limit))
            entries = words[runtime.ENTRIES : runtime.ENTRIES + words[Header.ENTRIES]].tolist()
            played, line = words[Header.DONE], words[Header.LINE]
        done, at = done + played, 0
        while at < len(entries):
            tally[program.legend.key(entries[at + 2 : at + 1 + entries[at + 1]])] += entries[at]
            at += 1 + entries[at + 1]
        if ending == runtime.GAVE_UP:
            wanted = min(BLOCK, trials - done)
            played, more, error = plain(blocks._replace(first=first + done // BLOCK, trials=wanted), stop, line)
            tally.update(more)
            done += played
            if error or played < wanted:
                return done, tally, error
    return done, tally, None
