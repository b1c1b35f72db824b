"""The known answers in cases/private/, what is said of them, and what is refused."""

import csv
import json
import pickle
from fractions import Fraction
from pathlib import Path

import pytest

from deckodds import InputError, LimitError, Model, optimize

CASES = Path(__file__).parent.parent / "cases" / "private"
QUICK_ROWS = {"goofspiel": 3, "holdem_river": 0, "kuhn_poker": 3, "leduc_holdem": 1, "liars_dice": 3}
ROWS = [
    pytest.param(path, row, id=f"{path.stem}-{n}", marks=[pytest.mark.slow] * (n >= QUICK_ROWS.get(path.stem, 99)))
    for path in sorted(CASES.glob("*.odds"))
    for n, row in enumerate(json.loads(path.with_suffix(".json").read_text("utf-8")))
]
TWO = 'a, b = Player("a"), Player("b")\n'
OPPOSED = 'a.maximize(won)\nb.minimize(won)\nask("won", won)\n'
BACCARAT = """
punter, banker = Player("punter"), Player("banker")
mine, theirs = roll(3, seen_by=punter), roll(3, seen_by=banker)
if DRAWS:
    mine = roll(3)
if banker.choose([False, True]):
    theirs = roll(3)
punter.maximize(mine > theirs)
banker.minimize(mine > theirs)
ask("won", mine > theirs)
"""


def case(name):
    return Model.from_file(CASES / f"{name}.odds")


@pytest.mark.parametrize(("path", "row"), ROWS)
def test_known_answers(path, row):
    result = Model.from_file(path).run(row["set"], row.get("method", "exact"), precision=row.get("precision"))

    for label, known in row["answers"].items():
        answer = result[label]
        if "about" in known:
            low, high = answer.interval
            assert low - known["within"] <= known["about"] <= high + known["within"]
            assert max(high - answer.mean, answer.mean - low) <= row["precision"]
        elif "mean" in known:
            assert answer.mean == Fraction(known["mean"])
        else:
            assert answer.probability == Fraction(known)


def test_only_what_follows_the_goal_is_the_same_in_every_equilibrium():
    text = case("kuhn_poker").text + 'ask("pot", 3 - 2 * won)\naverage("mean", won)\nask("ahead", won > 0)\n'
    result = Model(text).run()

    assert [answer.in_one_equilibrium for answer in result.answers] == [False, False, False, True]
    assert (result["pot"].mean, result["mean"].mean) == (Fraction(28, 9), Fraction(-1, 18))
    assert (result.seen_by, result.exploitability) == ({"first": (7,), "second": (7,)}, 0)
    assert '"ahead"' in str(result).partition("in one equilibrium")[2]


def test_a_plot_and_a_ranking_mark_what_is_in_one_equilibrium():
    model, mark = case("le_her"), 'in one equilibrium: "Paul changes a seven"'
    texts = model.run({"king": 8}).plot().findobj(lambda part: hasattr(part, "get_text"))

    assert mark in " ".join(" ".join(text.get_text() for text in texts).split())
    assert mark in " ".join(str(optimize(model, {"king": [7, 8]}, maximize="Paul wins", jobs=1)).split())


def test_a_numeric_solve_bounds_only_the_goal():
    model = Model(case("liars_dice").text + 'ask("first bid", bidder == 0)\n')
    result = model.run({"sides": 5, "wild": False}, "numeric", precision=0.01)

    answer, (low, high) = result["the first player wins"], result["the first player wins"].interval
    assert answer.mean - 0.01 <= low <= -3 / 25 <= high <= answer.mean + 0.01
    assert result.exploitability == pytest.approx((high - low) / 2)
    assert "Exploitability" in str(result) and "have no bounds" in str(result)
    assert "first decision in" not in str(result)
    assert repr(result["first bid"]).endswith("(near an equilibrium)>")


def test_the_strategy_is_waldegrave_s():
    strategy = pickle.loads(pickle.dumps(case("le_her").strategy()))
    at = {(d.player, *d.knows["in private"], *d.knows["play so far"]): d for d in strategy}

    assert len(at) == len(strategy)
    assert [option.share for option in at["Paul", "7"].options] == [Fraction(5, 8), Fraction(3, 8)]
    assert [option.share for option in at["Pierre", "8", "Paul: keep"].options] == [Fraction(3, 8), Fraction(5, 8)]
    assert at["Paul", "7"].options[0].worth == at["Paul", "7"].options[1].worth
    assert sum(d.frequency * d.best.worth for d in strategy if d.player == "Paul") == Fraction(11327, 22100)
    assert all(not option.cost for d in strategy for option in d.options if option.share and d.frequency)


def test_play_is_sensible_where_the_equilibrium_never_leads():
    """Betting never pays, so the second player never meets a bet, and is then to take the free chip."""
    text = (
        TWO
        + """
card = roll(2, seen_by=b)
won = 0
if a.choose(["check", "bet"]) == "bet":
    won = -5 - (b.choose([1, 2]) == card) + a.choose([0, 1])
"""
        + OPPOSED
    )
    unreached = [d for d in Model(text).strategy() if not d.frequency]

    assert [d.best.value for d in unreached if d.player == "b"] == [1, 2]
    assert {d.best.value for d in unreached if d.player == "a"} == {1}


def test_the_strategy_in_every_format(cli):
    table, rows, fields = (
        cli("run", "example:kuhn_poker", "--strategy", "--format", format).out for format in ("table", "csv", "json")
    )
    rows, (run,) = list(csv.DictReader(rows.splitlines())), json.loads(fields)["runs"]

    assert "Strategy: second, after first: bet" in table and "███" in table
    (call,) = [r for r in rows if (r["knows in private"], r["option"], r["player"]) == ("2", "call", "second")]
    assert (call["knows play so far"], float(call["share"])) == ("first: bet", pytest.approx(1 / 3))
    assert (len(run["strategy"]), run["exploitability"], run["answers"][0]["in_one_equilibrium"]) == (12, 0, False)


def test_a_sample_play_tells_what_each_player_knows():
    told = [step.happens for step in case("kuhn_poker").play(seed=1).steps]
    mine, theirs = (line.removeprefix("draws ").split(", seen by ") for line in told[:2])
    first, second = [line for line in told if "takes" in line][:2]

    assert (mine[1], theirs[1]) == ("first", "second")
    assert f"(in private: {mine[0]};" in first and f"(in private: {theirs[0]}; play so far: first: " in second


def test_being_asked_gives_a_card_away():
    leaking, cured = (
        Model(BACCARAT.replace("DRAWS", draws)).run()
        for draws in (
            "mine == 2 and punter.choose([False, True])",
            "punter.choose([False, True] if mine == 2 else [False])",
        )
    )

    (warning,) = leaking.warnings
    assert ":4:" in warning and "banker sees whether punter is asked to choose" in warning and "list of one" in warning
    assert cured.warnings == ()
    assert leaking["won"].probability < cured["won"].probability


@pytest.mark.parametrize(
    ("text", "said", "line"),
    [
        ("won = a.choose([0, 1], secret=True) + b.choose([0, 1])\n" + OPPOSED.replace("mini", "maxi"), "constant", 4),
        (
            'c = Player("c")\nwon = a.choose([0, 1], secret=True) + b.choose([0, 1]) + c.choose([0, 1])\n'
            + "c.maximize(1)\n"
            + OPPOSED,
            "c is a third",
            3,
        ),
        (
            "while roll(2, seen_by=a) == 1:\n    b.choose([0, 1])\nwon = a.choose([0, 1])\n" + OPPOSED,
            "without bound",
            2,
        ),
        (
            "won = 0\nwhile roll(2, seen_by=a) == 1:\n    won += b.choose([1])\nwon += a.choose([0, 1])\n" + OPPOSED,
            "give every loop a bound",
            3,
        ),
        (
            "won = 0\nfor _ in range(30):\n    won += a.choose([0, 1], secret=True) == b.choose([0, 1])\n" + OPPOSED,
            "too large",
            None,
        ),
    ],
)
def test_what_cannot_be_solved_is_refused_with_the_cause(text, said, line):
    with pytest.raises(LimitError, match=said) as raised:
        Model(TWO + text).run(time_limit=60)
    assert raised.value.hint
    assert (raised.value.place and raised.value.place.line) == line


@pytest.mark.parametrize("chooses", ["won = a.choose([0, 1]) + b.choose([0])\n", "won = 0\n"])
@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("standard().draw(seen_by=[])", "names nobody"),
        ("standard().draw(seen_by=a, face_down=True)", "both"),
        ("roll(6, seen_by='a')", "a player"),
        ("standard().deal(hands=3, size=1, seen_by=[a, b])", "an entry for each"),
    ],
)
def test_wrong_viewers(text, said, chooses):
    with pytest.raises(InputError, match=said) as raised:
        Model(f"{TWO}{text}\n{chooses}{OPPOSED}").run()
    assert raised.value.place.line == 2


@pytest.mark.parametrize("line", ["for card in hand:\n    pass", "x, y = hand", "cards = list(hand + Pile([9]))"])
def test_going_through_a_private_hand_is_refused(line):
    text = f"{TWO}hand = Pile([1, 2, 3]).draw(2, seen_by=a)\n{line}\nwon = b.choose([1, 2]) in hand\n{OPPOSED}"
    with pytest.raises(InputError, match="face up") as raised:
        Model(text).run()
    assert (raised.value.place.line, "sorted" in raised.value.hint) == (3, True)


@pytest.mark.parametrize("engine", ["compiled", "plain"])
def test_where_nobody_chooses_it_makes_no_difference_who_sees(engine):
    text = (
        TWO
        + "x, y = Pile([1, 2, 3]).deal(2, 1, seen_by=[a, b])\nreveal(x, to=b)\n"
        + 'ask("q", 1 in x or chance(0.5, seen_by=a))'
    )
    result = Model(text).run(engine=engine)

    assert (result["q"].probability, result.seen_by) == (Fraction(2, 3), None)
