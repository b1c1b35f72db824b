"""Whatever users name things, and however large or small a number is, each format shows it truly."""

import csv
import io
import json
import re
import sys
from fractions import Fraction
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings, strategies as st
from markdown_it import MarkdownIt

from deckodds import Answer, Sweep
from deckodds.ir.types import BOOL, INT, RATIO, TEXT, list_of, maybe, tuple_of
from deckodds.render import render
from deckodds.render.numbers import decimal, percent
from deckodds.render.terminal import Screen, cells_wide
from tests.front.made import chance, evenly, one, run, seen

FORMATS = ["table", "json", "csv", "markdown", "html"]
NASTY = [
    "<img src=x onerror=alert(1)>",
    "a | b \\| c",
    "*bold* _it_ `code` ~~no~~",
    "[link](x) ![image](y)",
    "&amp; $x$ # 1. -",
    "back\\slash",
]


def first_answer(results):
    return json.loads(render(results, "json"))["runs"][0]["answers"][0]


def csv_rows(results):
    return list(csv.DictReader(io.StringIO(render(results, "csv"))))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.parametrize("format", ["markdown", "html"])
@pytest.mark.parametrize("text", NASTY)
def test_markup_keeps_text_as_text(text, format):
    written = render(one(chance(text, "1/2"), evenly(text + "!", [text, "plain"]), name=text), format)
    page = Page(
        written if format == "html" else MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(written)
    )

    assert page.tags <= {"div", "table", "thead", "tbody", "tr", "th", "td", "p", "h3", "h4"}
    assert page.texts.count(text) == 2
    assert text + "!" in page.texts


@pytest.mark.parametrize("name", ["=1+1", "+2", "-2", "@SUM(A1)", " =1", "\t=1", "\r=1"])
def test_csv_holds_no_formula(name):
    (row,) = csv_rows(one(evenly(name, [name]), title=name))

    for cell in (row["label"], row["value"], row["title"]):
        assert cell.startswith("'")


def test_csv_keeps_negative_numbers_as_numbers():
    rows = csv_rows(one(evenly("gain", [-2, Fraction(-3, 2), Fraction(-1, 3)], RATIO), stake=-1, seed=5))

    assert [float(row["value"]) for row in rows] == [-2, -1.5, -1 / 3]
    assert [float(row["at_least"]) for row in rows] == [1, 2 / 3, 1 / 3]
    assert (rows[0]["stake"], rows[0]["param seed"], float(rows[0]["mean"])) == ("-1", "5", -23 / 18)


@pytest.mark.parametrize("format", FORMATS)
def test_no_control_character_gets_through(format):
    text = "a\x1b[2J\x07\r\nb\x9b\u202e\ud800"
    written = render(one(chance(text, "1/2"), evenly("card", [text]), name=text), format)

    assert not re.search("[\x1b\x07\r\x9b\u202e\ud800]", written)


@pytest.mark.parametrize("format", FORMATS)
def test_a_fraction_of_ten_thousand_digits_prints(format):
    limit = sys.get_int_max_str_digits()
    results = one(chance("tiny", Fraction(1, 10**10_000)), evenly("huge", [0, 10**5000 + 1]))
    written = render(results, format)

    assert ("1/1" + "0" * 10_000 if format in ("json", "csv") else "1e-9998%") in written
    assert sys.get_int_max_str_digits() == limit
    assert "1e-9998%" in repr(results[0]["tiny"])


def test_json_has_no_false_certainty_and_no_infinity():
    tiny = Fraction(1, 10**400)
    huge = first_answer(one(evenly("huge", [0, 10**400])))

    assert first_answer(one(chance("rare", tiny)))["probability"] > 0
    assert first_answer(one(chance("sure", 1 - tiny)))["probability"] < 1
    assert (huge["mean"], huge["stdev"], int(huge["exact_mean"])) == (None, None, 5 * 10**399)
    assert "mean 5e+399" in render(one(evenly("huge", [0, 10**400])), "table")


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.integers(1, 999), st.integers(3, 400), st.booleans(), st.integers(0, 6))
def test_a_percentage_is_near_and_never_a_false_certainty(digits, power, high, places):
    share = 1 - Fraction(digits, 10**power) if high else Fraction(digits, 10**power)
    read = Fraction(percent(share, places).removeprefix(">").removesuffix("%")) / 100

    assert 0 < read < 1
    assert abs(read - share) <= share / 100


@pytest.mark.parametrize(
    ("number", "text"),
    [(0, "0"), (100, "100"), (Fraction(-1, 3), "-0.333333"), (Fraction(1, 10**9), "1e-9"), (1e15, "1e+15")],
)
def test_decimal(number, text):
    assert decimal(number) == text


def test_what_was_never_seen_is_not_zero():
    table = render(one(seen("never", 0, 1000), seen("always", 1000, 1000)), "table")

    assert "under 0.39%" in table
    assert "over 99.61%" in table
    assert "Simulated: 1,000 trials, seed 1" in table
    assert "fraction" not in table


def test_a_question_that_no_play_reaches_has_null_figures():
    results = one(Answer("yes", BOOL, {}), Answer("number", INT, {}), Answer("text", TEXT, {}))
    yes, number, text = json.loads(render(results, "json"))["runs"][0]["answers"]

    assert yes == {
        "label": "yes",
        "method": "exact",
        "reached": 0,
        "probability": None,
        "exact": None,
        "interval": None,
    }
    assert (number["mean"], number["stdev"], number["outcomes"], text["outcomes"]) == (None, None, [], [])
    assert "not reached" in render(results, "table")
    assert [row["probability"] for row in csv_rows(results)] == ["", "", ""]


def test_values_keep_their_shape():
    results = one(evenly("q", [(Fraction(3, 2), (4, 3)), (None, ())], tuple_of(maybe(RATIO), list_of(INT))))

    assert [outcome["value"] for outcome in first_answer(results)["outcomes"]] == [["3/2", [4, 3]], [None, []]]
    assert "(1.5, [4, 3])" in render(results, "table")


def test_a_number_that_is_never_none_has_a_mean():
    assert evenly("q", [1, 2], maybe(INT)).mean == Fraction(3, 2)
    assert evenly("q", [1, None], maybe(INT)).mean is None


def test_long_distributions_are_summed_up_without_losing_any_chance():
    for answer in (evenly("q", list(range(-300, 700))), evenly("q", [f"card {n}" for n in range(1000)])):
        rows = [line for line in render(one(answer), "table").splitlines() if "%" in line]

        assert 15 < len(rows) <= 41
        assert sum(Fraction(re.search(r"([\d.]+)%", row)[1]) for row in rows) == 100


def test_an_ascii_terminal_gets_only_ascii():
    table = render(
        one(evenly("Æther ♠", [1, 2]), chance("q", Fraction(1, 7**50))), "table", screen=Screen(encoding="ascii")
    )

    assert table.isascii()
    assert "####" in table
    assert r"\xc6ther \u2660" in table


@pytest.mark.parametrize("width", [60, 80, 120])
def test_tables_fit_the_terminal(width):
    results = one(chance("a long label " * 8, "1/3"), chance("山札", "1/7"), evenly("n", list(range(5))))

    assert max(map(cells_wide, render(results, "table", screen=Screen(width)).splitlines())) <= width


def test_a_wide_sweep_continues_below_on_a_terminal():
    sweep = Sweep(run(*(chance(f"q{q}", Fraction(n, 100 + q)) for q in range(4)), n=n) for n in (1, 2))
    lines = render(sweep, "table", screen=Screen(24, folds=True)).splitlines()

    assert [line.split() for line in lines[:7:4]] == [["n", "q0", "q1"], ["n", "q2", "q3"]]
    assert lines[6].split() == ["2", "1.9608%", "1.9417%"]


def test_two_parameters_make_a_grid():
    sweep = Sweep(run(chance("q", Fraction(a, b)), a=a, b=b) for a in (1, 2) for b in (4, 5))

    assert [line.split() for line in render(sweep, "table").splitlines()[1:4]] == [
        ["a", "4", "5"],
        ["1", "25.0000%", "20.0000%"],
        ["2", "50.0000%", "40.0000%"],
    ]


def test_a_sweep_says_which_runs_were_simulated():
    table = render(Sweep([run(chance("q", "1/2"), n=1), run(seen("q", 500, 1000), n=2)]), "table")

    assert re.search(r"1 +50.0000% +counted +1/2", table)
    assert re.search(r"2 +50.0% ±3.1 +simulated", table)
