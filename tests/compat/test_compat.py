"""What was released stays as it was. `python -m tests.compat` records what has been added."""

import math
from fractions import Fraction

import pytest

from tests.compat import record
from tests.compat.surface import SURFACES, signature

EXAMPLES = record.read("examples")
SLOW = {
    "blackjack_hole_card",
    "blackjack_without_splits",
    "crazy_eights",
    "cribbage_hand_score",
    "dominion_two_bots",
    "flip7_stay_at_25",
    "hearts_hand",
    "market_day",
    "pig",
    "range_against_range",
    "yahtzee",
}


@pytest.mark.parametrize("name", SURFACES)
def test_nothing_has_gone_or_changed(name):
    recorded = record.read(name)
    assert recorded and record.broken(recorded, SURFACES[name]()) == {}


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW))
        for name in sorted({key.split()[0] for key in EXAMPLES})
    ],
)
def test_an_example_gives_its_answers(name):
    """What was simulated may come out otherwise within its error, or be counted."""
    recorded = {key: fact for key, fact in EXAMPLES.items() if key.split()[0] == name}
    facts = record.example_facts(name)
    assert record.broken({key: fact for key, fact in recorded.items() if isinstance(fact, str)}, facts) == {}
    for key, chance in recorded.items():
        if isinstance(chance, float):
            error = math.sqrt(2 * (chance * (1 - chance) + 2 / record.TRIALS) / record.TRIALS)
            assert abs(Fraction(facts.get(key, 0)) - chance) < 5 * error, key


@pytest.mark.parametrize(
    ("later", "keeps"),
    [
        (lambda a, b=1, c=2, *, d=3, e=4: 0, True),
        (lambda a, b=1, d=3: 0, True),
        (lambda a, b=1: 0, False),
        (lambda a, b=2, *, d=3: 0, False),
        (lambda a, c=2, b=1, *, d=3: 0, False),
        (lambda a, *, b=1, d=3: 0, False),
        (lambda a, b=1, *, d=3, e: 0, False),
        (lambda z, b=1, *, d=3: 0, False),
    ],
)
def test_a_signature_may_only_grow(later, keeps):
    assert (not record.broken(signature("f", lambda a, b=1, *, d=3: 0), signature("f", later))) == keeps


@pytest.mark.parametrize(("later", "keeps"), [("axb", True), ("a", False), ("ba", False)])
def test_columns_may_only_be_added(later, keeps):
    assert (not record.broken({"csv": ["a", "b"]}, {"csv": list(later)})) == keeps
