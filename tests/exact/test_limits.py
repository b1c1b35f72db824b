"""Budgets, and the limits on time and memory."""

import itertools

import pytest

from deckodds import memory
from deckodds.control import Control, OverBudget
from deckodds.errors import LimitError
from deckodds.solve.states import forward
from tests.exact.known import answers, case

COUNTING = 'n = 0\nwhile roll(6) != 6:\n    n += 1\nask("n", n)'
WANDERING = """
you = Player("you")
n = 0
while roll(6) != 6:
    n += you.choose([1, 2])
you.maximize(n % 3 == 0)
ask("n", n)
"""
HUGE = [
    'ask("hand", Pile(range(60)).draw(30))',
    'ask("face", roll(10**12))',
    'ask("a", Pile({"a": 500_000, "b": 500_000}).draw(400_000).count("a"))',
    'you = Player("you")\nhand = you.choose(subsets(Pile(range(60))))\nyou.maximize(1)\nask("hand", hand)',
]


@pytest.mark.parametrize("text", HUGE)
def test_a_hopeless_step_is_refused_before_it_is_begun(text):
    control = Control()
    with pytest.raises(OverBudget), control.allowing(5_000_000):
        answers(text, control)
    with pytest.raises(LimitError, match=r"an exact count|MB of memory"):
        answers(text, control)
    assert control.work < 200_000


@pytest.mark.parametrize("text", [COUNTING, WANDERING])
def test_endless_states_use_up_a_budget(text):
    control = Control()
    with pytest.raises(OverBudget), control.allowing(50_000):
        answers(text, control)


@pytest.mark.parametrize("text", [COUNTING, WANDERING, case("flip7_stay_at_25"), case("blackjack_without_splits")])
def test_the_memory_limit_ends_a_count_with_advice(text, monkeypatch):
    monkeypatch.setattr(memory, "resident", itertools.count(0, 1_000_000).__next__)
    with pytest.raises(LimitError, match="more than 2 MB of memory") as raised:
        answers(text, Control(memory_limit=2))
    assert raised.value.hint
    assert raised.value.place is None


def test_a_loop_that_only_counts_is_cut_off(monkeypatch):
    monkeypatch.setattr(forward, "MOST_ROUNDS", 500)
    with pytest.raises(LimitError, match="gone round 500 times"):
        answers('n = roll(2)\nwhile n * n != 50:\n    n += 1\nask("n", n)')


def test_a_number_that_keeps_squaring_is_cut_off():
    with pytest.raises(LimitError, match="binary digits"):
        answers('n = 1 + roll(2)\nwhile n % 1000 != 999:\n    n *= n\nask("n", n)')


def test_the_time_limit_and_progress():
    with pytest.raises(LimitError, match="time limit"):
        answers(case("blackjack_without_splits"), Control(time_limit=0))

    def interrupt(doing, share):
        if doing == "finding best play":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        answers(case("blackjack_without_splits"), Control(progress=interrupt))
