"""A seed settles the counts, however the work is shared out, and a run can be stopped."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from deckodds.answers.intervals import chance_interval, mean_interval
from deckodds.control import Control
from deckodds.errors import LimitError
from tests.simulate.models import DICE, simulated

MANY_KINDS = 'ask("total", sum(Pile(range(500)).draw(3).value) // 100)'
ENDLESS = 'n = 0\nwhile roll(2) > 0:\n    n += 1\nask("q", n)'
SLOW = 'n = 0\nwhile roll(10**5) > 1:\n    n += 1\nask("long", n > 10**5)'


@pytest.mark.parametrize("options", [{"trials": 123_456}, {"precision": 0.01}])
@pytest.mark.parametrize("model", [DICE, MANY_KINDS])
def test_counts_do_not_depend_on_jobs_or_executor(model, options):
    alone = simulated(model, jobs=1, **options)
    assert simulated(model, jobs=3, **options) == alone
    with ThreadPoolExecutor(2) as threads:
        assert simulated(model, executor=threads, **options) == alone
    assert simulated(model, seed=2, **options).sample != alone.sample


def test_other_processes_give_the_same_counts():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as processes:
        assert simulated(DICE, trials=50_000, executor=processes) == simulated(DICE, trials=50_000)


def test_the_default_runs_fewer_slow_trials_and_is_the_same_each_time():
    slow = simulated(SLOW, jobs=2)
    assert 100 <= slow.sample.trials <= 20_000
    assert simulated(SLOW, jobs=1) == slow


def test_a_seed_is_chosen_and_reported():
    first = simulated(DICE, seed=None, trials=1000)
    assert simulated(DICE, seed=first.seed, trials=1000) == first


def test_precision_is_met_by_every_interval_without_much_to_spare():
    totals, evens = simulated(DICE, precision=0.01).sample.counts
    low, high = mean_interval(totals)
    assert 0.008 < (high - low) / 2 <= 0.01
    low, high = chance_interval(evens[True], sum(evens.values()))
    assert (high - low) / 2 <= 0.01


def test_checkpoints_are_the_same_run_cut_shorter():
    run = simulated(DICE, trials=20_001, checkpoints=True)
    assert run.checkpoints == tuple(simulated(DICE, trials=n).sample for n in (10, 100, 1000, 10_000))
    assert run.sample == simulated(DICE, trials=20_001).sample


def test_the_time_limit_gives_whole_trials():
    run = simulated(DICE, Control(0.2), trials=10**14)
    assert run.cut_short == "time limit"
    assert run.sample.trials == sum(run.sample.counts[0].values()) == sum(run.sample.counts[1].values()) > 0


def test_an_interrupt_gives_what_there_is():
    def interrupt(doing, share):
        if share:
            raise KeyboardInterrupt

    run = simulated(SLOW, Control(progress=interrupt), trials=10**9)
    assert run.cut_short == "interrupt"
    assert run.sample.trials == sum(run.sample.counts[0].values()) > 0


def test_an_interrupt_stops_a_trial_in_the_middle():
    calls = []

    def interrupt(doing, share):
        calls.append(doing)
        if len(calls) == 5:
            raise KeyboardInterrupt

    with ThreadPoolExecutor(1) as thread:
        submit, futures = thread.submit, []
        thread.submit = lambda *task: futures.append(submit(*task)) or futures[-1]
        with pytest.raises(KeyboardInterrupt):
            simulated(ENDLESS, Control(progress=interrupt), executor=thread)
    assert futures[0].result().stopped


def test_an_executor_that_has_shut_down_is_a_clear_error():
    with ThreadPoolExecutor(1) as threads:
        pass
    with pytest.raises(LimitError, match="workers could not finish"):
        simulated(DICE, trials=10, executor=threads)
