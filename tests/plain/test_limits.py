"""A play that does not end, or that is ended, gives a clear error and leaves no process behind."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from deckodds import InputError, LimitError, Model
from deckodds.plain import confined
from tests.plain.models import PLAIN, TYPED, refusal

STUCK = 'from math import isqrt\nask("q", isqrt(sum(range(10**15 + roll(2)))))'
"""It is stuck inside one call, where no count of turns can see it."""
RARELY_STUCK = STUCK.replace("10**15 + roll(2)", "10**15 * (roll(3000) == 1)")
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's memory")


@pytest.fixture
def no_process_left():
    """Idle processes are kept for the next run, so those are ended first."""
    confined._end_idle()
    before = set(psutil.Process().children())
    yield
    confined._end_idle()
    _, alive = psutil.wait_procs(set(psutil.Process().children()) - before, timeout=20)
    assert alive == []


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("while True:\n    pass", 1),
        ("from itertools import count\nfor n in count():\n    pass", 2),
        ("from itertools import cycle\nx = max(cycle([1, 2]))", 2),
        ("while True:\n    try:\n        while True: pass\n    except:\n        pass", 3),
    ],
)
def test_an_endless_loop_is_named(text, line):
    error = refusal(text + '\nask("q", 1)', engine="plain")

    assert isinstance(error, LimitError) and "still going" in error.message
    assert error.place.line == line


@pytest.mark.slow
def test_a_rare_endless_loop_is_named_by_native_code_too():
    error = refusal(TYPED + "stuck = roll(5000) == 1\nwhile stuck:\n    size = 1 - size\n", trials=100_000, seed=1)

    assert isinstance(error, LimitError) and error.place.line == TYPED.count("\n") + 2


@linux
@pytest.mark.parametrize("hog", ["x = [0] * 10**9", "x = 'a' * 3 * 10**9", "try: x = [0] * 10**9\nexcept: pass"])
def test_a_memory_hog_is_named(hog):
    error = refusal(hog + '\nask("q", 1)', engine="plain")

    assert isinstance(error, LimitError) and (error.message, error.place.line) == ("a play ran out of memory", 1)


@pytest.mark.parametrize("engine", ["auto", "plain"])
def test_endless_recursion_is_named_and_cannot_be_caught(engine):
    text = 'def f(n):\n    try: return f(n + 1)\n    except Exception: return 0\nask("q", f(0))'
    error = refusal(text, engine=engine)

    assert isinstance(error, InputError) and "recursion" in error.message


def test_deep_recursion_that_ends_is_answered():
    text = 'def f(n):\n    return n and 1 + f(n - 1)\nask("q", f(900 + roll(2)))'

    assert Model(text).run(engine="plain")["q"].mean == 901.5


def test_the_time_limit_ends_a_stuck_play(no_process_left):
    error = refusal(STUCK, engine="plain", time_limit=0.7)

    assert isinstance(error, LimitError) and "time limit" in error.message


@pytest.mark.slow
@pytest.mark.parametrize(("text", "engine"), [(PLAIN, "plain"), (TYPED, "compiled"), (RARELY_STUCK, "plain")])
def test_the_time_limit_keeps_the_trials_so_far(text, engine, no_process_left):
    result = Model(text).run(method="simulate", engine=engine, trials=10**11, seed=1, time_limit=5)

    assert result.cut_short == "time limit" and 0 < result.trials < 10**11


@pytest.mark.slow
def test_a_stuck_play_ends_by_itself(no_process_left):
    assert "over a minute" in refusal(STUCK, engine="plain").message


@pytest.mark.parametrize("has_started", [True, False])
def test_a_lost_process_is_an_error_and_the_next_run_works(has_started, no_process_left):
    before = set(psutil.Process().children())
    if has_started:
        Model(PLAIN).run()

    def kill_it(doing, share):
        for worker in set(psutil.Process().children()) - before:
            with suppress(psutil.NoSuchProcess):
                worker.kill()

    assert isinstance(refusal(STUCK, engine="plain", progress=kill_it), LimitError)
    assert Model(PLAIN).run()["total"].mean == 7


def busy_children(command):
    """Waits until one of them has done more work than starting takes."""
    while command.poll() is None:
        children = psutil.Process(command.pid).children(recursive=True)
        if any(child.cpu_times().user > 0.8 for child in children):
            return children
        time.sleep(0.05)
    pytest.fail(command.stderr.read())


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize(
    ("text", "sent"),
    [
        pytest.param(STUCK, "SIGINT", id="Ctrl-C in a stuck play"),
        pytest.param(PLAIN, "SIGINT", id="Ctrl-C between plays", marks=pytest.mark.slow),
        pytest.param(PLAIN, "SIGKILL", id="killed", marks=pytest.mark.slow),
    ],
)
def test_the_command_takes_its_processes_with_it(text, sent, tmp_path):
    (tmp_path / "m.odds").write_text(text)
    words = ["run", tmp_path / "m.odds", "--engine=plain", "--method=simulate", "--trials=1e9", "--time-limit=120"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([sys.executable, "-m", "deckodds", *words], **pipes) as command:
        children = busy_children(command)
        os.kill(command.pid, getattr(signal, sent))
        out, err = command.communicate()
    patience = time.monotonic() + 20
    while not all(map(has_ended, children)) and time.monotonic() < patience:
        time.sleep(0.05)

    assert all(map(has_ended, children))
    if sent == "SIGINT":
        assert command.returncode == 130 and "interrupted" in err and "Traceback" not in err
        assert ("seven" in out) == (text == PLAIN)
