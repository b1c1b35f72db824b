"""Drops the Checks that cannot fail, so that nothing is computed or remembered only for them."""

from deckodds.ir.analysis.ranges import Ranges
from deckodds.ir.program import Check, Program
from deckodds.ir.rewrite import keeping
from deckodds.passes.tidy import tidy


def drop_sure_checks(program: Program) -> Program:
    """The tidy program without the Checks that ranges and logic prove."""
    if not (checks := program.every(Check)):
        return program
    ranges = Ranges(program)
    sure = {check for check in checks if ranges.proves(check.condition)}
    return tidy(keeping(program, lambda statement: statement not in sure)) if sure else program
