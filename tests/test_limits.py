"""Past each limit the real command refuses clearly, and within them it answers, under a cap on memory and time."""

import subprocess
import sys

import pytest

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
    "subsets to choose from": (
        YOU + "hand = you.choose(subsets(Pile(range(60))))\nyou.maximize(sum(hand.value))\n" + asking("len(hand)"),
        "2,000 MB of memory\nhelp: use fewer",
    ),
    "subsets in a comprehension": (asking("max(sum(s.value) for s in subsets(Pile(range(60))))"), LONG_LIST),
    "nested operators": (asking("-" * 50_000 + "roll(2)"), "nested too deeply"),
    "nested lists": ("x = [roll(2)]\n" + "x = [x]\n" * 3000 + asking("x"), "nested too deeply"),
    "outcomes": (asking("roll(10 ** 12)"), "250,000 different answers"),
    "endless loop": ("while True:\n    x = roll(2)\n" + asking("1"), "never ends"),
}
SLOW = {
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


def test_compiling_keeps_to_the_time_limit(run):
    assert_refused(run(SLOW["steps"][0], "--time-limit", "0.1"), "the time limit of 0.1 s")


@pytest.mark.parametrize("option", ["--trials=1e18", "--precision=1e-200"])
def test_too_many_trials(run, option):
    assert_refused(run(asking("roll(6) > 3"), "--method=simulate", option), "1,000,000,000,000,000 trials")


@pytest.mark.slow
def test_a_count_stops_at_its_memory_limit_before_the_system_stops_it(run):
    model = "seen = []\nfor _ in range(40):\n    seen.append(roll(6) + 1000)\n" + asking("seen")
    assert_refused(run(model, "--method", "exact", seconds=200), "2,000 MB of memory\nhelp: ")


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
