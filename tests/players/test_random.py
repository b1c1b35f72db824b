"""Players who pick at random, in both engines and beside best play."""

import re
from contextlib import suppress
from fractions import Fraction

import pytest

from deckodds import InputError, LimitError, Model
from tests.private import naive
from tests.private.games import game

ANN = 'ann = Player("ann", plays="random")\nhand = Pile({1: 2, 2: 1})\n'
PICKS = {
    "ann.choose([1, 1, 2])": {1: Fraction(2, 3), 2: Fraction(1, 3)},
    "ann.choose(range(1, roll(2) + 1))": {1: Fraction(3, 4), 2: Fraction(1, 4)},
    "ann.choose(hand).value": {1: Fraction(2, 3), 2: Fraction(1, 3)},
    "sum(ann.choose(subsets(hand, size=2)).value)": {2: Fraction(1, 3), 3: Fraction(2, 3)},
    "len(ann.choose(subsets(hand)))": {0: Fraction(1, 8), 1: Fraction(3, 8), 2: Fraction(3, 8), 3: Fraction(1, 8)},
    "len(ann.choose(subsets(hand, size=[0, 2])))": {0: Fraction(1, 4), 2: Fraction(3, 4)},
}


@pytest.mark.parametrize("engine", ["compiled", "plain"])
@pytest.mark.parametrize("pick", PICKS)
def test_it_is_even_among_items_cards_and_selections(pick, engine):
    result = Model(f'{ANN}ask("pick", {pick})').run(method="exact", engine=engine)

    assert result["pick"].outcomes == PICKS[pick]
    assert result.players == {"ann": {"plays": "random", "think": None}}
    assert "Not best play: ann picks at random." in str(result)


def test_the_engines_agree_on_generated_games():
    for seed in range(12):
        text = game(seed).replace("('a')", "('a', plays='random')").replace("('b')", "('b', plays='random')")
        compiled, plain = (Model(text).run(method="exact", engine=engine) for engine in ("compiled", "plain"))
        assert compiled["won"].outcomes == plain["won"].outcomes, text


@pytest.mark.parametrize("seeds", [range(16), pytest.param(range(100, 500), marks=pytest.mark.slow)], ids=str)
def test_the_best_reply_to_it_is_that_of_a_naive_solver(seeds):
    """In every other game the hands lie face down, so that a secret pick may be all that is private."""
    compared = 0
    for seed in seeds:
        text = game(seed).replace("('b')", "('b', plays='random')")
        if seed % 2 and "secret" in text:
            text = re.sub(r"(?m)^((?:mine|theirs) = .*)seen_by=.", r"\1face_down=True", text)
        with suppress(naive.TooLarge):
            expected = naive.value(text)
            assert Model(text).run(method="exact")["won"].mean == pytest.approx(expected, abs=1e-6), text
            compared += 1
    assert compared > len(seeds) / 2


@pytest.mark.parametrize(
    "pick",
    [
        "ann.choose([1, 1, 2], secret=secret)",
        "ann.choose(Pile([1, 1, 2]), secret=secret).value",
        "sum(ann.choose(subsets(Pile([1, 1, 2]), size=1), secret=secret).value)",
        "1 + (len(ann.choose(subsets(Pile([1, 2]), size=[0, 1]), secret=secret)) == 0)",
    ],
)
def test_best_play_sees_an_open_pick_and_not_a_secret_one(pick):
    text = f"""
secret = param(False)
ann, bob = Player("ann", plays="random"), Player("bob")
hit = {pick} == bob.choose([1, 2])
bob.maximize(hit)
ask("hit", hit)
"""
    assert [run["hit"].probability for run in Model(text).sweep({"secret": [False, True]})] == [1, Fraction(2, 3)]


@pytest.mark.parametrize(
    ("players", "said"),
    [
        ('Player("a", plays="well"), Player("b")', "must be"),
        ('Player("a", plays="search", think=0), Player("b")', "whole number"),
        ('Player("a", plays="search"), Player("b")', "best"),
    ],
)
def test_mistakes(players, said):
    text = f"a, b = {players}\nx = a.choose([0, 1]) + b.choose([0, 1])\na.maximize(x)\nb.minimize(x)\nask('x', x)"
    with pytest.raises(InputError, match=said):
        Model(text).run()


def test_where_best_play_is_out_of_reach_the_other_players_are_offered():
    with pytest.raises(LimitError) as raised:
        Model.example("blackjack_without_splits").run(time_limit=0.2)

    assert 'plays="search"' in str(raised.value.hint)
