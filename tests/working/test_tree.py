"""`--tree` and `--outcomes`."""

import json
import re
import shutil
import subprocess
from fractions import Fraction
from html import unescape
from pathlib import Path

import pytest

from deckodds import Model
from deckodds.control import Control
from deckodds.explain.working.tree import MOST_NODES, grow

NAMES = ['a"b\\N', "<b>x</b>&amp;", "`$x$` #1; |end"]
AWKWARD = f"ask('\"]-->x[', Pile({NAMES!r}).draw().name)"


def tree_of(name):
    return grow(Model.example(name)._program({}), Control())


def test_alike_hands_are_one_branch():
    tree = tree_of("pocket_pairs")

    assert [node.edge[1] for node in tree.nodes if node.parent == 0] == ["1/17", "16/17"]
    assert sum(node.chance for node in tree.nodes if node.answers.get(1)) == Fraction(73, 20825)
    assert tree.notes[0] == "Every play is shown."


def test_a_player_does_not_see_a_face_down_card():
    tree = tree_of("monty_hall")

    assert tree.nodes[0].kind == "face down" and tree.same_sight == [[1, 2]]
    assert [node.edge for node in tree.nodes if node.best] == [("True", "best: goal 2/3")] * 2


def test_what_is_revealed_tells_situations_apart():
    model = Model.example("monty_hall").text.replace("you = Player", "reveal(prize.name)\nyou = Player")
    tree = grow(Model(model)._program({}), Control())

    assert not tree.same_sight and {node.edge[0] for node in tree.nodes if node.best} == {"True", "False"}


@pytest.mark.parametrize("name", ["all_four_suits", "poker_hands", "pokemon_prizes", "match_the_dealer"])
def test_a_large_tree_is_cut_and_says_so(name):
    tree = tree_of(name)

    assert len(tree.nodes) <= MOST_NODES and f"Cut at {MOST_NODES} nodes" in tree.notes[0]
    assert sum(node.chance for node in tree.nodes if node.kind in ("end", "cut")) == 1


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_shows_users_text_as_it_is(cli):
    assert cli("run", "model.odds", "--tree", "tree.gv", model=AWKWARD).status == 0
    svg = subprocess.run(["dot", "-Tsvg", "tree.gv"], capture_output=True, text=True, check=True).stdout

    assert {f'"]-->x[: {name}' for name in NAMES} <= set(map(unescape, re.findall(r">([^<]+)</text>", svg)))


def test_mermaid_labels_hold_no_markup(cli):
    cli("run", "model.odds", "--tree", "tree.md", model=AWKWARD)
    written = Path("tree.md").read_text("utf-8")
    labels = [line for label in re.findall(r'"([^"]*)"', written) for line in label.split("<br/>")]

    assert written.startswith("```mermaid\nflowchart LR\n") and written.count("`") == 6
    assert all(re.fullmatch(r"([\w ,/]|#\d+;)+", label) for label in labels)
    assert {f"[{name}]" for name in NAMES} <= {re.sub(r"#(\d+);", lambda m: chr(int(m[1])), it) for it in labels}


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["--tree", "tree.png"], "end its name with .dot"),
        (["--tree", "nowhere/tree.dot"], "there is no folder"),
        (["--tree", "tree.dot", "--set", "pairs=2,3"], "not a sweep"),
        (["--outcomes", "--set", "pairs=2,3"], "not a sweep"),
        (["--outcomes", "--strategy", "--format", "csv"], "one at a time"),
    ],
)
def test_bad_options_are_refused(cli, words, complaint):
    status, _, err = cli("run", "example:same_hand", *words)

    assert status == 2 and complaint in err


def test_a_failed_run_leaves_the_old_tree(cli):
    Path("tree.dot").write_text("old")

    assert cli("run", "model.odds", "--tree", "tree.dot", model="ask('q', 1 / (roll(6) - 1))").status == 2
    assert Path("tree.dot").read_text() == "old"


def test_outcomes_have_real_cards(cli):
    model = "ask('q', standard().where(rank=14).draw(2).count(color='red') == 2)"
    outcomes = json.loads(cli("run", "model.odds", "--outcomes", "--format", "json", model=model).out)["outcomes"]

    assert [each["exact"] for each in outcomes] == ["1/6"] * 6
    assert [each["steps"] for each in outcomes if each["answers"]["q"]] == [["[AD, AH]"]]


def test_outcomes_fall_back_on_alike_cards(cli):
    out = cli("run", "model.odds", "--outcomes", model="ask('q', standard().draw(5).count(rank=14))").out

    assert "5 outcomes, of 2,598,960 equally likely ways" in out and "listed as one kind" in out


def test_outcomes_are_among_the_plays_that_given_keeps(cli):
    model = "card = Pile(['=1+1', 'b', 'c']).draw()\ngiven(card.name != 'c')\nask('q', card.name)"

    assert cli("run", "model.odds", "--outcomes", "--format", "csv", model=model).out.splitlines() == [
        "play,probability,exact,q",
        "card = [=1+1],0.5,1/2,'=1+1",
        "card = [b],0.5,1/2,b",
    ]


@pytest.mark.parametrize("name", ["poker_hands", "pokemon_prizes"])
def test_too_many_outcomes_are_refused(cli, name):
    status, out, err = cli("run", f"example:{name}", "--outcomes")

    assert (status, out) == (3, "") and "too many outcomes to list" in err


def test_a_given_that_never_holds_is_an_error(cli):
    status, _, err = cli("run", "model.odds", "--outcomes", model="n = roll(6)\ngiven(n > 6)\nask('q', n)")

    assert status == 2 and "never holds" in err


def test_a_label_never_takes_the_name_of_a_fixed_column(cli):
    said = cli("run", "model.odds", "--outcomes", "--format", "csv", model="ask('exact', roll(2))").out

    assert said.splitlines()[0] == "play,probability,exact,question exact"
