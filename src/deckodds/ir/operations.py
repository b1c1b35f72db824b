"""The table of operations: all that is known of each, apart from a back end's code for it.

A `table` has one entry for each kind of card, and holds no card or pile. Positions count from 0, never from the end.
"""

import itertools
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from deckodds.control import keep_time
from deckodds.ir import bounds, meaning
from deckodds.ir.bounds import ends, of_ints
from deckodds.ir.expr import Expr, variables, walk
from deckodds.ir.types import BOOL, CARD, INT, PILE, RATIO, Type, Value, list_of, tuple_of, zero

TypeRule: TypeAlias = Type | Callable[[Value, Sequence[Expr]], Type] | None


class Operation(NamedTuple):
    """No trait has a default, so that no pass can misjudge an operation because its row left something out."""

    meaning: Callable[..., Value]
    """Takes the node's `data`, then its operands' values. None stands for the zero of the node's type."""
    type: TypeRule
    """That of the result, or how to find it from `data` and the operands, or None where its maker must say."""
    range: bounds.Rule
    operands: Literal["pooled", "swappable", "alike", "mixed"]
    """Pooled ones may go in any order and grouping, and swappable ones in any order. Only mixed differ in type."""
    reads: Literal["all", "bag", "set", "sum", "each"]
    """What matters of a list or pile: all of it; a list's items but not their order (bag), nor their repeats (set); a
    sum over the cards; or each item by itself, which is then handed on to the result."""
    cards: Literal["none", "by table", "by identity"]
    """Which kinds it tells apart: none, those with different entries in its `data`, or all that an operand holds."""
    result: Literal["smaller", "larger"]
    """Than its operands, as a rule. A state holds a result in place of its operands only if it is smaller."""

    @property
    def commutes(self) -> bool:
        return self.operands in ("pooled", "swappable")

    @property
    def ignores_order(self) -> bool:
        return self.reads in ("bag", "set")

    @property
    def has_table(self) -> bool:
        return self.cards == "by table"


def _first(_: Value, args: Sequence[Expr]) -> Type:
    return args[0].type


def _item(_: Value, args: Sequence[Expr]) -> Type:
    return args[0].type.item


# fmt: off
OPERATIONS: dict[str, Operation] = {
    # `evaluate` gives these their values. "each" (items, v, value, condition) is [value for v in items if condition].
    "const": Operation(lambda value: value,
        None, bounds.constant, "mixed", "all", "none", "smaller"),
    "var": Operation(NotImplemented,
        None, bounds.declared, "mixed", "all", "none", "smaller"),
    "each": Operation(NotImplemented,
        lambda _, args: list_of(args[2].type), bounds.no_more, "mixed", "all", "none", "smaller"),

    # Numbers. "div" takes ratios.
    "add": Operation(lambda _, *terms: sum(terms),
        _first, of_ints(ends(sum)), "pooled", "all", "none", "smaller"),
    "mul": Operation(lambda _, a, b: a * b,
        _first, of_ints(bounds.product), "swappable", "all", "none", "smaller"),
    "div": Operation(lambda _, a, b: a / b if b else None,
        _first, bounds.unknown, "alike", "all", "none", "smaller"),
    "floordiv": Operation(lambda _, a, b: a // b if b else None,
        INT, bounds.quotient, "alike", "all", "none", "smaller"),
    "mod": Operation(lambda _, a, b: a % b if b else None,
        _first, of_ints(bounds.remainder), "alike", "all", "none", "smaller"),
    "pow": Operation(lambda _, base, exponent: meaning.power(base, exponent),
        _first, bounds.unknown, "mixed", "all", "none", "larger"),
    "int": Operation(lambda _, truth: int(truth),
        INT, bounds.same, "alike", "all", "none", "larger"),
    "ratio": Operation(lambda _, whole: Fraction(whole),
        RATIO, bounds.unknown, "alike", "all", "none", "larger"),
    "trunc": Operation(lambda _, ratio: int(ratio),
        INT, bounds.unknown, "alike", "all", "none", "smaller"),

    # "eq" takes any type. Order is Python's, and never involves a card or pile.
    "eq": Operation(lambda _, a, b: a == b,
        BOOL, bounds.equal, "swappable", "all", "by identity", "smaller"),
    "lt": Operation(lambda _, a, b: a < b,
        BOOL, bounds.less, "alike", "all", "by identity", "smaller"),
    "min": Operation(lambda _, *values: min(values),
        _first, of_ints(ends(min)), "pooled", "all", "by identity", "smaller"),
    "max": Operation(lambda _, *values: max(values),
        _first, of_ints(ends(max)), "pooled", "all", "by identity", "smaller"),
    "not": Operation(lambda _, truth: not truth,
        BOOL, bounds.negated, "alike", "all", "none", "larger"),
    "and": Operation(lambda _, *truths: all(truths),
        BOOL, ends(min), "pooled", "all", "none", "smaller"),
    "or": Operation(lambda _, *truths: any(truths),
        BOOL, ends(max), "pooled", "all", "none", "smaller"),
    "select": Operation(lambda _, condition, then, otherwise: then if condition else otherwise,
        lambda _, args: args[1].type, bounds.selected, "mixed", "each", "none", "smaller"),

    # Tuples and lists.
    "tuple": Operation(lambda _, *fields: fields,
        lambda _, args: tuple_of(*[arg.type for arg in args]), bounds.unknown, "mixed", "all", "none", "larger"),
    "field": Operation(lambda position, fields: fields[position],
        lambda position, args: args[0].type.items[position], bounds.unknown, "alike", "all", "none", "smaller"),
    "list": Operation(lambda _, *items: items,
        None, bounds.operand_count, "alike", "all", "none", "larger"),
    "index": Operation(lambda _, items, at: items[at] if 0 <= at < len(items) else None,
        _item, of_ints(bounds.item), "mixed", "all", "none", "smaller"),
    "store": Operation(lambda _, old, at, new: (*old[:at], new, *old[at + 1 :]) if 0 <= at < len(old) else old,
        _first, bounds.same, "mixed", "all", "none", "smaller"),
    "concat": Operation(lambda _, first, second: meaning.bounded(first + second),
        _first, ends(sum), "alike", "all", "none", "smaller"),
    "slice": Operation(lambda _, items, start, stop: items[max(start, 0) : max(stop, 0)],
        _first, bounds.no_more, "mixed", "all", "none", "smaller"),
    "reverse": Operation(lambda _, items: items[::-1],
        _first, bounds.same, "alike", "all", "none", "smaller"),
    "range": Operation(lambda _, start, stop: meaning.bounded(range(start, stop)),
        list_of(INT), bounds.unknown, "alike", "all", "none", "larger"),
    "combinations": Operation(lambda _, items, size: meaning.combinations(items, size),
        lambda _, args: list_of(args[0].type), bounds.unknown, "mixed", "all", "none", "larger"),

    # Reductions of a list.
    "length": Operation(lambda _, items: len(items),
        INT, bounds.same, "alike", "bag", "none", "smaller"),
    "sort": Operation(lambda _, items: tuple(sorted(items)),
        _first, bounds.same, "alike", "bag", "by identity", "smaller"),
    "total": Operation(lambda _, numbers: sum(numbers) if numbers else None,
        _item, bounds.unknown, "alike", "bag", "none", "smaller"),
    "least": Operation(lambda _, items: min(items, default=None),
        _item, bounds.unknown, "alike", "set", "by identity", "smaller"),
    "greatest": Operation(lambda _, items: max(items, default=None),
        _item, bounds.unknown, "alike", "set", "by identity", "smaller"),
    "groups": Operation(lambda _, items: meaning.groups(items),
        list_of(INT), bounds.no_more, "alike", "bag", "by identity", "smaller"),
    "largest": Operation(lambda _, items: max(meaning.groups(items), default=0),
        INT, bounds.some, "alike", "bag", "by identity", "smaller"),
    "distinct": Operation(lambda _, items: len(set(items)),
        INT, bounds.some, "alike", "set", "by identity", "smaller"),
    "run": Operation(lambda _, numbers: meaning.longest_run(numbers),
        INT, bounds.some, "alike", "set", "none", "smaller"),
    "covers": Operation(lambda wanted, masks: meaning.covers(masks, wanted),
        BOOL, bounds.unknown, "alike", "bag", "none", "smaller"),
    "gather": Operation(lambda _, piles: meaning.pile(itertools.chain(*piles)),
        PILE, bounds.unknown, "alike", "bag", "none", "smaller"),

    # Cards and piles. A model's result never depends on the order of "members", nor on a "remove" of cards that are
    # not there, so neither tells cards apart. The table of a "tally" holds ints, and that of "poker" `poker.code`s.
    "lookup": Operation(lambda table, card: table[card],
        None, of_ints(bounds.entry), "alike", "sum", "by table", "smaller"),
    "single": Operation(lambda _, card: ((card, 1),),
        PILE, bounds.operand_count, "alike", "all", "none", "smaller"),
    "union": Operation(lambda _, *piles: meaning.pile(itertools.chain(*piles)),
        PILE, ends(sum), "pooled", "each", "none", "smaller"),
    "remove": Operation(lambda _, cards, part: meaning.pile([*cards, *((kind, -n) for kind, n in part)]),
        PILE, bounds.without, "alike", "all", "none", "smaller"),
    "times": Operation(lambda _, cards, factor: meaning.pile((kind, n * factor) for kind, n in cards),
        PILE, bounds.unknown, "mixed", "all", "none", "smaller"),
    "contains": Operation(lambda _, cards, part: meaning.contains(cards, part),
        BOOL, bounds.unknown, "alike", "all", "by identity", "smaller"),
    "members": Operation(lambda _, cards: meaning.members(cards),
        list_of(CARD), bounds.same, "alike", "each", "none", "larger"),
    "size": Operation(lambda _, cards: sum(n for _, n in cards),
        INT, bounds.same, "alike", "sum", "none", "smaller"),
    "keep": Operation(lambda table, cards: tuple((kind, n) for kind, n in cards if table[kind]),
        PILE, bounds.no_more, "alike", "each", "by table", "smaller"),
    "tally": Operation(lambda table, cards: sum(table[kind] * n for kind, n in cards),
        INT, bounds.tallied, "alike", "sum", "by table", "smaller"),
    "column": Operation(meaning.column,
        None, bounds.no_more, "alike", "each", "by table", "smaller"),
    "poker": Operation(meaning.poker_strength,
        INT, bounds.unknown, "alike", "all", "by table", "smaller"),
}
# fmt: on


def apply(op: str, type: Type, data: Value, *operands: Value) -> Value:
    result = OPERATIONS[op].meaning(data, *operands)
    return zero(type) if result is None else result


def evaluate(expr: Expr, known: Mapping[Expr, Value]) -> Value:
    """The value of an expression, given those of its variables."""
    keep_time()
    values = dict(known)
    for e in walk([expr], known):
        if e.known:
            values[e] = e.data
        elif e.op == "each":
            if variables([e]) <= values.keys():
                items, bound, value, condition = e.args
                scopes = ({**values, bound: item} for item in values[items])
                values[e] = tuple(evaluate(value, scope) for scope in scopes if evaluate(condition, scope))
        elif e.op != "var" and all(arg in values for arg in e.args):  # the rest wait for an "each" to bind them
            values[e] = apply(e.op, e.type, e.data, *[values[arg] for arg in e.args])
    return values[expr]
