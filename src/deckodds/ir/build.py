"""Makes expressions, simplified as they are made.

Constants fold. A pure function of one card becomes a single "lookup" table, and a sum over a pile a "tally" of its
parts: those tables are what lumping and the scan read. Operands of "add", "and", "or", "min", "max" and "union" are
flattened and put in the order in which they become known, with a constant last.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, partial

from deckodds.ir import bounds
from deckodds.ir.expr import Expr, const, node, walk
from deckodds.ir.operations import OPERATIONS, apply
from deckodds.ir.types import BOOL, INT, PILE, Type, Value

TRUE = const(True, BOOL)
FALSE = const(False, BOOL)
ZERO = const(0, INT)
ONE = const(1, INT)
EMPTY = const((), PILE)


def integer(value: int) -> Expr:
    return const(value, INT)


def known_number(expr: Expr) -> int | None:
    return int(expr.data) if expr.known else None


def make(op: str, *args: Expr, data: Value = None, type: Type | None = None) -> Expr:
    """The simplest expression for this operation. It must be given its type if it has no rule for that."""
    if type is None:
        typed = OPERATIONS[op].type
        assert typed, f"{op} must be given its type"
        type = typed if isinstance(typed, Type) else typed(data, args)
    if op != "each":
        unknown = [arg for arg in args if arg.op != "const"]
        if not unknown:
            return const(apply(op, type, data, *[arg.data for arg in args]), type)
        if all(arg.op == "lookup" and arg.args == unknown[0].args for arg in unknown) and not type.holds_cards:
            kinds = len(unknown[0].data)
            rows = zip(*[[arg.data] * kinds if arg.known else arg.data for arg in args], strict=True)
            table = tuple([apply(op, type, data, *row) for row in rows])
            return make("lookup", *unknown[0].args, data=table, type=type)
    rule = _RULES.get(op)
    return (rule and rule(type, data, *args)) or node(op, type, args, data)


def substitute(expr: Expr, replacements: Mapping[Expr, Expr]) -> Expr:
    return rebuild(expr, dict(replacements))


def rebuild(expr: Expr, done: dict[Expr, Expr]) -> Expr:
    """The expression with those in `done` replaced, simplified again. `done` gains everything visited."""
    for e in walk([expr], done):
        args = tuple([done[arg] for arg in e.args])
        done[e] = e if args == e.args else make(e.op, *args, data=e.data, type=e.type)
    return done[expr]


def subtract(a: Expr, b: Expr) -> Expr:
    return make("add", a, _scaled(b, -1))


def at_most(a: Expr, b: Expr) -> Expr:
    return make("not", make("lt", b, a))


def all_of(truths: Iterable[Expr]) -> Expr:
    return make("and", *truths)


def any_of(truths: Iterable[Expr]) -> Expr:
    return make("or", *truths)


def bundle(*fields: Expr) -> Expr:
    return make("tuple", *fields)


def as_pile(cards: Expr) -> Expr:
    """A pile as it is, and a card as a pile of one."""
    return make("single", cards) if cards.type.sort == "card" else cards


def parts(op: str, expr: Expr) -> tuple[Expr, ...]:
    """The operands of `expr` if it is this operation, or else itself alone."""
    return expr.args if expr.op == op else (expr,)


def linear(expr: Expr) -> tuple[dict[Expr, Value], Value]:
    """A number as a multiple of each term, plus a constant."""
    terms: dict[Expr, Value] = {}
    constant = 0
    for term in parts("add", expr):
        if term.known:
            constant = term.data
        elif term.op == "mul" and term.args[1].known:
            terms[term.args[0]] = term.args[1].data
        else:
            terms[term] = 1
    return terms, constant


# The rules. Each takes the node's type, its data and its operands, not all constant, and gives None to leave it be.


def _number(value: Value, type: Type) -> Expr:
    return const(Fraction(value) if type.sort == "ratio" else value, type)


def _scaled(expr: Expr, factor: Value) -> Expr:
    return make("mul", expr, _number(factor, expr.type))


def _in_order(op: str, type: Type, operands: Iterable[Expr], constant: Expr | None) -> Expr:
    ordered = sorted(operands, key=lambda e: (e.born, e.serial))
    if constant is not None:
        ordered.append(constant)
    return ordered[0] if len(ordered) == 1 else node(op, type, tuple(ordered))


def _add(type: Type, _: None, *args: Expr) -> Expr:
    terms: dict[Expr, Value] = {}
    constant = 0
    for arg in args:
        its_terms, its_constant = linear(arg)
        constant += its_constant
        for term, factor in its_terms.items():
            terms[term] = terms.get(term, 0) + factor
    tables: dict[tuple[str, Expr], Expr] = {}
    for term in terms:
        if term.op in ("lookup", "tally"):
            twin = tables.setdefault((term.op, term.args[0]), term)
            if twin is not term:  # two tables of one card or pile are one table
                a, b = terms.pop(term), terms.pop(twin)
                table = tuple([a * x + b * y for x, y in zip(term.data, twin.data, strict=True)])
                joined = make(term.op, *term.args, data=table, type=type)
                return make("add", _sum(type, terms, constant), joined)
    return _sum(type, terms, constant)


def _sum(type: Type, terms: Mapping[Expr, Value], constant: Value) -> Expr:
    products = [t if n == 1 else node("mul", type, (t, _number(n, type))) for t, n in terms.items() if n]
    return _in_order("add", type, products, _number(constant, type) if constant or not products else None)


def _mul(type: Type, _: None, a: Expr, b: Expr) -> Expr:
    if a.known:
        a, b = b, a
    if not b.known:
        return _in_order("mul", type, (a, b), None)
    terms, constant = linear(a)
    return _sum(type, {term: factor * b.data for term, factor in terms.items()}, constant * b.data)


def _div(type: Type, _: None, a: Expr, b: Expr) -> Expr | None:
    return _scaled(a, 1 / b.data) if b.known and b.data else None


def _never_negative(e: Expr) -> bool:
    return (OPERATIONS[e.op].range(e, list(map(bounds.widest, e.args))) or bounds.ANY)[0] >= 0


def _eq(type: Type, _: None, a: Expr, b: Expr) -> Expr:
    if a is b:
        return TRUE
    if a.known:
        a, b = b, a
    if not b.known:
        return _in_order("eq", type, (a, b), None)
    if a.type.sort == "bool":
        return a if b.data else make("not", a)
    if a.op == "select" and a.args[1].known and a.args[2].known:
        return make("select", a.args[0], make("eq", a.args[1], b), make("eq", a.args[2], b))
    return node("eq", type, (a, b))


def _lt(type: Type, _: None, a: Expr, b: Expr) -> Expr | None:
    return FALSE if a is b or (b.known and a.type.sort == "int" and b.data <= 0 and _never_negative(a)) else None


def _not(type: Type, _: None, a: Expr) -> Expr | None:
    return a.args[0] if a.op == "not" else None


def _idempotent(op: str, type: Type, _: None, *args: Expr) -> Expr:
    """For "and", "or", "min" and "max", where repeating an operand changes nothing."""
    operands = {part for arg in args for part in parts(op, arg)}
    constants = [e for e in operands if e.known]
    operands.difference_update(constants)
    constant = make(op, *constants) if constants else None
    if op in ("and", "or"):
        deciding = FALSE if op == "and" else TRUE
        if constant is deciding or any(e.op == "not" and e.args[0] in operands for e in operands):
            return deciding
        constant = None
    lookups: dict[Expr, Expr] = {}
    for e in sorted(operands, key=lambda e: e.serial):
        if e.op == "lookup" and (twin := lookups.setdefault(e.args[0], e)) is not e:
            return make(op, make(op, e, twin), *(operands - {e, twin}), *constants)
    return _in_order(op, type, operands, constant)


def _select(type: Type, _: None, condition: Expr, then: Expr, otherwise: Expr) -> Expr | None:
    if condition.known:
        return then if condition.data else otherwise
    if condition.op == "not":
        return make("select", condition.args[0], otherwise, then)
    if then.op == "select" and then.args[0] is condition:
        return make("select", condition, then.args[1], otherwise)
    if otherwise.op == "select" and otherwise.args[0] is condition:
        return make("select", condition, then, otherwise.args[2])
    if then is otherwise:
        return then
    if type.sort == "bool":
        if then.known:
            return make("or", condition, otherwise) if then.data else make("and", make("not", condition), otherwise)
        if otherwise.known:
            return make("or", make("not", condition), then) if otherwise.data else make("and", condition, then)
    if type.sort == "int" and then is ONE and otherwise is ZERO:
        return make("int", condition)
    return _factored(type, condition, then, otherwise)


def _factored(type: Type, condition: Expr, then: Expr, otherwise: Expr) -> Expr | None:
    """Takes what both arms share out of a "select", so that `if c: n += 1` stays a flat sum."""
    if type.sort == "list":
        return _after_shared_start(type, condition, then, otherwise)
    if type.sort not in ("int", "ratio", "pile"):
        return None
    if then.op == "remove" and then.args[0] is otherwise:
        return make("remove", otherwise, make("select", condition, then.args[1], EMPTY))
    if otherwise.op == "remove" and otherwise.args[0] is then:
        return make("remove", then, make("select", condition, EMPTY, otherwise.args[1]))
    op = "union" if type.sort == "pile" else "add"
    a, b = Counter(parts(op, then)), Counter(parts(op, otherwise))
    shared = Counter({e: n for e, n in (a & b).items() if not e.known})
    if not shared:
        return None
    arms = [make(op, *(arm - shared).elements()) if arm - shared else _nothing(type) for arm in (a, b)]
    return make(op, *shared.elements(), make("select", condition, *arms))


def _after_shared_start(type: Type, condition: Expr, then: Expr, otherwise: Expr) -> Expr | None:
    """Where one list is the other with more appended, only what is appended depends on the condition."""
    empty = const((), type)
    for short, long, flipped in ((otherwise, then, False), (then, otherwise, True)):
        more = None
        start, whole = items_of(short), items_of(long)
        if long.op == "concat" and long.args[0] is short:
            more = long.args[1]
        elif start and whole and whole[: len(start)] == start:
            more = make("list", *whole[len(start) :], type=type)
        if more:
            return make("concat", short, make("select", condition, *((empty, more) if flipped else (more, empty))))
    return None


def _nothing(type: Type) -> Expr:
    return EMPTY if type.sort == "pile" else _number(0, type)


def _field(type: Type, position: int, fields: Expr) -> Expr | None:
    return fields.args[position] if fields.op == "tuple" else None


def items_of(items: Expr) -> tuple[Expr, ...] | None:
    """The items of a list that is written out."""
    if items.known:
        return tuple(const(item, items.type.item) for item in items.data)
    return items.args if items.op == "list" else None


def _length(type: Type, _: None, items: Expr) -> Expr | None:
    match items.op, items.args:
        case "list", args:
            return integer(len(args))
        case (("sort" | "reverse" | "store"), (inner, *_)):
            return make("length", inner)
        case "concat", (first, second):
            return make("add", make("length", first), make("length", second))
        case "members", (cards,):
            return make("size", cards)
        case "column", (cards,):
            return make("tally", cards, data=tuple([int(entry is not None) for entry in items.data]))
        case "groups", (inner,):
            return make("distinct", inner)
        case "each", (inner, _, _, condition) if condition is TRUE:
            return make("length", inner)
    return None


def _index(type: Type, _: None, items: Expr, at: Expr) -> Expr | None:
    if items.op == "list" and at.known and 0 <= at.data < len(items.args):
        return items.args[int(at.data)]
    if at is ZERO and items.op in ("groups", "column"):
        return make("largest", *items.args) if items.op == "groups" else make("least", items)
    return None


def _concat(type: Type, _: None, first: Expr, second: Expr) -> Expr | None:
    a, b = items_of(first), items_of(second)
    if a is not None and b is not None:
        return make("list", *a, *b, type=type)
    return second if a == () else first if b == () else None


def _reduction(op: str, type: Type, data: Value, items: Expr) -> Expr | None:
    if items.op in ("sort", "reverse"):
        return make(op, *items.args, data=data, type=type)
    written_out = {"total": "add", "least": "min", "greatest": "max", "gather": "union"}
    if items.op == "list" and op in written_out:
        return make(written_out[op], *items.args)
    if items.op == "column" and op == "total":
        scale = math.lcm(*[entry.denominator for entry in items.data if entry is not None])
        total = make("tally", *items.args, data=tuple([int((entry or 0) * scale) for entry in items.data]))
        return _scaled(make("ratio", total), Fraction(1, scale)) if type.sort == "ratio" else total
    return None


def _lookup(type: Type, table: Value, card: Expr) -> Expr | None:
    return const(table[0], type) if table.count(table[0]) == len(table) else None


def _union(type: Type, _: None, *args: Expr) -> Expr:
    piles = [part for arg in args for part in parts("union", arg)]
    for e in piles:
        if e.op == "remove" and e.args[1] in piles:
            piles.remove(e)
            piles.remove(e.args[1])
            return make("union", e.args[0], *piles)
    constant = make("union", *[e for e in piles if e.known])
    return _in_order("union", type, [e for e in piles if not e.known], constant if constant.data else None)


def _remove(type: Type, _: None, cards: Expr, part: Expr) -> Expr | None:
    if part is EMPTY:
        return cards
    if cards.op == "remove":
        return make("remove", cards.args[0], make("union", cards.args[1], part))
    if part.op == "keep" and part.args[0] is cards:
        return make("keep", cards, data=tuple([not kept for kept in part.data]))
    held, wanted = Counter(parts("union", cards)), Counter(parts("union", part))
    if held & wanted:
        return make("remove", make("union", *(held - wanted).elements()), make("union", *(wanted - held).elements()))
    return None


def _contains(type: Type, _: None, cards: Expr, part: Expr) -> Expr | None:
    if cards is EMPTY and part.op == "single":
        return FALSE
    return TRUE if part is cards or part is EMPTY else None


@lru_cache(maxsize=2048)  # Piles share their parts, so without this the work could double with each line.
def _additive(op: str, type: Type, table: Value, cards: Expr) -> Expr | None:
    """For "size" and "tally", which are the sum of their values on a pile's parts."""
    if table is not None and table.count(table[0]) == len(table):
        return _scaled(make("size", cards), table[0])
    of = partial(make, op, data=table)
    match cards.op, cards.args:
        case "var", _ if table is None and cards.data.size is not None:
            return integer(cards.data.size)
        case "single", (card,):
            return ONE if table is None else make("lookup", card, data=table, type=INT)
        case "union", piles:
            return make("add", *map(of, piles))
        case "remove", (whole, part):
            return subtract(of(whole), of(part))
        case "times", (pile, factor):
            return make("mul", of(pile), make("max", factor, ZERO))
        case "keep", (pile,):
            weights = table or (1,) * len(cards.data)
            return make("tally", pile, data=tuple([n * kept for n, kept in zip(weights, cards.data, strict=True)]))
        case "select", (condition, then, otherwise) if then.known or otherwise.known:
            return make("select", condition, of(then), of(otherwise))
    return None


def _keep(type: Type, table: Value, cards: Expr) -> Expr | None:
    if cards.op == "keep":
        return make("keep", *cards.args, data=tuple([a and b for a, b in zip(table, cards.data, strict=True)]))
    return cards if all(table) else None if any(table) else EMPTY


def _column(type: Type, table: Value, cards: Expr) -> Expr | None:
    if cards.op == "keep":
        kept = tuple([entry if keep else None for entry, keep in zip(table, cards.data, strict=True)])
        return make("column", *cards.args, data=kept, type=type)
    return const((), type) if table.count(None) == len(table) else None


_RULES: dict[str, Callable[..., Expr | None]] = {
    **{op: partial(_reduction, op) for op, operation in OPERATIONS.items() if operation.ignores_order},
    "add": _add,
    "mul": _mul,
    "div": _div,
    "eq": _eq,
    "lt": _lt,
    "not": _not,
    "select": _select,
    "field": _field,
    "length": _length,
    "index": _index,
    "concat": _concat,
    "lookup": _lookup,
    "union": _union,
    "remove": _remove,
    "keep": _keep,
    "column": _column,
    "contains": _contains,
    **{op: partial(_idempotent, op) for op in ("and", "or", "min", "max")},
    **{op: partial(_additive, op) for op in ("size", "tally")},
}
