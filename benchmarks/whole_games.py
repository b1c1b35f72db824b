"""Five whole games, written as ordinary Python, against a plain Python script that was written for each.

`python -m benchmarks.whole_games [GAME...]` runs some of them. Each of our runs is the whole command on one thread.
Times are the best of three, in CPU seconds of the command and of the processes that it starts. The start is a command
that plays one game, so it counts Python's own start and compiling. A rate is from what a long run takes beyond that.
"""

import compileall
import json
import math
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import deckodds
from benchmarks.peers.plain_games import GAMES
from deckodds import examples

CASES = Path(__file__).parent.parent / "tests" / "cases" / "natural"
ROUNDS = 3
SCRIPT_GAMES = 10_000
HEARTS_GAMES = 20_000
"""A start may take as long as the script takes for so many games of Hearts."""
LONG = {"compiled": 40, "plain": 0.4}
"""A long run has as many games as the script plays in so many seconds."""


class Run(NamedTuple):
    cpu: float
    megabytes: float
    """Of the largest process."""
    answers: list[dict[str, Any]]


class Row(NamedTuple):
    """Rates are in games a second."""

    script: float
    compiled: float
    plain: float
    start: float
    megabytes: float
    megabytes_at_ten_times: float


def ours(game: str, engine: str, trials: int) -> Run:
    import resource

    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    model = f"example:{game}" if game in examples.names() else CASES / f"{game}.odds"
    options = [f"--engine={'auto' if engine == 'compiled' else engine}", f"--trials={trials}", "--seed=1", "--jobs=1"]
    before = spent()
    done = subprocess.run(
        [sys.executable, "-c", _MEASURED, "run", model, *options, "--format=json"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    (run,) = json.loads(done.stdout)["runs"]
    assert (run["engine"], run["trials"]) == (engine, trials), run["why_plain"]
    peak = int(done.stderr.split()[-1]) / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(spent() - before, peak, run["answers"])


# What is registered first runs last, when the command has ended its own processes and so can count them.
_MEASURED = """
import atexit, sys
from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage
atexit.register(lambda: print(max(getrusage(of).ru_maxrss for of in (RUSAGE_SELF, RUSAGE_CHILDREN)), file=sys.stderr))
from deckodds.cli import main
main(sys.argv[1:])
"""


def script_seconds(game: str) -> float:
    """Of one game."""
    play, start = GAMES[game], time.process_time()
    for _ in range(SCRIPT_GAMES):
        play()
    return (time.process_time() - start) / SCRIPT_GAMES


def require_same_game(game: str, run: Run) -> None:
    plays = [GAMES[game]() for _ in range(SCRIPT_GAMES)]
    for answer in run.answers:
        values = [play[answer["label"]] for play in plays]
        gap = statistics.fmean(values) - answer.get("mean", answer.get("probability"))
        assert abs(gap) < 6 * statistics.stdev(values) / math.sqrt(len(values)), (game, answer["label"])


def measure(game: str) -> Row:
    """The rounds alternate between the sides, so that a busy spell slows both."""
    script = [script_seconds(game)]
    trials = {engine: int(seconds / script[0]) for engine, seconds in LONG.items()}
    runs: dict[tuple[str, int], list[Run]] = {(engine, n): [] for engine in LONG for n in (1, trials[engine])}
    for _ in range(ROUNDS):
        script.append(script_seconds(game))
        for (engine, n), found in runs.items():
            found.append(ours(game, engine, n))
    best = {key: min(found, key=lambda run: run.cpu) for key, found in runs.items()}
    rate = {engine: (n - 1) / (best[engine, n].cpu - best[engine, 1].cpu) for engine, n in trials.items()}
    long, tenth = best["compiled", trials["compiled"]], ours(game, "compiled", trials["compiled"] // 10)
    require_same_game(game, long)
    return Row(
        1 / min(script), rate["compiled"], rate["plain"], best["compiled", 1].cpu, tenth.megabytes, long.megabytes
    )


def verdict(what: str, target: str, is_met: bool) -> None:
    print(f"{what}; target {target}: {'met' if is_met else 'MISSED'}")


def verdicts(rows: dict[str, Row]) -> None:
    gains = [row.compiled / row.script for row in rows.values()]
    mean = statistics.geometric_mean(gains)
    verdict(f"compiled: {mean:.1f} times the scripts in geometric mean", "20", mean >= 20)
    verdict(f"compiled: {min(gains):.1f} times at the least", "8", min(gains) >= 8)

    hearts = rows["hearts_hand"].script if "hearts_hand" in rows else 1 / script_seconds("hearts_hand")
    start, allowed = max(row.start for row in rows.values()), HEARTS_GAMES / hearts
    target = f"under the {allowed:.2f} s of the script's {HEARTS_GAMES:,} games of Hearts"
    verdict(f"start: {start:.2f} s at the most", target, start < allowed)

    plain = min(row.plain / row.script for row in rows.values())
    verdict(f"plain: {plain:.2f} times at the least", "0.2", plain >= 0.2)

    growth = max(row.megabytes_at_ten_times / row.megabytes for row in rows.values())
    verdict(f"memory at ten times the trials: {growth:.2f} times at the most", "the same, within 3%", growth <= 1.03)


def main() -> None:
    if sys.platform == "win32":
        print("not measured, since Windows does not add up the time of a command's own processes")
        return
    if unknown := set(sys.argv[1:]) - set(GAMES):
        sys.exit(f"there is no game {', '.join(sorted(unknown))}; there are {', '.join(GAMES)}")
    compileall.compile_dir(deckodds.__path__[0], quiet=1)  # As installing does.
    print(f"{'games a second':18}{'script':>8}{'compiled':>11}{'times':>7}{'plain':>8}{'times':>7}", end="")
    print(f"{'start, s':>10}{'MB':>6}{'MB, 10×':>9}")
    rows = {}
    for game in sys.argv[1:] or GAMES:
        row = rows[game] = measure(game)
        print(
            f"{game:18}{row.script:8,.0f}{row.compiled:11,.0f}{row.compiled / row.script:7.1f}"
            f"{row.plain:8,.0f}{row.plain / row.script:7.2f}"
            f"{row.start:10.2f}{row.megabytes:6.0f}{row.megabytes_at_ten_times:9.0f}",
            flush=True,
        )
    verdicts(rows)


if __name__ == "__main__":
    main()
