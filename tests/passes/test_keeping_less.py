"""What a state holds of a game that is written as its rules are."""

from fractions import Fraction

from deckodds.control import Control
from deckodds.ir.program import Choose, Draw
from deckodds.machine.liveness import Liveness
from deckodds.machine.timeline import Timeline
from deckodds.passes import prepare
from deckodds.passes.caps import cap_counters
from deckodds.passes.tidy import drop_sure_checks
from deckodds.solve.planner import count
from deckodds.solve.states.goals import Goals
from tests.passes.models import after, compiled, tidied

BONUS = """
you = Player("you")
upper = 0
while you.choose(["roll", "stop"]) == "roll" and roll(4) > 1:
    upper += roll(6)
you.maximize(upper + (35 if upper >= 9 else 0))
ask("bonus", upper >= 9)
"""


def test_a_score_with_a_bonus_has_finitely_many_states():
    program = Goals(cap_counters(prepare(compiled(BONUS))), {}).program
    needs = Liveness(program, Timeline(program), {}, scored=True)
    (head,) = program.loop_heads()
    (held,) = needs.used.intersection(head.params)
    assert all(arg.op == "min" and arg.args[-1].data == 9 for arg in program.passed()[held][1:])


def test_a_cap_allows_for_a_counter_that_starts_above_it():
    text = "a, b = 20, 0\nwhile a < 23 and roll(2) == 1:\n    a += 1\n    b += roll(2)\nask('q', b + min(a, 21) < 10)"
    after(cap_counters, tidied(text))


def test_cards_under_a_deck_that_never_runs_down_are_forgotten():
    text = """
    deck = Pile(range(9))
    hand = deck.draw(2)
    while 0 not in hand and roll(2) == 1:
        deck.shuffle_in(hand)
        hand = deck.draw(2)
    deck.put_on_bottom(hand)
    ask("next", deck.draw(2))
    """
    assert len(after(drop_sure_checks, tidied(text)).every(Draw)) < len(tidied(text).every(Draw))


def test_a_counted_loop_that_nothing_reads_goes():
    text = "n = 0\nfor _ in range(roll(50)):\n    n += roll(6)\nask('q', {})"
    assert not tidied(text.format("roll(2)")).has_loops
    assert tidied(text.format("n")).has_loops


def test_a_game_with_choices_is_not_copied_turn_by_turn():
    text = """
    you, left, score = Player("you"), 13, 0
    while left:
        left -= 1
        rolled = dice(20)
        score += you.choose([rolled.count(value=face) * face for face in range(1, 7)])
    you.maximize(score)
    ask("score", score)
    """
    assert len(compiled(text).every(Choose)) == 2


def test_each_subset_is_offered_once_in_the_order_of_ties():
    text = """
    you, hand = Player("you"), Pile([1, 1, 2, 2]).draw(4)
    you.maximize(len(you.choose([some for some in subsets(hand) if sum(some.value) < 4])))
    ask("q", 1)
    """
    (first,) = count(compiled(text), Control()).opening
    assert first.offered == ((), ((0, 1),), ((1, 1),), ((0, 2),), ((0, 1), (1, 1)))
    assert first.chances == (0, 0, 0, Fraction(1), 0)
