"""Models dense in the corners of Python's meaning: sharing, order of evaluation, closures and loop exits."""

from tests.generate.decks import numbered
from tests.generate.expressions import Writer
from tests.generate.statements import indented


class _Tangler(Writer):
    """Writes over a few fixed names, so that statements keep meeting each other."""

    def word_p(self):
        return self.rng.choice(["a", "b", "c", "a", "b", "c", "ps[0]", "ps[-1]", "ps[k % 2]", "duo[0]", "duo[1]"])

    def word_P(self):
        return self.rng.choice("abc")

    def word_subject(self):
        self.subject = self.word_P()
        return self.subject

    def word_x(self):
        return self.rng.choice(["x", "y", "z", "x", "y", "z", "rows[0]", "rows[-1]", "rows[k % 2]"])

    def word_X(self):
        return self.rng.choice("xyz")

    def word_n(self):
        return self.one_of("3 k | 2 m | 2 <few> | 1 len(<p>) | 1 sum(<x>) % 5 | 1 <x>[<end>] | .7 bump()")

    def word_end(self):
        return self.rng.choice([0, -1])

    def word_test(self):
        return self.one_of("3 k > 0 | 2 k == m | 2 coin | 1 <n> % 2 | 1 len(<p>) > 1 | .7 <x> == <x> | 1 ! chance(0.5)")

    def block(self, table, nesting=0, in_loop=False):
        lines = []
        for _ in range(self.rng.randint(1, 2) if nesting else self.rng.randint(2, 4)):
            if nesting < 2 and self.rng.random() < 0.5 / (1 + nesting):
                lines += self._compound(table, nesting, in_loop)
            else:
                lines += self.one_of(table).replace("; ", "\n").split("\n")
        if in_loop and self.rng.random() < 0.25:
            lines += [self.fill("if <test>:"), f"    {self.rng.choice(['break', 'continue'])}"]
        return lines

    def _compound(self, table, nesting, in_loop):
        heading = self.one_of(_HEADINGS).replace("@", self.fresh("i")).replace("; ", "\n").split("\n")
        is_loop = not heading[0].startswith("if")
        with self.within(repeats=self.repeats * (1 + is_loop)):
            lines = heading + indented(self.block(table, nesting + 1, in_loop or is_loop))
        if self.rng.random() < (0.1 if is_loop else 0.4):
            lines += ["else:", *indented(self.block(table, nesting + 1, in_loop))]
        return lines


_HEADINGS = """
    6 if <test>: | 2 for @ in range(k): | 1 for @ in range(2): | 1 for @ in range(m % 3, -1, -1):
    1 @ = 0; while @ < k + coin:;     @ += 1 | .5 for @ in <x>[:2]:;     m = @ % 3
"""
_OPENING = """
k, coin, m = roll(3) - 1, chance(1 / 3), 1
def bump():
    global m
    m = (m + 1) % 4
    return m
x, y, z = [1], [2, k], [3]
rows = [[4], [5, 6]]
a, b, c = Pile([1]), Pile([1, 2]), Pile()
ps = [Pile([2]), Pile()]
duo = (a, Pile([3]))
one, two = Pile([1]).draw(), Pile([2]).draw()
"""
_PILE_HELPERS = """
def feed(pile, card=two):
    pile += card
    return len(pile)
def larger(first, second):
    if len(first) >= len(second):
        return first
    return second
def swap():
    global a, b
    a, b = b, a
    return a
"""
_PILES = """
    4 <P> = <p> | 2 <P>, <P> = <p>, <p> | 1 <P> = <P> = Pile() | 1.5 <P> = <p>.copy() | 1 <P> = <p> + one
    1.5 <P> = <p> if <test> else <p> | 1 <P> = <p> or <p> | 1 <P> = larger(<p>, <p>) | .5 <P> = max(ps, key=len)
    1 ps[<end>] = <p> | .7 ps[k % 2] = <p> | .7 ps = [<p>, <p>] | .5 ps.append(<p>) | .5 ps = ps[::-1]
    .5 duo = (<p>, <p>)
    .3 ps[0], ps[-1] = ps[-1], ps[0] | .3 ps = sorted(ps, key=len) | .3 ps = [pile for pile in ps]
    4 <P> += one | 2 <P> += two | 1 ps[k % 2] += one | 1 <P> += <p>.where(2) | .7 <subject> -= <same>.where(2)
    1 <p>.shuffle_in(two) | 1 <p>.put_on_top(one) | .5 <p>.put_on_bottom(two) | 1 <p>.shuffle_in(<p>)
    1.5 ! <P> += <p>.draw_up_to(1) | .7 ! <p>.draw_up_to(2, refill=<p>) | 1.5 m = feed(<p>) % 3 | .5 feed(swap(), one)
    .5 m = (len(<p>) + feed(<p>) + len(<p>)) % 4 | .5 <P> = <p> + Pile([1]) * feed(<p>) | .5 coin = <p> == swap()
    .5 <P> += swap().where(1) | .7 for pile in ps:;     pile += one | .4 for pile in [<p>, <p>]:;     <P> = pile
    .4 <P> = ps[k % 2] = Pile() + one | .4 m = sum(feed(pile) for pile in duo) % 3 | .3 ps[bump() % 2] += two
"""
_LIST_HELPERS = """
def push(items, item=7):
    items.append(item)
    return len(items)
def longer(first, second):
    return first if len(first) >= len(second) else second
def adder(step):
    return lambda value: value + step + m
def first_over(items, limit):
    for at, item in enumerate(items):
        if item > limit:
            return at
    return -1
def remember(item, seen=[0]):
    seen.append(item)
    return sum(seen)
"""
_LISTS = """
    4 <X> = <x> | 2 <X>, <X> = <x>, <x> | 1 <X> = <X> = [<n>] | 1 <X> = <x>[:] | 1 <X> = <x> + [<n>]
    .5 <X> = list(<x>)
    1.5 <X> = <x> if <test> else <x> | 1 <X> = longer(<x>, <x>) | .5 <X> = max(<x>, <x>) | .5 <X> = <x> and <x>
    1 rows[<end>] = <x> | .5 rows[k % 2] = <x> | .7 rows = [<x>, <x>] | .4 rows.append(<x>) | .4 rows = [<x>] * 2
    .3 rows = sorted(rows) | .3 rows = rows + rows[:1] | .3 rows = [row for row in reversed(rows)]
    4 <x>.append(<n>) | 3 <x>[<end>] = <n> | 2 <x>[<end>] += <n> | 1 <X> += [<n>] | .5 <X> += <x>[:2] | .3 <X> *= 2
    .7 <x>[bump() % 1] += bump() | .5 <X>[0] += push(<X>) | .5 <x>[-1] = push(<x>) | .5 m += bump() | .5 m = m + bump()
    .5 m, <x>[m % 1] = <n> % 4, m | .5 <X> = [m, bump(), m] | .5 coin = m < bump() < m + 1
    .5 coin = coin and bump() > 1
    .5 <X> = <x> + [push(<x>)] | .5 coin = <x> < longer(<x>, [push(<x>)])
    .5 m = first_over(<x>, <n>) | .5 m = adder(<n>)(bump()) % 4 | .5 m = remember(<n>) % 4
    .5 coin = any(push(<x>, item) > 3 for item in range(k)) | .5 coin = all(bump() > item for item in <x>[:3])
    .4 coin = any([bump() > item for item in <x>[:3]]) | .4 <X> = [m + bump() for _ in range(k + 1)]
    .4 <X> = [f(1) for f in [lambda value: value + at for at in range(2)]] | .4 <X> = [k for k in range(m % 3 + 1)]
    .5 for row in rows:;     row.append(k) | .5 for item in <X>:;     if len(x) < 4:;         x.append(item)
    .5 for at, item in enumerate(<X>):;     y[-1] = item + at
    .4 for item, other in zip(<X>, <X>):;     z[-1] += item - other
    .3 for item in reversed(<X>):;     x[0] += item | .3 later = (item + m for item in <x>); bump(); m = sum(later) % 4
    .3 m = 2 in (bump() for _ in range(3)); m += 0 | .3 ! <x>[<end>] += roll(2)
"""


def _tangle(rng, helpers, table, questions):
    writer = _Tangler(rng, numbered(rng, 3), events=2)
    body = writer.block(table)
    needed = [f"def {text}" for text in helpers.split("def ")[1:] if text.partition("(")[0] in "".join(body)]
    return [_OPENING, *needed, *body, *questions]


def shared_piles(rng):
    probe = "a += one\nb += two\nps[0] += one"
    questions = [
        "ask('piles', (k, coin, m, a, b, c, ps, duo))",
        probe,
        "ask('sizes', [len(p) for p in [a, b, c] + ps])",
    ]
    return _tangle(rng, _PILE_HELPERS, _PILES, questions)


def shared_lists(rng):
    probe = rng.choice(["x[0] += 10\ny[0] += 100", "x.append(9)", "rows[0][0] += 10", "pass"])
    return _tangle(rng, _LIST_HELPERS, _LISTS, [probe, "ask('lists', (k, coin, m, x, y, z, rows))"])
