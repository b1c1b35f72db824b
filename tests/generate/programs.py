"""Models written as a whole game would be: objects that change, functions as values, and texts as cards."""

from tests.generate.scripts import FLOW, script

_OBJECTS = {
    "plain_bot": "2 ann | 2 bob | 1 bots[k % 2]",
    "bot": """
        2 max(bots, key=lambda b: b.score) | 1 min(bots, key=len) | 1 (<bot> if <test> else <bot>) | .5 <bot>.rival
    """,
    "plain_tile": "2 tile | 1 Tile(k, 1) | 1 Tile(2, m)",
    "tile": """
        2 Tile(<int>, <int>) | 1 max(<tile>, <tile>) | 1 min(tiles) | 1 sorted(tiles)[<end> % 2] | .5 <tile> + <tile>
        .5 sorted(tiles, reverse=True)[0] | .5 Tile.double(<int>) | .5 max(tiles, key=lambda t: (t.low % 2, t))
    """,
    "plain_int": "2 k | 2 m | 2 n | 1 <few>",
    "int": """
        2 <bot>.score | 2 <bot>.bid(<int>) | 1 len(<bot>) | 1 sum(<bot>) | 1 <bot>.LIMIT | 1 <tile>.high
        .5 <tile>.pips
        1 tiles.count(<tile>) | .5 len(line) | .5 sum(line) | .5 piles[<int> % 2][:1].count(1) | .5 len(piles)
        .5 state['hp'] | .3 state.get('armour', 0) | .5 worth.get(<tile>, 7) | .3 (left - spent).total() | .3 left[k]
    """,
    "plain_test": "2 k > 0 | 1 k == m",
    "test": """
        2 <tile> <beats> <tile> | 2 <tile> == <tile> | 1 <bot> is <bot> | 1 <bot> | 1 <int> in <bot> | 1 <tile> in tiles
        .5 isinstance(<bot>, Bold) | .5 'armour' in state | .5 (k, <tile>) <beats> (m, <tile>) | .3 state == dict(state)
    """,
    "step": FLOW
    + """
        2 <bot>.score += <int> | 2 <bot>.take(<int>) | 1 ann, bob = bob, ann | .7 <bot>.hand = <bot>.hand
        .5 bots.reverse()
        1 tile = <tile> | 1 tiles.append(<tile>) | .5 tiles.sort() | .5 ! shuffle(tiles) | 1 worth[<tile>] = <int>
        1 line.append(<int>) | .7 line.appendleft(<int>) | .5 line.rotate(<int>) | .5 line.extend(<bot>.hand)
        1 piles[<int> % 2].append(<int>) | .7 state['hp'] -= <int> | .5 state['armour'] = <int> | .4 <bot>.bonus = <int>
        .7 spent.update(<bot>.hand) | .4 left -= spent | .4 left += Counter([<int>]) | .4 left.subtract([k, m])
        1 try:;     n = line.popleft() + <bot>.hand.pop();     BODY; except IndexError:;     BODY
        .7 try:;     <bot>.pay(<int>); except Broke:;     BODY; else:;     n += 1
        .5 try:;     <bot>.hand.remove(<int>);     n = worth[<tile>]; except (ValueError, KeyError):;     n = 5
    """,
}
_OBJECTS_OPENING = """
from collections import defaultdict, deque
from functools import total_ordering
class Broke(Exception):
    pass
@total_ordering
class Tile:
    def __init__(self, high, low):
        self.high, self.low = high, low
    def __eq__(self, other):
        return (self.high, self.low) == (other.high, other.low)
    def __hash__(self):
        return hash((self.high, self.low))
    def __lt__(self, other):
        return self.high < other.high
    def __add__(self, other):
        return Tile(self.high + other.low, self.low)
    @classmethod
    def double(cls, pips):
        return cls(pips, pips)
    @property
    def pips(self):
        return self.high + self.low
class Bot:
    LIMIT = 2
    bonus = 0
    def __init__(self, *hand):
        self.hand, self.score = list(hand), 0
    def __len__(self):
        return len(self.hand)
    def __iter__(self):
        yield from self.hand
    def bid(self, seen):
        return min(seen + self.bonus, self.LIMIT)
    def take(self, card):
        self.hand.append(card)
    def pay(self, cost):
        self.score -= 1
        if cost > self.score + 2:
            raise Broke(cost)
class Bold(Bot):
    LIMIT = 3
    def bid(self, seen):
        return super().bid(seen * 2) + 1
bots = [Bot(1), Bold(2, 0)]
ann, bob = bots
ann.rival, bob.rival = bob, ann
line, piles, state = deque([1], maxlen=3), defaultdict(list), {'name': 'orc', 'hp': 3}
k, m, n = randint(0, 2), randint(1, 2), 0
tile, tiles, worth, left, spent = Tile(k, m), [Tile(1, 2), Tile(m, 0)], {}, Counter([1, 1, k]), Counter()
"""


def objects(rng):
    """Classes with special methods, and errors that are caught."""
    answers = ["<int>", "(n, <int>)", "bool(<test>)", "ann.hand", "list(line)", "[t.low for t in tiles]", "<tile>.low"]
    return script(rng, _OBJECTS, _OBJECTS_OPENING, [*answers, "list(left.items())", "list(piles)"], (2, 5), chooses=0)


_FUNCTIONS = {
    "plain_f": "2 f | 1 double | 1 abs | 1 rules[k]",
    "f": "2 adder(<int>) | 1 (<f> if <test> else <f>) | 1 (lambda v, by=<int>: v - by) | 1 tick | .5 both(<f>, <f>)",
    "plain_list": "3 xs | 1 [k, m, 1]",
    "list": """
        1 list(map(<f>, <list>)) | 1 list(upto(<int>)) | 1 sorted(<list>, key=<f>) | .5 list(accumulate(<list>))
        .5 list(islice(cycle([k, m, 5]), 4)) | .5 [len(list(run)) for _, run in groupby(<list>)] | .5 flat(<list>)
        .5 [a - b for a, b in zip(<list>, <list>)] | .4 list(zip(*[(v, k) for v in [1, *<list>]]))[0][:] and xs
        .4 list(takewhile(<f>, <list>)) | .4 <list>[<int>::-1] | .4 list(evens(<list>)) | .3 <list>[:k:-2]
        .3 [sum(p) for p in product([k, 1], repeat=2)] | .3 [p[0] for p in permutations(<list>[:3])]
    """,
    "plain_int": "2 k | 2 m | 2 n | 1 <few>",
    "int": """
        3 <f>(<int>) | 1 fib(<int> % 6) | 1 ways(tuple(<list>[:4]), <int>) | 1 walk(<int> % 3) | 1 next(turns)
        .7 reduce(lambda a, b: a * 2 + b, <list>, k) % 7 | .5 total(*<list>) | .5 total(1, <int>, twice=<test>)
        .5 next(dealer, 9) | .5 min(<list>, default=float('inf')) > k | .4 partial(total, k)(<int>) | .3 is_even(k + m)
    """,
    "plain_test": "2 k > 0 | 1 k == m",
    "test": "2 <int> > <int> | 1 <int> in <list> | .5 any(map(<f>, <list>)) | .5 <int> in range(m, 5, 2)",
    "step": FLOW
    + """
        2 f = <f> | 1 rules.append(<f>) | 1 rules[k] = <f> | 1 xs = <list> | 1 xs.append(<int>) | .5 xs = xs[-3:]
        .7 for v in upto(k):;     n += v;     BODY | .5 for v in dealer:;     n += v;     if v > k:;         break
        .5 try:;     n = next(dealer); except StopIteration:;     BODY
        .4 try:;     n = 4 // <int>; except Exception:;     n = 6
    """,
}
_FUNCTIONS_OPENING = """
from functools import cache, partial, reduce
from itertools import accumulate, cycle, groupby, islice, takewhile
def double(v):
    return v * 2
def adder(by):
    def add(v):
        return v + by
    return add
def both(first, second):
    found = first(1)
    return lambda v: v + found
def counter():
    calls = 0
    def count(v):
        nonlocal calls
        calls += 1
        return v + calls
    return count
def upto(most):
    global n
    for v in range(most % 4):
        n += 1
        yield v
def evens(items):
    return (v for v in items if v % 2 == k % 2)
@cache
def fib(v):
    return v if v < 2 else fib(v - 1) + fib(v - 2)
def ways(items, goal):
    return int(goal == 0) if not items else ways(items[1:], goal) + ways(items[1:], goal - items[0])
def walk(left):
    global n
    n += 1
    xs.append(left)
    return 0 if left == 0 else m + walk(left - 1)
def flat(items):
    return [] if not items else flat(items[1:]) + items[:1]
def is_even(v):
    return True if v == 0 else is_odd(v - 1)
def is_odd(v):
    return False if v == 0 else is_even(v - 1)
def total(*values, twice=False):
    return sum(values) * (1 + twice)
k, m, n = randint(0, 2), randint(1, 2), 0
xs, tick, turns = [m, 0, k], counter(), cycle([2, k, 1])
f, rules, dealer = adder(k), [double, adder(m), abs], iter([k, 2, m])
"""


def functions(rng):
    """Closures, generators and recursion."""
    answers = ["<int> + 0", "(n, <int>)", "bool(<test>)", "<list>", "xs", "f(1)", "[rule(2) for rule in rules]"]
    return script(rng, _FUNCTIONS, _FUNCTIONS_OPENING, answers, (2, 5), chooses=0)


_WORDS = {
    "plain_rank": "2 rank | 1 RANKS[k] | 1 RANKS[m + 1]",
    "rank": "2 (<rank> if <test> else <rank>) | 1 RANKS[<int> % 4] | 1 max(RANKS[:m], key=WORTH.get)",
    "plain_text": "2 card | 1 hand[0] | 1 'J' | 1 SUITS[k]",
    "text": """
        2 f'{rank}{SUITS[n % 3]}' | 1 str(<rank>) | 1 <text>[:-1] | 1 card[-1] | 1 <text>.lower() | 1 <text> + <text>
        .7 ''.join(sorted(hand)) | .7 max(hand) | .5 f'{n - k} left' | .5 (<text> + ' x').split()[0] | .4 str(<test>)
    """,
    "plain_int": "2 k | 2 m | 1 n",
    "int": """
        2 WORTH[<rank>] | 1 len(<text>) | 1 hand.count(<text>) | 1 RANKS.index(<rank>) | .5 len(set(hand)) | .5 len(log)
    """,
    "plain_test": "2 k > 0 | 1 k == m",
    "test": """
        2 <rank> == <rank> | 1 <rank> == 'J' | 1 <rank> in (2, 'K') | 1 isinstance(<rank>, int)
        1 <text> <beats> <text>
        1 card.startswith(<text>) | 1 <text> in <text> | 1 <text> in hand | .5 <text> == <text> | .4 card[0].isdigit()
    """,
    "step": FLOW
    + """
        2 rank = <rank> | 2 hand.append(<text>) | 1 card = <text> + 'S' | 1 log.append(f'{n:>4} {hand!r} {card}')
        .7 if isinstance(rank, int):;     n += rank | .5 hand.sort() | .5 ! shuffle(hand)
        .5 print(', '.join(log).upper())
    """,
}
_WORDS_OPENING = """
RANKS, SUITS = [2, 10, 'J', 'K'], 'CHS'
WORTH = {2: 2, 10: 10, 'J': 11, 'K': 13}
k, m, n, log = randint(0, 2), randint(1, 2), 0, []
rank = RANKS[k + m - 1]
card = f'{rank}{SUITS[k]}'
hand = [card, 'JH']
"""


def words(rng):
    """Cards that are texts, and ranks that are numbers or texts."""
    return script(
        rng, _WORDS, _WORDS_OPENING, ["<int>", "(n, <int>)", "<test>", "<text>", "hand", "card"], (1, 4), chooses=0
    )
