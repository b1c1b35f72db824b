"""Each point of a sweep less the first."""

import csv
import json
import random
from collections import Counter
from fractions import Fraction

import pytest

from deckodds import InputError, Model
from deckodds.answers.run import Run
from deckodds.ir.program import Question
from deckodds.ir.types import BOOL, INT, tuple_of
from deckodds.render.differences import between
from deckodds.render.measures import Measure
from deckodds.runs import tallies

TEXT = """
lands = param(24)
hand = Pile({"Land": lands, "Spell": 60 - lands}).draw(7)
given("Land" in hand)
ask("keep", 2 <= hand.count("Land") <= 4)
ask("lands", hand.count("Land"))
ask("more of", "Land" if hand.count("Land") > 3 else "Spell")
for _ in range(hand.count("Spell")):
    average("lands beside a spell", hand.count("Land"))
"""
MODEL = Model(TEXT)


def differences(values, method="simulate", model=MODEL, **options):
    return model.sweep(values, method=method, differences=True, **options).differences


def test_exact_figures_have_exact_differences():
    first, second = MODEL.sweep({"lands": [24, 26]})
    found = differences({"lands": [24, 26, 24]}, "exact")

    assert [(each.label, each.outcome) for each in found[::2]] == [
        ("keep", None),
        ("lands", None),
        ("more of", "Spell"),
        ("more of", "Land"),
        ("lands beside a spell", None),
    ]
    assert found[2].value == second["lands"].mean - first["lands"].mean
    assert [each.verdict for each in found[2:6]] == ["higher", "the same", "lower", "the same"]


def test_numeric_bounds_hold_the_exact_difference():
    pairs = zip(differences({"lands": [24, 26]}, "exact"), differences({"lands": [24, 26]}, "numeric"), strict=True)
    for exact, numeric in pairs:
        assert numeric.interval[0] <= exact.value <= numeric.interval[1] < numeric.interval[0] + 1e-9
        assert not isinstance(numeric.value, Fraction)


@pytest.mark.parametrize("engine", ["compiled", "plain"])
def test_shared_random_numbers_narrow_the_interval(engine):
    sweep = MODEL.sweep({"lands": [24, 25]}, method="simulate", trials=4000, seed=1, engine=engine, differences=True)
    (low, high), alone = sweep.differences[1].interval, sweep[0]["lands"].interval

    assert high - low < 0.6 * (alone[1] - alone[0])
    assert sweep.differences[1].verdict == "higher"


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(25, 600), marks=pytest.mark.slow)], ids=str)
def test_the_intervals_cover_the_truth(seeds):
    truth, held = differences({"lands": [24, 25]}, "exact"), []
    for seed in seeds:
        pairs = zip(differences({"lands": [24, 25]}, trials=3000, seed=seed, jobs=1), truth, strict=True)
        held += [found.interval[0] <= exact.value <= found.interval[1] for found, exact in pairs]

    assert sum(held) / len(held) >= 0.95 - 0.25 / len(seeds) ** 0.5


def made_up(question, plays):
    """A run with these answers, in batches of twelve."""
    answer = tallies.simulated(question, Counter(plays), len(plays))
    ends = [*range(12, len(plays), 12), len(plays)]
    answer._batches = [(end, Counter(plays[start:end])) for start, end in zip([0, *ends], ends, strict=False)]
    return Run((answer,), {}, "simulate")


AVERAGE = Question("q", tuple_of(INT, INT), None, average=True)
PAIRS = {
    "alike": (Question("q", BOOL, None), "yes", lambda u: u < 0.5, lambda u: u < 0.55, 0.05, 600),
    "seldom unlike": (Question("q", BOOL, None), "yes", lambda u: u < 0.5, lambda u: u < 0.502, 0.002, 600),
    "opposed": (Question("q", BOOL, None), "yes", lambda u: u < 0.5, lambda u: u > 0.5, 0, 600),
    "fewer trials": (Question("q", BOOL, None), "yes", lambda u: u < 0.5, lambda u: u < 0.6, 0.1, 200),
    "skewed": (Question("q", INT, None), "mean", lambda u: 50 * (u < 0.02), lambda u: 50 * (u < 0.03), 0.5, 600),
    "ratios": (AVERAGE, "mean", lambda u: [(1, 1), (9, 3)][u < 0.5], lambda u: [(1, 1), (9, 3)][u < 0.75], 0.3, 600),
}


@pytest.mark.parametrize("runs", [120, pytest.param(4000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", PAIRS)
def test_they_cover_95_percent_however_the_plays_go_together(name, runs):
    question, of, first, second, truth, trials = PAIRS[name]
    dice, held = random.Random(1), []
    for _ in range(runs):
        numbers = [dice.random() for _ in range(600)]
        pair = made_up(question, list(map(first, numbers))), made_up(question, list(map(second, numbers[:trials])))
        low, high = between(*pair, Measure("q", of)).interval
        held.append(low <= truth <= high)

    assert sum(held) / runs >= 0.95 - 0.5 / runs**0.5


def test_the_cores_make_no_difference():
    one, two = (differences({"lands": [24, 25]}, trials=12_345, seed=3, jobs=jobs) for jobs in (1, 2))

    assert one == two


def test_it_says_when_it_cannot_tell(cli):
    model = 'p = param(0.5)\nask("=win", chance(p))'
    words = ["run", "model.odds", "--set", "p=0.5,0.5001,0.6", "--differences", "--method", "simulate", "--seed", 1]
    shown = cli(*words, "--trials", 1000, "--plot", "change.png", model=model).out
    found = json.loads(cli(*words, "--trials", 1000, "--format", "json").out)["differences"]
    rows = list(csv.DictReader(cli(*words, "--trials", 1000, "--format", "csv").out.splitlines()))

    assert "Differences from p = 0.5" in shown and "cannot tell" in shown
    assert [each["verdict"] for each in found] == [row["verdict"] for row in rows] == ["cannot tell", "higher"]
    assert found[1]["interval"] == [float(rows[1]["low"]), float(rows[1]["high"])]
    assert (rows[1]["p"], rows[1]["label"]) == ("0.6", "'=win")


def test_one_point_has_no_difference():
    with pytest.raises(InputError, match="two points"):
        differences({"lands": [24]})
