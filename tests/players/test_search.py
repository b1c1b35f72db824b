"""A searching player comes near best play, and never does better, as one who peeked would."""

import json
from fractions import Fraction

import pytest

from deckodds import InputError, Model
from tests.private.games import game
from tests.test_cases import CASES


def case(name):
    return Model.from_file(CASES / "balance" / f"{name}.odds")


def is_near(answer, truth):
    """Within four standard errors."""
    low, high = answer.interval
    return abs((low + high) / 2 - truth) <= high - low


def test_a_ladder_of_skill():
    text = case("skill_at_stopping").text.replace("plays=plays", "plays=plays, think=think")
    points = [{"plays": "random"}, {"plays": "search", "think": 8}, {"plays": "search"}, {"plays": "best"}]
    ladder = Model("think = param(1000)\n" + text).sweep(points, trials=1500, seed=1)
    none, little, usual, best = (run["winnings"].mean for run in ladder)

    assert (none, best) == (0, Fraction(47, 42))
    assert 0.1 < little < usual - 0.1 and 0.9 * best < usual < best + 0.1
    assert "Not best play in every run: you picks at random or looks ahead." in str(ladder)


def test_a_face_down_card_is_not_seen(cli):
    path = CASES / "balance" / "search_cannot_peek.odds"
    (run,) = json.loads(cli("run", path, "--trials", 3000, "--seed", 1, "--format", "json").out)["runs"]

    assert run["answers"][0]["probability"] == pytest.approx(1 / 3, abs=0.035)
    assert (run["method"], run["players"]) == ("simulate", {"you": {"plays": "search", "think": 300}})


def test_the_seed_decides_all_on_any_number_of_cores():
    model = case("skill_at_stopping")
    one, two, other = (model.run({"plays": "search"}, trials=200, seed=s, jobs=n) for s, n in ((4, 1), (4, 2), (5, 2)))

    assert one["winnings"] == two["winnings"] != other["winnings"]


def test_each_of_three_players_follows_their_own_goal():
    text = """
players = [Player(name, plays="search", think=200) for name in ["a", "b", "c"]]
pot = Pile([1, 2, 5, 9])
for player in players:
    card = player.choose(pot)
    pot.take(card)
    player.maximize(card.value)
ask("left", sum(pot.value))
"""
    assert Model(text).run(trials=50, seed=1)["left"].outcomes == {1: 1}


def test_two_searchers_do_not_see_each_other_s_secret_picks():
    text = """
ann, bob = Player("ann", plays="search", think=50), Player("bob", plays="search", think=50)
card = Pile([1, 2, 3, 4]).draw(seen_by=ann).value
hidden = ann.choose([card, card % 4 + 1], secret=True)
hit = bob.choose([1, 2, 3, 4]) == hidden
ann.minimize(hit)
bob.maximize(hit)
ask("hit", hit)
"""
    assert is_near(Model(text).run(trials=3000, seed=1)["hit"], 1 / 4)


@pytest.mark.parametrize("plays", ["random", "search"])
def test_a_hand_that_chance_alone_would_never_deal_is_pieced_together(plays):
    """Ann shows five of her six cards, and Bob names the last. One deal in 96,000 has those five in her hand."""
    text = f"""
ann, bob = Player("ann", plays="{plays}", think=1), Player("bob", plays="search", think=400)
hand, shown = Pile(range(1, 40)).draw(6, seen_by=ann), Pile()
for _ in range(5):
    shown += hand.take(ann.choose(hand))
named = bob.choose(range(1, 40))
ann.maximize(0)
bob.maximize(named in hand.value)
ask("right", named in hand.value)
ask("already shown", named in shown.value)
"""
    result = Model(text).run(trials=200, seed=1)

    assert is_near(result["right"], 1 / 34) and result["right"].probability < 0.08
    assert result["already shown"].probability < 0.02


@pytest.mark.parametrize(
    "seeds", [range(3), *(pytest.param(range(n, n + 50), marks=pytest.mark.slow) for n in (100, 150))], ids=str
)
def test_against_a_random_player_it_gets_what_best_play_gets(seeds):
    for seed in seeds:
        text = game(seed).replace("('a')", "('a', plays=plays, think=300)").replace("('b')", "('b', plays='random')")
        model = Model("plays = param('best')\n" + text)
        best = model.run(method="exact")["won"].mean
        low, high = model.run({"plays": "search"}, "simulate", trials=1500, seed=seed)["won"].interval
        assert best - 0.1 - (high - low) < (low + high) / 2 < best + (high - low), text


@pytest.mark.parametrize("options", [{"method": "exact"}, {"engine": "plain"}])
def test_it_is_only_simulated_natively(options):
    with pytest.raises(InputError, match="search"):
        case("search_cannot_peek").run(**options)
