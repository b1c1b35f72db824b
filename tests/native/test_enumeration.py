"""Native enumeration gives the fractions that the exact engine does by listing states."""

import json
import subprocess
import sys
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest

from deckodds import language
from deckodds.control import Control, OverBudget
from deckodds.errors import InputError, LimitError
from deckodds.passes import prepare
from deckodds.solve.enumeration import deals, enumerate_deals, work
from deckodds.solve.states.listing import count_states

CASES = Path(__file__).parent.parent / "cases"

MODELS = {
    "copies": """
deck = Pile({1: 3, 2: 1, 3: 4, 4: 2})
first, second = deck.draw(3), deck.draw(4)
ask("both", (sorted(first.value), sum(second.value), len(deck.value), deck.count(3)))
""",
    "branches and a given": """
deck = Pile({1: 3, 2: 2, 3: 4})
hand = deck.draw(roll(4))
if hand.count(1) == 1:
    hand += deck.draw(2)
    ask("lucky", chance(1 / len(hand)))
elif chance(1 / 3):
    deck += hand
    ask("again", deck.draw().value / roll(len(hand)))
given(sum(hand.value) != 4)
ask("total", sum(hand.value))
""",
    "certain flips": 'n = roll(3) - 1\nask("heads", (n, chance(n / 2)))',
    "weights of several words": """
deck = Pile({"a": 400, "b": 300, "c": 1})
hand = deck.draw(40)
ask("counts", (hand.count("a"), deck.draw(hand.count("c") + 1).count("b")))
""",
    "many kinds": 'ask("spread", sum(v * v % 7 for v in Pile(range(200)).draw(2).value) + roll(2))',
    "a loop with no chance": """
n, steps = roll(30), 0
while n != 1:
    n = 3 * n + 1 if n % 2 else n // 2
    steps += 1
ask("steps", steps)
""",
}


def prepared(text):
    return prepare(language.parse(text, "model.odds").compile().program)


def case(name):
    return prepared((CASES / f"{name}.odds").read_text("utf-8"))


@pytest.mark.parametrize("name", MODELS)
def test_agrees_with_listing(name):
    program = prepared(MODELS[name])
    assert enumerate_deals(program, Control(), 2).chances == count_states(program, Control()).chances


@pytest.mark.parametrize("jobs", [1, 2])
def test_holdem_gives_the_known_answer_for_the_work_it_promised(jobs):
    program, control = case("holdem_all_in"), Control()
    known = json.loads((CASES / "holdem_all_in.json").read_text("utf-8"))[0]["answers"]
    win, tie = enumerate_deals(program, control, jobs).chances
    assert (win[True], tie[True]) == (Fraction(known["win"]), Fraction(known["tie"]))
    assert deals(program) == comb(48, 5)
    assert control.work == work(program)


def test_a_loop_that_draws_is_not_listed():
    assert deals(case("all_four_suits")) is None


def test_too_much_work_is_refused_before_it_starts():
    control = Control()
    with pytest.raises(OverBudget), control.allowing(1000):
        enumerate_deals(case("holdem_all_in"), control, 1)
    assert control.work == 0


def test_the_time_limit_stops_it():
    with pytest.raises(LimitError, match="time limit"):
        enumerate_deals(prepared('ask("q", poker(standard().draw(7)) > poker(standard().draw(7)))'), Control(0.2), 2)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('ask("q", len(Pile([1, 2]).draw(roll(3))))', "3"),
        ('n = roll(6)\ngiven(n * n == 7)\nask("q", n)', "never holds"),
    ],
)
def test_mistakes_are_reported(text, says):
    with pytest.raises(InputError, match=says):
        enumerate_deals(prepared(text), Control(), 1)


def test_estimates_load_no_llvm():
    script = """
import sys
from deckodds import language, passes
from deckodds.solve import enumeration
import deckodds.answers.intervals
program = passes.prepare(language.parse('ask("q", roll(6) * roll(6))', "m").compile().program)
print(enumeration.deals(program), "llvmlite" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "36 False\n"
