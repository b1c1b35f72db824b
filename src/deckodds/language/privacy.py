"""What the rules of private hands ask of a whole compiled model."""

from collections.abc import Container
from dataclasses import replace

from deckodds.errors import InputError
from deckodds.ir.analysis.sight import is_for_some, private_cards
from deckodds.ir.expr import Expr
from deckodds.ir.program import EVERYBODY, NOBODY, Draw, Flip, Program, Reveal, Roll, Statement

_WITHOUT_SHOWING = (
    "to read the cards without showing them, use a column, a comprehension or a sorted list, "
    "as in `for card in sorted(hand, key=lambda card: card.name):`"
)


def settle_audiences(program: Program, gone_through: Container[Expr]) -> None:
    """Changes the program in place. `gone_through` has each card that a loop over a pile draws."""
    if not any(map(is_for_some, program.statements())):
        return
    if has_choices := program.has_choices:
        private = private_cards(program)
        for draw in program.every(Draw):
            if draw.taken in gone_through and draw.source in private:
                message = "going through a pile draws its cards face up, and this one may hold a private card"
                raise InputError(message, draw.place, _WITHOUT_SHOWING, code="mistake")
    for block in program.blocks:
        block.body = list(map(_without_made_up_sight if has_choices else _face_up, block.body))


def _without_made_up_sight(statement: Statement) -> Statement:
    return replace(statement, seen_by=NOBODY) if isinstance(statement, Draw | Roll) and statement.made_up else statement


def _face_up(statement: Statement) -> Statement:
    if isinstance(statement, Draw | Roll | Flip | Reveal) and is_for_some(statement):
        return replace(statement, seen_by=EVERYBODY)
    return statement
