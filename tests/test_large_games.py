"""The known answers in cases/large/, and what the native solver promises of each figure."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from deckodds import InputError, LimitError, Model
from deckodds.render import render
from deckodds.results import Sweep

CASES = Path(__file__).parent / "cases" / "large"
QUICK = {"blackjack_one_split", "chutes_and_ladders", "farkle_turn", "flip7_best_stopping", "pig", "turns_to_finish"}
"""Their first rows. All others run only with --slow."""
ROWS = [
    pytest.param(path, row, id=f"{path.stem}-{n}", marks=[pytest.mark.slow] * (n > 0 or path.stem not in QUICK))
    for path in sorted(CASES.glob("*.odds"))
    for n, row in enumerate(json.loads(path.with_suffix(".json").read_text("utf-8")))
    if not row.get("stretch")
]


def case(name):
    return Model.from_file(CASES / f"{name}.odds")


@pytest.fixture
def natively(monkeypatch):
    """Even a small game goes to the native solver, and gets bounds wherever they are allowed."""
    monkeypatch.setattr("deckodds.solve.race._FIRST_LOOK", 0)
    monkeypatch.setattr("deckodds.solve.native.suiting.work_to_begin", lambda _: 0)
    monkeypatch.setattr("deckodds.solve.native.job._LONGEST_IF_NUMERIC", 0)
    monkeypatch.setattr("deckodds.solve.native.job._SMALL", 0)


@pytest.mark.parametrize(("path", "row"), ROWS)
def test_known_answers(path, row):
    result = Model.from_file(path).run(row["set"], row.get("method", "exact"), precision=1e-6, time_limit=300)

    for label, known in row["answers"].items():
        answer, within = result[label], Fraction(known.get("within", 0) if isinstance(known, dict) else 0)
        truth = Fraction(known if isinstance(known, str) else known.get("mean") or known["about"])
        low, high = answer.interval or [answer.mean if answer.kind == "number" else answer.probability] * 2
        assert low - within <= truth <= high + within
        assert high - low <= 2e-6


def test_a_numeric_figure_never_passes_for_an_exact_one(natively):
    result = case("pig").run({"goal": 10}, "numeric")

    answer, (run,) = result["the starter wins"], json.loads(render(Sweep([result]), "json"))["runs"]
    assert answer.interval[0] < Fraction(7776, 10961) < answer.interval[1] < answer.interval[0] + 2e-9
    assert (answer.exact, type(answer.probability), type(result.first_decision.best.worth)) == (False, float, float)
    assert run["answers"][0]["exact"] is run["first_decision"]["options"][0]["exact_worth"] is None
    assert "fraction" not in str(result)


def test_a_numeric_strategy_is_the_exact_one(natively):
    text = case("pig").text.replace("roll(6)", "roll(3)")
    exact, numeric = (Model(text).strategy({"goal": 15}, method=method) for method in ("exact", "numeric"))

    def by_situation(strategy):
        return {(d.player, *sorted(d.knows.items())): d for d in strategy}

    assert numeric.result.method == "numeric"
    assert {d.best.value for d in exact} == {"roll", "hold"}
    for situation, decision in by_situation(exact).items():
        found = by_situation(numeric)[situation]
        assert found.best.value == decision.best.value
        assert (found.best.worth, found.frequency) == pytest.approx((decision.best.worth, decision.frequency))


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("name", "params", "truth"),
    [
        ("flip7_best_stopping", {"highest": 7, "bonuses": [2], "second_chances": 1}, "7646033176753/696732192000"),
        ("yahtzee", {"boxes": [9, 11, 12]}, "22750938477450295533305/647677499181836009472"),
    ],
)
def test_a_descent_that_forgets_still_bounds_the_mean(natively, monkeypatch, name, params, truth, jobs):
    monkeypatch.setattr("deckodds.solve.native.best_play.FEW_STATES", 0)
    monkeypatch.setattr("deckodds.solve.native.counting._MOST_FOR_A_DISTRIBUTION", 0)
    monkeypatch.setattr("deckodds.solve.native.descent._RECENT", 512)
    monkeypatch.setattr("deckodds.solve.native.descent._EVIDENCE", 1024)

    result = case(name).run(params, "numeric", jobs=jobs)

    low, high = result["score"].interval
    assert low <= Fraction(truth) <= high < low + 1e-9
    assert result["score"].outcomes == {}
    assert "only the mean" in result.warnings[0]


def test_a_sample_play_follows_a_numeric_solve(monkeypatch):
    monkeypatch.setattr("deckodds.explain.play.guide.work_to_begin", lambda _: 0)
    steps = case("pig").play({"goal": 10}, seed=3).steps

    assert next(step.happens for step in steps if "expecting" in step.happens).startswith("first: roll")


def test_native_code_reports_the_model_s_mistake(natively):
    text = case("pig").text.replace("points += die", "points += die + 0 // (17 - points)")
    with pytest.raises(InputError, match="division by zero") as raised:
        Model(text).run({"goal": 30}, "numeric")
    assert "17 - points" in raised.value.place.text


@pytest.mark.parametrize(("limit", "said"), [({"time_limit": 1}, "time limit"), ({"memory_limit": 60}, "60 MB")])
def test_the_limits_hold(limit, said):
    with pytest.raises(LimitError, match=said):
        case("flip7_best_stopping").run(method="numeric", **limit)


def test_each_question_gets_its_own_method(monkeypatch):
    monkeypatch.setattr("deckodds.solve.method.BUDGET", 300_000)
    text = """
deck = standard()
ask("an ace", deck.draw().rank == 14)
ask("mixed", sum(deck.draw().rank * n * n for n in range(1, 25)) % 7)
"""
    result = Model(text).run(trials=1000, seed=1)

    assert [result.method, *(answer.method for answer in result.answers)] == ["simulate", "exact", "simulate"]
    assert result["an ace"].probability == Fraction(1, 13)
    assert result["an ace"].interval == pytest.approx((1 / 13, 1 / 13))
