"""Runs a program natively just as it is given, with no pass in between."""

from deckodds.backends.llvm.kernel import Header
from deckodds.backends.llvm.lowering import lower
from deckodds.backends.llvm.running import Run, Stop
from deckodds.backends.llvm.sampler import Sampler


def answers(program, trials, hasty=True):
    """How often each (question, value) came up."""
    room = {}
    while True:
        lowered = lower(program, Sampler, room, plays=0 if hasty else None)
        run = Run(lowered.kernel, {Header.SEED: 1, Header.WANTED: trials})
        ending = run.play(Stop())
        if ending is None:
            return {lowered.legend.answer(where): count for where, count in run.counts().items()}
        if not (room := lowered.grown(ending.exit, ending.needed)):
            raise lowered.error(ending.exit, ending.report)
