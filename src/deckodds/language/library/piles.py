"""The methods of a pile."""

import ast
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from deckodds.ir.build import EMPTY, FALSE, ONE, ZERO, at_most, integer, make, subtract
from deckodds.ir.expr import Expr
from deckodds.ir.program import EVERYBODY, Audience
from deckodds.ir.types import INT, list_of
from deckodds.language import expect, sequences
from deckodds.language.arithmetic import without
from deckodds.language.context import Compiler
from deckodds.language.drawing import draw_card, draw_cards, in_parts, layers_of, only_card, split, stacked, united
from deckodds.language.filters import Filter
from deckodds.language.iteration import for_each
from deckodds.language.library.audiences import before, entries, flag
from deckodds.language.library.registry import OMITTED, PILE_METHODS, builtin
from deckodds.language.shapes import flat
from deckodds.language.values import Range, Ref, Seq, Value, is_a

_CHANGING = ("draw", "draw_up_to", "deal", "take", "shuffle_in", "put_on_top", "put_on_bottom")


def refuse_lost_change(c: Compiler, node: ast.Attribute) -> None:
    """`deck.where(...).draw()` would leave `deck` as it was. `standard().where(...).draw()` loses nothing."""
    source = node.value
    while isinstance(source, ast.Call) and isinstance(source.func, ast.Attribute) and source.func.attr == "where":
        source = source.func.value
    if node.attr in _CHANGING and source is not node.value and isinstance(source, ast.Name | ast.Subscript):
        pile = ast.unparse(source)
        hint = f'write `{pile}.draw(suit="hearts")` with your filter, or `{pile}.copy().where(...)` to leave it alone'
        raise c.error(f"`where` makes a new pile, so this `{node.attr}` would change nothing in `{pile}`", hint)


def _all(c: Compiler, pile: Value) -> Expr:
    return flat(c.read(pile))


@builtin('count("Land", cost=[1, 2])', PILE_METHODS)
def _count(c: Compiler, pile: Ref, /, *wanted: Value, **attributes: Value) -> Value:
    return Filter(c, wanted, attributes).count(_all(c, pile))


@builtin('where("Land", cost=[1, 2])', PILE_METHODS)
def _where(c: Compiler, pile: Ref, /, *wanted: Value, **attributes: Value) -> Value:
    return c.new(Filter(c, wanted, attributes).apply(_all(c, pile)))


@builtin("copy()", PILE_METHODS)
def _copy(c: Compiler, pile: Ref, /) -> Value:
    return c.new(_all(c, pile))


def _drawing(c: Compiler, pile: Ref, keywords: dict[str, Value]) -> "_Drawing":
    c.permit("draw")
    face_down, from_bottom = (flag(c, name, keywords.pop(name, FALSE)) for name in ("face_down", "from_bottom"))
    refill, wanted = keywords.pop("refill", None), keywords.pop("where", None)
    if refill is not None and not expect.is_pile(expect.content(c, refill)):
        raise expect.wrong(c, "`refill`", "a pile", refill)
    matching = Filter(c, [] if wanted is None else [wanted], keywords)
    return _Drawing(c, pile, matching, refill, face_down, from_bottom)


@dataclass(frozen=True, slots=True)
class _Drawing:
    """One call's way of drawing: its filter and options."""

    c: Compiler
    pile: Ref
    filter: Filter
    refill: Value
    face_down: bool
    from_bottom: bool
    seen_by: Audience = EVERYBODY

    def before(self, viewers: Value, draw: "Callable[[_Drawing], Expr]") -> Expr:
        """Draws for those whom the model names, if it does."""
        drawn = before(self.c, viewers, lambda seen_by: draw(replace(self, seen_by=seen_by)), face_down=self.face_down)
        assert isinstance(drawn, Expr)
        return drawn

    def _held(self) -> Expr:
        cards = _all(self.c, self.pile)
        return self.filter.count(cards) if self.filter else make("size", cards)

    def require(self, count: Expr, drawn: Expr = ZERO) -> None:
        held = make("add", self._held(), drawn)
        hint = "test `len(pile)` first, or use `draw_up_to` or `refill=`"
        which = " that match" if self.filter else ""
        self.c.check(
            at_most(count, held), "cannot draw ", count, " from a pile with ", held, which, hint=hint, code="runs out"
        )

    def card(self) -> Expr:
        c = self.c
        if self.refill is not None:
            c.branch(at_most(self._held(), ZERO), self._refill)
        self.require(ONE)
        if self.filter:
            return self._matching(None)
        return draw_card(c, self.pile, self.seen_by, self.from_bottom)

    def cards(self, count: Expr, *, up_to: bool = False) -> Expr:
        if self.refill is None:
            return self._rest(count, EMPTY, up_to)
        return in_parts(self.c, self.seen_by, lambda seen_by: replace(self, seen_by=seen_by)._refilling(count, up_to))

    def _refilling(self, count: Expr, up_to: bool) -> Expr:
        c = self.c

        def after_refilling() -> Expr:
            first = self._pile(self._held())
            self._refill()
            return self._rest(count, first, up_to)

        hand = c.branch(make("lt", self._held(), count), after_refilling, lambda: self._pile(count))
        return flat(hand)

    def _rest(self, count: Expr, drawn: Expr, up_to: bool) -> Expr:
        wanted = subtract(count, make("size", drawn))
        if up_to:
            wanted = make("min", wanted, self._held())
        else:
            self.require(count, make("size", drawn))
        return make("union", drawn, self._pile(wanted))

    def _refill(self) -> None:
        _shuffle_in(self.c, self.pile, self.refill)

    def _pile(self, count: Expr) -> Expr:
        if self.filter:
            return self._matching(count)
        return draw_cards(self.c, self.pile, count, self.seen_by, self.from_bottom)

    def _matching(self, count: Expr | None) -> Expr:
        c, cards = self.c, _all(self.c, self.pile)
        taken, _ = split(c, self.filter.apply(cards), count, self.seen_by)
        c.write(self.pile, make("remove", cards, taken if count else make("single", taken)))
        return taken


def _how_many(c: Compiler, count: Value, what: str = "the number of cards to draw") -> Expr:
    if is_a(count, "text"):
        raise expect.wrong(
            c, what, "a number", count, 'to draw a named card, write `take("name")` or `draw(where="name")`'
        )
    number = expect.whole(c, count, what, "bad count")
    c.check(at_most(ZERO, number), f"{what} cannot be ", number, code="bad count")
    return number


@builtin('draw(5, type="land", refill=discard, face_down=True)', PILE_METHODS)
def _draw(c: Compiler, pile: Ref, count: Value = OMITTED, /, *, seen_by: Value = OMITTED, **keywords: Value) -> Value:
    drawing = _drawing(c, pile, keywords)
    if count is OMITTED:
        return drawing.before(seen_by, _Drawing.card)
    return c.new(drawing.before(seen_by, partial(_Drawing.cards, count=_how_many(c, count))))


@builtin("draw_up_to(5)", PILE_METHODS)
def _draw_up_to(c: Compiler, pile: Ref, count: Value, /, *, seen_by: Value = OMITTED, **keywords: Value) -> Value:
    drawing = _drawing(c, pile, keywords)
    return c.new(drawing.before(seen_by, partial(_Drawing.cards, count=_how_many(c, count), up_to=True)))


@builtin("deal(hands=4, size=13)", PILE_METHODS)
def _deal(
    c: Compiler, pile: Ref, /, hands: Value, size: Value, *, seen_by: Value = OMITTED, **keywords: Value
) -> Value:
    drawing, dealt = _drawing(c, pile, keywords), c.new(Seq("list", ()))
    seats, count = _how_many(c, hands, "the number of hands"), _how_many(c, size, "the size of a hand")
    if drawing.refill is None:
        drawing.require(make("mul", seats, count))

    def deal_one(viewers: Value) -> None:
        hand = drawing.before(viewers, partial(_Drawing.cards, count=count))
        sequences.extend(c, dealt, Seq("list", (c.new(hand),)))

    if seen_by is not OMITTED and (each_hand := entries(c, seen_by, "seen_by")):
        hint = "a single player sees every hand, and an entry may be a list of players"
        c.check(
            make("eq", seats, integer(len(each_hand))),
            "`seen_by` needs an entry for each of ",
            seats,
            " hands",
            hint=hint,
        )
        for viewers in each_hand:
            deal_one(viewers)
    else:
        for_each(c, Range(ZERO, seats, 1), lambda _: deal_one(seen_by))
    return dealt


@builtin('take("AS", "KS")', PILE_METHODS)
def _take(c: Compiler, pile: Ref, /, *wanted: Value) -> Value:
    items: list[Value] = []
    for item in (expect.content(c, value) for value in wanted):
        if isinstance(item, Seq) and item.flavor != "column":
            listed = sequences.spelled_out(c, item).items
            if isinstance(listed, Expr):
                raise expect.not_constant(c, "the length of a list of cards to take")
            items += [expect.content(c, inner) for inner in listed]
        else:
            items.append(item)
    cards, taken = _all(c, pile), EMPTY
    for item, copies in Counter(items).items():
        part = _named(c, cards, item, copies) if is_a(item, "text", "int", "ratio") else None
        if part is None:
            part = make("union", *[expect.cards(c, item, "what is taken")] * copies)
            cards = without(c, cards, part)
        else:
            cards = make("remove", cards, part)
        taken = make("union", taken, part)
    c.write(pile, cards)
    return c.new(taken)


def _named(c: Compiler, cards: Expr, name: Value, copies: int) -> Expr:
    """So many copies of the one card in the pile that bears this name."""
    assert isinstance(name, Expr)
    named = Filter(c, [name], {})
    matching, held = named.apply(cards), named.count(cards)
    message = f'cannot take {copies} "', name, '" from a pile that holds ', held
    c.check(at_most(integer(copies), held), *message, code="runs out")
    everything = c.universe.every_card()
    bearers = named.apply(everything)
    if bearers.known and len(bearers.data) == 1:
        return make("times", bearers, integer(copies))
    kinds = make("column", matching, data=tuple(range(len(everything.data))), type=list_of(INT))
    hint = "draw one with a filter, as in `draw(name=..., cost=...)`"
    c.check(at_most(make("distinct", kinds), ONE), 'two different cards in this pile are named "', name, '"', hint=hint)
    return make("union", *[make("single", only_card(c, matching))] * copies)


def _moved(c: Compiler, cards: Value) -> Value:
    """The card or pile to be moved into another. A pile is left empty."""
    source = expect.present(c, cards)
    held = c.read(source)
    if not isinstance(source, Ref) or not expect.is_pile(held):
        return expect.cards(c, held, "what is moved")
    c.write(source, EMPTY)
    return held


@builtin("shuffle_in(cards)", PILE_METHODS)
def _shuffle_in(c: Compiler, pile: Ref, cards: Value, /) -> None:
    moved = flat(_moved(c, cards))
    c.write(pile, united(c, _all(c, pile), moved))


@builtin("shuffle()", PILE_METHODS)
def _shuffle(c: Compiler, pile: Ref, /) -> None:
    c.write(pile, _all(c, pile))


@builtin("put_on_top(cards)", PILE_METHODS)
def _put_on_top(c: Compiler, pile: Ref, cards: Value, /) -> None:
    layer = layers_of(flat(_moved(c, cards)))
    c.write(pile, stacked(sequences.concat(c, layer, layers_of(c.read(pile)))))


@builtin("put_on_bottom(cards)", PILE_METHODS)
def _put_on_bottom(c: Compiler, pile: Ref, cards: Value, /) -> None:
    layer = layers_of(flat(_moved(c, cards)))
    c.write(pile, stacked(sequences.concat(c, layers_of(c.read(pile)), layer)))
