"""`+ - * / // % **`, on numbers, texts, lists and piles."""

import ast
from collections.abc import Callable
from typing import cast

from deckodds.errors import LimitError
from deckodds.ir.build import ONE, ZERO, at_most, integer, make, subtract
from deckodds.ir.expr import Expr, const
from deckodds.ir.meaning import LARGEST_NUMBER_BITS
from deckodds.ir.types import INT, RATIO, TEXT, Type, Value as Constant
from deckodds.language import expect, sequences
from deckodds.language.context import Compiler
from deckodds.language.drawing import united, within
from deckodds.language.shapes import join, widen
from deckodds.language.values import Seq, Value, describe, is_a, is_number, refs_in
from deckodds.spelling import refuse_missing_bare

LARGEST_PILE = 1_000_000
_LONGEST_TEXT = 100_000
_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**"}
_OPS = {"+": "add", "*": "mul", "/": "div", "//": "floordiv", "%": "mod"}


def operate(c: Compiler, operator: ast.operator, left: Value, right: Value) -> Value:
    sign = _SIGNS[type(operator)]
    a, b = expect.content(c, left), expect.content(c, right)
    if isinstance(a, Expr) and isinstance(b, Expr) and is_number(a) and is_number(b):
        return _bounded(c, _numbers(c, sign, widen(a, INT), widen(b, INT)))
    if sign == "*" and is_number(a):
        a, b = b, a
    if (expect.is_pile(a) or is_a(a, "card")) and (piled := _piles(c, sign, a, b)):
        return c.new(limited(c, piled))
    if isinstance(a, Seq) and (listed := _sequences(c, sign, a, b)):
        return sequences.value_of(c, listed)
    if isinstance(a, Expr) and isinstance(b, Expr) and sign == "+" and is_a(a, "text") and is_a(b, "text"):
        return on_texts(c, "a text that is joined", TEXT, str.__add__, a, b)
    raise c.error(f"`{sign}` does not work on {describe(a)} and {describe(b)}", _hint(a, b))


def _hint(*operands: Value) -> str | None:
    if any(isinstance(operand, Seq) and operand.flavor == "column" for operand in operands):
        return "a column holds one value for each card: `sum(...)` adds them up, and `(a + b).rank` covers two piles"
    if any(is_a(operand, "card") for operand in operands):
        return "for a card's number, use an attribute such as `card.rank` or `card.value`"
    return "`len(pile)` is the number of cards" if any(map(expect.is_pile, operands)) else None


def _numbers(c: Compiler, sign: str, a: Expr, b: Expr) -> Expr:
    if sign == "**":
        exponent = expect.whole(c, b, "an exponent")
        c.check(
            at_most(ZERO, exponent),
            "an exponent cannot be negative, and this is ",
            exponent,
            hint="divide instead",
            code="declined",
        )
        return make("pow", a, exponent)
    type = RATIO if sign == "/" else join(a.type, b.type)
    if sign in ("/", "//", "%"):
        c.check(make("not", make("eq", b, widen(ZERO, b.type))), "division by zero", hint="test the divisor first")
    a, b = widen(a, type), widen(b, type)
    return subtract(a, b) if sign == "-" else make(_OPS[sign], a, b)


def _bounded(c: Compiler, number: Expr) -> Expr:
    for part in (number, *number.args[-1:]):
        size = max(abs(part.data.numerator), part.data.denominator) if part.known and is_number(part) else 0
        if size.bit_length() > LARGEST_NUMBER_BITS:
            raise LimitError(f"this number has more than {LARGEST_NUMBER_BITS:,} binary digits", c.place)
    return number


def limited(c: Compiler, cards: Expr) -> Expr:
    if cards.known:
        c.step(len(cards.data) // 100)
        if sum(copies for _, copies in cards.data) > LARGEST_PILE:
            raise LimitError(f"a pile can have at most {LARGEST_PILE:,} cards", c.place)
    return cards


def _piles(c: Compiler, sign: str, a: Value, b: Value) -> Expr | None:
    cards = expect.cards(c, a, "this")
    if sign == "+" and not is_number(b):
        return united(c, cards, expect.cards(c, b, "what is added to a pile"))
    if sign == "-" and not is_number(b) and expect.is_pile(a):
        return without(c, cards, expect.cards(c, b, "what is taken from a pile"))
    if sign == "*" and is_number(b) and expect.is_pile(a):
        return copies_of(c, cards, b)
    return None


def copies_of(c: Compiler, cards: Expr, copies: Value) -> Expr:
    count = expect.whole(c, copies, "the number of copies", "bad count")
    c.check(
        at_most(ZERO, count),
        "there cannot be ",
        count,
        " copies of a card",
        hint="a count is 0 or more",
        code="bad count",
    )
    return cards if count is ONE else make("times", cards, count)


def without(c: Compiler, cards: Expr, part: Expr) -> Expr:
    """What is left when these cards are taken out. It is an error if they are not there."""
    if part.known:
        for kind, wanted in part.data:
            table = tuple(map(int, c.universe.only(kind)))
            held, name = make("tally", cards, data=table), c.universe.cards[kind].name
            c.step(len(table) // 100)
            if held is ZERO and name in c.universe.bare_names:
                refuse_missing_bare(name, c.universe.kinds, c.universe.bare_names[name])
            c.check(
                at_most(integer(wanted), held),
                f'cannot take {wanted} "{name}" from a pile that holds ',
                held,
                code="runs out",
            )
    elif not within(c, part, cards):
        wanted, held = make("size", part), make("size", cards)
        message = "cannot take these ", wanted, " from a pile of ", held, ": it lacks one or more of them"
        hint = "cards that were drawn have left their pile already"
        c.check(make("contains", cards, part), *message, hint=hint, code="runs out")
    return make("remove", cards, part)


def _sequences(c: Compiler, sign: str, a: Seq, b: Value) -> Seq | None:
    if a.flavor in ("column", "set"):
        return None
    if sign == "+" and isinstance(b, Seq) and b.flavor == a.flavor:
        return sequences.concat(c, a, b)
    if sign == "*" and is_number(b):
        if any(not c.heap.is_list(ref.cells[0]) for ref in refs_in(a)):
            raise c.error("`*` would put one and the same pile in every place", "write `[Pile() for _ in range(n)]`")
        return sequences.repeated(c, a, expect.whole(c, b, "the number of repeats", "bad count"))
    return None


def on_texts(c: Compiler, what: str, type: Type, function: Callable[..., Constant], *texts: Expr) -> Expr:
    """A function of texts that are constant, or attributes of one card."""
    unknown = [text for text in texts if not text.known]
    if any(text.op != "lookup" or text.args != unknown[0].args for text in unknown):
        if not c.language.tabled:
            raise expect.not_constant(c, what)
        return cast(Expr, c.language.tabled(c, what, function, *texts))
    kinds = len(unknown[0].data) if unknown else 1
    table = tuple(map(function, *[[text.data] * kinds if text.known else text.data for text in texts]))
    if type == TEXT:
        if max(map(len, table)) > _LONGEST_TEXT:
            raise LimitError(f"a text can have at most {_LONGEST_TEXT:,} characters", c.place)
        for entry in table:
            c.text(entry)
    return make("lookup", *unknown[0].args, data=table, type=type) if unknown else const(table[0], type)
