"""Players, their choices and their goals."""

from functools import partial
from typing import Literal

from deckodds.errors import InputError
from deckodds.ir.build import FALSE, ONE, ZERO, at_most, integer, make
from deckodds.ir.expr import Expr, var
from deckodds.ir.program import EVERYBODY, Choose, Goal
from deckodds.ir.styles import USUAL_THINK, Style, style_of
from deckodds.ir.types import CARD, INT, PILE
from deckodds.language import expect, sequences
from deckodds.language.context import Compiler
from deckodds.language.filters import pile_of
from deckodds.language.iteration import as_seq, each
from deckodds.language.library.audiences import as_each, flag, only
from deckodds.language.library.ordering import in_sorted_order
from deckodds.language.library.play import happened, record
from deckodds.language.library.random_picks import How, at_random, show_pick
from deckodds.language.library.registry import OMITTED, PLAYER_METHODS, builtin
from deckodds.language.reductions import exists, packed
from deckodds.language.values import Lazy, Player, Range, Seq, Subsets, Value, is_a


@builtin('Player("name", plays="best", think=1000)')
def _player(c: Compiler, name: Value, /, *, plays: Value = OMITTED, think: Value = OMITTED) -> Value:
    text = expect.constant_text(c, name, "a player's name")
    style = style_of(
        "best" if plays is OMITTED else expect.constant(c, plays, "`plays`"),
        USUAL_THINK if think is OMITTED else expect.constant(c, think, "`think`"),
    )
    if text not in c.outline.players:
        c.outline.players.append(text)
    if c.outline.styles.setdefault(c.outline.players.index(text), style) != style:
        raise c.error(f'the player "{text}" must play in one way', "give each way to play its own name")
    c.check(make("not", happened(c, ("player", text))), f'there are two players named "{text}"')
    record(c, ("player", text))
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
    how: How,
    options: Expr,
    any_options: Expr,
    sizes: Expr | None = None,
) -> Expr:
    c.check(any_options, "there is nothing to choose from", hint="test for that first, or offer a way to pass")

    def choose(number: int) -> Expr:
        if c.outline.styles[number].plays == "random":
            c.outline.pickers.add(number)
            picked = at_random(c, number, how, options, sizes, secret)
            if how == "index":
                show_pick(c, number, options, picked, secret)
            return picked
        size = sizes.data[0] if sizes and sizes.known and len(sizes.data) == 1 else None
        result = var({"index": INT, "card": CARD, "subset": PILE}[how], "choice", size)
        known = c.describer.knowledge(c)
        seen_by = only(c, 1 << number) if secret else EVERYBODY
        c.emit(Choose(result, number, how, options, sizes, c.place, tuple(known.values()), tuple(known), seen_by))
        c.outline.first_choices.setdefault(number, c.place)
        record(c, ("chose",))
        record(c, ("chose", number))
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
        record(c, ("goal", number))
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


def styles_in_play(c: Compiler) -> dict[int, Style]:
    """As `Program.styles`."""
    outline = c.outline
    by_way = {outline.styles[number].plays: number for number in reversed(outline.first_choices)}
    if len(by_way) > 1:
        best, search = (outline.players[by_way[way]] for way in ("best", "search"))
        message = f"{best} plays best and {search} searches, and those cannot be in one game"
        hint = f'give {best} plays="search" too, or give either plays="random"'
        raise InputError(message, outline.first_choices[by_way["search"]], hint, code="mistake")
    choosers = sorted({*outline.first_choices, *outline.pickers})
    return {number: outline.styles[number] for number in choosers if outline.styles[number].plays != "best"}
