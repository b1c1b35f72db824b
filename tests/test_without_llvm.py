"""Where native code cannot be made, counting still works, and simulation says why it does not."""

import sys
from fractions import Fraction
from itertools import combinations

import pytest

from deckodds import LimitError, Model
from deckodds.backends.llvm import jit
from deckodds.solve import enumeration, method, race

MODEL = Model('hand = Pile(range(1, 25)).draw(4)\nlow = sorted(hand.value)\nask("a", low[0] * low[3] % low[1] == 0)')
HANDS = list(combinations(range(1, 25), 4))
CHANCE = Fraction(sum(a * d % b == 0 for a, b, _, d in HANDS), len(HANDS))


def refuse():
    raise OSError(1, "cannot allocate executable memory")


def fail(*_):
    raise RuntimeError("this target has no JIT")


@pytest.fixture(params=["missing", "forbidden", "failing", "big-endian"])
def cause(request, monkeypatch):
    jit._compile.cache_clear()
    if request.param == "missing":
        monkeypatch.setitem(sys.modules, "llvmlite.binding", None)
        return "llvmlite"
    if request.param == "forbidden":
        monkeypatch.setattr("llvmlite.binding.check_jit_execution", refuse)
        return "executable memory"
    if request.param == "failing":
        monkeypatch.setattr("llvmlite.binding.create_mcjit_compiler", fail)
        return "no JIT"
    monkeypatch.setattr(sys, "byteorder", "big")
    return "little-endian"


def test_a_count_that_would_be_enumerated_is_listed(cause, monkeypatch):
    tried = []

    def enumerate_deals(*args, real=enumeration.enumerate_deals, **options):
        tried.append(args)
        return real(*args, **options)

    monkeypatch.setattr(enumeration, "enumerate_deals", enumerate_deals)
    monkeypatch.setattr(enumeration, "work", lambda _: 1)
    monkeypatch.setattr(race, "_FIRST_LOOK", 0)
    monkeypatch.setattr(race, "_DEALS_LOOK", 0)
    assert MODEL.run(method="exact")["a"].probability == CHANCE
    assert tried


def test_auto_counts_on_past_its_budget(cause, monkeypatch):
    monkeypatch.setattr(method, "BUDGET", 10)
    result = MODEL.run(engine="compiled")
    assert result["a"].probability == CHANCE
    assert cause in result.warnings[0]


def test_when_counting_fails_too_both_causes_are_given(cause):
    with pytest.raises(LimitError, match=f"an exact count.*native code cannot be made.*{cause}"):
        Model('ask("a", roll(10**12) % 7)').run(engine="compiled")


@pytest.mark.parametrize("option", ["--method=simulate", "--convergence"])
def test_simulation_says_why_not(cause, cli, option):
    status, out, err = cli("run", "example:same_hand", option, "--engine=compiled")
    assert (status, out) == (3, "")
    assert "native code cannot be made" in err and cause in err


def test_the_plain_engine_simulates_instead(cause):
    result = Model('ask("a", roll(10**12) % 4 == 0)').run(trials=2000, seed=1)
    assert (result.engine, result.method) == ("plain", "simulate") and cause in result.why_plain
    assert result["a"].probability == pytest.approx(1 / 4, abs=0.05)


def test_private_hands_say_what_they_need(cause):
    with pytest.raises(LimitError, match=f"private hands are solved in native code.*{cause}"):
        Model.example("kuhn_poker").run()
