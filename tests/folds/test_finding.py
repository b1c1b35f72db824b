"""Which draws become a scan, and the limits that a scan keeps."""

import itertools
from fractions import Fraction
from math import comb

import pytest

from deckodds import meter
from deckodds.control import Control, OverBudget
from deckodds.errors import LimitError
from deckodds.ir import build
from deckodds.ir.build import integer, make
from deckodds.ir.expr import const, var
from deckodds.ir.program import Choose, Draw, Scan
from deckodds.ir.types import INT, list_of
from deckodds.solve.folds import find_scans
from tests.folds.deals import PLACE, Deal, assert_scanned_rightly, chances, column, draws, listed, tally

RANKS = range(13)


def only_scan(program):
    (scan,) = [statement for statement in program.statements() if isinstance(statement, Scan)]
    return scan


def work(deal, seats=True):
    control = Control()
    chances(deal.scanned(seats), control)
    return control.work


def pairs_among(players):
    deal = Deal([4] * 13)
    hands = [deal.draw(2) for _ in range(players)]
    paired = [make("eq", make("largest", column(hand, RANKS)), integer(2)) for hand in hands]
    return deal.ask(make("add", *[make("int", pair) for pair in paired]))


def total_of(size, cards):
    deal = Deal([1] * cards)
    return deal.ask(tally(deal.draw(size), range(cards)))


def totals_of_two(size, cards):
    deal = Deal([1] * cards)
    return deal.ask(*[tally(deal.draw(size), range(cards)) for _ in range(2)])


def sets_of(size):
    deal = Deal([8] * 30)
    return deal.ask(make("groups", column(deal.draw(size), range(30))))


def equal_hands(players):
    deal = Deal([2] * players)
    return deal.ask(make("groups", listed([deal.draw(2) for _ in range(players)])))


def test_a_draw_that_is_cheaper_to_list_is_left_alone():
    for deal in (total_of(1, 52), total_of(2, 3)):
        program = deal.program
        assert find_scans(program) is program


def test_cards_that_are_each_read_in_their_own_way_are_left_alone():
    deal = Deal([20, 20])
    program = deal.ask(*[tally(make("single", deal.draw()), [0, 1]) for _ in range(30)]).program
    assert find_scans(program) is program


def test_a_hand_that_is_read_whole_is_listed_and_the_later_ones_scanned():
    deal = Deal([2, 2, 2, 2])
    first, second = deal.draw(2), deal.draw(3)
    deal.ask(column(first, range(4)), make("largest", column(make("union", first, second), range(4))))
    assert_scanned_rightly(deal, draws_left=1)


def test_a_deck_that_is_read_whole_afterwards_rules_out_its_chain():
    deal = Deal([2, 2, 2, 2])
    deal.ask(tally(deal.draw(3), range(4)), column(deal.deck, range(4)))
    assert_scanned_rightly(deal, draws_left=1)


def test_a_count_that_depends_on_a_hand_ends_the_chain():
    deal = Deal([3, 2, 2])
    again = tally(deal.draw(2), [1, 0, 0])
    assert_scanned_rightly(deal.ask(tally(deal.draw(again), range(3))), draws_left=1)


def test_counts_may_depend_on_what_is_left():
    deal = Deal([3, 2, 2])
    first = deal.draw(make("add", deal.roll(3), integer(2)))
    second = deal.draw(make("min", make("size", deal.deck), integer(3)))
    deal.ask(tally(first, range(3)), make("size", second), make("distinct", column(second, range(3))))
    assert_scanned_rightly(deal)


def test_two_decks_are_two_scans():
    deal = Deal([2, 2, 2, 2])
    deck, mine = deal.deck, deal.draw(3)
    deal.deck = deck
    assert_scanned_rightly(deal.ask(make("lt", tally(mine, range(4)), tally(deal.draw(3), range(4)))))


def test_no_draw_moves_above_a_choice():
    deal = Deal([2, 2, 2, 2])
    first = deal.draw(2)
    deal.body.append(Choose(var(INT), 0, "index", const((0, 1), list_of(INT)), None, PLACE))
    deal.ask(tally(make("union", first, deal.draw(2)), range(4)))
    assert [type(statement) for statement in deal.scanned().statements()][:3] == [Draw, Choose, Scan]


def test_an_input_that_is_only_added_stays_outside_the_scan():
    deal = Deal([2, 2, 2, 2])
    roll = deal.roll(6)
    deal.ask(make("add", roll, tally(deal.draw(3), range(4))))
    assert only_scan(deal.scanned()).inputs == ()
    assert_scanned_rightly(deal)


def test_hands_that_are_read_together_cost_no_more_than_one():
    def land_drops(sizes):
        deal = Deal([37, 10, 52])
        deal.draw(5)
        hand = make("union", *[deal.draw(size) for size in sizes])
        return deal.ask(make("and", *[build.at_most(integer(2), tally(hand, t)) for t in ([1, 0, 0], [0, 1, 0])]))

    assert work(land_drops([7, *[1] * 10])) == work(land_drops([17]))


def test_anonymous_seats_save_work_and_change_nothing():
    deal = pairs_among(4)
    assert chances(deal.scanned()) == chances(deal.scanned(seats=False))
    assert work(deal) * 4 < work(deal, seats=False)


def test_equal_hands_need_anonymous_seats_and_no_other_fold():
    assert draws(equal_hands(3).scanned(seats=False)) == 3
    deal = equal_hands(3)
    assert_scanned_rightly(deal.ask(tally(deal.body[0].taken, range(3))), draws_left=3)


def test_a_count_too_large_to_write_down_is_refused_at_once():
    deal = Deal([10**7, 10**7])
    with pytest.raises(LimitError, match="memory"):
        chances(deal.ask(tally(deal.draw(10**6), [1, 0])).scanned())


def test_a_long_deck_needs_no_deep_stack():
    assert chances(find_scans(total_of(2, 1500).program))[1,] == Fraction(1, comb(1500, 2))


def test_large_hands_of_a_large_deck():
    deal = Deal([700, 800])
    deal.ask(tally(deal.draw(600), [1, 0]))
    assert chances(deal.scanned())[301,] == Fraction(comb(700, 301) * comb(800, 299), comb(1500, 600))


@pytest.mark.parametrize(
    "deal", [total_of(20, 200), totals_of_two(8, 40), sets_of(40), pairs_among(26), equal_hands(40)]
)
def test_a_scan_keeps_to_its_budget_time_and_memory(deal, monkeypatch):
    ways = only_scan(deal.scanned()).ways
    control = Control()
    with pytest.raises(OverBudget), control.allowing(6_000):
        ways(meter.Meter(control), ())
    assert control.work < 20_000
    with pytest.raises(LimitError, match="time limit"):
        ways(meter.Meter(Control(time_limit=-1)), ())
    monkeypatch.setattr("deckodds.memory.resident", itertools.count(0, 1_000_000).__next__)
    with pytest.raises(LimitError, match="more than 1 MB of memory"):
        ways(meter.Meter(Control(memory_limit=1)), ())
