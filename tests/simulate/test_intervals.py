import random
from collections import Counter
from fractions import Fraction

import pytest

from deckodds.solve.simulation.intervals import mean_interval, wilson
from tests.simulate.models import simulated


def coverage(intervals, truth):
    return sum(low <= truth <= high for low, high in intervals) / len(intervals)


def test_wilson_matches_a_worked_value():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_an_event_never_or_always_seen_keeps_some_doubt():
    assert wilson(0, 1000) == pytest.approx((0, 0.00383), abs=1e-5)
    assert wilson(1000, 1000) == pytest.approx((0.99617, 1), abs=1e-5)


@pytest.mark.parametrize("value", [0, 5, Fraction(-1, 3), 10**15])
@pytest.mark.parametrize("trials", [1, 2, 1000])
def test_one_value_in_every_trial_keeps_some_doubt(value, trials):
    low, high = mean_interval({value: trials})
    assert low < value < high


@pytest.mark.parametrize("trials", [2, 5, 30, 300])
@pytest.mark.parametrize(("values", "weights"), [(range(1, 101), [1] * 100), ([0, 1, 3], [90, 8, 2])])
def test_few_trials_give_wide_intervals_and_not_wrong_ones(trials, values, weights):
    pick = random.Random(1)
    truth = sum(value * weight for value, weight in zip(values, weights, strict=True)) / 100
    intervals = [mean_interval(Counter(pick.choices(values, weights, k=trials))) for _ in range(500)]
    assert coverage(intervals, truth) > 0.93


def test_95_percent_intervals_cover_the_truth_about_95_percent_of_the_time():
    model = 'hand = standard().draw(2)\nask("pair", distinct(hand.rank) == 1)\nask("hearts", hand.count(suit="hearts"))'
    samples = [simulated(model, seed=seed, trials=5000, jobs=1).sample.counts for seed in range(1000)]
    assert 0.93 < coverage([wilson(pairs[True], 5000) for pairs, _ in samples], 1 / 17) < 0.97
    assert 0.93 < coverage([mean_interval(hearts) for _, hearts in samples], 1 / 2) < 0.97
