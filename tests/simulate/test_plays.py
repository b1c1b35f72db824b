"""Simulated plays have the right chances, and each limit is an error."""

import math
import sys
from fractions import Fraction

import pytest

from deckodds.backends.llvm import jit, lowering, running
from deckodds.control import Control
from deckodds.errors import InputError, LimitError
from deckodds.solve import planner
from tests.simulate.models import compiled, simulated

MODELS = {
    "piles that swap in a loop": """
a, b = Pile([1, 2, 3]), Pile([4, 5])
while roll(3) > 1 and a:
    b += a.draw()
    a, b = b, a
ask("piles", (sorted(a.value), sorted(b.value)))
""",
    "two draws from one pile": """
deck = Pile([1, 2, 3, 4, 5])
deck.draw()
copy = deck.copy()
first = deck.draw(2)
if chance(1 / 2):
    copy.draw()
second = copy.draw(2)
ask("all", (sum(deck.draw().value for _ in range(1)), sum(first.value), sum(second.value), sum(copy.value)))
""",
    "refill": """
deck, discard, total = Pile([1, 2, 3]), Pile(), 0
while total < 9:
    hand = deck.draw(2, refill=discard)
    total += max(hand.value)
    discard += hand
ask("end", (total, sorted(discard.value)))
""",
    "stacked piles": """
deck = Pile([1, 1, 2, 3])
while chance(2 / 3) and deck.count(1) > 0:
    deck.put_on_bottom(deck.draw(2).where(lambda card: card.value > 1))
    if len(deck) < 2:
        break
ask("top", sum(deck.draw_up_to(1).value))
""",
    "lists that swap in a loop": """
xs, ys = [roll(2)], [3]
while len(xs) < 3 and roll(2) == 1:
    xs, ys = ys + [roll(2)], xs
ask("lists", (xs, ys))
""",
    "most of the deck": 'ask("left", sum((Pile(range(1, 5)) * 6).draw(21).value))',
    "a given after a question": 'n = roll(6)\nif n > 1:\n    ask("n", n / 2)\ngiven(n + roll(6) > 7)',
}


def assert_near(sample, chances):
    for counts, truth in zip(sample.counts, chances, strict=True):
        assert counts.keys() <= truth.keys()
        for value, chance in truth.items():
            expected = sample.kept * chance
            assert abs(counts.get(value, 0) - expected) <= 5 * math.sqrt(expected) + 2, value


@pytest.mark.parametrize("layout", ["vectors", "bags"])
@pytest.mark.parametrize("name", MODELS)
def test_counts_agree_with_exact_chances(name, layout, monkeypatch):
    if layout == "bags":
        monkeypatch.setattr(lowering, "_WIDEST_VECTOR", 0)
    truth = planner.count(compiled(MODELS[name]), Control()).chances
    assert_near(simulated(MODELS[name], trials=50_000).sample, truth)


def test_ten_thousand_cards_of_two_kinds():
    sample = simulated('ask("red", Pile({"red": 3000, "black": 7000}).draw(2).count("red"))', trials=50_000).sample
    chances = {n: Fraction(math.comb(3000, n) * math.comb(7000, 2 - n), math.comb(10_000, 2)) for n in range(3)}
    assert_near(sample, [chances])


def test_every_one_of_a_thousand_cards_is_as_likely_as_the_last_of_ten():
    sample = simulated('deck = Pile(range(1000))\ndeck.draw(9)\nask("card", deck.draw().value)', trials=200_000).sample
    assert_near(sample, [dict.fromkeys(range(1000), Fraction(1, 1000))])


@pytest.mark.parametrize("sides", ["3 * 2**61", "3 * 2**61 + roll(2)"])
def test_a_die_too_large_for_simple_scaling_is_fair(sides):
    assert_near(simulated(f'ask("third", roll({sides}) % 3)', trials=50_000).sample, [dict.fromkeys(range(3), 1 / 3)])


def test_piles_and_lists_grow_past_their_first_guess():
    model = """
pile, rolls = Pile(), []
while roll(400) > 1:
    pile += Pile([1, 2])
    rolls.append(roll(2))
ask("sizes", (len(rolls), sum(rolls) >= len(rolls), len(pile), pile.draw(len(pile)).count(1)))
"""
    (counts,) = simulated(model, trials=3000, jobs=2).sample.counts
    assert all(enough and (cards, ones) == (2 * rounds, rounds) for rounds, enough, cards, ones in counts)
    assert max(counts)[0] > 1024
    assert simulated(model, trials=3000, jobs=1).sample.counts == (counts,)


@pytest.mark.parametrize("value", ["n**40 > 5 if n < 3 else False", "n < 3 and n**40 > 5", "not (n > 2 or n**40 < 6)"])
def test_an_overflow_that_the_play_does_not_use_is_harmless(value):
    assert_near(simulated(f'n = roll(10)\nask("q", {value})', trials=2000).sample, [{True: 0.1, False: 0.9}])


@pytest.mark.parametrize(
    ("text", "error", "says"),
    [
        ('n = roll(10)\nask("q", n**40 > 5)', LimitError, r"odds:2.*64 bits"),
        ('xs = [1]\nwhile xs[0] < 3:\n    xs.append(roll(2))\nask("q", xs)', LimitError, r"odds:2.*1,000,000 items"),
        ('ask("q", roll(10**9))', LimitError, "250,000 different answers"),
        ('n = roll(6)\ngiven(n > 2)\ngiven(n * n == 7)\nask("q", n)', InputError, r"odds:3.*never held in 300,000"),
        ('ask("q", len(Pile([1, 2]).draw(roll(2) * 2)))', InputError, r"odds:1.*4.*2"),
        ('you = Player("you")\nn = you.choose([1, 2])\nyou.maximize(n)\nask("q", n)', InputError, "choices"),
    ],
)
def test_errors_say_where_and_why(text, error, says):
    with pytest.raises(error, match=says):
        simulated(text, trials=300_000)


def test_an_endless_play_names_its_loop(monkeypatch):
    monkeypatch.setattr(running, "MOST_WORK", 10**7)
    with pytest.raises(LimitError, match=r"odds:4.*may never end"):
        simulated('n = 0\nwhile roll(2) > 1:\n    n += 1\nwhile roll(2) > 0:\n    n += 1\nask("q", n)')


def test_without_llvm_it_says_why(monkeypatch):
    jit._compile.cache_clear()
    monkeypatch.setitem(sys.modules, "llvmlite.binding", None)
    with pytest.raises(LimitError, match=r"native code cannot be made.*llvmlite"):
        simulated('ask("q", roll(6))', trials=10)
