"""Goes through lists, piles and generators: as one expression where it can, and else item by item."""

from __future__ import annotations

import ast
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TypeAlias

from deckodds.ir.build import EMPTY, ONE, TRUE, ZERO, at_most, integer, known_number, make
from deckodds.ir.expr import Expr, var
from deckodds.ir.program import Sight
from deckodds.ir.types import CARD, PILE, list_of
from deckodds.language import expect, sequences
from deckodds.language.context import Compiler, Fence, NotPure
from deckodds.language.drawing import draw_card
from deckodds.language.loops import repeat
from deckodds.language.mapping import Mapper, mapped_at_once
from deckodds.language.paths import Exit
from deckodds.language.values import Dict, Flavor, Lazy, Range, Ref, Scope, Seq, Subsets, Value, is_a
from deckodds.language.views import ListView, View

Body: TypeAlias = Callable[[Value], object]
_MOST_SUBSET_CARDS = 20


def without_effects(c: Compiler, what: str) -> AbstractContextManager[None]:
    return c.setting(forbidden=Fence(next(c.numbers), what))


def use_up(c: Compiler, lazy: Lazy) -> None:
    if lazy.used or lazy.loops != c.rolled:
        raise c.error("a generator is empty once it has been gone through", "keep a list: write `list(...)` or `[...]`")
    lazy.used = True


def as_seq(c: Compiler, value: Value, what: str) -> Seq:
    """All the items of anything that has some. Those of a pile are a column of cards."""
    match found := expect.content(c, value):
        case Seq():
            return found
        case Range():
            return sequences.from_range(c, found)
        case Dict():
            return Seq("list", found.keys)
        case Subsets():
            return _subsets(c, as_seq(c, found.cards, what), found.sizes, "column")
        case Lazy(kind="view", detail=View() as view):
            use_up(c, found)
            return view.whole()
        case Lazy(kind="combinations of a pile"):
            use_up(c, found)
            return _selections(as_seq(c, found.source, what), found.detail, "column")
        case Lazy():
            return _collected(c, found)
        case Expr() if is_a(found, "text"):
            return Seq("tuple", tuple(map(c.text, expect.constant_text(c, found, what))))
    if not expect.is_pile(found):
        hint = "to count up to a number, write `range(n)`" if is_a(found, "int") else None
        raise expect.wrong(c, what, "a list, range, pile or column", found, hint)
    return Seq("column", make("members", expect.cards(c, found, what)), CARD)


def _selections(cards: Seq, size: Expr, flavor: Flavor) -> Seq:
    """Every way to pick so many of the cards, each as a pile."""
    assert isinstance(cards.items, Expr)
    some, card = var(list_of(CARD)), var(CARD)
    if size.known and size.data <= _MOST_SUBSET_CARDS:
        pile = make("union", EMPTY, *[make("single", make("index", some, integer(n))) for n in range(size.data)])
    else:
        pile = make("gather", make("each", some, card, make("single", card), TRUE))
    return Seq(flavor, make("each", make("combinations", cards.items, size), some, pile, TRUE), PILE)


def _subsets(c: Compiler, cards: Seq, sizes: Expr, flavor: Flavor) -> Seq:
    found = c.new(Seq("list", ()))

    def add(size: Value) -> None:
        sequences.extend(c, found, _selections(cards, expect.whole(c, size, "a size"), "list"))

    for_each(c, sequences.spelled_out(c, Seq("list", sizes)), add)
    return _finished(c, found, flavor)


def _finished(c: Compiler, ref: Ref, flavor: Flavor) -> Seq:
    seq = c.read(ref)
    assert isinstance(seq, Seq)
    c.held.append(seq)
    return Seq(flavor, seq.items, seq.shape)


def _collected(c: Compiler, lazy: Lazy) -> Seq:
    found = c.new(Seq("list", ()))

    def one(item: Value) -> None:
        sequences.extend(c, found, Seq("list", (item,)))

    if lazy.kind != "generator":
        for_each(c, lazy, one)
        return _finished(c, found, "list")
    generator = Generator(c, lazy, one, lambda seq: sequences.extend(c, found, seq))
    return _finished(c, found, "column" if generator.run() else "list")


def mapped(c: Compiler, seq: Seq, mapper: Mapper) -> Seq:
    """`[value for item in seq if keep]`, where the mapper gives `keep` and a way to get `value`."""
    if isinstance(seq.items, Expr):
        try:
            return mapped_at_once(c, seq, mapper)
        except NotPure:
            pass
    found = c.new(Seq("list", ()))

    def add(item: Value) -> None:
        keep, value = mapper(item)
        c.branch(keep, lambda: sequences.extend(c, found, Seq("list", (value(),))))

    _by_position(c, seq, add)
    return _finished(c, found, seq.flavor)


def each(c: Compiler, seq: Seq, function: Callable[[Value], Value]) -> Seq:
    """`[function(item) for item in seq]`"""
    if isinstance(seq.items, tuple):
        c.held.append(seq)
        c.step(len(seq.items))
        return Seq(seq.flavor, tuple(map(function, seq.items)))
    return mapped(c, seq, lambda item: (TRUE, lambda: function(item)))


def for_each(c: Compiler, value: Value, body: Body, sight: Sight = "everybody") -> None:
    """Runs the body on each item in order. A pile is drawn one card at a time, from a copy."""
    source = expect.present(c, value)
    match found := c.read(source):
        case Seq():
            sequences.ordered(c, found, "gone through one by one")
            _by_position(c, source, body)
        case Range():
            _by_position(c, found, body)
        case Lazy(kind="generator"):
            Generator(c, found, body).run()
        case Lazy(kind="view"):
            use_up(c, found)
            _through(c, found.detail, body)
        case Lazy(kind="enumerate"):
            use_up(c, found)
            _enumerated(c, found, body)
        case Lazy(kind="combinations of a pile"):
            use_up(c, found)
            _by_position(c, _selections(shuffled(c, found.source, "as source"), found.detail, "tuple"), body)
        case Subsets():
            _by_position(c, _subsets(c, shuffled(c, found.cards, "as source"), found.sizes, "tuple"), body)
        case _ if expect.is_pile(found):
            _one_card_at_a_time(c, c.new(found), body, sight)
        case _:
            for_each(c, as_seq(c, found, "what a loop goes through"), body)


def shuffled(c: Compiler, pile: Value, sight: Sight) -> Seq:
    """A pile's cards in the order in which they would be drawn, as one list expression."""
    found = c.new(Seq("list", ()))
    for_each(c, pile, lambda card: sequences.extend(c, found, Seq("list", (card,))), sight)
    return Seq("list", c.heap.pack_items(_finished(c, found, "list"), CARD), CARD)


def _by_position(c: Compiler, source: Value, body: Body) -> None:
    c.held.append(source)
    _through(c, ListView(c, source), body)


def _through(c: Compiler, view: View, body: Body) -> None:
    def turn(done: Exit) -> None:
        position = c.names[frame, 0]
        assert isinstance(position, Expr)
        c.leave_if(at_most(view.length(), position), done)
        c.names[frame, 0] = make("add", position, ONE)
        body(view.item(position))

    turns = known_number(view.length())
    with c.frame() as frame:
        c.names[frame, 0] = ZERO
        ends = c.gather(lambda done: repeat(c, lambda: turn(done), turns, over_cells=view.holds_cells()))
    c.join(ends)


def _one_card_at_a_time(c: Compiler, copy: Ref, body: Body, sight: Sight) -> None:
    def left() -> Expr:
        return make("size", expect.cards(c, copy, "the pile"))

    def turn(done: Exit) -> None:
        c.leave_if(at_most(left(), ZERO), done)
        body(draw_card(c, copy, sight))

    c.until_exit(lambda done: repeat(c, lambda: turn(done), known_number(left())))


def _enumerated(c: Compiler, lazy: Lazy, body: Body) -> None:
    def numbered(item: Value) -> None:
        number = c.names[frame, 0]
        assert isinstance(number, Expr)
        c.names[frame, 0] = make("add", number, ONE)
        body(Seq("tuple", (number, item)))

    with c.frame() as frame:
        c.names[frame, 0] = lazy.detail
        for_each(c, lazy.source, numbered)


class Generator:
    """Runs a comprehension's clauses, handing each value to `one`, or a whole list of them to `many`."""

    def __init__(
        self, c: Compiler, lazy: Lazy, one: Body, many: Callable[[Seq], object] | None = None, *, may_stop: bool = False
    ) -> None:
        use_up(c, lazy)
        self.c = c
        self.first = lazy.source
        self.node: ast.GeneratorExp | ast.ListComp | ast.DictComp
        self.node, self.parent = lazy.detail
        self.one = one
        self.many = many
        self.may_stop = may_stop
        """Whether later items may go unread, so that an error in one is no error."""
        self.outside = {"scope": c.scope, "forbidden": c.forbidden}
        self.unordered = False

    def run(self) -> bool:
        """Gives whether the values came in no order."""
        c = self.c
        with c.frame() as frame, c.setting(scope=Scope(frame, c.names_of(self.node), self.parent)):
            self._clause(0, self.first)
        return self.unordered

    def _clause(self, depth: int, value: Value) -> None:
        c = self.c
        source = expect.present(c, value)
        found = c.read(source)
        if isinstance(found, Range) and sequences.length(found).known:
            return _by_position(c, found, lambda item: self._turn(depth, item))
        if isinstance(found, Lazy) and (found.kind == "enumerate" or (found.kind == "generator" and not self.many)):
            return for_each(c, found, lambda item: self._turn(depth, item))
        if isinstance(found, Lazy) and found.kind == "view" and not (self.many and found.detail.is_one_expression()):
            return for_each(c, found, lambda item: self._turn(depth, item))
        seq = as_seq(c, found, "what a comprehension goes through")
        unordered = seq.flavor == "column"
        if not self.many:
            sequences.ordered(c, seq, "gone through one by one")
        self.unordered |= unordered
        with without_effects(c, "a comprehension over a pile or column") if unordered else nullcontext():
            if not self._at_once(depth, seq):
                live = found.detail if isinstance(found, Lazy) and found.kind == "view" else None
                c.held.append(seq)
                view = live or ListView(c, source if isinstance(found, Seq) else seq)
                _through(c, view, lambda item: self._turn(depth, item))

    def _at_once(self, depth: int, seq: Seq) -> bool:
        if not self.many or depth + 1 < len(self.node.generators) or not isinstance(seq.items, Expr):
            return False
        try:
            checked = self.unordered or not self.may_stop
            values = mapped_at_once(self.c, seq, lambda item: (self._bind(depth, item), self._value), checked=checked)
        except NotPure:
            return False
        with self.c.setting(**self.outside):
            self.many(values)
        return True

    def _bind(self, depth: int, item: Value) -> Expr:
        """Sets the clause's variables, and gives whether its conditions hold."""
        clause = self.node.generators[depth]
        self.c.language.assign(self.c, clause.target, item)
        return self.c.language.test(self.c, clause.ifs)

    def _value(self) -> Value:
        if isinstance(self.node, ast.DictComp):
            return Seq("tuple", (self.c.eval(self.node.key), self.c.eval(self.node.value)))
        return self.c.eval(self.node.elt)

    def _turn(self, depth: int, item: Value) -> None:
        self.c.branch(self._bind(depth, item), lambda: self._inner(depth + 1))

    def _inner(self, depth: int) -> None:
        if depth < len(self.node.generators):
            self._clause(depth, self.c.eval(self.node.generators[depth].iter))
        else:
            value = self._value()
            with self.c.setting(**self.outside):
                self.one(value)
