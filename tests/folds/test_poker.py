"""The category of a poker hand, against published counts and against the definition on parts of a deck."""

import random
from fractions import Fraction
from math import comb

import pytest

from deckodds.ir.build import integer, make
from deckodds.ir.poker import CATEGORY_STEP, code
from tests.folds.deals import Deal, assert_scanned_rightly, chances, column, draws, pile, tally

CODES = tuple(range(52))


def category(cards, codes=CODES):
    return make("floordiv", make("poker", cards, data=codes), integer(CATEGORY_STEP))


@pytest.mark.parametrize(
    ("size", "counts"),
    [
        (5, [1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40]),
        (7, [23294460, 58627800, 31433400, 6461620, 6180020, 4047644, 3473184, 224848, 41584]),
    ],
)
def test_a_whole_deck_gives_the_known_counts(size, counts):
    deal = Deal([1] * 52)
    deal.ask(category(deal.draw(size)))
    assert chances(deal.scanned()) == {(n,): Fraction(count, comb(52, size)) for n, count in enumerate(counts)}


@pytest.mark.parametrize("seed", range(30))
def test_part_of_a_deck_with_known_cards_and_other_folds(seed):
    pick = random.Random(seed)
    ranks = pick.choice([[14, 2, 3, 4, 5, 6], [9, 10, 11, 12, 13, 14], [2, 3, 4, 5, 7, 8, 14], [5, 6, 7], range(2, 9)])
    suit, *others = pick.sample(["clubs", "diamonds", "hearts", "spades"], 4)
    suited = [code(rank, suit) for rank in ranks if pick.random() < 0.9]
    cards = suited + pick.sample([code(rank, other) for rank in ranks for other in others], 11 - max(len(suited), 2))
    pick.shuffle(cards)
    known = cards[: pick.choice([0, 1, 2, 4])]
    deal = Deal([int(card in cards[len(known) :]) for card in CODES])
    first = deal.draw(1) if seed % 5 == 0 else deal.draw(0)
    hand = make("union", first, deal.draw(pick.randint(5, 7) - len(known) - first.data.size))
    found = category(make("union", hand, pile((card, 1) for card in known)))
    aces = make("lt", integer(0), tally(hand, [int(card // 4 == 12) for card in CODES]))
    others = [
        [],
        [tally(first, [card % 3 for card in CODES])],
        [make("groups", column(hand, [card % 4 for card in CODES]))],
        [tally(hand, [card // 4 for card in CODES])],
    ]
    main = pick.choice([found, found, make("and", aces, make("lt", integer(3), found))])
    assert_scanned_rightly(deal.ask(main, *pick.choice(others)))


def test_a_deck_with_repeats_is_declined_when_it_is_known():
    deal = Deal([2] * 8 + [0] * 44)
    assert draws(deal.ask(category(deal.draw(5))).scanned()) == 1


@pytest.mark.parametrize("size", [4, 5])
def test_repeats_jokers_and_wrong_sizes_that_show_only_in_play(size):
    codes = (0, 4, 8, 12, 16, 17, None)
    deal = Deal([1, 1, 1, 1, 1, 2, 1])
    deal.ask(column(deal.draw(2), range(7)))
    assert_scanned_rightly(deal.ask(category(deal.draw(size), codes)), draws_left=1)


def test_a_full_strength_is_declined_and_so_is_a_second_hand():
    deal = Deal([1] * 52)
    assert draws(deal.ask(make("poker", deal.draw(5), data=CODES)).scanned()) == 1
    deal = Deal([1] * 52)
    assert draws(deal.ask(category(deal.draw(5)), category(deal.draw(5))).scanned()) == 1
