"""Rewrites that keep a program's meaning and make it cheaper for any engine to run."""

from deckodds.ir.program import Program
from deckodds.passes.lump import lump
from deckodds.passes.scalarise import scalarise
from deckodds.passes.tails import keep_tails
from deckodds.passes.tidy import drop_sure_checks, tidy


def prepare(program: Program, off: frozenset[str] = frozenset()) -> Program:
    """The program tidied, lumped and scalarised. `off` may name "lump" and "scalarise"."""
    program = drop_sure_checks(tidy(program))
    if "lump" not in off:
        program = lump(program)
    if "scalarise" not in off:
        program = scalarise(keep_tails(program))
    return program
