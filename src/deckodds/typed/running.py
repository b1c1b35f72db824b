"""Plays blocks of trials natively, and has the plain engine play any that the native code gives up on."""

import ctypes
import mmap
import struct
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any

from deckodds.backends.llvm import jit
from deckodds.errors import LOST, InputError
from deckodds.plain.confined import call
from deckodds.plain.engine import PlainModel, Stop, Trials, play_plain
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
    return Native(model).trials(model.job.settings)


class Native:
    """A model in native code. It serves any values of the parameters that are `inputs`, which are whole numbers."""

    def __init__(self, model: PlainModel, inputs: Sequence[str] = ()) -> None:
        self.model, self.inputs = model, inputs
        expected = self._plain_plays(model.job.settings)
        opened, texts = (partial(call, task, model.job, model.load) for task in ("opening", "texts_made"))
        made = cache(partial(texts, _checked(model)))
        self.program = compile_model(model.text, opened, model.survey.params, expected, made, inputs)
        try:
            jit.optimised(self.program.text)  # on this thread, which heeds the time limit and Ctrl-C
        except RuntimeError as fault:
            raise InputError(LOST, code="declined") from fault
        self.check(model.job.settings, expected)
        self.program.facts.update({k: 1 for k in expected if type(k) is not tuple and not isinstance(k, ThrownOut)})

    def check(self, settings: Mapping[str, object], expected: Mapping[Any, int] | None = None) -> None:
        """Declines unless its first plays are those of Python."""

        def stuck(_: Blocks, __: Stop, line: int) -> Tallied:
            place = self.model.text.span(line, 0, line, 0) if line else None
            raise InputError("the compiler does not take what some plays do here", place, code="declined")

        expected = self._plain_plays(settings) if expected is None else expected
        _, found, _ = _play(self._given(settings), stuck, self._first_plays, Stop())
        if answers_in(found) != answers_in(expected):
            raise InputError(DIFFERENT, code="declined")

    def trials(self, settings: Mapping[str, object]) -> Trials:
        trials = Trials(self.model)
        trials.play = partial(_play, self._given(settings), partial(_plain, self._in_python(settings)))
        trials.slowness = 1 / _SPEED
        return trials

    @property
    def _first_plays(self) -> Blocks:
        return Blocks(0, 0, _checked(self.model), None, None)

    def _given(self, settings: Mapping[str, object]) -> Program:
        return self.program._replace(inputs=struct.pack(f"{len(self.inputs)}q", *map(settings.get, self.inputs)))

    def _in_python(self, settings: Mapping[str, object]) -> Callable[[Blocks, Stop], Tallied]:
        return partial(play_plain, self.model.job._replace(settings=settings), self.model.load)

    def _plain_plays(self, settings: Mapping[str, object]) -> Mapping[Any, int]:
        _, tally, error = self._in_python(settings)(self._first_plays, Stop())
        if error:
            raise error
        return tally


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
            ending = function.call(address, program.inputs, ctypes.addressof(limit))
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
