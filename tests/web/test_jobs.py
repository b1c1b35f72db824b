"""What the page is given to show, without a browser."""

import json
import zipfile
from dataclasses import replace
from fractions import Fraction
from io import BytesIO
from math import comb

import pytest

from deckodds import DeckoddsError, Model, advice, examples
from deckodds.web.catalogue import PHRASES, example
from deckodds.web.limits import Limits
from deckodds.web.state import Draft, Group, Pin, Question, Wanted
from deckodds.web.updates import Shown
from deckodds.web.wording import WORDS, failure
from deckodds.web.work import jobs, saving
from tests.web.harness import any_of
from tests.web.models import ACE

SETTING = jobs.Setting(Limits(60, 2000), lambda *_: None)


def shown(request, job=jobs.answer):
    return list(job(SETTING, request))[-1]


def view(job, request, answer, *more):
    (page,) = job(SETTING, request, answer.results, *more)
    return page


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
        (question(Wanted(["A", "same:name"])), "cannot be counted together"),
        (question(Wanted(["same:name>=3"])), "holds a count"),
        (question(Wanted(["poker:flush"], count="2"), standard=True), "one poker hand"),
        (question(Wanted(["A"]), keep=[Wanted(["B"])]), "number of mulligans is missing"),
        (question(mulligans="1"), "needs something to ask"),
        (question(changes={"A": -5}), "too few"),
        (question(changes={"Gone": 1}), "'Gone' cannot change"),
        (question(Wanted(["A"]), pins=[Pin("old", question(seen="99"))]), "old: cannot draw 99"),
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


def test_the_views_are_of_a_valid_point_of_a_sweep():
    draft = Draft(ACE, params={"n": "53, 1, 2"})
    answer = shown(draft)
    assert answer.points == ["n = 1", "n = 2"]
    assert "33/221" in view(jobs.working, draft, answer, 1).html
    assert "n = 1" in view(jobs.play, draft, answer, 0, 1, "").html
    assert "n = 2" in view(jobs.convergence, draft, answer, 1).caption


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
    assert estimate.mark == "Quick estimate"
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
    assert shown(shown(asked, jobs.open_as_model).form).figures == shown(asked).figures


def test_the_examples_bring_their_files_and_the_phrases_are_a_model():
    for name in examples.names():
        assert ("load(" in example(name).text) == bool(example(name).files)
    assert Model("\n".join(PHRASES)).run()["lucky"].probability == Fraction(4, 9)


def test_the_page_has_its_own_words_for_every_setting_that_a_hint_can_name():
    assert set(WORDS) == {value for value in vars(advice).values() if isinstance(value, advice.Setting)}


SHEET = "name,count,cost,type\nA,4,1,x\nB,6,3,y\nC,10,5,y"


@pytest.mark.parametrize(
    ("asked", "chance"),
    [
        (question(Wanted(["cost:1-3"]), text=SHEET), any_of(10, 20, 5)),
        (question(Wanted(["cost<=3"]), text=SHEET), any_of(10, 20, 5)),
        (question(Wanted(["cost < 3"]), text=SHEET), any_of(4, 20, 5)),
        (question(Wanted(["g"]), text=SHEET, groups=[Group("g", ["type:x", "cost>3"])]), any_of(14, 20, 5)),
        (question(Wanted(["g"]), text="0 A\n6 B\n10 C", groups=[Group("g", ["A", "B"])]), any_of(6, 16, 5)),
        (question(Wanted(["A"]), others=[[], [Wanted(["B"]), Wanted()]]), any_of(10, 20, 5)),
        (question(Wanted(["A"], "not between", "1", "4")), 1 - any_of(4, 20, 5)),
        (question(Wanted(["A"], "not exactly", "0")), any_of(4, 20, 5)),
        (question(Wanted(["A"]), without="A, 3 C"), any_of(3, 16, 5)),
        (question(Wanted(["A"]), mulligans="2"), 1 - (1 - any_of(4, 20, 5)) ** 3),
        (question(Wanted(["A"]), changes={"A": 1, "C": -1}), any_of(5, 20, 5)),
        (question(Wanted(["same:suit"], count="5"), standard=True), Fraction(4 * comb(13, 5), comb(52, 5))),
        (question(Wanted(["poker:flush", "poker:straight"]), standard=True), Fraction(5108 + 10200, comb(52, 5))),
    ],
)
def test_an_everyday_question_and_its_model_have_the_known_chance(asked, chance):
    page = shown(asked)
    assert (page.figures[0].details[0], page.warnings) == (str(chance), [])
    assert shown(shown(asked, jobs.open_as_model).form).figures[0].details[0] == str(chance)


def test_a_group_says_which_of_its_cards_has_left_the_deck():
    page = shown(question(Wanted(["g"]), groups=[Group("g", ["A", "Gone"])]))
    assert page.figures[0].details[0] == str(any_of(4, 20, 5)) and "without 'Gone'" in page.warnings[0]


def test_pins_and_changes_share_a_table_a_chart_and_a_download():
    first = question(Wanted(["A"]))
    page = shown(replace(first, changes={"A": 1}, pins=[Pin("now", replace(first, seen="6"))]))
    assert f"+{float(100 * (any_of(5, 21, 5) - any_of(4, 20, 5))):.4f}" in page.comparison
    assert "-1 A; 6 drawn" in page.comparison and len({name for name, _ in page.charts[0].legend}) == 3
    (saved,) = jobs.export(SETTING, page.results, "json")
    exact = {tuple(run["params"].values()): run["answers"][0]["exact"] for run in json.loads(saved.data)["runs"]}
    assert (exact["as listed", 5], exact["now", 5]) == (str(any_of(4, 20, 5)), str(any_of(5, 21, 5)))


def test_the_working_explains_the_simulation_that_is_shown():
    draft = Draft(ACE, method="simulate")
    answer = shown(draft)
    (run,) = json.loads(next(jobs.export(SETTING, answer.results, "json")).data)["runs"]
    said = view(jobs.working, draft, answer, 0).html
    assert f"seed {run['seed']}" in said and f"k = {round(run['answers'][0]['probability'] * run['trials']):,}" in said


def test_a_questions_working_has_the_visitors_words_and_no_lines():
    asked = question(Wanted(["Mana"], count="2"), Wanted(["C"]), groups=[Group("Mana", ["A", "B"])], mulligans="1")
    for each in (asked, replace(asked, mulligans="")):
        said = view(jobs.working, each, shown(each), 0).html
        assert "2 Mana" in said and "line" not in said and "independent" not in said


def test_strategy_does_not_solve_the_game_again(monkeypatch):
    draft = example("monty_hall")
    answer = shown(draft)
    monkeypatch.delattr(Model, "_answer")
    assert "Strategy" in view(jobs.strategy, draft, answer, 0).html and "Strategy:" not in answer.html


def test_three_swept_parameters_keep_their_labels_whole():
    model = "".join(f"number_of_{name} = param(1)\n" for name in "abc") + 'ask("x", roll(6) > number_of_c)'
    (chart,) = shown(Draft(model, params={f"number_of_{name}": "1, 2" for name in "abc"})).charts
    axis = chart.options[""]["yAxis"]
    assert len(set(axis["data"])) == 8 and "overflow" not in axis["axisLabel"]


def test_a_hint_names_the_pages_field_and_the_visitors_file():
    with pytest.raises(DeckoddsError) as error:
        list(jobs.open_deck(SETTING, "mine.csv", b"name,qty,count\nA,1,2\nB,3,4\n"))
    failed = failure(error.value)
    assert "mine.csv" in failed.message and "“Quantity column” set to “qty”" in failed.hint
    assert 'quantity_column="qty"' in failure(error.value, in_model=True).hint


def test_a_saved_model_opens_whole_and_none_of_its_names_is_a_path():
    draft = Draft(ACE, {"../a.csv": b"\0\xff", "model.odds": b"1 A"}, {"n": "1..3"}, "exact", trusted=True)
    saved = saving.saved(draft)
    assert saving.opened(saved.name, saved.data).form == draft
    assert not any("/" in name for name in zipfile.ZipFile(BytesIO(saved.data)).namelist())
    for damaged in (saved.data[:-30], saved.data[:45] + b"xxxx" + saved.data[49:], b""):
        with pytest.raises(DeckoddsError, match="not a model that the page saved"):
            saving.opened("model.zip", damaged)


@pytest.mark.parametrize(("quick", "answers"), [(60, 2), (1e-9, 1)])
def test_a_quick_game_is_answered_before_its_decisions_are_kept(monkeypatch, quick, answers):
    monkeypatch.setattr(jobs, "QUICK_GAME_SECONDS", quick)
    game = example("monty_hall")
    pages = [update for update in jobs.answer(SETTING, game) if isinstance(update, Shown)]
    assert [page.figures for page in pages] == [pages[0].figures] * answers
    monkeypatch.setattr(Model, "strategy", None)
    assert view(jobs.strategy, game, pages[-1], 0).download
