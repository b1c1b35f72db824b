"""The second wall: code that got past the first can still touch nothing.

No model can say these things, so they are sent straight to a process. Each is first shown to work in one that is not
confined. The files, the socket and the other process are the tests' own.
"""

import socket
import subprocess
import sys
from functools import partial

import pytest

from deckodds import LimitError
from deckodds.plain import confined
from deckodds.workers import Worker, by_name

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limits")


def run(worker, code, **names):
    return worker.call(partial(exec, "import os, socket, subprocess, sys\n" + code, names))


def started(*first):
    worker = Worker()
    for code in ("", *first):
        run(worker, code)
    return worker


def confine(worker):
    worker.call(partial(by_name, "deckodds.plain.tasks:confine"))
    return worker


@pytest.fixture(scope="module")
def free():
    yield (worker := started())
    worker.kill()


@pytest.fixture(scope="module")
def walled():
    yield (worker := confine(started()))
    worker.kill()


def contents(folder):
    return {path.name: path.is_file() and path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize(
    "code",
    [
        "open(old).close()",
        "open(new, 'w').close()",
        "os.close(os.open(new, os.O_CREAT))",
        "os.listdir(os.path.dirname(old))",
        "os.remove(old)",
        "os.rename(old, new)",
        "os.truncate(old, 0)",
        "os.mkdir(new)",
        "subprocess.run([sys.executable, '-S', '-c', f'open({new!r}, \"w\")'], check=True)",
        pytest.param("os.system(f'echo > \"{new}\"')", marks=posix),
        pytest.param("os.waitpid(os.fork() or os._exit(0), 0)", marks=posix),
        "import colorsys",
    ],
)
def test_no_file_process_or_module_is_in_reach(code, free, walled, tmp_path):
    (tmp_path / "old").write_text("kept")
    names = {"old": str(tmp_path / "old"), "new": str(tmp_path / "new")}
    with pytest.raises(OSError, match=r"nothing but its decks|Too many open files"):
        run(walled, code, **names)

    assert contents(tmp_path) == {"old": "kept"}
    run(free, code, **names)


def test_no_socket_is_in_reach(free, walled):
    code = "with socket.socket() as ours: ours.connect(address)"
    with socket.create_server(("127.0.0.1", 0)) as server:
        with pytest.raises(PermissionError, match="socket"):
            run(walled, code, address=server.getsockname())
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()

        run(free, code, address=server.getsockname())
        server.settimeout(60)
        server.accept()[0].close()


def test_no_other_process_can_be_signalled(free, walled):
    with subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE) as other:
        with pytest.raises(PermissionError, match=r"os\.kill"):
            run(walled, "os.kill(pid, 15)", pid=other.pid)
        assert other.poll() is None

        run(free, "os.kill(pid, 15)", pid=other.pid)
        assert other.wait(60)


@posix
def test_the_limits_hold_where_the_hook_hears_nothing(tmp_path):
    worker = started(f"sys.held = os.open({str(tmp_path / 'file')!r}, os.O_CREAT | os.O_WRONLY)")
    try:
        run(worker, "os.write(sys.held, b'before'), os.pipe()")
        confine(worker)
        for code, words in [("os.write(sys.held, b'after')", "too large"), ("os.pipe()", "Too many open files")]:
            with pytest.raises(OSError, match=words):
                run(worker, code)
        with pytest.raises(PermissionError, match="setrlimit"):
            run(worker, "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (0, 0))")
    finally:
        worker.kill()

    assert contents(tmp_path) == {"file": "before"}


def in_a_models_process(code):
    return confined._call(partial(eval, code, {}), None)


def test_the_processes_that_play_are_confined(tmp_path):
    with pytest.raises(PermissionError, match="nothing but its decks"):
        in_a_models_process(f"open({str(tmp_path / 'new')!r}, 'w')")

    assert contents(tmp_path) == {}


def test_they_are_not_handed_the_environment(monkeypatch):
    monkeypatch.setenv("DECKODDS_TEST_NOTE", "private")
    confined._end_idle()

    assert in_a_models_process("__import__('os').environ.get('DECKODDS_TEST_NOTE', 'absent')") == "absent"


def test_they_can_send_back_only_listed_classes():
    assert in_a_models_process("__import__('fractions').Fraction(1, 2)") == 0.5
    with pytest.raises(LimitError):
        in_a_models_process("__import__('collections').OrderedDict()")
