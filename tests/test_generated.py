"""Generated models get the same answers from the oracle and from every engine. `tests.soak` runs many more."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from deckodds.control import Control
from deckodds.errors import DeckoddsError
from tests import generate
from tests.generate import engines
from tests.generate.compare import check, compiled
from tests.generate.shrink import shrink

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")


@pytest.mark.parametrize("family", generate.COUNTED)
def test_the_engines_agree_with_the_oracle(family):
    tally = Counter()
    count = {"free": 40, "poker": 3, "duel": 3, "large": 2, "categories": 4, "cycle": 3, "seats": 4}.get(family, 8)
    for seed in range(count):
        text = generate.model(seed, family)
        native = seed % 4 == 0
        failure = check(text, engines.ways(seed, native), simulate=native, tally=tally)
        assert failure is None, f"{text}\n{failure.kind}\n{failure.detail}"
    assert tally["checked against the oracle"] >= count // 3


@pytest.mark.parametrize("family", ["lazy", "views", "layers", "jokers", "ranking"])
def test_most_models_of_a_family_that_may_be_refused_are_answered(family):
    tally = Counter()
    for seed in range(100, 130):
        text = generate.model(seed, family)
        failure = check(text, engines.ALL_ON, tally=tally)
        assert failure is None, f"{text}\n{failure.kind}\n{failure.detail}"
    assert tally["checked against the oracle"] >= 20


@pytest.mark.parametrize("family", ["containers", "shuffles", "records"])
def test_most_scripts_are_compiled_and_the_plain_engine_agrees_too(family):
    tally = Counter()
    for seed in range(100, 116):
        text = generate.model(seed, family)
        failure = check(text, engines.ALL_ON, plain=True, tally=tally)
        assert failure is None, f"{text}\n{failure.kind}\n{failure.detail}"
    assert tally["checked against the oracle"] >= 11


@pytest.mark.parametrize(
    "family",
    [*generate.TYPED, *(pytest.param(name, marks=pytest.mark.slow) for name in ("containers", "shuffles", "layers"))],
)
def test_the_typed_compiler_makes_the_plays_that_python_makes(family):
    tally = Counter()
    for seed in range(4):
        text = generate.model(seed, family)
        failure = check(text, {}, simulate=True, plain=True, tally=tally)
        assert failure is None, f"{text}\n{failure.kind}\n{failure.detail}"
    assert tally["compared with the typed compiler"] >= 2


@pytest.mark.parametrize("family", ["choices", "duel", "hidden", "scores", "stages"])
def test_the_native_solver_agrees_and_its_bounds_hold_the_fractions(family):
    tally = Counter()
    for seed in range(3 if family == "duel" else 8):
        text = generate.model(seed, family)
        failure = check(text, engines.ALL_ON | engines.GRAPHS, tally=tally)
        assert failure is None, f"{text}\n{failure.kind}\n{failure.detail}"
    assert tally["compared with bounds forced"] >= 2


def test_a_seed_always_gives_the_same_model():
    assert generate.model(7) == generate.model(7) != generate.model(8)


def _cost(way, program):
    control = Control()
    with control.allowing(10**6):
        return way(program, control) and control.work


@pytest.mark.parametrize(
    ("way", "other", "family"),
    [
        ("lump off", "all passes on", "stages"),
        ("scalarise off", "all passes on", "stages"),
        ("split off", "all passes on", "free"),
        ("observe off", "all passes on", "free"),
        ("scan forced", "all passes off", "hand"),
        ("scan forced", "scan forced, seats off", "seats"),
        ("symmetry forced, lump and scalarise off", "all passes off", "symmetry"),
        ("enumeration forced", "all passes off", "hand"),
    ],
)
def test_each_pass_fires_on_generated_models(way, other, family):
    """A pass that did nothing would leave the work as it was."""
    ways = engines.ways(native=True)
    for seed in range(60):
        try:
            program = compiled(generate.model(seed, family))
            work = _cost(ways[way], program)
            if work and work != _cost(ways[other], program):
                return
        except DeckoddsError:
            continue
    pytest.fail(f"{way} made no difference")


def test_a_wrong_answer_is_caught_and_shrunk():
    def lopsided(program, control):
        counted = engines.ALL_ON["all passes on"](program, control)
        return replace(
            counted, chances=tuple({**found, 3: Fraction(1, 2)} if 3 in found else found for found in counted.chances)
        )

    def fails(text):
        return getattr(check(text, {"lopsided": lopsided}), "kind", None) == "lopsided: wrong answer"

    text = "deck = Pile([1, 2])\ncard = deck.draw()\nask('a', card)\nask('b', roll(3) * len(deck))\n"
    assert fails(text)
    assert shrink(text, fails) == "ask('b', 3)\n"
