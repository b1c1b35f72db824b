"""Which cards a FILTER matches."""

import ast
from collections.abc import Callable, Mapping, Sequence

from deckodds.cards import fold
from deckodds.ir.build import EMPTY, FALSE, TRUE, ZERO, all_of, any_of, at_most, integer, make, subtract
from deckodds.ir.expr import Expr, const, var
from deckodds.ir.types import BOOL, CARD, INT, RATIO, TEXT, Value as Constant
from deckodds.language import expect
from deckodds.language.context import Compiler
from deckodds.language.iteration import as_seq, mapped, without_effects
from deckodds.language.mapping import table_of
from deckodds.language.reductions import exists, packed
from deckodds.language.sequences import length
from deckodds.language.shapes import join, widen
from deckodds.language.truth import truth
from deckodds.language.universe import TAGS, Column
from deckodds.language.values import Builtin, Function, Lazy, Maybe, Range, Seq, Value, describe, is_a
from deckodds.spelling import unknown_attribute, unknown_text

OPTIONS = ("refill", "where", "face_down", "seen_by", "from_bottom")


def find_column(c: Compiler, name: str) -> Column:
    """An attribute of the model's cards. One that no card has yet is an error, unless a later card has it."""
    if c.universe.given:
        c.universe.sought.setdefault((name, ""), c.place)
    if column := c.universe.column(name):
        return column
    c.universe.unknown.append(unknown_attribute(name, c.universe.cards, c.place))
    return c.universe.blank(name)


def require_text(c: Compiler, column: Column, text: str, *, any_case: bool = True) -> None:
    """The empty text is let through: it is a starting value, never a misspelling."""
    if c.universe.given:
        c.universe.sought.setdefault((column.name, text), c.place)
    if not text or text in column.values or (any_case and fold(text) in column.spellings):
        return
    c.universe.unknown.append(unknown_text(column.name, text, c.universe.cards, c.place))


class Filter:
    def __init__(self, c: Compiler, positional: Sequence[Value], keywords: Mapping[str, Value]) -> None:
        if len(positional) > 1:
            raise c.error("a filter has at most one name, card or function", "for any of several, give a list")
        for option in OPTIONS:
            if option in keywords:
                raise c.error(f"`{option}` is an option of `draw`, and cannot be part of a filter")
        self.c = c
        self.positional = [self._settled(value) for value in positional]
        self.keywords = [(find_column(c, name), self._settled(value)) for name, value in keywords.items()]

    def _settled(self, value: Value) -> Value:
        return as_seq(self.c, value, "a filter") if isinstance(value, Lazy) else value

    def __bool__(self) -> bool:
        return bool(self.positional or self.keywords)

    def count(self, cards: Expr) -> Expr:
        matching = self._matching(cards)
        return length(matching) if isinstance(matching, Seq) else make("size", matching)

    def apply(self, cards: Expr) -> Expr:
        """The pile of the cards that match."""
        matching = self._matching(cards)
        return pile_of(self.c, matching) if isinstance(matching, Seq) else matching

    def _matching(self, cards: Expr) -> Seq | Expr:
        c = self.c
        if not any(isinstance(value, Function | Builtin) for value in self.positional):
            some = var(CARD)
            if table := table_of(c, self._matches(some), some):
                return make("keep", cards, data=table)
        with without_effects(c, "a filter"):
            return mapped(
                c, Seq("column", make("members", cards), CARD), lambda card: (self._matches(card), lambda: card)
            )

    def _matches(self, card: Value) -> Expr:
        assert isinstance(card, Expr)
        c = self.c
        holds = all_of([self._any(wanted, Matcher(c, column, card).matches) for column, wanted in self.keywords])
        if not self.positional:
            return holds
        (wanted,) = self.positional
        if isinstance(wanted, Function | Builtin):
            return c.both(holds, lambda: truth(c, c.call(wanted, card)))
        return make("and", holds, self._any(wanted, lambda one: self._is_card(card, one)))

    def _any(self, wanted: Value, test: Callable[[Value], Expr]) -> Expr:
        found = self.c.read(wanted)
        if isinstance(found, Seq):
            return exists(self.c, found, lambda one: test(self.c.read(one)))
        return test(found)

    def _is_card(self, card: Expr, wanted: Value) -> Expr:
        c = self.c
        wanted = expect.content(c, wanted)
        if isinstance(wanted, Expr) and is_a(wanted, "card"):
            if not wanted.known:
                return make("eq", card, wanted)
            return make("lookup", card, data=c.universe.only(wanted.data), type=BOOL)
        if is_a(wanted, "text"):
            return Matcher(c, find_column(c, "name"), card).matches(wanted)
        if is_a(wanted, "int", "ratio") or isinstance(wanted, Range):
            return Matcher(c, c.universe.named_numbers(), card).matches(wanted)
        hint = "give a function, as in `lambda card: card.rank > 10`" if is_a(wanted, "bool") else None
        raise expect.wrong(c, "a filter", "a name, a number, a card, a list of those, or a function", wanted, hint)


def pile_of(c: Compiler, cards: Seq) -> Expr:
    """The pile of a list of cards."""
    items, _ = packed(c, cards)
    if items.op == "members":
        return items.args[0]
    card = var(CARD)
    if items.known:
        return make("union", EMPTY, *[make("single", const(kind, CARD)) for kind in items.data])
    if items.op == "list":
        return make("union", *[make("single", item) for item in items.args])
    if items.op != "each":
        return make("gather", make("each", items, card, make("single", card), TRUE))
    source, card, value, condition = items.args
    pile = make("gather", make("each", source, card, make("single", value), condition))
    if source.op == "members" and value is card:
        c.origins[pile] = source.args[0], None
    return pile


class Matcher:
    """Whether one attribute of a card matches a value. Texts match in any letter case, and tags when one does."""

    def __init__(self, c: Compiler, column: Column, card: Expr) -> None:
        self.c = c
        self.column = column
        self.card = card

    def _table(self, test: Callable[[Constant], bool]) -> Expr:
        self.c.step(len(self.column.entries) // 100)
        return make("lookup", self.card, data=tuple(map(test, self.column.entries)), type=BOOL)

    def matches(self, wanted: Value) -> Expr:
        c, column = self.c, self.column
        if wanted is None:
            return self._table(lambda entry: entry is None)
        if isinstance(wanted, Maybe):
            if wanted.why:
                return self.matches(expect.present(c, wanted))
            return make("select", wanted.present, self.matches(c.read(wanted.value)), self.matches(None))
        if not column.values:
            self._warn_of(wanted)
            return FALSE
        if isinstance(wanted, Expr) and column.shape in (TEXT, TAGS) and is_a(wanted, "text"):
            return self._text(wanted)
        numeric = column.shape in (BOOL, INT, RATIO) and not is_a(wanted, "text", "card", "pile")
        if numeric and isinstance(wanted, Expr | Range):
            return self._number(wanted)
        holds = "tags" if column.shape == TAGS else describe(const(column.filled[0], column.shape))
        hint = "give a function by itself, as in `count(lambda card: ...)`" if isinstance(wanted, Function) else None
        raise c.error(f"`{column.name}` holds {holds}, so it can never match {describe(wanted)}", hint)

    def _text(self, wanted: Expr) -> Expr:
        if wanted.known:
            require_text(self.c, self.column, wanted.data)
            return self._folded_text(fold(wanted.data))
        spellings = {
            key: texts for key, texts in sorted(self.c.universe.spellings.items()) if key in self.column.spellings
        }
        if self.column.shape == TEXT and all(len(texts) == 1 for texts in spellings.values()):
            held = make("lookup", self.card, data=self.column.filled, type=TEXT)
            return make("and", self._table(lambda entry: entry is not None), make("eq", held, wanted))
        return any_of(
            make("and", self._folded_text(key), any_of(make("eq", wanted, const(text, TEXT)) for text in sorted(texts)))
            for key, texts in spellings.items()
        )

    def _folded_text(self, key: str) -> Expr:
        texts = self.column.spellings.get(key, set())
        if self.column.shape == TAGS:
            return self._table(lambda tags: tags is not None and not texts.isdisjoint(tags))
        return self._table(texts.__contains__)

    def _number(self, wanted: Expr | Range) -> Expr:
        column = self.column
        held = make("lookup", self.card, data=column.filled, type=column.shape)
        has = TRUE if column.shape == BOOL else self._table(lambda entry: entry is not None)
        if isinstance(wanted, Range):
            return make("and", has, in_range(held, wanted))
        self._warn_of(wanted)
        type = join(held.type, wanted.type)
        return make("and", has, make("eq", widen(held, type), widen(wanted, type)))

    def _warn_of(self, wanted: Value) -> None:
        if not (isinstance(wanted, Expr) and wanted.known and is_a(wanted, "int", "ratio")):
            return
        if wanted.data not in self.column.values and _is_written(self.c, wanted.data):
            what = f"has {self.column.name}={wanted.data}" if self.column.name else f"is named {wanted.data}"
            self.c.warn(f"no card {what}, so that matches nothing")


def _is_written(c: Compiler, number: Constant) -> bool:
    """Whether the number stands as such in the call being compiled, rather than being worked out."""
    node = c.site.node
    stack: list[ast.expr] = [node.left] if isinstance(node, ast.Compare) else []
    if isinstance(node, ast.Call):
        stack = [*node.args, *(keyword.value for keyword in node.keywords)]
    while stack:
        match stack.pop():
            case ast.List(elts=items) | ast.Tuple(elts=items):
                stack += items
            case ast.UnaryOp(operand=operand):
                stack.append(operand)
            case ast.Constant(value=int() | float() as value) as literal:
                if abs(number) == (c.source.decimal(literal) if isinstance(value, float) else value):
                    return True
    return False


def in_range(number: Expr, numbers: Range) -> Expr:
    whole = make("trunc", number) if number.type == RATIO else widen(number, INT)
    is_whole = make("eq", widen(whole, RATIO), number) if number.type == RATIO else TRUE
    start, stop, step = numbers.start, numbers.stop, numbers.step
    between = [at_most(start, whole), make("lt", whole, stop)]
    if step < 0:
        between = [at_most(whole, start), make("lt", stop, whole)]
    on_step = make("eq", make("mod", subtract(whole, start), integer(step)), ZERO) if abs(step) > 1 else TRUE
    return all_of([is_whole, *between, on_step])
