from fractions import Fraction

import pytest

from deckodds.control import Control
from deckodds.passes.caps import cap_counters
from deckodds.passes.doubles import drop_doubles
from deckodds.solve import planner
from tests.passes.models import after, compiled, tidied

LOOP = "n = rounds = 0\nwhile rounds < 6 and roll(5) > 1:\n    rounds += 1\n    n += {}\nask('q', {})"


def counted(text):
    control = Control()
    with control.allowing(5_000_000):
        return planner.count(compiled(text), control).chances


@pytest.mark.parametrize("step", ["1", "roll(3) - 1", "roll(3) - 2", "n + 1", "2 if n < 3 else -3"])
@pytest.mark.parametrize("question", ["n > 2", "n < 2", "n == 3", "n - roll(3) >= 1", "n > rounds", "n % 2", "-n < -2"])
def test_capping_a_counter_keeps_the_answer(step, question):
    after(cap_counters, tidied(LOOP.format(step, question)))


def test_an_endless_count_that_is_only_compared_is_exact():
    text = 'tries = 1\nwhile roll(6) < 6:\n    tries += 1\nask("unlucky", tries > 10)'
    assert counted(text)[0][True] == Fraction(5, 6) ** 10


PACKS = (
    "sheet, mine = Pile([1, 2, 2, 4]), Pile()\nfor pack in range({}):\n    mine += sheet.copy().draw()\nask('q', {})"
)


@pytest.mark.parametrize("packs", ["4", "roll(4)"])
@pytest.mark.parametrize(
    "question",
    [
        "distinct(mine)",
        "longest_run(mine.value)",
        "(distinct(mine), len(mine))",
        "(distinct(mine), largest_group(mine))",
        "(max(mine.value), mine.count(2))",
        "(distinct(mine), mine.copy().draw())",
        "distinct(mine - mine.copy().draw(1))",
        "distinct([mine, mine + Pile([2])])",
    ],
)
def test_dropping_doubles_keeps_the_answer(packs, question):
    after(drop_doubles, tidied(PACKS.format(packs, question)))


def test_a_collector_is_counted_by_sets_of_cards():
    text = "sheet, mine = Pile(range(30)), Pile()\nfor pack in range(60):\n    mine += sheet.copy().draw()\n"
    (chances,) = counted(text + 'ask("different", distinct(mine))')
    assert sum(n * chance for n, chance in chances.items()) == 30 * (1 - Fraction(29, 30) ** 60)
