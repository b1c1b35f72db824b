"""The Python API, as a program uses it."""

import pickle
from fractions import Fraction

import pytest

import deckodds
from deckodds import DeckoddsError, InputError, LimitError, Model, examples

DIE = """
sides = param(6)
die = roll(sides)
ask("die", die)
ask("high", die > 4)
if die > 2:
    ask("even", die % 2 == 0)
"""
DECK = 'deck = param(cards(1, "Bolt", cost=1) + cards(1, "Giant", cost=5))\nask("cost", deck.draw().cost)'


def test_answers_are_fractions_by_label():
    result = Model(DIE).run()
    die = result["die"]

    assert (list(result), result.method, result.params) == (["die", "high", "even"], "exact", {"sides": 6})
    assert repr(result["high"].probability) == "Fraction(1, 3)"
    assert (result["even"].reached, result["even"].probability) == (Fraction(2, 3), Fraction(1, 2))
    assert (die.mean, die.median, die[2], die[7]) == (Fraction(7, 2), 3, Fraction(1, 6), 0)
    assert (die.at_least(5), die.at_most(5), die.interval) == (Fraction(1, 3), Fraction(5, 6), None)
    assert die.stdev == pytest.approx((35 / 12) ** 0.5, rel=1e-15)


def test_simulated_answers_are_floats_with_intervals():
    result = Model(DIE).run(method="simulate", trials=10_000)
    high = result["high"]

    assert (type(high.probability), high.exact, result.trials) == (float, False, 10_000)
    assert high.interval[0] < high.probability < high.interval[1]
    assert Model(DIE).run(method="simulate", trials=10_000, seed=result.seed) == result


def test_a_missing_label_is_both_a_key_error_and_one_of_ours():
    result = Model(DIE).run()

    assert "dice" not in result
    with pytest.raises(DeckoddsError, match="'die', 'high'"):
        result["dice"]


def test_models_results_and_errors_pickle():
    model = pickle.loads(pickle.dumps(Model(DIE)))
    sweep = model.sweep({"sides": [0, 4, 6]}, skip_invalid=True)
    copy = pickle.loads(pickle.dumps(sweep))

    assert list(copy) == list(sweep)
    assert str(copy) == str(sweep)
    assert str(copy.skipped[0][1]) == str(sweep.skipped[0][1])


def test_a_float_is_the_decimal_that_it_prints_as():
    import numpy

    model = Model('p = param(1 / 2)\nask("q", chance(p))')

    assert model.defaults == {"p": Fraction(1, 2)}
    for tenth in (0.1, numpy.float64(0.1), numpy.float32(0.1)):
        assert model.run({"p": tenth})["q"].probability == Fraction(1, 10)
    assert Model(DIE).sweep({"sides": numpy.arange(1, 3)})[1]["die"].mean == Fraction(3, 2)


@pytest.mark.parametrize(
    "arguments",
    [
        {"params": {"side": 6}},
        {"params": {"sides": "six"}},
        {"params": {"sides": float("nan")}},
        {"params": {"sides": {6}}},
        {"params": [6]},
        {"method": "guess"},
        {"trials": 0},
        {"trials": 1.5},
        {"trials": "many"},
        {"trials": 10, "precision": 0.1},
        {"precision": float("nan")},
        {"seed": -1},
        {"jobs": 0},
        {"time_limit": 0},
        {"method": "exact", "convergence": True},
    ],
    ids=str,
)
def test_bad_arguments_are_input_errors(arguments):
    with pytest.raises(InputError):
        Model(DIE).run(**arguments)


def test_a_list_too_long_to_hold_is_refused():
    with pytest.raises(LimitError):
        Model('xs = param([1])\nask("q", len(xs))').run({"xs": range(10**30)})


def test_with_files_load_never_sees_the_disk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "deck.txt").write_text("1 Land\n1 Spell")
    text = 'deck = param(load("deck.txt"))\nask("land", deck.draw().name == "Land")'
    uploaded = Model(text, files={"deck.txt": b"1 Land\n3 Spell"})

    assert Model(text).run()["land"].probability == Fraction(1, 2)
    assert uploaded.run()["land"].probability == Fraction(1, 4)
    with pytest.raises(InputError, match="no deck file"):
        Model(text, files={}).run()
    for path in (str(tmp_path / "deck.txt"), tmp_path / "deck.txt"):
        with pytest.raises(InputError, match="no deck file"):
            uploaded.run({"deck": path})


def test_load_looks_beside_the_model(tmp_path):
    (tmp_path / "deck.txt").write_text("1 Land\n2 Spell")
    (tmp_path / "m.odds").write_text('ask("land", load("deck.txt").draw().name == "Land")')

    assert Model.from_file(tmp_path / "m.odds").run()["land"].probability == Fraction(1, 3)


def test_a_dict_is_a_deck():
    model = Model(DECK)

    assert model.run({"deck": {"Bolt": 3, "Giant": 1}})["cost"].mean == 2
    assert model.run({"deck": {"Elf": {"count": 2, "cost": 0.5}, "Ox": {"cost": 2}}})["cost"].mean == 1
    for bad in ({"Bolt": -1}, {"Bolt": 1.5}, {"Bolt": {"cost": [1]}}, {None: 1}, 7):
        with pytest.raises(InputError, match="`deck`"):
            model.run({"deck": bad})


def test_progress_can_stop_a_run():
    class Cancelled(Exception):
        pass

    def cancel(doing, share):
        if share:
            raise Cancelled

    with pytest.raises(Cancelled):
        Model(DIE).run(method="simulate", trials=10**14, progress=cancel)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_model_files_in_any_common_encoding(tmp_path, encoding, newline):
    path = tmp_path / "m.odds"
    path.write_bytes(f'# é{newline}ask("Æther", roll(2) == 1){newline}'.encode(encoding))
    result = Model.from_file(path).run()

    assert result["Æther"].probability == Fraction(1, 2)
    assert bool(result.warnings) == (encoding == "cp1252")


@pytest.mark.parametrize("name", examples.names())
def test_every_example_says_what_it_asks(name):
    model = Model.example(name)

    assert model.text.startswith("# ")
    assert isinstance(model.defaults, dict)


def test_every_public_name_can_be_imported():
    assert all(getattr(deckodds, name).__name__ == name for name in deckodds.__all__)
