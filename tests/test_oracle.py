"""The oracle gives the published answers of the small cases, and answers that can be worked out by hand."""

import json
from fractions import Fraction
from pathlib import Path
from textwrap import dedent

import pytest

from tests import oracle
from tests.language.test_edges import ANSWERED, REFUSED

CASES = Path(__file__).parent / "cases"
SMALL_ROWS = [
    ("all_four_suits", 1),
    ("blackjack_without_splits", 0),
    ("guessing_with_feedback", 2),
    ("hearthstone_hard_mulligan", 0),
    ("magic_gold_card_duals", 0),
    ("match_the_dealer", 0),
    ("match_the_dealer", 4),
    ("monty_hall", 0),
    ("monty_hall", 2),
    ("pandemic_epidemic_piles", 0),
    ("piglet_coin_duel", 0),
    ("piglet_coin_duel", 1),
    ("red_black_stopping", 2),
    ("second_ace", 2),
    ("secretary_face_down", 0),
    ("stacked_scry", 0),
]


@pytest.mark.parametrize(("case", "number"), SMALL_ROWS)
def test_known_cases(case, number):
    row = json.loads((CASES / f"{case}.json").read_text())[number]
    found = oracle.answer((CASES / f"{case}.odds").read_text(), row["set"]).chances
    for label, known in row["answers"].items():
        reached = sum(found[label].values())
        known = {"mean": known} if isinstance(known, str) else known
        if "mean" in known:
            assert sum(value * chance for value, chance in found[label].items()) / reached == Fraction(known["mean"])
        for value, chance in known.get("outcomes", {}).items():
            assert found[label][json.loads(value)] / reached == Fraction(chance)


BY_HAND = {
    "decimals are exact": ('ask("q", 0.1 * roll(2) + 0.2 == 3 / 10)', {True: "1/2", False: "1/2"}),
    "given reaches back": ('die = roll(3)\nask("q", die)\ngiven(die > 1)', {2: "1/2", 3: "1/2"}),
    "a refill comes after the last card": (
        'ask("q", Pile([1]).draw(2, refill=Pile([2, 2, 3])))',
        {("1", "2"): "2/3", ("1", "3"): "1/3"},
    ),
    "a loop that returns to a state": (
        'odd = False\nwhile roll(2) == 1:\n    odd = not odd\nask("q", odd)',
        {True: "1/3", False: "2/3"},
    ),
    "ties in a list go to the earliest": ('p = Player("p")\np.maximize(0)\nask("q", p.choose([3, 1]))', {3: "1"}),
    "ties among subsets go to the smallest, by physical selection": (
        'p = Player("p")\ns = p.choose(subsets(Pile([1, 1, 2])))\np.maximize(len(s) > 0)\nask("q", s)',
        {("1",): "2/3", ("2",): "1/3"},
    ),
    "the line of a choice is not seen": (
        'p = Player("p")\nc = Pile([0, 0, 1]).draw(face_down=True)\n'
        "if c.value:\n    won = p.choose([0, 1]) == 1\nelse:\n    won = p.choose([0, 1]) == 0\n"
        'p.maximize(won)\nask("q", won)',
        {True: "2/3", False: "1/3"},
    ),
    "the options are seen": (
        'p = Player("p")\nc = Pile([0, 1]).draw(face_down=True)\nwon = p.choose([0, 1, 2 + c.value]) == c.value\n'
        'p.maximize(won)\nask("q", won)',
        {True: "1"},
    ),
    "a loop over a stored generator does not return to a state": (
        'g = (n for n in [1, 1, 0])\nwhile any(g) and roll(2) == 1:\n    pass\nask("q", len(list(g)))',
        {2: "1/2", 1: "1/4", 0: "1/4"},
    ),
    "combinations run out": ('c = combinations([1, 2], 1)\nask("q", [len(list(c)), len(list(c))])', {(2, 0): "1"}),
    "a loop meets combinations in a random order": (
        'for some in combinations(Pile([1, 1, 2]), 2):\n    pass\nask("q", some)',
        {("1", "1"): "1/3", ("1", "2"): "2/3"},
    ),
    "ties in a column go to the lowest": ('ask("q", max(Pile([3, 1, 2]).value, key=lambda v: v % 2))', {1: "1"}),
    "a draw from the bottom": (
        'deck = Pile([1, 2])\ndeck.put_on_bottom(Pile([3]))\nask("q", deck.draw(2, from_bottom=True))',
        {("1", "3"): "1/2", ("2", "3"): "1/2"},
    ),
    "the ace is low in a straight": (
        'ask("q", poker(standard().take("AS", "2C", "3C", "4C") + standard().take("5C", "6D", "9C").draw()).category)',
        {"straight": "1/3", "high card": "2/3"},
    ),
}


@pytest.mark.parametrize("name", BY_HAND)
def test_by_hand(name):
    text, known = BY_HAND[name]
    assert oracle.answer(text).chances == {"q": {value: Fraction(chance) for value, chance in known.items()}}


EDGES = ANSWERED | {name: (chance, text) for name, (_, chance, text) in REFUSED.items()}


@pytest.mark.parametrize("name", EDGES)
def test_edges(name):
    chance, text = EDGES[name]
    assert oracle.answer(dedent(text)).chances["q"][True] == Fraction(chance)


def test_endless_states_are_bounded_from_both_sides():
    found = oracle.answer('n = 0\nwhile roll(2) == 1:\n    n += 1\nask("q", n % 2)')
    low = found.chances["q"][1]
    assert low < Fraction(1, 3) < low + found.slack < low + Fraction(1, 10**9)


@pytest.mark.parametrize(
    "text",
    [
        'ask("q", Pile([1, 2, 3]).draw(roll(4)))',
        'p = Player("p")\np.maximize(0)\nask("q", 1 // p.choose([1, 0]))',
        'ask("q", Player("p").choose([1, 2]))',
        'ask("q", poker(standard().take("AS", "KS", "9D", "5C", "2C")).category < "flash")',
        'given(roll(2) > 2)\nask("q", 1)',
        'stuck = roll(2) == 1\nwhile stuck:\n    roll(2)\nask("q", 1)',
    ],
)
def test_mistakes(text):
    with pytest.raises(oracle.Mistake):
        oracle.answer(text)
