"""How "auto" chooses, and what it says."""

from fractions import Fraction

import pytest

from deckodds import InputError, LimitError, Model
from deckodds.errors import Place
from deckodds.solve import method, planner

COIN = 'ask("heads", roll(2) == 1)'
ENDLESS_STATES = 'flips = 1\nwhile roll(2) == 1:\n    flips += 1\nask("flips", flips)'


@pytest.fixture
def small_budget(monkeypatch):
    monkeypatch.setattr(method, "BUDGET", 1)


def failing_count(monkeypatch, error):
    def count(program, control, **options):
        raise error

    monkeypatch.setattr(planner, "count", count)


def test_trials_do_not_stop_a_count(cli):
    out = cli("run", "example:same_hand", "--trials", "1e3").out

    assert "16/63" in out
    assert "--method simulate" in out


def test_over_budget_it_simulates_and_says_why_and_how_to_insist(small_budget):
    result = Model(ENDLESS_STATES).run(trials=10_000, seed=1)

    assert (result.method, result["flips"].exact) == ("simulate", False)
    assert result["flips"].mean == pytest.approx(2, abs=0.1)
    assert result.why_simulated in str(result)
    assert "--method exact" in str(result)


@pytest.mark.parametrize(
    "error", [LimitError("too many states"), LimitError("too many hands", Place("m", 1)), MemoryError()]
)
def test_a_limit_of_the_count_leads_to_simulation(monkeypatch, error):
    failing_count(monkeypatch, error)

    assert Model(COIN).run(trials=10).method == "simulate"
    with pytest.raises(LimitError):
        Model(COIN).run(method="exact")


def test_an_endless_play_too_rare_to_meet_is_reported():
    with pytest.raises(LimitError) as raised:
        Model('if chance(1 / 10**15):\n    while roll(2) > 0:\n        pass\nask("q", True)').run(trials=100)

    assert raised.value.place.line == 2


def test_a_count_leaves_time_to_simulate(monkeypatch):
    deadlines = []

    def count(program, control, **options):
        deadlines.append(control.deadline)
        raise LimitError("out of time")

    monkeypatch.setattr(planner, "count", count)
    monkeypatch.setattr("deckodds.control.time.monotonic", lambda: 0.0)

    assert Model(COIN).run(trials=10, time_limit=100).method == "simulate"
    assert deadlines == [50]


def test_choices_have_no_budget_and_no_simulation(small_budget):
    model = Model.example("monty_hall")

    assert model.run()["you win the car"].probability == Fraction(2, 3)
    for options in ({"method": "simulate"}, {"convergence": True}):
        with pytest.raises(InputError, match="cannot be simulated"):
            model.run(**options)


def test_convergence_follows_one_simulation():
    result = Model(COIN).run(trials=5000, seed=3, convergence=True)
    steps = result.convergence.steps

    assert [step.trials for step in steps] == [10, 100, 1000, 5000]
    assert steps[-1] == result == Model(COIN).run(method="simulate", trials=5000, seed=3)
    assert result.convergence.exact["heads"].probability == Fraction(1, 2)


def test_a_simulation_cut_short_by_the_time_limit_says_so():
    result = Model(COIN).run(method="simulate", trials=10**15, time_limit=0.5)

    assert result.cut_short == "time limit"
    assert f"{result.trials:,} trials" in result.warnings[0]
