"""Models that put things in order: poker categories by strength, and piles by a key."""

from tests.generate.composer import Composer, with_helpers
from tests.oracle.library import CATEGORIES

_DRAWS = [
    ("AS AH 7S 7C", "AD 7H 2C"),
    ("5S 6S 7S 8S", "9S 9H 2S 5H KD"),
    ("KS KH KD 3C", "KC 3H 9D"),
    ("AH 2H 3H 4H", "5H 5C JH AC"),
    ("QS QH 4D 9C", "QD 4C 2S"),
]
"""Four cards, and fifth cards that each make another category of them."""
_HELPERS = """
def stronger(one, other):
    if one >= other:
        return one
    return other
def name_of(pile):
    return poker(pile).category
"""
_CATEGORIES = {
    "name": " | ".join(f"1 {name!r}" for name in CATEGORIES),
    "extreme": "1 min | 1 max",
    "beats": "2 < | 2 >= | 1 > | 1 <=",
    "plain_kind": "4 x | 4 y | 1 best | 1 poker(first).category | 1 name_of(second) | 1 poker(fixed).category",
    "kind": """
        2 <extreme>(<kind>, <either>) | 1 <extreme>(<name>, <kind>) | 2 <extreme>(<kinds>) | 1 sorted(<kinds>)[<end>]
        2 (<kind> if k else <either>) | 1 (<name> if k else <kind>) | 1 stronger(<kind>, <kind>) | .7 <dealt>[<end>]
        .7 [<kind>, <either>][k] | .7 <extreme>(<pair>, <pair>)[0] | .5 {0: <kind>, 1: <either>}[k]
        .7 <extreme>(poker(first), poker(second)).category | .7 name_of(<extreme>([first, second], key=name_of))
        .5 <extreme>(name_of(some) for some in combinations(first + extra, 5)) | .4 (<kind> or <name>)
        .4 <extreme>([x, y][:k], default=<either>) | .4 <extreme>(<kinds>, key=lambda kind: (kind != x, kind))
        .3 name_of(<extreme>(combinations(first + extra, 5), key=name_of)) | .3 stronger(<name>, <kind>)
        .3 ((None if k else <kind>) or <kind>)
    """,
    "either": "1 <kind> | 1 <name>",
    "end": "1 0 | 1 -1",
    "plain_kinds": "3 [x, y] | 1 [y, <name>, x] | 1 [name_of(pile) for pile in (first, second, fixed)]",
    "kinds": """
        2 [<kind>, <either>] | 1 [<name>, <kind>] | 2 sorted(<kinds>, reverse=<flag>) | 1 (<kinds> + [<either>])
        1 <kinds>[:k + 1] | 1 [<kind> for _ in range(k + 1)] | .5 list(reversed(<kinds>))
        .7 sorted(name_of(some) for some in combinations(second + extra, 5)) | .5 (<kinds> if k else [<name>])
        .5 [name_of(pile) for pile in sorted([first, second, fixed], key=name_of)]
        .5 [kind for kind, _ in sorted([<pair>, <pair>])] | .3 sorted(<kinds>, key=len)
        .4 list(list(combinations([name_of(some) for some in combinations(first + extra, 5)], 2))[-1])
    """,
    "dealt": """
        2 [<kind>, <kind>] | 2 [name_of(pile) for pile in (first, second)] | 1 [x, y][:k + 1] | 1 sorted(<kinds>)
    """,
    "pair": "3 (<kind>, k) | 1 (<kind>, 1)",
    "truth": """
        5 <kind> <beats> <either> | 2 <name> <beats> <kind> | 1 <name> <beats> <kind> <beats> <name>
        1 <kind> == <either> | .5 <kind> in [<name>, <name>] | .5 <name> in <kinds> | 1.5 <pair> <beats> <pair>
        1 <pair> <beats> (<name>, 0) | 1 (k, <kind>) <beats> (1, <either>) | 1 <dealt> <beats> <kinds>
        .7 <dealt> <beats> [<name>, <name>] | 1 any(kind <beats> <kind> for kind in <kinds>)
        .5 sum(<kind> <beats> name for name in [<name>, <name>, <name>]) > 1 | .4 "pair" in <kind>
        .4 {"pair": 1, "flush": 4}.get(<kind>, 0) > 0 | .4 [<pair>] <beats> [(<name>, 1), <pair>]
        .5 <kind> <beats> (<name> if k else <name>) | .3 distinct(<kinds>) > 1 | .3 len(<kind>) > 8
    """,
    "step": """
        5 found.append(<truth>) | 3 best = <kind> | 1 names += <kinds> | 1 if <truth>:;     best = <kind>
        1 if k:;     best = <name> | 1 best = <name>; for kind in <dealt>:;     best = max(best, kind)
        1 best = <name>; for kind in <dealt>:;     if kind <beats> best:;         best = kind
        .5 names[k - 1] = <either>; names = sorted(names + [x])
        .5 ! while best < <name> and chance(0.5):;     best = <extreme>(best, <kind>)
    """,
    "statement": "6 <step> | 1 if k:;     BODY | 1 for @ in range(k + 1):;     BODY",
    "ending": "3 ask('q', (k, best, found, names)) | 1 ask('q', (k, found, names)); ask('best', max(best, y) < x)",
}


def _taken(names):
    return f"standard().take({', '.join(map(repr, names.split()))})"


def categories(rng):
    composer = Composer(rng, _CATEGORIES, events=2, depth=2)
    first, second, fixed = rng.sample(_DRAWS, 3)
    lines = [
        f"first = {_taken(first[0])} + {_taken(first[1])}.draw()",
        f"second = {_taken(second[0])} + {_taken(second[1])}.draw()",
        f"fixed, extra = {_taken(fixed[0] + ' ' + rng.choice(fixed[1].split()))}, {_taken('TS')}",
        "x, y, k = poker(first).category, poker(second).category, roll(2) - 1",
        "best, found, names = x, [True], [y]",
    ]
    return with_helpers(_HELPERS, lines + composer.lines("statement", rng.randint(1, 2)) + composer.lines("ending"))


_RANKING = {
    "loose": """
        5 combinations(hand, 2) | 1 combinations(hand, 1) | 1 combinations(hand, k + 1) | 1 subsets(hand, size=2)
        .5 subsets(hand, size=[0, 2]) | 1 [some for some in combinations(hand, 2) if sum(some.value) > k]
        1 (hand - card for card in hand) | 1 [hand.where(lambda c: c.value >= top.value) for top in hand]
        .5 (some + deck for some in combinations(hand, 2)) | .5 list(combinations(hand, 2))
    """,
    "listed": """
        2 [hand, deck, hand.where(lambda c: c.value > 1)] | 1 [hand.copy(), deck.copy(), Pile([2, 2])][:k + 2]
        1 (hand + deck).deal(hands=2, size=1) | 1 [hand.where(lambda c: c.value > n) for n in range(k + 2)]
    """,
    "piles": "4 <loose> | 1 <listed>",
    "score": """
        4 sum(p.value) | 1 -sum(p.value) | 1 sum(p.value) % 2 | 1 max(p.value, default=0) | 1 len(p) | 1 distinct(p)
        1 sorted(p.value) | 1 (len(p), -min(p.value, default=0)) | 1 abs(sum(p.value) - 3 - k) | .5 groups(p.value)
        .5 sorted(p.name, reverse=True) | .5 sum(p.value) / 2 | .5 (2 in p)
    """,
    "way": "3 reverse=False | 2 reverse=True | 1 reverse=k == 1",
    "extreme": "1 min | 1 max",
    "ranked": """
        8 sorted(<piles>, key=lambda p: <score>, <way>) | 2 [<extreme>(<piles>, key=lambda p: <score>)]
        1 sorted(sorted(<piles>, key=lambda p: <score>), key=lambda p: <score>, <way>)
        1.5 [p for _, p in sorted(((<score>, p) for p in <loose>), key=lambda pair: pair[0], <way>)]
        .7 [<extreme>([(p, <score>) for p in <loose>], key=lambda pair: pair[1])[0]]
        .7 [row[0] for row in sorted([[p, deck] for p in <loose>], key=lambda row: sum(row[0].value), <way>)]
        .7 [Pile([card]) for card in sorted((card for card in hand), key=lambda c: c.value // 2, <way>)]
        .7 [Pile([card]) for card, _ in sorted([(c, c.value % 3) for c in hand], key=lambda pair: pair[1], <way>)]
    """,
    "ending": """
        3 ask("q", (k, ranked)) | 2 ask("q", (hand, ranked[-1])) | 1 ask("q", [sum(p.value) for p in ranked[:2]])
        1 ranked[0].draw_up_to(1); ask("q", (hand, ranked)) | 1 hand.shuffle_in(deck); ask("q", (hand, ranked[0]))
        1 n = 0; for at, p in enumerate(ranked):;     n += at * sum(p.value); ask("q", n)
        .5 ask("q", (ranked[0] == ranked[-1], ranked[k - 1]))
    """,
}


def ranking(rng):
    composer = Composer(rng, _RANKING, events=0)
    deck = rng.choice([[1, 2, 4, 8], [1, 2, 3, 4], [1, 1, 2, 3], [1, 2, 2, 10], [0, 1, 1, 2, 2]])
    lines = [f"deck = Pile({deck})", "hand, k = deck.draw(3), roll(2) - 1", composer.fill("ranked = <ranked>")]
    return lines + composer.lines("ending")
