"""Totals, climbing, swaps, and one compiling for many simulated points."""

import json
import random
from itertools import product

import pytest

from deckodds import InputError, Model, optimize
from deckodds.backends.llvm import jit
from deckodds.control import Control
from deckodds.errors import LimitError
from deckodds.plain.engine import Stop, Trials
from deckodds.runs.params import Point
from deckodds.runs.search.space import Space, Total
from deckodds.solve.simulation.blocks import Blocks
from deckodds.typed.running import Native, answers_in
from tests.test_cases import CASES

FORTY = Model.from_file(CASES / "balance" / "best_forty.odds")
DECK = Model("""
a = param(3)
b = param(3)
c = param(4)
hand = Pile({"A": a, "B": b, "C": c}).draw(4)
ask("all", len(set(hand.name)) == 3 and hand.count("A") == 2)
""")
COLUMNS = {"a": [4, 0, 2, 6], "free": ["x", "y"], "b": [1, 2, 3, 4, 5], "d": [0, 1, 2], "c": [0, 3, 6], "e": [1, 2]}


def test_a_space_counts_lists_picks_and_steps_within_its_totals():
    columns = {name: [Point({name: value}, {}, ()) for value in values] for name, values in COLUMNS.items()}
    space = Space(columns, [Total(("c", "a", "b"), 9), Total(("d", "e"), 3)])
    expected = [row for row in product(*COLUMNS.values()) if row[0] + row[2] + row[4] == 9 and row[3] + row[5] == 3]
    listed, dice = list(space.listed()), random.Random(1)

    assert [tuple(space.point(spot).values.values()) for spot in listed] == expected
    assert space.size == len(expected) == 24
    assert {space.at_random(dice) for _ in range(500)} == set(listed)
    assert {other for spot in listed for other in space.steps(spot, 1)} == set(listed)


def test_a_name_with_no_values_takes_what_the_total_leaves():
    ranking = optimize(DECK, {"a": range(3, 9)}, {"b": 4}, total="a + b + c = 12", maximize="all")

    assert [(run.params["a"], run.params["c"]) for run in ranking.tried] == [(a, 8 - a) for a in range(3, 9)]
    assert not ranking.untried and str(ranking).startswith("Best: a = 5, c = 3")


@pytest.mark.parametrize(
    ("total", "said"),
    [
        ("a+b", "is not a total"),
        ("a+bb=5", "not a parameter"),
        (["a+b=5", "b+c=5"], "twice"),
        ("a+b=1", "no combination has a \\+ b = 1"),
    ],
)
def test_a_wrong_total(total, said):
    with pytest.raises(InputError, match=said):
        optimize(DECK, {"a": [2, 3]}, total=total, maximize="all")


def test_the_climb_finds_the_best_forty_and_does_not_call_it_the_best(cli):
    names = list(FORTY.defaults)
    ranges = [word for name in names for word in ("--set", f"{name}=0..30")]
    words = ["optimize", FORTY.name, *ranges, "--total", "+".join(names) + "=40", "--maximize", "ready", "--seed", 1]
    data, shown = json.loads(cli(*words, "--format", "json").out), cli(*words).out

    assert data["runs"][0]["answers"][0]["exact"] == "74760/239723"
    assert data["search"]["tried"] + data["search"]["untried"] == 1_209_747
    assert shown.startswith("Best found: ") and "One that was not tried may be better." in shown


def test_a_climb_follows_the_edge_of_a_requirement():
    options = {"minimize": "a", "require": "all>=0.2", "seed": 1}
    values = {"a": range(1, 16), "b": range(3, 12), "c": range(3, 12)}
    listed, climbed = (optimize(DECK, values, climb=climb, **options) for climb in (False, True))

    assert climbed.best.params == listed.best.params
    assert len(climbed.tried) < len(listed.tried) / 3


def test_a_simulated_climb_compiles_once_and_confirms_its_winner(monkeypatch):
    texts, compile_one = set(), jit._compile
    monkeypatch.setattr(jit, "_compile", lambda text, effort: texts.add(text) or compile_one(text, effort))
    options = {"total": "a+b+c=16", "maximize": "all", "top": 1}
    ranking = optimize(DECK, {}, method="simulate", climb=True, trials=200_000, seed=1, jobs=1, **options)
    best = ranking.best

    assert best.params == optimize(DECK, {}, **options).best.params == {"a": 8, "b": 4, "c": 4}
    assert len(texts) <= 5 < 40 < len(ranking.tried)
    assert DECK.run(best.params, "simulate", trials=best.trials, seed=best.seed)["all"] == best["all"]


@pytest.mark.parametrize(
    ("name", "values", "label"),
    [
        ("london_mulligan", {"lands": [-1, 0, 20, 24, 30], "needed": [2, 3]}, "on curve"),
        ("pokemon_prizes", {"basics": [6, 8, 10, 14], "copies": [1, 2]}, None),
        ("balance_a_sheet", {"storms": [0, 3, 300, 9], "skiffs": [0, 2]}, "cargo"),
    ],
)
def test_points_that_share_their_code_get_their_own_answers(name, values, label):
    model = Model.example(name)
    exact = model.sweep(values, skip_invalid=True)
    ranking = optimize(model, values, method="simulate", maximize=label or next(iter(exact[0])), seed=1, top=1)

    assert len(ranking.skipped) == len(exact.skipped)
    for found, truth in zip(ranking.tried, exact, strict=True):
        assert found.params == truth.params
        for answer in (answer for answer in truth.answers if answer.kind != "other"):
            low, high = found[answer.label].interval
            assert abs((low + high) / 2 - (answer.probability or answer.mean or 0)) <= high - low


def test_when_time_runs_out_the_ranking_so_far_is_given(monkeypatch):
    def progress(doing, _):
        if doing.startswith("point 4 of"):
            monkeypatch.setattr(Control, "expired", True)

    model = Model('n = param(1)\nask("x", len([0] * n) + roll(2))')
    ranking = optimize(model, {"n": range(1, 12)}, maximize="x", time_limit=100, progress=progress, jobs=1)

    assert (len(ranking.tried), ranking.untried) == (5, 6)
    assert str(ranking).startswith("Best found: n = 11") and "time limit ended the search" in ranking.warnings[0]
    with pytest.raises(LimitError, match="time limit"):
        optimize(model, {"n": range(1, 12)}, maximize="x", time_limit=100)


SWAPS = """
deck = param(load("deck.csv"))
hand = deck.draw(3)
ask("ready", hand.count(type="Land") == 1 and sum(hand.power) >= 4)
"""
SHEET = b"name,count,type,power\nPlain,6,Land,0\nCub,4,Beast,1\nBear,2,Beast,2\nOwl,1,Bird,1\n"
SPARE = b"name,count,type,power\nDrake,4,Beast,4\nCub,4,Beast,1\n"


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_each_swap_has_the_answer_of_its_deck(method):
    model = Model(SWAPS, files={"deck.csv": SHEET, "spare.csv": SPARE})
    ranking = optimize(model, {}, method=method, swap="deck", swap_in="spare.csv", maximize="ready", seed=1)

    assert len(ranking.tried) == 17 and ranking.best.params["deck"].endswith(" out, Drake in")
    for run in ranking.tried[1:]:
        out, new = run.params["deck"].removesuffix(" in").split(" out, ")
        rows = (line.split(",") for line in [*SHEET.decode().split()[1:], "Drake,0,Beast,4"])
        deck = {
            name: {"count": int(count) - (name == out) + (name == new), "type": type, "power": int(power)}
            for name, count, type, power in rows
        }
        truth = model.run({"deck": deck})["ready"].probability
        assert run["ready"].probability == (truth if method == "exact" else pytest.approx(truth, abs=0.02))


def test_a_swap_needs_no_model(cli):
    shown = cli("draw", 2, "--deck", "1 A, 3 B", "--want", "A", "--swap").out

    assert shown.startswith("Best: B out, A in") and "+33.3333" in shown and "With no swap it is 50" in shown
    assert "B out, C in" in cli("draw", 2, "--deck", "1 A, 3 B", "--want", "A", "--want", "C", "--swap-in", "1 C").out


def test_a_swap_needs_a_deck():
    with pytest.raises(InputError, match="needs a parameter that is a deck"):
        optimize(DECK, {}, swap="a", maximize="all")


READS = {
    "at once": "bonus = n * 2\nx = roll(3) + bonus",
    "after chance": "x = roll(3)\nx += n",
    "in a function": "def f():\n    return n\ndef g():\n    return f()\nbonus = g()\nx = roll(3) + bonus",
    "in a method": "class Box:\n    def __init__(self):\n        self.size = n\nbox = Box()\nx = roll(3) + box.size",
    "set again": "n += 1\nx = roll(3) + n",
    "in a pile": 'x = len([card for card in Pile({"A": n, **{"B": 3}}).draw(3) if card.name == "A"])',
}
SETTLED = {
    "in a default": "def more(by=n):\n    return roll(3) + by\nx = more()",
    "in a class": "class Box:\n    size = n\nx = roll(3) + Box.size",
    "in a parameter": "m = param(n + 1)\nx = roll(3) + m",
}


@pytest.mark.parametrize("name", [*READS, *SETTLED])
def test_typed_code_takes_a_parameter_as_it_starts_or_declines(name):
    source = Model(f'n = param(1)\n{(READS | SETTLED)[name]}\nask("x", x)')._source
    if name in SETTLED:
        with pytest.raises(InputError, match="depends on a parameter"):
            Native(source.plain({"n": 0}), ["n"])
        return
    native, blocks = Native(source.plain({"n": 0}), ["n"]), Blocks(1, 0, 128, None, None)
    ours, theirs = (each.play(blocks, Stop())[1] for each in (native.trials({"n": 7}), Trials(source.plain({"n": 7}))))

    assert answers_in(ours) == answers_in(theirs)


def test_a_search_compiles_ordinary_python_once(monkeypatch):
    texts, compile_one = set(), jit._compile
    monkeypatch.setattr(jit, "_compile", lambda text, effort: texts.add(text) or compile_one(text, effort))
    model = Model(f'n = param(1)\n{READS["in a pile"]}\nask("x", x)')
    ranking = optimize(model, {"n": range(-1, 12)}, method="simulate", closest="x=2", top=1, trials=50_000, seed=1)

    assert (ranking.best.params, len(texts)) == ({"n": 6}, 4)
    assert [run["x"].mean for run in ranking.tried] == pytest.approx([3 * n / (n + 3) for n in range(12)], abs=0.08)
