"""`deckodds play`"""

import pytest

from deckodds import InputError, LimitError, Model, examples

SLOW_TO_SOLVE = {name: {"counts": [2, 0, 0, 0, 2, 2, 0, 1, 1, 5]} for name in examples.names() if "blackjack" in name}
SLOW_TO_SOLVE |= {"piglet_coin_duel": {"goal": 3}, "pig": {"goal": 8}, "yahtzee": {"boxes": [12]}}


@pytest.mark.parametrize("name", examples.names())
def test_every_example_can_be_played(name):
    model, params = Model.example(name), SLOW_TO_SOLVE.get(name)
    play = model.play(params, seed=3)
    assert play.steps == model.play(params, seed=3).steps
    assert all(step.source == model.text.splitlines()[step.line - 1].strip() for step in play.steps)
    assert all(any(label in step.happens for step in play.steps) for label in play.answers)


def test_the_cards_are_real_and_fit_the_answer():
    play = Model.example("pocket_pairs").play(seed=1, where="every player holds a pair")
    hands = [step.happens.removeprefix("draws ").split(", ") for step in play.steps if step.happens.startswith("draws")]
    assert [first[0] == second[0] for first, second in hands] == [True, True]
    assert len({card for hand in hands for card in hand}) == 4


def test_a_choice_among_alike_cards_names_a_real_one():
    text = "hand = standard().draw(3)\nme = Player('me')\ncard = me.choose(hand)\nme.maximize(card.rank)\n"
    model = Model(text + "ask('best', card.rank == max(hand.rank))")
    for seed in range(5):
        play = model.play(seed=seed)
        chosen = next(step.happens for step in play.steps if step.happens.startswith("me: ")).split()[1]
        assert play.answers == {"best": True}
        assert chosen in play.steps[0].happens


def test_players_do_not_act_on_what_is_face_down():
    plays = [Model.example("monty_hall").play(seed=seed).answers for seed in range(12)]
    assert all(answers["you switch"] for answers in plays)
    assert {answers["you win the car"] for answers in plays} == {True, False}


def test_where_takes_a_value(cli):
    assert '"hand": two pair' in cli("play", "example:poker_hands", "--where", "hand=Two Pair").out


def test_where_needs_a_question_that_can_hold(monkeypatch):
    model = Model("n = roll(6)\nask('seven', n == 7)\nask('n', n)")
    with pytest.raises(InputError, match="labels are"):
        model.play(where="sevn")
    with pytest.raises(InputError, match="n=VALUE"):
        model.play(where="n")
    monkeypatch.setattr("deckodds.explain.play.story.MOST_EVENTS", 1000)
    with pytest.raises(LimitError, match="has seven"):
        model.play(where="seven")


def test_an_endless_play_is_reported():
    with pytest.raises(LimitError, match="still going"):
        Model("while roll(2) > 0:\n    pass\nask('q', 1)").play()
