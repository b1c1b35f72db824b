"""Whole models, with branches, loops and choices around the scan, against the same engine listing every hand."""

import pytest

from deckodds import language
from deckodds.control import Control
from deckodds.errors import InputError
from deckodds.ir.program import Scan
from deckodds.ir.verify import verify
from deckodds.passes import prepare
from deckodds.solve import planner
from deckodds.solve.folds import find_scans
from deckodds.solve.folds.find import scan_chains
from deckodds.solve.states.listing import count_states
from tests.folds.deals import draws

DECK = 'deck = grid(suit=["a", "b"], rank=[1, 2, 3, 5]) + cards(1, "Joker")\n'
MODELS = {
    "a draw under an if": """
hand = deck.draw(3)
if hand.count(suit="a") >= 2:
    ask("more", sum(deck.draw(2).rank) + sum(hand.rank))
ask("run", longest_run(hand.rank))
""",
    "a draw that is possible only under its if": """
n = roll(9)
hand = deck.draw(n)
if len(deck) >= 4:
    ask("more", distinct(deck.draw(4).rank))
ask("left", (len(deck), deck.count(suit="a"), largest_group(hand.rank)))
""",
    "a fresh deck in each round of a loop": """
total = 0
while total < 9:
    hand = deck.copy().draw(3)
    total += largest_group(hand.rank) + hand.count(suit="b")
ask("total", total)
""",
    "a redraw, then more cards from the same deck": """
while True:
    pile = deck.copy()
    hand = pile.draw(3)
    if hand.count(rank=1):
        break
ask("best", sorted((hand + pile.draw(2)).rank)[-2:])
""",
    "a hand that is read in a later loop": """
hand = deck.draw(4)
tries = 1
while tries < 4 and roll(3) > hand.count(suit="a"):
    tries += 1
ask("tries", tries + distinct(hand.rank))
""",
    "choices before and after": """
you = Player("you")
hand = deck.draw(you.choose([2, 3]))
points = sum(hand.rank)
if you.choose(["stay", "double"]) == "double":
    points += roll(4)
you.maximize(points if points <= 8 else 0)
ask("points", points)
""",
    "a filter that depends on an earlier card": """
top = deck.where(rank=[1, 2, 3, 5]).copy().draw()
hand = deck.draw(4)
ask("cards", (hand.count(suit=top.suit), max([r for r in hand.rank if r < top.rank], default=0)))
""",
    "the best and the worst cards": """
mine, yours = deck.where(rank=[1, 2, 3, 5]).copy().deal(hands=2, size=4)
ask("cards", (sum(sorted(mine.rank)[-2:]) > sum(sorted(yours.rank)[1:]), max(mine.rank) - min(mine.rank)))
""",
    "players and their own function": """
def score(hand):
    if largest_group(hand.suit) == 2:
        return 10
    return sum(hand.rank)

scores = [score(hand) for hand in deck.deal(hands=3, size=2)]
ask("scores", (sorted(scores), all(scores[0] > other for other in scores[1:])))
""",
    "mana": 'ask("paid", covers(deck.draw(4).suit, ["a", "a", "b"]))',
}


def compiled(text):
    return language.parse(DECK + text, "model.odds").compile().program


def scanned(text):
    program = scan_chains(prepare(compiled(text)), seats=True, always=True)
    verify(program)
    return program


def has_scan(program):
    return any(isinstance(statement, Scan) for statement in program.statements())


@pytest.mark.parametrize("text", MODELS.values(), ids=MODELS)
def test_a_scan_changes_no_answer(text):
    program = scanned(text)
    assert has_scan(program)
    listed = planner.count(compiled(text), Control(), off=frozenset(planner.PASSES))
    assert count_states(program, Control()).chances == listed.chances


@pytest.mark.parametrize(
    "lines",
    [
        "top = deck.draw()\nhand = deck.draw(4)",
        "hand = deck.draw(4)\ntop = deck.draw()",
        "spare = deck.copy()\nhand = deck.draw(4)\ntop = spare.draw()",
    ],
)
def test_a_card_that_a_filter_needs_is_known_before_the_scan_or_there_is_none(lines):
    text = f'deck.take("Joker")\n{lines}\nask("higher", hand.count(lambda card: card.rank > top.rank))'
    listed = planner.count(compiled(text), Control(), off=frozenset(planner.PASSES))
    assert has_scan(scanned(text)) or not lines.startswith("top")
    assert count_states(scanned(text), Control()).chances == listed.chances


def test_a_draw_from_too_few_cards_is_still_an_error():
    program = scanned('hand = deck.draw(roll(6))\nask("a", sum(hand.rank) + sum(deck.draw(4).rank))')
    assert draws(program) == 0
    with pytest.raises(InputError, match=r"model\.odds:3:"):
        count_states(program, Control())


def test_nothing_is_scanned_where_players_choose_among_face_down_cards():
    program = prepare(
        compiled("""
you = Player("you")
secret = deck.draw(2, face_down=True)
seen = deck.draw(5)
you.maximize(you.choose(range(3)) == secret.count(suit="a"))
ask("seen", sum(seen.rank))
""")
    )
    assert find_scans(program) is program
