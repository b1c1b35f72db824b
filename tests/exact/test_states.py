"""Chance, questions, `given` and checks."""

import itertools
from collections import Counter
from fractions import Fraction
from math import comb

import pytest

from deckodds.backends.python import tabling
from deckodds.control import Control
from deckodds.errors import InputError, Place
from deckodds.ir.build import integer, make
from deckodds.ir.expr import var
from deckodds.ir.program import Ask, Block, Program, Question, Roll, Scan
from deckodds.ir.types import INT
from deckodds.machine.hands import apart, count_hands, hands
from deckodds.machine.packing import Packing
from deckodds.meter import Meter
from deckodds.solve.states.listing import count_states
from tests.exact.known import answers, assert_known, case, mean, prepared, work


@pytest.mark.parametrize(
    "name",
    [
        "all_four_suits",
        "combo_by_turn",
        "frustration_solitaire",
        "gloomhaven_rolling_advantage",
        "hearthstone_hard_mulligan",
        "magic_collected_company",
        "magic_gold_card_duals",
        "magic_land_drops_scry",
        "pandemic_epidemic_piles",
        "rpg_fortune_deck",
        "second_ace",
        "waiting_for_a_pair",
    ],
)
def test_known_case(name):
    assert_known(name)


@pytest.mark.parametrize("name", ["blackjack_without_splits", "frustration_solitaire", "waiting_for_a_pair"])
@pytest.mark.parametrize("fewest", [1, 1000])
def test_tabling_arithmetic_changes_nothing(name, fewest, monkeypatch):
    monkeypatch.setattr(tabling, "_FEWEST", fewest)
    assert_known(name)


@pytest.mark.parametrize("copies", [(), (3,), (1, 1, 1, 1, 1), (4, 1, 2), (1, 5, 1, 1)])
def test_hands_are_those_of_the_physical_cards(copies):
    stock = apart(Packing(len(copies)).units, copies)
    cards = [unit for lot in stock for unit, n in lot.kinds() for _ in range(n)]
    for size in range(len(cards) + 1):
        expected = Counter(map(sum, itertools.combinations(cards, size)))
        assert sorted(itertools.chain(*hands(stock, size, Meter(Control())))) == sorted(expected.items())
        assert count_hands(copies, size) == len(expected)


def test_piles_of_many_kinds_hash_apart():
    pairs = list(map(sum, itertools.combinations(Packing(300).units, 2)))
    assert len(set(map(hash, pairs))) > 0.99 * len(pairs)


def test_ten_thousand_cards():
    found = answers('ask("a", Pile({"a": 4000, "b": 6000}).draw(1000).count("a"))')["a"]
    assert found[400] == Fraction(comb(4000, 400) * comb(6000, 600), comb(10_000, 1000))


def test_a_thousand_kinds():
    found = answers('ask("value", Pile(range(1000)).draw().value)')["value"]
    assert found == dict.fromkeys(range(1000), Fraction(1, 1000))


def test_a_few_cards_of_many_kinds():
    found = answers("""
        hand = (Pile(range(70)) * 2).draw(2)
        ask("q", (max(hand.value), sum(hand.value), hand.where(lambda card: card.value > 9) == hand))
    """)
    hands = Counter((b, a + b, a > 9) for a, b in itertools.combinations(sorted([*range(70)] * 2), 2))
    assert found["q"] == {hand: Fraction(ways, comb(140, 2)) for hand, ways in hands.items()}


def test_a_pile_that_outgrows_its_field():
    found = answers("""
        pile = Pile({"a": 1, "b": 1})
        for _ in range(roll(2) + 15):
            pile += pile.where("a")
        ask("b", pile.draw().name == "b")
    """)
    assert found["b"][True] == (Fraction(1, 2**16 + 1) + Fraction(1, 2**17 + 1)) / 2


def test_observing_early_keeps_a_sum_instead_of_its_terms():
    text = 'a, b, c, d, e = [roll(8) for _ in range(5)]\nask("more", a + c + e > b + d)'
    program = prepared(text)
    assert count_states(program, Control()) == count_states(program, Control(), observe=False)
    assert work(text) * 3 < work(text, observe=False)


def test_answers_are_not_carried_in_the_state():
    found = answers('for turn in range(30):\n    ask(f"{turn}", roll(6))\ngiven(roll(2) == 1)')
    assert all(mean(chances) == Fraction(7, 2) and sum(chances.values()) == 1 for chances in found.values())


def test_given_throws_out_earlier_answers():
    found = answers("""
        first = roll(3)
        if first > 1:
            ask("first", first)
        given(roll(3) <= first)
    """)
    assert found["first"] == {2: Fraction(2, 6), 3: Fraction(3, 6)}


def test_a_given_that_never_holds_is_named():
    with pytest.raises(InputError, match="never holds") as raised:
        answers('x = roll(6)\ngiven(x > 3)\ngiven(x < 3)\ngiven(x != 5)\nask("x", x)')
    assert raised.value.place.line == 3


def test_a_check_fails_only_in_a_play_that_can_happen():
    text = 'n = roll(4)\nif n <= {}:\n    ask("sum", sum(Pile([1, 2, 3]).draw(n).value))'
    assert mean(answers(text.format(3))["sum"]) == 4
    with pytest.raises(InputError, match="4") as raised:
        answers(text.format(4))
    assert raised.value.place.line == 3


def test_a_certain_flip_has_one_outcome():
    assert answers('x = roll(2)\nask("q", (x, chance(x - 1)))')["q"] == {(1, False): 0.5, (2, True): 0.5}


def test_long_runs_of_branches():
    arms = "".join(f"if x == {n}:\n    total += roll(2)\n" for n in range(120))
    assert mean(answers(f'x = roll(240)\ntotal = 0\n{arms}ask("q", total)')["q"]) == Fraction(119 * 3, 240 * 2)


def test_a_scan_is_counted_once_for_each_input():
    here, asked = Place("model.odds", 1), []
    die, result = var(INT), var(INT)

    def ways(_, inputs):
        asked.append(inputs)
        return {(0,): 1, (10,): inputs[0], (20,): 0}

    scan = Scan((result,), (make("mod", die, integer(2)),), ways, here)
    body = [Roll(die, integer(4), here), scan, Ask(0, make("add", die, result), here)]
    counted = count_states(Program((Block(body=body),), (), (Question("q", INT, here),)), Control())
    assert counted.chances == ({1: 1 / 8, 2: 1 / 4, 3: 1 / 8, 4: 1 / 4, 11: 1 / 8, 13: 1 / 8},)
    assert sorted(asked) == [(0,), (1,)]


def test_representatives_stand_for_states():
    program = prepared(case("all_four_suits"))
    met = set()

    def canonical(layout):
        packing = layout.packing
        piles = [n for n, e in enumerate(layout.exprs, 1) if e.type.sort == "pile"]

        def representative(state):
            met.add(state)
            order = sorted(range(packing.kinds), key=packing.counts(state[piles[0]]).__getitem__)
            moved = {n: packing.from_counts([packing.counts(state[n])[kind] for kind in order]) for n in piles}
            return tuple(moved.get(n, value) for n, value in enumerate(state))

        return representative if piles and len(piles) == len(layout.exprs) else None

    assert count_states(program, Control(), canonical=canonical) == count_states(program, Control())
    assert met


def test_tabling_by_a_second_pile_changes_no_answer(monkeypatch):
    text = """
        deck, row = Pile({n: 3 for n in range(1, 6)}), Pile()
        while sum(row.value) * len(row) < 20 and len(deck) > 6:
            card = deck.draw()
            if card in row:
                row -= card
            else:
                row += card
        ask("row", (row, len(deck)))
    """
    plain = answers(text)
    monkeypatch.setattr("deckodds.backends.python.stepper._MANY_STATES", 0)
    assert answers(text) == plain
