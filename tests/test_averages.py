"""`average`, in every engine and by every method."""

import csv
import json
from fractions import Fraction

import pytest

from deckodds import InputError, Model
from deckodds.plain.engine import Stop, Trials
from deckodds.solve.simulation.blocks import Blocks
from deckodds.typed.running import answers_in, native_trials
from tests import oracle
from tests.test_cases import CASES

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


BY_CARD = CASES / "balance" / "win_rate_by_card.odds"


@pytest.mark.parametrize("engine", ["compiled", "plain"])
def test_there_is_one_answer_for_each_key(engine):
    (known,) = json.loads(BY_CARD.with_suffix(".json").read_text("utf-8"))
    result = Model.from_file(BY_CARD).run(engine=engine)

    assert {label: str(answer.probability) for label, answer in result.items()} == known["answers"]
    assert sorted(answer.by for answer in result.answers) == [1, 2, 3, 5]


@pytest.mark.parametrize("method", ["exact", "simulate"])
@pytest.mark.parametrize("engine", ["compiled", "plain"])
def test_a_key_that_depends_on_chance_and_one_that_never_comes(engine, method):
    text = """
for card in Pile({"A": 2, "B": 1, "C": 0}).draw(2):
    average("worth", 1 + (card.name == "B"), by=card.name)
"""
    result = Model(text).run(method=method, engine=engine, trials=500, seed=1)

    assert {label: answer.mean for label, answer in result.items()} == {"worth: A": 1, "worth: B": 2}


def test_keys_are_shown_from_the_highest_in_one_table(cli):
    table = cli("run", BY_CARD).out.splitlines()
    rows = list(csv.DictReader(cli("run", BY_CARD, "--format", "csv").out.splitlines()))
    (run,) = json.loads(cli("run", BY_CARD, "--format", "json").out)["runs"]

    assert (table[0], [line.split()[0] for line in table[2:6]]) == ("wins holding", ["5", "3", "2", "1"])
    assert [row["by"] for row in rows] == [str(answer["by"]) for answer in run["answers"]] == ["1", "2", "3", "5"]


def test_the_intervals_of_keys_cover_the_truth():
    model, held = Model.from_file(BY_CARD), []
    truth = {label: answer.probability for label, answer in model.run().items() if answer.probability < 1}
    for run in (model.run(method="simulate", trials=400, seed=seed, jobs=1) for seed in range(60)):
        held += [run[label].interval[0] <= chance <= run[label].interval[1] for label, chance in truth.items()]

    assert sum(held) / len(held) >= 0.93
