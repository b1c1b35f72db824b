"""Generated code gives every operation the meaning that `program.meaning` defines."""

import random
from fractions import Fraction

import pytest

from deckodds.backends.python import source
from deckodds.backends.python.lines import as_text
from deckodds.backends.python.operations import WRITERS
from deckodds.control import Control
from deckodds.errors import Place
from deckodds.ir import meaning, poker
from deckodds.ir.expr import const, node, var
from deckodds.ir.operations import OPERATIONS, apply, evaluate
from deckodds.ir.program import Ask, Block, Program, Question, Scan
from deckodds.ir.types import BOOL, CARD, INT, PILE, RATIO, TEXT, list_of, tuple_of
from deckodds.solve.states.listing import count_states

HERE = Place("model.odds", 1)
KINDS = 9
INTS, PAIR = list_of(INT), tuple_of(INT, PILE)
NUMBERS = (3, -1, 0, 3, 7, 2, 2, 5, -4)
STANDARD = (*(poker.code(rank, "clubs") for rank in range(2, 9)), poker.code(2, "hearts"), None)

# The operation, its operands' types, its type, and its data.
USES = [
    *((op, (t, t), t, None) for op in ("add", "mul", "mod", "min", "max") for t in (INT, RATIO)),
    *((op, (INT,) * 20, INT, None) for op in ("add", "min", "max")),
    *((op, (BOOL,) * 3, BOOL, None) for op in ("and", "or")),
    *(("eq", (t, t), BOOL, None) for t in (INT, TEXT, CARD, PILE, PAIR)),
    *(("lt", (t, t), BOOL, None) for t in (RATIO, TEXT, INTS)),
    *((op, (INTS,), INT, None) for op in ("length", "total", "least", "greatest", "largest", "distinct", "run")),
    *((op, (INTS,), INTS, None) for op in ("reverse", "sort", "groups")),
    *(("union", (PILE,) * n, PILE, None) for n in (2, 3)),
    ("div", (RATIO, RATIO), RATIO, None),
    ("floordiv", (RATIO, RATIO), INT, None),
    ("floordiv", (INT, INT), INT, None),
    ("pow", (RATIO, INT), RATIO, None),
    ("int", (BOOL,), INT, None),
    ("ratio", (INT,), RATIO, None),
    ("trunc", (RATIO,), INT, None),
    ("not", (BOOL,), BOOL, None),
    ("select", (BOOL, PILE, PILE), PILE, None),
    ("tuple", (INT, PILE), PAIR, None),
    ("field", (PAIR,), PILE, 1),
    ("list", (INT,), INTS, None),
    ("index", (list_of(PAIR), INT), PAIR, None),
    ("store", (INTS, INT, INT), INTS, None),
    ("concat", (INTS, INTS), INTS, None),
    ("slice", (INTS, INT, INT), INTS, None),
    ("range", (INT, INT), INTS, None),
    ("combinations", (INTS, INT), list_of(INTS), None),
    ("least", (list_of(TEXT),), TEXT, None),
    ("groups", (list_of(PILE),), INTS, None),
    ("covers", (INTS,), BOOL, (1, 2)),
    ("gather", (list_of(PILE),), PILE, None),
    ("lookup", (CARD,), RATIO, tuple(Fraction(n, 2) for n in NUMBERS)),
    ("single", (CARD,), PILE, None),
    ("remove", (PILE, PILE), PILE, None),
    ("times", (PILE, INT), PILE, None),
    ("contains", (PILE, PILE), BOOL, None),
    ("members", (PILE,), list_of(CARD), None),
    ("size", (PILE,), INT, None),
    ("keep", (PILE,), PILE, tuple(n > 2 for n in NUMBERS)),
    ("tally", (PILE,), INT, NUMBERS),
    ("column", (PILE,), INTS, (*NUMBERS[1:], None)),
    ("poker", (PILE,), INT, STANDARD),
]


def sample(type, rng):
    match type.sort:
        case "pile":
            copies = rng.choice([[0, 0, 0, 0, 1], [0, 1, 1], [0, 1, 2], [0, 90, 127]])
            return meaning.pile((kind, rng.choice(copies)) for kind in range(KINDS))
        case "list":
            return tuple(sample(type.item, rng) for _ in range(rng.randrange(5)))
        case "tuple":
            return tuple(sample(item, rng) for item in type.items)
        case "ratio":
            return Fraction(rng.randint(-4, 4), rng.randint(1, 3))
    return rng.choice({"bool": [False, True], "int": range(-2, 5), "text": "abc", "card": range(KINDS)}[type.sort])


def agreement(expr, variables, rows):
    """The chances that the expression has the value in the last place of a row, given the others."""
    expected = var(expr.type)
    scan = Scan((*variables, expected), (), lambda *_: dict.fromkeys(rows, 1), HERE)
    body = [scan, Ask(0, node("eq", BOOL, (expr, expected)), HERE)]
    return count_states(Program((Block(body=body),), ((),) * KINDS, (Question("q", BOOL, HERE),)), Control()).chances[0]


def test_every_operation_is_tried():
    assert {use[0] for use in USES} == set(WRITERS) == set(OPERATIONS) - {"const", "var", "each"}


@pytest.mark.parametrize(("op", "operands", "type", "data"), USES, ids=[use[0] for use in USES])
def test_operation(op, operands, type, data):
    rng = random.Random(op)
    variables = tuple(map(var, operands))
    inputs = [[sample(operand, rng) for operand in operands] for _ in range(80)]
    rows = [(*values, apply(op, type, data, *values)) for values in inputs]
    assert agreement(node(op, type, variables, data), variables, rows) == {True: 1}


def test_nested_comprehensions():
    items, limit, x, y = var(INTS), var(INT), var(INT), var(INT)
    below = node("each", INTS, (items, y, node("add", INT, (x, y, limit)), node("lt", BOOL, (y, x))))
    expr = node("each", list_of(INTS), (items, x, below, node("lt", BOOL, (x, limit))))
    rows = [((1, 3, 2, 9), 5, ((), (9, 10), (8,))), ((), 0, ())]
    assert agreement(expr, (items, limit), rows) == {True: 1}


def test_a_text_of_the_model_is_never_compiled(monkeypatch):
    compiled, texts = source._compiled, []
    monkeypatch.setattr(source, "_compiled", lambda lines: texts.append(as_text(lines)) or compiled(lines))
    name = var(TEXT)
    expr = node("eq", BOOL, (name, const("Lightning Bolt", TEXT)))
    assert agreement(expr, (name,), [("Lightning Bolt", True), ("Forest", False)]) == {True: 1}
    assert texts
    assert not any("Bolt" in text for text in texts)


@pytest.mark.parametrize("op", ["least", "greatest", "largest", "distinct", "run"])
def test_reductions_of_two_columns_of_one_pile(op):
    rng, pile = random.Random(op), var(PILE)
    columns = [node("column", INTS, (pile,), table) for table in (NUMBERS, (None,) * 8 + (6,))]
    expr = node("tuple", tuple_of(INT, INT), tuple(node(op, INT, (column,)) for column in columns))
    piles = [sample(PILE, rng) for _ in range(40)]
    assert agreement(expr, (pile,), [(it, evaluate(expr, {pile: it})) for it in piles]) == {True: 1}
