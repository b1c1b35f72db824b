"""Dice, questions, and what is revealed."""

from collections.abc import Hashable
from typing import cast

from deckodds.ir.build import FALSE, ONE, TRUE, ZERO, at_most, make
from deckodds.ir.expr import Expr, var
from deckodds.ir.program import Ask, Audience, Flip, Given, Reveal, Roll
from deckodds.ir.types import BOOL, INT, RATIO
from deckodds.language import expect, sequences
from deckodds.language.access import attribute
from deckodds.language.context import Compiler
from deckodds.language.iteration import as_seq, each
from deckodds.language.library.audiences import before
from deckodds.language.library.registry import OMITTED, builtin
from deckodds.language.reductions import packed
from deckodds.language.shapes import widen
from deckodds.language.truth import truth
from deckodds.language.values import Compound, Maybe, Partial, Player, Poker, Range, Seq, Value, describe, is_a


def happened(c: Compiler, event: Hashable) -> Expr:
    """Whether the event has been recorded in this play. Events are variables that the model cannot name."""
    record = c.names.get((0, event))
    return FALSE if record is None else record.defined if isinstance(record, Partial) else TRUE


def record(c: Compiler, event: Hashable) -> None:
    c.names[0, event] = TRUE


@builtin("roll(sides)")
def roll(c: Compiler, sides: Value, /, *, seen_by: Value = OMITTED) -> Expr:
    count = expect.whole(c, sides, "the number of sides", "bad count")
    c.check(at_most(ONE, count), "a die needs at least one side, not ", count)

    def rolled(audience: Audience) -> Expr:
        c.emit(Roll(result := var(INT, "roll"), count, c.place, audience))
        return result

    result = cast(Expr, before(c, seen_by, rolled))
    c.outline.sides[result] = count
    return result


@builtin("chance(1 / 3)")
def chance(c: Compiler, probability: Value, /, *, seen_by: Value = OMITTED) -> Expr:
    share = widen(expect.number(c, probability, "a chance"), RATIO)
    within = make("and", at_most(widen(ZERO, RATIO), share), at_most(share, widen(ONE, RATIO)))
    c.check(within, "a chance must be from 0 to 1, not ", share, hint="for 30%, write `0.3`")

    def flipped(audience: Audience) -> Expr:
        c.emit(Flip(result := var(BOOL, "chance"), share, c.place, audience))
        return result

    return cast(Expr, before(c, seen_by, flipped))


@builtin('ask("label", value)')
def _ask(c: Compiler, label: Value, value: Value, /) -> None:
    text = expect.constant_text(c, label, "a question's label")
    c.permit("ask")
    hint = 'in a loop, give each its own label, as in f"turn {turn}"'
    c.check(make("not", happened(c, ("asked", text))), f'"{text}" is asked twice in one play', hint=hint)
    record(c, ("asked", text))
    answer = as_answer(c, value)
    shape = c.heap.shape(answer)
    ask = Ask(c.outline.labels.setdefault(text, len(c.outline.labels)), c.heap.pack(answer, shape), c.place)
    c.outline.asked[ask] = shape
    c.emit(ask)


def as_answer(c: Compiler, value: Value) -> Value:
    """A card is answered by its name, and a pile by its sorted names."""
    match found := c.read(value):
        case Maybe():
            return Maybe(found.present, as_answer(c, found.value))
        case Seq() | Range():
            seq = sequences.ordered(c, as_seq(c, found, "this"), "asked")
            seq = Seq("list", seq.items, seq.shape) if seq.flavor == "set" else seq
            if isinstance(seq.items, Expr) and not seq.shape.holds_cards and not seq.shape.role and not seq.shape.items:
                return seq
            return each(c, seq, lambda item: as_answer(c, item))
        case Player():
            return sequences.item_at(c, Seq("list", tuple(map(c.text, c.outline.players))), found.number)
        case Compound() if (stand_in := found.answer(c)) is not None:
            return as_answer(c, stand_in)
        case Poker():
            raise c.error("a poker hand cannot be asked", "ask its `.category`, or compare it with another")
    if is_a(found, "card"):
        return attribute(c, found, "name")
    if expect.is_pile(found):
        names = attribute(c, found, "name")
        assert isinstance(names, Seq)
        return Seq("list", names.items, names.shape)
    if found is not None and not isinstance(found, Expr):
        raise c.error(f"{describe(found)} cannot be asked", "ask a number, boolean, text, card, pile, list or tuple")
    return found


@builtin("given(condition)")
def _given(c: Compiler, condition: Value, /) -> None:
    holds = truth(c, condition)
    hint = "put the `ask` under an `if` instead"
    c.check(make("not", happened(c, ("chose",))), "`given` cannot follow a choice", hint=hint)
    c.emit(Given(holds, c.place))
    c.certain = False


@builtin("reveal(value, to=player)")
def _reveal(c: Compiler, value: Value, /, *, to: Value = OMITTED) -> None:
    shown = _shown(c, value)
    before(c, to, lambda audience: c.emit(Reveal(shown, c.place, audience)), "to")
    c.describer.revealed(c, value)


def _shown(c: Compiler, value: Value) -> Expr:
    found = c.read(value)
    if isinstance(found, Seq) and found.flavor == "column":
        items, shape = packed(c, found)
        if shape.holds_cards:
            sequences.ordered(c, found, "shown")
        return make("sort", items)
    return c.heap.pack(found, c.heap.shape(found))
