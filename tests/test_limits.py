"""Past each limit the real command refuses clearly, and within them it answers, under a cap on memory and time."""

import subprocess
import sys
import time
from functools import partial

import pytest

from deckodds import LimitError, Model
from deckodds.backends.llvm import jit
from deckodds.control import Control, cores
from deckodds.solve.states import linear
from deckodds.workers import killably
from tests.decks.helpers import sheet, workbook, zipped

# Processor time is capped, not the clock, so that a busy machine fails nothing.
CAPPED = """
import sys
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (int(sys.argv[1]),) * 2)
from deckodds.cli import main
main(sys.argv[2:])
"""
YOU = 'you = Player("you")\n'


@pytest.fixture
def run(tmp_path):
    def run(model, *words, seconds=20):
        (tmp_path / "m.odds").write_text(model, encoding="utf-8")
        command = [sys.executable, "-c", CAPPED, str(seconds), "run", "m.odds", "--jobs", "1", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=30 * seconds)

    return run


def assert_refused(done, cause, status=3):
    assert (done.returncode, done.stdout) == (status, ""), done.stderr
    assert cause in done.stderr and "Traceback" not in done.stderr
    assert len(done.stderr) < 1000


def cases(table):
    return [pytest.param(*row, id=name) for name, row in table.items()]


def asking(value):
    return f'ask("a", {value})'


LIST = "a list can have at most 100,000 items"
LONG_LIST = "more than 1,000,000 items"
QUICK = {
    "model": ("#" * 1_000_001, "at most 1,000,000 characters"),
    "file": ("#" * (17 << 20), "over 16 MB"),
    "power": (asking("10 ** 10 ** 10"), "100,000 binary digits"),
    "power by chance": (asking("10 ** 10 ** (9 + roll(2))"), "neither counted (a power has more than 100,000 binary"),
    "squaring": ("x = 3\nfor _ in range(100):\n    x *= x\n" + asking("x"), "100,000 binary digits"),
    "decimal": (asking("1e999999999"), "too many digits"),
    "format": ('ask(f"{1:1000000000000}", 1)', "too wide"),
    "text": ('x = "a"\nfor _ in range(100):\n    x += x\n' + asking("x"), "100,000 characters"),
    "range as a list": (asking("list(range(10 ** 12))"), LIST),
    "range as a pile": (asking("Pile(range(10 ** 12)).draw()"), LIST),
    "range as options": (YOU + "x = you.choose(range(10 ** 12))\nyou.maximize(x)\n" + asking("x"), LIST),
    "range in a sum": (asking("sum(range(10 ** 12))"), LIST),
    "cards": (asking("len(standard(decks=10 ** 12))"), "at most 1,000,000 cards"),
    "kinds": (asking("len(grid(a=range(1000), b=range(1000), c=range(1000)))"), "at most 20,000 different cards"),
    "wanted values": (asking("covers(standard().draw(13).rank, range(2, 15))"), "at most 12"),
    "subsets in a comprehension": (asking("max(sum(s.value) for s in subsets(Pile(range(60))))"), LONG_LIST),
    "nested operators": (asking("-" * 50_000 + "roll(2)"), "nested too deeply"),
    "nested lists": ("x = [roll(2)]\n" + "x = [x]\n" * 3000 + asking("x"), "nested too deeply"),
    "outcomes": (asking("roll(10 ** 12)"), "250,000 different answers"),
    "endless loop": ("while True:\n    x = roll(2)\n" + asking("1"), "never ends"),
}
SLOW = {
    "subsets to choose from": (
        YOU + "hand = you.choose(subsets(Pile(range(60))))\nyou.maximize(sum(hand.value))\n" + asking("len(hand)"),
        "MB of memory\nhelp: raise --memory-limit, or use fewer",
    ),
    "range as a loop": ("n = 0\nfor _ in range(10 ** 12):\n    n += roll(2)\n" + asking("n"), "for too long"),
    "range in a comprehension": (asking("len([2 * n for n in range(10 ** 12)])"), LONG_LIST),
    "endless trial": ("n = roll(2)\nwhile n > 0:\n    n += roll(2)\n" + asking("n"), "for too long"),
    "steps": ('for n in range(10 ** 12):\n    ask(f"q{n}", n)', "steps to compile"),
}
ANSWERED = {
    "a huge die": (asking("roll(10 ** 12) > 5"), "Simulated"),
    "in a huge range": (asking("roll(6) in range(10 ** 12)"), "100%"),
    "the most cards": (asking('Pile({"a": 999_999, "b": 1}).draw().name == "b"'), "1/1000000"),
    "the most kinds": (asking("Pile(range(20_000)).draw().value == 7"), "1/20000"),
    "a long sum": ("x = roll(6)\n" + asking("+".join("x" * 100) + " == 100"), "1/6"),
}


@pytest.mark.parametrize(("model", "cause"), cases(QUICK))
def test_past_a_limit(run, model, cause):
    assert_refused(run(model), cause)


@pytest.mark.slow
@pytest.mark.parametrize(("model", "cause"), cases(SLOW))
def test_past_a_limit_on_work(run, model, cause):
    assert_refused(run(model, seconds=60), cause)


@pytest.mark.parametrize(("model", "shown"), cases(ANSWERED))
def test_within_the_limits(run, model, shown):
    done = run(model)
    assert done.returncode == 0 and shown in done.stdout, done.stderr


def test_brackets_nest_as_deep_as_pythons(run):
    assert_refused(run(asking("(" * 5000 + "1" + ")" * 5000)), "too many nested parentheses", status=2)


@pytest.mark.parametrize("values", [["a=1..1e12"], ["a=1..1000", "b=1..1000"]])
def test_too_many_points(run, values):
    done = run("a = param(1)\nb = param(1)\n" + asking("a + b"), *(f"--set={value}" for value in values))
    assert_refused(done, "at most 100,000 points")


IFS = "x = roll(6)\n" + "".join(f"if roll(6) > x % 5: x = (x * {n} + roll(3)) % 11\n" for n in range(1500))
DENSE = "x = 1\nwhile x >= 1:\n    x = (x * 7 + roll(6) * 37) % 2503\n    if chance(1 / 997):\n        x = -1\n"
PHASES = {
    "unrolling": (SLOW["steps"][0], 0.1, "--method=exact"),
    "folding constants": (asking("[[[1] * 1000] * 1000] * (roll(2) * 100)"), 0.5, "--method=exact"),
    "finding defaults": ("x = [c for c in combinations(range(22), 11) if sum(c) % 3]\nn = param(1)", 0.5, "--set=n=2"),
    "printing": (asking("3**30000 * roll(4000)"), 1, "--format=csv"),
}
LIBRARIES = {
    "LLVM": (IFS + asking("x"), 4, "--method=simulate"),
    "FLINT": (DENSE + asking("x == 0"), 4, "--method=exact"),
}


@pytest.mark.parametrize(
    ("model", "seconds", "option"),
    [*cases(PHASES), *(pytest.param(*row, id=name, marks=pytest.mark.slow) for name, row in LIBRARIES.items())],
)
def test_every_phase_keeps_to_the_time_limit(run, model, seconds, option):
    assert_refused(run(model, f"--time-limit={seconds}", option, seconds=10), f"the time limit of {seconds} s")


def test_a_call_that_cannot_be_interrupted_is_ended_with_its_process():
    with pytest.raises(LimitError, match="time limit"), Control(0.3).running():
        killably(partial(time.sleep, 3600))


@pytest.mark.parametrize("module", [jit, linear])
def test_a_library_gives_the_same_in_another_process(module, monkeypatch):
    model = Model(DENSE.replace("2503", "211") + asking("x == 0"))
    method = "simulate" if module is jit else "exact"
    here = model.run(method=method, seed=1, trials=1000)
    monkeypatch.setattr(module, "_LONG", 0)
    monkeypatch.setattr("deckodds.workers.killably", lambda task: sent.append(task) or killably(task))
    sent = []
    jit._compile.cache_clear()
    assert model.run(method=method, seed=1, trials=1000).answers == here.answers and sent


@pytest.mark.slow
def test_auto_gives_up_counting_huge_numbers_within_its_budget(run):
    model = 'h = Pile({"a": 3000, "b": 3000, "c": 3000}).draw(2000)\n'
    done = run(model + asking('h.count("a") > h.count("b") + h.count("c") // 20'), "--trials=100")
    assert done.returncode == 0 and "Simulated" in done.stdout


def test_a_huge_number_in_a_message(run):
    assert_refused(run(asking("roll(-(2**20000))")), "a number of thousands of digits", status=2)


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({"cpu.max": "150000 100000"}, 2),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, 1),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
    ],
)
def test_cores_keep_to_a_containers_quota(files, count, tmp_path, monkeypatch):
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr("deckodds.memory.CGROUP", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(8), raising=False)
    assert cores() == count


@pytest.mark.parametrize("option", ["--trials=1e18", "--precision=1e-200"])
def test_too_many_trials(run, option):
    assert_refused(run(asking("roll(6) > 3"), "--method=simulate", option), "1,000,000,000,000,000 trials")


def test_a_count_stops_at_its_memory_limit_before_the_system_stops_it(run):
    model = "seen = []\nfor _ in range(40):\n    seen.append(roll(6) + 1000)\n" + asking("seen")
    assert_refused(run(model, "--method", "exact", "--memory-limit", "150"), "150 MB of memory\nhelp: ")


ENTITIES = '<!ENTITY e0 "x">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
FAR_CELL = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
TABLE = sheet([["Name", "Qty"], ["Owl", 4]])
BOMBS = {
    "unpacked": (lambda: zipped({"xl/sharedStrings.xml": bytes(101_000_000)}), "bytes when unpacked", 3),
    "far cell": (lambda: workbook(Cards=TABLE.replace("</sheetData>", FAR_CELL)), "2,000,000 cells", 3),
    "entities": (lambda: f'<!DOCTYPE Deck [{ENTITIES}]><Deck><Cards Name="&e12;"/></Deck>'.encode(), "entities", 2),
    "entities in a workbook": (
        lambda: workbook(Cards=f"<!DOCTYPE worksheet [{ENTITIES}]>" + TABLE.replace("Owl", "&e12;")),
        "damaged",
        2,
    ),
}


@pytest.mark.parametrize(("make", "cause", "status"), cases(BOMBS))
def test_a_small_deck_file_that_unpacks_to_a_huge_one(run, tmp_path, make, cause, status):
    (tmp_path / "deck").write_bytes(make())
    assert_refused(run(asking('len(load("deck"))')), cause, status)
