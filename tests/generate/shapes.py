"""Models shaped to set off the exact engine's optimisations, and near misses that must not."""

from tests.generate import decks
from tests.generate.expressions import DeadEnd, Writer

_FOLDS = """
    4 sum(@.<N>) | 3 @.count(<T>=<word>) | 1 @.count(<name>) | 1 @.count(<N>=<number>) | 1 len(@) | 1 len(@.<N>)
    1 max(@.<N>, default=0) | 1 min(@.<N>, default=0) | 2 largest_group(@.<N>) | 1 largest_group(@.<T>)
    1 distinct(@.<N>) | 1 distinct(@.<T>) | .5 distinct(@) | 2 longest_run(@.<N>) | .5 len(groups(@.<N>))
    .5 sum(n >= 2 for n in groups(@.<N>)) | .5 sum(n * n for n in groups(@.<T>)) | .5 (groups(@.<N>) + [0, 0])[1]
    1 sum(sorted(@.<N>)[-2:]) | .7 sum(sorted(@.<N>)[:2]) | .5 sum(sorted(@.<N>, reverse=True)[1:])
    .5 sum(sorted(@.<N>)[1:2]) | .3 sorted(@.<N>)[<index>] | 1 sum(max(0, c.<N> - <number>) for c in @)
    .5 sum(c.<N> * (-1 if c.<T> == <word> else 2) for c in @) | .5 sum(v % 3 for v in @.<N> if v != <number>)
    .5 sum(@.where(<T>=<word>).<N>) | .5 longest_run(@.where(<T>=<word>).<N>) | .3 distinct([c.<N> // 2 for c in @])
    .3 longest_run([c.<N> % 4 for c in @]) | .3 largest_group([(c.<T>, c.<N> % 2) for c in @])
    .5 min(@.count(<T>=t) for t in [<word>, <word>]) | .3 sum(@.<N>) / 2 | .3 max((-c.<N> for c in @), default=-9)
    .4 sum(a == b for a, b in combinations(@.<N>, 2)) | .3 sum(sum(s) % 3 == 0 for s in combinations(@.<N>, 2))
    1 <rich>sum(@.bonus) | 1 <rich>sum(@.weight) | .7 <rich>max(@.bonus, default=-2) | .7 <rich>distinct(@.bonus)
    .5 sum((sorted(@.<N>) + [0, 0])[:2]) | .5 (lambda s: s[-1] + s[-2] if len(s) > 1 else 0)(sorted(@.<N>))
    .3 sorted(@.<N>)[0] + sorted(@.<N>)[1] | .3 sum(sorted(@.<N>)[1:-1]) | .3 len(sorted(@.<N>)[1:3])
    .5 sum(c.<N> > len(deck) % 4 for c in @) | .3 max([v * (len(deck) - 3) for v in @.<N>], default=0)
    .3 distinct([v % (len(deck) + 1) for v in @.<N>]) | .3 len([c for c in @ if c.<N> != len(deck)])
    1 @.count(makes=<tag>) | .5 <rich>len(@.rare) | .2 <rich>min(@.bonus)
"""
_TESTS = """
    1 <name> in @ | 1 <number> in @.<N> | 1 groups(@.<N>) == [2, 1] | .5 groups(@.<T>) in [[2, 1], [2, 2], [2]]
    .5 groups(@.<N>) >= [2, 1] | 1 any(c.<N> > <number> for c in @) | 1 all(c.<T> != <word> for c in @)
    2 covers(@.makes, [<tag>, <tag>]) | 1 covers(@.makes, [<tag>, <tag>, <tag>]) | .5 covers(@.<T>, [<word>, <word>])
"""
_LISTS = """
    2 groups(@.<N>) | 2 groups(@.<T>) | 1 sorted(@.<N>)[-2:] | 1 sorted(@.<N>)[:1] | .5 sorted(@.<N>) | .5 groups(@)
    .5 sorted(@.<T>) | .5 sorted(@.<N>, reverse=True)[:2] | .5 groups(@.<N>)[:2] | .3 max(@.<N>, default=None)
"""


class Looker(Writer):
    """Writes ways to look at hands."""

    def about(self, table, hand):
        while True:
            try:
                return f"({self.one_of(table.replace('@', hand))})"
            except DeadEnd:
                continue

    def word_level(self):
        return self.rng.choice([1, 2, 2, 3, self.word_number(), self.word_number() + self.word_number()])

    def word_loose(self):
        """Something about the single cards x, y and z."""
        function = self.rng.choice(["groups", "distinct", "longest_run", "max", "min", "sum", "sorted"])
        items = self.rng.choice(["xyz", "xyz", "xy", "xxz", "zy"])
        return f"{function}([{', '.join(f'{item}.{self.deck.number}' for item in items)}])"

    def word_rolled(self):
        """A fold of the hand `a` that depends on the number k."""
        function = self.rng.choice(["groups", "distinct", "longest_run", "max", "min", "sum", "len"])
        item = self.rng.choice(["v % k", "v // k", "max(v, k)", "v * (2 - k)"])
        return self.fill(f"{function}([{item} for v in a.<N>{self.rng.choice(['', ' if v != k + 9', ' if v != k'])}])")

    def word_long(self):
        return self.rng.choice([5, 5, 40])

    def fold(self, hand):
        return self.about(_FOLDS, hand)

    def test(self, hand):
        if self.rng.random() < 0.3:
            return self.about(_TESTS, hand)
        return self.fill(f"({self.fold(hand)} <order> <level>)")

    def view(self, hands):
        """Something to ask about these hands. X and Y are one fold of two of them, Z another fold, P and Q tests."""
        first, second = self.rng.sample(hands, 2) if len(hands) > 1 else hands * 2
        fold = self.fold("@")
        parts = {"X": fold.replace("@", first), "Y": fold.replace("@", second), "L": self.about(_LISTS, first)}
        parts |= {"Z": self.fold(self.rng.choice(hands)), "P": self.test(first), "Q": self.test(second)}
        if len(hands) == 1:
            parts["Y"] = self.fold(first)
        return self.one_of(_VIEWS).format(**parts)

    def questions(self, hands, label="q"):
        lines = []
        for number in range(self.rng.choice([1, 1, 2, 3])):
            ask = f"ask('{label}{number}', {self.view(hands)})"
            guard = self.rng.choices(["", "if {}:\n    ", "given({})\n"], [10, 1.5, 1])[0]
            lines.append(guard.format(self.test(self.rng.choice(hands))) + ask)
        return lines


_VIEWS = """
    3 {X} | 2 {P} | 2 {L} | 2 {X} <order> {Y} | 1 {X} - {Y} | 1 {X} + {Y} <order> <level> | 1 ({X}, {Y}) | 1 ({X}, {Z})
    1 {P} and {Q} | 1 {P} or not {Q} | .5 {X} + 2 * {Y} | .5 abs({X} - {Y}) <order> <few> | .5 min({X}, <level>)
    .5 max({X}, {Y}) | .5 {X} * {Z} | .5 {X} % 3 | .5 {X} if {Q} else -1 | .5 <level> <= {X} <= <level> + 2
    .5 ({L}, {Q}) | .5 ({X} >= <level>, {X} == <level>) | .4 {X} - {Y} >= {Z} | .4 ({X} > {Y}, {X} >= <level>)
    .3 2 * {X} <order> 3 * {Y} + 1 | .3 -{X} <order> -<level> | .3 {X} // 2 <order> <level> | .3 {X} / ({Z} + 0.5)
    .3 {X} in [<level>, <level>] | .3 max({X} - <level>, 0) | .3 ({X}, {Z}) <order> ({Y}, <level>)
"""


def _looker(rng, size):
    """One in eight is too big for the oracle, and is checked by the engines against each other."""
    return Looker(rng, decks.any_deck(rng, size * 2 if rng.random() < 0.125 else size), events=0)


def one_hand(rng):
    looker = _looker(rng, rng.randint(6, 10))
    size = rng.choice([2, 3, 3, 4, 4, 5, "roll(3) + 1"])
    size = min(size, looker.deck.size) if isinstance(size, int) else size
    lines = [f"deck = {looker.deck.source}", f"hand = deck.draw({size})"]
    extra = rng.choices(["", "deck", "(hand * 2)"], [8, 1, 0.3])[0]
    return lines + looker.questions(["hand", extra] if extra else ["hand"])


def large(rng):
    """Decks past the sizes at which packed piles and the simulator's layouts change. Most are beyond the oracle."""
    deck = decks.any_deck(rng, rng.choice([4, 5, 20, 33, 52, 66, 130]))
    copies = rng.choice([16, 64, 130, 300]) if deck.size < 8 else 1
    looker = Looker(rng, deck, events=0)
    opening, hands = rng.choice(_LARGE_DEALS + _DEALS[:8])
    return [f"deck = ({deck.source}) * {copies}", looker.fill(opening), *looker.questions(hands)]


_LARGE_DEALS = [
    ("a = deck.draw(7)", ["a"]),
    ("a = deck.draw(13)", ["a"]),
    ("a = deck.draw(len(deck) - 2)", ["a", "deck"]),
    ("a, b = deck.deal(hands=2, size=5)", ["a", "b", "(a + b)"]),
    ("a = deck.draw(2)\nfor _ in range(roll(3)):\n    a += a\n    deck += a\nb = deck.draw(1)", ["a", "b"]),
]


def several_hands(rng):
    looker = _looker(rng, rng.randint(6, 7))
    opening, hands = rng.choice(_DEALS)
    lines = [f"deck = {looker.deck.source}", looker.fill(opening)]
    return lines + looker.questions(rng.sample(hands, rng.randint(2, len(hands))))


_DEALS = [
    ("a, b = deck.deal(hands=2, size=2)", ["a", "b", "(a + b)", "deck"]),
    ("a, b = deck.deal(hands=2, size=3)", ["a", "b"]),
    ("a = deck.draw(<few>)\nb = deck.draw(3)", ["a", "b", "(a + b)"]),
    ("a, b, board = deck.draw(1), deck.draw(1), deck.draw(2)", ["(a + board)", "(b + board)", "board"]),
    ("a = deck.draw(2)\ndeck.draw(2)\nb = deck.draw_up_to(2)", ["a", "b"]),
    ("a = deck.draw(4)\nb = a.draw(2)", ["a", "b", "(a + b)"]),
    ("a = deck.copy().draw(2)\nb = deck.draw(2)", ["a", "b", "(a + b)"]),
    ("a = deck.draw(2)\ndeck += a.where(<T>=<word>)\nb = deck.draw(2)", ["a", "b"]),
    ("a = deck.draw(2)\nb = deck.draw(a.count(<T>=<word>) + 1)", ["a", "b", "(a + b)"]),
    ("top = deck.draw()\na = deck.draw(3)", ["a", "(a + top)", "deck"]),
    ("top = deck.draw()\na = deck.draw(3)\nb = a.where(lambda c: c.<N> > top.<N>)", ["a", "b", "(b + top)"]),
    ("x, y, z = deck.draw(), deck.draw(), deck.draw()\nask('c', <loose>)", ["(x + y + z)", "deck", "(x + z)"]),
    ("k = roll(3)\na = deck.draw(3)\nask('k', <rolled>)", ["a", "deck"]),
    ("a = [deck.where(<T>=<word>), deck.where(<name>)][roll(2) - 1]\nb = (deck + a).draw(2)", ["a", "b", "(a + b)"]),
    ("a = deck.take(<name>)\nb = deck.draw(3)", ["b", "(a + b)", "deck"]),
    ("a = deck.draw_up_to(2, <T>=<word>)\nb = deck.draw(2)", ["a", "b", "(a + b)"]),
]


def seats(rng):
    players, size = rng.choice([(2, 2), (3, 1), (3, 2), (3, 2), (4, 1), (2, 3), (4, 2)])
    looker = _looker(rng, players * size + rng.choice([0, 0, 1]))
    players = min(players, looker.deck.size // size)
    lines = [f"deck = {looker.deck.source}", f"hands = deck.deal(hands={players}, size={size})"]
    lines += [f"scores = [{looker.fold('hand')} for hand in hands]"]
    lines += [f"marks = [{looker.test('hand')} for hand in hands]"]
    return lines + [f"ask('q{number}', {looker.one_of(_REDUCTIONS)})" for number in range(rng.randint(1, 3))]


_REDUCTIONS = """
    2 sum(marks) | 1 all(marks) | 1 any(marks) | 1 marks[0] | 1 sum(scores) | 1 max(scores)
    1 min(scores) <order> <level>
    2 largest_group(hands) | 1 groups(hands) | 1 distinct(hands) | 1 largest_group(hands) >= 2 | 1 groups(scores)
    1 sorted(scores) | 1 scores[0] == max(scores) | .5 sum(s == max(scores) for s in scores)
    .5 max(scores) - min(scores)
    .5 (marks[0], sum(marks)) | .5 marks[0] and not marks[-1] | .5 sum(marks[1:]) | .5 scores | .5 longest_run(scores)
    .5 sum(s for s, m in zip(scores, marks) if m) | .5 sum(i * s for i, s in enumerate(scores))
    .5 (distinct(hands), sum(marks)) | .5 hands[0] == hands[-1] | .5 all(scores[0] > s for s in scores[1:])
    .5 distinct([sorted(hand.<N>) for hand in hands]) | .5 (sum(marks), sum(deck.<N>)) | .3 sorted(scores)[-2:]
    .3 largest_group([hand.where(<T>=<word>) for hand in hands]) | .3 sum(max(hands, key=lambda h: min(h.<N>)).<N>)
"""


def stages(rng):
    """A hand that is looked at, changed and looked at again."""
    looker = _looker(rng, rng.randint(6, 7))
    lines = [f"deck = {looker.deck.source}", "hand = deck.draw(2)"]
    for stage in range(rng.randint(1, 2)):
        lines += looker.questions(["hand"], f"stage {stage} ")[: rng.randint(0, 1)]
        lines.append(looker.fill(rng.choice(_CHANGES)).format(P=looker.test("hand")))
    return lines + looker.questions(["hand"])


_CHANGES = [
    "hand += deck.draw()",
    "hand += deck.draw_up_to(2)",
    "if {P}:\n    hand += deck.draw()",
    "if {P}:\n    deck += hand\n    hand = deck.draw(2)",
    "if {P}:\n    hand = deck.draw_up_to(2)",
    "while deck and len(hand) < 4 and {P}:\n    hand += deck.draw()",
    "out = hand.where(<T>=<word>)\nhand -= out\nhand += deck.draw_up_to(len(out))\ndeck += out",
    "hand.draw_up_to(1)",
    "if <name> in hand:\n    hand.take(<name>)",
    "if hand:\n    hand -= min(hand, key=lambda c: c.<N>)",
]


def turns(rng):
    """One question, asked after each draw."""
    looker = _looker(rng, rng.randint(5, 7))
    lines = [f"deck = {looker.deck.source}", f"hand = deck.draw({rng.randint(0, 1)})", "for turn in range(3):"]
    return [*lines, "    hand += deck.draw()", f"    ask(f'turn {{turn}}', {looker.view(['hand'])})"]


def poker(rng):
    ranks = sorted(rng.choice([[14, 2, 3, 4, 5, 6], [9, 10, 11, 12, 13, 14], rng.sample(range(2, 15), 4), [2, 7, 14]]))
    suits = rng.sample(decks.SUITS, 4 if len(ranks) == 3 else rng.choice([2, 2, 3]))
    names = [decks.RANK_LETTERS[rank] + suit[0].upper() for rank in ranks for suit in suits]
    rng.shuffle(names)
    lines = [f"deck = standard().where(rank={ranks}, suit={suits})"]
    lines += rng.choices(["", "deck += standard(decks=0, jokers=1)", f"deck += deck.where({names[0]!r})"], [8, 1, 1])
    if rng.random() < 0.5:
        held = rng.randint(0, 4)
        lines += [f"a = deck.take({str(names[:held])[1:-1]})" if held else "a = Pile()"]
        lines += [f"a += deck.draw({rng.randint(5, 7) - held})"]
        views = ["poker(a).category", "poker(a).category in ['flush', 'two pair']", "(poker(a).category, max(a.rank))"]
    else:
        lines += [f"a, b = deck.take({str(names[:2])[1:-1]}), deck.take({str(names[2:4])[1:-1]})"]
        lines += [rng.choice(["", "", "deck += b\nb = deck.draw(2)"]), f"board = deck.draw({rng.randint(3, 4)})"]
        lines += ["x, y = poker(a + board), poker(b + board)"]
        views = ["x > y", "x == y", "max(x, y).category", "(x.category, x <= y)", "x.category == y.category"]
    return lines + [f"ask('q{number}', {view})" for number, view in enumerate(rng.sample(views, rng.randint(1, 2)))]
