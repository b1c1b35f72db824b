import random
import re
from collections import Counter
from fractions import Fraction
from math import comb

import pytest

from deckodds import Model
from deckodds.answers.intervals import chance_interval, mean_interval
from tests.simulate.models import simulated


def coverage(intervals, truth):
    return sum(low <= truth <= high for low, high in intervals) / len(intervals)


def test_many_hits_get_wilsons_interval():
    """With z = 1.96: (200 + 1.92 ± 1.96 × sqrt(160.96)) / 1003.84"""
    assert chance_interval(200, 1000) == pytest.approx((0.17638, 0.22592), abs=1e-5)


@pytest.mark.parametrize("trials", [1, 20, 100, 10_000])
def test_few_hits_or_misses_keep_the_promise(trials):
    """Coverage is at its worst just outside some interval, and is summed here exactly."""
    counts = range(min(trials, 150) + 1)
    intervals = [chance_interval(hits, trials) for hits in counts]
    for truth in [end * nudge for low, high in intervals[:30] for end, nudge in ((low, 1 - 1e-9), (high, 1 + 1e-9))]:
        if 0 < truth < 1:
            covering = [k for k in counts if intervals[k][0] <= truth <= intervals[k][1]]
            assert sum(comb(trials, k) * truth**k * (1 - truth) ** (trials - k) for k in covering if k < 100) > 0.9499
    assert chance_interval(trials - 1, trials)[1] == pytest.approx(1 - chance_interval(1, trials)[0])


def test_an_interval_is_rounded_outwards(cli):
    model = 'ask("x", roll(2) + 10**17)'
    low, high = Model(model).run(method="simulate", trials=1000, seed=1)["x"].interval
    assert low < 10**17 + Fraction(3, 2) < high
    shown = cli("run", "model.odds", "--method", "simulate", "--trials", 1000, "--seed", 1, model=model).out
    assert re.search(r"100,000,000,000,000,001\.[45]\d+ .*(±0\.03|001\.4\d+ to )", shown), shown


def test_an_event_never_or_always_seen_keeps_some_doubt():
    assert chance_interval(0, 1000) == pytest.approx((0, 0.00383), abs=1e-5)
    assert chance_interval(1000, 1000) == pytest.approx((0.99617, 1), abs=1e-5)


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
    assert 0.93 < coverage([chance_interval(pairs[True], 5000) for pairs, _ in samples], 1 / 17) < 0.97
    assert 0.93 < coverage([mean_interval(hearts) for _, hearts in samples], 1 / 2) < 0.97
