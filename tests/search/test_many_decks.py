"""Counting many decks at once must give what counting each one gives, or stand aside."""

import pytest

from deckodds import Model
from deckodds.control import Control
from deckodds.runs.params import combinations
from deckodds.runs.search.opened import Families
from deckodds.runs.search.reweight import Reweighted

HEAD = """
a = param(3)  # a comment; with a semicolon
b = param(2)
n = param(3)
deck = cards(a, "A", cost=1) + cards(b, "B", cost=2.5) + cards(2, "C", cost=0) + cards(1, "D")
"""
GRID = {"a": [-1, 0, 1, 5], "b": [0, 3], "n": [2, 4]}

SUITED = {
    "a growing hand": 'hand = deck.draw(n)\nask("x", hand.count("A"))\nhand += deck.draw()\nask("y", "B" in hand)',
    "sums and names": 'hand = deck.draw(n)\nask("x", sum(hand.cost))\nask("y", hand)',
    "a missing attribute": 'ask("x", deck.draw().cost)',
    "a question under an if": 'hand = deck.draw(2)\nif "A" in hand:\n    ask("x", deck.draw(n).count("B"))',
    "one label at two depths": 'if deck.draw().name == "A":\n    ask("x", roll(2))\nelse:\n    ask("x", 3)',
    "hands": 'ask("x", largest_group(deck.deal(hands=2, size=2)))',
    "other chance": 'ask("x", roll(3) + deck.draw(n).draw(1).count("A") + Pile([1, 2]).draw().value)',
    "a question before the draw": 'ask("x", chance(1 / 3))\nask("y", "B" in deck.draw(n))',
    "its own roll": 'def roll(sides):\n    return 1\n# headask("x", "A" in deck.draw(2))',
}
UNSUITED = {
    "what is left": 'deck.draw(2)\nask("x", deck.count(["A", "B"]))',
    "the size": 'ask("x", len(deck) + deck.draw(1).count("A"))',
    "the parameters": 'ask("x", deck.draw(2).count("A") >= a - b)',
    "a branch on them": 'hand = deck.draw(2)\nif a > b:\n    ask("x", "A" in hand)\nask("y", "B" in hand)',
    "a label": 'ask(f"x{a}{b}", "A" in deck.draw(2))',
    "given": 'hand = deck.draw(2)\nask("x", "A" in hand)\ngiven(deck.draw().name != "B")',
    "a reshuffle": 'hand = deck.draw(2)\ndeck += hand.where("A")\nask("x", "A" in deck.draw(1))',
    "two copies of the deck": 'ask("x", deck.copy().draw(2).count("A") + deck.draw(2).count("B"))',
    "a search": 'deck.draw(1, where="C")\nask("x", "A" in deck.draw(2))',
    "as many as there are": 'ask("x", deck.draw_up_to(5).count("A"))',
    "a loop": 'while deck.draw().name != "C":\n    pass\nask("x", deck.draw().name)',
    "a choice": 'me = Player("me")\ncall = me.choose(["A", "B"])\nwin = deck.draw().name == call\n'
    'me.maximize(win)\nask("x", win)',
    "draws that depend on the hand": 'if deck.draw().name == "A":\n    deck.draw(2)\nask("x", deck.draw().name)',
}


@pytest.mark.parametrize("case", [*SUITED, *UNSUITED])
def test_decks_together_and_one_by_one(case):
    before, _, after = (SUITED | UNSUITED)[case].rpartition("# head")
    model = Model(before + HEAD + after)
    given = combinations(GRID, {})
    points, together = model._points(given), {}
    (usual,) = model._points([{name: model.defaults[name] for name in GRID}])
    families = Families(model._source, GRID, usual, model.run(), Reweighted)
    for family in families.sorted(points):
        way = families.serving(points[family[0]])
        for part in (family[:1], family[1:3], family[3:]) if way else ():  # Later decks outgrow the first count.
            found = way.answer([points[at] for at in part], 1000, Control(), 1)
            together |= {part[place]: result for place, result in found.items()}
    assert bool(together) == (case in SUITED)
    for index, result in together.items():
        alone = model.run(given[index], "exact")
        assert (result.answers, result.params, result.warnings) == (alone.answers, alone.params, alone.warnings)
