"""The options of a choice among the subsets of a pile that pass a test, each listed once.

Going through `subsets(pile)` gives a pile as often as its cards can be picked. A chooser gains nothing from repeats,
and ties go to the first option, so the different piles are counted off instead: a number has a digit for each kind.
"""

from deckodds.ir.build import EMPTY, ONE, TRUE, ZERO, make, substitute, subtract
from deckodds.ir.expr import Expr, const, var
from deckodds.ir.types import INT, PILE
from deckodds.language.context import Compiler
from deckodds.language.drawing import ceiling

_MOST_KINDS = 20


def different_subsets(c: Compiler, piles: Expr) -> Expr | None:
    """The different ones of these piles, by size and then by names, if they are some of the subsets of one pile."""
    source, some, condition = piles, var(PILE), TRUE
    if piles.op == "each" and piles.args[1] is piles.args[2]:
        source, some, _, condition = piles.args
    cards = c.outline.every_subset.get(source)
    if cards is None or c.universe.has_face_down():  # repeats could tell a player what the pile holds
        return None
    held = (ceiling(c, cards) or c.universe.every_card()).data
    by_name = {c.universe.cards[kind].name: kind for kind, _ in held}
    if len(by_name) < len(held) or len(held) > _MOST_KINDS:
        return None
    kinds = [by_name[name] for name in sorted(by_name, reverse=True)]
    number, key = var(INT), var(INT)
    pile, total = _numbered(c, cards, kinds, number)
    last = subtract(total, ONE)
    place = make("add", make("mul", make("size", pile), total), subtract(last, number))
    keys = make("each", make("range", ZERO, total), number, place, substitute(condition, {some: pile}))
    placed, _ = _numbered(c, cards, kinds, subtract(last, make("mod", key, total)))
    return make("each", make("sort", keys), key, placed, TRUE)


def _numbered(c: Compiler, cards: Expr, kinds: list[int], number: Expr) -> tuple[Expr, Expr]:
    """The subset with this number, whose lowest digit is its copies of the first kind; and how many there are."""
    parts, total = [EMPTY], ONE
    for kind in kinds:
        base = make("add", make("tally", cards, data=tuple(map(int, c.universe.only(kind)))), ONE)
        parts.append(make("times", const(((kind, 1),), PILE), make("mod", number, base)))
        number, total = make("floordiv", number, base), make("mul", total, base)
    return make("union", *parts), total
