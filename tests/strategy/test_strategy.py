"""The first decision, the strategy table and its charts."""

import csv
import io
import json
import math
import random
import statistics
from fractions import Fraction as F

import pytest

from deckodds import InputError, Model, examples
from deckodds.backends.interpreter import Walk
from deckodds.explain.play.dealer import outcome
from deckodds.ir.naming import kind_names, named
from deckodds.ir.program import Choose, Draw, Flip, Goal, Roll
from deckodds.language import parse
from deckodds.render.as_json import plain

SMALL_SHOE = {"counts": [2, 0, 0, 0, 2, 2, 0, 1, 1, 5]}
SMALLER = {"blackjack_without_splits": SMALL_SHOE, "blackjack_hole_card": SMALL_SHOE, "piglet_coin_duel": {"goal": 3}}
SMALLER |= {"red_black_stopping": {"red": 6, "black": 6}, "pig": {"goal": 8}}
TEXTS = {name: Model.example(name).text for name in examples.names()}
WITH_CHOICES = [name for name, text in TEXTS.items() if ".choose(" in text and "seen_by" not in text]
WITH_CHOICES = [name for name in WITH_CHOICES if name not in ("market_day", "yahtzee")]


def play_by_table(program, table, dice):
    """One play in which each player looks up what they know in the exported table. Gives each player's goal."""
    walk, names, goals = Walk(program), kind_names(program.kinds), {}
    for step in walk.statements:
        if isinstance(step, Draw | Roll | Flip):
            walk.settle(step, outcome(step, walk, dice))
        elif isinstance(step, Goal):
            goals[program.players[step.player]] = walk[step.value]
        elif isinstance(step, Choose):
            values = zip(step.names, step.knows, strict=True)
            known = {name: plain(named(walk[e], e.type, names, counts=True)) for name, e in values}
            rows = table[program.players[step.player], step.place.line]
            found = [row for row in rows if all(known.get(name) == value for name, value in row["knows"].items())]
            assert len({json.dumps(row["options"]) for row in found}) == 1
            options = found[0]["options"]
            (at,) = dice.choices(range(len(options)), [option["share"] for option in options])
            cards = options[at]["value"]
            if step.how == "subset":
                at = tuple(sorted({(names.index(card), cards.count(card)) for card in cards}))
            walk.settle(step, names.index(cards) if step.how == "card" else at)
    return goals


@pytest.mark.parametrize("name", WITH_CHOICES)
def test_the_exported_strategy_earns_its_stated_value(cli, name):
    model, params = Model.example(name), SMALLER.get(name, {})
    settings = [word for key, value in params.items() for word in ("--set", f"{key}={json.dumps(value)}")]
    (run,) = json.loads(cli("run", f"example:{name}", "--strategy", "--format", "json", *settings).out)["runs"]
    table = {}
    for row in run["strategy"]:
        table.setdefault((row["player"], row["line"]), []).append(row)
    program, dice = parse(model.text).compile(params, purpose="strategy").program, random.Random(1)
    goals = [float(*{*play_by_table(program, table, dice).values()}) for _ in range(600)]
    goal = run["answers"][-1]  # every example asks for its goal last
    stated = goal["mean"] if "mean" in goal else goal["probability"]
    assert abs(statistics.fmean(goals) - stated) < 4 * statistics.stdev(goals) / math.sqrt(len(goals))


def test_the_first_decision_of_match_the_dealer():
    result = Model.example("match_the_dealer").run()
    first = result.first_decision
    keep, zero, six, both = first.options
    assert (first.player, first.best, result.seen) == ("dealer", keep, (13,))
    assert [option.value for option in first.options] == [(), ("0",), ("6",), ("0", "6")]
    assert keep.worth == F(107, 2301)
    assert 0 < zero.cost < F(1, 50)
    assert min(six.cost, both.cost) > F(2, 5)


def test_a_first_decision_after_chance_is_an_average():
    text = "me = Player('me')\nn = roll(4)\nif me.choose(['keep', 'roll']) == 'roll':\n    n = roll(4)\n"
    first = Model(text + "me.maximize(n)\nask('n', n)").run().first_decision
    assert first.situations == 4
    assert [(o.worth, o.cost, o.share) for o in first.options] == [(F(5, 2), F(1, 2), F(1, 2))] * 2


def test_every_result_with_choices_says_what_was_seen(cli):
    assert "Those on line 6 were face down" in cli("run", "example:monty_hall").out
    face_up = Model.example("monty_hall").text.replace("face_down=True", "")
    said = cli("run", "model.odds", model=face_up).out
    assert "saw the cards drawn on line 6" in said
    assert "face_down=True" in said


def test_hidden_values_are_believed_not_known():
    (decision,) = Model.example("monty_hall").strategy()
    assert "prize" not in decision.knows
    assert decision.believes["prize"] == (("goat", F(2, 3)), ("car", F(1, 3)))


def test_the_hole_card_changes_nothing():
    values = [
        Model.example(f"blackjack_{how}").run(SMALL_SHOE)["result"].mean for how in ("hole_card", "without_splits")
    ]
    assert values[0] == values[1]


@pytest.mark.slow
def test_the_hole_card_changes_nothing_in_a_whole_deck():
    assert Model.example("blackjack_hole_card").run()["result"].mean == F(-8156063521025297, 2445657885231561000)


def test_stopping_reads_as_a_boundary():
    lines = [line.split() for line in str(Model.example("red_black_stopping").strategy()).splitlines()]
    assert ["winnings", "stop", "draw"] in lines
    assert ["2", "1", "to", "3", "4", "to", "24"] in lines  # two ahead, stop with up to three red cards left


@pytest.mark.parametrize("how", ["hole_card", "without_splits"])
def test_blackjack_reads_as_a_chart(how):
    shown = str(Model.example(f"blackjack_{how}").strategy({"counts": [2, 0, 1, 0, 2, 2, 0, 1, 1, 6]}))
    assert "Across:" in shown
    assert "commonest" not in shown


def test_csv_has_a_row_for_each_option(cli):
    said = cli(
        "run", "example:red_black_stopping", "--set", "red=1,2", "--set", "black=1", "--strategy", "--format", "csv"
    )
    rows = list(csv.DictReader(io.StringIO(said.out)))
    first = [(row["option"], row["exact_worth"], row["share"]) for row in rows[:2]]
    assert first == [("stop", "0", "0"), ("draw", "1/2", "1")]
    assert {row["param red"] for row in rows} == {"1", "2"}


def test_a_model_without_choices_has_no_strategy():
    with pytest.raises(InputError, match="nobody chooses"):
        Model.example("same_hand").strategy()
