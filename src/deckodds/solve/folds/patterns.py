"""Recognises the expressions that see hands only through a fold."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from deckodds.ir import build
from deckodds.ir.build import ZERO, integer, make
from deckodds.ir.expr import Expr, const, node, var
from deckodds.ir.poker import CATEGORY_STEP
from deckodds.ir.types import BOOL, CARD, INT, PILE, Type, Value, list_of, tuple_of, zero
from deckodds.solve.folds.fold import ENDLESS, Fold, Weights, Window, added

_MOST_COVERED = 6


class Match(NamedTuple):
    fold: Fold
    finish: Callable[[Expr], Expr] = lambda value: value
    """Makes the matched expression's value from the fold's."""


class Patterns:
    def __init__(self, hands: Mapping[Expr, range], touched: set[Expr], kinds: int) -> None:
        self.hands = hands
        """For each variable of the draws, the hands that it holds. What is left at the end counts as a hand."""
        self.touched = touched
        """The expressions that depend on those variables."""
        self.ones = (1,) * kinds
        self.card = var(CARD, "card")
        """The variable of every table that is worked out in play, so that equal tables are one expression."""

    def match(self, e: Expr) -> Match | Expr | None:
        """The fold that the expression is, or an equal expression that reads only tallies, or None."""
        first = e.args[0]
        match e.op:
            case "groups" | "largest" | "distinct" | "run" if first.op == "list":
                column = self._written_out(first.args)
                if column is None:
                    return None if e.op == "run" else self._twins(e.op, e.type, first.args)
                return self._reduction(e.op, e.type, column)
            case "min" | "max":
                column = self._written_out(e.args)
                return column and self._reduction("least" if e.op == "min" else "greatest", e.type, column)
            case "eq":
                twins = self._twins("distinct", INT, e.args)
                return twins and Match(twins.fold, lambda different: make("eq", different, build.ONE))
            case "groups" | "largest" | "distinct" if first.op == "members":
                column = node("column", list_of(INT), first.args, tuple(range(len(self.ones))))
                return self._reduction(e.op, e.type, column)
            case "groups" | "largest" | "distinct" | "run" | "least" | "greatest" if first.op == "column":
                return self._reduction(e.op, e.type, first)
            case "floordiv" if first.op == "poker" and e.args[1].known and e.args[1].data == CATEGORY_STEP:
                found = self._fold("poker", INT, first)
                whole = found and all(weights == self.ones for _, weights in (*found.fold.hands, *found.fold.known))
                return found if whole else None
            case "covers" if first.op == "column" and len(e.data) <= _MOST_COVERED and self._shares(first.args[0]):
                return _hall(first, e.data)
            case "contains" if e.args[1].known and self._shares(first):
                tallies = [(self._only(kind), integer(copies)) for kind, copies in e.args[1].data]
                return build.all_of(build.at_most(n, make("tally", first, data=table)) for table, n in tallies)
            case "index" | "slice":
                return self._best(e, None)
            case "total" | "length" if first.op == "slice":
                return self._best(first, e.op)
        return None

    def windows(self, terms: dict[Expr, Value]) -> list[tuple[Match, Value]]:
        """Takes out of a sum's terms the neighbouring items of a sorted column, and gives their totals and factors."""
        positions: dict[tuple[Expr, Value], dict[int, Expr]] = {}
        for term, factor in terms.items():
            if term in self.touched and (place := _place_in_column(term)):
                positions.setdefault((place[0], factor), {})[place[1]] = term
        found = []
        for (column, factor), items in positions.items():
            start, stop = min(items), max(items) + 1
            if 1 < len(items) == stop - start:
                total = self._best(make("slice", column, integer(start), integer(stop)), "total")
                if isinstance(total, Match):
                    found.append((total, factor))
                    for term in items.values():
                        del terms[term]
        return found

    def _only(self, kind: int) -> Weights:
        return tuple([int(other == kind) for other in range(len(self.ones))])

    def match_each(self, e: Expr) -> Match | None:
        """The fold that a reduction of a comprehension is. Its caller has seen that `is_over_a_pile` holds."""
        items, bound, value, condition = e.args[0].args
        value = build.ONE if e.op == "length" else value
        shares = self._shares(items.args[0])
        if shares is None or value.type.holds_cards:
            return None
        item = self.card
        if items.op == "column":
            entries = tuple([zero(bound.type) if entry is None else entry for entry in items.data])
            item = make("lookup", self.card, data=entries, type=bound.type)
            present = make("lookup", self.card, data=tuple([entry is not None for entry in items.data]), type=BOOL)
            condition = make("and", present, condition)
        row = build.substitute(make("tuple", condition, value, type=tuple_of(BOOL, value.type)), {bound: item})
        table = make("each", const(tuple(range(len(self.ones))), list_of(CARD)), self.card, row, build.TRUE)
        if e.op in ("length", "total"):
            whole = value.type.sort == "int" and not shares[1]
            return Match(Fold("sum", INT, shares[0], table=table)) if whole else None
        found = self._reduction(e.op, e.type, node("column", list_of(value.type), items.args, None))
        return found and Match(found.fold._replace(table=table), found.finish)

    def _written_out(self, items: tuple[Expr, ...]) -> Expr | None:
        """The column with these items in some order, if they are one attribute of different cards of the draws."""
        first = items[0]
        if all(item.op == "lookup" and item.data == first.data and item.args[0] in self.hands for item in items):
            cards = [node("single", PILE, item.args) for item in items]
            pile = node("union", PILE, tuple(cards))
            self.touched.update([*cards, pile])
            return node("column", list_of(first.type), (pile,), first.data)
        return None

    def _twins(self, op: str, type: Type, items: tuple[Expr, ...]) -> Match | None:
        keys = None
        if all(item.op == "column" and item.data == items[0].data for item in items) and None not in items[0].data:
            keys, items = items[0].data, tuple([item.args[0] for item in items])
        held = [self.hands.get(item, range(0)) for item in items]
        if len(set(held)) == len(held) and all(len(hands) == 1 for hands in held):
            return Match(Fold("twins", type, tuple(sorted((hands[0], ()) for hands in held)), keys, detail=op))
        return None

    def _reduction(self, op: str, type: Type, column: Expr) -> Match | None:
        if op in ("least", "greatest"):
            length = None if column.data is None else make("length", column)
            window = Window(op == "greatest", 0, 1, False, length.data if length and length.known else None)
            return self._item(column, window)
        return self._fold(op, type, column) if op != "run" or column.type.item.sort == "int" else None

    def _item(self, column: Expr, window: Window) -> Match | None:
        """The one item in the window. A number is the window's sum, which needs no memory of the better items."""
        if column.type.item.sort in ("int", "ratio"):
            return self._fold("best", column.type.item, column, window._replace(summed=True))
        found = self._fold("best", column.type, column, window)
        return found and Match(found.fold, lambda best: make("index", best, ZERO))

    def _fold(self, op: str, type: Type, column: Expr, detail: Value = None) -> Match | None:
        shares = self._shares(column.args[0])
        return shares and Match(Fold(op, type, shares[0], column.data, shares[1], detail))

    def _shares(self, pile: Expr) -> tuple[tuple[tuple[int, Weights], ...], tuple[tuple[Expr, Weights], ...]] | None:
        """How often the pile holds a card of each hand and of each other pile, if that depends only on its kind."""
        hands: dict[int, Weights] = {}
        known: list[tuple[Expr, Weights]] = []
        stack = [(pile, self.ones)]
        while stack:
            e, weights = stack.pop()
            if e not in self.touched:
                known.append((e, weights))
            elif e in self.hands:
                for hand in self.hands[e]:
                    hands[hand] = added(hands.get(hand), weights)
            elif e.op in ("union", "single"):
                stack += [(part, weights) for part in e.args]
            elif e.op == "keep":
                stack.append((e.args[0], tuple([n * kept for n, kept in zip(weights, e.data, strict=True)])))
            else:
                return None
        return tuple(sorted(hands.items())), tuple(known)

    def _best(self, part: Expr, reduction: str | None) -> Match | Expr | None:
        """An item or a slice of a sorted column or of its reverse, or that slice's total or length."""
        items = part.args[0]
        descending = items.op == "reverse"
        column = items.args[0] if descending else items
        if column.op != "column" or not self._shares(column.args[0]):
            return None
        length = make("length", column)
        if part.op == "index":
            window = _window(part.args[1], make("add", part.args[1], build.ONE), length)
        else:
            window = _window(part.args[1], part.args[2], length)
        if window is None or (window[2] == ENDLESS and reduction is None):
            return None
        from_end, start, stop = window
        if reduction == "length":
            most = length if stop == ENDLESS else make("min", length, integer(stop))
            return make("max", make("add", most, integer(-start)), ZERO)
        summed = reduction == "total"
        detail = Window(from_end != descending, start, stop, summed, length.data if length.known else None)
        if part.op == "index":
            return self._item(column, detail)
        found = self._fold("best", column.type.item if summed else column.type, column, detail)
        return Match(found.fold, partial(make, "reverse")) if found and from_end and not summed else found


def is_over_a_pile(e: Expr) -> bool:
    """Whether the expression reduces a comprehension over the cards of a pile or over one of its columns."""
    reductions = ("length", "total", "groups", "largest", "distinct", "run", "least", "greatest")
    return e.op in reductions and e.args[0].op == "each" and e.args[0].args[0].op in ("members", "column")


def _place_in_column(term: Expr) -> tuple[Expr, int] | None:
    """The column of which the term is an item, and its position from the low end."""
    if term.op == "least" and term.args[0].op == "column":
        return term.args[0], 0
    if term.op != "index" or not term.args[1].known or term.args[1].data < 0:
        return None
    items, at = term.args[0], term.args[1].data
    if items.op == "column":
        return items, at
    if items.op == "reverse" and items.args[0].op == "column":
        length = make("length", items)
        return (items.args[0], length.data - 1 - at) if length.known and at < length.data else None
    return None


def _hall(masks: Expr, wanted: tuple[int, ...]) -> Expr:
    """`covers`, as Hall's condition: every set of wanted values has enough cards that give one of them."""
    conditions = []
    for some in range(1, 1 << len(wanted)):
        able = make("tally", *masks.args, data=tuple([int(bool((mask or 0) & some)) for mask in masks.data]))
        conditions.append(build.at_most(integer(sum(n for bit, n in enumerate(wanted) if some >> bit & 1)), able))
    return build.all_of(conditions)


def _window(start: Expr, stop: Expr, length: Expr) -> tuple[bool, int, int] | None:
    """Whether these positions lie at a fixed distance from the end rather than the beginning, and the distances."""
    start, stop = _unclamped(start, length), _unclamped(stop, length)
    options = []
    if start.known and stop.known:
        options.append((False, max(start.data, 0), max(stop.data, 0)))
    before_start, before_stop = _before_end(start, length), _before_end(stop, length)
    if before_start is not None and before_stop is not None:
        options.append((True, max(before_stop, 0), max(before_start, 0)))
    if start.known and before_stop == 0:
        options.append((False, max(start.data, 0), ENDLESS))
    if start is ZERO and before_stop is not None:
        options.append((True, max(before_stop, 0), ENDLESS))
    return min([option for option in options if option[1] < option[2]], key=lambda option: option[2], default=None)


def _unclamped(position: Expr, length: Expr) -> Expr:
    """A slice stops at the end of the list anyway."""
    if position.op == "min" and length in position.args and len(position.args) == 2:
        return position.args[position.args[0] is length]
    return position


def _before_end(position: Expr, length: Expr) -> int | None:
    if position.op == "max" and position.args[1:] == (ZERO,):  # a slice treats a negative position as 0 anyway
        position = position.args[0]
    distance = build.subtract(length, position)
    return int(distance.data) if distance.known else None
