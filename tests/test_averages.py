"""`average`, in every engine and by every method."""

from fractions import Fraction

import pytest

from deckodds import InputError, Model
from deckodds.plain.engine import Stop, Trials
from deckodds.solve.simulation.blocks import Blocks
from deckodds.typed.running import answers_in, native_trials
from tests import oracle

GAMES = {
    "once": "GIVE(roll(4) * roll(2))",
    "a chance": "GIVE(roll(3) == 1)",
    "sometimes": "die = roll(4)\nif die > 2:\n    GIVE(die / 3)",
    "many times": "for n in range(roll(3)):\n    GIVE(n + roll(2))",
    "dice": "for die in sorted(dice(roll(3), sides=3).value):\n    GIVE(die > 1)",
    "thrown out": "GIVE(first := roll(3))\ngiven(first + roll(2) > 2)\nGIVE(10)",
    "a running total": "n = 0\nwhile n < 5:\n    n += roll(3)\n    GIVE(n * n)",
}
UNBOUNDED = {
    "n": 3,
    "n * n": 15,
    "total": 9,
    "0.5 ** n": Fraction(1, 4),
}
"""For the rolls of a three-sided die up to the first 3, where each earlier roll adds 3 on average to the total."""


def averaged(game):
    return Model(game.replace("GIVE(", 'average("q", '))


def figure(answer):
    return answer.mean if answer.kind == "number" else answer.probability


def truth(game):
    text = "values = []\n" + game.replace("GIVE(", "values.append(") + "\nask('q', (sum(values), len(values)))"
    chances = oracle.answer(text).chances["q"]
    total, times = (sum(pair[half] * chance for pair, chance in chances.items()) for half in (0, 1))
    return total / times, times


@pytest.mark.parametrize("engine", ["compiled", "plain"])
@pytest.mark.parametrize("name", GAMES)
def test_it_is_the_expected_sum_over_the_expected_number(name, engine):
    answer = averaged(GAMES[name]).run(method="exact", engine=engine)["q"]

    assert (figure(answer), answer.reached) == truth(GAMES[name])


@pytest.mark.parametrize("value", UNBOUNDED)
def test_it_is_exact_where_the_value_has_no_bound(value):
    game = f"n, total = 1, 3\nwhile (die := roll(3)) < 3:\n    n += 1\n    total += 2 * die\nGIVE({value})"

    assert averaged(game).run(method="exact")["q"].mean == UNBOUNDED[value]


def test_an_infinite_mean_is_refused():
    with pytest.raises(InputError, match="infinite"):
        averaged("prize = 1\nwhile roll(2) == 1:\n    prize *= 2\nGIVE(prize)").run(method="exact")


def test_the_interval_takes_the_play_as_the_trial():
    """The values of a play are all alike, so an interval over values would be far too narrow."""
    model = averaged("die = roll(6)\nfor _ in range(die * 4):\n    GIVE(die)")
    intervals = [model.run(method="simulate", trials=300, seed=seed, jobs=1)["q"].interval for seed in range(150)]

    assert sum(low <= 13 / 3 <= high for low, high in intervals) / len(intervals) >= 0.92
    assert max(high - low for low, high in intervals) < 0.6


def test_typed_code_makes_the_plays_that_python_makes():
    text = """
hand = standard().draw(2)
for seat in range(roll(4)):
    average(f"seat {seat % 2}", max(dice(2).value) / 3)
    average("strong", hand in poker_range("TT+"))
"""
    model, blocks = Model(text)._source.plain({}), Blocks(1, 0, 500, None, None)
    ours, theirs = (answers_in(trials.play(blocks, Stop())[1]) for trials in (native_trials(model), Trials(model)))

    assert ours == theirs
    sorts = {(label, sort) for label, (_, sort) in ours}
    assert sorts == {
        ("seat 0", "mean"),
        ("seat 1", "mean"),
        ("strong", "chance"),
    }


@pytest.mark.parametrize("engine", ["compiled", "plain"])
@pytest.mark.parametrize(
    ("game", "said"),
    [('GIVE(1)\nask("q", 1)', "both an `ask` and an `average`"), ('GIVE("six")', "must be a number")],
)
def test_mistakes(game, said, engine):
    with pytest.raises(InputError, match=said):
        averaged(game).run(engine=engine)


@pytest.mark.parametrize("engine", ["compiled", "plain"])
def test_a_sample_play_tells_each_value(engine):
    play = averaged("GIVE(1)\nGIVE(2)").play(engine=engine)

    assert [step.happens for step in play.steps] == ['"q": 1', '"q": 2']
    assert play.answers == {"q": Fraction(3, 2)}
