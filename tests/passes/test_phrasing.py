"""Models that are counted on little work however they are phrased. Each is held against a phrasing that is easy."""

from fractions import Fraction

import pytest

from deckodds import Model
from deckodds.control import Control
from deckodds.solve import planner
from tests.generate.compare import compiled

RISING = """
deck, ok, last = standard(decks=8), True, 0
for _ in range(TURNS):
    card = deck.draw().rank
    ok = ok and card > last + 1
    last = card
    if not ok and EASY:
        break
ask("q", ok)
"""
PAIRS = {
    "a match with the top card": (
        """
deck = grid(color=["r", "g", "b", "y"], number=range(8))
top, drawn = deck.draw(), 1
while (card := deck.draw()).color != top.color and card.number != top.number:
    drawn += 1
ask("q", drawn)
""",
        'deck, n = Pile({"yes": 10, "no": 21}), 1\nwhile deck.draw().name == "no":\n    n += 1\nask("q", n)',
    ),
    "the end of a list": (
        """
rolls = []
while len(rolls) < 60 and sum(rolls[-2:]) < 11:
    rolls.append(roll(6))
ask("q", len(rolls))
""",
        "a = b = n = 0\nwhile n < 60 and a + b < 11:\n    a, b, n = b, roll(6), n + 1\nask('q', n)",
    ),
    **{
        f"a flag over {turns} turns": tuple(
            RISING.replace("TURNS", turns).replace("EASY", easy) for easy in ("False", "True")
        )
        for turns in ("7", "400")
    },
}


def chances(text):
    control = Control()
    with control.allowing(2_000_000):
        (found,) = planner.count(compiled(text), control, off=frozenset(["graph", "enumerate"])).chances
    return {value: chance for value, chance in found.items() if chance}


@pytest.mark.parametrize("name", PAIRS)
def test_the_phrasing_makes_no_difference(name):
    natural, easy = PAIRS[name]

    assert chances(natural) == chances(easy)


def test_ranges_keep_most_trials():
    text = """
deck = standard()
a, b, c = deck.deal(hands=3, size=2)
given(a in poker_range("QQ+") and b in poker_range("AK"))
given(c in poker_range("22-55"))
ask("aces", a.count(rank=14) == 2)
"""
    result = Model(text).run(method="simulate", trials=100_000, seed=1)

    assert result.kept > 60_000
    assert result["aces"].probability == pytest.approx(1 / 4, abs=0.008)  # aces or kings leave 8 of 16 ace-kings


def test_hands_that_differ_only_in_their_suits_are_counted_once():
    text = """
deck = standard().where(rank=range(9, 15))
mine, theirs = deck.take("QS", "QH"), deck.draw(2)
given(theirs in poker_range("KK+, AKs"))
board = deck.draw(3)
ask("q", poker(mine + board) > poker(theirs + board))
"""
    program = planner.lump(planner.drop_sure_checks(planner.tidy(compiled(text))))
    whole = planner.count(program, Control(), off=frozenset(["narrow"])).chances
    parts = []

    def count(part, control):
        parts.append(part)
        return dict(enumerate(planner.count(part, control).chances))

    assert planner.ByHands(program, count).run(Control()).chances == whole
    assert len(parts) == 3  # by how many hands each stands for: 1, 2 or 4
    assert 0 < whole[0][True] < Fraction(1, 2)
