"""Models written as ordinary Python give their known answers in every engine.

cases/natural/NAME.json holds the answers of NAME.odds, which is beside it or in the gallery. An answer is a fraction,
a mean, or an estimate: `about` so much, to `within` so much.
"""

import json
import math
import random
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

from deckodds import InputError, Model
from deckodds.plain.engine import Stop, Trials
from deckodds.solve.simulation.blocks import Blocks
from deckodds.typed.running import answers_in, native_trials
from tests.plain.models import PLAIN

CASES = Path(__file__).parent.parent / "cases" / "natural"
KNOWN = {path.stem: json.loads(path.read_text("utf-8")) for path in sorted(CASES.glob("*.json"))}
WHOLE_GAMES = ["crazy_eights", "dominion_two_bots", "golf_solitaire", "hearts_hand", "magic_goldfish"]
RECURSIVE = "rummy_deadwood"
slow = pytest.mark.slow


@cache
def model(name):
    path = CASES / f"{name}.odds"
    return Model.from_file(path) if path.exists() else Model.example(name)


def assert_known(name, result):
    assert list(result) == list(KNOWN[name])
    for label, known in KNOWN[name].items():
        answer, known = result[label], {"about": known} if isinstance(known, str) else known
        expected = Fraction(known.get("mean", known.get("about")))
        found = answer.mean if answer.kind == "number" else answer.probability
        if result.method == "exact":
            assert found == expected, label
        else:
            spread = answer.stdev if answer.kind == "number" else math.sqrt(expected * (1 - expected))
            allowed = math.hypot(5 * spread / math.sqrt(result.trials), known.get("within", 0))
            assert abs(found - expected) <= allowed, label


@pytest.mark.parametrize("name", [name for name in KNOWN if name not in (*WHOLE_GAMES, RECURSIVE)])
def test_a_small_script_is_counted(name):
    result = model(name).run()

    assert (result.method, result.engine) == ("exact", "compiled")
    assert_known(name, result)


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[slow] * (name != "golf_solitaire")) for name in WHOLE_GAMES]
)
def test_a_whole_game_is_simulated_natively(name):
    result = model(name).run(trials=200_000, seed=1)

    assert (result.method, result.engine, result.why_plain) == ("simulate", "compiled", None)
    assert_known(name, result)


@pytest.mark.parametrize("name", [pytest.param(n, marks=[slow] * (n not in WHOLE_GAMES)) for n in KNOWN])
def test_compiled(name):
    result = model(name).run(method="simulate", engine="compiled", trials=30_000, seed=1)

    assert result.engine == "compiled"
    assert_known(name, result)


@pytest.mark.parametrize("trials", [400, pytest.param(20_000, marks=slow)])
@pytest.mark.parametrize("name", KNOWN)
def test_plain(name, trials):
    result = model(name).run(method="simulate", engine="plain", trials=trials, seed=1)

    assert (result.engine, result.trials) == ("plain", trials)
    assert_known(name, result)


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[slow] * (name != "golf_solitaire")) for name in WHOLE_GAMES]
)
def test_both_engines_make_the_same_plays_from_a_seed(name):
    """This goes on past the few plays that the compiler checks for itself, and from another seed."""
    plain, compiled = (
        model(name).run(method="simulate", engine=engine, trials=1500, seed=77) for engine in ("plain", "compiled")
    )

    assert plain.answers == compiled.answers


@slow
@pytest.mark.parametrize("name", ["dungeon_deck", "holdem_against_range", RECURSIVE])
def test_the_plain_engine_counts(name):
    result = model(name).run(method="exact", engine="plain")

    assert (result.method, result.engine) == ("exact", "plain")
    assert_known(name, result)


def test_what_cannot_be_compiled_runs_plain_and_names_the_line():
    result = Model(PLAIN).run(method="simulate", trials=100, seed=1)
    with pytest.raises(InputError) as insisted:
        Model(PLAIN).run(method="simulate", trials=100, engine="compiled")

    assert result.engine == "plain"
    assert result.why_plain == f"line {insisted.value.place.line}: {insisted.value.message}"


@pytest.mark.parametrize(
    "answer",
    [
        "([n, 2], sorted(hand.name))",
        "([n > 1], [n / 3], [n])",
        "[([n], [str(n)]), ([0], [])]",
        "(hand, [n], list(hand.name))",
    ],
)
def test_the_lists_of_one_answer_keep_their_own_kinds(answer):
    model = Model(f'hand, n = Pile({{"A": 2, "B": 2}}).draw(2), roll(3)\nask("q", {answer})')._source.plain({})
    blocks = Blocks(1, 0, 200, None, None)
    ours, theirs = (answers_in(trials.play(blocks, Stop())[1]) for trials in (native_trials(model), Trials(model)))

    assert repr(sorted(ours.items())) == repr(sorted(theirs.items()))


def condition(dice, depth):
    """Its parts are plain, or constant, or may fail, or leave a trace."""
    if depth == 0 or dice.random() < 0.15:
        n = dice.randrange(4)
        return dice.choice([f"bit{n}", f"bit{n} > 0", f"bits[{n}]", f"noted({n})", "0", "1"])
    joined = dice.choice([" and ", " or "]).join(condition(dice, depth - 1) for _ in range(dice.choice([2, 2, 3])))
    return f"({dice.choice(['', '', 'not '])}({joined}))"


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 20))])
def test_nested_conditions_take_python_s_short_cuts(seed):
    dice = random.Random(seed)
    forms = ["if {}:\n    trace.append(9)", "trace.append(7 if {} else 8)", "trace += [5 for _ in range(1) if {}]"]
    lines = [
        "bits, trace = [roll(2) - 1 for _ in range(4)], []\nbit0, bit1, bit2, bit3 = bits",
        "def noted(n):\n    trace.append(n)\n    return bits[n]",
        *(form.format(condition(dice, dice.choice([2, 3]))) for form in forms * 5),
        'ask("trace", trace)',
    ]
    model, blocks = Model("\n".join(lines))._source.plain({}), Blocks(1, 0, 200, None, None)
    ours, theirs = (answers_in(trials.play(blocks, Stop())[1]) for trials in (native_trials(model), Trials(model)))

    assert ours == theirs
