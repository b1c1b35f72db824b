"""Choices with every card face up."""

import itertools
import random
from dataclasses import replace
from fractions import Fraction

import pytest

from deckodds.control import Control
from deckodds.errors import InputError, LimitError
from deckodds.ir.program import Choose
from deckodds.machine.states import END, Choice
from deckodds.solve.states.listing import count_states, study
from tests.exact.known import answers, assert_known, case, mean, prepared, work

YOU = 'you = Player("you")\n'
TWO = 'a, b = Player("a"), Player("b")\n'


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("blackjack_without_splits", 0),
        *(("guessing_with_feedback", row) for row in (1, 2)),
        *(("match_the_dealer", row) for row in range(27)),
        *(("piglet_coin_duel", row) for row in range(3)),
        *(("red_black_stopping", row) for row in range(3)),
    ],
)
def test_known_case(name, row):
    assert_known(name, row)


def test_ties_in_a_list_go_to_the_earliest():
    assert answers(YOU + 'x = you.choose([1, 5, 3, 4])\nyou.maximize(x > 2)\nask("x", x)')["x"] == {5: 1}


def test_ties_in_a_pile_go_at_random_among_the_cards():
    found = answers(YOU + 'x = you.choose(Pile([1, 2, 3, 3])).value\nyou.maximize(x > 1)\nask("x", x)')
    assert found["x"] == {2: Fraction(1, 3), 3: Fraction(2, 3)}


def test_ties_in_subsets_go_to_the_smallest_then_at_random():
    found = answers(YOU + 'x = sum(you.choose(subsets(Pile([1, 2, 2, 3]))).value)\nyou.maximize(x > 3)\nask("x", x)')
    assert found["x"] == {4: Fraction(2, 4), 5: Fraction(2, 4)}


def test_a_player_allows_for_how_a_later_tie_is_broken():
    text = (
        TWO + "risk = a.choose([False, True])\nx = b.choose(Pile([0, 3, 3])).value if risk else {}\n"
        'a.maximize(x)\nb.maximize(0)\nask("risk", risk)'
    )
    assert answers(text.format("1.9"))["risk"] == {True: 1}
    assert answers(text.format("2.1"))["risk"] == {False: 1}


def test_three_players_with_their_own_goals():
    found = answers("""
        players = [Player("a"), Player("b"), Player("c")]
        left, shares = 10, []
        for player in players:
            share = player.choose(range(min(left, 4) + 1))
            shares.append(share)
            left -= share
        players[0].maximize(shares[0])
        players[1].maximize(shares[1] + 2 * shares[2])
        players[2].maximize(shares[2])
        ask("shares", shares)
    """)
    assert found["shares"] == {(4, 2, 4): 1}


def test_a_mistake_under_an_option_that_is_never_taken():
    with pytest.raises(InputError) as raised:
        answers(YOU + 'n = you.choose([1, 9])\nhand = Pile([1, 2]).draw(n)\nyou.minimize(n)\nask("n", n)')
    assert raised.value.place.line == 3


def test_a_running_total_does_not_multiply_the_states():
    text = """
        you = Player("you")
        total, turns = 0, 0
        while turns < 40 + roll(1):
            face = roll(6)
            total += face * face * turns if you.choose([False, True]) else 0
            turns += 1
        you.maximize(total)
        ask("turns", turns)
    """
    assert work(text) < 30_000


def test_a_total_that_is_doubled_or_lost_is_not_paid_early():
    found = answers("""
        you = Player("you")
        total, turns = 0, 0
        while turns < 2 and you.choose([False, True]):
            total = 0 if roll(4) == 1 else 2 * total + 1
            turns += 1
        you.maximize(total)
        ask("total", total)
    """)
    assert mean(found["total"]) == Fraction(3, 4) * (2 * Fraction(3, 4) + 1)


def test_paying_to_roll_again():
    found = answers("""
        you = Player("you")
        face, fees = roll(6), 0
        while you.choose(["keep", "again"]) == "again":
            face, fees = roll(6), fees + 0.75
        you.maximize(face - fees)
        ask("face", face)
    """)
    assert found["face"] == dict.fromkeys([4, 5, 6], Fraction(1, 3))  # going on is worth 5 - 2 * 0.75


def test_a_duel_whose_goals_are_written_separately():
    text = case("piglet_coin_duel").replace("second.minimize(mine >= goal)", "second.maximize(theirs >= goal)")
    assert answers(text, goal=3)["the starter wins"][True] == Fraction(6, 11)


def test_waiting_for_ever_is_reported_only_if_the_tie_goes_that_way():
    text = YOU + 'x = roll(6)\nwhile you.choose({}):\n    x = roll(6)\nyou.maximize(x)\nask("x", x)'
    assert answers(text.format([False, True]))["x"] == {6: 1}
    with pytest.raises(LimitError, match="earliest option") as raised:
        answers(text.format([True, False]))
    assert raised.value.place.line == 3


def test_a_gain_without_bound_is_refused():
    with pytest.raises(LimitError, match="never leaves"):
        answers(YOU + 'n = 0\nwhile you.choose([False, True]):\n    n += 1\nyou.maximize(n)\nask("any", roll(2))')


def test_a_standoff_is_refused():
    with pytest.raises(LimitError, match="standoff"):
        answers("""
            a, b = Player("a"), Player("b")
            while True:
                a_wins = False
                if a.choose(["resign", "wait"]) == "resign":
                    break
                a_wins = True
                if b.choose(["resign", "wait"]) == "resign":
                    break
            a.maximize(a_wins)
            b.minimize(a_wins)
            ask("a wins", a_wins)
        """)


def test_play_that_does_not_settle_is_refused():
    # Each would rather that the next one stopped, and would rather stop than let the third do so.
    with pytest.raises(LimitError, match="best play"):
        answers("""
            a, b, c = Player("a"), Player("b"), Player("c")
            while True:
                stopper = 0
                if a.choose([True, False]):
                    break
                stopper = 1
                if b.choose([True, False]):
                    break
                stopper = 2
                if c.choose([True, False]):
                    break
            a.maximize([1, 2, 0][stopper])
            b.maximize([0, 1, 2][stopper])
            c.maximize([2, 0, 1][stopper])
            ask("stopper", stopper)
        """)


def test_every_decision_is_listed_where_choices_say_what_is_known():
    program = prepared(case("red_black_stopping"), red=1, black=1)
    for block in program.blocks:
        block.body = [replace(s, knows=(s.options,)) if isinstance(s, Choose) else s for s in block.body]
    decisions = count_states(program, Control()).decisions
    half = Fraction(1, 2)
    assert sorted((it.payoffs, it.chances, it.frequency) for it in decisions) == [
        ((-1, 0), (0, 1), half),
        ((0, half), (0, 1), 1),
        ((1, 0), (1, 0), half),
    ]
    assert {it.situations[0].knows for it in decisions} == {(("stop", "draw"),)}


def test_the_opening_decisions():
    text = "x = roll(4)\ngiven(x > 1)\ny = you.choose([x, 1]) if x > 2 else 0\nz = you.choose([0, y]) if y else 0\n"
    counted = count_states(prepared(YOU + text + 'you.minimize(10 * x - z)\nask("q", z > 9)'), Control())
    assert sorted((it.offered, it.payoffs, it.frequency) for it in counted.opening) == [
        ((3, 1), (-27, -29), Fraction(1, 3)),
        ((4, 1), (-36, -39), Fraction(1, 3)),
    ]
    assert not counted.decisions


def test_a_goal_stated_before_the_choice_still_has_its_worth():
    counted = count_states(prepared(YOU + 'you.minimize(roll(2))\nask("x", you.choose([7, 8]))'), Control())
    assert sorted(it.payoffs for it in counted.opening) == [(-2, -2), (-1, -1)]


def test_an_opening_among_endless_totals_is_left_out():
    text = "n = 0\nwhile roll(2) == 1:\n    n += 1\nx = you.choose([1, 2])\nyou.maximize(n + x)\n"
    counted = count_states(prepared(YOU + text + 'ask("x", x)'), Control())
    assert (counted.chances, counted.opening) == (({2: 1},), ())


def test_the_tree_of_best_play_can_be_walked():
    game = study(prepared(case("match_the_dealer")), Control())
    frontier, ended, choosers = [(game.start, Fraction(1))], 0, set()
    for state, chance in frontier:
        if isinstance(choice := game.successors(state), Choice):
            choosers.add(choice.player)
        step = game.follow(state)
        frontier += [(after, chance * ways / step.total) for ways, after in step.edges]
        ended += chance * (state == END)
    assert (ended, choosers) == (1, {0, 1})
    assert max(game.counted.opening[0].payoffs) == -Fraction(107, 2301)


EARLY_GOALS = {
    "in both arms": "x = roll(2)\nif x == 1:\n    a.maximize(5)\nelse:\n    a.minimize(-7)\ny = a.choose([7, 8])\n",
    "on some paths": "x = roll(2)\nif x < 2:\n    a.maximize(5)\ny = a.choose([7, 8])\nif x > 1:\n    a.maximize(7)\n",
    "by the opponent": "x = 3 + 2 * roll(2)\na.minimize(x)\ny = b.choose([7, 8]) + a.choose([0])\nb.maximize(x)\n",
    "in a loop": "while True:\n    x = roll(3)\n    if x < 3:\n        a.maximize(3 + 2 * x)\n        break\n"
    "y = a.choose([7, 8])\n",
}


@pytest.mark.parametrize("name", EARLY_GOALS)
def test_a_goal_has_its_worth_wherever_it_is_stated(name):
    text = TWO + EARLY_GOALS[name] + 'ask("y", y)'
    assert sorted(it.payoffs for it in count_states(prepared(text), Control()).opening) == [(5, 5), (7, 7)]


def test_several_equilibria_are_refused():
    # Stopping is best only if the other will not, so either player can be the one who stops.
    with pytest.raises(LimitError, match="is not one thing") as raised:
        answers("""
            a, b = Player("a"), Player("b")
            while True:
                stopper = 0
                if roll(10) == 1:
                    break
                stopper = 1
                if a.choose([True, False]):
                    break
                stopper = 2
                if b.choose([True, False]):
                    break
            a.maximize([0, 1, 3][stopper])
            b.maximize([0, 3, 1][stopper])
            ask("stopper", stopper)
        """)
    assert raised.value.place.line == 2


def ring_game(seats, payoffs):
    """Players in turn stop or pass it on, and after each round the game fizzles out one time in three."""
    turns = "".join(
        f"    end = {n}\n    if {'abc'[seat]}.choose([True, False]):\n        break\n" for n, seat in enumerate(seats)
    )
    goals = "".join(f"{name}.maximize({row}[end])\n" for name, row in zip("abc", payoffs, strict=True))
    start = 'a, b, c = Player("a"), Player("b"), Player("c")\nwhile True:\n'
    return f'{start}{turns}    end = {len(seats)}\n    if roll(3) == 1:\n        break\n{goals}ask("end", end)'


def ring_equilibria(seats, payoffs):
    """Every list of who stops in which each player does what is best, by trying them all."""
    for stops in itertools.product([True, False], repeat=len(seats)):

        def passing(n, row, stops=stops):
            if True in stops[n + 1 :]:
                return row[stops.index(True, n + 1)]
            return Fraction(row[-1] + 2 * row[stops.index(True) if True in stops else -1], 3)

        if all(stops[n] == (payoffs[seat][n] >= passing(n, payoffs[seat])) for n, seat in enumerate(seats)):
            yield stops


@pytest.mark.parametrize("seed", range(40))
def test_unrelated_goals_are_answered_only_with_one_equilibrium(seed):
    dice, seats = random.Random(seed), [0, 1, 2, 1, 0, 2]
    payoffs = [[dice.randrange(9) for _ in range(len(seats) + 1)] for _ in range(3)]
    found = list(ring_equilibria(seats, payoffs))
    if len(found) == 1:
        assert (found[0] + (True,)).index(True) in answers(ring_game(seats, payoffs))["end"]
    else:
        with pytest.raises(LimitError, match="best play"):
            answers(ring_game(seats, payoffs))


def test_a_race_of_three_is_proved_to_have_one_equilibrium():
    found = answers("""
        players = [Player("a"), Player("b"), Player("c")]
        scores, winner = [0, 0, 0], None
        while winner is None:
            for seat in range(3):
                if winner is None:
                    bold = players[seat].choose([False, True])
                    scores[seat] += (2 if roll(3) == 1 else 0) if bold else (1 if roll(4) > 1 else 0)
                    if scores[seat] >= 2:
                        winner = seat
        for seat in range(3):
            players[seat].maximize(winner == seat)
        ask("winner", winner)
    """)["winner"]
    assert sum(found.values()) == 1
    assert found[0] > found[1] > found[2]
