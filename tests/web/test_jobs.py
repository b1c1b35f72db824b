"""What the page is given to show, without a browser."""

import json
from fractions import Fraction
from math import comb

import pytest

from deckodds import DeckoddsError, Model, advice, examples
from deckodds.web.limits import Limits
from deckodds.web.state import Draft, Group, Question, Wanted
from deckodds.web.ui.editor import PHRASES, example
from deckodds.web.wording import WORDS
from deckodds.web.work import jobs
from tests.web.models import ACE

SETTING = jobs.Setting(Limits(60, 2000), lambda *_: None)


def shown(request, job=jobs.answer):
    return list(job(SETTING, request))[-1]


def question(*wants, **fields):
    return Question(**{"text": "4 A\n6 B\n10 C", "seen": "5", "wants": list(wants)} | fields)


def points(chart, reading=""):
    return chart.options[reading]["series"][0]["data"]


@pytest.mark.parametrize(
    ("want", "counts"),
    [
        (Wanted(["A", "B"], "at least", "2"), [2, 3, 4, 5]),
        (Wanted(["a", "Both"], "exactly", "2"), [2]),
        (Wanted(["Both"], "at most", "2", "9"), [0, 1, 2]),
        (Wanted(["A|B"], "between", "1", "3"), [1, 2, 3]),
    ],
)
def test_a_want_and_its_curve_match_the_count(want, counts):
    def chance(seen):
        return Fraction(sum(comb(10, n) * comb(10, seen - n) for n in counts if n <= seen), comb(20, seen))

    page = shown(question(want, Wanted(), seen="5", groups=[Group("Both", ["A", "B"]), Group()]))
    assert page.figures[0].details[0] == str(chance(5))
    assert [point["value"] for point in points(page.charts[0])[:5]] == [[n, float(chance(n))] for n in range(1, 6)]


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (question(seen="2.5"), "cards drawn must be a whole number"),
        (question(seen=""), "cards drawn is missing"),
        (question(seen="21"), "cannot draw 21"),
        (question(text=" "), "no deck yet"),
        (question(file="gone.csv"), "no deck file 'gone.csv'"),
        (question(reading={"colour": "red"}), "no option `colour`"),
        (question(Wanted(["Z"])), "'Z'"),
        (question(Wanted(["A>=2"])), "holds a count"),
        (question(Wanted(["A"], "between", "3", "2")), "between 3 and 2"),
        (question(groups=[Group("x", ["A"]), Group("X ", ["B"])]), "same name"),
        (question(text="1 A\n" * 30_000), "at most 100,000 typed"),
        (Draft(ACE + "#" * 100_000), "at most 100,000 typed"),
        (Draft(ACE, params={"n": "two"}), "n: `two` is not a number"),
        (Draft(ACE, params={"n": "1..9999"}), "at most 2,500 points"),
        (Draft(ACE, params={"n": "53..54"}), "52"),
        (Draft('deck = param(Pile([1]))\nask("x", len(deck))', params={"deck": __file__}), "no deck file"),
    ],
)
def test_a_mistake_is_named(request_, message):
    with pytest.raises(DeckoddsError, match=message):
        shown(request_)


@pytest.mark.parametrize("typed", ["1 A, 3 B", '{"A": 1, "B": 3}', "4 colours.txt"])
def test_a_deck_parameter_is_typed_or_named(typed):
    model = 'deck = param(Pile({"A": 1}))\nask("x", "A" in deck.draw(1))'
    assert shown(Draft(model, {"4 colours.txt": b"1 A\n3 B"}, {"deck": typed})).figures[0].value == "25.00%"


def test_the_working_is_for_the_first_point_of_a_sweep():
    page = shown(Draft(ACE, params={"n": "2..4"}), jobs.working)
    assert "33/221" in page.html
    assert "n = 2" in page.caption


def test_the_standard_deck_has_groups_that_the_visitors_own_replace():
    wants = Wanted(["aces"]), Wanted(["face cards"])
    page = shown(question(*wants, standard=True, seen="1", groups=[Group("Aces", ["AS"])]))
    assert [figure.details[0] for figure in page.figures] == ["0", "1/52", "3/13"]


def test_a_sweep_past_what_is_possible_says_what_it_left_out():
    page = shown(Draft(ACE, params={"n": "51..53", "removed": "7"}))
    assert len(points(page.charts[0])) == 2
    assert [warning.partition(":")[0] for warning in page.warnings] == ["Left out n = 53"]


def test_a_distribution_reads_three_ways_and_only_a_count_is_certain():
    model = 'ask("heads", chance(1 / 10**9) + roll(2))'
    (chart,) = shown(Draft(model)).charts
    assert [point["tip"] for point in points(chart, "at least")][:2] == ["at least 1: 100%", "at least 2: 50.00%"]
    assert [point["tip"] for point in points(chart, "at most")][1:] == ["at most 2: >99.99%", "at most 3: 100%"]
    estimate = shown(Draft(model), jobs.estimate)
    assert estimate.mark == "Simulated"
    assert points(estimate.charts[0], "at most")[-1]["tip"] == "at most 2: in every trial"


def test_a_download_holds_the_simulation_that_is_shown():
    page = shown(Draft(ACE), jobs.estimate)
    (saved,) = jobs.export(SETTING, page.results, "json")
    assert f"seed {json.loads(saved.data)['runs'][0]['seed']}" in page.caption


@pytest.mark.parametrize(
    ("model", "params", "kinds"),
    [
        ('a = param(1)\nb = param(1)\nask("x", roll(6) > a + b)', {"a": "1..3", "b": "1,2"}, ["heat map"]),
        ('s = param("a")\nask("x", s in Pile({"a": 1, "b": 2}).draw(1))', {"s": "a, b"}, ["bars"]),
        ('n = param(1)\nif roll(2) < n:\n    ask("x", roll(6))', {"n": "1..3"}, ["curves"]),
        ('ask("x", roll(2) * 10**400)', {}, ["bars"]),
    ],
)
def test_each_kind_of_chart_is_plain_json(model, params, kinds):
    charts = shown(Draft(model, params=params)).charts
    assert [chart.kind for chart in charts] == kinds
    json.dumps(charts[0].options, allow_nan=False)


def test_a_question_opens_as_a_model_with_the_same_answer():
    asked = question(Wanted(["cost:1"]), text="name,count,cost\nA,4,1\nB,6,2")
    assert shown(shown(asked, jobs.open_as_model)).figures == shown(asked).figures


def test_the_examples_bring_their_files_and_the_phrases_are_a_model():
    for name in examples.names():
        assert ("load(" in example(name).text) == bool(example(name).files)
    assert Model("\n".join(PHRASES)).run()["lucky"].probability == Fraction(4, 9)


def test_the_page_has_its_own_words_for_every_setting_that_a_hint_can_name():
    assert set(WORDS) == {value for value in vars(advice).values() if isinstance(value, advice.Setting)}
