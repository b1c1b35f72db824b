"""Follows a play that goes on until something happens, one step at a time to its end."""

from collections.abc import Iterator

from deckodds.answers.tally import Tally
from deckodds.explain.working.findings import Stop, Wait
from deckodds.explain.working.histories import split
from deckodds.explain.working.positions import Position
from deckodds.explain.working.probes import Prober
from deckodds.ir.build import ZERO, integer, make
from deckodds.ir.expr import Expr
from deckodds.ir.program import Draw, Given, Program, Roll, Statement, sets

_MOST_STEPS = 120
_FEWEST_STOPS = 3


def find_wait(program: Program, answer: Tally, prober: Prober) -> Wait | None:
    """For a program with one question, whose answer follows from the number of single cards and rolls."""
    steps = [statement for statement in program.statements() if sets(statement)]
    is_single = all(sets(step)[0].type.sort != "pile" for step in steps)
    if not is_single or program.has_choices or program.every(Given) or answer.reached < 1 or answer.kind == "other":
        return None
    by_length = split(program, ZERO, _one_more, prober, 1 / 3)
    if not by_length or len(by_length) < _FEWEST_STOPS or max(by_length) == _MOST_STEPS:
        return None
    pairs = [(n, *pair) for n in sorted(by_length) for pair in sorted(by_length[n].items(), reverse=True) if pair[1]]
    earlier = [n for n, _, _ in pairs if n < max(by_length)]
    if len(set(earlier)) < len(earlier) or len(pairs) > len(earlier) + 2:
        return None
    sizes = dict(enumerate(_sizes(program), 1))
    stops = tuple(Stop(n, value, chance, sizes.get(n)) for n, value, chance in pairs)
    wanted = answer.mean if answer.kind == "number" else answer.probability
    assert sum(stop.chance * stop.answer for stop in stops) == wanted, "the stops do not add up to the answer"
    nouns = {"card" if isinstance(step, Draw) else "roll" if isinstance(step, Roll) else "try" for step in steps}
    return Wait(nouns.pop() if len(nouns) == 1 else "step", stops)


def _one_more(statement: Statement, steps: Expr) -> Expr:
    return make("min", make("add", steps, integer(1)), integer(_MOST_STEPS)) if sets(statement) else steps


def _sizes(program: Program) -> Iterator[int]:
    """How many cards each step draws from, for as long as the play can go on in only one way."""
    results: list[int] = []
    while len(results) < _MOST_STEPS and isinstance(step := (here := Position(program, results)).step, Draw):
        source = here.walk[step.source]
        yield sum(copies for _, copies in source)
        onward = [kind for kind, _ in source if Position(program, [*results, kind]).step]
        if len(onward) != 1:
            return
        results += onward
