"""Truth, `==`, `<` and `in`. A comparison that can never hold is an error, not a silent False."""

import ast

from deckodds.cards import fold
from deckodds.errors import InputError, suggestion
from deckodds.ir.build import FALSE, TRUE, ZERO, all_of, any_of, items_of, make
from deckodds.ir.expr import Expr
from deckodds.ir.poker import CATEGORIES
from deckodds.ir.types import BOOL, CARD, TEXT, Type
from deckodds.language import expect
from deckodds.language.arithmetic import on_texts
from deckodds.language.context import Compiler
from deckodds.language.drawing import within
from deckodds.language.filters import Filter, in_range, require_text
from deckodds.language.iteration import as_seq, runs_code
from deckodds.language.reductions import ALL_CATEGORIES, CATEGORY_NAMES, by_strength, exists, orderable, search
from deckodds.language.sequences import length
from deckodds.language.shapes import Mismatch, flat, has_role, join
from deckodds.language.universe import TAGS
from deckodds.language.values import DICT_VIEWS, UNTOLD, Compound, Maybe, Range, Seq, Value, describe, is_a, is_number


class NeverEqual(InputError):
    """The two sides have types that cannot be equal."""


def compare(c: Compiler, operator: ast.cmpop, a: Value, b: Value) -> Expr:
    match operator:
        case ast.Eq() | ast.NotEq():
            holds = equal(c, a, b)
        case ast.In() | ast.NotIn():
            holds = _contains(c, b, a)
        case ast.Is() | ast.IsNot():
            if a is not None and b is not None:
                raise c.error("`is` only works with None", "compare with `==`")
            holds = equal(c, a, b)
        case ast.Lt() | ast.GtE():
            holds = less(c, a, b)
        case _:
            holds = less(c, b, a)
    negated = isinstance(operator, ast.NotEq | ast.NotIn | ast.IsNot | ast.GtE | ast.LtE)
    return make("not", holds) if negated else holds


def less(c: Compiler, a: Value, b: Value) -> Expr:
    a, b = orderable(c, a), orderable(c, b)
    shape = _common_shape(c, a, b)
    return _packed_alike(c, "lt", by_strength(c, a, shape), by_strength(c, b, shape))


def _common_shape(c: Compiler, a: Value, b: Value) -> Type:
    try:
        shape = join(c.heap.shape(a), c.heap.shape(b))
    except Mismatch:
        raise _never(c, a, b) from None
    return comparable(c, shape)


def comparable(c: Compiler, shape: Type) -> Type:
    """The shape, if its values are equal just when their items are, in order."""
    if has_role(shape, *DICT_VIEWS):
        raise c.error("a dict's keys, values or items cannot be compared here", "write `list(...)` or `sorted(...)`")
    if has_role(shape, UNTOLD):
        raise c.declined("the compiler does not compare the commonest items of a column")
    return shape


def _packed_alike(c: Compiler, op: str, a: Value, b: Value) -> Expr:
    shape = _common_shape(c, a, b)
    return make(op, c.heap.pack(a, shape), c.heap.pack(b, shape))


def _never(c: Compiler, a: Value, b: Value) -> InputError:
    if not c.language.is_classic and not (isinstance(a, Expr) and isinstance(b, Expr)):
        return c.declined(f"the compiler does not compare {describe(a)} with {describe(b)}")
    kinds = {describe(a), describe(b)}
    hint = None
    if "a column" in kinds:
        hint = "a column has a value for each card, in no order: use `in`, `pile.count(...)` or `sorted(...)`"
    elif any(isinstance(side, Seq) and side.flavor in DICT_VIEWS for side in (a, b)):
        hint = "write `list(...)` or `sorted(...)` around both"
    elif "a card" in kinds:
        hint = "compare `card.name` with a text, or an attribute such as `card.rank` or `card.value` with a number"
    elif "a poker hand" in kinds:
        hint = "compare `.category` with a text"
    elif kinds == {"a list", "a tuple"}:
        hint = "write both in square brackets"
    elif "a pile" in kinds:
        hint = "use `in`, `len(pile)` or `pile.count(...)`"
    return NeverEqual(f"{describe(a)} cannot be compared with {describe(b)}", c.place, hint)


def equal(c: Compiler, left: Value, right: Value) -> Expr:
    a, b = c.read(left), c.read(right)
    if a is None or b is None or isinstance(a, Maybe) or isinstance(b, Maybe):
        return _equal_or_none(c, a, b)
    if isinstance(a, Compound) or isinstance(b, Compound):
        x, y = (side.compared(for_order=False) if isinstance(side, Compound) else side for side in (a, b))
        if isinstance(x, Compound) and isinstance(y, Compound) and x.is_like(y):
            return all_of([equal(c, *pair) for pair in zip(x.parts, y.parts, strict=True)])
        if x is None or y is None or isinstance(x, Compound) or isinstance(y, Compound):
            raise _never(c, a, b)
        return equal(c, x, y)
    if isinstance(a, Seq) and isinstance(b, Seq):
        if a.flavor != b.flavor or a.flavor in ("column", "dict's values"):
            raise _never(c, a, b)
        if a.flavor in DICT_VIEWS:  # These compare as sets do.
            lacking = exists(c, a, lambda item: make("not", _contains(c, b, item)))
            return make("and", make("eq", length(a), length(b)), make("not", lacking))
        if isinstance(a.items, tuple) and isinstance(b.items, tuple):
            c.step(len(a.items))
            same_length = len(a.items) == len(b.items)
            return all_of([equal(c, x, y) for x, y in zip(a.items, b.items, strict=True)]) if same_length else FALSE
        for written, other in ((a, b), (b, a)):
            if isinstance(written.items, tuple) and isinstance(other.items, Expr):
                for item in written.items:
                    _check_texts(c, item, other.items)
    _check_texts(c, a, b)
    _check_texts(c, b, a)
    for card, fixed in ((a, b), (b, a)):
        if isinstance(card, Expr) and isinstance(fixed, Expr) and card.type == fixed.type == CARD and fixed.known:
            return make("lookup", card, data=c.universe.only(fixed.data), type=BOOL)
    return _packed_alike(c, "eq", a, b)


def _equal_or_none(c: Compiler, a: Value, b: Value) -> Expr:
    flags = [FALSE if v is None else v.present if isinstance(v, Maybe) else TRUE for v in (a, b)]
    neither = make("not", any_of(flags))
    if a is None or b is None:
        return neither
    if isinstance(a, Maybe) and isinstance(b, Maybe) and a.why and b.why:
        c.check(any_of(flags), f"{a.why}, so this can compare two attributes that are both missing")
        neither = FALSE
    x, y = (v.value if isinstance(v, Maybe) else v for v in (a, b))
    return make("or", neither, make("and", *flags, equal(c, x, y)))


def _check_texts(c: Compiler, written: Value, other: Value) -> None:
    """Refuses a constant text that the other side, a text or a list of them, can never be."""
    if not (isinstance(written, Expr) and written.known and is_a(written, "text") and isinstance(other, Expr)):
        return
    if TEXT not in (other.type.bare, *other.type.bare.items):
        return
    text, source = written.data, other
    while source.op in ("index", "sort", "reverse", "slice", "least", "greatest") and source.args[0].op != "list":
        source = source.args[0]
    if source is CATEGORY_NAMES and text not in CATEGORIES:
        raise c.error(f'there is no poker category "{text}"', ALL_CATEGORIES)
    if source.op in ("lookup", "column") and (column := c.universe.column_of(source.data)):
        require_text(c, column, text, any_case=False)
    possible = _possible_texts(source)
    if text not in possible and fold(text) in map(fold, possible):
        raise c.error(f'"{text}" is never equal to a text in another letter case', suggestion(text, possible))


def check_attribute(c: Compiler, name: str, written: Value) -> None:
    """Catches a misspelt text even where the attribute is a constant, as in a deck of one kind."""
    if name and isinstance(written, Expr) and written.known and is_a(written, "text"):
        column = c.universe.column(name)
        if column and column.spellings:
            require_text(c, column, written.data, any_case=False)


def _possible_texts(text: Expr) -> set[str]:
    """Some of the texts that this can be or hold."""
    found: set[str] = set()
    stack, seen = [text], set()
    while stack:
        e = stack.pop()
        if is_a(e, "text") and e.op in ("const", "lookup"):
            found.update([e.data] if e.known else e.data)
        elif e not in seen and (e.known or e.op in ("select", "list", "index")):
            seen.add(e)
            stack += (items_of(e) or ()) if e.type.sort == "list" and e.known else e.args
    return found


def _contains(c: Compiler, container: Value, item: Value) -> Expr:
    held, wanted = expect.content(c, container), c.read(item)
    if expect.is_pile(held):
        if isinstance(wanted, Maybe):
            return make("and", wanted.present, _contains(c, held, wanted.value))
        return FALSE if wanted is None else _pile_holds(c, flat(held), wanted)
    if is_a(held, "text") and is_a(wanted.value if isinstance(wanted, Maybe) else wanted, "text"):
        wanted = expect.present(c, wanted)
        assert isinstance(held, Expr) and isinstance(wanted, Expr)
        return on_texts(c, "a text that is searched", BOOL, str.__contains__, held, wanted)
    if isinstance(held, Range) and isinstance(wanted, Expr) and is_number(wanted):
        return in_range(wanted, held)
    if runs_code(held):
        return _comes_up(c, held, item)
    seq = as_seq(c, held, "what follows `in`")
    seq = seq.made_of or seq
    if isinstance(seq.items, tuple):
        return any_of(equal_to_each(c, wanted, seq.items))
    if seq.flavor == "column" and seq.shape == TAGS:
        raise c.error("each item of this column is a list of tags", 'write `pile.count(tags="...") > 0`')
    _check_texts(c, wanted, seq.items)
    check_attribute(c, seq.attribute, wanted)
    return exists(c, seq, lambda each: equal(c, wanted, each))


class _Seeker:
    """Compares one value with others, which may be of mixed types as long as it could equal one of them."""

    def __init__(self, c: Compiler, value: Value) -> None:
        self.c, self.value = c, value
        self.refusals: list[NeverEqual] = []
        self.could_equal = False

    def equals(self, other: Value) -> Expr:
        self.c.step()
        try:
            holds = equal(self.c, self.value, other)
        except NeverEqual as refusal:
            self.refusals.append(refusal)
            return FALSE
        self.could_equal |= other is not None
        return holds

    def finish(self) -> None:
        if self.refusals and not self.could_equal:
            raise self.refusals[0]


def equal_to_each(c: Compiler, value: Value, others: tuple[Value, ...]) -> list[Expr]:
    seeker = _Seeker(c, value)
    found = list(map(seeker.equals, others))
    seeker.finish()
    return found


def _comes_up(c: Compiler, generator: Value, value: Value) -> Expr:
    seeker = _Seeker(c, value)
    found = search(c, generator, "what follows `in`", seeker.equals)
    seeker.finish()
    return found


def _pile_holds(c: Compiler, cards: Expr, wanted: Value) -> Expr:
    if isinstance(wanted, Expr) and is_a(wanted, "card") and not wanted.known:
        one = make("single", wanted)
        return TRUE if within(c, one, cards) else make("contains", cards, one)
    if not (is_number(wanted) or is_a(wanted, "text", "card")):
        hint = "for any of several, write `pile.count([...]) > 0`"
        raise expect.wrong(c, "what is looked for in a pile", "a name, a number or a card", wanted, hint)
    return make("lt", ZERO, Filter(c, [wanted], {}).count(cards))
