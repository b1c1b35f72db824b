"""`print`, `assert`, replaying a seed, and `--verify`."""

import re

import pytest

from deckodds import Model
from deckodds.runs import verify
from tests.plain.models import PLAIN, TYPED, refusal

PRINTING = 'die = roll(6)\nprint("rolled", die, sep=": ")\nprint(f"twice is {2 * die}")\nask("die", die)\n'


def test_prints_show_in_a_play(cli):
    die = Model(PRINTING).play(seed=4).answers["die"]
    whole = cli("play", "model.odds", "--seed=4", model=PRINTING).out

    assert f"rolled: {die}" in whole and "die = roll(6)" in whole
    assert cli("play", "model.odds", "--seed=4", "--prints") == (0, f"rolled: {die}\ntwice is {2 * die}\n", "")


def test_a_play_can_be_searched_for(cli):
    assert cli("play", "model.odds", "--where=die=5", "--prints", model=PRINTING).out == "rolled: 5\ntwice is 10\n"


@pytest.mark.parametrize("engine", ["auto", "plain"])
def test_a_run_prints_nothing(cli, engine, capfd):
    status, out, err = cli("run", "model.odds", "--engine", engine, model=PRINTING)

    assert status == 0 and "rolled" not in out + err + "".join(capfd.readouterr())


@pytest.mark.parametrize("engine", ["auto", "plain"])
def test_what_a_print_does_to_the_game_counts_in_a_run_too(engine):
    text = 'deck = standard()\nprint(deck.draw())\nask("left", len(deck))'

    assert Model(text).run(engine=engine)["left"].mean == 51


def test_a_print_cannot_steer_the_terminal(cli):
    assert "\x1b" not in cli("play", "model.odds", "--prints", model='print("\\x1b[2J")\nask("q", 1)').out


FAULTS = {
    "assert": ('assert n != 13, f"n is {n}"', "n is 13"),
    "raise": ('if n == 13: raise ValueError("unlucky")', "unlucky"),
    "division": ("n = 1 // (n - 13)", "zero"),
    "index": ("n = [0, 1][2 * (n == 13)]", ""),
    "key": ("n = {False: 1}[n == 13]", "key"),
}


@pytest.mark.parametrize("engine", ["auto", "plain"])
@pytest.mark.parametrize("method", ["exact", "simulate"])
@pytest.mark.parametrize(("line", "words"), FAULTS.values(), ids=FAULTS)
def test_a_fault_gives_its_line_and_a_seed_that_replays_it(cli, line, words, method, engine):
    text = f'n = roll(200)\nprint(n)\n{line}\nask("q", n)'
    status, out, err = cli("run", "model.odds", "--method", method, "--engine", engine, "--seed=1", model=text)

    assert (status, out) == (2, "") and err.startswith("model.odds:3:") and words in err
    advice = re.search(r"`deckodds play` with (.*)", err)[1].split()
    status, out, err = cli("play", "model.odds", "--prints", *advice)
    assert (status, out) == (2, "13\n") and err.startswith("model.odds:3:")


def test_a_rare_fault_in_native_code_is_replayed():
    """It is too rare to be met in the plays that are made before compiling."""
    text = TYPED + "n = roll(20_000)\nprint(n)\nassert n != 13\n"
    error = refusal(text, trials=10**6, seed=1, jobs=1, engine="compiled")
    play = Model(text).play(seed=error.seed)

    assert error.place.line == play.error.place.line == text.count("\n")
    assert play.printed == ("13",)


@pytest.mark.parametrize(
    ("text", "method", "words"),
    [(PRINTING, "exact", "counted the same"), (PRINTING, "simulate", "Verified"), (TYPED, "simulate", "within chance")],
)
def test_verify_passes(cli, text, method, words):
    status, out, _ = cli("run", "model.odds", "--verify", "--trials=1000", "--method", method, model=text)

    assert status == 0 and words in out


@pytest.mark.parametrize(
    ("text", "other", "method"),
    [
        ('ask("q", chance(1 / 2))', 'ask("q", chance(500_001 / 1_000_000))', "exact"),
        ('ask("q", roll(6))', 'ask("q", roll(7))', "simulate"),
        ('ask("q", roll(6))', 'if roll(2) == 1: ask("q", roll(6))', "exact"),
        ('ask("q", roll(6))', 'ask("q", roll(6))\nask("r", 1)', "exact"),
        (TYPED, TYPED.replace("len(deck))", "len(deck) + 1)"), "simulate"),
    ],
)
def test_verify_fails_when_the_engines_disagree(cli, monkeypatch, text, other, method):
    """The plain engine is handed another model."""
    real, wrong = verify.verified, Model(other)._source.plain({})
    monkeypatch.setattr(verify, "verified", lambda result, _, *rest: real(result, wrong, *rest))
    status, out, err = cli("run", "model.odds", "--verify", "--trials=2000", "--seed=1", "--method", method, model=text)

    assert (status, out) == (1, "") and "the two engines disagree" in err


def test_a_model_that_ran_plain_is_not_said_to_be_verified():
    assert Model(PLAIN).run(verify=True).verified is None
