"""Scripts in ordinary Python are counted rightly by the compiler, or declined."""

import subprocess
import sys
from fractions import Fraction
from math import comb

import pytest

from deckodds import InputError, language
from tests import oracle
from tests.generate.compare import compiled, counted

IMPORTS = """
import math, random
from collections import Counter
from dataclasses import dataclass
from enum import Enum, IntEnum
from itertools import combinations, pairwise, product
"""
LANDS = "deck = ['Land'] * 24 + ['Spell'] * 36\nrandom.shuffle(deck)\n"
NAMES = "deck = [rank + suit for rank in '23456789TJQKA' for suit in 'CDHS']\nrandom.shuffle(deck)\n"


def lands(drawn, counts):
    return sum(Fraction(comb(24, n) * comb(36, drawn - n), comb(60, drawn)) for n in counts)


LARGE = {
    "a slice": (LANDS + "ask('q', deck[:7].count('Land') == 3)", lands(7, [3])),
    "two slices that overlap": (LANDS + "x = deck[:7]\nask('q', deck[:10].count('Land') == 3)", lands(10, [3])),
    "a hand that grows": (
        LANDS + "hand, rest = deck[:2], deck[2:]\nwhile hand.count('Land') < 3:\n    hand.append(rest.pop())\n"
        "ask('q', len(hand) > 9)",
        lands(9, range(3)),
    ),
    "a mulligan": (
        LANDS + "for tries in range(3):\n    if 'Land' in deck[:4]:\n        break\n    random.shuffle(deck)\n"
        "ask('q', tries == 2)",
        lands(4, [0]) ** 2,
    ),
    "a search": (LANDS + "ask('q', deck.index('Land') >= 5)", lands(5, [0])),
    "a loop": (
        NAMES + "for n, card in enumerate(deck):\n    if card.startswith('A'):\n        break\nask('q', n == 1)",
        Fraction(48 * 4, 52 * 51),
    ),
    "a Counter": (
        NAMES + "ask('q', sorted(Counter(card[0] for card in deck[:5]).values()) == [2, 3])",
        Fraction(3744, comb(52, 5)),
    ),
    "the commonest": (
        "(_, a), (_, b), *_ = Counter(standard().draw(5).rank).most_common()\nask('q', (a, b) == (3, 2))",
        Fraction(3744, comb(52, 5)),
    ),
    "a set that grows": (
        "deck, seen = standard(), set()\nwhile (suit := deck.draw().suit) not in seen:\n    seen.add(suit)\n"
        "ask('q', len(seen) == 4)",
        Fraction(39 * 26 * 13, 51 * 50 * 49),
    ),
}


@pytest.mark.parametrize("name", LARGE)
def test_a_script_with_too_many_plays_to_list_is_counted(name):
    text, chance = LARGE[name]
    assert counted(compiled(IMPORTS + text), budget=3_000_000).chances["q"][True] == chance


SHUFFLED = "deck = [0, 1, 2, 2]\nrandom.shuffle(deck)\n"
AS_IN_PYTHON = {
    "two slices share one order": SHUFFLED + "a, b = deck[:3], deck[1:]\nask('q', (a[1], b[0], deck[2]))",
    "a copy keeps the order": SHUFFLED + "other = deck[:]\nask('q', (other.pop(), deck[-1]))",
    "a hand keeps its order": SHUFFLED + "hand = deck[:1]\nhand.append(deck.pop())\nask('q', (hand[0], deck[0]))",
    "a tie goes by the shuffle": SHUFFLED + "ask('q', (max(deck[:3], key=lambda v: v % 2), deck[0]))",
    "a list repeated in place": SHUFFLED + "same = deck\ndeck *= 2\nask('q', len(same))",
    "a loop sees a set as it stood": "s = {1, roll(3)}\nfor v in s:\n    s.add(v + 1)\nask('q', s)",
    "a loop sees a change": "d = {'a': roll(2), 'b': 0}\nfor k, v in d.items():\n    d['b'] += v\nask('q', d['b'])",
    "two names for a dict": "d = {'a': 0}\ne = d if chance(0.5) else {'a': 5}\ne['a'] += 1\nask('q', d['a'])",
    "map is lazy": "xs = [1]\nlate = map(lambda v: v + k, xs)\nxs.append(2)\nk = roll(2)\nask('q', list(late))",
    "next stops early": "p = Pile([1, 2, 3])\nnext(v for v in 'abc' if p.draw().value == 1)\nask('q', len(p))",
    "what is printed still draws": "deck = Pile([1, 2])\nprint(f'{deck.draw()} of {deck}')\nask('q', len(deck))",
    ":= in a function's comprehension": (
        "def f(xs):\n    any((last := v) > 1 for v in xs)\n    return last\nask('q', f(list(range(roll(4)))))"
    ),
    "one random number compared twice": "r = random.random()\nask('q', (r < 0.5, r < 0.25, 0.75 < r))",
    "a pile of a Counter": "ask('q', Pile(Counter('aab')).draw())",
    "ties in most_common": "ask('q', Counter([roll(3), roll(3), roll(3)]).most_common(2))",
    "halves are rounded to even": "ask('q', round(roll(8) / 2 - 2))",
    "names known only in play": "deck = standard()\nask('q', deck.take(*random.choice([('AS', 'KS'), ('2C', '2D')])))",
    "best play over a set": (
        "me, deck, seen = Player('me'), Pile([1, 2, 2, 3, 3]), set()\nwhile me.choose([True, False]):\n"
        "    if (v := deck.draw().value) in seen:\n        seen.clear()\n        break\n    seen.add(v)\n"
        "me.maximize(sum(seen))\nask('q', sum(seen))"
    ),
}


@pytest.mark.parametrize("name", AS_IN_PYTHON)
def test_it_means_what_it_does_in_python(name):
    text = IMPORTS + AS_IN_PYTHON[name]
    assert counted(compiled(text)).chances == oracle.answer(text).chances


DECLINED = {
    "another module": "import os",
    "a pick among cards face down": (
        "card = random.choice([Pile([1, 2]).draw(face_down=True)])\nx = Player('me').choose([1, 2])"
    ),
    "a float": "x = math.sqrt(2)",
    "a set of cards": "x = set(Pile([1, 2]).draw(1))",
    "a frozen set that is rebound": "s = t = frozenset([1])\ns |= {2}",
    "a key that depends on chance": "d = {}\nd[roll(2)] = 1",
    "a key that is left to chance": "ask('r', Counter(standard().draw(2).rank).most_common(1)[0][0])",
    "two such keys": "x = [Counter(standard().draw(2).rank).most_common() for _ in 'ab']\nask('r', x[0] == x[1])",
    "a view that would miss a change": "tally = Counter([1])\nview = tally.values()\ntally[1] += 1",
    "a class of its own": "class A:\n    pass",
    "a special method": "@dataclass\nclass A:\n    def __bool__(self):\n        return False",
    "two names for a member": "class A(Enum):\n    B = 1\n    C = 1",
    "members out of order": "class A(IntEnum):\n    B = 2\n    C = 1",
    "two types": "x = {1} if chance(0.5) else 'a'",
    "the rest of a generator": "g = iter([1, 2])\nx = next(g) + next(g)",
}


@pytest.mark.parametrize("name", DECLINED)
def test_declined(name):
    with pytest.raises(InputError) as caught:
        compiled(IMPORTS + DECLINED[name] + "\nask('q', 1)")
    assert (caught.value.code, caught.value.__cause__) == ("declined", None)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("assert roll(6) < 6, 'too high'", "assertion"),
        ("if chance(0.5): raise ValueError", "assertion"),
        ("d = {1: 0}; d[roll(2)] = 1", "declined"),
    ],
)
def test_what_only_a_play_can_show(text, code):
    error = counted(compiled(text + "\nask('q', 1)"))
    assert (error.code, error.place.line) == (code, 1)


def test_a_player_is_warned_that_a_shuffle_is_face_up():
    text = IMPORTS + SHUFFLED + "me = Player('me')\nme.maximize(x := deck[me.choose([0, 1])])\nask('q', x)"
    assert "face up" in language.parse(text).compile().warnings[0]
    assert counted(compiled(text)).chances["q"][2] == Fraction(5, 6)


@pytest.mark.parametrize(
    ("text", "is_classic"),
    [
        ("def f(x: str) -> int:\n    return max([x].count(1), 2)", True),
        ("next = 1\nx = next", True),
        ("x = set()", False),
        ("x = [].pop()", False),
        ("x: int = 1", False),
        ("def f(x: int | None): pass", False),
        ("if False:\n    import math", False),
        ("if False:\n    open('file')", False),
    ],
)
def test_is_classic(text, is_classic):
    assert language.parse(text).source.is_classic == is_classic


def test_a_classic_model_loads_none_of_this():
    program = (
        "import sys; from deckodds import language; language.parse('ask(\"q\", roll(6))').compile();"
        "sys.exit(any('.ordinary' in name for name in sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
