"""Goes through lists, piles and generators: as one expression where it can, and else item by item."""

import ast
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import TypeAlias, TypeGuard, TypeVar

from deckodds.ir.build import EMPTY, ONE, TRUE, ZERO, at_most, integer, known_number, make
from deckodds.ir.expr import Expr, var
from deckodds.ir.types import CARD, PILE, list_of
from deckodds.language import expect, sequences
from deckodds.language.context import Compiler, NotPure
from deckodds.language.drawing import draw_card, split
from deckodds.language.loops import repeat
from deckodds.language.mapping import Mapper, mapped_at_once
from deckodds.language.paths import Exit
from deckodds.language.state import Fence, changed
from deckodds.language.timing import copied
from deckodds.language.values import (
    Compound,
    Dict,
    Flavor,
    Lazy,
    Range,
    Ref,
    Scope,
    Seq,
    Subsets,
    Value,
    children,
    is_a,
)
from deckodds.language.views import Early, ListView, Numbered, View, Zipped

T = TypeVar("T")
Body: TypeAlias = Callable[[Value], object]
_MOST_SUBSET_CARDS = 20


def without_effects(c: Compiler, what: str) -> AbstractContextManager[None]:
    return changed(c.site, forbidden=Fence(next(c.numbers), what))


def use_up(c: Compiler, lazy: Lazy) -> None:
    if lazy.used or lazy.made_in != c.site.repeated:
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
        case Compound() if seq := found.items(c):
            return seq
        case Subsets():
            subsets = _subsets(c, as_seq(c, found.cards, what), found.sizes, "column")
            every_size = make("range", ZERO, make("add", make("size", found.cards), ONE))
            if found.sizes is every_size and isinstance(subsets.items, Expr):
                c.outline.every_subset[subsets.items] = found.cards
            return subsets
        case Lazy(kind="view" | "zip"):
            return _view(c, found).whole()
        case Lazy(kind="combinations of a pile"):
            use_up(c, found)
            return _selections(as_seq(c, found.source, what), found.detail, "column")
        case Lazy():
            return collected(c, found)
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


def collected(c: Compiler, lazy: Lazy, look: Callable[[Value], Value] = lambda item: item) -> Seq:
    """All that a generator or `enumerate` gives. `look` is applied to a pile or list as it comes."""
    found = c.new(Seq("list", ()))

    def one(item: Value) -> None:
        sequences.extend(c, found, Seq("list", (look(item),)))

    if lazy.kind != "generator":
        for_each(c, lazy, one)
        return _finished(c, found, "list")
    generator = Generator(c, lazy, one, lambda seq: sequences.extend(c, found, seq))
    return _finished(c, found, "column" if generator.run() else "list")


def runs_code(value: Value) -> TypeGuard[Lazy]:
    """Whether going through it may do something between one item and the next."""
    return isinstance(value, Lazy) and value.kind in ("generator", "enumerate", "dealt")


def as_given(c: Compiler, value: Value, what: str, *, deep: bool = True) -> Seq:
    """As `as_seq`, for a function that reads each item before it asks for the next."""
    return collected(c, value, partial(copied, c, deep=deep)) if runs_code(value) else as_seq(c, value, what)


def _view(c: Compiler, items: Value) -> View:
    """For what `zip` takes, and for what it or `reversed` gives."""
    if not isinstance(items, Lazy):
        return ListView(c, in_order(c, items, "zipped"))
    if items.kind in ("generator", "combinations of a pile"):
        with without_effects(c, "a generator in `zip`"):
            return Early(c, sequences.ordered(c, as_seq(c, items, "what is zipped"), "zipped"), items)
    use_up(c, items)
    c.held.append(items)
    if items.kind == "enumerate":
        return Numbered(c, _view(c, items.source), items.detail)
    return Zipped(c, [_view(c, each) for each in children(items.source)]) if items.kind == "zip" else items.detail


def in_order(c: Compiler, items: Value, doing: str) -> Value:
    """A list stays itself, so that later changes to it are seen."""
    source = c.language.followed(c, expect.present(c, items))
    if isinstance(source, Range):
        return source
    seq = sequences.ordered(c, as_seq(c, source, f"what is {doing}"), doing)
    return source if isinstance(source, Ref | Compound) and isinstance(c.read(source), Seq) else seq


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


def for_each(c: Compiler, value: Value, body: Body, made_up: bool = False) -> None:
    """Runs the body on each item in order. A pile is drawn one card at a time, from a copy."""
    source = c.language.followed(c, expect.present(c, value))
    match found := c.read(source):
        case Seq():
            sequences.ordered(c, found, "gone through one by one")
            _by_position(c, source, body)
        case Range():
            _by_position(c, found, body)
        case Lazy(kind="generator"):
            Generator(c, found, body).run()
        case Lazy(kind="view" | "zip"):
            _through(c, _view(c, found), body)
        case Lazy(kind="enumerate"):
            use_up(c, found)
            _enumerated(c, found, body)
        case Lazy(kind="combinations of a pile"):
            use_up(c, found)
            _by_position(c, _selections(shuffled(c, found.source, made_up=True), found.detail, "tuple"), body)
        case Lazy(kind="dealt"):
            _one_card_at_a_time(c, c.new(found.source), lambda card: body(found.detail(card)), made_up)
        case Subsets():
            _by_position(c, _subsets(c, shuffled(c, found.cards, made_up=True), found.sizes, "tuple"), body)
        case _ if expect.is_pile(found):
            _one_card_at_a_time(c, c.new(found), body, made_up)
        case _:
            for_each(c, as_seq(c, found, "what a loop goes through"), body)


def shuffled(c: Compiler, pile: Value, made_up: bool = False) -> Seq:
    """A pile's cards in the order in which they would be drawn, as one list expression."""
    found = c.new(Seq("list", ()))
    for_each(c, pile, lambda card: sequences.extend(c, found, Seq("list", (card,))), made_up)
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


def _one_card_at_a_time(c: Compiler, copy: Ref, body: Body, made_up: bool) -> None:
    def left() -> Expr:
        return make("size", expect.cards(c, copy, "the pile"))

    def turn(done: Exit) -> None:
        c.leave_if(at_most(left(), ZERO), done)
        if made_up:
            card, rest = split(c, expect.cards(c, copy, "the pile"), None, made_up=True)
            c.write(copy, rest)
        else:
            c.outline.gone_through.add(card := draw_card(c, copy))
        body(card)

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
    """Runs a comprehension's clauses, handing each value to `one`, or a whole list of them to `many`.

    `pause` is called wherever Python could stop: after each value, or after a whole pile, since that has no order.
    `outer` is the comprehension that this one feeds, if any does.
    """

    def __init__(
        self,
        c: Compiler,
        lazy: Lazy,
        one: Body,
        many: Callable[[Seq], object] | None = None,
        pause: Callable[[], object] | None = None,
        outer: "Generator | None" = None,
    ) -> None:
        use_up(c, lazy)
        self.c, self.one, self.many, self.pause = c, one, many, pause
        self.first = lazy.source
        self.node: ast.GeneratorExp | ast.ListComp | ast.DictComp
        self.node, self.parent = lazy.detail
        self.last: Generator = outer.last if outer else self
        self.outside = {"scope": c.site.scope} | ({} if outer else {"forbidden": c.site.forbidden})
        self.in_pile = self.met_pile = False
        """Whether items are coming in no order, and whether any have. Only the `last` comprehension keeps these."""

    def run(self) -> bool:
        """Gives whether the values came in no order."""
        c = self.c
        with c.frame() as frame, changed(c.site, scope=Scope(frame, c.source.names_of(self.node), self.parent)):
            self._clause(0, self.first)
        return self.met_pile

    def _clause(self, depth: int, value: Value) -> None:
        c, turn = self.c, partial(self._turn, depth)
        source = c.language.followed(c, expect.present(c, value))
        found = c.read(source)
        if isinstance(found, Lazy) and found.kind == "generator":
            Generator(c, found, turn, self.many and partial(self._from_inner, depth), outer=self).run()
            return None
        if runs_code(found) or (isinstance(found, Range) and sequences.length(found).known):
            return for_each(c, found, turn)
        view = _view(c, found) if isinstance(found, Lazy) and found.kind in ("view", "zip") else None
        if view and not (self.many and view.is_one_expression()):
            return _through(c, view, turn)
        seq = view.whole() if view else as_seq(c, found, "what a comprehension goes through")
        if not self.many:
            sequences.ordered(c, seq, "gone through one by one")
        with self._in_no_order() if seq.flavor == "column" else nullcontext():
            if not self._at_once(depth, seq):
                c.held.append(seq)
                _through(c, view or ListView(c, source if isinstance(found, Seq) else seq), turn)

    @contextmanager
    def _in_no_order(self) -> Iterator[None]:
        self.last.met_pile = True
        with without_effects(self.c, "a comprehension over a pile or column"), changed(self.last, in_pile=True):
            yield
        self.last._pause()

    def _from_inner(self, depth: int, values: Seq) -> None:
        """The inner generator may work out all its values at once only if this one changes nothing meanwhile."""
        if not self._at_once(depth, values):
            if not self.last.in_pile:
                raise NotPure
            _by_position(self.c, values, partial(self._turn, depth))

    def _at_once(self, depth: int, seq: Seq) -> bool:
        if not self.many or depth + 1 < len(self.node.generators) or not isinstance(seq.items, Expr):
            return False
        try:
            checked = self.last.in_pile or not self.last.pause  # An error in an item that goes unread is no error.
            values = mapped_at_once(self.c, seq, lambda item: (self._bind(depth, item), self._value), checked=checked)
            self._hand_on(self.many, values)
        except NotPure:
            return False
        return True

    def _hand_on(self, take: Callable[[T], object], values: T) -> None:
        with changed(self.c.site, **self.outside):
            take(values)
        self._pause()

    def _pause(self) -> None:
        if self.pause and not self.in_pile:
            self.pause()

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
            self._hand_on(self.one, self._value())
