"""Exact answers against Icepool, at ten times the size, and their memory.

`python -m benchmarks.exact [icepool] [growth] [memory]` runs some of the parts. Every run is a fresh process, timed in
CPU seconds after its imports and a warm-up on a three-card deck. Our time runs from the model's text to its answers.
"""

import json
import math
import multiprocessing
import statistics
import sys
import time
from pathlib import Path
from typing import NamedTuple

CASES = Path(__file__).parent.parent / "tests" / "cases"
ROUNDS = 5
SLOW_RUN = 1.0
"""A run that takes more seconds than this is not repeated."""

COMPARED = [
    ("same_hand", {"pairs": 5}),
    ("same_hand", {"pairs": 10}),
    ("pocket_pairs", {"players": 6}),
    ("poker_hands", {"size": 7}),
    ("bridge_hand", {}),
    ("bridge_partners", {}),
    ("sum_of_ten", {}),
    ("higher_total", {}),
    ("sets_and_runs", {}),
    ("combo_by_turn", {}),
]
OUT_OF_REACH = {"same_hand 10": ("same_hand", {"pairs": 50}), "pocket_pairs 6": ("pocket_pairs", {"players": 9})}

TWO_KINDS = """
n = param(1)
ask("red", Pile({"red": 500 * n, "black": 500 * n}).draw(100 * n).count("red"))
"""
DIFFERENT_CARDS = """
n = param(1)
ask("total", sum(Pile(range(1, 100 * n + 1)).draw(10).value))
"""
COMBO = """
n = param(1)
deck = Pile({"Land": 37, "Ramp": 10, "Draw": 8, "Engine": 3, "Payoff": 3, "Other": 38}) * n
hand = deck.draw(7)
for turn in range(11):
    if turn > 0:
        hand += deck.draw()
    ask(f"turn {turn}", hand.count("Land") >= 3 and "Ramp" in hand and "Engine" in hand and "Payoff" in hand)
"""
GROWN = [
    ("a tenth of 1,000 and 10,000 cards of two kinds", TWO_KINDS, 100, "outcomes times digits"),
    ("the sum of ten of 100 and 1,000 different cards", DIFFERENT_CARDS, 100, "cards times outcomes"),
    ("combo_by_turn on 99 and 990 cards", COMBO, 10, "cards"),
]


class Run(NamedTuple):
    seconds: float
    megabytes: float | None
    answers: dict


def peak_megabytes():
    try:
        import resource
    except ImportError:
        return None
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def ours(text, params):
    import deckodds.solve.folds  # noqa: F401
    from deckodds import Model

    Model('ask("total", sum(Pile([1, 2, 3]).draw(2).value))').run(method="exact")
    start = time.process_time()
    result = Model(text).run(params, "exact", time_limit=120)
    seconds = time.process_time() - start
    return Run(seconds, peak_megabytes(), {label: answer.outcomes for label, answer in result.items()})


def theirs(name, params):
    from benchmarks.peers import with_icepool

    with_icepool.warm_up()
    start = time.process_time()
    answers = getattr(with_icepool, name)(**params)
    return Run(time.process_time() - start, peak_megabytes(), answers)


def fresh(function, *arguments):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def measured(*jobs):
    """For each (function, arguments...), its run of median time. The jobs take turns, to share any disturbance."""
    runs = [[fresh(*job)] for job in jobs]
    for _ in range(ROUNDS - 1):
        for job, its_runs in zip(jobs, runs, strict=True):
            if its_runs[0].seconds < SLOW_RUN:
                its_runs.append(fresh(*job))
    return [sorted(its_runs, key=lambda run: run.seconds)[len(its_runs) // 2] for its_runs in runs]


def model(name):
    return (CASES / f"{name}.odds").read_text("utf-8")


def title(name, params):
    return " ".join([name, *map(str, params.values())])


def verdict(met):
    return "met" if met else "NOT MET"


def against_icepool():
    print(f"{'':18}{'deckodds ms':>12}{'Icepool ms':>12}{'times as fast':>15}")
    times = {}
    for name, params in COMPARED:
        our_run, their_run = measured((ours, model(name), params), (theirs, name, params))
        for label, chances in their_run.answers.items():
            if any(our_run.answers[label].get(value, 0) != chance for value, chance in chances.items()):
                sys.exit(f"{title(name, params)}: the answers to {label!r} differ")
        we, they = times[title(name, params)] = our_run.seconds * 1000, their_run.seconds * 1000
        print(f"{title(name, params):18}{we:12.1f}{they:12.1f}{they / we:15.1f}", flush=True)
    mean = statistics.geometric_mean([they / we for we, they in times.values()])
    lag = max(we - they for we, they in times.values())
    print(f"geometric mean {mean:.1f} times as fast; target at least 10: {verdict(mean >= 10)}")
    worst = f"at worst {lag:.1f} ms slower" if lag > 0 else "slower on none"
    print(f"{worst}; target at most 10 ms slower: {verdict(lag <= 10)}")
    for smaller, (name, params) in OUT_OF_REACH.items():
        we, they = measured((ours, model(name), params))[0].seconds * 1000, times[smaller][1]
        print(f"{title(name, params)}: {we:.0f} ms; target under Icepool's {they:.0f} ms for {smaller}: ", end="")
        print(verdict(we < they))


def growth():
    for description, text, job, measure in GROWN:
        small, large = (run.seconds * 1000 for run in measured((ours, text, {"n": 1}), (ours, text, {"n": 10})))
        print(f"{description}: {small:.1f} ms and {large:.1f} ms, {large / small:.1f} times as long")
        print(f"  target at most {job}, as the job grows ({measure}): {verdict(large / small <= job)}")


def memory():
    from deckodds import DeckoddsError

    peaks = {}
    for case in sorted(CASES.glob("*.json")):
        for row in json.loads(case.read_text("utf-8")):
            if not row.get("stretch"):
                name = title(case.stem, row["set"])
                try:
                    peaks[name] = fresh(ours, model(case.stem), row["set"]).megabytes
                except DeckoddsError as error:
                    print(f"{name} was not answered: {error.message}")
                    peaks[name] = math.inf
    if None in peaks.values():
        print("peak memory cannot be read on this system")
        return
    largest = sorted(peaks, key=peaks.get, reverse=True)
    print(f"peak memory of {len(peaks)} rows, the largest:")
    for name in largest[:5]:
        print(f"  {name}: {peaks[name]:.0f} MB")
    print(f"  target under 1,000 MB on every row: {verdict(peaks[largest[0]] < 1000)}")


def main() -> None:
    parts = {"icepool": against_icepool, "growth": growth, "memory": memory}
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"there is no part {', '.join(sorted(unknown))}; there are {', '.join(parts)}")
    for part in sys.argv[1:] or parts:
        parts[part]()


if __name__ == "__main__":
    main()
