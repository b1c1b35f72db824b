"""Counts averages without keeping their distributions. `docs/engine/states.md` has the method."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from deckodds.control import Control
from deckodds.ir.analysis.dependence import Dependence
from deckodds.ir.analysis.sight import has_secrets
from deckodds.ir.expr import Expr
from deckodds.ir.program import Ask, Program
from deckodds.ir.rewrite import keeping
from deckodds.passes import prepare
from deckodds.passes.tails import keep_tails
from deckodds.passes.tidy import drop_sure_checks, tidy
from deckodds.solve.averages.counters import Uncounted, find_counters, without_counters
from deckodds.solve.averages.moments import expected_pair
from deckodds.solve.averages.parts import in_parts
from deckodds.solve.solved import Counted


def count(program: Program, control: Control, count_any: Callable[[Program], Counted]) -> Counted:
    """As `count_any`, which is left what it can do once the averages are in parts."""
    if not (program.has_loops or program.has_choices):
        return count_any(program)
    averages = [number for number, question in enumerate(program.questions) if question.average]
    program = keep_tails(drop_sure_checks(tidy(program)))
    if any(param.type.items for number in averages for param in _goes_round(program, number)):
        program = prepare(program)  # Only a number by itself can be paid early.
    parts = in_parts(program)
    pairs = {
        number: expected_pair(uncounted, program.questions[number], control)
        for number in averages
        if _goes_round(parts, number) and (uncounted := _uncounted(program, number))
    }
    counted = count_any(keeping(parts, lambda s: not (isinstance(s, Ask) and s.question in pairs)))
    chances = ({pairs[n]: Fraction(1)} if n in pairs else found for n, found in enumerate(counted.chances))
    return replace(
        counted, chances=tuple(chances), bounded={n: found for n, found in counted.bounded.items() if n not in pairs}
    )


def _goes_round(program: Program, question: int) -> set[Expr]:
    """The parameters of loops that a question reads, and that steer no loop."""
    dependence = Dependence(program)
    read = dependence.of(ask for ask in program.every(Ask) if ask.question == question)
    return {p for block in program.blocks if block.loop for p in block.params if p in read} - dependence.of(
        dependence.loops
    )


def _uncounted(program: Program, question: int) -> Uncounted | None:
    """None unless that takes something out of a loop which paying early leaves in."""
    alone = prepare(keeping(program, lambda s: not isinstance(s, Ask) or s.question == question))
    if has_secrets(alone):
        return None
    counters = find_counters(alone)
    return without_counters(alone, counters) if counters & _goes_round(in_parts(alone), question) else None
