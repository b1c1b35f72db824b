"""The picks of a random player, as chance. The others see of them what they would see of a choice."""

import math
from functools import partial
from typing import Literal, TypeAlias

from deckodds.ir.build import ONE, TRUE, ZERO, at_most, bundle, integer, make, subtract
from deckodds.ir.expr import Expr, const, var
from deckodds.ir.program import EVERYBODY, NOBODY, Draw, Reveal, Roll
from deckodds.ir.types import CARD, INT, PILE, list_of
from deckodds.language.context import Compiler
from deckodds.language.library.audiences import only

How: TypeAlias = Literal["index", "card", "subset"]
_LARGEST_PILE = 60
"""Of which subsets of several sizes are picked. A larger one has more than a 64-bit die has sides."""


def at_random(c: Compiler, player: int, how: How, options: Expr, sizes: Expr | None, secret: bool) -> Expr:
    """What `Choose.result` would be."""
    if secret:  # It tells nothing, and keeps the rules of private hands where this pick is the only secret.
        c.emit(Reveal(integer(player), c.place, only(c, 1 << player)))
    if c.universe.has_face_down():
        c.emit(Reveal(bundle(integer(player)) if c.universe.is_private else bundle(integer(player), options), c.place))
    if how == "index":
        is_fixed = options.type.sort == "tuple"
        return subtract(_rolled(c, integer(len(options.type.items)) if is_fixed else make("length", options)), ONE)
    count = ONE if sizes is None else _size(c, options, sizes)
    taken = var(CARD if how == "card" else PILE, "pick", count.data if count.known and how == "subset" else None)
    c.emit(Draw(taken, var(PILE, "rest"), options, count, c.place, NOBODY if secret else EVERYBODY))
    c.describer.picked(c, player, taken)
    return taken


def show_pick(c: Compiler, player: int, options: Expr, position: Expr, secret: bool) -> None:
    """Of a list, the item is seen and not its position."""
    if options.type.sort == "list":
        c.describer.picked(c, player, item := make("index", options, position))
        if c.universe.has_face_down() and not secret:
            c.emit(Reveal(item, c.place))
        return
    for n in range(len(options.type.items)):
        item = make("field", options, data=n)
        is_picked = make("eq", position, integer(n))
        if c.universe.has_face_down() and not secret:
            c.branch(is_picked, partial(c.emit, Reveal(item, c.place)), lambda: None)
        c.describer.picked(c, player, item, is_picked)


def _rolled(c: Compiler, sides: Expr) -> Expr:
    seen_by = NOBODY if c.universe.has_face_down() else EVERYBODY
    c.emit(Roll(result := var(INT, "pick"), sides, c.place, seen_by, made_up=True))
    return result


def _size(c: Compiler, pile: Expr, sizes: Expr) -> Expr:
    """Each size is as likely as it has selections."""
    if sizes.known and len(set(sizes.data)) == 1:
        return integer(sizes.data[0])
    held, size, other, last = make("size", pile), var(INT), var(INT), var(INT)
    message = f"a random player picks subsets of several sizes from at most {_LARGEST_PILE} cards, not "
    c.check(at_most(held, integer(_LARGEST_PILE)), message, held, hint="give one `size`")
    pascal = tuple(tuple(math.comb(n, k) for k in range(n + 1)) for n in range(_LARGEST_PILE + 1))
    ways, every = make("index", const(pascal, list_of(list_of(INT))), held), make("range", ZERO, make("add", held, ONE))
    is_allowed = make("lt", ZERO, make("length", make("each", sizes, other, other, make("eq", other, size))))
    weights = make("each", every, size, make("select", is_allowed, make("index", ways, size), ZERO), TRUE)
    number = _rolled(c, make("total", weights))
    up_to_last = make("total", make("slice", weights, ZERO, make("add", last, ONE)))
    return make("length", make("each", every, last, last, make("lt", up_to_last, number)))
