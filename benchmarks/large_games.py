"""The native solver against C that was written for each game, and against itself at ten times the size.

Every run is a fresh process on one thread, timed in CPU seconds. Our time runs from the model's text to its answers.
`DECKODDS_BASELINE` may name the `src` folder of another version, to time blackjack there too.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.best_play import with_hole_card
from benchmarks.exact import Run, fresh, measured, model, peak_megabytes, verdict

PEERS = Path(__file__).with_name("peers")
TWENTY_CARDS = [2, 2, 1, 1, 2, 1, 1, 2, 1, 7]
AGAINST_C = [
    ("pig", {}, [], 20, None),
    ("blackjack_one_split", {"counts": TWENTY_CARDS}, TWENTY_CARDS, 10, None),
    ("flip7_best_stopping", {}, [], 1.5, 2),
]
"""Each with its parameters, the C's arguments, and the most times its time and its memory that we may take."""


def seconds():
    """With those of any helper process."""
    return time.process_time() + os.times().children_user + os.times().children_system


def ours(text, params, method, source=None, precision=1e-6):
    if source:
        sys.path.insert(0, source)
    from deckodds import Model

    start = seconds()
    result = Model(text).run(params, method, jobs=1, **({"precision": precision} if method == "numeric" else {}))
    figures = {label: float(it.mean if it.kind == "number" else it.probability) for label, it in result.items()}
    return Run(seconds() - start, peak_megabytes(), figures)


def in_c(program, arguments):
    said = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=True).stdout.split()
    return Run(float(said[2]), peak_megabytes(), {"figure": float(said[0])})


def in_storm():
    from benchmarks.peers import storm_pig

    start = seconds()
    figure = storm_pig.solve()
    return Run(seconds() - start, peak_megabytes(), {"figure": figure})


def compare(name, run, other, what, most, most_memory=None):
    ratio = run.seconds / other.seconds
    print(f"{name}: {run.seconds:.3g} s, {run.megabytes:,.0f} MB; {what}: {other.seconds:.3g} s", flush=True)
    print(f"  {ratio:.3g} times as long; target at most {most:.3g}: {verdict(ratio <= most)}")
    if most_memory:
        ratio = run.megabytes / other.megabytes
        print(f"  {ratio:.3g} times the memory; target at most {most_memory}: {verdict(ratio <= most_memory)}")


def against_c(folder):
    for name, params, arguments, most, most_memory in AGAINST_C:
        subprocess.run(["cc", "-O3", "-march=native", "-o", folder / name, PEERS / f"{name}.c", "-lm"], check=True)
        run, peer = measured((ours, model(f"large/{name}"), params, "numeric"), (in_c, folder / name, arguments))
        assert abs(max(run.answers.values()) - peer.answers["figure"]) < 1e-6
        compare(name, run, peer, "its C", most, most_memory)
        if name == "pig":
            try:
                compare(name, run, *measured((in_storm,)), "Storm, on a simpler game", 1)
            except ImportError:
                print("  stormpy is not installed")


def main() -> None:
    if shutil.which("cc"):
        with tempfile.TemporaryDirectory() as folder:
            against_c(Path(folder))
    else:
        print("there is no C compiler")
    face_up = model("blackjack_without_splits")
    for name, text in (("blackjack_without_splits", face_up), ("with the hole card", with_hole_card(face_up))):
        run = fresh(ours, text, {}, "exact")
        if baseline := os.environ.get("DECKODDS_BASELINE"):
            compare(name, run, fresh(ours, text, {}, "exact", baseline), "the baseline", 1 / 8)
        else:
            print(f"{name}: {run.seconds:.3g} s")
    ranges, one = (fresh(ours, model(name), {}, "exact") for name in ("large/range_against_range", "holdem_all_in"))
    compare("range_against_range", ranges, one, "holdem_all_in", 100)
    small, large = (fresh(ours, model("large/pig"), {"goal": goal}, "numeric") for goal in (100, 215))
    compare("pig to 215, with ten times the states", large, small, "to 100", 15, 11)


if __name__ == "__main__":
    main()
