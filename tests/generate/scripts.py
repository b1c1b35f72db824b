"""Models written as a throwaway script would be. In a form, `¦` stands for Python's `|`."""

from tests.generate import games, holdings, laziness, ordering, picks, python, statements
from tests.generate.composer import Composer

_IMPORTS = """
import math
import random
from collections import Counter, namedtuple
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from fractions import Fraction
from itertools import chain, combinations, pairwise, permutations, product
from operator import attrgetter, itemgetter
from random import choice, randint, sample, shuffle
from typing import NamedTuple
"""
FLOW = """
    2 if <test>:;     BODY | 1 if <test>:;     BODY; else:;     BODY | 1 for @ in range(k):;     BODY
    .5 for @ in range(2):;     BODY;     BODY | .7 @ = 0; while (@ := @ + 1) <= k:;     BODY | .2 print("n is", <int>)
    .2 assert <test> or k < 3, "never" | .05 assert <test> | 1 n = <int> | .3 n: int = <int>
"""
_COMMON = {"few": "1 0 | 2 1 | 2 2 | 1 3", "end": "2 0 | 2 -1 | 1 1 | .5 -2", "beats": "1 < | 1 <= | 1 > | 1 >="}


def script(rng, parts, opening, answers, steps, chooses=0.15):
    writer = Composer(rng, _COMMON | parts, events=2, depth=2)
    lines = [*writer.fill(opening).split("\n"), *writer.lines("step", rng.randint(*steps))]
    if rng.random() < chooses:
        lines += [
            "me = Player('me')",
            "k = me.choose([1, 2])",
            *writer.lines("step"),
            writer.fill("me.maximize(<int>)"),
        ]
    lines += [writer.fill(f"ask('q{n}', {form})") for n, form in enumerate(rng.sample(answers, 3))]
    return [_IMPORTS, *(line.replace("¦", "|") for line in lines)]


_CONTAINERS = {
    "x": "1 xs | 1 ys",
    "s": "1 s | 1 t",
    "key": "1 'a' | 1 'b' | 1 'ab'[k % 2] | .3 word[0]",
    "plain_int": "3 k | 2 m | 2 n | 2 <few>",
    "int": """
        2 len(<set>) | 1 sum(<set>) | 1 sum(<list>) | 1 <list>.count(<int>) | 1 d[<key>] | .5 max(<set>, default=0)
        1 (<list> + [k]).index(k) | 1 (<int> + <int>) % 4 | .5 next((v for v in <list> if v > <int>), 5)
        .5 next(iter(<set>), 7) | .5 sum(d.values()) | 1 Counter(<list>)[<int>] | .4 len(Counter(<list>))
        .5 max(Counter(<list>).values(), default=0) | .5 Counter(<list> + [m]).most_common(1)[0][<end> % 2]
        .4 math.comb(abs(<int>), 2) | .3 math.factorial(k) | .3 math.gcd(k, m + 2) | .3 math.prod(<list>)
        .3 round(<int> / 2) | .3 math.ceil(<int> / 2) | .3 divmod(<int>, 2)[k % 2] | .3 (k & m) | .2 (1 << k)
        .3 len(<text>) | .3 word.count('a') | .3 int(str(k) + '1') | .3 d.get(<text>, 4)
        .3 max(*<x>[:1], 0, 1) | .5 tally[<int>] | .3 tally.total() | .3 sum(v * w for v, w in tally.items())
        .3 sum(map(abs, <list>)) | .3 len(set(hand.value)) | .2 max(Counter(hand.value).values())
    """,
    "plain_list": "3 <x> | 1 [k, m] | 1 [2, 0, 2]",
    "list": """
        1 [*<list>, <int>] | 1 [*<set>, *<x>] | 1 sorted(<set>) | 1 list(<set>) | .7 <list>.copy() | .5 <list>[k:]
        .7 list(map(lambda v: v + n, <list>)) | .5 list(filter(None, <list>)) | .5 list(chain(<list>, <set>))
        .4 [a - b for a, b in pairwise(<list>[:])] | .4 [a * b for a, b in product([k, 1], [m, 2])]
        .3 [a - b for a, b in permutations([k, m, 2], 2)] | .3 [a - b for a, b in combinations(<list>, 2)]
        .5 list(Counter(<list>)) | .5 [v * 10 + w for v, w in Counter(<list>).most_common()] | .4 list(d.values())
        .3 list(tuple(<list>)) | .3 list(map(max, <list>, <list>)) | .3 list(tally.values())
        .3 sorted(<x>, key=<x>.count)
        .3 [v for v, _ in sorted(zip(<list>, <list>), key=itemgetter(1))]
    """,
    "plain_set": "4 <s> | 1 {k, m} | 1 {1, 2} | .5 set() | .5 frozenset([0, k])",
    "set": """
        1 (<set> ¦ <set>) | 1 (<set> & <set>) | 1 (<set> - <set>) | 1 (<set> ^ <set>) | 1.5 set(<list>)
        1 {v % 2 for v in <list>} | .5 <set>.union(<list>) | .5 <set>.difference(<list>, <set>) | .5 <set>.copy()
        .5 {*<list>, <int>} | .5 (<set> if <test> else <set>) | .7 set(hand.value) | .4 {c.value - 1 for c in hand}
    """,
    "text": """
        2 word | 1 word.upper() | 1 f'{word}-{k}' | .5 word.replace('a', 'bb')[1:] | .5 '+'.join([word, str(m)])
        .5 max(d, key=d.get) | .5 'a b c'.split()[k] | .5 word + 'abc'[k] | .3 f'{n:>3}' | .3 word.split('b')[0]
    """,
    "plain_test": "3 k > 0 | 2 k == m | 1 n % 2 == 1",
    "test": """
        2 <int> in <set> | 1 <set> <beats> <set> | 1 <set> == <set> | .7 <set>.isdisjoint(<list>) | .5 not <set>
        .5 <set>.issubset(<list>) | .3 <set>.issuperset(<list>) | .7 (<test>) ^ (<test>) | .4 (<test>) & (<test>)
        .4 (<test>) ¦ (<test>) | .4 <text>.startswith('a') | .3 <int> in tally | .3 (k, m) in {(0, 1), (m, m)}
    """,
    "step": FLOW
    + """
        2 <s>.add(<int>) | 1 <s>.discard(<int>) | .2 <s>.remove(<int>) | 1 <s> ¦= <set> | .5 <s> -= <set>
        .4 <s> &= <set> | .4 <s> ^= <set> | .6 <s> = <s> | .6 <s> = set(<set>) | .4 <s>.update(<list>) | .2 <s>.clear()
        .4 if s:;     n = s.pop() | .7 for v in <s>:;     n = (n * 2 + v) % 7;     BODY
        1 <x>.append(<int>) | .7 <x>.extend(<list>[:2]) | 1 if xs:;     n = xs.pop(<end> % 2 - 1)
        .4 n = <x>.pop(k - 1)
        .7 <x>.insert(<int> - 1, <int>) | .7 if m in ys:;     ys.remove(m) | .6 <x>.sort(reverse=<test>)
        .2 <x>.clear()
        .4 <x>.sort(key=lambda v: v % 2) | .6 <x>.reverse() | .6 <x> = <x> | .6 <x> = <list> | .4 del <x>[k:<int>]
        .4 <x>[<int>:<int>] = <list> | .2 del <x>[<end>] | .6 n, *<x> = <list> + [k] | .4 *<x>, m, n = [1, *<list>, k]
        .5 for v in xs:;     n = (n + v) % 5;     if v == m:;         xs.remove(v)
        .2 for v in reversed(ys):;     n += ys.pop()
        2 d[<key>] += <int> | 1 d[<key>] = <int> | .4 d = dict(d) | .4 e = d | .5 e[<key>] -= 1 | .3 d['c'] = k
        .3 d.update(a=<int>) | .2 n = d.setdefault('b', 1) | .5 for name, v in d.items():;     d['b'] += v
        .3 rows[<key>].append(<int>) | .3 xs = rows[<key>] | .2 rows['a'] += [k] | .7 tally[<int>] += 1
        .4 n = (w := <int>) * w | .4 ys = [w for v in <list> if (w := v % 2)] | .3 n = any((m := v) > 1 for v in xs)
        .3 tally.update(<list>) | .3 word = <text>
        .7 match <list>:;     case []:;         n = 0;     case [0 ¦ 1, *rest]:;         n = len(rest)
        .5 match <list>:;     case [*_, v] if v > m:;         n = v;     case _:;         BODY
        .5 match (k, <test>):;     case (0, True):;         BODY;     case (1 ¦ 2 as v, False):;         n = v
    """,
}
_CONTAINERS_OPENING = """
k, m, n = randint(0, 2), random.randrange(1, 3), 1
hand = Pile([1, 1, 2, 3]).draw(2)
xs, ys, s, t = [k, 1], [2, m, 2], set(), {1, k}
d = {'a': 0, 'b': k}
e, rows, tally, word = d.copy(), {'a': [], 'b': ys}, Counter([m]), ['ab', 'ba', 'a'][k]
"""


def containers(rng):
    """Sets, lists, dicts and counters that change in play."""
    answers = ["<int>", "<list>", "<set>", "<test>", "<text>", "(n, xs, ys)", "(n, s, t)", "(d['a'], d['b'], e['b'])"]
    return script(rng, _CONTAINERS, _CONTAINERS_OPENING, [*answers, "list(rows.values())"], (2, 5))


_SHUFFLES = {
    "cards": """
        3 [0, 1, 1, 2, 2] | 2 [3, 0, 1, 2] | 2 [0] * 13 + [1] | 1 [1] * 4 + [2] * 3 | 1 [k, 1, 2, 2] | .5 [0, 1, 2][k:]
    """,
    "x": "3 deck | 2 hand | 1 other",
    "cut": "2 :1 | 3 :2 | 2 1: | 2 2: | 1 1:3 | 1 -2: | 1 :-1 | 1 : | 1 :k | .7 k: | .3 ::2 | .3 3:1",
    "list": "4 <x> | 3 <x>[<cut>] | 1 <x>[<cut>] + <x>[<cut>] | .5 (<x> + [n]) | .5 list(<x>) | .5 <x>.copy()",
    "int": """
        3 (<list>).count(<few>) | 2 sum(<list>) | 1 len(<list>) | 1 max(<list>, default=0) | 1 len(set(<list>))
        1 sum(v > k for v in <list>) | 2 deck[<end>] | .5 <x>[k - 1] | .7 max(Counter(<list>).values(), default=0)
        .5 max(<list>, key=lambda v: v % 2, default=0) | .4 Counter(deck[:3]).most_common(1)[0][<end> % 2]
        .4 next((at for at, v in enumerate(deck, 1) if v), 9) | .3 Counter(deck).most_common()[-1][1]
        .4 next((at for at, v in enumerate(<list>) if v), 9) | .3 len({v % 2 for v in <list>}) | .3 ! choice(deck)
        .3 ! sum(sample(deck, 2)) | .2 ! random.choices([1, 2, 3], [0.5, 0, 1])[0] | .3 len([v for v in <list> if v])
    """,
    "test": """
        2 k > 0 | 2 <few> in <list> | 1 <int> > 1 | 1 any(v == 2 for v in <list>) | .5 not <x> | .5 <list> == <list>
        .5 ! random.random() < 0.25 | .3 ! 0.2 < random.random() <= 0.7 | .3 luck > k / 3
    """,
    "step": FLOW
    + """
        3 hand, deck = deck[:<few>], deck[<few>:] | 2 hand, deck = deck[:2], deck[2:] | 2 <x> = <list> | 1 <x> += <list>
        3 hand.append(deck.pop()) | 2 hand.append(deck.pop(0)) | 1 n = <x>.pop(<end>) | .5 <x>.append(<int>)
        1 del <x>[<cut>] | .4 del deck[<end>] | .7 deck.extend(hand); hand.clear() | .7 ! shuffle(<x>) | .3 <x>.sort()
        .5 ! deck += hand; shuffle(deck) | .3 <x>.reverse() | .3 <x>.insert(1, k) | .3 deck[0] = 2 | .2 <x> *= 2
        1 while deck and (v := deck.pop()) != 1:;     n += 1;     hand.append(v) | .4 ! other = sample(<x>, k)
        1 for v in <x>:;     if v == 1:;         break;     n += 1 | .3 n, *other = deck
        .7 for n, v in enumerate(deck):;     if v:;         break
        .4 while len(deck) > 2:;     n += sum(deck[:2]);     deck = deck[2:]
        1 if 1 in hand:;     hand.remove(1) | .5 n = deck.index(1) | .4 hand = deck[:k]; hand.append(deck.pop())
        .3 for v in deck:;     n += v;     if v == 1 and len(deck) < 15:;         deck.append(2)
    """,
}
_SHUFFLES_OPENING = """
k, n, luck = roll(2), 0, random.random()
deck, hand, other = <cards>, [], [2]
shuffle(deck)
"""


def shuffles(rng):
    """Lists that are shuffled, and then sliced, popped and counted."""
    answers = ["<int>", "<int>", "(n, <int>)", "<test>", "sorted(hand)", "hand", "(<int>, <int>)", "<list>"]
    return script(rng, _SHUFFLES, _SHUFFLES_OPENING, answers, (1, 4))


_RECORDS = {
    "plain_kind": "2 kind | 1 Kind.LOW | 1 Kind.HIGH | 1 room.kind",
    "kind": """
        2 <room>.kind | 1 Kind(k + 1) | .5 Kind['MID'] | .5 list(Kind)[<int> % 3] | 1 (<kind> if <test> else <kind>)
        .5 max(Kind, key=lambda each: (each.value + k) % 3) | .5 <kind>.after()
    """,
    "plain_room": "3 room | 1 ROOMS[k] | 1 Room(Kind.MID) | 1 rooms[0]",
    "room": """
        2 Room(<kind>, <int>) | 1 Room(power=<int>, kind=<kind>) | 1 replace(<room>, power=<int>) | 1 <room>.stronger(k)
        1 max(rooms, key=attrgetter('power')) | 1 (<room> if <test> else <room>) | .5 ! choice(ROOMS) | .5 rooms[-1]
    """,
    "plain_spot": "3 spot | 1 Spot(1, k)",
    "spot": """
        2 Spot(<int>, <int>) | 1 max(<spot>, <spot>) | 1 sorted([<spot>, <spot>, spot])[1] | .5 Spot(*<spot>[::-1])
        .5 min(spots) | .5 sorted(spots, reverse=True)[0]
    """,
    "level": "2 list(Level)[k] | 1 Level.SOME | 1 max(Level.SOME, list(Level)[k]) | 1 sorted({*Level})[k - 1]",
    "plain_int": "2 k | 1 n | 1 <few>",
    "int": """
        .5 <level> * 2 | .3 int(<level>) | .3 (1 if <level> else 5) | .3 int(<level> <beats> <int>)
        2 <room>.power | 1 <room>.doubled | 1 <kind>.value | 1 <spot>.y | .5 <spot>[k % 2] | .5 sum(<spot>)
        1 worth[<kind>] | .5 len(seen) | .5 rooms.count(<room>) | .5 len({each.kind for each in rooms})
        .5 Counter(each.kind for each in rooms)[<kind>] | .5 Pair(k, <int>).b | .4 len(set(rooms))
        .4 max(Rank(k, 1), Rank(1, <int>)).low | .3 {(1, 1): 5, Spot(1, 2): 6}.get(<spot>, 0)
    """,
    "plain_test": "1 k > 0 | 1 kind is Kind.LOW",
    "test": """
        2 <kind> == <kind> | 1 <kind> is not <kind> | 2 <room> == <room> | 1 <spot> <beats> <spot> | 1 <kind> in seen
        1 <spot> == (1, <int>) | .5 <room> in rooms | .5 <kind> in (Kind.LOW, Kind.MID) | .5 (1, 1) in spots
        .5 last is None | .5 last == <room>
    """,
    "step": FLOW
    + """
        2 room = <room> | 1 kind = <kind> | 1 spot = <spot> | 1.5 rooms.append(<room>) | 1 seen.add(<kind>)
        1 worth[<kind>] += 1 | .7 spots.add(<spot>) | .5 n, _ = <spot> | .7 last = <room> | .5 ! shuffle(rooms)
        .5 rooms.sort(key=lambda each: -each.power) | .5 for each in seen:;     n = n * 2 + each.value
        1 match <room>:;     case Room(Kind.LOW, 1 ¦ 2):;         BODY
        1 match <room>:;     case Room(kind=Kind.HIGH, power=p) if p > k:;         n = p
        .5 match last:;     case None:;         n = 0;     case Room(power=p):;         n = p
        .5 match <spot>:;     case (1, y):;         n = y;     case Spot(x, y=2):;         n = x
        .5 match <kind>:;     case Kind.LOW ¦ Kind.MID:;         BODY;     case other:;         kind = other
    """,
}
_RECORDS_OPENING = """
class Kind(Enum):
    LOW = auto()
    HIGH = 3
    MID = 2
    def after(self):
        return Kind(self.value % 3 + 1)
class Level(IntEnum):
    NONE = 0
    SOME = 2
    MORE = auto()
@dataclass(frozen=True)
class Room:
    kind: Kind
    power: int = 1
    @property
    def doubled(self) -> int:
        return self.power * 2
    def stronger(self, by=1):
        return Room(self.kind, self.power + by)
@dataclass(order=True)
class Rank:
    high: int
    low: int
class Spot(NamedTuple):
    x: int
    y: int = 0
Pair = namedtuple('Pair', 'a b')
ROOMS = [Room(Kind.LOW, 2), Room(Kind.HIGH), Room(Kind.LOW)]
k, n, last = roll(3) - 1, 0, None
room, kind, spot = choice(ROOMS), Kind.MID, Spot(k, 1)
rooms, seen, spots, worth = ROOMS[:2], set(), {Spot(1)}, {each: each.value for each in Kind}
"""


def records(rng):
    """Enums, dataclasses and named tuples."""
    answers = [
        "<int>",
        "(n, <int>)",
        "<test>",
        "<kind>",
        "<level>",
        "<room>",
        "<spot>",
        "rooms",
        "seen",
        "spots",
        "last",
    ]
    return script(rng, _RECORDS, _RECORDS_OPENING, answers, (2, 4))


def imported(rng):
    """A classic model after an `import`, so that it is compiled as ordinary Python."""
    lists = [python.shared_lists, python.shared_piles, laziness.lazy, laziness.views, ordering.ranking, holdings.layers]
    return ["import math", *rng.choice([*lists, *[statements.free_form] * 4, games.hidden, picks.picks])(rng)]
