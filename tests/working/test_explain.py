"""The working: its rows add up to the engine's answer, and it says what a textbook would."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest

from deckodds import Model, examples
from deckodds.control import Control
from deckodds.explain.working import build
from deckodds.render.formula import formula, ratio
from deckodds.results import Answer
from tests.working.checks import check, fields

SMALL_SHOE = {"counts": [1, 0, 0, 0, 2, 2, 2, 2, 2, 6]}
QUICKER = {
    "all_four_suits": {"ranks": 3},
    "blackjack_hole_card": {"counts": [1, 0, 0, 0, 0, 2, 2, 2, 2, 6]},
    "blackjack_without_splits": SMALL_SHOE,
    "pig": {"goal": 4},
    "piglet_coin_duel": {"goal": 3},
    "red_black_stopping": {"red": 6, "black": 6},
}
SLOW = {"cribbage_hand_score", "flip7_stay_at_25", "magic_collected_company"}
WHOLE_GAMES = {
    "crazy_eights",
    "dominion_two_bots",
    "golf_solitaire",
    "hearts_hand",
    "range_against_range",
    "turns_to_finish",
    "market_day",
    "yahtzee",
}
"""They have too many plays for any working, or ask only for an average."""
PRIVATE = {"holdem_river", "kuhn_poker", "le_her"}


def text(working):
    return " ".join(str(working).split())


def question(working, number=0):
    return fields(working)["questions"][number]


def every_example():
    for name in sorted(set(examples.names()) - WHOLE_GAMES - PRIVATE):
        yield pytest.param(name, QUICKER.get(name), id=name, marks=[pytest.mark.slow] * (name in SLOW))
        if name in QUICKER and name != "pig":
            yield pytest.param(name, None, id=f"{name}-in-full", marks=pytest.mark.slow)


@pytest.mark.parametrize(("name", "params"), list(every_example()))
def test_the_rows_of_every_example_add_up_to_its_answers(name, params):
    working = Model.example(name).explain(params, trials=1000, seed=1)

    if working.result.method == "exact":
        assert check(working) == list(working.result)
    else:
        assert "It was not counted because an exact count needs" in text(working)


def test_pocket_pairs_are_counted_as_in_a_textbook():
    said = text(Model.example("pocket_pairs").explain())

    for line in ["78 of 1,326 hands", "13 × C(4,2) 78", "78 × 73 out of 1,326 × 1,225", "alone, for 1/289"]:
        assert line in said
    assert "1/17 × 73/1225 = 73/20825" in said


def test_a_third_players_favourable_hands_are_an_average():
    said = text(Model.example("pocket_pairs").explain({"players": 3}))

    assert "78 × 73 × (4968/73) out of 1,326 × 1,225 × 1,128" in said  # (72 × 68 + 1 × 72) / 73


def test_deals_that_differ_only_by_seat_are_one_case():
    cases = question(Model.example("same_hand").explain())["cases"]

    assert [case["count"] for case in cases] == ["19200", "7200", "2400"]


def test_hands_that_a_question_tells_apart_are_not_swapped():
    model = Model("a, b, c = Pile([1, 2, 3, 4] * 2).deal(hands=3, size=2)\nask('q', a == b and distinct(c.value) == 1)")
    working = model.explain()

    assert check(working) == ["q"]
    assert [case["ways"] for case in question(working)["cases"]] == ["C(4,2) × 2 × C(2,1)^2 × C(2,2)"]


def test_hands_too_many_to_list_are_counted_by_pattern():
    ways = {case["values"][0]: case["ways"] for case in question(Model.example("poker_hands").explain())["cases"]}

    assert ways["full house"] == "13 × 12 × C(4,3) × C(4,2)"
    assert ways["flush"] == "some of C(13,5) × C(4,1)^5"


def test_cards_that_are_only_read_together_are_one_hand():
    model = Model("deck = standard()\nhand = deck.draw(3)\nhand += deck.draw()\nask('q', hand.count(rank=14) == 4)")

    assert "Favourable: 1 of 270,725 hands" in text(model.explain())


def test_at_least_one_is_all_less_none():
    cases = question(Model("ask('q', standard().draw(9).count(suit='clubs') > 0)").explain())["cases"]

    assert [(case["case"], case["ways"]) for case in cases] == [
        ("all", ""),
        ("minus no clubs", "C(39,9)"),
    ]


def test_given_shrinks_the_sample_space():
    said = text(Model("a, b = roll(6), roll(6)\ngiven(a != b)\nask('q', a + b == 8)").explain())

    assert "6 × 6 = 36 equally likely outcomes The condition holds in 30 of them." in said
    assert "Favourable: 4 of 30 outcomes" in said


def test_branches_are_among_the_plays_that_given_keeps():
    working = Model("n = roll(2)\nm = roll(2 * n)\ngiven(m == 1)\nask('q', n == 1)").explain()

    assert [branch["chance"] for branch in question(working)["branches"]] == ["2/3", "1/3"]
    assert "(1/2 × 1/2) / (3/8) = 2/3" in text(working)


def test_best_play_is_split_into_branches():
    branches = question(Model.example("match_the_dealer").explain())["branches"]

    assert branches[0]["branch"] == "dealer: nothing → you: [10 ×2] → [0, 6]"
    assert [Fraction(branch["adds"]) * 6903 for branch in branches] == [300, 9, 9, 3, 0]


def test_a_goal_is_split_as_any_other_question_is(monkeypatch):
    model = Model(
        "deck = Pile(range(9))\nyou = Player('you')\nhand = deck.draw(2)\nhole = deck.draw(face_down=True)\n"
        "score = hole.value if you.choose([0, 1]) else sum(hand.value)\nyou.minimize(score)\nask('q', score)"
    )
    by_goal = question(model.explain())
    monkeypatch.setattr("deckodds.explain.working.stages.goal_by_first_draw", lambda *_: None)

    assert by_goal == question(model.explain())


def test_only_json_sets_questions_beside_independence():
    model = Model("deck = standard()\nask('a', deck.draw().rank == 14)\nask('b', deck.draw().rank == 14)")

    assert fields(model.explain())["together"] == [{"labels": ["a", "b"], "independent": "1/169", "exact": "1/221"}]
    assert "independent" not in text(model.explain())


def test_a_simulation_says_why_and_how():
    working = Model.example("pocket_pairs").explain(method="simulate", trials=1000, seed=1)
    hits = round(working.result.answers[0].probability * 1000)

    for line in ["a simulation was asked for", "Wilson's", "Student's", f"k = {hits} of n = 1,000"]:
        assert line in text(working)


def test_without_budget_the_working_says_so(monkeypatch):
    monkeypatch.setattr(build, "BUDGET", 0)
    monkeypatch.setattr(build, "_FOR_EACH_UNIT", 0)

    assert "more work or time than a working is allowed" in text(Model.example("stacked_scry").explain())


def test_huge_numbers_and_idle_questions_are_shown():
    model = Model(
        "hand = Pile({'a': 10**5, 'b': 10**5}).draw(900)\nask('big', 'a' in hand)\nask('sure', True)\n"
        "if len(hand.where('a')) > 900:\n    ask('never', True)"
    )
    working = model.explain()

    assert "No play reaches this question" in text(working) and "Nothing that is left to chance" in text(working)
    assert len(question(working)["deals"]) > 2000


@pytest.mark.parametrize("name", ["same_hand", "match_the_dealer"])
def test_a_working_that_disagrees_with_the_answer_is_never_shown(name):
    model = Model.example(name)
    result = model.run()
    (right,) = result.answers
    wrong = Answer(right.label, right._type, {True: Fraction(1, 2), False: Fraction(1, 2)})

    with pytest.raises(AssertionError, match="do not add up"):
        build.explain(model._program({}), replace(result, answers=(wrong,)), Control())


def test_markdown_has_formulas_and_keeps_users_text_out_of_them(cli):
    model = "ask('$q$', Pile({'$a$': 4, 'b': 5}).draw(2).count('$a$') == 2)"
    out = cli("run", "model.odds", "--explain", "--format", "markdown", model=model).out

    assert r"| 2 \$a\$ | $\binom{4}{2}$ | 6 |" in out and r"Working: \$q\$" in out
    assert "$$\n\\binom{9}{2} = 36\\text{ equally likely hands}\n$$" in out


def test_formulas_become_tex():
    made = formula("{} × {} = {}", ratio(Fraction(1, 17)), "1.5e-9", "3e-10%")
    assert made == "1/17 × 1.5e-9 = 3e-10%"
    assert made.tex == r"\frac{1}{17} \times 1.5 \times 10^{-9} = 3 \times 10^{-10}\%"
    assert ratio(1 - Fraction(1, 10**20)) == "0.999999…"


def test_json_has_a_working_for_each_run(cli):
    data = json.loads(cli("run", "example:same_hand", "--set", "pairs=2,3", "--explain", "--format", "json").out)

    assert [working["questions"][0]["deals"] for working in data["working"]] == ["6", "90"]


def test_csv_is_refused(cli):
    status, _, err = cli("run", "example:same_hand", "--explain", "--format", "csv")

    assert status == 2 and "cannot be written as CSV" in err
