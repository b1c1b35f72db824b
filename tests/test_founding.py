"""The three problems that the project started from."""

import json
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest

from deckodds import CardDrawOpponent, InputError, Model

CONTEST = json.loads((Path(__file__).parent / "cases" / "match_the_dealer.json").read_text("utf-8"))


def test_the_contest_signature_gives_the_known_answers():
    assert len(CONTEST) == 27
    for row in CONTEST[:6]:
        given = row["set"]
        chance = CardDrawOpponent().winningChance(given["counts"], given["your_cards"], given["dealer_cards"])
        assert type(chance) is float
        assert chance == float(Fraction(row["answers"]["you win"]))


@pytest.mark.parametrize(
    ("deck", "player", "says"),
    [([1, 2], [0, 0], "four cards"), ([], [0, 0], "four cards"), ([9, -1], [0, 0], "-1"), ([9], [0], "two cards")],
)
def test_the_contest_signature_refuses(deck, player, says):
    with pytest.raises(InputError, match=says):
        CardDrawOpponent().winningChance(deck, player, [1, 1])


def test_two_pocket_pairs_by_listing_every_deal():
    """3/833 would follow if 75 pairs were left after one is dealt. There are 73."""
    hands = [({a, b}, a // 4 == b // 4) for a, b in combinations(range(52), 2)]
    deals = both = 0
    for first, first_is_pair in hands:
        left = [is_pair for second, is_pair in hands if first.isdisjoint(second)]
        deals += len(left)
        if first_is_pair:
            assert sum(left) == 73
            both += sum(left)

    assert (both, deals) == (78 * 73, 1326 * 1225)
    assert Fraction(both, deals) == Fraction(73, 20825) != Fraction(78 * 75, deals) == Fraction(3, 833)
    result = Model.example("pocket_pairs").run()
    assert result["the first player holds a pair"].probability == Fraction(1, 17)
    assert result["every player holds a pair"].probability == Fraction(both, deals)


def test_same_hand_by_listing_every_deal():
    def deals(cards):
        if not cards:
            yield []
        for other in cards[1:]:
            for rest in deals([card for card in cards[1:] if card != other]):
                yield [(cards[0] // 2, other // 2), *rest]

    shared = [len(set(hands)) < 5 for hands in deals(list(range(10)))]

    assert Fraction(sum(shared), len(shared)) == Fraction(16, 63)
    assert Model.example("same_hand").run()["two players hold the same hand"].probability == Fraction(16, 63)


def test_same_hand_simulated():
    result = Model.example("same_hand").run(method="simulate", trials=1_000_000, seed=1)

    assert result["two players hold the same hand"].probability == pytest.approx(16 / 63, abs=0.002)
