"""Who sees what, and where that matters."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce

from deckodds.ir.analysis.graph import reached
from deckodds.ir.build import FALSE
from deckodds.ir.expr import Expr, walk
from deckodds.ir.program import (
    EVERYBODY,
    NOBODY,
    Block,
    Branch,
    Check,
    Choose,
    Draw,
    Program,
    Reveal,
    Roll,
    Statement,
    audience,
    sets,
)


def has_secrets(program: Program) -> bool:
    """Whether there are choices, and face-down cards or private hands. Otherwise who sees what makes no difference."""
    has_face_down = any(draw.seen_by == NOBODY for draw in program.every(Draw))
    return (has_face_down and program.has_choices) or has_private_hands(program)


def has_private_hands(program: Program) -> bool:
    """Whether there are choices, and something is shown only to players who are named."""
    return any(map(is_for_some, program.statements())) and program.has_choices


def is_for_some(statement: Statement) -> bool:
    return audience(statement) not in (EVERYBODY, NOBODY)


def private_cards(program: Program) -> set[Expr]:
    """The expressions that may hold a card which only some players saw, or which a secret choice picked or left."""
    nodes = list(walk(program.roots()))
    onward: dict[Expr, list[Expr]] = {}
    for param, args in program.passed().items():
        for arg in args:
            onward.setdefault(arg, []).append(param)
    for draw in program.every(Draw):
        onward.setdefault(draw.source, []).extend([draw.rest] if draw.seen_by == EVERYBODY else sets(draw))
    removed_from: dict[Expr, list[Expr]] = {}
    for e in nodes:
        for position, arg in enumerate(e.args):
            if e.op == "remove" and position == 1:
                removed_from.setdefault(arg, []).append(e)
            elif e.type.holds_cards and arg.type.holds_cards:
                onward.setdefault(arg, []).append(e)
    seen: list[Expr] = []
    picked: list[Expr] = []
    for statement in filter(is_for_some, program.statements()):
        if isinstance(statement, Draw):
            seen.append(statement.taken)
        elif isinstance(statement, Reveal) and statement.value.type.holds_cards:
            seen += [e for e in walk([statement.value]) if e.op == "var" and e.type.holds_cards]
        elif isinstance(statement, Choose) and statement.options.type.holds_cards:
            picked += [statement.result] if statement.how != "index" else _items_at(statement.result, nodes)
    by_choice = reached(picked, lambda e: [*onward.get(e, ()), *removed_from.get(e, ())])
    return by_choice | reached(seen, lambda e: onward.get(e, ()))


def _items_at(position: Expr, nodes: Sequence[Expr]) -> list[Expr]:
    """The cards and piles that are picked out by a position."""
    numbers, found = {position}, []
    for e in nodes:
        if not numbers.isdisjoint(e.args):
            if e.type.holds_cards:
                found.append(e)
            else:
                numbers.add(e)
    return found


def hidden_picks(program: Program, picks: Mapping[Draw | Roll, Expr]) -> set[Draw | Roll]:
    """The made-up picks that would give a secret away: hidden cards decide their options, or if or when they come."""
    users: dict[object, list[object]] = {}
    for secret, user in _flows(program, picks):
        users.setdefault(secret, []).append(user)
    roots: list[object] = [result for draw in program.every(Draw) if draw.seen_by == NOBODY for result in sets(draw)]
    while True:
        hidden = reached(roots, lambda part: users.get(part, ()))
        telling = {b for b in program.blocks if b in hidden and any(audience(s) and s not in picks for s in b.body)}
        between = [b for b in reached(telling, _onward) if telling & reached([b], _onward)]
        if not (more := [s for block in between for s in block.body if s in picks and s not in hidden]):
            return {pick for pick in picks if pick in hidden}
        roots += more


def _onward(block: Block) -> tuple[Block, ...]:
    return block.successors


def _flows(program: Program, picks: Mapping[Draw | Roll, Expr]) -> Iterator[tuple[object, object]]:
    """Each (a, b) where b is hidden if a is. A block stands for the fact that a play gets there."""
    yield from ((arg, e) for e in walk([*program.roots(), *picks.values()]) for arg in e.args)
    yield from ((draw.source, draw.rest) for draw in program.every(Draw))
    yield from ((arg, param) for param, args in program.passed().items() for arg in args)
    for block, jumps in program.jumps().items():
        for param, args in zip(block.params, zip(*[jump.args for _, jump in jumps], strict=True), strict=True):
            if len({*args} - {param}) > 1:
                yield from ((source, param) for source, _ in jumps)
    for block, sure in _sure_to_follow(program).items():
        if isinstance(branch := block.exit, Branch):
            between = reached(block.successors, _onward, sure) - sure
            yield from ((cause, other) for other in between for cause in (branch.condition, block))
        for pick in block.body:
            if isinstance(pick, Draw | Roll) and pick in picks:
                yield from [(block, pick), (picks[pick], pick), *((pick, result) for result in sets(pick))]


def _sure_to_follow(program: Program) -> dict[Block, set[Block]]:
    """For each block, those that every play goes through later, unless it fails a Check."""
    everything = set(program.blocks)
    later = dict.fromkeys(program.blocks, everything)
    settled = False
    while not settled:
        settled = True
        for block in reversed(program.blocks):
            if not any(isinstance(s, Check) and s.condition is FALSE for s in block.body):
                sure = reduce(operator.and_, [later[after] | {after} for after in block.successors] or [set()])
                settled, later[block] = settled and sure == later[block], sure
    return later
