import json
import re
from fractions import Fraction
from math import comb

import pytest
from click.testing import CliRunner

from deckodds import InputError, Interrupted, Model, optimize
from deckodds.cli import deckodds

TEXT = """
lands = param(24)
ramp = param(0)
hand = Pile({"Land": lands, "Ramp": ramp, "Spell": 40 - lands - ramp}).draw(7)
ask("lands>=2", hand.count("Land") >= 2)
ask("keep", 2 <= hand.count("Land") <= 4)
ask("spells", hand.count("Spell"))
ask("names", sorted(Pile(["a", "b"]).draw(1).name))
"""
MODEL = Model(TEXT)
LANDS = {"lands": range(8, 30)}


def chance(lands, allowed):
    return Fraction(sum(comb(lands, k) * comb(40 - lands, 7 - k) for k in allowed), comb(40, 7))


def lands(ranking):
    return [result.params["lands"] for result in ranking]


BY_KEEP = sorted(LANDS["lands"], key=lambda n: -chance(n, (2, 3, 4)))


def test_the_best_few_come_best_first():
    ranking = optimize(MODEL, LANDS, maximize="keep")
    assert lands(ranking) == BY_KEEP[:5]
    assert ranking.best["keep"].probability == chance(BY_KEEP[0], (2, 3, 4))
    assert (len(ranking.tried), len(ranking.tied), ranking.warnings) == (22, 0, ())


def test_the_fewest_lands_for_a_chance_with_signs_in_the_label():
    fewest = next(n for n in range(40) if chance(n, range(2, 8)) >= Fraction(9, 10))
    ranking = optimize(MODEL, LANDS, minimize="lands", require="lands>=2 >= 90%", top=2)
    assert (lands(ranking), ranking.qualified) == ([fewest, fewest + 1], 30 - fewest)


def test_a_requirement_is_compared_exactly():
    assert lands(optimize(MODEL, LANDS, maximize="lands", require=["spells>=3.5"]))[0] == 20
    assert lands(optimize(MODEL, LANDS, maximize="lands", require=["spells>3.5"]))[0] == 19


def test_the_closest_mean_and_an_exact_tie():
    ranking = optimize(MODEL, {"lands": [10, 19, 21]}, closest="spells=3.5")
    assert (lands(ranking), lands(ranking.tied)) == ([19, 21, 10], [21])
    assert "2 combinations tie" in str(ranking)


def test_when_none_qualifies_the_nearest_are_shown():
    ranking = optimize(MODEL, LANDS, minimize="lands", require=["keep>=0.99"])
    assert ranking.best is None and lands(ranking) == BY_KEEP[:5]
    assert "no combination meets keep>=0.99" in ranking.warnings[0]


def test_combinations_that_make_no_deck_are_skipped_and_counted():
    ranking = optimize(MODEL, {"lands": [-1, 20, 39, 10.5], "ramp": [0, 2]}, maximize="spells")
    assert (len(ranking.tried), len(ranking.skipped), ranking.best.params) == (3, 5, {"lands": 20, "ramp": 0})


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_too_few_cards_and_an_impossible_given_make_no_deck(method):
    model = Model('n = param(9)\ngiven(n != 4)\nask("a", "A" in Pile({"A": 1, "B": n}).draw(3))')
    ranking = optimize(model, {"n": range(6)}, method=method, maximize="a", trials=2000, seed=1)
    assert ([params["n"] for params, _ in ranking.skipped], ranking.best.params) == ([0, 1, 4], {"n": 2})
    assert "a pile runs out at <model>:3" in ranking.warnings[0]


@pytest.mark.parametrize("method", ["exact", "simulate"])
@pytest.mark.parametrize("more", ["0", "roll(2) - 1"])
@pytest.mark.parametrize(
    ("line", "bad", "cause"),
    [
        ('cards(N, "A")', -1, "there cannot be -1 copies"),
        ('cards(N, "A")', 0.5, "the number of copies must be a whole"),
        ("deck.draw(N)", -1, "the number of cards to draw cannot be -1"),
        ("deck.draw(N)", 0.5, "the number of cards to draw must be a whole"),
        ("deck.deal(hands=N, size=1)", -1, "the number of hands cannot be -1"),
        ("deck.deal(hands=N, size=1)", 0.5, "the number of hands must be a whole"),
        ("deck.deal(hands=2, size=N)", -1, "the size of a hand cannot be -1"),
        ("deck.deal(hands=2, size=N)", 0.5, "the size of a hand must be a whole"),
        ("deck.draw(N)", 9, "cannot draw"),
        ('(deck - cards(N, "A"))', 9, "cannot take"),
        ('cards(N, "A").take("A")', 0, "cannot take 1"),
        ("given(N < 5)", 9, "`given` never"),
    ],
)
def test_each_wording_that_means_no_deck_is_recognised(line, bad, cause, more, method):
    """The search tells these from mistakes by their messages, whether the compiler or an engine meets them."""
    line = line.replace("N", f"(n + {more})")
    model = Model(f'n = param(1)\ndeck = Pile({{"A": 6}})\n{line}\nask("a", roll(2))')
    ranking = optimize(model, {"n": [1, bad]}, method=method, maximize="a", trials=1000, seed=1)
    ((params, error),) = ranking.skipped
    assert params == {"n": bad} and re.search(cause, error.message)


def test_a_given_that_a_short_simulation_misses_is_tried_again():
    model = Model('n = param(1)\ngiven(roll(n) == 1)\nask("n", n + roll(2))')
    ranking = optimize(model, {"n": [1, 100_000]}, method="simulate", maximize="ask:n", seed=1)
    assert not ranking.skipped and len(ranking.tried) == 2


@pytest.mark.parametrize("fault", ['hand.count("Lnad")', "1 // (lands - 20)", "[1, 2][lands]"])
def test_a_model_that_is_wrong_at_one_point_is_reported(fault):
    with pytest.raises(InputError) as error:
        optimize(Model(f'{TEXT}if lands == 20:\n    ask("x", {fault})'), LANDS, maximize="keep")
    assert error.value.place.line == 10 and "lands = 20" in error.value.message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "exactly one of"),
        ({"maximize": "keep", "minimize": "lands"}, "exactly one of"),
        ({"maximize": "kept"}, "did you mean 'keep'"),
        ({"maximize": "names"}, "neither a probability nor a mean"),
        ({"maximize": "keep", "require": ["keep>=90"]}, "write 0.9 or 90%"),
        ({"maximize": "keep", "require": ["keep"]}, "does not compare"),
        ({"closest": "keep>=0.5"}, "LABEL=NUMBER"),
        ({"maximize": "keep", "params": {"ramp": 50}}, "no combination makes a deck"),
        ({"maximize": "keep", "params": {"rmap": 1}}, "ramp"),
    ],
)
def test_a_wrong_search(options, cause):
    with pytest.raises(InputError) as error:
        optimize(MODEL, LANDS, **options)
    assert cause in str(error.value)


def test_a_parameter_and_a_label_with_one_name_are_told_apart():
    model = Model('n = param(1)\nask("n", roll(2) - n)')
    with pytest.raises(InputError, match="both"):
        optimize(model, {"n": [1, 2]}, maximize="n")
    assert [optimize(model, {"n": [1, 2]}, maximize=x).best.params["n"] for x in ("param:n", "ask:n")] == [2, 1]


COIN = Model('p = param(0.5)\nq = param(0)\nask("win", chance(p))')


def race(values, **options):
    return optimize(COIN, values, method="simulate", seed=5, jobs=1, **options)


def test_trials_go_to_the_contenders_and_the_winner_gets_fresh_ones():
    ranking = race({"p": [0.1, 0.3, 0.5, 0.505, 0.4]}, maximize="win", top=1)
    trials = [result.trials for result in ranking.tried]
    assert ranking.best.params["p"] == Fraction(505, 1000) and not ranking.tied
    assert trials[3] == 1_000_000 and max(trials[0], trials[1], trials[4]) < 20_000
    assert ranking.best.seed > max(result.seed for result in ranking.tried if result.params != ranking.best.params)
    assert COIN.run(ranking.best.params, "simulate", trials=10**6, seed=ranking.best.seed)["win"] == ranking.best["win"]


def test_leaders_within_the_error_are_not_told_apart():
    ranking = race({"p": [0.5, 0.5001, 0.2]}, maximize="win", trials=20_000)
    assert len(ranking.tied) == 1 and "cannot be told apart" in ranking.warnings[0]


def test_a_requirement_within_the_error_is_told():
    ranking = race({"p": [0.7, 0.9, 0.95]}, minimize="p", require="win>=0.9", trials=20_000)
    assert "within the error" in ranking.warnings[0] and "p = 0.9" in ranking.warnings[0]


def test_an_interrupt_after_the_first_round_gives_an_unconfirmed_ranking(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("deckodds.runs.search.race.Race.confirm", interrupt)
    with pytest.raises(Interrupted) as stop:
        race({"p": [0.1, 0.9]}, maximize="win")
    assert "before the leaders were confirmed" in stop.value.results.warnings[0]


def test_the_command(tmp_path):
    (tmp_path / "m.odds").write_text(TEXT)
    words = ["optimize", str(tmp_path / "m.odds"), "--set", "lands=15..42", "--maximize", "keep", "--top", "3"]
    data = json.loads(CliRunner().invoke(deckodds, [*words, "--format", "json"]).stdout)
    assert [run["params"]["lands"] for run in data["runs"]] == BY_KEEP[:3]
    assert data["search"] == {"tried": 26, "skipped": 2, "qualified": 26, "tied": 0}
    shown = CliRunner().invoke(deckodds, words).stdout
    assert f"Best: lands = {BY_KEEP[0]}" in shown and "Skipped 2" in shown


def test_a_given_that_no_trial_met_is_not_taken_for_impossible():
    model = Model('n = param(1)\ngiven(roll(n) == 1)\nask("x", n + roll(2))')
    ranking = optimize(model, {"n": [2, 3, 10**12]}, method="simulate", maximize="x", trials=10_000, seed=1)

    assert any("cannot tell which is best" in said and "n = 1000000000000" in said for said in ranking.warnings)
