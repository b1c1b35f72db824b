"""The `--set` parser."""

import json
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies as st

from deckodds import DeckoddsError, InputError, LimitError
from deckodds.cards import Deck
from deckodds.runs.literals import read_settings, read_values

DEFAULTS = [1, Fraction(1, 2), True, "text", None, [1], (1,), {"a": 1}, Deck()]


@pytest.mark.parametrize(
    ("text", "default", "values"),
    [
        ("24", 1, [24]),
        (" 20 , 22..24", 1, [20, 22, 23, 24]),
        ("-2..-1", 1, [-2, -1]),
        ("10..30:10", 1, [10, 20, 30]),
        (
            "0.1,1/3,25%,1e-2,1_000",
            Fraction(1),
            [Fraction(1, 10), Fraction(1, 3), Fraction(1, 4), Fraction(1, 100), 1000],
        ),
        ("0.1..0.3:0.1", Fraction(1), [Fraction(1, 10), Fraction(2, 10), Fraction(3, 10)]),
        ("true,False,no", True, [True, False, False]),
        ("[2,2],[4],[]", [1], [[2, 2], [4], []]),
        ("[1,2]", (0, 0), [(1, 2)]),
        ("[Land, 'a,b', 0.5, null]", [], [["Land", "a,b", Fraction(1, 2), None]]),
        ("Miller's Owl,7,1..3,true", "text", ["Miller's Owl", "7", "1..3", "true"]),
        ('"Jace, the Mind",Bolt (M10, foil),""', "text", ["Jace, the Mind", "Bolt (M10, foil)", ""]),
        ("{Land: 24, 'a:b': [1, 2]}", {}, [{"Land": 24, "a:b": [1, 2]}]),
        ("../a.csv,{Land: 2}", Deck(), ["../a.csv", {"Land": 2}]),
    ],
)
def test_values(text, default, values):
    assert repr(read_values(text, default)) == repr(values)


@pytest.mark.parametrize(
    ("setting", "says"),
    [
        ("lands", "NAME=VALUES"),
        ("lnads=2", "did you mean `lands`"),
        ("lands=", "missing"),
        ("lands=1,,2", "missing"),
        ("lands=many", "not a number"),
        ("lands=nan", "not a number"),
        ("lands=20-24", "20..24"),
        ("lands=10**10**10", "not a number"),
        ("lands=1e999999999", "not a number"),
        ("lands=5..1", "no values"),
        ("lands=1..5:0", "no values"),
        ("lands=1...5", "not a range"),
        ("lands=0..0.5", "needs a step"),
        ("lands=1/0", "zero"),
        ("lands=[1", "missing"),
        ("lands=1]", "closes nothing"),
        ("lands='a", "never closed"),
        ("lands={a:1,a:2}", "twice"),
        ("lands=" + "[" * 500 + "]" * 500, "nested"),
    ],
)
def test_mistakes(setting, says):
    with pytest.raises(InputError, match=says):
        read_settings([setting], {"lands": 24})


def test_a_parameter_is_set_once():
    with pytest.raises(InputError, match="twice"):
        read_settings(["n=1", "n=2"], {"n": 1})


def test_a_huge_range_is_refused_before_it_is_listed():
    with pytest.raises(LimitError, match="100,000 points"):
        read_settings(["n=1..1e100"], {"n": 1})


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=6),
    lambda items: st.lists(items, max_size=3) | st.dictionaries(st.text(max_size=4), items, max_size=3),
    max_leaves=6,
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(_JSON)
def test_json_reads_back(value):
    assert read_values(json.dumps(value), value) == [value]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("019.,:-+/e_%[](){}'\"\\ux ", max_size=12), st.sampled_from(DEFAULTS))
def test_any_text_gives_values_or_a_clear_error(text, default):
    with suppress(DeckoddsError):
        assert read_values(text, default)
