"""Dice that are rolled together, as a pile."""

from functools import partial

from deckodds.cards import Card
from deckodds.errors import LimitError
from deckodds.ir.build import EMPTY, FALSE, ZERO, at_most, integer, make
from deckodds.ir.expr import Expr
from deckodds.ir.program import Audience
from deckodds.language import expect
from deckodds.language.context import Compiler
from deckodds.language.drawing import in_parts, split
from deckodds.language.iteration import for_each
from deckodds.language.library.audiences import before, flag
from deckodds.language.library.making import MOST_KINDS, pile_holding
from deckodds.language.library.registry import OMITTED, builtin
from deckodds.language.shapes import flat
from deckodds.language.values import Range, Value

_SIX = integer(6)


@builtin("dice(5, sides=6)")
def _dice(
    c: Compiler, count: Value, /, sides: Value = _SIX, *, face_down: Value = FALSE, seen_by: Value = OMITTED
) -> Value:
    c.permit("roll")
    number = expect.whole(c, count, "the number of dice", "bad count")
    c.check(at_most(ZERO, number), "the number of dice cannot be ", number, code="bad count")
    faces = _faces(c, sides)
    hidden, roll_all = flag(c, "face_down", face_down), partial(_rolled, c, faces, number)
    return c.new(before(c, seen_by, lambda audience: in_parts(c, audience, roll_all), face_down=hidden))


def _faces(c: Compiler, sides: Value) -> Expr:
    what = "the number of sides"
    number = expect.constant(c, expect.whole(c, sides, what, "bad count"), what)
    c.check(at_most(integer(1), integer(number)), "a die needs at least one side, not ", integer(number))
    if number > MOST_KINDS:
        raise LimitError(f"dice in a pile can have at most {MOST_KINDS:,} sides", c.place, "use `roll(sides)`")
    return pile_holding(c, {Card.of(str(face), {"value": face}): 1 for face in range(1, number + 1)})


def _rolled(c: Compiler, faces: Expr, count: Expr, seen_by: Audience) -> Expr:
    def roll_one(_: Value) -> None:
        face, _ = split(c, faces, None, seen_by)
        c.names[frame, "rolled"] = make("union", flat(c.names[frame, "rolled"]), make("single", face))

    with c.frame() as frame:
        c.names[frame, "rolled"] = EMPTY
        for_each(c, Range(ZERO, count, 1), roll_one)
        return flat(c.names[frame, "rolled"])
