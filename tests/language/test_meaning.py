"""Whatever is accepted means what it means in Python. Each answer here can be checked by hand."""

from fractions import Fraction as F

import pytest

from deckodds import Model
from deckodds.ir.printer import show
from deckodds.ir.verify import verify
from deckodds.language import parse

CASES = {
    "decimals are exact": ("ask('q', 0.1 + 0.2 == 0.3)", {True: 1}),
    "division floors": (
        "n = -roll(2)\nask('q', (n // 2, n % 3, int(n / 2)))",
        {(-1, 2, 0): F(1, 2), (-1, 1, -1): F(1, 2)},
    ),
    "a chain draws once": ("ask('q', 1 < roll(3) < 3)", {True: F(1, 3), False: F(2, 3)}),
    "or gives an operand": ("ask('q', roll(2) - 1 or 5)", {5: F(1, 2), 1: F(1, 2)}),
    "and guards an error": ("n = roll(2) - 1\nask('q', n > 0 and 1 / n == 1)", {True: F(1, 2), False: F(1, 2)}),
    "any stops drawing": (
        "deck = Pile([1, 2])\nany(deck.draw().value == 1 for _ in range(2))\nask('q', len(deck))",
        {1: F(1, 2), 0: F(1, 2)},
    ),
    "a generator is lazy": ("xs = [1]\ng = (x + xs[0] for x in [1])\nxs[0] = 5\nask('q', sum(g))", {6: 1}),
    "a loop sees its list grow": (
        "xs = [1]\nfor x in xs:\n    if x < 3:\n        xs.append(x + 1)\nask('q', xs)",
        {(1, 2, 3): 1},
    ),
    "two names, one pile": ("a = Pile([1, 2])\nb = a\nb.draw()\nask('q', len(a))", {1: 1}),
    "chance picks the pile": (
        "a, b = Pile([1]), Pile([2, 2])\np = a if chance(1 / 3) else b\np.draw()\nask('q', (len(a), len(b)))",
        {(0, 2): F(1, 3), (1, 1): F(2, 3)},
    ),
    "piles swap in a loop": (
        "a, b = Pile([1]), Pile()\nfirst = a\n"
        "while chance(1 / 2):\n    a, b = b, a\na += Pile([5])\nask('q', len(first))",
        {2: F(2, 3), 1: F(1, 3)},
    ),
    "a pile at a random index": (
        "piles = [Pile([1]), Pile([2])]\npiles[roll(2) - 1].draw()\nask('q', piles)",
        {((), ("2",)): F(1, 2), (("1",), ()): F(1, 2)},
    ),
    "rows of a repeated list are one": ("rows = [[0]] * 2\nrows[0][0] = 7\nask('q', rows[1][0])", {7: 1}),
    "a default is made once": (
        "def f(seen=[]):\n    seen.append(1)\n    return len(seen)\nf()\nask('q', f())",
        {2: 1},
    ),
    "a closure sees the last value": ("n = 1\nf = lambda: n\nn = 2\nask('q', f())", {2: 1}),
    "a returned closure": ("def adder(n):\n    return lambda x: x + n\nask('q', adder(2)(3))", {5: 1}),
    "global": ("n = 0\ndef bump():\n    global n\n    n += 1\nbump()\nask('q', n)", {1: 1}),
    "else of a loop": (
        "for _ in range(2):\n    if chance(1 / 2):\n        x = 1\n        break\nelse:\n    x = 0\nask('q', x)",
        {1: F(3, 4), 0: F(1, 4)},
    ),
    "a long loop stays rolled": (
        "n = 0\nfor _ in range(900):\n    n = (n + roll(2)) % 2\nask('q', n)",
        {0: F(1, 2), 1: F(1, 2)},
    ),
    "labels in a while loop": (
        "n = 0\nwhile n < 3 and chance(1 / 2):\n    n += 1\n    ask(f'q' if n == 3 else f'turn {n}', n)",
        {3: 1},
    ),
    "slices": ("xs = list(range(roll(2) + 2))\nask('q', xs[::-2] + xs[-1:])", {(2, 0, 2): F(1, 2), (3, 1, 3): F(1, 2)}),
    "sorting is stable": ("ask('q', sorted([3, roll(1), 2], key=lambda n: n % 2, reverse=True))", {(3, 1, 2): 1}),
    "max takes the first of a list": ("ask('q', max([roll(1), 3], key=lambda n: n % 2))", {1: 1}),
    "max of a pile ties at random": (
        "ask('q', max(Pile({1: 1, 3: 2}), key=lambda card: card.value % 2))",
        {"1": F(1, 3), "3": F(2, 3)},
    ),
    "a dict with a random key": ("ask('q', {1: 'a', 2: 'b'}.get(roll(3), 'c'))", dict.fromkeys("abc", F(1, 3))),
    "None": ("x = None\nif chance(1 / 4):\n    x = 3\nask('q', x)", {3: F(1, 4), None: F(3, 4)}),
    "a missing attribute": (
        "card = (cards(1, 'A', cost=2, rare=True) + cards(1, 'B')).draw()\nask('q', (card.cost or 0, card.rare))",
        {(2, True): F(1, 2), (0, False): F(1, 2)},
    ),
    "filters match any case": ("ask('q', cards(2, 'Élan', tags=['Fire']).count('éLAN', tags='fire'))", {2: 1}),
    "a drawn text matches any case": (
        "want = ['red', 'RED'][roll(2) - 1]\nask('q', standard().count(color=want))",
        {26: 1},
    ),
    "a card made after the first filter": (
        "deck = Pile(['A'])\nn = deck.count('B')\ndeck += cards(1, 'B')\nask('q', (n, deck.count('B')))",
        {(0, 1): 1},
    ),
    "refill only when needed": (
        "deck, discard = Pile([1, 1]), Pile([2])\ndeck.draw(2, refill=discard)\nask('q', len(discard))",
        {1: 1},
    ),
    "the top is drawn first and the bottom last": (
        "deck = Pile([2, 2])\ndeck.put_on_top(Pile([1]))\ndeck.put_on_bottom(Pile([3]))\n"
        "ask('q', [c.value for c in list(deck)])",
        {(1, 2, 2, 3): 1},
    ),
    "from the bottom": (
        "deck = Pile([1])\ndeck.put_on_bottom(Pile([2]))\nask('q', deck.draw(from_bottom=True))",
        {"2": 1},
    ),
    "a search shuffles": (
        "deck = Pile([2, 3])\ndeck.put_on_top(Pile([1]))\ndeck.take(3)\nask('q', deck.draw())",
        {"1": F(1, 2), "2": F(1, 2)},
    ),
    "stacking in an endless loop": (
        "deck = Pile([1, 2])\ntop = deck.draw()\ndeck.put_on_top(top)\nwhile chance(1 / 2):\n"
        "    deck.put_on_bottom(deck.draw())\nask('q', deck.draw() == top)",
        {True: F(2, 3), False: F(1, 3)},
    ),
    "covers a drawn cost": (
        "spell = (cards(1, 'A', cost=['W', 'W']) + cards(1, 'B', cost=['W', 'U'])).draw()\n"
        "ask('q', covers(cards(2, 'Plains', makes=['W']).makes, spell.cost))",
        {True: F(1, 2), False: F(1, 2)},
    ),
    "covers a drawn value": (
        "ask('q', covers(Pile([1, 2]).value, [1, roll(2)]))",
        {True: F(1, 2), False: F(1, 2)},
    ),
    "a draw does not show which layer a card came from": (
        "deck = Pile([1, 2])\nsecret = deck.draw(face_down=True)\ndeck.put_on_top(secret)\ndeck.draw(2)\n"
        "me = Player('me')\nright = me.choose([1, 2]) == secret.value\nme.maximize(right)\nask('q', right)",
        {True: F(1, 2), False: F(1, 2)},
    ),
    "nor whether it came before a refill": (
        "pile = Pile([1, 2])\ndeck = pile.draw(1, face_down=True)\nsecret = sum(deck.value)\n"
        "deck.draw(2, refill=pile)\n"
        "me = Player('me')\nright = me.choose([1, 2]) == secret\nme.maximize(right)\nask('q', right)",
        {True: F(1, 2), False: F(1, 2)},
    ),
    "a long list changed at random": (
        "seen = [0] * 30\nfor _ in range(2):\n    seen[roll(30) - 1] += 1\nask('q', max(seen))",
        {2: F(1, 30), 1: F(29, 30)},
    ),
    "reversed reads as it goes": (
        "xs = [1, 2]\nr = reversed(xs)\nxs[0] = 9\nxs.append(3)\nask('q', list(r))",
        {(2, 9): 1},
    ),
    "zip reads as it goes": (
        "xs = [1, 2]\nfor x, n in zip(xs, [1, 0]):\n    xs[n] += x\nask('q', xs)",
        {(4, 3): 1},
    ),
    "sorted keeps the lists themselves": (
        "rows = [[roll(2)], [1]]\nlow = sorted(rows)[0]\nlow[0] = 0\nask('q', rows)",
        {((0,), (1,)): F(1, 2), ((2,), (0,)): F(1, 2)},
    ),
    "and so does max": ("rows = [[2], [1]]\ntop = max(rows)\nrows[0][0] = 0\nask('q', top)", {(0,): 1}),
    "sorted keeps the piles themselves": (
        "piles = [Pile({1: roll(2)}), Pile()]\nsorted(piles, key=len)[-1].draw()\nask('q', len(piles[0]))",
        {0: F(1, 2), 1: F(1, 2)},
    ),
    "subsets of the pile that chance gave": (
        "options = subsets(Pile([1]) if chance(1 / 2) else Pile([2]))\nif chance(1 / 2):\n"
        "    options = subsets(Pile([3]).draw(1))\nme = Player('me')\nn = sum(me.choose(options).value)\n"
        "me.maximize(n)\nask('q', n)",
        {1: F(1, 4), 2: F(1, 4), 3: F(1, 2)},
    ),
    "part of a name": (
        "card = Pile(['AS', 'KH']).draw()\nask('q', card.name[-1] + card.name[:1])",
        {"SA": F(1, 2), "HK": F(1, 2)},
    ),
    "a choice among some of a pile's cards": (
        "me = Player('me')\ncard = me.choose([c for c in Pile([1, 2, 3, 4]).draw(3) if c.value < 4])\n"
        "me.maximize(card.value)\nask('q', card)",
        {"3": F(3, 4), "2": F(1, 4)},
    ),
    "a choice among some of its subsets": (
        "me = Player('me')\nsome = me.choose([s for s in subsets(Pile([1, 2, 3, 4]).draw(3)) if sum(s.value) <= 4])\n"
        "me.maximize(sum(some.value))\nask('q', some)",
        {("4",): F(3, 4), ("1", "3"): F(1, 4)},
    ),
    "a choice among its combinations": (
        "me = Player('me')\ntwo = me.choose(combinations(Pile([1, 2, 3]), 2))\n"
        "me.minimize(sum(two.value))\nask('q', two)",
        {("1", "2"): 1},
    ),
    "a loop over its subsets": (
        "n = 0\nfor some in subsets(Pile([1, 1, 2])):\n    n += sum(some.value)\nask('q', n)",
        {16: 1},
    ),
    "a pile in a list of random length": (
        "hands = Pile([1] * 9).deal(hands=roll(3), size=2)\nlast = hands[-1]\nhands[0].draw()\nask('q', len(last))",
        {1: F(1, 3), 2: F(2, 3)},
    ),
    "cards move between such piles": (
        "hands = [Pile([1, 1]) for _ in range(roll(2))]\nhands[0] += hands[-1].draw()\n"
        "for hand in hands:\n    hand += Pile([2])\nask('q', [len(hand) for hand in hands])",
        {(3,): F(1, 2), (4, 2): F(1, 2)},
    ),
    "a row in a list of random length": (
        "rows = [[0, 0] for _ in range(roll(2))]\nrows[-1][1] = 5\nrows[0].append(1)\nask('q', rows)",
        {((0, 5, 1),): F(1, 2), ((0, 0, 1), (0, 5)): F(1, 2)},
    ),
    "zip stops at the shorter list": (
        "n = 0\nfor a, b in zip([1] * roll(2), [5]):\n    n += a + b\nask('q', n)",
        {6: 1},
    ),
    "two names drift over new piles": (
        "a = b = Pile()\nwhile chance(1 / 2):\n    a = b if chance(1 / 2) else a\n    b = Pile([1])\nask('q', len(a))",
        {0: F(5, 6), 1: F(1, 6)},
    ),
    "combinations of more than there are": ("ask('q', len(list(combinations([1], 10 ** 30))))", {0: 1}),
    "a pile that doubles": (
        "hand = Pile([1, 2]).draw(1)\nfor _ in range(40):\n    hand += hand\nask('q', sum(hand.value))",
        {2**40: F(1, 2), 2**41: F(1, 2)},
    ),
    "a pile that may double": (
        "hand = Pile([1, 2]).draw(1)\nfor _ in range(30):\n    if 1 in hand:\n        hand += hand\n"
        "ask('q', len(hand))",
        {2**30: F(1, 2), 1: F(1, 2)},
    ),
    "the player changes by turn": (
        "a, b = Player('a'), Player('b')\nn = [a, b][roll(2) - 1].choose([1, 2])\n"
        "a.maximize(n)\nb.minimize(n)\nask('q', n)",
        {1: F(1, 2), 2: F(1, 2)},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_meaning(name):
    text, expected = CASES[name]
    verify(parse(text).compile().program)
    assert Model(text).run(method="exact")["q"].outcomes == expected


def test_a_model_that_does_not_stack_has_no_layers():
    program = parse(
        "deck = standard()\nwhile chance(1 / 2):\n    deck += deck.draw(2)\nask('q', deck.draw().rank)"
    ).compile()
    assert "list[pile]" not in show(program.program)


def test_a_written_number_that_no_card_has_is_a_warning():
    (warning,) = Model("ask('q', standard().draw(2).count(rank=1))").run().warnings
    assert "1:10" in warning
    assert "rank=1" in warning
    assert not Model("ask('q', sum(standard().draw(2).count(rank=n) for n in range(3)))").run().warnings


def test_a_list_is_shown_as_a_list():
    assert "(1, [2])" in str(Model("ask('q', (1, [2]))").run())
