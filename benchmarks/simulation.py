"""The simulator and native enumeration against plain Python, C, eval7 and phevaluator.

`python -m benchmarks.simulation [peers] [threads] [memory] [cases]` runs some of the parts. Each of our runs is a fresh
process, timed from the model's text to its answers, so loading LLVM and compiling count. Times are the best of three,
in CPU seconds of all threads, except that threads are compared by the clock.
"""

import multiprocessing
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.peers import sampling

FOLDER = Path(__file__).parent
CASES = FOLDER.parent / "tests" / "cases"
ROUNDS = 3
PROFILED = [
    "same_hand",
    "holdem_all_in",
    "bridge_hand",
    "cribbage_hand_score",
    "dominion_poacher_silver",
    "pandemic_epidemic_piles",
    "magic_bazaar_serum_powder",
    "set_twelve_cards",
]


class Run(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    value: Any


def timed(function: Callable[..., Any], *args: Any) -> Run:
    cpu, wall = time.process_time(), time.perf_counter()
    value = function(*args)
    return Run(time.process_time() - cpu, time.perf_counter() - wall, peak_megabytes(), value)


def peak_megabytes() -> float:
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset / 2**20
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def _answer(case: str, method: str, trials: int | None, jobs: int | None) -> Run:
    from deckodds import Model

    text = (CASES / f"{case}.odds").read_text("utf-8")
    options = {"trials": trials, "seed": 1} if trials else {}
    run = timed(lambda: Model(text).run(method=method, jobs=jobs, **options))
    labels = {"same_hand": ["two players hold the same hand"], "holdem_all_in": ["win", "tie"]}.get(case, [])
    return run._replace(value=tuple(run.value[label].probability for label in labels))


def ours(case: str, trials: int | None, jobs: int | None = 1, rounds: int = ROUNDS, by: str = "cpu") -> Run:
    """Exactly, where there are no trials."""
    runs = []
    for _ in range(rounds):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            runs.append(pool.apply(_answer, (case, "simulate" if trials else "exact", trials, jobs)))
    return min(runs, key=lambda run: getattr(run, by))


def theirs(function: Callable[..., Any], *args: Any) -> Run:
    return min((timed(function, *args) for _ in range(ROUNDS)), key=lambda run: run.cpu)


def in_c(trials: int) -> Run | None:
    compiler = shutil.which("cc") or shutil.which("gcc") or shutil.which("clang")
    if compiler is None:
        return None
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder, "same_hand.exe"), FOLDER / "same_hand.c"
        if subprocess.run([compiler, "-O3", "-march=native", "-o", program, source], check=False).returncode:
            subprocess.run([compiler, "-O3", "-o", program, source], check=True)
        outputs = [subprocess.check_output([program, str(trials)]).split() for _ in range(ROUNDS)]
    return min(Run(float(seconds), 0, 0, int(hits) / trials) for hits, seconds in outputs)


def verdict(what: str, figures: str, ratio: float, target: float) -> None:
    print(f"{what}: {figures}; {ratio:,.2f} times, target {target:g}: {'met' if ratio >= target else 'MISSED'}")


def compare(what: str, our_rate: float, their_rate: float, target: float) -> None:
    verdict(
        what, f"{our_rate / 1e6:.1f} against {their_rate / 1e6:.3g} million a second", our_rate / their_rate, target
    )


def peers() -> None:
    trials = 300_000_000
    mine, python, c = ours("same_hand", trials), theirs(sampling.same_hand_in_python, 100_000), in_c(trials)
    assert abs(mine.value[0] - 16 / 63) < 2e-4 and abs(python.value - 16 / 63) < 1e-2
    compare("same_hand, one thread, against plain Python", trials / mine.cpu, 100_000 / python.cpu, 200)
    if c is None:
        print("same_hand against C: not measured, for lack of a C compiler")
    else:
        assert abs(c.value - 16 / 63) < 2e-4
        compare("same_hand, one thread, against C", trials / mine.cpu, trials / c.cpu, 0.8)

    trials = 30_000_000
    mine, peer = ours("holdem_all_in", trials), theirs(sampling.holdem_with_eval7, trials)
    assert abs(mine.value[0] + mine.value[1] / 2 - peer.value) < 1e-3
    compare("holdem_all_in, one thread, against eval7", trials / mine.cpu, trials / peer.cpu, 1)

    mine, peer = ours("holdem_all_in", None, jobs=None), theirs(sampling.holdem_with_phevaluator)
    assert tuple(map(float, mine.value)) == tuple(map(float, peer.value))
    figures = f"{mine.cpu:.2f} s against {peer.cpu:.2f} s"
    verdict("holdem_all_in, exact, against phevaluator", figures, peer.cpu / mine.cpu, 1)


def threads() -> None:
    one, two = (ours("same_hand", 10**9, jobs, rounds=2, by="wall") for jobs in (1, 2))
    figures = f"{two.wall:.2f} s against {one.wall:.2f} s, with {two.cpu / two.wall:.2f} cores busy"
    verdict("same_hand, 10^9 trials, two threads against one", figures, one.wall / two.wall, 1.8)


def memory() -> None:
    few, many = (ours("same_hand", trials, jobs=None, rounds=1) for trials in (10**6, 10**9))
    figures = f"{few.megabytes:.0f} MB and {many.megabytes:.0f} MB"
    verdict("same_hand, memory at 10^6 trials against 10^9", figures, few.megabytes / many.megabytes, 0.97)


def cases() -> None:
    print(f"{'case':28}{'start, s':>10}{'trial, ns':>11}")
    for case in PROFILED:
        few, many = (10**6, 2 * 10**6) if case == "set_twelve_cards" else (10**6, 21 * 10**6)
        short, long = ours(case, few, rounds=2), ours(case, many, rounds=2)
        each = (long.cpu - short.cpu) / (many - few)
        print(f"{case:28}{short.cpu - each * few:10.2f}{each * 1e9:11.0f}")


def main() -> None:
    parts = {part.__name__: part for part in (peers, threads, memory, cases)}
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
