"""What the players see of a statement. It is compared by value, and does not say which line showed it."""

from collections.abc import Callable, Hashable, Sequence

from deckodds.ir.expr import Expr
from deckodds.ir.program import NOBODY, Choose, Reveal, Statement, audience
from deckodds.ir.types import Type, Value
from deckodds.machine.packing import Packing


def is_seen(statement: Statement) -> bool:
    return audience(statement) != NOBODY


def on_show(statement: Statement) -> list[Expr]:
    """The operands that are seen. Of chance, only the result is."""
    if isinstance(statement, Choose):
        return [statement.options, statement.sizes] if statement.sizes else [statement.options]
    return [statement.value] if isinstance(statement, Reveal) else []


def sight(statement: Statement, packing: Packing) -> Callable[[Sequence[Value], Value], Hashable]:
    """From the values of `on_show` and the result of chance, with a card as a pile, to what is seen."""
    if not isinstance(statement, Choose | Reveal):
        sort = type(statement).__name__
        return lambda _, result: (sort, result)
    heading = (statement.player, statement.how) if isinstance(statement, Choose) else None
    if isinstance(statement, Choose) and statement.how == "subset":
        return lambda shown, _: (heading, *_subsets(shown[0], shown[1], packing))
    types = [e.type for e in on_show(statement)]
    if any(map(_needs_marks, types)):
        return lambda shown, _: (heading, *map(marked, shown, types))
    return lambda shown, _: (heading, *shown)


def _subsets(pile: int, sizes: Sequence[int], packing: Packing) -> tuple[int, frozenset[int]]:
    """Subsets of any size but 0 show the whole pile."""
    possible = frozenset(size for size in sizes if 0 <= size <= packing.size(pile))
    return pile * any(possible), possible


def _needs_marks(type: Type) -> bool:
    return type.sort in ("card", "pile") or type.role == "maybe" or any(map(_needs_marks, type.items))


def marked(value: Value, type: Type) -> Hashable:
    """A value in a form that can be compared with one of another type."""
    if type.role == "maybe":
        return marked(value[1], type.items[1]) if value[0] else None
    match type.sort:
        case "card" | "pile":
            return type.bare, value
        case "tuple":
            return tuple(map(marked, value, type.items))
        case "list":
            return tuple([marked(item, type.item) for item in value])
    return value  # type: ignore[no-any-return]
