"""Alternatives, like cards, seen cards, mulligans and comparisons, against every hand listed and known counts."""

import json
from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb

import pytest

from deckodds import Model

CARDS = [("Lamp", 1, "red")] * 2 + [("Genie", 2, "red")] * 2 + [("Salt and Pepper", 3, "blue"), ("Or (not)", 5, "blue")]
CARDS += [("Rat", 4, "green")] * 3
SHEET = "name,qty,cost,hue\n" + "".join(f"{c[0]},{n},{c[1]},{c[2]}\n" for c, n in Counter(CARDS).items())


@pytest.fixture
def chance(cli, tmp_path):
    """The first answer, which the model that is shown must give too."""
    (tmp_path / "d.csv").write_text(SHEET)

    def chance(cards, *words, deck=tmp_path / "d.csv"):
        done = cli("draw", cards, "--deck", deck, *words, "--format", "json")
        assert done.status == 0, done.err
        found = Fraction(json.loads(done.out)["runs"][0]["answers"][0]["exact"])
        assert (
            Model(cli("draw", cards, "--deck", deck, *words, "--show-model").out).run().answers[0].probability == found
        )
        return found

    return chance


def share(holds, cards=CARDS, size=3):
    hands = list(combinations(cards, size))
    return Fraction(sum(bool(holds(*map(list, zip(*hand, strict=True)))) for hand in hands), len(hands))


def most(items):
    return max(Counter(items).values())


@pytest.mark.parametrize(
    ("want", "holds"),
    [
        ("(Lamp and Genie) or Rat>=2", lambda n, c, h: ("Lamp" in n and "Genie" in n) or n.count("Rat") >= 2),
        ("Lamp OR Genie and not Rat", lambda n, c, h: "Lamp" in n or ("Genie" in n and "Rat" not in n)),
        ("not (Lamp or hue:blue=1)", lambda n, c, h: "Lamp" not in n and h.count("blue") != 1),
        ("not not(Lamp)", lambda n, c, h: "Lamp" in n),
        ("Salt and Pepper and Or (not)", lambda n, c, h: h.count("blue") == 2),
        ("(Or (not)) or (Lamp|Genie)>=2", lambda n, c, h: "Or (not)" in n or h.count("red") >= 2),
        ("same:name", lambda n, c, h: most(n) >= 2),
        ("same:hue=3 or Lamp=2", lambda n, c, h: most(h) == 3 or n.count("Lamp") == 2),
        ("run:cost>=3", lambda n, c, h: sorted(c) == [*range(min(c), min(c) + 3)]),
        ("cost:2-3>=2", lambda n, c, h: sum(2 <= cost <= 3 for cost in c) >= 2),
        ("cost<=1", lambda n, c, h: 1 in c),
        ("(cost>3)=0", lambda n, c, h: max(c) <= 3),
        ("cheap=2", lambda n, c, h: sum(cost in (1, 2, 4) for cost in c) == 2),
    ],
)
def test_a_want_has_the_chance_that_listing_gives(chance, want, holds):
    assert chance(3, "--want", want, "--group", "cheap = cost<=2 | rat") == share(holds)


def test_what_a_deck_calls_a_card_comes_before_any_new_reading(chance, tmp_path):
    (deck := tmp_path / "odd.csv").write_text("name,qty,cost,same\ncost,2,9,name\nnot cost,1,1,\nx,7,1,\n")
    chances = [chance(1, "--want", want, deck=deck) for want in ("cost>=1", "not cost", "same:name")]
    assert chances == [Fraction(2, 10), Fraction(1, 10), Fraction(2, 10)]


@pytest.mark.parametrize(
    ("want", "hands"),
    [
        ("poker:full house", 3744),
        ("poker:flush or better", 5108 + 3744 + 624 + 40),
        ("not poker:pair+", 1302540),
        ("same:suit>=5", 4 * comb(13, 5)),
        ("run:rank>=5", 9 * 4**5),
        ("aces=4", 48),
    ],
)
def test_five_playing_cards_have_their_known_counts(chance, want, hands):
    assert chance(5, "--want", want, deck="standard") == Fraction(hands, comb(52, 5))


def test_seen_cards_leave_the_deck(chance):
    left = CARDS[1:-2]
    found = chance(3, "--want", "Lamp and Rat", "--without", "2 rat", "--without", "Lamp")
    assert found == share(lambda n, c, h: "Lamp" in n and "Rat" in n, left)
    assert chance(1, "--without", "3 A", deck="5 B, 4 A") == Fraction(5, 6)


def test_a_mulligan_redraws_the_opening_hand_and_then_draws_on(chance):
    kept, wins = Counter(), Counter()
    for hand in combinations(range(len(CARDS)), 2):
        for more in set(range(len(CARDS))) - set(hand):
            keeps = any(CARDS[n][0] == "Lamp" for n in hand)
            kept[keeps] += 1
            wins[keeps] += any(CARDS[n][0] == "Genie" for n in (*hand, more))
    thrown, total = Fraction(kept[False], kept.total()), kept.total()
    expected = (1 + thrown) * Fraction(wins[True], total) + thrown**2 * Fraction(wins.total(), total)
    assert chance(3, "--want", "Genie", "--mulligans", 2, "--keep", "Lamp", "--opening", 2) == expected
    assert chance(3, "--want", "Rat", "--mulligans", 1) == 1 - share(lambda n, c, h: "Rat" not in n) ** 2


def test_decks_are_compared_in_one_table_and_chart(cli, tmp_path):
    words = "draw", "1..2", "--deck", "1 A, 3 B", "--compare", "2 A, 2 B", "--compare", "4 B", "--want", "A"
    data = json.loads(cli(*words, "--format", "json").out)
    assert [(each["deck"], each["exact"]) for each in data["differences"]] == [
        *[("2 A, 2 B", "1/4"), ("2 A, 2 B", "1/3"), ("4 B", "-1/4"), ("4 B", "-1/2")]
    ]
    done = cli(*words, "--plot", tmp_path / "p.svg")
    assert "A>=1 1 25.0000% 50.0000% +25.0000 0% -25.0000" in " ".join(done.out.split())
    assert "4 B: no card" in done.err and "2 A, 2 B" in (tmp_path / "p.svg").read_text()
    simulated = json.loads(cli(*words, "--method", "simulate", "--trials", 1000, "--seed", 1, "--format", "json").out)
    assert all(each["exact"] is None and each["error"] > 0 for each in simulated["differences"])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--want", "(AS and KS"], "does not close"),
        (["--want", "AS) or KS"], "cannot go on with ') or KS'"),
        (["--want", "AS and"], "lacks a name"),
        (["--want", "AS or Zed>=2"], "is 'Zed'"),
        (["--want", "(" * 200], "at most 100 brackets"),
        (["--want", "same:rnak"], 'did you mean "rank"'),
        (["--want", "run:suit"], "whole numbers"),
        (["--want", "poker:flosh"], 'did you mean "flush"'),
        (["--want", "poker:flush>=2"], "takes no count"),
        (["--want", "poker:flush", "--mulligans", 1, "--opening", 3], "5 to 7 cards, not of 3"),
        (["--want", "poker:flush", "--deck", "9 A"], "needs the 52 playing cards"),
        (["--without", "2 AS"], "the deck holds 1"),
        (["--without", "aces"], "4 different cards"),
        (["--without", "AS, Zed"], "'Zed' is not in the deck"),
        (["--without", "1.5 AS"], "not a whole number"),
        (["--keep", "AS"], "need --mulligans"),
        (["--want", "AS", "--mulligans", 1, "--opening", 6], "more than the 5"),
        (["--compare", "9 A"], "needs a --want"),
        (["--want", "suit:hearts", "--compare", "9 A"], "9 A: no card has the attribute 'suit'"),
        (["--want", "AS", "--compare", "1 AS, 1 B"], "1 AS, 1 B: cannot draw 5"),
        (["--group", "lands"], "not NAME=CARDS"),
    ],
)
def test_a_mistake_is_named(cli, words, cause):
    done = cli("draw", 5, "--deck", "standard", *words)
    assert done.status == 2 and cause in done.err
