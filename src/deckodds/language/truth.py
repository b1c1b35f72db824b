"""Whether a value counts as true."""

from deckodds.ir.build import FALSE, TRUE, ZERO, make
from deckodds.ir.expr import Expr
from deckodds.ir.types import BOOL
from deckodds.language import expect, sequences
from deckodds.language.context import Compiler
from deckodds.language.shapes import flat, nought
from deckodds.language.values import Compound, Dict, Maybe, Player, Range, Seq, Value, describe, is_a


def truth(c: Compiler, value: Value) -> Expr:
    match found := c.heap.read(value):
        case Expr(type=type) if type == BOOL:
            return found
        case None:
            return FALSE
        case Maybe():
            return make("and", found.present, truth(c, found.value))
        case Expr() if is_a(found, "int", "ratio", "text"):
            return make("not", make("eq", found, nought(found.type)))
        case Seq(flavor="column"):
            raise c.error("a column is not true or false", "write `any(...)`, `all(...)` or `len(...) > 0`")
        case Seq() | Range():
            return make("lt", ZERO, sequences.length(found))
        case Compound() if holds := found.truth(c):
            return holds
        case Dict():
            return TRUE if found.keys else FALSE
    if expect.is_pile(found):
        return make("lt", ZERO, make("size", flat(found)))
    if is_a(found, "card") or isinstance(found, Player):
        return TRUE
    raise c.error(f"{describe(found)} is not true or false", "compare it with something, or call it")
