"""Models in which it matters when an item is worked out: generators, iterators and the views of a dict."""

from tests.generate.composer import Composer, with_helpers

_OPENING = """
k, m, n = roll(3) - 1, 1, 0
xs, ys, log, shared = [1, 0, 2], [k, 2], [0], [0]
deck, hand = Pile([1, 2, 2]), Pile([3])
"""
_HELPERS = """
def bump():
    global m
    m = (m + 1) % 4
    return m
def note(item):
    log.append(item)
    return item
def grow(item):
    if len(xs) < 5:
        xs.append(item)
    return len(xs)
def poke(item):
    xs[-1] = ys[-1] = item + 1
    return item
def pull():
    return deck.draw().value if deck else 0
def turn():
    hand.shuffle_in(deck.draw_up_to(1))
    return hand
def tally(item):
    shared[0] = (shared[0] + item + 1) % 3
    return shared
def first(items):
    for item in items:
        return item
    return -1
def shifted(items):
    return (item + m for item in items)
def total_after_bump(items):
    bump()
    return sum(items)
"""
_LAZY = {
    "plain_ints": """
        3 xs | 2 ys | 2 range(2) | 1 range(3) | 2 range(k + 1) | 1 range(k) | 1 [2, 0, 1] | 1 (m, k) | 1 reversed(xs)
        .5 xs[:k] | .5 sorted(hand.value) | .3 {"a": 2, "b": k}.values() | .3 reversed(range(k + 1))
    """,
    "ints": """
        8 (<item> for v in <ints>) | 3 (<item> for v in <ints> if <test>) | 1 [<item> for v in <ints>]
        1 (<item> for w in <plain_ints> for v in <ints>) | .5 (w + <item> for v in <ints> for w in <plain_ints>)
        3 (w + <item> for w, v in <pairs>) | 1 (len(pile) for pile in <piles>) | .7 (row[0] for row in <rows>)
        .7 (card.value for card in <dealt>) | .7 shifted(<ints>) | .3 reversed(list(<ints>))
        .3 sorted(<ints>) | .3 (sum(<ints>) + v for v in <plain_ints>)
    """,
    "plain_pairs": "2 zip(xs, ys) | 2 enumerate(<plain_ints>) | 1 zip(<plain_ints>, <plain_ints>)",
    "pairs": """
        4 enumerate(<ints>) | 1 enumerate(<ints>, m) | 1 zip(<calm>, <plain_ints>) | 1 zip(<plain_ints>, <calm>)
        .2 zip(<ints>, <ints>) | 2 ((v, <item>) for v in <ints>) | .7 combinations(<plain_ints>, 2)
        .3 combinations((<item> for v in range(3)), 2) | .5 ((at, card.value) for at, card in enumerate(<dealt>))
        .5 ((at, card.value) for at, card in enumerate(deck)) | .4 ((at, len(pile)) for at, pile in enumerate(<piles>))
        .4 ((w + u, v) for (w, u), v in zip(<plain_pairs>, <plain_ints>))
    """,
    "calm": """
        3 (<read> for v in <plain_ints>) | 1 (v for v in <plain_ints> if v != m) | 1 reversed(ys)
        .5 (v + w for v, w in <plain_pairs>)
    """,
    "dealt": """
        3 (deck.draw() for _ in range(3) if deck) | 1 (deck.draw() for _ in range(len(deck)))
        .3 (deck.draw() for _ in range(4))
    """,
    "piles": """
        3 (turn() for _ in <plain_ints>) | 1 (hand for v in <ints>) | 1 (deck.draw_up_to(1) for _ in range(2))
        1 (turn().copy() for _ in range(2)) | 1 (turn() if v else deck for v in <plain_ints>)
    """,
    "rows": """
        3 (tally(v) for v in <plain_ints>) | 1 (shared for v in <ints>) | 1 ([<item>, v] for v in <plain_ints>)
        1 (tally(v) if v else ys for v in <plain_ints>) | .5 (tally(v)[:] for v in <plain_ints>)
    """,
    "loose": """
        2 (card.value + m for card in hand + deck) | 1 (<read> for v in deck.value)
        1 (card.value for pile in <piles> for card in pile) | 1 (v + card.value for v in <ints> for card in hand)
    """,
    "read": "3 v | 3 v + m | 1 m | 1 v + len(xs) | 1 xs[-1] | 1 len(deck) | 1 v + len(log) | 1 n % 3 | .5 shared[0]",
    "item": """
        6 <read> | 2 bump() | 3 note(v) | 1 grow(v) | 1 poke(v) | 3 pull() | .5 v + pull() | .7 2 // (v or <maybe_0>)
        .3 ys[v] | .5 (note(v) if v else m) | .4 len(turn()) | .4 !! (roll(2) if len(log) < 3 and note(1) else 0)
    """,
    "maybe_0": "1 0 | 1 k | 1 m",
    "test": "2 v | 2 v != m | 1 v not in log | 1 v not in ys | 1 note(v) | 1 bump() > 1 | 1 deck | 1 v < len(xs) - 1",
    "key": "2 lambda v: -v | 2 lambda v: v % 2 | 1 lambda v: abs(v - m) | .5 lambda v: v * len(deck) % 3",
    "extreme": "1 min | 1 max",
    "quantifier": "1 any | 1 all",
    "wanted": "3 2 | 2 1 | 1 0 | 1 m | 1 k | .5 bump()",
    "number": """
        2 sum(<ints>) | .5 sum(<ints>, m) | 2 <quantifier>(<ints>) | 3 <quantifier>(v <order> <wanted> for v in <ints>)
        3 (<wanted> in <ints>) | 1 (<wanted> not in <ints>) | 1 ((<wanted>, <wanted>) in <pairs>)
        1 <extreme>(<ints>, default=m) | 1 <extreme>(<ints>, key=<key>, default=0) | 1 first(<ints>)
        .5 total_after_bump(<ints>) | .5 distinct(<ints>) | .3 longest_run(<ints>) | .5 largest_group(<rows>)
        .5 distinct(<piles>) | 1.5 sum(sum(<piles>, Pile()).value) | .3 len(sum(<piles>, hand))
        .5 len(<extreme>(<piles>, key=len, default=deck)) | .5 <extreme>(<rows>, default=ys)[0]
        .7 ([1] in <rows>) | .7 (Pile([3, 2]) in <piles>) | .5 <quantifier>(<piles>) | .7 sum(<loose>)
        .4 (<wanted> in <loose>) | .4 any(v > 2 for v in <loose>) | .3 max(<loose>, default=0)
        .4 <extreme>(<pairs>, default=(0, 0))[1] | .3 (m + sum(<ints>) + m) | .3 covers(<ints>, [1, 2])
        .3 sum(sum((tally(v) for v in range(3)), [])) | .3 (0 < first(<ints>) < sum(<ints>))
    """,
    "list": """
        2 list(<ints>) | 2 sorted(<ints>) | 1 sorted(<ints>, key=<key>, reverse=<flag>) | 1 [<item> for v in <ints>]
        .5 [row[0] for row in list(<rows>)] | .5 [len(pile) for pile in sorted(<piles>, key=len)]
        .5 [w - v for w, v in sorted(<pairs>)] | .5 groups(<ints>) | .5 sorted(<loose>)
    """,
    "change": """
        2 bump() | 1 m = k | 1 grow(1) | 1 poke(2) | 1 xs = [2, 2] | 1 pull() | 1 turn() | .5 ys[0] += 1 | .5 note(2)
        1 n += 1 | .3 k = 1 | .3 xs *= k
    """,
    "use": """
        3 n += sum(g@) | 2 n += <wanted> in g@ | 2 n += <quantifier>(g@) | 1 log += g@ | 1 n += first(g@)
        1 n += any(note(v) > 1 for v in g@) | 1 log += sorted(g@) | 1 n += max(g@, default=0)
        1 n += sum(w * v for w, v in enumerate(g@))
    """,
    "growing": """
        3 <pairs> | 2 enumerate(len(duos) + v for v in <ints>) | 1 (duo for duo in <pairs> if duo not in duos)
        1 ((v, w + 1) for w, v in duos if len(duos) < 4) | .5 zip(<plain_ints>, (len(duos) for _ in range(3)))
        .5 reversed(duos) | .3 zip(range(3), (w for w, v in duos))
    """,
    "step": """
        9 n += <number> | 3 log = log + <list> | 1.5 log += <ints> | 1 <change>
        1.5 ys += (v for v in <ints> if v not in ys) | 1 xs += (<item> for v in <ints> if len(xs) < 5)
        .5 duos = [(0, 1)]; duos += <growing>; log += [w - v for w, v in duos]
        .5 n, m = (<item> for v in range(2)) | .3 (n, m), (ys[0], ys[1]) = enumerate(<item> for v in (m, k))
        .3 m, xs[m % 2] = (<item> for v in [1, 2]) | 2 for v in <ints>:;     log += [v] * (len(log) < 9);     <change>
        2 for w, v in <pairs>:;     n += w * v;     <change>
        1 for v in <ints>:;     if <test>:;         break;     <change>; else:;     n += 10
        .7 for pile in <piles>:;     n += len(pile);     pile.draw_up_to(1)
        3 g@ = <ints>; <change>; <use> | .7 g@ = <ints>; if k:;     <use> | .3 g@ = <ints>; <change>
        .7 g@ = <pairs>; <change>; n += sum(w * v for w, v in g@) | .4 g@ = <ints>; h@ = <ints>; n += sum(h@); <use>
        .25 g@ = <ints>; <use>; <use> | .15 g@ = <ints>; for _ in range(k):;     <use>
        .15 g@ = <pairs>; n += sum(sum(w * v for w, v in g@) for _ in range(k))
        .15 g@ = <ints>; if k:;     <use>; else:;     <use> | .1 g@ = <ints>; n += sum(w - v for w, v in zip(g@, g@))
        .15 g@ = <pairs>; n += sum(any(v > w for w, v in g@) for u in ys[:k + 1])
        .1 g@ = <ints>; n += sum(v + w for w in range(k) for v in g@)
    """,
    "statement": """
        12 <step> | 2 if k:;     BODY | 1 if k == 1:;     BODY; else:;     BODY | 1.5 for @ in range(k):;     BODY
        .7 for @ in range(2):;     BODY | .5 @ = 0; while @ < 2 and <number>:;     @ += 1
    """,
}


def lazy(rng):
    body = Composer(rng, _LAZY, events=2, depth=2).lines("statement", rng.choice([1, 1, 2]))
    return [_OPENING, *with_helpers(_HELPERS, body), "ask('q', (k, m, n, xs, ys, log, shared, deck, hand))"]


_VIEWS = {
    "dict": "4 a | 4 b | 2 c | 1 {key: b[key] for key in sorted(b)} | .5 {key: 1 for key in a} | .3 (a if k else b)",
    "view": "3 keys() | 2 items()",
    "word": "2 KEY0 | 2 KEY1 | 1 KEY2 | 1 [KEY0, KEY1, KEY2][k]",
    "amount": "2 1 | 1 2 | 2 k",
    "equals": "3 == | 1 !=",
    "truth": """
        5 <dict>.keys() <equals> <dict>.keys() | 5 <dict>.items() <equals> <dict>.items()
        .3 <dict>.values() <equals> <dict>.values() | .4 <dict>.keys() <order> <dict>.keys()
        .3 <dict>.items() <order> <dict>.items() | .3 <dict> <equals> <dict> | .2 <dict>.keys() == list(<dict>)
        .2 <dict>.keys() == <dict>.items() | .2 <dict>.values() == (1, 2) | 1 a.keys() == b.keys() == c.keys()
        1 list(<dict>.keys()) <order> list(<dict>) | 1 sorted(<dict>.items()) <order> sorted(<dict>.items())
        1 list(<dict>.values()) <order> sorted(<dict>.values()) | 1 <word> in <dict>.keys() | .5 <word> not in <dict>
        1 <amount> in <dict>.values() | 1 (<word>, <amount>) in <dict>.items() | .3 bool(<dict>.<view>)
        1 <dict>.keys() in [<dict>.keys(), <dict>.keys()] | .5 <dict>.items() in (d.items() for d in [b, c])
        .7 (<dict>.keys(), k) == (<dict>.keys(), 1) | .7 [<dict>.items()] == [<dict>.items()]
        .4 distinct([list(a.keys()), list(b.keys())]) == 1 | .7 alike(<dict>.keys(), <dict>.keys())
        .7 alike(<dict>.items(), <dict>.items()) | .5 (a.keys() if k else b.keys()) == <dict>.keys()
        .3 [a.items(), b.items(), c.items()][k] == <dict>.items() | .5 all(item in <dict>.items() for item in a.items())
        .5 any(d.keys() == a.keys() for d in [c, b]) | .2 [a.keys() for _ in range(k)] == [b.keys()]
        .5 max(<dict>, key=lambda key: a.get(key, 0)) == <word> | .5 list(reversed(<dict>.keys()))[0] == <word>
        .5 max(<dict>.items(), key=lambda item: item[1])[0] == <word>
        .5 sum(v * w for v, w in zip(<dict>.values(), <dict>.values())) > 4
    """,
    "step": """
        6 found.append(<truth>) | 1 found.append(k > 0 and <truth>) | .5 a, b = b, a
        1 view = <dict>.keys(); a = c; found.append(view == <dict>.keys())
        .7 view = a.items(); if k:;     view = b.items(); found.append(view == <dict>.items())
        .7 for key, amount in <dict>.items():;     found.append(amount > k and key in c.keys())
        1 rows = {KEY0: [1], KEY1: [k]}; view = rows.items(); rows[KEY1][0] += 1; <rows_seen>
    """,
    "rows_seen": """
        1 found.append(view == {KEY1: [2], KEY0: [1]}.items()) | 1 found.append((KEY1, [2]) in view)
        1 found.append([2] in rows.values())
    """,
    "statement": "6 <step> | 1 if k:;     BODY | 1 for @ in range(k):;     BODY",
}


def views(rng):
    keys = rng.choice([["ore", "wood", "clay"], [2, 0, 1], [(0, 1), (1, 0), (1, 1)]])
    amounts = {key: rng.choice(["1", "2", "k"]) for key in keys}

    def table():
        some = rng.sample(keys[:2], 2) if rng.random() < 0.7 else rng.sample(keys, rng.randint(1, 3))
        return ", ".join(f"{key!r}: {amounts[key] if rng.random() < 0.8 else 'k'}" for key in some)

    body = "\n".join(Composer(rng, _VIEWS, events=0).lines("statement", rng.randint(1, 2)))
    for at, key in enumerate(keys):
        body = body.replace(f"KEY{at}", repr(key))
    lines = ["k, found = roll(3) - 1, [True]", *(f"{name} = {{{table()}}}" for name in "abc"), body]
    return with_helpers("\ndef alike(one, other):\n    return one == other", [*lines, "ask('q', (k, found))"])
