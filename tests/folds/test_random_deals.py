"""Random folds, alone and together, against brute force."""

import random
from fractions import Fraction

import pytest

from deckodds.ir import build
from deckodds.ir.build import integer, make
from deckodds.ir.expr import const, var
from deckodds.ir.types import BOOL, CARD, INT, PILE, RATIO, TEXT, list_of
from tests.folds.deals import Deal, assert_scanned_rightly, chances, column, draws, listed, pile, tally


class Maker:
    def __init__(self, seed, cards=(5, 9)):
        self.random = random.Random(seed)
        copies = [0] * self.random.randint(2, 6)
        self.cards = self.random.randint(*cards)
        for _ in range(self.cards):
            copies[self.random.randrange(len(copies))] += 1
        self.deal = Deal(copies)
        self.input = integer(self.random.choice([-1, 1, 2]))
        self.attributes = [self.table([None, 1, 2, 3, 3, 4, 6]), self.table([0, 1]), self.table(range(-2, 4))]

    def table(self, entries):
        return tuple(self.random.choice(entries) for _ in range(self.deal.kinds))

    def number_fold(self):
        """A function from a pile to a number."""
        pick = self.random.choice
        keys = pick(self.attributes)
        weights = self.table(pick([[0, 1], [0, 0, 1, 2], range(-4, 9), range(0, 30, 3), [0, -1], [1, 1000, 10**9]]))
        start, stop, back = pick([0, 0, 1]), pick([2, 3]), pick([1, 2])
        wanted = (pick([1, 2]), pick([0, 1]))
        masks = self.table([None, 0, 1, 2, 3])

        def from_end(cards):
            return build.subtract(make("length", column(cards, keys)), integer(back))

        def window(items):
            return make("slice", items, integer(start), integer(stop))

        def spelled_out(items):
            return make("add", *[make("index", items, integer(at)) for at in range(start, stop)])

        def dropping(items, low, high):
            length = make("length", items)
            end = make("max", make("add", length, integer(-high)), integer(0)) if high else length
            return make("slice", items, make("min", integer(0 if high else low), length), end)

        def each(cards):
            item = var(CARD if back == 1 else INT)
            number = make("lookup", item, data=self.attributes[2], type=INT) if back == 1 else item
            items = make("members", cards) if back == 1 else column(cards, keys)
            return make("each", items, item, make("mul", number, self.input), make("lt", self.input, number))

        def last(cards):
            items = column(cards, keys)
            return make("slice", items, make("max", from_end(cards), integer(0)), make("length", items))

        op = pick(["largest", "distinct", "run", "least", "greatest"])
        op_of_each = pick([op, "length", "total"])
        reduction = pick(["total", "total", "length"])
        return pick(
            [
                *[lambda cards: tally(cards, weights)] * 5,
                *[lambda cards: make(op, column(cards, keys))] * 6,
                lambda cards: make("index", make("groups", column(cards, keys)), integer(1)),
                lambda cards: make(reduction, window(column(cards, keys))),
                lambda cards: make(reduction, window(make("reverse", column(cards, keys)))),
                lambda cards: make(reduction, last(cards)),
                lambda cards: make("index", last(cards), integer(0)),
                lambda cards: make("total", dropping(column(cards, keys), start, back - 1)),
                lambda cards: make("length", dropping(column(cards, keys), start, back - 1)),
                lambda cards: make("distinct", make("members", cards)),
                *[lambda cards: make(op_of_each, each(cards))] * 2,
                lambda cards: spelled_out(column(cards, keys)),
                lambda cards: spelled_out(make("reverse", column(cards, keys))),
                lambda cards: make("index", column(cards, keys), from_end(cards)),
                lambda cards: make("index", make("reverse", column(cards, keys)), integer(start)),
                lambda cards: make("int", make("covers", column(cards, masks), data=wanted)),
                lambda cards: make("int", make("contains", cards, pile([(0, 1), (1, back)]))),
            ]
        )

    def reader(self):
        """A function from a pile to a number, which may read only part of a fold's range."""
        fold, other = self.number_fold(), self.number_fold()
        n, m = integer(self.random.randint(-1, 4)), integer(self.random.choice([-2, -1, 2, 3]))
        return self.random.choice(
            [
                fold,
                fold,
                lambda cards: make("int", make("lt", fold(cards), n)),
                lambda cards: make("int", make("lt", n, make("add", fold(cards), m))),
                lambda cards: make("int", make("eq", make("mul", fold(cards), m), n)),
                lambda cards: make("min", fold(cards), n),
                lambda cards: make("int", make("lt", make("max", fold(cards), other(cards), m), n)),
                lambda cards: make("int", make("and", make("lt", n, fold(cards)), make("lt", other(cards), m))),
                lambda cards: make("select", make("lt", fold(cards), n), other(cards), m),
                lambda cards: make("int", make("lt", fold(cards), other(cards))),
            ]
        )

    def hands(self, number, most):
        hands = []
        for _ in range(number):
            count = min(self.random.randint(0, most), self.cards)
            self.cards -= count
            single = count == 1 and self.random.random() < 0.5
            hands.append(make("single", self.deal.draw()) if single else self.deal.draw(count))
        return hands

    def pile_of(self, hands, others=()):
        parts = self.random.sample(hands, self.random.randint(1, len(hands)))
        parts += [part for part in (*others, pile(enumerate(self.table([0, 0, 1])))) if self.random.random() < 0.3]
        if self.random.random() < 0.2:
            parts[0] = make("keep", parts[0], data=self.table([True, True, False]))
        return make("union", *parts)


def one_deal(seed):
    maker = Maker(seed)
    hands = maker.hands(maker.random.randint(1, 3), 4)
    if maker.random.random() < 0.2:
        hands.append(maker.deal.deck)
    values = [maker.reader()(maker.pile_of(hands)) for _ in range(maker.random.randint(1, 3))]
    if len(values) > 1 and maker.random.random() < 0.5:
        values = [make(maker.random.choice(["add", "lt", "eq", "max", "mul"]), *values[:2]), *values[2:]]
    return maker.deal.ask(*values)


def seated_deal(seed):
    maker = Maker(seed, cards=(6, 8))
    size = maker.random.choice([1, 2, 2])
    hands = [maker.deal.draw(size) for _ in range(3)] + ([maker.deal.deck] if maker.random.random() < 0.3 else [])
    known = pile(enumerate(maker.table([0, 0, 0, 1])))
    reader = maker.reader()
    each = [reader(make("union", hand, known)) for hand in hands]
    reductions = [
        make("add", *each),
        make("max", *each),
        make("lt", make("min", *each), integer(2)),
        make("sort", listed(each)),
        make("distinct", listed(each)),
        make("lt", make("max", *each[1:]), each[0]),
        make("and", *[make("lt", other, each[0]) for other in each[1:]]),
        each[0],
    ]
    return maker.deal.ask(*maker.random.sample(reductions, maker.random.randint(1, 2)))


def deal_with_inputs(seed):
    """The source, the sizes, a pile and a threshold all come from earlier chance."""
    maker = Maker(seed, cards=(6, 8))
    deal = maker.deal
    roll, earlier = deal.roll(3), deal.draw(1)
    maker.input = make("add", roll, integer(-2))
    deal.ask(column(earlier, range(deal.kinds)))
    hands = []
    for _ in range(maker.random.randint(1, 3)):
        count = make("add", roll, integer(maker.random.choice([-1, -1, 0])))
        deal.check(build.at_most(count, make("size", deal.deck)))
        hands.append(deal.draw(count))
        deal.ask(maker.reader()(maker.pile_of(hands, [earlier])))
    reader = maker.reader()
    deal.ask(make("add", *[make("int", make("lt", reader(hand), roll)) for hand in hands], deal.roll(2)))
    return deal


def deal_of_several_sizes(seed):
    maker = Maker(seed)
    sizes = const(tuple(maker.random.sample(range(5), 3)), list_of(INT))
    turn = maker.deal.roll(4)  # the last is past the end of the list, and so draws nothing
    hands = [maker.deal.draw(1), maker.deal.draw(make("index", sizes, make("add", turn, integer(-1))))]
    return maker.deal.ask(turn, maker.reader()(maker.pile_of(hands)))


def deal_of_equal_hands(seed):
    maker = Maker(seed, cards=(8, 10))
    hands = [maker.deal.draw(maker.random.choice([0, 1, 2, 2, 2, 2])) for _ in range(maker.random.randint(2, 4))]
    questions = [
        [make("groups", listed(hands))],
        [make("lt", make("largest", listed(hands)), integer(2))],
        [make("lt", make("distinct", listed(hands)), integer(2))],
        [make("largest", listed(hands)), make("distinct", listed(hands))],
        [make("eq", *hands[:2])],
        [make("groups", listed([column(hand, maker.attributes[2]) for hand in hands]))],
    ]
    return maker.deal.ask(*maker.random.choice(questions))


@pytest.mark.parametrize(
    ("make_deal", "seeds", "listed_draws"),
    [
        (one_deal, 500, 0),
        (seated_deal, 80, 0),
        (deal_with_inputs, 25, 1),
        (deal_of_several_sizes, 60, 0),
        (deal_of_equal_hands, 50, 0),
    ],
)
def test_scans_agree_with_brute_force(make_deal, seeds, listed_draws):
    declined = 0
    for seed in range(seeds):
        deal = make_deal(seed)
        scanned, expected = deal.scanned(), chances(deal.program)
        declined += draws(scanned) > listed_draws
        assert chances(scanned) == expected, f"seed {seed}"
        assert chances(deal.scanned(seats=False)) == expected, f"seed {seed}"
    assert declined <= seeds / 8


def test_columns_and_lookups_of_every_type():
    deal = Deal([2, 1, 2, 1])
    hand, card = deal.draw(3), deal.draw()
    halves = column(hand, [Fraction(1, 2), None, Fraction(3), Fraction(-1, 3)], RATIO)
    names = ("b", "a", "c", "a")
    deal.ask(
        make("total", make("slice", halves, integer(0), integer(2))),
        make("greatest", halves),
        make("least", column(hand, names, TEXT)),
        make("slice", make("reverse", column(hand, names, TEXT)), integer(0), integer(2)),
        make("lookup", card, data=names, type=TEXT),
        make("lookup", card, data=(True, False, False, True), type=BOOL),
        make("lookup", card, data=((1,), (), (1, 2), ()), type=list_of(INT)),
    )
    assert_scanned_rightly(deal)


def test_an_empty_deck_has_one_deal():
    deal = Deal([1, 1])
    deal.deck = const((), PILE)
    assert_scanned_rightly(deal.ask(make("groups", column(deal.draw(0), [1, 2]))))


@pytest.mark.parametrize("op", ["groups", "largest", "distinct", "run", "min", "max"])
def test_an_attribute_of_cards_drawn_one_by_one(op):
    deal = Deal([2, 1, 2, 1, 1])
    cards = [deal.draw() for _ in range(4)]
    ranks = [make("lookup", card, data=(3, 1, 4, 1, 5), type=INT) for card in (*cards, cards[0])]
    assert_scanned_rightly(deal.ask(make(op, *ranks) if op in ("min", "max") else make(op, listed(ranks))))
