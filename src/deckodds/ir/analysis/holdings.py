"""Which kinds of card each value may hold. A set of kinds is an integer with one bit for each."""

from collections.abc import Iterable, Sequence

from deckodds.ir.expr import Expr
from deckodds.ir.program import Program, reads, sets
from deckodds.ir.types import Type, Value


def kinds_in(value: Value, type: Type) -> set[int]:
    """The kinds that a constant holds."""
    match type.sort:
        case "card":
            return {value}
        case "pile":
            return {kind for kind, _ in value}
        case "list":
            return {kind for item in value for kind in kinds_in(item, type.item)}
        case "tuple":
            return set().union(*map(kinds_in, value, type.items))
    return set()


def bits(kinds: Iterable[int]) -> int:
    return sum(1 << kind for kind in kinds)


def holdings(program: Program, nodes: Sequence[Expr]) -> dict[Expr, int]:
    """For each of the program's expressions that holds cards, at least the kinds that it holds in some play."""
    feeds: dict[Expr, list[Expr]] = {}
    held: dict[Expr, int] = {}
    for source, target in _flows(program, nodes):
        feeds.setdefault(source, []).append(target)
    for e in nodes:
        if e.type.holds_cards:
            held[e] = bits(kinds_in(e.data, e.type)) if e.known else 0
    kept = {e: bits(kind for kind, keep in enumerate(e.data) if keep) for e in nodes if e.op == "keep"}
    stack = [e for e in held if e.known]
    while stack:
        source = stack.pop()
        for target in feeds.get(source, ()):
            if gained := held[source] & kept.get(target, -1) & ~held.get(target, 0):
                held[target] = held.get(target, 0) | gained
                stack.append(target)
    return held


def _flows(program: Program, nodes: Sequence[Expr]) -> Iterable[tuple[Expr, Expr]]:
    """Each (from, to) along which cards can move."""
    for e in nodes:
        if e.op == "each":
            yield e.args[0], e.args[1]
            yield e.args[2], e
        elif e.type.holds_cards:
            yield from ((arg, e) for arg in (e.args[:1] if e.op == "remove" else e.args))
    for statement in program.statements():
        for result in sets(statement):
            if result.type.holds_cards:
                yield from ((source, result) for source in reads(statement))
    yield from ((arg, param) for param, args in program.passed().items() for arg in args)
