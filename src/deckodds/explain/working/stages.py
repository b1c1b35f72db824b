"""Splits a question about staged play by how the play begins. The engine counts every branch."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from deckodds.answers.tally import Tally
from deckodds.control import OverBudget
from deckodds.errors import LimitError
from deckodds.explain.working.findings import Branch, Stages
from deckodds.explain.working.goals import goal_by_first_draw
from deckodds.explain.working.positions import Position, cards_of
from deckodds.explain.working.probes import Chances, Probe, Prober, interchangeable
from deckodds.explain.working.products import Classes, likeness, product, written
from deckodds.explain.working.words import Words
from deckodds.ir.build import ZERO, all_of, bundle, integer, make
from deckodds.ir.expr import Expr, const
from deckodds.ir.program import Ask, Choose, Draw, Flip, Program, Roll, Statement, sets
from deckodds.ir.types import BOOL, INT, Value, list_of, tuple_of
from deckodds.render.formula import binomial, exactly, joined, over
from deckodds.render.numbers import plural

_DEEPEST = 6
_DEEP_ENOUGH = 4
_MOST_KINDS = 60
_MANY_BRANCHES = 24
_MOST_TIMES = 4
_HISTORY = list_of(tuple_of(BOOL, list_of(INT)))
"""For each step, whether it gave cards, and then the copies of each kind or else its one number."""


class _Arm(NamedTuple):
    key: Value
    alike: int
    answers: Chances


def find_stages(program: Program, answer: Tally, words: Words, prober: Prober, most: int) -> Stages | None:
    """For a program with one question. None where that is too much work."""
    arms = _by_goal(program, answer, prober)
    if not arms and len(program.kinds) <= _MOST_KINDS:
        arms = _openings(program, prober, most)
    optional = _first_optional(program)
    if optional and (not arms or (len(arms) > _MANY_BRANCHES and not program.has_choices)):
        by_times = _split(program, ZERO, lambda s, times: _once_more(s, optional, times), prober, 1)
        if by_times and (len(by_times) > 1 or not arms):
            counted = [_Arm(times, 1, answers) for times, answers in sorted(by_times.items())]
            return _stages((), counted, lambda arm: (_how_often(optional, arm.key), ""), answer, most)
    if not arms:
        return None
    shared = len(arms[0].key)
    while any(arm.key[:shared] != arms[0].key[:shared] or (shared and arm.alike > 1) for arm in arms):
        shared -= 1

    def text(arm: _Arm) -> tuple[str, str]:
        steps, ways, chance = _replayed(program, arm.key, words)
        adds_up = chance * arm.alike == sum(arm.answers.values())  # It does not under `given`, nor with ties.
        factors = [str(arm.alike)] * (arm.alike > 1) + [each for each in ways[shared:] if each]
        return "like " * (arm.alike > 1) + " → ".join(steps[shared:]), joined("×", factors if adds_up else [])

    return _stages(tuple(_replayed(program, arms[0].key[:shared], words)[0]), arms, text, answer, most)


def _by_goal(program: Program, answer: Tally, prober: Prober) -> list[_Arm] | None:
    """Much less work where it applies. It gives only means, so each arm of a number has its mean as its one answer."""
    try:
        found = goal_by_first_draw(program, prober.control, _MANY_BRANCHES) if answer.kind != "other" else None
    except (OverBudget, LimitError):
        return None
    arms = []
    for result, (chance, adds) in (found or {}).items():
        held = dict(result if isinstance(result, tuple) else [(result, 1)])
        history = ((True, tuple([held.get(kind, 0) for kind in range(len(program.kinds))])),)
        answers = {adds / chance: chance} if answer.kind == "number" else {True: adds, False: chance - adds}
        arms.append(_Arm(history, 1, answers))
    return arms


def _split(
    program: Program, start: Expr, update: Callable[[Statement, Expr], Expr], prober: Prober, share: float
) -> dict[Value, Chances] | None:
    """The chances of the answers, apart for each value that is carried to the question."""
    probe = Probe(program, start, update, lambda s, held: [bundle(held, s.value)] if isinstance(s, Ask) else [])
    if not (found := prober.ask(probe.run(), share)):
        return None
    split: dict[Value, Chances] = {}
    for (key, value), chance in found[0].items():
        split.setdefault(key, {})[value] = chance
    return split


def _openings(program: Program, prober: Prober, most: int) -> list[_Arm] | None:
    """By as many first steps as make few enough branches, and at least as far as the first fork."""
    classes = interchangeable(program)
    best: list[_Arm] | None = None
    for depth in range(1, _DEEPEST + 1):
        forked = best is not None and len(best) > 1
        split = _split(program, const((), _HISTORY), _recorder(program, depth), prober, 1 / 16 if forked else 0.9)
        arms = split and _merged(split, classes)
        if not arms or (forked and len(arms) > most):
            break
        best = arms
        has_hands = any(cards and sum(step) > 1 for arm in arms for cards, step in arm.key)
        enough = len(arms) > 1 and (has_hands or depth >= _DEEP_ENOUGH or 2 * len(arms) > most + 2)
        if enough or all(len(arm.key) < depth for arm in arms):
            break
    return best


def _recorder(program: Program, depth: int) -> Callable[[Statement, Expr], Expr]:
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


def _merged(split: dict[Value, Chances], classes: Classes) -> list[_Arm]:
    """Histories that differ only by interchangeable kinds are one branch."""
    arms: dict[object, _Arm] = {}
    for history in sorted(split, key=lambda steps: [[-n if cards else n for n in step] for cards, step in steps]):
        piles = [_pile(step) if cards else () for cards, step in history]
        key = likeness(classes, piles), tuple(None if cards else step for cards, step in history)
        arm = arms.get(key, _Arm(history, 0, {}))
        for value, chance in split[history].items():
            arm.answers[value] = arm.answers.get(value, 0) + chance
        arms[key] = arm._replace(alike=arm.alike + 1)
    return list(arms.values())


def _replayed(program: Program, history: Value, words: Words) -> tuple[list[str], list[str], Fraction]:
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


def _first_optional(program: Program) -> Statement | None:
    """The first draw, roll or choice after the play may have forked."""
    return next((s for block in program.blocks[1:] for s in block.body if sets(s)), None)


def _once_more(statement: Statement, watched: Statement, times: Expr) -> Expr:
    if not sets(statement) or statement.place != watched.place:
        return times
    return make("min", make("add", times, integer(1)), integer(_MOST_TIMES))


def _how_often(watched: Statement, times: int) -> str:
    noun = "choice" if isinstance(watched, Choose) else "draw" if isinstance(watched, Draw) else "roll"
    many = f"{times} or more {noun}s" if times == _MOST_TIMES else plural(times, noun) if times else f"no {noun}"
    return f"{many} on line {watched.place.line}"


def _stages(
    opening: tuple[str, ...], arms: Sequence[_Arm], text: Callable[[_Arm], tuple[str, str]], answer: Tally, most: int
) -> Stages:
    followed = max(answer._weights, key=answer._weights.__getitem__) if answer.kind == "other" else True

    def branch(steps: str, ways: str, members: Sequence[_Arm]) -> Branch:
        pairs = [pair for arm in members for pair in arm.answers.items()]
        adds = (chance * (value if answer.kind == "number" else value == followed) for value, chance in pairs)
        return Branch(steps, ways, sum((chance for _, chance in pairs), Fraction(0)), sum(adds, Fraction(0)))

    others: Sequence[_Arm] = []
    if len(arms) > most:
        sizes = {id(arm): (abs(it.adds), it.chance) for arm in arms for it in [branch("", "", [arm])]}
        ranked = sorted(arms, key=lambda arm: sizes[id(arm)], reverse=True)
        shown = max(1, min(most - 1, sum(bool(adds) for adds, _ in sizes.values())))
        arms, others = ranked[:shown], ranked[shown:]
    branches = [branch(*text(arm), [arm]) for arm in arms]
    if others:
        branches.append(branch(f"{len(others):,} other branch{'es' * (len(others) > 1)}", "", others))
    wanted = answer.mean if answer.kind == "number" else answer[followed]
    assert sum(each.chance for each in branches) == answer.reached, "the branches leave out some plays"
    assert sum(each.adds for each in branches) / answer.reached == wanted, "the branches do not add up to the answer"
    return Stages(opening, tuple(branches), followed)
