"""The command: its JSON, files and exit statuses, and how it behaves on pipes and terminals."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from deckodds import InputError
from deckodds.files import write_whole

COMMAND = [sys.executable, "-m", "deckodds"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and pseudo-terminals")


def test_json_has_the_promised_fields(cli):
    model = 'lands = param(24)\nask("pair", roll(17) == 1)\nask("aces", roll(2) - 1)'
    (run,) = json.loads(cli("run", "model.odds", "--format", "json", model=model).out)["runs"]
    half = {"probability": 0.5, "exact": "1/2", "interval": None}

    assert run.pop("seconds") > 0
    assert run == {
        "params": {"lands": 24},
        "method": "exact",
        "trials": None,
        "kept": None,
        "seed": None,
        "warnings": [],
        "why_simulated": None,
        "cut_short": None,
        "engine": "compiled",
        "why_plain": None,
        "answers": [
            {
                "label": "pair",
                "method": "exact",
                "reached": 1.0,
                "probability": 1 / 17,
                "exact": "1/17",
                "interval": None,
            },
            {
                "label": "aces",
                "method": "exact",
                "reached": 1.0,
                "mean": 0.5,
                "exact_mean": "1/2",
                "stdev": 0.5,
                "median": 0,
                "interval": None,
                "outcomes": [{"value": 0, **half}, {"value": 1, **half}],
            },
        ],
    }


def test_a_model_from_standard_input(cli):
    assert "1/3" in cli("run", "-", stdin='ask("q", roll(3) == 1)').out


def test_a_deck_parameter_sweeps_over_files(cli, tmp_path):
    (tmp_path / "a.txt").write_text("1 Land\n1 Spell")
    model = 'deck = param(Pile({"Land": 1}))\nask("land", deck.draw().name == "Land")'
    out = cli("run", "model.odds", "--set", "deck=a.txt,{Land: 1, Spell: 3}", "--format", "json", model=model).out

    assert [(run["params"]["deck"], run["answers"][0]["exact"]) for run in json.loads(out)["runs"]] == [
        ("a.txt", "1/2"),
        ({"Land": 1, "Spell": 3}, "1/4"),
    ]


@pytest.mark.parametrize(
    ("words", "status", "says"),
    [
        ("run missing.odds", 2, "cannot read missing.odds"),
        ("run .", 2, "cannot read"),
        ("run same_hand", 2, "example:same_hand"),
        ("example:same_hand", 2, "deckodds run example:same_hand"),
        ("run example:same_hnad", 2, "`same_hand`"),
        ("examples ../api", 2, "no example"),
        ("run example:same_hand --trials 1.5", 2, "whole number"),
        ("run example:same_hand --time-limit nan", 2, "above 0"),
        ("run example:same_hand --set pairs=1..1000000", 3, "100,000 points"),
        ("run example:same_hand --time-limit 1e-9", 3, "time limit"),
        ("run example:same_hand -o nowhere/out.csv", 2, "no folder"),
    ],
)
def test_refusals(cli, words, status, says):
    done = cli(*words.split())

    assert done[:2] == (status, "")
    assert says in done.err


def test_a_file_that_is_not_text(cli, tmp_path):
    (tmp_path / "deck.xlsx").write_bytes(b"PK\x03\x04\x14\x00\x00\x81")

    assert "not a text file" in cli("run", "deck.xlsx").err


def test_an_error_cannot_steer_the_terminal(cli):
    err = cli("run", "model.odds", model='ask("q", standard().count("\x1b]0;x\x07"))').err

    assert err.startswith("model.odds:1:")
    assert "\x1b" not in err


def test_examples_are_listed_and_printed(cli):
    assert "pocket_pairs" in cli("examples").out
    assert "16/63" in cli("run", "-", stdin=cli("examples", "same_hand").out).out


def test_the_name_of_the_output_gives_its_format(cli, tmp_path):
    assert cli("run", "example:same_hand", "-o", "odds.csv") == (0, "", "")
    assert (tmp_path / "odds.csv").read_text().startswith("pairs,label,value,probability,exact")


@pytest.mark.parametrize(
    ("fault", "raised"), [(OSError(28, "Full"), InputError), (KeyboardInterrupt, KeyboardInterrupt)]
)
def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch, fault, raised):
    def fail(descriptor):
        raise fault

    (tmp_path / "out").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)

    with pytest.raises(raised):
        write_whole(tmp_path / "out", b"new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out": "old"}


@posix
def test_a_write_keeps_a_link_and_the_permissions(tmp_path):
    (tmp_path / "real").touch(mode=0o600)
    (tmp_path / "link").symlink_to("real")
    write_whole(tmp_path / "link", b"new")

    assert ((tmp_path / "real").read_text(), (tmp_path / "real").stat().st_mode & 0o777) == ("new", 0o600)


def test_a_small_count_loads_no_heavy_library():
    code = "import sys, atexit; atexit.register(lambda: print(*sys.modules)); from deckodds.cli import main; main()"
    out = subprocess.check_output([sys.executable, "-c", code, "run", "example:same_hand"], text=True)

    assert "16/63" in out
    assert not {"llvmlite", "numpy", "flint", "rich", "matplotlib", "pandas", "distributed"} & set(out.split())


@posix
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "run", "example:same_hand"], stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)

    assert (done.returncode, done.stderr) == (141, b"")


def on_a_terminal(words, interrupt_at=None, **environment):
    """The exit status, and all that the terminal was sent."""
    ours, theirs = os.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", "COLUMNS": "100", **environment}
    with subprocess.Popen([*COMMAND, *words.split()], stdout=theirs, stderr=theirs, env=environment) as process:
        os.close(theirs)
        sent = b""
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                sent += chunk
                if interrupt_at and interrupt_at in sent:
                    process.send_signal(signal.SIGINT)
                    interrupt_at = None
    os.close(ours)
    return process.returncode, sent


@posix
def test_colour_and_bars_follow_the_terminal():
    _, rich = on_a_terminal("run example:pocket_pairs", PYTHONIOENCODING="utf-8")
    _, plain = on_a_terminal("run example:pocket_pairs", NO_COLOR="1", PYTHONIOENCODING="ascii")

    assert b"\x1b[1m" in rich
    assert "█".encode() in rich
    assert plain.isascii()
    assert b"\x1b" not in plain
    assert b"####" in plain


@posix
def test_ctrl_c_under_the_progress_bar_prints_what_was_simulated():
    words = "run example:same_hand --method simulate --trials 1e15 --time-limit 60"
    status, sent = on_a_terminal(words, interrupt_at=b"simulating")

    assert status == 130
    assert b"two players hold the same hand" in sent
    assert b"Simulated" in sent
    assert b"Traceback" not in sent


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_short_model_with_symbols_reads_alike_in_every_encoding(cli, tmp_path, encoding):
    (tmp_path / "model.odds").write_bytes("ask('♠', roll(2) == 1)".encode(encoding))
    status, out, err = cli("run", "model.odds", "--format", "csv")

    assert (status, err) == (0, "") and "♠,True,0.5" in out


@pytest.mark.parametrize("target", ["model.odds", "./link.odds", "deck.txt"])
def test_output_never_replaces_an_input(cli, tmp_path, target):
    model = 'ask("a", load("deck.txt").draw().name)'
    (tmp_path / "deck.txt").write_text("2 Bolt\n")
    (tmp_path / "link.odds").symlink_to("model.odds")
    status, _, err = cli("run", "model.odds", "-o", target, model=model)

    assert status == 2 and "this command reads it" in err
    assert [(tmp_path / name).read_text() for name in ("model.odds", "deck.txt")] == [model, "2 Bolt\n"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a shell and /dev/full")
@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("run - <&-", "standard input is closed"),
        ("deck - <&-", "standard input is closed"),
        ("--help >/dev/full", "cannot write the output: no space"),
        ("run example:same_hand >/dev/full", "cannot write the output: no space"),
    ],
)
def test_a_stream_that_does_not_work_is_a_clear_error(words, says):
    done = subprocess.run(f"{sys.executable} -m deckodds {words}", shell=True, capture_output=True, text=True)

    assert done.returncode == 2 and says in done.stderr and "Traceback" not in done.stderr


def test_redirected_csv_is_utf_8_whatever_it_holds():
    command = [sys.executable, "-m", "deckodds", "run", "-", "--format", "csv"]
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, input='ask("café", 1)'.encode(), capture_output=True, env=env, check=True)

    assert "café".encode() in done.stdout


def test_an_interrupt_that_lands_in_a_finaliser_still_stops_the_command():
    script = """
import signal, time
from deckodds import Model, cli
signal.signal(signal.SIGINT, signal.default_int_handler)
class Doomed:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)
def sweep(*_, **__):
    Doomed()
    for _ in range(1000):
        time.sleep(0.01)
Model.sweep = sweep
cli.main(["run", "example:same_hand"])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)

    assert (done.returncode, done.stderr) == (130, "interrupted\n")
