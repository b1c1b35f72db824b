"""How plays begin: the engine counts the answers apart for each list of first steps."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from deckodds.explain.working.positions import Position, cards_of
from deckodds.explain.working.probes import Chances, Probe, Prober
from deckodds.explain.working.products import Classes, likeness, product, written
from deckodds.explain.working.words import Words
from deckodds.ir.build import ZERO, all_of, bundle, integer, make
from deckodds.ir.expr import Expr, const
from deckodds.ir.program import Ask, Draw, Flip, Program, Roll, Statement, sets
from deckodds.ir.types import BOOL, INT, Value, list_of, tuple_of
from deckodds.render.formula import binomial, exactly, over

_HISTORY = list_of(tuple_of(BOOL, list_of(INT)))
"""For each step, whether it gave cards, and then the copies of each kind or else its one number."""
NO_HISTORY = const((), _HISTORY)


class Arm(NamedTuple):
    key: Value
    alike: int
    answers: Chances


def split(
    program: Program, start: Expr, update: Callable[[Statement, Expr], Expr], prober: Prober, share: float
) -> dict[Value, Chances] | None:
    """The chances of the answers, apart for each value that is carried to the question."""
    probe = Probe(program, start, update, lambda s, held: [bundle(held, s.value)] if isinstance(s, Ask) else [])
    if not (found := prober.ask(probe.run(), share)):
        return None
    table: dict[Value, Chances] = {}
    for (key, value), chance in found[0].items():
        table.setdefault(key, {})[value] = chance
    return table


def recorder(program: Program, depth: int) -> Callable[[Statement, Expr], Expr]:
    kinds = range(len(program.kinds))

    def record(statement: Statement, history: Expr) -> Expr:
        if not sets(statement):
            return history
        result = sets(statement)[0]
        numbers = [make("int", result) if result.type.sort == "bool" else result]
        if result.type.holds_cards:
            cards = make("single", result) if result.type.sort == "card" else result
            numbers = [make("tally", cards, data=tuple([int(n == kind) for n in kinds])) for kind in kinds]
        step = bundle(const(result.type.holds_cards, BOOL), make("list", *numbers, type=list_of(INT)))
        wanted = [make("lt", make("length", history), integer(depth))]
        wanted += [make("lt", ZERO, statement.count)] if isinstance(statement, Draw) else []
        return make("select", all_of(wanted), make("concat", history, make("list", step, type=_HISTORY)), history)

    return record


def _pile(copies: Sequence[int]) -> Value:
    return tuple((kind, n) for kind, n in enumerate(copies) if n)


def merged(table: dict[Value, Chances], classes: Classes) -> list[Arm]:
    """Histories that differ only by interchangeable kinds are one branch."""
    arms: dict[object, Arm] = {}
    for history in sorted(table, key=lambda steps: [[-n if cards else n for n in step] for cards, step in steps]):
        piles = [_pile(step) if cards else () for cards, step in history]
        key = likeness(classes, piles), tuple(None if cards else step for cards, step in history)
        arm = arms.get(key, Arm(history, 0, {}))
        for value, chance in table[history].items():
            arm.answers[value] = arm.answers.get(value, 0) + chance
        arms[key] = arm._replace(alike=arm.alike + 1)
    return list(arms.values())


def replayed(program: Program, history: Value, words: Words) -> tuple[list[str], list[str], Fraction]:
    """Each step in words, each step's chance as a formula, and the product of those."""
    position, steps, ways, chance = Position(program), [], [], Fraction(1)
    for _, numbers in history:
        assert position.step
        sort = sets(position.step)[0].type.sort
        result = {"pile": _pile(numbers), "card": numbers.index(max(numbers)), "bool": bool(numbers[0])}.get(sort)
        result = numbers[0] if result is None else result
        formula, its_chance = _chance(position, result)
        steps.append(position.tell(result, words))
        ways.append(formula if its_chance < 1 else "")
        chance *= its_chance
        position.advance(result)
    return steps, ways, chance


def _chance(position: Position, result: Value) -> tuple[str, Fraction]:
    walk = position.walk
    match step := position.step:
        case Draw():
            held, size = dict(walk[step.source]), walk[step.count]
            out_of, copies = sum(held.values()), [(held[kind], n) for kind, n in cards_of(step, result)]
            formula = (
                over(copies[0][0], out_of, "/") if size == 1 else over(written((), copies), binomial(out_of, size))
            )
            return formula, Fraction(product(copies), math.comb(out_of, size))
        case Roll():
            chance = Fraction(1, walk[step.sides])
        case Flip():
            chance = Fraction(walk[step.chance] if result else 1 - walk[step.chance])
        case _:
            return "", Fraction(1)
    return exactly(chance), chance
