"""Splits a question about staged play by how the play begins. The engine counts every branch."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from deckodds.answers.tally import Tally
from deckodds.control import OverBudget
from deckodds.errors import LimitError
from deckodds.explain.working.findings import Branch, Stages
from deckodds.explain.working.goals import goal_by_first_draw
from deckodds.explain.working.histories import NO_HISTORY, Arm, merged, recorder, replayed, split
from deckodds.explain.working.probes import Prober, interchangeable
from deckodds.explain.working.words import Words
from deckodds.ir.build import ZERO, integer, make
from deckodds.ir.expr import Expr
from deckodds.ir.program import Choose, Draw, Program, Statement, sets
from deckodds.render.formula import joined
from deckodds.render.numbers import plural

_DEEPEST = 6
_DEEP_ENOUGH = 4
_MOST_KINDS = 60
_MANY_BRANCHES = 24
_MOST_TIMES = 4


def find_stages(program: Program, answer: Tally, words: Words, prober: Prober, most: int) -> Stages | None:
    """For a program with one question. None where that is too much work."""
    arms = _by_goal(program, answer, prober)
    if not arms and len(program.kinds) <= _MOST_KINDS:
        arms = _openings(program, prober, most)
    optional = _first_optional(program)
    if optional and (not arms or (len(arms) > _MANY_BRANCHES and not program.has_choices)):
        by_times = split(program, ZERO, lambda s, times: _once_more(s, optional, times), prober, 1)
        if by_times and (len(by_times) > 1 or not arms):
            counted = [Arm(times, 1, answers) for times, answers in sorted(by_times.items())]
            return _stages((), counted, lambda arm: (_how_often(optional, arm.key, words), ""), answer, most)
    if not arms:
        return None
    shared = len(arms[0].key)
    while any(arm.key[:shared] != arms[0].key[:shared] or (shared and arm.alike > 1) for arm in arms):
        shared -= 1

    def text(arm: Arm) -> tuple[str, str]:
        steps, ways, chance = replayed(program, arm.key, words)
        adds_up = chance * arm.alike == sum(arm.answers.values())  # It does not under `given`, nor with ties.
        factors = [str(arm.alike)] * (arm.alike > 1) + [each for each in ways[shared:] if each]
        return "such as " * (arm.alike > 1) + " → ".join(steps[shared:]), joined("×", factors if adds_up else [])

    return _stages(tuple(replayed(program, arms[0].key[:shared], words)[0]), arms, text, answer, most)


def _by_goal(program: Program, answer: Tally, prober: Prober) -> list[Arm] | None:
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
        arms.append(Arm(history, 1, answers))
    return arms


def _openings(program: Program, prober: Prober, most: int) -> list[Arm] | None:
    """By as many first steps as make few enough branches, and at least as far as the first fork."""
    classes = interchangeable(program)
    best: list[Arm] | None = None
    for depth in range(1, _DEEPEST + 1):
        forked = best is not None and len(best) > 1
        found = split(program, NO_HISTORY, recorder(program, depth), prober, 1 / 16 if forked else 0.9)
        arms = found and merged(found, classes)
        if not arms or (forked and len(arms) > most):
            break
        best = arms
        has_hands = any(cards and sum(step) > 1 for arm in arms for cards, step in arm.key)
        enough = len(arms) > 1 and (has_hands or depth >= _DEEP_ENOUGH or 2 * len(arms) > most + 2)
        if enough or all(len(arm.key) < depth for arm in arms):
            break
    return best


def _first_optional(program: Program) -> Statement | None:
    """The first draw, roll or choice after the play may have forked."""
    return next((s for block in program.blocks[1:] for s in block.body if sets(s)), None)


def _once_more(statement: Statement, watched: Statement, times: Expr) -> Expr:
    if not sets(statement) or statement.place != watched.place:
        return times
    return make("min", make("add", times, integer(1)), integer(_MOST_TIMES))


def _how_often(watched: Statement, times: int, words: Words) -> str:
    noun = "choice" if isinstance(watched, Choose) else "draw" if isinstance(watched, Draw) else "roll"
    many = f"{times} or more {noun}s" if times == _MOST_TIMES else plural(times, noun) if times else f"no {noun}"
    return f"{many} on line {watched.place.line}" if words.voice.lines else f"{many} after the first"


def _stages(
    opening: tuple[str, ...], arms: Sequence[Arm], text: Callable[[Arm], tuple[str, str]], answer: Tally, most: int
) -> Stages:
    followed = max(answer._weights, key=answer._weights.__getitem__) if answer.kind == "other" else True

    def branch(steps: str, ways: str, members: Sequence[Arm]) -> Branch:
        pairs = [pair for arm in members for pair in arm.answers.items()]
        adds = (chance * (value if answer.kind == "number" else value == followed) for value, chance in pairs)
        return Branch(steps, ways, sum((chance for _, chance in pairs), Fraction(0)), sum(adds, Fraction(0)))

    others: Sequence[Arm] = []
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
