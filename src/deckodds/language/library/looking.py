"""Groups, runs, mana and poker."""

from collections import Counter
from collections.abc import Iterable

from deckodds.cards import STANDARD
from deckodds.errors import LimitError
from deckodds.ir.build import FALSE, ONE, ZERO, all_of, any_of, at_most, integer, items_of, make
from deckodds.ir.expr import Expr, const
from deckodds.ir.types import CARD, INT, TEXT, list_of
from deckodds.language import expect, sequences
from deckodds.language.access import attribute
from deckodds.language.comparisons import comparable, equal
from deckodds.language.context import Compiler
from deckodds.language.drawing import ceiling
from deckodds.language.filters import pile_of, require_text
from deckodds.language.iteration import as_given, as_seq, each
from deckodds.language.library.registry import builtin
from deckodds.language.reductions import exists, packed
from deckodds.language.values import Maybe, Poker, Seq, Value, describe, is_a, is_number

_MOST_WANTED = 12
_CODES = {card: code for code, card in enumerate(STANDARD)}


def _items(c: Compiler, items: Value, name: str) -> Seq:
    if is_a(items, "text"):
        raise expect.wrong(c, f"what `{name}` looks at", "a column or a list", items)
    return as_given(c, items, f"what `{name}` looks at")


def _grouped(c: Compiler, items: Value, name: str) -> Expr:
    listed, shape = packed(c, _items(c, items, name))
    comparable(c, shape)
    return listed


@builtin("groups(hand.rank)")
def _groups(c: Compiler, items: Value, /) -> Value:
    return c.new(Seq("list", make("groups", _grouped(c, items, "groups"))))


@builtin("largest_group(hand.rank)")
def _largest_group(c: Compiler, items: Value, /) -> Value:
    return make("largest", _grouped(c, items, "largest_group"))


@builtin("distinct(hand.suit)")
def _distinct(c: Compiler, items: Value, /) -> Value:
    return make("distinct", _grouped(c, items, "distinct"))


@builtin("longest_run(hand.rank)")
def _longest_run(c: Compiler, items: Value, /) -> Value:
    seq = _items(c, items, "longest_run")
    if isinstance(seq.items, tuple) or seq.shape != INT:
        seq = each(c, seq, lambda item: expect.whole(c, item, "each item of a run"))
    return make("run", packed(c, seq)[0])


@builtin('covers(lands.makes, ["W", "W", "U"])')
def _covers(c: Compiler, items: Value, wanted: Value, /) -> Value:
    seq, needs = _items(c, items, "covers"), sequences.spelled_out(c, _items(c, wanted, "covers"))
    if isinstance(needs.items, tuple):
        _require_texts(c, seq, needs.items)
        return _covered(c, seq, needs.items)
    listed = needs.items
    if listed.op != "lookup":
        raise expect.not_constant(c, "how many values `covers` wants")
    cases = [const(some, listed.type) for some in dict.fromkeys(listed.data)]  # a card's tags, such as a spell's cost
    return any_of(make("and", make("eq", listed, case), _covered(c, seq, items_of(case) or ())) for case in cases)


def _require_texts(c: Compiler, seq: Seq, wanted: Iterable[Value]) -> None:
    column = c.universe.column("name" if c.heap.item_shape(seq) == CARD else seq.attribute)
    if column is None and isinstance(seq.items, Expr) and seq.items.op == "column":
        column = c.universe.column_of(seq.items.data)
    for need in wanted:
        if column and column.spellings and isinstance(need, Expr) and need.known and is_a(need, "text"):
            require_text(c, column, need.data)


def _covered(c: Compiler, seq: Seq, wanted: Iterable[Value]) -> Expr:
    needs: Counter[Expr] = Counter()
    for need in (expect.present(c, value) for value in wanted):
        if not isinstance(need, Expr) or need.type.holds_cards:
            raise expect.wrong(c, "each value that `covers` wants", "a text or a number", need)
        needs[need] += 1
    if len(needs) > _MOST_WANTED:
        raise LimitError(f"`covers` can want at most {_MOST_WANTED} different values", c.place)
    variants = [sorted(texts) for texts in c.universe.spellings.values() if len(texts) > 1]

    def mask(item: Value) -> Value:
        offers = [_offers(c, item, need, sorted(variants)) for need in needs]
        return make("add", ZERO, *[make("select", offer, integer(1 << bit), ZERO) for bit, offer in enumerate(offers)])

    return make("covers", packed(c, each(c, seq, mask))[0], data=tuple(needs.values()))


def _offers(c: Compiler, item: Value, need: Expr, variants: list[list[str]]) -> Expr:
    """`variants` are the sets of the model's texts that differ only in case."""
    found = c.read(item)
    if found is None:
        return FALSE
    if isinstance(found, Maybe):
        return make("and", found.present, _offers(c, found.value, need, variants))
    if isinstance(found, Seq) or expect.is_pile(found):
        return exists(c, as_seq(c, found, "this"), lambda one: _offers(c, one, need, variants))
    if is_a(found, "card"):
        return _offers(c, attribute(c, found, "name" if is_a(need, "text") else "value"), need, variants)
    if isinstance(found, Expr) and found.type.sort == need.type.sort == "text":
        both = (
            [any_of(make("eq", side, const(text, TEXT)) for text in texts) for side in (found, need)]
            for texts in variants
        )
        return any_of([make("eq", found, need), *map(all_of, both)])
    if isinstance(found, Expr) and is_number(found) and is_number(need):
        return equal(c, found, need)
    raise c.error(f"`covers` wants {describe(need)}, which {describe(found)} can never be")


@builtin("poker(pile)")
def _poker(c: Compiler, hand: Value, /) -> Value:
    found = expect.content(c, hand)
    is_list = isinstance(found, Seq) and c.heap.item_shape(found) == CARD
    cards = pile_of(c, found) if isinstance(found, Seq) and is_list else expect.cards(c, found, "what `poker` ranks")
    size, codes = make("size", cards), c.universe.table(_CODES.get)
    c.check(make("and", at_most(integer(5), size), at_most(size, integer(7))), "`poker` needs 5 to 7 cards, not ", size)
    most = ceiling(c, cards)
    possible = dict(most.data) if most else dict.fromkeys(range(len(codes)), 2)
    if odd := [kind for kind in possible if codes[kind] is None]:
        others = make("tally", cards, data=tuple(int(code is None) for code in codes))
        name = c.universe.cards[odd[0]].name
        c.check(make("eq", others, ZERO), f"`poker` ranks only cards of `standard()`, and {name} is not one")
    if max(possible.values(), default=0) > 1:
        repeats = make("largest", make("column", cards, data=codes, type=list_of(INT)))
        c.check(at_most(repeats, ONE), "`poker` needs different cards, but this hand holds one twice")
    return Poker(make("poker", cards, data=codes))
