"""Native code for every operation agrees with `meaning.evaluate`."""

import random
from fractions import Fraction

import pytest

from deckodds.backends.llvm.operations import WRITERS
from deckodds.errors import LimitError
from deckodds.ir import meaning, poker
from deckodds.ir.expr import const, node, var, walk
from deckodds.ir.operations import OPERATIONS, apply, evaluate
from deckodds.ir.types import BOOL, INT, PILE, RATIO, TEXT, list_of
from tests.native.graphs import PAIR, PLAIN, Graph
from tests.native.playing import answers

DECKS = [(3, 2), (7, 2), (52, 1), (200, 2), (4, 90)]
"""Kinds and copies, for each width of vector and for bags."""
SINGLY = [(type, deck) for type in (INT, BOOL, PILE) for deck in DECKS[2:]]
SINGLY += zip([RATIO, PAIR, list_of(INT), list_of(list_of(INT)), TEXT], DECKS, strict=True)
EDGES = [0, 1, -1, 2, -2, 7, -7, 2**31, 3037000500, 2**62, 2**63 - 1, -(2**63)]


def random_graph(seed, depth):
    graph = Graph(seed, *DECKS[seed % len(DECKS)])
    types = [graph.random.choice([*PLAIN, PILE, PILE, INT, BOOL]) for _ in range(6)]
    return graph, [graph.shown(graph.expression(type, depth)) for type in types]


def assert_agrees(graph, results, trials=20, hasty=True):
    found = answers(graph.program(results), trials, hasty)
    assert sum(found.values()) == trials * len(results)
    for question, values in found:
        assert values[-1] == evaluate(results[question], graph.known(values)), values


def by_row(graph, values, type):
    """The value in the row that the play rolled, which starts from 1."""
    return node("index", type, (const((values[0], *values), list_of(type)), graph.row))


def test_every_operation_has_code():
    assert {*WRITERS, "var", "each"} == set(OPERATIONS)


def one_of_each(type, deck):
    graph = Graph(len(str(type)), *deck)
    recipes = {recipe[0]: recipe for recipe in graph.recipes(type)}
    return graph, [graph.shown(graph.follow(recipe, type, 1)) for recipe in recipes.values()]


@pytest.mark.parametrize(("type", "deck"), SINGLY, ids=str)
def test_each_operation(type, deck):
    assert_agrees(*one_of_each(type, deck), trials=40)


def test_those_reach_every_operation_but_poker():
    reached = {e.op for type, deck in SINGLY for e in walk(one_of_each(type, deck)[1])}
    assert reached >= set(OPERATIONS) - {"poker", "const", "var"}


@pytest.mark.parametrize("seed", range(10))
def test_random_graphs(seed):
    assert_agrees(*random_graph(seed, 2), hasty=seed % 4 > 0)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(100, 200))
def test_deeper_random_graphs(seed):
    try:
        assert_agrees(*random_graph(seed, 3), hasty=seed % 4 > 0)
    except LimitError as error:
        pytest.skip(error.message)


@pytest.mark.parametrize("op", ["add", "mul", "floordiv", "mod"])
def test_arithmetic_is_right_up_to_the_edge_of_64_bits(op):
    pairs = [(a, b) for a in EDGES for b in EDGES if -(2**63) <= apply(op, INT, None, a, b) < 2**63]
    graph = Graph(0, 3, 2)
    chunks = [pairs[start : start + 40] for start in range(0, len(pairs), 40)]
    results = [node(op, INT, tuple(by_row(graph, side, INT) for side in zip(*chunk, strict=True))) for chunk in chunks]
    assert_agrees(graph, results, trials=400)


@pytest.mark.parametrize(
    ("op", "type", "a", "b"),
    [
        ("add", INT, 2**63 - 1, 1),
        ("mul", INT, 3037000500, 3037000500),
        ("floordiv", INT, -(2**63), -1),
        ("pow", INT, 2, 63),
        ("add", RATIO, Fraction(1, 2**40), Fraction(1, 3**30)),
        ("mul", RATIO, Fraction(1, 2**40), Fraction(1, 2**40)),
    ],
)
def test_overflow_is_an_error(op, type, a, b):
    graph = Graph(0, 3, 2)
    result = node(op, type, (by_row(graph, [a, b], type), by_row(graph, [b, b], type)))
    with pytest.raises(LimitError, match="64 bits"):
        answers(graph.program([result]), 400)


def test_fractions_compare_exactly_when_their_cross_products_are_large():
    graph = Graph(0, 3, 2)
    near = [Fraction(2**62 + n, 2**62 + n + 1) for n in range(41)]
    assert_agrees(graph, [node("lt", BOOL, (by_row(graph, near, RATIO), by_row(graph, near[::-1], RATIO)))], 200)


@pytest.mark.parametrize("length", [33, 700])
def test_long_lists_are_sorted_and_grouped(length):
    graph, pick = Graph(0, 3, 2), random.Random(1)
    lists = [tuple(pick.randint(-50, 50) * 10**9 for _ in range(length - n)) for n in range(30)]
    items = by_row(graph, lists, list_of(INT))
    assert_agrees(graph, [node(op, list_of(INT), (items,)) for op in ("sort", "groups")])


@pytest.mark.parametrize("kinds", [54, 200])
def test_poker_agrees_with_its_definition(kinds):
    """Hands come from a few ranks or suits, so that the rare categories are common."""
    graph, pick = Graph(0, kinds, 1), random.Random(kinds)
    table = (*range(52), 0, *[None] * (kinds - 53))

    def hand():
        ranks = pick.choice([range(13), [12, *range(6)], range(6, 13), pick.sample(range(13), 4)])
        suits = pick.sample(range(4), 4 if len(ranks) == 4 else pick.choice([2, 2, 4]))
        cards = [rank * 4 + suit for rank in ranks for suit in suits] + [52, 53] * (pick.random() < 0.1)
        return meaning.pile((card, 1) for card in pick.sample(cards, pick.choice([4, 5, 5, 6, 7, 7, 7, 7, 8])))

    hands = [hand() for _ in range(3000)]
    expected = tuple(apply("poker", INT, table, cards) for cards in hands)
    assert {strength // poker.CATEGORY_STEP for strength in expected} == set(range(9))
    item = var(PILE)
    each = (const(tuple(hands), list_of(PILE)), item, node("poker", INT, (item,), table), const(True, BOOL))
    ((_, values),) = answers(graph.program([node("each", list_of(INT), each)]), 1)
    assert values[-1] == expected
