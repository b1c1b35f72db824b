"""Every known answer in cases/, counted and simulated. NAME.json lists the answers of NAME.odds by parameters."""

import json
import math
from fractions import Fraction
from pathlib import Path

import pytest

from deckodds import Model

CASES = Path(__file__).parent / "cases"
TRIALS = 20_000

# The first row of each case that takes over half a second to count. It and those after it run only with --slow.
SLOW_FROM = {
    "blackjack_without_splits": 1,
    "cribbage_hand_score": 0,
    "flip7_stay_at_25": 0,
    "guessing_with_feedback": 0,
    "red_black_stopping": 3,
    "waiting_for_a_pair": 2,
}
SLOW_TO_COMPILE = {"magic_bazaar_serum_powder"}


def rows():
    for path in sorted(CASES.glob("*.odds")):
        for index, row in enumerate(json.loads(path.with_suffix(".json").read_text("utf-8"))):
            yield path, index, row


def case(path, index, row, slow):
    return pytest.param(path, row, id=f"{path.stem}-{index}", marks=[pytest.mark.slow] * slow)


COUNTED = [
    case(path, index, row, slow=index >= SLOW_FROM.get(path.stem, math.inf))
    for path, index, row in rows()
    if not row.get("stretch")
]
SIMULATED = [
    case(path, index, row, slow=index > 0 or path.stem in SLOW_TO_COMPILE)
    for path, index, row in rows()
    if ".choose(" not in path.read_text("utf-8")
]


def known_chances(known):
    if isinstance(known, str):
        return [(True, Fraction(known))]
    return [(json.loads(value), Fraction(chance)) for value, chance in known.get("outcomes", {}).items()]


def chance_of(answer, value):
    """JSON writes a number that is not whole as a text."""
    return answer[Fraction(value) if answer.kind == "number" else value]


@pytest.mark.parametrize(("path", "row"), COUNTED)
def test_counted(path, row):
    result = Model.from_file(path).run(row["set"], "exact", time_limit=300)

    for label, known in row["answers"].items():
        for value, chance in known_chances(known):
            assert chance_of(result[label], value) == chance, (label, value)
        if "mean" in known:
            assert result[label].mean == Fraction(known["mean"]), label


@pytest.mark.parametrize(("path", "row"), SIMULATED)
def test_simulated_within_five_standard_errors(path, row):
    result = Model.from_file(path).run(row["set"], "simulate", trials=TRIALS, seed=1)

    assert (result.method, result.trials) == ("simulate", TRIALS)
    for label, known in row["answers"].items():
        answer = result[label]
        plays = answer._total
        assert plays > TRIALS / 50
        for value, chance in known_chances(known):
            allowed = 5 * math.sqrt(chance * (1 - chance) / plays) + 3 / plays
            assert abs(chance_of(answer, value) - chance) <= allowed, (label, value)
        if "mean" in known:
            assert abs(answer.mean - Fraction(known["mean"])) <= 5 * answer.stdev / math.sqrt(plays), label
