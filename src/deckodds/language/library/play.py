"""Dice, questions, players and their choices."""

from collections.abc import Hashable
from functools import partial
from typing import Literal, cast

from deckodds.ir.build import FALSE, ONE, TRUE, ZERO, at_most, integer, make
from deckodds.ir.expr import Expr, var
from deckodds.ir.program import EVERYBODY, Ask, Audience, Choose, Flip, Given, Goal, Reveal, Roll
from deckodds.ir.types import BOOL, CARD, INT, PILE, RATIO
from deckodds.language import expect, sequences
from deckodds.language.access import attribute
from deckodds.language.context import Compiler
from deckodds.language.filters import pile_of
from deckodds.language.iteration import as_seq, each
from deckodds.language.library.audiences import as_each, before, flag, only
from deckodds.language.library.ordering import in_sorted_order
from deckodds.language.library.registry import OMITTED, PLAYER_METHODS, builtin
from deckodds.language.reductions import exists, packed
from deckodds.language.shapes import widen
from deckodds.language.truth import truth
from deckodds.language.values import (
    Compound,
    Lazy,
    Maybe,
    Partial,
    Player,
    Poker,
    Range,
    Seq,
    Subsets,
    Value,
    describe,
    is_a,
)


def happened(c: Compiler, event: Hashable) -> Expr:
    """Whether the event has been recorded in this play. Events are variables that the model cannot name."""
    record = c.names.get((0, event))
    return FALSE if record is None else record.defined if isinstance(record, Partial) else TRUE


def _record(c: Compiler, event: Hashable) -> None:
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
    _record(c, ("asked", text))
    answer = _answer(c, value)
    shape = c.heap.shape(answer)
    ask = Ask(c.outline.labels.setdefault(text, len(c.outline.labels)), c.heap.pack(answer, shape), c.place)
    c.outline.asked[ask] = shape
    c.emit(ask)


def _answer(c: Compiler, value: Value) -> Value:
    """A card is answered by its name, and a pile by its sorted names."""
    match found := c.read(value):
        case Maybe():
            return Maybe(found.present, _answer(c, found.value))
        case Seq() | Range():
            seq = sequences.ordered(c, as_seq(c, found, "this"), "asked")
            seq = Seq("list", seq.items, seq.shape) if seq.flavor == "set" else seq
            if isinstance(seq.items, Expr) and not seq.shape.holds_cards and not seq.shape.role and not seq.shape.items:
                return seq
            return each(c, seq, lambda item: _answer(c, item))
        case Player():
            return sequences.item_at(c, Seq("list", tuple(map(c.text, c.outline.players))), found.number)
        case Compound() if (stand_in := found.answer(c)) is not None:
            return _answer(c, stand_in)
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


@builtin('Player("name")')
def _player(c: Compiler, name: Value, /) -> Value:
    text = expect.constant_text(c, name, "a player's name")
    if text not in c.outline.players:
        c.outline.players.append(text)
    c.check(make("not", happened(c, ("player", text))), f'there are two players named "{text}"')
    _record(c, ("player", text))
    return Player(integer(c.outline.players.index(text)))


@builtin("subsets(pile, size=2)")
def _subsets(c: Compiler, pile: Value, /, size: Value = None) -> Value:
    cards = expect.cards(c, pile, "what `subsets` takes")
    held = make("size", cards)
    if size is None:
        return Subsets(cards, make("range", ZERO, make("add", held, ONE)))
    found = expect.content(c, size)
    sizes = as_seq(c, found, "`size`") if isinstance(found, Seq | Range) else Seq("list", (found,))
    wanted, _ = packed(c, each(c, sizes, lambda one: expect.whole(c, one, "`size`")))
    return Subsets(cards, make("sort", wanted))


@builtin("choose(options, secret=True)", PLAYER_METHODS)
def _choose(c: Compiler, player: Player, options: Value, /, *, secret: Value = FALSE) -> Value:
    c.permit("choose")
    chosen = partial(_chosen, c, player, flag(c, "secret", secret))
    found = expect.content(c, options)
    if isinstance(found, Lazy) and found.kind == "combinations of a pile":
        found = _subsets(c, found.source, found.detail)
    if isinstance(found, Subsets):
        held = make("size", found.cards)
        fits = exists(c, Seq("list", found.sizes), lambda size: _fits(expect.whole(c, size, "`size`"), held))
        return c.new(chosen("subset", found.cards, fits, found.sizes))
    if is_a(found, "text"):
        raise expect.wrong(c, "the options", "a list", found)
    seq = as_seq(c, found, "the options")
    if seq.flavor == "column" and seq.shape == CARD:
        cards = pile_of(c, seq)
        return chosen("card", cards, make("lt", ZERO, make("size", cards)))
    if seq.flavor == "column":
        seq = in_sorted_order(c, seq)
    c.held.append(seq)
    offered = c.heap.pack(seq, c.heap.shape(seq))
    return sequences.item_at(c, seq, chosen("index", offered, make("lt", ZERO, sequences.length(seq))))


def _fits(size: Expr, held: Expr) -> Expr:
    return make("and", at_most(ZERO, size), at_most(size, held))


def _chosen(
    c: Compiler,
    player: Player,
    secret: bool,
    how: Literal["index", "card", "subset"],
    options: Expr,
    any_options: Expr,
    sizes: Expr | None = None,
) -> Expr:
    c.check(any_options, "there is nothing to choose from", hint="test for that first, or offer a way to pass")

    def choose(number: int) -> Expr:
        size = sizes.data[0] if sizes and sizes.known and len(sizes.data) == 1 else None
        result = var({"index": INT, "card": CARD, "subset": PILE}[how], "choice", size)
        known = c.describer.knowledge(c)
        seen_by = only(c, 1 << number) if secret else EVERYBODY
        c.emit(Choose(result, number, how, options, sizes, c.place, tuple(known.values()), tuple(known), seen_by))
        c.outline.first_choices.setdefault(number, c.place)
        _record(c, ("chose",))
        _record(c, ("chose", number))
        return result

    result = as_each(c, player, choose)
    assert isinstance(result, Expr)
    if how != "index":
        c.origins[result if how == "subset" else make("single", result)] = options, None
    return result


def _goal(c: Compiler, player: Player, value: Value, sign: Literal[1, -1]) -> None:
    payoff = expect.number(c, value, "a goal")

    def state(number: int) -> None:
        c.check(make("not", happened(c, ("goal", number))), f"{c.outline.players[number]} states two goals in one play")
        _record(c, ("goal", number))
        c.emit(Goal(number, payoff, sign, c.place))

    as_each(c, player, state)


@builtin("maximize(value)", PLAYER_METHODS)
def _maximize(c: Compiler, player: Player, value: Value, /) -> None:
    _goal(c, player, value, 1)


@builtin("minimize(value)", PLAYER_METHODS)
def _minimize(c: Compiler, player: Player, value: Value, /) -> None:
    _goal(c, player, value, -1)


def require_goals(c: Compiler) -> None:
    """At the end of a play, everybody who chose must have had a goal."""
    for number, place in c.outline.first_choices.items():
        settled = make("or", make("not", happened(c, ("chose", number))), happened(c, ("goal", number)))
        message = f'player "{c.outline.players[number]}" chooses, but states no goal in that play'
        c.check(settled, message, hint="call the player's `maximize(...)` or `minimize(...)` once", place=place)
